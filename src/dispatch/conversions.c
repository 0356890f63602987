/* Which signature suits a call best, and converting its scalars. */
#include <math.h>
#include <string.h>

#include "base/scalars.h"
#include "dispatch/dispatch.h"

enum kind {
    KIND_OTHER,
    KIND_BOOL,
    KIND_INTEGER,
    KIND_REAL,
    KIND_COMPLEX
};

/* `digits` is the bits of an integer's magnitude or a float's significand, and `range` the bits of
 * a float's exponent. */
static const struct number {
    enum kind kind;
    int digits, range;
} numbers[] = {[PGPU_BOOL] = {KIND_BOOL, 1, 0},     [PGPU_I8] = {KIND_INTEGER, 7, 0},
               [PGPU_I16] = {KIND_INTEGER, 15, 0},  [PGPU_I32] = {KIND_INTEGER, 31, 0},
               [PGPU_I64] = {KIND_INTEGER, 63, 0},  [PGPU_U8] = {KIND_INTEGER, 8, 0},
               [PGPU_U16] = {KIND_INTEGER, 16, 0},  [PGPU_U32] = {KIND_INTEGER, 32, 0},
               [PGPU_U64] = {KIND_INTEGER, 64, 0},  [PGPU_F16] = {KIND_REAL, 11, 5},
               [PGPU_BF16] = {KIND_REAL, 8, 8},     [PGPU_F32] = {KIND_REAL, 24, 8},
               [PGPU_F64] = {KIND_REAL, 53, 11},    [PGPU_C64] = {KIND_COMPLEX, 24, 8},
               [PGPU_C128] = {KIND_COMPLEX, 53, 11}};

const void *value_bytes(const pgpu_argument *argument)
{
    const pgpu_array *array = &argument->array;
    if (!array->host && array->dimensions == 0)
        return element_size_of(array) <= sizeof argument->value ? argument->value : NULL;
    const bool one = array->dimensions == 0 || (array->dimensions == 1 && array->shape[0] == 1);
    return one && array->host && !array->buffer ? (const char *)array->host + array->offset : NULL;
}

union scalar {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32[2];
    double f64[2];
};

static union scalar load(const pgpu_argument *argument)
{
    union scalar scalar = {.f64 = {0, 0}};
    memcpy(&scalar, value_bytes(argument), pgpu_type_size(argument->array.type));
    return scalar;
}

static long double real_of(const union scalar *scalar, pgpu_type type, size_t part)
{
    if (part > 0 && !type_is_complex(type))
        return 0;
    return type == PGPU_BOOL ? type_load_integer(type, scalar) : scalar_load(type, scalar, part);
}

/* Rounding may lose digits, but may not turn a number into an infinity or a zero. */
static bool real_fits(double real, pgpu_type to)
{
    /* The open range of magnitudes that round to neither zero nor infinity. */
    static const double ranges[][2] = {[PGPU_F16] = {0x1p-25, 0x1.ffep15},
                                       [PGPU_BF16] = {0x1p-134, 0x1.ffp127},
                                       [PGPU_F32] = {0x1p-150, 0x1.ffffffp127}};
    return !isfinite(real) || real == 0 ||
           (fabs(real) > ranges[to][0] && fabs(real) < ranges[to][1]);
}

static unsigned integers_that_hold(int64_t value, bool negative)
{
    const uint64_t size = (uint64_t)(negative ? ~value : value);
    unsigned fits = 0;
    for (pgpu_type to = PGPU_I8; to <= PGPU_U64; to++)
        if ((type_is_signed(to) || !negative) && size >> 1 >> (numbers[to].digits - 1) == 0)
            fits |= 1U << to;
    return fits;
}

uint16_t value_fits(const pgpu_argument *argument)
{
    const pgpu_type type = argument->array.type;
    if (argument->kind != PGPU_ARGUMENT_VALUE || type == PGPU_UNTYPED || argument->array.lanes > 1)
        return 0;
    const union scalar scalar = load(argument);
    const double parts[] = {(double)real_of(&scalar, type, 0), (double)real_of(&scalar, type, 1)};
    unsigned fits = 1U << PGPU_F64 | 1U << PGPU_C128;
    if (numbers[type].kind <= KIND_INTEGER)
        fits |= integers_that_hold(type_load_integer(type, &scalar), parts[0] < 0);
    for (pgpu_type to = PGPU_F16; to <= PGPU_F32; to++)
        if (real_fits(parts[0], to) && real_fits(parts[1], to))
            fits |= 1U << to | (to == PGPU_F32 ? 1U << PGPU_C64 : 0);
    return (uint16_t)fits;
}

/* Conversion costs, spaced so that no sum of cheaper conversions reaches the next cost. */
enum {
    CHANGE_OF_KIND = 1,
    SAFE = 1 << 8,
    LOSSY = 1 << 16,
    IMPOSSIBLE = 1 << 24
};

