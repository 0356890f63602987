/* The error record for a failed driver call. */
#include "driver/results.h"

#include "driver/cuhip_api.h"

pgpu_status table_fail(const struct table *table, size_t index, int code)
{
    const struct result *result = api_find_result(table->api, code);
    const char *call = table->api->symbols[index].name;
    pgpu_status status = result ? result->status : PGPU_DRIVER_ERROR;
    /* Nothing tells beforehand that a kernel needs a cooperative launch. */
    const bool has_trapped = table->api == &cuda_api && code == CUHIP_LAUNCH_FAILED;
    error_record(
        status, "%s failed with %s (%d)%s", call, result ? result->name : "an unlisted code", code,
        has_trapped ? "; a kernel has trapped, as grid.sync() does unless the launch is cooperative"
                    : "");
    error_set_call(call, code);
    return status;
}
