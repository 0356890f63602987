/* Modules, their kernels, and the variables that constants and textures are copied to. */
#include <string.h>

#include "backend_cuhip/cuhip.h"
#include "base/demangle.h"
#include "base/ptx.h"

/* Adds both versions to a load error: a driver may not read code from a newer major compiler. */
static pgpu_status explain_load(const struct connection *connection, pgpu_status status)
{
    if (status != PGPU_DRIVER_ERROR && status != PGPU_UNSUPPORTED)
        return status;
    struct backend_report report = {0};
    error_mute();
    cuhip_describe_runtime(connection, &report);
    (void)cuhip_describe_compiler(connection, &report);
    error_unmute();
    status = error_explain(status, "the driver (%s) cannot load the code of %s",
                           text_string(&report.version), text_string(&report.compiler_version));
    backend_report_clear(&report);
    return status;
}

pgpu_status cuhip_load(pgpu_program *program)
{
    const pgpu_device *device = program->device;
    cuhip_module module = NULL;
    /* The driver is given no size, and would follow the file's own offsets. */
    if (elf_file_is_truncated(
            (struct elf_file){program->artifact.code, program->artifact.code_size}))
        return FAIL(PGPU_FILE_ERROR, "its code is damaged: it points past its own end");
    TRY(explain_load(&device->connection,
                     CUHIP_TRY(device, cuModuleLoadData, &module, program->artifact.code)));
    program->native.pointer = module;
    for (size_t i = 0; i < program->artifact.kernel_count; i++) {
        pgpu_kernel *kernel = &program->kernels[i];
        cuhip_function function = NULL;
        TRY(error_explain(
            CUHIP_TRY(device, cuModuleGetFunction, &function, module, kernel->compiled->lowered),
            "kernel '%s'", kernel->compiled->name));
        kernel->native.pointer = function;
    }
    return PGPU_OK;
}

void cuhip_unload(pgpu_program *program)
{
    if (program->native.pointer)
        CUHIP_CALL(program->device, cuModuleUnload, program->native.pointer);
}

pgpu_status cuhip_kernel_describe(pgpu_kernel *kernel)
{
    pgpu_kernel_properties *properties = &kernel->compiled->properties;
    const struct {
        int attribute;
        int64_t *figure;
    } wanted[] = {
        {CUHIP_FUNCTION_REGISTERS, &properties->registers},
        {CUHIP_FUNCTION_SHARED_BYTES, &properties->shared_bytes},
        {CUHIP_FUNCTION_CONSTANT_BYTES, &properties->constant_bytes},
        {CUHIP_FUNCTION_LOCAL_BYTES, &properties->local_bytes},
        {CUHIP_FUNCTION_MAX_THREADS, &properties->max_threads},
    };
    for (size_t i = 0; i < COUNT(wanted); i++) {
        int value = 0;
        if (wanted[i].attribute == CUHIP_FUNCTION_CONSTANT_BYTES &&
            !vendor_of(&kernel->program->device->connection)->counts_constants)
            continue;
        TRY(CUHIP_TRY(kernel->program->device, cuFuncGetAttribute, &value, wanted[i].attribute,
                      kernel->native.pointer));
        if (value != PGPU_UNKNOWN)
            *wanted[i].figure = value;
    }
    const pgpu_device *device = kernel->program->device;
    return device->info.features & PGPU_FEATURE_CLUSTERS
               ? vendor_of(&device->connection)->describe_cluster(kernel)
               : PGPU_OK;
}

/* A variable in a namespace goes by its mangled name: a::b is _ZN1a1bE. */
static void lower_variable(const char *name, struct text *lowered)
{
    if (!strstr(name, "::")) {
        text_append(lowered, "%s", name);
        return;
    }
    text_append(lowered, "_ZN");
    while (*name) {
        size_t length = strcspn(name, ":");
        text_append(lowered, "%zu%.*s", length, (int)length, name);
        name += length + strspn(name + length, ":");
    }
    text_append(lowered, "E");
}

/* Finds the symbol of a static variable or of a template's instance, which cannot be worked out
 * from its name. Returns how many symbols have the name. */
