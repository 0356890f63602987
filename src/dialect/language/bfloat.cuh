/* cuda_bf16.h, and hip/hip_bf16.h. */
#pragma once
#pragma GCC system_header
#include "narrow.cuh"

PGPU_DEV_INLINE unsigned short pgpu_dev_to_bfloat(float value)
{
    const unsigned bits = __float_as_uint(value);
    return value != value ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

PGPU_DEV_INLINE float pgpu_dev_from_bfloat(unsigned short bits)
{
    return __uint_as_float((unsigned)bits << 16);
}

#ifdef __HIP__
PGPU_DEV_NARROW(__hip_bfloat16, __hip_bfloat162, bfloat16, pgpu_dev_to_bfloat, pgpu_dev_from_bfloat)
#else
PGPU_DEV_NARROW(__nv_bfloat16, __nv_bfloat162, bfloat16, pgpu_dev_to_bfloat, pgpu_dev_from_bfloat)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
