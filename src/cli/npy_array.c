/* Measuring, filling, summarising and comparing the command's arrays. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "npy_array.h"

bool npy_measure(struct npy_array *npy)
{
    uint64_t count = 1;
    for (size_t axis = 0; axis < npy->dimensions; axis++)
        if (npy->shape[axis] == 0)
            count = 0;
    for (size_t axis = 0; axis < npy->dimensions && count > 0; axis++) {
        if (npy->shape[axis] > (size_t)PTRDIFF_MAX / npy_item_size(npy) / count)
            return false;
        count *= npy->shape[axis];
    }
    /* The last axis tells the library how vectors are laid out. */
    const bool has_rows = npy->dimensions > 1 && count > 0;
    npy->array.dimensions = has_rows ? 2 : 1;
    npy->array.shape[1] = has_rows ? npy->shape[npy->dimensions - 1] : 0;
    npy->array.shape[0] = has_rows ? count / npy->array.shape[1] : count;
    return true;
}

outcome npy_allocate(struct npy_array *npy, const char *what)
{
    npy->array.host = calloc(npy_count(npy) > 0 ? npy_count(npy) : 1, npy_item_size(npy));
    if (!npy->array.host)
        return FAILURE("%s: no memory for %zu bytes", what, npy_bytes(npy));
    return DONE;
}

const char *npy_describe(const struct npy_array *npy, char *text, size_t capacity)
{
    int used = snprintf(text, capacity, "%s[", pgpu_type_name(npy->array.type));
    for (size_t axis = 0; axis < npy->dimensions && (size_t)used < capacity; axis++)
        used += snprintf(text + used, capacity - (size_t)used, "%s%" PRIu64, axis > 0 ? "x" : "",
                         npy->shape[axis]);
    if ((size_t)used < capacity)
        snprintf(text + used, capacity - (size_t)used, "]");
    return text;
}

static size_t part_count(const struct npy_array *npy)
{
    if (npy->array.type == PGPU_UNTYPED)
        return npy_bytes(npy);
    return npy_count(npy) * (type_is_complex(npy->array.type) ? 2 : 1);
}

void npy_randomise(struct npy_array *npy, uint64_t seed)
{
    /* No more random bits are drawn than the type's significand holds, so nothing rounds up to
     * 1. */
    static const int digits[] = {[PGPU_F16] = 11, [PGPU_BF16] = 8, [PGPU_F32] = 24,
                                 [PGPU_F64] = 53, [PGPU_C64] = 24, [PGPU_C128] = 53};
    const int kept = digits[npy->array.type];
    const double scale = ldexp(1, -kept);
    uint64_t state = random_next(&seed);
    for (size_t part = 0, parts = part_count(npy); part < parts; part++) {
        uint64_t bits = random_next(&state);
        scalar_store(npy->array.type, npy->array.host, part,
                     kept > 0 ? (double)(bits >> (64 - kept)) * scale
                              : (double)(bits % (npy->array.type == PGPU_BOOL ? 2 : 100)));
    }
}

static void print_statistics(const struct npy_array *npy)
{
    size_t least = 0;
    size_t most = 0;
    size_t numbers = 0;
    long double sum = 0;
    for (size_t i = 0; i < npy_count(npy); i++) {
        long double value = scalar_load(npy->array.type, npy->array.host, i);
        if (isnan(value))
            continue;
        if (numbers == 0 || value < scalar_load(npy->array.type, npy->array.host, least))
            least = i;
        if (numbers == 0 || value > scalar_load(npy->array.type, npy->array.host, most))
            most = i;
        numbers++;
        sum += value;
    }
    if (numbers > 0) {
        printf("; min ");
        element_print(stdout, npy->array.type, npy->array.host, least);
        printf(", max ");
        element_print(stdout, npy->array.type, npy->array.host, most);
        printf(", mean %.7Lg", sum / (long double)numbers);
    }
    if (numbers < npy_count(npy))
        printf("; %zu NaN", npy_count(npy) - numbers);
}

