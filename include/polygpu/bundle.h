/* Bundles: kernels that are compiled ahead of time for several GPUs, with their source. */
#ifndef POLYGPU_BUNDLE_H
#define POLYGPU_BUNDLE_H

#include <polygpu/program.h>

PGPU_BEGIN

/* Compiles for each of `targets`, which ends with NULL and may be NULL, as pgpu_compile_offline
 * does, and fails as that does. An sm_ target also gives PTX. Every source goes in too, with the
 * headers that it includes from its own folder and `include_folders`; one that is included by a
 * macro is PGPU_UNSUPPORTED. Blocks. The caller releases the bundle. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_create(const char *const *targets,
                                                      const pgpu_driver *driver,
                                                      const pgpu_compile_options *options,
                                                      pgpu_bundle **bundle);

/* These keep nothing that they are given. They fail with PGPU_FILE_ERROR for a bundle that is
 * damaged, and with PGPU_UNSUPPORTED for one of a later format. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_open(const char *path, pgpu_bundle **bundle);
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_open_memory(const void *bytes, size_t size,
                                                           pgpu_bundle **bundle);
PGPU_API void pgpu_bundle_release(pgpu_bundle *bundle);

/* Replaces the file whole, or fails with PGPU_FILE_ERROR and leaves it as it was. A link is
 * followed, and a stream such as /dev/stdout is written through. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_save(const pgpu_bundle *bundle, const char *path);
/* The same bytes, valid as long as the bundle is. NULL for a NULL bundle. */
PGPU_API const void *pgpu_bundle_bytes(const pgpu_bundle *bundle, size_t *size);

/* Makes a program from the first that the device takes: a binary, PTX, and then the source. Only
 * the last needs a compiler, and it fails as pgpu_compile does. Blocks. The caller releases the
 * program, which does not need the bundle. */
PGPU_API PGPU_MUST_USE pgpu_status pgpu_bundle_load(const pgpu_bundle *bundle, pgpu_device *device,
                                                    pgpu_program **program);

PGPU_END

#endif
