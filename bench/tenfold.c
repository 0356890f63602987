#include "tenfold.h"

#include "common.h"

enum {
    ROUNDS = 7
};

#define SCALE(count) (outline.count = growing->count ? factor * growing->count : outline.count)

static struct outline scale(struct outline outline, const struct outline *growing, size_t factor)
{
    SCALE(kernels), SCALE(parameters), SCALE(symbols), SCALE(padding), SCALE(entries);
    SCALE(types), SCALE(functions), SCALE(images), SCALE(headers), SCALE(variants);
    SCALE(values), SCALE(conditions), SCALE(arguments), SCALE(extremes), SCALE(results);
    return outline;
}

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

/* The least of several rounds, since other processes only add to the time. */
static double time_reading(const struct tenfold *line, const struct text *input)
{
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = cpu_milliseconds();
        line->read(input);
        least = fmin(least, cpu_milliseconds() - start);
    }
    return least;
}

void tenfold_report(const struct tenfold *lines, size_t count, const char *word,
                    void (*prepare)(const struct outline *outline, const struct text *input))
{
    for (const struct tenfold *line = lines; line < lines + count; line++) {
        double times[2];
        if (word && !strstr(line->name, word))
            continue;
        for (size_t i = 0; i < COUNT(times); i++) {
            const struct outline outline = scale(*line->base, &line->growing, i == 0 ? 1 : 10);
            struct text input = line->write(&outline);
            if (prepare)
                prepare(&outline, &input);
            times[i] = time_reading(line, &input);
            text_free(&input);
        }
        report(line->name, times[1], times[0], "ms");
    }
}
