/* Finding a source's head, and the files and identifiers that it may read. */
#include "backend_cuda/head.h"

#include <stdlib.h>
#include <string.h>

#include "base/directives.h"
#include "base/hash.h"

enum {
    WORD_BITS = 1 << 24
};

/* Stops at a comment with a backslash at the end of its line, which would go on in the next. */
static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *end = string_starts_with(at, "/*")   ? strstr(at + 2, "*/")
                          : string_starts_with(at, "//") ? strchr(at, '\n')
                                                         : NULL;
        if (!end || (*end == '\n' && (end[-1] == '\\' || (end[-1] == '\r' && end[-2] == '\\'))))
            return at;
        at = end + (*end == '*' ? 2 : 1);
    }
}

static bool is_large_library(const char *name)
{
    return string_starts_with(name, "cub/") || string_starts_with(name, "cooperative_groups") ||
           string_starts_with(name, "cuda/") || string_starts_with(name, "thrust/");
}

size_t head_measure(const struct compile_request *request)
{
    const char *text = text_string(&request->source);
    struct text line = {0};
    size_t length = 0;
    bool is_large = false;
    for (const char *at = skip_space(text); *at == '#'; at = skip_space(at + line.size)) {
        struct mention mention;
        line.size = 0;
        text_append_bytes(&line, at, strcspn(at, "\n") + (strchr(at, '\n') != NULL));
        if (line.failed || !strchr(at, '\n') || strchr(line.data, '\\') ||
            strstr(line.data, "/*") || strstr(line.data, "##"))
            break;
        const char *word = line.data + 1 + strspn(line.data + 1, " \t");
        const char *rest = line.data;
        if (string_starts_with(word, "define "))
            continue;
        if (!directives_next_mention(line.data, &rest, &mention) || mention.word != word)
            break;
        line.data[mention.name - line.data + (ptrdiff_t)mention.length] = '\0';
        if (!map_find(&request->snapshot.includes.missing, mention.name, NULL))
            break;
        is_large |= is_large_library(mention.name);
        length = (size_t)(at - text) + line.size;
    }
    text_free(&line);
    /* A backslash at the end of a line may hide where a comment ends. */
    return is_large && !memmem(text, length, "\\\n", 2) && !memmem(text, length, "\\\r", 2) ? length
                                                                                            : 0;
}

static size_t bit_of(const char *word, size_t length)
{
    return hash_bytes(word, length) % WORD_BITS;
}

/* Whether the directive after this '#' includes a file that only the compiler can find. Thrust
 * includes by macro too, but for scanners it names the same files under a false condition. */
static bool includes_by_macro(const char *at)
{
    at += 1 + strspn(at + 1, " \t");
    if (!string_starts_with(at, "include"))
        return false;
    at += string_identifier_length(at);
    at += strspn(at, " \t");
    return *at != '<' && *at != '"' && !string_starts_with(at + strspn(at, "_"), "THRUST_");
}

/* Notes the identifiers outside comments. Returns false if the text includes by macro. */
static bool note_text(const char *at, struct head_survey *survey)
{
    for (bool is_quoted = false; *at;) {
        const size_t length = string_identifier_length(at);
        const char *past_comment = *at == '/' && !is_quoted ? skip_space(at) : at;
        if (*at == '#' && !is_quoted && includes_by_macro(at))
            return false;
        if (length > 0) {
            const size_t bit = bit_of(at, length);
            survey->words[bit / 8] |= (unsigned char)(1U << bit % 8);
        }
        is_quoted = *at != '\n' && is_quoted != (*at == '"');
        at = length > 0 ? at + length : past_comment > at ? past_comment : at + 1;
    }
    return true;
}

static bool is_mentioned(const struct includes *found, const char *name)
{
    for (size_t i = 0; i < found->name_count; i++)
        if (strcmp(found->names[i].name, name) == 0)
            return true;
    return map_find(&found->missing, name, NULL);
}

/* Where a header in memory and a file have the same name, both are taken. */
static bool gather(const struct job *job, const char *head, struct includes *found,
                   struct head_survey *survey)
{
    const struct strings *folders = &job->request->folders;
    size_t count = 0;
    pgpu_header *headers = job_list_headers(job, false, &count);
    bool is_known =
        headers && note_text(head, survey) && includes_gather(found, head, folders, NULL);
    for (size_t i = count; is_known && i-- > 0;) {
        if (!is_mentioned(found, headers[i].name))
            continue;
        is_known = note_text(headers[i].text, survey) &&
                   includes_gather(found, headers[i].text, folders, NULL);
        headers[i] = headers[--count];
        i = count;
    }
    free(headers);
    return is_known;
}

static uint64_t stamp_files(const struct strings *paths)
{
    uint64_t stamp = 0;
    for (size_t i = 0; i < paths->count; i++) {
        struct os_file_facts facts = {0};
        (void)os_file_inspect(paths->items[i], &facts);
        stamp = stamp * 31 + hash_bytes(facts.stamp, sizeof facts.stamp);
    }
    return stamp;
}

bool head_survey(const struct job *job, size_t length, struct head_survey *survey)
{
    struct includes found = {0};
    struct text head = {0};
    text_append_bytes(&head, job->request->source.data, length);
    survey->words = calloc(WORD_BITS / 8, 1);
    bool is_known = survey->words && !head.failed && gather(job, head.data, &found, survey);
    for (size_t i = 0; is_known && i < found.file_count; i++) {
        is_known = note_text(text_string(&found.files[i].text), survey);
        strings_add(&survey->paths, "%s", found.files[i].shown.data);
    }
    /* A file that is added to one of the user's folders would be found in place of the toolkit's.
     */
    for (size_t folder = 0; folder < job->own_folder_count; folder++)
        for (size_t i = 0; i < found.name_count; i++)
            strings_add(&survey->paths, "%s/%s", job->request->folders.items[folder],
                        found.names[i].name);
    survey->stamp = stamp_files(&survey->paths);
    includes_free(&found);
    text_free(&head);
    return is_known && !survey->paths.failed;
}

bool head_is_current(const struct head_survey *survey)
{
    return stamp_files(&survey->paths) == survey->stamp;
}

static bool is_seen(const struct head_survey *survey, const char *define)
{
    const size_t bit = bit_of(define, string_identifier_length(define));
    return define_comes_early(define) || (survey->words[bit / 8] >> bit % 8 & 1);
}

void head_sort_defines(const struct head_survey *survey, const char *const *defines,
                       struct text *early, struct text *late)
{
    /* The head may see any define through another whose value is not just a number. */
    bool sees_all = false;
    for (const char *const *define = defines; *define; define++) {
        const char *value = *define + strcspn(*define, "=");
        sees_all |= is_seen(survey, *define) && value[strspn(value, "=+-.0123456789")];
    }
    for (const char *const *define = defines; *define; define++)
        text_append_definition(sees_all || is_seen(survey, *define) ? early : late, *define);
}

void head_free(struct head_survey *survey)
{
    free(survey->words);
    strings_free(&survey->paths);
}
