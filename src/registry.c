/* The backends there are, and what each finds on this machine. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/trace_file.h"
#include "front.h"

/* In the order that "auto" tries them. */
#define BACKENDS(X) X(cuda) X(hip) X(opencl)

#define DECLARE(name) extern const struct backend name##_backend;
#define NAME(name) #name,
BACKENDS(DECLARE)

/* The build defines WITH_name as 1 or 0. */
#define IF_0(backend) NULL
#define IF_1(backend) backend
#define PASTE_IF(built) IF_##built
#define IF(built) PASTE_IF(built)
#define LIST(name) IF(WITH_##name)(&name##_backend),
static const struct backend *const backends[] = {BACKENDS(LIST)};
static const char *const names[] = {BACKENDS(NAME)};

const struct backend *backend_at(size_t index)
{
    for (size_t i = 0; i < COUNT(backends); i++)
        if (backends[i] && index-- == 0)
            return backends[i];
    return NULL;
}

const char *pgpu_system(void)
{
    return os_system();
}

const char *pgpu_backend_name(size_t index)
{
    return index < COUNT(names) ? names[index] : simulator_name(index - COUNT(names));
}

static size_t find_name(const char *name, size_t length)
{
    size_t index = 0;
    while (index < COUNT(names) && !string_is_word(name, length, names[index]))
        index++;
    return index;
}

pgpu_status backend_find(const char *name, size_t length, const struct backend **backend)
{
    const size_t index = find_name(name, length);
    *backend = index < COUNT(names) ? backends[index] : NULL;
    if (*backend)
        return PGPU_OK;
    if (index < COUNT(names))
        return FAIL(PGPU_NO_DRIVER, "the %s backend was left out of this build", names[index]);
#define SPELL(name) " " #name
    return FAIL(PGPU_BAD_ARGUMENT,
                "no backend is called '%.*s'; there are:" BACKENDS(SPELL) " sim-cuda sim-hip",
                (int)length, name);
}

int backend_rank(const struct backend *backend, pgpu_language language)
{
    for (int i = 0; backend->languages[i] != PGPU_LANGUAGE_DEFAULT; i++)
        if (backend->languages[i] == language)
            return i;
    return -1;
}

pgpu_status connection_init(struct connection *connection, const struct backend *backend,
                            const pgpu_driver *driver)
{
    *connection = (struct connection){.backend = backend};
    if (!driver)
        return PGPU_OK;
    if (strcmp(driver->stamp, DRIVER_STAMP) != 0)
        return FAIL(PGPU_BAD_ARGUMENT, "the driver was built for %s, and this is " DRIVER_STAMP,
                    driver->stamp);
    if (strcmp(driver->backend, backend->name) != 0)
        return FAIL(PGPU_NO_DRIVER, "the driver that was given is for %s, not %s", driver->backend,
                    backend->name);
    struct trace_observer observer;
    TRY(trace_file_open(&observer));
    if (observer.after)
        driver->share_trace(driver->self, &observer);
    connection->runtime = driver->runtime;
    connection->compiler = driver->compiler;
    connection->driver = driver;
    if (driver->simulation && *driver->simulation->obstacle)
        return FAIL(PGPU_NO_DRIVER, "the simulator cannot run: %s", driver->simulation->obstacle);
    return PGPU_OK;
}

bool connection_is_plain(const struct connection *connection)
{
    return !connection->driver && !os_setting("POLYGPU_TRACE");
}

pgpu_status connection_describe_device(const struct connection *connection, size_t index,
                                       pgpu_device_info *info)
{
    const struct backend *backend = connection->backend;
    *info = (pgpu_device_info){.backend = backend->name, .index = (int64_t)index};
    (void)snprintf(info->spec, sizeof info->spec, "%s:%zu", backend->name, index);
    TRY(backend->vtable->describe_device(connection, index, info));
    info->compiles_offline = backend->target_prefix && !simulation_of(connection);
    if (simulation_of(connection)) {
        (void)snprintf(info->spec, sizeof info->spec, "sim-%s", backend->name);
        info->features = (info->features & ~(uint64_t)PGPU_FEATURE_GPU) | PGPU_FEATURE_SIMULATED;
    }
    return PGPU_OK;
}

struct query {
    pgpu_backend_info info;
    struct backend_report report;
    struct text reason, compiler_reason;
    pgpu_device_info *devices;
    const pgpu_device_info **pointers;
};

/* Returns only a lack of memory as a failure; any other becomes the reason. */
static pgpu_status note(pgpu_status status, struct text *reason)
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
    const struct simulation *simulation = simulation_of(connection);
    struct backend_report *report = &query->report;
    TRY(note(vtable->connect(connection, count, &query->reason), &query->reason));
    if (simulation) {
        text_append(&report->compiler, "%s", simulation->compiler);
        text_append(&report->compiler_version, "%s", simulation->compiler_version);
    } else {
        TRY(note(vtable->describe_compiler(connection, report), &query->compiler_reason));
    }
    if (connection->runtime)
        vtable->describe_runtime(connection, report);
    return PGPU_OK;
}

static pgpu_status fill(struct query *query, struct connection *connection)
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
        TRY(note(error_explain(status, "%s", query->devices[i].spec), &query->reason));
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
    const size_t known = find_name(name, strlen(name));
    struct connection connection = {0};
    const struct backend *backend = NULL;
    if (!simulator_name(simulator) && (known == COUNT(names) || backends[known])) {
        TRY(backend_find(name, strlen(name), &backend));
        TRY(connection_init(&connection, backend, driver));
    }
    struct query *query = calloc(1, sizeof *query);
    if (!query)
        return FAIL_HOST_MEMORY();

    struct saved_error earlier;
    error_save(&earlier);
    pgpu_status status = PGPU_OK;
    query->info.name = known < COUNT(names) ? names[known] : simulator_name(simulator);
    if (!connection.backend)
        status = note(known < COUNT(names) ? backend_find(name, strlen(name), &backend)
                                           : simulator_connect(simulator, &connection),
                      &query->reason);
    if (status == PGPU_OK)
        status = query->reason.failed ? FAIL_HOST_MEMORY() : fill(query, &connection);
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
