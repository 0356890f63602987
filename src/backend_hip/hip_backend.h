/* The HIP backend's own parts: finding the runtime and hiprtc, compiling, and reading code objects.
 * All that HIP shares with CUDA is in backend_cuhip. */
#ifndef BACKEND_HIP_HIP_BACKEND_H
#define BACKEND_HIP_HIP_BACKEND_H

#include "backend_cuhip/job.h"

/* For any other GPU, the runtime's limits and the compiler's __HIP_NO_IMAGE_SUPPORT decide. */
static inline bool hip_is_known_to_lack_textures(const char *architecture)
{
    return string_starts_with(architecture, "gfx94") || string_starts_with(architecture, "gfx95");
}

/* libraries.c */
pgpu_status hip_load_runtime(const struct table **runtime);
pgpu_status hip_start(const struct table *runtime);
void hip_name_version(int version, struct text *text);
extern struct library hip_compiler_library;
struct library_search hip_plan_compiler_search(const struct connection *connection,
                                               const char *names[MAX_LIBRARY_NAMES]);
/* Adds the folder of HIP's headers that is beside hiprtc, if there is one. */
void hip_add_own_folder(const char *compiler, struct strings *folders);
/* Adds that folder, and those that hiprtc searches by default. */
void hip_add_toolkit_folders(const char *compiler, struct strings *toolkit);

/* code_object.c */
/* Leaves unknown whatever the artifact's code does not state. */
pgpu_status code_object_read_properties(pgpu_artifact *artifact);
pgpu_status hip_read_code(pgpu_device *device, pgpu_artifact *artifact);

/* statics.c */
/* Appends host code that names the source's static device variables. The compiler gives such a
 * variable a symbol only if the host uses it, and otherwise takes it for a constant. Each line
 * for a variable that was found in the text, and not listed, has STATICS_MARK. */
#define STATICS_MARK "pgpu_statics"
void hip_expose_statics(const struct compile_request *request, bool only_listed,
                        struct text *appendix);

/* clang.c */
extern const struct full_compiler hip_clang;

/* compile.c */
pgpu_status hip_list_targets(const struct table *compiler, struct strings *targets);
pgpu_status hip_compile(const struct table *compiler, const struct target *target,
                        struct compile_request *request, pgpu_artifact *artifact);

#endif
