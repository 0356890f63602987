/* Expands the rows of opencl_api.h into the OpenCL API's direct and traced functions. */
#include <string.h>

#include "base/scratch.h"
#include "driver/opencl_api.h"
#include "driver/tracer.h"

/* clang-format off */
#define NAMED(constant) {constant, #constant}
#define RESULT(code, status) {code, #code, status}
/* clang-format on */

static const struct result results[] = {
    RESULT(CL_DEVICE_NOT_FOUND, PGPU_NO_DEVICE),
    RESULT(CL_DEVICE_NOT_AVAILABLE, PGPU_NO_DEVICE),
    RESULT(CL_COMPILER_NOT_AVAILABLE, PGPU_NO_DRIVER),
    RESULT(CL_MEM_OBJECT_ALLOCATION_FAILURE, PGPU_OUT_OF_MEMORY),
    RESULT(CL_OUT_OF_RESOURCES, PGPU_RESOURCE_LIMIT),
    RESULT(CL_OUT_OF_HOST_MEMORY, PGPU_OUT_OF_MEMORY),
    RESULT(CL_PROFILING_INFO_NOT_AVAILABLE, PGPU_DRIVER_ERROR),
    RESULT(CL_MEM_COPY_OVERLAP, PGPU_DRIVER_ERROR),
    RESULT(CL_IMAGE_FORMAT_NOT_SUPPORTED, PGPU_UNSUPPORTED),
    RESULT(CL_BUILD_PROGRAM_FAILURE, PGPU_COMPILE_FAILED),
    RESULT(CL_MISALIGNED_SUB_BUFFER_OFFSET, PGPU_UNSUPPORTED),
    RESULT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, PGPU_DEVICE_LOST),
    RESULT(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, PGPU_UNSUPPORTED),
    RESULT(CL_INVALID_VALUE, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_DEVICE_TYPE, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_PLATFORM, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_DEVICE, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_CONTEXT, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_QUEUE_PROPERTIES, PGPU_UNSUPPORTED),
    RESULT(CL_INVALID_COMMAND_QUEUE, PGPU_DEVICE_LOST),
    RESULT(CL_INVALID_HOST_PTR, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_MEM_OBJECT, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, PGPU_UNSUPPORTED),
    RESULT(CL_INVALID_IMAGE_SIZE, PGPU_RESOURCE_LIMIT),
    RESULT(CL_INVALID_SAMPLER, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_BINARY, PGPU_COMPILE_FAILED),
    RESULT(CL_INVALID_BUILD_OPTIONS, PGPU_COMPILE_FAILED),
    RESULT(CL_COMPILE_PROGRAM_FAILURE, PGPU_COMPILE_FAILED),
    RESULT(CL_INVALID_COMPILER_OPTIONS, PGPU_COMPILE_FAILED),
    RESULT(CL_LINKER_NOT_AVAILABLE, PGPU_NO_DRIVER),
    RESULT(CL_LINK_PROGRAM_FAILURE, PGPU_COMPILE_FAILED),
    RESULT(CL_INVALID_PROGRAM, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_PROGRAM_EXECUTABLE, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_KERNEL_NAME, PGPU_NOT_FOUND),
    RESULT(CL_INVALID_KERNEL, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_ARG_INDEX, PGPU_BAD_ARGUMENT),
    RESULT(CL_INVALID_ARG_VALUE, PGPU_BAD_ARGUMENT),
    RESULT(CL_INVALID_ARG_SIZE, PGPU_BAD_ARGUMENT),
    RESULT(CL_INVALID_KERNEL_ARGS, PGPU_BAD_ARGUMENT),
    RESULT(CL_INVALID_WORK_DIMENSION, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_WORK_GROUP_SIZE, PGPU_RESOURCE_LIMIT),
    RESULT(CL_INVALID_WORK_ITEM_SIZE, PGPU_RESOURCE_LIMIT),
    RESULT(CL_INVALID_EVENT_WAIT_LIST, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_EVENT, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_OPERATION, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_BUFFER_SIZE, PGPU_OUT_OF_MEMORY),
    RESULT(CL_INVALID_GLOBAL_WORK_SIZE, PGPU_RESOURCE_LIMIT),
    RESULT(CL_INVALID_IMAGE_DESCRIPTOR, PGPU_DRIVER_ERROR),
    RESULT(CL_IMAGE_FORMAT_MISMATCH, PGPU_DRIVER_ERROR),
    RESULT(CL_MAP_FAILURE, PGPU_DRIVER_ERROR),
    RESULT(CL_DEVICE_PARTITION_FAILED, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_KERNEL_DEFINITION, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_GLOBAL_OFFSET, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_GL_OBJECT, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_MIP_LEVEL, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_PROPERTY, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_LINKER_OPTIONS, PGPU_DRIVER_ERROR),
    RESULT(CL_INVALID_DEVICE_PARTITION_COUNT, PGPU_DRIVER_ERROR),
    /* Later versions of OpenCL have these. */
    {-69, "CL_INVALID_PIPE_SIZE", PGPU_DRIVER_ERROR},
    {-70, "CL_INVALID_DEVICE_QUEUE", PGPU_DRIVER_ERROR},
    {-71, "CL_INVALID_SPEC_ID", PGPU_DRIVER_ERROR},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", PGPU_DRIVER_ERROR},
    RESULT(CL_PLATFORM_NOT_FOUND_KHR, PGPU_NO_DEVICE),
    RESULT(OPENCL_NVIDIA_ILLEGAL_ADDRESS, PGPU_DEVICE_LOST),
};

