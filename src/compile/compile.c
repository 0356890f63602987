/* From a request to an artifact, through the cache or a backend. */
#include <stdlib.h>
#include <string.h>

#include "compile/cache_entries.h"

/* Code from a full compiler has a key of its own, so that a compile which needs none never looks
 * for one. */
static bool find_cached(const struct target *target, const struct compile_request *request,
                        struct cache_key key, pgpu_artifact *artifact)
{
    artifact->cached = cache_find(&key, artifact) ||
                       (request->may_have_host_code && cache_extend_key(target, &key) &&
                        cache_find(&key, artifact));
    return artifact->cached;
}

static pgpu_status compile_with_cache(const struct target *target, struct compile_request *request,
                                      bool refresh, bool *lacks_compiler, pgpu_artifact *artifact)
{
    struct cache_key before;
    struct cache_key after;
    if (!cache_make_key(target, request, &before))
        return compile_request(target, request, lacks_compiler, artifact);
    if (!refresh && find_cached(target, request, before, artifact))
        return PGPU_OK;
    const double start = os_seconds();
    TRY(compile_request(target, request, lacks_compiler, artifact));
    /* Store only if the key is unchanged: a header may have been edited during the compile, or a
     * different compiler loaded than expected. */
    if (cache_make_key(target, request, &after) && strcmp(before.digits, after.digits) == 0 &&
        (artifact->files_read.count == 0 || cache_extend_key(target, &after)) &&
        OPTIONAL_SLOT(target->connection->backend->vtable, export_code, true, target, artifact))
        cache_keep(&after, artifact, start);
    return PGPU_OK;
}

static pgpu_status compile_once(const struct target *target, const pgpu_compile_options *options,
                                bool *lacks_compiler, pgpu_artifact *artifact)
{
    bool with_cache;
    TRY(cache_choose(target->connection, options->flags, &with_cache));
    struct compile_request request = {0};
    pgpu_status status = request_prepare(target->connection, options, &request);
    if (status == PGPU_OK)
        status = with_cache ? compile_with_cache(target, &request, options->flags & COMPILE_REFRESH,
                                                 lacks_compiler, artifact)
                            : compile_request(target, &request, lacks_compiler, artifact);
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
        return compile_once(target, &options, &(bool){false}, artifact);
    const char **names = calloc(real->kernel_count + 1, sizeof *names);
    if (!names)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < real->kernel_count; i++)
        names[i] = real->kernels[i].name;
    options.kernels = names;
    const pgpu_status status = compile_once(target, &options, &(bool){false}, artifact);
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
    bool lacks_compiler = false;
    pgpu_status status = compile_once(&(struct target){&vendor, NULL, target->architecture},
                                      options, &lacks_compiler, &real);
    if (status == PGPU_NO_DRIVER || lacks_compiler) {
        artifact_clear(&real);
        status = PGPU_OK;
    }
    status = error_restore_unless(status, &earlier);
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
    const struct backend *backend = target->connection->backend;
    const pgpu_source *source;
    pgpu_language language;
    TRY(source_choose(backend, options, &source, &language));
    if (backend_rank(backend, language) < 0) {
        const struct connection translator = {.backend = backend->translator,
                                              .driver = target->connection->driver};
        TRY(device_check_spirv(&target->device->info));
        return compile_once(&(struct target){&translator, NULL, translator.backend->target_prefix},
                            options, &(bool){false}, artifact);
    }
    return target->connection->substitute_compiler && target->device
               ? compile_with_both(target, options, artifact)
               : compile_once(target, options, &(bool){false}, artifact);
}
