/* The constants and textures that are bound to a program by name. */
#include <stdlib.h>
#include <string.h>

#include "launch/launches.h"
#include "launch/numbers.h"

struct binding **program_find_named(pgpu_program *program, const char *name)
{
    for (size_t i = 0; i < program->named_count; i++)
        if (strcmp(program->named[i]->bytes, name) == 0)
            return &program->named[i];
    return NULL;
}

static void note_change(pgpu_program *program)
{
    program->version++;
    if (program->family_version)
        ++*program->family_version;
}

/* The caller holds the program's mutex. Leaves in `*binding` whichever of the old and the new
 * binding is not kept, for the caller to release. */
static pgpu_status bind_named(pgpu_program *program, struct binding **binding, const void *host,
                              uint64_t size, pgpu_stream *stream)
{
    /* The array grows first, so that nothing can fail once the device has the new value. */
    struct binding **named =
        realloc(program->named, (program->named_count + 1) * sizeof(struct binding *));
    if (!named)
        return FAIL_HOST_MEMORY();
    program->named = named;

    pgpu_device *device = program->device;
    struct binding *fresh = *binding;
    struct binding **slot = program_find_named(program, fresh->bytes);
    const bool in_place = !fresh->texture && slot && !(*slot)->texture && size <= (*slot)->size;
    /* Runs that are enqueued already must see the old value, on whichever stream they are. */
    TRY(use_await_elsewhere(&program->use, stream));
    TRY(stream_await_turn(stream));
    TRY(stream_wait_after(
        stream, fresh->texture ? BACKEND_TRY(device, copy_texture_memory, program, fresh, stream)
                               : BACKEND_TRY(device, copy_constant_memory, program,
                                             in_place ? *slot : fresh, host, size, stream)));
    if (in_place && fresh->is_given && !(*slot)->is_given) {
        (*slot)->is_given = true;
        note_change(program);
    } else if (!in_place) {
        *binding = slot ? *slot : NULL;
        *(slot ? slot : &named[program->named_count++]) = fresh;
        note_change(program);
    }
    return PGPU_OK;
}

struct named_value {
    pgpu_texture *texture; /* or NULL for a constant */
    const void *host;
    uint64_t size;
    bool is_given;
};

static pgpu_status copy_named(pgpu_program *program, const char *name, struct named_value value,
                              pgpu_stream *stream)
{
    struct binding *binding;
    TRY(stream_choose(program->device, &stream));
    TRY(binding_create_named(program->device, name, value.texture, &binding));
    binding->is_given = value.is_given;
    os_lock(&program->mutex);
    pgpu_status status = bind_named(program, &binding, value.host, value.size, stream);
    os_unlock(&program->mutex);
    binding_release(binding);
    return status;
}

pgpu_status program_create_declared_constants(pgpu_program *program)
{
    for (size_t i = 0; i < program->artifact.kernel_count; i++) {
        const struct compiled_kernel *kernel = &program->artifact.kernels[i];
        for (size_t j = 0; j < kernel->parameter_count; j++) {
            const struct parameter *parameter = &kernel->parameters[j];
            if (parameter->kind == PARAMETER_CONSTANT && parameter->hidden)
                TRY(copy_named(program, parameter->name, (struct named_value){0}, NULL));
        }
    }
    return PGPU_OK;
}

/* Finds whether the program declares `name`, by copying zero bytes to it. */
static pgpu_status look_up(pgpu_program *program, const char *name, bool *found)
{
    pgpu_device *device = program->device;
    struct binding *probe;
    struct saved_error earlier;
    TRY(binding_create_named(device, name, NULL, &probe));
    error_save(&earlier);
    const pgpu_status status =
        BACKEND_TRY(device, copy_constant_memory, program, probe, NULL, 0, &device->stream);
    binding_release(probe);
    *found = status == PGPU_OK;
    return error_restore_unless(status == PGPU_NOT_FOUND ? PGPU_OK : status, &earlier);
}

pgpu_status program_lacks_named(pgpu_program *program, const char *name, bool *lacks)
{
    os_lock(&program->mutex);
    struct binding **slot = program_find_named(program, name);
    *lacks = slot && !(*slot)->is_given;
    const pgpu_status status = slot ? PGPU_OK : look_up(program, name, lacks);
    os_unlock(&program->mutex);
    return status;
}

pgpu_status pgpu_copy_constant_memory(pgpu_program *program, const char *name, const void *host,
                                      uint64_t size, pgpu_stream *stream)
{
    REQUIRE(program);
    REQUIRE(name);
    if (size > 0)
        REQUIRE(host);
    return copy_named(program, name, (struct named_value){NULL, host, size, true}, stream);
}

