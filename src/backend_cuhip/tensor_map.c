/* Tensor maps, which only CUDA has. */
#include <string.h>

#include "backend_cuhip/cuhip.h"

pgpu_status cuhip_encode_tensor_map(const struct tensor_map *map, struct binding *binding)
{
    /* The driver has no small signed types, and a copy needs only the size. */
    static const int types[] = {
        [PGPU_UNTYPED] = CUDA_MAP_U8, [PGPU_BOOL] = CUDA_MAP_U8, [PGPU_I8] = CUDA_MAP_U8,
        [PGPU_I16] = CUDA_MAP_U16,    [PGPU_I32] = CUDA_MAP_I32, [PGPU_I64] = CUDA_MAP_I64,
        [PGPU_U8] = CUDA_MAP_U8,      [PGPU_U16] = CUDA_MAP_U16, [PGPU_U32] = CUDA_MAP_U32,
        [PGPU_U64] = CUDA_MAP_U64,    [PGPU_F16] = CUDA_MAP_F16, [PGPU_BF16] = CUDA_MAP_BF16,
        [PGPU_F32] = CUDA_MAP_F32,    [PGPU_F64] = CUDA_MAP_F64};
    static const uint32_t steps[TENSOR_MAP_DIMENSIONS] = {1, 1, 1, 1, 1};
    const int swizzle = map->swizzle == 128 ? CUDA_SWIZZLE_128 : (int)map->swizzle / 32;
    const union native start = {.address =
                                    binding->buffer->native.address + binding->buffer->start};
    _Alignas(TENSOR_MAP_BYTES) char encoded[TENSOR_MAP_BYTES] = {0};
    TRY(CUHIP_TRY(binding->device, cuTensorMapEncodeTiled, encoded, types[map->type],
                  map->dimensions, start.pointer, map->shape, map->strides + 1, map->tile, steps, 0,
                  swizzle, 0, 0));
    memcpy(binding->bytes, encoded, sizeof encoded);
    return PGPU_OK;
}
