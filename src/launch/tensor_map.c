/* Tensor maps: describing one, and checking what the driver would refuse without saying why. */
#include <inttypes.h>
#include <string.h>

#include "base/range.h"
#include "launch/launches.h"

enum {
    ALIGNMENT = 16,
    LONGEST_TILE = 256
};

/* What an argument holds in its `value`. A number that does not fit is UINT16_MAX. */
struct tiling {
    uint16_t tile[TENSOR_MAP_DIMENSIONS], swizzle;
};

static uint16_t narrow(uint32_t number)
{
    return number < UINT16_MAX ? (uint16_t)number : UINT16_MAX;
}

pgpu_argument pgpu_argument_tensor_map(const pgpu_array *array, const uint32_t *tile,
                                       uint32_t swizzle)
{
    pgpu_argument argument = {.kind = PGPU_ARGUMENT_TENSOR_MAP};
    struct tiling tiling = {.swizzle = narrow(swizzle)};
    if (array)
        argument.array = *array;
    for (size_t axis = 0; tile && axis < argument.array.dimensions && axis < COUNT(tiling.tile);
         axis++)
        tiling.tile[axis] = narrow(tile[axis]);
    memcpy(argument.value, &tiling, sizeof tiling);
    return argument;
}

/* Fills in the axes, and gives the bytes from the first element through the last. */
static pgpu_status read_axes(const pgpu_array *array, const struct tiling *tiling,
                             struct tensor_map *map, uint64_t *span)
{
    uint64_t dense = *span = type_size(array->type);
    for (uint32_t i = 0, axis = array->dimensions - 1; i < array->dimensions; i++, axis--) {
        const uint64_t extent = map->shape[i] = array->shape[axis];
        const uint64_t stride = map->strides[i] =
            array->flags & PGPU_ARRAY_STRIDED ? (uint64_t)array->strides[axis] : dense;
        uint64_t reach;
        map->tile[i] = tiling->tile[axis];
        if (extent == 0 || extent > UINT32_MAX)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "axis %u has %" PRIu64 " elements, but needs from 1 to %u", axis, extent,
                        UINT32_MAX);
        if (i == 0 && stride != dense)
            return FAIL(PGPU_BAD_ARGUMENT, "the last axis must be dense");
        if ((i > 0 && stride % ALIGNMENT != 0) || stride >> 40 != 0 ||
            !range_multiply(stride, extent - 1, &reach) || !range_fits(*span, reach, UINT64_MAX))
            return FAIL(PGPU_BAD_ARGUMENT,
                        "axis %u has a stride of %" PRId64
                        " bytes, but needs a multiple of %d from 0 to 2^40",
                        axis, (int64_t)stride, ALIGNMENT);
        if (map->tile[i] == 0 || map->tile[i] > LONGEST_TILE)
            return FAIL(PGPU_BAD_ARGUMENT, "the tile's extent on axis %u must be from 1 to %d",
                        axis, LONGEST_TILE);
        *span += reach;
        dense *= extent;
    }
    return PGPU_OK;
}

static pgpu_status check_tile(const struct tensor_map *map)
{
    const size_t row_bytes = map->tile[0] * type_size(map->type);
    if (map->swizzle != 0 && map->swizzle != 32 && map->swizzle != 64 && map->swizzle != 128)
        return FAIL(PGPU_BAD_ARGUMENT, "the swizzle must be 0, 32, 64 or 128 bytes");
    if (row_bytes % ALIGNMENT != 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "a row of the tile has %zu bytes, which is no multiple of %d", row_bytes,
                    ALIGNMENT);
    if (map->swizzle > 0 && row_bytes > map->swizzle)
        return FAIL(PGPU_BAD_ARGUMENT, "a row of the tile has %zu bytes, over the swizzle's %u",
                    row_bytes, map->swizzle);
    return PGPU_OK;
}

static pgpu_status encode(const pgpu_argument *argument, struct binding *binding)
{
    pgpu_device *device = binding->device;
    const pgpu_array *array = &argument->array;
    struct tiling tiling;
    memcpy(&tiling, argument->value, sizeof tiling);
    struct tensor_map map = {array->type, array->dimensions, tiling.swizzle, .shape = {0}};
    TRY(pgpu_array_size(array, &binding->size));
    if (!array->buffer || array->host)
        return FAIL(PGPU_BAD_ARGUMENT, "its array must be in a buffer");
    if (array->buffer->device != device)
        return device_refuse_other(device, "buffer", array->buffer->device);
    if (array->dimensions < 1 || array->dimensions > TENSOR_MAP_DIMENSIONS)
        return FAIL(PGPU_BAD_ARGUMENT, "it takes 1 to %d dimensions, not %u", TENSOR_MAP_DIMENSIONS,
                    array->dimensions);
    if (lanes_of(array) != 1 || array->type >= PGPU_C64)
        return FAIL(PGPU_UNSUPPORTED,
                    "it takes no vectors or complex numbers; give their parts an axis");
    TRY(read_axes(array, &tiling, &map, &binding->size));
    TRY(check_tile(&map));
    TRY(pgpu_buffer_view(array->buffer, array->offset, binding->size, &binding->buffer));
    if ((binding->buffer->native.address + binding->buffer->start) % ALIGNMENT != 0)
        return FAIL(PGPU_BAD_ARGUMENT, "its array must start at a multiple of %d bytes", ALIGNMENT);
    return BACKEND_TRY(device, encode_tensor_map, &map, binding);
}

pgpu_status tensor_map_encode(const pgpu_argument *argument, struct binding *binding)
{
    TRY(device_require(binding->device, PGPU_FEATURE_TENSOR_MAPS, "tensor maps"));
    return error_explain(encode(argument, binding), "the tensor map");
}

pgpu_status tensor_maps_place(const pgpu_launch *launch)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    for (size_t i = 0; kernel->checked && i < launch->count; i++) {
        struct binding *map = launch->bindings[i];
        pgpu_buffer *copy;
        if (!map || map->kind != PGPU_ARGUMENT_TENSOR_MAP || map->map_copy ||
            kernel->parameters[i].kind == PARAMETER_VALUE)
            continue;
        TRY(pgpu_buffer_create(map->device, TENSOR_MAP_BYTES, &copy));
        const pgpu_status status = pgpu_buffer_upload(copy, 0, map->bytes, TENSOR_MAP_BYTES, NULL);
        if (status != PGPU_OK ||
            !atomic_compare_exchange_strong(&map->map_copy, &(pgpu_buffer *){NULL}, copy))
            pgpu_buffer_release(copy);
        TRY(status);
    }
    return PGPU_OK;
}
