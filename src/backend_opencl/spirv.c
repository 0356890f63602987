/* Programs from SPIR-V: the user's own, and what backend_spirv makes of CUDA source. */
#include <stdio.h>

#include "backend_opencl/opencl.h"
#include "base/map.h"

static pgpu_status read_module(const pgpu_artifact *artifact, struct spirv_module *module)
{
    const char *problem;
    const pgpu_status status = spirv_read(artifact->code, artifact->code_size, module, &problem);
    if (status == PGPU_OUT_OF_MEMORY)
        return FAIL_HOST_MEMORY();
    return status == PGPU_OK
               ? PGPU_OK
               : FAIL(status, "the SPIR-V %s: %s",
                      status == PGPU_FILE_ERROR ? "is damaged" : "cannot be used", problem);
}

/* llvm-spirv may not know what a pointer points to, and then says bytes. */
static struct parameter describe_parameter(const struct spirv_parameter *given)
{
    static const enum parameter_kind kinds[] = {
        [SPIRV_VALUE] = PARAMETER_VALUE,       [SPIRV_GLOBAL] = PARAMETER_POINTER,
        [SPIRV_CONSTANT] = PARAMETER_CONSTANT, [SPIRV_LOCAL] = PARAMETER_LOCAL,
        [SPIRV_IMAGE] = PARAMETER_TEXTURE,     [SPIRV_SAMPLER] = PARAMETER_SAMPLER};
    const struct spirv_image *image = &given->image;
    const bool is_typed = given->kind == SPIRV_VALUE || given->size > 1;
    return (struct parameter){.kind = image->is_other     ? PARAMETER_OTHER_IMAGE
                                      : image->is_written ? PARAMETER_SURFACE
                                                          : kinds[given->kind],
                              .type = is_typed ? given->type : PGPU_UNTYPED,
                              .lanes = is_typed ? given->lanes : 0,
                              .size = given->kind == SPIRV_VALUE ? given->size : 0,
                              .dimensions = image->dimensions,
                              .layout = image->is_layered  ? TEXTURE_LAYERED
                                        : image->is_buffer ? TEXTURE_IN_PLACE
                                                           : TEXTURE_PLAIN,
                              .in_opencl = true,
                              .is_read_too = image->is_read_too,
                              .name = string_copy(given->name)};
}

static pgpu_status describe_kernel(const struct spirv_kernel *given, struct compiled_kernel *kernel)
{
    *kernel = (struct compiled_kernel){
        .name = string_copy(given->name),
        .parameters = calloc(given->parameter_count + 1, sizeof *kernel->parameters),
        .checked = true,
        .properties = UNKNOWN_PROPERTIES};
    if (!kernel->name || !kernel->parameters)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < given->parameter_count; i++)
        if (!(kernel->parameters[kernel->parameter_count++] =
                  describe_parameter(&given->parameters[i]))
                 .name)
            return FAIL_HOST_MEMORY();
    kernel->properties.parameter_count = (int64_t)kernel->parameter_count;
    return error_explain(opencl_pair_samplers(kernel), "kernel '%s'", kernel->name);
}

static pgpu_status describe_kernels(const struct spirv_module *module, pgpu_artifact *artifact)
{
    if (!(artifact->kernels = calloc(module->kernel_count + 1, sizeof *artifact->kernels)))
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < module->kernel_count; i++)
        TRY(describe_kernel(&module->kernels[i], &artifact->kernels[artifact->kernel_count++]));
    return PGPU_OK;
}

pgpu_status opencl_read_code(pgpu_device *device, pgpu_artifact *artifact)
{
    if (!spirv_is_module(artifact->code, artifact->code_size))
        return FAIL(PGPU_UNSUPPORTED, "%s runs no compiled code but SPIR-V", device->info.spec);
    struct spirv_module module;
    pgpu_status status = read_module(artifact, &module);
    if (status == PGPU_OK)
        status = spirv_read_cuda_kernels(&module, artifact);
    if (status == PGPU_OK && !artifact->kernels)
        status = describe_kernels(&module, artifact);
    spirv_free(&module);
    return status;
}

/* Pairs each CUDA kernel with its entry point. A bundle has both, and may be damaged. */
static pgpu_status find_entries(const pgpu_artifact *artifact, struct spirv_program *state)
{
    const struct spirv_module *module = &state->module;
    struct map by_symbol = {0};
    struct spirv_entry entry;
    for (size_t i = 0; i < module->kernel_count; i++)
        if (spirv_read_entry(&module->kernels[i], &entry))
            map_add(&by_symbol, entry.symbol, i);
    state->entries = calloc(artifact->kernel_count + 1, sizeof *state->entries);
    pgpu_status status = state->entries && !by_symbol.failed ? PGPU_OK : FAIL_HOST_MEMORY();
    for (size_t i = 0, index; i < artifact->kernel_count && status == PGPU_OK; i++) {
        const struct compiled_kernel *kernel = &artifact->kernels[i];
        if (!kernel->lowered || !kernel->checked ||
            !map_find(&by_symbol, kernel->lowered, &index) ||
            module->kernels[index].parameter_count !=
                2 * kernel->parameter_count + PGPU_SPIRV_PARAMETERS)
            status =
                FAIL(PGPU_FILE_ERROR, "the SPIR-V is damaged: it lacks kernel '%s'", kernel->name);
        else
            spirv_read_entry(&module->kernels[index], &state->entries[i]);
    }
    map_free(&by_symbol);
    return status;
}

