/* Checks that go beyond matching types: whether an integer fits its parameter, and how an array of
 * 3-vectors is padded. */
#include <string.h>

#include "launch/launches.h"

static bool changes_sign(const struct binding *binding, const struct parameter *parameter)
{
    return type_is_integer(binding->type) && type_is_integer(parameter->type) &&
           binding->type != parameter->type;
}

static bool is_array_for_triples(const struct binding *binding, const struct parameter *parameter)
{
    return binding->kind != PGPU_ARGUMENT_VALUE && binding->kind != PGPU_ARGUMENT_TENSOR_MAP &&
           binding->type != PGPU_UNTYPED && parameter->type != PGPU_UNTYPED &&
           parameter->lanes == 3;
}

bool contents_matter(const struct binding *binding, const struct parameter *parameter)
{
    return binding->kind == PGPU_ARGUMENT_VALUE ? changes_sign(binding, parameter)
                                                : is_array_for_triples(binding, parameter);
}

/* The two types have one size, so a value fits both unless its top bit is set. */
static pgpu_status check_sign(const struct binding *value, const char *bytes, pgpu_type wanted)
{
    const size_t size = type_size(value->type);
    for (const char *lane = bytes; lane < bytes + value->size; lane += size) {
        const int64_t number = type_load_integer(value->type, lane);
        if (number < 0 && type_is_signed(value->type))
            return FAIL(PGPU_BAD_ARGUMENT, "%s %" PRId64 " does not fit %s",
                        pgpu_type_name(value->type), number, pgpu_type_name(wanted));
        if (type_load_integer(wanted, lane) < 0 && type_is_signed(wanted))
            return FAIL(PGPU_BAD_ARGUMENT, "%s %" PRIu64 " does not fit %s",
                        pgpu_type_name(value->type), (uint64_t)number, pgpu_type_name(wanted));
    }
    return PGPU_OK;
}

static pgpu_status check_triples(const struct binding *array, const struct parameter *parameter)
{
    const bool padded = parameter->in_opencl;
    const uint64_t element_size = type_size(parameter->type) * (padded ? 4 : 3);
    if (array->innermost == (padded ? 3 : 4))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "it has %" PRIu64 " values together, but an element of %sx3 takes %" PRIu64
                    " bytes on %s: give it %d",
                    array->innermost, pgpu_type_name(parameter->type), element_size,
                    array->device->info.spec, padded ? 4 : 3);
    if (padded && element_size > 0 && array->size % element_size != 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "its %" PRIu64 " bytes are not whole elements of %sx3, which take %" PRIu64
                    " bytes on %s: give each a fourth value",
                    array->size, pgpu_type_name(parameter->type), element_size,
                    array->device->info.spec);
    return PGPU_OK;
}

pgpu_status contents_check(const struct binding *binding, const void *bytes,
                           const struct parameter *parameter)
{
    if (bytes && changes_sign(binding, parameter))
        TRY(check_sign(binding, bytes, parameter->type));
    return is_array_for_triples(binding, parameter) ? check_triples(binding, parameter) : PGPU_OK;
}

pgpu_status contents_check_launch(const pgpu_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++) {
        const struct binding *binding = launch->bindings[i];
        const struct parameter *parameter = &launch->kernel->compiled->parameters[i];
        if (!binding || !contents_matter(binding, parameter))
            continue;
        const pgpu_status status = contents_check(
            binding, binding->kind == PGPU_ARGUMENT_VALUE ? binding->bytes : NULL, parameter);
        if (status != PGPU_OK)
            return error_explain(status, "the argument at index %zu", binding->position);
    }
    return PGPU_OK;
}
