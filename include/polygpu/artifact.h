/* Compiling for a GPU that is not there. It takes NVRTC or hiprtc, but no driver. */
#ifndef POLYGPU_ARTIFACT_H
#define POLYGPU_ARTIFACT_H

#include <polygpu/program.h>

PGPU_BEGIN

/* Compiled code, with what is known about its kernels. */
typedef struct pgpu_artifact pgpu_artifact;

/* Compiles for a target such as "sm_90" or "gfx90a". `driver` is NULL, or a mock's. Blocks. The
 * caller releases the artifact. Fails as pgpu_compile does; a target that the compiler does not
 * know is PGPU_UNSUPPORTED, with a list of those that it does. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_compile_offline(const char *target,
                                                        const pgpu_driver *driver,
                                                        const pgpu_compile_options *options,
                                                        pgpu_artifact **artifact);
PGPU_API void pgpu_artifact_release(pgpu_artifact *artifact);

/* The compiler's output, often "". Valid as long as the artifact is. */
PGPU_API const char *pgpu_artifact_log(const pgpu_artifact *artifact);

/* Whether it came from the cache, with no compiler run. */
PGPU_API bool pgpu_artifact_is_cached(const pgpu_artifact *artifact);

/* Properties as the code itself states them, valid as long as the artifact is. A NULL `kernel`
 * names the only one. Fails with PGPU_NOT_FOUND. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_artifact_get_properties(
    const pgpu_artifact *artifact, const char *kernel, const pgpu_kernel_properties **properties);

PGPU_END

#endif
