/* Serialising an artifact. Bundles store artifacts, so every format version must stay readable. */
#include <stdlib.h>
#include <string.h>

#include "compile/compile.h"

static void put_parameter(const struct parameter *parameter, struct text *wire)
{
    const uint64_t fields[] = {
        parameter->kind,   parameter->type,
        parameter->lanes,  parameter->dimensions,
        parameter->size,   parameter->owner,
        parameter->hidden, parameter->in_opencl | (unsigned)parameter->is_read_too << 1,
        parameter->layout};
    for (size_t i = 0; i < COUNT(fields); i++)
        wire_put(wire, fields[i]);
    wire_put_string(wire, parameter->name ? parameter->name : "");
}

static void put_kernel(const struct compiled_kernel *kernel, struct text *wire)
{
    const pgpu_kernel_properties *properties = &kernel->properties;
    const int64_t figures[] = {properties->registers,      properties->shared_bytes,
                               properties->constant_bytes, properties->local_bytes,
                               properties->max_threads,    properties->parameter_count};
    wire_put_string(wire, kernel->name);
    wire_put_string(wire, kernel->lowered ? kernel->lowered : "");
    wire_put(wire, kernel->checked);
    for (size_t axis = 0; axis < 3; axis++)
        wire_put(wire, kernel->required_block[axis]);
    for (size_t i = 0; i < COUNT(figures); i++)
        wire_put(wire, (uint64_t)figures[i]);
    wire_put(wire, kernel->parameter_count);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        put_parameter(&kernel->parameters[i], wire);
}

void artifact_put(const pgpu_artifact *artifact, struct text *wire)
{
    wire_put(wire, artifact->language);
    wire_put_string(wire, text_string(&artifact->log));
    wire_put_bytes(wire, artifact->code, artifact->code_size);
    wire_put(wire, artifact->kernel_count);
    for (size_t i = 0; i < artifact->kernel_count; i++)
        put_kernel(&artifact->kernels[i], wire);
    wire_put(wire, artifact->takes_tagged_textures);
    wire_put(wire, artifact->constant_count);
    for (size_t i = 0; i < artifact->constant_count; i++)
        put_parameter(&artifact->constants[i], wire);
}

/* Each take function returns false if memory runs out. */
static bool take_parameter(struct wire_reader *reader, uint64_t version, size_t count,
                           struct parameter *parameter)
{
    parameter->kind = (enum parameter_kind)wire_take_up_to(reader, PARAMETER_SURFACE);
    parameter->type = (pgpu_type)wire_take_up_to(reader, PGPU_C128);
    parameter->lanes = (uint32_t)wire_take_up_to(reader, UINT32_MAX);
    parameter->dimensions = (uint32_t)wire_take_up_to(reader, 3);
    parameter->size = wire_take(reader);
    parameter->owner = wire_take_up_to(reader, count - 1);
    parameter->hidden = wire_take(reader);
    const uint64_t opencl = wire_take(reader);
    parameter->in_opencl = opencl & 1;
    parameter->is_read_too = opencl & 2;
    if (version >= 4)
        parameter->layout = (enum texture_layout)wire_take_up_to(reader, TEXTURE_IN_PLACE);
    const char *name = wire_take_bytes(reader, NULL);
    parameter->name = *name ? string_copy(name) : NULL;
    return parameter->name || !*name;
}

/* Checks the invariants of a deserialised parameter that a launch relies on. */
static bool parameter_is_valid(const struct parameter *parameter, const struct parameter *all)
{
    switch (parameter->kind) {
    case PARAMETER_SAMPLER:
    case PARAMETER_MODES:
        return parameter_is_image(&all[parameter->owner]);
    case PARAMETER_CONSTANT:
    case PARAMETER_TEXTURE:
        return parameter->name || !parameter->hidden;
    case PARAMETER_LOCAL:
        return true;
    case PARAMETER_POINTER:
    case PARAMETER_OTHER_IMAGE:
    case PARAMETER_SURFACE:
        return !parameter->hidden;
    default:
        return !parameter->hidden &&
               (parameter->type == PGPU_UNTYPED ||
                parameter->size <=
                    type_size(parameter->type) * (parameter->lanes == 3 ? 4 : parameter->lanes));
    }
}

static bool take_kernel(struct wire_reader *reader, uint64_t version,
                        struct compiled_kernel *kernel)
{
    pgpu_kernel_properties *properties = &kernel->properties;
    int64_t *figures[] = {&properties->registers,      &properties->shared_bytes,
                          &properties->constant_bytes, &properties->local_bytes,
                          &properties->max_threads,    &properties->parameter_count};
    kernel->name = string_copy(wire_take_bytes(reader, NULL));
    kernel->lowered = string_copy(wire_take_bytes(reader, NULL));
    kernel->checked = wire_take(reader);
    for (size_t axis = 0; axis < 3; axis++)
        kernel->required_block[axis] = wire_take(reader);
    for (size_t i = 0; i < COUNT(figures); i++)
        *figures[i] = (int64_t)wire_take(reader);
    const size_t count = wire_take_count(reader);
    kernel->parameters = calloc(count + 1, sizeof *kernel->parameters);
    bool allocated = kernel->name && kernel->lowered && kernel->parameters;
    while (allocated && kernel->parameter_count < count)
        allocated =
            take_parameter(reader, version, count, &kernel->parameters[kernel->parameter_count++]);
    for (size_t i = 0; allocated && i < count; i++)
        reader->failed |= !parameter_is_valid(&kernel->parameters[i], kernel->parameters);
    return allocated;
}

static bool take_constants(struct wire_reader *reader, uint64_t version, pgpu_artifact *artifact)
{
    const size_t count = wire_take_count(reader);
    artifact->constants = calloc(count + 1, sizeof *artifact->constants);
    bool allocated = artifact->constants != NULL;
    while (allocated && artifact->constant_count < count) {
        struct parameter *constant = &artifact->constants[artifact->constant_count++];
        allocated = take_parameter(reader, version, count, constant);
        reader->failed |= !constant->name;
    }
    return allocated;
}

bool artifact_take(struct wire_reader *reader, uint64_t version, pgpu_artifact *artifact)
{
    artifact->language = (pgpu_language)wire_take_up_to(reader, PGPU_LANGUAGE_PORTABLE);
    text_append(&artifact->log, "%s", wire_take_bytes(reader, NULL));
    const char *code = wire_take_bytes(reader, &artifact->code_size);
    artifact->code = malloc(artifact->code_size + 1);
    if (artifact->code)
        memcpy(artifact->code, code, artifact->code_size + 1);
    const size_t count = wire_take_count(reader);
    artifact->kernels = calloc(count + 1, sizeof *artifact->kernels);
    bool allocated = !artifact->log.failed && artifact->code && artifact->kernels;
    while (allocated && artifact->kernel_count < count)
        allocated = take_kernel(reader, version, &artifact->kernels[artifact->kernel_count++]);
    if (!allocated || version < 2)
        return allocated;
    artifact->takes_tagged_textures = wire_take(reader);
    return take_constants(reader, version, artifact);
}
