/* From the user's options to a request: checked, with its source chosen and read. */
#include <stdlib.h>
#include <string.h>

#include "embedded.h"
#include "front.h"

pgpu_status source_language(const pgpu_source *source, pgpu_language *language)
{
    if (!source->path && !source->text)
        return FAIL(PGPU_BAD_ARGUMENT, "a source needs a path or text");
    TRY(options_check_reserved(source->reserved));
    TRY(language_check(source->language));
    *language = source->language ? source->language : pgpu_language_of_path(source->path);
    if (*language == PGPU_LANGUAGE_DEFAULT)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "cannot tell the language of %s: its name does not end in .cu, .hip, .cl or "
                    ".pgpu, and no language is set",
                    source->path ? source->path : "the source");
    return PGPU_OK;
}

pgpu_status source_choose(const struct backend *backend, const pgpu_compile_options *options,
                          const pgpu_source **chosen, pgpu_language *language)
{
    if (options->alternative_count > 0)
        REQUIRE(options->alternatives);
    *chosen = NULL;
    pgpu_language its = PGPU_LANGUAGE_DEFAULT;
    for (size_t i = 0; i <= options->alternative_count; i++) {
        const pgpu_source *source = source_at(options, i);
        TRY(source_language(source, &its));
        int rank = backend_rank(backend, its);
        if (rank >= 0 && (!*chosen || rank < backend_rank(backend, *language))) {
            *chosen = source;
            *language = its;
        }
    }
    if (*chosen)
        return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED,
                "there is no source for the %s backend, which cannot compile %s; give it %s source",
                backend->name, options->alternative_count > 0 ? "any of those" : language_name(its),
                language_name(backend->languages[0]));
}

static pgpu_status check_definition(const char *define)
{
    size_t length = string_identifier_length(define);
    if (length == 0 || !strchr("=(", define[length]))
        return FAIL(PGPU_BAD_ARGUMENT, "the define '%s' is not NAME or NAME=VALUE", define);
    if (strpbrk(define, "\r\n") || string_ends_with(define, "\\"))
        return FAIL(PGPU_BAD_ARGUMENT, "the define '%.*s' does not fit on one line", (int)length,
                    define);
    return PGPU_OK;
}

pgpu_status request_read_options(const pgpu_compile_options *given, pgpu_compile_options *options)
{
    TRY(OPTIONS_READ(pgpu_compile_options, given, options));
    TRY(options_check_flags(options->flags,
                            PGPU_COMPILE_FAST_MATH | PGPU_COMPILE_CACHE | PGPU_COMPILE_NO_CACHE));
    for (const char *const *define = options->defines; define && *define; define++)
        TRY(check_definition(*define));
    return PGPU_OK;
}

