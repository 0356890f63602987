/* cuda_fp16.h, and hip/hip_fp16.h. */
#ifndef PGPU_DEV_HALF_CUH
#define PGPU_DEV_HALF_CUH
#pragma GCC system_header
#include "narrow.cuh"

/* Not every device has a type for half, so these work on the bits. A float from 0.5 to 1 has the
 * same last place as a subnormal half. */
PGPU_DEV_INLINE unsigned short pgpu_dev_to_half(float value)
{
    const unsigned size = __float_as_uint(value) & 0x7FFFFFFF, sign = __float_as_uint(value) >> 31;
    const unsigned normal = (size - (112 << 23) + 0xFFF + (size >> 13 & 1)) >> 13;
    const unsigned subnormal = __float_as_uint(fabsf(value) + 0.5f) - __float_as_uint(0.5f);
    return size > 0x7F800000 ? 0x7FFF
                             : sign << 15 | (size < 113 << 23 ? subnormal : min(normal, 0x7C00u));
}

PGPU_DEV_INLINE float pgpu_dev_from_half(unsigned short bits)
{
    const unsigned size = bits & 0x7FFF;
    const unsigned normal = (size << 13) + (size < 0x7C00 ? 112 << 23 : 224 << 23);
    const float subnormal = __uint_as_float(__float_as_uint(0.5f) + size) - 0.5f;
    return __uint_as_float((size < 0x400 ? __float_as_uint(subnormal) : normal) |
                           (unsigned)(bits >> 15) << 31);
}

PGPU_DEV_NARROW(__half, __half2, half, pgpu_dev_to_half, pgpu_dev_from_half)
typedef __half half;
typedef __half2 half2;
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;

#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)

#endif
