/* Compiles a whole program's file with nvcc or AMD's clang, in another process. nvcc passes paths
 * through a shell, so every path that a compiler gets is made of plain characters: the user's text
 * goes into files, and a folder with any other character is reached through a link. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_cuhip/job.h"
#include "base/ptx.h"
#include "driver/probe_format.h"

enum {
    LARGEST_OUTPUT = 1 << 30
};

static pgpu_status check_file(int error, const char *what)
{
    if (error == ENOMEM)
        return FAIL_HOST_MEMORY();
    return error
               ? FAIL(PGPU_FILE_ERROR, "cannot make %s for the compiler: %s", what, strerror(error))
               : PGPU_OK;
}

pgpu_status full_write(const struct full_job *full, const char *name, const struct text *contents,
                       struct text *path)
{
    text_append(path, "%s/%s", full->scratch.path.data, name);
    return check_file(path->failed || contents->failed
                          ? ENOMEM
                          : os_file_create(path->data, text_string(contents), contents->size),
                      name);
}

static pgpu_status write_header(const struct full_job *full, const char *name, const char *text)
{
    struct text path = {0};
    text_append(&path, "%s/headers/%s", full->scratch.path.data, name);
    const int error = path.failed ? ENOMEM : os_file_create(path.data, text, strlen(text));
    text_free(&path);
    return check_file(error, name);
}

static bool is_define(const char *option)
{
    return string_starts_with(option, "-D") && string_identifier_length(option + strlen("-D")) > 0;
}

/* These tell NVRTC to do what a full compiler does anyway, or has no need of. */
static bool is_only_for_nvrtc(const char *option)
{
    const char *const *prefix = PGPU_LIST("default-device", "device-as-default", "device-int128",
                                          "minimal", "no-cache", "builtin-", "no-source-include");
    while (*prefix && !string_starts_with(option + strspn(option, "-"), *prefix))
        prefix++;
    return *option == '-' && *prefix;
}

static pgpu_status check_options(const char *const *option)
{
    for (; *option; option++)
        for (const char *at = is_define(*option) ? "" : *option; *at; at++)
            if (!char_is_in_identifier(*at) && !strchr("-+./=,:@", *at))
                return FAIL(
                    PGPU_BAD_ARGUMENT,
                    "the option '%s' has a '%c', which a full compiler could pass to a shell; give "
                    "defines and include folders as such, and not as options",
                    *option, *at);
    return PGPU_OK;
}

static pgpu_status write_headers(struct full_job *full)
{
    const struct compile_request *request = full->job->request;
    const char *scratch = full->scratch.path.data;
    size_t count = 0;
    struct text early = {0};
    pgpu_header *headers = job_list_headers(full->job, full->compiler->has_cuda_headers, &count);
    struct strings files = {.failed = !headers};
    for (const char *const *define = request->defines; *define; define++)
        if (define_comes_early(*define))
            text_append_definition(&early, *define);
    for (const char *const *option = request->options; *option; option++)
        if (is_define(*option))
            text_append_definition(&early, *option + strlen("-D"));
    for (size_t i = 0; headers && i < count; i++)
        strings_add_list(&files, PGPU_LIST(headers[i].name, headers[i].text));
    if (full->compiler->complete_headers)
        full->compiler->complete_headers(&files);
    pgpu_status status = !files.failed && !early.failed
                             ? write_header(full, "pgpu_early.h", text_string(&early))
                             : FAIL_HOST_MEMORY();
    for (size_t i = 0; i + 1 < files.count && status == PGPU_OK; i += 2)
        status = write_header(full, files.items[i], files.items[i + 1]);
    free(headers);
    strings_free(&files);
    text_free(&early);

    strings_add(&full->preprocessor_options, "-imacros%s/headers/pgpu_early.h", scratch);
    strings_add(&full->preprocessor_options, "-iquote%s/headers", scratch);
    strings_add(&full->preprocessor_options, "-I%s/headers", scratch);
    strings_add(&full->preprocessor_options, "-include%s/headers/" PROBE_HEADER, scratch);
    for (size_t i = 0; i < request->prelude_count; i++)
        strings_add(&full->preprocessor_options, "-include%s/headers/%s", scratch,
                    request->preludes[i].name);
    return status;
}

