/* Goes ahead of every simulated source, and makes g++ take it as CUDA or HIP. */
#pragma GCC system_header

/* A file with host code gets the system's library, which must come ahead of the macros below. */
#ifdef PGPU_SIM_HOSTED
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

#define PGPU_SIMULATOR 1
#define PGPU_SIM_INLINE inline __attribute__((always_inline))

typedef decltype(sizeof 0) size_t;
typedef decltype((char *)0 - (char *)0) ptrdiff_t;

/* unit.c reads how these come out: shared memory is thread-local, the section of a kernel or a
 * constant is aligned to 256, and a kernel starts as many bytes into it as its bound. module.c
 * reads a kernel's cluster from the priority that it has as a destructor, which nothing runs. */
#define __host__
#ifdef PGPU_SIM_HOSTED
/* g++ ignores this attribute, by which host functions are told from the others. */
#define __device__ __attribute__((device))
#else
#define __device__
#define __noinline__ __attribute__((noinline))
#endif
#define __global__ __device__ __attribute__((noipa, aligned(256)))
#define __shared__ thread_local __attribute__((used))
#define __constant__ __attribute__((used, aligned(256)))
#define __launch_bounds__(threads, ...) \
    __attribute__((patchable_function_entry((int)(threads), (int)(threads))))
#define __cluster_dims__(...) __attribute__((destructor(pgpu_sim_cluster_code(__VA_ARGS__))))
#define __maxnreg__(...)
#define __managed__
#define __grid_constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(condition) ((void)0)

constexpr int pgpu_sim_cluster_code(int x = 0, int y = 1, int z = 1)
{
    return x + PGPU_SIM_CLUSTER_BASE * (y + PGPU_SIM_CLUSTER_BASE * z);
}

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
extern "C" const uint3 threadIdx, blockIdx;
extern "C" const dim3 blockDim, gridDim, pgpu_sim_cluster_size;
extern "C" const unsigned pgpu_sim_is_cooperative;

#ifdef __HIP__
constexpr int warpSize = 64;
typedef unsigned long long pgpu_sim_lanes;
#ifndef PGPU_SIM_HOSTED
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
typedef unsigned pgpu_sim_lanes;
#undef NULL
#define NULL __null
#endif

#define printf pgpu_sim_printf
#define memcpy pgpu_sim_copy
#define memset pgpu_sim_fill
#define __trap() pgpu_sim_trap(nullptr)
#define __builtin_trap() pgpu_sim_trap(nullptr)
#if defined(PGPU_SIM_HOSTED)
#define __assert_fail(assertion, ...) pgpu_sim_trap(assertion)
namespace std
{
using ::memcpy, ::memset, ::printf;
}
#elif defined(NDEBUG)
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : pgpu_sim_trap(#__VA_ARGS__))
#endif

#include "maths.cuh"

#include "atomics.cuh"
#include "intrinsics.cuh"
#include "language.cuh"
#include "packed.cuh"
#include "textures.cuh"

#include "surfaces.cuh" /* which builds on textures.cuh */
#include "warps.cuh"
#ifdef __HIP__
#include "half.cuh"
#endif

#ifdef PGPU_SIM_HOSTED
/* rewrite.c puts these in place of what cannot be simulated. Nothing defines them. */
extern "C" void pgpu_sim_assembly(), pgpu_sim_launch();
#include <polygpu/supplied/host_api.cuh>
#else
/* Assembly becomes a call of what nothing defines, so it is an error only where a kernel reaches
 * it. `volatile` is a macro only before a bracket. */
#define volatile(...) ("call pgpu_sim_assembly")
#define __volatile__ volatile
#define asm(...) asm("call pgpu_sim_assembly")
#define __asm asm
#define __asm__ asm
#endif

/* What the worker needs to know about each kernel that was named. */

/* A GPU runs no constructor or destructor of a parameter. The ABI passes a class that has one by
 * its address, so it is passed as a reference to the thread's own copy of the bytes. */
template <class T, bool = __has_trivial_copy(T) && __has_trivial_destructor(T) &&
                          __is_trivially_constructible(T, T &&)>
struct pgpu_sim_passed {
    typedef T type;
    static PGPU_SIM_INLINE T &from(void *value)
    {
        return *(T *)value;
    }
};
template <class T> struct pgpu_sim_passed<T, false> {
    struct alignas(T) copy {
        char bytes[sizeof(T)];
    };
    typedef const copy &type;
    __attribute__((no_sanitize("address", "thread", "undefined"))) static copy from(void *value)
    {
        return *(copy *)value;
    }
};

template <class... Parameters> struct pgpu_sim_parameters {
    unsigned sizes[sizeof...(Parameters) + 1] = {sizeof(Parameters)..., 0};

    template <size_t... Indices>
    __attribute__((no_sanitize("address", "thread", "undefined"))) static void
    spread(void (*kernel)(Parameters...), void **values)
    {
        ((void (*)(typename pgpu_sim_passed<Parameters>::type...))kernel)(
            pgpu_sim_passed<Parameters>::from(values[Indices])...);
    }
    static void call(void (*kernel)(Parameters...), void **values)
    {
        spread<__integer_pack(sizeof...(Parameters))...>(kernel, values);
    }
};
template <class... Parameters>
pgpu_sim_parameters<Parameters...> pgpu_sim_describe(void (*)(Parameters...));

#define PGPU_SIM_EXPORT(index, ...)                                         \
    typedef decltype(pgpu_sim_describe(__VA_ARGS__)) pgpu_sim_type_##index; \
    extern "C" {                                                            \
    auto pgpu_sim_kernel_##index = __VA_ARGS__;                             \
    char pgpu_sim_name_##index[] = #__VA_ARGS__;                            \
    pgpu_sim_type_##index pgpu_sim_sizes_##index;                           \
    __device__ void pgpu_sim_entry_##index(void **pgpu_values)              \
    {                                                                       \
        pgpu_sim_type_##index::call(__VA_ARGS__, pgpu_values);              \
    }                                                                       \
    }
