/* Recorded results in place of a job, to judge a strategy or a budget with no device. */
#include <math.h>
#include <stdlib.h>

#include "tune/search.h"

/* Refuses a define that gives another value to a parameter that has only one. */
static pgpu_status check_fixed(const struct space *space, const char *define)
{
    const size_t length = strcspn(define, "=");
    size_t index;
    if (!map_find_bytes(&space->index.first, define, length, &index))
        return PGPU_OK;
    /* Of several defines with one name, the compiler takes the last. */
    for (size_t i = index; space->index.has_repeats && i < space->axis_count; i++)
        index = strcmp(space->axes[i].name.data, space->axes[index].name.data) == 0 ? i : index;
    const struct axis *axis = &space->axes[index];
    return axis->count > 1 || axis->kind == AXIS_DERIVED ||
                   axis_find(axis, value_of_text(define + length + 1), &(uint64_t){0})
               ? PGPU_OK
               : FAIL(PGPU_BAD_ARGUMENT, "it has another value of %s", axis->name.data);
}

/* A result that is outside the space is passed over, and the error record then says why. */
static pgpu_status find_number(const struct space *space, const json_t *result, uint64_t *number)
{
    struct strings defines = {0};
    document_list_defines(result, &defines);
    pgpu_status status =
        defines.failed ? FAIL_HOST_MEMORY() : space_find(space, strings_list(&defines), number);
    for (size_t i = 0; status == PGPU_OK && i < defines.count; i++)
        status = check_fixed(space, defines.items[i]);
    strings_free(&defines);
    return status;
}

static pgpu_status index_results(pgpu_search *search, const char *path, uint64_t *numbers,
                                 size_t *count)
{
    struct replay *replay = &search->replay;
    const json_t *results = json_object_get(replay->document, "results");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        size_t earlier;
        const pgpu_status status = find_number(&search->space, result, &numbers[*count]);
        TRY(status == PGPU_BAD_ARGUMENT ? PGPU_OK : status);
        const struct key key = key_of(numbers[*count]);
        if (status == PGPU_OK && !map_find(&replay->by_number, key.text, &earlier)) {
            map_add(&replay->by_number, key.text, i);
            ++*count;
        } else if (status == PGPU_OK &&
                   !json_equal(
                       json_object_get(result, "configuration"),
                       json_object_get(json_array_get(results, earlier), "configuration"))) {
            return FAIL(PGPU_FILE_ERROR,
                        "results %zu and %zu of %s differ only in parameters that the space lacks",
                        earlier + 1, i + 1, path);
        }
    }
    if (*count > 0)
        return replay->by_number.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    return json_array_size(results) == 0
               ? FAIL(PGPU_FILE_ERROR, "%s has no results", path)
               : error_explain(PGPU_FILE_ERROR, "%s has no result in this space; as for its last",
                               path);
}

static pgpu_status describe(pgpu_search *search)
{
    const json_t *recorded = json_object_get(search->replay.document, "metadata");
    const json_t *results = json_object_get(search->replay.document, "results");
    struct text values = {0};
    char digits[HASH_DIGITS + 1];
    for (size_t i = 0; i < json_array_size(results); i++)
        text_append_bytes(&values, &(double){t4_value(json_array_get(results, i))}, sizeof(double));
    hash_128_hex(values.data, values.size, digits);
    bool is_whole =
        !values.failed && json_object_set_new(search->metadata, "replay", json_string(digits)) == 0;
    text_free(&values);
    for (const char *const *key =
             PGPU_LIST("kernel", "device", "architecture", "gpu", "simulated", "verified");
         *key; key++)
        if (json_object_get(recorded, *key))
            is_whole &=
                json_object_set(search->metadata, *key, json_object_get(recorded, *key)) == 0;
    return is_whole ? PGPU_OK : FAIL_HOST_MEMORY();
}

pgpu_status replay_open(pgpu_search *search, const char *path)
{
    size_t count = 0;
    TRY(document_read(path, &search->replay.document));
    uint64_t *numbers = calloc(
        json_array_size(json_object_get(search->replay.document, "results")) + 1, sizeof *numbers);
    pgpu_status status =
        numbers ? index_results(search, path, numbers, &count) : FAIL_HOST_MEMORY();
    if (status == PGPU_OK)
        status = space_restrict(&search->space, numbers, count);
    free(numbers);
    return status == PGPU_OK ? describe(search) : status;
}

static double recorded_ms(const json_t *result)
{
    const json_t *times = json_object_get(result, "times");
    const json_t *runtimes = json_object_get(times, "runtimes");
    double sum = json_number_value(json_object_get(times, "compilation_time")) +
                 json_number_value(json_object_get(times, "compilation"));
    for (size_t i = 0; i < json_array_size(runtimes); i++)
        sum += json_number_value(json_array_get(runtimes, i));
    return sum;
}

/* The search's clock moves on by the time that the result took to get. */
pgpu_status replay_measure(pgpu_search *search, struct trial *trial)
{
    const struct key key = key_of(trial->configuration.number);
    size_t index = 0;
    map_find(&search->replay.by_number, key.text, &index);
    trial->result =
        json_deep_copy(json_array_get(json_object_get(search->replay.document, "results"), index));
    json_object_del(trial->result, "finalist");
    json_object_del(trial->result, "standing");
    search->began -= fmax(recorded_ms(trial->result), 0) / 1e3;
    return trial->result ? PGPU_OK : FAIL_HOST_MEMORY();
}

void replay_free(struct replay *replay)
{
    json_decref(replay->document);
    map_free(&replay->by_number);
}
