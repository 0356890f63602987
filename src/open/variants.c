/* The tuned variants of a bundle's kernels: storing them, and choosing one for a device and a
 * problem. docs/cache-and-bundles.md gives the format. */
#include <math.h>
#include <stdlib.h>

#include "base/geometry.h"
#include "open/open.h"

#define KINDS (PGPU_FEATURE_GPU | PGPU_FEATURE_SIMULATED)

static bool take_list(struct wire_reader *reader, const char ***list)
{
    const size_t count = wire_take_count(reader);
    *list = calloc(count + 1, sizeof **list);
    for (size_t i = 0; *list && i < count; i++)
        (*list)[i] = wire_take_bytes(reader, NULL);
    return *list != NULL;
}

static const char *take_optional(struct wire_reader *reader)
{
    const char *string = wire_take_bytes(reader, NULL);
    return *string ? string : NULL;
}

bool variant_take(struct wire_reader *reader, struct variant *variant)
{
    pgpu_geometry *geometry = &variant->geometry;
    const char **strings[] = {&variant->kernel,   &variant->backend,      &variant->device,
                              &variant->platform, &variant->architecture, &variant->problem};
    const char **extents[] = {&geometry->grid, &geometry->size, &geometry->block,
                              &geometry->cluster, &geometry->shared_bytes};
    for (size_t i = 0; i < COUNT(strings); i++)
        *strings[i] = wire_take_bytes(reader, NULL);
    for (size_t i = 0; i < COUNT(extents); i++)
        *extents[i] = take_optional(reader);
    geometry->flags = wire_take(reader);
    variant->kind = wire_take(reader);
    variant->flags = (uint32_t)wire_take_up_to(reader, PGPU_COMPILE_FAST_MATH);
    variant->has_own_code = wire_take_up_to(reader, 1);
    return take_list(reader, &variant->defines) && take_list(reader, &variant->options) &&
           take_list(reader, &variant->conditions) && codes_take(reader, &variant->codes);
}

void variant_clear(struct variant *variant)
{
    free(variant->defines);
    free(variant->options);
    free(variant->conditions);
    free(variant->codes.items);
}

static pgpu_compile_options options_of(const pgpu_bundle *bundle, uint32_t flags,
                                       const char *const *defines, const char *const *options)
{
    pgpu_compile_options own = bundle->recipe.options;
    own.flags = (own.flags & ~(uint32_t)PGPU_COMPILE_FAST_MATH) | flags;
    own.defines = defines;
    own.options = options;
    return own;
}

static bool are_equal(const char *const *first, const char *const *second)
{
    size_t count = list_count(first);
    if (count != list_count(second))
        return false;
    while (count > 0 && strcmp(first[count - 1], second[count - 1]) == 0)
        count--;
    return count == 0;
}

/* The sizes of a problem as defines, which is none for "". */
static pgpu_status read_sizes(const char *problem, struct strings *sizes)
{
    return problem && *problem ? geometry_read_problem(problem, sizes) : PGPU_OK;
}

static pgpu_status check_expressions(const pgpu_variant *variant, struct strings *names)
{
    strings_add_list(names, variant->defines);
    struct scope scope = {.defines = strings_list(names), .dry = true};
    if (names->failed)
        return FAIL_HOST_MEMORY();
    for (const char *const *text = variant->conditions; text && *text; text++)
        if (!expression_evaluate_real(&scope, *text, &(double){0}))
            return FAIL(scope_status(&scope), "the condition '%.200s': %s", *text, scope.problem);
    return geometry_evaluate(&variant->geometry, &scope, &(pgpu_launch_options){0});
}

static pgpu_status check_size_count(const struct variant *variant, size_t count)
{
    struct strings sizes = {0};
    const pgpu_status status = read_sizes(variant->problem, &sizes);
    const size_t own = sizes.count;
    strings_free(&sizes);
    TRY(status);
    if (own == count)
        return PGPU_OK;
    return own == 0
               ? FAIL(PGPU_BAD_ARGUMENT,
                      "%s was tuned with no problem's sizes, so its geometry is fixed and it takes "
                      "no sizes",
                      variant->kernel)
               : FAIL(PGPU_BAD_ARGUMENT,
                      "%s was tuned for a problem of %zu sizes, %s, and not of %zu",
                      variant->kernel, own, variant->problem, count);
}

