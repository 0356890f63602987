/* The portable language's atomics and fences. polygpu puts this device code after portable.h.
 * docs/portable-kernels.md is the manual. Each atomic gives the old value. */
#ifndef POLYGPU_PORTABLE_ATOMIC_H
#define POLYGPU_PORTABLE_ATOMIC_H

/* Defines an atomic on a float as a loop on its bits. `result` is made from `old` and `value`. */
#define PGPU_DEFINE_ATOMIC_(name, space, real, word, result)                                  \
    PGPU_LAZY_FUNCTION_ real name(volatile space real *address, real value)                   \
    {                                                                                         \
        space word *bits = (space word *)address;                                             \
        word seen = pgpu_atomic_or(bits, (word)0), expected;                                  \
        real old;                                                                             \
        do {                                                                                  \
            expected = seen;                                                                  \
            old = PGPU_REINTERPRET_(real, expected);                                          \
            seen = pgpu_atomic_compare_swap(bits, expected, PGPU_REINTERPRET_(word, result)); \
        } while (seen != expected);                                                           \
        return old;                                                                           \
    }
#define PGPU_DEFINE_ATOMICS_(name, suffix, real, word, result)                          \
    PGPU_DEFINE_ATOMIC_(pgpu_atomic_##name##_##suffix, PGPU_GLOBAL, real, word, result) \
    PGPU_DEFINE_ATOMIC_(pgpu_atomic_##name##_shared_##suffix, PGPU_IN_SHARED, real, word, result)

#ifdef __OPENCL_VERSION__ /* ---------------------------------------------------------- OpenCL */

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define PGPU_HAS_ATOMIC_64 1
#define PGPU_ATOMIC_(name) atom_##name
#else
#define PGPU_ATOMIC_(name) atomic_##name
#endif
#define pgpu_atomic_add(address, value) PGPU_ATOMIC_(add)(address, value)
#define pgpu_atomic_min(address, value) PGPU_ATOMIC_(min)(address, value)
#define pgpu_atomic_max(address, value) PGPU_ATOMIC_(max)(address, value)
#define pgpu_atomic_and(address, value) PGPU_ATOMIC_ (and)(address, value)
#define pgpu_atomic_or(address, value) PGPU_ATOMIC_(or)(address, value)
#define pgpu_atomic_xor(address, value) PGPU_ATOMIC_ (xor)(address, value)
#define pgpu_atomic_exchange(address, value) PGPU_ATOMIC_(xchg)(address, value)
#define pgpu_atomic_compare_swap(address, expected, value) \
    PGPU_ATOMIC_(cmpxchg)(address, expected, value)
#define PGPU_REINTERPRET_(type, value) as_##type(value)

/* mem_fence orders memory only for the block. */
#define pgpu_block_fence() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#if defined(cl_nv_pragma_unroll)
#define pgpu_fence() asm volatile("membar.gl;" ::: "memory")
#elif defined(__AMDGCN__)
#define pgpu_fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#elif defined(__x86_64__) || defined(__aarch64__)
#define pgpu_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define pgpu_fence() pgpu_block_fence()
#endif

#ifdef cl_nv_pragma_unroll /* NVIDIA's compiler, which takes PTX */
PGPU_FUNCTION float pgpu_atomic_add_f32(volatile __global float *address, float value)
{
    float old;
    asm volatile("atom.global.add.f32 %0, [%1], %2;"
                 : "=f"(old)
                 : "l"((ulong)address), "f"(value)
                 : "memory");
    return old;
}
PGPU_DEFINE_ATOMIC_(pgpu_atomic_add_shared_f32, __local, float, uint, old + value)
#else
PGPU_DEFINE_ATOMICS_(add, f32, float, uint, old + value)
#endif

#else /* ----------------------------------------------------------------------- CUDA and HIP */

#define PGPU_HAS_ATOMIC_64 1

/* Where the sign does not matter, the vendors have only the unsigned form for 64 bits. */
template <class T> __device__ T pgpu_word_(T *);
__device__ pgpu_u64 pgpu_word_(pgpu_i64 *);
template <class T> __device__ T pgpu_pointee_(T *);
/* As a function, this lets a caller drop the result with no warning. */
template <class To, class From> PGPU_FUNCTION To pgpu_convert_(From from)
{
    return (To)from;
}
#define PGPU_ON_WORD_(function, address, ...)        \
    pgpu_convert_<decltype(pgpu_pointee_(address))>( \
        function((decltype(pgpu_word_(address)) *)(address), __VA_ARGS__))
#define PGPU_WORD_(address, value) ((decltype(pgpu_word_(address)))(value))
#define pgpu_atomic_add(address, value) \
    PGPU_ON_WORD_(atomicAdd, address, PGPU_WORD_(address, value))
#define pgpu_atomic_min(address, value) \
    atomicMin(address, (decltype(pgpu_pointee_(address)))(value))
#define pgpu_atomic_max(address, value) \
    atomicMax(address, (decltype(pgpu_pointee_(address)))(value))
#define pgpu_atomic_and(address, value) \
    PGPU_ON_WORD_(atomicAnd, address, PGPU_WORD_(address, value))
#define pgpu_atomic_or(address, value) PGPU_ON_WORD_(atomicOr, address, PGPU_WORD_(address, value))
#define pgpu_atomic_xor(address, value) \
    PGPU_ON_WORD_(atomicXor, address, PGPU_WORD_(address, value))
#define pgpu_atomic_exchange(address, value) \
    PGPU_ON_WORD_(atomicExch, address, PGPU_WORD_(address, value))
#define pgpu_atomic_compare_swap(address, expected, value) \
    PGPU_ON_WORD_(atomicCAS, address, PGPU_WORD_(address, expected), PGPU_WORD_(address, value))

template <class To, class From> PGPU_FUNCTION To pgpu_reinterpret_(From from)
{
    union {
        From from;
        To to;
    } both = {from};
    return both.to;
}
#define PGPU_REINTERPRET_(type, value) pgpu_reinterpret_<type>(value)

#define pgpu_block_fence() __threadfence_block()
#define pgpu_fence() __threadfence()

#define pgpu_atomic_add_f32(address, value) atomicAdd(address, (float)(value))
#define pgpu_atomic_add_shared_f32(address, value) atomicAdd(address, (float)(value))
#if defined(__HIP__) || __CUDA_ARCH__ >= 600
#define pgpu_atomic_add_f64(address, value) atomicAdd(address, (double)(value))
#define pgpu_atomic_add_shared_f64(address, value) atomicAdd(address, (double)(value))
#endif

#endif /* ---------------------------------------------------------------------- every backend */

/* pgpu_atomic_min_f32, pgpu_atomic_max_f32, and their forms for shared memory and doubles. */
PGPU_DEFINE_ATOMICS_(min, f32, float, uint, fmin(old, value))
PGPU_DEFINE_ATOMICS_(max, f32, float, uint, fmax(old, value))
#if defined(PGPU_HAS_F64) && defined(PGPU_HAS_ATOMIC_64)
#ifndef pgpu_atomic_add_f64
PGPU_DEFINE_ATOMICS_(add, f64, double, pgpu_u64, old + value)
#endif
PGPU_DEFINE_ATOMICS_(min, f64, double, pgpu_u64, fmin(old, value))
PGPU_DEFINE_ATOMICS_(max, f64, double, pgpu_u64, fmax(old, value))
#endif

#endif
