/* The error record for a failed driver call. */
#include "driver/results.h"

pgpu_status table_fail(const struct table *table, size_t index, int code)
{
    const struct result *result = api_find_result(table->api, code);
    const char *call = table->api->symbols[index].name;
    pgpu_status status = result ? result->status : PGPU_DRIVER_ERROR;
    error_record(status, "%s failed with %s (%d)", call, result ? result->name : "an unlisted code",
                 code);
    error_set_call(call, code);
    return status;
}