/* The compiler knows its own toolkit's folders. */
static pgpu_status add_folders(struct full_job *full)
{
    const struct compile_request *request = full->job->request;
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; i < full->job->own_folder_count && status == PGPU_OK; i++) {
        const char *given = request->folders.items[i];
        struct text folder = {0};
        struct text link = {0};
        if (os_path_is_plain(given) && *given != '-') {
            text_append_string(&link, given);
        } else if (os_path_resolve(given, &folder)) {
            struct text place = {0};
            text_append(&place, "%s/%zu", full->scratch.path.data, i);
            const int error = place.failed || folder.failed
                                  ? ENOMEM
                                  : os_path_make_plain(folder.data, place.data, &link);
            /* With no plain name, the folder's headers are still those of the frozen snapshot. */
            status = check_file(error == EILSEQ ? 0 : error, "a link to an include folder");
            text_free(&place);
        }
        if (link.size > 0)
            strings_add(&full->preprocessor_options, "%s%s",
                        given == request->quoted_folder ? "-iquote" : "-I", link.data);
        full->preprocessor_options.failed |= link.failed || folder.failed;
        text_free(&folder);
        text_free(&link);
    }
    return status;
}

static pgpu_status write_source(struct full_job *full, const char *name)
{
    const struct job *job = full->job;
    struct text source = {0};
    text_append(&source, "#line 1 ");
    text_append_quoted(&source, job->request->name, "");
    text_append(&source, "\n%s\n\n#line 1 \"%s\"\n%s", text_string(&job->request->source),
                job->name_marker, text_string(&job->appendix));
    for (size_t i = 0; i < job->expressions.count; i++)
        text_append(&source,
                    "extern \"C\" { __device__ const void *" POINTER_PREFIX
                    "%zu = (const void *)(%s); }\n",
                    i, job->expressions.items[i]);
    const pgpu_status status = full_write(full, name, &source, &full->source);
    text_free(&source);
    return status;
}

/* Programs for Windows end their lines with CRLF. */
static void unify_line_ends(struct text *text)
{
    if (strchr(text_string(text), '\r'))
        text_replace(text, "\r\n", "\n");
}

static pgpu_status run_words(struct full_job *full, const struct strings *words)
{
    struct tool tool;
    const int error = full->preprocessor_options.failed ? ENOMEM : tool_start_words(words, &tool);
    if (error == ENOMEM)
        return FAIL_HOST_MEMORY();
    const char *program = words->items[0];
    if (error)
        return FAIL(PGPU_NO_DRIVER, "cannot start %s: %s", program, strerror(error));
    const int ending = tool_finish(&tool, full->log);
    unify_line_ends(full->log);
    if (ending != 0 && !log_find_error(text_string(full->log)) && ending < 0)
        text_append(full->log, "error: %s died of signal %d\n", program, -ending);
    /* An application that reaps its own children hides the exit status. */
    if (ending == 0 && !log_find_error(text_string(full->log)))
        return PGPU_OK;
    const char *log = text_string(full->log);
    return FAIL(PGPU_COMPILE_FAILED, "%s cannot compile %s: %.*s", program,
                full->job->request->name, (int)strcspn(log, "\n"), log);
}

pgpu_status full_run_words(struct full_job *full, struct strings *words)
{
    const pgpu_status status = run_words(full, words);
    strings_free(words);
    return status;
}

