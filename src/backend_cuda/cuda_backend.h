/* The CUDA backend's own parts: finding the driver and NVRTC, compiling, linking and reading code.
 * All that CUDA shares with HIP is in backend_cuhip. */
#ifndef BACKEND_CUDA_CUDA_BACKEND_H
#define BACKEND_CUDA_CUDA_BACKEND_H

#include "backend_cuhip/job.h"

/* A parameter of which the code states only the size. */
static inline struct parameter parameter_of_size(uint64_t size)
{
    return (struct parameter){.kind = size == 8 ? PARAMETER_ANY_WORD : PARAMETER_VALUE,
                              .size = size};
}

/* libraries.c */
pgpu_status cuda_load_runtime(const struct table **runtime);
pgpu_status cuda_start(const struct table *runtime);
extern struct library cuda_compiler_library;
struct library_search cuda_plan_compiler_search(const struct connection *connection,
                                                const char *names[MAX_LIBRARY_NAMES]);
void cuda_add_toolkit_folders(const char *compiler, struct strings *folders);
/* The major version of the real NVRTC, once it has been loaded; until then 0. */
int cuda_compiler_major(void);
/* Returns whether the real NVRTC can precompile headers, and gives it the room to. */
bool cuda_prepare_to_precompile(const struct table *compiler);
/* Gives the table of nvJitLink that goes with the compiler. */
pgpu_status cuda_load_linker(const struct table *compiler, const struct table **linker);
/* Appends the path of libcudadevrt.a. */
pgpu_status cuda_find_device_runtime(const char *compiler, struct text *path);

/* cubin.c */
/* Leaves the properties unknown if the artifact's code is not a cubin. */
pgpu_status cubin_read_properties(pgpu_artifact *artifact);
bool cubin_may_require_cluster(const pgpu_artifact *artifact, const struct compiled_kernel *kernel);
/* Whether the kernel has __block_size__, which makes the driver count its grid in clusters. */
bool cubin_counts_clusters(const pgpu_artifact *artifact, const struct compiled_kernel *kernel);
pgpu_status cubin_read_parameters(const struct code_kernels *kernels);

/* code.c */
pgpu_status cuda_read_code(pgpu_device *device, pgpu_artifact *artifact);

/* link.c */
/* Refuses a cubin or PTX with an undefined symbol that nothing could supply, and tells whether any
 * is the device runtime's. */
pgpu_status cuda_check_undefined(const struct compile_request *request,
                                 const pgpu_artifact *artifact, bool *needs_runtime);
/* Replaces the artifact's code with that code linked to the request's objects. */
pgpu_status cuda_link(const struct job *job, const char *architecture, bool needs_runtime,
                      pgpu_artifact *artifact);

/* precompiled.c */
/* job_compile, with the source's head precompiled where that pays. */
pgpu_status precompiled_compile(struct job *job, pgpu_artifact *artifact);
/* Frees the precompiled heads that no compile is using. */
void precompiled_trim(void);

/* nvcc.c */
extern const struct full_compiler cuda_nvcc;

/* compile.c */
pgpu_status cuda_list_targets(const struct table *compiler, struct strings *targets);
pgpu_status cuda_compile(const struct table *compiler, const struct target *target,
                         struct compile_request *request, pgpu_artifact *artifact);

#endif
