/* Programs: making them, their binaries, and what they say of themselves. */
#include <string.h>

#include "mock/objects.h"
#include "mock/opencl/programs.h"

/* A mock binary is the mark of its type, followed by the program's text. */
static const char *const marks[] = {[CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT] =
                                        "mock OpenCL object\n",
                                    [CL_PROGRAM_BINARY_TYPE_LIBRARY] = "mock OpenCL library\n",
                                    [CL_PROGRAM_BINARY_TYPE_EXECUTABLE] = "mock OpenCL binary\n"};

int opencl_create_program(pgpu_mock *mock, struct object *context,
                          const struct device_list *devices, struct object **program)
{
    DEMAND(opencl_create(mock, OBJECT_SOURCE, context, 0, program));
    (*program)->opencl->devices = *devices;
    (*program)->opencl->program.status = CL_BUILD_NONE;
    return 0;
}

int mock_clCreateProgramWithSource(void *self, cl_program *program, cl_context context,
                                   cl_uint count, const char **sources, const size_t *lengths)
{
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    for (cl_uint i = 0; i == 0 || i < count; i++)
        if (count == 0 || !sources || !sources[i])
            return mock_misuse(self, CL_INVALID_VALUE, "a source is missing");
    DEMAND(opencl_create_program(self, owner, &owner->opencl->devices, &object));
    struct text *source = &object->opencl->program.source;
    for (cl_uint i = 0; i < count; i++) {
        const size_t given = lengths ? lengths[i] : 0;
        if (!opencl_is_library_source(sources[i], given))
            text_append_bytes(source, sources[i], strnlen(sources[i], given ? given : PTRDIFF_MAX));
    }
    if (source->failed) {
        opencl_release(self, OBJECT_SOURCE, handle_of(object));
        return CL_OUT_OF_HOST_MEMORY;
    }
    object->opencl->program.has_source = true;
    *program = handle_of(object);
    return 0;
}

static cl_program_binary_type type_of_binary(const unsigned char *binary, size_t size)
{
    for (cl_program_binary_type type = 0; type < COUNT(marks); type++)
        if (marks[type] && size >= strlen(marks[type]) &&
            memcmp(binary, marks[type], strlen(marks[type])) == 0)
            return type;
    return CL_PROGRAM_BINARY_TYPE_NONE;
}

/* The devices are all alike, so the first one's binary serves for all. */
int mock_clCreateProgramWithBinary(void *self, cl_program *program, cl_context context,
                                   cl_uint count, const cl_device_id *devices, const size_t *sizes,
                                   const unsigned char **binaries, cl_int *statuses)
{
    struct object *owner;
    struct object *object;
    struct device_list chosen;
    bool valid = true;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    for (cl_uint i = 0; i == 0 || i < count; i++)
        if (count == 0 || !sizes || !binaries || !binaries[i] || sizes[i] == 0)
            return mock_misuse(self, CL_INVALID_VALUE, "a binary is missing");
    DEMAND(opencl_choose_devices(self, owner, count, devices, &chosen));
    for (cl_uint i = 0; i < count; i++) {
        const bool is_binary = type_of_binary(binaries[i], sizes[i]) != CL_PROGRAM_BINARY_TYPE_NONE;
        if (statuses)
            statuses[i] = is_binary ? 0 : CL_INVALID_BINARY;
        valid &= is_binary;
    }
    if (!valid)
        return CL_INVALID_BINARY;
    DEMAND(opencl_create_program(self, owner, &chosen, &object));
    object->opencl->program.from_binary = true;
    object->opencl->program.binary_type = type_of_binary(*binaries, *sizes);
    const size_t mark = strlen(marks[object->opencl->program.binary_type]);
    text_append_bytes(&object->text, *binaries + mark, *sizes - mark);
    *program = handle_of(object);
    return 0;
}

/* The device lists no built-in kernels. A program may try a name all the same. */
int mock_clCreateProgramWithBuiltInKernels(void *self, cl_program *program, cl_context context,
                                           cl_uint count, const cl_device_id *devices,
                                           const char *names)
{
    struct object *owner;
    (void)program;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    DEMAND_POINTER(devices, CL_INVALID_VALUE);
    DEMAND(opencl_choose_devices(self, owner, count, devices, &(struct device_list){0}));
    DEMAND_POINTER(names, CL_INVALID_VALUE);
    return CL_INVALID_VALUE;
}

int mock_clReleaseProgram(void *self, cl_program program)
{
    return opencl_release(self, OBJECT_SOURCE, program);
}

