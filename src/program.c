/* A loaded program, and the constants and textures that are bound to it by name. */
#include <stdlib.h>
#include <string.h>

#include "front.h"

/* A constant that its source declares starts out as zeros, as a module's variable does. */
static pgpu_status create_declared_constants(pgpu_program *program)
{
    for (size_t i = 0; i < program->artifact.kernel_count; i++) {
        const struct compiled_kernel *kernel = &program->artifact.kernels[i];
        for (size_t j = 0; j < kernel->parameter_count; j++) {
            const struct parameter *parameter = &kernel->parameters[j];
            if (parameter->kind == PARAMETER_CONSTANT && parameter->hidden)
                TRY(pgpu_copy_constant_memory(program, parameter->name, NULL, 0, NULL));
        }
    }
    return PGPU_OK;
}

/* An earlier try may have left it half made. */
static pgpu_status ask_driver(void *object)
{
    pgpu_program *program = object;
    if (program->native.pointer)
        program->device->vtable->unload(program);
    program->native.pointer = NULL;
    return program->device->vtable->load(program);
}

static pgpu_status load(pgpu_program *program)
{
    pgpu_device *device = program->device;
    program->kernels = calloc(program->artifact.kernel_count, sizeof *program->kernels);
    if (!program->kernels)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < program->artifact.kernel_count; i++)
        program->kernels[i] =
            (pgpu_kernel){.program = program, .compiled = &program->artifact.kernels[i]};
    const pgpu_status status = memory_try(device, ask_driver, program);
    TRY(status == PGPU_COMPILE_FAILED ? simulation_explain(&device->connection, status) : status);
    return create_declared_constants(program);
}

pgpu_status program_create(pgpu_device *device, pgpu_artifact *artifact, pgpu_program **program)
{
    pgpu_program *made = calloc(1, sizeof *made);
    if (!made) {
        BACKEND_DESTROY(device, unload, (&(pgpu_program){.device = device, .artifact = *artifact}));
        artifact_clear(artifact);
        return FAIL_HOST_MEMORY();
    }
    made->references = 1;
    made->device = device_retain(device);
    made->artifact = *artifact;
    os_mutex_init(&made->mutex);
    const pgpu_status status = load(made);
    if (status == PGPU_OK)
        *program = made;
    else
        pgpu_program_release(made);
    return status;
}

static pgpu_status build(pgpu_device *device, const pgpu_compile_options *options, bool *cached,
                         pgpu_program **program)
{
    const struct target target = {&device->connection, device, device->info.architecture};
    pgpu_program unmade = {.device = device};
    const pgpu_status status = simulation_of(&device->connection)
                                   ? simulation_compile(&target, options, &unmade.artifact)
                                   : artifact_compile(&target, options, &unmade.artifact);
    *cached = unmade.artifact.cached;
    if (status == PGPU_OK)
        return program_create(device, &unmade.artifact, program);
    BACKEND_DESTROY(device, unload, &unmade);
    artifact_clear(&unmade.artifact);
    return device_watch(device, status);
}

pgpu_status program_compile(pgpu_device *device, pgpu_compile_options options,
                            pgpu_program **program)
{
    struct saved_error earlier;
    bool cached;
    TRY(device_check(device));
    error_save(&earlier);
    pgpu_status status = build(device, &options, &cached, program);
    /* A driver may refuse code that it once made. */
    if (cached && is_refusal(status)) {
        options.flags |= COMPILE_REFRESH;
        status = build(device, &options, &cached, program);
    }
    return error_restore_unless(status, &earlier);
}

pgpu_status pgpu_compile(pgpu_device *device, const pgpu_compile_options *options,
                         pgpu_program **program)
{
    REQUIRE_OUTPUT(program);
    REQUIRE(device);
    REQUIRE(options);
    pgpu_compile_options chosen;
    TRY(request_read_options(options, &chosen));
    return program_compile(device, chosen, program);
}

bool pgpu_program_is_cached(const pgpu_program *program)
{
    return program && program->artifact.cached;
}

void pgpu_program_release(pgpu_program *program)
{
    if (!program || !let_go(&program->references))
        return;
    if (program->native.pointer)
        device_drain(program->device);
    for (size_t i = 0; i < program->named_count; i++)
        binding_release(program->named[i]);
    BACKEND_DESTROY(program->device, unload, program);
    artifact_clear(&program->artifact);
    os_mutex_destroy(&program->mutex);
    pgpu_device_release(program->device);
    free(program->named);
    free(program->kernels);
    free(program);
}

const char *pgpu_program_log(const pgpu_program *program)
{
    return program ? text_string(&program->artifact.log) : "";
}

struct binding **program_find_named(pgpu_program *program, const char *name)
{
    for (size_t i = 0; i < program->named_count; i++)
        if (strcmp(program->named[i]->bytes, name) == 0)
            return &program->named[i];
    return NULL;
}

/* Runs with the mutex held. Leaves in `*binding` whichever of the old and the new is not kept. */
static pgpu_status bind_named(pgpu_program *program, struct binding **binding, const void *host,
                              uint64_t size, pgpu_stream *stream)
{
    /* Room comes first, so that nothing can fail once the device has the new value. */
    struct binding **named =
        realloc(program->named, (program->named_count + 1) * sizeof(struct binding *));
    if (!named)
        return FAIL_HOST_MEMORY();
    program->named = named;

    pgpu_device *device = program->device;
    struct binding *fresh = *binding;
    struct binding **slot = program_find_named(program, fresh->bytes);
    if (fresh->texture)
        TRY(stream_settle(stream,
                          BACKEND_TRY(device, copy_texture_memory, program, fresh, stream)));
    else if (slot && !(*slot)->texture && size <= (*slot)->size)
        return stream_settle(
            stream, BACKEND_TRY(device, copy_constant_memory, program, *slot, host, size, stream));
    else
        TRY(stream_settle(
            stream, BACKEND_TRY(device, copy_constant_memory, program, fresh, host, size, stream)));

    *binding = slot ? *slot : NULL;
    *(slot ? slot : &named[program->named_count++]) = fresh;
    program->version++;
    return PGPU_OK;
}

static pgpu_status copy_named(pgpu_program *program, const char *name, pgpu_texture *texture,
                              const void *host, uint64_t size, pgpu_stream *stream)
{
    struct binding *binding;
    TRY(stream_choose(program->device, &stream));
    TRY(binding_create_named(program->device, name, texture, &binding));
    os_lock(&program->mutex);
    pgpu_status status = bind_named(program, &binding, host, size, stream);
    os_unlock(&program->mutex);
    binding_release(binding);
    return status;
}

pgpu_status pgpu_copy_constant_memory(pgpu_program *program, const char *name, const void *host,
                                      uint64_t size, pgpu_stream *stream)
{
    REQUIRE(program);
    REQUIRE(name);
    if (size > 0)
        REQUIRE(host);
    return copy_named(program, name, NULL, host, size, stream);
}

pgpu_status pgpu_program_bind_texture(pgpu_program *program, const char *name,
                                      pgpu_texture *texture, pgpu_stream *stream)
{
    REQUIRE(program);
    REQUIRE(name);
    REQUIRE(texture);
    return copy_named(program, name, texture, NULL, 0, stream);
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
