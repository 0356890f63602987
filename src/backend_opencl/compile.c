/* Builds an OpenCL program from source. OpenCL takes its options as one string with no dependable
 * quoting, so in-memory headers, and include folders whose paths need quoting, go through a scratch
 * folder. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "backend_opencl/opencl.h"
#include "driver/probe_format.h"

#define ARGUMENT_INFO "-cl-kernel-arg-info"

static pgpu_status check_file(int error, const char *path)
{
    if (error == ENOMEM)
        return FAIL_HOST_MEMORY();
    return error ? FAIL(PGPU_FILE_ERROR, "cannot make %s for the OpenCL compiler: %s", path,
                        strerror(error))
                 : PGPU_OK;
}

/* Appends the scratch folder's path and a slash. Creates the folder on first use. */
static pgpu_status scratch_path(struct opencl_build *build, struct text *path)
{
    if (build->scratch.path.size == 0)
        TRY(check_file(scratch_create(&build->scratch), "a temporary folder"));
    text_append(path, "%s/", build->scratch.path.data);
    return PGPU_OK;
}

static pgpu_status add_header(struct opencl_build *build, const pgpu_header *header)
{
    struct text path = {0};
    pgpu_status status = scratch_path(build, &path);
    text_append(&path, "headers/%s", header->name);
    if (status == PGPU_OK)
        status = check_file(
            path.failed ? ENOMEM : os_file_create(path.data, header->text, strlen(header->text)),
            header->name);
    text_free(&path);
    return status;
}

static pgpu_status add_folder(struct opencl_build *build, size_t index)
{
    const char *given = build->request->folders.items[index];
    struct text folder = {0};
    struct text link = {0};
    pgpu_status status = PGPU_OK;
    bool exists = os_path_resolve(given, &folder);
    if (exists && os_path_is_plain(given)) {
        text_append(&build->options, " -I%s", given);
    } else if (exists && !folder.failed) {
        status = scratch_path(build, &link);
        text_append(&link, "%zu", index);
        struct text plain = {0};
        const int error = status != PGPU_OK || link.failed
                              ? ENOMEM
                              : os_path_make_plain(folder.data, link.data, &plain);
        /* With no plain name, the folder's headers are still those of the frozen snapshot. */
        if (status == PGPU_OK && error != EILSEQ)
            status = check_file(error, "a link to an include folder");
        if (!error)
            text_append(&build->options, " -I%s", text_string(&plain));
        build->options.failed |= plain.failed;
        text_free(&plain);
    }
    build->options.failed |= folder.failed;
    text_free(&folder);
    text_free(&link);
    return status;
}

bool opencl_mentions(const struct compile_request *request, const char *word)
{
    bool found = strstr(text_string(&request->source), word);
    for (size_t i = 0; !found && i < request->header_count; i++)
        found = strstr(request->headers[i].text, word);
    for (size_t i = 0; !found && request->files && i < request->files->file_count; i++)
        found = strstr(text_string(&request->files->files[i].text), word);
    return found;
}

static bool mentions_groups(const struct compile_request *request)
{
    const char *const *word =
        PGPU_LIST("pgpu_warp_", "pgpu_block_sum", "pgpu_block_m", "pgpu_block_scan");
    while (*word && !opencl_mentions(request, *word))
        word++;
    return *word != NULL;
}

static void write_preamble(struct opencl_build *build)
{
    const struct compile_request *request = build->request;
    if (request->language == PGPU_LANGUAGE_PORTABLE &&
        (build->device->info.features & PGPU_FEATURE_GPU) && mentions_groups(request))
        text_append(&build->library,
                    "#line 1 \"polygpu/groups.h\"\n#define PGPU_USES_SUBGROUPS_\n");
    for (size_t i = 0; i < request->prelude_count; i++) {
        const pgpu_header *prelude = &request->preludes[i];
        struct text *text = is_library_header(prelude->name) ? &build->library : &build->preamble;
        text_append(text, "#line 1 \"%s\"\n%s", prelude->name, prelude->text);
    }
    text_append(&build->preamble, "#line 1 ");
    text_append_quoted(&build->preamble, request->name, "");
    text_append(&build->preamble, "\n");
}

