/* From the user's options to a request: checked, with its source chosen and read. */
#include <stdlib.h>
#include <string.h>

#include "compile/compile.h"

extern const char embedded_generic_h[];
extern const char embedded_portable_h[];
extern const char embedded_portable_atomic_h[];
extern const char embedded_portable_group_h[];
extern const char embedded_portable_texture_h[];
extern const char embedded_portable_surface_h[];

#define IDENTIFIER_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

pgpu_status source_language(const pgpu_source *source, pgpu_language *language)
{
    if (!source->path && !source->text)
        return FAIL(PGPU_BAD_ARGUMENT, "a source needs a path or text");
    TRY(options_check_reserved(source->reserved));
    TRY(language_check(source->language));
    *language = source->language ? source->language : pgpu_language_of_path(source->path);
    if (*language == PGPU_LANGUAGE_DEFAULT)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "cannot tell the language of %s: its name does not end in .cu, .cuh, .hip, "
                    ".cl, .ocl, .opencl or .pgpu, and no language is set",
                    source->path ? source->path : "the source");
    return PGPU_OK;
}

/* The backend's own languages come before its translator's. */
static int rank_source(const struct backend *backend, pgpu_language language)
{
    const struct backend *compiler = backend_for_language(backend, language);
    return compiler ? backend_rank(compiler, language) +
                          (compiler == backend ? 0 : (int)COUNT(backend->languages))
                    : -1;
}

pgpu_status source_choose(const struct backend *backend, const pgpu_compile_options *options,
                          const pgpu_source **chosen, pgpu_language *language)
{
    *chosen = NULL;
    pgpu_language candidate = PGPU_LANGUAGE_DEFAULT;
    for (size_t i = 0; i <= options->alternative_count; i++) {
        const pgpu_source *source = source_at(options, i);
        TRY(source_language(source, &candidate));
        int rank = rank_source(backend, candidate);
        if (rank >= 0 && (!*chosen || rank < rank_source(backend, *language))) {
            *chosen = source;
            *language = candidate;
        }
    }
    if (*chosen)
        return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED,
                "there is no source for the %s backend, which cannot compile %s; give it %s source",
                backend->name,
                options->alternative_count > 0 ? "any of those" : language_name(candidate),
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

/* Some compilers write headers in memory to a folder, so a name must not lead out of it. */
static bool climbs(const char *name)
{
    for (size_t length; *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, OS_CHOOSE("/", "/\\"));
        if (length == 2 && string_starts_with(name, ".."))
            return true;
    }
    return false;
}

static pgpu_status check_header(const pgpu_header *headers, size_t index, struct map *names)
{
    const char *name = headers[index].name;
    if (!name || !*name || !headers[index].text)
        return FAIL(PGPU_BAD_ARGUMENT, "the header at index %zu lacks a name or text", index);
    if (os_path_is_absolute(name) || climbs(name))
        return FAIL(PGPU_BAD_ARGUMENT, "the header name '%s' is absolute or has a '..'", name);
    if (map_find(names, name, NULL))
        return FAIL(PGPU_BAD_ARGUMENT, "two headers are called '%s'", name);
    map_add(names, name, index);
    return names->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status request_read_options(const pgpu_compile_options *given, pgpu_compile_options *options)
{
    TRY(OPTIONS_READ(pgpu_compile_options, given, options));
    TRY(options_check_flags(options->flags, PGPU_COMPILE_FAST_MATH | PGPU_COMPILE_CACHE |
                                                PGPU_COMPILE_NO_CACHE | PGPU_COMPILE_HOST_CODE |
                                                PGPU_COMPILE_ONE_OF_MANY));
    for (const char *const *define = options->defines; define && *define; define++)
        TRY(check_definition(*define));
    for (const char *const *folder = options->include_folders; folder && *folder; folder++)
        if (!**folder)
            return FAIL(PGPU_BAD_ARGUMENT, "an include folder's name is empty");
    for (const char *const *name = options->constants; name && *name; name++)
        if (strchr("<>, *-", **name) || (*name)[strspn(*name, IDENTIFIER_CHARACTERS ":<>, *-")])
            return FAIL(PGPU_BAD_ARGUMENT, "'%s' cannot be the name of a constant", *name);
    if (options->alternative_count > 0)
        REQUIRE(options->alternatives);
    if (options->linked_count > 0)
        REQUIRE(options->linked);
    if (options->header_count > 0)
        REQUIRE(options->headers);
    struct map names = {0};
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; i < options->header_count && status == PGPU_OK; i++)
        status = check_header(options->headers, i, &names);
    map_free(&names);
    return status;
}

