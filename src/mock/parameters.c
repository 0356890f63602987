/* Parsing a kernel's parameter list, in CUDA or HIP, OpenCL C, or the portable language. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/types.h"
#include "mock/kernels.h"

#define STRUCT_TYPE "struct_of_"
#define TEXTURE_MACRO "PGPU_TEXTURE_PARAMETER_"
#define SURFACE_MACRO "PGPU_SURFACE_PARAMETER_"
#define USES_MACRO "PGPU_USES_"

static bool is_word(const char *text, size_t length, const char *word)
{
    return *text == *word && strncmp(text, word, length) == 0 && word[length] == '\0';
}

static bool is_one_of(const char *text, size_t length, const char *const *words)
{
    while (*words && !is_word(text, length, *words))
        words++;
    return *words != NULL;
}

/* Appends to `name`, truncating at LONGEST_NAME. */
static void append(char name[LONGEST_NAME + 1], const char *more, size_t length)
{
    const size_t used = strlen(name);
    length = length < LONGEST_NAME - used ? length : LONGEST_NAME - used;
    memcpy(name + used, more, length);
    name[used + length] = '\0';
}

/* The name that OpenCL reports for a type of the portable language; or the name as it is. */
static void resolve_alias(const char *name, size_t length, char resolved[LONGEST_NAME + 1])
{
    static const char *const aliases[][2] = {{"pgpu_i8", "char"},
                                             {"pgpu_i16", "short"},
                                             {"pgpu_i32", "int"},
                                             {"pgpu_i64", "long"},
                                             {"pgpu_u8", "uchar"},
                                             {"pgpu_u16", "ushort"},
                                             {"pgpu_u32", "uint"},
                                             {"pgpu_u64", "ulong"},
                                             {"pgpu_half", "half"},
                                             {"__half", "half"},
                                             {"pgpu_c64", "float2"},
                                             {"pgpu_c128", "double2"},
                                             {"int8_t", "char"},
                                             {"int16_t", "short"},
                                             {"int32_t", "int"},
                                             {"int64_t", "long"},
                                             {"uint8_t", "uchar"},
                                             {"uint16_t", "ushort"},
                                             {"uint32_t", "uint"},
                                             {"uint64_t", "ulong"},
                                             {"ptrdiff_t", "long"},
                                             {"intptr_t", "long"},
                                             {"uintptr_t", "ulong"},
                                             {"short int", "short"},
                                             {"long int", "long"},
                                             {"long long int", "long"},
                                             {"signed", "int"},
                                             {"signed int", "int"},
                                             {"unsigned short int", "ushort"},
                                             {"unsigned long int", "ulong"},
                                             {"unsigned long long int", "ulong"},
                                             {"long unsigned", "ulong"},
                                             {"long unsigned int", "ulong"},
                                             {"signed long", "long"},
                                             {"signed short", "short"},
                                             {"longlong2", "long2"},
                                             {"ulonglong2", "ulong2"},
                                             {"_Float16", "half"},
                                             {"__half2", "half2"},
                                             {"cuFloatComplex", "float2"},
                                             {"cuDoubleComplex", "double2"}};
    *resolved = '\0';
    for (size_t i = 0; i < COUNT(aliases); i++)
        if (is_word(name, length, aliases[i][0]))
            append(resolved, aliases[i][1], strlen(aliases[i][1]));
    if (!*resolved)
        append(resolved, name, length);
}

static bool read_type(const char *name, pgpu_type *type, uint32_t *lanes)
{
    if (!is_one_of(name, strlen(name),
                   PGPU_LIST("__nv_bfloat16", "nv_bfloat16", "__hip_bfloat16", "hip_bfloat16")))
        return type_from_c_name(name, strlen(name), type, lanes);
    *type = PGPU_BF16;
    *lanes = 1;
    return true;
}

