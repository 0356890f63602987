/* <stddef.h> and <cstddef>, and what the other supplied headers share.
 *
 * These headers follow the user's defines, so every name that is not standard is a reserved one. A
 * standard type or macro has the definition that the vendors' own headers give it at run time, so
 * that both can be included */
#ifndef PGPU_SUPPLIED_STDDEF
#define PGPU_SUPPLIED_STDDEF

#include <polygpu/supplied/infinity.cuh>

#define PGPU_STD_FUNCTION __device__ inline

/* clang-format off */
/* Brings up to eight global names into the current namespace. */
#define PGPU_STD_USE(...) PGPU_STD_USE_8_(__VA_ARGS__, size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t)
#define PGPU_STD_USE_8_(a, b, c, d, e, f, g, h, ...) \
    using ::a; using ::b; using ::c; using ::d; using ::e; using ::f; using ::g; using ::h;
/* clang-format on */

#ifndef NULL
#define NULL __null
#endif
#ifndef offsetof
#if defined(__clang__) || defined(PGPU_SIMULATOR)
#define offsetof(type, member) __builtin_offsetof(type, member)
#else
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif
#endif

typedef decltype(nullptr) nullptr_t;

namespace std
{
PGPU_STD_USE(size_t, ptrdiff_t, nullptr_t)
enum class byte : unsigned char {
};
} // namespace std

#endif
