/* <string.h> and <cstring>. The vendors give device code only memcpy and memset. */
#ifndef PGPU_SUPPLIED_STRING
#define PGPU_SUPPLIED_STRING

#include <polygpu/supplied/stddef.cuh>

/* clang-format off */
namespace __pgpu_string {
PGPU_STD_FUNCTION size_t strlen(const char *__text) {
    size_t __length = 0;
    while (__text[__length])
        __length++;
    return __length;
}

PGPU_STD_FUNCTION int memcmp(const void *__left, const void *__right, size_t __size) {
    const unsigned char *__a = (const unsigned char *)__left, *__b = (const unsigned char *)__right;
    for (size_t __i = 0; __i < __size; __i++)
        if (__a[__i] != __b[__i])
            return __a[__i] - __b[__i];
    return 0;
}

PGPU_STD_FUNCTION int strncmp(const char *__a, const char *__b, size_t __size) {
    for (size_t __i = 0; __i < __size; __i++)
        if (__a[__i] != __b[__i] || !__a[__i])
            return (unsigned char)__a[__i] - (unsigned char)__b[__i];
    return 0;
}

PGPU_STD_FUNCTION int strcmp(const char *__a, const char *__b) {
    return strncmp(__a, __b, ~(size_t)0);
}

PGPU_STD_FUNCTION void *memmove(void *__to, const void *__from, size_t __size) {
    for (size_t __i = 0; __i < __size; __i++) {
        const size_t __at = __to < __from ? __i : __size - 1 - __i;
        ((char *)__to)[__at] = ((const char *)__from)[__at];
    }
    return __to;
}
}
using namespace __pgpu_string;

namespace std {
using namespace __pgpu_string;
PGPU_STD_USE(memcpy, memset)
}
/* clang-format on */

#endif
