/* Parsing a parameter's lists, ranges and powers, or the expression that derives it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "tune/space/space.h"

enum {
    MAX_LISTED = 1 << 16
};

struct range {
    int64_t first, last, step;
    bool multiplies;
};

/* Reads a decimal or hexadecimal integer, or a power such as 2**10. */
static bool parse_end(const char *text, int64_t *value)
{
    uint64_t magnitude;
    const bool is_negative = *text == '-';
    if (strstr(text, "**") && !text[strspn(text, "0123456789*")])
        return expression_evaluate(&(struct scope){0}, text, value);
    if (!parse_unsigned(text + (is_negative || *text == '+'), &magnitude) ||
        magnitude > (uint64_t)INT64_MAX + is_negative)
        return false;
    *value = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return true;
}

/* Reads FIRST..LAST, with :STEP or :*FACTOR. Any other item is a plain value, and is left as it
 * was; a range is cut up. */
static pgpu_status read_range(const char *define, char *item, bool *is_range, struct range *range)
{
    char *dots = strstr(item, "..");
    *is_range = false;
    if (!dots)
        return PGPU_OK;
    *dots = '\0';
    *range = (struct range){.step = 1};
    *is_range = parse_end(item, &range->first);
    const bool is_real = !*is_range && parse_real(item, &(double){0});
    *dots = '.';
    if (!*is_range)
        return is_real ? FAIL(PGPU_BAD_ARGUMENT,
                              "-D %.200s: a range is of whole numbers; list others, or derive "
                              "them, as in -D F:=I/10.0",
                              define)
                       : PGPU_OK;
    char *step = dots + strlen("..");
    const char *last = strsep(&step, ":");
    range->multiplies = step && *step == '*';
    if (parse_end(last, &range->last) &&
        (!step || parse_end(step + range->multiplies, &range->step)) &&
        range->step > range->multiplies && range->last >= range->first &&
        (range->first > 0 || !range->multiplies) &&
        (uint64_t)range->last - (uint64_t)range->first < UINT64_MAX)
        return PGPU_OK;
    return FAIL(PGPU_BAD_ARGUMENT,
                "-D %.200s: a range is FIRST..LAST, FIRST..LAST:STEP or FIRST..LAST:*FACTOR, and "
                "rises",
                define);
}

/* A value that is there already is left out. */
static pgpu_status add_value(struct axis *axis, const char *text)
{
    if (map_find(&axis->by_text, text, NULL))
        return PGPU_OK;
    if (axis->texts.count == MAX_LISTED)
        return FAIL(PGPU_BAD_ARGUMENT, "%s has a list of over %d values; only a lone range may",
                    text_string(&axis->name), MAX_LISTED);
    map_add(&axis->by_text, text, axis->texts.count);
    strings_add(&axis->texts, "%s", text);
    return axis->by_text.failed || axis->texts.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status add_range(struct axis *axis, struct range range)
{
    for (int64_t value = range.first; value <= range.last;) {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRId64, value);
        TRY(add_value(axis, digits));
        if (range.multiplies ? __builtin_mul_overflow(value, range.step, &value)
                             : __builtin_add_overflow(value, range.step, &value))
            break;
    }
    return PGPU_OK;
}

static bool is_balanced(const char *text)
{
    int depth = 0;
    for (; *text; text++)
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
    return depth == 0;
}

static pgpu_status add_item(const char *define, char *item, bool is_alone, struct axis *axis)
{
    struct range range;
    bool is_range;
    TRY(read_range(define, item, &is_range, &range));
    if (is_range && is_alone && !range.multiplies) {
        axis->kind = AXIS_RANGE;
        axis->first = range.first;
        axis->step = range.step;
        axis->count = ((uint64_t)range.last - (uint64_t)range.first) / (uint64_t)range.step + 1;
        return PGPU_OK;
    }
    if (is_range)
        return add_range(axis, range);
    if (!is_alone && !*item)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "-D %.200s: a list cannot have an empty value; \\, is a plain comma", define);
    if (!is_alone && !is_balanced(item))
        return FAIL(
            PGPU_BAD_ARGUMENT,
            "-D %.200s: a list has no brackets, as in 32,64 or 32..96:32; \\, is a plain comma",
            define);
    if (strstr(item, "**") && parse_end(item, &range.first))
        return add_range(axis, (struct range){range.first, range.first, 1, false});
    return add_value(axis, item);
}

