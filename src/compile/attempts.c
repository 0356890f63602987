/* Runs the compiler, and runs it again in another mode where that may help. The plain mode comes
 * first, so that a source that needs nothing more is compiled once, and with no name added that
 * could clash with its own. */
#include <string.h>

#include "base/host_code.h"
#include "compile/compile.h"

static pgpu_status compile_in_mode(const struct target *target, struct compile_request *request,
                                   pgpu_artifact *artifact)
{
    return request->kernels[0] || request->is_unit ? compile_named(target, request, artifact)
                                                   : compile_unnamed(target, request, artifact);
}

/* The best outcome so far of compiling one source. The thread's error record goes with it. */
struct attempts {
    const struct target *target;
    struct compile_request *request;
    pgpu_artifact *artifact;
    pgpu_status status;
    struct text advice;
    bool lacks_compiler;
};

static bool repeats_first_error(const pgpu_artifact *earlier, const pgpu_artifact *later)
{
    struct text line = {0};
    diagnosis_append_first_error(text_string(&earlier->log), &line);
    const bool repeats = strstr(text_string(&later->log), text_string(&line)) != NULL;
    text_free(&line);
    return repeats;
}

/* A failure replaces the earlier one only if it got further, since what a mode adds may cause
 * errors of its own. */
static void retry(struct attempts *attempts, enum compile_mode mode)
{
    const struct target *target = attempts->target;
    struct saved_error earlier;
    pgpu_artifact artifact = {0};
    error_save(&earlier);
    pgpu_status status = request_set_mode(target->connection->backend, mode, attempts->request);
    if (status == PGPU_OK)
        status = compile_in_mode(target, attempts->request, &artifact);
    const bool is_absent = status == PGPU_NO_DRIVER && mode == MODE_WHOLE && !artifact.code;
    attempts->lacks_compiler |= is_absent;
    if (is_absent)
        text_append_string(&attempts->advice, pgpu_last_error()->message);
    const bool is_no_better =
        is_absent ||
        (status == PGPU_COMPILE_FAILED && mode != MODE_WHOLE &&
         (mode == MODE_SYSTEM_LIBRARY || repeats_first_error(attempts->artifact, &artifact)));
    (void)error_restore_unless(is_no_better ? PGPU_OK : status, &earlier);
    artifact_clear(is_no_better ? &artifact : attempts->artifact);
    if (!is_no_better) {
        *attempts->artifact = artifact;
        attempts->status = status;
    }
}

static enum cause cause_of(const struct attempts *attempts)
{
    return attempts->status == PGPU_COMPILE_FAILED
               ? diagnosis_find_cause(text_string(&attempts->artifact->log))
               : CAUSE_FINAL;
}

static bool has_host_code(const struct compile_request *request)
{
    const char *text;
    for (size_t i = 0; (text = snapshot_text_at(&request->snapshot, i)); i++)
        if (host_code_is_in(text))
            return true;
    return false;
}

/* Whether the first error is about a header of the host's library, such as <iostream>. */
static bool needs_host_header(const struct attempts *attempts)
{
    const enum cause cause = cause_of(attempts);
    if (cause != CAUSE_MISSING_HEADER)
        return cause == CAUSE_SYSTEM_HEADER;
    struct text line = {0};
    diagnosis_append_first_error(text_string(&attempts->artifact->log), &line);
    const char *error = log_find_error(text_string(&line));
    const bool is_hosts = error && (!strchr(error, '.') || strstr(error, "sys/") ||
                                    strstr(error, "unistd.h") || strstr(error, "time.h"));
    text_free(&line);
    return is_hosts;
}

static void try_full_compiler(struct attempts *attempts, bool is_whole)
{
    const struct compile_request *request = attempts->request;
    if (request->may_have_host_code)
        retry(attempts, MODE_WHOLE);
    if (attempts->status != PGPU_COMPILE_FAILED ||
        (request->may_have_host_code && !attempts->lacks_compiler))
        return;
    struct text absence = attempts->advice;
    attempts->advice = (struct text){0};
    attempts->lacks_compiler &= is_whole;
    if (is_whole)
        text_append(&attempts->advice,
                    "the file has host code, which only a full compiler takes: %s",
                    request->may_have_host_code
                        ? text_string(&absence)
                        : "set PGPU_COMPILE_HOST_CODE, or move the kernels to a file of their own");
    text_free(&absence);
}

