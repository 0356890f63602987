/* The types and constants of CUDA's driver API and of HIP's, so that building needs neither SDK.
 * CUHIP_ marks what the two agree on. tests/abi checks all of it against the vendors' headers. */
#ifndef DRIVER_CUHIP_TYPES_H
#define DRIVER_CUHIP_TYPES_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t cuhip_address;
typedef uint64_t cuhip_texture;
typedef uint64_t cuhip_surface;
typedef struct cuhip_array_handle *cuhip_array;
typedef struct cuhip_event_handle *cuhip_event;
typedef struct cuhip_function_handle *cuhip_function;
typedef struct cuhip_graph_handle *cuhip_graph;
typedef struct cuhip_replay_handle *cuhip_graph_exec; /* a graph that is ready to launch */
typedef struct cuhip_module_handle *cuhip_module;
typedef struct cuhip_stream_handle *cuhip_stream;
typedef struct cuda_node_handle *cuda_graph_node;
typedef struct cuda_context_handle *cuda_context;
typedef struct cuda_green_context_handle *cuda_green_context;
typedef void cuhip_callback(void *user);

/* (our name, value, CUDA's name, HIP's name) */
#define CUHIP_CONSTANTS(X)                                                                         \
    X(CUHIP_STREAM_NON_BLOCKING, 1, CU_STREAM_NON_BLOCKING, hipStreamNonBlocking)                  \
    X(CUHIP_CAPTURE_RELAXED, 2, CU_STREAM_CAPTURE_MODE_RELAXED, hipStreamCaptureModeRelaxed)       \
    X(CUHIP_WAIT_AT_LEAST, 0, CU_STREAM_WAIT_VALUE_GEQ, hipStreamWaitValueGte)                     \
    X(CUHIP_HOST_PORTABLE, 1, CU_MEMHOSTALLOC_PORTABLE, hipHostMallocPortable)                     \
    X(CUHIP_HOST_MAPPED, 2, CU_MEMHOSTALLOC_DEVICEMAP, hipHostMallocMapped)                        \
    X(CUHIP_ATTACH_GLOBAL, 1, CU_MEM_ATTACH_GLOBAL, hipMemAttachGlobal)                            \
    X(CUHIP_EVENT_UNTIMED, 2, CU_EVENT_DISABLE_TIMING, hipEventDisableTiming)                      \
    X(CUHIP_POINTER_MEMORY_TYPE, 2, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,                              \
      HIP_POINTER_ATTRIBUTE_MEMORY_TYPE)                                                           \
    X(CUHIP_POINTER_IS_MANAGED, 8, CU_POINTER_ATTRIBUTE_IS_MANAGED,                                \
      HIP_POINTER_ATTRIBUTE_IS_MANAGED)                                                            \
    X(CUHIP_POINTER_DEVICE, 9, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,                                \
      HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL)                                                        \
    X(CUHIP_MEMORY_HOST, 1, CU_MEMORYTYPE_HOST, hipMemoryTypeHost)                                 \
    X(CUHIP_MEMORY_DEVICE, 2, CU_MEMORYTYPE_DEVICE, hipMemoryTypeDevice)                           \
    X(CUDA_MEMORY_ARRAY, 3, CU_MEMORYTYPE_ARRAY, none)                                             \
    X(HIP_MEMORY_ARRAY, 10, none, hipMemoryTypeArray)                                              \
    X(CUHIP_FORMAT_U8, 1, CU_AD_FORMAT_UNSIGNED_INT8, HIP_AD_FORMAT_UNSIGNED_INT8)                 \
    X(CUHIP_FORMAT_U16, 2, CU_AD_FORMAT_UNSIGNED_INT16, HIP_AD_FORMAT_UNSIGNED_INT16)              \
    X(CUHIP_FORMAT_U32, 3, CU_AD_FORMAT_UNSIGNED_INT32, HIP_AD_FORMAT_UNSIGNED_INT32)              \
    X(CUHIP_FORMAT_I8, 8, CU_AD_FORMAT_SIGNED_INT8, HIP_AD_FORMAT_SIGNED_INT8)                     \
    X(CUHIP_FORMAT_I16, 9, CU_AD_FORMAT_SIGNED_INT16, HIP_AD_FORMAT_SIGNED_INT16)                  \
    X(CUHIP_FORMAT_I32, 10, CU_AD_FORMAT_SIGNED_INT32, HIP_AD_FORMAT_SIGNED_INT32)                 \
    X(CUHIP_FORMAT_F16, 16, CU_AD_FORMAT_HALF, HIP_AD_FORMAT_HALF)                                 \
    X(CUHIP_FORMAT_F32, 32, CU_AD_FORMAT_FLOAT, HIP_AD_FORMAT_FLOAT)                               \
    X(CUHIP_RESOURCE_ARRAY, 0, CU_RESOURCE_TYPE_ARRAY, HIP_RESOURCE_TYPE_ARRAY)                    \
    X(CUHIP_RESOURCE_LINEAR, 2, CU_RESOURCE_TYPE_LINEAR, HIP_RESOURCE_TYPE_LINEAR)                 \
    X(CUHIP_ARRAY_LAYERED, 1, CUDA_ARRAY3D_LAYERED, hipArrayLayered)                               \
    X(CUHIP_ARRAY_SURFACE, 2, CUDA_ARRAY3D_SURFACE_LDST, hipArraySurfaceLoadStore)                 \
    X(CUDA_MAP_U8, 0, CU_TENSOR_MAP_DATA_TYPE_UINT8, none)                                         \
    X(CUDA_MAP_U16, 1, CU_TENSOR_MAP_DATA_TYPE_UINT16, none)                                       \
    X(CUDA_MAP_U32, 2, CU_TENSOR_MAP_DATA_TYPE_UINT32, none)                                       \
    X(CUDA_MAP_I32, 3, CU_TENSOR_MAP_DATA_TYPE_INT32, none)                                        \
    X(CUDA_MAP_U64, 4, CU_TENSOR_MAP_DATA_TYPE_UINT64, none)                                       \
    X(CUDA_MAP_I64, 5, CU_TENSOR_MAP_DATA_TYPE_INT64, none)                                        \
    X(CUDA_MAP_F16, 6, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, none)                                      \
    X(CUDA_MAP_F32, 7, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, none)                                      \
    X(CUDA_MAP_F64, 8, CU_TENSOR_MAP_DATA_TYPE_FLOAT64, none)                                      \
    X(CUDA_MAP_BF16, 9, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, none)                                    \
    X(CUDA_SWIZZLE_128, 3, CU_TENSOR_MAP_SWIZZLE_128B, none)                                       \
    X(CUHIP_ADDRESS_WRAP, 0, CU_TR_ADDRESS_MODE_WRAP, HIP_TR_ADDRESS_MODE_WRAP)                    \
    X(CUHIP_ADDRESS_CLAMP, 1, CU_TR_ADDRESS_MODE_CLAMP, HIP_TR_ADDRESS_MODE_CLAMP)                 \
    X(CUHIP_ADDRESS_MIRROR, 2, CU_TR_ADDRESS_MODE_MIRROR, HIP_TR_ADDRESS_MODE_MIRROR)              \
    X(CUHIP_ADDRESS_BORDER, 3, CU_TR_ADDRESS_MODE_BORDER, HIP_TR_ADDRESS_MODE_BORDER)              \
    X(CUHIP_FILTER_POINT, 0, CU_TR_FILTER_MODE_POINT, HIP_TR_FILTER_MODE_POINT)                    \
    X(CUHIP_FILTER_LINEAR, 1, CU_TR_FILTER_MODE_LINEAR, HIP_TR_FILTER_MODE_LINEAR)                 \
    X(CUHIP_READ_AS_INTEGER, 1, CU_TRSF_READ_AS_INTEGER, HIP_TRSF_READ_AS_INTEGER)                 \
    X(CUHIP_NORMALIZED_COORDINATES, 2, CU_TRSF_NORMALIZED_COORDINATES,                             \
      HIP_TRSF_NORMALIZED_COORDINATES)                                                             \
    X(CUHIP_FUNCTION_MAX_THREADS, 0, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,                      \
      HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)                                                    \
    X(CUHIP_FUNCTION_SHARED_BYTES, 1, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,                         \
      HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)                                                        \
    X(CUHIP_FUNCTION_CONSTANT_BYTES, 2, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,                        \
      HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES)                                                         \
    X(CUHIP_FUNCTION_LOCAL_BYTES, 3, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,                           \
      HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)                                                         \
    X(CUHIP_FUNCTION_REGISTERS, 4, CU_FUNC_ATTRIBUTE_NUM_REGS, HIP_FUNC_ATTRIBUTE_NUM_REGS)        \
    X(CUDA_FUNCTION_MAX_DYNAMIC_SHARED, 8, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, none)  \
    X(CUDA_FUNCTION_CLUSTER_X, 11, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, none)                 \
    X(CUDA_FUNCTION_CLUSTER_Y, 12, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, none)                \
    X(CUDA_FUNCTION_CLUSTER_Z, 13, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH, none)                 \
    X(CUDA_FUNCTION_LARGE_CLUSTERS, 14, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, none) \
    X(CUDA_LAUNCH_COOPERATIVE, 2, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, none)                           \
    X(CUDA_LAUNCH_CLUSTER, 4, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, none)                         \
    X(CUDA_MAX_THREADS_PER_BLOCK, 1, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, none)              \
    X(CUDA_MAX_BLOCK_X, 2, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, none)                              \
    X(CUDA_MAX_BLOCK_Y, 3, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, none)                              \
    X(CUDA_MAX_BLOCK_Z, 4, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, none)                              \
    X(CUDA_MAX_GRID_X, 5, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, none)                                \
    X(CUDA_MAX_GRID_Y, 6, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, none)                                \
    X(CUDA_MAX_GRID_Z, 7, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, none)                                \
    X(CUDA_MAX_CONSTANT, 9, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, none)                       \
    X(CUDA_WARP_SIZE, 10, CU_DEVICE_ATTRIBUTE_WARP_SIZE, none)                                     \
    X(CUDA_MULTIPROCESSORS, 16, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, none)                    \
    X(CUDA_MAX_TEXTURE_1D_X, 21, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH, none)                \
    X(CUDA_MAX_TEXTURE_2D_X, 22, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, none)                \
    X(CUDA_MAX_TEXTURE_2D_Y, 23, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT, none)               \
    X(CUDA_MAX_TEXTURE_3D_X, 24, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH, none)                \
    X(CUDA_MAX_TEXTURE_3D_Y, 25, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT, none)               \
    X(CUDA_MAX_TEXTURE_3D_Z, 26, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH, none)                \
    X(CUDA_TEXTURE_ALIGNMENT, 14, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, none)                     \
    X(CUDA_MAX_LAYERED_2D_X, 27, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH, none)        \
    X(CUDA_MAX_LAYERED_2D_Y, 28, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT, none)       \
    X(CUDA_MAX_LAYERS_2D, 29, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS, none)          \
    X(CUDA_MAX_LAYERED_1D_X, 42, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH, none)        \
    X(CUDA_MAX_LAYERS_1D, 43, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS, none)          \
    X(CUDA_MAX_SURFACE_1D_X, 55, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH, none)                \
    X(CUDA_MAX_SURFACE_2D_X, 56, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH, none)                \
    X(CUDA_MAX_SURFACE_2D_Y, 57, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT, none)               \
    X(CUDA_MAX_SURFACE_3D_X, 58, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH, none)                \
    X(CUDA_MAX_SURFACE_3D_Y, 59, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT, none)               \
    X(CUDA_MAX_SURFACE_3D_Z, 60, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH, none)                \
    X(CUDA_MAX_LINEAR_X, 69, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH, none)             \
    X(CUDA_MAX_THREADS_PER_MULTIPROCESSOR, 39, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, \
      none)                                                                                        \
    X(CUDA_CAPABILITY_MAJOR, 75, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, none)               \
    X(CUDA_CAPABILITY_MINOR, 76, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, none)               \
    X(CUDA_MANAGED_MEMORY, 83, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, none)                           \
    X(CUDA_COOPERATIVE_LAUNCH, 95, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, none)                   \
    X(CUDA_PEER_ATOMICS, 3, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, none)                 \
    X(CUDA_MAX_SHARED_OPT_IN, 97, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, none)

