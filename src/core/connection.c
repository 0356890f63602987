/* A connection joins a backend to its driver. Only this file knows how a mock and a simulator
 * differ from a real driver; the rest of the library asks here what a driver can do. */
#include <stdio.h>
#include <string.h>

#include "core/core.h"
#include "driver/loader.h"
#include "driver/trace_file.h"

static const struct simulation *simulation_of(const struct connection *connection)
{
    return connection->driver ? connection->driver->simulation : NULL;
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
    if (!driver->simulation)
        return PGPU_OK;
    connection->substitute_compiler = driver->simulation->compiler_version;
    if (*driver->simulation->unavailable_reason)
        return FAIL(PGPU_NO_DRIVER, "the simulator cannot run: %s",
                    driver->simulation->unavailable_reason);
    return PGPU_OK;
}

bool connection_is_plain(const struct connection *connection)
{
    return !connection->driver && !os_getenv("POLYGPU_TRACE");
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

void connection_close(const struct connection *connection)
{
    if (connection->own_driver)
        connection->release_driver(connection->own_driver);
}

bool connection_has_drop_in(const struct connection *connection)
{
    return connection->runtime && connection->runtime->path &&
           loader_is_drop_in(connection->runtime->path);
}

struct defaults connection_defaults(const struct connection *connection)
{
    const bool is_mock = connection->driver || connection_has_drop_in(connection);
    /* No test can watch the calls of a simulator that was opened by its name. */
    return (struct defaults){.optimises = !is_mock && connection_is_plain(connection),
                             .restores = !is_mock || connection->release_driver};
}

pgpu_status connection_describe_compiler(const struct connection *connection,
                                         struct backend_report *report)
{
    const struct simulation *simulation = simulation_of(connection);
    if (!simulation || !report)
        return OPTIONAL_SLOT(connection->backend->vtable, describe_compiler, PGPU_OK, connection,
                             report);
    text_append(&report->compiler, "%s", simulation->compiler);
    text_append(&report->compiler_version, "%s", simulation->compiler_version);
    return PGPU_OK;
}

pgpu_status connection_explain_fault(const struct connection *connection, pgpu_status status)
{
    char fault[FAULT_CAPACITY] = "";
    if (status != PGPU_OK && simulation_of(connection))
        simulation_of(connection)->describe_fault(connection->driver->self, fault, sizeof fault);
    return *fault ? error_explain(status, "%s", fault) : status;
}

bool connection_stop_kernel(const struct connection *connection)
{
    return simulation_of(connection) && simulation_of(connection)->stop(connection->driver->self);
}

const pgpu_report *connection_get_report(const struct connection *connection, size_t index)
{
    const struct simulation *simulation = simulation_of(connection);
    return simulation ? simulation->get_report(connection->driver->self, index) : NULL;
}

void connection_set_views(const struct connection *connection, const struct view *views,
                          size_t count)
{
    if (simulation_of(connection))
        simulation_of(connection)->set_views(views, count);
}
