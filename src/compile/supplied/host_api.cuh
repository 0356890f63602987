/* The types of the runtime, the driver and the vendors' libraries, for a file whose host functions
 * have had their bodies removed. Only declarations, members and global variables still use them,
 * and none of that runs, so the types need names but no true layout */
#ifndef PGPU_SUPPLIED_HOST_API
#define PGPU_SUPPLIED_HOST_API

#include <polygpu/supplied/cuda_runtime.cuh>

/* The body of each host function calls this, which nothing defines. */
extern "C" __attribute__((noreturn)) void pgpu_host_code();

/* clang-format off */
#define PGPU_HOST_HANDLE(name) typedef struct pgpu_##name *name;
#define PGPU_HOST_STRUCT(name) struct name { long long pgpu_fields[64]; };
#define PGPU_HOST_CODE(name, ...) typedef enum name { __VA_ARGS__ } name##_t;

#define PGPU_HOST_RUNTIME(p)                                                                       \
    PGPU_HOST_CODE(p##Error, p##Success, p##ErrorInvalidValue, p##ErrorMemoryAllocation)           \
    PGPU_HOST_CODE(p##MemcpyKind, p##MemcpyHostToHost, p##MemcpyHostToDevice,                      \
                   p##MemcpyDeviceToHost, p##MemcpyDeviceToDevice, p##MemcpyDefault)               \
    PGPU_HOST_CODE(p##TextureFilterMode, p##FilterModePoint, p##FilterModeLinear)                  \
    PGPU_HOST_CODE(p##TextureAddressMode, p##AddressModeWrap, p##AddressModeClamp,                 \
                   p##AddressModeMirror, p##AddressModeBorder)                                     \
    PGPU_HOST_CODE(p##TextureReadMode, p##ReadModeElementType, p##ReadModeNormalizedFloat)         \
    PGPU_HOST_CODE(p##ResourceType, p##ResourceTypeArray, p##ResourceTypeLinear)                   \
    PGPU_HOST_CODE(p##MemAllocationHandleType, p##MemHandleTypePosixFileDescriptor)                \
    PGPU_HOST_STRUCT(p##MemAllocNodeParams) PGPU_HOST_STRUCT(p##MemPoolProps)                      \
    PGPU_HOST_HANDLE(p##Stream_t) PGPU_HOST_HANDLE(p##Event_t) PGPU_HOST_HANDLE(p##MemPool_t)      \
    PGPU_HOST_HANDLE(p##Graph_t) PGPU_HOST_HANDLE(p##GraphExec_t) PGPU_HOST_HANDLE(p##GraphNode_t) \
    PGPU_HOST_HANDLE(p##ExternalMemory_t) PGPU_HOST_HANDLE(p##ExternalSemaphore_t)                 \
    typedef struct p##Array *p##Array_t;                                                           \
    typedef struct p##MipmappedArray *p##MipmappedArray_t;                                         \
    typedef struct p##GraphicsResource *p##GraphicsResource_t;                                     \
    struct p##Extent { size_t width, height, depth; };                                             \
    struct p##Pos { size_t x, y, z; };                                                             \
    struct p##PitchedPtr { void *ptr; size_t pitch, xsize, ysize; };                               \
    PGPU_HOST_STRUCT(p##ChannelFormatDesc) PGPU_HOST_STRUCT(p##ResourceDesc)                       \
    PGPU_HOST_STRUCT(p##TextureDesc) PGPU_HOST_STRUCT(p##Memcpy3DParms)                            \
    PGPU_HOST_STRUCT(p##FuncAttributes) PGPU_HOST_STRUCT(p##KernelNodeParams)                      \
    PGPU_HOST_STRUCT(p##IpcMemHandle_t) PGPU_HOST_STRUCT(p##IpcEventHandle_t)                      \
    PGPU_HOST_STRUCT(p##AccessPolicyWindow) PGPU_HOST_STRUCT(p##MemPoolPtrExportData)              \
    template <class> p##ChannelFormatDesc p##CreateChannelDesc();                                  \
    constexpr int p##StreamNonBlocking = 1;                                                        \
    enum { p##EventDefault, p##EventBlockingSync, p##EventDisableTiming };                         \
    constexpr p##Stream_t p##StreamLegacy = nullptr, p##StreamPerThread = nullptr;                 \
    p##Extent make_##p##Extent(size_t, size_t, size_t);

PGPU_HOST_RUNTIME(cuda)
PGPU_HOST_STRUCT(cudaDeviceProp) PGPU_HOST_STRUCT(cudaLibXtDesc)
#if defined(PGPU_SIMULATOR) && defined(__HIP__)
PGPU_HOST_RUNTIME(hip)
PGPU_HOST_STRUCT(hipDeviceProp_t)
#define hipStreamDefault 0
#endif
typedef unsigned long long cudaGraphConditionalHandle;
extern "C" __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned);
#define cudaStreamDefault 0 /* people also give it as a stream */
#define CUDART_CB
#define CUDARTAPI
#define CUDAAPI

#undef CUDA_SUCCESS /* HIP defines it */
PGPU_HOST_CODE(CUresult, CUDA_SUCCESS)
typedef int CUdevice;
typedef unsigned long long CUdeviceptr, CUmemGenericAllocationHandle;
PGPU_HOST_STRUCT(CUmemAccessDesc) PGPU_HOST_STRUCT(CUmemAllocationProp)
PGPU_HOST_HANDLE(CUcontext) PGPU_HOST_HANDLE(CUmodule) PGPU_HOST_HANDLE(CUfunction)
PGPU_HOST_HANDLE(CUarray) PGPU_HOST_HANDLE(CUgraphicsResource) PGPU_HOST_HANDLE(CUeglStreamConnection)
PGPU_HOST_STRUCT(CUeglFrame) PGPU_HOST_CODE(CUmemAllocationHandleType, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, CU_MEM_HANDLE_TYPE_FABRIC)
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;

PGPU_HOST_CODE(cudaDataType, CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF)
PGPU_HOST_CODE(cublasStatus, CUBLAS_STATUS_SUCCESS)
PGPU_HOST_CODE(cublasOperation, CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C)
PGPU_HOST_CODE(cublasComputeType, CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_64F,
               CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF)
PGPU_HOST_CODE(cufftResult, CUFFT_SUCCESS) PGPU_HOST_CODE(curandStatus, CURAND_STATUS_SUCCESS)
PGPU_HOST_CODE(cusparseStatus, CUSPARSE_STATUS_SUCCESS)
PGPU_HOST_HANDLE(cublasHandle_t) PGPU_HOST_HANDLE(cublasLtHandle_t) PGPU_HOST_HANDLE(curandGenerator_t)
PGPU_HOST_HANDLE(cusparseHandle_t) PGPU_HOST_HANDLE(cusparseMatDescr_t)
PGPU_HOST_HANDLE(cusparseSpMatDescr_t) PGPU_HOST_HANDLE(cusparseDnVecDescr_t)
typedef int cufftHandle;
typedef float cufftReal;
typedef float2 cufftComplex;
typedef double2 cufftDoubleComplex;
/* clang-format on */

#endif
