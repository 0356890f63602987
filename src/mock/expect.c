/* The record of calls, and matching it against what a test expects. */
#include <stdlib.h>
#include <string.h>

#include "mock/mock.h"

enum {
    WIDEST_COLUMN = 72
};

void calls_add(pgpu_mock *mock, const struct trace_line *line)
{
    if (line->text.failed || !text_reserve(&mock->calls, line->text.size + 2)) {
        mock_problem(mock, "no memory to record a call");
        return;
    }
    text_append_bytes(&mock->calls, &(char){line->symbol->need == NEED_HOUSEKEEPING}, 1);
    text_append_bytes(&mock->calls, line->text.data, line->text.size + 1);
}

/* The call in view after `call`, or for NULL the first. NULL if there is none. */
static const char *next_call(const pgpu_mock *mock, uint32_t how, const char *call)
{
    const char *end = text_string(&mock->calls) + mock->calls.size;
    for (const char *at = call ? strchr(call, '\0') + 1 : text_string(&mock->calls); at < end;
         at = strchr(at + 1, '\0') + 1)
        if (!*at || (how & PGPU_MOCK_HOUSEKEEPING))
            return at + 1;
    return NULL;
}

static void gather_calls(const pgpu_mock *mock, uint32_t how, struct strings *calls)
{
    for (const char *call = NULL; (call = next_call(mock, how, call));)
        strings_add(calls, "%s", call);
}

static bool is_housekeeping(const pgpu_mock *mock, const char *line)
{
    for (size_t i = 0; i < COUNT(mock->tables) && mock->tables[i].api; i++) {
        const struct api *api = mock->tables[i].api;
        for (const struct symbol *one = api->symbols; one < api->symbols + api->symbol_count; one++)
            if (one->need == NEED_HOUSEKEEPING && string_starts_with(line, one->name) &&
                line[strlen(one->name)] == '(')
                return true;
    }
    return false;
}

/* Leaves out blank lines, comments, indentation and the calls that are out of view. */
static void split_lines(const pgpu_mock *mock, uint32_t how, const char *text,
                        struct strings *lines)
{
    for (text += strspn(text, " \t\r\n"); *text; text += strspn(text, " \t\r\n")) {
        size_t length = strcspn(text, "\r\n");
        size_t kept = length;
        while (text[kept - 1] == ' ' || text[kept - 1] == '\t')
            kept--;
        if (*text != '#' && ((how & PGPU_MOCK_HOUSEKEEPING) || !is_housekeeping(mock, text)))
            strings_add(lines, "%.*s", (int)kept, text);
        text += length;
    }
}

static void forget_variables(struct strings *variables, size_t count)
{
    while (variables->count > count)
        free(variables->items[--variables->count]);
}

/* Matches `$name` at the start of `*pattern` with the word at `*call`, and moves past both. */
static bool match_variable(const char **pattern, const char **call, struct strings *variables)
{
    const char *name = *pattern + 1;
    const char *word = *call;
    size_t name_length = string_identifier_length(name);
    size_t word_length = strcspn(word, " ,()[]+");
    *pattern = name + name_length;
    *call = word + word_length;
    for (size_t i = 0; i < variables->count; i++) {
        const char *known = variables->items[i];
        if (strncmp(known, name, name_length) == 0 && known[name_length] == '=')
            return strlen(known + name_length + 1) == word_length &&
                   strncmp(known + name_length + 1, word, word_length) == 0;
    }
    strings_add(variables, "%.*s=%.*s", (int)name_length, name, (int)word_length, word);
    return word_length > 0;
}

enum fit {
    FITS,
    DIFFERS,
    DIFFERS_ANYWHERE /* so an earlier star need not try a later start */
};

