/* Parsing a kernel's ARGs, such as i32:75 or in:a.npy, and loading their arrays. */
#include "tune/job/operand.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"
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
    return cut(end ? end : text + os_path_drive_length(text));
}

/* Reads a type's own name, or a define whose value names a C type. `kind` completes the message. */
static pgpu_status parse_type(const struct operand *operand, const struct scope *scope,
                              const char *name, const char *kind, pgpu_type *type, uint32_t *lanes)
{
    const size_t length = strlen(name);
    *lanes = 1;
    if (type_parse(name, length, type))
        return PGPU_OK;
    const char *value = scope_look_up(scope, name, length);
    if (!value)
        return FAIL(PGPU_BAD_ARGUMENT, "%s: '%s' is %s; see polygpu --help", operand->text, name,
                    kind);
    if (!type_from_c_name(value, strlen(value), type, lanes))
        return FAIL(PGPU_BAD_ARGUMENT, "%s: %s is '%s', which is not a C type that polygpu knows",
                    operand->text, name, value);
    return PGPU_OK;
}

/* Reads TYPE:SHAPE, and sets `*rest` to what follows another colon. */
static pgpu_status parse_shape(struct operand *operand, struct scope *scope, char *fields,
                               const char **rest)
{
    struct npy_array *data = &operand->data;
    const char *shape = cut(fields);
    uint32_t lanes;
    TRY(parse_type(operand, scope, fields, "not a type", &data->array.type, &lanes));
    data->array.lanes = 1;
    data->dimensions = MAX_DIMENSIONS - (lanes > 1);
    if (!shape || !expression_read_list(scope, &shape, 'x', data->shape, &data->dimensions) ||
        (*shape && *shape != ':'))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "%s: the type must be followed by a shape, such as :1000 or :512x512%s%s",
                    operand->text, *scope->problem ? "; " : "", scope->problem);
    *rest = *shape ? shape + 1 : NULL;
    if (lanes > 1)
        data->shape[data->dimensions++] = lanes;
    return npy_measure(data) ? PGPU_OK
                             : FAIL(PGPU_BAD_ARGUMENT, "%s: the size overflows", operand->text);
}

/* Reads the TYPE:SHAPE[:REST] of an array of the kind out, rand, fill, raw or sum. */
static pgpu_status parse_generated(struct operand *operand, struct scope *scope, const char *kind,
                                   char *fields)
{
    const char *rest = NULL;
    TRY(parse_shape(operand, scope, fields, &rest));
    operand->is_summed = strcmp(kind, "sum") == 0;
    operand->argument.kind =
        operand->is_summed || strcmp(kind, "out") == 0 ? PGPU_ARGUMENT_OUT : PGPU_ARGUMENT_IN;
    if (rest && (strcmp(kind, "rand") == 0 || !*rest))
        return FAIL(PGPU_BAD_ARGUMENT, "%s: unexpected text after the shape", operand->text);
    if (operand->argument.kind == PGPU_ARGUMENT_OUT) {
        *(operand->is_summed ? &operand->reference : &operand->output) = rest;
    } else if (strcmp(kind, "rand") == 0) {
        operand->contents = CONTENTS_RANDOM;
    } else if (strcmp(kind, "raw") == 0) {
        operand->contents = CONTENTS_RAW;
        operand->input = rest;
        if (!rest)
            return FAIL(PGPU_BAD_ARGUMENT, "%s: a file must follow the shape", operand->text);
    } else {
        operand->contents = CONTENTS_FILLED;
        if (!rest || !element_parse(operand->data.array.type, rest, operand->value))
            return FAIL(PGPU_BAD_ARGUMENT, "%s: a value that fits the type must follow the shape",
                        operand->text);
    }
    return PGPU_OK;
}

static pgpu_status parse_pair(struct operand *operand, char *fields, const char **second)
{
    operand->argument.kind = PGPU_ARGUMENT_INOUT;
    operand->input = fields;
    *second = operand_cut_paths(fields);
    if (!*second || !**second || !*fields)
        return FAIL(PGPU_BAD_ARGUMENT, "%s: two files are needed, with a colon between them",
                    operand->text);
    return PGPU_OK;
}

