/* What compiled code tells of its kernels, on CUDA and HIP alike: their symbols, and from those
 * their names and the types of their parameters. */
#include <stdlib.h>
#include <string.h>

#include "backend_cuhip/cuhip.h"
#include "base/demangle.h"
#include "base/ptx.h"
#include "driver/probe_format.h"

enum {
    MAX_PARAMETERS = 32764 /* CUDA allows that many bytes of them */
};

void code_list_kernels(const pgpu_artifact *artifact, struct strings *symbols)
{
    const struct elf_file file = {artifact->code, artifact->code_size};
    for (struct elf_symbol symbol = {0}; elf_next_symbol(file, &symbol);)
        if (elf_kernel_name_length(&symbol) > 0)
            strings_add(symbols, "%.*s", (int)elf_kernel_name_length(&symbol), symbol.name);
    for (const char *at = ptx_target(artifact->code) ? artifact->code : "";
         (at = ptx_next_kernel(at));)
        strings_add(symbols, "%.*s", (int)ptx_name_length(at), at);
}

/* An overload has its parameters in its name, or else goes by its symbol. */
static char *make_name(const char *symbol, bool is_overload)
{
    struct demangled found;
    const bool failed = !demangle(symbol, &found);
    if (is_overload)
        demangled_append_parameters(&found);
    char *name = failed                                 ? NULL
                 : is_overload && !found.has_parameters ? string_copy(symbol)
                                                        : text_take(&found.name);
    demangled_free(&found);
    return name;
}

/* Gives the kernels that share a name their longer ones. */
static pgpu_status tell_overloads_apart(pgpu_artifact *artifact)
{
    struct map first = {0};
    struct map repeated = {0};
    for (size_t i = 0; i < artifact->kernel_count; i++) {
        const char *name = artifact->kernels[i].name;
        if (!map_find(&repeated, name, NULL))
            map_add(map_find(&first, name, NULL) ? &repeated : &first, name, i);
    }
    bool failed = first.failed || repeated.failed;
    for (size_t i = 0; i < artifact->kernel_count && !failed; i++) {
        struct compiled_kernel *kernel = &artifact->kernels[i];
        if (!map_find(&repeated, kernel->name, NULL))
            continue;
        free(kernel->name);
        failed = !(kernel->name = make_name(kernel->lowered, true));
    }
    map_free(&first);
    map_free(&repeated);
    return failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status code_name_kernels(const struct strings *symbols, pgpu_artifact *artifact)
{
    artifact->kernels =
        symbols->failed ? NULL : calloc(symbols->count + 1, sizeof *artifact->kernels);
    artifact->kernel_count = 0;
    if (!artifact->kernels)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < symbols->count; i++) {
        artifact->takes_tagged_textures |=
            string_starts_with(symbols->items[i], PROBE_PORTABLE_START);
        if (probe_find_codes(symbols->items[i]))
            continue;
        struct compiled_kernel *kernel = &artifact->kernels[artifact->kernel_count++];
        *kernel = (struct compiled_kernel){.name = make_name(symbols->items[i], false),
                                           .lowered = string_copy(symbols->items[i]),
                                           .properties = UNKNOWN_PROPERTIES};
        if (!kernel->name || !kernel->lowered)
            return FAIL_HOST_MEMORY();
    }
    return tell_overloads_apart(artifact);
}

pgpu_status code_add_parameter(struct compiled_kernel *kernel, struct parameter parameter)
{
    if (kernel->parameter_count == MAX_PARAMETERS)
        return FAIL(PGPU_UNSUPPORTED, "kernel '%.200s' has more parameters than the limit of %d",
                    kernel->name, MAX_PARAMETERS);
    if (!GROW(kernel->parameters, kernel->parameter_count))
        return FAIL_HOST_MEMORY();
    kernel->parameters[kernel->parameter_count++] = parameter;
    return PGPU_OK;
}

static void read_element(const char *name, size_t length, struct parameter *parameter)
{
    static const struct {
        const char *name;
        pgpu_type type;
        uint32_t lanes;
    } others[] = {{"__nv_bfloat16", PGPU_BF16, 1},
                  {"__nv_bfloat162", PGPU_BF16, 2},
                  {"__hip_bfloat16", PGPU_BF16, 1},
                  {"_Float16", PGPU_F16, 1}};
    /* HIP's float4 is HIP_vector_type<float, 4>. */
    const char *const vector = "HIP_vector_type<";
    const bool is_vector = string_starts_with(name, vector);
    name += is_vector ? strlen(vector) : 0;
    length = is_vector ? strcspn(name, ",") : length;
    if (type_from_c_name(name, length, &parameter->type, &parameter->lanes) && is_vector)
        parameter->lanes = name[length] ? (uint32_t)strtoul(name + length + 1, NULL, 10) : 1;
    for (size_t i = 0; i < COUNT(others); i++)
        if (strlen(others[i].name) == length && string_starts_with(name, others[i].name))
            *parameter = (struct parameter){.kind = parameter->kind,
                                            .type = others[i].type,
                                            .lanes = others[i].lanes,
                                            .size = parameter->size};
}

