/* NVRTC's precompiled headers, for the heads of sources that are compiled many times.
 *
 * NVRTC does not notice that a header has changed, so an entry is used only if everything that went
 * into it is the same. Its file serves only the process that made it, so the file is kept open, and
 * has no name. */
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "backend_cuda/head.h"
#include "base/directives.h"
#include "base/hash.h"

enum {
    MAX_ENTRIES = 4
};

struct entry {
    struct text key;   /* the head, the options, and the headers in memory */
    struct text early; /* the defines that the head may see */
    struct head_survey survey;
    uint64_t source_hash;
    int file;     /* -1 until it is made, or if it cannot be */
    bool is_made; /* or has failed; until then, only its maker reads `early` and `survey` */
    bool is_surveyed;
    bool is_broken; /* NVRTC has refused the file */
    bool has_served;
    size_t users;
};

static os_mutex mutex = OS_MUTEX_INITIALIZER;
static struct entry *entries[MAX_ENTRIES]; /* the oldest first */
static size_t entry_count;

/* The functions from here through `claim` need the mutex. */

static void discard(size_t index)
{
    struct entry *entry = entries[index];
    memmove(entries + index, entries + index + 1, (--entry_count - index) * sizeof(struct entry *));
    text_free(&entry->key);
    text_free(&entry->early);
    head_free(&entry->survey);
    os_close(entry->file);
    free(entry);
}

static bool same_text(const struct text *a, const struct text *b)
{
    return !a->failed && !b->failed && strcmp(text_string(a), text_string(b)) == 0;
}

static bool suits(const struct entry *entry, const struct text *key, const char *const *defines)
{
    if (!same_text(&entry->key, key))
        return false;
    if (!entry->is_made || !entry->is_surveyed)
        return true;
    struct text early = {0};
    struct text late = {0};
    head_sort_defines(&entry->survey, defines, &early, &late);
    const bool is_same = same_text(&entry->early, &early) && head_is_current(&entry->survey);
    text_free(&early);
    text_free(&late);
    return is_same;
}

/* An entry costs time to make. So a source whose entries never serve, as when each compile has
 * other options, does not get to replace them. */
static bool make_room(uint64_t source_hash)
{
    for (size_t i = 0; entry_count == MAX_ENTRIES && i < entry_count; i++)
        if (entries[i]->users == 0 &&
            (entries[i]->has_served || entries[i]->source_hash != source_hash))
            discard(i);
    return entry_count < MAX_ENTRIES;
}

/* Gives an entry to use, a new one to make, or NULL. */
static struct entry *claim(const struct compile_request *request, struct text *key, bool *is_new)
{
    const uint64_t source_hash = hash_bytes(request->source.data, request->source.size);
    for (size_t i = entry_count; i-- > 0;) {
        struct entry *entry = entries[i];
        if (!suits(entry, key, request->defines))
            continue;
        if (!entry->is_made || entry->file < 0 || entry->is_broken)
            return NULL;
        entry->has_served = true;
        entry->users++;
        return entry;
    }
    struct entry *entry = make_room(source_hash) ? malloc(sizeof *entry) : NULL;
    if (!entry)
        return NULL;
    *entry = (struct entry){.key = *key, .source_hash = source_hash, .file = -1, .users = 1};
    *key = (struct text){0};
    *is_new = true;
    return entries[entry_count++] = entry;
}

/* How many of the request's preludes come before the one with its defines. */
static size_t count_own_preludes(const struct compile_request *request)
{
    return request->prelude_count - (request->definitions.size > 0);
}

static void add_to_key(struct text *key, const char *part)
{
    char digits[HASH_DIGITS + 1];
    hash_128_hex(part, strlen(part), digits);
    text_append_string(key, digits);
}

/* As -DUSED_BY_THE_HEAD=SIZE does, if SIZE is a define. */
static bool may_lead_to_a_define(const char *option, const char *const *defines)
{
    for (const char *at = option + strcspn(option, "="); *at; at++) {
        const size_t length = string_identifier_length(at);
        for (const char *const *define = defines; length > 0 && *define; define++)
            if (string_identifier_length(*define) == length && memcmp(*define, at, length) == 0)
                return true;
    }
    return false;
}

/* Returns false if the head may depend on more than a key can say. */
static bool write_key(const struct job *job, size_t length, struct text *key)
{
    const struct compile_request *request = job->request;
    size_t count = 0;
    pgpu_header *headers = job_list_headers(job, false, &count);
    bool is_whole = headers && !job->options.failed;
    text_append(key, "%s\n%d %zu\n%.*s", request->name, request->mode, count_own_preludes(request),
                (int)length, request->source.data);
    for (size_t i = 0; headers && i < count; i++) {
        if (headers[i].text != request->definitions.data) {
            add_to_key(key, headers[i].name);
            add_to_key(key, headers[i].text);
        }
    }
    for (size_t i = 0; i < job->options.count; i++)
        add_to_key(key, job->options.items[i]);
    for (const char *const *option = request->options; *option; option++) {
        add_to_key(key, *option);
        is_whole &= !directives_option_reads_files(*option) &&
                    !may_lead_to_a_define(*option, request->defines);
    }
    for (size_t i = 0; i < request->folders.count; i++)
        add_to_key(key, request->folders.items[i]);
    free(headers);
    return is_whole && !key->failed;
}

