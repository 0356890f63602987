/* The struct layouts and constants of DLPack 1.x. tests/abi checks them against DLPack's header. */
#ifndef BASE_DLPACK_H
#define BASE_DLPACK_H

#include <stdint.h>

/* (our name, value, DLPack's name) */
#define DL_CONSTANTS(X)                               \
    X(DL_MAJOR_VERSION, 1, DLPACK_MAJOR_VERSION)      \
    X(DL_CPU, 1, kDLCPU)                              \
    X(DL_CUDA, 2, kDLCUDA)                            \
    X(DL_CUDA_HOST, 3, kDLCUDAHost)                   \
    X(DL_OPENCL, 4, kDLOpenCL)                        \
    X(DL_ROCM, 10, kDLROCM)                           \
    X(DL_ROCM_HOST, 11, kDLROCMHost)                  \
    X(DL_CUDA_MANAGED, 13, kDLCUDAManaged)            \
    X(DL_INT, 0, kDLInt)                              \
    X(DL_UINT, 1, kDLUInt)                            \
    X(DL_FLOAT, 2, kDLFloat)                          \
    X(DL_OPAQUE, 3, kDLOpaqueHandle)                  \
    X(DL_BFLOAT, 4, kDLBfloat)                        \
    X(DL_COMPLEX, 5, kDLComplex)                      \
    X(DL_BOOL, 6, kDLBool)                            \
    X(DL_READ_ONLY, 1, DLPACK_FLAG_BITMASK_READ_ONLY) \
    X(DL_PADDED, 4, DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED)

#define DL_ENUMERATOR(name, value, theirs) name = (value),
enum {
    DL_CONSTANTS(DL_ENUMERATOR)
};

struct dl_tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* strides count elements, not bytes */
    uint64_t byte_offset;
};

struct dl_legacy {
    struct dl_tensor tensor;
    void *context;
    void (*deleter)(struct dl_legacy *self);
};

struct dl_versioned {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct dl_versioned *self);
    uint64_t flags;
    struct dl_tensor tensor;
};

#endif