/* (our name, value, CUDA's name, HIP's name, what it means to a caller) */
#define CUHIP_RESULTS(X)                                                                           \
    X(CUHIP_INVALID_VALUE, 1, CUDA_ERROR_INVALID_VALUE, hipErrorInvalidValue, PGPU_DRIVER_ERROR)   \
    X(CUHIP_OUT_OF_MEMORY, 2, CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory, PGPU_OUT_OF_MEMORY)   \
    X(CUHIP_NOT_INITIALIZED, 3, CUDA_ERROR_NOT_INITIALIZED, hipErrorNotInitialized,                \
      PGPU_DRIVER_ERROR)                                                                           \
    X(CUHIP_DEINITIALIZED, 4, CUDA_ERROR_DEINITIALIZED, hipErrorDeinitialized, PGPU_DEVICE_LOST)   \
    X(HIP_INVALID_CONFIGURATION, 9, none, hipErrorInvalidConfiguration, PGPU_RESOURCE_LIMIT)       \
    X(CUDA_STUB_LIBRARY, 34, CUDA_ERROR_STUB_LIBRARY, none, PGPU_NO_DRIVER)                        \
    X(HIP_INSUFFICIENT_DRIVER, 35, none, hipErrorInsufficientDriver, PGPU_NO_DRIVER)               \
    X(CUDA_DEVICE_UNAVAILABLE, 46, CUDA_ERROR_DEVICE_UNAVAILABLE, none, PGPU_NO_DEVICE)            \
    X(CUHIP_NO_DEVICE, 100, CUDA_ERROR_NO_DEVICE, hipErrorNoDevice, PGPU_NO_DEVICE)                \
    X(CUHIP_INVALID_DEVICE, 101, CUDA_ERROR_INVALID_DEVICE, hipErrorInvalidDevice, PGPU_NO_DEVICE) \
    X(CUHIP_INVALID_IMAGE, 200, CUDA_ERROR_INVALID_IMAGE, hipErrorInvalidImage, PGPU_DRIVER_ERROR) \
    X(CUHIP_INVALID_CONTEXT, 201, CUDA_ERROR_INVALID_CONTEXT, hipErrorInvalidContext,              \
      PGPU_DRIVER_ERROR)                                                                           \
    X(CUHIP_NO_BINARY, 209, CUDA_ERROR_NO_BINARY_FOR_GPU, hipErrorNoBinaryForGpu,                  \
      PGPU_UNSUPPORTED)                                                                            \
    X(CUHIP_UNCORRECTABLE, 214, CUDA_ERROR_ECC_UNCORRECTABLE, hipErrorECCNotCorrectable,           \
      PGPU_DEVICE_LOST)                                                                            \
    X(CUHIP_PEER_UNSUPPORTED, 217, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,                             \
      hipErrorPeerAccessUnsupported, PGPU_UNSUPPORTED)                                             \
    X(CUHIP_INVALID_CODE, 218, CUDA_ERROR_INVALID_PTX, hipErrorInvalidKernelFile,                  \
      PGPU_COMPILE_FAILED)                                                                         \
    X(CUDA_PTX_TOO_NEW, 222, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, none, PGPU_UNSUPPORTED)           \
    X(CUHIP_INVALID_HANDLE, 400, CUDA_ERROR_INVALID_HANDLE, hipErrorInvalidHandle,                 \
      PGPU_DRIVER_ERROR)                                                                           \
    X(CUHIP_ILLEGAL_STATE, 401, CUDA_ERROR_ILLEGAL_STATE, hipErrorIllegalState, PGPU_DRIVER_ERROR) \
    X(CUHIP_NOT_FOUND, 500, CUDA_ERROR_NOT_FOUND, hipErrorNotFound, PGPU_NOT_FOUND)                \
    X(CUHIP_NOT_READY, 600, CUDA_ERROR_NOT_READY, hipErrorNotReady, PGPU_DRIVER_ERROR)             \
    X(CUHIP_ILLEGAL_ADDRESS, 700, CUDA_ERROR_ILLEGAL_ADDRESS, hipErrorIllegalAddress,              \
      PGPU_DEVICE_LOST)                                                                            \
    X(CUHIP_OUT_OF_RESOURCES, 701, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,                             \
      hipErrorLaunchOutOfResources, PGPU_RESOURCE_LIMIT)                                           \
    X(CUHIP_WATCHDOG, 702, CUDA_ERROR_LAUNCH_TIMEOUT, hipErrorLaunchTimeOut, PGPU_DEVICE_LOST)     \
    X(CUHIP_PEER_ALREADY_ENABLED, 704, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED,                     \
      hipErrorPeerAccessAlreadyEnabled, PGPU_DRIVER_ERROR)                                         \
    X(CUHIP_CONTEXT_DESTROYED, 709, CUDA_ERROR_CONTEXT_IS_DESTROYED, hipErrorContextIsDestroyed,   \
      PGPU_DEVICE_LOST)                                                                            \
    X(CUHIP_ASSERT, 710, CUDA_ERROR_ASSERT, hipErrorAssert, PGPU_DEVICE_LOST)                      \
    X(CUDA_STACK_ERROR, 714, CUDA_ERROR_HARDWARE_STACK_ERROR, none, PGPU_DEVICE_LOST)              \
    X(CUDA_ILLEGAL_INSTRUCTION, 715, CUDA_ERROR_ILLEGAL_INSTRUCTION, none, PGPU_DEVICE_LOST)       \
    X(CUDA_MISALIGNED_ADDRESS, 716, CUDA_ERROR_MISALIGNED_ADDRESS, none, PGPU_DEVICE_LOST)         \
    X(CUDA_INVALID_ADDRESS_SPACE, 717, CUDA_ERROR_INVALID_ADDRESS_SPACE, none, PGPU_DEVICE_LOST)   \
    X(CUDA_INVALID_PC, 718, CUDA_ERROR_INVALID_PC, none, PGPU_DEVICE_LOST)                         \
    X(CUHIP_LAUNCH_FAILED, 719, CUDA_ERROR_LAUNCH_FAILED, hipErrorLaunchFailure, PGPU_DEVICE_LOST) \
    X(CUHIP_GRID_NOT_RESIDENT, 720, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,                       \
      hipErrorCooperativeLaunchTooLarge, PGPU_RESOURCE_LIMIT)                                      \
    X(CUHIP_NOT_SUPPORTED, 801, CUDA_ERROR_NOT_SUPPORTED, hipErrorNotSupported, PGPU_UNSUPPORTED)  \
    X(CUDA_SYSTEM_NOT_READY, 802, CUDA_ERROR_SYSTEM_NOT_READY, none, PGPU_NO_DRIVER)               \
    X(CUDA_DRIVER_MISMATCH, 803, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, none, PGPU_NO_DRIVER)          \
    X(CUDA_COMPAT_NOT_SUPPORTED, 804, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, none,             \
      PGPU_NO_DRIVER)                                                                              \
    X(CUHIP_CAPTURE_UNSUPPORTED, 900, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,                       \
      hipErrorStreamCaptureUnsupported, PGPU_DRIVER_ERROR)                                         \
    X(CUHIP_CAPTURE_UNJOINED, 904, CUDA_ERROR_STREAM_CAPTURE_UNJOINED,                             \
      hipErrorStreamCaptureUnjoined, PGPU_DRIVER_ERROR)                                            \
    X(CUHIP_CAPTURE_ISOLATION, 905, CUDA_ERROR_STREAM_CAPTURE_ISOLATION,                           \
      hipErrorStreamCaptureIsolation, PGPU_DRIVER_ERROR)                                           \
    X(CUHIP_CAPTURED_EVENT, 907, CUDA_ERROR_CAPTURED_EVENT, hipErrorCapturedEvent,                 \
      PGPU_DRIVER_ERROR)                                                                           \
    X(CUDA_INVALID_CLUSTER, 912, CUDA_ERROR_INVALID_CLUSTER_SIZE, none, PGPU_RESOURCE_LIMIT)       \
    X(CUHIP_UNKNOWN, 999, CUDA_ERROR_UNKNOWN, hipErrorUnknown, PGPU_DRIVER_ERROR)

