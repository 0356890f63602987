/* Reading, writing and merging T4 documents. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/encoding.h"
#include "tune/results.h"
#include "tune/space/space.h"

enum {
    LARGEST_FILE = 1 << 30
};

#define DOCUMENT_START "{\"schema_version\":\"1.0.0\",\"metadata\":"
#define RESULTS_START ",\"results\":[\n"

static pgpu_status read_text(const char *path, struct text *text)
{
    const unsigned chunk = 1 << 16;
    struct os_file_facts facts = {0};
    os_file_inspect(path, &facts);
    int descriptor;
    const int error = os_file_open_input(path, &descriptor);
    if (error)
        return FAIL(PGPU_FILE_ERROR, "cannot read %s: %s", path, strerror(error));
    gzFile file = gzdopen(descriptor, "rb");
    if (!file) {
        os_close(descriptor);
        return FAIL_HOST_MEMORY();
    }
    int size = 0;
    while (facts.size <= LARGEST_FILE && text->size <= LARGEST_FILE && text_reserve(text, chunk) &&
           (size = gzread(file, text->data + text->size, chunk)) > 0)
        text->size += (size_t)size;
    text_append_string(text, "");
    int code;
    const char *problem = gzerror(file, &code);
    const char *cause = strstr(problem, ": "); /* after zlib's name for the descriptor */
    const pgpu_status status =
        text->failed ? FAIL_HOST_MEMORY()
        : facts.size > LARGEST_FILE || text->size > LARGEST_FILE
            ? FAIL(PGPU_FILE_ERROR, "%s is larger than the limit of %d bytes", path, LARGEST_FILE)
        : code != Z_OK ? FAIL(PGPU_FILE_ERROR, "cannot read %s: %s", path,
                              cause ? cause + strlen(": ") : problem)
                       : PGPU_OK;
    gzclose(file);
    return status;
}

static pgpu_status parse(const char *path, struct text *text, json_t **json)
{
    json_error_t error;
    enum source_form form;
    if (encoding_make_plain(text, &form) != 0)
        return FAIL_HOST_MEMORY();
    *json = json_loadb(text->data, text->size, JSON_REJECT_DUPLICATES, &error);
    return *json ? PGPU_OK
                 : FAIL(PGPU_FILE_ERROR, "%s is not JSON: at line %d, %s", path, error.line,
                        error.text);
}

pgpu_status document_read_json(const char *path, json_t **json)
{
    struct text text = {0};
    *json = NULL;
    pgpu_status status = read_text(path, &text);
    if (status == PGPU_OK)
        status = parse(path, &text, json);
    text_free(&text);
    return status;
}

/* Reads a document that document_append wrote and that ends in a torn result. NULL if it is
 * damaged in any other way. */
static json_t *salvage(const char *text)
{
    const char *line = strstr(text, RESULTS_START);
    if (!line || !string_starts_with(text, DOCUMENT_START))
        return NULL;
    json_t *metadata = json_loads(text + strlen(DOCUMENT_START), JSON_DISABLE_EOF_CHECK, NULL);
    json_t *results = json_array();
    bool is_torn = false;
    bool is_sound = true;
    for (line += strlen(RESULTS_START); is_sound && *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        json_t *result = json_loadb(line, length, JSON_DISABLE_EOF_CHECK, NULL);
        is_torn |= !result;
        is_sound = !result || (json_array_append_new(results, result) == 0 && !is_torn);
        line += length;
    }
    json_t *document = is_sound ? document_make(metadata, results) : NULL;
    json_decref(metadata);
    json_decref(results);
    return document;
}

/* NULL for what is no number, which Jansson's setters refuse. */
static json_t *scale(const json_t *number, double factor)
{
    return json_is_number(number) ? json_real(json_number_value(number) * factor) : NULL;
}

static void scale_times(json_t *result, double factor)
{
    json_t *times = json_object_get(result, "times");
    json_t *runtimes = json_object_get(times, "runtimes");
    const char *key;
    json_t *value;
    json_object_foreach(times, key, value) json_object_set_new(times, key, scale(value, factor));
    for (size_t i = 0; i < json_array_size(runtimes); i++)
        json_array_set_new(runtimes, i, scale(json_array_get(runtimes, i), factor));
    if (!isnan(t4_measurement(result, "time")))
        t4_set_measurement(result, "time", t4_measurement(result, "time") * factor, "ms");
}

/* Kernel Tuner spells milliseconds with one l. */
static pgpu_status find_unit(const char *path, const json_t *metadata, double *milliseconds)
{
    static const struct {
        const char *name;
        double milliseconds;
    } units[] = {{"", 1},          {"milliseconds", 1},    {"miliseconds", 1},
                 {"seconds", 1e3}, {"microseconds", 1e-3}, {"nanoseconds", 1e-6}};
    const char *unit = json_get_text(metadata, "timeunit");
    for (size_t i = 0; i < COUNT(units); i++) {
        *milliseconds = units[i].milliseconds;
        if (string_is_word(unit, strlen(unit), units[i].name))
            return PGPU_OK;
    }
    return FAIL(PGPU_FILE_ERROR, "%s has the unknown timeunit '%.40s'", path, unit);
}