static pgpu_status write_definition(const char *define, struct text *definitions)
{
    const size_t length = strcspn(define, "=");
    text_append(definitions, "#define %.*s %s\n", (int)length, define,
                define[length] ? define + length + 1 : "1");
    return definitions->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status gather_preludes(uint32_t flags, struct compile_request *request)
{
    pgpu_header *next = request->preludes;
    if (request->language == PGPU_LANGUAGE_PORTABLE) {
        *next++ = (pgpu_header){"polygpu/portable.h", embedded_portable_h};
        *next++ = (pgpu_header){"polygpu/portable_texture.h", embedded_portable_texture_h};
    }
    if (flags & COMPILE_COMPLEX)
        *next++ = (pgpu_header){"polygpu/complex.h", "#define PGPU_HAS_COMPLEX_ 1\n"};
    if (flags & COMPILE_GENERIC)
        *next++ = (pgpu_header){"polygpu/generic.h", embedded_generic_h};
    for (const char *const *define = request->defines; *define; define++)
        TRY(write_definition(*define, &request->definitions));
    if (request->definitions.size > 0)
        *next++ = (pgpu_header){"pgpu_defines.h", request->definitions.data};
    request->prelude_count = (size_t)(next - request->preludes);
    return PGPU_OK;
}

bool headers_contain(const pgpu_header *headers, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        /* NOLINTNEXTLINE(*NonNullParamChecker): add_header has checked each name */
        if (strcmp(headers[i].name, name) == 0)
            return true;
    return false;
}

static bool has_header(const struct compile_request *request, const char *name)
{
    return headers_contain(request->headers, request->header_count, name);
}

/* Some compilers make files of headers, so a name must stay inside the folder that they use. */
static pgpu_status add_header(struct compile_request *request, pgpu_header header)
{
    if (!header.name || !*header.name || !header.text)
        return FAIL(PGPU_BAD_ARGUMENT, "the header at index %zu lacks a name or text",
                    request->header_count);
    if (*header.name == '/' || string_starts_with(header.name, "../") ||
        strstr(header.name, "/../"))
        return FAIL(PGPU_BAD_ARGUMENT, "the header name '%s' is absolute or has a '..'",
                    header.name);
    if (has_header(request, header.name))
        return FAIL(PGPU_BAD_ARGUMENT, "two headers are called '%s'", header.name);
    header.text = string_skip_mark(header.text);
    request->headers[request->header_count++] = header;
    return PGPU_OK;
}

void source_add_folder(const pgpu_source *source, struct strings *folders)
{
    struct text folder = {0};
    if (source->text && !(source->path && strchr(source->path, '/')))
        return;
    os_path_folder(source->path, &folder);
    strings_add(folders, "%s", text_string(&folder));
    folders->failed |= folder.failed;
    text_free(&folder);
}

static pgpu_status gather_folders(const pgpu_compile_options *options, const pgpu_source *source,
                                  struct strings *folders)
{
    source_add_folder(source, folders);
    for (const char *const *folder = options->include_folders; folder && *folder; folder++) {
        if (!**folder)
            return FAIL(PGPU_BAD_ARGUMENT, "an include folder's name is empty");
        strings_add(folders, "%s", *folder);
    }
    return folders->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status gather_includes(const pgpu_compile_options *options, const pgpu_source *source,
                                   struct compile_request *request)
{
    if (options->header_count > 0)
        REQUIRE(options->headers);
    request->headers = calloc(options->header_count + 1, sizeof *request->headers);
    if (!request->headers)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < options->header_count; i++)
        TRY(add_header(request, options->headers[i]));
    /* Run-time compilers have what this header declares built in, and may not have the file. */
    const pgpu_header runtime = {"hip/hip_runtime.h", ""};
    if (request->language == PGPU_LANGUAGE_HIP && !has_header(request, runtime.name))
        TRY(add_header(request, runtime));

    return gather_folders(options, source, &request->folders);
}

/* Not every compiler takes a byte-order mark or a lone carriage return, and none takes UTF-16. */
static pgpu_status convert_header(struct compile_request *request, size_t index)
{
    const char *name = request->includes.names.items[index];
    const char *path = request->includes.paths.items[index];
    if (!source_needs_decoding(request->includes.texts.items[index]) || has_header(request, name) ||
        *name == '/' || strstr(name, "../"))
        return PGPU_OK;
    pgpu_header *headers = realloc(request->headers, (request->header_count + 1) * sizeof *headers);
    if (!headers)
        return FAIL_HOST_MEMORY();
    request->headers = headers;

    struct text text = {0};
    struct text folder = {0};
    pgpu_status status = source_read(&(pgpu_source){.path = path}, &text);
    os_path_folder(path, &folder);
    strings_add(&request->folders, "%s", text_string(&folder));
    strings_add(&request->converted, "%s", text_string(&text));
    if (status == PGPU_OK &&
        (folder.failed || request->folders.failed || request->converted.failed))
        status = FAIL_HOST_MEMORY();
    text_free(&text);
    text_free(&folder);
    TRY(status);
    return add_header(request,
                      (pgpu_header){name, request->converted.items[request->converted.count - 1]});
}

/* A header in memory may include files too, so this goes on until nothing new turns up. */
static pgpu_status follow_includes(struct compile_request *request)
{
    size_t file = 0;
    for (size_t i = 0; i <= request->header_count; i++) {
        const char *text = i == 0 ? text_string(&request->source) : request->headers[i - 1].text;
        if (!includes_gather(text, &request->folders, &request->includes))
            return FAIL_HOST_MEMORY();
        while (file < request->includes.texts.count)
            TRY(convert_header(request, file++));
    }
    return PGPU_OK;
}

pgpu_status request_gather(const pgpu_compile_options *options, const pgpu_source *source,
                           struct compile_request *request)
{
    TRY(source_read(source, &request->source));
    TRY(gather_includes(options, source, request));
    return follow_includes(request);
}

pgpu_status request_prepare(const struct connection *connection,
                            const pgpu_compile_options *options, struct compile_request *request)
{
    static const char *const none[] = {NULL};
    const pgpu_source *source;
    TRY(source_choose(connection->backend, options, &source, &request->language));
    request->name = source->path ? source->path : "source";
    request->kernels = options->kernels ? options->kernels : none;
    request->defines = options->defines ? options->defines : none;
    request->options = options->options ? options->options : none;
    request->fast_math = options->flags & PGPU_COMPILE_FAST_MATH;
    TRY(gather_preludes(options->flags, request));
    /* A simulator names the file long after the compile, and hiprtc cannot be given its name. */
    if (simulation_of(connection)) {
        text_append(&request->source, "#line 1 ");
        text_append_quoted(&request->source, request->name, "");
        text_append(&request->source, "\n");
    }
    return request_gather(options, source, request);
}

void request_clear(struct compile_request *request)
{
    text_free(&request->source);
    text_free(&request->definitions);
    strings_free(&request->folders);
    strings_free(&request->converted);
    includes_free(&request->includes);
    free(request->headers);
}