static void show_constant(struct trace_line *line, cl_uint value)
{
    static const struct {
        cl_uint value;
        const char *name;
    } constants[] = {
        NAMED(CL_R),
        NAMED(CL_RG),
        NAMED(CL_RGBA),
        NAMED(CL_SNORM_INT8),
        NAMED(CL_SNORM_INT16),
        NAMED(CL_UNORM_INT8),
        NAMED(CL_UNORM_INT16),
        NAMED(CL_SIGNED_INT8),
        NAMED(CL_SIGNED_INT16),
        NAMED(CL_SIGNED_INT32),
        NAMED(CL_UNSIGNED_INT8),
        NAMED(CL_UNSIGNED_INT16),
        NAMED(CL_UNSIGNED_INT32),
        NAMED(CL_HALF_FLOAT),
        NAMED(CL_FLOAT),
        NAMED(CL_ADDRESS_CLAMP_TO_EDGE),
        NAMED(CL_ADDRESS_CLAMP),
        NAMED(CL_ADDRESS_REPEAT),
        NAMED(CL_ADDRESS_MIRRORED_REPEAT),
        NAMED(CL_FILTER_NEAREST),
        NAMED(CL_FILTER_LINEAR),
        NAMED(CL_MEM_OBJECT_IMAGE1D),
        NAMED(CL_MEM_OBJECT_IMAGE2D),
        NAMED(CL_MEM_OBJECT_IMAGE3D),
        NAMED(CL_MEM_OBJECT_IMAGE1D_ARRAY),
        NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY),
        NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER),
        NAMED(CL_CONTEXT_DEVICES),
        NAMED(CL_QUEUE_CONTEXT),
        NAMED(CL_QUEUE_DEVICE),
        NAMED(CL_QUEUE_PROPERTIES),
        NAMED(CL_MEM_TYPE),
        NAMED(CL_MEM_CONTEXT),
        NAMED(CL_MEM_SIZE),
        NAMED(CL_MEM_ASSOCIATED_MEMOBJECT),
        NAMED(CL_MEM_OFFSET),
        NAMED(CL_PROGRAM_BINARY_SIZES),
        NAMED(CL_PROGRAM_BINARIES),
        NAMED(CL_DRIVER_VERSION),
        NAMED(CL_PROGRAM_KERNEL_NAMES),
        NAMED(CL_PROGRAM_BUILD_LOG),
        NAMED(CL_KERNEL_NUM_ARGS),
        NAMED(CL_KERNEL_ARG_ADDRESS_QUALIFIER),
        NAMED(CL_KERNEL_ARG_ACCESS_QUALIFIER),
        NAMED(CL_KERNEL_ARG_TYPE_NAME),
        NAMED(CL_KERNEL_ARG_NAME),
        NAMED(CL_KERNEL_WORK_GROUP_SIZE),
        NAMED(CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
        NAMED(CL_KERNEL_LOCAL_MEM_SIZE),
        NAMED(CL_KERNEL_PRIVATE_MEM_SIZE),
        NAMED(CL_EVENT_COMMAND_EXECUTION_STATUS),
        NAMED(CL_PROFILING_COMMAND_START),
        NAMED(CL_PROFILING_COMMAND_END),
    };
    for (size_t i = 0; i < COUNT(constants); i++) {
        if (constants[i].value == value) {
            trace_item(line, "%s", constants[i].name);
            return;
        }
    }
    trace_item(line, "0x%x", value);
}