static size_t match_symbols(const pgpu_artifact *artifact, const char *name, struct text *lowered)
{
    const struct elf_file file = {artifact->code, artifact->code_size};
    struct strings symbols = {0};
    size_t count = 0;
    for (struct elf_symbol symbol = {0}; elf_next_symbol(file, &symbol);)
        if (!symbol.is_function && symbol.size > 0)
            strings_add(&symbols, "%s", symbol.name);
    for (const char *at = ptx_target(artifact->code) ? artifact->code : "";
         (at = ptx_next_variable(at));)
        strings_add(&symbols, "%.*s", (int)ptx_name_length(at), at);
    for (size_t i = 0; i < symbols.count; i++) {
        struct demangled found;
        symbols.failed |= !demangle(symbols.items[i], &found);
        const bool matches =
            strcmp(symbols.items[i], name) == 0 || names_are_equal(text_string(&found.name), name);
        demangled_free(&found);
        if (!matches)
            continue;
        lowered->size = 0;
        text_append_string(lowered, symbols.items[i]);
        count++;
    }
    lowered->failed |= symbols.failed;
    strings_free(&symbols);
    return count;
}

/* Checks the ELF symbol table before asking the driver, because checking tools report a failed
 * cuModuleGetGlobal as an error. */
static pgpu_status look_up(const pgpu_program *program, const char *name, struct text *lowered,
                           cuhip_address *address, size_t *size)
{
    const struct elf_file file = {program->artifact.code, program->artifact.code_size};
    struct elf_section table;
    lower_variable(name, lowered);
    const size_t count = match_symbols(&program->artifact, name, lowered);
    if (lowered->failed)
        return FAIL_HOST_MEMORY();
    if (count > 1)
        return FAIL(PGPU_BAD_ARGUMENT, "%zu linked sources each have a static variable '%s'", count,
                    name);
    if (count == 0 && elf_find_section(file, ".symtab", "", &table))
        return FAIL(PGPU_NOT_FOUND, "its code has no symbol %s", lowered->data);
    return CUHIP_TRY(program->device, cuModuleGetGlobal, address, size, program->native.pointer,
                     lowered->data);
}

static pgpu_status find_variable(const pgpu_program *program, const char *what, const char *name,
                                 cuhip_address *address, size_t *size)
{
    struct text lowered = {0};
    const pgpu_status status = look_up(program, name, &lowered, address, size);
    text_free(&lowered);
    if (status != PGPU_NOT_FOUND)
        return status;
    return error_explain(
        status, "the program has no %s '%s' (a __constant__ or __device__ variable)", what, name);
}

pgpu_status cuhip_copy_constant_memory(pgpu_program *program, struct binding *constant,
                                       const void *host, uint64_t size, pgpu_stream *stream)
{
    if (!constant->native.address) {
        size_t capacity = 0;
        TRY(find_variable(program, "constant", constant->bytes, &constant->native.address,
                          &capacity));
        constant->size = capacity;
    }
    TRY(constant_check_size(constant->bytes, size, constant->size));
    if (size == 0)
        return PGPU_OK;
    return CUHIP_TRY(program->device, cuMemcpyHtoDAsync, constant->native.address, host, size,
                     stream->native.pointer);
}

pgpu_status cuhip_read_variable(pgpu_program *program, const char *name, void *host, uint64_t size,
                                pgpu_stream *stream)
{
    cuhip_address variable = 0;
    size_t capacity = 0;
    TRY(find_variable(program, "variable", name, &variable, &capacity));
    if (size > capacity)
        return FAIL(PGPU_BAD_ARGUMENT, "cannot read %" PRIu64 " bytes of '%s', which holds %zu",
                    size, name, capacity);
    return size > 0 ? CUHIP_TRY(program->device, cuMemcpyDtoHAsync, host, variable, size,
                                stream->native.pointer)
                    : PGPU_OK;
}

pgpu_status cuhip_copy_texture_memory(pgpu_program *program, struct binding *named,
                                      pgpu_stream *stream)
{
    cuhip_address variable = 0;
    size_t size = 0;
    cuhip_texture *object;
    TRY(error_explain(cuhip_find_object(program, named, &object), "texture '%s'", named->bytes));
    TRY(find_variable(program, "texture", named->bytes, &variable, &size));
    if (size != sizeof *object)
        return FAIL(PGPU_BAD_ARGUMENT, "'%s' is no texture object: it has %zu bytes, not %zu",
                    named->bytes, size, sizeof *object);
    return CUHIP_TRY(program->device, cuMemcpyHtoDAsync, variable, object, sizeof *object,
                     stream->native.pointer);
}
