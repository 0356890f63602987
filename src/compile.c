/* From a request to an artifact, through the cache or a backend. */
#include <stdlib.h>
#include <string.h>

#include "cache/entries.h"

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

static pgpu_status name_constants(const char *const *names, pgpu_artifact *artifact)
{
    size_t count = 0;
    while (names[count])
        count++;
    artifact->constants = count > 0 ? calloc(count, sizeof *artifact->constants) : NULL;
    if (count > 0 && !artifact->constants)
        return FAIL_HOST_MEMORY();
    artifact->constant_count = count;
    for (size_t i = 0; i < count; i++) {
        artifact->constants[i] =
            (struct parameter){.kind = PARAMETER_POINTER, .name = string_copy(names[i])};
        if (!artifact->constants[i].name)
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

static pgpu_status run_compiler(const struct target *target, struct compile_request *request,
                                pgpu_artifact *artifact)
{
    artifact->language = request->language;
    TRY(name_kernels(request->kernels, artifact));
    TRY(name_constants(request->constants, artifact));
    pgpu_status status = target->connection->backend->vtable->compile(target, request, artifact);
    if (status == PGPU_OK && artifact->log.failed)
        status = FAIL_HOST_MEMORY();

    const char *log = text_string(&artifact->log);
    if (status == PGPU_COMPILE_FAILED && *log)
        status = explain_log(request, log);
    if (status != PGPU_OK)
        error_set_log(log);
    for (size_t i = 0; i < artifact->kernel_count; i++)
        if (artifact->kernels[i].checked)
            artifact->kernels[i].properties.parameter_count =
                (int64_t)artifact->kernels[i].parameter_count;
    return status;
}

static pgpu_status compile_with_cache(const struct target *target, struct compile_request *request,
                                      bool refresh, pgpu_artifact *artifact)
{
    struct cache_key before;
    struct cache_key after;
    /* A backend may add folders of its own, which are no part of the key. */
    const size_t folder_count = request->folders.count;
    if (!cache_make_key(target, request, &before))
        return run_compiler(target, request, artifact);
    if (!refresh && cache_find(&before, artifact)) {
        artifact->cached = true;
        return PGPU_OK;
    }
    TRY(run_compiler(target, request, artifact));
    while (request->folders.count > folder_count)
        free(request->folders.items[--request->folders.count]);
    /* A header may have been edited meanwhile, or another compiler loaded than the one expected. */
    if (cache_make_key(target, request, &after) && strcmp(before.digits, after.digits) == 0 &&
        target->connection->backend->vtable->export_code(target, artifact))
        cache_keep(&before, artifact);
    return PGPU_OK;
}

pgpu_status artifact_compile(const struct target *target, const pgpu_compile_options *options,
                             pgpu_artifact *artifact)
{
    const bool refresh = options->flags & COMPILE_REFRESH;
    bool with_cache;
    TRY(cache_choose(target->connection, options->flags, &with_cache));
    struct compile_request request = {0};
    pgpu_status status = request_prepare(target->connection, options, &request);
    if (status == PGPU_OK)
        status = with_cache ? compile_with_cache(target, &request, refresh, artifact)
                            : run_compiler(target, &request, artifact);
    request_clear(&request);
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
    for (size_t i = 0; i < artifact->constant_count; i++)
        free(artifact->constants[i].name);
    free(artifact->constants);
    free(artifact->kernels);
    free(artifact->code);
    text_free(&artifact->log);
    *artifact = (pgpu_artifact){0};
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