/* The two zeros are equal, and differ in their bytes. */
static double number_key(struct value value)
{
    return value.real == 0 ? 0 : value.real;
}

static pgpu_status read_values(const char *define, const char *rest, bool has_lists,
                               struct axis *axis)
{
    pgpu_status status = PGPU_OK;
    for (bool is_first = true; status == PGPU_OK && (is_first || *rest++); is_first = false) {
        struct text item = {0};
        rest += is_first ? 0 : strspn(rest, " ");
        for (; *rest && !(has_lists && *rest == ','); rest++) {
            rest += rest[0] == '\\' && rest[1] == ',';
            text_append_bytes(&item, rest, 1);
        }
        text_append_string(&item, "");
        status = item.failed ? FAIL_HOST_MEMORY()
                 : has_lists ? add_item(define, item.data, is_first && !*rest, axis)
                             : add_value(axis, item.data);
        text_free(&item);
    }
    if (status != PGPU_OK || axis->kind == AXIS_RANGE)
        return status;
    axis->count = axis->texts.count;
    axis->values = calloc(axis->count + 1, sizeof *axis->values);
    for (size_t i = 0; axis->values && i < axis->count; i++) {
        axis->values[i] = value_of_text(axis->texts.items[i]);
        const double key = number_key(axis->values[i]);
        if (axis->values[i].kind != VALUE_TEXT)
            map_add_bytes(&axis->by_number, &key, sizeof key, i);
    }
    return axis->values && !axis->by_number.failed ? PGPU_OK : FAIL_HOST_MEMORY();
}

pgpu_status axis_read(const char *define, bool has_lists, struct scope earlier, struct axis *axis)
{
    const char *rest = define + define_name_length(define);
    *axis = (struct axis){.count = 1};
    text_append_bytes(&axis->name, define, (size_t)(rest - define));
    if (axis->name.failed)
        return FAIL_HOST_MEMORY();
    if (*rest != '=') {
        axis->kind = *rest ? AXIS_DERIVED : AXIS_BARE;
        return !*rest || expression_parse(&earlier, rest + strlen(":="), &axis->derivation)
                   ? PGPU_OK
                   : FAIL(scope_status(&earlier), "-D %.200s: %s", define, earlier.problem);
    }
    if (must_group_thousands(rest + 1))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "-D %s is ambiguous: write one number with no commas, or a list with no "
                    "leading zeros",
                    define);
    return read_values(define, rest + 1, has_lists, axis);
}

void axis_free(struct axis *axis)
{
    text_free(&axis->name);
    strings_free(&axis->texts);
    free(axis->values);
    map_free(&axis->by_text);
    map_free(&axis->by_number);
    expression_free(&axis->derivation);
}

struct value axis_value(const struct axis *axis, uint64_t place)
{
    if (axis->kind == AXIS_LIST)
        return axis->values[place];
    return value_whole(axis->kind == AXIS_RANGE
                           ? (int64_t)((uint64_t)axis->first + place * (uint64_t)axis->step)
                           : 1);
}

bool axis_find(const struct axis *axis, struct value value, uint64_t *place)
{
    if (axis->kind != AXIS_LIST) {
        const uint64_t distance = (uint64_t)value.whole - (uint64_t)axis->first;
        *place = axis->kind == AXIS_RANGE ? distance / (uint64_t)axis->step : 0;
        return value.kind == VALUE_WHOLE && *place < axis->count &&
               axis_value(axis, *place).whole == value.whole;
    }
    const double key = number_key(value);
    size_t first;
    if (value.text && map_find_bytes(&axis->by_text, value.text, value.length, &first)) {
        *place = first;
        return true;
    }
    if (value.kind == VALUE_TEXT || !map_find_bytes(&axis->by_number, &key, sizeof key, &first))
        return false;
    /* Whole numbers above 2^53 may differ and have the same double. */
    for (*place = first; *place < axis->count; ++*place) {
        const struct value own = axis->values[*place];
        if (own.kind != VALUE_TEXT && own.real == value.real &&
            (own.kind != value.kind || own.whole == value.whole))
            return true;
    }
    return false;
}
