/* Which signature suits a call best, and converting its scalars. */
#include <math.h>
#include <string.h>

#include "base/half.h"
#include "dispatch/dispatch.h"

enum kind {
    KIND_OTHER,
    KIND_BOOL,
    KIND_INTEGER,
    KIND_REAL,
    KIND_COMPLEX
};

/* For a real or complex type, the bits of its significand and of its exponent. */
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

static bool is_signed(pgpu_type type)
{
    return type >= PGPU_I8 && type <= PGPU_I64;
}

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
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    float f32[2];
    double f64[2];
};

static union scalar load(const pgpu_argument *argument)
{
    union scalar scalar = {.f64 = {0, 0}};
    memcpy(&scalar, value_bytes(argument), pgpu_type_size(argument->array.type));
    return scalar;
}

/* As 64 bits, with the sign extended if it has one. */
static int64_t whole_of(const union scalar *it, pgpu_type type)
{
    const int64_t values[] = {
        [PGPU_BOOL] = it->u8 != 0, [PGPU_I8] = it->i8,   [PGPU_I16] = it->i16,
        [PGPU_I32] = it->i32,      [PGPU_I64] = it->i64, [PGPU_U8] = it->u8,
        [PGPU_U16] = it->u16,      [PGPU_U32] = it->u32, [PGPU_U64] = it->i64};
    return values[type];
}

unsigned char value_fits(const pgpu_argument *argument)
{
    const pgpu_type type = argument->array.type;
    if (argument->kind != PGPU_ARGUMENT_VALUE || !type_is_integer(type) ||
        argument->array.lanes > 1)
        return 0;
    const union scalar scalar = load(argument);
    const int64_t value = whole_of(&scalar, type);
    const bool negative = is_signed(type) && value < 0;
    const uint64_t size = (uint64_t)(negative ? ~value : value);
    unsigned fits = 0;
    for (pgpu_type to = PGPU_I8; to <= PGPU_U64; to++)
        if ((is_signed(to) || !negative) && size >> 1 >> (numbers[to].digits - 1) == 0)
            fits |= 1U << (to - PGPU_I8);
    return (unsigned char)fits;
}

/* These weigh so that any number of one counts for less than one of the next. */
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
    if (a->kind == KIND_OTHER || b->kind < a->kind)
        return IMPOSSIBLE;
    bool safe = a->digits <= b->digits && a->range <= b->range;
    if (a->kind == KIND_INTEGER && b->kind == KIND_INTEGER) {
        if (!(value_fits(argument) >> (to - PGPU_I8) & 1))
            return IMPOSSIBLE;
        safe &= is_signed(to) || !is_signed(from);
    }
    /* By NumPy's custom, though not every 64-bit integer is a double. */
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
    struct text rivals = {0};
    types_spell(given, &spelt);
    for (size_t i = 0; i < dispatcher->count; i++) {
        if (cost_of(given, &dispatcher->all[i]->types, arguments) != least)
            continue;
        text_separate(&rivals, ", ");
        types_spell(&dispatcher->all[i]->types, &rivals);
    }
    const pgpu_status status =
        FAIL(PGPU_BAD_ARGUMENT,
             least < IMPOSSIBLE ? "the arguments %s fit these equally well: %s"
                                : "the arguments %s fit no signature; there are: %s",
             text_string(&spelt), text_string(&rivals));
    text_free(&spelt);
    text_free(&rivals);
    return status;
}

/* A long double holds every one of them exactly, where it is wider than a double. */
static long double real_of(const union scalar *it, pgpu_type type, size_t part)
{
    if (part > 0 && numbers[type].kind != KIND_COMPLEX)
        return 0;
    if (type == PGPU_U64)
        return (uint64_t)it->i64;
    if (numbers[type].kind <= KIND_INTEGER)
        return whole_of(it, type);
    if (pgpu_type_size(type) == sizeof(uint16_t))
        return half_widen(type, it->u16);
    return type == PGPU_F32 || type == PGPU_C64 ? it->f32[part] : it->f64[part];
}

void value_convert(const pgpu_argument *argument, pgpu_type type, void *to)
{
    const pgpu_type from = argument->array.type;
    const union scalar given = load(argument);
    union scalar made = {.f64 = {0, 0}};
    const size_t size = pgpu_type_size(type);
    if (type_is_integer(type)) {
        const int64_t whole = whole_of(&given, from);
        if (size == 1)
            made.u8 = (uint8_t)whole;
        else if (size == 2)
            made.u16 = (uint16_t)whole;
        else if (size == 4)
            made.u32 = (uint32_t)whole;
        else
            made.i64 = whole;
    } else if (size == sizeof(uint16_t)) {
        const double real = (double)real_of(&given, from, 0);
        made.u16 = half_narrow(type, isnan(real) ? NAN : real);
    } else {
        for (size_t part = 0; part < 2; part++)
            if (type == PGPU_F32 || type == PGPU_C64)
                made.f32[part] = (float)real_of(&given, from, part);
            else
                made.f64[part] = (double)real_of(&given, from, part);
    }
    memcpy(to, &made, size);
}