static bool holds_text(const char *path, const char *text)
{
    struct text contents = {0};
    const bool same = os_file_read(path, LARGEST_HEADER, &contents) == 0 &&
                      encoding_make_plain(&contents, &(enum source_form){SOURCE_PLAIN}) == 0 &&
                      strcmp(text_string(&contents), text) == 0;
    text_free(&contents);
    return same;
}

/* Refuses a header that a different file in the current folder would shadow. Drivers search that
 * folder before any -I folder, and cannot be told not to. `path` is the intended file, or NULL for
 * a header in memory. */
static pgpu_status refuse_shadow(const char *name, const char *path, const char *text)
{
    struct text here = {0};
    pgpu_status status = PGPU_OK;
    if (os_path_resolve(name, &here) && !here.failed && (!path || strcmp(here.data, path) != 0) &&
        !holds_text(here.data, text))
        status = FAIL(PGPU_FILE_ERROR,
                      "the OpenCL compiler would take %s, from the current folder, in place of %s; "
                      "rename one, or run from another folder",
                      here.data, path ? path : "the header in memory");
    status = here.failed ? FAIL_HOST_MEMORY() : status;
    text_free(&here);
    return status;
}

static pgpu_status refuse_shadows(const struct compile_request *request)
{
    const struct includes *found = request->files;
    for (size_t i = 0; i < request->header_count; i++)
        if (!includes_only_forwards(request->headers[i].text))
            TRY(refuse_shadow(request->headers[i].name, NULL, request->headers[i].text));
    for (size_t i = 0; found && i < found->name_count; i++) {
        const struct included_file *file = &found->files[found->names[i].file];
        if (!found->names[i].is_beside)
            TRY(refuse_shadow(found->names[i].name, file->path.data, text_string(&file->text)));
    }
    return PGPU_OK;
}

static pgpu_status prepare(struct opencl_build *build)
{
    const struct compile_request *request = build->request;
    const struct table *runtime = build->device->connection.runtime;
    if (request->is_unit &&
        (!runtime->entries[clCompileProgram_index] || !runtime->entries[clLinkProgram_index]))
        return FAIL(PGPU_UNSUPPORTED, "this OpenCL library cannot link several sources");
    TRY(refuse_shadows(request));
    text_append(&build->options, ARGUMENT_INFO);
    if (request->fast_math)
        text_append(&build->options, " -cl-fast-relaxed-math");
    for (size_t i = 0; i < request->header_count; i++)
        TRY(add_header(build, &request->headers[i]));
    /* The source may also #include a prelude. Its text is already prepended, so the file is
     * empty. */
    for (size_t i = 0; i < request->prelude_count; i++)
        if (strstr(text_string(&request->source), request->preludes[i].name))
            TRY(add_header(build, &(pgpu_header){request->preludes[i].name, ""}));
    if (build->scratch.path.size > 0)
        text_append(&build->options, " -I%s/headers", build->scratch.path.data);
    for (size_t i = 0; i < request->folders.count; i++)
        TRY(add_folder(build, i));
    for (const char *const *option = request->options; *option; option++)
        text_append(&build->options, " %s", *option);
    write_preamble(build);
    return build->options.failed || build->library.failed || build->preamble.failed
               ? FAIL_HOST_MEMORY()
               : PGPU_OK;
}

/* Gives files in the log the names that the user knows them by. */
static void restore_names(const struct opencl_build *build, struct text *log)
{
    const struct strings *folders = &build->request->folders;
    for (size_t i = 0; i <= folders->count; i++) {
        struct text from = {0};
        struct text to = {0};
        if (i < folders->count) {
            text_append(&from, "%s/%zu/", build->scratch.path.data, i);
            text_append(&to, "%s/", folders->items[i]);
        } else {
            text_append(&from, "%s/headers/", build->scratch.path.data);
        }
        if (!from.failed)
            text_replace(log, from.data, text_string(&to));
        text_free(&from);
        text_free(&to);
    }
}

