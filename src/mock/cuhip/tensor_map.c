/* Tensor maps. The mock's own has the array's address in its first word, and zeros after that. */
#include <string.h>

#include "mock/cuhip/cuhip.h"
#include "mock/objects.h"

enum {
    MAP_BYTES = 128,
    MAP_ALIGNMENT = 64,
    ALIGNMENT = 16
};

static size_t element_size(int type)
{
    static const size_t sizes[] = {
        [CUDA_MAP_U8] = 1,  [CUDA_MAP_U16] = 2, [CUDA_MAP_U32] = 4, [CUDA_MAP_I32] = 4,
        [CUDA_MAP_U64] = 8, [CUDA_MAP_I64] = 8, [CUDA_MAP_F16] = 2, [CUDA_MAP_F32] = 4,
        [CUDA_MAP_F64] = 8, [CUDA_MAP_BF16] = 2};
    return (size_t)type < COUNT(sizes) ? sizes[type] : 0;
}

int mock_cuTensorMapEncodeTiled(void *self, void *map, int type, uint32_t rank, void *memory,
                                const uint64_t *shape, const uint64_t *strides,
                                const uint32_t *tile, const uint32_t *steps, int interleave,
                                int swizzle, int promotion, int fill)
{
    DEMAND_POINTER(map, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(shape, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(strides, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(tile, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(steps, CUHIP_INVALID_VALUE);
    uint64_t span = element_size(type);
    if (span == 0 || rank - 1 >= 5 || interleave != 0 || (unsigned)swizzle > CUDA_SWIZZLE_128 ||
        (unsigned)promotion > 3 || (unsigned)fill > 1)
        return mock_misuse(self, CUHIP_INVALID_VALUE,
                           "the mock has no tensor map of that type, rank or mode");
    if ((uintptr_t)map % MAP_ALIGNMENT != 0 || (uintptr_t)memory % ALIGNMENT != 0)
        return mock_misuse(self, CUHIP_INVALID_VALUE, "the map or the array is not aligned");
    if (tile[0] * span % ALIGNMENT != 0 ||
        (swizzle > 0 && tile[0] * span > (unsigned)ALIGNMENT << swizzle))
        return mock_misuse(self, CUHIP_INVALID_VALUE,
                           "a row of the tile does not suit the alignment or the swizzle");
    span *= shape[0];
    for (uint32_t axis = 0; axis < rank; axis++) {
        const uint64_t stride = axis > 0 ? strides[axis - 1] : 0;
        if (shape[axis] - 1 > UINT32_MAX || tile[axis] - 1 >= 256 || steps[axis] - 1 >= 8 ||
            stride % ALIGNMENT != 0 || stride >> 40 != 0)
            return mock_misuse(self, CUHIP_INVALID_VALUE,
                               "axis %u has an extent, a stride or a step out of range", axis);
        span += stride * (shape[axis] - 1);
    }
    /* The driver takes any address, and the kernel then faults. */
    object_bytes(self, (uintptr_t)memory, span);
    memcpy(memset(map, 0, MAP_BYTES), &memory, sizeof memory);
    return 0;
}
