/* libamdhip64: devices, streams and modules. Enumerations are translated by name, and structs field
 * by field. */
#include <stdio.h>
#include <string.h>

#include "runtime.h"

enum {
    MAX_DEVICES = 16,
    LDS_BYTES = 64 << 10
};

static _Thread_local int current_device;
static CUcontext contexts[MAX_DEVICES];

hipError_t translate(CUresult result)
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

void enter_device(void)
{
    cuCtxSetCurrent(contexts[current_device]);
}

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
    properties->textureAlignment = (size_t)ATTRIBUTE(TEXTURE_ALIGNMENT);
    properties->maxTexture1DLinear = ATTRIBUTE(MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
    properties->maxTexture1DLayered[0] = ATTRIBUTE(MAXIMUM_TEXTURE1D_LAYERED_WIDTH);
    properties->maxTexture1DLayered[1] = ATTRIBUTE(MAXIMUM_TEXTURE1D_LAYERED_LAYERS);
    properties->maxTexture2DLayered[0] = ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_WIDTH);
    properties->maxTexture2DLayered[1] = ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_HEIGHT);
    properties->maxTexture2DLayered[2] = ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_LAYERS);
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