pgpu_status pgpu_program_read_variable(pgpu_program *program, const char *name, void *host,
                                       uint64_t size, pgpu_stream *stream)
{
    REQUIRE(program);
    REQUIRE(name);
    if (size > 0)
        REQUIRE(host);
    pgpu_device *device = program->device;
    TRY(stream_choose(device, &stream));
    TRY(stream_await_turn(stream));
    os_lock(&program->mutex);
    pgpu_status status = use_await_elsewhere(&program->use, stream);
    if (status == PGPU_OK)
        status = stream_wait_after(
            stream, BACKEND_TRY(device, read_variable, program, name, host, size, stream));
    os_unlock(&program->mutex);
    return status;
}

pgpu_status constant_locate(const pgpu_array *values, const void **host, uint64_t *size)
{
    pgpu_rows place;
    if (values->buffer)
        return FAIL(PGPU_BAD_ARGUMENT, "the values of a constant must be on the host");
    TRY(array_locate(values, NULL, &place, size));
    *host = place.host;
    return PGPU_OK;
}

static pgpu_status find_type(pgpu_program *program, const char *name,
                             const struct parameter **constant)
{
    bool is_declared = true;
    if ((*constant = artifact_find_constant(&program->artifact, name)))
        return PGPU_OK;
    os_lock(&program->mutex);
    const pgpu_status status =
        program_find_named(program, name) ? PGPU_OK : look_up(program, name, &is_declared);
    os_unlock(&program->mutex);
    TRY(status);
    return is_declared ? FAIL(PGPU_BAD_ARGUMENT, "its type is not known: list it in `constants` "
                                                 "among the compile options, or give plain bytes")
                       : FAIL(PGPU_NOT_FOUND, "the program has no such constant");
}

static pgpu_status convert(const pgpu_array *values, const char *host, uint64_t size,
                           pgpu_type type, struct text *converted)
{
    if (type == PGPU_UNTYPED)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "it does not hold numbers, so the values need a type of their own");
    for (uint64_t at = 0; at < size; at += pgpu_type_size(values->type)) {
        const pgpu_argument one = pgpu_argument_value(host + at, values->type, 1);
        char made[sizeof one.value];
        if (!value_adapt(&one, type, made)) {
            struct text shown = {0};
            value_describe(&one, &shown);
            error_record(PGPU_BAD_ARGUMENT, "the %s value %s does not fit %s",
                         pgpu_type_name(values->type), text_string(&shown), pgpu_type_name(type));
            text_free(&shown);
            return PGPU_BAD_ARGUMENT;
        }
        text_append_bytes(converted, made, pgpu_type_size(type));
    }
    return converted->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status check_type(const pgpu_program *program, const struct parameter *constant,
                              const pgpu_array *values, const void *host, uint64_t size)
{
    if (!parameter_takes_array(constant, values->type))
        return FAIL(PGPU_BAD_ARGUMENT, "it holds %s, but the values are %s",
                    pgpu_type_name(constant->type), pgpu_type_name(values->type));
    const struct binding given = {.device = program->device,
                                  .kind = PGPU_ARGUMENT_IN,
                                  .type = values->type,
                                  .size = size,
                                  .innermost = innermost_of(values)};
    return contents_check(&given, size == element_size_of(values) ? host : NULL, constant);
}

pgpu_status pgpu_program_set_constant(pgpu_program *program, const char *name,
                                      const pgpu_array *values, pgpu_stream *stream)
{
    REQUIRE(program);
    REQUIRE(name);
    REQUIRE(values);
    const void *host = NULL;
    uint64_t size = 0;
    pgpu_array typed = *values;
    const struct parameter *constant = NULL;
    struct text converted = {0};
    TRY(device_check(program->device));
    pgpu_status status = constant_locate(values, &host, &size);
    if (status == PGPU_OK && typed.type != PGPU_UNTYPED)
        status = find_type(program, name, &constant);
    if (constant && (typed.flags & PGPU_ARRAY_WEAK)) {
        status = convert(values, host, size, constant->type, &converted);
        typed.type = constant->type;
        host = converted.data;
        size = converted.size;
    }
    if (constant && status == PGPU_OK)
        status = check_type(program, constant, &typed, host, size);
    status = status == PGPU_OK ? pgpu_copy_constant_memory(program, name, host, size, stream)
                               : error_explain(status, "the constant '%s'", name);
    text_free(&converted);
    return status;
}

pgpu_status pgpu_program_bind_texture(pgpu_program *program, const char *name,
                                      pgpu_texture *texture, pgpu_stream *stream)
{
    REQUIRE(program);
    REQUIRE(name);
    REQUIRE(texture);
    return copy_named(program, name, (struct named_value){texture, .is_given = true}, stream);
}

pgpu_status pgpu_copy_texture_memory(pgpu_program *program, const char *name,
                                     const pgpu_array *texels, const pgpu_texture_options *options,
                                     pgpu_stream *stream)
{
    REQUIRE(program);
    REQUIRE(name);
    pgpu_texture *texture;
    TRY(error_explain(pgpu_texture_create(program->device, texels, options, stream, &texture),
                      "texture '%s'", name));
    pgpu_status status = pgpu_program_bind_texture(program, name, texture, stream);
    pgpu_texture_release(texture);
    return status;
}