pgpu_status full_run(struct full_job *full, struct strings *words)
{
    const struct job *job = full->job;
    struct strings all = {0};
    strings_add(&all, "%s", full->program);
    for (size_t i = 0; i < job->options.count; i++)
        strings_add(&all, "%s", job->options.items[i]);
    for (const char *const *option = job->request->options; *option; option++)
        if (!is_define(*option) && !is_only_for_nvrtc(*option))
            strings_add(&all, "%s", *option);
    for (size_t i = 0; i < words->count; i++)
        strings_add(&all, "%s", words->items[i]);
    all.failed |= words->failed || job->options.failed;
    strings_free(words);
    return full_run_words(full, &all);
}

/* Gives files in the log the names that the user knows them by. */
static void restore_names(const struct full_job *full)
{
    const struct strings *folders = &full->job->request->folders;
    for (size_t i = 0; i <= full->job->own_folder_count; i++) {
        const bool is_link = i < full->job->own_folder_count;
        struct text from = {0};
        struct text to = {0};
        if (is_link) {
            text_append(&from, "%s/%zu/", full->scratch.path.data, i);
            text_append(&to, "%s/", folders->items[i]);
        } else {
            text_append(&from, "%s/headers/", full->scratch.path.data);
        }
        if (!from.failed)
            text_replace(full->log, from.data, text_string(&to));
        text_free(&from);
        text_free(&to);
    }
}

static pgpu_status explain_failure(const struct full_job *full)
{
    const struct full_compiler *compiler = full->compiler;
    const char *log = text_string(full->log);
    for (const char *const *sign = compiler->signs_of_absence; *sign; sign++) {
        const char *found = strstr(log, *sign);
        if (found)
            return FAIL(PGPU_NO_DRIVER, "%s cannot compile it (%.*s); install %s, or set %s to it",
                        full->program, (int)strcspn(found, ";\n"), found, compiler->title,
                        compiler->setting);
    }
    TRY(job_check_names(full->job, log));
    return PGPU_COMPILE_FAILED;
}

static void unify_slashes(struct text *path)
{
    for (size_t i = 0; OS_IS_WINDOWS && i < path->size; i++)
        if (path->data[i] == '\\')
            path->data[i] = '/';
}

/* Reads "TARGET: FILE FILE...", in which a backslash continues a line or escapes a space, and
 * a dollar sign is doubled. The target may have a drive's colon. */
static void list_files_read(const struct full_job *full, const char *rule, struct strings *files)
{
    /* The folders above the scratch folder may be spelled in several ways. */
    const char *scratch = strrchr(full->scratch.path.data, '/');
    struct text name = {0};
    struct text path = {0};
    struct text real = {0};
    text_append_string(&name, full->job->request->name);
    unify_slashes(&name);
    for (const char *at = strstr(rule, ": "); at && *at++;) {
        if (*at && !strchr(" \t\n", *at) && !string_starts_with(at, "\\\n")) {
            at += string_starts_with(at, "\\ ") || string_starts_with(at, "$$");
            text_append_bytes(&path, at, 1);
            continue;
        }
        unify_slashes(&path);
        /* The scratch folder's own files are in the cache key, and its links are about to go. */
        const bool in_scratch = strstr(text_string(&path), scratch) != NULL;
        /* nvcc also lists the names that #line gives. */
        if (strcmp(text_string(&path), full->job->name_marker) == 0 ||
            strcmp(text_string(&path), text_string(&name)) == 0)
            path.size = 0;
        if (path.size > 0 && !in_scratch)
            strings_add(files, "%s", path.data);
        else if (path.size > 0 && os_path_resolve(path.data, &real) &&
                 !strstr(text_string(&real), scratch))
            strings_add(files, "%s", text_string(&real));
        files->failed |= name.failed || path.failed || real.failed;
        text_free(&path);
        text_free(&real);
    }
    text_free(&name);
}

static pgpu_status read_file(const struct full_job *full, const struct text *path,
                             struct text *text)
{
    const int error = os_file_read(path->data, LARGEST_OUTPUT, text);
    if (error == ENOMEM)
        return FAIL_HOST_MEMORY();
    return error ? FAIL(PGPU_COMPILE_FAILED, "%s made no code: %s", full->program, strerror(error))
                 : PGPU_OK;
}

