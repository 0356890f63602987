/* Links relocatable cubins with nvJitLink, and with the device runtime if they call it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "base/ptx.h"

enum {
    SYMBOL_IN_SHARED_MEMORY = 0x40,
    LARGEST_LIBRARY = 1 << 30
};

static pgpu_status check_symbol(const struct compile_request *request, const char *name,
                                bool *needs_runtime)
{
    const size_t length = string_identifier_length(name);
    bool is_driver_builtin = string_starts_with(name, "__cuda_");
    for (const char *const *builtin = PGPU_LIST("vprintf", "__assertfail", "malloc", "free");
         *builtin; builtin++)
        is_driver_builtin |= strlen(*builtin) == length && string_starts_with(name, *builtin);
    const bool is_runtimes = !is_driver_builtin && (string_starts_with(name, "cuda") ||
                                                    string_starts_with(name, "__cuda"));
    *needs_runtime |= is_runtimes;
    if (is_driver_builtin || is_runtimes || request->is_unit || request->unit_count > 0)
        return PGPU_OK;
    return FAIL(
        PGPU_COMPILE_FAILED,
        "%s uses '%.*s' but does not define it; link the source that does, with `linked` or "
        "the command's --link",
        request->name, (int)length, name);
}

pgpu_status cuda_check_undefined(const struct compile_request *request,
                                 const pgpu_artifact *artifact, bool *needs_runtime)
{
    const struct elf_file file = {artifact->code, artifact->code_size};
    struct elf_symbol symbol = {0};
    while (elf_file_is_relocatable_cubin(file) && elf_next_symbol(file, &symbol))
        if (symbol.is_undefined && !(symbol.other & SYMBOL_IN_SHARED_MEMORY))
            TRY(check_symbol(request, symbol.name, needs_runtime));
    for (const char *at = ptx_target(artifact->code) ? artifact->code : "";
         (at = ptx_next_undefined(at));)
        TRY(check_symbol(request, at, needs_runtime));
    return PGPU_OK;
}

/* nvJitLink prints this error to the application's standard error, and then links all the same. */
static pgpu_status check_defined_once(const struct compile_request *request,
                                      const pgpu_artifact *main)
{
    struct map homes = {0};
    pgpu_status status = PGPU_OK;
    for (size_t unit = 0; unit <= request->unit_count; unit++) {
        const bool is_main = unit == request->unit_count;
        const pgpu_artifact *object = is_main ? main : &request->objects[unit];
        const struct elf_file file = {object->code, object->code_size};
        struct elf_symbol symbol = {0};
        for (size_t home; status == PGPU_OK && elf_next_symbol(file, &symbol);) {
            if (symbol.is_exclusive && map_find(&homes, symbol.name, &home) && home != unit)
                status = FAIL(PGPU_COMPILE_FAILED, "both %s and %s define '%s'",
                              request->units[home].name,
                              is_main ? request->name : request->units[unit].name, symbol.name);
            else if (symbol.is_exclusive)
                map_add(&homes, symbol.name, unit);
        }
    }
    status = homes.failed ? FAIL_HOST_MEMORY() : status;
    map_free(&homes);
    return status;
}

/* On Windows, nvJitLink would read the library's path in a legacy code page. The caller keeps
 * `library` until the link is complete. */
static pgpu_status add_device_runtime(const struct job *job, const struct table *linker,
                                      rtc_linker state, struct text *library)
{
    struct text path = {0};
    pgpu_status status =
        cuda_find_device_runtime(job->compiler->path ? job->compiler->path : "/", &path);
    const int error = status == PGPU_OK ? os_file_read(path.data, LARGEST_LIBRARY, library) : 0;
    if (error)
        status = error == ENOMEM
                     ? FAIL_HOST_MEMORY()
                     : FAIL(PGPU_FILE_ERROR, "cannot read %s: %s", path.data, strerror(error));
    if (status == PGPU_OK)
        status = TABLE_TRY(linker, nvJitLinkAddData, state, LINK_INPUT_LIBRARY,
                           text_string(library), library->size, os_path_name(path.data));
    text_free(&path);
    return status;
}

static pgpu_status link_inputs(const struct job *job, const struct table *linker, rtc_linker state,
                               bool needs_runtime, pgpu_artifact *artifact)
{
    const struct compile_request *request = job->request;
    TRY(TABLE_TRY(linker, nvJitLinkAddData, state, LINK_INPUT_CUBIN, artifact->code,
                  artifact->code_size, request->name));
    for (size_t i = 0; i < request->unit_count; i++) {
        const pgpu_artifact *object = &request->objects[i];
        TRY(cuda_check_undefined(&request->units[i], object, &needs_runtime));
        TRY(TABLE_TRY(linker, nvJitLinkAddData, state, LINK_INPUT_CUBIN, object->code,
                      object->code_size, request->units[i].name));
    }
    struct text library = {0};
    pgpu_status status = needs_runtime ? add_device_runtime(job, linker, state, &library) : PGPU_OK;
    status = status == PGPU_OK ? TABLE_TRY(linker, nvJitLinkComplete, state) : status;
    text_free(&library);
    TRY(status);
    TRY(TABLE_TRY(linker, nvJitLinkGetLinkedCubinSize, state, &artifact->code_size));
    free(artifact->code);
    artifact->code = calloc(artifact->code_size + 1, 1);
    if (!artifact->code)
        return FAIL_HOST_MEMORY();
    return TABLE_TRY(linker, nvJitLinkGetLinkedCubin, state, artifact->code);
}

static pgpu_status read_errors(const struct table *linker, rtc_linker state, struct text *log)
{
    size_t size = 0;
    TRY(TABLE_TRY(linker, nvJitLinkGetErrorLogSize, state, &size));
    char *errors = calloc(size + 1, 1);
    if (!errors)
        return FAIL_HOST_MEMORY();
    if (size > 1)
        TABLE_CALL(linker, nvJitLinkGetErrorLog, state, errors);
    text_append_string(log, errors);
    free(errors);
    return PGPU_OK;
}

pgpu_status cuda_link(const struct job *job, const char *architecture, bool needs_runtime,
                      pgpu_artifact *artifact)
{
    if (ptx_target(artifact->code) || !string_starts_with(architecture, "sm_"))
        return FAIL(PGPU_UNSUPPORTED,
                    "%s needs linking, which takes a compiler that knows the GPU itself",
                    job->request->name);
    const struct table *linker;
    rtc_linker state = NULL;
    char option[64];
    (void)snprintf(option, sizeof option, "-arch=%s", architecture);
    TRY(check_defined_once(job->request, artifact));
    TRY(cuda_load_linker(job->compiler, &linker));
    TRY(TABLE_TRY(linker, nvJitLinkCreate, &state, 1, (const char *[]){option}));
    pgpu_status status = link_inputs(job, linker, state, needs_runtime, artifact);
    if (status == PGPU_COMPILE_FAILED && read_errors(linker, state, &artifact->log) != PGPU_OK)
        status = pgpu_last_error()->status;
    TABLE_CALL(linker, nvJitLinkDestroy, &state);
    return status;
}