/* An application gives its sizes by position, so all of a kernel's variants must agree on them. */
static pgpu_status check_size_names(const struct variant *other, const struct strings *names)
{
    struct strings sizes = {0};
    TRY(check_size_count(other, names->count));
    pgpu_status status = read_sizes(other->problem, &sizes);
    for (size_t i = 0; status == PGPU_OK && i < names->count; i++)
        if (strncmp(sizes.items[i], names->items[i], define_name_length(names->items[i]) + 1) != 0)
            status = FAIL(PGPU_BAD_ARGUMENT,
                          "%s was tuned for %s, whose sizes have other names or another order than "
                          "one with %s",
                          other->kernel, other->problem, names->items[i]);
    strings_free(&sizes);
    return status;
}

static pgpu_status check_variant(const pgpu_bundle *bundle, const pgpu_variant *variant)
{
    struct strings names = {0};
    const char *const *kernel = bundle->recipe.options.kernels;
    REQUIRE(variant->kernel);
    TRY(options_check_flags(variant->flags, PGPU_COMPILE_FAST_MATH));
    if (bundle->version < BUNDLE_VERSION)
        return FAIL(PGPU_UNSUPPORTED,
                    "a bundle of format %" PRIu64 " has no variants; compile it again",
                    bundle->version);
    while (*kernel && strcmp(*kernel, variant->kernel) != 0)
        kernel++;
    if (!*kernel)
        return FAIL(PGPU_NOT_FOUND, "the bundle has no kernel %s", variant->kernel);
    if (variant->device && (!variant->device->backend || !*variant->device->backend))
        return FAIL(PGPU_BAD_ARGUMENT, "the variant's device has no backend");
    pgpu_status status = read_sizes(variant->problem, &names);
    for (size_t i = 0; status == PGPU_OK && i < bundle->variant_count; i++)
        if (strcmp(bundle->variants[i].kernel, variant->kernel) == 0)
            status = check_size_names(&bundle->variants[i], &names);
    if (status == PGPU_OK)
        status = check_expressions(variant, &names);
    strings_free(&names);
    return status;
}

/* The bundle's own targets, without the PTX that came with them. */
static void list_targets(const pgpu_bundle *bundle, struct strings *targets)
{
    for (size_t i = 0; i < bundle->codes.count; i++)
        for (size_t j = 0; backend_at(j); j++)
            if (backend_at(j)->target_prefix &&
                string_starts_with(bundle->codes.items[i].target, backend_at(j)->target_prefix))
                strings_add(targets, "%s", bundle->codes.items[i].target);
}

static pgpu_status put_variant(const pgpu_bundle *bundle, const pgpu_driver *driver,
                               const pgpu_variant *variant, struct text *bytes)
{
    static const pgpu_device_info nowhere = {.backend = ""};
    const pgpu_device_info *device = variant->device ? variant->device : &nowhere;
    const pgpu_geometry *geometry = &variant->geometry;
    const pgpu_compile_options *own = &bundle->recipe.options;
    const char *const strings[] = {variant->kernel,   device->backend,       device->name,
                                   device->platform,  device->architecture,  variant->problem,
                                   geometry->grid,    geometry->size,        geometry->block,
                                   geometry->cluster, geometry->shared_bytes};
    pgpu_compile_options options =
        options_of(bundle, variant->flags, variant->defines, variant->options);
    const bool has_own_code = variant->device || options.flags != own->flags ||
                              !are_equal(options.defines, own->defines) ||
                              !are_equal(options.options, own->options);
    struct strings targets = {0};
    TRY(request_read_options(&options, &(pgpu_compile_options){0}));
    for (size_t i = 0; i < COUNT(strings); i++)
        wire_put_string(bytes, strings[i] ? strings[i] : "");
    wire_put(bytes, geometry->flags);
    wire_put(bytes, device->features & KINDS);
    wire_put(bytes, variant->flags);
    wire_put(bytes, has_own_code);
    wire_put_list(bytes, variant->defines);
    wire_put_list(bytes, variant->options);
    wire_put_list(bytes, variant->conditions);
    /* Code with none of AMD's features in its target runs with any of them. */
    if (device->compiles_offline)
        strings_add(&targets, "%.*s", (int)strcspn(device->architecture, ":"),
                    device->architecture);
    else if (has_own_code && !variant->device)
        list_targets(bundle, &targets);
    const pgpu_status status = targets.failed
                                   ? FAIL_HOST_MEMORY()
                                   : codes_put(strings_list(&targets), driver, &options, bytes);
    strings_free(&targets);
    return status;
}

