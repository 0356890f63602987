/* <cuda.h>, where no toolkit has it: the one type of it that kernels use. */
#include <polygpu/supplied/cuda_runtime.cuh>

#ifndef PGPU_SUPPLIED_CUDA
#define PGPU_SUPPLIED_CUDA
typedef struct alignas(128) CUtensorMap_st {
    unsigned long long opaque[16];
} CUtensorMap;
#endif
