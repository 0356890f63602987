/* Goes ahead of every source that becomes SPIR-V, and makes clang take it as CUDA. Every function
 * is compiled for the device, as the simulator compiles them. */
#pragma GCC system_header

/* clang has declared the host's operator new already, so that header cannot be the device's too. */
#ifdef PGPU_DEV_HOSTED
#pragma clang force_cuda_host_device begin
#include <cstddef>
#pragma clang force_cuda_host_device end
#include <new>
#define __CLANG_CUDA_WRAPPERS_NEW
__attribute__((device)) inline void *operator new(std::size_t, void *place) noexcept
{
    return place;
}

__attribute__((device)) inline void *operator new[](std::size_t, void *place) noexcept
{
    return place;
}
#endif
#pragma clang force_cuda_host_device begin

#define PGPU_SPIRV 1
#include "basics.cuh"

/* A kernel is a plain function, which entry.cuh calls. survey.c reads its section, its bound, and
 * the alignment that stands for clusters. */
#define __host__
#define __device__ __attribute__((device))
#define __global__ __attribute__((device, section("pgpu_kernel")))
#define __managed__ __device__
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(threads, ...) __attribute__((annotate("pgpu", (int)(threads))))
#define __cluster_dims__(...) __attribute__((aligned(512)))

#define PGPU_SPIRV_CONSTANT __attribute__((const))

#define PGPU_SPIRV_INDEX(name, function)                                                  \
    PGPU_SPIRV_CONSTANT size_t function(int axis);                                        \
    struct pgpu_##name##_type {                                                           \
        __declspec(property(get = get_x)) unsigned x;                                     \
        __declspec(property(get = get_y)) unsigned y;                                     \
        __declspec(property(get = get_z)) unsigned z;                                     \
        static PGPU_DEV_DEFINE(unsigned, get_x, (), function(0)) static PGPU_DEV_DEFINE(  \
            unsigned, get_y, (), function(1)) static PGPU_DEV_DEFINE(unsigned, get_z, (), \
                                                                     function(2))         \
            PGPU_DEV_DEFINE(, operator uint3, () const, {get_x(), get_y(), get_z()})      \
                PGPU_DEV_DEFINE(, operator dim3, () const, {get_x(), get_y(), get_z()})   \
    };                                                                                    \
    static constexpr pgpu_##name##_type name;
/* clang-format off */
PGPU_SPIRV_INDEX(threadIdx, __spirv_BuiltInLocalInvocationId) PGPU_SPIRV_INDEX(blockIdx, __spirv_BuiltInWorkgroupId)
PGPU_SPIRV_INDEX(blockDim, __spirv_BuiltInWorkgroupSize) PGPU_SPIRV_INDEX(gridDim, __spirv_BuiltInNumWorkgroups)
    /* clang-format on */
    static constexpr dim3 pgpu_dev_cluster_size;
static constexpr unsigned pgpu_dev_is_cooperative = 0;

#include "builtins.cuh"
#include "meeting.cuh"
#include "memory.cuh"
#include "printing.cuh"

#include "functions.cuh"

#include "arithmetic.cuh"
#ifndef PGPU_SPIRV_UNIT
#include "entry.cuh"
#include "turns.cuh"
#endif

enum {
    pgpu_clang_version = __clang_major__
};
