/* From a request to an artifact, through the cache or a backend. */
#include <stdlib.h>
#include <string.h>

#include "compile/cache_entries.h"

static pgpu_status name_kernels(const char *const *names, pgpu_artifact *artifact)
{
    size_t count = 0;
    for (; names[count]; count++)
        if (!*names[count] || strpbrk(names[count], "\"\\;{}\r\n"))
            return FAIL(PGPU_BAD_ARGUMENT, "'%s' cannot be the name of a kernel", names[count]);

    artifact->kernels = calloc(count + 1, sizeof *artifact->kernels);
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

/* Replaces the error of the failed driver call with the compiler's first error and a hint. */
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

pgpu_status compile_named(const struct target *target, struct compile_request *request,
                          pgpu_artifact *artifact)
{
    artifact->language = request->language;
    TRY(name_kernels(request->kernels, artifact));
    TRY(name_constants(request->constants, artifact));
    /* A backend may add folders of its own, which are no part of the cache's key. */
    const size_t folder_count = request->folders.count;
    pgpu_status status = target->connection->backend->vtable->compile(target, request, artifact);
    while (request->folders.count > folder_count)
        free(request->folders.items[--request->folders.count]);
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

static pgpu_status run_compiler(const struct target *target, struct compile_request *request,
                                pgpu_artifact *artifact)
{
    return request->kernels[0] ? compile_named(target, request, artifact)
                               : compile_unnamed(target, request, artifact);
}

static pgpu_status compile_with_cache(const struct target *target, struct compile_request *request,
                                      bool refresh, pgpu_artifact *artifact)
{
    struct cache_key before;
    struct cache_key after;
    if (!cache_make_key(target, request, &before))
        return run_compiler(target, request, artifact);
    if (!refresh && cache_find(&before, artifact)) {
        artifact->cached = true;
        return PGPU_OK;
    }
    TRY(run_compiler(target, request, artifact));
    /* Store only if the key is unchanged: a header may have been edited during the compile, or a
     * different compiler loaded than expected. */
    if (cache_make_key(target, request, &after) && strcmp(before.digits, after.digits) == 0 &&
        OPTIONAL_SLOT(target->connection->backend->vtable, export_code, true, target, artifact))
        cache_keep(&before, artifact);
    return PGPU_OK;
}

static pgpu_status compile_once(const struct target *target, const pgpu_compile_options *options,
                                pgpu_artifact *artifact)
{
    bool with_cache;
    TRY(cache_choose(target->connection, options->flags, &with_cache));
    struct compile_request request = {0};
    pgpu_status status = request_prepare(target->connection, options, &request);
    if (status == PGPU_OK)
        status = with_cache ? compile_with_cache(target, &request, options->flags & COMPILE_REFRESH,
                                                 artifact)
                            : run_compiler(target, &request, artifact);
    request_clear(&request);
    return status;
}

static void copy_vendor_properties(const pgpu_artifact *real, pgpu_artifact *artifact,
                                   int64_t max_threads)
{
    for (size_t i = 0; i < artifact->kernel_count; i++) {
        pgpu_kernel_properties *properties = &artifact->kernels[i].properties;
        properties->max_threads = max_threads;
        for (size_t j = 0; real->code && j < real->kernel_count; j++) {
            const pgpu_kernel_properties *known = &real->kernels[j].properties;
            if (strcmp(real->kernels[j].name, artifact->kernels[i].name) != 0)
                continue;
            properties->registers = known->registers;
            properties->local_bytes = known->local_bytes;
            if (known->max_threads > 0)
                properties->max_threads = known->max_threads;
        }
    }
}

/* Where the options name no kernel, those that the vendor's compiler found are the ones. */
static pgpu_status compile_same_kernels(const struct target *target, pgpu_compile_options options,
                                        const pgpu_artifact *real, pgpu_artifact *artifact)
{
    if (options.kernels || !real->code)
        return compile_once(target, &options, artifact);
    const char **names = calloc(real->kernel_count + 1, sizeof *names);
    if (!names)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < real->kernel_count; i++)
        names[i] = real->kernels[i].name;
    options.kernels = names;
    const pgpu_status status = compile_once(target, &options, artifact);
    free(names);
    return status;
}

/* Compiles for a simulator. The vendor's compiler, if installed, checks the source first, and gives
 * the kernel properties that the simulator's compiler cannot know. */
static pgpu_status compile_with_both(const struct target *target,
                                     const pgpu_compile_options *options, pgpu_artifact *artifact)
{
    const struct connection vendor = {.backend = target->connection->backend};
    pgpu_artifact real = {0};
    struct saved_error earlier;
    error_save(&earlier);
    pgpu_status status =
        compile_once(&(struct target){&vendor, NULL, target->architecture}, options, &real);
    status = error_restore_unless(status == PGPU_NO_DRIVER ? PGPU_OK : status, &earlier);
    if (status == PGPU_OK) {
        status = compile_same_kernels(target, *options, &real, artifact);
        if (status == PGPU_COMPILE_FAILED && real.code)
            status =
                error_explain(status, "the real compiler takes this, but the simulator cannot");
    }
    if (status == PGPU_OK)
        copy_vendor_properties(&real, artifact, target->device->info.max_threads_per_block);
    artifact_clear(&real);
    return status;
}

pgpu_status artifact_compile(const struct target *target, const pgpu_compile_options *options,
                             pgpu_artifact *artifact)
{
    return target->connection->substitute_compiler && target->device
               ? compile_with_both(target, options, artifact)
               : compile_once(target, options, artifact);
}
