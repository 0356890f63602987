/* Samples of T1 problems and T4 results. */
#include <inttypes.h>

#include "samples.h"

static size_t count_values(const struct outline *outline, size_t parameter)
{
    return parameter < 2 ? outline->values : 1;
}

int64_t sample_value(const struct outline *outline, size_t parameter, size_t place)
{
    return 1 + (int64_t)(sample_number(outline, parameter, 0, 9) +
                         place * (1 + sample_number(outline, parameter, 1, 5)));
}

double sample_time(const struct outline *outline, size_t result)
{
    return 1 + (double)random_permute(result, outline->results, outline->seed);
}

/* The seed chooses one of four ways to write the same list. */
static void append_values(const struct outline *outline, size_t parameter, struct text *json)
{
    const size_t count = count_values(outline, parameter);
    const int64_t first = sample_value(outline, parameter, 0);
    const int64_t step = sample_value(outline, parameter, 1) - first;
    const uint64_t form = (outline->seed + parameter) % 4;
    if (form == 0) {
        text_append_string(json, "[");
        for (size_t i = 0; i < count; i++)
            text_append(json, "%s%" PRId64, i > 0 ? ", " : "", sample_value(outline, parameter, i));
        text_append_string(json, "]");
    } else if (form == 1) {
        text_append(json, "\"[%" PRId64 " + %" PRId64 " * i for i in range(%zu)]\"", first, step,
                    count);
    } else if (form == 2) {
        text_append(json, "\"list(range(%" PRId64 ", %" PRId64 ", %" PRId64 "))\"", first,
                    sample_value(outline, parameter, count), step);
    } else {
        for (size_t i = 0; i < count; i++)
            text_append(json, "%s[%" PRId64 "]", i > 0 ? " + " : "\"",
                        sample_value(outline, parameter, i));
        text_append_string(json, "\"");
    }
}

static void append_arguments(const struct outline *outline, struct text *json)
{
    text_append_string(json, "\"Arguments\": [");
    for (size_t i = 0; i < outline->arguments + outline->extremes; i++)
        text_append(json,
                    "%s{\"Name\": \"a%zu\", \"Type\": \"float\", \"MemoryType\": \"Vector\", "
                    "\"Size\": \"%s\", \"FillValue\": 0}",
                    i > 0 ? ",\n" : "", i, i < outline->arguments ? "8" : "max(P0)");
    text_append_string(json, "], \"ReferenceArguments\": [");
    for (size_t i = 0; i < outline->arguments; i++) {
        const uint64_t target = random_permute(i, outline->arguments, outline->seed);
        text_append(json, "%s{\"TargetName\": \"a%" PRIu64 "\", \"FillValue\": %" PRIu64 "}",
                    i > 0 ? ",\n" : "", target, target);
    }
    text_append_string(json, "]");
}

struct text sample_t1(const struct outline *outline)
{
    struct text json = {0};
    text_append(&json, "{\"General\": \"%*s\", \"ConfigurationSpace\": {\"TuningParameters\": [",
                (int)outline->padding, "");
    for (size_t i = 0; i < outline->parameters; i++) {
        text_append(&json, "%s{\"Name\": \"P%zu\", \"Values\": ", i > 0 ? ",\n" : "", i);
        append_values(outline, i, &json);
        text_append_string(&json, "}");
    }
    text_append_string(&json, "], \"Conditions\": [");
    for (size_t i = 0; i < outline->conditions && outline->parameters > 0; i++)
        text_append(&json, "%s{\"Expression\": \"P%zu + %zu > 0\"}", i > 0 ? ",\n" : "",
                    i % outline->parameters, i);
    text_append_string(&json, "]}, \"KernelSpecification\": {\"Language\": \"CUDA\", "
                              "\"KernelName\": \"k\", \"KernelFile\": \"k.cu\", "
                              "\"LocalSize\": {\"X\": \"P0\"}, \"GlobalSize\": {\"X\": 1}, ");
    append_arguments(outline, &json);
    text_append_string(&json, "}}");
    return json;
}

/* The layout is that of a search's own file, with each result on a line. */
struct text sample_results(const struct outline *outline)
{
    struct text json = {0};
    text_append(&json,
                "{\"schema_version\":\"1.0.0\",\"metadata\":{\"note\":\"%*s\"},\"results\":[",
                (int)outline->padding, "");
    for (size_t i = 0; i < outline->results; i++) {
        const size_t places[] = {i % outline->values, i / outline->values};
        text_append(&json, "%s\n{\"configuration\":{", i > 0 ? "," : "");
        for (size_t j = 0; j < outline->parameters; j++)
            text_append(&json, "%s\"P%zu\":%" PRId64, j > 0 ? "," : "", j,
                        sample_value(outline, j, j < COUNT(places) ? places[j] : 0));
        text_append(&json,
                    "},\"invalidity\":\"correct\",\"number\":%zu,\"objectives\":[\"time\"],"
                    "\"measurements\":[{\"name\":\"time\",\"value\":%.0f}]}",
                    i, sample_time(outline, i));
    }
    text_append_string(&json, "\n]}\n");
    return json;
}