static void show_handles(struct trace_line *line, void *const *handles, cl_uint count)
{
    for (cl_uint i = 0; handles && i < count; i++)
        trace_named(line, "", (uintptr_t)handles[i]);
}

bool opencl_is_library_source(const char *source, size_t length)
{
    static const char start[] = "#line 1 \"polygpu/";
    return (length == 0 || length >= strlen(start)) && string_starts_with(source, start);
}

/* The text of polygpu's own headers is left out, since it changes from one version to the next. */
static void show_sources(struct trace_line *line, const char *const *sources, const size_t *lengths,
                         cl_uint count)
{
    for (cl_uint i = 0; sources && i < count; i++) {
        struct text source = {0};
        const size_t given = lengths ? lengths[i] : 0;
        if (sources[i] && opencl_is_library_source(sources[i], given))
            continue;
        if (sources[i])
            text_append_bytes(&source, sources[i], given ? given : strlen(sources[i]));
        trace_string(line, source.data);
        text_free(&source);
    }
}

/* Traces build options with "<scratch>" for the scratch folder, whose name differs on every run. */
static void show_options(struct trace_line *line, const char *options)
{
    struct text stable = {0};
    for (const char *word = options; word && *word;) {
        size_t length = strcspn(word, " ");
        const char *scratch = strstr(word, "/" SCRATCH_PREFIX);
        size_t folder = scratch
                            ? (size_t)(scratch - word) + strlen("/" SCRATCH_PREFIX) + SCRATCH_DIGITS
                            : length;
        bool hidden =
            string_starts_with(word, "-I") && folder < length && os_path_is_absolute(word + folder);
        length += word[length] == ' ';
        text_append(&stable, "%s", hidden ? "-I<scratch>" : "");
        text_append_bytes(&stable, word + (hidden ? folder : 0), length - (hidden ? folder : 0));
        word += length;
    }
    trace_string(line, options ? text_string(&stable) : NULL);
    text_free(&stable);
}

static void show_properties(struct trace_line *line, const cl_bitfield *properties)
{
    for (; properties && *properties; properties += 2)
        trace_item(line, "%s=%u", *properties == OPENCL_QUEUE_PRIORITY ? "priority" : "flags",
                   (unsigned)properties[1]);
}

