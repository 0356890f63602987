/* The handlers for -fsanitize=undefined. Where C++ leaves a result undefined, a CPU and a GPU give
 * different results, so a fault is better than a silent wrong number. */
#include <inttypes.h>

#include "simulator/worker/worker.h"

struct location {
    const char *file;
    uint32_t line, column;
};

struct type {
    uint16_t kind, info; /* for an integer: twice the log of its bits, plus 1 if it is signed */
    char name[];
};

struct two_types {
    struct location location;
    const struct type *first, *second;
};

struct mismatch {
    struct location location;
    const struct type *type;
    unsigned char log_alignment;
};

static int64_t value_of(const struct type *type, uintptr_t bits)
{
    const unsigned width = 1U << (type->info >> 1);
    if (width >= 64 || !(type->info & 1))
        return (int64_t)bits;
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static void out_of_bounds(const struct two_types *data, uintptr_t index)
{
    if (launch.request.checks & CHECK_BOUNDS)
        fail((struct fault){.check = CHECK_BOUNDS, .pc = CALLER},
             "an access outside an array: index %" PRId64 " of %s", value_of(data->second, index),
             data->first->name);
}

static void misaligned(const struct mismatch *data, uintptr_t address)
{
    const size_t alignment = (size_t)1 << data->log_alignment;
    const struct fault fault = {.code = CUDA_MISALIGNED_ADDRESS, .pc = CALLER};
    if (address == UINT64_C(0xCDCDCDCDCDCDCDCD) || address == UINT64_C(0xFEFEFEFEFEFEFEFE))
        fail(fault, "a pointer that was never set");
    fail(fault, "a misaligned access: %s needs a multiple of %zu, and this address is %zu past one",
         data->type->name, alignment, address % alignment);
}

static void bad_shift(const struct two_types *data, uintptr_t value, uintptr_t distance)
{
    (void)value;
    report_and_go_on((struct fault){CUHIP_LAUNCH_FAILED, CHECK_UNDEFINED, .pc = CALLER},
                     "an undefined result: %s is shifted by %" PRId64, data->first->name,
                     value_of(data->second, distance));
}

static void bad_conversion(const struct two_types *data)
{
    report_and_go_on(
        (struct fault){CUHIP_LAUNCH_FAILED, CHECK_UNDEFINED, .pc = CALLER},
        "an undefined result: a %s does not fit %s; __float2int_rz and its like saturate",
        data->first->name, data->second->name);
}

static void bad_division(void)
{
    fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = CALLER},
         "an undefined result: an integer is divided by zero");
}

static void no_return(void)
{
    fail((struct fault){.code = CUHIP_LAUNCH_FAILED, .pc = CALLER},
         "an undefined result: a function ends without returning a value");
}

/* clang-format off */
const struct symbol undefined_symbols[] = {
    SYMBOL("__ubsan_handle_out_of_bounds", out_of_bounds)
    SYMBOL("__ubsan_handle_type_mismatch_v1_abort", misaligned)
    SYMBOL("__ubsan_handle_shift_out_of_bounds", bad_shift)
    SYMBOL("__ubsan_handle_float_cast_overflow", bad_conversion)
    SYMBOL("__ubsan_handle_divrem_overflow_abort", bad_division)
    SYMBOL("__ubsan_handle_missing_return", no_return)
    {0}};
/* clang-format on */