static pgpu_status parse_scalar(struct operand *operand, struct scope *scope, const char *name,
                                const char *value)
{
    pgpu_type type;
    uint32_t lanes;
    TRY(parse_type(operand, scope, name, "neither a type nor a kind of argument", &type, &lanes));
    if (lanes > 1)
        return FAIL(PGPU_BAD_ARGUMENT, "%s: %s is a vector; give it as value:FILE.npy",
                    operand->text, name);
    bool fits = element_parse(type, value, operand->value);
    const char *rest = value;
    struct value computed;
    if (!fits && !(scope->dry && parse_real(value, &(double){0})) &&
        expression_read(scope, &rest, DIALECT_PLAIN, &computed) && !*rest) {
        struct text digits = {0};
        computed.text = NULL;
        value_append(computed, &digits);
        fits = computed.kind != VALUE_TEXT &&
               element_parse(type, text_string(&digits), operand->value);
        text_free(&digits);
    }
    if (!fits)
        return FAIL(PGPU_BAD_ARGUMENT, "%s: '%s' is not a value that fits %s%s%s", operand->text,
                    value, name, *scope->problem ? "; " : "", scope->problem);
    operand->argument = pgpu_argument_value(operand->value, type, 1);
    return PGPU_OK;
}

/* The value takes its parameter's type, so it only has to be held exactly until then. */
static pgpu_status parse_number(struct operand *operand, struct scope *scope, const char *value)
{
    if (parse_scalar(operand, scope, "i64", value) != PGPU_OK &&
        parse_scalar(operand, scope, "u64", value) != PGPU_OK)
        TRY(parse_scalar(operand, scope, "f64", value));
    operand->argument.array.flags |= PGPU_ARRAY_WEAK;
    return PGPU_OK;
}

static pgpu_status parse_kind(struct operand *operand, struct scope *scope, char *kind)
{
    const char *text = operand->text;
    char *rest = cut(kind);
    if (!rest || !*rest)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "'%s' is not an argument such as i32:75 or in:a.npy; see polygpu --help", text);

    for (const char *const *word = PGPU_LIST("out", "rand", "fill", "raw", "sum"); *word; word++)
        if (strcmp(kind, *word) == 0)
            return parse_generated(operand, scope, kind, rest);
    operand->holds_bf16 = string_starts_with(rest, "bf16:") &&
                          (string_starts_with(kind, "in") || strcmp(kind, "expect") == 0);
    if (operand->holds_bf16)
        rest = cut(rest);
    if (strcmp(kind, "number") == 0)
        return parse_number(operand, scope, rest);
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
            return FAIL(PGPU_BAD_ARGUMENT, "%s: '%s' is not a count of bytes%s%s", text, rest,
                        *scope->problem ? "; " : "", scope->problem);
        operand->argument = pgpu_argument_local((uint64_t)bytes);
    } else {
        return parse_scalar(operand, scope, kind, rest);
    }
    return PGPU_OK;
}

static pgpu_status parse_input(struct operand *operand, struct scope *scope, char *fields)
{
    TRY(parse_kind(operand, scope, fields));
    return operand->argument.kind == PGPU_ARGUMENT_IN
               ? PGPU_OK
               : FAIL(PGPU_BAD_ARGUMENT,
                      "%s: check: takes an array of the kind in, rand, fill or raw", operand->text);
}

pgpu_status operand_parse(const char *text, struct scope *scope, struct operand *operand)
{
    operand->text = text;
    operand->fields = string_copy(text);
    if (!operand->fields)
        return FAIL_HOST_MEMORY();
    if (!string_starts_with(text, "check:"))
        return parse_kind(operand, scope, operand->fields);
    char *arrow = strstr(operand->fields, "=>");
    if (arrow) {
        *arrow = '\0';
        if (!(operand->answer = calloc(1, sizeof *operand->answer)))
            return FAIL_HOST_MEMORY();
        operand->answer->text = text;
        TRY(parse_input(operand->answer, scope, arrow + strlen("=>")));
    }
    TRY(parse_input(operand, scope, operand->fields + strlen("check:")));
    operand->argument.kind = PGPU_ARGUMENT_INOUT;
    return PGPU_OK;
}