static void try_other_modes(struct attempts *attempts)
{
    const struct compile_request *request = attempts->request;
    const struct connection *connection = attempts->target->connection;
    const bool is_native = request->language != PGPU_LANGUAGE_PORTABLE;
    const bool has_host = is_native && has_host_code(request);
    enum cause cause = cause_of(attempts);
    const bool may_lack_names =
        cause == CAUSE_OTHER || cause == CAUSE_UNKNOWN_NAME || cause == CAUSE_HOST_FUNCTION;
    /* The implicit mode would take a plain `main` for device code, so it comes second here. */
    if (has_host && request->may_have_host_code && may_lack_names) {
        try_full_compiler(attempts, true);
        if (attempts->lacks_compiler)
            retry(attempts, MODE_IMPLICIT);
        return;
    }
    if (may_lack_names)
        retry(attempts, MODE_IMPLICIT);
    /* The system's library has more than the supplied one, and the two cannot be mixed. */
    if (attempts->status == PGPU_COMPILE_FAILED &&
        (may_lack_names || cause == CAUSE_SYSTEM_HEADER) && !has_host &&
        request->snapshot.includes.any_missing && !connection->substitute_compiler &&
        connection->backend->finds_system_headers)
        retry(attempts, MODE_SYSTEM_LIBRARY);

    /* A plain mistake in a source that includes nothing from outside is one to any compiler. */
    cause = cause_of(attempts);
    if (is_native && cause != CAUSE_FINAL && cause != CAUSE_LIMIT &&
        (cause != CAUSE_OTHER || has_host || request->snapshot.includes.any_missing))
        try_full_compiler(attempts, has_host || needs_host_header(attempts));
}

static pgpu_status compile_source(const struct target *target, struct compile_request *request,
                                  bool *lacks_compiler, pgpu_artifact *artifact)
{
    const struct connection *connection = target->connection;
    struct attempts attempts = {.target = target, .request = request, .artifact = artifact};
    struct saved_error earlier;
    error_save(&earlier);
    attempts.status = compile_in_mode(target, request, artifact);
    /* A mock's compiler parses nothing, so it fails only where a test wants it to. */
    if (attempts.status == PGPU_COMPILE_FAILED &&
        connection->backend->vtable->identify_full_compiler &&
        (!connection->compiler || connection->substitute_compiler))
        try_other_modes(&attempts);
    const char *log = text_string(&artifact->log);
    pgpu_status status = attempts.status;
    if (status == PGPU_COMPILE_FAILED && *log && (pgpu_last_error()->call || log_find_error(log)))
        status = diagnosis_explain(request, log, text_string(&attempts.advice));
    if (status != PGPU_OK)
        error_set_log(log);
    *lacks_compiler = attempts.lacks_compiler && status != PGPU_OK;
    text_free(&attempts.advice);
    TRY(error_restore_unless(status, &earlier));
    return request->mode == MODE_PLAIN ? PGPU_OK
                                       : request_set_mode(connection->backend, MODE_PLAIN, request);
}

/* Gives the program its object's warnings, and the files that went into the object. */
static pgpu_status inherit(const pgpu_artifact *object, pgpu_artifact *artifact)
{
    text_append_string(&artifact->log, text_string(&object->log));
    for (size_t i = 0; i < object->files_read.count; i++)
        strings_add(&artifact->files_read, "%s", object->files_read.items[i]);
    return artifact->log.failed || artifact->files_read.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status compile_request(const struct target *target, struct compile_request *request,
                            bool *lacks_compiler, pgpu_artifact *artifact)
{
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; i < request->unit_count && status == PGPU_OK; i++)
        status = compile_source(target, &request->units[i], lacks_compiler, &request->objects[i]);
    if (status == PGPU_OK)
        status = compile_source(target, request, lacks_compiler, artifact);
    for (size_t i = 0; i < request->unit_count; i++) {
        status = status == PGPU_OK ? inherit(&request->objects[i], artifact) : status;
        artifact_discard(target, &request->objects[i]);
    }
    return status;
}
