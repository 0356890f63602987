/* Each faulty kernel is caught, with the kind and the lines that its comments give. */
#include <stdio.h>

#include "simulator.h"

enum {
    MOST_BUGS = 64
};

struct bug {
    char name[64];
    char kind[128];
    uint32_t line, other_line;
};

static const char *source;
/* Every test asks for all of them, so that the file is compiled once. */
static const char *kernels[MOST_BUGS + 2] = {"remember"};

static bool tells_of(const pgpu_report *report, const struct bug *bug)
{
    return strcmp(report->kernel, bug->name) == 0 && strcmp(report->file, source) == 0 &&
           report->line == bug->line && strstr(report->message, bug->kind) &&
           (!bug->other_line || report->other_line == bug->other_line ||
            (*report->other_file == '\0' && strstr(report->message, "returned it at")));
}

static void is_caught(void **state)
{
    const struct bug *bug = *state;
    int32_t out[256];
    char start[128];
    char place[96];
    pgpu_buffer *fresh;
    OK(pgpu_compile(device,
                    &PGPU_COMPILE_OPTIONS(.source.path = source, .kernels = kernels,
                                          .flags = PGPU_COMPILE_CACHE),
                    &program));
    OK(pgpu_buffer_create(device, sizeof out, &fresh));
    const pgpu_argument arguments[] = {pgpu_argument_out(out, PGPU_I32, COUNT(out)),
                                       pgpu_argument_i32(1), pgpu_argument_u64((uintptr_t)out),
                                       pgpu_argument_buffer(fresh, PGPU_I32)};
    OK(run("remember", arguments, 1, PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1})));
    snprintf(start, sizeof start, "kernel '%s', block (", bug->name);
    snprintf(place, sizeof place, "), at %s:%u: ", source, bug->line);
    REFUSED(PGPU_DEVICE_LOST,
            run(bug->name, arguments, COUNT(arguments),
                PGPU_LAUNCH_OPTIONS(.grid = {2}, .block = {128}, .shared_bytes = 64,
                                    .flags = strstr(start, "'cooperative") ? PGPU_LAUNCH_COOPERATIVE
                                                                           : 0)),
            start, "thread (", place, bug->kind);
    snprintf(place, sizeof place, " at %s:%u", source, bug->other_line);
    if (bug->other_line)
        assert_contains(pgpu_last_error()->message, place);
    const pgpu_report *report;
    for (size_t i = 0; (report = pgpu_device_get_report(device, i)) && !tells_of(report, bug);)
        i++;
    assert_non_null(report);
    pgpu_buffer_release(fresh);
}

static int test_file(const char *path)
{
    static struct bug bugs[MOST_BUGS];
    static struct CMUnitTest tests[COUNT(bugs)];
    FILE *file = fopen(source = path, "r");
    char line[256];
    size_t count = 0;
    assert_non_null(file);
    memset(bugs, 0, sizeof bugs);
    for (uint32_t number = 1; fgets(line, sizeof line, file) && count < COUNT(bugs); number++) {
        struct bug *bug = &bugs[count];
        const char *kind = strstr(line, "// ! ");
        if (on_hip && strstr(line, "#ifndef __HIPCC_RTC__"))
            break;
        if (strstr(line, "BUG("))
            (void)sscanf(strstr(line, "BUG("), "BUG(%63[^)]", bug->name);
        if (kind && sscanf(kind, "// ! %127[^\n]", bug->kind) == 1)
            bug->line = number;
        if (strstr(line, "// &"))
            bug->other_line = number;
        if (*line == '}' && *bug->name)
            tests[count++] =
                (struct CMUnitTest){bug->name, is_caught, open_device, close_device, bug};
    }
    fclose(file);
    assert_true(count >= 8);
    for (size_t i = 0; i <= count; i++)
        kernels[i + 1] = i < count ? bugs[i].name : NULL;
    return _cmocka_run_group_tests(path, tests, count, NULL, NULL);
}

int test_faults(void)
{
    return test_file("tests/simulator/faults.cu") | test_file("tests/simulator/quiet_faults.cu") |
           (on_hip ? 0 : test_file("tests/simulator/group_faults.cu"));
}
