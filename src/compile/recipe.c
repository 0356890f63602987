/* Serialising compile options, for a bundle to store, and for a later compile. */
#include <stdlib.h>

#include "base/directives.h"
#include "compile/compile.h"

static pgpu_status put_source(const pgpu_source *source, struct text *wire)
{
    pgpu_language language;
    TRY(source_language(source, &language));
    wire_put_string(wire, source->path ? source->path : "source");
    wire_put_string(wire, source->text);
    wire_put(wire, language);
    return PGPU_OK;
}

pgpu_status recipe_put(const pgpu_compile_options *options, struct text *wire)
{
    wire_put(wire, options->flags);
    wire_put_list(wire, options->kernels);
    wire_put_list(wire, options->defines);
    wire_put_list(wire, options->include_folders);
    wire_put_list(wire, options->options);
    wire_put_list(wire, options->constants);
    wire_put(wire, options->header_count);
    for (size_t i = 0; i < options->header_count; i++) {
        wire_put_string(wire, options->headers[i].name);
        wire_put_string(wire, options->headers[i].text);
    }
    wire_put(wire, 1 + options->alternative_count);
    wire_put(wire, options->linked_count);
    for (size_t i = 0; i < source_count(options); i++)
        TRY(put_source(source_at(options, i), wire));
    return wire->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

/* Adds an include folder, made absolute if the source may include headers. A header missing from
 * the snapshot is read at each compile, by when the current folder may have changed. */
static void add_path(const char *path, bool leads_to_headers, struct strings *paths)
{
    struct text here = {0};
    if (leads_to_headers && *path && !os_path_is_absolute(path) && os_path_resolve(".", &here))
        text_append(&here, "/");
    strings_add(paths, "%s%s", text_string(&here), path);
    paths->failed |= here.failed;
    text_free(&here);
}

pgpu_status recipe_put_snapshot(struct snapshot *snapshot, struct text *bytes)
{
    if (snapshot_can_be_frozen(snapshot))
        snapshot_freeze(snapshot);
    pgpu_compile_options options = snapshot->options;
    struct strings paths = {0};
    const bool includes = directives_may_include(options.source.text) || options.header_count > 0 ||
                          options.linked_count > 0;
    for (const char *const *folder = options.include_folders; *folder; folder++)
        add_path(*folder, includes, &paths);
    const char **folders = paths.failed ? NULL : calloc(paths.count + 1, sizeof *folders);
    for (size_t i = 0; folders && i < paths.count; i++)
        folders[i] = paths.items[i];
    options.include_folders = folders;
    const pgpu_status status = folders ? recipe_put(&options, bytes) : FAIL_HOST_MEMORY();
    free(folders);
    strings_free(&paths);
    return status;
}

pgpu_status recipe_freeze(const pgpu_compile_options *options, struct text *wire)
{
    struct snapshot snapshot;
    pgpu_status status = request_take_snapshot(options, &snapshot);
    if (status == PGPU_OK)
        status = recipe_put_snapshot(&snapshot, wire);
    snapshot_free(&snapshot);
    return status;
}

static const char **take_list(struct wire_reader *reader)
{
    const size_t count = wire_take_count(reader);
    const char **list = calloc(count + 1, sizeof *list);
    for (size_t i = 0; list && i < count; i++)
        list[i] = wire_take_bytes(reader, NULL);
    return list;
}

bool recipe_take(struct wire_reader *reader, uint64_t version, struct recipe *recipe)
{
    pgpu_compile_options *options = &recipe->options;
    *options = PGPU_COMPILE_OPTIONS(.flags = (uint32_t)wire_take(reader));
    const char *const **lists[] = {&options->kernels, &options->defines, &options->include_folders,
                                   &options->options, &options->constants};
    for (size_t i = 0; i < COUNT(lists) - (version < 2); i++)
        if (!(*lists[i] = recipe->lists[i] = take_list(reader)))
            return false;

    options->header_count = wire_take_count(reader);
    options->headers = recipe->headers = calloc(options->header_count + 1, sizeof(pgpu_header));
    for (size_t i = 0; recipe->headers && i < options->header_count; i++) {
        recipe->headers[i].name = wire_take_bytes(reader, NULL);
        recipe->headers[i].text = wire_take_bytes(reader, NULL);
    }
    const size_t count = wire_take_count(reader);
    options->linked_count = version < 3 ? 0 : wire_take_count(reader);
    const size_t total = count + options->linked_count;
    recipe->sources = calloc(total + 1, sizeof *recipe->sources);
    if (!recipe->headers || !recipe->sources)
        return false;
    for (pgpu_source *source = recipe->sources; source < recipe->sources + total; source++) {
        source->path = wire_take_bytes(reader, NULL);
        source->text = wire_take_bytes(reader, NULL);
        source->language = (pgpu_language)wire_take_up_to(reader, PGPU_LANGUAGE_PORTABLE);
    }
    reader->failed |= count == 0;
    options->source = recipe->sources[0];
    options->alternatives = recipe->sources + 1;
    options->alternative_count = count > 0 ? count - 1 : 0;
    options->linked = recipe->sources + count;
    return true;
}

void recipe_clear(struct recipe *recipe)
{
    for (size_t i = 0; i < COUNT(recipe->lists); i++)
        free(recipe->lists[i]);
    free(recipe->headers);
    free(recipe->sources);
}
