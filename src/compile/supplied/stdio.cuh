/* <stdio.h> and <cstdio>. Device code has only printf. */
#ifndef PGPU_SUPPLIED_STDIO
#define PGPU_SUPPLIED_STDIO

#include <polygpu/supplied/stddef.cuh>

#ifndef EOF
#define EOF (-1)
#endif

namespace std
{
using ::printf;
}

#endif
