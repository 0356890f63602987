/* Matching arguments to a kernel's parameters. */
#include <inttypes.h>

#include "base/types.h"
#include "launch/launches.h"
#include "launch/numbers.h"

static bool same_element(pgpu_type given, const struct parameter *parameter)
{
    if (given == parameter->type)
        return true;
    bool carried =
        parameter->in_opencl && (given == PGPU_BOOL || given == PGPU_F16 || given == PGPU_BF16);
    return (type_is_integer(given) || carried) && type_is_integer(parameter->type) &&
           pgpu_type_size(given) == pgpu_type_size(parameter->type);
}

/* A complex number is also a vector of its two parts. */
static bool is_complex_as_vector(pgpu_type given, const struct parameter *parameter)
{
    return parameter->lanes % 2 == 0 && ((given == PGPU_C64 && parameter->type == PGPU_F32) ||
                                         (given == PGPU_C128 && parameter->type == PGPU_F64));
}

static bool value_matches(const struct binding *value, const struct parameter *parameter)
{
    if (value->type == PGPU_UNTYPED || parameter->type == PGPU_UNTYPED)
        return parameter->size == 0 || value->size == parameter->size;
    if (is_complex_as_vector(value->type, parameter))
        return value->lanes * 2 == parameter->lanes;
    return same_element(value->type, parameter) && value->lanes == parameter->lanes;
}

bool parameter_takes_array(const struct parameter *parameter, pgpu_type type)
{
    return type == PGPU_UNTYPED || parameter->type == PGPU_UNTYPED ||
           same_element(type, parameter) || is_complex_as_vector(type, parameter);
}

static bool image_matches(const struct binding *image, const struct parameter *parameter)
{
    const enum parameter_kind own =
        image->kind == PGPU_ARGUMENT_SURFACE ? PARAMETER_SURFACE : PARAMETER_TEXTURE;
    return (parameter->kind == own || parameter->kind == PARAMETER_VALUE_OR_TEXTURE) &&
           (parameter->dimensions == 0 || (parameter->dimensions == image->texture->dimensions &&
                                           parameter->layout == image->texture->layout));
}

static bool matches(const struct binding *binding, const struct parameter *parameter)
{
    enum parameter_kind kind = parameter->kind;
    if (binding->kind == PGPU_ARGUMENT_TENSOR_MAP)
        return parameter->type == PGPU_UNTYPED &&
               (kind == PARAMETER_VALUE
                    ? parameter->size == 0 || parameter->size == TENSOR_MAP_BYTES
                    : kind == PARAMETER_POINTER || kind == PARAMETER_ANY_WORD);
    if (kind == PARAMETER_ANY_WORD)
        return binding->kind == PGPU_ARGUMENT_VALUE ? binding->size == parameter->size
                                                    : binding->kind != PGPU_ARGUMENT_LOCAL;
    switch (binding->kind) {
    case PGPU_ARGUMENT_VALUE:
        return (kind == PARAMETER_VALUE || kind == PARAMETER_VALUE_OR_TEXTURE) &&
               value_matches(binding, parameter);
    case PGPU_ARGUMENT_TEXTURE:
    case PGPU_ARGUMENT_SURFACE:
        return image_matches(binding, parameter);
    case PGPU_ARGUMENT_LOCAL:
        return kind == PARAMETER_LOCAL;
    default:
        return (kind == PARAMETER_POINTER || kind == PARAMETER_CONSTANT) &&
               parameter_takes_array(parameter, binding->type);
    }
}

static void describe_binding(const struct binding *binding, struct text *text)
{
    if (binding->is_layout)
        text_append(text, "the layout of that strided array");
    else if (binding->kind == PGPU_ARGUMENT_VALUE)
        type_describe(binding->type, binding->lanes, text);
    else if (binding->texture)
        text_append(text, "%s %s",
                    texture_shape_name(binding->texture->dimensions, binding->texture->layout),
                    binding->kind == PGPU_ARGUMENT_SURFACE ? "surface" : "texture");
    else if (binding->kind == PGPU_ARGUMENT_TENSOR_MAP)
        text_append(text, "a tensor map");
    else if (binding->kind == PGPU_ARGUMENT_LOCAL)
        text_append(text, "local memory");
    else if (binding->type == PGPU_UNTYPED && binding->size == 0)
        text_append(text, "a null pointer");
    else
        text_append(text, "%s array", pgpu_type_name(binding->type));
}

