/* Choosing a device from a spec such as "auto" or "cuda:1". */
#include <stdlib.h>
#include <string.h>

#include "open/open.h"

/* A device index that means: choose by this process's local rank. */
#define LOCAL SIZE_MAX

static bool read_number(const char *digits, size_t *number)
{
    const size_t count = strspn(digits, "0123456789");
    *number = strtoul(digits, NULL, 10);
    return count > 0 && count <= 9 && digits[count] == '\0';
}

/* Slurm's variable comes last, since an MPI launcher inside a Slurm job leaves it unchanged. */
static pgpu_status read_local_rank(size_t *rank)
{
    const char *const *name =
        PGPU_LIST("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK",
                  "PALS_LOCAL_RANKID", "SLURM_LOCALID");
    *rank = 0;
    while (*name && !os_getenv(*name))
        name++;
    if (*name && !read_number(os_getenv(*name), rank))
        return FAIL(PGPU_BAD_ARGUMENT, "%s=%s is not a rank", *name, os_getenv(*name));
    return PGPU_OK;
}

/* Assigns ranks round-robin to the GPUs, which are listed first; with no GPU, to all devices. */
static pgpu_status choose_local(const struct connection *connection, size_t count, size_t *index)
{
    pgpu_device_info info;
    size_t gpus = 0;
    TRY(read_local_rank(index));
    for (; gpus < count; gpus++) {
        TRY(connection_describe_device(connection, gpus, &info));
        if (!(info.features & PGPU_FEATURE_GPU))
            break;
    }
    *index %= gpus > 0 ? gpus : count; /* NOLINT(*DivideZero): a connection has a device */
    return PGPU_OK;
}

static pgpu_status start_driver(struct connection *connection, size_t *count)
{
    struct text notes = {0};
    const pgpu_status status = connection->backend->vtable->connect(connection, count, &notes);
    text_free(&notes);
    return status;
}

static bool needs_translator(const struct backend *backend, pgpu_language language)
{
    return language != PGPU_LANGUAGE_DEFAULT && backend_rank(backend, language) < 0;
}

pgpu_status check_compiler(const struct connection *connection, const pgpu_device_info *info,
                           pgpu_language language)
{
    if (!needs_translator(connection->backend, language))
        return connection_describe_compiler(connection, NULL);
    TRY(device_check_spirv(info));
    return connection_describe_compiler(
        &(struct connection){.backend = connection->backend->translator}, NULL);
}

/* Opens a device for "auto", if it can run what the options name. */
static pgpu_status open_if_able(struct connection *connection, size_t index,
                                const pgpu_device_options *options, pgpu_device **device)
{
    pgpu_device_info info = {0};
    if (!options->bundle && needs_translator(connection->backend, options->language))
        TRY(connection_describe_device(connection, index, &info));
    TRY(options->bundle ? PGPU_OK : check_compiler(connection, &info, options->language));
    TRY(device_create(connection, index, options, device));
    const pgpu_status status = options->bundle ? bundle_check(options->bundle, *device) : PGPU_OK;
    if (status != PGPU_OK) {
        pgpu_device_release(*device);
        *device = NULL;
    }
    return status;
}

/* OpenCL's devices differ in whether they take SPIR-V. */
static pgpu_status open_first_able(struct connection *connection, size_t count,
                                   const pgpu_device_options *options, pgpu_device **device)
{
    pgpu_status status = open_if_able(connection, 0, options, device);
    for (size_t i = 1; i < count && status == PGPU_UNSUPPORTED && connection->backend->translator;
         i++)
        status = open_if_able(connection, i, options, device);
    return status;
}

static pgpu_status open_connected(struct connection *connection, size_t index,
                                  const pgpu_device_options *options, bool automatic,
                                  pgpu_device **device)
{
    const struct backend *backend = connection->backend;
    if (options->language != PGPU_LANGUAGE_DEFAULT &&
        !backend_for_language(backend, options->language))
        return FAIL(PGPU_UNSUPPORTED, "the %s backend cannot compile %s source", backend->name,
                    language_name(options->language));

    size_t count = 0;
    TRY(start_driver(connection, &count));
    if (automatic)
        return open_first_able(connection, count, options, device);
    if (index == LOCAL)
        TRY(choose_local(connection, count, &index));
    if (index >= count)
        return FAIL(PGPU_NO_DEVICE, "there is no device %s:%zu; the last is %s:%zu", backend->name,
                    index, backend->name, count - 1);
    return device_create(connection, index, options, device);
}

static pgpu_status open_index(const struct backend *backend, size_t index,
                              const pgpu_device_options *options, bool automatic,
                              pgpu_device **device)
{
    struct connection connection;
    TRY(connection_init(&connection, backend, options->driver));
    return open_connected(&connection, index, options, automatic, device);
}

