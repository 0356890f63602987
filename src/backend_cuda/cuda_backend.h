/* Where CUDA differs from HIP. */
#ifndef BACKEND_CUDA_CUDA_BACKEND_H
#define BACKEND_CUDA_CUDA_BACKEND_H

#include "backend_cuhip/cuhip.h"

/* libraries.c */
pgpu_status cuda_load_runtime(const struct table **runtime);
pgpu_status cuda_start(const struct table *runtime);
pgpu_status cuda_load_compiler(const struct connection *connection, const struct table **compiler);
/* Adds the folders of the toolkit's headers that belong with this NVRTC. */
void cuda_add_toolkit_folders(const struct table *compiler, struct strings *folders);

/* cubin.c */
/* Leaves the properties unknown if the artifact's code is not a cubin. */
void cubin_read_properties(const pgpu_artifact *artifact, struct compiled_kernel *kernel);

/* compile.c */
pgpu_status cuda_list_targets(const struct table *compiler, struct strings *targets);
pgpu_status cuda_compile(const struct table *compiler, const struct target *target,
                         struct compile_request *request, pgpu_artifact *artifact);

#endif
