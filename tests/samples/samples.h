/* Valid input of any size for each reader, made from a few counts and a seed. The functions that
 * take an outline and an index say what the input holds, so a test can check what was read. */
#ifndef TESTS_SAMPLES_SAMPLES_H
#define TESTS_SAMPLES_SAMPLES_H

#include "base/numbers.h"
#include "base/text.h"

struct outline {
    uint64_t seed;
    size_t kernels;    /* named k0, k1 and so on */
    size_t parameters; /* of each kernel, or of a search */
    size_t symbols;    /* variables in code */
    size_t padding;    /* bytes that no reader looks into */
    size_t entries;    /* of a fatbin, an offload bundle or a bundle, for other GPUs */
    size_t types;      /* of SPIR-V, each with an id */
    size_t functions;  /* of SPIR-V, that are not kernels */
    size_t images;     /* of each kernel in SPIR-V, after its parameters, each with a sampler */
    size_t headers, variants;   /* of a bundle */
    size_t values;              /* of each parameter of a search */
    size_t conditions;          /* of a T1 file; or of each variant, which has a define for each */
    size_t arguments, extremes; /* of a T1 file; an extreme is a use of max() */
    size_t results;
};

/* A number below `limit` that depends only on the seed and the two indexes. */
static inline uint64_t sample_number(const struct outline *outline, size_t first, size_t second,
                                     uint64_t limit)
{
    uint64_t state = outline->seed << 44 ^ (uint64_t)first << 22 ^ second;
    return random_next(&state) % limit;
}

static inline uint32_t sample_parameter_size(const struct outline *outline, size_t kernel,
                                             size_t parameter)
{
    return 1U << sample_number(outline, kernel, parameter + 1, 4);
}

static inline uint32_t sample_registers(const struct outline *outline, size_t kernel)
{
    return 1 + (uint32_t)sample_number(outline, kernel, 0, 64);
}

typedef struct text sample_writer(const struct outline *outline);

/* code.c: for sm_90 and gfx90a. The code has descriptions and no instructions. */
sample_writer sample_cubin, sample_ptx, sample_fatbin, sample_code_object, sample_offload_bundle;

/* spirv.c */
sample_writer sample_spirv;

/* bundle.c: variant i of k0 is for the size N = 4 * (i + 1), and has the define V=i. */
sample_writer sample_artifact, sample_bundle;

/* tuning.c: the parameters are P0, P1 and so on. The first two have `values` values each, and the
 * others have one. Result i is of the value i % values of P0, and the value i / values of P1. */
sample_writer sample_t1, sample_results;
int64_t sample_value(const struct outline *outline, size_t parameter, size_t place);
/* In milliseconds. */
double sample_time(const struct outline *outline, size_t result);

#endif