size_t type_name_size(const char *name, size_t length)
{
    char resolved[LONGEST_NAME + 1];
    pgpu_type type;
    uint32_t lanes;
    resolve_alias(name, length, resolved);
    if (read_type(resolved, &type, &lanes))
        return type_facts(type)->size * lanes;
    size_t size = string_starts_with(resolved, STRUCT_TYPE)
                      ? strtoul(resolved + strlen(STRUCT_TYPE), NULL, 10)
                      : 0;
    return size <= UINT16_MAX ? size : 0;
}

/* Sorts the words of a declaration into its address space, its type and its name. */
static void read_words(const char *at, const char *end, bool opencl,
                       struct mock_parameter *parameter)
{
    const char *const *ignored =
        PGPU_LIST("const", "volatile", "restrict", "__restrict", "__restrict__", "PGPU_RESTRICT",
                  "global", "__global", "PGPU_GLOBAL", "read_only", "__read_only", "private",
                  "__private", "__grid_constant__");
    char type[sizeof parameter->type_name] = "";
    for (size_t length; at < end; at += length ? length : 1) {
        length = string_identifier_length(at);
        /* Outside OpenCL, a word such as `global` may be the parameter's name. */
        const char *next = at + length + strspn(at + length, " \t\r\n");
        const size_t keyword = opencl || (next < end && *next != '[') ? length : 0;
        if (is_one_of(at, keyword, PGPU_LIST("constant", "__constant", "PGPU_IN_CONSTANT"))) {
            parameter->kind = opencl ? MOCK_CONSTANT : MOCK_POINTER;
        } else if (is_one_of(at, keyword, PGPU_LIST("local", "__local"))) {
            parameter->kind = opencl ? MOCK_LOCAL : MOCK_POINTER;
        } else if (is_one_of(at, keyword, PGPU_LIST("write_only", "__write_only"))) {
            parameter->is_written = true;
        } else if (is_one_of(at, keyword, PGPU_LIST("read_write", "__read_write"))) {
            parameter->is_written = parameter->is_read_too = true;
        } else if (length > 0 && !string_starts_with(next, "::") &&
                   !is_one_of(at, keyword, ignored)) {
            append(type, " ", *type != '\0');
            append(type, parameter->name, strlen(parameter->name));
            *parameter->name = '\0';
            append(parameter->name, at, length);
        }
    }
    resolve_alias(type, strlen(type), parameter->type_name);
}

static struct mock_parameter parse_parameter(const char *text, size_t size, bool opencl)
{
    struct mock_parameter parameter = {.size = sizeof(uint64_t)};
    char *type = parameter.type_name;
    const char *bracket = memchr(text, '[', size);
    read_words(text, text + size, opencl, &parameter);
    const bool sized = bracket && strcmp(type, "struct") == 0;
    if (sized)
        (void)snprintf(type, sizeof parameter.type_name, STRUCT_TYPE "%lu",
                       strtoul(bracket + 1, NULL, 10));
    read_type(type, &parameter.type, &parameter.lanes);

    if (memchr(text, '*', size) || (bracket && !sized)) {
        parameter.kind = parameter.kind == MOCK_VALUE ? MOCK_POINTER : parameter.kind;
    } else if (string_ends_with(type, "TextureObject_t") || string_starts_with(type, "image")) {
        parameter.kind = MOCK_TEXTURE;
    } else if (string_ends_with(type, "SurfaceObject_t")) {
        parameter.kind = MOCK_TEXTURE;
        parameter.is_written = true;
    } else if (strcmp(type, "CUtensorMap") == 0 && !opencl) {
        parameter.kind = MOCK_TENSOR_MAP;
        parameter.size = 128;
    } else if (strcmp(type, "sampler_t") == 0) {
        parameter.kind = MOCK_SAMPLER;
    } else {
        parameter.size = type_name_size(type, strlen(type));
        /* OpenCL's 3-vectors take the room of four. */
        parameter.size += opencl && parameter.lanes == 3 ? parameter.size / 3 : 0;
    }
    parameter.hidden = parameter.kind == MOCK_SAMPLER || parameter.kind == MOCK_LOCAL;
    return parameter;
}