/* One compile with a precompiled head. */
struct attempt {
    const struct job *job;
    size_t length; /* of the head */
    struct entry *entry;
    pgpu_artifact *artifact;
    pgpu_status status;
};

static void write_source(const struct attempt *attempt, const struct text *late,
                         struct text *source)
{
    const struct compile_request *request = attempt->job->request;
    size_t line = 1;
    for (size_t i = 0; i < attempt->length; i++)
        line += request->source.data[i] == '\n';
    text_append_bytes(source, request->source.data, attempt->length);
    text_append(source, "#pragma nv_hdrstop\n#line 1 \"" DEFINES_HEADER "\"\n%s#line %zu ",
                text_string(late), line);
    text_append_quoted(source, request->name, "");
    text_append(source, "\n%s", request->source.data + attempt->length);
}

static bool blames_the_file(const char *log, const char *path)
{
    return strstr(log, path) || strstr(log, "precompiled header") || strstr(log, "PCH file") ||
           strstr(log, "PCH heap") || strstr(log, "PCH creation");
}

/* Returns whether the outcome is the source's own, and not some trouble with the file. */
static bool compile_with(struct attempt *attempt, const char *option, const char *path)
{
    struct job job = *attempt->job;
    struct compile_request request = *job.request;
    struct text early = {0};
    struct text late = {0};
    head_sort_defines(&attempt->entry->survey, request.defines, &early, &late);
    request.prelude_count = count_own_preludes(&request);
    request.preludes[request.prelude_count++] = (pgpu_header){DEFINES_HEADER, text_string(&early)};
    request.source = (struct text){0};
    write_source(attempt, &late, &request.source);
    job.request = &request;
    job.options = (struct strings){0};
    strings_add_list(&job.options, strings_list(&attempt->job->options));
    /* Warning 20283 says that #line has ended the head, which the pragma has done already. */
    strings_add_list(&job.options, PGPU_LIST("--pch-messages=false", "--diag-suppress=20283"));
    strings_add(&job.options, "%s=%s", option, path);
    job.options.failed |= early.failed || late.failed || request.source.failed;
    attempt->status = job_compile(&job, attempt->artifact);
    text_free(&request.source);
    text_free(&early);
    text_free(&late);
    return !blames_the_file(text_string(&attempt->artifact->log), path);
}

static bool make(struct attempt *attempt)
{
    struct entry *entry = attempt->entry;
    struct scratch scratch = {0};
    struct text path = {0};
    struct text late = {0};
    int file = -1;
    entry->is_surveyed = head_survey(attempt->job, attempt->length, &entry->survey);
    if (entry->is_surveyed)
        head_sort_defines(&entry->survey, attempt->job->request->defines, &entry->early, &late);
    bool is_done = entry->is_surveyed && scratch_create(&scratch) == 0;
    text_append(&path, "%s/head.pch", text_string(&scratch.path));
    is_done = is_done && !path.failed && compile_with(attempt, "--create-pch", path.data);
    if (is_done)
        (void)os_file_open_input(path.data, &file);
    scratch_remove(&scratch);
    text_free(&path);
    text_free(&late);
    os_lock(&mutex);
    entry->file = file;
    entry->is_made = true;
    os_unlock(&mutex);
    return is_done;
}

static bool use(struct attempt *attempt)
{
    char path[OS_OPEN_PATH_CAPACITY];
    os_file_name_open(attempt->entry->file, path);
    return compile_with(attempt, "--use-pch", path);
}

static bool try_precompiled(struct attempt *attempt)
{
    struct text key = {0};
    bool is_new = false;
    if (write_key(attempt->job, attempt->length, &key)) {
        os_lock(&mutex);
        attempt->entry = claim(attempt->job->request, &key, &is_new);
        os_unlock(&mutex);
    }
    text_free(&key);
    if (!attempt->entry)
        return false;
    const bool is_done = is_new ? make(attempt) : use(attempt);
    os_lock(&mutex);
    attempt->entry->is_broken |= !is_done;
    attempt->entry->users--;
    os_unlock(&mutex);
    return is_done;
}

pgpu_status precompiled_compile(struct job *job, pgpu_artifact *artifact)
{
    const struct compile_request *request = job->request;
    struct attempt attempt = {.job = job, .artifact = artifact};
    /* The file takes some hundred megabytes, and a write past the limit would end the process.
     * It has no name, which Windows does not allow. */
    if (!OS_IS_WINDOWS && request->is_one_of_many && request->mode != MODE_WHOLE &&
        os_file_size_limit() == UINT64_MAX)
        attempt.length = head_measure(request);
    if (attempt.length > 0 && cuda_prepare_to_precompile(job->compiler) &&
        try_precompiled(&attempt)) {
        strings_free(&job->options);
        return attempt.status;
    }
    text_free(&artifact->log);
    return job_compile(job, artifact);
}

void precompiled_trim(void)
{
    os_lock(&mutex);
    for (size_t i = entry_count; i-- > 0;)
        if (entries[i]->users == 0)
            discard(i);
    os_unlock(&mutex);
}
