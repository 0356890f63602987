/* Every function that a source has with no include. */
#pragma GCC system_header

#define printf pgpu_dev_printf
#define memcpy pgpu_dev_copy
#define memset pgpu_dev_fill
#define __trap() pgpu_dev_trap(nullptr)
#define __builtin_trap() pgpu_dev_trap(nullptr)
#if defined(PGPU_DEV_HOSTED)
#define __assert_fail(assertion, ...) pgpu_dev_trap(assertion)
namespace std
{
using ::memcpy, ::memset, ::printf;
}
#elif defined(NDEBUG)
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : pgpu_dev_trap(#__VA_ARGS__))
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

/* rewrite.c puts these in place of assembly and launches. Nothing defines them. */
extern "C" void pgpu_dev_assembly(), pgpu_dev_launch();
#ifdef PGPU_DEV_HOSTED
#include <polygpu/supplied/host_api.cuh>
#endif
