/* The main function of library-suite and mock-suite, which take a pattern for the tests to run. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

pgpu_mock_profile profile;
pgpu_mock *mock;
const pgpu_mock_totals *totals;
pgpu_device *device, *other_device;
pgpu_program *program;
pgpu_kernel *kernel;
pgpu_argument_list *list;
pgpu_launch *launch;
pgpu_buffer *buffer;
pgpu_texture *texture;
pgpu_stream *stream;
pgpu_event *event;
pgpu_timing *timing;
pgpu_dispatcher *dispatcher;
pgpu_bundle *bundle;
pgpu_tensor *tensor;
pgpu_host_buffer *host_buffer;
pgpu_sequence *sequence;

#define RELEASE(release, handle) (release(handle), (handle) = NULL)

/* Parents go first, so every test also shows that children keep them alive. */
void release_all(void)
{
    RELEASE(pgpu_device_release, device);
    RELEASE(pgpu_device_release, other_device);
    RELEASE(pgpu_program_release, program);
    RELEASE(pgpu_kernel_release, kernel);
    RELEASE(pgpu_host_buffer_release, host_buffer);
    RELEASE(pgpu_tensor_release, tensor);
    RELEASE(pgpu_buffer_release, buffer);
    RELEASE(pgpu_texture_release, texture);
    RELEASE(pgpu_argument_list_release, list);
    RELEASE(pgpu_stream_release, stream);
    RELEASE(pgpu_launch_release, launch);
    RELEASE(pgpu_event_release, event);
    RELEASE(pgpu_timing_release, timing);
    RELEASE(pgpu_dispatcher_release, dispatcher);
    RELEASE(pgpu_bundle_release, bundle);
    RELEASE(pgpu_sequence_release, sequence);
}

static int tear_down(void **state)
{
    (void)state;
    if (!mock)
        return 0;
    release_all();
    const char *report = pgpu_mock_verify(mock);
    if (report)
        fputs(report, stderr);
    RELEASE(pgpu_mock_release, mock);
    return report ? -1 : 0;
}

void remake_mock(pgpu_mock_options options)
{
    assert_int_equal(tear_down(NULL), 0);
    mock = pgpu_mock_create(&options);
    assert_non_null(mock);
    totals = pgpu_mock_get_totals(mock);
}

const char *pick(const char *cuda, const char *hip, const char *opencl)
{
    if (profile == PGPU_MOCK_OPENCL_GPU)
        return opencl;
    return profile >= PGPU_MOCK_MI250 ? hip : cuda;
}

pgpu_status open_device(void)
{
    return pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)),
                            &device);
}

pgpu_status open_other_device(void)
{
    return pgpu_device_open(pick("cuda:1", "hip:1", "opencl:1"),
                            &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &other_device);
}

pgpu_status compile_source(const char *path, const char *text)
{
    RELEASE(pgpu_kernel_release, kernel);
    RELEASE(pgpu_program_release, program);
    pgpu_status status = pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(.source = {.path = path, .text = text}, .kernels = PGPU_LIST("k")),
        &program);
    return status == PGPU_OK ? pgpu_program_get_kernel(program, "k", &kernel) : status;
}

static void compile_defined(pgpu_mock_kernel definition)
{
    char source[1024];
    snprintf(source, sizeof source, "%s void k(%s) {}",
             pick("__global__", "__global__", "__kernel"), definition.parameters);
    pgpu_mock_define_kernel(mock, &definition);
    OK(compile_source(pick("k.cu", "k.hip", "k.cl"), source));
}

void compile_kernel(const char *parameters)
{
    compile_defined(PGPU_MOCK_KERNEL(.name = "k", .parameters = parameters));
}

pgpu_status ready(const pgpu_argument *arguments, size_t count)
{
    pgpu_argument_list_release(list);
    return pgpu_ready_argument_list(device, arguments, count, &list);
}

pgpu_status create_launch(pgpu_launch_options options)
{
    pgpu_launch_release(launch);
    return pgpu_launch_create(kernel, list, &options, &launch);
}

static void add_step(const pgpu_mock_launch *run, void *user)
{
    (void)user;
    *(int32_t *)run->arguments[0] += *(const int32_t *)run->arguments[1];
}

void launch_counter(int32_t *counter, int32_t step)
{
    compile_defined(PGPU_MOCK_KERNEL(.name = "k", .parameters = "__global int *counter, int step",
                                     .body = add_step));
    OK(READY(pgpu_argument_inout(counter, PGPU_I32, 1), pgpu_argument_i32(step)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    pgpu_mock_forget(mock);
}

void expect_report(const char *report, const char *const *phrases, const char *file, int line)
{
    for (; *phrases; phrases++)
        expect_phrase(report ? report : "(no report)", *phrases, file, line);
}

static struct CMUnitTest tests[1024];
static struct variant {
    pgpu_mock_profile profile;
    char name[128];
} variants[COUNT(tests)];
static size_t test_count;

static int set_up(void **state)
{
    profile = ((const struct variant *)*state)->profile;
    REMAKE(.device_count = 2);
    OK(open_device());
    pgpu_mock_forget(mock);
    return 0;
}

void add_test(unsigned profiles, const char *name, CMUnitTestFunction test)
{
    static const char *const names[] = {"H100", "compute 5.5", "MI250", "MI300", "OpenCL"};
    for (unsigned i = 0; i < COUNT(names); i++) {
        if (!(profiles >> i & 1))
            continue;
        if (test_count == COUNT(tests))
            abort();
        struct variant *variant = &variants[test_count];
        variant->profile = (pgpu_mock_profile)i;
        snprintf(variant->name, sizeof variant->name, "%s (%s)", name, names[i]);
        tests[test_count++] = (struct CMUnitTest){variant->name, test, set_up, tear_down, variant};
    }
}

int main(int count, char **arguments)
{
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return _cmocka_run_group_tests("mock", tests, test_count, NULL, NULL) != 0;
}
