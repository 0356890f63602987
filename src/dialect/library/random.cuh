/* <curand_kernel.h>. The generators are only declared, so that the other kernels of a file run. */
#pragma once
#pragma GCC system_header

/* Nothing defines this, and refusals.c says why. */
extern "C" unsigned pgpu_dev_random();

/* clang-format off */
#define PGPU_DEV_STATE(name) typedef struct name { pgpu_dev_word pgpu_words[6]; } name##_t;
PGPU_DEV_STATE(curandStateXORWOW) PGPU_DEV_STATE(curandStateMRG32k3a)
PGPU_DEV_STATE(curandStatePhilox4_32_10) PGPU_DEV_STATE(curandStateSobol32)
PGPU_DEV_STATE(curandStateSobol64) PGPU_DEV_STATE(curandStateScrambledSobol32)
PGPU_DEV_STATE(curandStateScrambledSobol64)
typedef curandStateXORWOW curandState, curandState_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef pgpu_dev_word curandDirectionVectors64_t[64];

#define PGPU_DEV_DRAW(Result, name)                                                               \
    template <class... Any> PGPU_DEV_DEFINE(Result, name, (Any &&...), (pgpu_dev_random(), Result()))
PGPU_DEV_DRAW(void, curand_init) PGPU_DEV_DRAW(unsigned, curand) PGPU_DEV_DRAW(uint4, curand4)
PGPU_DEV_DRAW(float, curand_uniform) PGPU_DEV_DRAW(double, curand_uniform_double)
PGPU_DEV_DRAW(float4, curand_uniform4) PGPU_DEV_DRAW(float, curand_normal)
PGPU_DEV_DRAW(double, curand_normal_double) PGPU_DEV_DRAW(float2, curand_normal2)
PGPU_DEV_DRAW(float4, curand_normal4) PGPU_DEV_DRAW(float, curand_log_normal)
PGPU_DEV_DRAW(unsigned, curand_poisson)
    /* clang-format on */
