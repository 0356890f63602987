#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tensor.h"

bool tensor_measure(struct tensor *tensor)
{
    tensor->count = 1;
    for (size_t axis = 0; axis < tensor->dimensions; axis++)
        if (tensor->shape[axis] == 0)
            tensor->count = 0;
    for (size_t axis = 0; axis < tensor->dimensions && tensor->count > 0; axis++) {
        if (tensor->shape[axis] > (size_t)PTRDIFF_MAX / tensor->item_size / tensor->count)
            return false;
        tensor->count *= tensor->shape[axis];
    }
    return true;
}

outcome tensor_allocate(struct tensor *tensor, const char *what)
{
    tensor->data = calloc(tensor->count > 0 ? tensor->count : 1, tensor->item_size);
    if (!tensor->data)
        return FAILURE("%s: no memory for %zu bytes", what, tensor->count * tensor->item_size);
    return DONE;
}

const char *tensor_describe(const struct tensor *tensor, char *text, size_t capacity)
{
    int used = snprintf(text, capacity, "%s[", pgpu_type_name(tensor->type));
    for (size_t axis = 0; axis < tensor->dimensions && (size_t)used < capacity; axis++)
        used += snprintf(text + used, capacity - (size_t)used, "%s%" PRIu64, axis > 0 ? "x" : "",
                         tensor->shape[axis]);
    if ((size_t)used < capacity)
        snprintf(text + used, capacity - (size_t)used, "]");
    return text;
}

static size_t part_count(const struct tensor *tensor)
{
    if (tensor->type == PGPU_UNTYPED)
        return tensor->count * tensor->item_size;
    return tensor->count * (type_is_complex(tensor->type) ? 2 : 1);
}

pgpu_array tensor_as_array(const struct tensor *tensor)
{
    const uint64_t count = tensor->count * tensor->item_size / pgpu_type_size(tensor->type);
    if (tensor->type == PGPU_UNTYPED || tensor->dimensions < 2 || count == 0)
        return pgpu_array_1d(tensor->data, tensor->type, count);
    const uint64_t row = tensor->shape[tensor->dimensions - 1];
    return pgpu_array_2d(tensor->data, tensor->type, count / row, row);
}

void tensor_randomise(struct tensor *tensor, uint64_t seed)
{
    /* No more digits are drawn than the type holds, so nothing rounds up to 1. */
    static const int digits[] = {[PGPU_F16] = 11, [PGPU_BF16] = 8, [PGPU_F32] = 24,
                                 [PGPU_F64] = 53, [PGPU_C64] = 24, [PGPU_C128] = 53};
    const int kept = digits[tensor->type];
    const double scale = ldexp(1, -kept);
    uint64_t state = random_next(&seed);
    for (size_t part = 0, parts = part_count(tensor); part < parts; part++) {
        uint64_t bits = random_next(&state);
        element_store(tensor->type, tensor->data, part,
                      kept > 0 ? (double)(bits >> (64 - kept)) * scale
                               : (double)(bits % (tensor->type == PGPU_BOOL ? 2 : 100)));
    }
}

static void print_statistics(const struct tensor *tensor)
{
    size_t least = 0;
    size_t most = 0;
    size_t numbers = 0;
    long double sum = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        long double value = element_load(tensor->type, tensor->data, i);
        if (isnan(value))
            continue;
        if (numbers == 0 || value < element_load(tensor->type, tensor->data, least))
            least = i;
        if (numbers == 0 || value > element_load(tensor->type, tensor->data, most))
            most = i;
        numbers++;
        sum += value;
    }
    if (numbers > 0) {
        printf("; min ");
        element_print(stdout, tensor->type, tensor->data, least);
        printf(", max ");
        element_print(stdout, tensor->type, tensor->data, most);
        printf(", mean %.7Lg", sum / (long double)numbers);
    }
    if (numbers < tensor->count)
        printf("; %zu NaN", tensor->count - numbers);
}