pgpu_status full_read_output(const struct full_job *full, struct text *output)
{
    return read_file(full, &full->output, output);
}

static pgpu_status read_text(const struct full_job *full, const struct text *path,
                             struct text *text)
{
    TRY(read_file(full, path, text));
    unify_line_ends(text);
    return text->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status full_read_text(const struct full_job *full, struct text *output)
{
    return read_text(full, &full->output, output);
}

static pgpu_status read_results(const struct full_job *full, pgpu_artifact *artifact)
{
    struct text code = {0};
    struct text rule = {0};
    pgpu_status status = full_read_output(full, &code);
    status = status == PGPU_OK ? read_text(full, &full->files_read, &rule) : status;
    free(artifact->code);
    artifact->code_size = code.size;
    artifact->code = text_take(&code);
    strings_free(&artifact->files_read);
    strings_add(&artifact->files_read, "%s", full->program);
    list_files_read(full, text_string(&rule), &artifact->files_read);
    text_free(&rule);
    return !artifact->code || artifact->files_read.failed ? FAIL_HOST_MEMORY() : status;
}

static pgpu_status read_lowered(const struct full_job *full, const pgpu_artifact *artifact)
{
    struct job *job = full->job;
    const struct elf_file file = {artifact->code, artifact->code_size};
    struct strings kernels = {0};
    pgpu_status status = PGPU_OK;
    code_list_kernels(artifact, &kernels);
    for (size_t i = 0; i < job->expressions.count && status == PGPU_OK; i++) {
        char pointer[sizeof POINTER_PREFIX + 20];
        (void)snprintf(pointer, sizeof pointer, POINTER_PREFIX "%zu", i);
        const char *name = full->ptx.data ? ptx_follow_pointer(full->ptx.data, pointer)
                                          : elf_follow_pointer(file, pointer);
        strings_add(&job->lowered, "%.*s", name ? (int)ptx_name_length(name) : 0, name ? name : "");
        if (job->lowered.failed || kernels.failed)
            status = FAIL_HOST_MEMORY();
        else if (!name || (job->request->unit_count == 0 &&
                           !strings_contain(&kernels, job->lowered.items[i])))
            status = FAIL(PGPU_NOT_FOUND, "%s has no single __global__ function called '%s'",
                          job->request->name, job->expressions.items[i]);
    }
    strings_free(&kernels);
    return status;
}

static pgpu_status compile_in_scratch(struct full_job *full, pgpu_artifact *artifact)
{
    const struct full_compiler *compiler = full->compiler;
    TRY(check_options(full->job->request->options));
    TRY(check_file(scratch_create(&full->scratch), "a temporary folder"));
    text_append(&full->output, "%s/output", full->scratch.path.data);
    text_append(&full->files_read, "%s/files_read", full->scratch.path.data);
    if (full->output.failed || full->files_read.failed)
        return FAIL_HOST_MEMORY();
    TRY(write_headers(full));
    TRY(add_folders(full));
    TRY(write_source(full, compiler->source_name));
    const pgpu_status status = compiler->run(full);
    restore_names(full);
    TRY(status == PGPU_COMPILE_FAILED ? explain_failure(full) : status);
    TRY(read_results(full, artifact));
    return compiler->lowers_names ? PGPU_OK : read_lowered(full, artifact);
}

pgpu_status full_compile(struct job *job, const struct full_compiler *compiler, const char *program,
                         pgpu_artifact *artifact)
{
    struct full_job full = {
        .job = job, .compiler = compiler, .program = program, .log = &artifact->log};
    const pgpu_status status = compile_in_scratch(&full, artifact);
    scratch_remove(&full.scratch);
    text_free(&full.source);
    text_free(&full.output);
    text_free(&full.ptx);
    text_free(&full.files_read);
    strings_free(&full.preprocessor_options);
    return status;
}
