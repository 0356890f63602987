/* <cuda_bf16.h> on HIP. */
#ifndef PGPU_SUPPLIED_CUDA_BF16
#define PGPU_SUPPLIED_CUDA_BF16

typedef __hip_bfloat16 __nv_bfloat16, nv_bfloat16;
typedef __hip_bfloat162 __nv_bfloat162, nv_bfloat162;

#endif
