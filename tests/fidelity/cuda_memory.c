/* Allocations, copies, arrays and textures. */
#include "cuda_scene.h"

static char text[24] = "abcdefghijklmnopqrstuvw";

static void note_memory(void)
{
    char bytes[20] = {0};
    SAY(cuMemcpyDtoHAsync(bytes, memory, sizeof bytes, stream));
    SAY(cuStreamSynchronize(stream));
    note_bytes(bytes, sizeof bytes);
}

CASE(USE, allocating_and_freeing)
{
    start();
    SAY(cuMemAlloc(&memory, 1));
    note("%llu", memory % 256);
    SAY(cuMemFree(memory));
}

CASE(MISUSE, allocating_nothing)
{
    start();
    SAY(cuMemAlloc(&memory, 0));
}

CASE(REFUSAL, allocating_more_than_there_is)
{
    start();
    SAY(cuMemAlloc(&memory, (size_t)1 << 50));
    SAY(cuMemAlloc(&memory, 4));
}

CASE(USE, freeing_null)
{
    start();
    SAY(cuMemFree(0));
}

CASE(MISUSE, freeing_twice)
{
    start();
    SAY(cuMemFree(memory));
    SAY(cuMemFree(memory));
}

CASE(MISUSE, freeing_an_interior_pointer)
{
    start();
    SAY(cuMemFree(memory + 4));
}

CASE(MISUSE, freeing_host_memory)
{
    start();
    SAY(cuMemFree((uintptr_t)text));
}

CASE(USE, uploading_and_downloading)
{
    start();
    SAY(cuMemcpyHtoDAsync(memory, text, 20, stream));
    SAY(cuMemcpyHtoDAsync(memory + 3, text, 5, stream));
    note_memory();
}

CASE(USE, copying_nothing)
{
    start();
    SAY(cuMemcpyHtoDAsync(memory, text, 0, stream));
    SAY(cuMemcpyDtoHAsync(NULL, 0, 0, stream));
    SAY(cuMemcpyDtoDAsync(0, 0, 0, stream));
    SAY(cuMemsetD8Async(0, 0, 0, stream));
}

CASE(MISUSE, uploading_past_the_end)
{
    start();
    SAY(cuMemcpyHtoDAsync(memory, text, 24, stream));
    SAY(cuMemcpyHtoDAsync(memory + 17, text, 4, stream));
}

CASE(MISUSE, downloading_past_the_end)
{
    start();
    SAY(cuMemcpyDtoHAsync(text, memory, 24, stream));
}

CASE(MISUSE, uploading_to_freed_memory)
{
    start();
    SET(cuMemFree(memory));
    SAY(cuMemcpyHtoDAsync(memory, text, 4, stream));
}

CASE(MISUSE, uploading_from_null)
{
    start();
    SAY(cuMemcpyHtoDAsync(memory, NULL, 4, stream));
}

CASE(USE, copying_on_the_device)
{
    start();
    SET(cuMemcpyHtoDAsync(memory, text, 20, stream));
    SAY(cuMemcpyDtoDAsync(memory + 12, memory, 8, stream));
    note_memory();
}

CASE(MISUSE, copying_past_the_end)
{
    start();
    SAY(cuMemcpyDtoDAsync(memory + 16, memory, 8, stream));
}

CASE(STRICTER, copying_between_ranges_that_overlap)
{
    start();
    SAY(cuMemcpyDtoDAsync(memory + 4, memory, 8, stream));
}

CASE(USE, filling)
{
    start();
    SAY(cuMemsetD8Async(memory, 1, 20, stream));
    SAY(cuMemsetD16Async(memory + 2, 0x0302, 3, stream));
    SAY(cuMemsetD32Async(memory + 12, 0x07060504, 2, stream));
    note_memory();
}

CASE(MISUSE, filling_past_the_end)
{
    start();
    SAY(cuMemsetD8Async(memory, 0, 21, stream));
    SAY(cuMemsetD32Async(memory, 0, 6, stream));
}

CASE(MISUSE, filling_out_of_alignment)
{
    start();
    SAY(cuMemsetD16Async(memory + 1, 0, 1, stream));
    SAY(cuMemsetD32Async(memory + 2, 0, 1, stream));
}

/* Rows of 3 bytes, from every fourth byte of the text. */
static CUresult upload_rows(size_t pitch, size_t height)
{
    const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                                .srcHost = text,
                                .srcPitch = 4,
                                .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                .dstDevice = memory,
                                .dstPitch = pitch,
                                .WidthInBytes = 3,
                                .Height = height};
    return cuMemcpy2DAsync(&copy, stream);
}

CASE(USE, copying_rows)
{
    start();
    SET(cuMemsetD8Async(memory, 0, 20, stream));
    note_call("cuMemcpy2DAsync", (int)upload_rows(8, 3));
    note_memory();
}