void npy_summarise(const struct npy_array *npy)
{
    const size_t shown = 8;
    char name[128];
    printf("%s =", npy_describe(npy, name, sizeof name));
    for (size_t i = 0; i < npy_count(npy) && i < shown; i++) {
        putchar(' ');
        element_print(stdout, npy->array.type, npy->array.host, i);
    }
    if (npy_count(npy) > shown)
        printf(" ...");
    if (npy_count(npy) > shown && !type_is_complex(npy->array.type))
        print_statistics(npy);
    putchar('\n');
}

static bool is_close(long double actual, long double expected, double rtol, double atol)
{
    if (!isfinite(actual) || !isfinite(expected))
        return actual == expected || (isnan(actual) && isnan(expected));
    return fabsl(actual - expected) <= atol + rtol * fabsl(expected);
}

/* A fast path for f32: returns how many leading values are clearly within tolerance. */
static size_t skip_close_floats(const float *actual, const float *expected, size_t count,
                                double rtol, double atol)
{
    size_t i = 0;
    while (i < count && fabs((double)actual[i] - expected[i]) < atol + rtol * fabsf(expected[i]))
        i++;
    return i;
}

/* The largest finite magnitude in the array. Stops early at any that is 1 or more. */
static double find_scale(const struct npy_array *npy)
{
    double scale = 0;
    for (size_t part = 0, parts = part_count(npy); part < parts && scale < 1; part++) {
        const double size = fabs((double)scalar_load(npy->array.type, npy->array.host, part));
        scale = isfinite(size) && size > scale ? size : scale;
    }
    return scale;
}

/* Scales the default atol by the reference's largest magnitude, if that is below 1: a fixed atol
 * would let zeros pass for small values. The floor is the type's least step, or half that magnitude
 * if smaller. */
static double shrink_atol(double atol, double least_step, const struct npy_array *expected)
{
    const double scale = atol > 0 ? find_scale(expected) : 0;
    return scale > 0 && scale < 1 ? fmax(atol * scale, fmin(least_step, scale / 2)) : atol;
}

outcome npy_compare(const struct npy_array *actual, const struct npy_array *expected,
                    const char *name, double rtol, double atol)
{
    static const struct {
        double rtol, atol, least_step;
    } defaults[] = {[PGPU_F16] = {1e-3, 1e-5, 0x1p-24},  [PGPU_BF16] = {2e-2, 1e-5, 0x1p-133},
                    [PGPU_F32] = {1e-5, 1e-6, 0x1p-149}, [PGPU_F64] = {1e-9, 1e-12, 0x1p-1074},
                    [PGPU_C64] = {1e-5, 1e-6, 0x1p-149}, [PGPU_C128] = {1e-9, 1e-12, 0x1p-1074}};
    const pgpu_type type = expected->array.type;
    rtol = rtol < 0 ? defaults[type].rtol : rtol;
    atol = atol < 0 ? shrink_atol(defaults[type].atol, defaults[type].least_step, expected) : atol;
    if (type == PGPU_UNTYPED)
        rtol = atol = 0; /* bytes that are close may stand for numbers that are not */

    const size_t parts = type_is_complex(type) ? 2 : 1;
    const size_t count = part_count(expected) / parts;
    size_t wrong = 0;
    size_t first = 0;
    for (size_t i = type == PGPU_F32 ? skip_close_floats(actual->array.host, expected->array.host,
                                                         count, rtol, atol)
                                     : 0;
         i < count; i++) {
        bool close = true;
        for (size_t part = i * parts; part < (i + 1) * parts; part++)
            close &= is_close(scalar_load(type, actual->array.host, part),
                              scalar_load(type, expected->array.host, part), rtol, atol);
        if (!close && wrong++ == 0)
            first = i;
    }
    if (wrong == 0)
        return DONE;
    char values[160] = "";
    FILE *file = must(fmemopen(values, sizeof values - 1, "w"));
    element_print(file, type, actual->array.host, first);
    fputs(", expected ", file);
    element_print(file, type, expected->array.host, first);
    fclose(file);
    show_error("%s: %zu of %zu values differ (rtol %g, atol %g); at index %zu, got %s", name, wrong,
               count, rtol, atol, first, values);
    return FAILED;
}
