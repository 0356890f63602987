/* Infinity and NaN as constant expressions. */
#ifndef PGPU_SUPPLIED_INFINITY
#define PGPU_SUPPLIED_INFINITY

/* NVRTC lacks these built-in functions, but divides by zero in a constant expression. */
#if defined(__GNUC__) || defined(__clang__)
#define PGPU_STD_INFINITY (__builtin_huge_valf())
#define PGPU_STD_NAN (__builtin_nanf(""))
#else
#define PGPU_STD_INFINITY (1.0f / 0.0f)
#define PGPU_STD_NAN (0.0f / 0.0f)
/* <cuda/std/...> defines INT_MAX, INFINITY and their like again, to equal values in other words. */
#pragma nv_diag_suppress 47
#endif

#endif
