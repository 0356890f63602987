/* polygpu compile: reports a kernel's resources on a device or for offline targets, or saves a
 * bundle. */
#include <inttypes.h>

#include "sources.h"
#include "space.h"

static void print_figure(const char *label, int64_t figure, const char *unit)
{
    if (figure == PGPU_UNKNOWN)
        printf("  %-12s unknown\n", label);
    else
        printf("  %-12s %" PRId64 " %s\n", label, figure, unit);
}

/* Prints the properties, or adds them to `results` for JSON. */
static void report(const struct options *options, const char *target,
                   const pgpu_kernel_properties *properties, bool cached, json_t *results)
{
    const char *kernel = options->positional.items[1];
    if (options->json) {
        json_array_append_new(
            results, must(json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:b}", "kernel",
                                    json_text(kernel), "target", json_text(target), "registers",
                                    json_figure(properties->registers), "shared_bytes",
                                    json_figure(properties->shared_bytes), "constant_bytes",
                                    json_figure(properties->constant_bytes), "local_bytes",
                                    json_figure(properties->local_bytes), "max_threads",
                                    json_figure(properties->max_threads), "cached", cached)));
        return;
    }
    printf("%s for %s%s\n", kernel, target, cached ? ", from the cache" : "");
    print_figure("registers", properties->registers, "per thread");
    print_figure("shared", properties->shared_bytes, "bytes per block");
    print_figure("constant", properties->constant_bytes, "bytes");
    print_figure("local", properties->local_bytes, "bytes per thread");
    print_figure("max threads", properties->max_threads, "per block");
}

static outcome compile_on_device(const struct options *options, const struct sources *sources,
                                 const char *const *defines, json_t *results)
{
    pgpu_device *device;
    pgpu_kernel *kernel = NULL;
    const pgpu_kernel_properties *properties = NULL;
    CHECK(program_open_device(options, sources, &device));
    outcome result = program_make_kernel(sources, device, defines, &kernel);
    if (result == DONE)
        result = library(pgpu_kernel_get_properties(kernel, &properties));
    if (result == DONE)
        report(options, pgpu_device_get_info(device)->architecture, properties,
               pgpu_program_is_cached(pgpu_kernel_get_program(kernel)), results);
    pgpu_kernel_release(kernel);
    pgpu_device_release(device);
    return result;
}

static outcome compile_offline(const struct options *options, const pgpu_compile_options *compile,
                               const char *target, json_t *results)
{
    pgpu_artifact *artifact;
    const pgpu_kernel_properties *properties;
    CHECK(check_user_status(pgpu_compile_offline(target, NULL, compile, &artifact)));
    outcome result = library(pgpu_artifact_get_properties(artifact, NULL, &properties));
    if (result == DONE) {
        print_log(pgpu_artifact_log(artifact));
        report(options, target, properties, pgpu_artifact_is_cached(artifact), results);
    }
    size_t size;
    const void *code = pgpu_artifact_code(artifact, &size);
    if (result == DONE && options->code_output)
        result = file_replace(options->code_output, code, size, "", 0);
    pgpu_artifact_release(artifact);
    return result;
}

static outcome save_bundle(const struct options *options, pgpu_compile_options compile)
{
    pgpu_bundle *bundle;
    size_t size;
    compile.kernels = options->positional.items + 1;
    CHECK(check_user_status(pgpu_bundle_create(options->targets.items, NULL, &compile, &bundle)));
    const void *bytes = pgpu_bundle_bytes(bundle, &size);
    const outcome result = file_replace(options->output, bytes, size, "", 0);
    pgpu_bundle_release(bundle);
    return result;
}

static outcome check_usage(const struct options *options)
{
    const struct words *targets = &options->targets;
    if (targets->count > 0 && options->device)
        return MISUSE("give --target or --device, not both");
    if (options->code_output && targets->count != 1)
        return MISUSE("--code saves the code for one --target");
    if (options->output && targets->count == 0 && (options->device || options->json))
        return MISUSE(
            "with no --target, -o only packs the source, and takes no --device or --json");
    return DONE;
}

static outcome compile_all(const struct options *options, struct sources *sources,
                           const char *const *defines)
{
    const struct words *targets = &options->targets;
    CHECK(options->output ? sources_check_output(sources, options->output) : DONE);
    if (options->code_output) {
        CHECK(sources_check_output(sources, options->code_output));
        CHECK(file_check_apart(options->code_output, options->output, "which is another output"));
    }
    if (targets->count > 1)
        sources_freeze(sources);
    pgpu_compile_options compile = sources->options;
    compile.defines = defines;
    if (options->output && targets->count == 0)
        return save_bundle(options, compile);
    json_t *results = must(json_array());
    outcome result =
        targets->count == 0 ? compile_on_device(options, sources, defines, results) : DONE;
    for (size_t i = 0; i < targets->count && result == DONE; i++)
        result = compile_offline(options, &compile, targets->items[i], results);
    if (result == DONE)
        result = sources_check_unchanged(sources);
    if (result == DONE && options->output)
        result = save_bundle(options, compile);

    /* The first target's figures are repeated at the top level, so that a script need not search
     * "targets". */
    if (result == DONE && options->json) {
        json_t *document = must(json_copy(json_array_get(results, 0)));
        json_object_set(document, "targets", results);
        result = print_json(document);
    }
    json_decref(results);
    return result;
}

outcome command_compile(const struct options *options)
{
    struct space space;
    struct sources sources = {0};
    outcome result = space_create(options, false, &space);
    if (result == DONE)
        result = check_usage(options);
    if (result == DONE)
        result = sources_read(options, &sources);
    if (result == DONE)
        result = compile_all(options, &sources, space_select(&space, 0).defines);
    sources_free(&sources);
    space_free(&space);
    return result;
}
