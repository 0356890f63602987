/* portable [DEVICE]: each portable example against the same kernel in plain CUDA. Both are checked,
 * and then timed in turns on the same arguments. */
#include "common.h"
#include "problems.h"

extern const char embedded_plain_cu[];

enum {
    SIZE = 4096,
    ROUNDS = 41,
    BATCH = 20 /* launches between two timestamps, whose own cost would hide a difference */
};

static pgpu_status enqueue_batch(void *launch, pgpu_stream *stream)
{
    pgpu_status status = PGPU_OK;
    for (int i = 0; i < BATCH && status == PGPU_OK; i++)
        status = pgpu_launch_run(launch, stream);
    return status;
}

static double time_batch(pgpu_device *device, pgpu_launch *launch)
{
    pgpu_timing *timing;
    must(pgpu_benchmark_pipeline(device, enqueue_batch, launch,
                                 &PGPU_BENCHMARK_OPTIONS(.iterations = 1, .warm_up = 1), &timing));
    double milliseconds = timing->median_ms / BATCH;
    pgpu_timing_release(timing);
    return milliseconds;
}

static void compare(pgpu_device *device, const struct example *example)
{
    const pgpu_source sources[2] = {{.text = example->source, .language = PGPU_LANGUAGE_PORTABLE},
                                    {.text = embedded_plain_cu, .language = PGPU_LANGUAGE_CUDA}};
    struct problem problem = {0};
    pgpu_argument_list *lists[2];
    pgpu_launch *launches[2];
    example->pose(&problem, SIZE);
    for (size_t side = 0; side < 2; side++) {
        double error;
        must(problem_ready(&problem, device, sources[side], example->name, &lists[side],
                           &launches[side]));
        must(problem_check(&problem, lists[side], launches[side], &error));
        if (error > 1) {
            fprintf(stderr, "%s gives a wrong answer\n", example->name);
            exit(1);
        }
    }
    /* Where an array lies in memory moves a time by more than the languages do. */
    for (size_t i = 0; i < problem.argument_count; i++) {
        pgpu_buffer *buffer;
        if (pgpu_argument_list_get_buffer(lists[0], i, &buffer) != PGPU_OK)
            continue;
        pgpu_argument shared = pgpu_argument_buffer(buffer, problem.arguments[i].array.type);
        must(pgpu_argument_list_replace(lists[1], i, &shared, NULL));
        pgpu_buffer_release(buffer);
    }

    double times[2][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t turn = 0; turn < 2; turn++)
            times[(round + turn) % 2][round] = time_batch(device, launches[(round + turn) % 2]);
    double portable = median(times[0], ROUNDS);
    double plain = median(times[1], ROUNDS);
    printf("%-16s %10.4f %10.4f %8.3f\n", example->name, portable, plain, portable / plain);
    for (size_t side = 0; side < 2; side++) {
        pgpu_launch_release(launches[side]);
        pgpu_argument_list_release(lists[side]);
    }
    problem_free(&problem);
}

int main(int count, char **arguments)
{
    pgpu_device *device;
    must(pgpu_device_open(count > 1 ? arguments[1] : "cuda", NULL, &device));
    printf("%s\n%-16s %10s %10s %8s\n", pgpu_device_get_info(device)->name, "ms", "portable",
           "plain CUDA", "ratio");
    for (const struct example *example = examples; example->name; example++)
        compare(device, example);
    pgpu_device_release(device);
    return 0;
}
