/* Comparing an output with the right answer, value by value or by their sums. */
#include <math.h>

#include "tune/job/npy_array.h"

static bool is_close(long double actual, long double expected, double rtol, double atol)
{
    if (!isfinite(actual) || !isfinite(expected))
        return actual == expected || (isnan(actual) && isnan(expected));
    return fabsl(actual - expected) <= atol + rtol * fabsl(expected);
}

static bool is_part_close(pgpu_type type, const void *actual, const void *expected, size_t part,
                          double rtol, double atol)
{
    if (type != PGPU_U64)
        return is_close(scalar_load(type, actual, part), scalar_load(type, expected, part), rtol,
                        atol);
    /* This is the one type that scalar_load may round. */
    const uint64_t got = ((const uint64_t *)actual)[part];
    const uint64_t wanted = ((const uint64_t *)expected)[part];
    return (double)(got > wanted ? got - wanted : wanted - got) <= atol + rtol * (double)wanted;
}

enum {
    PIECE = 256 /* values that the fast paths look at together */
};

/* The loop has no exit, so that a compiler can vectorise it. The margin covers its rounding. */
static bool are_clearly_close(const float *actual, const float *expected, float rtol, float atol)
{
    int close = 0;
    for (size_t i = 0; i < PIECE; i++)
        close += fabsf(actual[i] - expected[i]) < 0.999F * (atol + rtol * fabsf(expected[i]));
    return close == PIECE;
}

/* Whether a whole piece from `index` on is sure to match. */
static bool can_skip(const struct npy_array *actual, const struct npy_array *expected, size_t index,
                     struct tolerance tolerance)
{
    const size_t size = pgpu_type_size(expected->array.type);
    const void *first = (const char *)actual->array.host + index * size;
    const void *second = (const char *)expected->array.host + index * size;
    return memcmp(first, second, PIECE * size) == 0 ||
           (expected->array.type == PGPU_F32 && tolerance.rtol < 1 && tolerance.atol < 1e30 &&
            are_clearly_close(first, second, (float)tolerance.rtol, (float)tolerance.atol));
}

/* The largest finite magnitude in the array. Stops early at any that is 1 or more. */
static double find_scale(const struct npy_array *npy)
{
    double scale = 0;
    for (size_t part = 0, parts = npy_part_count(npy); part < parts && scale < 1; part++) {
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

/* Replaces the codes for "default" and "exact" with numbers. */
static struct tolerance settle(struct tolerance given, const struct npy_array *expected)
{
    static const struct {
        double rtol, atol, least_step;
    } defaults[] = {[PGPU_F16] = {1e-3, 1e-5, 0x1p-24},  [PGPU_BF16] = {2e-2, 1e-5, 0x1p-133},
                    [PGPU_F32] = {1e-5, 1e-6, 0x1p-149}, [PGPU_F64] = {1e-9, 1e-12, 0x1p-1074},
                    [PGPU_C64] = {1e-5, 1e-6, 0x1p-149}, [PGPU_C128] = {1e-9, 1e-12, 0x1p-1074}};
    const pgpu_type type = expected->array.type;
    /* Bytes that are close may stand for numbers that are not. */
    if (type == PGPU_UNTYPED)
        return (struct tolerance){0, 0};
    return (struct tolerance){
        given.rtol == 0 ? defaults[type].rtol : fmax(given.rtol, 0),
        given.atol == 0 ? shrink_atol(defaults[type].atol, defaults[type].least_step, expected)
                        : fmax(given.atol, 0)};
}

pgpu_status npy_compare(const struct npy_array *actual, const struct npy_array *expected,
                        const char *name, struct tolerance tolerance)
{
    tolerance = settle(tolerance, expected);
    const double rtol = tolerance.rtol;
    const double atol = tolerance.atol;
    const pgpu_type type = expected->array.type;
    const size_t parts = type_is_complex(type) ? 2 : 1;
    const size_t count = npy_part_count(expected) / parts;
    size_t wrong = 0;
    size_t first = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % PIECE == 0 && count - i >= PIECE && can_skip(actual, expected, i, tolerance)) {
            i += PIECE - 1;
            continue;
        }
        bool close = true;
        for (size_t part = i * parts; part < (i + 1) * parts; part++)
            close &=
                is_part_close(type, actual->array.host, expected->array.host, part, rtol, atol);
        if (!close && wrong++ == 0)
            first = i;
    }
    if (wrong == 0)
        return PGPU_OK;
    struct text values = {0};
    element_append(&values, type, actual->array.host, first);
    text_append_string(&values, ", expected ");
    element_append(&values, type, expected->array.host, first);
    error_record(PGPU_BAD_ARGUMENT,
                 "%s: %zu of %zu values differ (rtol %g, atol %g); at index %zu, got %s", name,
                 wrong, count, rtol, atol, first, text_string(&values));
    text_free(&values);
    return PGPU_BAD_ARGUMENT;
}

/* The sum of the real parts, or of the imaginary ones. */
static long double add_up(const struct npy_array *npy, size_t part)
{
    const size_t step = type_is_complex(npy->array.type) ? 2 : 1;
    long double sum = 0;
    for (size_t i = part; part < step && i < npy_part_count(npy); i += step)
        sum += scalar_load(npy->array.type, npy->array.host, i);
    return sum;
}

/* The tolerance is that of the output's type, whatever type holds the answer. */
pgpu_status npy_compare_sums(const struct npy_array *actual, const struct npy_array *expected,
                             const char *name, struct tolerance tolerance)
{
    const pgpu_type type = actual->array.type;
    _Alignas(16) unsigned char total[16] = {0};
    if (type_is_float(type))
        scalar_store(type, total, 0, hypotl(add_up(expected, 0), add_up(expected, 1)));
    tolerance = settle(
        tolerance,
        &(struct npy_array){
            .array = {.host = total, .type = type, .lanes = 1, .dimensions = 1, .shape = {1}}});
    for (size_t part = 0; part < 2; part++) {
        const long double got = add_up(actual, part);
        const long double wanted = add_up(expected, part);
        if (!is_close(got, wanted, tolerance.rtol, tolerance.atol))
            return FAIL(PGPU_BAD_ARGUMENT,
                        "%s: the %ssum is %.15Lg, expected %.15Lg (rtol %g, atol %g)", name,
                        part > 0 ? "imaginary " : "", got, wanted, tolerance.rtol, tolerance.atol);
    }
    return PGPU_OK;
}

pgpu_status npy_check_comparable(const struct npy_array *first, const char *first_name,
                                 const struct npy_array *second, const char *second_name)
{
    char shapes[2][128];
    if (first->array.type == second->array.type && npy_item_size(first) == npy_item_size(second) &&
        first->dimensions == second->dimensions &&
        memcmp(first->shape, second->shape, first->dimensions * sizeof *first->shape) == 0)
        return PGPU_OK;
    return FAIL(PGPU_FILE_ERROR, "%s is %s, but %s is %s", first_name,
                npy_describe(first, shapes[0], sizeof shapes[0]), second_name,
                npy_describe(second, shapes[1], sizeof shapes[1]));
}
