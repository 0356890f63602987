/* libamdhip64. Enumerations are translated by name, and structs field by field. */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <string.h>

#include "forwarder.h"

enum {
    MAX_DEVICES = 16,
    LDS_BYTES = 64 << 10
};

static _Thread_local int current_device;
static CUcontext contexts[MAX_DEVICES];

static hipError_t translate(CUresult result)
{
    switch (result) {
    case CUDA_SUCCESS:
        return hipSuccess;
    case CUDA_ERROR_INVALID_VALUE:
        return hipErrorInvalidValue;
    case CUDA_ERROR_OUT_OF_MEMORY:
        return hipErrorOutOfMemory;
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_STUB_LIBRARY:
        return hipErrorNoDevice;
    case CUDA_ERROR_INVALID_HANDLE:
        return hipErrorInvalidHandle;
    case CUDA_ERROR_NOT_FOUND:
        return hipErrorNotFound;
    case CUDA_ERROR_NOT_READY:
        return hipErrorNotReady;
    case CUDA_ERROR_ILLEGAL_ADDRESS:
        return hipErrorIllegalAddress;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
        return hipErrorLaunchOutOfResources;
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
        return hipErrorCooperativeLaunchTooLarge;
    default:
        return hipErrorUnknown;
    }
}

/* HIP needs no context: every call goes to the thread's device. */
#define FORWARD(call) (cuCtxSetCurrent(contexts[current_device]), translate(call))
#define ADDRESS(pointer) ((CUdeviceptr)(pointer))
#define STREAM(stream) ((CUstream)(stream))
#define EVENT(event) ((CUevent)(event))

hipError_t hipInit(unsigned flags)
{
    int count = 0;
    CUresult result = cuInit(flags);
    cuDeviceGetCount(&count);
    for (int i = 0; result == CUDA_SUCCESS && i < count && i < MAX_DEVICES; i++)
        if (!contexts[i])
            result = cuDevicePrimaryCtxRetain(&contexts[i], i);
    return translate(result);
}

hipError_t hipRuntimeGetVersion(int *version)
{
    *version = HIP_VERSION;
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count)
{
    return translate(cuDeviceGetCount(count));
}

hipError_t hipGetLastError(void)
{
    return hipSuccess;
}

hipError_t hipGetDevice(int *device)
{
    *device = current_device;
    return hipSuccess;
}

hipError_t hipSetDevice(int device)
{
    if (device < 0 || device >= MAX_DEVICES || !contexts[device])
        return hipErrorInvalidDevice;
    current_device = device;
    return hipSuccess;
}

#define ATTRIBUTE(name) cuda_attribute(CU_DEVICE_ATTRIBUTE_##name, device)

/* The header turns this name into the versioned one. */
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
{
    /* A field that is read at the wrong offset then gives nonsense, not a plausible zero. */
    memset(properties, 0xEE, sizeof *properties);
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", claimed_architecture());
    cuDeviceTotalMem(&properties->totalGlobalMem, device);
    properties->sharedMemPerBlock = LDS_BYTES;
    properties->totalConstMem = (size_t)ATTRIBUTE(TOTAL_CONSTANT_MEMORY);
    properties->warpSize = ATTRIBUTE(WARP_SIZE);
    properties->multiProcessorCount = ATTRIBUTE(MULTIPROCESSOR_COUNT);
    properties->maxThreadsPerBlock = ATTRIBUTE(MAX_THREADS_PER_BLOCK);
    properties->maxThreadsPerMultiProcessor = ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR);
    properties->managedMemory = ATTRIBUTE(MANAGED_MEMORY);
    properties->cooperativeLaunch = ATTRIBUTE(COOPERATIVE_LAUNCH);
    properties->maxThreadsDim[0] = ATTRIBUTE(MAX_BLOCK_DIM_X);
    properties->maxThreadsDim[1] = ATTRIBUTE(MAX_BLOCK_DIM_Y);
    properties->maxThreadsDim[2] = ATTRIBUTE(MAX_BLOCK_DIM_Z);
    properties->maxGridSize[0] = ATTRIBUTE(MAX_GRID_DIM_X);
    properties->maxGridSize[1] = ATTRIBUTE(MAX_GRID_DIM_Y);
    properties->maxGridSize[2] = ATTRIBUTE(MAX_GRID_DIM_Z);
    properties->maxTexture1D = ATTRIBUTE(MAXIMUM_TEXTURE1D_WIDTH);
    properties->maxTexture2D[0] = ATTRIBUTE(MAXIMUM_TEXTURE2D_WIDTH);
    properties->maxTexture2D[1] = ATTRIBUTE(MAXIMUM_TEXTURE2D_HEIGHT);
    properties->maxTexture3D[0] = ATTRIBUTE(MAXIMUM_TEXTURE3D_WIDTH);
    properties->maxTexture3D[1] = ATTRIBUTE(MAXIMUM_TEXTURE3D_HEIGHT);
    properties->maxTexture3D[2] = ATTRIBUTE(MAXIMUM_TEXTURE3D_DEPTH);
    return translate(cuDeviceGetName(properties->name, sizeof properties->name, device));
}

