/* <stdlib.h> and <cstdlib>: what device code has of them. */
#ifndef PGPU_SUPPLIED_STDLIB
#define PGPU_SUPPLIED_STDLIB

#include <polygpu/supplied/stddef.cuh>

#ifndef EXIT_SUCCESS
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#endif

namespace std
{
PGPU_STD_USE(abs, labs, llabs, malloc, free)
}

#endif
