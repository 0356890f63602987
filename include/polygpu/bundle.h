/* Bundles: kernels that are compiled ahead of time for several GPUs, and stored in one file with
 * their source. A device that takes the compiled code needs no compiler.
 *
 *     PGPU_SCOPED(pgpu_bundle, bundle);
 *     PGPU_SCOPED(pgpu_program, program);
 *     PGPU_CHECK(pgpu_bundle_open("kernels.bundle", &bundle));
 *     PGPU_CHECK(pgpu_bundle_load(bundle, device, &program));
 */
#ifndef POLYGPU_BUNDLE_H
#define POLYGPU_BUNDLE_H

#include <polygpu/program.h>

PGPU_BEGIN

/* Creates a bundle by compiling for each of `targets`, as pgpu_compile_offline does. `targets` ends
 * with NULL, and may be NULL for a bundle of source alone. An sm_ target also gives PTX. Every
 * source is stored too, with the headers that it includes from its own folder and from
 * `include_folders`. Blocks until done. The caller releases the bundle.
 *
 * Fails as pgpu_compile_offline does; with PGPU_BAD_ARGUMENT if the options name no kernel; and
 * with PGPU_UNSUPPORTED if a header is included through a macro.
 */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_create(const char *const *targets,
                                                      const pgpu_driver *driver,
                                                      const pgpu_compile_options *options,
                                                      pgpu_bundle **bundle);

/* Reads a bundle from a file, and keeps neither the file nor `path`. Fails with PGPU_FILE_ERROR if
 * the file is unreadable, damaged or not a bundle, and with PGPU_UNSUPPORTED for a later format. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_open(const char *path, pgpu_bundle **bundle);

/* Reads a bundle from `size` bytes, which are copied. Fails with PGPU_FILE_ERROR if the bytes are
 * damaged or not a bundle, and with PGPU_UNSUPPORTED for a later format. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_open_memory(const void *bytes, size_t size,
                                                           pgpu_bundle **bundle);

/* Releases a bundle. Programs that were loaded from the bundle stay valid. */
PGPU_API void pgpu_bundle_release(pgpu_bundle *bundle);

/* Writes a bundle to `path`. The file is replaced whole, or the call fails with PGPU_FILE_ERROR and
 * leaves the file as it was. A link is followed, and a stream such as /dev/stdout is written
 * through. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_save(const pgpu_bundle *bundle, const char *path);

/* Returns the bytes that pgpu_bundle_save writes, valid as long as the bundle is, and stores their
 * count in `*size` unless `size` is NULL. A NULL bundle gives NULL and 0. */
PGPU_API const void *pgpu_bundle_bytes(const pgpu_bundle *bundle, size_t *size);

/* Creates a program from the first form in the bundle that the device accepts: a binary, then PTX,
 * and then the source. Only the source needs a compiler, and fails as pgpu_compile does. Blocks
 * until done. The caller releases the program, which does not need the bundle. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_load(const pgpu_bundle *bundle, pgpu_device *device,
                                                    pgpu_program **program);

PGPU_END

#endif