hipError_t hipDeviceGetPCIBusId(char *bus, int capacity, int device)
{
    return translate(cuDeviceGetPCIBusId(bus, capacity, device));
}

hipError_t hipMalloc(void **memory, size_t size)
{
    return FORWARD(cuMemAlloc((CUdeviceptr *)memory, size));
}

hipError_t hipMallocManaged(void **memory, size_t size, unsigned flags)
{
    return flags == hipMemAttachGlobal
               ? FORWARD(cuMemAllocManaged((CUdeviceptr *)memory, size, CU_MEM_ATTACH_GLOBAL))
               : hipErrorNotSupported;
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    return FORWARD(cuMemGetInfo(free_bytes, total_bytes));
}

hipError_t hipFree(void *memory)
{
    return FORWARD(cuMemFree(ADDRESS(memory)));
}

hipError_t hipHostMalloc(void **memory, size_t size, unsigned flags)
{
    return FORWARD(
        cuMemHostAlloc(memory, size,
                       (flags & hipHostMallocPortable ? CU_MEMHOSTALLOC_PORTABLE : 0U) |
                           (flags & hipHostMallocMapped ? CU_MEMHOSTALLOC_DEVICEMAP : 0U)));
}

hipError_t hipHostFree(void *memory)
{
    return FORWARD(cuMemFreeHost(memory));
}

hipError_t hipPointerGetAttribute(void *value, hipPointer_attribute attribute,
                                  hipDeviceptr_t memory)
{
    if (attribute == HIP_POINTER_ATTRIBUTE_IS_MANAGED)
        return FORWARD(
            cuPointerGetAttribute(value, CU_POINTER_ATTRIBUTE_IS_MANAGED, ADDRESS(memory)));
    if (attribute != HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        return hipErrorNotSupported;
    return FORWARD(
        cuPointerGetAttribute(value, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, ADDRESS(memory)));
}

#if HIP_VERSION_MAJOR >= 7
#define HOST_SOURCE const void *
#else
#define HOST_SOURCE void *
#endif

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, HOST_SOURCE from, size_t size, hipStream_t stream)
{
    return FORWARD(cuMemcpyHtoDAsync(ADDRESS(to), from, size, STREAM(stream)));
}

hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t size, hipStream_t stream)
{
    return FORWARD(cuMemcpyDtoHAsync(to, ADDRESS(from), size, STREAM(stream)));
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size,
                              hipStream_t stream)
{
    return FORWARD(cuMemcpyDtoDAsync(ADDRESS(to), ADDRESS(from), size, STREAM(stream)));
}

static CUmemorytype memory_type(hipMemoryType type)
{
    if (type == hipMemoryTypeHost)
        return CU_MEMORYTYPE_HOST;
    if (type == hipMemoryTypeDevice)
        return CU_MEMORYTYPE_DEVICE;
    return type == hipMemoryTypeArray ? CU_MEMORYTYPE_ARRAY : 0;
}

