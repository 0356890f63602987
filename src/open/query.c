/* Reporting the libraries, compiler and devices that a backend finds on this machine. */
#include <stdlib.h>
#include <string.h>

#include "open/open.h"

struct query {
    pgpu_backend_info info;
    struct backend_report report;
    struct text reason, compiler_reason;
    pgpu_device_info *devices;
    const pgpu_device_info **pointers;
};

/* Appends a failure's message to `reason` and returns PGPU_OK. Only running out of memory stays a
 * failure. */
static pgpu_status keep_as_reason(pgpu_status status, struct text *reason)
{
    if (status == PGPU_OK || status == PGPU_OUT_OF_MEMORY)
        return status;
    text_separate(reason, "\n");
    text_append(reason, "%s", pgpu_last_error()->message);
    return PGPU_OK;
}

static pgpu_status describe_libraries(struct query *query, struct connection *connection,
                                      size_t *count)
{
    const struct vtable *vtable = connection->backend->vtable;
    struct backend_report *report = &query->report;
    TRY(keep_as_reason(vtable->connect(connection, count, &query->reason), &query->reason));
    const struct connection translator = {.backend = connection->backend->translator};
    TRY(keep_as_reason(
        connection_describe_compiler(translator.backend ? &translator : connection, report),
        &query->compiler_reason));
    if (connection->runtime)
        vtable->describe_runtime(connection, report);
    return PGPU_OK;
}

static pgpu_status fill_info(struct query *query, struct connection *connection)
{
    pgpu_backend_info *info = &query->info;
    size_t count = 0;
    if (connection->backend && query->reason.size == 0)
        TRY(describe_libraries(query, connection, &count));

    query->devices = calloc(count + 1, sizeof *query->devices);
    query->pointers = calloc(count + 1, sizeof(const pgpu_device_info *));
    if (!query->devices || !query->pointers)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < count; i++) {
        pgpu_status status = connection_describe_device(connection, i, &query->devices[i]);
        TRY(keep_as_reason(error_explain(status, "%s", query->devices[i].spec), &query->reason));
        if (status == PGPU_OK)
            query->pointers[info->device_count++] = &query->devices[i];
    }

    const struct backend_report *report = &query->report;
    if (query->reason.failed || query->compiler_reason.failed || report->version.failed ||
        report->compiler.failed || report->compiler_version.failed || report->targets.failed)
        return FAIL_HOST_MEMORY();
    info->reason = text_string(&query->reason);
    info->library =
        connection->runtime && connection->runtime->path ? connection->runtime->path : "";
    info->version = text_string(&report->version);
    info->compiler = text_string(&report->compiler);
    info->compiler_version = text_string(&report->compiler_version);
    info->compiler_reason = text_string(&query->compiler_reason);
    info->devices = query->pointers;
    info->targets = (const char *const *)report->targets.items;
    info->target_count = report->targets.count;
    info->available = info->device_count > 0;
    return PGPU_OK;
}

pgpu_status pgpu_backend_query(const char *name, const pgpu_driver *driver,
                               pgpu_backend_info **info)
{
    REQUIRE_OUTPUT(info);
    REQUIRE(name);
    const size_t simulator = simulator_find(name, strlen(name));
    const char *known = backend_known_name(name, strlen(name));
    bool is_built = false;
    for (size_t i = 0; backend_at(i); i++)
        is_built |= known && strcmp(backend_at(i)->name, known) == 0;
    struct connection connection = {0};
    const struct backend *backend = NULL;
    if (!simulator_name(simulator) && (!known || is_built)) {
        TRY(backend_find(name, strlen(name), &backend));
        TRY(connection_init(&connection, backend, driver));
    }
    struct query *query = calloc(1, sizeof *query);
    if (!query)
        return FAIL_HOST_MEMORY();

    struct saved_error earlier;
    error_save(&earlier);
    pgpu_status status = PGPU_OK;
    query->info.name = known ? known : simulator_name(simulator);
    if (!connection.backend)
        status = keep_as_reason(known ? backend_find(name, strlen(name), &backend)
                                      : simulator_connect(simulator, &connection),
                                &query->reason);
    if (status == PGPU_OK)
        status = query->reason.failed ? FAIL_HOST_MEMORY() : fill_info(query, &connection);
    connection_close(&connection);
    status = error_restore_unless(status, &earlier);
    if (status == PGPU_OK)
        *info = &query->info;
    else
        pgpu_backend_info_release(&query->info);
    return status;
}

void pgpu_backend_info_release(pgpu_backend_info *info)
{
    struct query *query = (struct query *)info;
    if (!query)
        return;
    backend_report_clear(&query->report);
    text_free(&query->reason);
    text_free(&query->compiler_reason);
    free(query->devices);
    free(query->pointers);
    free(query);
}
