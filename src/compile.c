/* From the user's options to an artifact. */
#include <stdlib.h>
#include <string.h>

#include "embedded.h"
#include "front.h"

static pgpu_status language_of(const pgpu_source *source, pgpu_language *language)
{
    if (!source->path && !source->text)
        return FAIL(PGPU_BAD_ARGUMENT, "a source needs a path or text");
    TRY(language_check(source->language));
    *language = source->language ? source->language : pgpu_language_of_path(source->path);
    if (*language == PGPU_LANGUAGE_DEFAULT)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "cannot tell the language of %s: its name does not end in .cu, .hip, .cl or "
                    ".pgpu, and no language is set",
                    source->path ? source->path : "the source");
    return PGPU_OK;
}

static pgpu_status choose_source(const struct backend *backend, const pgpu_compile_options *options,
                                 const pgpu_source **chosen, pgpu_language *language)
{
    if (options->alternative_count > 0)
        REQUIRE(options->alternatives);
    *chosen = NULL;
    pgpu_language its = PGPU_LANGUAGE_DEFAULT;
    for (size_t i = 0; i <= options->alternative_count; i++) {
        const pgpu_source *source = i == 0 ? &options->source : &options->alternatives[i - 1];
        TRY(language_of(source, &its));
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

static pgpu_status write_definition(const char *define, struct text *definitions)
{
    size_t length = string_identifier_length(define);
    if (length == 0 || !strchr("=(", define[length]))
        return FAIL(PGPU_BAD_ARGUMENT, "the define '%s' is not NAME or NAME=VALUE", define);
    if (strpbrk(define, "\r\n") || string_ends_with(define, "\\"))
        return FAIL(PGPU_BAD_ARGUMENT, "the define '%.*s' does not fit on one line", (int)length,
                    define);
    length = strcspn(define, "=");
    text_append(definitions, "#define %.*s %s\n", (int)length, define,
                define[length] ? define + length + 1 : "1");
    return definitions->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status gather_preludes(struct compile_request *request)
{
    pgpu_header *next = request->preludes;
    if (request->language == PGPU_LANGUAGE_PORTABLE) {
        *next++ = (pgpu_header){"polygpu/portable.h", embedded_portable_h};
        *next++ = (pgpu_header){"polygpu/portable_texture.h", embedded_portable_texture_h};
    }
    for (const char *const *define = request->defines; *define; define++)
        TRY(write_definition(*define, &request->definitions));
    if (request->definitions.size > 0)
        *next++ = (pgpu_header){"pgpu_defines.h", request->definitions.data};
    request->prelude_count = (size_t)(next - request->preludes);
    return PGPU_OK;
}

static bool has_header(const struct compile_request *request, const char *name)
{
    for (size_t i = 0; i < request->header_count; i++)
        /* NOLINTNEXTLINE(*NonNullParamChecker): add_header has checked each name */
        if (strcmp(request->headers[i].name, name) == 0)
            return true;
    return false;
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

    if (!source->text || (source->path && strchr(source->path, '/'))) {
        struct text folder = {0};
        os_path_folder(source->path, &folder);
        strings_add(&request->folders, "%s", text_string(&folder));
        request->folders.failed |= folder.failed;
        text_free(&folder);
    }
    for (const char *const *folder = options->include_folders; folder && *folder; folder++) {
        if (!**folder)
            return FAIL(PGPU_BAD_ARGUMENT, "an include folder's name is empty");
        strings_add(&request->folders, "%s", *folder);
    }
    return request->folders.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

/* Not every compiler takes a byte-order mark, and none takes UTF-16. */
static pgpu_status convert_header(struct compile_request *request, size_t index)
{
    const char *name = request->includes.names.items[index];
    const char *path = request->includes.paths.items[index];
    if (!source_has_mark(request->includes.texts.items[index]) || has_header(request, name) ||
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

static pgpu_status prepare(const struct connection *connection, const pgpu_compile_options *options,
                           struct compile_request *request)
{
    static const char *const none[] = {NULL};
    const pgpu_source *source;
    TRY(options_check_flags(options->flags, PGPU_COMPILE_FAST_MATH));
    TRY(choose_source(connection->backend, options, &source, &request->language));
    request->name = source->path ? source->path : "source";
    request->kernels = options->kernels ? options->kernels : none;
    request->defines = options->defines ? options->defines : none;
    request->options = options->options ? options->options : none;
    request->fast_math = options->flags & PGPU_COMPILE_FAST_MATH;
    TRY(gather_preludes(request));
    /* A simulator names the file long after the compile, and hiprtc cannot be given its name. */
    if (simulation_of(connection)) {
        text_append(&request->source, "#line 1 ");
        text_append_quoted(&request->source, request->name);
        text_append(&request->source, "\n");
    }
    TRY(source_read(source, &request->source));
    TRY(gather_includes(options, source, request));
    return follow_includes(request);
}

static pgpu_status name_kernels(const char *const *names, pgpu_artifact *artifact)
{
    size_t count = 0;
    for (; names[count]; count++)
        if (!*names[count] || strpbrk(names[count], "\"\\;{}\r\n"))
            return FAIL(PGPU_BAD_ARGUMENT, "'%s' cannot be the name of a kernel", names[count]);
    if (count == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "name at least one kernel to compile");

    artifact->kernels = calloc(count, sizeof *artifact->kernels);
    if (!artifact->kernels)
        return FAIL_HOST_MEMORY();
    artifact->kernel_count = count;
    for (size_t i = 0; i < count; i++) {
        artifact->kernels[i].properties = (pgpu_kernel_properties){
            PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN};
        artifact->kernels[i].name = string_copy(names[i]);
        if (!artifact->kernels[i].name)
            return FAIL_HOST_MEMORY();
    }
    return PGPU_OK;
}

static bool mentions(const char *log, const char *const *phrases)
{
    while (*phrases && !strstr(log, *phrases))
        phrases++;
    return *phrases != NULL;
}

/* The first line of the log that reports an error, or else its first line. */
static void append_first_error(const char *log, struct text *text)
{
    const char *line = log_find_error(log);
    line = line ? line : log;
    while (line > log && line[-1] != '\n')
        line--;
    text_append_bytes(text, line, strcspn(line, "\r\n"));
}

/* Replaces the record of the failed driver call with the compiler's own words and a way out. */
static pgpu_status explain_log(const struct compile_request *request, const char *log)
{
    const pgpu_error failed = *pgpu_last_error();
    struct text message = {0};
    append_first_error(log, &message);
    bool misses_header = mentions(text_string(&message),
                                  PGPU_LIST("open source file", "file not found", "No such file"));
    if (misses_header) {
        text_append(&message, "\n  looked among %zu headers in memory, and in %s",
                    request->header_count, request->folders.count > 0 ? "" : "no folder");
        strings_join(&request->folders, ", ", &message);
    }
    if (mentions(log, PGPU_LIST("texture is not a template", "no template named 'texture'",
                                "'texture' does not name a type")))
        text_append(&message,
                    "\n  texture references no longer exist: declare `__device__ "
                    "cudaTextureObject_t NAME;`, read it with `tex2D<float>(NAME, x, y)`, and "
                    "fill it with pgpu_copy_texture_memory");

    bool too_large = mentions(log, PGPU_LIST("uses too much", "exceeds limit"));
    pgpu_status status = FAIL(too_large ? PGPU_RESOURCE_LIMIT : PGPU_COMPILE_FAILED,
                              "%s does not compile: %s", request->name, text_string(&message));
    error_set_call(failed.call, failed.native_code);
    text_free(&message);
    return status;
}

pgpu_status artifact_compile(const struct target *target, const pgpu_compile_options *options,
                             pgpu_artifact *artifact)
{
    const struct backend *backend = target->connection->backend;
    pgpu_compile_options chosen;
    TRY(OPTIONS_READ(pgpu_compile_options, options, &chosen));
    struct compile_request request = {0};
    pgpu_status status = prepare(target->connection, &chosen, &request);
    artifact->language = request.language;
    if (status == PGPU_OK)
        status = name_kernels(request.kernels, artifact);
    if (status == PGPU_OK)
        status = backend->vtable->compile(target, &request, artifact);
    if (status == PGPU_OK && artifact->log.failed)
        status = FAIL_HOST_MEMORY();

    const char *log = text_string(&artifact->log);
    if (status == PGPU_COMPILE_FAILED && *log)
        status = explain_log(&request, log);
    if (status != PGPU_OK)
        error_set_log(log);
    for (size_t i = 0; i < artifact->kernel_count; i++)
        if (artifact->kernels[i].checked)
            artifact->kernels[i].properties.parameter_count =
                (int64_t)artifact->kernels[i].parameter_count;
    text_free(&request.source);
    text_free(&request.definitions);
    strings_free(&request.folders);
    strings_free(&request.converted);
    includes_free(&request.includes);
    free(request.headers);
    return status;
}

void artifact_clear(pgpu_artifact *artifact)
{
    for (size_t i = 0; i < artifact->kernel_count; i++) {
        struct compiled_kernel *kernel = &artifact->kernels[i];
        for (size_t j = 0; j < kernel->parameter_count; j++)
            free(kernel->parameters[j].name);
        free(kernel->parameters);
        free(kernel->name);
        free(kernel->lowered);
    }
    free(artifact->kernels);
    free(artifact->code);
    text_free(&artifact->log);
}

pgpu_status artifact_find_kernel(const pgpu_artifact *artifact, const char *name, size_t *index)
{
    for (*index = 0; *index < artifact->kernel_count; ++*index)
        if (name ? strcmp(artifact->kernels[*index].name, name) == 0 : artifact->kernel_count == 1)
            return PGPU_OK;

    struct text names = {0};
    for (size_t i = 0; i < artifact->kernel_count; i++)
        text_append(&names, "%s'%s'", i > 0 ? ", " : "", artifact->kernels[i].name);
    pgpu_status status =
        name ? FAIL(PGPU_NOT_FOUND, "no kernel '%s' was compiled; there are: %s", name,
                    text_string(&names))
             : FAIL(PGPU_BAD_ARGUMENT, "name one of the kernels: %s", text_string(&names));
    text_free(&names);
    return status;
}
