/* Creating and releasing a device, and recording that it was lost. */
#include <stdio.h>
#include <stdlib.h>

#include "device/devices.h"

static pgpu_status read_flags(pgpu_device *device, uint32_t flags)
{
    device->defaults = connection_defaults(&device->connection);
    TRY(options_check_flags(flags, PGPU_DEVICE_POOL | PGPU_DEVICE_NO_POOL | PGPU_DEVICE_STAGING |
                                       PGPU_DEVICE_NO_STAGING));
    TRY(OPTIONS_SWITCH(flags, PGPU_DEVICE_POOL, PGPU_DEVICE_NO_POOL, device->defaults.optimises,
                       &device->pools));
    /* A simulator, a CPU under a host's sanitizer and compute-sanitizer all look for overruns. */
    device->pools_exactly = !(device->info.features & PGPU_FEATURE_GPU) ||
                            os_getenv("NV_SANITIZER_INJECTION_PORT_BASE");
    device->always_stages = flags & PGPU_DEVICE_STAGING;
    return OPTIONS_SWITCH(flags, PGPU_DEVICE_STAGING, PGPU_DEVICE_NO_STAGING,
                          device->defaults.optimises && (device->info.features & PGPU_FEATURE_GPU),
                          &device->stages);
}

static pgpu_status start(pgpu_device *device, size_t index, uint32_t flags)
{
    TRY(connection_describe_device(&device->connection, index, &device->info));
    TRY(read_flags(device, flags));
    TRY(device->vtable->open(device, index));
    TRY(device->vtable->stream_create(&device->stream));
    return device->stages && device->connection.backend->times_every_command
               ? device->vtable->stream_create(&device->shortcut)
               : PGPU_OK;
}

pgpu_status device_create(const struct connection *connection, size_t index,
                          const pgpu_device_options *options, pgpu_device **device)
{
    const struct vtable *vtable = connection->backend->vtable;
    pgpu_device *made = calloc(1, sizeof *made);
    void *native = calloc(1, vtable->state_size);
    if (!made || !native) {
        free(made);
        free(native);
        return FAIL_HOST_MEMORY();
    }
    made->references = 1;
    made->vtable = vtable;
    made->connection = *connection;
    made->generation = os_process_generation();
    made->stream.device = made;
    made->shortcut = (pgpu_stream){.device = made, .is_untimed = true};
    made->native = native;
    os_mutex_init(&made->loss_mutex);
    os_mutex_init(&made->streams_mutex);
    os_mutex_init(&made->memory_mutex);
    os_mutex_init(&made->staging_mutex);
    made->gate.word.device = made;

    pgpu_status status = start(made, index, options->flags);
    made->is_interrupted = options->is_interrupted;
    made->user = options->user;
    if (status == PGPU_OK)
        *device = made;
    else
        pgpu_device_release(made);
    return status;
}

pgpu_device *device_retain(pgpu_device *device)
{
    retain(&device->references);
    return device;
}

void device_defer_release(pgpu_device *device, struct deferred_release *deferred)
{
    deferred->next = device->deferred_releases;
    while (!atomic_compare_exchange_weak(&device->deferred_releases, &deferred->next, deferred))
        continue;
}

void device_run_deferred_releases(pgpu_device *device)
{
    for (struct deferred_release *deferred = atomic_exchange(&device->deferred_releases, NULL),
                                 *next;
         deferred; deferred = next) {
        next = deferred->next;
        deferred->release(deferred);
    }
}

void pgpu_device_release(pgpu_device *device)
{
    /* Deferred releases hold references to the device, so they cannot wait for the last one. */
    if (device && device->deferred_releases)
        device_run_deferred_releases(device);
    if (!device || !drop_reference(&device->references))
        return;
    if (device_is_in_this_process(device))
        memory_trim(device);
    if (device->gate.word.native_data)
        device_drain(device);
    BACKEND_DESTROY(device, host_destroy, &device->gate.word);
    BACKEND_DESTROY(device, stream_destroy, &device->shortcut);
    BACKEND_DESTROY(device, stream_destroy, &device->stream);
    BACKEND_DESTROY(device, close, device);
    if (device_is_in_this_process(device))
        connection_close(&device->connection);
    os_mutex_destroy(&device->loss_mutex);
    os_mutex_destroy(&device->streams_mutex);
    os_mutex_destroy(&device->memory_mutex);
    os_mutex_destroy(&device->staging_mutex);
    free(device->native);
    free(device);
}

const pgpu_device_info *pgpu_device_get_info(const pgpu_device *device)
{
    return device ? &device->info : NULL;
}

pgpu_status device_require(const pgpu_device *device, uint64_t feature, const char *what)
{
    return device->info.features & feature ? PGPU_OK
                                           : FAIL(PGPU_UNSUPPORTED, "%s (%s) has no %s",
                                                  device->info.spec, device->info.name, what);
}

void device_record_foreign(const pgpu_device *device, const char *what, const pgpu_device *owner)
{
    if (strcmp(owner->info.spec, device->info.spec) == 0)
        error_record(PGPU_BAD_ARGUMENT, "the %s belongs to another handle of %s", what,
                     device->info.spec);
    else
        error_record(PGPU_BAD_ARGUMENT, "the %s belongs to another device (%s) than %s", what,
                     owner->info.spec, device->info.spec);
}

void device_lose(pgpu_device *device)
{
    if (!device->lost)
        (void)connection_explain_fault(&device->connection, PGPU_DEVICE_LOST);
    os_lock(&device->loss_mutex);
    if (!device->lost) {
        device->loss = *pgpu_last_error();
        (void)snprintf(device->loss_message, sizeof device->loss_message, "%s",
                       device->loss.message);
        device->lost = true;
    }
    os_unlock(&device->loss_mutex);
}

const pgpu_report *pgpu_device_get_report(const pgpu_device *device, size_t index)
{
    return device ? connection_get_report(&device->connection, index) : NULL;
}

pgpu_status device_refuse(pgpu_device *device)
{
    if (!device_is_in_this_process(device))
        return FAIL(PGPU_FORKED,
                    "%s was opened before this process was forked, and cannot be used in the child",
                    device->info.spec);
    error_record(PGPU_DEVICE_LOST, "%s was lost earlier: %s", device->info.spec,
                 device->loss_message);
    error_set_call(device->loss.call, device->loss.native_code);
    return PGPU_DEVICE_LOST;
}
