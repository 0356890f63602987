/* The portable kernel language: C that compiles as CUDA, as HIP and as OpenCL C. polygpu puts this
 * device code ahead of every .pgpu source, so including it only helps an editor.
 * docs/portable-kernels.md is the manual.
 *
 *     PGPU_KERNEL void twice(PGPU_GLOBAL float *y) { y[pgpu_global_index(0)] *= 2; }
 */
#ifndef POLYGPU_PORTABLE_H
#define POLYGPU_PORTABLE_H

#ifdef __OPENCL_VERSION__ /* ---------------------------------------------------------- OpenCL */

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PGPU_HAS_F64 1
#endif

/* The type names are macros, so that the driver reports the real types of kernel parameters. */
#define pgpu_i8 char
#define pgpu_i16 short
#define pgpu_i32 int
#define pgpu_i64 long
#define pgpu_u8 uchar
#define pgpu_u16 ushort
#define pgpu_u32 uint
#define pgpu_u64 ulong
#define pgpu_half half

#define PGPU_KERNEL __kernel
#define PGPU_FUNCTION static inline __attribute__((always_inline, unused))
#define PGPU_LINKED_FUNCTION
/* OpenCL has no launch bounds, so polygpu reads this hint back and checks each launch itself. */
#define PGPU_MAX_THREADS(count) __attribute__((work_group_size_hint(count, 1, 1)))
#define PGPU_LAZY_FUNCTION_ PGPU_FUNCTION
#define PGPU_RESTRICT restrict
#define PGPU_GLOBAL __global
#define PGPU_SHARED __local
#define PGPU_IN_SHARED __local
#define PGPU_IN_CONSTANT __constant

#define pgpu_thread_index(axis) ((uint)get_local_id(axis))
#define pgpu_block_index(axis) ((uint)get_group_id(axis))
#define pgpu_block_size(axis) ((uint)get_local_size(axis))
#define pgpu_grid_size(axis) ((uint)get_num_groups(axis))
#define pgpu_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/* The host cannot set a global in OpenCL, so a named constant or texture is a hidden parameter. A
 * marker kernel, never run, tells the host the name, and its required block size gives the size in
 * bytes. NVIDIA's compiler cannot describe a kernel with no parameters, so the marker has one. */
#define PGPU_DECLARE_(name, size)                                                                 \
    __kernel                                                                                      \
        __attribute__((reqd_work_group_size(size, 1, 1))) void pgpu_named_##name(int pgpu_unused) \
    {                                                                                             \
    }
#define PGPU_CONSTANT(type, name, count) \
    PGPU_DECLARE_(name, sizeof(type) * (count)) typedef type pgpu_type_of_##name
#define PGPU_USES_CONSTANT(name) , __constant pgpu_type_of_##name *name
#define PGPU_USES_SHARED , __local uint4 *pgpu_shared
#define PGPU_DYNAMIC_SHARED(type, name) __local type *name = (__local type *)pgpu_shared

#define PGPU_LIKE_(model, value) ((__typeof__((model) + 0))(value))
#define pgpu_load_half(array, index) vload_half(index, array)
#define pgpu_store_half(array, index, value) vstore_half_rte((float)(value), index, array)
#define pgpu_count_bits(value) ((int)popcount((uint)(value)))
#define pgpu_leading_zeros(value) ((int)clz((uint)(value)))

#define make_float2(x, y) ((float2)((float)(x), (float)(y)))
#define make_float4(x, y, z, w) ((float4)((float)(x), (float)(y), (float)(z), (float)(w)))
#define make_double2(x, y) ((double2)((double)(x), (double)(y)))
#define make_int2(x, y) ((int2)((int)(x), (int)(y)))
#define make_int4(x, y, z, w) ((int4)((int)(x), (int)(y), (int)(z), (int)(w)))
#define make_uint2(x, y) ((uint2)((uint)(x), (uint)(y)))
#define make_uint4(x, y, z, w) ((uint4)((uint)(x), (uint)(y), (uint)(z), (uint)(w)))
#define make_uchar4(x, y, z, w) ((uchar4)((uchar)(x), (uchar)(y), (uchar)(z), (uchar)(w)))
#define make_float3(x, y, z) ((float3)((float)(x), (float)(y), (float)(z)))
#define make_int3(x, y, z) ((int3)((int)(x), (int)(y), (int)(z)))
#define make_uint3(x, y, z) ((uint3)((uint)(x), (uint)(y), (uint)(z)))

