/* Making a mock, and what happens around each of its calls: locking, faults and reports. */
#include "mock/mock.h"

#include <stdlib.h>
#include <string.h>

int mock_misuse(pgpu_mock *mock, int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_separate(&mock->misuse, "; ");
    text_append_list(&mock->misuse, format, arguments);
    va_end(arguments);
    return code;
}

void mock_problem(pgpu_mock *mock, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&mock->problems, format, arguments);
    text_append(&mock->problems, "\n");
    va_end(arguments);
}

const char *mock_lend(pgpu_mock *mock, struct text *text)
{
    size_t before = mock->lent.count;
    if (!text->failed)
        strings_add(&mock->lent, "%s", text_string(text));
    text_free(text);
    return mock->lent.count > before ? mock->lent.items[before] : "the mock is out of memory\n";
}

bool mock_read_sized(const void *given, void *own, size_t size)
{
    uint32_t given_size = 0;
    memset(own, 0, size);
    if (!given)
        return true;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size || given_size > size)
        return false;
    memcpy(own, given, given_size);
    return true;
}

/* A caller can do nothing about a failure to destroy, or to put a context back. */
static bool cleans_up(const struct trace_line *line)
{
    const char *name = line->symbol->name;
    return line->gone || strstr(name, "Release") || strstr(name, "Pop");
}

static int inject_fault(pgpu_mock *mock, const struct trace_line *line)
{
    pgpu_mock_fault *fault = &mock->fault;
    bool matches = mock->fault_symbol ? line->symbol == mock->fault_symbol
                                      : !cleans_up(line) && line->symbol->need != NEED_HOUSEKEEPING;
    if (fault->nth == 0 || !matches || --fault->nth > 0)
        return 0;
    fault->nth = fault->for_good != 0;
    mock->fault_fired = true;
    return fault->code ? fault->code
                       : mock->profile.family->out_of_memory[line->tracer == &mock->tracers[1]];
}

static int before_call(void *user, const struct trace_line *line)
{
    pgpu_mock *mock = user;
    os_lock(&mock->mutex);
    return inject_fault(mock, line);
}

static void after_call(void *user, const struct trace_line *line)
{
    pgpu_mock *mock = user;
    const char *call = text_string(&line->text);
    mock->totals.calls++;
    calls_add(mock, line);
    for (struct object *made = mock->objects; made && !made->made_by; made = made->next)
        made->made_by = string_copy(call);
    if (mock->misuse.size > 0)
        mock_problem(mock, "%s: %s", call, mock->misuse.data);
    text_free(&mock->misuse);
    os_unlock(&mock->mutex);
}

static const struct table *set_up_table(pgpu_mock *mock, size_t index, const struct api *api,
                                        void (*fill)(struct table *))
{
    struct table *table = &mock->tables[index];
    *table = (struct table){.api = api, .self = mock};
    fill(table);
    for (size_t i = 0; i < api->symbol_count; i++)
        if (!symbol_exists(&api->symbols[i]))
            table->entries[i] = NULL;
    tracer_init(&mock->tracers[index], table,
                (struct trace_observer){before_call, after_call, mock});
    return &mock->tracers[index].table;
}

pgpu_mock *pgpu_mock_create(const pgpu_mock_options *options)
{
    pgpu_mock_options chosen;
    struct profile profile;
    if (!mock_read_sized(options, &chosen, sizeof chosen) || !profile_make(&chosen, &profile) ||
        chosen.device_count > MOST_DEVICES || (chosen.flags & ~(uint32_t)PGPU_MOCK_REAL_COMPILER))
        return NULL;
    pgpu_mock *mock = calloc(1, sizeof *mock);
    if (!mock)
        return NULL;
    os_mutex_init(&mock->mutex);
    mock->profile = profile;
    mock->device_count = chosen.device_count > 0 ? (int)chosen.device_count : 1;
    mock->queue_end = &mock->queue;

    const struct family *family = profile.family;
    mock->driver = (pgpu_driver){.stamp = DRIVER_STAMP, .backend = family->backend};
    mock->driver.runtime = set_up_table(mock, 0, family->runtime_api, family->fill_runtime);
    if (family->compiler_api && !(chosen.flags & PGPU_MOCK_REAL_COMPILER))
        mock->driver.compiler = set_up_table(mock, 1, family->compiler_api, family->fill_compiler);
    return mock;
}

void pgpu_mock_release(pgpu_mock *mock)
{
    if (!mock)
        return;
    queue_free(mock);
    objects_free(mock);
    definitions_free(mock);
    calls_clear(mock);
    for (struct thread_state *next; mock->threads; mock->threads = next) {
        next = mock->threads->next;
        free(mock->threads);
    }
    for (size_t i = 0; i < COUNT(mock->tracers); i++)
        if (mock->tracers[i].inner)
            tracer_destroy(&mock->tracers[i]);
    strings_free(&mock->lent);
    strings_free(&mock->variables);
    text_free(&mock->problems);
    os_mutex_destroy(&mock->mutex);
    free(mock);
}

const pgpu_driver *pgpu_mock_driver(pgpu_mock *mock)
{
    return &mock->driver;
}

const pgpu_mock_totals *pgpu_mock_get_totals(pgpu_mock *mock)
{
    return &mock->totals;
}

const char *pgpu_mock_verify(pgpu_mock *mock)
{
    os_lock(&mock->mutex);
    struct text report = {.failed = mock->problems.failed};
    text_append(&report, "%s", text_string(&mock->problems));
    objects_report_leaks(mock, &report);
    for (const struct thread_state *thread = mock->threads; thread; thread = thread->next)
        if (thread->depth > 0)
            text_append(&report, "a context was pushed and never popped\n");
    const char *result = report.size > 0 || report.failed ? mock_lend(mock, &report) : NULL;
    text_free(&report);
    os_unlock(&mock->mutex);
    return result;
}

/* Finds a function in either table. The mutex must be held. */
static const struct symbol *find_symbol(pgpu_mock *mock, const char *name, os_function ***entry)
{
    for (size_t i = 0; i < COUNT(mock->tracers) && mock->tracers[i].inner; i++) {
        struct table *table = &mock->tracers[i].table;
        for (size_t j = 0; j < table->api->symbol_count; j++) {
            const struct symbol *symbol = &table->api->symbols[j];
            *entry = &table->entries[j];
            if (symbol_exists(symbol) && strcmp(symbol->name, name) == 0)
                return symbol;
        }
    }
    mock_problem(mock, "the test names '%s', which this driver does not have", name);
    return NULL;
}

bool pgpu_mock_fail(pgpu_mock *mock, const pgpu_mock_fault *fault)
{
    os_function **entry;
    os_lock(&mock->mutex);
    bool fired = mock->fault_fired;
    mock->fault_fired = false;
    if (!mock_read_sized(fault, &mock->fault, sizeof mock->fault))
        mock_problem(mock, "a fault was not made with PGPU_MOCK_FAULT");
    else if (fault && mock->fault.nth == 0)
        mock->fault.nth = 1;
    mock->fault_symbol = mock->fault.call ? find_symbol(mock, mock->fault.call, &entry) : NULL;
    if (mock->fault.call && !mock->fault_symbol)
        mock->fault.nth = 0;
    os_unlock(&mock->mutex);
    return fired;
}

void pgpu_mock_remove_symbol(pgpu_mock *mock, const char *call)
{
    os_function **entry;
    os_lock(&mock->mutex);
    if (find_symbol(mock, call, &entry))
        *entry = NULL;
    os_unlock(&mock->mutex);
}
