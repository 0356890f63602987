/* Surfaces, layers, textures of linear memory, and tensor maps. */
#include <string.h>

#include "cuda_scene.h"

static CUDA_RESOURCE_DESC resource;
static CUsurfObject surface;
static CUtexObject texture;

static void create_array(size_t width, size_t height, size_t depth, unsigned flags)
{
    const CUDA_ARRAY3D_DESCRIPTOR shape = {width, height, depth, CU_AD_FORMAT_UNSIGNED_INT8,
                                           1,     flags};
    SAY(cuArray3DCreate(&resource.res.array.hArray, &shape));
}

CASE(USE, the_limits_of_other_textures)
{
    static const CUdevice_attribute attributes[] = {14, 27, 28, 29, 42, 43, 55,
                                                    56, 57, 58, 59, 60, 69};
    start();
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        int value = 0;
        SET(cuDeviceGetAttribute(&value, attributes[i], 0));
        note("%d", value);
    }
}

CASE(USE, a_surface_of_layers_is_filled_and_read)
{
    char seen[3] = "";
    start();
    create_array(2, 0, 3, CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST);
    SAY(cuSurfObjectCreate(&surface, &resource));
    const CUDA_MEMCPY3D in = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                              .srcHost = "abcdef",
                              .srcPitch = 2,
                              .srcHeight = 1,
                              .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                              .dstArray = resource.res.array.hArray,
                              .WidthInBytes = 2,
                              .Height = 1,
                              .Depth = 3};
    const CUDA_MEMCPY3D out = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                               .srcArray = resource.res.array.hArray,
                               .srcZ = 2,
                               .dstMemoryType = CU_MEMORYTYPE_HOST,
                               .dstHost = seen,
                               .dstPitch = 2,
                               .dstHeight = 1,
                               .WidthInBytes = 2,
                               .Height = 1,
                               .Depth = 1};
    SAY(cuMemcpy3DAsync(&in, stream));
    SAY(cuMemcpy3DAsync(&out, stream));
    SET(cuStreamSynchronize(stream));
    note("%s", seen);
    SAY(cuSurfObjectDestroy(surface));
    SAY(cuArrayDestroy(resource.res.array.hArray));
}

CASE(MISUSE, layers_and_surfaces_past_their_limits)
{
    start();
    create_array(2, 2, 0, CUDA_ARRAY3D_LAYERED);
    create_array(2, 2, 2049, CUDA_ARRAY3D_LAYERED);
    create_array(32769, 0, 1, CUDA_ARRAY3D_LAYERED);
    create_array(32769, 0, 0, CUDA_ARRAY3D_SURFACE_LDST);
}

CASE(STRICTER, a_surface_of_an_array_that_was_not_made_for_one)
{
    start();
    create_array(2, 2, 0, 0);
    SAY(cuSurfObjectCreate(&surface, &resource));
}

static void describe_linear(size_t offset, size_t size)
{
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear.devPtr = memory + offset;
    resource.res.linear.format = CU_AD_FORMAT_FLOAT;
    resource.res.linear.numChannels = 1;
    resource.res.linear.sizeInBytes = size;
}

CASE(USE, a_texture_of_linear_memory)
{
    start();
    describe_linear(0, 20);
    SAY(cuTexObjectCreate(&texture, &resource, &(CUDA_TEXTURE_DESC){.flags = 0}, NULL));
    SAY(cuTexObjectDestroy(texture));
}

CASE(MISUSE, linear_memory_that_is_not_aligned_or_is_for_a_surface)
{
    start();
    describe_linear(4, 16);
    SAY(cuTexObjectCreate(&texture, &resource, &(CUDA_TEXTURE_DESC){.flags = 0}, NULL));
    describe_linear(0, 20);
    SAY(cuSurfObjectCreate(&surface, &resource));
}

static void encode(size_t offset, uint64_t height, uint64_t stride, uint32_t tile_width,
                   CUtensorMapSwizzle swizzle)
{
    CUtensorMap map;
    char *start;
    memcpy(&start, &memory, sizeof start);
    SAY(cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, start + offset,
                               (uint64_t[]){1, height}, &stride, (uint32_t[]){tile_width, 256},
                               (uint32_t[]){1, 1}, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                               CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
}

CASE(USE, tensor_maps)
{
    start();
    encode(0, 2, 16, 4, CU_TENSOR_MAP_SWIZZLE_NONE);
    encode(16, 2, 0, 32, CU_TENSOR_MAP_SWIZZLE_128B);
}

CASE(MISUSE, tensor_maps_that_cannot_be)
{
    start();
    encode(4, 1, 16, 4, CU_TENSOR_MAP_SWIZZLE_NONE);
    encode(0, 0, 16, 4, CU_TENSOR_MAP_SWIZZLE_NONE);
    encode(0, 2, 8, 4, CU_TENSOR_MAP_SWIZZLE_NONE);
    encode(0, 2, 16, 3, CU_TENSOR_MAP_SWIZZLE_NONE);
    encode(0, 2, 16, 260, CU_TENSOR_MAP_SWIZZLE_NONE);
    encode(0, 2, 16, 12, CU_TENSOR_MAP_SWIZZLE_32B);
}

CASE(STRICTER, a_tensor_map_past_its_allocation)
{
    start();
    encode(0, 3, 16, 4, CU_TENSOR_MAP_SWIZZLE_NONE);
}
