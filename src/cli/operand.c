/* Parsing a kernel's ARGs, such as i32:75 or in:a.npy, and loading their arrays. */
#include "operand.h"

#include <stdlib.h>
#include <string.h>

#include "base/types.h"

/* Ends `text` at its first colon and returns what follows, or NULL if it has none. */
static char *cut(char *text)
{
    char *colon = strchr(text, ':');
    if (colon)
        *colon++ = '\0';
    return colon;
}

char *operand_cut_paths(char *text)
{
    char *end = strstr(text, ".npy:");
    return cut(end ? end : text);
}

/* Reads a type's own name, or a define whose value names a C type. `kind` completes the message. */
static outcome parse_type(const struct operand *operand, const struct scope *scope,
                          const char *name, const char *kind, pgpu_type *type, uint32_t *lanes)
{
    const size_t length = strlen(name);
    *lanes = 1;
    if (type_parse(name, length, type))
        return DONE;
    const char *value = scope_look_up(scope, name, length);
    if (!value)
        return MISUSE("%s: '%s' is %s; see polygpu --help", operand->text, name, kind);
    if (!type_from_c_name(value, strlen(value), type, lanes))
        return MISUSE("%s: %s is '%s', which is not a C type that the command knows", operand->text,
                      name, value);
    return DONE;
}

/* Reads TYPE:SHAPE, and sets `*rest` to what follows another colon. */
static outcome parse_shape(struct operand *operand, struct scope *scope, char *fields,
                           const char **rest)
{
    struct npy_array *data = &operand->data;
    const char *shape = cut(fields);
    uint32_t lanes;
    CHECK(parse_type(operand, scope, fields, "not a type", &data->array.type, &lanes));
    data->array.lanes = 1;
    data->dimensions = MAX_DIMENSIONS - (lanes > 1);
    if (!shape || !expression_read_list(scope, &shape, 'x', data->shape, &data->dimensions) ||
        (*shape && *shape != ':'))
        return MISUSE("%s: the type must be followed by a shape, such as :1000 or :512x512%s%s",
                      operand->text, *scope->problem ? "; " : "", scope->problem);
    *rest = *shape ? shape + 1 : NULL;
    if (lanes > 1)
        data->shape[data->dimensions++] = lanes;
    return npy_measure(data) ? DONE : MISUSE("%s: the size overflows", operand->text);
}

static outcome parse_generated(struct operand *operand, struct scope *scope, bool random,
                               char *fields)
{
    const char *path = NULL;
    CHECK(parse_shape(operand, scope, fields, &path));
    if (path && (random || !*path))
        return MISUSE("%s: unexpected text after the shape", operand->text);
    operand->argument.kind = random ? PGPU_ARGUMENT_IN : PGPU_ARGUMENT_OUT;
    operand->random = random;
    operand->output = path;
    return DONE;
}

static outcome parse_pair(struct operand *operand, char *fields, const char **second)
{
    operand->argument.kind = PGPU_ARGUMENT_INOUT;
    operand->input = fields;
    *second = operand_cut_paths(fields);
    if (!*second || !**second || !*fields)
        return MISUSE("%s: two files are needed, with a colon between them", operand->text);
    return DONE;
}

static outcome parse_scalar(struct operand *operand, struct scope *scope, const char *name,
                            const char *value)
{
    pgpu_type type;
    uint32_t lanes;
    CHECK(parse_type(operand, scope, name, "neither a type nor a kind of argument", &type, &lanes));
    if (lanes > 1)
        return MISUSE("%s: %s is a vector; give it as value:FILE.npy", operand->text, name);
    char digits[32];
    int64_t whole;
    if (!element_parse(type, value, operand->value) && !type_is_float(type) &&
        expression_evaluate(scope, value, &whole)) {
        snprintf(digits, sizeof digits, "%lld", (long long)whole);
        value = digits;
    }
    if (!element_parse(type, value, operand->value))
        return MISUSE("%s: '%s' is not a value that fits %s%s%s", operand->text, value, name,
                      *scope->problem ? "; " : "", scope->problem);
    operand->argument = pgpu_argument_value(operand->value, type, 1);
    return DONE;
}