#define CUHIP_ENUMERATOR(name, value, ...) name = (value),
enum {
    CUHIP_CONSTANTS(CUHIP_ENUMERATOR) CUHIP_RESULTS(CUHIP_ENUMERATOR)
};

struct cuhip_side_2d {
    size_t x_bytes, y;
    int memory;
    void *host;
    cuhip_address device;
    cuhip_array array;
    size_t pitch;
};

struct cuhip_copy_2d {
    struct cuhip_side_2d from, to;
    size_t width_bytes, height;
};

struct cuda_side_3d {
    size_t x_bytes, y, z, level;
    int memory;
    void *host;
    cuhip_address device;
    cuhip_array array;
    void *reserved;
    size_t pitch, height;
};

struct cuda_copy_3d {
    struct cuda_side_3d from, to;
    size_t width_bytes, height, depth;
};

struct hip_side_3d {
    size_t x_bytes, y, z, level;
    int memory;
    void *host;
    cuhip_address device;
    cuhip_array array;
    size_t pitch, height;
};

struct hip_copy_3d {
    struct hip_side_3d from, to;
    size_t width_bytes, height, depth;
};

struct cuhip_array_descriptor {
    size_t width, height, depth; /* 0 for an axis that the array lacks */
    int format;
    unsigned channels, flags;
};

