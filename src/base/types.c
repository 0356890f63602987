/* The table of element types, and parsers for their C and NumPy names. */
#include "base/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const struct type_facts all_type_facts[PGPU_C128 + 1] = {
    [PGPU_UNTYPED] = {1, "untyped", 'V', "struct", NULL, NULL, NULL},
    [PGPU_BOOL] = {1, "bool", 'b', "bool", "bool", NULL, "uchar"},
    [PGPU_I8] = {1, "i8", 'i', "int8", "signed char", "char", "char"},
    [PGPU_I16] = {2, "i16", 'i', "int16", "short", "short", "short"},
    [PGPU_I32] = {4, "i32", 'i', "int32", "int", "int", "int"},
    [PGPU_I64] = {8, "i64", 'i', "int64", "long long", "longlong", "long"},
    [PGPU_U8] = {1, "u8", 'u', "uint8", "unsigned char", "uchar", "uchar"},
    [PGPU_U16] = {2, "u16", 'u', "uint16", "unsigned short", "ushort", "ushort"},
    [PGPU_U32] = {4, "u32", 'u', "uint32", "unsigned int", "uint", "uint"},
    [PGPU_U64] = {8, "u64", 'u', "uint64", "unsigned long long", "ulonglong", "ulong"},
    [PGPU_F16] = {2, "f16", 'f', "float16", "__half", NULL, "half"},
    [PGPU_BF16] = {2, "bf16", 'V', "bfloat16", NULL, NULL, NULL},
    [PGPU_F32] = {4, "f32", 'f', "float32", "float", "float", "float"},
    [PGPU_F64] = {8, "f64", 'f', "float64", "double", "double", "double"},
    [PGPU_C64] = {8, "c64", 'c', "complex64", "pgpu_complex64", NULL, "pgpu_complex64"},
    [PGPU_C128] = {16, "c128", 'c', "complex128", "pgpu_complex128", NULL, "pgpu_complex128"},
};

int64_t type_load_integer(pgpu_type type, const void *bytes)
{
    union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
    } value = {.i64 = 0};
    memcpy(&value, bytes, type_size(type));
    const int64_t values[] = {
        [PGPU_BOOL] = value.u8 != 0, [PGPU_I8] = value.i8,   [PGPU_I16] = value.i16,
        [PGPU_I32] = value.i32,      [PGPU_I64] = value.i64, [PGPU_U8] = value.u8,
        [PGPU_U16] = value.u16,      [PGPU_U32] = value.u32, [PGPU_U64] = value.i64};
    return values[type];
}

void type_store_integer(pgpu_type type, int64_t value, void *bytes)
{
    const size_t size = type_size(type);
    if (size == sizeof(uint8_t))
        memcpy(bytes, &(uint8_t){(uint8_t)value}, size);
    else if (size == sizeof(uint16_t))
        memcpy(bytes, &(uint16_t){(uint16_t)value}, size);
    else if (size == sizeof(uint32_t))
        memcpy(bytes, &(uint32_t){(uint32_t)value}, size);
    else
        memcpy(bytes, &value, sizeof value);
}

/* Whether `name` is `stem`, alone or followed by a lane count, as "float" and "float4" are. */
static bool read_lanes(const char *name, size_t length, const char *stem, uint32_t *lanes)
{
    static const struct {
        const char *suffix;
        uint32_t lanes;
    } widths[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};
    if (!stem || length == 0 || *name != *stem || strlen(stem) > length ||
        memcmp(name, stem, strlen(stem)) != 0)
        return false;
    for (size_t i = 0; i < COUNT(widths); i++) {
        if (string_is_word(name + strlen(stem), length - strlen(stem), widths[i].suffix)) {
            *lanes = widths[i].lanes;
            return true;
        }
    }
    return false;
}

bool type_from_c_name(const char *name, size_t length, pgpu_type *type, uint32_t *lanes)
{
    static const char *const aliases[PGPU_F64 + 1][2] = {
        [PGPU_U32] = {"unsigned"}, [PGPU_U64] = {"unsigned long", "size_t"}};
    /* Search backwards so that "uchar" gives u8, since OpenCL's bool has that name too. */
    for (pgpu_type candidate = PGPU_F64; candidate > PGPU_UNTYPED; candidate--) {
        const char *const stems[] = {all_type_facts[candidate].in_cxx,
                                     all_type_facts[candidate].in_opencl, aliases[candidate][0],
                                     aliases[candidate][1]};
        for (size_t i = 0; i < COUNT(stems); i++) {
            if (read_lanes(name, length, stems[i], lanes)) {
                *type = candidate;
                return true;
            }
        }
    }
    return false;
}

static char host_byte_order(void)
{
    return *(const char *)&(uint16_t){1} ? '<' : '>';
}

enum typestr_result typestr_read(const char *text, struct typestr *found)
{
    if (!*text || !strchr("<>|=", *text) || !text[1])
        return TYPESTR_MALFORMED;
    const size_t digits = strspn(text + 2, "0123456789");
    const uint32_t size =
        digits <= 9 && !text[2 + digits] ? (uint32_t)strtoul(text + 2, NULL, 10) : 0;
    enum typestr_result verdict = TYPESTR_UNKNOWN_KIND;
    for (pgpu_type type = PGPU_UNTYPED; type <= PGPU_C128; type++) {
        if (all_type_facts[type].numpy_kind != text[1])
            continue;
        verdict = TYPESTR_UNKNOWN_SIZE;
        if (type == PGPU_UNTYPED ? size == 0 : size != type_size(type))
            continue;
        const bool is_typed = type != PGPU_UNTYPED;
        *found = (struct typestr){type, is_typed ? 1 : size,
                                  is_typed && size > 1 && strchr("<>", *text) &&
                                      *text != host_byte_order()};
        return TYPESTR_OK;
    }
    return verdict;
}

void typestr_write(pgpu_type type, size_t item_size, char text[TYPESTR_CAPACITY])
{
    const char kind = all_type_facts[type].numpy_kind;
    (void)snprintf(text, TYPESTR_CAPACITY, "%c%c%zu",
                   item_size == 1 || kind == 'V' ? '|' : host_byte_order(), kind, item_size);
}
