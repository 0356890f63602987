#include "base/types.h"

#include <string.h>

#include "base/text.h"

const struct type_facts all_type_facts[PGPU_C128 + 1] = {
    [PGPU_UNTYPED] = {1, "untyped"}, [PGPU_BOOL] = {1, "bool"}, [PGPU_I8] = {1, "i8"},
    [PGPU_I16] = {2, "i16"},         [PGPU_I32] = {4, "i32"},   [PGPU_I64] = {8, "i64"},
    [PGPU_U8] = {1, "u8"},           [PGPU_U16] = {2, "u16"},   [PGPU_U32] = {4, "u32"},
    [PGPU_U64] = {8, "u64"},         [PGPU_F16] = {2, "f16"},   [PGPU_BF16] = {2, "bf16"},
    [PGPU_F32] = {4, "f32"},         [PGPU_F64] = {8, "f64"},   [PGPU_C64] = {8, "c64"},
    [PGPU_C128] = {16, "c128"},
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
    } it = {.i64 = 0};
    memcpy(&it, bytes, type_size(type));
    const int64_t values[] = {[PGPU_BOOL] = it.u8 != 0, [PGPU_I8] = it.i8,   [PGPU_I16] = it.i16,
                              [PGPU_I32] = it.i32,      [PGPU_I64] = it.i64, [PGPU_U8] = it.u8,
                              [PGPU_U16] = it.u16,      [PGPU_U32] = it.u32, [PGPU_U64] = it.i64};
    return values[type];
}

bool type_from_c_name(const char *name, size_t length, pgpu_type *type, uint32_t *lanes)
{
    static const struct {
        const char *name;
        pgpu_type type;
    } scalars[] = {
        {"bool", PGPU_BOOL},         {"char", PGPU_I8},
        {"signed char", PGPU_I8},    {"uchar", PGPU_U8},
        {"unsigned char", PGPU_U8},  {"short", PGPU_I16},
        {"ushort", PGPU_U16},        {"unsigned short", PGPU_U16},
        {"int", PGPU_I32},           {"uint", PGPU_U32},
        {"unsigned int", PGPU_U32},  {"unsigned", PGPU_U32},
        {"long", PGPU_I64},          {"long long", PGPU_I64},
        {"size_t", PGPU_U64},        {"ulong", PGPU_U64},
        {"unsigned long", PGPU_U64}, {"unsigned long long", PGPU_U64},
        {"half", PGPU_F16},          {"float", PGPU_F32},
        {"double", PGPU_F64},
    };
    static const struct {
        const char *suffix;
        uint32_t lanes;
    } widths[] = {{"", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}};

    for (size_t i = 0; i < COUNT(scalars); i++) {
        if (length == 0 || *name != *scalars[i].name)
            continue;
        size_t stem = strlen(scalars[i].name);
        if (stem > length || memcmp(name, scalars[i].name, stem) != 0)
            continue;
        for (size_t j = 0; j < COUNT(widths); j++) {
            if (string_is_word(name + stem, length - stem, widths[j].suffix)) {
                *type = scalars[i].type;
                *lanes = widths[j].lanes;
                return true;
            }
        }
    }
    return false;
}
