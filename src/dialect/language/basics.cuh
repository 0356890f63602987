/* The types and words that come first. Each device's own header includes this, defines the
 * qualifiers, the indices and the atomic update, and then includes functions.cuh. */
#pragma GCC system_header

/* A file with host code gets the system's library, which must come ahead of the macros below. */
#ifdef PGPU_DEV_HOSTED
#include <algorithm>
#include <cassert>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <math.h>
#include <new>
#include <stdlib.h>
#endif

extern "C" {
#include "calls.h"
}

#define PGPU_DEV_INLINE inline __attribute__((always_inline))

typedef decltype(sizeof 0) size_t;
typedef decltype((char *)0 - (char *)0) ptrdiff_t;

#define __maxnreg__(...)
#define __grid_constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) ((void)0)

#include "vectors.cuh"

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z)
    {
    }
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z)
    {
    }
    constexpr operator uint3() const
    {
        return {x, y, z};
    }
};

#ifdef __HIP__
constexpr int warpSize = 64;
typedef unsigned long long pgpu_dev_lanes;
#ifndef PGPU_DEV_HOSTED
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t, ushort;
typedef unsigned uint32_t, uint;
typedef unsigned long long uint64_t;
#endif
typedef unsigned char uchar;
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#else
constexpr int warpSize = 32;
typedef unsigned pgpu_dev_lanes;
#undef NULL
#define NULL __null
#endif

template <size_t Size> struct pgpu_dev_unsigned;
#define PGPU_DEV_UNSIGNED(T)                          \
    template <> struct pgpu_dev_unsigned<sizeof(T)> { \
        typedef T type;                               \
    };
PGPU_DEV_UNSIGNED(unsigned char)
PGPU_DEV_UNSIGNED(unsigned short)
PGPU_DEV_UNSIGNED(unsigned)
PGPU_DEV_UNSIGNED(pgpu_dev_word)

template <class T> PGPU_DEV_INLINE pgpu_dev_word pgpu_dev_pack(T value)
{
    return __builtin_bit_cast(typename pgpu_dev_unsigned<sizeof(T)>::type, value);
}

template <class T> PGPU_DEV_INLINE T pgpu_dev_unpack(pgpu_dev_word word)
{
    return __builtin_bit_cast(T, (typename pgpu_dev_unsigned<sizeof(T)>::type)word);
}

/* Defines a function that gives one expression. */
#define PGPU_DEV_DEFINE(Result, name, parameters, ...) \
    PGPU_DEV_INLINE Result name parameters             \
    {                                                  \
        return __VA_ARGS__;                            \
    }
