/* Goes ahead of every simulated source, and makes g++ take it as CUDA or HIP. */
#pragma GCC system_header

#define PGPU_SIMULATOR 1
#include "basics.cuh"

/* unit.c reads how these come out: shared memory is thread-local, the section of a kernel or a
 * constant is aligned to 256, and a kernel starts as many bytes into it as its bound. module.c
 * reads a kernel's cluster from the priority that it has as a destructor, which nothing runs. */
#define __host__
#ifdef PGPU_DEV_HOSTED
/* g++ ignores this attribute, by which host functions are told from the others. */
#define __device__ __attribute__((device))
#else
#define __device__
#define __noinline__ __attribute__((noinline))
#endif
#define __global__ __device__ __attribute__((noipa, aligned(256)))
#define __managed__
#define __shared__ thread_local __attribute__((used))
#define __constant__ __attribute__((used, aligned(256)))
#define __launch_bounds__(threads, ...) \
    __attribute__((patchable_function_entry((int)(threads), (int)(threads))))
#define __cluster_dims__(...) __attribute__((destructor(pgpu_dev_cluster_code(__VA_ARGS__))))
constexpr int pgpu_dev_cluster_code(int x = 0, int y = 1, int z = 1)
{
    return x + PGPU_DEV_CLUSTER_BASE * (y + PGPU_DEV_CLUSTER_BASE * z);
}

extern "C" const uint3 threadIdx, blockIdx;
extern "C" const dim3 blockDim, gridDim, pgpu_dev_cluster_size;
extern "C" const unsigned pgpu_dev_is_cooperative;

#define pgpu_dev_sync(site) ((void)pgpu_dev_barrier(site, 0))

/* Gives a word's old value. The last argument gives the new one from `old`. */
#define PGPU_DEV_UPDATE(T, address, kind, ...)                                           \
    ({                                                                                   \
        const pgpu_dev_word bits = pgpu_dev_atomic_load(address, sizeof(T), kind);       \
        const T old = pgpu_dev_unpack<T>(bits);                                          \
        pgpu_dev_atomic_store(address, sizeof(T), pgpu_dev_pack<T>(__VA_ARGS__));        \
        pgpu_dev_unpack<T>(pgpu_dev_observe(bits, (pgpu_dev_word)(address), sizeof(T))); \
    })
#define PGPU_DEV_COMBINE(T, address, kind, operation, ...) \
    PGPU_DEV_UPDATE(T, address, kind, __VA_ARGS__)

template <class T> PGPU_DEV_INLINE T pgpu_dev_get(const volatile T *address)
{
    const pgpu_dev_word found = pgpu_dev_atomic_load(address, sizeof(T), PGPU_DEV_GET);
    return pgpu_dev_unpack<T>(pgpu_dev_observe(found, (pgpu_dev_word)address, 0));
}

#include "functions.cuh"

#ifndef PGPU_DEV_HOSTED
/* Assembly becomes a call of what nothing defines, so it is an error only where a kernel reaches
 * it. `volatile` is a macro only before a bracket. */
#define volatile(...) ("call pgpu_dev_assembly")
#define __volatile__ volatile
#define asm(...) asm("call pgpu_dev_assembly")
#define __asm asm
#define __asm__ asm
#endif

/* What the worker needs to know about each kernel that was named. */

/* A GPU runs no constructor or destructor of a parameter. The ABI passes a class that has one by
 * its address, so it is passed as a reference to the thread's own copy of the bytes. */
template <class T, bool = __has_trivial_copy(T) && __has_trivial_destructor(T) &&
                          __is_trivially_constructible(T, T &&)>
struct pgpu_dev_passed {
    typedef T type;
    static PGPU_DEV_INLINE T &from(void *value)
    {
        return *(T *)value;
    }
};
template <class T> struct pgpu_dev_passed<T, false> {
    struct alignas(T) copy {
        char bytes[sizeof(T)];
    };
    typedef const copy &type;
    __attribute__((no_sanitize("address", "thread", "undefined"))) static copy from(void *value)
    {
        return *(copy *)value;
    }
};

template <class... Parameters> struct pgpu_dev_parameters {
    unsigned sizes[sizeof...(Parameters) + 1] = {sizeof(Parameters)..., 0};

    template <size_t... Indices>
    __attribute__((no_sanitize("address", "thread", "undefined"))) static void
    spread(void (*kernel)(Parameters...), void **values)
    {
        ((void (*)(typename pgpu_dev_passed<Parameters>::type...))kernel)(
            pgpu_dev_passed<Parameters>::from(values[Indices])...);
    }
    static void call(void (*kernel)(Parameters...), void **values)
    {
        spread<__integer_pack(sizeof...(Parameters))...>(kernel, values);
    }
};
template <class... Parameters>
pgpu_dev_parameters<Parameters...> pgpu_dev_describe(void (*)(Parameters...));

#define PGPU_DEV_EXPORT(index, ...)                                         \
    typedef decltype(pgpu_dev_describe(__VA_ARGS__)) pgpu_dev_type_##index; \
    extern "C" {                                                            \
    auto pgpu_dev_kernel_##index = __VA_ARGS__;                             \
    char pgpu_dev_name_##index[] = #__VA_ARGS__;                            \
    pgpu_dev_type_##index pgpu_dev_sizes_##index;                           \
    __device__ void pgpu_dev_entry_##index(void **pgpu_values)              \
    {                                                                       \
        pgpu_dev_type_##index::call(__VA_ARGS__, pgpu_values);              \
    }                                                                       \
    }
