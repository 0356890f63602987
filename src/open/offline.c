/* Compiling for a named architecture, with no device. */
#include <stdlib.h>

#include "open/open.h"

/* What has the targets for the index-th backend's devices. NULL past the last. */
static const struct backend *compiler_at(size_t index)
{
    const struct backend *backend = backend_at(index);
    return backend && backend->translator ? backend->translator : backend;
}

pgpu_status backend_of_target(const char *target, const struct backend **backend)
{
    for (size_t i = 0; (*backend = compiler_at(i)); i++)
        if (string_starts_with(target, (*backend)->target_prefix))
            return PGPU_OK;

    struct text known = {0};
    for (size_t i = 0; backend_at(i); i++) {
        const struct backend *candidate = compiler_at(i);
        struct connection connection = {.backend = candidate};
        struct backend_report report = {0};
        error_mute();
        (void)connection_describe_compiler(&connection, &report);
        error_unmute();
        text_append(&known, "\n  %s: ", candidate->name);
        strings_join(&report.targets, ", ", &known);
        if (report.targets.count == 0)
            text_append(&known, "%s..., once its compiler is installed", candidate->target_prefix);
        backend_report_clear(&report);
    }
    pgpu_status status = FAIL(PGPU_UNSUPPORTED, "there is no target '%s'; the known ones are:%s",
                              target, text_string(&known));
    text_free(&known);
    return status;
}

pgpu_status pgpu_compile_offline(const char *target, const pgpu_driver *driver,
                                 const pgpu_compile_options *options, pgpu_artifact **artifact)
{
    REQUIRE_OUTPUT(artifact);
    REQUIRE(target);
    REQUIRE(options);
    const struct backend *backend;
    struct connection connection;
    pgpu_compile_options chosen;
    TRY(request_read_options(options, &chosen));
    TRY(backend_of_target(target, &backend));
    TRY(connection_init(&connection, backend, driver));
    pgpu_artifact *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    pgpu_status status =
        artifact_compile(&(struct target){&connection, NULL, target}, &chosen, made);
    if (status == PGPU_OK)
        *artifact = made;
    else
        pgpu_artifact_release(made);
    return status;
}
