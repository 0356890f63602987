/* twins [DEVICE]: kernels in CUDA against the same in OpenCL C, on one OpenCL device. Both must
 * give the same bytes, and are timed in turns on the same buffers. */
#include <string.h>

#include "common.h"

extern const char embedded_twins_cu[], embedded_twins_cl[];

enum {
    ROUNDS = 21,
    TILE = 16,
    TAPS = 7 * 7
};

static const struct pair {
    const char *kernels[2];
    uint32_t size;
    size_t inputs;
} pairs[] = {{{"matmul", "matmul"}, 512, 2},
             {{"convolution", "convolution"}, 2048, 1},
             {{"add", "add"}, 2048, 2},
             {{"matmul_with_return", "matmul"}, 512, 2}};

/* Small whole numbers, so that no order of adding changes a sum. */
static float *make_values(size_t count)
{
    float *values = calloc(count, sizeof *values);
    if (!values)
        abort();
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i * i % 11);
    return values;
}

static double time_once(pgpu_device *device, pgpu_launch *launch)
{
    const double start = microseconds();
    must(pgpu_launch_run(launch, NULL));
    must(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
    return (microseconds() - start) / 1000;
}

static void compare(pgpu_device *device, pgpu_program *const programs[2], const struct pair *pair)
{
    const size_t count = (size_t)pair->size * pair->size;
    const size_t bytes = count * sizeof(float);
    float *results[2] = {make_values(count), make_values(count)};
    pgpu_buffer *buffers[3];
    pgpu_argument arguments[4];
    for (size_t i = 0; i <= pair->inputs; i++) {
        must(pgpu_buffer_create(device, bytes, &buffers[i]));
        must(pgpu_buffer_upload(buffers[i], 0, results[0], bytes, NULL));
        arguments[i] = pgpu_argument_buffer(buffers[i], PGPU_F32);
    }
    arguments[pair->inputs + 1] = pgpu_argument_i32((int32_t)pair->size);

    pgpu_launch *launches[2];
    for (size_t side = 0; side < 2; side++) {
        must(pgpu_launch_ready(
            programs[side], pair->kernels[side], arguments, pair->inputs + 2,
            &PGPU_LAUNCH_OPTIONS(.size = {pair->size, pair->size}, .block = {TILE, TILE}),
            &launches[side]));
        must(pgpu_buffer_fill(buffers[0], 0, bytes, &(float){-1}, sizeof(float), NULL));
        must(pgpu_launch_run(launches[side], NULL));
        must(pgpu_buffer_download(buffers[0], 0, results[side], bytes, NULL));
    }
    if (memcmp(results[0], results[1], bytes) != 0) {
        fprintf(stderr, "%s gives another answer\n", pair->kernels[0]);
        exit(1);
    }

    double times[2][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t turn = 0; turn < 2; turn++)
            times[(round + turn) % 2][round] = time_once(device, launches[(round + turn) % 2]);
    report(pair->kernels[0], median(times[0], ROUNDS), median(times[1], ROUNDS), "ms");
    for (size_t side = 0; side < 2; side++) {
        pgpu_launch_release(launches[side]);
        free(results[side]);
    }
    for (size_t i = 0; i <= pair->inputs; i++)
        pgpu_buffer_release(buffers[i]);
}

int main(int count, char **arguments)
{
    const pgpu_source sources[2] = {{.path = "twins.cu", .text = embedded_twins_cu},
                                    {.path = "twins.cl", .text = embedded_twins_cl}};
    float *filter = make_values(TAPS);
    pgpu_device *device;
    pgpu_program *programs[2];
    must(pgpu_device_open(count > 1 ? arguments[1] : "opencl", NULL, &device));
    for (size_t side = 0; side < 2; side++) {
        must(pgpu_compile(device, &PGPU_COMPILE_OPTIONS(.source = sources[side]), &programs[side]));
        must(pgpu_copy_constant_memory(programs[side], "filter", filter, TAPS * sizeof *filter,
                                       NULL));
    }
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        compare(device, programs, &pairs[i]);
    for (size_t side = 0; side < 2; side++)
        pgpu_program_release(programs[side]);
    pgpu_device_release(device);
    free(filter);
}
