/* The result codes of CUDA and HIP that polygpu only names, each as (value, name, what it means to
 * a caller). Those that it acts on are in cuhip_types.h. tests/abi checks that none is missing. */
#ifndef DRIVER_CUHIP_OTHER_RESULTS_H
#define DRIVER_CUHIP_OTHER_RESULTS_H

#define CUDA_OTHER_RESULTS(X)                                            \
    X(5, CUDA_ERROR_PROFILER_DISABLED, PGPU_DRIVER_ERROR)                \
    X(6, CUDA_ERROR_PROFILER_NOT_INITIALIZED, PGPU_DRIVER_ERROR)         \
    X(7, CUDA_ERROR_PROFILER_ALREADY_STARTED, PGPU_DRIVER_ERROR)         \
    X(8, CUDA_ERROR_PROFILER_ALREADY_STOPPED, PGPU_DRIVER_ERROR)         \
    X(36, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, PGPU_DRIVER_ERROR)      \
    X(102, CUDA_ERROR_DEVICE_NOT_LICENSED, PGPU_DRIVER_ERROR)            \
    X(202, CUDA_ERROR_CONTEXT_ALREADY_CURRENT, PGPU_DRIVER_ERROR)        \
    X(205, CUDA_ERROR_MAP_FAILED, PGPU_DRIVER_ERROR)                     \
    X(206, CUDA_ERROR_UNMAP_FAILED, PGPU_DRIVER_ERROR)                   \
    X(207, CUDA_ERROR_ARRAY_IS_MAPPED, PGPU_DRIVER_ERROR)                \
    X(208, CUDA_ERROR_ALREADY_MAPPED, PGPU_DRIVER_ERROR)                 \
    X(210, CUDA_ERROR_ALREADY_ACQUIRED, PGPU_DRIVER_ERROR)               \
    X(211, CUDA_ERROR_NOT_MAPPED, PGPU_DRIVER_ERROR)                     \
    X(212, CUDA_ERROR_NOT_MAPPED_AS_ARRAY, PGPU_DRIVER_ERROR)            \
    X(213, CUDA_ERROR_NOT_MAPPED_AS_POINTER, PGPU_DRIVER_ERROR)          \
    X(215, CUDA_ERROR_UNSUPPORTED_LIMIT, PGPU_DRIVER_ERROR)              \
    X(216, CUDA_ERROR_CONTEXT_ALREADY_IN_USE, PGPU_DRIVER_ERROR)         \
    X(219, CUDA_ERROR_INVALID_GRAPHICS_CONTEXT, PGPU_DRIVER_ERROR)       \
    X(220, CUDA_ERROR_NVLINK_UNCORRECTABLE, PGPU_DEVICE_LOST)            \
    X(221, CUDA_ERROR_JIT_COMPILER_NOT_FOUND, PGPU_DRIVER_ERROR)         \
    X(223, CUDA_ERROR_JIT_COMPILATION_DISABLED, PGPU_DRIVER_ERROR)       \
    X(224, CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY, PGPU_DRIVER_ERROR)      \
    X(225, CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC, PGPU_DRIVER_ERROR)       \
    X(226, CUDA_ERROR_CONTAINED, PGPU_DEVICE_LOST)                       \
    X(300, CUDA_ERROR_INVALID_SOURCE, PGPU_DRIVER_ERROR)                 \
    X(301, CUDA_ERROR_FILE_NOT_FOUND, PGPU_DRIVER_ERROR)                 \
    X(302, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND, PGPU_DRIVER_ERROR) \
    X(303, CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, PGPU_DRIVER_ERROR)      \
    X(304, CUDA_ERROR_OPERATING_SYSTEM, PGPU_DRIVER_ERROR)               \
    X(402, CUDA_ERROR_LOSSY_QUERY, PGPU_DRIVER_ERROR)                    \
    X(703, CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING, PGPU_DRIVER_ERROR)  \
    X(705, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, PGPU_DRIVER_ERROR)        \
    X(708, CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE, PGPU_DRIVER_ERROR)         \
    X(711, CUDA_ERROR_TOO_MANY_PEERS, PGPU_DRIVER_ERROR)                 \
    X(712, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, PGPU_DRIVER_ERROR) \
    X(713, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, PGPU_DRIVER_ERROR)     \
    X(721, CUDA_ERROR_TENSOR_MEMORY_LEAK, PGPU_DEVICE_LOST)              \
    X(800, CUDA_ERROR_NOT_PERMITTED, PGPU_DRIVER_ERROR)                  \
    X(805, CUDA_ERROR_MPS_CONNECTION_FAILED, PGPU_DRIVER_ERROR)          \
    X(806, CUDA_ERROR_MPS_RPC_FAILURE, PGPU_DRIVER_ERROR)                \
    X(807, CUDA_ERROR_MPS_SERVER_NOT_READY, PGPU_DRIVER_ERROR)           \
    X(808, CUDA_ERROR_MPS_MAX_CLIENTS_REACHED, PGPU_DRIVER_ERROR)        \
    X(809, CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED, PGPU_DRIVER_ERROR)    \
    X(810, CUDA_ERROR_MPS_CLIENT_TERMINATED, PGPU_DEVICE_LOST)           \
    X(811, CUDA_ERROR_CDP_NOT_SUPPORTED, PGPU_DRIVER_ERROR)              \
    X(812, CUDA_ERROR_CDP_VERSION_MISMATCH, PGPU_DRIVER_ERROR)           \
    X(901, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, PGPU_DRIVER_ERROR)     \
    X(902, CUDA_ERROR_STREAM_CAPTURE_MERGE, PGPU_DRIVER_ERROR)           \
    X(903, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, PGPU_DRIVER_ERROR)       \
    X(906, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, PGPU_DRIVER_ERROR)        \
    X(908, CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, PGPU_DRIVER_ERROR)    \
    X(909, CUDA_ERROR_TIMEOUT, PGPU_DRIVER_ERROR)                        \
    X(910, CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, PGPU_DRIVER_ERROR)      \
    X(911, CUDA_ERROR_EXTERNAL_DEVICE, PGPU_DEVICE_LOST)                 \
    X(913, CUDA_ERROR_FUNCTION_NOT_LOADED, PGPU_DRIVER_ERROR)            \
    X(914, CUDA_ERROR_INVALID_RESOURCE_TYPE, PGPU_DRIVER_ERROR)          \
    X(915, CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION, PGPU_DRIVER_ERROR) \
    X(916, CUDA_ERROR_KEY_ROTATION, PGPU_DRIVER_ERROR)

