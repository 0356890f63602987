/* Bundles, which hold sources with precompiled code. docs/cache-and-bundles.md gives the format. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/magic.h"
#include "open/open.h"

enum {
    LARGEST_BUNDLE = 1 << 30
};

static pgpu_status refuse_size(void)
{
    return FAIL(PGPU_FILE_ERROR, "the bundle is larger than the limit of %d bytes", LARGEST_BUNDLE);
}

static pgpu_status refuse_bundle(enum wire_result verdict, uint64_t version)
{
    if (verdict == WIRE_OTHER_VERSION && version > BUNDLE_VERSION)
        return FAIL(PGPU_UNSUPPORTED,
                    "its format is version %" PRIu64 ", and polygpu %s reads up to %d", version,
                    pgpu_version(), BUNDLE_VERSION);
    if (verdict == WIRE_FOREIGN)
        return FAIL(PGPU_FILE_ERROR, "it is not a bundle of kernels");
    return FAIL(PGPU_FILE_ERROR, "it is damaged: %s",
                verdict == WIRE_WRONG_SIZE ? "it was cut short or added to"
                                           : "its contents are not as they were written");
}

static pgpu_status parse(pgpu_bundle *bundle)
{
    struct wire_reader reader;
    uint64_t version = BUNDLE_VERSION;
    if (bundle->bytes.failed)
        return FAIL_HOST_MEMORY();
    if (bundle->bytes.size > LARGEST_BUNDLE)
        return refuse_size();
    enum wire_result verdict = wire_open(&bundle->bytes, BUNDLE_MAGIC, &version, &reader);
    if (verdict == WIRE_OTHER_VERSION && version > 0 && version < BUNDLE_VERSION)
        verdict = wire_open(&bundle->bytes, BUNDLE_MAGIC, &version, &reader);
    bundle->version = version;
    if (verdict != WIRE_OK)
        return refuse_bundle(verdict, version);
    if (!recipe_take(&reader, version, &bundle->recipe))
        return FAIL_HOST_MEMORY();
    if (!codes_take(&reader, &bundle->codes))
        return FAIL_HOST_MEMORY();
    while (version == BUNDLE_VERSION && reader.at < reader.end && !reader.failed) {
        if (!GROW(bundle->variants, bundle->variant_count))
            return FAIL_HOST_MEMORY();
        bundle->variants[bundle->variant_count] = (struct variant){0};
        if (!variant_take(&reader, &bundle->variants[bundle->variant_count++]))
            return FAIL_HOST_MEMORY();
    }
    /* The checksum leaves out the version, and a wrong one would leave the variants unread. */
    return reader.failed || reader.at != reader.end ? refuse_bundle(WIRE_DAMAGED, version)
                                                    : PGPU_OK;
}

pgpu_status bundle_from_bytes(pgpu_status status, struct text *bytes, pgpu_bundle **bundle)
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

/* Freezes the snapshot, so that the stored code and sources come from one reading of the files. */
static pgpu_status put_contents(const char *const *targets, const pgpu_driver *driver,
                                struct snapshot *snapshot, struct text *bytes)
{
    snapshot_freeze(snapshot);
    pgpu_compile_options stored = snapshot->options;
    if (snapshot->has_macro_includes)
        return FAIL(PGPU_UNSUPPORTED, "a bundle cannot hold a header that is included by a macro");
    stored.include_folders = NULL;
    stored.flags &= PGPU_COMPILE_FAST_MATH | PGPU_COMPILE_HOST_CODE;
    wire_begin(bytes, BUNDLE_MAGIC, BUNDLE_VERSION);
    TRY(recipe_put(&stored, bytes));
    const pgpu_status status = codes_put(targets, driver, &snapshot->options, bytes);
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
    return bundle_from_bytes(status, &bytes, bundle);
}

pgpu_status pgpu_bundle_open(const char *path, pgpu_bundle **bundle)
{
    REQUIRE_OUTPUT(bundle);
    REQUIRE(path);
    struct text bytes = {0};
    const int error = os_file_read(path, LARGEST_BUNDLE, &bytes);
    const pgpu_status status =
        error == EFBIG ? refuse_size()
        : error
            ? FAIL(error == ENOMEM ? PGPU_OUT_OF_MEMORY : PGPU_FILE_ERROR, "%s", strerror(error))
            : PGPU_OK;
    return error_explain(bundle_from_bytes(status, &bytes, bundle), "cannot open %s", path);
}

pgpu_status pgpu_bundle_open_memory(const void *bytes, size_t size, pgpu_bundle **bundle)
{
    REQUIRE_OUTPUT(bundle);
    REQUIRE(bytes);
    struct text copy = {0};
    const pgpu_status status = size > LARGEST_BUNDLE ? refuse_size() : PGPU_OK;
    if (status == PGPU_OK)
        text_append_bytes(&copy, bytes, size);
    return error_explain(bundle_from_bytes(status, &copy, bundle),
                         "cannot open the bundle in memory");
}

void pgpu_bundle_release(pgpu_bundle *bundle)
{
    if (!bundle)
        return;
    recipe_clear(&bundle->recipe);
    text_free(&bundle->bytes);
    for (size_t i = 0; i < bundle->variant_count; i++)
        variant_clear(&bundle->variants[i]);
    free(bundle->variants);
    free(bundle->codes.items);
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

pgpu_status bundle_check(const pgpu_bundle *bundle, const pgpu_device *device)
{
    const pgpu_source *source;
    pgpu_language language;
    bool has_code = codes_suit(&bundle->codes, device);
    for (size_t i = 0; i < bundle->variant_count; i++)
        has_code |= codes_suit(&bundle->variants[i].codes, device);
    if (has_code)
        return PGPU_OK;
    TRY(source_choose(device->connection.backend, &bundle->recipe.options, &source, &language));
    return check_compiler(&device->connection, &device->info, language);
}

pgpu_status pgpu_bundle_load(const pgpu_bundle *bundle, pgpu_device *device, pgpu_program **program)
{
    REQUIRE_OUTPUT(program);
    REQUIRE(bundle);
    REQUIRE(device);
    return codes_load(&bundle->codes, bundle->version, &bundle->recipe.options, device, program);
}
