/* Offline compilation: compiling for a GPU that is not in this machine, to check a source or to
 * read its kernels' resource use. Offline compilation needs NVRTC, hiprtc or clang, but no driver.
 *
 *     PGPU_SCOPED(pgpu_artifact, artifact);
 *     const pgpu_kernel_properties *properties;
 *     PGPU_CHECK(pgpu_compile_offline(
 *         "sm_90", NULL, &PGPU_COMPILE_OPTIONS(.source = {.path = "scale.pgpu"}), &artifact));
 *     PGPU_CHECK(pgpu_artifact_get_properties(artifact, "scale", &properties));
 */
#ifndef POLYGPU_ARTIFACT_H
#define POLYGPU_ARTIFACT_H

#include <polygpu/program.h>

PGPU_BEGIN

/* Compiled code that is loaded on no device, with what is known about its kernels. */
typedef struct pgpu_artifact pgpu_artifact;

/* Compiles for a target such as "sm_90", "gfx90a" or "spirv64", and blocks until done. `driver` is
 * NULL, or a mock's driver. The caller releases the artifact. Fails as pgpu_compile does. A target
 * that the compiler does not know is PGPU_UNSUPPORTED, and the message lists the known targets. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_compile_offline(const char *target,
                                                        const pgpu_driver *driver,
                                                        const pgpu_compile_options *options,
                                                        pgpu_artifact **artifact);

/* Releases an artifact, with its log and its kernels' properties. */
PGPU_API void pgpu_artifact_release(pgpu_artifact *artifact);

/* Returns the compiler's output, which is often "" and is valid as long as the artifact is. Returns
 * "" for a NULL artifact. */
PGPU_API const char *pgpu_artifact_log(const pgpu_artifact *artifact);

/* Returns whether the artifact came from the cache, with no compiler run; false for NULL. */
PGPU_API bool pgpu_artifact_is_cached(const pgpu_artifact *artifact);

/* Returns the compiled code, which pgpu_program_load and the vendor's own API take: a cubin, PTX,
 * an AMD code object or SPIR-V. It is valid as long as the artifact is. Stores its size in `*size`
 * unless `size` is NULL. A NULL artifact gives NULL and 0. */
PGPU_API const void *pgpu_artifact_code(const pgpu_artifact *artifact, size_t *size);

/* Gives a kernel's properties as the compiled code states them. `*properties` is valid as long as
 * the artifact is. A NULL `kernel` names the only kernel, and is PGPU_BAD_ARGUMENT if there are
 * several. Fails with PGPU_NOT_FOUND for an unknown name. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_artifact_get_properties(
    const pgpu_artifact *artifact, const char *kernel, const pgpu_kernel_properties **properties);

PGPU_END

#endif
