/* A dispatcher's constants and textures. Each specialisation is a separate program, so every value
 * is set on all of them, and kept for those that are compiled later. */
#include <stdlib.h>
#include <string.h>

#include "dispatch/dispatch.h"

static void free_value(struct shared_value *value)
{
    if (!value)
        return;
    pgpu_texture_release(value->texture);
    text_free(&value->bytes);
    free(value);
}

void named_free_shared(pgpu_dispatcher *dispatcher)
{
    for (struct shared_value *next; dispatcher->shared; dispatcher->shared = next) {
        next = dispatcher->shared->next;
        free_value(dispatcher->shared);
    }
}

static pgpu_status set_value(const struct shared_value *value, pgpu_program *program,
                             pgpu_stream *stream)
{
    if (value->texture)
        return pgpu_program_bind_texture(program, value->name, value->texture, stream);
    return pgpu_program_set_constant(program, value->name, &value->values, stream);
}

/* Sets a value on a program, along with the tail left by earlier, longer values of that name. */
static pgpu_status set_value_with_tail(const struct shared_value *value, pgpu_program *program)
{
    uint64_t size = 0;
    TRY(value->texture ? PGPU_OK : pgpu_array_size(&value->values, &size));
    if (value->bytes.size > size)
        TRY(pgpu_copy_constant_memory(program, value->name, value->bytes.data, value->bytes.size,
                                      NULL));
    return set_value(value, program, NULL);
}

pgpu_status named_give_shared(pgpu_dispatcher *dispatcher, pgpu_program *program)
{
    for (struct shared_value *value = dispatcher->shared; value; value = value->next) {
        const pgpu_status status = set_value_with_tail(value, program);
        value->was_refused |= status == PGPU_BAD_ARGUMENT;
        TRY(status);
    }
    program->family_version = &dispatcher->named_version;
    return PGPU_OK;
}

/* If one specialisation refuses the value, those before it get the old one back. */
static pgpu_status set_on_all(pgpu_dispatcher *dispatcher, const struct shared_value *value,
                              const struct shared_value *old, pgpu_stream *stream)
{
    const pgpu_specialisation *specialisation;
    for (size_t i = 0; (specialisation = pgpu_dispatcher_get(dispatcher, i)); i++) {
        const pgpu_status status = set_value(value, specialisation->program, stream);
        if (status == PGPU_OK)
            continue;
        error_mute();
        while (old && i-- > 0)
            (void)set_value_with_tail(old, pgpu_dispatcher_get(dispatcher, i)->program);
        error_unmute();
        return error_explain(status, "for %s", specialisation->signature.text);
    }
    return PGPU_OK;
}

/* Stores `*value` in place of any value of its name. On return `*value` is the one to free: the old
 * value on success, and otherwise the new. named_mutex must be held. */
static pgpu_status replace(pgpu_dispatcher *dispatcher, struct shared_value **value,
                           pgpu_stream *stream)
{
    struct shared_value *fresh = *value;
    struct shared_value **link = &dispatcher->shared;
    while (*link && strcmp((*link)->name, fresh->name) != 0)
        link = &(*link)->next;
    struct shared_value *old = *link;
    const size_t size = fresh->bytes.size;
    if (old && !fresh->texture && !old->was_refused && old->values.type == fresh->values.type &&
        old->bytes.size > size)
        text_append_bytes(&fresh->bytes, old->bytes.data + size, old->bytes.size - size);
    if (fresh->bytes.failed)
        return FAIL_HOST_MEMORY();
    fresh->values.host = fresh->bytes.data;
    TRY(set_on_all(dispatcher, fresh, old, stream));
    fresh->next = old ? old->next : NULL;
    *link = fresh;
    *value = old;
    return PGPU_OK;
}

/* One of `values` and `texture` is NULL. */
static pgpu_status share(pgpu_dispatcher *dispatcher, const char *name, const pgpu_array *values,
                         pgpu_texture *texture, pgpu_stream *stream)
{
    const void *host = NULL;
    uint64_t size = 0;
    TRY(stream_choose(dispatcher->device, &stream));
    TRY(values ? constant_locate(values, &host, &size) : PGPU_OK);
    if (texture && texture->device != dispatcher->device)
        return device_refuse_other(dispatcher->device, "texture", texture->device);
    struct shared_value *value = calloc(1, sizeof *value + strlen(name) + 1);
    if (!value)
        return FAIL_HOST_MEMORY();
    memcpy(value->name, name, strlen(name) + 1);
    if (values) {
        value->values = *values;
        value->values.offset = 0;
        value->values.flags &= ~(uint32_t)PGPU_ARRAY_WEAK;
        text_append_bytes(&value->bytes, host, size);
    } else {
        retain(&texture->references);
        value->texture = texture;
    }
    os_lock(&dispatcher->named_mutex);
    const pgpu_status status = replace(dispatcher, &value, stream);
    os_unlock(&dispatcher->named_mutex);
    free_value(value);
    return status;
}

pgpu_status pgpu_dispatcher_set_constant(pgpu_dispatcher *dispatcher, const char *name,
                                         const pgpu_array *values, pgpu_stream *stream)
{
    REQUIRE(dispatcher);
    REQUIRE(name);
    REQUIRE(values);
    return share(root_of(dispatcher), name, values, NULL, stream);
}

pgpu_status pgpu_dispatcher_bind_texture(pgpu_dispatcher *dispatcher, const char *name,
                                         pgpu_texture *texture, pgpu_stream *stream)
{
    REQUIRE(dispatcher);
    REQUIRE(name);
    REQUIRE(texture);
    return share(root_of(dispatcher), name, NULL, texture, stream);
}

static pgpu_status check_has_names_of(const pgpu_specialisation *specialisation,
                                      const pgpu_specialisation *other)
{
    struct strings names = {0};
    os_lock(&other->program->mutex);
    for (size_t i = 0; i < other->program->named_count; i++)
        if (other->program->named[i]->is_given)
            strings_add(&names, "%s", other->program->named[i]->bytes);
    os_unlock(&other->program->mutex);
    pgpu_status status = names.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    for (size_t i = 0; i < names.count && status == PGPU_OK; i++) {
        bool lacks = false;
        status = program_lacks_named(specialisation->program, names.items[i], &lacks);
        if (status == PGPU_OK && lacks)
            status = FAIL(PGPU_BAD_ARGUMENT,
                          "'%s' was given to the specialisation for %s, but not to the one for %s; "
                          "pgpu_dispatcher_set_constant and pgpu_dispatcher_bind_texture reach all",
                          names.items[i], other->signature.text, specialisation->signature.text);
    }
    strings_free(&names);
    return status;
}

pgpu_status named_check(pgpu_dispatcher *dispatcher, struct specialisation *specialisation)
{
    const pgpu_specialisation *other;
    pgpu_status status = PGPU_OK;
    os_lock(&dispatcher->named_mutex);
    const uint_fast64_t version = dispatcher->named_version;
    for (size_t i = 0; status == PGPU_OK && (other = pgpu_dispatcher_get(dispatcher, i)); i++)
        status = other == &specialisation->shown
                     ? PGPU_OK
                     : check_has_names_of(&specialisation->shown, other);
    if (status == PGPU_OK)
        specialisation->checked_version = version;
    os_unlock(&dispatcher->named_mutex);
    return status;
}
