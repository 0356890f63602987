/* SPIR-V modules whose kernels have parameters and no instructions. */
#ifndef TESTS_SPIRV_FILES_H
#define TESTS_SPIRV_FILES_H

#include <stdint.h>

#include "base/text.h"

struct module {
    uint32_t words[512];
    size_t count;
};

#define MODULE_BYTES(module) (module).words, (module).count * sizeof(uint32_t)

/* As from OpenCL C, with `doubles` saying whether it needs that capability:
 *
 *     k(global float *y, int n, struct { char a; int b[2]; } s, local float *room)
 *     fixed(constant float3 *table, image2d_t t, sampler_t t_sampler), in blocks of 8 by 2 */
struct module make_plain_module(bool doubles);

/* As polygpu makes it of this CUDA source, if the kernel has warps and prints:
 *
 *     namespace filter { __constant__ float gains[4]; }
 *     __global__ void __launch_bounds__(64) k(float *y, int n); */
struct module make_cuda_module(void);

#endif
