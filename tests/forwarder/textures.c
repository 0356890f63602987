/* libamdhip64: arrays, textures and surfaces. */
#include <string.h>

#include "runtime.h"

static CUarray_format array_format(hipArray_Format format)
{
#define FORMAT(name)           \
    case HIP_AD_FORMAT_##name: \
        return CU_AD_FORMAT_##name
    switch (format) {
        FORMAT(UNSIGNED_INT8);
        FORMAT(UNSIGNED_INT16);
        FORMAT(UNSIGNED_INT32);
        FORMAT(SIGNED_INT8);
        FORMAT(SIGNED_INT16);
        FORMAT(SIGNED_INT32);
        FORMAT(HALF);
        FORMAT(FLOAT);
    }
    return 0;
}

hipError_t hipArray3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *it)
{
    const CUDA_ARRAY3D_DESCRIPTOR same = {
        it->Width,
        it->Height,
        it->Depth,
        array_format(it->Format),
        it->NumChannels,
        (it->Flags & hipArrayLayered ? CUDA_ARRAY3D_LAYERED : 0U) |
            (it->Flags & hipArraySurfaceLoadStore ? CUDA_ARRAY3D_SURFACE_LDST : 0U)};
    if (strncmp(claimed_architecture(), "gfx94", strlen("gfx94")) == 0)
        return hipErrorNotSupported;
    return FORWARD(cuArray3DCreate((CUarray *)array, &same));
}

hipError_t hipArrayDestroy(hipArray_t array)
{
    return FORWARD(cuArrayDestroy((CUarray)array));
}

hipError_t hipTexObjectCreate(hipTextureObject_t *texture, const HIP_RESOURCE_DESC *resource,
                              const HIP_TEXTURE_DESC *it, const HIP_RESOURCE_VIEW_DESC *view)
{
    static const CUaddress_mode modes[] = {[HIP_TR_ADDRESS_MODE_WRAP] = CU_TR_ADDRESS_MODE_WRAP,
                                           [HIP_TR_ADDRESS_MODE_CLAMP] = CU_TR_ADDRESS_MODE_CLAMP,
                                           [HIP_TR_ADDRESS_MODE_MIRROR] = CU_TR_ADDRESS_MODE_MIRROR,
                                           [HIP_TR_ADDRESS_MODE_BORDER] =
                                               CU_TR_ADDRESS_MODE_BORDER};
    CUDA_RESOURCE_DESC array = {.resType = CU_RESOURCE_TYPE_ARRAY, .flags = resource->flags};
    CUDA_ARRAY3D_DESCRIPTOR shape = {0};
    if (resource->resType == HIP_RESOURCE_TYPE_LINEAR) {
        array.resType = CU_RESOURCE_TYPE_LINEAR;
        array.res.linear.devPtr = ADDRESS(resource->res.linear.devPtr);
        array.res.linear.format = array_format(resource->res.linear.format);
        array.res.linear.numChannels = resource->res.linear.numChannels;
        array.res.linear.sizeInBytes = resource->res.linear.sizeInBytes;
    } else if (resource->resType == HIP_RESOURCE_TYPE_ARRAY && !view) {
        array.res.array.hArray = (CUarray)resource->res.array.hArray;
        FORWARD(cuArray3DGetDescriptor(&shape, array.res.array.hArray));
    } else {
        return hipErrorNotSupported;
    }
    /* ROCm gives the first mode to every axis that there is. */
    const CUaddress_mode mode = modes[it->addressMode[0]];
    const CUDA_TEXTURE_DESC same = {
        .addressMode = {mode, shape.Height ? mode : CU_TR_ADDRESS_MODE_CLAMP,
                        shape.Depth ? mode : CU_TR_ADDRESS_MODE_CLAMP},
        .filterMode = it->filterMode == HIP_TR_FILTER_MODE_LINEAR ? CU_TR_FILTER_MODE_LINEAR
                                                                  : CU_TR_FILTER_MODE_POINT,
        .flags =
            (it->flags & HIP_TRSF_READ_AS_INTEGER ? CU_TRSF_READ_AS_INTEGER : 0U) |
            (it->flags & HIP_TRSF_NORMALIZED_COORDINATES ? CU_TRSF_NORMALIZED_COORDINATES : 0U)};
    return FORWARD(cuTexObjectCreate((CUtexObject *)texture, &array, &same, NULL));
}

hipError_t hipTexObjectDestroy(hipTextureObject_t texture)
{
    return FORWARD(cuTexObjectDestroy((CUtexObject)texture));
}

/* HIP's kernels give x in bytes and the hardware takes texels, so builtins.cuh finds a texel's size
 * in the handle. */
enum {
    SIZE_SHIFT = 32
};

hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *surface, const hipResourceDesc *resource)
{
    const CUDA_RESOURCE_DESC array = {.resType = CU_RESOURCE_TYPE_ARRAY,
                                      .res.array.hArray = (CUarray)resource->res.array.array};
    CUDA_ARRAY3D_DESCRIPTOR shape = {0};
    CUsurfObject made = 0;
    if (resource->resType != hipResourceTypeArray)
        return hipErrorInvalidValue;
    FORWARD(cuArray3DGetDescriptor(&shape, array.res.array.hArray));
    const hipError_t result = FORWARD(cuSurfObjectCreate(&made, &array));
    uint64_t size = 4;
    if (shape.Format == CU_AD_FORMAT_UNSIGNED_INT8 || shape.Format == CU_AD_FORMAT_SIGNED_INT8)
        size = 1;
    if (shape.Format == CU_AD_FORMAT_UNSIGNED_INT16 || shape.Format == CU_AD_FORMAT_SIGNED_INT16 ||
        shape.Format == CU_AD_FORMAT_HALF)
        size = 2;
    made |= size * shape.NumChannels << SIZE_SHIFT;
    memcpy(surface, &made, sizeof made);
    return result;
}

hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface)
{
    return FORWARD(cuSurfObjectDestroy((uint32_t)(uintptr_t)surface));
}
