/* Reading and writing single values of any element type. A complex value has two parts, and any
 * other has one. A long double holds each part exactly, where it is wider than a double. But a
 * program of Microsoft's compiler has it rounded as a double is, so integers that must stay exact
 * go through types.h. */
#ifndef BASE_SCALARS_H
#define BASE_SCALARS_H

#include "base/text.h"
#include "base/types.h"

/* f32 for c64, f64 for c128, and otherwise the type itself. */
pgpu_type scalar_part_type(pgpu_type type);
/* `part` is an index into `data`, counted in parts, so it may reach into later values. */
long double scalar_load(pgpu_type type, const void *data, size_t part);
/* Rounds to the nearest float. A value for an integer type must fit it. */
void scalar_store(pgpu_type type, void *data, size_t part, long double value);
/* Appends the integer at `index` in decimal. */
void scalar_append_integer(pgpu_type type, const void *data, size_t index, struct text *text);

#endif