void tensor_summarise(const struct tensor *tensor)
{
    const size_t shown = 8;
    char name[128];
    printf("%s =", tensor_describe(tensor, name, sizeof name));
    for (size_t i = 0; i < tensor->count && i < shown; i++) {
        putchar(' ');
        element_print(stdout, tensor->type, tensor->data, i);
    }
    if (tensor->count > shown)
        printf(" ...");
    if (tensor->count > shown && !type_is_complex(tensor->type))
        print_statistics(tensor);
    putchar('\n');
}

static bool is_close(long double actual, long double expected, double rtol, double atol)
{
    if (!isfinite(actual) || !isfinite(expected))
        return actual == expected || (isnan(actual) && isnan(expected));
    return fabsl(actual - expected) <= atol + rtol * fabsl(expected);
}

/* The count of floats at the start that are plainly close, found many times as fast. */
static size_t skip_close_floats(const float *actual, const float *expected, size_t count,
                                double rtol, double atol)
{
    size_t i = 0;
    while (i < count && fabs((double)actual[i] - expected[i]) < atol + rtol * fabsf(expected[i]))
        i++;
    return i;
}

/* The largest finite magnitude, or any that is 1 or more. */
static double find_scale(const struct tensor *tensor)
{
    double scale = 0;
    for (size_t part = 0, parts = part_count(tensor); part < parts && scale < 1; part++) {
        const double size = fabs((double)element_load(tensor->type, tensor->data, part));
        scale = isfinite(size) && size > scale ? size : scale;
    }
    return scale;
}

/* A fixed atol would let zeros pass for a reference whose values are all small. So below a scale of
 * 1 it shrinks too, though not under the type's least step while that still tells them from zero.
 */
static double shrink_atol(double atol, double least_step, const struct tensor *expected)
{
    const double scale = atol > 0 ? find_scale(expected) : 0;
    return scale > 0 && scale < 1 ? fmax(atol * scale, fmin(least_step, scale / 2)) : atol;
}

outcome tensor_compare(const struct tensor *actual, const struct tensor *expected, const char *name,
                       double rtol, double atol)
{
    static const struct {
        double rtol, atol, least_step;
    } defaults[] = {[PGPU_F16] = {1e-3, 1e-5, 0x1p-24},  [PGPU_BF16] = {2e-2, 1e-5, 0x1p-133},
                    [PGPU_F32] = {1e-5, 1e-6, 0x1p-149}, [PGPU_F64] = {1e-9, 1e-12, 0x1p-1074},
                    [PGPU_C64] = {1e-5, 1e-6, 0x1p-149}, [PGPU_C128] = {1e-9, 1e-12, 0x1p-1074}};
    const pgpu_type type = expected->type;
    rtol = rtol < 0 ? defaults[type].rtol : rtol;
    atol = atol < 0 ? shrink_atol(defaults[type].atol, defaults[type].least_step, expected) : atol;
    if (type == PGPU_UNTYPED)
        rtol = atol = 0; /* bytes that are close may stand for numbers that are not */

    const size_t parts = type_is_complex(type) ? 2 : 1;
    const size_t count = part_count(expected) / parts;
    size_t wrong = 0;
    size_t first = 0;
    for (size_t i = type == PGPU_F32
                        ? skip_close_floats(actual->data, expected->data, count, rtol, atol)
                        : 0;
         i < count; i++) {
        bool close = true;
        for (size_t part = i * parts; part < (i + 1) * parts; part++)
            close &= is_close(element_load(type, actual->data, part),
                              element_load(type, expected->data, part), rtol, atol);
        if (!close && wrong++ == 0)
            first = i;
    }
    if (wrong == 0)
        return DONE;
    char values[160] = "";
    FILE *file = must(fmemopen(values, sizeof values - 1, "w"));
    element_print(file, type, actual->data, first);
    fputs(", expected ", file);
    element_print(file, type, expected->data, first);
    fclose(file);
    complain("%s: %zu of %zu values differ (rtol %g, atol %g); at index %zu, got %s", name, wrong,
             count, rtol, atol, first, values);
    return FAILED;
}
