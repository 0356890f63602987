/* The results file of a search. It is a whole T4 document at all times but during one write: each
 * result goes in front of the closing brackets. Every change is made under a lock, so the shards of
 * a search can share the file. */
#include <errno.h>

#include "tune/search.h"

static pgpu_status explain(const pgpu_search *search, int error)
{
    return error ? FAIL(PGPU_FILE_ERROR, "cannot write %s: %s", search->path.data,
                        error == ESPIPE ? "it is not a regular file" : strerror(error))
                 : PGPU_OK;
}

static void unlock(const struct os_locked_file *locked)
{
    os_close(locked->file);
    os_close(locked->lock);
}

static pgpu_status lock(const pgpu_search *search, struct os_locked_file *locked)
{
    TRY(explain(search, os_file_open_locked(search->path.data, locked)));
    if (locked->is_locked || search->options.shard_count <= 1)
        return PGPU_OK;
    unlock(locked);
    return FAIL(PGPU_FILE_ERROR,
                "shards cannot keep results in %s, since its file system has no locks",
                search->path.data);
}

/* Gives the document in the file, which may be empty. */
static pgpu_status read_document(const pgpu_search *search, int file, json_t **document)
{
    if (os_file_read_end(file, &(char){0}, 1) != 0) {
        *document = json_pack("{s:O, s:[]}", "metadata", search->metadata, "results");
        return *document ? PGPU_OK : FAIL_HOST_MEMORY();
    }
    TRY(error_explain(document_read(search->path.data, document),
                      "the results cannot be continued"));
    return error_explain(
        identity_compare(json_object_get(*document, "metadata"), search->metadata, PGPU_FILE_ERROR),
        "the results in %s cannot be continued, so name another file", search->path.data);
}

/* Merges the search's own results into the file's, and gives that document. The caller holds the
 * lock. */
static pgpu_status rewrite(pgpu_search *search, int file, json_t **document)
{
    struct text text = {0};
    TRY(read_document(search, file, document));
    TRY(document_merge(json_object_get(*document, "results"), search->results, true));
    document_append(*document, &text);
    text_free(&search->heading);
    text_append_bytes(&search->heading, text.data, strcspn(text_string(&text), "\n"));
    const pgpu_status status =
        text.failed || search->heading.failed
            ? FAIL_HOST_MEMORY()
            : explain(search,
                      os_file_replace(search->path.data, &(struct os_bytes){text.data, text.size},
                                      1, OS_FILE_OF_USER));
    text_free(&text);
    return status;
}

static pgpu_status rewrite_under_lock(pgpu_search *search, json_t **document)
{
    struct os_locked_file locked;
    *document = NULL;
    TRY(lock(search, &locked));
    const pgpu_status status = rewrite(search, locked.file, document);
    unlock(&locked);
    return status;
}

/* Whether a result must be measured again: it timed out under a lower limit, or it has fewer
 * samples than a search that times everything in full takes. */
static bool is_outdated(const pgpu_search *search, const json_t *result)
{
    const uint32_t usual_samples = 7;
    const uint32_t samples = search->plan.benchmark.iterations;
    const json_t *limits = json_object_get(result, "timeouts");
    double own[2];
    search_get_timeouts(search, own);
    for (size_t i = 0; i < COUNT(own) && i < json_array_size(limits); i++) {
        const double limit = json_number_value(json_array_get(limits, i));
        if (limit > 0 && (own[i] == 0 || own[i] > limit * (1 + 1e-6)))
            return true;
    }
    return search->has_job && search->options.strategy != PGPU_STRATEGY_DEFAULT &&
           t4_measurement(result, "samples") < (samples > 0 ? samples : usual_samples);
}

pgpu_status journal_open(pgpu_search *search)
{
    const pgpu_search_options *options = &search->options;
    json_t *document;
    double elapsed = 0;
    pgpu_status status = rewrite_under_lock(search, &document);
    const json_t *results = json_object_get(document, "results");
    for (size_t i = 0; status == PGPU_OK && i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        uint64_t number;
        if (!document_get_number(result, &number) || number >= search->space.size) {
            status = FAIL(PGPU_FILE_ERROR, "%s: result %zu has no \"number\" in the space",
                          search->path.data, i + 1);
        } else if (is_outdated(search, result)) {
            search->must_rewrite = true;
        } else if (space_shard_of(&search->space, number, options->shard_count) == options->shard) {
            const double own = json_number_value(json_object_get(result, "elapsed"));
            elapsed = own > elapsed ? own : elapsed;
            status = search_adopt(search, result);
        }
    }
    search->began -= elapsed;
    json_decref(document);
    return status;
}

pgpu_status journal_settle(pgpu_search *search)
{
    json_t *document = NULL;
    const pgpu_status status = search->path.size > 0 && search->must_rewrite
                                   ? rewrite_under_lock(search, &document)
                                   : PGPU_OK;
    search->must_rewrite = status != PGPU_OK;
    json_decref(document);
    return status;
}

/* The file reaches the disk itself once a second, which bounds what a power cut can take. */
static pgpu_status append(pgpu_search *search, int file, bool is_first, const json_t *result)
{
    struct text text = {0};
    const bool syncs = os_seconds() > search->last_sync + 1;
    search->last_sync = syncs ? os_seconds() : search->last_sync;
    text_append_string(&text, is_first ? "\n" : ",\n");
    json_append(result, JSON_COMPACT, &text);
    text_append_string(&text, DOCUMENT_END);
    const pgpu_status status =
        text.failed
            ? FAIL_HOST_MEMORY()
            : explain(search, os_file_replace_end(
                                  file, (struct os_bytes){DOCUMENT_END, strlen(DOCUMENT_END)},
                                  (struct os_bytes){text.data, text.size}, syncs));
    text_free(&text);
    return status;
}

/* A file that starts or ends in any other way has been replaced, or torn by a killed shard. */
pgpu_status journal_append(pgpu_search *search, const json_t *result)
{
    char end[sizeof "[" DOCUMENT_END] = "";
    json_t *document = NULL;
    struct os_locked_file locked;
    if (search->path.size == 0)
        return PGPU_OK;
    TRY(lock(search, &locked));
    const int file = locked.file;
    const bool is_whole =
        os_file_starts_with(file, (struct os_bytes){search->heading.data, search->heading.size}) &&
        os_file_read_end(file, end, sizeof end - 1) == 0 && strcmp(end + 1, DOCUMENT_END) == 0;
    const pgpu_status status =
        is_whole ? append(search, file, *end == '[', result) : rewrite(search, file, &document);
    unlock(&locked);
    json_decref(document);
    return status;
}
