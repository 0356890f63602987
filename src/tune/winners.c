/* Putting the winners of searches into a bundle, each with its own defines, options and geometry.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/options.h"
#include "tune/job/sources.h"
#include "tune/results.h"
#include "tune/space/space.h"

/* The winner of one results, with all that its variant points to. */
struct winner {
    const json_t *metadata, *problem;
    struct strings fixed, parameters, conditions, templates; /* as the search had them */
    struct space space;
    struct configuration configuration;
    struct strings names, options; /* of the variant: the sizes and the defines; and its options */
    struct strings on_sizes;       /* the conditions that depend on them */
    double value;
    pgpu_device_info device;
    pgpu_variant variant;
};

static void read_list(const json_t *object, const char *key, struct strings *list)
{
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            strings_add(list, "%s", json_string_value(json_array_get(array, i)));
}

static const char *text_or_null(const json_t *object, const char *key)
{
    return *json_get_text(object, key) ? json_get_text(object, key) : NULL;
}

static bool is_set(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static void describe_device(const json_t *metadata, pgpu_device_info *device)
{
    snprintf(device->name, sizeof device->name, "%s", json_get_text(metadata, "device"));
    snprintf(device->platform, sizeof device->platform, "%s", json_get_text(metadata, "platform"));
    snprintf(device->architecture, sizeof device->architecture, "%s",
             json_get_text(metadata, "architecture"));
    device->backend = json_get_text(metadata, "backend");
    device->features = (is_set(metadata, "gpu") ? PGPU_FEATURE_GPU : 0U) |
                       (is_set(metadata, "simulated") ? PGPU_FEATURE_SIMULATED : 0U);
    device->compiles_offline = is_set(metadata, "compiles_offline");
}

static pgpu_status read_winner(const pgpu_results *results, struct winner *winner)
{
    const json_t *problem = winner->problem;
    uint64_t number;
    if (!json_object_get(problem, "block"))
        return FAIL(PGPU_FILE_ERROR, "they do not say how the kernel is compiled and launched, as "
                                     "those of a search with a job do");
    if (results->count == 0 || results->ranking[0].shown.verdict != PGPU_VERDICT_CORRECT)
        return FAIL(PGPU_FILE_ERROR, "they have no valid configuration");
    read_list(problem, "defines", &winner->fixed);
    read_list(problem, "parameters", &winner->parameters);
    read_list(problem, "conditions", &winner->conditions);
    read_list(problem, "options", &winner->templates);
    if (winner->fixed.failed || winner->parameters.failed || winner->conditions.failed ||
        winner->templates.failed)
        return FAIL_HOST_MEMORY();
    winner->value = results->ranking[0].shown.value;
    describe_device(winner->metadata, &winner->device);
    winner->variant =
        PGPU_VARIANT(.kernel = json_get_text(winner->metadata, "kernel"), .device = &winner->device,
                     .problem = text_or_null(problem, "sizes"),
                     .geometry = {text_or_null(problem, "grid"), text_or_null(problem, "size"),
                                  text_or_null(problem, "block"), text_or_null(problem, "cluster"),
                                  text_or_null(problem, "shared"),
                                  is_set(problem, "cooperative") ? PGPU_LAUNCH_COOPERATIVE : 0});
    TRY(space_create(&(struct space_description){winner->variant.problem,
                                                 strings_list(&winner->fixed),
                                                 .parameters = strings_list(&winner->parameters)},
                     &winner->space));
    if (!document_get_number(results->ranking[0].result, &number) || number >= winner->space.size)
        return FAIL(PGPU_FILE_ERROR, "their winner has no \"number\" in the space");
    return space_select(&winner->space, number, &winner->configuration);
}

/* Code that was compiled with a value derived from the sizes holds only where that is the same. */
static void pin_derived(struct winner *winner, const struct scope *given)
{
    const struct space *space = &winner->space;
    for (size_t i = space->problem_count; i < space->axis_count; i++) {
        const struct axis *axis = &space->axes[i];
        if (axis->kind == AXIS_DERIVED && !scope_look_up(given, axis->name.data, axis->name.size))
            strings_add(&winner->conditions, "(%s) == %s",
                        space->symbols.items[i] + axis->name.size + strlen(":="), axis->name.data);
    }
}

/* Any other condition only bounds the search, and a default need not meet it. */
static pgpu_status keep_conditions_on_sizes(struct winner *winner)
{
    bool *used = calloc(winner->names.count + 1, sizeof *used);
    for (size_t i = 0; used && i < winner->conditions.count; i++) {
        const size_t size = winner->space.problem_count * sizeof *used;
        memset(used, 0, size);
        struct scope scope = {strings_list(&winner->names), true, .used = used};
        if (!expression_evaluate_real(&scope, winner->conditions.items[i], &(double){0}) ||
            memchr(used, true, size))
            strings_add(&winner->on_sizes, "%s", winner->conditions.items[i]);
    }
    const bool failed = !used || winner->conditions.failed || winner->on_sizes.failed;
    free(used);
    return failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

/* A default may go to any compiler, so of the search's options it keeps only those that say what
 * the source means. */
static pgpu_status expand_options(struct winner *winner, const pgpu_compile_options *options,
                                  bool is_default, struct scope *scope)
{
    const char *const *templates = strings_list(&winner->templates);
    if (!is_default)
        return program_expand_options(templates, scope, &winner->options, &winner->conditions);
    for (size_t i = 0; templates[i]; i++)
        if (program_option_defines(templates, i) ||
            (string_starts_with(templates[i], "-I") && templates[i][2]))
            strings_add(&winner->options, "%s", templates[i]);
    return program_expand_options(options->options, scope, &winner->options, &winner->conditions);
}

static bool is_among(const struct space *space, const char *define)
{
    for (size_t i = 0; i < space->axis_count; i++)
        if (space->axes[i].name.size == define_name_length(define) &&
            string_starts_with(define, space->axes[i].name.data))
            return true;
    return false;
}

/* Completes the variant. With `replaces` it is a default, in which the caller's defines take the
 * place of the winner's own. */
static pgpu_status settle(struct winner *winner, const pgpu_compile_options *options, bool replaces)
{
    const struct space *space = &winner->space;
    const struct scope given = {.defines = replaces ? options->defines : NULL};
    struct strings defines = {0};
    for (size_t i = space->problem_count; i < space->axis_count; i++) {
        const struct axis *axis = &space->axes[i];
        const char *value = scope_look_up(&given, axis->name.data, axis->name.size);
        if (value)
            strings_add(&defines, "%s=%s", axis->name.data, value);
        else
            strings_add(
                &defines, "%s",
                (axis->kind == AXIS_DERIVED ? &space->symbols : &winner->configuration.names)
                    ->items[i]);
    }
    for (const char *const *define = options->defines; replaces && define && *define; define++)
        if (!is_among(space, *define))
            strings_add(&defines, "%s", *define);
    pgpu_status status = defines.failed ? FAIL_HOST_MEMORY()
                                        : space_resolve(winner->variant.problem,
                                                        strings_list(&defines), &winner->names);
    strings_free(&defines);
    TRY(status);
    struct scope scope = {.defines = strings_list(&winner->names)};
    TRY(expand_options(winner, options, replaces, &scope));
    pin_derived(winner, &given);
    TRY(keep_conditions_on_sizes(winner));
    winner->variant.defines = scope.defines + space->problem_count;
    winner->variant.options = strings_list(&winner->options);
    winner->variant.conditions = strings_list(&winner->on_sizes);
    winner->variant.flags = is_set(winner->problem, "fast_math") ||
                                    (replaces && (options->flags & PGPU_COMPILE_FAST_MATH))
                                ? PGPU_COMPILE_FAST_MATH
                                : 0;
    winner->variant.device = replaces ? NULL : &winner->device;
    return PGPU_OK;
}

static pgpu_status check_source(const struct winner *winner, const pgpu_compile_options *options)
{
    struct sources sources;
    pgpu_compile_options own = *options;
    char digits[HASH_DIGITS + 1];
    own.defines = winner->variant.defines;
    own.options = strings_list(&winner->templates);
    pgpu_status status = sources_read(&own, &sources);
    if (status == PGPU_OK)
        status = sources_hash(&sources, digits);
    sources_free(&sources);
    TRY(status);
    if (strcmp(digits, json_get_text(winner->metadata, "source")) != 0)
        return FAIL(PGPU_FILE_ERROR,
                    "they are of another source, or the source or a header has changed since");
    for (const char *const *kernel = options->kernels; kernel && *kernel; kernel++)
        if (strcmp(*kernel, winner->variant.kernel) == 0)
            return PGPU_OK;
    return FAIL(PGPU_FILE_ERROR, "that kernel is not among the bundle's");
}

static pgpu_status prepare(const pgpu_results *results, const pgpu_compile_options *options,
                           bool is_default, struct winner *winner)
{
    winner->metadata = json_object_get(results->document, "metadata");
    winner->problem = json_object_get(winner->metadata, "problem");
    pgpu_status status = read_winner(results, winner);
    if (status == PGPU_OK)
        status = settle(winner, options, is_default);
    if (status == PGPU_OK)
        status = check_source(winner, options);
    return error_explain(status, "cannot use the results of %s on %s",
                         json_get_text(winner->metadata, "kernel"),
                         json_get_text(winner->metadata, "device"));
}

static void winner_free(struct winner *winner)
{
    struct strings *lists[] = {&winner->fixed,     &winner->parameters, &winner->conditions,
                               &winner->templates, &winner->names,      &winner->options,
                               &winner->on_sizes};
    configuration_free(&winner->configuration);
    space_free(&winner->space);
    for (size_t i = 0; i < COUNT(lists); i++)
        strings_free(lists[i]);
}

/* Each results has two winners: as it was found, and as the default of its kernel. The bundle's own
 * code is that of the first default. */
static pgpu_status make_bundle(struct winner (*winners)[2], size_t count,
                               const char *const *targets, const pgpu_driver *driver,
                               pgpu_compile_options options, pgpu_bundle **bundle)
{
    options.defines = winners[0][1].variant.defines;
    options.options = winners[0][1].variant.options;
    options.flags |= winners[0][1].variant.flags;
    TRY(pgpu_bundle_create(targets, driver, &options, bundle));
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        /* NOLINTNEXTLINE(*NonNullParamChecker): each has been prepared */
        while (strcmp(winners[first][0].variant.kernel, winners[i][0].variant.kernel) != 0)
            first++;
        TRY(first == i ? pgpu_bundle_add(*bundle, driver, &winners[i][1].variant) : PGPU_OK);
    }
    /* Of two variants for one device and size the last is chosen, so the best go last. */
    for (size_t added = 0; added < count; added++) {
        struct winner *worst = winners[0];
        for (size_t i = 1; i < count; i++)
            worst = winners[i][0].value >= worst->value ? winners[i] : worst;
        worst->value = -INFINITY;
        TRY(error_explain(pgpu_bundle_add(*bundle, driver, &worst->variant),
                          "cannot add the winner on %s", worst->device.name));
    }
    return PGPU_OK;
}

static void add_name(struct strings *names, const char *word)
{
    const size_t length = strcspn(word, "=");
    for (size_t i = 0; i < names->count; i++)
        if (strlen(names->items[i]) == length && string_starts_with(word, names->items[i]))
            return;
    strings_add(names, "%.*s", (int)length, word);
}

static pgpu_status read_names(pgpu_results *const *results, size_t count, struct strings *kernels,
                              struct strings *constants)
{
    for (size_t i = 0; i < count; i++) {
        REQUIRE(results[i]);
        const json_t *metadata = json_object_get(results[i]->document, "metadata");
        const json_t *given = json_object_get(json_object_get(metadata, "problem"), "constants");
        add_name(kernels, json_get_text(metadata, "kernel"));
        for (size_t j = 0; j < json_array_size(given); j++)
            if (json_is_string(json_array_get(given, j)))
                add_name(constants, json_string_value(json_array_get(given, j)));
    }
    return kernels->failed || constants->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status pgpu_results_bundle(pgpu_results *const *results, size_t count,
                                const char *const *targets, const pgpu_driver *driver,
                                const pgpu_compile_options *options, pgpu_bundle **bundle)
{
    REQUIRE_OUTPUT(bundle);
    REQUIRE(results);
    REQUIRE(options);
    pgpu_compile_options chosen;
    TRY(OPTIONS_READ(pgpu_compile_options, options, &chosen));
    chosen.struct_size = sizeof chosen;
    if (count == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "give at least one set of results");
    struct winner(*winners)[2] = calloc(count, sizeof *winners);
    struct strings kernels = {0};
    struct strings constants = {0};
    strings_add_list(&constants, chosen.constants);
    pgpu_status status =
        winners ? read_names(results, count, &kernels, &constants) : FAIL_HOST_MEMORY();
    chosen.kernels = list_count(chosen.kernels) > 0 ? chosen.kernels : strings_list(&kernels);
    chosen.constants = strings_list(&constants);
    for (size_t i = 0; status == PGPU_OK && i < 2 * count; i++)
        status = prepare(results[i / 2], &chosen, i % 2 == 1, &winners[i / 2][i % 2]);
    if (status == PGPU_OK)
        status = make_bundle(winners, count, targets, driver, chosen, bundle);
    for (size_t i = 0; winners && i < 2 * count; i++)
        winner_free(&winners[i / 2][i % 2]);
    free(winners);
    strings_free(&kernels);
    strings_free(&constants);
    if (status != PGPU_OK) {
        pgpu_bundle_release(*bundle);
        *bundle = NULL;
    }
    return status;
}
