/* Kernels and launches. A kernel object's `bytes` hold a pointer to each argument, NULL until the
 * argument is set, and then the values. */
#include <stdio.h>
#include <string.h>

#include "base/range.h"
#include "mock/kernels.h"
#include "mock/objects.h"
#include "mock/opencl/programs.h"

enum {
    PREFERRED_MULTIPLE = 32
};

static int create(pgpu_mock *mock, struct object *program,
                  const struct kernel_definition *definition, cl_kernel *kernel)
{
    struct object *object;
    DEMAND(opencl_create(mock, OBJECT_FUNCTION, program, arguments_size(definition, &(size_t){0}),
                         &object));
    object->function.definition = definition;
    *kernel = handle_of(object);
    return 0;
}

int mock_clCreateKernel(void *self, cl_kernel *kernel, cl_program program, const char *name)
{
    struct object *owner;
    DEMAND(opencl_use_executable(self, program, &owner));
    if (!name)
        return mock_misuse(self, CL_INVALID_VALUE, "the name is NULL");
    const struct kernel_definition *definition = opencl_find_kernel(owner, name);
    return definition ? create(self, owner, definition, kernel) : CL_INVALID_KERNEL_NAME;
}

int mock_clCreateKernelsInProgram(void *self, cl_program program, cl_uint capacity,
                                  cl_kernel *kernels, cl_uint *count)
{
    struct object *owner;
    cl_uint total = 0;
    DEMAND(opencl_use_executable(self, program, &owner));
    for (const struct kernel_definition *one = owner->kernels; one; one = one->next)
        total++;
    if (kernels && capacity < total)
        return mock_misuse(self, CL_INVALID_VALUE, "there are %u kernels, and there is room for %u",
                           total, capacity);
    cl_uint made = 0;
    for (const struct kernel_definition *one = owner->kernels; kernels && one; one = one->next) {
        if (create(self, owner, one, &kernels[made]) != 0) {
            while (made > 0)
                opencl_release(self, OBJECT_FUNCTION, kernels[--made]);
            return CL_OUT_OF_HOST_MEMORY;
        }
        made++;
    }
    if (count)
        *count = total;
    return 0;
}

int mock_clReleaseKernel(void *self, cl_kernel kernel)
{
    return opencl_release(self, OBJECT_FUNCTION, kernel);
}

int mock_clGetKernelInfo(void *self, cl_kernel kernel, QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_FUNCTION, kernel, &object));
    const struct kernel_definition *definition = object->function.definition;
    switch (what) {
    case CL_KERNEL_FUNCTION_NAME:
        return opencl_answer_string(self, QUERY, kernel_symbol(definition));
    /* The mock does not evaluate attributes, so it reports none, as drivers do for a program from a
     * binary. */
    case CL_KERNEL_ATTRIBUTES:
        return opencl_answer_string(self, QUERY, "");
    /* clGetKernelArgInfo has no information on parameters that are only claimed. */
    case CL_KERNEL_NUM_ARGS:
        return ANSWER(cl_uint, (cl_uint)(definition->checked ? definition->parameter_count
                                                             : definition->claimed_count));
    case CL_KERNEL_REFERENCE_COUNT:
        return opencl_answer_references(self, QUERY, object);
    case CL_KERNEL_CONTEXT:
        return opencl_answer_object(self, QUERY, opencl_context_of(object));
    case CL_KERNEL_PROGRAM:
        return opencl_answer_object(self, QUERY, object->retains);
    default:
        return opencl_refuse_query(self, what);
    }
}

static int check_index(pgpu_mock *mock, const struct kernel_definition *kernel, cl_uint index)
{
    if (index < kernel->parameter_count)
        return 0;
    return mock_misuse(mock, CL_INVALID_ARG_INDEX, "'%s' has %zu parameters", kernel->name,
                       kernel->parameter_count);
}

static cl_uint access_of(const struct mock_parameter *parameter)
{
    if (parameter->kind != MOCK_TEXTURE)
        return CL_KERNEL_ARG_ACCESS_NONE;
    if (!parameter->is_written)
        return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return parameter->is_read_too ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                  : CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
}