#define pgpu_sincos(angle, sine, cosine) ((void)(*(sine) = sincos(angle, cosine)))

/* C's names for the functions of floats. */
#define sqrtf(x) sqrt((float)(x))
#define rsqrtf(x) rsqrt((float)(x))
#define cbrtf(x) cbrt((float)(x))
#define expf(x) exp((float)(x))
#define exp2f(x) exp2((float)(x))
#define exp10f(x) exp10((float)(x))
#define expm1f(x) expm1((float)(x))
#define logf(x) log((float)(x))
#define log2f(x) log2((float)(x))
#define log10f(x) log10((float)(x))
#define log1pf(x) log1p((float)(x))
#define sinf(x) sin((float)(x))
#define cosf(x) cos((float)(x))
#define tanf(x) tan((float)(x))
#define asinf(x) asin((float)(x))
#define acosf(x) acos((float)(x))
#define atanf(x) atan((float)(x))
#define sinhf(x) sinh((float)(x))
#define coshf(x) cosh((float)(x))
#define tanhf(x) tanh((float)(x))
#define asinhf(x) asinh((float)(x))
#define acoshf(x) acosh((float)(x))
#define atanhf(x) atanh((float)(x))
#define sinpif(x) sinpi((float)(x))
#define cospif(x) cospi((float)(x))
#define erff(x) erf((float)(x))
#define erfcf(x) erfc((float)(x))
#define lgammaf(x) lgamma((float)(x))
#define tgammaf(x) tgamma((float)(x))
#define fabsf(x) fabs((float)(x))
#define floorf(x) floor((float)(x))
#define ceilf(x) ceil((float)(x))
#define truncf(x) trunc((float)(x))
#define roundf(x) round((float)(x))
#define rintf(x) rint((float)(x))
#define powf(x, y) pow((float)(x), (float)(y))
#define atan2f(x, y) atan2((float)(x), (float)(y))
#define hypotf(x, y) hypot((float)(x), (float)(y))
#define fminf(x, y) fmin((float)(x), (float)(y))
#define fmaxf(x, y) fmax((float)(x), (float)(y))
#define fmodf(x, y) fmod((float)(x), (float)(y))
#define fdimf(x, y) fdim((float)(x), (float)(y))
#define remainderf(x, y) remainder((float)(x), (float)(y))
#define copysignf(x, y) copysign((float)(x), (float)(y))
#define nextafterf(x, y) nextafter((float)(x), (float)(y))
#define fmaf(x, y, z) fma((float)(x), (float)(y), (float)(z))
#define ldexpf(x, exponent) ldexp((float)(x), (int)(exponent))

#else /* ----------------------------------------------------------------------- CUDA and HIP */

#define PGPU_HAS_F64 1
typedef signed char pgpu_i8;
typedef short pgpu_i16;
typedef int pgpu_i32;
typedef long long pgpu_i64;
typedef unsigned char pgpu_u8;
typedef unsigned short pgpu_u16;
typedef unsigned int pgpu_u32;
typedef unsigned long long pgpu_u64;
#define PGPU_LIKE_(model, value) ((decltype((model) + 0))(value))

/* Types and constants that OpenCL C has built in, and that CUDA and HIP may lack. */
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
#ifndef INFINITY
#define INFINITY __uint_as_float(0x7F800000u)
#endif
#ifndef NAN
#define NAN __uint_as_float(0x7FFFFFFFu)
#endif
#ifndef FLT_MAX
#define FLT_MAX 3.40282347e38f
#define FLT_MIN 1.17549435e-38f
#define FLT_EPSILON 1.19209290e-7f
#endif
#ifndef INT_MAX
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 4294967295u
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#ifndef M_PI_F
#define M_PI_F 3.14159265f
#endif

#define PGPU_KERNEL extern "C" __global__
#define PGPU_FUNCTION __device__ inline
#define PGPU_LINKED_FUNCTION __device__
/* A template costs little to compile until it is used, and a source's own function of the same name
 * is chosen over it. */
