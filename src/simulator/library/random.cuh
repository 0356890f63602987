/* <curand_kernel.h>. The generators are only declared, so that the other kernels of a file run. */
#pragma once
#pragma GCC system_header

/* Nothing defines this, and refusals.c says why. */
extern "C" unsigned pgpu_sim_random();

/* clang-format off */
#define PGPU_SIM_STATE(name) typedef struct name { pgpu_sim_word pgpu_words[6]; } name##_t;
PGPU_SIM_STATE(curandStateXORWOW) PGPU_SIM_STATE(curandStateMRG32k3a)
PGPU_SIM_STATE(curandStatePhilox4_32_10) PGPU_SIM_STATE(curandStateSobol32)
PGPU_SIM_STATE(curandStateSobol64) PGPU_SIM_STATE(curandStateScrambledSobol32)
PGPU_SIM_STATE(curandStateScrambledSobol64)
typedef curandStateXORWOW curandState, curandState_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef pgpu_sim_word curandDirectionVectors64_t[64];

#define PGPU_SIM_DRAW(Result, name)                                                               \
    template <class... Any> PGPU_SIM_DEFINE(Result, name, (Any &&...), (pgpu_sim_random(), Result()))
PGPU_SIM_DRAW(void, curand_init) PGPU_SIM_DRAW(unsigned, curand) PGPU_SIM_DRAW(uint4, curand4)
PGPU_SIM_DRAW(float, curand_uniform) PGPU_SIM_DRAW(double, curand_uniform_double)
PGPU_SIM_DRAW(float4, curand_uniform4) PGPU_SIM_DRAW(float, curand_normal)
PGPU_SIM_DRAW(double, curand_normal_double) PGPU_SIM_DRAW(float2, curand_normal2)
PGPU_SIM_DRAW(float4, curand_normal4) PGPU_SIM_DRAW(float, curand_log_normal)
PGPU_SIM_DRAW(unsigned, curand_poisson)
    /* clang-format on */
