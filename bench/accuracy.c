/* accuracy CYCLES...: the time that pgpu_benchmark reports for a kernel that spins for so many
 * cycles, against the time that CUPTI records for it. The two take turns. */
#include <cupti.h>

#include "bare.h"
#include "common.h"

extern const char embedded_spin_cu[];

enum {
    ROUNDS = 5,
    RUNS = 41
};

static double recorded[RUNS];
static size_t record_count;

static void CUPTIAPI give_room(uint8_t **room, size_t *size, size_t *most_records)
{
    *size = 1 << 20;
    *room = malloc(*size);
    *most_records = 0;
}

static void CUPTIAPI take_records(CUcontext context, uint32_t stream, uint8_t *room, size_t size,
                                  size_t used)
{
    (void)context, (void)stream, (void)size;
    for (CUpti_Activity *record = NULL; !cuptiActivityGetNextRecord(room, used, &record);) {
        const CUpti_ActivityKernel9 *kernel = (const void *)record;
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && record_count < RUNS)
            recorded[record_count++] = (double)(kernel->end - kernel->start) * 1e-3;
    }
    free(room);
}

static double time_with_cupti(pgpu_device *device, pgpu_launch *launch)
{
    record_count = 0;
    bare_check((int)cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL), "CUPTI");
    for (int run = 0; run < RUNS; run++)
        must(pgpu_launch_run(launch, NULL));
    must(pgpu_device_wait(device, PGPU_NO_TIMEOUT));
    bare_check(cuptiActivityDisable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) ||
                   cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) || record_count != RUNS,
               "CUPTI");
    return median(recorded, RUNS);
}

static double time_with_polygpu(pgpu_launch *launch, uint32_t flags)
{
    pgpu_timing *timing;
    must(pgpu_benchmark(launch, &PGPU_BENCHMARK_OPTIONS(.flags = flags, .iterations = RUNS),
                        &timing));
    const double result = timing->median_ms * 1e3;
    pgpu_timing_release(timing);
    return result;
}

static void compare(pgpu_device *device, pgpu_kernel *kernel, const char *cycles)
{
    const pgpu_argument argument = pgpu_argument_i64(strtoll(cycles, NULL, 10));
    double times[3][ROUNDS];
    char label[64];
    pgpu_argument_list *list;
    pgpu_launch *launch;
    must(pgpu_ready_argument_list(device, &argument, 1, &list));
    must(
        pgpu_launch_create(kernel, list, &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), &launch));
    for (size_t round = 0; round < ROUNDS; round++) {
        times[0][round] = time_with_polygpu(launch, 0);
        times[1][round] = time_with_polygpu(launch, PGPU_BENCHMARK_NO_GATE);
        times[2][round] = time_with_cupti(device, launch);
    }
    for (size_t i = 0; i < 2; i++) {
        snprintf(label, sizeof label, "%s %s", i == 0 ? "gated" : "plain", cycles);
        report(label, median(times[i], ROUNDS), median(times[2], ROUNDS), "us");
    }
    pgpu_launch_release(launch);
    pgpu_argument_list_release(list);
}

int main(int count, char **arguments)
{
    pgpu_device *device;
    pgpu_program *program;
    pgpu_kernel *kernel;
    must(pgpu_device_open("cuda", NULL, &device));
    must(pgpu_compile(device,
                      &PGPU_COMPILE_OPTIONS(.source = {.path = "spin.cu", .text = embedded_spin_cu},
                                            .kernels = PGPU_LIST("spin")),
                      &program));
    must(pgpu_program_get_kernel(program, NULL, &kernel));
    bare_check((int)cuptiActivityRegisterCallbacks(give_room, take_records), "CUPTI");
    for (int i = 1; i < count; i++)
        compare(device, kernel, arguments[i]);
    return 0;
}
