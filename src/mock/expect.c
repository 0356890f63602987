/* The record of calls, and the checks that a test makes of it. */
#include <stdlib.h>
#include <string.h>

#include "mock/checks.h"
#include "mock/kernels.h"

void calls_add(pgpu_mock *mock, const struct trace_line *line)
{
    if (line->text.failed || !text_reserve(&mock->calls, line->text.size + 2)) {
        mock_problem(mock, "no memory to record a call");
        return;
    }
    text_append_bytes(&mock->calls, line->symbol->need == NEED_HOUSEKEEPING ? "\1" : "", 1);
    text_append_bytes(&mock->calls, line->text.data, line->text.size + 1);
}

/* The next recorded call that `how` does not filter out, or NULL. A NULL `call` gives the first. */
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

/* Splits a trace into lines, dropping blank lines, comments, indentation and the calls that `how`
 * filters out. */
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

bool calls_refuse_check(const pgpu_mock *mock, uint32_t how, struct text *report)
{
    const uint32_t unknown = how & ~(uint32_t)(PGPU_MOCK_SUBSEQUENCE | PGPU_MOCK_HOUSEKEEPING);
    if (unknown)
        text_append(report, "the check of calls has unknown flags 0x%x\n", unknown);
    if (mock->flags & PGPU_MOCK_NO_RECORD)
        text_append(report, "a mock made with PGPU_MOCK_NO_RECORD has no calls to check\n");
    return unknown || (mock->flags & PGPU_MOCK_NO_RECORD);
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
    if (!calls_refuse_check(mock, how, &report))
        match_calls(!(how & PGPU_MOCK_SUBSEQUENCE), &expected, &calls, &mock->variables, &report);
    text_free(&mock->calls);
    const char *result = report.size > 0 || report.failed ? mock_lend(mock, &report) : NULL;
    os_unlock(&mock->mutex);
    text_free(&trace);
    strings_free(&expected);
    strings_free(&calls);
    return result;
}

/* Whether the function name in `pattern` matches any function of the driver. */
static bool names_a_call(pgpu_mock *mock, const char *pattern)
{
    struct text name = {0};
    struct strings variables = {0};
    text_append_bytes(&name, pattern, strcspn(pattern, "(*"));
    text_append(&name, "%s", pattern[strcspn(pattern, "(*")] == '*' ? "*" : "");
    bool found = false;
    for (size_t i = 0; i < COUNT(mock->tables) && mock->tables[i].api; i++)
        for (size_t j = 0; j < mock->tables[i].api->symbol_count; j++)
            found |=
                match_call(text_string(&name), mock->tables[i].api->symbols[j].name, &variables);
    text_free(&name);
    strings_free(&variables);
    return found;
}

size_t pgpu_mock_count(pgpu_mock *mock, const char *pattern)
{
    struct strings forms = {0};
    size_t count = 0;
    os_lock(&mock->mutex);
    calls_refuse_check(mock, 0, &mock->problems);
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
        while (form < forms.count && !match_call(forms.items[form], call, &mock->variables))
            form++;
        count += form < forms.count;
        match_forget(&mock->variables, bound);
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
    calls_refuse_check(mock, how, &mock->problems);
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
