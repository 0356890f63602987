/* A cubin and an AMD code object that hold descriptions and no instructions. Each describes a
 * kernel "other", and then CODE_KERNEL. */
#ifndef TESTS_CODE_FILES_H
#define TESTS_CODE_FILES_H

#include <polygpu/polygpu.h>

#include "base/text.h"

#define CODE_KERNEL "_Z1kPi"

/* A cubin's `max_threads` is its launch bound, or 0 for none. */
struct text make_cubin(const pgpu_kernel_properties *stated);
struct text make_code_object(const pgpu_kernel_properties *stated);

#endif
