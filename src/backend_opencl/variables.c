/* A CUDA source's __constant__ and __device__ variables. OpenCL's API cannot reach a program's
 * variables, so a kernel of the program's own copies them to and from a buffer. */
#include "backend_opencl/opencl.h"
#include "base/demangle.h"

static pgpu_status find_variable(const pgpu_program *program, const char *what, const char *name,
                                 const struct spirv_variable **variable)
{
    const struct spirv_module *module = &program->native_spirv->module;
    size_t count = 0;
    for (size_t i = 0; i < module->variable_count; i++) {
        const char *symbol = module->variables[i].name;
        struct demangled found;
        /* LLVM's linker adds a dot and a number to a symbol that two sources have. */
        struct text plain = {0};
        text_append_bytes(&plain, symbol, strcspn(symbol, "."));
        const bool failed = !demangle(text_string(&plain), &found) || plain.failed;
        if (strcmp(symbol, name) == 0 || names_are_equal(text_string(&found.name), name)) {
            *variable = &module->variables[i];
            count++;
        }
        demangled_free(&found);
        text_free(&plain);
        if (failed)
            return FAIL_HOST_MEMORY();
    }
    if (count > 1)
        return FAIL(PGPU_BAD_ARGUMENT, "%zu linked sources each have a static variable '%s'", count,
                    name);
    return count == 1 ? PGPU_OK
                      : FAIL(PGPU_NOT_FOUND,
                             "the program has no %s '%s' (a __constant__ or __device__ variable)",
                             what, name);
}

static pgpu_status run_copy(const struct spirv_variable *variable, cl_kernel kernel, cl_mem buffer,
                            const void *from, void *to, size_t size, pgpu_stream *stream)
{
    const pgpu_device *device = stream->device;
    cl_command_queue queue = stream->native.pointer;
    const cl_ulong key = spirv_variable_key(variable->name);
    const cl_uint writes = from != NULL;
    /* Some drivers build a kernel again for each size of block. */
    const size_t block = 1;
    TRY(OPENCL_TRY(device, clSetKernelArg, kernel, 0, sizeof key, &key));
    TRY(OPENCL_TRY(device, clSetKernelArg, kernel, 1, sizeof(cl_mem), &buffer));
    TRY(OPENCL_TRY(device, clSetKernelArg, kernel, 2, sizeof writes, &writes));
    if (from)
        TRY(OPENCL_TRY(device, clEnqueueWriteBuffer, queue, buffer, CL_FALSE, 0, size, from,
                       NO_EVENTS));
    TRY(OPENCL_TRY(device, clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &size, &block,
                   NO_EVENTS));
    return to ? OPENCL_TRY(device, clEnqueueReadBuffer, queue, buffer, CL_FALSE, 0, size, to,
                           NO_EVENTS)
              : PGPU_OK;
}

/* Enqueues a copy from `from` to the variable, or from it to `to`. */
static pgpu_status copy(const pgpu_program *program, const char *name, const void *from, void *to,
                        uint64_t size, pgpu_stream *stream, uint64_t *capacity)
{
    const pgpu_device *device = program->device;
    const struct spirv_variable *variable = NULL;
    cl_kernel kernel = NULL;
    cl_mem buffer = NULL;
    TRY(find_variable(program, to ? "variable" : "constant", name, &variable));
    TRY(constant_check_size(name, size, *capacity = variable->size));
    if (size == 0)
        return PGPU_OK;
    TRY(OPENCL_TRY(device, clCreateKernel, &kernel, program->native.pointer, PGPU_SPIRV_COPY));
    pgpu_status status = OPENCL_TRY(device, clCreateBuffer, &buffer, state_of(device)->context,
                                    CL_MEM_READ_WRITE, size, NULL);
    if (status == PGPU_OK) {
        status = opencl_after_work(run_copy(variable, kernel, buffer, from, to, size, stream));
        OPENCL_CALL(device, clReleaseMemObject, buffer);
    }
    OPENCL_CALL(device, clReleaseKernel, kernel);
    return status;
}

pgpu_status opencl_write_variable(pgpu_program *program, struct binding *constant, const void *host,
                                  uint64_t size, pgpu_stream *stream)
{
    return copy(program, constant->bytes, host, NULL, size, stream, &constant->size);
}

pgpu_status opencl_read_variable(pgpu_program *program, const char *name, void *host, uint64_t size,
                                 pgpu_stream *stream)
{
    if (!is_from_cuda(program))
        return FAIL(PGPU_UNSUPPORTED,
                    "%s cannot read a program's variables: have a kernel write '%s' to a buffer",
                    program->device->info.spec, name);
    return copy(program, name, NULL, host, size, stream, &(uint64_t){0});
}