pgpu_status pgpu_bundle_add(pgpu_bundle *bundle, const pgpu_driver *driver,
                            const pgpu_variant *variant)
{
    REQUIRE(bundle);
    REQUIRE(variant);
    pgpu_variant chosen;
    pgpu_bundle *grown = NULL;
    struct text bytes = {0};
    TRY(OPTIONS_READ(pgpu_variant, variant, &chosen));
    TRY(check_variant(bundle, &chosen));
    text_append_bytes(&bytes, bundle->bytes.data, bundle->bytes.size);
    const pgpu_status status = put_variant(bundle, driver, &chosen, &bytes);
    wire_seal(&bytes);
    TRY(bundle_from_bytes(status, &bytes, &grown));
    const pgpu_bundle old = *bundle;
    *bundle = *grown;
    *grown = old;
    pgpu_bundle_release(grown);
    return PGPU_OK;
}

/* -1 for a variant of another kind of device. */
static int match(const struct variant *variant, const pgpu_device_info *device)
{
    const size_t length = strcspn(device->architecture, ":");
    if (!*variant->backend)
        return PGPU_MATCH_DEFAULT;
    if (strcmp(variant->backend, device->backend) != 0 ||
        strcmp(variant->platform, device->platform) != 0 ||
        variant->kind != (device->features & KINDS))
        return -1;
    if (strcmp(variant->device, device->name) == 0)
        return PGPU_MATCH_DEVICE;
    return strcspn(variant->architecture, ":") == length &&
                   strncmp(variant->architecture, device->architecture, length) == 0
               ? PGPU_MATCH_ARCHITECTURE
               : -1;
}

struct candidate {
    const struct variant *variant;
    int match;
    double distance; /* from the sizes that were asked for; infinite if it does not hold for them */
    pgpu_launch_options geometry;
};

/* Gives the names for a variant's expressions, with `sizes` in place of its own. */
static pgpu_status name_sizes(struct candidate *candidate, const uint64_t *sizes, size_t count,
                              struct strings *names)
{
    struct strings own = {0};
    TRY(check_size_count(candidate->variant, count));
    const pgpu_status status = read_sizes(candidate->variant->problem, &own);
    for (size_t i = 0; i < own.count && i < count; i++) {
        const size_t length = define_name_length(own.items[i]);
        candidate->distance +=
            fabs(log(fmax((double)sizes[i], 1) / value_of_text(own.items[i] + length + 1).real));
        strings_add(names, "%.*s=%" PRIu64, (int)length, own.items[i], sizes[i]);
    }
    strings_free(&own);
    strings_add_list(names, candidate->variant->defines);
    return status == PGPU_OK && names->failed ? FAIL_HOST_MEMORY() : status;
}