int mock_clGetKernelArgInfo(void *self, cl_kernel kernel, cl_uint index, QUERY_PARAMETERS)
{
    static const cl_uint spaces[] = {[MOCK_VALUE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
                                     [MOCK_POINTER] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                     [MOCK_TEXTURE] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                     [MOCK_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
                                     [MOCK_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
                                     [MOCK_SAMPLER] = CL_KERNEL_ARG_ADDRESS_PRIVATE};
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_FUNCTION, kernel, &object));
    if (!object->function.definition->checked || object->function.definition->symbol ||
        !strstr(text_string(&object->retains->opencl->program.options), "-cl-kernel-arg-info"))
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    DEMAND(check_index(self, object->function.definition, index));
    const struct mock_parameter *parameter = &object->function.definition->parameters[index];
    const bool points = parameter->kind == MOCK_POINTER || parameter->kind == MOCK_CONSTANT ||
                        parameter->kind == MOCK_LOCAL;
    char type[sizeof parameter->type_name + 1];
    switch (what) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(cl_uint, spaces[parameter->kind]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(cl_uint, access_of(parameter));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(cl_kernel_arg_type_qualifier, parameter->qualifiers);
    case CL_KERNEL_ARG_NAME:
        return opencl_answer_string(self, QUERY, parameter->name);
    case CL_KERNEL_ARG_TYPE_NAME:
        (void)snprintf(type, sizeof type, "%s%s", parameter->type_name, points ? "*" : "");
        return opencl_answer_string(self, QUERY, type);
    default:
        return opencl_refuse_query(self, what);
    }
}

static uint64_t shared_bytes_given(const struct object *kernel)
{
    const struct kernel_definition *definition = kernel->function.definition;
    uint64_t total = 0;
    for (size_t i = 0; i < definition->parameter_count; i++) {
        const uint64_t *size = ((void **)kernel->bytes)[i];
        total += size && definition->parameters[i].kind == MOCK_LOCAL ? *size : 0;
    }
    return total;
}

int mock_clGetKernelWorkGroupInfo(void *self, cl_kernel kernel, cl_device_id device,
                                  QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_FUNCTION, kernel, &object));
    if (device || object->retains->opencl->devices.count > 1)
        DEMAND(opencl_check_device(self, object->retains, device));
    const pgpu_mock_kernel properties = function_properties(self, object);
    const size_t *block = object->function.definition->required_block;
    switch (what) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(size_t, properties.max_threads);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return ANSWER(size_t, block[0], block[1], block[2]);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, properties.shared_bytes + shared_bytes_given(object));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(size_t, PREFERRED_MULTIPLE);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return ANSWER(cl_ulong, properties.local_bytes);
    default:
        return opencl_refuse_query(self, what);
    }
}

/* Checks a handle argument. Called when the argument is set and again at each launch, since a
 * kernel does not retain its arguments. */
static int check_handle(pgpu_mock *mock, const struct object *kernel, enum mock_parameter_kind kind,
                        const void *handle)
{
    static const enum object_kind kinds[] = {[MOCK_POINTER] = OBJECT_MEMORY,
                                             [MOCK_CONSTANT] = OBJECT_MEMORY,
                                             [MOCK_TEXTURE] = OBJECT_ARRAY,
                                             [MOCK_SAMPLER] = OBJECT_SAMPLER};
    struct object *object;
    if (kind == MOCK_VALUE || kind == MOCK_LOCAL || (!handle && kinds[kind] == OBJECT_MEMORY))
        return 0;
    DEMAND(opencl_use(mock, kinds[kind], handle, &object));
    return opencl_check_context(mock, kernel, object);
}

static int check_argument(pgpu_mock *mock, const struct mock_parameter *parameter, size_t size,
                          const void *value)
{
    const bool local = parameter->kind == MOCK_LOCAL;
    if (local ? value != NULL
              : !value && parameter->kind != MOCK_POINTER && parameter->kind != MOCK_CONSTANT)
        return mock_misuse(mock, CL_INVALID_ARG_VALUE, "'%s' takes %s value", parameter->name,
                           local ? "no" : "a");
    if (size == 0 ||
        (!local && (parameter->size > 0 ? size != parameter->size : size > LARGEST_ARGUMENT)))
        return mock_misuse(mock, CL_INVALID_ARG_SIZE, "'%s' cannot take %zu bytes", parameter->name,
                           size);
    return 0;
}

static int check_access(pgpu_mock *mock, const struct mock_parameter *parameter,
                        const struct object *image)
{
    if (parameter->is_written ? image->array.is_writable : image->array.is_readable)
        return 0;
    return mock_misuse(mock, CL_INVALID_ARG_VALUE, "'%s' is %s, which %s did not allow",
                       parameter->name, parameter->is_written ? "written" : "read", image->made_by);
}

int mock_clSetKernelArg(void *self, cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_FUNCTION, kernel, &object));
    const struct kernel_definition *definition = object->function.definition;
    if (!definition->checked)
        return 0;
    DEMAND(check_index(self, definition, index));
    const struct mock_parameter *parameter = &definition->parameters[index];
    DEMAND(check_argument(self, parameter, size, value));
    const void *handle = NULL;
    if (value && parameter->kind != MOCK_VALUE)
        memcpy(&handle, value, sizeof handle);
    DEMAND(check_handle(self, object, parameter->kind, handle));
    if (parameter->kind == MOCK_TEXTURE)
        DEMAND(check_access(self, parameter, object_at(self, (uintptr_t)handle)));

    size_t at;
    arguments_size(definition, &at);
    for (size_t i = 0; i < index; i++)
        at += argument_room(&definition->parameters[i]);
    if (parameter->kind != MOCK_VALUE)
        value = parameter->kind == MOCK_LOCAL ? (const void *)&size : (const void *)&handle;
    ((void **)object->bytes)[index] =
        memcpy(object->bytes + at, value, parameter->size > 0 ? parameter->size : size);
    return 0;
}

