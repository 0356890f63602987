/* What the whole library builds on: the vtable, the objects behind the handles, array
 * descriptions, languages and connections. Nothing here uses a device. */
#ifndef CORE_CORE_H
#define CORE_CORE_H

#include "base/hash.h"
#include "base/options.h"
#include "base/range.h"
#include "core/backend.h"
#include "driver/view.h"

static inline void retain(references *count)
{
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

/* Returns true if the last reference was dropped. */
static inline bool drop_reference(references *count)
{
    return atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}

/* array.c */

static inline uint32_t lanes_of(const pgpu_array *array)
{
    return array->lanes ? array->lanes : 1;
}

/* The bytes in one element. Never 0, even for an invalid type. */
static inline uint64_t element_size_of(const pgpu_array *array)
{
    const uint64_t size = type_size(array->type) * lanes_of(array);
    return size > 0 ? size : 1;
}

/* The number of values in an array's innermost vector or row; 0 if the array has neither. */
static inline uint64_t innermost_of(const pgpu_array *array)
{
    if (array->lanes > 1)
        return array->lanes;
    return array->dimensions > 1 ? array->shape[array->dimensions - 1] : 0;
}

/* Gives the stride of each axis in bytes; an axis of extent 1 gets its dense stride. The array must
 * have passed pgpu_array_size. */
void array_get_strides(const pgpu_array *array, int64_t *strides);
/* Whether an array that has passed pgpu_array_size is dense and row-major. */
bool array_is_contiguous(const pgpu_array *array);
/* Whether the array is dense in Fortran's order, and not in C's. */
bool array_is_column_major(const pgpu_array *array);
/* Gives how many bytes an array extends below the start of its first element, and from that start
 * upwards. Both are 0 for an empty array. */
pgpu_status array_reach(const pgpu_array *array, uint64_t *below, uint64_t *above);
/* Refuses an array that has both host memory and a buffer, or has neither and is not empty. */
pgpu_status array_check_place(const pgpu_array *array, uint64_t size);
pgpu_status array_check_row_major(const pgpu_array *array);
/* Appends a type's name, such as "f32", "f32x4" or "struct of 12 bytes". */
void type_describe(pgpu_type type, uint64_t lanes, struct text *text);

/* language.c */

const char *language_name(pgpu_language language);
pgpu_status language_check(pgpu_language language);
/* The language's place in the backend's order of preference, or -1 if it is not supported. */
int backend_rank(const struct backend *backend, pgpu_language language);
/* The backend itself, or else its translator, if either supports the language; or NULL. */
const struct backend *backend_for_language(const struct backend *backend, pgpu_language language);
/* Appends an element type's name in `language`, as the backend's compiler spells it. Fails with
 * PGPU_UNSUPPORTED if the language has no such type. */
pgpu_status language_spell_type(const struct backend *backend, pgpu_language language,
                                pgpu_type type, uint32_t lanes, struct text *text);

/* connection.c */

/* Initialises a connection, to a mock driver if `driver` is given. Makes no driver call. */
pgpu_status connection_init(struct connection *connection, const struct backend *backend,
                            const pgpu_driver *driver);
/* Whether the connection has neither a mock driver nor a trace. With either, the driver calls must
 * be the same from run to run. */
bool connection_is_plain(const struct connection *connection);
pgpu_status connection_describe_device(const struct connection *connection, size_t index,
                                       pgpu_device_info *info);
/* Releases a driver that was made for the connection. */
void connection_close(const struct connection *connection);
/* Whether the runtime library is one of the mock's drop-in libraries. */
bool connection_has_drop_in(const struct connection *connection);
struct defaults connection_defaults(const struct connection *connection);
/* With a NULL report, only checks that there is a compiler. */
pgpu_status connection_describe_compiler(const struct connection *connection,
                                         struct backend_report *report);
/* Prefixes the error's message with the driver's description of the fault. Returns `status`. */
pgpu_status connection_explain_fault(const struct connection *connection, pgpu_status status);
/* A simulator's index-th report, or NULL. */
const pgpu_report *connection_get_report(const struct connection *connection, size_t index);
/* Tells a simulator about the arrays of the launch that this thread is about to run. */
void connection_set_views(const struct connection *connection, const struct view *views,
                          size_t count);
/* Stops the running kernel, which loses the device. Returns false if the driver cannot. */
bool connection_stop_kernel(const struct connection *connection);

#endif