int opencl_use_executable(pgpu_mock *mock, cl_program program, struct object **object)
{
    DEMAND(opencl_use(mock, OBJECT_SOURCE, program, object));
    const struct opencl_state *state = (*object)->opencl;
    if (state->program.status == CL_BUILD_SUCCESS &&
        state->program.binary_type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return 0;
    return mock_misuse(mock, CL_INVALID_PROGRAM_EXECUTABLE, "the program is not built");
}

static cl_program_binary_type binary_type_on(const struct opencl_state *state, int device)
{
    return state->program.from_binary || device_list_has(&state->program.built, device)
               ? state->program.binary_type
               : CL_PROGRAM_BINARY_TYPE_NONE;
}

static int answer_binaries(void *self, const struct object *program, QUERY_PARAMETERS)
{
    const struct device_list *devices = &program->opencl->devices;
    const bool copies =
        what == CL_PROGRAM_BINARIES && value && capacity >= devices->count * sizeof(char *);
    size_t sizes[MAX_DEVICES];
    char *binaries[MAX_DEVICES];
    for (cl_uint i = 0; i < devices->count; i++) {
        const char *mark = marks[binary_type_on(program->opencl, devices->indices[i])];
        sizes[i] = mark ? strlen(mark) + program->text.size : 0;
        binaries[i] = copies ? ((char **)value)[i] : NULL;
        if (!mark || !binaries[i])
            continue;
        memcpy(binaries[i], mark, strlen(mark)); /* NOLINT(*not-null-terminated*): more follows */
        memcpy(binaries[i] + strlen(mark), text_string(&program->text), program->text.size);
    }
    return what == CL_PROGRAM_BINARIES
               ? opencl_answer(self, QUERY, binaries, devices->count * sizeof *binaries)
               : opencl_answer(self, QUERY, sizes, devices->count * sizeof *sizes);
}

static int answer_kernels(void *self, cl_program program, QUERY_PARAMETERS)
{
    struct object *object;
    struct text names = {0};
    size_t count = 0;
    DEMAND(opencl_use_executable(self, program, &object));
    for (const struct kernel_definition *kernel = object->kernels; kernel; kernel = kernel->next)
        text_append(&names, "%s%s", count++ > 0 ? ";" : "", kernel_symbol(kernel));
    int result = what == CL_PROGRAM_NUM_KERNELS
                     ? ANSWER(size_t, count)
                     : opencl_answer_string(self, QUERY, text_string(&names));
    text_free(&names);
    return result;
}

int mock_clGetProgramInfo(void *self, cl_program program, QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_SOURCE, program, &object));
    switch (what) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return opencl_answer_references(self, QUERY, object);
    case CL_PROGRAM_CONTEXT:
        return opencl_answer_object(self, QUERY, object->retains);
    case CL_PROGRAM_NUM_DEVICES:
        return ANSWER(cl_uint, object->opencl->devices.count);
    case CL_PROGRAM_DEVICES:
        return opencl_answer_devices(self, QUERY, &object->opencl->devices);
    case CL_PROGRAM_SOURCE:
        return opencl_answer_string(self, QUERY, text_string(&object->opencl->program.source));
    case OPENCL_PROGRAM_IL:
        return takes_spirv(self)
                   ? opencl_answer(self, QUERY, text_string(&object->text),
                                   object->opencl->program.from_spirv ? object->text.size : 0)
                   : opencl_refuse_query(self, what);
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES:
        return answer_binaries(self, object, what, capacity, value, size);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
        return answer_kernels(self, program, what, capacity, value, size);
    default:
        return opencl_refuse_query(self, what);
    }
}

int mock_clGetProgramBuildInfo(void *self, cl_program program, cl_device_id device,
                               QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_SOURCE, program, &object));
    DEMAND(opencl_check_device(self, object, device));
    const struct opencl_state *state = object->opencl;
    const int index = (int)((uintptr_t)device - OPENCL_FIRST_DEVICE);
    const bool was_built = device_list_has(&state->program.built, index);
    switch (what) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(cl_build_status, was_built ? state->program.status : CL_BUILD_NONE);
    case CL_PROGRAM_BUILD_OPTIONS:
        return opencl_answer_string(self, QUERY,
                                    was_built ? text_string(&state->program.options) : "");
    case CL_PROGRAM_BUILD_LOG:
        return opencl_answer_string(self, QUERY, was_built ? text_string(&object->log) : "");
    case CL_PROGRAM_BINARY_TYPE:
        return ANSWER(cl_program_binary_type, binary_type_on(state, index));
    default:
        return opencl_refuse_query(self, what);
    }
}