static pgpu_status create(const pgpu_program *program, cl_program *made)
{
    const pgpu_device *device = program->device;
    const struct spirv_module *module = &program->native_spirv->module;
    struct text code = {0};
    pgpu_status status = opencl_copy_module(device, &program->artifact, &code);
    if (status == PGPU_OK && is_from_cuda(program) && state_of(device)->is_pocl)
        spirv_turn_on(code.data, code.size);
    if (status == PGPU_OK)
        status = OPENCL_TRY(device, clCreateProgramWithIL, made, state_of(device)->context,
                            code.data, code.size);
    text_free(&code);
    return error_explain(status, "%s does not take this SPIR-V, of version %" PRIu32 ".%" PRIu32,
                         device->info.spec, module->major, module->minor);
}

/* OpenCL's own division and square root of floats may be less exact than CUDA's. */
static pgpu_status build(pgpu_program *program)
{
    const pgpu_device *device = program->device;
    const struct opencl_device *state = state_of(device);
    pgpu_artifact *artifact = &program->artifact;
    cl_device_fp_config floats = 0;
    cl_program made = NULL;
    if (artifact->language != PGPU_LANGUAGE_OPENCL)
        TRY(OPENCL_TRY(device, clGetDeviceInfo, state->id, CL_DEVICE_SINGLE_FP_CONFIG,
                       sizeof floats, &floats, NULL));
    TRY(create(program, &made));
    program->native.pointer = artifact->built = made;
    char options[64];
    (void)snprintf(options, sizeof options, "%s%s",
                   opencl_is_at_least(device, "OpenCL 3") ? "-cl-std=CL3.0" : "",
                   floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                       ? " -cl-fp32-correctly-rounded-divide-sqrt"
                       : "");
    const int result =
        OPENCL_CALL(device, clBuildProgram, made, 1, &state->id, options, NULL, NULL);
    if (result == 0)
        return PGPU_OK;
    const char *lacking = opencl_find_lacking(device, artifact);
    char *log = NULL;
    pgpu_status status = PGPU_OK;
    READ_STRING(status, device->connection.runtime, &log, clGetProgramBuildInfo, made, state->id,
                CL_PROGRAM_BUILD_LOG);
    if (status == PGPU_OK) {
        const char *error = log_find_error(log) ? log_find_error(log) : log;
        status =
            error_explain(table_check(device->connection.runtime, clBuildProgram_index, result),
                          "%s cannot build the SPIR-V (%.*s)", device->info.spec,
                          (int)strcspn(error, "\n"), error);
        if (lacking)
            status = error_explain(PGPU_UNSUPPORTED, "the device has no %s", lacking);
        error_set_log(log);
    }
    free(log);
    return status;
}

static pgpu_status read_properties(pgpu_program *program, size_t index)
{
    const pgpu_device *device = program->device;
    struct compiled_kernel *kernel = &program->artifact.kernels[index];
    const struct spirv_entry *entry =
        is_from_cuda(program) ? &program->native_spirv->entries[index] : NULL;
    cl_kernel handle = NULL;
    TRY(OPENCL_TRY(device, clCreateKernel, &handle, program->native.pointer,
                   entry ? entry->name : kernel->name));
    const pgpu_status status = opencl_read_properties(device, handle, kernel);
    OPENCL_CALL(device, clReleaseKernel, handle);
    int64_t *max_threads = &kernel->properties.max_threads;
    if (entry && (*max_threads == PGPU_UNKNOWN || *max_threads > entry->max_threads))
        *max_threads = entry->max_threads;
    return error_explain(status, "kernel '%s'", kernel->name);
}

pgpu_status opencl_load_spirv(pgpu_program *program)
{
    pgpu_device *device = program->device;
    const pgpu_artifact *artifact = &program->artifact;
    TRY(device_check_spirv(&device->info));
    opencl_unload_spirv(program);
    struct spirv_program *state = program->native_spirv = calloc(1, sizeof *state);
    if (!state)
        return FAIL_HOST_MEMORY();
    TRY(read_module(artifact, &state->module));
    if (state->module.needs_f64 && !(device->info.features & PGPU_FEATURE_F64))
        return FAIL(PGPU_UNSUPPORTED,
                    "the code uses double, which %s lacks; a literal such as 0.5 is a double, and "
                    "0.5f is not",
                    device->info.spec);
    TRY(artifact->language == PGPU_LANGUAGE_OPENCL ? PGPU_OK : find_entries(artifact, state));
    TRY(build(program));
    for (size_t i = 0; i < artifact->kernel_count; i++)
        TRY(read_properties(program, i));
    return PGPU_OK;
}

void opencl_unload_spirv(pgpu_program *program)
{
    struct spirv_program *state = program->native_spirv;
    if (!state)
        return;
    spirv_free(&state->module);
    free(state->entries);
    free(state);
    program->native_spirv = NULL;
}