#define PGPU_LAZY_FUNCTION_ template <int = 0> PGPU_FUNCTION
#define PGPU_MAX_THREADS(count) __launch_bounds__(count)
#define PGPU_RESTRICT __restrict__
#define PGPU_GLOBAL
#define PGPU_SHARED __shared__
#define PGPU_IN_SHARED
#define PGPU_IN_CONSTANT const

#define PGPU_AXIS_(triple, axis) \
    ((axis) == 0 ? (pgpu_u32)triple.x : (axis) == 1 ? (pgpu_u32)triple.y : (pgpu_u32)triple.z)
#define pgpu_thread_index(axis) PGPU_AXIS_(threadIdx, axis)
#define pgpu_block_index(axis) PGPU_AXIS_(blockIdx, axis)
#define pgpu_block_size(axis) PGPU_AXIS_(blockDim, axis)
#define pgpu_grid_size(axis) PGPU_AXIS_(gridDim, axis)
#define pgpu_barrier() __syncthreads()

#define PGPU_CONSTANT(type, name, count) __constant__ type name[count]
#define PGPU_USES_CONSTANT(name)
#define PGPU_USES_SHARED
#define PGPU_DYNAMIC_SHARED(type, name)    \
    extern __shared__ uint4 pgpu_shared[]; \
    type *name = (type *)pgpu_shared

#define pgpu_count_bits(value) ((int)__popc((pgpu_u32)(value)))
#define pgpu_leading_zeros(value) ((int)__clz((int)(value)))
#define pgpu_sincos(angle, sine, cosine) pgpu_sincos_(angle, sine, cosine)
PGPU_LAZY_FUNCTION_ void pgpu_sincos_(float angle, float *sine, float *cosine)
{
    sincosf(angle, sine, cosine);
}
PGPU_LAZY_FUNCTION_ void pgpu_sincos_(double angle, double *sine, double *cosine)
{
    sincos(angle, sine, cosine);
}

#define PGPU_DOT_(element, type, ...)               \
    PGPU_LAZY_FUNCTION_ element dot(type a, type b) \
    {                                               \
        return a.x * b.x + __VA_ARGS__;             \
    }
PGPU_DOT_(float, float2, a.y *b.y)
PGPU_DOT_(float, float3, a.y *b.y + a.z * b.z)
PGPU_DOT_(float, float4, a.y *b.y + a.z * b.z + a.w * b.w)
PGPU_DOT_(double, double2, a.y *b.y)

#ifdef __HIPCC_RTC__
typedef _Float16 pgpu_half;
#define pgpu_load_half(array, index) ((float)(array)[index])
#define pgpu_store_half(array, index, value) ((void)((array)[index] = (pgpu_half)(float)(value)))
#else
/* The toolkit's cuda_fp16.h is slow to compile, and NVRTC may be installed without it. */
struct pgpu_half {
    pgpu_u16 bits;
};
template <> struct pgpu_element<pgpu_half, false> : pgpu_element<__half, false> {
};
PGPU_FUNCTION float pgpu_load_half(const pgpu_half *array, size_t index)
{
    float value;
#ifdef PGPU_SIMULATOR
    value = __builtin_bit_cast(_Float16, array[index].bits);
#else
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(array[index].bits));
#endif
    return value;
}
PGPU_FUNCTION void pgpu_store_half(pgpu_half *array, size_t index, float value)
{
#ifdef PGPU_SIMULATOR
    array[index].bits = __builtin_bit_cast(pgpu_u16, (_Float16)value);
#else
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(array[index].bits) : "f"(value));
#endif
}

/* Arithmetic on vectors, which HIP and OpenCL have built in and CUDA lacks. */
#define PGPU_LANES_2_(type, a, op, b) make_##type##2(a(x) op b(x), a(y) op b(y))
#define PGPU_LANES_3_(type, a, op, b) make_##type##3(a(x) op b(x), a(y) op b(y), a(z) op b(z))
#define PGPU_LANES_4_(type, a, op, b) \
    make_##type##4(a(x) op b(x), a(y) op b(y), a(z) op b(z), a(w) op b(w))
