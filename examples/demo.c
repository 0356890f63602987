/* demo [DEVICE [SIZE]]: runs each example kernel, checks it against the CPU, and times it. */
#include <stdio.h>
#include <stdlib.h>

#include "problems.h"

static bool run(const struct example *example, pgpu_device *device, size_t size)
{
    struct problem problem = {0};
    example->pose(&problem, size);
    const pgpu_source source = {
        .path = example->name, .text = example->source, .language = PGPU_LANGUAGE_PORTABLE};
    pgpu_argument_list *list;
    pgpu_launch *launch;
    pgpu_timing *timing = NULL;
    double error = 0;
    bool failed = problem_ready(&problem, device, source, example->name, &list, &launch) ||
                  problem_check(&problem, list, launch, &error) ||
                  pgpu_benchmark(launch, NULL, &timing);
    if (failed)
        fprintf(stderr, "%s%s: %s\n", pgpu_last_error()->log, example->name,
                pgpu_last_error()->message);
    else
        printf("  %-16s %-26s %10.4f ms%s   %s the CPU\n", example->name, problem.description,
               timing->median_ms, timing->simulated ? " to simulate" : "",
               error <= 1 ? "matches" : "DIFFERS FROM");
    pgpu_timing_release(timing);
    pgpu_launch_release(launch);
    pgpu_argument_list_release(list);
    problem_free(&problem);
    return !failed && error <= 1;
}

int main(int count, char **arguments)
{
    char *end = NULL;
    size_t size = count > 2 ? strtoul(arguments[2], &end, 10) : 0;
    if (count > 3 || (end && (*end || size < 1 || size > 16384))) {
        fputs("usage: demo [DEVICE [SIZE]], with a size from 1 to 16384\n", stderr);
        return 2;
    }
    pgpu_device *device;
    if (pgpu_device_open(count > 1 ? arguments[1] : "auto", NULL, &device) != PGPU_OK) {
        fprintf(stderr, "%s\n", pgpu_last_error()->message);
        return 1;
    }
    const pgpu_device_info *info = pgpu_device_get_info(device);
    if (size == 0)
        size = info->features & PGPU_FEATURE_GPU ? 4096 : 512;
    printf("%s: %s (%s)\n", info->spec, info->name, info->platform);

    bool right = true;
    for (const struct example *example = examples; example->name; example++)
        right &= run(example, device, size);
    pgpu_device_release(device);
    return !right;
}
