/* Finds the kernels and parameters of a cubin, PTX or a fatbin that the user brings. */
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "base/magic.h"
#include "base/ptx.h"
#include "base/range.h"

static pgpu_status read_ptx_kernel(const char *name, struct compiled_kernel *kernel)
{
    char *extent = kernel ? (char *)ptx_find_directive(name, ".reqntid") : NULL;
    for (size_t axis = 0; extent && axis < 3; axis++)
        kernel->required_block[axis] =
            axis == 0 || *extent == ',' ? strtoul(extent + (axis > 0), &extent, 10) : 1;
    for (struct ptx_parameter stated; kernel && (name = ptx_next_parameter(name, &stated));) {
        struct parameter parameter = parameter_of_size(stated.size);
        if (stated.kind == 'f' && stated.size >= 4)
            parameter = (struct parameter){
                .type = stated.size == 4 ? PGPU_F32 : PGPU_F64, .lanes = 1, .size = stated.size};
        else if (stated.kind != 'b' && stated.size == 4)
            parameter = (struct parameter){.type = PGPU_I32, .lanes = 1, .size = 4};
        TRY(code_add_parameter(kernel, parameter));
    }
    return PGPU_OK;
}

static pgpu_status read_ptx(const struct code_kernels *kernels)
{
    for (const char *name = kernels->artifact->code; (name = ptx_next_kernel(name));)
        TRY(read_ptx_kernel(name, code_find_kernel(kernels, name, ptx_name_length(name))));
    return PGPU_OK;
}

static pgpu_status list_functions(const pgpu_device *device, cuhip_module module,
                                  struct strings *symbols)
{
    unsigned count = 0;
    TRY(CUHIP_TRY(device, cuModuleGetFunctionCount, &count, module));
    cuhip_function *functions = calloc(count + 1U, sizeof(cuhip_function));
    if (!functions)
        return FAIL_HOST_MEMORY();
    pgpu_status status =
        count > 0 ? CUHIP_TRY(device, cuModuleEnumerateFunctions, functions, count, module)
                  : PGPU_OK;
    for (unsigned i = 0; i < count && status == PGPU_OK; i++) {
        const char *name = "";
        status = CUHIP_TRY(device, cuFuncGetName, &name, functions[i]);
        strings_add(symbols, "%s", name);
    }
    free(functions);
    return status;
}

static pgpu_status ask_for_parameters(const pgpu_device *device, cuhip_module module,
                                      struct compiled_kernel *kernel)
{
    cuhip_function function = NULL;
    size_t offset;
    size_t size;
    int result;
    TRY(CUHIP_TRY(device, cuModuleGetFunction, &function, module, kernel->lowered));
    while ((result = CUHIP_CALL(device, cuFuncGetParamInfo, function, kernel->parameter_count,
                                &offset, &size)) == 0)
        TRY(code_add_parameter(kernel, parameter_of_size(size)));
    /* The driver tells how many parameters there are only by refusing the next index. */
    if (result != CUHIP_INVALID_VALUE)
        TRY(table_check(calls_of(device), cuFuncGetParamInfo_index, result));
    return code_finish_kernel(true, kernel);
}

/* A fatbin's contents are compressed and not documented, so the driver is asked what it chose. */
static pgpu_status read_fatbin(const pgpu_device *device, pgpu_artifact *artifact)
{
    const struct table *runtime = device->connection.runtime;
    struct {
        uint32_t magic;
        uint16_t version, header_size;
        uint64_t size;
    } header = {0};
    memcpy(&header, artifact->code, artifact->code_size < sizeof header ? 0 : sizeof header);
    if (header.header_size < sizeof header ||
        !range_fits(header.header_size, header.size, artifact->code_size))
        return FAIL(PGPU_FILE_ERROR, "the fatbin is damaged: it points past its own end");
    if (!runtime->entries[cuModuleGetFunctionCount_index] ||
        !runtime->entries[cuModuleEnumerateFunctions_index] ||
        !runtime->entries[cuFuncGetName_index] || !runtime->entries[cuFuncGetParamInfo_index])
        return FAIL(PGPU_UNSUPPORTED,
                    "only a driver for CUDA 12.4 or later lists a fatbin's kernels; load a cubin");
    cuhip_module module = NULL;
    struct strings symbols = {0};
    TRY(CUHIP_TRY(device, cuModuleLoadData, &module, artifact->code));
    pgpu_status status = list_functions(device, module, &symbols);
    if (status == PGPU_OK)
        status = code_name_kernels(&symbols, artifact);
    for (size_t i = 0; i < artifact->kernel_count && status == PGPU_OK; i++)
        status = ask_for_parameters(device, module, &artifact->kernels[i]);
    CUHIP_CALL(device, cuModuleUnload, module);
    strings_free(&symbols);
    return status;
}

/* PTX is text, which people edit and save in any form. */
static pgpu_status make_plain(pgpu_artifact *artifact)
{
    struct text text = {artifact->code, artifact->code_size, artifact->code_size + 1, false};
    const int error = encoding_make_plain(&text, &(enum source_form){SOURCE_PLAIN});
    artifact->code_size = text.size;
    artifact->code = text_take(&text);
    return error == ENOMEM || !artifact->code ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status cuda_read_code(pgpu_device *device, pgpu_artifact *artifact)
{
    const struct elf_file file = {artifact->code, artifact->code_size};
    const unsigned capability = elf_cubin_capability(file);
    const int64_t own = strtol(device->info.architecture + strlen("sm_"), NULL, 10);
    if (string_starts_with(artifact->code, FATBIN_MAGIC))
        return read_fatbin(device, artifact);
    if (elf_file_machine(file) == EM_AMDGPU)
        return FAIL(PGPU_UNSUPPORTED, "the code is for an AMD GPU, and %s is not one",
                    device->info.spec);
    /* This may free the bytes of `file`, which from here on are read only for a cubin. */
    if (elf_file_machine(file) == 0)
        TRY(make_plain(artifact));
    if (capability == 0 && !ptx_target(artifact->code))
        return FAIL(PGPU_FILE_ERROR, "the code is not a cubin, PTX or a fatbin");
    if (capability > 0 ? capability > own || capability / 10 != own / 10
                       : ptx_target(artifact->code) > own)
        return FAIL(PGPU_UNSUPPORTED, "the code is for sm_%d, and %s is %s",
                    capability > 0 ? (int)capability : ptx_target(artifact->code),
                    device->info.spec, device->info.architecture);
    if (capability > 0 && elf_file_is_relocatable_cubin(file))
        return FAIL(PGPU_UNSUPPORTED,
                    "the cubin is relocatable; link it first, with nvcc -dlink -cubin");
    return code_read_kernels(device, capability > 0 ? cubin_read_parameters : read_ptx, artifact);
}