static void describe_parameter(const struct parameter *parameter, struct text *text)
{
    bool points = parameter_points(parameter);
    const char *image = parameter->kind == PARAMETER_SURFACE ? "surface" : "texture";
    if (parameter->kind == PARAMETER_OTHER_IMAGE)
        text_append(text, "depth or multisampled image");
    else if (parameter_is_image(parameter) && parameter->dimensions > 0)
        text_append(text, "%s %s", texture_shape_name(parameter->dimensions, parameter->layout),
                    image);
    else if (parameter_is_image(parameter))
        text_append(text, "%s", image);
    else if (parameter->kind == PARAMETER_LOCAL)
        text_append(text, "local memory");
    else if (parameter->kind == PARAMETER_ANY_WORD)
        text_append(text, "a pointer or a value of 8 bytes");
    else if (parameter->type != PGPU_UNTYPED)
        type_describe(parameter->type, parameter->lanes, text);
    else if (points)
        text_append(text, "untyped");
    else
        type_describe(PGPU_UNTYPED, parameter->size, text);
    text_append(text, "%s", points ? " pointer" : "");
    if (parameter->name && *parameter->name)
        text_append(text, " `%s`", parameter->name);
}

static pgpu_status refuse_type(const char *which, const struct binding *binding,
                               const struct parameter *parameter)
{
    struct text message = {0};
    if (which)
        text_append(&message, "what is bound to '%s' is ", which);
    else
        text_append(&message, "%sthe argument at index %zu is ",
                    binding->is_layout ? "what follows " : "", binding->position);
    describe_binding(binding, &message);
    text_append(&message, ", but its parameter is ");
    describe_parameter(parameter, &message);
    if (parameter->kind == PARAMETER_SURFACE && binding->kind == PGPU_ARGUMENT_TEXTURE)
        text_append(&message, "; an image that the kernel writes is given as a surface");
    pgpu_status status = FAIL(PGPU_BAD_ARGUMENT, "%s", text_string(&message));
    text_free(&message);
    return status;
}

static pgpu_status refuse_weak(const struct binding *binding)
{
    return FAIL(
        PGPU_BAD_ARGUMENT,
        "the number at index %zu needs a type of its own, since its parameter's is not known",
        binding->position);
}

/* Puts a binding of the parameter's type in place of a weak one. The launch's reference is the new
 * binding's first. */
static pgpu_status adapt_weak(const struct parameter *parameter, struct binding **binding)
{
    const struct binding *weak = *binding;
    const bool takes_value =
        parameter->kind == PARAMETER_VALUE || parameter->kind == PARAMETER_VALUE_OR_TEXTURE;
    if (parameter->kind == PARAMETER_ANY_WORD || (takes_value && parameter->type == PGPU_UNTYPED))
        return refuse_weak(weak);
    if (!takes_value || parameter->lanes > 1 || weak->lanes > 1 || weak->type == PGPU_UNTYPED ||
        weak->type == parameter->type)
        return PGPU_OK;
    const pgpu_argument given = pgpu_argument_value(weak->bytes, weak->type, 1);
    pgpu_argument typed = {PGPU_ARGUMENT_VALUE, .array.type = parameter->type};
    if (!value_adapt(&given, parameter->type, typed.value)) {
        struct text message = {0};
        value_describe(&given, &message);
        text_append(&message, ", %s ",
                    number_facts[parameter->type].kind < number_facts[weak->type].kind
                        ? "is the wrong kind of number for"
                        : "does not fit");
        describe_parameter(parameter, &message);
        const pgpu_status status = FAIL(PGPU_BAD_ARGUMENT, "the number at index %zu, %s",
                                        weak->position, text_string(&message));
        text_free(&message);
        return status;
    }
    TRY(binding_create(weak->device, &typed, binding));
    (*binding)->position = weak->position;
    (*binding)->references = 0;
    return PGPU_OK;
}

/* The parameter that takes the launch's dynamic shared memory, or the count if none does. */
static size_t find_shared_parameter(const pgpu_launch *launch)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    size_t found = kernel->parameter_count;
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].kind == PARAMETER_LOCAL &&
            (kernel->parameters[i].hidden || launch->shared_bytes > 0))
            found = i;
    return found;
}

