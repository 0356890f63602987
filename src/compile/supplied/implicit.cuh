/* What nvcc gives a source with no include, through the headers that cuda_runtime.h includes. */
#ifndef PGPU_SUPPLIED_IMPLICIT
#define PGPU_SUPPLIED_IMPLICIT

#include <polygpu/supplied/algorithm.cuh>
#include <polygpu/supplied/assert.cuh>
#include <polygpu/supplied/cuda_runtime.cuh>
#include <polygpu/supplied/hip_runtime.cuh>
#include <polygpu/supplied/limits.cuh>
#include <polygpu/supplied/math.cuh>
#include <polygpu/supplied/stdint.cuh>
#include <polygpu/supplied/stdio.cuh>
#include <polygpu/supplied/stdlib.cuh>
#include <polygpu/supplied/string.cuh>

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#endif
