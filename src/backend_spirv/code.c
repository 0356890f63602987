/* What SPIR-V that polygpu has made says of its CUDA kernels. */
#include "backend_cuhip/cuhip.h"
#include "backend_spirv/spirv_backend.h"

static pgpu_status read_kernel(const struct spirv_kernel *entry, size_t count,
                               struct compiled_kernel *kernel)
{
    for (size_t i = 0; i < count; i++) {
        const struct spirv_parameter *given = &entry->parameters[i];
        TRY(code_add_parameter(
            kernel, given->kind == SPIRV_VALUE
                        ? (struct parameter){.type = given->type,
                                             .lanes = given->lanes,
                                             .size = given->size}
                        : (struct parameter){.kind = PARAMETER_POINTER, .size = sizeof(uint64_t)}));
    }
    return code_finish_kernel(false, kernel);
}

pgpu_status spirv_read_cuda_kernels(const struct spirv_module *module, pgpu_artifact *artifact)
{
    struct strings symbols = {0};
    struct spirv_entry entry;
    for (size_t i = 0; i < module->kernel_count; i++)
        if (spirv_read_entry(&module->kernels[i], &entry))
            strings_add(&symbols, "%s", entry.symbol);
    pgpu_status status =
        symbols.count > 0 || symbols.failed ? code_name_kernels(&symbols, artifact) : PGPU_OK;
    strings_free(&symbols);
    struct compiled_kernel *kernel = artifact->kernels;
    for (size_t i = 0; i < module->kernel_count && status == PGPU_OK; i++) {
        if (!spirv_read_entry(&module->kernels[i], &entry))
            continue;
        artifact->language = PGPU_LANGUAGE_CUDA;
        kernel->properties.max_threads = entry.max_threads;
        status = read_kernel(&module->kernels[i], entry.parameter_count, kernel++);
    }
    return status;
}