/* Keeps the variables that it binds only if the line matches. */
static enum fit fit_of(const char *pattern, const char *call, /* NOLINT(misc-no-recursion) */
                       struct strings *variables)
{
    const size_t bound = variables->count;
    bool same = true;
    while (same && *pattern && *pattern != '*') {
        if (*pattern == '$' && string_identifier_length(pattern + 1) > 0)
            same = match_variable(&pattern, &call, variables);
        else
            same = *pattern++ == *call++;
    }
    enum fit fit = same && !*pattern && !*call ? FITS : DIFFERS;
    if (same && *pattern) {
        pattern += strspn(pattern, "*");
        while ((fit = fit_of(pattern, call, variables)) == DIFFERS && *call)
            call++;
        if (fit != FITS)
            fit = variables->count == bound ? DIFFERS_ANYWHERE : DIFFERS;
    }
    if (fit != FITS)
        forget_variables(variables, bound);
    return fit;
}

static bool match(const char *pattern, const char *call, struct strings *variables)
{
    return strcmp(pattern, call) == 0 || fit_of(pattern, call, variables) == FITS;
}

static void report_row(struct text *report, bool marked, int width, const char *expected,
                       const char *actual)
{
    text_append(report, "%s %-*s | %s\n", marked ? ">" : " ", width, expected, actual);
}

/* `places` has, for each of the first `matched` expected lines, the call that it matched. */
static void report_mismatch(const struct strings *expected, const struct strings *calls,
                            const size_t *places, size_t matched, struct text *report)
{
    size_t width = strlen("expected");
    for (size_t i = 0; i < expected->count; i++)
        if (strlen(expected->items[i]) > width && strlen(expected->items[i]) <= WIDEST_COLUMN)
            width = strlen(expected->items[i]);
    text_append(report, "the driver calls are not as expected; '>' marks the first difference\n");
    report_row(report, false, (int)width, "expected", "actual");

    size_t call = 0;
    for (size_t i = 0; i < matched; i++) {
        while (call < places[i])
            report_row(report, false, (int)width, "", calls->items[call++]);
        report_row(report, false, (int)width, expected->items[i], calls->items[call++]);
    }
    for (size_t i = matched; i < expected->count || call < calls->count; i++, call++)
        report_row(report, i == matched, (int)width,
                   i < expected->count ? expected->items[i] : "(nothing)",
                   call < calls->count ? calls->items[call] : "(nothing)");
}

struct search {
    const struct strings *expected, *calls;
    struct strings *variables;
    size_t *places;           /* of the attempt in hand */
    size_t *best, best_count; /* of the one that got furthest */
};

/* The earliest match is always as good as a later one, unless it gives a name its word. */
static bool find_subsequence(struct search *search, size_t line, /* NOLINT(misc-no-recursion) */
                             size_t call)
{
    const size_t bound = search->variables->count;
    for (; line < search->expected->count && call < search->calls->count; call++) {
        if (!match(search->expected->items[line], search->calls->items[call], search->variables))
            continue;
        search->places[line] = call;
        if (line >= search->best_count) {
            search->best_count = line + 1;
            memcpy(search->best, search->places, search->best_count * sizeof *search->best);
        }
        if (search->variables->count == bound)
            line++;
        else if (find_subsequence(search, line + 1, call + 1))
            return true;
        forget_variables(search->variables, bound);
    }
    return line == search->expected->count;
}

static void compare(pgpu_mock *mock, uint32_t how, const struct strings *expected,
                    const struct strings *calls, struct text *report)
{
    size_t *places = calloc(2 * expected->count + 1, sizeof *places);
    if (!places || expected->failed || calls->failed) {
        report->failed = true;
        free(places);
        return;
    }
    bool exact = !(how & PGPU_MOCK_SUBSEQUENCE);
    struct search search = {expected, calls, &mock->variables, places + expected->count, places, 0};
    if (!exact)
        find_subsequence(&search, 0, 0);
    size_t matched = search.best_count;
    for (; exact && matched < calls->count && matched < expected->count &&
           match(expected->items[matched], calls->items[matched], &mock->variables);
         matched++)
        places[matched] = matched;
    if (matched < expected->count || (exact && matched < calls->count))
        report_mismatch(expected, calls, places, matched, report);
    free(places);
}

