/* A dispatcher's specialisations, and finding the one for a call. */
#include <stdlib.h>
#include <string.h>

#include "dispatch/dispatch.h"

static void free_specialisation(struct specialisation *entry)
{
    /* The caller may still hold a kernel of the program. */
    if (entry->kernel)
        entry->kernel->program->family_version = NULL;
    pgpu_launch_release(entry->launch);
    pgpu_argument_list_release(entry->list);
    pgpu_kernel_release(entry->kernel);
    os_mutex_destroy(&entry->mutex);
    text_free(&entry->text);
    free(entry);
}

/* The functions from here through `choose` need the dispatcher's mutex. */

static struct specialisation *find_exact(const pgpu_dispatcher *dispatcher,
                                         const struct types *types)
{
    for (size_t i = 0; i < dispatcher->count; i++)
        if (types_equal(&dispatcher->all[i]->types, types))
            return dispatcher->all[i];
    return NULL;
}

static pgpu_status find_or_add(pgpu_dispatcher *dispatcher, const struct types *types,
                               struct specialisation **found)
{
    if ((*found = find_exact(dispatcher, types)))
        return PGPU_OK;
    struct specialisation **all =
        realloc(dispatcher->all, (dispatcher->count + 1) * sizeof(struct specialisation *));
    dispatcher->all = all ? all : dispatcher->all;
    struct specialisation *entry = all ? calloc(1, sizeof *entry) : NULL;
    if (!entry)
        return FAIL_HOST_MEMORY();
    os_mutex_init(&entry->mutex);
    entry->types.count = types->count;
    memcpy(entry->types.parameters, types->parameters, types->count * sizeof *types->parameters);
    types_spell(types, &entry->text);
    if (entry->text.failed) {
        free_specialisation(entry);
        return FAIL_HOST_MEMORY();
    }
    entry->shown.signature =
        (pgpu_signature){entry->text.data, entry->types.parameters, types->count};
    *found = all[dispatcher->count++] = entry;
    return PGPU_OK;
}

static struct choice **bucket_of(const pgpu_dispatcher *dispatcher, uint64_t hash)
{
    return &dispatcher->choices[hash & (dispatcher->bucket_count - 1)];
}

static bool grow_choices(pgpu_dispatcher *dispatcher)
{
    struct choice **old = dispatcher->choices;
    const size_t old_count = old ? dispatcher->bucket_count : 0;
    const size_t count = old_count > 0 ? 4 * old_count : 16;
    struct choice **buckets = calloc(count, sizeof(struct choice *));
    if (!buckets)
        return false;
    dispatcher->choices = buckets;
    dispatcher->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        for (struct choice *choice = old[i], *next; choice; choice = next) {
            next = choice->next;
            choice->next = *bucket_of(dispatcher, choice->hash);
            *bucket_of(dispatcher, choice->hash) = choice;
        }
    }
    free(old);
    return true;
}

struct key {
    size_t size;
    unsigned char bytes[MAX_PARAMETERS * (sizeof(pgpu_parameter) + sizeof(uint16_t))];
};

static bool has_key(const struct choice *choice, const struct key *key)
{
    return choice->size == key->size && memcmp(choice->key, key->bytes, key->size) == 0;
}

static pgpu_status choose(pgpu_dispatcher *dispatcher, const struct key *key,
                          const struct types *types, const pgpu_argument *arguments,
                          struct choice **choice)
{
    const uint64_t hash = hash_bytes(key->bytes, key->size);
    struct specialisation *chosen;
    for (*choice = dispatcher->choices ? *bucket_of(dispatcher, hash) : NULL; *choice;
         *choice = (*choice)->next)
        if ((*choice)->hash == hash && has_key(*choice, key))
            return PGPU_OK;
    TRY(dispatcher->closed ? choose_signature(dispatcher, types, arguments, &chosen)
                           : find_or_add(dispatcher, types, &chosen));
    if (2 * dispatcher->choice_count < dispatcher->bucket_count || grow_choices(dispatcher))
        *choice = malloc(sizeof **choice + key->size);
    if (!*choice)
        return FAIL_HOST_MEMORY();
    **choice = (struct choice){*bucket_of(dispatcher, hash), hash, chosen, key->size};
    memcpy((*choice)->key, key->bytes, key->size);
    *bucket_of(dispatcher, hash) = *choice;
    dispatcher->choice_count++;
    return PGPU_OK;
}

/* Sets the shared constants and textures on a specialisation, then marks it as compiled. */
static pgpu_status publish(pgpu_dispatcher *dispatcher, struct specialisation *entry)
{
    os_lock(&dispatcher->named_mutex);
    const pgpu_status status = named_give_shared(dispatcher, entry->shown.program);
    if (status == PGPU_OK) {
        os_lock(&dispatcher->mutex);
        size_t place = dispatcher->compiled_count;
        while (dispatcher->all[place] != entry)
            place++;
        dispatcher->all[place] = dispatcher->all[dispatcher->compiled_count];
        dispatcher->all[dispatcher->compiled_count++] = entry;
        os_unlock(&dispatcher->mutex);
        entry->compiled = true;
    }
    os_unlock(&dispatcher->named_mutex);
    return error_explain(status, "for %s", entry->shown.signature.text);
}