static pgpu_status gather_preludes(uint32_t flags, struct compile_request *request)
{
    pgpu_header *next = request->preludes;
    if (request->language == PGPU_LANGUAGE_PORTABLE) {
        *next++ = (pgpu_header){"polygpu/portable.h", embedded_portable_h};
        *next++ = (pgpu_header){"polygpu/portable_atomic.h", embedded_portable_atomic_h};
        *next++ = (pgpu_header){"polygpu/portable_group.h", embedded_portable_group_h};
        *next++ = (pgpu_header){"polygpu/portable_texture.h", embedded_portable_texture_h};
        *next++ = (pgpu_header){"polygpu/portable_surface.h", embedded_portable_surface_h};
    }
    if (flags & COMPILE_COMPLEX)
        *next++ = (pgpu_header){"polygpu/complex.h", "#define PGPU_HAS_COMPLEX_ 1\n"};
    if (flags & COMPILE_GENERIC)
        *next++ = (pgpu_header){"polygpu/generic.h", embedded_generic_h};
    for (const char *const *define = request->defines; *define; define++)
        text_append_definition(&request->definitions, *define);
    if (request->definitions.failed)
        return FAIL_HOST_MEMORY();
    if (request->definitions.size > 0)
        *next++ = (pgpu_header){DEFINES_HEADER, request->definitions.data};
    request->prelude_count = (size_t)(next - request->preludes);
    return PGPU_OK;
}

pgpu_status request_take_snapshot(const pgpu_compile_options *options, struct snapshot *snapshot)
{
    if (snapshot_take(options, snapshot))
        return PGPU_OK;
    return snapshot->problem.size > 0 && !snapshot->problem.failed
               ? FAIL(PGPU_FILE_ERROR, "%s", snapshot->problem.data)
               : FAIL_HOST_MEMORY();
}

/* Most compilers get the source in a temporary folder, beside which they look first. A name that
 * climbs out of that folder could mean anyone's file. */
static bool climbs_far(const struct includes *found)
{
    for (size_t i = 0; i < found->name_count; i++)
        if (!found->names[i].is_beside && strstr(found->names[i].name, "../../"))
            return true;
    return false;
}

/* The compiler reads header files itself wherever possible. If it would refuse a file's encoding or
 * pick the wrong header, it gets all of them frozen and in memory instead. On Windows, compilers
 * differ in how they read a path that is not ASCII, so there that is the rule. */
static pgpu_status gather_texts(const struct backend *backend, struct compile_request *request)
{
    struct snapshot *snapshot = &request->snapshot;
    const pgpu_compile_options *options = &snapshot->options;
    if (unroll_drop_zeros(request->defines, snapshot) ||
        snapshot->header_form > backend->header_form || snapshot->includes.shadowed ||
        supplied_would_shadow(request) || climbs_far(&snapshot->includes) ||
        (OS_IS_WINDOWS && snapshot_can_be_frozen(snapshot)))
        snapshot_freeze(snapshot);
    else
        request->files = &snapshot->includes;
    text_append_string(&request->source, options->source.text);
    for (const char *const *folder = options->include_folders; *folder; folder++)
        strings_add(&request->folders, "%s", *folder);
    request->headers = calloc(options->header_count + 1, sizeof *request->headers);
    if (!request->headers || request->source.failed || request->folders.failed)
        return FAIL_HOST_MEMORY();
    request->header_count = options->header_count;
    memcpy(request->headers, options->headers, options->header_count * sizeof *request->headers);
    return PGPU_OK;
}