const char *pgpu_mock_expect(pgpu_mock *mock, uint32_t how, const char *format, ...)
{
    struct text trace = {0};
    struct text report = {0};
    struct strings expected = {0};
    struct strings calls = {0};
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&trace, format, arguments);
    va_end(arguments);
    split_lines(mock, how, text_string(&trace), &expected);
    expected.failed |= trace.failed;
    /* A subsequence that names a housekeeping call means to check it. */
    if ((how & PGPU_MOCK_SUBSEQUENCE) && !(how & PGPU_MOCK_HOUSEKEEPING)) {
        struct strings whole = {0};
        split_lines(mock, PGPU_MOCK_HOUSEKEEPING, text_string(&trace), &whole);
        how |= whole.count > expected.count ? PGPU_MOCK_HOUSEKEEPING : 0;
        whole.failed |= expected.failed;
        strings_free(&expected);
        expected = whole;
    }

    os_lock(&mock->mutex);
    gather_calls(mock, how, &calls);
    compare(mock, how, &expected, &calls, &report);
    text_free(&mock->calls);
    const char *result = report.size > 0 || report.failed ? mock_lend(mock, &report) : NULL;
    os_unlock(&mock->mutex);
    text_free(&trace);
    strings_free(&expected);
    strings_free(&calls);
    return result;
}

/* Whether any function of the driver has a name that the pattern's could match. */
static bool names_a_call(pgpu_mock *mock, const char *pattern)
{
    struct text name = {0};
    struct strings variables = {0};
    text_append_bytes(&name, pattern, strcspn(pattern, "(*"));
    text_append(&name, "%s", pattern[strcspn(pattern, "(*")] == '*' ? "*" : "");
    bool found = false;
    for (size_t i = 0; i < COUNT(mock->tables) && mock->tables[i].api; i++)
        for (size_t j = 0; j < mock->tables[i].api->symbol_count; j++)
            found |= match(text_string(&name), mock->tables[i].api->symbols[j].name, &variables);
    text_free(&name);
    strings_free(&variables);
    return found;
}

size_t pgpu_mock_count(pgpu_mock *mock, const char *pattern)
{
    struct strings forms = {0};
    size_t count = 0;
    os_lock(&mock->mutex);
    split_lines(mock, PGPU_MOCK_HOUSEKEEPING, pattern, &forms);
    if (forms.count == 1 && names_a_call(mock, forms.items[0])) {
        strings_add(&forms, "%s(*", forms.items[0]);
        strings_add(&forms, "%s -> *", forms.items[0]);
        strings_add(&forms, "%s failed *", forms.items[0]);
    } else {
        mock_problem(mock, "the test counts '%s', which is not one call of this driver", pattern);
    }
    const size_t bound = mock->variables.count;
    for (const char *call = NULL; (call = next_call(mock, PGPU_MOCK_HOUSEKEEPING, call));) {
        size_t form = 0;
        while (form < forms.count && !match(forms.items[form], call, &mock->variables))
            form++;
        count += form < forms.count;
        forget_variables(&mock->variables, bound);
    }
    os_unlock(&mock->mutex);
    strings_free(&forms);
    return count;
}

const char *pgpu_mock_calls(pgpu_mock *mock, uint32_t how)
{
    struct strings calls = {0};
    struct text trace = {0};
    os_lock(&mock->mutex);
    gather_calls(mock, how, &calls);
    os_unlock(&mock->mutex);
    strings_join(&calls, "\n", &trace);
    text_separate(&trace, "\n");
    strings_free(&calls);
    return mock_lend_locking(mock, &trace);
}

void pgpu_mock_forget(pgpu_mock *mock)
{
    os_lock(&mock->mutex);
    text_free(&mock->calls);
    launches_clear(mock);
    strings_free(&mock->lent);
    os_unlock(&mock->mutex);
}

const char *pgpu_mock_bytes(pgpu_mock *mock, const void *bytes, size_t size)
{
    struct text text = {0};
    trace_spell_bytes(&text, bytes, size);
    return mock_lend_locking(mock, &text);
}

const char *pgpu_mock_string(pgpu_mock *mock, const char *string)
{
    struct text text = {0};
    trace_spell_string(&text, string);
    return mock_lend_locking(mock, &text);
}
