/* The compiled code in a bundle: making it for each target, and loading the best for a device. */
#include <stdlib.h>

#include "open/open.h"

enum {
    /* A load goes through the codes once for each rank, and each feature in a name adds a rank. */
    LONGEST_TARGET = 255
};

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

/* A device whose driver compiles one of the sources itself takes that, and no translator's code. */
static bool is_needless(const struct backend *compiler, const pgpu_compile_options *options)
{
    const struct backend *backend;
    const pgpu_source *source;
    pgpu_language language;
    for (size_t i = 0; (backend = backend_at(i)); i++)
        if (backend->translator == compiler)
            return source_choose(backend, options, &source, &language) == PGPU_OK &&
                   backend_rank(backend, language) >= 0;
    return false;
}

static pgpu_status put_codes(const char *const *targets, const pgpu_driver *driver,
                             const pgpu_compile_options *options, struct text *codes, size_t *count)
{
    for (; targets && *targets; targets++) {
        const struct backend *backend;
        struct connection connection;
        TRY(backend_of_target(*targets, &backend));
        if (is_needless(backend, options))
            continue;
        TRY(connection_init(&connection, backend, driver));
        TRY(put_code(&connection, *targets, options, codes, count));
        TRY(put_forward_code(&connection, *targets, options, codes, count));
    }
    return codes->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status codes_put(const char *const *targets, const pgpu_driver *driver,
                      const pgpu_compile_options *options, struct text *bytes)
{
    struct text codes = {0};
    size_t count = 0;
    const pgpu_status status = put_codes(targets, driver, options, &codes, &count);
    wire_put(bytes, count);
    text_append_bytes(bytes, codes.data, codes.size);
    text_free(&codes);
    return status;
}

bool codes_take(struct wire_reader *reader, struct codes *codes)
{
    const size_t count = wire_take_count(reader);
    codes->items = calloc(count + 1, sizeof *codes->items);
    for (; codes->items && codes->count < count; codes->count++) {
        size_t size;
        struct code *code = &codes->items[codes->count];
        code->target = wire_take_bytes(reader, &size);
        reader->failed |= size > LONGEST_TARGET;
        code->artifact.at = wire_take_bytes(reader, &size);
        code->artifact.end = code->artifact.at + size;
    }
    return codes->items != NULL;
}

static int rank_for_device(const char *target, const pgpu_device *device)
{
    const struct backend *backend = device->connection.backend;
    if (backend->translator)
        return (device->info.features & PGPU_FEATURE_SPIRV) &&
               strcmp(target, backend->translator->target_prefix) == 0;
    return backend->rank_target(target, device->info.architecture);
}

/* Returns the code with the highest rank for the device below `*rank`, and updates `*rank`. NULL if
 * there is none. */
static const struct code *next_code(const struct codes *codes, const pgpu_device *device, int *rank)
{
    const struct code *best = NULL;
    const int above = *rank;
    *rank = 0;
    if (device->connection.substitute_compiler)
        return NULL;
    for (const struct code *code = codes->items; code < codes->items + codes->count; code++) {
        const int code_rank = rank_for_device(code->target, device);
        if (code_rank > *rank && code_rank < above) {
            *rank = code_rank;
            best = code;
        }
    }
    return best;
}

bool codes_suit(const struct codes *codes, const pgpu_device *device)
{
    return next_code(codes, device, &(int){INT32_MAX}) != NULL;
}

static pgpu_status load_code(const struct code *code, uint64_t version, pgpu_device *device,
                             pgpu_program **program)
{
    struct wire_reader reader = code->artifact;
    pgpu_artifact artifact = {0};
    pgpu_status status = artifact_take(&reader, version, &artifact) ? PGPU_OK : FAIL_HOST_MEMORY();
    if (status == PGPU_OK && (reader.failed || artifact.kernel_count == 0))
        status = FAIL(PGPU_FILE_ERROR, "it is damaged: its contents are not as they were written");
    if (status == PGPU_OK)
        return program_create(device, &artifact, program);
    artifact_clear(&artifact);
    return status;
}

pgpu_status codes_load(const struct codes *codes, uint64_t version,
                       const pgpu_compile_options *options, pgpu_device *device,
                       pgpu_program **program)
{
    TRY(device_check(device));
    struct saved_error earlier;
    struct text refusals = {0};
    pgpu_status status = PGPU_UNSUPPORTED;
    int rank = INT32_MAX;
    error_save(&earlier);
    for (const struct code *code;
         is_code_refusal(status) && (code = next_code(codes, device, &rank));) {
        status = load_code(code, version, device, program);
        if (is_code_refusal(status))
            text_append(&refusals, " (%s: %s)", code->target, pgpu_last_error()->message);
    }
    if (is_code_refusal(status))
        status =
            error_explain(pgpu_compile(device, options, program),
                          "the bundle has no code that %s (%s) takes%s, so it needs compiling",
                          device->info.spec, device->info.architecture, text_string(&refusals));
    text_free(&refusals);
    return error_restore_unless(status, &earlier);
}