static pgpu_status open_simulator(size_t index, const pgpu_device_options *options,
                                  pgpu_device **device)
{
    if (options->driver)
        return FAIL(PGPU_BAD_ARGUMENT, "%s has a driver of its own; to give one, open 'auto'",
                    simulator_name(index));
    struct connection connection;
    pgpu_status status = simulator_connect(index, &connection);
    void *driver = connection.own_driver;
    /* The device owns the driver only once it is open, so a failed open cannot release it twice. */
    connection.own_driver = NULL;
    if (status == PGPU_OK)
        status = open_connected(&connection, 0, options, false, device);
    *(status == PGPU_OK ? &(*device)->connection.own_driver : &connection.own_driver) = driver;
    connection_close(&connection);
    return status;
}

static pgpu_status open_named(const char *spec, const pgpu_device_options *options,
                              pgpu_device **device)
{
    size_t length = strcspn(spec, ":");
    const size_t simulator = simulator_find(spec, length);
    if (simulator_name(simulator) && spec[length] != '\0')
        return FAIL(PGPU_BAD_ARGUMENT, "the device '%s' takes no number: each open makes a new one",
                    spec);
    if (simulator_name(simulator))
        return open_simulator(simulator, options, device);
    const struct backend *backend;
    const pgpu_status status = backend_find(spec, length, &backend);
    if (status == PGPU_BAD_ARGUMENT)
        return error_explain(status, "the device '%s' is not 'auto', BACKEND or BACKEND:N", spec);
    TRY(status);
    size_t index = 0;
    const char *rest = spec + length + (spec[length] == ':');
    if (string_is_word(rest, strlen(rest), "local"))
        index = LOCAL;
    else if (spec[length] == ':' && !read_number(rest, &index))
        return FAIL(PGPU_BAD_ARGUMENT, "the device '%s' needs a number or 'local' after the colon",
                    spec);
    return open_index(backend, index, options, false, device);
}

static pgpu_status open_best(const pgpu_device_options *options, pgpu_device **device)
{
    struct saved_error earlier;
    struct text reasons = {0};
    pgpu_status status = PGPU_NO_DEVICE;
    error_save(&earlier);
    for (size_t i = 0; backend_at(i) && status != PGPU_OK; i++) {
        status = open_index(backend_at(i), 0, options, true, device);
        if (status == PGPU_FORKED || status == PGPU_OUT_OF_MEMORY || status == PGPU_FILE_ERROR ||
            status == PGPU_BAD_ARGUMENT)
            goto done;
        if (status != PGPU_OK)
            text_append(&reasons, "\n%s: %s", backend_at(i)->name, pgpu_last_error()->message);
    }
    if (status != PGPU_OK)
        status =
            FAIL(PGPU_NO_DEVICE, "no device was found%s%s", text_string(&reasons),
                 options->language == PGPU_LANGUAGE_OPENCL
                     ? ""
                     : "\nwith no GPU, the devices sim-cuda and sim-hip run kernels on the CPU");
done:
    text_free(&reasons);
    return error_restore_unless(status, &earlier);
}

static bool is_auto(const char *spec)
{
    return !spec || string_is_word(spec, strlen(spec), "auto");
}

pgpu_status pgpu_device_open(const char *spec, const pgpu_device_options *options,
                             pgpu_device **device)
{
    REQUIRE_OUTPUT(device);
    pgpu_device_options chosen;
    TRY(OPTIONS_READ(pgpu_device_options, options, &chosen));
    TRY(options_check_reserved(chosen.reserved));
    TRY(language_check(chosen.language));
    if (!is_auto(spec))
        return open_named(spec, &chosen, device);
    /* A test that hands in a driver means that driver, whatever the environment says. */
    if (chosen.driver)
        return open_named(chosen.driver->backend, &chosen, device);
    const char *setting = os_getenv("POLYGPU_DEVICE");
    if (is_auto(setting))
        return open_best(&chosen, device);
    return error_explain(open_named(setting, &chosen, device), "POLYGPU_DEVICE=%s", setting);
}

pgpu_status pgpu_device_adopt(const char *backend, void *context, void *id,
                              const pgpu_device_options *options, pgpu_device **device)
{
    REQUIRE_OUTPUT(device);
    REQUIRE(backend);
    REQUIRE(context);
    pgpu_device_options chosen;
    const struct backend *found;
    struct connection connection;
    size_t count;
    size_t index;
    TRY(OPTIONS_READ(pgpu_device_options, options, &chosen));
    TRY(options_check_reserved(chosen.reserved));
    TRY(backend_find(backend, strlen(backend), &found));
    TRY(connection_init(&connection, found, chosen.driver));
    TRY(start_driver(&connection, &count));
    connection.foreign_context = context;
    if (!found->vtable->find_in_context)
        return FAIL(
            PGPU_UNSUPPORTED,
            "the %s backend always shares the primary context; open the device by its number",
            found->name);
    TRY(found->vtable->find_in_context(&connection, id, &index));
    return device_create(&connection, index, &chosen, device);
}
