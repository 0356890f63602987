/* What the benchmarks share. Each ends at the first failure. */
#ifndef BENCH_COMMON_H
#define BENCH_COMMON_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <polygpu/polygpu.h>

static inline void must(pgpu_status status)
{
    if (status == PGPU_OK)
        return;
    fprintf(stderr, "%s%s\n", pgpu_last_error()->log, pgpu_last_error()->message);
    exit(1);
}

static inline double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

/* One line: what was measured, polygpu's figure, the baseline's, their unit and their ratio. */
static inline void report(const char *what, double ours, double baseline, const char *unit)
{
    printf("%s\t%.6g\t%.6g\t%s\t%.3f\n", what, ours, baseline, unit, ours / baseline);
    fflush(stdout);
}

static inline int compare_doubles(const void *a, const void *b)
{
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

/* Sorts the values. */
static inline double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

#endif