#define SIDE(side)                                                                           \
    .side##XInBytes = copy->side##XInBytes, .side##Y = copy->side##Y,                        \
    .side##MemoryType = memory_type(copy->side##MemoryType), .side##Host = copy->side##Host, \
    .side##Device = ADDRESS(copy->side##Device), .side##Array = (CUarray)copy->side##Array,  \
    .side##Pitch = copy->side##Pitch
#define RECTANGLE SIDE(src), SIDE(dst), .WidthInBytes = copy->WidthInBytes, .Height = copy->Height

hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D *copy, hipStream_t stream)
{
    const CUDA_MEMCPY2D same = {RECTANGLE};
    return FORWARD(cuMemcpy2DAsync(&same, STREAM(stream)));
}

hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *copy, hipStream_t stream)
{
    const CUDA_MEMCPY3D same = {RECTANGLE,
                                .srcZ = copy->srcZ,
                                .dstZ = copy->dstZ,
                                .srcLOD = copy->srcLOD,
                                .dstLOD = copy->dstLOD,
                                .srcHeight = copy->srcHeight,
                                .dstHeight = copy->dstHeight,
                                .Depth = copy->Depth};
    return FORWARD(cuMemcpy3DAsync(&same, STREAM(stream)));
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                            hipStream_t stream)
{
    return FORWARD(cuMemsetD8Async(ADDRESS(to), value, count, STREAM(stream)));
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                             hipStream_t stream)
{
    return FORWARD(cuMemsetD16Async(ADDRESS(to), value, count, STREAM(stream)));
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream)
{
    return FORWARD(cuMemsetD32Async(ADDRESS(to), (unsigned)value, count, STREAM(stream)));
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    return FORWARD(cuStreamCreate((CUstream *)stream,
                                  flags == hipStreamNonBlocking ? CU_STREAM_NON_BLOCKING : 0));
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority)
{
    return FORWARD(cuStreamCreateWithPriority(
        (CUstream *)stream, flags == hipStreamNonBlocking ? CU_STREAM_NON_BLOCKING : 0, priority));
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t callback, void *user)
{
    return FORWARD(cuLaunchHostFunc(STREAM(stream), callback, user));
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    return FORWARD(cuStreamDestroy(STREAM(stream)));
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return FORWARD(cuStreamSynchronize(STREAM(stream)));
}

hipError_t hipStreamQuery(hipStream_t stream)
{
    return FORWARD(cuStreamQuery(STREAM(stream)));
}

hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t *device)
{
    CUcontext context = NULL;
    const hipError_t result = FORWARD(cuStreamGetCtx(STREAM(stream), &context));
    for (*device = 0; *device < MAX_DEVICES && contexts[*device] != context;)
        ++*device;
    return result;
}

hipError_t hipStreamWaitValue32(hipStream_t stream, void *word, uint32_t value, unsigned flags,
                                uint32_t mask)
{
    if (flags != hipStreamWaitValueGte || mask != UINT32_MAX)
        return hipErrorNotSupported;
    return FORWARD(
        cuStreamWaitValue32(STREAM(stream), ADDRESS(word), value, CU_STREAM_WAIT_VALUE_GEQ));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    if (mode != hipStreamCaptureModeRelaxed)
        return hipErrorNotSupported;
    return FORWARD(cuStreamBeginCapture(STREAM(stream), CU_STREAM_CAPTURE_MODE_RELAXED));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
    return FORWARD(cuStreamEndCapture(STREAM(stream), (CUgraph *)graph));
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    return FORWARD(cuGraphDestroy((CUgraph)graph));
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *replay, hipGraph_t graph,
                                        unsigned long long flags)
{
    return FORWARD(cuGraphInstantiateWithFlags((CUgraphExec *)replay, (CUgraph)graph, flags));
}

hipError_t hipGraphLaunch(hipGraphExec_t replay, hipStream_t stream)
{
    return FORWARD(cuGraphLaunch((CUgraphExec)replay, STREAM(stream)));
}