static unsigned long count_lines(const struct text *text)
{
    unsigned long count = 0;
    for (const char *at = text_string(text); *at; at++)
        count += *at == '\n';
    return count;
}

/* The start of a warning that NVIDIA's compiler gives for every kernel, about its own attribute. */
#define NVIDIA_NOISE "(): Warning: Function "

/* Appends the build log with the user's file name and line numbers. Some compilers ignore #line:
 * they count from the start of the preamble, and make up a file name. */
static void append_renumbered(const struct opencl_build *build, const char *line, struct text *log)
{
    static const char *const names[] = {"input.cl:", "<kernel>:"};
    const unsigned long preamble_lines =
        count_lines(&build->library) + count_lines(&build->preamble);
    for (size_t length; *line; line += length) {
        for (size_t i = 0; i < COUNT(names) && strcmp(build->request->name, "input.cl") != 0; i++) {
            if (!string_starts_with(line, names[i]))
                continue;
            char *rest;
            unsigned long number = strtoul(line + strlen(names[i]), &rest, 10);
            if (number > preamble_lines) {
                text_append(log, "%s:%lu", build->request->name, number - preamble_lines);
                line = rest;
            }
        }
        length = strcspn(line, "\n");
        length += line[length] != '\0';
        if (!string_starts_with(line, NVIDIA_NOISE))
            text_append_bytes(log, line, length);
    }
}

static pgpu_status read_log(const struct opencl_build *build, cl_program program, struct text *log)
{
    const pgpu_device *device = build->device;
    char *contents = NULL;
    pgpu_status status = PGPU_OK;
    READ_STRING(status, device->connection.runtime, &contents, clGetProgramBuildInfo, program,
                state_of(device)->id, CL_PROGRAM_BUILD_LOG);
    const char *start = status == PGPU_OK ? contents + strspn(contents, " \r\n") : "";
    if (*start)
        append_renumbered(build, start, log);
    free(contents);
    if (build->scratch.path.size > 0)
        restore_names(build, log);
    return status;
}

/* Takes the outcome of a call that compiles or links, and releases the program if it failed. */
static pgpu_status finish_step(const struct opencl_build *build, size_t call, int result,
                               struct text *log, cl_program *program)
{
    pgpu_status status = log && *program ? read_log(build, *program, log) : PGPU_OK;
    if (status == PGPU_OK)
        status = table_check(build->device->connection.runtime, call, result);
    if (status != PGPU_OK && *program) {
        OPENCL_CALL(build->device, clReleaseProgram, *program);
        *program = NULL;
    }
    return status;
}

/* Replaces a compiled object with the program that it makes with the request's other objects. With
 * options, even empty ones, PoCL would forget the kernels' parameters. */
static pgpu_status link_program(const struct opencl_build *build, struct text *log,
                                cl_program *program)
{
    const struct compile_request *request = build->request;
    const struct opencl_device *state = state_of(build->device);
    cl_program *inputs = calloc(request->unit_count + 1, sizeof(cl_program));
    cl_program object = *program;
    int result = CL_OUT_OF_HOST_MEMORY;
    *program = NULL;
    if (inputs) {
        inputs[0] = object;
        for (size_t i = 0; i < request->unit_count; i++)
            inputs[1 + i] = request->objects[i].built;
        result = OPENCL_CALL(build->device, clLinkProgram, program, state->context, 1, &state->id,
                             NULL, (cl_uint)request->unit_count + 1, inputs, NULL, NULL);
    }
    free(inputs);
    OPENCL_CALL(build->device, clReleaseProgram, object);
    if (log && result == CL_LINK_PROGRAM_FAILURE && !*program)
        text_append(log, "error: the sources do not link, and the driver gives no log; a function "
                         "may be defined in none of them, or in two\n");
    return finish_step(build, clLinkProgram_index, result, log, program);
}

