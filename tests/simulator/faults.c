/* Each kernel of faults.cu is caught, with the kind and the lines that its comments give. */
#include <stdio.h>
#include <stdlib.h>

#include "simulator.h"

#define SOURCE "tests/simulator/faults.cu"

enum {
    MOST_BUGS = 64
};

struct bug {
    char name[64];
    char kind[128];
    int line, other_line;
};

/* Every test asks for all of them, so that the file is compiled once. */
static const char *kernels[MOST_BUGS + 2] = {"remember"};

static void is_caught(void **state)
{
    const struct bug *bug = *state;
    int32_t out[256];
    char start[128];
    char place[64];
    OK(pgpu_compile(device,
                    &PGPU_COMPILE_OPTIONS(.source.path = SOURCE, .kernels = kernels,
                                          .flags = PGPU_COMPILE_CACHE),
                    &program));
    const pgpu_argument arguments[] = {pgpu_argument_out(out, PGPU_I32, COUNT(out)),
                                       pgpu_argument_i32(1), pgpu_argument_u64((uintptr_t)out)};
    OK(run("remember", arguments, 1, PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1})));
    snprintf(start, sizeof start, "kernel '%s', block (", bug->name);
    snprintf(place, sizeof place, "), at " SOURCE ":%d: ", bug->line);
    REFUSED(PGPU_DEVICE_LOST,
            run(bug->name, arguments, 3,
                PGPU_LAUNCH_OPTIONS(.grid = {2}, .block = {128}, .shared_bytes = 64)),
            start, "thread (", place, bug->kind);
    snprintf(place, sizeof place, " at " SOURCE ":%d: ", bug->other_line);
    if (bug->other_line)
        assert_contains(pgpu_last_error()->message, place);
}

int test_faults(void)
{
    static struct bug bugs[MOST_BUGS];
    static struct CMUnitTest tests[COUNT(bugs)];
    FILE *file = fopen(SOURCE, "r");
    char line[256];
    size_t count = 0;
    assert_non_null(file);
    for (int number = 1; fgets(line, sizeof line, file) && count < COUNT(bugs); number++) {
        struct bug *bug = &bugs[count];
        const char *kind = strstr(line, "// ! ");
        if (on_hip && strstr(line, "#ifndef __HIPCC_RTC__"))
            break;
        (void)sscanf(line, "BUG(%63[^)]", bug->name);
        if (kind && sscanf(kind, "// ! %127[^\n]", bug->kind) == 1)
            bug->line = number;
        if (strstr(line, "// &"))
            bug->other_line = number;
        if (*line == '}' && *bug->name)
            tests[count++] =
                (struct CMUnitTest){bug->name, is_caught, open_device, close_device, bug};
    }
    fclose(file);
    assert_true(count >= 15);
    for (size_t i = 0; i < count; i++)
        kernels[i + 1] = bugs[i].name;
    setenv("POLYGPU_CACHE_DIR", scratch_folder(), 1);
    return _cmocka_run_group_tests("faults", tests, count, NULL, NULL);
}
