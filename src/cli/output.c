/* Diagnostics, and JSON on standard output. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

void show_error(const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "polygpu: %s\n", message);
}

void print_log(const char *log)
{
    if (*log)
        fprintf(stderr, "%s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
}

void complain_of_library(void)
{
    /* The log of a wrong name is about polygpu's own lines, and the message has its first error. */
    if (pgpu_last_error()->status != PGPU_NOT_FOUND)
        print_log(pgpu_last_error()->log);
    show_error("%s", pgpu_last_error()->message);
}

void *must(void *allocation)
{
    if (!allocation) {
        show_error("out of memory");
        exit(FAILED);
    }
    return allocation;
}

json_t *json_figure(int64_t figure)
{
    return figure == PGPU_UNKNOWN ? json_null() : json_integer(figure);
}

void end_at_once(void)
{
    fflush(NULL);
    os_exit_at_once(FAILED);
}

outcome print_json(json_t *document)
{
    int result = json_dumpf(must(document), stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    json_decref(document);
    putchar('\n');
    return result == 0 ? DONE : FAILURE("cannot write to standard output");
}