/* Says in `refusal` why a variant does not hold. */
static pgpu_status judge(struct candidate *candidate, const uint64_t *sizes, size_t count,
                         struct text *refusal)
{
    struct strings names = {0};
    struct scope_index index = {0};
    pgpu_status status = name_sizes(candidate, sizes, count, &names);
    for (size_t i = 0; i < names.count; i++)
        scope_index_add(&index, names.items[i]);
    if (status == PGPU_OK && index.first.failed)
        status = FAIL_HOST_MEMORY();
    struct scope scope = {.defines = strings_list(&names), .index = &index};
    const char *const *condition = candidate->variant->conditions;
    double holds;
    while (status == PGPU_OK && *condition &&
           expression_evaluate_real(&scope, *condition, &holds) && holds != 0)
        condition++;
    error_mute();
    const bool fits =
        status == PGPU_OK && !*condition &&
        geometry_evaluate(&candidate->variant->geometry, &scope, &candidate->geometry) == PGPU_OK;
    error_unmute();
    if (!fits) {
        candidate->distance = INFINITY;
        text_free(refusal);
        text_append(refusal, *condition ? "'%.200s' is false" : "the geometry has no value: %s",
                    *condition ? *condition : scope.problem);
    }
    map_free(&index.first);
    strings_free(&names);
    return scope_status(&scope) == PGPU_OUT_OF_MEMORY ? FAIL_HOST_MEMORY() : status;
}

static pgpu_status find_best(const pgpu_bundle *bundle, const pgpu_device_info *device,
                             const char *kernel, const uint64_t *sizes, size_t count,
                             struct candidate *best)
{
    struct text refusal = {0};
    pgpu_status status = PGPU_OK;
    bool is_known = false;
    for (size_t i = 0; status == PGPU_OK && i < bundle->variant_count; i++) {
        struct candidate candidate = {&bundle->variants[i], match(&bundle->variants[i], device),
                                      .distance = 0};
        if (strcmp(candidate.variant->kernel, kernel) != 0)
            continue;
        is_known = true;
        if (candidate.match < best->match)
            continue;
        status = judge(&candidate, sizes, count, &refusal);
        if (isfinite(candidate.distance) &&
            (candidate.match > best->match || candidate.distance <= best->distance))
            *best = candidate;
    }
    if (status == PGPU_OK && !is_known)
        status =
            FAIL(PGPU_NOT_FOUND,
                 "the bundle has no tuned variants of %s; load it with pgpu_bundle_load", kernel);
    else if (status == PGPU_OK && !best->variant)
        status = FAIL(PGPU_UNSUPPORTED, "no variant of %s holds for these sizes on %s: %s", kernel,
                      device->name, refusal.size > 0 ? refusal.data : "there is no default");
    text_free(&refusal);
    return status;
}

struct choice {
    pgpu_choice shown; /* comes first, so that a pointer to it is one to the choice */
    pgpu_launch_options geometry;
};

pgpu_status pgpu_bundle_choose(const pgpu_bundle *bundle, pgpu_device *device, const char *kernel,
                               const uint64_t *sizes, size_t size_count, pgpu_choice **choice)
{
    REQUIRE_OUTPUT(choice);
    REQUIRE(bundle);
    REQUIRE(device);
    REQUIRE(kernel);
    if (size_count > 0)
        REQUIRE(sizes);
    struct candidate best = {.distance = INFINITY};
    pgpu_program *program;
    TRY(find_best(bundle, &device->info, kernel, sizes, size_count, &best));
    const struct variant *variant = best.variant;
    const pgpu_compile_options options =
        options_of(bundle, variant->flags, variant->defines, variant->options);
    TRY(codes_load(variant->has_own_code ? &variant->codes : &bundle->codes, bundle->version,
                   &options, device, &program));
    struct choice *made = calloc(1, sizeof *made);
    const pgpu_status status =
        made ? pgpu_program_get_kernel(program, kernel, &made->shown.kernel) : FAIL_HOST_MEMORY();
    pgpu_program_release(program);
    if (status != PGPU_OK) {
        free(made);
        return status;
    }
    made->geometry = best.geometry;
    made->shown = (pgpu_choice){made->shown.kernel,
                                &made->geometry,
                                (pgpu_match)best.match,
                                variant->device,
                                *variant->backend ? variant->problem : "",
                                variant->defines};
    *choice = &made->shown;
    return PGPU_OK;
}

void pgpu_choice_release(pgpu_choice *choice)
{
    if (choice)
        pgpu_kernel_release(choice->kernel);
    free(choice);
}