/* The source's folder comes first, if it has one. */
static const char *find_quoted_folder(const struct compile_request *request)
{
    const struct includes *found = request->files;
    struct text own = {0};
    os_path_folder(request->name, &own);
    bool only_quoted = request->folders.count > 0 && !request->snapshot.has_macro_includes &&
                       strcmp(request->folders.items[0], text_string(&own)) == 0;
    text_append_string(&own, "/");
    for (size_t i = 0; found && i < found->name_count; i++)
        only_quoted &=
            found->names[i].is_quoted ||
            !string_starts_with(found->files[found->names[i].file].shown.data, text_string(&own));
    text_free(&own);
    return only_quoted ? request->folders.items[0] : NULL;
}

pgpu_status request_set_mode(const struct backend *backend, enum compile_mode mode,
                             struct compile_request *request)
{
    request->mode = mode;
    request->quoted_folder = mode == MODE_WHOLE ? find_quoted_folder(request) : NULL;
    return supplied_choose(backend, request);
}

static pgpu_status prepare_one(const struct connection *connection,
                               const pgpu_compile_options *options, struct compile_request *request)
{
    static const char *const none[] = {NULL};
    const pgpu_source *source;
    TRY(source_choose(connection->backend, options, &source, &request->language));
    request->name = source->path ? source->path : "source";
    if (options->kernels && !options->kernels[0])
        return FAIL(PGPU_BAD_ARGUMENT, "name at least one kernel to compile");
    request->kernels = options->kernels ? options->kernels : none;
    request->constants = options->constants ? options->constants : none;
    request->defines = options->defines ? options->defines : none;
    request->options = options->options ? options->options : none;
    request->fast_math = options->flags & PGPU_COMPILE_FAST_MATH;
    request->with_offsets = options->flags & COMPILE_OFFSETS;
    request->may_have_host_code = options->flags & PGPU_COMPILE_HOST_CODE;
    request->is_one_of_many = options->flags & PGPU_COMPILE_ONE_OF_MANY;
    TRY(gather_preludes(options->flags, request));
    /* A simulator reports the source's name long after the compile, and hiprtc cannot be given the
     * name, so a #line carries it. */
    if (connection->substitute_compiler) {
        text_append(&request->source, "#line 1 ");
        text_append_quoted(&request->source, request->name, "");
        text_append(&request->source, "\n");
    }
    pgpu_compile_options chosen = *options;
    chosen.source = *source;
    chosen.alternative_count = chosen.linked_count = 0;
    TRY(request_take_snapshot(&chosen, &request->snapshot));
    TRY(gather_texts(connection->backend, request));
    return request_set_mode(connection->backend, MODE_PLAIN, request);
}

pgpu_status request_prepare(const struct connection *connection,
                            const pgpu_compile_options *options, struct compile_request *request)
{
    TRY(prepare_one(connection, options, request));
    if (options->linked_count == 0)
        return PGPU_OK;
    request->units = calloc(options->linked_count, sizeof *request->units);
    request->objects = calloc(options->linked_count, sizeof *request->objects);
    if (!request->units || !request->objects)
        return FAIL_HOST_MEMORY();
    pgpu_compile_options alone = *options;
    alone.kernels = alone.constants = NULL;
    alone.alternative_count = 0;
    /* On OpenCL this defines functions, which a program can have only once. */
    alone.flags &= ~(uint32_t)COMPILE_COMPLEX;
    for (size_t i = 0; i < options->linked_count; i++) {
        pgpu_language language;
        alone.source = options->linked[i];
        TRY(source_language(&alone.source, &language));
        if (backend_rank(connection->backend, language) < 0)
            continue;
        struct compile_request *unit = &request->units[request->unit_count++];
        unit->is_unit = true;
        TRY(prepare_one(connection, &alone, unit));
    }
    return PGPU_OK;
}

static void clear_one(struct compile_request *request)
{
    text_free(&request->source);
    text_free(&request->definitions);
    strings_free(&request->folders);
    snapshot_free(&request->snapshot);
    free(request->headers);
}

void request_clear(struct compile_request *request)
{
    for (size_t i = 0; i < request->unit_count; i++)
        clear_one(&request->units[i]);
    free(request->units);
    free(request->objects);
    clear_one(request);
}
