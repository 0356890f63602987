/* restoring DEVICE: what restoring the arrays does to a benchmark's result, and to its own time.
 * The two sides of each line take turns. */
#include "common.h"

enum {
    ROUNDS = 7,
    SAMPLES = 21
};

static const char source[] =
    "#define KERNEL(name, body) PGPU_KERNEL void name(PGPU_GLOBAL float *y, \\\n"
    "    PGPU_GLOBAL const float *x) { int i = pgpu_global_index(0); body; }\n"
    "KERNEL(copy, y[i] = x[i])\n"
    "KERNEL(update, y[i] += 2 * x[i])\n"
    "KERNEL(halve, float v = y[i]; while (v > 1e-3f) v *= 0.99f; y[i] = v)\n";

static pgpu_device *device;

struct outcome {
    double kernel_us, own_ms;
};

static struct outcome measure(pgpu_launch *launch, pgpu_benchmark_options options)
{
    pgpu_timing *timing;
    options.iterations = SAMPLES;
    const double start = microseconds();
    must(pgpu_benchmark(launch, &options, &timing));
    const struct outcome outcome = {timing->median_ms * 1e3, (microseconds() - start) * 1e-3};
    pgpu_timing_release(timing);
    return outcome;
}

/* Against no restoring; or, for a kernel that needs it, against restoring from the host. */
static void compare(pgpu_program *program, const char *name, uint64_t count, bool from_host)
{
    float *values = malloc(count * sizeof *values);
    double kernel_us[2][ROUNDS];
    double own_ms[2][ROUNDS];
    char label[64];
    pgpu_launch *launch;
    if (!values)
        exit(1);
    for (uint64_t i = 0; i < count; i++)
        values[i] = (float)(i % 1000) / 1000;
    const pgpu_argument y = *name == 'c' ? pgpu_argument_out(values, PGPU_F32, count)
                                         : pgpu_argument_inout(values, PGPU_F32, count);
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    must(pgpu_program_get_kernel(program, name, &kernel));
    must(pgpu_ready_argument_list(
        device, PGPU_ARGUMENTS(y, pgpu_argument_in(values, PGPU_F32, count)), &list));
    must(pgpu_launch_create(kernel, list, &PGPU_LAUNCH_OPTIONS(.size = {count}, .block = {256}),
                            &launch));
    const pgpu_benchmark_options sides[] = {
        PGPU_BENCHMARK_OPTIONS(), PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_NO_RESTORE,
                                                         .restore = from_host ? list : NULL)};
    for (size_t turn = 0; turn < (size_t)2 * ROUNDS; turn++) {
        const struct outcome outcome = measure(launch, sides[turn % 2]);
        kernel_us[turn % 2][turn / 2] = outcome.kernel_us;
        own_ms[turn % 2][turn / 2] = outcome.own_ms;
    }
    snprintf(label, sizeof label, "%s, 2 x %g MiB", name, (double)count * sizeof *values / 0x1p20);
    report(label, median(kernel_us[0], ROUNDS), median(kernel_us[1], ROUNDS), "us");
    report("  the benchmark itself", median(own_ms[0], ROUNDS), median(own_ms[1], ROUNDS), "ms");
    pgpu_launch_release(launch);
    pgpu_argument_list_release(list);
    pgpu_kernel_release(kernel);
    free(values);
}

int main(int count, char **arguments)
{
    pgpu_program *program;
    must(pgpu_device_open(count > 1 ? arguments[1] : "auto", NULL, &device));
    must(pgpu_compile(device,
                      &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = source},
                                            .kernels = PGPU_LIST("copy", "update", "halve")),
                      &program));
    compare(program, "halve", 1 << 14, true);
    for (const char *const *name = PGPU_LIST("copy", "update"); *name; name++)
        for (const int *shift = (const int[]){14, 18, 20, 21, 22, 23, 24, 27, 0}; *shift; shift++)
            compare(program, *name, UINT64_C(1) << *shift, false);
    pgpu_program_release(program);
    pgpu_device_release(device);
    return 0;
}