CASE(MISUSE, a_pitch_under_the_width)
{
    start();
    SAY(upload_rows(2, 3));
}

CASE(MISUSE, rows_past_the_end)
{
    start();
    SAY(upload_rows(8, 4));
}

CASE(MISUSE, an_unknown_kind_of_memory)
{
    const CUDA_MEMCPY2D copy = {.WidthInBytes = 1, .Height = 1};
    start();
    SAY(cuMemcpy2DAsync(&copy, stream));
}

static CUarray array;
static CUtexObject texture;

static CUresult create_array(size_t width, size_t height, size_t depth, unsigned channels)
{
    const CUDA_ARRAY3D_DESCRIPTOR shape = {width,    height, depth, CU_AD_FORMAT_UNSIGNED_INT8,
                                           channels, 0};
    return cuArray3DCreate(&array, &shape);
}

CASE(USE, the_life_of_an_array)
{
    const CUDA_ARRAY3D_DESCRIPTOR shape = {5, 0, 0, CU_AD_FORMAT_FLOAT, 4, 0};
    start();
    SAY(cuArray3DCreate(&array, &shape));
    SAY(cuArrayDestroy(array));
}

CASE(MISUSE, an_array_of_three_channels)
{
    start();
    SAY(create_array(4, 4, 0, 3));
}

CASE(MISUSE, an_array_with_no_width)
{
    start();
    SAY(create_array(0, 4, 0, 1));
}

CASE(MISUSE, an_array_with_depth_and_no_height)
{
    start();
    SAY(create_array(4, 0, 4, 1));
}

CASE(MISUSE, an_array_past_the_limits)
{
    start();
    SAY(create_array(131073, 0, 0, 1));
    SAY(create_array(1, 65537, 0, 1));
}

CASE(MISUSE, destroying_a_null_array)
{
    start();
    SAY(cuArrayDestroy(NULL));
}

static CUDA_MEMCPY3D into_array(size_t width, size_t height, size_t depth)
{
    start();
    SET(create_array(3, 2, 2, 1));
    return (CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                           .srcHost = text,
                           .srcPitch = 4,
                           .srcHeight = height,
                           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                           .dstArray = array,
                           .WidthInBytes = width,
                           .Height = height,
                           .Depth = depth};
}

CASE(USE, copying_through_an_array)
{
    char bytes[12] = {0};
    const CUDA_MEMCPY3D in = into_array(3, 2, 2);
    const CUDA_MEMCPY3D out = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                               .srcArray = array,
                               .dstMemoryType = CU_MEMORYTYPE_HOST,
                               .dstHost = bytes,
                               .dstPitch = 3,
                               .dstHeight = 2,
                               .WidthInBytes = 3,
                               .Height = 2,
                               .Depth = 2};
    SAY(cuMemcpy3DAsync(&in, stream));
    SAY(cuMemcpy3DAsync(&out, stream));
    SET(cuStreamSynchronize(stream));
    note_bytes(bytes, sizeof bytes);
}

CASE(MISUSE, copying_past_the_width_of_an_array)
{
    const CUDA_MEMCPY3D copy = into_array(4, 2, 2);
    SAY(cuMemcpy3DAsync(&copy, stream));
}

CASE(MISUSE, copying_past_the_height_of_an_array)
{
    const CUDA_MEMCPY3D copy = into_array(3, 3, 1);
    SAY(cuMemcpy3DAsync(&copy, stream));
}

CASE(MISUSE, copying_past_the_depth_of_an_array)
{
    const CUDA_MEMCPY3D copy = into_array(3, 2, 3);
    SAY(cuMemcpy3DAsync(&copy, stream));
}

static void create_texture(CUDA_TEXTURE_DESC sampling)
{
    start();
    SET(create_array(4, 4, 0, 1));
    const CUDA_RESOURCE_DESC resource = {.res.array.hArray = array};
    SAY(cuTexObjectCreate(&texture, &resource, &sampling, NULL));
}

CASE(USE, the_life_of_a_texture)
{
    create_texture((CUDA_TEXTURE_DESC){.filterMode = CU_TR_FILTER_MODE_LINEAR});
    SAY(cuTexObjectDestroy(texture));
    SAY(cuArrayDestroy(array));
}

CASE(STRICTER, filtering_plain_integers)
{
    create_texture((CUDA_TEXTURE_DESC){.filterMode = CU_TR_FILTER_MODE_LINEAR,
                                       .flags = CU_TRSF_READ_AS_INTEGER});
}

CASE(STRICTER, mirroring_without_normalized_coordinates)
{
    create_texture((CUDA_TEXTURE_DESC){.addressMode = {CU_TR_ADDRESS_MODE_MIRROR}});
}

CASE(STRICTER, destroying_an_array_under_its_texture)
{
    create_texture((CUDA_TEXTURE_DESC){0});
    SAY(cuArrayDestroy(array));
}