/* NumPy has no bfloat16, and saves it as records of two bytes. */
static pgpu_status read_file(const struct operand *operand, struct reader reader, const char *path,
                             struct npy_array *npy)
{
    TRY(reader.read(reader.user, path, false, npy));
    if (!operand->holds_bf16)
        return PGPU_OK;
    if (npy->array.type != PGPU_UNTYPED || npy_item_size(npy) != 2)
        return FAIL(PGPU_FILE_ERROR, "%s holds %s, but bf16 is read from records of 2 bytes", path,
                    npy->array.type ? pgpu_type_name(npy->array.type) : "other records");
    npy->array.type = PGPU_BF16;
    npy->array.lanes = 1;
    return PGPU_OK;
}

/* As many numbers as a vector can have keep their type, so that it is checked. */
static pgpu_status describe_value(struct operand *operand)
{
    const struct npy_array *data = &operand->data;
    const size_t largest = 32764;
    const size_t count = npy_count(data);
    if (npy_bytes(data) == 0 || npy_bytes(data) > largest)
        return FAIL(PGPU_FILE_ERROR, "%s has %zu bytes, but a value has from 1 to %zu",
                    operand->input, npy_bytes(data), largest);
    operand->argument =
        data->array.type != PGPU_UNTYPED && (count <= 4 || count == 8 || count == 16)
            ? pgpu_argument_value(data->array.host, data->array.type, (uint32_t)count)
            : pgpu_argument_struct(data->array.host, (uint32_t)npy_bytes(data));
    return PGPU_OK;
}

static pgpu_status read_raw(struct operand *operand, struct reader reader)
{
    struct npy_array bytes = {0};
    const pgpu_status status = reader.read(reader.user, operand->input, true, &bytes);
    operand->data.array.host = bytes.array.host;
    if (status == PGPU_OK && npy_bytes(&bytes) != npy_bytes(&operand->data))
        return FAIL(PGPU_FILE_ERROR, "%s calls for %zu bytes, but the file has %zu", operand->text,
                    npy_bytes(&operand->data), npy_bytes(&bytes));
    return status;
}

static pgpu_status load_data(struct operand *operand, struct reader reader, uint64_t seed)
{
    struct npy_array *data = &operand->data;
    if (operand->input)
        return operand->contents == CONTENTS_RAW ? read_raw(operand, reader)
                                                 : read_file(operand, reader, operand->input, data);
    TRY(npy_allocate(data, operand->text));
    if (operand->contents == CONTENTS_RANDOM)
        npy_randomise(data, seed);
    const size_t size = npy_item_size(data);
    for (size_t i = 0; operand->contents == CONTENTS_FILLED && i < npy_count(data); i++)
        memcpy((char *)data->array.host + i * size, operand->value, size);
    return PGPU_OK;
}

pgpu_status operand_load(struct operand *operand, struct reader reader, uint64_t seed)
{
    struct npy_array *data = &operand->data;
    const pgpu_argument_kind kind = operand->argument.kind;
    if (!operand->input && (kind == PGPU_ARGUMENT_VALUE || kind == PGPU_ARGUMENT_LOCAL))
        return PGPU_OK;
    if (operand->answer) {
        const pgpu_status status = load_data(operand->answer, reader, seed);
        operand->expected = operand->answer->data;
        TRY(status);
    }
    if (operand->reference)
        TRY(read_file(operand, reader, operand->reference, &operand->expected));
    if (operand->reference && !operand->is_summed) {
        *data = operand->expected;
        data->array.host = NULL;
    }
    TRY(load_data(operand, reader, seed));
    if (operand->expected.array.host && !operand->is_summed)
        TRY(npy_check_comparable(data, operand->input ? operand->input : operand->text,
                                 &operand->expected,
                                 operand->reference ? operand->reference : "its answer"));
    if (kind == PGPU_ARGUMENT_VALUE)
        return describe_value(operand);
    if (operand->is_resident)
        return resident_load(operand);
    operand->argument.array = data->array;
    return PGPU_OK;
}

void operand_free(struct operand *operand)
{
    pgpu_texture_release(operand->argument.texture);
    pgpu_buffer_release(operand->buffer);
    free(operand->result.array.host);
    free(operand->answer);
    free(operand->fields);
    free(operand->data.array.host);
    free(operand->expected.array.host);
}
