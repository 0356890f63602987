/* cuda_bf16.h, and hip/hip_bf16.h. */
#pragma once
#pragma GCC system_header
#include "narrow.cuh"

PGPU_SIM_INLINE unsigned short pgpu_sim_to_bfloat(double value)
{
    if (value != value)
        return 0x7FFF;
    /* Rounded once, to 8 bits, so that the step to float is exact. */
    const int last_bit = value != 0 && isfinite(value) ? max(ilogb(value), -126) - 7 : 0;
    return __float_as_uint((float)ldexp(rint(ldexp(value, -last_bit)), last_bit)) >> 16;
}

PGPU_SIM_INLINE float pgpu_sim_from_bfloat(unsigned short bits)
{
    return __uint_as_float((unsigned)bits << 16);
}

#ifdef __HIP__
PGPU_SIM_NARROW(__hip_bfloat16, __hip_bfloat162, bfloat16, pgpu_sim_to_bfloat, pgpu_sim_from_bfloat)
#else
PGPU_SIM_NARROW(__nv_bfloat16, __nv_bfloat162, bfloat16, pgpu_sim_to_bfloat, pgpu_sim_from_bfloat)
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