/* Compiles under the specialisation's own mutex only, so others can compile in parallel. */
static pgpu_status compile(pgpu_dispatcher *dispatcher, struct specialisation *entry)
{
    if (entry->compiled)
        return PGPU_OK;
    os_lock(&entry->mutex);
    pgpu_status status = entry->kernel ? PGPU_OK : specialisation_compile(dispatcher, entry);
    if (status == PGPU_OK && !entry->compiled)
        status = publish(dispatcher, entry);
    os_unlock(&entry->mutex);
    return status;
}

pgpu_status dispatcher_resolve(pgpu_dispatcher *dispatcher, const pgpu_argument *arguments,
                               size_t count, struct specialisation **specialisation)
{
    struct types types;
    struct key key;
    TRY(device_check(dispatcher->device));
    TRY(types_of_arguments(arguments, count, &types));
    key.size = count * sizeof *types.parameters;
    memcpy(key.bytes, types.parameters, key.size);
    /* Whether a number can be narrowed depends on its value. */
    for (size_t i = 0; dispatcher->closed && i < count; i++, key.size += sizeof(uint16_t))
        memcpy(key.bytes + key.size, &(uint16_t){value_fits(&arguments[i])}, sizeof(uint16_t));

    struct choice *choice = dispatcher->latest;
    if (!choice || !has_key(choice, &key)) {
        os_lock(&dispatcher->mutex);
        const pgpu_status status = choose(dispatcher, &key, &types, arguments, &choice);
        os_unlock(&dispatcher->mutex);
        TRY(status);
        atomic_store_explicit(&dispatcher->latest, choice, memory_order_release);
    }
    *specialisation = choice->specialisation;
    return compile(dispatcher, *specialisation);
}

static pgpu_status allocate(pgpu_device *device, pgpu_dispatcher **dispatcher)
{
    *dispatcher = calloc(1, sizeof **dispatcher);
    if (!*dispatcher)
        return FAIL_HOST_MEMORY();
    (*dispatcher)->references = 1;
    (*dispatcher)->device = device_retain(device);
    os_mutex_init(&(*dispatcher)->mutex);
    os_mutex_init(&(*dispatcher)->named_mutex);
    return PGPU_OK;
}

static pgpu_status keep_recipe(pgpu_dispatcher *dispatcher, const pgpu_compile_options *given)
{
    pgpu_compile_options options;
    const pgpu_source *source;
    TRY(request_read_options(given, &options));
    if (!options.kernels || !options.kernels[0] || options.kernels[1])
        return FAIL(PGPU_BAD_ARGUMENT, "a dispatcher has exactly one kernel");
    TRY(source_choose(dispatcher->device->connection.backend, &options, &source,
                      &dispatcher->language));
    if (backend_rank(dispatcher->device->connection.backend, dispatcher->language) < 0)
        TRY(device_check_spirv(&dispatcher->device->info));
    options.source = *source;
    options.alternative_count = 0;
    TRY(recipe_freeze(&options, &dispatcher->recipe_bytes));
    const struct text *bytes = &dispatcher->recipe_bytes;
    struct wire_reader reader = {bytes->data, bytes->data + bytes->size, false};
    return recipe_take(&reader, STORED_VERSION, &dispatcher->recipe) ? PGPU_OK : FAIL_HOST_MEMORY();
}

static pgpu_status initialise(pgpu_dispatcher *dispatcher, const pgpu_dispatcher_options *options)
{
    TRY(options_check_reserved(options->reserved));
    REQUIRE(options->compile);
    if (options->signature_count > 0)
        REQUIRE(options->signatures);
    TRY(keep_recipe(dispatcher, options->compile));
    TRY(dispatcher_read_names(dispatcher, options->names));
    dispatcher->closed = options->signature_count > 0;
    for (size_t i = 0; i < options->signature_count; i++) {
        struct types types;
        struct specialisation *entry;
        TRY(types_of_signature(&options->signatures[i], &types));
        TRY(find_or_add(dispatcher, &types, &entry));
    }
    for (size_t i = 0; i < dispatcher->count; i++)
        TRY(compile(dispatcher, dispatcher->all[i]));
    return PGPU_OK;
}

pgpu_status pgpu_dispatcher_create(pgpu_device *device, const pgpu_dispatcher_options *options,
                                   pgpu_dispatcher **dispatcher)
{
    REQUIRE_OUTPUT(dispatcher);
    REQUIRE(device);
    REQUIRE(options);
    pgpu_dispatcher_options chosen;
    pgpu_dispatcher *made;
    TRY(OPTIONS_READ(pgpu_dispatcher_options, options, &chosen));
    TRY(device_check(device));
    TRY(allocate(device, &made));
    const pgpu_status status = initialise(made, &chosen);
    if (status == PGPU_OK)
        *dispatcher = made;
    else
        pgpu_dispatcher_release(made);
    return status;
}