static void show_image(struct trace_line *line, const cl_image_desc *image)
{
    trace_item(line, "size=%zux%zux%zu", image->image_width, image->image_height,
               image->image_depth);
    if (image->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
        image->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        trace_item(line, "layers=%zu", image->image_array_size);
    if (image->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        SHOW_handle(line, image->buffer, 0);
}

#define DEFINE_SHOW_LIST(kind, type)                                                         \
    static void show_##kind##s(struct trace_line *line, type const *items, cl_uint capacity, \
                               const cl_uint *count)                                         \
    {                                                                                        \
        for (cl_uint i = 0; items && count && i < *count && i < capacity; i++)               \
            trace_register(line, #kind, (uintptr_t)items[i], 1, 0);                          \
    }
DEFINE_SHOW_LIST(platform, cl_platform_id)
DEFINE_SHOW_LIST(device, cl_device_id)
DEFINE_SHOW_LIST(kernel, cl_kernel)

#define SHOW_constant(line, argument, detail) show_constant(line, argument)
#define SHOW_sources(line, argument, count) show_sources(line, argument, lengths, count)
#define SHOW_properties(line, argument, detail) show_properties(line, argument)
#define SHOW_options(line, argument, detail) show_options(line, argument)
#define SHOW_blocking(line, argument, detail) ((argument) ? trace_item(line, "blocking") : (void)0)
#define SHOW_handles(line, argument, count) show_handles(line, (void *const *)(argument), count)
#define SHOW_event(line, argument, detail) \
    ((argument) ? SHOW_made(line, argument, "event") : (void)0)
#define SHOW_first(line, argument, detail) SHOW_handle(line, (argument) ? *(argument) : NULL, 0)
#define SHOW_platforms(line, argument, count) show_platforms(line, argument, capacity, count)
#define SHOW_devices(line, argument, count) show_devices(line, argument, capacity, count)
#define SHOW_kernels(line, argument, count) show_kernels(line, argument, capacity, count)
#define SHOW_texels(line, argument, size) trace_bytes(line, argument, region ? (size) : 0)
#define SHOW_format(line, argument, detail)                                  \
    ((argument) ? (show_constant(line, (argument)->image_channel_order),     \
                   show_constant(line, (argument)->image_channel_data_type)) \
                : (void)0)
#define SHOW_image(line, argument, detail) ((argument) ? show_image(line, argument) : (void)0)

#define DEFINE_CALL(need, slot, ...) \
    DEFINE_DIRECT(slot, __VA_ARGS__) DEFINE_TRACED(slot, __VA_ARGS__)
#define DEFINE_MAKE(need, slot, type, kind, ...)                                                  \
    static int direct_##slot(void *self, PARAMETERS(CREATED(type, kind), __VA_ARGS__))            \
    {                                                                                             \
        os_function *target = ((os_function **)self)[slot##_index];                               \
        cl_int error = CL_SUCCESS;                                                                \
        *(kind) =                                                                                 \
            ((type(*)(PARAMETERS(__VA_ARGS__), cl_int *))target)(ARGUMENTS(__VA_ARGS__), &error); \
        return error;                                                                             \
    }                                                                                             \
    DEFINE_TRACED(slot, CREATED(type, kind), __VA_ARGS__)
#define DIRECT(need, slot, ...) TABLE_ENTRY(slot, direct_##slot),
#define TRACED(need, slot, ...) TABLE_ENTRY(slot, traced_##slot),
#define SYMBOL(need, slot, ...) {#slot, #slot, NEED_##need},

#define DEFINE_ONLY_TRACED(need, slot, ...) DEFINE_TRACED(slot, __VA_ARGS__)
#define TARGET(type, slot) ((type *)((os_function **)self)[slot##_index])

static int direct_clCreateCommandQueueWithProperties(void *self, cl_command_queue *queue,
                                                     cl_context context, cl_device_id device,
                                                     const cl_bitfield *properties)
{
    cl_int error = CL_SUCCESS;
    *queue = TARGET(opencl_create_queue, clCreateCommandQueueWithProperties)(context, device,
                                                                             properties, &error);
    return error;
}

static int direct_clCreateProgramWithIL(void *self, cl_program *program, cl_context context,
                                        const void *code, size_t size)
{
    cl_int error = CL_SUCCESS;
    *program = TARGET(opencl_create_from_spirv, clCreateProgramWithIL)(context, code, size, &error);
    return error;
}

static int direct_clSVMAlloc(void *self, opencl_mapping *managed, cl_context context,
                             cl_bitfield flags, size_t size, cl_uint alignment)
{
    *managed = TARGET(opencl_allocate_shared, clSVMAlloc)(context, flags, size, alignment);
    return *managed ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static int direct_clSVMFree(void *self, cl_context context, void *managed)
{
    TARGET(opencl_free_shared, clSVMFree)(context, managed);
    return CL_SUCCESS;
}

static int direct_clUnloadCompiler(void *self, int nothing)
{
    (void)nothing;
    return TARGET(opencl_unload_compiler, clUnloadCompiler)();
}

OPENCL_FUNCTIONS(DEFINE_CALL, DEFINE_MAKE)
OPENCL_BARE_FUNCTIONS(DEFINE_ONLY_TRACED)
OPENCL_2_FUNCTIONS(DEFINE_ONLY_TRACED)
static os_function *const direct[] = {OPENCL_FUNCTIONS(DIRECT, DIRECT) OPENCL_OWN_FORMS(DIRECT)};
static os_function *const traced[] = {OPENCL_FUNCTIONS(TRACED, TRACED) OPENCL_OWN_FORMS(TRACED)};
static const struct symbol symbols[] = {OPENCL_FUNCTIONS(SYMBOL, SYMBOL) OPENCL_OWN_FORMS(SYMBOL)};
_Static_assert(COUNT(symbols) <= TABLE_CAPACITY, "the table is too small");

const struct api opencl_api = {symbols, COUNT(symbols), results, COUNT(results), direct, traced};