static bool add_parameter(struct kernel_definition *kernel, struct mock_parameter parameter)
{
    struct mock_parameter *parameters =
        realloc(kernel->parameters, (kernel->parameter_count + 1) * sizeof parameter);
    if (!parameters)
        return false;
    kernel->parameters = parameters;
    parameters[kernel->parameter_count++] = parameter;
    return true;
}

/* Adds the parameter "TYPE NAMEsuffix" that a macro of the portable header expands to on OpenCL.
 * NAME is the macro's argument. */
static bool add_expanded(struct kernel_definition *kernel, const char *type, const char *macro,
                         const char *suffix, bool hidden)
{
    char text[192];
    const char *name = macro + string_identifier_length(macro);
    name += strspn(name, " (");
    (void)snprintf(text, sizeof text, "%s %.*s%s", type, (int)string_identifier_length(name), name,
                   suffix);
    struct mock_parameter parameter = parse_parameter(text, strlen(text), true);
    parameter.hidden |= hidden;
    return add_parameter(kernel, parameter);
}

/* Adds a texture parameter, and on OpenCL its sampler and modes. The name of `macro` ends in 1D, 2D
 * or 3D. */
static bool add_texture(struct kernel_definition *kernel, const char *macro, bool opencl,
                        bool hidden)
{
    char type[] = "image2d_t";
    type[strlen("image")] = macro[string_identifier_length(macro) - strlen("2D")];
    return add_expanded(kernel, type, macro, "", hidden) &&
           (!opencl || (add_expanded(kernel, "sampler_t", macro, "_sampler", true) &&
                        add_expanded(kernel, "uint", macro, "_modes", true)));
}

static bool add_surface(struct kernel_definition *kernel, const char *macro, bool opencl)
{
    char type[] = "write_only image2d_t";
    type[strlen("write_only image")] = macro[strlen(SURFACE_MACRO)];
    return add_expanded(kernel, type, macro, "", false) &&
           (!opencl || add_expanded(kernel, "uint", macro, "_modes", true));
}

bool parameters_parse_uses(const char *list, size_t size, struct kernel_definition *kernel)
{
    bool ok = true;
    for (const char *at = list; ok && (at = strstr(at, USES_MACRO)) && at < list + size; at++) {
        if (string_starts_with(at, USES_MACRO "CONSTANT"))
            ok = add_expanded(kernel, "__constant void *", at, "", true);
        else if (string_starts_with(at, USES_MACRO "TEXTURE_"))
            ok = add_texture(kernel, at, true, true);
        else
            ok = add_expanded(kernel, "__local uint4 *", "", "pgpu_shared", true);
    }
    return ok;
}

bool parameters_parse(const char *list, size_t size, bool opencl, struct kernel_definition *kernel)
{
    const char *uses = strstr(list, USES_MACRO);
    const char *end = uses && uses < list + size ? uses : list + size;
    bool ok = true;
    while (ok && (list += strspn(list, ", \t\r\n")) < end) {
        size_t length = strcspn(list, ",");
        length = length < (size_t)(end - list) ? length : (size_t)(end - list);
        if (string_starts_with(list, TEXTURE_MACRO))
            ok = add_texture(kernel, list, opencl, false);
        else if (string_starts_with(list, SURFACE_MACRO))
            ok = add_surface(kernel, list, opencl);
        else if (!is_word(list, length, "void"))
            ok = add_parameter(kernel, parse_parameter(list, length, opencl));
        list += length;
    }
    return ok;
}

bool parameters_add_offsets(struct kernel_definition *kernel)
{
    bool ok = true;
    for (size_t i = 0; ok && i < kernel->parameter_count; i++) {
        if (kernel->parameters[i].kind != MOCK_POINTER &&
            kernel->parameters[i].kind != MOCK_CONSTANT)
            continue;
        kernel->parameters[i].offset = kernel->parameter_count;
        ok = add_expanded(kernel, "ulong", "", "pgpu_offset", true);
    }
    return ok;
}