static pgpu_status normalise(const char *path, json_t *document)
{
    json_t *results = json_object_get(document, "results");
    const char *version = json_get_text(document, "schema_version");
    double factor;
    if (!json_is_array(results))
        return FAIL(
            PGPU_FILE_ERROR, "%s is not in the T4 format: it has no list of \"results\"%s", path,
            json_object_get(document, "cache") ? "; Kernel Tuner converts its cache files to that"
                                               : "");
    if (*version && !string_starts_with(version, "1."))
        return FAIL(PGPU_FILE_ERROR, "%s is of T4 version %.20s, and polygpu reads version 1", path,
                    version);
    if (!json_is_object(json_object_get(document, "metadata")))
        json_object_set_new(document, "metadata", json_object());
    json_t *metadata = json_object_get(document, "metadata");
    TRY(find_unit(path, metadata, &factor));
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        if (!json_is_object(json_object_get(result, "configuration")) ||
            !*json_get_text(result, "invalidity"))
            return FAIL(PGPU_FILE_ERROR,
                        "%s: result %zu lacks a \"configuration\" or an \"invalidity\"", path,
                        i + 1);
        if (factor != 1)
            scale_times(result, factor);
    }
    TRY(document_merge(results, NULL, true));
    return json_object_set_new(metadata, "timeunit", json_string("milliseconds")) == 0
               ? PGPU_OK
               : FAIL_HOST_MEMORY();
}

pgpu_status document_read(const char *path, json_t **document)
{
    struct text text = {0};
    *document = NULL;
    pgpu_status status = read_text(path, &text);
    if (status == PGPU_OK && (status = parse(path, &text, document)) != PGPU_OK &&
        (*document = salvage(text_string(&text))))
        status = PGPU_OK;
    text_free(&text);
    if (status == PGPU_OK && (status = normalise(path, *document)) != PGPU_OK) {
        json_decref(*document);
        *document = NULL;
    }
    return status;
}

json_t *document_make(json_t *metadata, json_t *results)
{
    return json_pack("{s:s, s:O, s:O}", "schema_version", "1.0.0", "metadata", metadata, "results",
                     results);
}

static int append_bytes(const char *bytes, size_t size, void *text)
{
    text_append_bytes(text, bytes, size);
    return 0;
}

void json_append(const json_t *json, size_t flags, struct text *text)
{
    text->failed |= json_dump_callback(json, append_bytes, text,
                                       flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9)) != 0;
}

void document_append(const json_t *document, struct text *text)
{
    const json_t *results = json_object_get(document, "results");
    text_append_string(text, DOCUMENT_START);
    json_append(json_object_get(document, "metadata"), JSON_COMPACT, text);
    text_append_bytes(text, RESULTS_START, strlen(RESULTS_START) - 1);
    for (size_t i = 0; i < json_array_size(results); i++) {
        text_append_string(text, i > 0 ? ",\n" : "\n");
        json_append(json_array_get(results, i), JSON_COMPACT, text);
    }
    text_append_string(text, DOCUMENT_END);
}

bool document_get_number(const json_t *result, uint64_t *number)
{
    const json_t *found = json_object_get(result, "number");
    *number = (uint64_t)json_integer_value(found);
    return json_is_integer(found);
}

static bool merge_one(json_t *results, struct map *indexes, json_t *result, bool replaces)
{
    uint64_t number;
    size_t index;
    const bool has_number = document_get_number(result, &number);
    const struct key key = key_of(number);
    if (!has_number || !map_find(indexes, key.text, &index)) {
        map_add(indexes, has_number ? key.text : "", json_array_size(results));
        return json_array_append(results, result) == 0;
    }
    const bool is_surer = json_object_get(result, "finalist") &&
                          !json_object_get(json_array_get(results, index), "finalist");
    return !(replaces || is_surer) || json_array_set(results, index, result) == 0;
}

pgpu_status document_merge(json_t *results, const json_t *more, bool replaces)
{
    struct map indexes = {0};
    json_t *earlier = json_copy(results);
    bool is_whole = earlier && json_array_clear(results) == 0;
    for (size_t i = 0; is_whole && i < json_array_size(earlier); i++)
        is_whole = merge_one(results, &indexes, json_array_get(earlier, i), true);
    for (size_t i = 0; is_whole && i < json_array_size(more); i++)
        is_whole = merge_one(results, &indexes, json_array_get(more, i), replaces);
    is_whole &= !indexes.failed;
    map_free(&indexes);
    json_decref(earlier);
    return is_whole ? PGPU_OK : FAIL_HOST_MEMORY();
}

void document_list_defines(const json_t *result, struct strings *defines)
{
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(result, "configuration"), name, value)
    {
        struct text text = {0};
        if (json_is_string(value))
            text_append_string(&text, json_string_value(value));
        else if (json_is_real(value))
            value_append((struct value){VALUE_REAL, .real = json_real_value(value)}, &text);
        else
            json_append(value, JSON_COMPACT, &text);
        strings_add(defines, "%s=%s", name, text_string(&text));
        defines->failed |= text.failed;
        text_free(&text);
    }
}
