/* growth: the time for each object on a mock, among many against among few. A ratio near 1 is
 * linear growth. Set POLYGPU_TRACE to add the library's own tracer. */
#include <string.h>

#include <polygpu/mock.h>

#include "common.h"

enum {
    FEW = 2000,
    MANY = 16000
};

static pgpu_device *device;

static void keep_buffers(size_t count)
{
    static pgpu_buffer *buffers[MANY];
    for (size_t i = 0; i < count; i++) {
        must(pgpu_buffer_create(device, sizeof i, &buffers[i]));
        must(pgpu_buffer_upload(buffers[i], 0, &i, sizeof i, NULL));
    }
    for (size_t i = 0; i < count; i++)
        pgpu_buffer_release(buffers[i]);
}

static void mention_headers(size_t count)
{
    static const char mention[] = "include <a> ";
    static char source[(size_t)MANY * sizeof mention + 64];
    pgpu_program *program;
    char *end = stpcpy(source, "PGPU_KERNEL void k() {}\n// ");
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, mention);
    must(pgpu_compile(device,
                      &PGPU_COMPILE_OPTIONS(.source = {.path = "./k.pgpu", .text = source},
                                            .kernels = PGPU_LIST("k")),
                      &program));
    pgpu_program_release(program);
}

static double time_each(pgpu_mock_profile profile, void (*work)(size_t), size_t count)
{
    pgpu_mock *mock = pgpu_mock_create(&PGPU_MOCK_OPTIONS(.profile = profile));
    must(pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &device));
    const double start = microseconds();
    work(count);
    const double each = (microseconds() - start) / (double)count;
    pgpu_device_release(device);
    pgpu_mock_release(mock);
    return each;
}

static void compare(const char *what, pgpu_mock_profile profile, void (*work)(size_t))
{
    const double few = time_each(profile, work, FEW);
    report(what, time_each(profile, work, MANY), few, "us");
}

int main(void)
{
    compare("live buffers, CUDA", PGPU_MOCK_H100, keep_buffers);
    compare("live buffers, HIP", PGPU_MOCK_MI250, keep_buffers);
    compare("live buffers, OpenCL", PGPU_MOCK_OPENCL_GPU, keep_buffers);
    compare("includes on one line", PGPU_MOCK_H100, mention_headers);
    return 0;
}
