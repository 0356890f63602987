/* A bundle's recipe: compile options that need no file. */
#include <stdlib.h>
#include <string.h>

#include "front.h"

/* A file's later names only lead to its first, so that `#pragma once` still holds. */
static void add_file(const char *name, const char *path, const char *text, struct includes *files)
{
    const char *first_name = strings_look_up(&files->paths, path, &files->names);
    if (first_name)
        strings_add(&files->texts, "#include <%s>\n", first_name);
    else
        strings_add(&files->texts, "%s", text);
    strings_add(&files->names, "%s", name);
    strings_add(&files->paths, "%s", path);
}

static pgpu_status take_file(const char *name, const char *path, struct includes *files)
{
    if (*name == '/' || strstr(name, "../"))
        return FAIL(PGPU_UNSUPPORTED,
                    "a bundle cannot hold a header that is included as '%s'; give its folder as "
                    "an include folder instead",
                    name);
    struct text text = {0};
    pgpu_status status = source_read(&(pgpu_source){.path = path}, &text);
    const char *known_path = strings_look_up(&files->names, name, &files->paths);
    const char *known_text =
        known_path ? strings_look_up(&files->paths, known_path, &files->texts) : NULL;
    if (status == PGPU_OK && !known_text)
        add_file(name, path, text_string(&text), files);
    else if (status == PGPU_OK && strcmp(known_text, text_string(&text)) != 0)
        status = FAIL(PGPU_UNSUPPORTED,
                      "a bundle cannot hold two headers that are included as '%s'", name);
    text_free(&text);
    TRY(status);
    return files->names.failed || files->paths.failed || files->texts.failed ? FAIL_HOST_MEMORY()
                                                                             : PGPU_OK;
}

static pgpu_status take_files(const pgpu_compile_options *options, const pgpu_source *source,
                              struct includes *files)
{
    struct compile_request request = {.kernels = options->kernels};
    pgpu_status status = request_gather(options, source, &request);
    bool named = includes_are_named(text_string(&request.source));
    for (size_t i = 0; i < request.includes.texts.count; i++)
        named &= includes_are_named(request.includes.texts.items[i]);
    if (status == PGPU_OK && !named)
        status =
            FAIL(PGPU_UNSUPPORTED, "a bundle cannot hold a header that is included by a macro");
    for (size_t i = 0; status == PGPU_OK && i < request.includes.texts.count; i++)
        if (!headers_contain(options->headers, options->header_count,
                             request.includes.names.items[i]))
            status =
                take_file(request.includes.names.items[i], request.includes.paths.items[i], files);
    request_clear(&request);
    return status;
}

pgpu_status recipe_put_whole(const pgpu_compile_options *options, struct text *wire)
{
    pgpu_compile_options whole = *options;
    struct includes files = {0};
    pgpu_language language;
    if (!options->kernels || !*options->kernels)
        return FAIL(PGPU_BAD_ARGUMENT, "name at least one kernel");
    if (options->alternative_count > 0)
        REQUIRE(options->alternatives);
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; status == PGPU_OK && i <= options->alternative_count; i++) {
        status = source_language(source_at(options, i), &language);
        if (status == PGPU_OK)
            status = take_files(options, source_at(options, i), &files);
    }
    pgpu_header *headers = calloc(options->header_count + files.texts.count + 1, sizeof *headers);
    if (status == PGPU_OK && !headers)
        status = FAIL_HOST_MEMORY();
    if (status == PGPU_OK) {
        for (size_t i = 0; i < options->header_count; i++)
            headers[i] = options->headers[i];
        for (size_t i = 0; i < files.texts.count; i++)
            headers[whole.header_count++] =
                (pgpu_header){files.names.items[i], files.texts.items[i]};
        whole.headers = headers;
        whole.include_folders = NULL;
        whole.flags &= PGPU_COMPILE_FAST_MATH;
        status = recipe_put(&whole, wire);
    }
    free(headers);
    includes_free(&files);
    return status;
}
