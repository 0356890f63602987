/* Turning a driver's result code into a status and an error record. */
#ifndef DRIVER_RESULTS_H
#define DRIVER_RESULTS_H

#include "base/error.h"
#include "driver/table.h"

/* Calls a function and gives a pgpu_status, recording any failure. */
#define TABLE_TRY(table, slot, ...) \
    table_check((table), slot##_index, TABLE_CALL((table), slot, __VA_ARGS__))

pgpu_status table_fail(const struct table *table, size_t index, int code);

static inline pgpu_status table_check(const struct table *table, size_t index, int code)
{
    if (code == 0)
        return PGPU_OK;
    pgpu_status status = table_fail(table, index, code);
    return status != PGPU_OK ? status : PGPU_DRIVER_ERROR;
}

#endif
