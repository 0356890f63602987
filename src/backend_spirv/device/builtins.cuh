/* The instructions of SPIR-V that llvm-spirv makes of calls with these names. */
#pragma GCC system_header

enum {
    PGPU_DEVICE_SCOPE = 1,
    PGPU_BLOCK_SCOPE = 2,
    PGPU_RELAXED = 0,
    PGPU_ALL_MEMORY = 0x310 /* sequentially consistent, for local and global memory */
};

/* The system's library hides clang's own trait. */
template <class T> constexpr bool pgpu_is_pointer = false;
template <class T> constexpr bool pgpu_is_pointer<T *> = true;

void __spirv_ControlBarrier(int scope, int memory_scope, int semantics);
void __spirv_MemoryBarrier(int scope, int semantics);

/* clang-format off */
#define PGPU_SPIRV_ATOMIC(T, name, instruction)                                                   \
    T __spirv_Atomic##instruction(T *, int scope, int semantics, T);                              \
    PGPU_DEV_DEFINE(T, pgpu_fetch, (struct pgpu_##name *, T *address, T value),                   \
                    __spirv_Atomic##instruction(address, PGPU_DEVICE_SCOPE, PGPU_RELAXED, value))
#define PGPU_SPIRV_ATOMICS(T, sign)                                                               \
    T __spirv_AtomicLoad(T *, int scope, int semantics);                                          \
    T __spirv_AtomicCompareExchange(T *, int scope, int if_equal, int if_not, T value, T expected); \
    PGPU_SPIRV_ATOMIC(T, Add, IAdd) PGPU_SPIRV_ATOMIC(T, Sub, ISub)                               \
    PGPU_SPIRV_ATOMIC(T, Min, sign##Min) PGPU_SPIRV_ATOMIC(T, Max, sign##Max)                     \
    PGPU_SPIRV_ATOMIC(T, And, And) PGPU_SPIRV_ATOMIC(T, Or, Or) PGPU_SPIRV_ATOMIC(T, Xor, Xor)    \
    PGPU_SPIRV_ATOMIC(T, Exch, Exchange)
PGPU_SPIRV_ATOMICS(int, S) PGPU_SPIRV_ATOMICS(unsigned, U)
PGPU_SPIRV_ATOMICS(long long, S) PGPU_SPIRV_ATOMICS(pgpu_dev_word, U)
PGPU_DEV_DEFINE(unsigned, pgpu_count_up, (unsigned *address, unsigned value), pgpu_fetch((pgpu_Add *)nullptr, address, value))

/* maths.cuh takes these from the compiler, but LLVM has none of them. */
#define PGPU_SPIRV_BUILTINS(T)                                                                    \
    PGPU_SPIRV_CONSTANT T __spirv_ocl_ldexp(T, int);                                              \
    PGPU_SPIRV_CONSTANT T __spirv_ocl_hypot(T, T);                                                \
    T __spirv_ocl_remquo(T, T, int *);
PGPU_SPIRV_BUILTINS(float) PGPU_SPIRV_BUILTINS(double)
extern "C" double pgpu_lacks_bessel(int, double);

#define __builtin_ldexp __spirv_ocl_ldexp
#define __builtin_ldexpf __spirv_ocl_ldexp
#define __builtin_scalbln(x, n) __spirv_ocl_ldexp(x, n < -9999 ? -9999 : n > 9999 ? 9999 : (int)n)
#define __builtin_scalblnf __builtin_scalbln
#define __builtin_remquo __spirv_ocl_remquo
#define __builtin_remquof __spirv_ocl_remquo
#define __builtin_hypotl(x, y) __spirv_ocl_hypot((double)(x), (double)(y))
#define __builtin_jn pgpu_lacks_bessel
#define __builtin_yn pgpu_lacks_bessel

#define PGPU_DEV_BUILT_IN(name, ...)                                                              \
    PGPU_SPIRV_CONSTANT float __spirv_ocl_##name(float);                                          \
    PGPU_SPIRV_CONSTANT double __spirv_ocl_##name(double);                                        \
    PGPU_DEV_DEFINE(float, name##f, (float x), __spirv_ocl_##name(x))                             \
    PGPU_DEV_DEFINE(double, name, (double x), __spirv_ocl_##name(x))                              \
    PGPU_DEV_OVERLOAD_1(name)
/* clang-format on */