struct cuhip_resource_descriptor {
    int type;
    union {
        cuhip_array array;
        struct {
            cuhip_address memory;
            int format;
            unsigned channels;
            size_t size;
        } linear;
        int reserved[32];
    } resource;
    unsigned flags;
};

struct cuhip_texture_descriptor {
    int address[3];
    int filter;
    unsigned flags;
    unsigned unused[21];
};

struct cuda_launch_attribute {
    int id;
    union {
        uint64_t reserved[8];
        int cooperative;
        unsigned cluster[3];
    } value;
};

struct cuda_launch {
    unsigned grid[3], block[3], shared_bytes;
    cuhip_stream stream;
    const struct cuda_launch_attribute *attributes;
    unsigned attribute_count;
};

struct cuda_kernel_node {
    cuhip_function function;
    unsigned grid[3], block[3], shared_bytes;
    void **values, **extra;
    void *unused[2];
};

/* hipDeviceProp_tR0600, with what polygpu does not read left as filler. */
struct hip_properties {
    char name[256];
    char unused_1[32];
    size_t memory_bytes, shared_bytes;
    int registers, warp_size;
    size_t max_pitch;
    int max_threads, max_block[3], max_grid[3], clock;
    size_t constant_bytes;
    int major, minor;
    size_t texture_alignment;
    char unused_2[12];
    int compute_units;
    char unused_3[16];
    int max_texture_1d, unused_4, max_linear, max_texture_2d[2], unused_5[7], max_texture_3d[3];
    int unused_6[4], max_layered_1d[2], max_layered_2d[3], unused_7[30];
    int max_threads_per_unit;
    char unused_8[24];
    int has_managed_memory, unused_9[8], has_cooperative_launch;
    char unused_10[468];
    char architecture[256];
    char unused_11[56];
};

#endif
