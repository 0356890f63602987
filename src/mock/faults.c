/* Calls that fail, or are missing, because a test asks for it. */
#include <string.h>

#include "mock/checks.h"
#include "mock/queue.h"

/* Whether the call destroys an object or pops a context. A fault that names no function skips such
 * calls, since a caller cannot recover from their failure. */
static bool is_cleanup(const struct trace_line *line)
{
    const char *name = line->symbol->name;
    return line->gone || strstr(name, "Release") || strstr(name, "Pop");
}

static bool is_wait(const struct trace_line *line)
{
    const char *name = line->symbol->name;
    return strstr(name, "Synchronize") || strstr(name, "Finish") || strstr(name, "WaitFor");
}

static bool fault_fires(struct fault *fault, const struct trace_line *line)
{
    pgpu_mock_fault *given = &fault->given;
    if (given->nth == 0)
        return false;
    const bool matches = fault->symbol
                             ? line->symbol == fault->symbol
                             : line->symbol->need != NEED_HOUSEKEEPING && !is_cleanup(line);
    if (!matches || --given->nth > 0)
        return false;
    given->nth = given->for_good != 0;
    fault->fired = true;
    return true;
}

int fault_inject(void *user, const struct trace_line *line)
{
    pgpu_mock *mock = user;
    const bool injected = fault_fires(&mock->injected, line);
    const bool asked = fault_fires(&mock->fault, line);
    if (!injected && !asked)
        return 0;
    mock->faulted = true;
    if (injected && mock->injected_call.size == 0)
        text_append_string(&mock->injected_call, text_string(&line->text));
    /* A wait that is made to fail still runs the pending work, which may use memory that the caller
     * is about to free. */
    for (int device = 0; is_wait(line) && !mock->hang && device < mock->device_count; device++)
        queue_run_device(mock, device);
    return asked && mock->fault.given.code
               ? mock->fault.given.code
               : mock->profile.family->out_of_memory[line->tracer == &mock->tracers[1]];
}

/* Finds a function in the runtime's or the compiler's table. The mutex must be held. */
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
    pgpu_mock_fault *given = &mock->fault.given;
    os_function **entry;
    os_lock(&mock->mutex);
    const bool fired = mock->fault.fired;
    mock->fault.fired = false;
    if (!MOCK_READ_SIZED(pgpu_mock_fault, fault, given))
        mock_problem(mock, "a fault was not made with PGPU_MOCK_FAULT");
    else if (fault && given->nth == 0)
        given->nth = 1;
    mock->fault.symbol = given->call ? find_symbol(mock, given->call, &entry) : NULL;
    if (given->call && !mock->fault.symbol)
        given->nth = 0;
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