static int cost_of_scalar(pgpu_type from, pgpu_type to, const pgpu_argument *argument)
{
    const struct number *a = &numbers[from];
    const struct number *b = &numbers[to];
    if (a->kind == KIND_OTHER || b->kind < a->kind || !(value_fits(argument) >> to & 1))
        return IMPOSSIBLE;
    bool safe = a->digits <= b->digits && a->range <= b->range;
    if (a->kind == KIND_INTEGER && b->kind == KIND_INTEGER)
        safe &= type_is_signed(to) || !type_is_signed(from);
    /* NumPy counts these as safe, though a double cannot hold every 64-bit integer. */
    safe |= a->kind == KIND_INTEGER && (to == PGPU_F64 || to == PGPU_C128);
    return (safe ? SAFE : LOSSY) + (a->kind != b->kind ? CHANGE_OF_KIND : 0);
}

static int cost_of_parameter(const pgpu_parameter *from, const pgpu_parameter *to,
                             const pgpu_argument *argument)
{
    if (from->lanes != to->lanes || from->dimensions != to->dimensions)
        return IMPOSSIBLE;
    if (from->type == to->type && from->form == to->form)
        return 0;
    if (from->type == to->type && from->form == PGPU_FORM_CONTIGUOUS &&
        to->form == PGPU_FORM_STRIDED)
        return SAFE;
    if (from->form == PGPU_FORM_SCALAR && to->form == PGPU_FORM_SCALAR && from->lanes == 1)
        return cost_of_scalar(from->type, to->type, argument);
    return IMPOSSIBLE;
}

static int cost_of(const struct types *given, const struct types *wanted,
                   const pgpu_argument *arguments)
{
    int cost = given->count == wanted->count ? 0 : IMPOSSIBLE;
    for (size_t i = 0; cost < IMPOSSIBLE && i < given->count; i++)
        cost += cost_of_parameter(&given->parameters[i], &wanted->parameters[i], &arguments[i]);
    return cost < IMPOSSIBLE ? cost : IMPOSSIBLE;
}

/* Names the first value that is out of range for a signature. */
static void explain_out_of_range(const pgpu_dispatcher *dispatcher, const struct types *given,
                                 const pgpu_argument *arguments, struct text *text)
{
    for (size_t i = 0; i < dispatcher->count; i++) {
        const struct types *wanted = &dispatcher->all[i]->types;
        for (size_t j = 0; wanted->count == given->count && j < given->count; j++) {
            const pgpu_type from = given->parameters[j].type;
            const pgpu_type to = wanted->parameters[j].type;
            const unsigned fits = value_fits(&arguments[j]);
            if (!fits || wanted->parameters[j].form != PGPU_FORM_SCALAR || from == to ||
                numbers[to].kind < numbers[from].kind || (fits >> to & 1))
                continue;
            const union scalar scalar = load(&arguments[j]);
            text_append(text, "; the value at index %zu, %.*Lg, does not fit %s", j,
                        type_is_integer(from) ? 20 : 9, real_of(&scalar, from, 0),
                        pgpu_type_name(to));
            return;
        }
    }
}

pgpu_status choose_signature(const pgpu_dispatcher *dispatcher, const struct types *given,
                             const pgpu_argument *arguments, struct specialisation **best)
{
    int least = IMPOSSIBLE;
    size_t ties = 0;
    for (size_t i = 0; i < dispatcher->count; i++) {
        const int cost = cost_of(given, &dispatcher->all[i]->types, arguments);
        ties = cost < least ? 1 : ties + (cost == least);
        *best = cost < least ? dispatcher->all[i] : *best;
        least = cost < least ? cost : least;
    }
    if (least < IMPOSSIBLE && ties == 1)
        return PGPU_OK;

    struct text spelt = {0};
    struct text candidates = {0};
    types_spell(given, &spelt);
    for (size_t i = 0; i < dispatcher->count; i++) {
        if (cost_of(given, &dispatcher->all[i]->types, arguments) != least)
            continue;
        text_separate(&candidates, ", ");
        types_spell(&dispatcher->all[i]->types, &candidates);
    }
    if (least == IMPOSSIBLE)
        explain_out_of_range(dispatcher, given, arguments, &candidates);
    const pgpu_status status =
        FAIL(PGPU_BAD_ARGUMENT,
             least < IMPOSSIBLE ? "the arguments %s fit these equally well: %s"
                                : "the arguments %s fit no signature; there are: %s",
             text_string(&spelt), text_string(&candidates));
    text_free(&spelt);
    text_free(&candidates);
    return status;
}

void value_convert(const pgpu_argument *argument, pgpu_type type, void *to)
{
    const pgpu_type from = argument->array.type;
    const union scalar given = load(argument);
    union scalar made = {.f64 = {0, 0}};
    for (size_t part = 0; part < (type_is_complex(type) ? 2 : 1); part++) {
        const long double real = real_of(&given, from, part);
        scalar_store(type, &made, part, isnan(real) ? NAN : real);
    }
    memcpy(to, &made, type_size(type));
}