static struct binding *find_named(const pgpu_launch *launch, const struct parameter *parameter)
{
    if (!parameter->name ||
        (parameter->kind != PARAMETER_CONSTANT && parameter->kind != PARAMETER_TEXTURE))
        return NULL;
    struct binding **slot = program_find_named(launch->kernel->program, parameter->name);
    return slot ? *slot : NULL;
}

static bool is_positional(const pgpu_launch *launch, size_t index, size_t shared)
{
    const struct parameter *parameter = &launch->kernel->compiled->parameters[index];
    return !parameter->hidden && index != shared && !find_named(launch, parameter);
}

static pgpu_status refuse_count(const pgpu_launch *launch, size_t wanted, size_t shared)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    const pgpu_argument_list *list = launch->list;
    struct text parameters = {0};
    struct text arguments = {0};
    bool nameable = false;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        if (!is_positional(launch, i, shared))
            continue;
        text_separate(&parameters, ", ");
        describe_parameter(parameter, &parameters);
        nameable |= parameter->name &&
                    (parameter->kind == PARAMETER_CONSTANT || parameter->kind == PARAMETER_TEXTURE);
    }
    for (size_t i = 0; i < list->count; i++) {
        text_separate(&arguments, ", ");
        describe_binding(list->bindings[i], &arguments);
    }
    const bool few = list->count < wanted;
    const size_t next = list->count > 0 ? list->bindings[list->count - 1]->position + 1 : 0;
    const char *surplus = !few && list->bindings[wanted]->is_layout
                              ? "strided, and its parameter is not a PGPU_ARRAY"
                              : "one too many";
    pgpu_status status = FAIL(
        PGPU_BAD_ARGUMENT, "it takes %zu arguments (%s) but got %zu (%s): index %zu is %s%s",
        wanted, text_string(&parameters), list->count, text_string(&arguments),
        few ? next : list->bindings[wanted]->position, few ? "missing" : surplus,
        few && nameable ? "; a constant or texture that goes by name must be copied first" : "");
    text_free(&parameters);
    text_free(&arguments);
    return status;
}

static pgpu_status match_parameter(pgpu_launch *launch, size_t index, size_t shared,
                                   size_t *position)
{
    const struct parameter *parameter = &launch->kernel->compiled->parameters[index];
    struct binding **binding = &launch->bindings[index];
    if (is_positional(launch, index, shared)) {
        *binding = launch->list->bindings[*position];
        TRY((*binding)->is_weak ? adapt_weak(parameter, binding) : PGPU_OK);
        if (!matches(*binding, parameter))
            return refuse_type(NULL, *binding, parameter);
        launch->depends_on_contents |= contents_matter(*binding, parameter);
        ++*position;
    } else if (parameter->kind == PARAMETER_CONSTANT || parameter->kind == PARAMETER_TEXTURE) {
        *binding = find_named(launch, parameter);
        if (!*binding)
            return FAIL(PGPU_BAD_ARGUMENT, "nothing is bound to '%s' yet", parameter->name);
        if (!matches(*binding, parameter))
            return refuse_type(parameter->name, *binding, parameter);
    }
    return PGPU_OK;
}

pgpu_status match_arguments(pgpu_launch *launch)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    if (!kernel->checked) {
        for (size_t i = 0; i < launch->count; i++) {
            launch->bindings[i] = launch->list->bindings[i];
            if (launch->bindings[i]->is_weak)
                return refuse_weak(launch->bindings[i]);
        }
        return PGPU_OK;
    }

    size_t shared = find_shared_parameter(launch);
    size_t wanted = 0;
    for (size_t i = 0; i < launch->count; i++)
        wanted += is_positional(launch, i, shared);
    if (wanted != launch->list->count)
        return refuse_count(launch, wanted, shared);

    size_t position = 0;
    for (size_t i = 0; i < launch->count; i++)
        TRY(match_parameter(launch, i, shared, &position));
    for (size_t i = 0; i < launch->count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        if (parameter->kind == PARAMETER_SAMPLER || parameter->kind == PARAMETER_MODES)
            launch->bindings[i] = launch->bindings[parameter->owner];
    }
    return PGPU_OK;
}