outcome operand_parse(const char *text, struct scope *scope, struct operand *operand)
{
    operand->text = text;
    char *kind = operand->fields = must(strdup(text));
    char *rest = cut(kind);
    if (!rest || !*rest)
        return MISUSE("'%s' is not an argument such as i32:75 or in:a.npy; see polygpu --help",
                      text);

    if (strcmp(kind, "rand") == 0 || strcmp(kind, "out") == 0)
        return parse_generated(operand, scope, strcmp(kind, "rand") == 0, rest);
    operand->holds_bf16 = string_starts_with(rest, "bf16:") &&
                          (string_starts_with(kind, "in") || strcmp(kind, "expect") == 0);
    if (operand->holds_bf16)
        rest = cut(rest);
    if (strcmp(kind, "inout") == 0)
        return parse_pair(operand, rest, &operand->output);
    if (strcmp(kind, "inexpect") == 0)
        return parse_pair(operand, rest, &operand->reference);
    if (strcmp(kind, "in") == 0) {
        operand->argument.kind = PGPU_ARGUMENT_IN;
        operand->input = rest;
    } else if (strcmp(kind, "expect") == 0) {
        operand->argument.kind = PGPU_ARGUMENT_OUT;
        operand->reference = rest;
    } else if (strcmp(kind, "value") == 0) {
        operand->argument.kind = PGPU_ARGUMENT_VALUE;
        operand->input = rest;
    } else if (strcmp(kind, "texture") == 0) {
        return resident_parse(PGPU_ARGUMENT_TEXTURE, rest, scope, operand);
    } else if (strcmp(kind, "surface") == 0) {
        return resident_parse(PGPU_ARGUMENT_SURFACE, rest, scope, operand);
    } else if (strcmp(kind, "map") == 0) {
        return resident_parse(PGPU_ARGUMENT_TENSOR_MAP, rest, scope, operand);
    } else if (strcmp(kind, "local") == 0) {
        int64_t bytes;
        if (!expression_evaluate(scope, rest, &bytes) || bytes < 0)
            return MISUSE("%s: '%s' is not a count of bytes%s%s", text, rest,
                          *scope->problem ? "; " : "", scope->problem);
        operand->argument = pgpu_argument_local((uint64_t)bytes);
    } else {
        return parse_scalar(operand, scope, kind, rest);
    }
    return DONE;
}

static outcome check_comparable(const struct operand *operand)
{
    const struct npy_array *data = &operand->data;
    const struct npy_array *expected = &operand->expected;
    char first[128];
    char second[128];
    if (data->array.type == expected->array.type &&
        npy_item_size(data) == npy_item_size(expected) &&
        data->dimensions == expected->dimensions &&
        memcmp(data->shape, expected->shape, data->dimensions * sizeof *data->shape) == 0)
        return DONE;
    return FAILURE("%s is %s, but %s is %s", operand->input,
                   npy_describe(data, first, sizeof first), operand->reference,
                   npy_describe(expected, second, sizeof second));
}

/* NumPy has no bfloat16, and saves it as records of two bytes. */
static outcome read_file(const struct operand *operand, npy_reader *read, const char *path,
                         struct npy_array *npy)
{
    CHECK(read(path, npy));
    if (!operand->holds_bf16)
        return DONE;
    if (npy->array.type != PGPU_UNTYPED || npy_item_size(npy) != 2)
        return FAILURE("%s holds %s, but bf16 is read from records of 2 bytes", path,
                       npy->array.type ? pgpu_type_name(npy->array.type) : "other records");
    npy->array.type = PGPU_BF16;
    npy->array.lanes = 1;
    return DONE;
}

/* As many numbers as a vector can have keep their type, so that it is checked. */
static outcome describe_value(struct operand *operand)
{
    const struct npy_array *data = &operand->data;
    const size_t largest = 32764;
    const size_t count = npy_count(data);
    if (npy_bytes(data) == 0 || npy_bytes(data) > largest)
        return FAILURE("%s has %zu bytes, but a value has from 1 to %zu", operand->input,
                       npy_bytes(data), largest);
    operand->argument =
        data->array.type != PGPU_UNTYPED && (count <= 4 || count == 8 || count == 16)
            ? pgpu_argument_value(data->array.host, data->array.type, (uint32_t)count)
            : pgpu_argument_struct(data->array.host, (uint32_t)npy_bytes(data));
    return DONE;
}

outcome operand_load(struct operand *operand, npy_reader *read, uint64_t seed)
{
    struct npy_array *data = &operand->data;
    const pgpu_argument_kind kind = operand->argument.kind;
    if (!operand->input && (kind == PGPU_ARGUMENT_VALUE || kind == PGPU_ARGUMENT_LOCAL))
        return DONE;
    if (operand->reference) {
        CHECK(read_file(operand, read, operand->reference, &operand->expected));
        *data = operand->expected;
        data->array.host = NULL;
    }
    CHECK(operand->input ? read_file(operand, read, operand->input, data)
                         : npy_allocate(data, operand->text));
    if (operand->reference)
        CHECK(check_comparable(operand));
    if (operand->random)
        npy_randomise(data, seed);
    if (kind == PGPU_ARGUMENT_VALUE)
        return describe_value(operand);
    if (operand->is_resident)
        return resident_load(operand);
    operand->argument.array = data->array;
    return DONE;
}

void operand_free(struct operand *operand)
{
    pgpu_texture_release(operand->argument.texture);
    pgpu_buffer_release(operand->buffer);
    free(operand->result.array.host);
    free(operand->fields);
    free(operand->data.array.host);
    free(operand->expected.array.host);
}