#define HIP_OTHER_RESULTS(X)                                       \
    X(5, hipErrorProfilerDisabled, PGPU_DRIVER_ERROR)              \
    X(6, hipErrorProfilerNotInitialized, PGPU_DRIVER_ERROR)        \
    X(7, hipErrorProfilerAlreadyStarted, PGPU_DRIVER_ERROR)        \
    X(8, hipErrorProfilerAlreadyStopped, PGPU_DRIVER_ERROR)        \
    X(12, hipErrorInvalidPitchValue, PGPU_DRIVER_ERROR)            \
    X(13, hipErrorInvalidSymbol, PGPU_DRIVER_ERROR)                \
    X(17, hipErrorInvalidDevicePointer, PGPU_DRIVER_ERROR)         \
    X(21, hipErrorInvalidMemcpyDirection, PGPU_DRIVER_ERROR)       \
    X(52, hipErrorMissingConfiguration, PGPU_DRIVER_ERROR)         \
    X(53, hipErrorPriorLaunchFailure, PGPU_DRIVER_ERROR)           \
    X(98, hipErrorInvalidDeviceFunction, PGPU_DRIVER_ERROR)        \
    X(202, hipErrorContextAlreadyCurrent, PGPU_DRIVER_ERROR)       \
    X(205, hipErrorMapFailed, PGPU_DRIVER_ERROR)                   \
    X(206, hipErrorUnmapFailed, PGPU_DRIVER_ERROR)                 \
    X(207, hipErrorArrayIsMapped, PGPU_DRIVER_ERROR)               \
    X(208, hipErrorAlreadyMapped, PGPU_DRIVER_ERROR)               \
    X(210, hipErrorAlreadyAcquired, PGPU_DRIVER_ERROR)             \
    X(211, hipErrorNotMapped, PGPU_DRIVER_ERROR)                   \
    X(212, hipErrorNotMappedAsArray, PGPU_DRIVER_ERROR)            \
    X(213, hipErrorNotMappedAsPointer, PGPU_DRIVER_ERROR)          \
    X(215, hipErrorUnsupportedLimit, PGPU_DRIVER_ERROR)            \
    X(216, hipErrorContextAlreadyInUse, PGPU_DRIVER_ERROR)         \
    X(219, hipErrorInvalidGraphicsContext, PGPU_DRIVER_ERROR)      \
    X(300, hipErrorInvalidSource, PGPU_DRIVER_ERROR)               \
    X(301, hipErrorFileNotFound, PGPU_DRIVER_ERROR)                \
    X(302, hipErrorSharedObjectSymbolNotFound, PGPU_DRIVER_ERROR)  \
    X(303, hipErrorSharedObjectInitFailed, PGPU_DRIVER_ERROR)      \
    X(304, hipErrorOperatingSystem, PGPU_DRIVER_ERROR)             \
    X(705, hipErrorPeerAccessNotEnabled, PGPU_DRIVER_ERROR)        \
    X(708, hipErrorSetOnActiveProcess, PGPU_DRIVER_ERROR)          \
    X(712, hipErrorHostMemoryAlreadyRegistered, PGPU_DRIVER_ERROR) \
    X(713, hipErrorHostMemoryNotRegistered, PGPU_DRIVER_ERROR)     \
    X(901, hipErrorStreamCaptureInvalidated, PGPU_DRIVER_ERROR)    \
    X(902, hipErrorStreamCaptureMerge, PGPU_DRIVER_ERROR)          \
    X(903, hipErrorStreamCaptureUnmatched, PGPU_DRIVER_ERROR)      \
    X(906, hipErrorStreamCaptureImplicit, PGPU_DRIVER_ERROR)       \
    X(908, hipErrorStreamCaptureWrongThread, PGPU_DRIVER_ERROR)    \
    X(910, hipErrorGraphExecUpdateFailure, PGPU_DRIVER_ERROR)      \
    X(911, hipErrorInvalidChannelDescriptor, PGPU_DRIVER_ERROR)    \
    X(912, hipErrorInvalidTexture, PGPU_DRIVER_ERROR)              \
    X(1052, hipErrorRuntimeMemory, PGPU_DRIVER_ERROR)              \
    X(1053, hipErrorRuntimeOther, PGPU_DRIVER_ERROR)

#define HIP_7_RESULTS(X)

#endif
