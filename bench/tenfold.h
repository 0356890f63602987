/* Times a reader on a sample, and on one that is ten times as large along some axis. */
#ifndef BENCH_TENFOLD_H
#define BENCH_TENFOLD_H

#include "samples.h"

#define MIB ((size_t)1 << 20)

struct tenfold {
    const char *name;
    sample_writer *write;
    void (*read)(const struct text *input);
    const struct outline *base;
    struct outline growing; /* the counts that replace those of `base`, in the smaller sample */
};

/* Prints the CPU time for each sample, and their ratio, which is near 10 if growth is linear. Only
 * the lines whose names have `word` are run, unless that is NULL. `prepare` is called for each
 * sample before it is timed, or is NULL. */
void tenfold_report(const struct tenfold *lines, size_t count, const char *word,
                    void (*prepare)(const struct outline *outline, const struct text *input));

#endif
