/* What a compile does alike, whichever compiler runs it. */
#include "backend_cuhip/job.h"

#include <stdlib.h>
#include <string.h>

#include "driver/probe_format.h"

extern const char embedded_probe_cuh[];

pgpu_header *job_list_headers(const struct job *job, bool has_cuda_headers, size_t *count)
{
    const struct compile_request *request = job->request;
    const struct supplied *supplied = &request->supplied;
    pgpu_header *headers = calloc(
        1 + request->prelude_count + request->header_count + supplied->count, sizeof *headers);
    if (!headers)
        return NULL;
    *count = 0;
    headers[(*count)++] = (pgpu_header){PROBE_HEADER, embedded_probe_cuh};
    for (size_t i = 0; i < request->prelude_count; i++)
        headers[(*count)++] = request->preludes[i];
    for (size_t i = 0; i < request->header_count; i++)
        headers[(*count)++] = request->headers[i];
    for (size_t i = 0; i < (has_cuda_headers ? supplied->first_fallback : supplied->count); i++) {
        bool in_toolkit = false;
        if (i >= supplied->first_fallback &&
            os_file_find_in(&request->folders, job->own_folder_count, supplied->headers[i].name,
                            &in_toolkit) != 0) {
            free(headers);
            return NULL;
        }
        if (!in_toolkit)
            headers[(*count)++] = supplied->headers[i];
    }
    return headers;
}

/* The listed name that appears in quotes in the diagnostic; or NULL. */
static const char *find_quoted(const char *const *names, const char *error, size_t length)
{
    for (; *names; names++) {
        const char *colon = strrchr(*names, ':');
        const char *name = colon ? colon + 1 : *names;
        for (const char *at = error + 1; (at = strstr(at, name)) && at < error + length; at++)
            if (strchr("'\"", at[-1]) && at[strlen(name)] == at[-1])
                return *names;
    }
    return NULL;
}

/* An error in a name lies in the lines that hold the name expressions. */
pgpu_status job_check_names(const struct job *job, const char *log)
{
    const char *error = log_find_error(log);
    const char *line = error;
    while (line && line > log && line[-1] != '\n')
        line--;
    const char *marker = line ? strstr(line, job->name_marker) : NULL;
    if (!marker)
        return PGPU_OK;
    /* The marker is in the first error's own line, or in the source line that it quotes next. */
    size_t length = strcspn(error, "\n");
    const char *quoted = error + length + (error[length] != '\0');
    if (marker > quoted + strcspn(quoted, "\n"))
        return PGPU_OK;
    const char *constant = find_quoted(job->request->constants, error, length);
    if (constant)
        return FAIL(PGPU_NOT_FOUND,
                    "%s has no constant '%s' (a __constant__ or __device__ variable): %.*s",
                    job->request->name, constant, (int)length, error);
    const char *const *names = job->request->kernels;
    if (!names[0])
        return PGPU_OK;
    const char *kernel = find_quoted(names, error, length);
    return FAIL(PGPU_NOT_FOUND, "%s has no single __global__ function called '%s'%s: %.*s",
                job->request->name, kernel ? kernel : names[0],
                !kernel && names[1] ? ", or by another name that was given" : "", (int)length,
                error);
}

static pgpu_status compile_in_full(struct job *job, pgpu_artifact *artifact)
{
    const struct connection *connection = job->target->connection;
    struct text program = {0};
    pgpu_status status = full_find(connection, &program);
    if (status == PGPU_OK)
        status = full_compile(job, vendor_of(connection)->full_compiler, program.data, artifact);
    text_free(&program);
    return status;
}

static pgpu_status compile(struct job *job, pgpu_artifact *artifact)
{
    const struct compile_request *request = job->request;
    TRY(probes_write(artifact, job));
    TRY(job_needs_full_compiler(job) ? compile_in_full(job, artifact) : rtc_compile(job, artifact));
    if (job->lowered.failed)
        return FAIL_HOST_MEMORY();
    if (request->symbols)
        code_list_kernels(artifact, request->symbols);
    artifact->takes_tagged_textures = request->language == PGPU_LANGUAGE_PORTABLE;
    return probes_read(&job->lowered, artifact);
}

void job_clear(struct job *job)
{
    strings_free(&job->options);
    strings_free(&job->expressions);
    strings_free(&job->lowered);
    text_free(&job->appendix);
}

pgpu_status job_compile(struct job *job, pgpu_artifact *artifact)
{
    const pgpu_status status = compile(job, artifact);
    job_clear(job);
    return status;
}

pgpu_status job_refuse_target(const char *compiler_name, const char *target,
                              const struct strings *known)
{
    struct text list = {0};
    strings_join(known, ", ", &list);
    pgpu_status status = FAIL(PGPU_UNSUPPORTED, "this %s has no target '%s'; it knows %s",
                              compiler_name, target, text_string(&list));
    text_free(&list);
    return status;
}
