/* The HIP backend's own parts: finding the runtime and hiprtc, compiling, and reading code objects.
 * All that HIP shares with CUDA is in backend_cuhip. */
#ifndef BACKEND_HIP_HIP_BACKEND_H
#define BACKEND_HIP_HIP_BACKEND_H

#include "backend_cuhip/cuhip.h"

/* The MI300 family and its successors have no texture units. */
static inline bool has_texture_units(const char *architecture)
{
    return !string_starts_with(architecture, "gfx94") && !string_starts_with(architecture, "gfx95");
}

/* libraries.c */
pgpu_status hip_load_runtime(const struct table **runtime);
pgpu_status hip_start(const struct table *runtime);
void hip_name_version(int version, struct text *text);
extern struct library hip_compiler_library;
struct library_search hip_plan_compiler_search(const struct connection *connection,
                                               const char *names[MAX_LIBRARY_NAMES]);
/* Adds the include folders that hiprtc searches by default. */
void hip_add_toolkit_folders(const char *compiler, struct strings *toolkit);

/* code_object.c */
/* Leaves unknown whatever the artifact's code does not state. */
void code_object_read_properties(const pgpu_artifact *artifact, struct compiled_kernel *kernel);

/* compile.c */
pgpu_status hip_list_targets(const struct table *compiler, struct strings *targets);
pgpu_status hip_compile(const struct table *compiler, const struct target *target,
                        struct compile_request *request, pgpu_artifact *artifact);

#endif