static void read_type(const char *name, bool textures_are_integers, struct parameter *parameter)
{
    const bool points = string_ends_with(name, " *");
    *parameter = (struct parameter){.kind = string_ends_with(name, "*") ? PARAMETER_POINTER
                                                                        : PARAMETER_VALUE,
                                    .size = parameter->size};
    if (strcmp(name, "__hip_texture *") == 0)
        parameter->kind = PARAMETER_TEXTURE;
    if (strcmp(name, "__hip_surface *") == 0)
        parameter->kind = PARAMETER_SURFACE;
    if (textures_are_integers && strcmp(name, "unsigned long long") == 0)
        parameter->kind = PARAMETER_VALUE_OR_TEXTURE;
    for (const char *const *word = PGPU_LIST("const ", "volatile "); *word; word++)
        name += string_starts_with(name, *word) ? strlen(*word) : 0;
    if (points || parameter->kind != PARAMETER_POINTER)
        read_element(name, strlen(name) - (points ? strlen(" *") : 0), parameter);
    /* A long has 32 bits in code that was compiled on Windows, which only a value's size shows. */
    const bool is_long = strstr(name, "long") && !strstr(name, "long long") &&
                         !strstr(name, "longlong") &&
                         (parameter->type == PGPU_I64 || parameter->type == PGPU_U64);
    if (is_long && !points && parameter->size == sizeof(int32_t) * parameter->lanes)
        parameter->type = parameter->type == PGPU_I64 ? PGPU_I32 : PGPU_U32;
    if (is_long && points && OS_IS_WINDOWS)
        parameter->type = PGPU_UNTYPED;
    /* A user's own struct may bear a vector's name, and the driver reads as many bytes as it has.
     */
    if (!points && parameter->size > type_size(parameter->type) * parameter->lanes)
        parameter->type = PGPU_UNTYPED;
}

pgpu_status code_finish_kernel(bool textures_are_integers, struct compiled_kernel *kernel)
{
    struct demangled found;
    const bool failed = !demangle(kernel->lowered, &found);
    const bool agrees = found.has_parameters && found.parameters.count == kernel->parameter_count;
    for (size_t i = 0; agrees && i < kernel->parameter_count; i++)
        read_type(found.parameters.items[i], textures_are_integers, &kernel->parameters[i]);
    /* Code that states no parameters for a symbol that has some has not been understood. */
    kernel->checked = kernel->parameter_count > 0 || found.parameters.count == 0;
    if (kernel->checked)
        kernel->properties.parameter_count = (int64_t)kernel->parameter_count;
    demangled_free(&found);
    return failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

struct compiled_kernel *code_find_kernel(const struct code_kernels *kernels, const char *symbol,
                                         size_t length)
{
    size_t index;
    return map_find_bytes(&kernels->by_symbol, symbol, length, &index)
               ? &kernels->artifact->kernels[index]
               : NULL;
}

pgpu_status code_read_kernels(const pgpu_device *device,
                              pgpu_status (*read)(const struct code_kernels *),
                              pgpu_artifact *artifact)
{
    struct strings symbols = {0};
    struct code_kernels kernels = {.artifact = artifact};
    if (elf_file_is_repetitive((struct elf_file){artifact->code, artifact->code_size}))
        return FAIL(PGPU_FILE_ERROR,
                    "the code is damaged: its sections and names overlap, and add up to more than "
                    "the limit of %d times its size",
                    ELF_MAX_REPEATS);
    code_list_kernels(artifact, &symbols);
    pgpu_status status = code_name_kernels(&symbols, artifact);
    strings_free(&symbols);
    for (size_t i = 0; i < artifact->kernel_count && status == PGPU_OK; i++)
        map_add(&kernels.by_symbol, artifact->kernels[i].lowered, i);
    if (status == PGPU_OK)
        status = kernels.by_symbol.failed ? FAIL_HOST_MEMORY() : read(&kernels);
    for (size_t i = 0; i < artifact->kernel_count && status == PGPU_OK; i++)
        status = code_finish_kernel(device->connection.backend->languages[0] == PGPU_LANGUAGE_CUDA,
                                    &artifact->kernels[i]);
    map_free(&kernels.by_symbol);
    return status;
}

pgpu_status cuhip_read_code(pgpu_device *device, pgpu_artifact *artifact)
{
    if (elf_file_is_truncated((struct elf_file){artifact->code, artifact->code_size}))
        return FAIL(PGPU_FILE_ERROR, "the code is damaged: it points past its own end");
    return vendor_of(&device->connection)->read_code(device, artifact);
}
