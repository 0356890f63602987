/* Programs, and the parameters that constants and textures are bound to by name. */
#include <string.h>

#include "backend_opencl/opencl.h"

bool opencl_identify(const struct target *target, struct text *identity, struct strings *folders)
{
    static const char *const settings[] = {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS",
                                           "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"};
    const pgpu_device *device = target->device;
    /* A setting can change the extensions, and with them the compiler's macros. */
    const cl_uint questions[] = {CL_DEVICE_VERSION, CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS};
    pgpu_status status = PGPU_OK;
    (void)folders; /* OpenCL's built-in headers are part of the driver */
    text_append(identity, "%s\n%s", device->info.platform, device->info.name);
    for (size_t i = 0; i < COUNT(questions); i++) {
        char *answer = NULL;
        READ_STRING(status, device->connection.runtime, &answer, clGetDeviceInfo,
                    state_of(device)->id, questions[i]);
        text_append(identity, "\n%s", answer ? answer : "");
        free(answer);
    }
    for (size_t i = 0; i < COUNT(settings); i++)
        if (os_getenv(settings[i]))
            return false;
    return status == PGPU_OK;
}

bool opencl_export_code(const struct target *target, pgpu_artifact *artifact)
{
    const pgpu_device *device = target->device;
    size_t size = 0;
    if (OPENCL_CALL(device, clGetProgramInfo, artifact->built, CL_PROGRAM_BINARY_SIZES, sizeof size,
                    &size, NULL) != 0 ||
        size == 0)
        return false;
    artifact->code = calloc(size + 1, 1);
    artifact->code_size = artifact->code ? size : 0;
    return artifact->code &&
           OPENCL_CALL(device, clGetProgramInfo, artifact->built, CL_PROGRAM_BINARIES,
                       sizeof artifact->code, &artifact->code, NULL) == 0;
}

pgpu_status opencl_load(pgpu_program *program)
{
    const pgpu_device *device = program->device;
    const struct opencl_device *state = state_of(device);
    pgpu_artifact *artifact = &program->artifact;
    if (!artifact->built && spirv_is_module(artifact->code, artifact->code_size))
        return opencl_load_spirv(program);
    if (!artifact->built) {
        cl_program made = NULL;
        const unsigned char *code = artifact->code;
        TRY(OPENCL_TRY(device, clCreateProgramWithBinary, &made, state->context, 1, &state->id,
                       &artifact->code_size, &code, NULL));
        artifact->built = made;
        TRY(OPENCL_TRY(device, clBuildProgram, made, 1, &state->id, NULL, NULL, NULL));
    }
    program->native.pointer = artifact->built;
    return PGPU_OK;
}

/* Each launch has a cl_kernel of its own, since that holds the arguments. */
pgpu_status opencl_kernel_create_native(pgpu_kernel *kernel)
{
    cl_kernel made = NULL;
    TRY(OPENCL_TRY(kernel->program->device, clCreateKernel, &made, kernel->program->native.pointer,
                   opencl_name_of(kernel)));
    kernel->native.pointer = made;
    return PGPU_OK;
}

void opencl_unload(pgpu_program *program)
{
    for (size_t i = 0; program->kernels && i < program->artifact.kernel_count; i++)
        if (program->kernels[i].native.pointer)
            OPENCL_CALL(program->device, clReleaseKernel, program->kernels[i].native.pointer);
    if (program->artifact.built)
        OPENCL_CALL(program->device, clReleaseProgram, program->artifact.built);
    program->artifact.built = NULL;
    opencl_unload_spirv(program);
}

/* Finds a constant's declared size. `*size` is 0 if the source declares no size. */
static pgpu_status find_constant(const pgpu_program *program, const char *name, uint64_t *size)
{
    for (size_t i = 0; i < program->artifact.kernel_count; i++) {
        const struct compiled_kernel *kernel = &program->artifact.kernels[i];
        size_t index = opencl_find_parameter(kernel, PARAMETER_CONSTANT, name);
        if (index < kernel->parameter_count) {
            *size = kernel->parameters[index].size;
            return PGPU_OK;
        }
    }
    TRY(opencl_find_declared(program, name, size));
    if (*size > 0)
        return PGPU_OK;
    return FAIL(PGPU_NOT_FOUND, "the program has no constant '%s' (a __constant parameter)", name);
}

/* A plain __constant parameter declares no size, so its buffer is as large as the data. */
static pgpu_status create_constant(pgpu_program *program, struct binding *constant, uint64_t size,
                                   pgpu_stream *stream)
{
    static const char zero = 0;
    pgpu_device *device = program->device;
    uint64_t declared = 0;
    TRY(find_constant(program, constant->bytes, &declared));
    TRY(constant_check_size(constant->bytes, size,
                            declared ? declared : (uint64_t)device->info.max_constant_bytes));
    constant->size = declared ? declared : size;
    if (constant->size == 0)
        return PGPU_OK;

    cl_mem made = NULL;
    TRY(OPENCL_TRY(device, clCreateBuffer, &made, state_of(device)->context, CL_MEM_READ_ONLY,
                   constant->size, NULL));
    constant->native.pointer = made;
    constant->native_owned = true;
    if (size == constant->size)
        return PGPU_OK;
    return opencl_after_work(OPENCL_TRY(device, clEnqueueFillBuffer, stream->native.pointer, made,
                                        &zero, 1, 0, constant->size, NO_EVENTS));
}

pgpu_status opencl_copy_constant_memory(pgpu_program *program, struct binding *constant,
                                        const void *host, uint64_t size, pgpu_stream *stream)
{
    if (is_from_cuda(program))
        return opencl_write_variable(program, constant, host, size, stream);
    if (!constant->native.pointer)
        TRY(create_constant(program, constant, size, stream));
    if (size == 0)
        return PGPU_OK;
    return opencl_after_work(OPENCL_TRY(program->device, clEnqueueWriteBuffer,
                                        stream->native.pointer, constant->native.pointer, CL_FALSE,
                                        0, size, host, NO_EVENTS));
}

pgpu_status opencl_copy_texture_memory(pgpu_program *program, struct binding *named,
                                       pgpu_stream *stream)
{
    (void)stream; /* nothing is copied: each launch passes the image as an argument */
    if (is_from_cuda(program))
        return FAIL(PGPU_UNSUPPORTED, "CUDA source has no textures on OpenCL");
    bool found = false;
    for (size_t i = 0; i < program->artifact.kernel_count; i++) {
        const struct compiled_kernel *kernel = &program->artifact.kernels[i];
        size_t index = opencl_find_parameter(kernel, PARAMETER_TEXTURE, named->bytes);
        if (opencl_find_parameter(kernel, PARAMETER_SURFACE, named->bytes) <
            kernel->parameter_count)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "kernel '%s' writes the image '%s', so give it as a surface argument",
                        kernel->name, named->bytes);
        if (index < kernel->parameter_count) {
            TRY(opencl_check_texture(kernel, index, named->texture));
            found = true;
        }
    }
    uint64_t declared = 0;
    if (!found)
        TRY(opencl_find_declared(program, named->bytes, &declared));
    if (!found && declared == 0)
        return FAIL(PGPU_NOT_FOUND, "the program has no texture '%s' (an image parameter)",
                    named->bytes);
    return opencl_ready_argument_list(&named, 1);
}