hipError_t hipGraphExecDestroy(hipGraphExec_t replay)
{
    return FORWARD(cuGraphExecDestroy((CUgraphExec)replay));
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    return FORWARD(cuStreamWaitEvent(STREAM(stream), EVENT(event), flags));
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    return flags == hipEventDefault ? FORWARD(cuEventCreate((CUevent *)event, CU_EVENT_DEFAULT))
                                    : hipErrorNotSupported;
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    return FORWARD(cuEventDestroy(EVENT(event)));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    return FORWARD(cuEventRecord(EVENT(event), STREAM(stream)));
}

hipError_t hipEventQuery(hipEvent_t event)
{
    return FORWARD(cuEventQuery(EVENT(event)));
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return FORWARD(cuEventSynchronize(EVENT(event)));
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop)
{
    return FORWARD(cuEventElapsedTime(milliseconds, EVENT(start), EVENT(stop)));
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image)
{
    return FORWARD(cuModuleLoadData((CUmodule *)module, image));
}

hipError_t hipModuleUnload(hipModule_t module)
{
    return FORWARD(cuModuleUnload((CUmodule)module));
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name)
{
    CUfunction found = NULL;
    int fixed = 0;
    hipError_t result = FORWARD(cuModuleGetFunction(&found, (CUmodule)module, name));
    *function = (hipFunction_t)found;
    if (result != hipSuccess)
        return result;
    /* A HIP kernel has all of its shared memory without asking. */
    cuFuncGetAttribute(&fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, found);
    return translate(cuFuncSetAttribute(found, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                        LDS_BYTES - fixed));
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t *global, size_t *size, hipModule_t module,
                              const char *name)
{
    return FORWARD(cuModuleGetGlobal((CUdeviceptr *)global, size, (CUmodule)module, name));
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function)
{
#define SAME(name)                              \
    if (attribute == HIP_FUNC_ATTRIBUTE_##name) \
    return FORWARD(cuFuncGetAttribute(value, CU_FUNC_ATTRIBUTE_##name, (CUfunction)function))
    SAME(MAX_THREADS_PER_BLOCK);
    SAME(SHARED_SIZE_BYTES);
    SAME(LOCAL_SIZE_BYTES);
    SAME(NUM_REGS);
    *value = 0;
    return attribute == HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t function,
                                                              int threads, size_t shared_bytes)
{
    return FORWARD(cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (CUfunction)function,
                                                               threads, shared_bytes));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, hipStream_t stream,
                                 void **values, void **extra)
{
    if (extra || (uint64_t)grid_x * block_x > UINT32_MAX)
        return hipErrorInvalidConfiguration;
    return FORWARD(cuLaunchKernel((CUfunction)function, grid_x, grid_y, grid_z, block_x, block_y,
                                  block_z, shared_bytes, STREAM(stream), values, NULL));
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned grid_x,
                                            unsigned grid_y, unsigned grid_z, unsigned block_x,
                                            unsigned block_y, unsigned block_z,
                                            unsigned shared_bytes, hipStream_t stream,
                                            void **values)
{
    return FORWARD(cuLaunchCooperativeKernel((CUfunction)function, grid_x, grid_y, grid_z, block_x,
                                             block_y, block_z, shared_bytes, STREAM(stream),
                                             values));
}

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
        it->Width, it->Height, it->Depth, array_format(it->Format), it->NumChannels, it->Flags};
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
    if (resource->resType != HIP_RESOURCE_TYPE_ARRAY || view)
        return hipErrorNotSupported;
    const CUDA_RESOURCE_DESC array = {.resType = CU_RESOURCE_TYPE_ARRAY,
                                      .res.array.hArray = (CUarray)resource->res.array.hArray,
                                      .flags = resource->flags};
    /* ROCm gives the first mode to every axis that there is. */
    CUDA_ARRAY3D_DESCRIPTOR shape = {0};
    FORWARD(cuArray3DGetDescriptor(&shape, array.res.array.hArray));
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