#define PGPU_LEFT_(lane) left.lane
#define PGPU_RIGHT_(lane) right.lane
#define PGPU_SCALAR_(lane) scalar
#define PGPU_OPERATOR_(element, type, n, op)                                                 \
    PGPU_LAZY_FUNCTION_ type##n operator op(type##n left, type##n right)                     \
    {                                                                                        \
        return PGPU_LANES_##n##_(type, PGPU_LEFT_, op, PGPU_RIGHT_);                         \
    }                                                                                        \
    PGPU_LAZY_FUNCTION_ type##n operator op(type##n left, element scalar)                    \
    {                                                                                        \
        return PGPU_LANES_##n##_(type, PGPU_LEFT_, op, PGPU_SCALAR_);                        \
    }                                                                                        \
    PGPU_LAZY_FUNCTION_ type##n operator op(element scalar, type##n right)                   \
    {                                                                                        \
        return PGPU_LANES_##n##_(type, PGPU_SCALAR_, op, PGPU_RIGHT_);                       \
    }                                                                                        \
    template <class Right> PGPU_FUNCTION type##n &operator op##=(type##n &left, Right right) \
    {                                                                                        \
        return left = left op right;                                                         \
    }
#define PGPU_ARITHMETIC_(element, type, n)               \
    PGPU_OPERATOR_(element, type, n, +)                  \
    PGPU_OPERATOR_(element, type, n, -)                  \
    PGPU_OPERATOR_(element, type, n, *)                  \
    PGPU_OPERATOR_(element, type, n, /)                  \
    PGPU_LAZY_FUNCTION_ type##n operator-(type##n right) \
    {                                                    \
        return right * (element)-1;                      \
    }
PGPU_ARITHMETIC_(float, float, 2)
PGPU_ARITHMETIC_(float, float, 3)
PGPU_ARITHMETIC_(float, float, 4)
PGPU_ARITHMETIC_(double, double, 2)
PGPU_ARITHMETIC_(int, int, 2)
PGPU_ARITHMETIC_(int, int, 3)
PGPU_ARITHMETIC_(int, int, 4)
PGPU_ARITHMETIC_(pgpu_u32, uint, 2)
PGPU_ARITHMETIC_(pgpu_u32, uint, 3)
PGPU_ARITHMETIC_(pgpu_u32, uint, 4)
#endif

#endif /* ---------------------------------------------------------------------- every backend */

#ifndef NULL
#define NULL 0
#endif

#define pgpu_global_index(axis) \
    (pgpu_block_index(axis) * pgpu_block_size(axis) + pgpu_thread_index(axis))
#define pgpu_global_size(axis) (pgpu_grid_size(axis) * pgpu_block_size(axis))
#define pgpu_clamp(value, low, high) \
    min(max((value) + 0, PGPU_LIKE_(value, low)), PGPU_LIKE_(value, high))

/* A complex number is a vector (x real, y imaginary), so +, - and scaling need no functions. */
#define PGPU_DEFINE_COMPLEX_(complex, real)                                                      \
    PGPU_LAZY_FUNCTION_ real##2 pgpu_##complex##_multiply(real##2 a, real##2 b)                  \
    {                                                                                            \
        return make_##real##2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                     \
    }                                                                                            \
    PGPU_LAZY_FUNCTION_ real##2 pgpu_##complex##_conjugate(real##2 a)                            \
    {                                                                                            \
        return make_##real##2(a.x, -a.y);                                                        \
    }                                                                                            \
    PGPU_LAZY_FUNCTION_ real pgpu_##complex##_abs(real##2 a)                                     \
    {                                                                                            \
        return hypot(a.x, a.y);                                                                  \
    }                                                                                            \
    PGPU_LAZY_FUNCTION_ real##2 pgpu_##complex##_divide(real##2 a, real##2 b)                    \
    {                                                                                            \
        /* Scaled first, so that the squares neither overflow nor vanish. */                     \
        const real scale = fmax(fabs(b.x), fabs(b.y));                                           \
        const real##2 unit = make_##real##2(b.x / scale, -b.y / scale);                          \
        return pgpu_##complex##_multiply(a / scale, unit) / (unit.x * unit.x + unit.y * unit.y); \
    }                                                                                            \
    PGPU_LAZY_FUNCTION_ real##2 pgpu_##complex##_exp(real##2 a)                                  \
    {                                                                                            \
        return make_##real##2(cos(a.y), sin(a.y)) * exp(a.x);                                    \
    }
#define pgpu_c64 float2
PGPU_DEFINE_COMPLEX_(c64, float)

#ifdef PGPU_HAS_F64
#define pgpu_c128 double2
PGPU_DEFINE_COMPLEX_(c128, double)
#endif

#endif
