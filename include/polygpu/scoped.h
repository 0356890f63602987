/* Handles that are released when their variable goes out of scope. This needs the cleanup attribute
 * of gcc and clang; with another compiler PGPU_SCOPED is not defined. C++ has polygpu.hpp instead.
 *
 *     PGPU_SCOPED(pgpu_buffer, buffer);
 *     if (pgpu_buffer_create(device, 1024, &buffer) != PGPU_OK)
 *         return false;
 */
#ifndef POLYGPU_SCOPED_H
#define POLYGPU_SCOPED_H

#include <polygpu/artifact.h>
#include <polygpu/benchmark.h>
#include <polygpu/buffer.h>
#include <polygpu/bundle.h>
#include <polygpu/cache.h>
#include <polygpu/dispatcher.h>
#include <polygpu/sequence.h>
#include <polygpu/tensor.h>

#if defined(__GNUC__) || defined(__clang__)

/* Declares a handle that starts as NULL. To keep the object past the scope, copy the handle and set
 * the variable to NULL. Nothing is released if the scope is left by longjmp or exit. */
#define PGPU_SCOPED(type, name) \
    __attribute__((cleanup(type##_leave_scope_), unused)) type *name = NULL

#define PGPU_DEFINE_SCOPED_(type)                                                 \
    __attribute__((unused)) static inline void type##_leave_scope_(type **handle) \
    {                                                                             \
        type##_release(*handle);                                                  \
    }
PGPU_DEFINE_SCOPED_(pgpu_argument_list)
PGPU_DEFINE_SCOPED_(pgpu_artifact)
PGPU_DEFINE_SCOPED_(pgpu_backend_info)
PGPU_DEFINE_SCOPED_(pgpu_buffer)
PGPU_DEFINE_SCOPED_(pgpu_bundle)
PGPU_DEFINE_SCOPED_(pgpu_cache_info)
PGPU_DEFINE_SCOPED_(pgpu_choice)
PGPU_DEFINE_SCOPED_(pgpu_device)
PGPU_DEFINE_SCOPED_(pgpu_dispatcher)
PGPU_DEFINE_SCOPED_(pgpu_event)
PGPU_DEFINE_SCOPED_(pgpu_host_buffer)
PGPU_DEFINE_SCOPED_(pgpu_kernel)
PGPU_DEFINE_SCOPED_(pgpu_launch)
PGPU_DEFINE_SCOPED_(pgpu_program)
PGPU_DEFINE_SCOPED_(pgpu_sequence)
PGPU_DEFINE_SCOPED_(pgpu_stream)
PGPU_DEFINE_SCOPED_(pgpu_tensor)
PGPU_DEFINE_SCOPED_(pgpu_texture)
PGPU_DEFINE_SCOPED_(pgpu_timing)

#endif

#endif
