/* The values of a parameter in a T1 file, which are a list as Python writes it. */
#include "tune/search.h"

enum {
    MAX_VALUES = 1 << 16,
    MAX_NESTING = 8,
    MAX_LISTED_BYTES = 16 << 20
};

struct lister {
    const char *at;
    struct scope scope;
    int depth;
    size_t *listed_bytes;
};

static bool take(struct lister *lister, const char *token)
{
    lister->at += strspn(lister->at, " \t\r\n");
    if (!string_starts_with(lister->at, token))
        return false;
    lister->at += strlen(token);
    return true;
}

static bool demand(struct lister *lister, const char *token)
{
    return take(lister, token) ||
           scope_fail(&lister->scope, "a '%s' is missing at '%.20s'", token, lister->at);
}

/* A short range or comprehension stands for much text, so the file's size does not bound the work.
 */
static bool count_bytes(struct lister *lister, uint64_t size)
{
    if (size > MAX_LISTED_BYTES - *lister->listed_bytes)
        return scope_fail(&lister->scope,
                          "written out, the file's lists are over the limit of %d bytes",
                          MAX_LISTED_BYTES);
    *lister->listed_bytes += size;
    return true;
}

static bool add(struct lister *lister, struct value value, struct strings *values)
{
    struct text text = {0};
    if (values->count == MAX_VALUES)
        return scope_fail(&lister->scope, "there are more than %d values", MAX_VALUES);
    value_append(value, &text);
    strings_add(values, "%s", text_string(&text));
    values->failed |= text.failed;
    const size_t size = text.size + strlen(",");
    text_free(&text);
    return values->failed ? scope_fail(&lister->scope, SCOPE_OUT_OF_MEMORY)
                          : count_bytes(lister, size);
}

static bool read_value(struct lister *lister, struct value *value)
{
    return expression_read(&lister->scope, &lister->at, DIALECT_PYTHON, value);
}

static bool read_range(struct lister *lister, struct strings *values)
{
    int64_t numbers[3] = {0, 0, 1};
    size_t count = 0;
    do {
        struct value value;
        if (!read_value(lister, &value))
            return false;
        if (value.kind != VALUE_WHOLE || (count == 2 && value.whole == 0))
            return scope_fail(&lister->scope,
                              "a range takes whole numbers, and a step other than 0");
        numbers[count++] = value.whole;
    } while (count < COUNT(numbers) && take(lister, ","));
    const int64_t end = numbers[count > 1];
    for (int64_t value = count > 1 ? numbers[0] : 0; numbers[2] > 0 ? value < end : value > end;) {
        if (!add(lister, value_whole(value), values))
            return false;
        if (__builtin_add_overflow(value, numbers[2], &value))
            break;
    }
    return demand(lister, ")");
}

/* The "for" of the comprehension whose first item starts the text; or NULL. */
static const char *find_for(const char *text)
{
    int depth = 0;
    for (const char *at = text; *at && depth >= 0 && !(depth == 0 && *at == ','); at++) {
        if ((*at == '\'' || *at == '"') && strchr(at + 1, *at))
            at = strchr(at + 1, *at);
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (depth == 0 && at > text && !char_is_in_identifier(at[-1]) &&
            string_starts_with(at, "for "))
            return at;
    }
    return NULL;
}

/* Reads what follows the list of a comprehension, and adds the item unless an `if` leaves it out.
 */
static bool read_turn(struct lister *lister, const char *item, struct strings *values)
{
    struct value value = value_whole(1);
    if (take(lister, "if") && !read_value(lister, &value))
        return false;
    const char *end = lister->at;
    lister->at = item;
    const bool is_read = value.real == 0 || (read_value(lister, &value) && demand(lister, "for") &&
                                             (lister->scope.dry || add(lister, value, values)));
    lister->at = end;
    return is_read;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it */

static bool read_list(struct lister *lister, struct strings *values);

static bool read_comprehension(struct lister *lister, const char *word, struct strings *values)
{
    const char *item = lister->at;
    struct strings turns = {0};
    lister->at = word + strlen("for");
    const char *name = lister->at += strspn(lister->at, " ");
    const size_t length = string_identifier_length(name);
    lister->at += length;
    bool is_read = demand(lister, "in") && read_list(lister, &turns);
    const char *tail = lister->at;
    /* An empty list gets one dry turn, which finds the end of the text. */
    for (size_t i = 0; is_read && (i == 0 || i < turns.count); i++) {
        struct text define = {0};
        text_append(&define, "%.*s=%s", (int)length, name, turns.count > 0 ? turns.items[i] : "1");
        lister->scope.defines = PGPU_LIST(text_string(&define));
        lister->scope.dry = turns.count == 0;
        lister->at = tail;
        is_read = read_turn(lister, item, values);
        lister->scope.defines = NULL;
        lister->scope.dry = false;
        text_free(&define);
        /* Each later turn reads the item, the name and the condition again. */
        if (is_read && i == 0 && turns.count > 0)
            is_read = count_bytes(lister, (turns.count - 1) * ((uint64_t)(word - item) + length +
                                                               (uint64_t)(lister->at - tail)));
    }
    strings_free(&turns);
    return is_read;
}

static bool read_items(struct lister *lister, const char *closing, struct strings *values)
{
    const char *word = find_for(lister->at);
    if (word)
        return read_comprehension(lister, word, values) && demand(lister, closing);
    do {
        struct value value;
        if (take(lister, closing))
            return true;
        if (!read_value(lister, &value) || !add(lister, value, values))
            return false;
    } while (take(lister, ","));
    return demand(lister, closing);
}

static bool read_list(struct lister *lister, struct strings *values)
{
    bool is_read = ++lister->depth <= MAX_NESTING ||
                   scope_fail(&lister->scope, "it is nested more than %d deep", MAX_NESTING);
    do {
        if (is_read && take(lister, "range("))
            is_read = read_range(lister, values);
        else if (is_read && take(lister, "list("))
            is_read = find_for(lister->at) ? read_items(lister, ")", values)
                                           : read_list(lister, values) && demand(lister, ")");
        else if (is_read)
            is_read = take(lister, "(") ? read_items(lister, ")", values)
                                        : demand(lister, "[") && read_items(lister, "]", values);
    } while (is_read && take(lister, "+"));
    lister->depth--;
    return is_read;
}

/* NOLINTEND(misc-no-recursion) */

pgpu_status t1_read_values(const char *text, size_t *listed_bytes, struct strings *values)
{
    struct lister lister = {.at = text, .listed_bytes = listed_bytes};
    if (read_list(&lister, values) &&
        (!*lister.at || scope_fail(&lister.scope, "'%.20s' is left over", lister.at)) &&
        (values->count > 0 || scope_fail(&lister.scope, "it is empty")))
        return PGPU_OK;
    return FAIL(PGPU_FILE_ERROR, "cannot read the list '%.200s': %s", text, lister.scope.problem);
}
