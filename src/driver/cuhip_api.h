/* CUDA's driver API and HIP's. They differ mostly in name, so one row serves both:
 *     X(need, slot, CUDA's export, HIP's export, arguments...)
 * A slot bears CUDA's name, unless only HIP has the function. */
#ifndef DRIVER_CUHIP_API_H
#define DRIVER_CUHIP_API_H

#include "driver/cuhip_client_api.h"
#include "driver/table.h"

#define CUHIP_DEVICE IN_NUMBER(int, device)
#define CUHIP_FLAGS IN_NUMBER(unsigned, flags)
#define CUHIP_STREAM USED(cuhip_stream, stream)
#define CUHIP_EVENT USED(cuhip_event, event)
#define CUHIP_FUNCTION USED(cuhip_function, function)
#define CUHIP_TO USED(cuhip_address, to)
#define CUHIP_FROM USED(cuhip_address, from)
#define CUHIP_GEOMETRY                                                                            \
    IN_NUMBER(unsigned, grid_x), IN_NUMBER(unsigned, grid_y), IN_NUMBER(unsigned, grid_z),        \
        IN_NUMBER(unsigned, block_x), IN_NUMBER(unsigned, block_y), IN_NUMBER(unsigned, block_z), \
        IN_NUMBER(unsigned, shared_bytes)
#define CUHIP_STRUCT(type, name) (const struct type *, name, IN, type)

