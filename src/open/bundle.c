/* Bundles, which hold sources with precompiled code. docs/cache-and-bundles.md gives the format. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/magic.h"
#include "open/open.h"

enum {
    VERSION = STORED_VERSION,
    LARGEST_BUNDLE = 1 << 30
};

struct pgpu_bundle {
    struct text bytes;
    uint64_t version;
    struct recipe recipe;
    size_t code_count;
    struct code {
        const char *target;
        struct wire_reader artifact;
    } * codes;
};

static pgpu_status refuse_bundle(enum wire_result verdict, uint64_t version)
{
    if (verdict == WIRE_OTHER_VERSION && version > VERSION)
        return FAIL(PGPU_UNSUPPORTED,
                    "its format is version %" PRIu64 ", and polygpu %s reads up to %d", version,
                    pgpu_version(), VERSION);
    if (verdict == WIRE_FOREIGN)
        return FAIL(PGPU_FILE_ERROR, "it is not a bundle of kernels");
    return FAIL(PGPU_FILE_ERROR, "it is damaged: %s",
                verdict == WIRE_WRONG_SIZE ? "it was cut short or added to"
                                           : "its contents are not as they were written");
}

static pgpu_status parse(pgpu_bundle *bundle)
{
    struct wire_reader reader;
    uint64_t version = VERSION;
    if (bundle->bytes.failed)
        return FAIL_HOST_MEMORY();
    enum wire_result verdict = wire_open(&bundle->bytes, BUNDLE_MAGIC, &version, &reader);
    if (verdict == WIRE_OTHER_VERSION && version > 0 && version < VERSION)
        verdict = wire_open(&bundle->bytes, BUNDLE_MAGIC, &version, &reader);
    bundle->version = version;
    if (verdict != WIRE_OK)
        return refuse_bundle(verdict, version);
    if (!recipe_take(&reader, version, &bundle->recipe))
        return FAIL_HOST_MEMORY();
    const size_t count = wire_take_count(&reader);
    bundle->codes = calloc(count + 1, sizeof *bundle->codes);
    if (!bundle->codes)
        return FAIL_HOST_MEMORY();
    for (; bundle->code_count < count; bundle->code_count++) {
        size_t size;
        struct code *code = &bundle->codes[bundle->code_count];
        code->target = wire_take_bytes(&reader, NULL);
        code->artifact.at = wire_take_bytes(&reader, &size);
        code->artifact.end = code->artifact.at + size;
    }
    return reader.failed ? refuse_bundle(WIRE_DAMAGED, version) : PGPU_OK;
}

/* Parses `bytes` into a bundle that owns them. If `status` is a failure, frees them and returns
 * it. */
static pgpu_status create_from_bytes(pgpu_status status, struct text *bytes, pgpu_bundle **bundle)
{
    pgpu_bundle *made = status == PGPU_OK ? calloc(1, sizeof *made) : NULL;
    if (!made) {
        text_free(bytes);
        return status == PGPU_OK ? FAIL_HOST_MEMORY() : status;
    }
    made->bytes = *bytes;
    status = parse(made);
    if (status == PGPU_OK)
        *bundle = made;
    else
        pgpu_bundle_release(made);
    return status;
}

/* Appends nothing on failure. */
static pgpu_status put_code(const struct connection *connection, const char *target,
                            const pgpu_compile_options *options, struct text *codes, size_t *count)
{
    pgpu_artifact artifact = {0};
    struct text wire = {0};
    const pgpu_status status =
        artifact_compile(&(struct target){connection, NULL, target}, options, &artifact);
    if (status == PGPU_OK) {
        artifact_put(&artifact, &wire);
        wire_put_string(codes, target);
        wire_put_bytes(codes, wire.data, wire.size);
        codes->failed |= wire.failed;
        ++*count;
    }
    artifact_clear(&artifact);
    text_free(&wire);
    return error_explain(status, "for %s", target);
}

