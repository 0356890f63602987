/* cuda_fp16.h, and hip/hip_fp16.h. */
#pragma once
#pragma GCC system_header
#include "narrow.cuh"

PGPU_SIM_INLINE unsigned short pgpu_sim_to_half(double value)
{
    return __builtin_bit_cast(unsigned short, (_Float16)value);
}

PGPU_SIM_INLINE float pgpu_sim_from_half(unsigned short bits)
{
    return __builtin_bit_cast(_Float16, bits);
}

PGPU_SIM_NARROW(__half, __half2, half, pgpu_sim_to_half, pgpu_sim_from_half)
typedef __half half;
typedef __half2 half2;
