/* The CUDA backend's own parts: finding the driver and NVRTC, compiling, and reading cubins. All
 * that CUDA shares with HIP is in backend_cuhip. */
#ifndef BACKEND_CUDA_CUDA_BACKEND_H
#define BACKEND_CUDA_CUDA_BACKEND_H

#include "backend_cuhip/cuhip.h"

/* libraries.c */
pgpu_status cuda_load_runtime(const struct table **runtime);
pgpu_status cuda_start(const struct table *runtime);
extern struct library cuda_compiler_library;
struct library_search cuda_plan_compiler_search(const struct connection *connection,
                                                const char *names[MAX_LIBRARY_NAMES]);
void cuda_add_toolkit_folders(const char *compiler, struct strings *folders);

/* cubin.c */
/* Leaves the properties unknown if the artifact's code is not a cubin. */
void cubin_read_properties(const pgpu_artifact *artifact, struct compiled_kernel *kernel);
/* Refuses a cubin or PTX with an undefined symbol, which -rdc=true allows. */
pgpu_status cubin_check_whole(const char *source, const pgpu_artifact *artifact);

/* compile.c */
pgpu_status cuda_list_targets(const struct table *compiler, struct strings *targets);
pgpu_status cuda_compile(const struct table *compiler, const struct target *target,
                         struct compile_request *request, pgpu_artifact *artifact);

#endif