/* A program that needs linking has no such code, and a later GPU compiles it from its sources. */
static pgpu_status put_forward_code(const struct connection *connection, const char *target,
                                    const pgpu_compile_options *options, struct text *codes,
                                    size_t *count)
{
    char forward[64];
    if (!connection->backend->name_forward_target ||
        !connection->backend->name_forward_target(target, forward, sizeof forward))
        return PGPU_OK;
    struct saved_error earlier;
    error_save(&earlier);
    const pgpu_status status = put_code(connection, forward, options, codes, count);
    return error_restore_unless(status == PGPU_UNSUPPORTED ? PGPU_OK : status, &earlier);
}

static pgpu_status put_codes(const char *const *targets, const pgpu_driver *driver,
                             const pgpu_compile_options *options, struct text *codes, size_t *count)
{
    for (; targets && *targets; targets++) {
        const struct backend *backend;
        struct connection connection;
        TRY(backend_of_target(*targets, &backend));
        TRY(connection_init(&connection, backend, driver));
        TRY(put_code(&connection, *targets, options, codes, count));
        TRY(put_forward_code(&connection, *targets, options, codes, count));
    }
    return codes->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

/* Freezes the snapshot, so that the stored code and sources come from one reading of the files. */
static pgpu_status put_contents(const char *const *targets, const pgpu_driver *driver,
                                struct snapshot *snapshot, struct text *bytes)
{
    snapshot_freeze(snapshot);
    pgpu_compile_options stored = snapshot->options;
    struct text codes = {0};
    size_t count = 0;
    if (snapshot->has_macro_includes)
        return FAIL(PGPU_UNSUPPORTED, "a bundle cannot hold a header that is included by a macro");
    stored.include_folders = NULL;
    stored.flags &= PGPU_COMPILE_FAST_MATH | PGPU_COMPILE_HOST_CODE;
    wire_begin(bytes, BUNDLE_MAGIC, VERSION);
    TRY(recipe_put(&stored, bytes));
    const pgpu_status status = put_codes(targets, driver, &snapshot->options, &codes, &count);
    wire_put(bytes, count);
    text_append_bytes(bytes, codes.data, codes.size);
    text_free(&codes);
    wire_seal(bytes);
    return status;
}

pgpu_status pgpu_bundle_create(const char *const *targets, const pgpu_driver *driver,
                               const pgpu_compile_options *options, pgpu_bundle **bundle)
{
    REQUIRE_OUTPUT(bundle);
    REQUIRE(options);
    pgpu_compile_options chosen;
    struct snapshot snapshot;
    struct text bytes = {0};
    TRY(request_read_options(options, &chosen));
    if (!chosen.kernels || !*chosen.kernels)
        return FAIL(PGPU_BAD_ARGUMENT, "name at least one kernel");
    for (size_t i = 0; i < source_count(&chosen); i++)
        TRY(source_language(source_at(&chosen, i), &(pgpu_language){0}));
    pgpu_status status = request_take_snapshot(&chosen, &snapshot);
    if (status == PGPU_OK)
        status = put_contents(targets, driver, &snapshot, &bytes);
    snapshot_free(&snapshot);
    return create_from_bytes(status, &bytes, bundle);
}

pgpu_status pgpu_bundle_open(const char *path, pgpu_bundle **bundle)
{
    REQUIRE_OUTPUT(bundle);
    REQUIRE(path);
    struct text bytes = {0};
    const int error = os_file_read(path, LARGEST_BUNDLE, &bytes);
    const pgpu_status status =
        error ? FAIL(error == ENOMEM ? PGPU_OUT_OF_MEMORY : PGPU_FILE_ERROR, "%s", strerror(error))
              : PGPU_OK;
    return error_explain(create_from_bytes(status, &bytes, bundle), "cannot open %s", path);
}

pgpu_status pgpu_bundle_open_memory(const void *bytes, size_t size, pgpu_bundle **bundle)
{
    REQUIRE_OUTPUT(bundle);
    REQUIRE(bytes);
    struct text copy = {0};
    text_append_bytes(&copy, bytes, size);
    return error_explain(create_from_bytes(PGPU_OK, &copy, bundle),
                         "cannot open the bundle in memory");
}

void pgpu_bundle_release(pgpu_bundle *bundle)
{
    if (!bundle)
        return;
    recipe_clear(&bundle->recipe);
    text_free(&bundle->bytes);
    free(bundle->codes);
    free(bundle);
}

pgpu_status pgpu_bundle_save(const pgpu_bundle *bundle, const char *path)
{
    REQUIRE(bundle);
    REQUIRE(path);
    const int error = os_file_replace(
        path, &(struct os_bytes){bundle->bytes.data, bundle->bytes.size}, 1, OS_FILE_OF_USER);
    return error ? FAIL(PGPU_FILE_ERROR, "cannot write %s: %s", path, strerror(error)) : PGPU_OK;
}

const void *pgpu_bundle_bytes(const pgpu_bundle *bundle, size_t *size)
{
    if (size)
        *size = bundle ? bundle->bytes.size : 0;
    return bundle ? bundle->bytes.data : NULL;
}

/* Returns the code with the highest rank for the device below `*rank`, and updates `*rank`. NULL if
 * there is none. */
static const struct code *next_code(const pgpu_bundle *bundle, const pgpu_device *device, int *rank)
{
    const struct backend *backend = device->connection.backend;
    const struct code *best = NULL;
    const int above = *rank;
    *rank = 0;
    if (!backend->rank_target || device->connection.substitute_compiler)
        return NULL;
    for (const struct code *code = bundle->codes; code < bundle->codes + bundle->code_count;
         code++) {
        const int code_rank = backend->rank_target(code->target, device->info.architecture);
        if (code_rank > *rank && code_rank < above) {
            *rank = code_rank;
            best = code;
        }
    }
    return best;
}

pgpu_status bundle_check(const pgpu_bundle *bundle, const pgpu_device *device)
{
    int rank = INT32_MAX;
    const pgpu_source *source;
    pgpu_language language;
    if (next_code(bundle, device, &rank))
        return PGPU_OK;
    TRY(source_choose(device->connection.backend, &bundle->recipe.options, &source, &language));
    return connection_describe_compiler(&device->connection, NULL);
}

static pgpu_status load_code(const struct code *code, uint64_t version, pgpu_device *device,
                             pgpu_program **program)
{
    struct wire_reader reader = code->artifact;
    pgpu_artifact artifact = {0};
    pgpu_status status = artifact_take(&reader, version, &artifact) ? PGPU_OK : FAIL_HOST_MEMORY();
    if (status == PGPU_OK && (reader.failed || artifact.kernel_count == 0))
        status = refuse_bundle(WIRE_DAMAGED, VERSION);
    if (status == PGPU_OK)
        return program_create(device, &artifact, program);
    artifact_clear(&artifact);
    return status;
}

pgpu_status pgpu_bundle_load(const pgpu_bundle *bundle, pgpu_device *device, pgpu_program **program)
{
    REQUIRE_OUTPUT(program);
    REQUIRE(bundle);
    REQUIRE(device);
    TRY(device_check(device));
    struct saved_error earlier;
    struct text refusals = {0};
    pgpu_status status = PGPU_UNSUPPORTED;
    int rank = INT32_MAX;
    error_save(&earlier);
    for (const struct code *code;
         is_code_refusal(status) && (code = next_code(bundle, device, &rank));) {
        status = load_code(code, bundle->version, device, program);
        if (is_code_refusal(status))
            text_append(&refusals, " (%s: %s)", code->target, pgpu_last_error()->message);
    }
    if (is_code_refusal(status))
        status =
            error_explain(pgpu_compile(device, &bundle->recipe.options, program),
                          "the bundle has no code that %s (%s) takes%s, so it needs compiling",
                          device->info.spec, device->info.architecture, text_string(&refusals));
    text_free(&refusals);
    return error_restore_unless(status, &earlier);
}
