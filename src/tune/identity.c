/* What makes results those of one source, device and problem. It is kept in their metadata, which
 * also has all that is needed to put their winner into a bundle. */
#include "tune/search.h"

struct hashing {
    struct arrays *arrays;
    struct text hashes;
};

static pgpu_status hash_file(void *user, const char *path, bool is_raw)
{
    struct hashing *hashing = user;
    struct npy_array *npy;
    char shape[128];
    char digits[HASH_DIGITS + 1];
    TRY(arrays_find(hashing->arrays, path, is_raw, &npy));
    hash_128_hex(npy->array.host, npy_bytes(npy), digits);
    text_append(&hashing->hashes, "%s%s", npy_describe(npy, shape, sizeof shape), digits);
    return hashing->hashes.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status hash_data(pgpu_search *search, const char *const *names, bool *verifies,
                             char digits[HASH_DIGITS + 1])
{
    struct hashing hashing = {.arrays = &search->arrays};
    struct setting setting;
    pgpu_status status = setting_read(&search->plan, &(struct scope){names, .dry = true}, &setting);
    if (status == PGPU_OK)
        status = setting_list_files(&setting, hash_file, &hashing);
    *verifies = setting_verifies(&search->plan, &setting);
    hash_128_hex(hashing.hashes.data, hashing.hashes.size, digits);
    text_free(&hashing.hashes);
    setting_free(&setting);
    return status;
}

static bool add(json_t *object, json_t *more)
{
    const bool is_added = json_object_update(object, more) == 0;
    json_decref(more);
    return is_added;
}

static pgpu_status describe_job(pgpu_search *search, const char *const *names, json_t *problem)
{
    const struct plan *plan = &search->plan;
    const pgpu_job *job = &plan->job;
    const pgpu_geometry *geometry = &job->geometry;
    char hashes[3][HASH_DIGITS + 1];
    bool verifies;
    TRY(sources_hash(&plan->sources, hashes[0]));
    TRY(sources_hash(&plan->reference, hashes[1]));
    TRY(hash_data(search, names, &verifies, hashes[2]));
    const bool is_whole =
        add(search->metadata,
            json_pack("{s:o, s:s, s:b}", "kernel", json_text(job->compile->kernels[0]), "source",
                      hashes[0], "verified", verifies)) &&
        add(problem,
            json_pack("{s:o, s:o, s:o, s:o, s:o, s:b}", "grid", json_text(geometry->grid), "size",
                      json_text(geometry->size), "block", json_text(geometry->block), "cluster",
                      json_text(geometry->cluster), "shared", json_text(geometry->shared_bytes),
                      "cooperative", (geometry->flags & PGPU_LAUNCH_COOPERATIVE) != 0)) &&
        add(problem, json_pack("{s:o, s:b, s:o, s:o, s:o, s:s}", "options",
                               json_texts(job->compile->options), "fast_math",
                               (job->compile->flags & PGPU_COMPILE_FAST_MATH) != 0, "arguments",
                               json_texts(job->arguments), "constants", json_texts(job->constants),
                               "textures", json_texts(job->textures), "data", hashes[2])) &&
        add(problem, json_pack("{s:o, s:s, s:b, s:[f, f], s:b, s:b}", "reference",
                               json_texts(job->reference), "reference_source",
                               plan->has_reference ? hashes[1] : "", "callback", plan->has_check,
                               "tolerances", job->rtol, job->atol, "cold",
                               (plan->benchmark.flags & PGPU_BENCHMARK_COLD) != 0, "no_restore",
                               (plan->benchmark.flags & PGPU_BENCHMARK_NO_RESTORE) != 0));
    return is_whole ? PGPU_OK : FAIL_HOST_MEMORY();
}

pgpu_status identity_describe(pgpu_search *search, const char *const *names)
{
    const int format = 1;
    json_t *problem = json_pack("{s:i, s:o, s:o, s:o, s:o, s:o}", "format", format, "sizes",
                                json_text(text_string(&search->problem)), "defines",
                                json_texts(strings_list(&search->fixed)), "parameters",
                                json_texts(strings_list(&search->parameters)), "conditions",
                                json_texts(strings_list(&search->conditions)), "objective",
                                json_text(search->objective.data));
    if (json_object_set_new(search->metadata, "problem", problem) != 0)
        return FAIL_HOST_MEMORY();
    return search->has_job ? describe_job(search, names, problem) : PGPU_OK;
}

/* Compares two values as they are written, which rounds real numbers. */
static pgpu_status compare_key(const json_t *first, const json_t *second, const char *key,
                               pgpu_status status)
{
    struct text texts[2] = {{0}};
    const json_t *values[] = {json_object_get(first, key), json_object_get(second, key)};
    for (size_t i = 0; i < COUNT(texts); i++)
        json_append(values[i] ? values[i] : json_null(), 0, &texts[i]);
    if (texts[0].failed || texts[1].failed)
        status = FAIL_HOST_MEMORY();
    else if (strcmp(texts[0].data, texts[1].data) == 0)
        status = PGPU_OK;
    else if (strstr(key, "source") || strcmp(key, "data") == 0 || strcmp(key, "replay") == 0)
        error_record(status, "they are of another %s",
                     strcmp(key, "data") == 0 ? "problem, since an input file differs" : key);
    else
        error_record(status, "they are of another %s: \"%s\" is %.500s, and not %.500s",
                     json_object_get(first, "format") ? "problem"
                     : strcmp(key, "kernel") == 0     ? key
                                                      : "device",
                     key, texts[0].data, texts[1].data);
    for (size_t i = 0; i < COUNT(texts); i++)
        text_free(&texts[i]);
    return status;
}

static const char *const identifying[] = {"kernel",  "source",   "replay",      "device",
                                          "backend", "platform", "architecture"};

pgpu_status identity_compare(const json_t *first, const json_t *second, pgpu_status status)
{
    json_t *problems[] = {json_object_get(first, "problem"), json_object_get(second, "problem")};
    if (!json_object_get(problems[0], "format") || !json_object_get(problems[1], "format"))
        return FAIL(status, "they do not say which source and problem they are of");
    for (size_t i = 0; i < COUNT(identifying); i++)
        TRY(compare_key(first, second, identifying[i], status));
    for (size_t i = 0; i < COUNT(problems); i++) {
        const char *key;
        const json_t *value;
        json_object_foreach(problems[i], key, value)
            TRY(compare_key(problems[0], problems[1], key, status));
    }
    return PGPU_OK;
}

pgpu_status identity_name_file(const json_t *metadata, uint64_t seed, struct text *path)
{
    struct text all = {0};
    char digits[HASH_DIGITS + 1];
    const char *kernel = json_get_text(metadata, "kernel");
    const size_t length = string_identifier_length(kernel);
    text_append_number(&all, seed);
    for (size_t i = 0; i < COUNT(identifying); i++)
        text_append(&all, "\n%s", json_get_text(metadata, identifying[i]));
    json_append(json_object_get(metadata, "problem"), JSON_SORT_KEYS, &all);
    hash_128_hex(all.data, all.size, digits);
    text_append(path, "/%.*s%s-%.8s.json", (int)(length < 100 ? length : 100), kernel,
                length > 0 ? "" : "results", digits);
    path->failed |= all.failed;
    text_free(&all);
    return path->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}
