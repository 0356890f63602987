/* polygpu: compile, run and time GPU kernels on a backend chosen at run time. This header includes
 * the whole host API except check.h, native.h, tune.h and the mocks.
 *
 *     PGPU_SCOPED(pgpu_device, device);
 *     PGPU_SCOPED(pgpu_kernel, kernel);
 *     float y[1000] = {0};
 *     PGPU_CHECK(pgpu_device_open("auto", NULL, &device));
 *     PGPU_CHECK(pgpu_compile_kernel(
 *         device, &PGPU_COMPILE_OPTIONS(.source = {.path = "scale.pgpu"}), &kernel));
 *     PGPU_CHECK(pgpu_kernel_run(
 *         kernel, PGPU_ARGUMENTS(pgpu_argument_inout(y, PGPU_F32, 1000), pgpu_argument_i32(1000)),
 *         &PGPU_LAUNCH_OPTIONS(.size = {1000}, .block = {256})));
 *
 * These rules hold for every function:
 *
 * - A function that can fail returns a pgpu_status, and pgpu_last_error() tells why. On failure an
 *   output handle is set to NULL.
 * - The caller owns each handle that a function stores in an output, and releases it once. A
 *   handle that is a function's return value is borrowed, and must not be released. Children keep
 *   their parents alive, so any order of release is fine. Releasing NULL does nothing.
 * - Releasing a handle with work in flight is safe, but may block until that work ends.
 * - Every handle works from any thread, but not in the child of a fork (PGPU_FORKED).
 * - A NULL stream is the device's default stream. NULL options, and each zero field, are defaults;
 *   but compiles, launches and dispatchers need their options. A `reserved` field must be zero.
 * - Any function that reaches the driver can also fail with PGPU_OUT_OF_MEMORY, PGPU_DEVICE_LOST
 *   or PGPU_DRIVER_ERROR, and any function with PGPU_BAD_ARGUMENT.
 */
#ifndef POLYGPU_POLYGPU_H
#define POLYGPU_POLYGPU_H

#include <polygpu/argument.h>
#include <polygpu/array.h>
#include <polygpu/artifact.h>
#include <polygpu/base.h>
#include <polygpu/benchmark.h>
#include <polygpu/buffer.h>
#include <polygpu/bundle.h>
#include <polygpu/cache.h>
#include <polygpu/device.h>
#include <polygpu/dispatcher.h>
#include <polygpu/launch.h>
#include <polygpu/program.h>
#include <polygpu/scoped.h>
#include <polygpu/sequence.h>
#include <polygpu/stream.h>
#include <polygpu/tensor.h>
#include <polygpu/texture.h>

#endif
