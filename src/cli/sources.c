/* Reading a source with its headers once, and sending them to a sweep's workers. */
#include "sources.h"

#include <stdlib.h>
#include <string.h>

#include "base/worker.h"

static void describe(const struct options *options, struct sources *sources)
{
    *sources = (struct sources){.kernels = {options->positional.items[1]}};
    for (size_t i = 0; i < options->constants.count; i++) {
        const char *word = options->constants.items[i];
        strings_add(&sources->constants, "%.*s", (int)strcspn(word, "="), word);
        must(sources->constants.failed ? NULL : sources);
        words_add(&sources->constant_list, sources->constants.items[i]);
    }
    sources->linked = must(calloc(options->linked.count + 1, sizeof *sources->linked));
    for (size_t i = 0; i < options->linked.count; i++) {
        const char *path = options->linked.items[i];
        const pgpu_language own = pgpu_language_of_path(path);
        sources->linked[i] = (pgpu_source){.path = path, .language = own ? own : options->language};
    }
    sources->options = PGPU_COMPILE_OPTIONS(
            .flags = PGPU_COMPILE_HOST_CODE | (options->fast_math ? PGPU_COMPILE_FAST_MATH : 0),
            .source = {.path = options->positional.items[0], .language = options->language},
            .linked = sources->linked, .linked_count = options->linked.count,
            .kernels = sources->kernels, .defines = options->defines.items,
            .include_folders = options->folders.items, .options = options->compiler_options.items,
            .constants = sources->constant_list.items);
}

outcome sources_read(const struct options *options, struct sources *sources)
{
    describe(options, sources);
    if (options->language == PGPU_LANGUAGE_DEFAULT)
        return compiled_read(options, sources);
    if (!snapshot_take(&sources->options, &sources->snapshot))
        return FAILURE("%s", (char *)must(sources->snapshot.problem.data));
    sources->options = sources->snapshot.options;
    return DONE;
}

outcome sources_check_output(const struct sources *sources, const char *path)
{
    const struct includes *found = &sources->snapshot.includes;
    for (size_t i = 0; i < source_count(&sources->options); i++)
        CHECK(file_check_apart(path, source_at(&sources->options, i)->path, "which is the source"));
    for (size_t i = 0; i < found->file_count; i++)
        CHECK(file_check_apart(path, found->files[i].path.data, "which the source includes"));
    return file_check_writable(path);
}

void sources_freeze(struct sources *sources)
{
    const struct includes *found = &sources->snapshot.includes;
    if (sources->compiled.size > 0)
        return;
    if (snapshot_can_be_frozen(&sources->snapshot)) {
        snapshot_freeze(&sources->snapshot);
        sources->options = sources->snapshot.options;
        return;
    }
    sources->unfrozen = must(calloc(found->file_count, sizeof *sources->unfrozen));
    for (size_t i = 0; i < found->file_count; i++)
        os_file_inspect(found->files[i].path.data, &sources->unfrozen[i]);
}

outcome sources_check_unchanged(const struct sources *sources)
{
    const struct includes *found = &sources->snapshot.includes;
    for (size_t i = 0; sources->unfrozen && i < found->file_count; i++) {
        struct os_file_facts now = {0};
        os_file_inspect(found->files[i].path.data, &now);
        if (memcmp(now.stamp, sources->unfrozen[i].stamp, sizeof now.stamp) != 0)
            return FAILURE("%s has changed, so later compiles would be of another program",
                           found->files[i].shown.data);
    }
    return DONE;
}

/* The message is the count of headers, and then strings that each end with a zero: the sources, the
 * name and the text of each header, and the folders. For compiled code, the file takes the place of
 * the strings. */
static void pack(struct text *body, const char *string)
{
    text_append_bytes(body, string, strlen(string) + 1);
}

static const char *unpack(const char **next)
{
    const char *string = *next;
    *next += strlen(string) + 1;
    return string;
}

bool sources_send(const struct sources *sources, int channel)
{
    const pgpu_compile_options *compile = &sources->options;
    if (sources->compiled.size > 0)
        return message_send(channel, &compile->header_count, sizeof compile->header_count,
                            &sources->compiled);
    struct text body = {0};
    for (size_t i = 0; i < source_count(compile); i++)
        pack(&body, source_at(compile, i)->text);
    for (size_t i = 0; i < compile->header_count; i++) {
        pack(&body, compile->headers[i].name);
        pack(&body, compile->headers[i].text);
    }
    for (const char *const *folder = compile->include_folders; *folder; folder++)
        pack(&body, *folder);
    must(body.failed ? NULL : &body);
    const bool sent =
        message_send(channel, &compile->header_count, sizeof compile->header_count, &body);
    text_free(&body);
    return sent;
}

bool sources_receive(const struct options *options, int channel, struct sources *sources)
{
    pgpu_compile_options *compile = &sources->options;
    describe(options, sources);
    if (!message_receive(channel, &compile->header_count, sizeof compile->header_count,
                         options->language ? &sources->received : &sources->compiled))
        return false;
    if (!options->language)
        return compiled_open(sources) == DONE;
    const char *next = sources->received.data;
    compile->source.text = unpack(&next);
    for (size_t i = 0; i < compile->linked_count; i++)
        sources->linked[i].text = unpack(&next);
    compile->headers = sources->headers =
        must(calloc(compile->header_count + 1, sizeof *compile->headers));
    for (size_t i = 0; i < compile->header_count; i++) {
        sources->headers[i].name = unpack(&next);
        sources->headers[i].text = unpack(&next);
    }
    while (next < sources->received.data + sources->received.size)
        words_add(&sources->folders, unpack(&next));
    compile->include_folders = sources->folders.items;
    return true;
}

void sources_free(struct sources *sources)
{
    strings_free(&sources->constants);
    free(sources->constant_list.items);
    free(sources->linked);
    snapshot_free(&sources->snapshot);
    free(sources->unfrozen);
    text_free(&sources->received);
    text_free(&sources->compiled);
    pgpu_bundle_release(sources->bundle);
    free(sources->headers);
    free(sources->folders.items);
}