pgpu_status opencl_build_program(const struct opencl_build *build, const char *appendix,
                                 struct text *log, cl_program *program)
{
    const pgpu_device *device = build->device;
    const struct opencl_device *state = state_of(device);
    const char *sources[] = {build->library.data, build->preamble.data,
                             text_string(&build->request->source), appendix};
    const cl_uint first = build->library.data ? 0 : 1;
    *program = NULL;
    TRY(OPENCL_TRY(device, clCreateProgramWithSource, program, state->context,
                   (appendix ? 4 : 3) - first, sources + first, NULL));
    if (!build->request->is_unit && build->request->unit_count == 0)
        return finish_step(build, clBuildProgram_index,
                           OPENCL_CALL(device, clBuildProgram, *program, 1, &state->id,
                                       build->options.data, NULL, NULL),
                           log, program);
    TRY(finish_step(build, clCompileProgram_index,
                    OPENCL_CALL(device, clCompileProgram, *program, 1, &state->id,
                                build->options.data, 0, NULL, NULL, NULL, NULL),
                    log, program));
    return build->request->is_unit ? PGPU_OK : link_program(build, log, program);
}

/* With -cl-kernel-arg-info, NVIDIA's compiler writes code that does not assemble for a kernel with
 * no parameters. Such a source is built again without that option. */
static pgpu_status build_or_retry(struct opencl_build *build, struct text *log, cl_program *program)
{
    pgpu_status status = opencl_build_program(build, NULL, log, program);
    if (status != PGPU_COMPILE_FAILED || !strstr(text_string(log), "Parsing error near '}'"))
        return status;
    text_free(log);
    memset(build->options.data, ' ', strlen(ARGUMENT_INFO));
    build->undescribed = true;
    return opencl_build_program(build, NULL, log, program);
}

/* Builds the artifact's program. Fills in its kernels too if `describes`. */
static pgpu_status build_artifact(pgpu_device *device, const struct compile_request *request,
                                  bool describes, pgpu_artifact *artifact)
{
    struct opencl_build build = {.device = device, .request = request};
    cl_program program = NULL;
    pgpu_status status = prepare(&build);
    if (status == PGPU_OK) {
        struct saved_error earlier;
        error_save(&earlier);
        status = error_restore_unless(build_or_retry(&build, &artifact->log, &program), &earlier);
    }
    artifact->built = program;
    if (status == PGPU_OK && describes)
        status = opencl_read_kernels(&build, artifact);
    scratch_remove(&build.scratch);
    text_free(&build.library);
    text_free(&build.preamble);
    text_free(&build.options);
    return status;
}

static pgpu_status build_with_offsets(pgpu_device *device, const struct compile_request *plain,
                                      pgpu_artifact *artifact)
{
    struct compile_request request = *plain;
    struct strings texts = {0};
    request.source = (struct text){0};
    text_append_string(&request.source, text_string(&plain->source));
    request.headers = calloc(plain->header_count + 1, sizeof *request.headers);
    pgpu_status status = request.headers && !request.source.failed ? PGPU_OK : FAIL_HOST_MEMORY();
    if (status == PGPU_OK) {
        memcpy(request.headers, plain->headers, plain->header_count * sizeof *request.headers);
        status = opencl_edit_for_offsets(artifact, &request, &texts);
    }
    if (status == PGPU_OK) {
        OPENCL_CALL(device, clReleaseProgram, artifact->built);
        text_free(&artifact->log);
        status = build_artifact(device, &request, false, artifact);
    }
    text_free(&request.source);
    free(request.headers);
    strings_free(&texts);
    return status;
}

pgpu_status opencl_compile(const struct target *target, struct compile_request *request,
                           pgpu_artifact *artifact)
{
    TRY(build_artifact(target->device, request, !request->is_unit, artifact));
    return request->with_offsets && !request->is_unit
               ? build_with_offsets(target->device, request, artifact)
               : PGPU_OK;
}