static int check_arguments(pgpu_mock *mock, const struct object *kernel)
{
    const struct kernel_definition *definition = kernel->function.definition;
    for (size_t i = 0; i < definition->parameter_count; i++) {
        const struct mock_parameter *parameter = &definition->parameters[i];
        const void *const *value = ((void **)kernel->bytes)[i];
        if (!value)
            return mock_misuse(mock, CL_INVALID_KERNEL_ARGS, "'%s' was never set", parameter->name);
        if (parameter->kind != MOCK_VALUE)
            DEMAND(check_handle(mock, kernel, parameter->kind, *value));
    }
    return 0;
}

static int read_geometry(pgpu_mock *mock, const struct object *kernel, cl_uint dimensions,
                         const size_t *global, const size_t *local, pgpu_mock_launch *launch)
{
    const size_t *required = kernel->function.definition->required_block;
    const pgpu_mock_kernel properties = function_properties(mock, kernel);
    if (dimensions < 1 || dimensions > 3)
        return mock_misuse(mock, CL_INVALID_WORK_DIMENSION, "a launch has 1 to 3 dimensions");
    for (cl_uint axis = 0; axis < 3; axis++) {
        const size_t block = local && axis < dimensions ? local[axis] : 1;
        const size_t threads = global && axis < dimensions ? global[axis] : 1;
        if (!global || threads == 0)
            return mock_misuse(mock, CL_INVALID_GLOBAL_WORK_SIZE, "the %c extent is 0",
                               "xyz"[axis]);
        if (block == 0 || threads % block != 0 || (required[axis] != 0 && block != required[axis]))
            return mock_misuse(mock, CL_INVALID_WORK_GROUP_SIZE,
                               "the block's %c extent does not divide the threads, or is not what "
                               "the kernel requires",
                               "xyz"[axis]);
        launch->block[axis] = block;
        launch->grid[axis] = threads / block;
    }
    if (launch->block[0] * launch->block[1] * launch->block[2] > properties.max_threads)
        return mock_misuse(mock, CL_INVALID_WORK_GROUP_SIZE, "the block has too many threads");
    for (size_t axis = 0; axis < 3; axis++)
        if (launch->block[axis] > (uint64_t)mock->profile.max_block[axis])
            return mock_misuse(mock, CL_INVALID_WORK_ITEM_SIZE,
                               "the block's %c extent is out of range", "xyz"[axis]);
    launch->shared_bytes = shared_bytes_given(kernel);
    if (launch->shared_bytes + properties.shared_bytes >
        (uint64_t)mock->profile.shared_opt_in_bytes)
        return mock_misuse(mock, CL_OUT_OF_RESOURCES, "that is too much shared memory");
    return 0;
}

static int launch(pgpu_mock *mock, const struct command *command, cl_kernel kernel,
                  cl_uint dimensions, const size_t *offset, const size_t *global,
                  const size_t *local)
{
    struct object *stream;
    struct object *object;
    DEMAND(opencl_use(mock, OBJECT_STREAM, command->queue, &stream));
    DEMAND(opencl_use(mock, OBJECT_FUNCTION, kernel, &object));
    DEMAND(opencl_check_context(mock, stream, object));
    if (!device_list_has(&object->retains->opencl->program.built, stream->device))
        return mock_misuse(mock, CL_INVALID_PROGRAM_EXECUTABLE,
                           "the program is not built for the queue's device");
    struct operation operation = {.kind = OPERATION_LAUNCH,
                                  .function = object,
                                  .launch.kernel = object->function.definition->name};
    DEMAND(read_geometry(mock, object, dimensions, global, local, &operation.launch));
    for (cl_uint axis = 0; offset && axis < dimensions; axis++)
        if (!range_fits(offset[axis], global[axis], SIZE_MAX))
            return mock_misuse(mock, CL_INVALID_GLOBAL_OFFSET, "the %c offset is out of range",
                               "xyz"[axis]);
    DEMAND(check_arguments(mock, object));
    if (!launch_take_arguments(mock, (void **)object->bytes, &operation))
        return CL_OUT_OF_HOST_MEMORY;
    return opencl_submit(mock, command, &operation, 1);
}

int mock_clEnqueueNDRangeKernel(void *self, cl_command_queue queue, cl_kernel kernel,
                                cl_uint dimensions, const size_t *offset, const size_t *global,
                                const size_t *local, EVENT_PARAMETERS)
{
    return launch(self, COMMAND(NDRANGE_KERNEL, CL_FALSE), kernel, dimensions, offset, global,
                  local);
}

int mock_clEnqueueTask(void *self, cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    const size_t one = 1;
    return launch(self, COMMAND(TASK, CL_FALSE), kernel, 1, NULL, &one, &one);
}