#define CUHIP_FUNCTIONS(X)                                                                         \
    X(REQUIRED, cuInit, cuInit, hipInit, CUHIP_FLAGS)                                              \
    X(REQUIRED, cuDriverGetVersion, cuDriverGetVersion, hipRuntimeGetVersion, OUT_INT(version))    \
    X(REQUIRED, cuDeviceGetCount, cuDeviceGetCount, hipGetDeviceCount, OUT_INT(count))             \
    X(REQUIRED, cuDeviceGet, cuDeviceGet, none, OUT_INT(device), IN_NUMBER(int, ordinal))          \
    X(REQUIRED, cuDeviceGetName, cuDeviceGetName, none, (char *, name, OUT, string),               \
      IN_HIDDEN(int, capacity), CUHIP_DEVICE)                                                      \
    X(REQUIRED, cuDeviceTotalMem, cuDeviceTotalMem_v2, none, OUT_SIZE(bytes), CUHIP_DEVICE)        \
    X(REQUIRED, cuDeviceGetAttribute, cuDeviceGetAttribute, none, OUT_INT(value),                  \
      IN_NUMBER(int, attribute), CUHIP_DEVICE)                                                     \
    X(OPTIONAL, cuDeviceGetPCIBusId, cuDeviceGetPCIBusId, hipDeviceGetPCIBusId,                    \
      (char *, bus, OUT, string), IN_HIDDEN(int, capacity), CUHIP_DEVICE)                          \
    X(REQUIRED, hipGetDeviceProperties, none, hipGetDevicePropertiesR0600,                         \
      OUT_HIDDEN(struct hip_properties *, properties), CUHIP_DEVICE)                               \
    X(REQUIRED, cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, none,                          \
      CREATED(cuda_context, context), CUHIP_DEVICE)                                                \
    X(REQUIRED, cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease_v2, none, CUHIP_DEVICE)       \
    X(HOUSEKEEPING, cuCtxGetCurrent, cuCtxGetCurrent, none, OUT_HIDDEN(cuda_context *, context))   \
    X(HOUSEKEEPING, cuCtxPushCurrent, cuCtxPushCurrent_v2, none, USED(cuda_context, context))      \
    X(HOUSEKEEPING, cuCtxPopCurrent, cuCtxPopCurrent_v2, none,                                     \
      OUT_HIDDEN(cuda_context *, context))                                                         \
    X(HOUSEKEEPING, hipGetDevice, none, hipGetDevice, OUT_INT(device))                             \
    X(HOUSEKEEPING, hipSetDevice, none, hipSetDevice, CUHIP_DEVICE)                                \
    X(HOUSEKEEPING, hipGetLastError, none, hipGetLastError, NO_ARGUMENTS)                          \
    X(REQUIRED, cuMemAlloc, cuMemAlloc_v2, hipMalloc,                                              \
      (cuhip_address *, memory, OUT, memory, size), IN_SIZE(size))                                 \
    X(OPTIONAL, cuMemAllocManaged, cuMemAllocManaged, hipMallocManaged,                            \
      (cuhip_address *, memory, OUT, memory, size), IN_SIZE(size), CUHIP_FLAGS)                    \
    X(OPTIONAL, cuMemGetInfo, cuMemGetInfo_v2, hipMemGetInfo, OUT_SIZE(free_bytes),                \
      OUT_SIZE(total_bytes))                                                                       \
    X(OPTIONAL, cuDeviceGetP2PAttribute, cuDeviceGetP2PAttribute, none, OUT_INT(value),            \
      IN_NUMBER(int, attribute), CUHIP_DEVICE, IN_NUMBER(int, peer))                               \
    X(OPTIONAL, cuCtxEnablePeerAccess, cuCtxEnablePeerAccess, none, USED(cuda_context, context),   \
      CUHIP_FLAGS)                                                                                 \
    X(REQUIRED, cuMemFree, cuMemFree_v2, hipFree, DESTROYED(cuhip_address, memory))                \
    X(REQUIRED, cuMemHostAlloc, cuMemHostAlloc, hipHostMalloc,                                     \
      (void **, memory, OUT, pinned, size), IN_SIZE(size), CUHIP_FLAGS)                            \
    X(REQUIRED, cuMemFreeHost, cuMemFreeHost, hipHostFree, DESTROYED(void *, memory))              \
    X(REQUIRED, cuPointerGetAttribute, cuPointerGetAttribute, hipPointerGetAttribute,              \
      OUT_HIDDEN(void *, value), IN_NUMBER(int, attribute), USED(cuhip_address, memory))           \
    X(OPTIONAL, cuPointerGetAttributes, cuPointerGetAttributes, none, IN_HIDDEN(unsigned, count),  \
      IN_HIDDEN(int *, attributes), OUT_HIDDEN(void **, values), IN_HIDDEN(cuhip_address, memory)) \
    X(REQUIRED, cuMemcpyHtoDAsync, cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync, CUHIP_TO,             \
      IN_BYTES(from, size), IN_SIZE(size), CUHIP_STREAM)                                           \
    X(REQUIRED, cuMemcpyDtoHAsync, cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync,                       \
      (void *, to, IN, word, "host"), CUHIP_FROM, IN_SIZE(size), CUHIP_STREAM)                     \
    X(REQUIRED, cuMemcpyDtoDAsync, cuMemcpyDtoDAsync_v2, hipMemcpyDtoDAsync, CUHIP_TO, CUHIP_FROM, \
      IN_SIZE(size), CUHIP_STREAM)                                                                 \
    X(REQUIRED, cuMemcpy2DAsync, cuMemcpy2DAsync_v2, hipMemcpyParam2DAsync,                        \
      CUHIP_STRUCT(cuhip_copy_2d, copy), CUHIP_STREAM)                                             \
    X(REQUIRED, cuMemcpy3DAsync, cuMemcpy3DAsync_v2, none, CUHIP_STRUCT(cuda_copy_3d, copy),       \
      CUHIP_STREAM)                                                                                \
    X(REQUIRED, hipDrvMemcpy3DAsync, none, hipDrvMemcpy3DAsync, CUHIP_STRUCT(hip_copy_3d, copy),   \
      CUHIP_STREAM)                                                                                \
    X(REQUIRED, cuMemsetD8Async, cuMemsetD8Async, hipMemsetD8Async, CUHIP_TO,                      \
      IN_NUMBER(unsigned char, value), IN_SIZE(count), CUHIP_STREAM)                               \
    X(REQUIRED, cuMemsetD16Async, cuMemsetD16Async, hipMemsetD16Async, CUHIP_TO,                   \
      IN_NUMBER(unsigned short, value), IN_SIZE(count), CUHIP_STREAM)                              \
    X(REQUIRED, cuMemsetD32Async, cuMemsetD32Async, hipMemsetD32Async, CUHIP_TO,                   \
      IN_NUMBER(unsigned, value), IN_SIZE(count), CUHIP_STREAM)                                    \
    X(REQUIRED, cuStreamCreate, cuStreamCreate, hipStreamCreateWithFlags,                          \
      CREATED(cuhip_stream, stream), CUHIP_FLAGS)                                                  \
    X(OPTIONAL, cuStreamCreateWithPriority, cuStreamCreateWithPriority,                            \
      hipStreamCreateWithPriority, CREATED(cuhip_stream, stream), CUHIP_FLAGS,                     \
      IN_NUMBER(int, priority))                                                                    \
    X(REQUIRED, cuStreamDestroy, cuStreamDestroy_v2, hipStreamDestroy,                             \
      DESTROYED(cuhip_stream, stream))                                                             \
    X(REQUIRED, cuStreamSynchronize, cuStreamSynchronize, hipStreamSynchronize, CUHIP_STREAM)      \
    X(REQUIRED, cuStreamQuery, cuStreamQuery, hipStreamQuery, CUHIP_STREAM)                        \
    X(REQUIRED, cuStreamGetCtx, cuStreamGetCtx, none, CUHIP_STREAM,                                \
      OUT_HIDDEN(cuda_context *, context))                                                         \
    X(OPTIONAL, cuStreamGetGreenCtx, cuStreamGetGreenCtx, none, CUHIP_STREAM,                      \
      OUT_HIDDEN(cuda_green_context *, green))                                                     \
    X(OPTIONAL, cuStreamGetDevice, cuStreamGetDevice, none, CUHIP_STREAM, OUT_INT(device))         \
    X(REQUIRED, hipStreamGetDevice, none, hipStreamGetDevice, CUHIP_STREAM, OUT_INT(device))       \
    X(OPTIONAL, cuStreamWaitValue32, cuStreamWaitValue32_v2, none, CUHIP_STREAM,                   \
      USED(cuhip_address, word), IN_NUMBER(uint32_t, value), CUHIP_FLAGS)                          \
    X(OPTIONAL, hipStreamWaitValue32, none, hipStreamWaitValue32, CUHIP_STREAM,                    \
      USED(cuhip_address, word), IN_NUMBER(uint32_t, value), CUHIP_FLAGS,                          \
      IN_HIDDEN(uint32_t, mask))                                                                   \
    X(OPTIONAL, cuStreamBeginCapture, cuStreamBeginCapture_v2, hipStreamBeginCapture,              \
      CUHIP_STREAM, IN_NUMBER(int, mode))                                                          \
    X(OPTIONAL, cuStreamEndCapture, cuStreamEndCapture, hipStreamEndCapture, CUHIP_STREAM,         \
      CREATED(cuhip_graph, graph))                                                                 \
    X(OPTIONAL, cuGraphDestroy, cuGraphDestroy, hipGraphDestroy, DESTROYED(cuhip_graph, graph))    \
    X(OPTIONAL, cuGraphInstantiateWithFlags, cuGraphInstantiateWithFlags,                          \
      hipGraphInstantiateWithFlags, CREATED(cuhip_graph_exec, replay), USED(cuhip_graph, graph),   \
      IN_NUMBER(unsigned long long, flags))                                                        \
    X(OPTIONAL, cuGraphLaunch, cuGraphLaunch, hipGraphLaunch, USED(cuhip_graph_exec, replay),      \
      CUHIP_STREAM)                                                                                \
    X(OPTIONAL, cuGraphExecDestroy, cuGraphExecDestroy, hipGraphExecDestroy,                       \
      DESTROYED(cuhip_graph_exec, replay))                                                         \
    X(OPTIONAL, cuStreamGetCaptureInfo, cuStreamGetCaptureInfo_v3, none, CUHIP_STREAM,             \
      OUT_INT(state), OUT_HIDDEN(uint64_t *, id), OUT_HIDDEN(cuhip_graph *, graph),                \
      OUT_HIDDEN(const cuda_graph_node **, last), OUT_HIDDEN(void *, edges), OUT_SIZE(count))      \
    X(OPTIONAL, cuGraphExecKernelNodeSetParams, cuGraphExecKernelNodeSetParams_v2, none,           \
      USED(cuhip_graph_exec, replay), IN_HIDDEN(cuda_graph_node, node),                            \
      CUHIP_STRUCT(cuda_kernel_node, launch))                                                      \
    X(REQUIRED, cuStreamWaitEvent, cuStreamWaitEvent, hipStreamWaitEvent, CUHIP_STREAM,            \
      CUHIP_EVENT, CUHIP_FLAGS)                                                                    \
    X(REQUIRED, cuEventCreate, cuEventCreate, hipEventCreateWithFlags,                             \
      CREATED(cuhip_event, event), CUHIP_FLAGS)                                                    \
    X(REQUIRED, cuEventDestroy, cuEventDestroy_v2, hipEventDestroy, DESTROYED(cuhip_event, event)) \
    X(REQUIRED, cuEventRecord, cuEventRecord, hipEventRecord, CUHIP_EVENT, CUHIP_STREAM)           \
    X(REQUIRED, cuEventQuery, cuEventQuery, hipEventQuery, CUHIP_EVENT)                            \
    X(REQUIRED, cuEventSynchronize, cuEventSynchronize, hipEventSynchronize, CUHIP_EVENT)          \
    X(REQUIRED, cuEventElapsedTime, cuEventElapsedTime, hipEventElapsedTime,                       \
      OUT_HIDDEN(float *, milliseconds), USED(cuhip_event, start), USED(cuhip_event, stop))        \
    X(REQUIRED, cuModuleLoadData, cuModuleLoadData, hipModuleLoadData,                             \
      CREATED(cuhip_module, module), (const void *, image, IN, word, "image"))                     \
    X(REQUIRED, cuModuleUnload, cuModuleUnload, hipModuleUnload, DESTROYED(cuhip_module, module))  \
    X(REQUIRED, cuModuleGetFunction, cuModuleGetFunction, hipModuleGetFunction,                    \
      (cuhip_function *, function, OUT, function), USED(cuhip_module, module), IN_STRING(name))    \
    X(OPTIONAL, cuModuleGetFunctionCount, cuModuleGetFunctionCount, none,                          \
      (unsigned *, count, OUT, int_at), USED(cuhip_module, module))                                \
    X(OPTIONAL, cuModuleEnumerateFunctions, cuModuleEnumerateFunctions, none,                      \
      OUT_HIDDEN(cuhip_function *, functions), IN_NUMBER(unsigned, count),                         \
      USED(cuhip_module, module))                                                                  \
    X(OPTIONAL, cuFuncGetName, cuFuncGetName, none, (const char **, name, OUT, string_at),         \
      IN_HIDDEN(cuhip_function, function))                                                         \
    X(REQUIRED, cuModuleGetGlobal, cuModuleGetGlobal_v2, hipModuleGetGlobal,                       \
      (cuhip_address *, global, OUT, global, size), OUT_SIZE(size), USED(cuhip_module, module),    \
      IN_STRING(name))                                                                             \
    X(REQUIRED, cuFuncGetAttribute, cuFuncGetAttribute, hipFuncGetAttribute, OUT_INT(value),       \
      IN_NUMBER(int, attribute), CUHIP_FUNCTION)                                                   \
    X(OPTIONAL, cuFuncGetParamInfo, cuFuncGetParamInfo, none, CUHIP_FUNCTION, IN_SIZE(index),      \
      OUT_SIZE(offset), OUT_SIZE(size))                                                            \
    X(REQUIRED, cuFuncSetAttribute, cuFuncSetAttribute, none, CUHIP_FUNCTION,                      \
      IN_NUMBER(int, attribute), IN_NUMBER(int, value))                                            \
    X(OPTIONAL, cuOccupancyMaxActiveBlocksPerMultiprocessor,                                       \
      cuOccupancyMaxActiveBlocksPerMultiprocessor,                                                 \
      hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, OUT_INT(blocks), CUHIP_FUNCTION,         \
      IN_NUMBER(int, threads), IN_SIZE(shared_bytes))                                              \
    X(OPTIONAL, cuOccupancyMaxActiveClusters, cuOccupancyMaxActiveClusters, none,                  \
      OUT_INT(clusters), CUHIP_FUNCTION, CUHIP_STRUCT(cuda_launch, launch))                        \
    X(REQUIRED, cuLaunchKernel, cuLaunchKernel, hipModuleLaunchKernel, CUHIP_FUNCTION,             \
      CUHIP_GEOMETRY, CUHIP_STREAM, (void **, values, IN, values), IN_HIDDEN(void **, extra))      \
    X(OPTIONAL, cuLaunchCooperativeKernel, cuLaunchCooperativeKernel,                              \
      hipModuleLaunchCooperativeKernel, CUHIP_FUNCTION, CUHIP_GEOMETRY, CUHIP_STREAM,              \
      (void **, values, IN, values))                                                               \
    X(OPTIONAL, cuLaunchKernelEx, cuLaunchKernelEx, none, CUHIP_STRUCT(cuda_launch, launch),       \
      CUHIP_FUNCTION, (void **, values, IN, values), IN_HIDDEN(void **, extra))                    \
    X(OPTIONAL, cuLaunchHostFunc, cuLaunchHostFunc, hipLaunchHostFunc, CUHIP_STREAM,               \
      IN_HIDDEN(cuhip_callback *, callback), IN_HIDDEN(void *, user))                              \
    X(REQUIRED, cuArray3DCreate, cuArray3DCreate_v2, hipArray3DCreate,                             \
      CREATED(cuhip_array, array), CUHIP_STRUCT(cuhip_array_descriptor, descriptor))               \
    X(REQUIRED, cuArrayDestroy, cuArrayDestroy, hipArrayDestroy, DESTROYED(cuhip_array, array))    \
    X(REQUIRED, cuTexObjectCreate, cuTexObjectCreate, hipTexObjectCreate,                          \
      CREATED(cuhip_texture, texture), CUHIP_STRUCT(cuhip_resource_descriptor, resource),          \
      CUHIP_STRUCT(cuhip_texture_descriptor, descriptor), IN_HIDDEN(const void *, view))           \
    X(REQUIRED, cuTexObjectDestroy, cuTexObjectDestroy, hipTexObjectDestroy,                       \
      DESTROYED(cuhip_texture, texture))                                                           \
    /* HIP's descriptor is another struct, which starts as this one does. */                       \
    X(OPTIONAL, cuSurfObjectCreate, cuSurfObjectCreate, hipCreateSurfaceObject,                    \
      CREATED(cuhip_surface, surface), (const void *, resource, IN, cuhip_resource_descriptor))    \
    X(OPTIONAL, cuSurfObjectDestroy, cuSurfObjectDestroy, hipDestroySurfaceObject,                 \
      DESTROYED(cuhip_surface, surface))                                                           \
    X(OPTIONAL, cuTensorMapEncodeTiled, cuTensorMapEncodeTiled, none, OUT_HIDDEN(void *, map),     \
      IN_NUMBER(int, type), IN_HIDDEN(uint32_t, rank), USED(void *, memory),                       \
      (const uint64_t *, shape, IN, list, rank), (const uint64_t *, strides, IN, list, rank - 1),  \
      (const uint32_t *, tile, IN, list, rank), IN_HIDDEN(const uint32_t *, steps),                \
      IN_HIDDEN(int, interleave), IN_NUMBER(int, swizzle), IN_HIDDEN(int, promotion),              \
      IN_HIDDEN(int, fill))                                                                        \
    CUHIP_CLIENT_FUNCTIONS(X)

/* rtc_api.h also uses these two macros, since its rows have the same form. */
#define CUHIP_INDEX(need, slot, ...) slot##_index,
#define CUHIP_DECLARE(need, slot, cuda, hip, ...) DECLARE_FUNCTION(slot, __VA_ARGS__)

enum {
    CUHIP_FUNCTIONS(CUHIP_INDEX) CUHIP_FUNCTION_COUNT
};
CUHIP_FUNCTIONS(CUHIP_DECLARE)

extern const struct api cuda_api, hip_api;

#endif
