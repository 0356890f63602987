/* polygpu compile: reports a kernel's resources on a device or for offline targets, or saves a
 * bundle. */
#include <inttypes.h>

#include "cli.h"
#include "tune/job/file.h"
#include "tune/job/sources.h"
#include "tune/space/space.h"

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
                                 const pgpu_compile_options *compile, json_t *results)
{
    pgpu_device *device;
    pgpu_kernel *kernel = NULL;
    const pgpu_kernel_properties *properties = NULL;
    CHECK(check_user_status(program_open_device(options->device, NULL, sources, &device)));
    outcome result = check_user_status(
        program_make_kernel(sources, device, compile->defines, compile->options, &kernel));
    if (result == DONE)
        print_log(pgpu_program_log(pgpu_kernel_get_program(kernel)));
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
    const pgpu_status status = pgpu_compile_offline(target, NULL, compile, &artifact);
    /* A bundle needs no SPIR-V for a source that OpenCL compiles itself. */
    if (status == PGPU_UNSUPPORTED && options->output && !options->code_output &&
        strcmp(target, "spirv64") == 0)
        return DONE;
    CHECK(check_user_status(status));
    outcome result = library(pgpu_artifact_get_properties(artifact, NULL, &properties));
    if (result == DONE) {
        print_log(pgpu_artifact_log(artifact));
        report(options, target, properties, pgpu_artifact_is_cached(artifact), results);
    }
    size_t size;
    const void *code = pgpu_artifact_code(artifact, &size);
    if (result == DONE && options->code_output)
        result = library(file_replace(options->code_output, code, size, "", 0));
    pgpu_artifact_release(artifact);
    return result;
}

static outcome save_bundle(const struct options *options, pgpu_compile_options compile)
{
    PGPU_SCOPED(pgpu_bundle, bundle);
    compile.kernels = options->positional.items + 1;
    compile.constants = options->constants.items;
    CHECK(check_user_status(pgpu_bundle_create(options->targets.items, NULL, &compile, &bundle)));
    return library(pgpu_bundle_save(bundle, options->output));
}

static void print_winner(const pgpu_results *results)
{
    json_t *document = results_document(results);
    const json_t *metadata = json_object_get(document, "metadata");
    const char *sizes = json_get_text(json_object_get(metadata, "problem"), "sizes");
    fprintf(stderr, "%s on %s%s%s: %s\n", json_get_text(metadata, "kernel"),
            json_get_text(metadata, "device"), *sizes ? " at " : "", sizes,
            *pgpu_results_get(results, 0)->label ? pgpu_results_get(results, 0)->label
                                                 : "its one configuration");
    json_decref(document);
}

static outcome save_tuned(const struct options *options, pgpu_compile_options compile,
                          const struct groups *groups)
{
    PGPU_SCOPED(pgpu_bundle, bundle);
    compile.kernels = options->positional.items + 1;
    compile.constants = options->constants.items;
    for (size_t i = 0; i < options->tuned.count; i++)
        CHECK(check_user_status(
            file_check_apart(options->output, options->tuned.items[i], "which has results")));
    CHECK(check_user_status(pgpu_results_bundle(groups->items, groups->count,
                                                options->targets.items, NULL, &compile, &bundle)));
    CHECK(library(pgpu_bundle_save(bundle, options->output)));
    for (size_t i = 0; i < groups->count; i++)
        print_winner(groups->items[i]);
    return DONE;
}

static outcome check_usage(const struct options *options)
{
    const struct words *targets = &options->targets;
    if (targets->count > 0 && options->device)
        return MISUSE("give --target or --device, not both");
    if (options->output && string_ends_with(options->output, ".json"))
        return MISUSE("-o %s: a bundle is no JSON, and that name may be one of results",
                      options->output);
    if (options->tuned.count > 0 && (!options->output || options->code_output || options->json))
        return MISUSE("--tuned makes a bundle, so it needs -o, and takes no --code or --json");
    for (size_t i = 0; i < options->constants.count; i++)
        if (!options->output || strchr(options->constants.items[i], '='))
            return MISUSE("here --const takes only a name, and has -o keep that constant's type");
    if (options->code_output && targets->count != 1)
        return MISUSE("--code saves the code for one --target");
    if (options->output && targets->count == 0 && (options->device || options->json))
        return MISUSE(
            "with no --target, -o only packs the source, and takes no --device or --json");
    return DONE;
}

static pgpu_status check_files(const struct options *options, const struct sources *sources,
                               const char *const *defines)
{
    if (sources->compiled.size > 0 && (options->targets.count > 0 || options->output))
        return FAIL(PGPU_BAD_ARGUMENT, "%s is already compiled, so --target and -o do not apply",
                    sources->options.source.path);
    TRY(compiled_check_defines(sources, defines, NULL));
    TRY(options->output ? sources_check_output(sources, options->output) : PGPU_OK);
    TRY(options->code_output ? sources_check_output(sources, options->code_output) : PGPU_OK);
    return options->code_output
               ? file_check_apart(options->code_output, options->output, "which is another output")
               : PGPU_OK;
}

static outcome compile_all(const struct options *options, struct sources *sources)
{
    const struct words *targets = &options->targets;
    CHECK(targets->count > 1 ? library(sources_freeze(sources)) : DONE);
    const pgpu_compile_options compile = sources->options;
    if (options->output && targets->count == 0)
        return save_bundle(options, compile);
    json_t *results = must(json_array());
    outcome result =
        targets->count == 0 ? compile_on_device(options, sources, &compile, results) : DONE;
    for (size_t i = 0; i < targets->count && result == DONE; i++)
        result = compile_offline(options, &compile, targets->items[i], results);
    if (result == DONE)
        result = library(sources_check_unchanged(sources));
    if (result == DONE && options->output)
        result = save_bundle(options, compile);

    /* The first target's figures are repeated at the top level, so that a script need not search
     * "targets". */
    if (result == DONE && options->json) {
        json_t *document = must(json_array_size(results) > 0 ? json_copy(json_array_get(results, 0))
                                                             : json_object());
        json_object_set(document, "targets", results);
        result = print_json(document);
    }
    json_decref(results);
    return result;
}

/* A winner's own defines give the values of the expressions in its options. */
static outcome compile_with(const struct options *options, pgpu_compile_options compile,
                            struct strings *expanded, struct sources *sources)
{
    struct groups groups;
    if (options->tuned.count == 0) {
        CHECK(check_user_status(program_expand_options(
            compile.options, &(struct scope){.defines = compile.defines}, expanded, NULL)));
        compile.options = strings_list(expanded);
    }
    CHECK(check_user_status(sources_read(&compile, sources)));
    CHECK(check_user_status(check_files(options, sources, compile.defines)));
    if (options->tuned.count == 0)
        return compile_all(options, sources);
    outcome result = groups_read(&options->tuned, &groups);
    if (result == DONE)
        result = save_tuned(options, compile, &groups);
    groups_free(&groups);
    return result;
}

outcome command_compile(const struct options *options)
{
    struct request request;
    struct strings defines = {0};
    struct strings expanded = {0};
    struct sources sources = {0};
    CHECK(check_usage(options));
    request_make(options, &request);
    outcome result = check_user_status(space_resolve(NULL, options->defines.items, &defines));
    request.compile.defines = strings_list(&defines);
    if (result == DONE)
        result = compile_with(options, request.compile, &expanded, &sources);
    sources_free(&sources);
    strings_free(&defines);
    strings_free(&expanded);
    request_free(&request);
    return result;
}