void pgpu_dispatcher_release(pgpu_dispatcher *dispatcher)
{
    for (pgpu_dispatcher *parent; dispatcher && drop_reference(&dispatcher->references);
         dispatcher = parent) {
        parent = dispatcher->parent;
        for (size_t i = 0; !parent && i < dispatcher->count; i++)
            free_specialisation(dispatcher->all[i]);
        for (size_t i = 0; i < dispatcher->bucket_count; i++)
            for (struct choice *choice = dispatcher->choices[i], *next; choice; choice = next) {
                next = choice->next;
                free(choice);
            }
        free(dispatcher->all);
        free(dispatcher->choices);
        recipe_clear(&dispatcher->recipe);
        text_free(&dispatcher->recipe_bytes);
        strings_free(&dispatcher->type_names);
        strings_free(&dispatcher->array_names);
        named_free_shared(dispatcher);
        os_mutex_destroy(&dispatcher->named_mutex);
        os_mutex_destroy(&dispatcher->mutex);
        pgpu_device_release(dispatcher->device);
        free(dispatcher);
    }
}

pgpu_status pgpu_dispatcher_resolve(pgpu_dispatcher *dispatcher, const pgpu_argument *arguments,
                                    size_t count, const pgpu_specialisation **specialisation)
{
    REQUIRE_OUTPUT(specialisation);
    REQUIRE(dispatcher);
    struct specialisation *entry;
    pgpu_argument resolved[MAX_PARAMETERS];
    TRY(dispatcher_resolve(dispatcher, weak_resolve(dispatcher, arguments, count, resolved), count,
                           &entry));
    *specialisation = &entry->shown;
    return PGPU_OK;
}

pgpu_status pgpu_dispatcher_find(pgpu_dispatcher *dispatcher, const pgpu_signature *signature,
                                 const pgpu_specialisation **specialisation)
{
    REQUIRE_OUTPUT(specialisation);
    REQUIRE(dispatcher);
    REQUIRE(signature);
    struct types types;
    TRY(device_check(dispatcher->device));
    TRY(types_of_signature(signature, &types));
    os_lock(&dispatcher->mutex);
    struct specialisation *entry = dispatcher->closed ? find_exact(dispatcher, &types) : NULL;
    pgpu_status status = dispatcher->closed ? PGPU_OK : find_or_add(dispatcher, &types, &entry);
    os_unlock(&dispatcher->mutex);
    TRY(status);
    if (!entry) {
        struct text spelt = {0};
        types_spell(&types, &spelt);
        status = FAIL(PGPU_NOT_FOUND, "%s is not among the dispatcher's signatures",
                      text_string(&spelt));
        text_free(&spelt);
        return status;
    }
    TRY(compile(dispatcher, entry));
    *specialisation = &entry->shown;
    return PGPU_OK;
}

size_t pgpu_dispatcher_count(pgpu_dispatcher *dispatcher)
{
    if (!dispatcher || !device_is_in_this_process(dispatcher->device))
        return 0;
    os_lock(&dispatcher->mutex);
    const size_t count = dispatcher->compiled_count;
    os_unlock(&dispatcher->mutex);
    return count;
}

const pgpu_specialisation *pgpu_dispatcher_get(pgpu_dispatcher *dispatcher, size_t index)
{
    if (index >= pgpu_dispatcher_count(dispatcher))
        return NULL;
    os_lock(&dispatcher->mutex);
    const pgpu_specialisation *shown = &dispatcher->all[index]->shown;
    os_unlock(&dispatcher->mutex);
    return shown;
}

bool pgpu_dispatcher_is_pinned(const pgpu_dispatcher *dispatcher)
{
    return dispatcher && dispatcher->closed && dispatcher->count == 1;
}

pgpu_status pgpu_dispatcher_specialise(pgpu_dispatcher *dispatcher, const pgpu_argument *arguments,
                                       size_t count, pgpu_dispatcher **pinned)
{
    REQUIRE_OUTPUT(pinned);
    REQUIRE(dispatcher);
    struct specialisation *entry;
    pgpu_dispatcher *made;
    if (pgpu_dispatcher_is_pinned(dispatcher))
        return FAIL(PGPU_BAD_ARGUMENT, "the dispatcher is pinned to %s already",
                    dispatcher->all[0]->text.data);
    pgpu_argument resolved[MAX_PARAMETERS];
    TRY(dispatcher_resolve(dispatcher, weak_resolve(dispatcher, arguments, count, resolved), count,
                           &entry));
    TRY(allocate(dispatcher->device, &made));
    made->all = malloc(sizeof(struct specialisation *));
    if (!made->all) {
        pgpu_dispatcher_release(made);
        return FAIL_HOST_MEMORY();
    }
    retain(&dispatcher->references);
    made->parent = dispatcher;
    made->closed = true;
    made->all[0] = entry;
    made->count = made->compiled_count = 1;
    *pinned = made;
    return PGPU_OK;
}
