/* An artifact as bytes. Bundles hold these, so every version stays readable. */
#include <stdlib.h>
#include <string.h>

#include "compile/compile.h"

static void put_parameter(const struct parameter *one, struct text *wire)
{
    const uint64_t fields[] = {one->kind, one->type,  one->lanes,  one->dimensions,
                               one->size, one->owner, one->hidden, one->carrier};
    for (size_t i = 0; i < COUNT(fields); i++)
        wire_put(wire, fields[i]);
    wire_put_string(wire, one->name ? one->name : "");
}

static void put_kernel(const struct compiled_kernel *kernel, struct text *wire)
{
    const pgpu_kernel_properties *it = &kernel->properties;
    const int64_t figures[] = {it->registers,   it->shared_bytes, it->constant_bytes,
                               it->local_bytes, it->max_threads,  it->parameter_count};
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

/* These return false if memory runs out. */
static bool take_parameter(struct wire_reader *reader, size_t count, struct parameter *one)
{
    one->kind = (enum parameter_kind)wire_take_up_to(reader, PARAMETER_OTHER_IMAGE);
    one->type = (pgpu_type)wire_take_up_to(reader, PGPU_C128);
    one->lanes = (uint32_t)wire_take_up_to(reader, UINT32_MAX);
    one->dimensions = (uint32_t)wire_take_up_to(reader, 3);
    one->size = wire_take(reader);
    one->owner = wire_take_up_to(reader, count - 1);
    one->hidden = wire_take(reader);
    one->carrier = wire_take(reader);
    const char *name = wire_take_bytes(reader, NULL);
    one->name = *name ? string_copy(name) : NULL;
    return one->name || !*name;
}

/* A launch trusts these. */
static bool parameter_is_sound(const struct parameter *one, const struct parameter *all)
{
    switch (one->kind) {
    case PARAMETER_SAMPLER:
    case PARAMETER_MODES:
        return parameter_is_image(&all[one->owner]);
    case PARAMETER_CONSTANT:
    case PARAMETER_TEXTURE:
        return one->name || !one->hidden;
    case PARAMETER_LOCAL:
        return true;
    case PARAMETER_POINTER:
    case PARAMETER_OTHER_IMAGE:
        return !one->hidden;
    default:
        return !one->hidden &&
               (one->type == PGPU_UNTYPED ||
                one->size <= type_size(one->type) * (one->lanes == 3 ? 4 : one->lanes));
    }
}

static bool take_kernel(struct wire_reader *reader, struct compiled_kernel *kernel)
{
    pgpu_kernel_properties *it = &kernel->properties;
    int64_t *figures[] = {&it->registers,   &it->shared_bytes, &it->constant_bytes,
                          &it->local_bytes, &it->max_threads,  &it->parameter_count};
    kernel->name = string_copy(wire_take_bytes(reader, NULL));
    kernel->lowered = string_copy(wire_take_bytes(reader, NULL));
    kernel->checked = wire_take(reader);
    for (size_t axis = 0; axis < 3; axis++)
        kernel->required_block[axis] = wire_take(reader);
    for (size_t i = 0; i < COUNT(figures); i++)
        *figures[i] = (int64_t)wire_take(reader);
    const size_t count = wire_take_count(reader);
    kernel->parameters = calloc(count + 1, sizeof *kernel->parameters);
    bool fine = kernel->name && kernel->lowered && kernel->parameters;
    while (fine && kernel->parameter_count < count)
        fine = take_parameter(reader, count, &kernel->parameters[kernel->parameter_count++]);
    for (size_t i = 0; fine && i < count; i++)
        reader->failed |= !parameter_is_sound(&kernel->parameters[i], kernel->parameters);
    return fine;
}

static bool take_constants(struct wire_reader *reader, pgpu_artifact *artifact)
{
    const size_t count = wire_take_count(reader);
    artifact->constants = calloc(count + 1, sizeof *artifact->constants);
    bool fine = artifact->constants != NULL;
    while (fine && artifact->constant_count < count) {
        struct parameter *constant = &artifact->constants[artifact->constant_count++];
        fine = take_parameter(reader, count, constant);
        reader->failed |= !constant->name;
    }
    return fine;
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
    bool fine = !artifact->log.failed && artifact->code && artifact->kernels;
    while (fine && artifact->kernel_count < count)
        fine = take_kernel(reader, &artifact->kernels[artifact->kernel_count++]);
    if (!fine || version < 2)
        return fine;
    artifact->takes_tagged_textures = wire_take(reader);
    return take_constants(reader, artifact);
}
