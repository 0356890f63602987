/* Showing what bench has found. */
#include <stdlib.h>
#include <string.h>

#include "trial.h"

enum {
    MAX_ROWS = 20,
    BAR_WIDTH = 30
};

const char *result_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double result_measurement(const json_t *result, const char *name)
{
    const json_t *measurements = json_object_get(result, "measurements");
    for (size_t i = 0; i < json_array_size(measurements); i++)
        if (strcmp(result_text(json_array_get(measurements, i), "name"), name) == 0)
            return json_number_value(json_object_get(json_array_get(measurements, i), "value"));
    return 0;
}

double result_time(const json_t *result)
{
    return result_measurement(result, "time") + result_measurement(result, "simulated time");
}

const char *result_unit(const json_t *result)
{
    return result_measurement(result, "simulated time") > 0 ? "simulated ms" : "ms";
}

bool result_may_have_done_harm(const json_t *result)
{
    const char *invalidity = result_text(result, "invalidity");
    return !strcmp(invalidity, "runtime") || !strcmp(invalidity, "timeout") ||
           !strcmp(invalidity, "correctness");
}

outcome results_print_json(json_t *metadata, json_t *results)
{
    return print_json(json_pack("{s:s, s:O, s:O}", "schema_version", "1.0.0", "metadata", metadata,
                                "results", results));
}

static void print_heading(const json_t *metadata)
{
    printf("%s on %s (%s)", result_text(metadata, "kernel"), result_text(metadata, "spec"),
           result_text(metadata, "device"));
}

static void print_rates(const json_t *result)
{
    static const char *const rates[] = {"GFLOP/s", "GB/s"};
    for (size_t i = 0; i < COUNT(rates); i++)
        if (result_measurement(result, rates[i]) > 0)
            printf(", %.4g %s", result_measurement(result, rates[i]), rates[i]);
}

static bool warn_of_simulation(const json_t *metadata)
{
    const bool simulated = json_is_true(json_object_get(metadata, "simulated"));
    if (simulated)
        puts("  these are times of the simulation, and say nothing of a GPU");
    return simulated;
}

#define FIGURE(name) result_measurement(result, name)

void results_print_one(const json_t *metadata, const json_t *result)
{
    print_heading(metadata);
    printf("\n  median %.4g %s", result_time(result), result_unit(result));
    print_rates(result);
    putchar('\n');
    if (warn_of_simulation(metadata))
        return;
    printf("  %.0f samples: mean %.4g, minimum %.4g, maximum %.4g, deviation %.2g\n",
           FIGURE("samples"), FIGURE("mean"), FIGURE("minimum"), FIGURE("maximum"),
           FIGURE("deviation"));
    printf("  quartiles %.4g and %.4g", FIGURE("lower quartile"), FIGURE("upper quartile"));
    if (FIGURE("confidence to") > 0)
        printf("; 95%% interval of the median %.4g to %.4g", FIGURE("confidence from"),
               FIGURE("confidence to"));
    putchar('\n');
    if (FIGURE("overhead") > 0)
        printf("  gated, with %.4g ms of overhead taken off\n", FIGURE("overhead"));
    if (FIGURE("invalid samples") > 0)
        printf("  %.0f with zero or reversed timestamps were left out\n",
               FIGURE("invalid samples"));
    if (FIGURE("clock") > 0)
        printf("  %.0f W, %.0f MHz, %.0f C%s\n", FIGURE("power"), FIGURE("clock"),
               FIGURE("temperature"), FIGURE("throttled") > 0 ? ", THROTTLED" : "");
}

struct row {
    const json_t *result;
    double time;
};

static int by_time(const void *a, const void *b)
{
    const double difference = ((const struct row *)a)->time - ((const struct row *)b)->time;
    return (difference > 0) - (difference < 0);
}

static void print_rows(const struct row *rows, size_t count)
{
    int width = 0;
    for (size_t i = 0; i < count; i++) {
        const int own = (int)strlen(result_text(rows[i].result, "label"));
        width = own > width ? own : width;
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *result = rows[i].result;
        printf("%4zu  %-*s %10.4g %s  ", i + 1, width, result_text(result, "label"), rows[i].time,
               result_unit(result));
        for (int part = 0;
             part < 1 || part < (int)(BAR_WIDTH * rows[i].time / rows[count - 1].time); part++)
            putchar('#');
        puts(FIGURE("throttled") > 0 ? " throttled" : "");
    }
}

static void print_failures(const json_t *results)
{
    static const char *const kinds[][2] = {{"compile", "did not compile"},
                                           {"constraints", "exceeded a limit"},
                                           {"correctness", "gave a wrong answer"},
                                           {"runtime", "failed to run"},
                                           {"timeout", "timed out"}};
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        size_t count = 0;
        for (size_t i = 0; i < json_array_size(results); i++)
            count +=
                strcmp(result_text(json_array_get(results, i), "invalidity"), kinds[kind][0]) == 0;
        if (count > 0)
            printf("  %zu %s\n", count, kinds[kind][1]);
    }
}

void results_print_ranking(const json_t *metadata, const json_t *results)
{
    struct row *rows = must(calloc(json_array_size(results) + 1, sizeof *rows));
    size_t valid = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        rows[valid] =
            (struct row){json_array_get(results, i), result_time(json_array_get(results, i))};
        valid += rows[valid].time > 0;
    }
    qsort(rows, valid, sizeof *rows, by_time);
    print_heading(metadata);
    printf(": %zu of %zu configurations are valid\n", valid, json_array_size(results));
    print_rows(rows, valid < MAX_ROWS ? valid : MAX_ROWS);
    if (valid > MAX_ROWS)
        printf("  %zu are slower; --json has them all\n", valid - MAX_ROWS);
    print_failures(results);
    if (!json_is_true(json_object_get(metadata, "verified")))
        puts("  no answers were checked, since there is no expect: argument");
    warn_of_simulation(metadata);
    if (valid > 0) {
        printf("fastest: %s, %.4g %s", result_text(rows[0].result, "label"), rows[0].time,
               result_unit(rows[0].result));
        print_rates(rows[0].result);
        putchar('\n');
    }
    free(rows);
}
