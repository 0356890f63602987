/* What the driver tells about a built kernel: its parameters and its properties. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "backend_opencl/opencl.h"
#include "base/map.h"
#include "base/types.h"

struct built {
    cl_program program;
    char *kernel_names; /* with semicolons between them */
};

/* Parses a type name, reading an atomic type (atomic_int or _Atomic(int)) as its plain type. */
static bool read_type_name(const char *name, struct parameter *parameter)
{
    for (const char *const *prefix = PGPU_LIST("atomic_", "_Atomic("); *prefix; prefix++)
        name += string_starts_with(name, *prefix) ? strlen(*prefix) : 0;
    return type_from_c_name(name, strcspn(name, ")"), &parameter->type, &parameter->lanes);
}

/* Reads what follows "image" in a type's name, such as "2d_array_t". A typedef tells no shape. */
static void read_image_type(const char *name, struct parameter *parameter)
{
    const bool has_shape = name[0] >= '1' && name[0] <= '3' && name[1] == 'd';
    parameter->kind = has_shape && (strstr(name, "depth") || strstr(name, "msaa"))
                          ? PARAMETER_OTHER_IMAGE
                          : PARAMETER_TEXTURE;
    parameter->dimensions = has_shape ? (uint32_t)(name[0] - '0') : 0;
    if (has_shape && string_starts_with(name + 2, "_array"))
        parameter->layout = TEXTURE_LAYERED;
    if (has_shape && string_starts_with(name + 2, "_buffer"))
        parameter->layout = TEXTURE_IN_PLACE;
}

/* Fills in a parameter from its type name and address space, and truncates a pointer's `type` to
 * the pointee. Returns false if a query kernel is needed to learn the type. */
static bool classify(char *type, cl_uint space, struct parameter *parameter)
{
    size_t length = strcspn(type, "*");
    bool pointer = type[length] == '*';
    while (length > 0 && type[length - 1] == ' ')
        length--;
    type[length] = '\0';
    const bool known = read_type_name(type, parameter);
    parameter->in_opencl = true;

    const char *image = strstr(type, "image");
    if (image && !pointer && space == CL_KERNEL_ARG_ADDRESS_GLOBAL) {
        read_image_type(image + strlen("image"), parameter);
    } else if (strcmp(type, "sampler_t") == 0) {
        parameter->kind = PARAMETER_SAMPLER;
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        parameter->kind = PARAMETER_LOCAL;
    } else if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
        parameter->kind = PARAMETER_CONSTANT;
    } else if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) {
        parameter->kind = PARAMETER_POINTER;
    } else if (known) {
        parameter->size =
            type_facts(parameter->type)->size * (parameter->lanes == 3 ? 4 : parameter->lanes);
    }
    if (parameter_points(parameter))
        return known || strcmp(type, "void") == 0 || string_starts_with(type, "struct ");
    return known || parameter->kind != PARAMETER_VALUE;
}

/* A type query costs a second build, so skip it for a portable constant that the request does not
 * list. */
static bool needs_type_query(const struct opencl_build *build, const char *type, const char *name)
{
    const char *const *listed = build->request->constants;
    while (*listed && strcmp(*listed, name) != 0)
        listed++;
    return *listed || !string_starts_with(type, "pgpu_type_of_");
}

static pgpu_status read_access(const pgpu_device *device, cl_kernel kernel, cl_uint index,
                               struct parameter *image)
{
    cl_uint access = 0;
    TRY(OPENCL_TRY(device, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER,
                   sizeof access, &access, NULL));
    if (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY || access == CL_KERNEL_ARG_ACCESS_READ_WRITE)
        image->kind = PARAMETER_SURFACE;
    image->is_read_too = access == CL_KERNEL_ARG_ACCESS_READ_WRITE;
    return PGPU_OK;
}

static pgpu_status read_parameter(const struct opencl_build *build, cl_kernel kernel, cl_uint index,
                                  struct parameter *parameter, struct type_questions *questions)
{
    const pgpu_device *device = build->device;
    const struct table *runtime = device->connection.runtime;
    cl_uint space = 0;
    TRY(OPENCL_TRY(device, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                   sizeof space, &space, NULL));
    pgpu_status status = PGPU_OK;
    char *type = NULL;
    READ_STRING(status, runtime, &parameter->name, clGetKernelArgInfo, kernel, index,
                CL_KERNEL_ARG_NAME);
    READ_STRING(status, runtime, &type, clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    if (status == PGPU_OK && !classify(type, space, parameter) &&
        needs_type_query(build, type, parameter->name))
        status = opencl_ask_type(questions, parameter, type);
    if (status == PGPU_OK && parameter->kind == PARAMETER_TEXTURE)
        status = read_access(device, kernel, index, parameter);
    free(type);
    return status;
}

/* If `companion` is named after an image plus `suffix`, hides it and makes that image its owner.
 * Returns whether the parameter is hidden. */
static bool attach_to_image(struct compiled_kernel *kernel, struct parameter *companion,
                            const char *suffix)
{
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *image = &kernel->parameters[i];
        if (parameter_is_image(image) && string_starts_with(companion->name, image->name) &&
            strcmp(companion->name + strlen(image->name), suffix) == 0) {
            companion->owner = i;
            companion->hidden = true;
        }
    }
    return companion->hidden;
}

/* The texture before a sampler, with only surfaces between, or else the kernel's only texture, or
 * with none the surface before it. Gives the count of parameters if that is not enough. */
static size_t find_sampled(const struct compiled_kernel *kernel, size_t sampler)
{
    size_t before = sampler;
    while (before > 0 && kernel->parameters[before - 1].kind == PARAMETER_SURFACE)
        before--;
    if (before > 0 && parameter_is_image(&kernel->parameters[before - 1]))
        return before - 1;
    size_t found = kernel->parameter_count;
    size_t count = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (kernel->parameters[i].kind == PARAMETER_TEXTURE) {
            found = i;
            count++;
        }
    }
    if (count == 0 && before < sampler)
        return sampler - 1;
    return count == 1 ? found : kernel->parameter_count;
}

static pgpu_status pair_sampler(struct compiled_kernel *kernel, size_t index,
                                const struct map *images)
{
    struct parameter *sampler = &kernel->parameters[index];
    if (!string_ends_with(sampler->name, "_sampler") ||
        !map_find_bytes(images, sampler->name, strlen(sampler->name) - strlen("_sampler"),
                        &sampler->owner))
        sampler->owner = find_sampled(kernel, index);
    if (sampler->owner == kernel->parameter_count)
        return FAIL(PGPU_UNSUPPORTED,
                    "the sampler `%s` belongs to no image: call it IMAGE_sampler, or put it "
                    "right after its image",
                    sampler->name);
    sampler->hidden = true;
    return PGPU_OK;
}

pgpu_status opencl_pair_samplers(struct compiled_kernel *kernel)
{
    struct map images = {0};
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (parameter_is_image(&kernel->parameters[i]))
            map_add(&images, kernel->parameters[i].name, i);
    pgpu_status status = images.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    for (size_t i = 0; status == PGPU_OK && i < kernel->parameter_count; i++)
        if (kernel->parameters[i].kind == PARAMETER_SAMPLER)
            status = pair_sampler(kernel, i, &images);
    map_free(&images);
    return status;
}

size_t opencl_find_parameter(const struct compiled_kernel *kernel, enum parameter_kind kind,
                             const char *name)
{
    size_t i = 0;
    while (i < kernel->parameter_count &&
           (kernel->parameters[i].kind != kind || !kernel->parameters[i].name ||
            strcmp(kernel->parameters[i].name, name) != 0))
        i++;
    return i;
}

static bool has_kernel(const struct built *built, const char *name)
{
    for (const char *at = built->kernel_names; *at; at += *at == ';') {
        size_t length = strcspn(at, ";");
        if (length == strlen(name) && strncmp(at, name, length) == 0)
            return true;
        at += length;
    }
    return false;
}

static pgpu_status read_declared(const pgpu_device *device, const struct built *built,
                                 const char *name, uint64_t *size)
{
    struct text kernel = {0};
    size_t block[3] = {0};
    text_append(&kernel, "pgpu_named_%s", name);
    pgpu_status status = kernel.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    if (status == PGPU_OK && has_kernel(built, kernel.data))
        status = opencl_read_answer(device, built->program, kernel.data, block);
    text_free(&kernel);
    *size = block[0];
    return status;
}

pgpu_status opencl_find_declared(const pgpu_program *program, const char *name, uint64_t *size)
{
    struct built built = {.program = program->artifact.built};
    pgpu_status status = PGPU_OK;
    READ_STRING(status, program->device->connection.runtime, &built.kernel_names, clGetProgramInfo,
                built.program, CL_PROGRAM_KERNEL_NAMES);
    if (status == PGPU_OK)
        status = read_declared(program->device, &built, name, size);
    free(built.kernel_names);
    return status;
}

/* Finds the hidden parameters that polygpu/portable.h adds to a kernel. */
static pgpu_status read_portable(const pgpu_device *device, const struct built *built,
                                 struct compiled_kernel *kernel, struct parameter *parameter)
{
    if (parameter->kind == PARAMETER_VALUE && attach_to_image(kernel, parameter, "_modes"))
        parameter->kind = PARAMETER_MODES;
    if (parameter->kind == PARAMETER_LOCAL && strcmp(parameter->name, "pgpu_shared") == 0)
        parameter->hidden = true;
    if (parameter->kind != PARAMETER_CONSTANT && parameter->kind != PARAMETER_TEXTURE)
        return PGPU_OK;

    TRY(read_declared(device, built, parameter->name, &parameter->size));
    parameter->hidden = parameter->size > 0;
    return PGPU_OK;
}

static pgpu_status read_parameters(const struct opencl_build *build, cl_kernel handle,
                                   struct compiled_kernel *kernel, struct type_questions *questions)
{
    const pgpu_device *device = build->device;
    cl_uint count = 0;
    cl_uint space = 0;
    TRY(OPENCL_TRY(device, clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof count, &count,
                   NULL));
    if (count > 0 &&
        OPENCL_CALL(device, clGetKernelArgInfo, handle, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                    sizeof space, &space, NULL) == CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        return PGPU_OK;
    kernel->parameters = calloc(count + 1, sizeof *kernel->parameters);
    if (!kernel->parameters)
        return FAIL_HOST_MEMORY();
    kernel->parameter_count = count;
    kernel->checked = true;
    for (cl_uint i = 0; i < count; i++)
        TRY(read_parameter(build, handle, i, &kernel->parameters[i], questions));
    return opencl_pair_samplers(kernel);
}

pgpu_status opencl_read_properties(const pgpu_device *device, cl_kernel handle,
                                   struct compiled_kernel *kernel)
{
    cl_device_id id = state_of(device)->id;
    size_t threads = 0;
    cl_ulong shared = 0;
    cl_ulong local = 0;
    size_t block[3] = {0};
    TRY(OPENCL_TRY(device, clGetKernelWorkGroupInfo, handle, id, CL_KERNEL_WORK_GROUP_SIZE,
                   sizeof threads, &threads, NULL));
    TRY(OPENCL_TRY(device, clGetKernelWorkGroupInfo, handle, id, CL_KERNEL_LOCAL_MEM_SIZE,
                   sizeof shared, &shared, NULL));
    TRY(OPENCL_TRY(device, clGetKernelWorkGroupInfo, handle, id, CL_KERNEL_PRIVATE_MEM_SIZE,
                   sizeof local, &local, NULL));
    TRY(OPENCL_TRY(device, clGetKernelWorkGroupInfo, handle, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                   sizeof block, block, NULL));
    if (shared > (uint64_t)device->info.max_shared_bytes)
        return FAIL(PGPU_RESOURCE_LIMIT,
                    "%" PRIu64 " bytes of static shared memory are over the limit of %" PRId64
                    " on %s",
                    (uint64_t)shared, device->info.max_shared_bytes, device->info.spec);

    pgpu_kernel_properties *properties = &kernel->properties;
    /* NVIDIA's driver counts one byte where there are none. */
    properties->shared_bytes = shared == 1 && is_nvidia(device) ? 0 : (int64_t)shared;
    /* CPU drivers report one private memory size for all kernels, and NVIDIA's driver 256 threads,
     * so those figures are ignored. */
    if (device->info.features & PGPU_FEATURE_GPU)
        properties->local_bytes = (int64_t)local;
    if (threads != 256 || !is_nvidia(device))
        properties->max_threads = (int64_t)threads;
    if (block[0] != 0)
        properties->max_threads = (int64_t)(block[0] * block[1] * block[2]);
    for (size_t axis = 0; axis < 3; axis++)
        kernel->required_block[axis] = block[axis];
    return PGPU_OK;
}

static pgpu_status read_thread_limit(const pgpu_device *device, cl_kernel handle,
                                     int64_t *max_threads)
{
    const char *const hint = "work_group_size_hint(";
    char *attributes = NULL;
    pgpu_status status = PGPU_OK;
    READ_STRING(status, device->connection.runtime, &attributes, clGetKernelInfo, handle,
                CL_KERNEL_ATTRIBUTES);
    const char *at = attributes ? strstr(attributes, hint) : NULL;
    const int64_t bound = at ? strtoll(at + strlen(hint), NULL, 10) : 0;
    if (bound > 0 && (*max_threads == PGPU_UNKNOWN || bound < *max_threads))
        *max_threads = bound;
    free(attributes);
    return status;
}

static pgpu_status read_kernel(const struct opencl_build *build, const struct built *built,
                               struct compiled_kernel *kernel, struct type_questions *questions)
{
    const pgpu_device *device = build->device;
    cl_kernel handle = NULL;
    if (!has_kernel(built, kernel->name))
        return FAIL(PGPU_NOT_FOUND, "%s has no kernel called '%s'", build->request->name,
                    kernel->name);
    TRY(OPENCL_TRY(device, clCreateKernel, &handle, built->program, kernel->name));
    pgpu_status status = read_parameters(build, handle, kernel, questions);
    if (status == PGPU_OK && !kernel->checked && build->undescribed)
        status = FAIL(PGPU_UNSUPPORTED,
                      "its arguments cannot be checked: this compiler describes no parameters in a "
                      "source where some kernel has none; give that kernel one");
    bool portable = build->request->language == PGPU_LANGUAGE_PORTABLE;
    for (size_t i = 0; portable && i < kernel->parameter_count && status == PGPU_OK; i++)
        status = read_portable(device, built, kernel, &kernel->parameters[i]);
    if (status == PGPU_OK)
        status = opencl_read_properties(device, handle, kernel);
    if (status == PGPU_OK && portable && opencl_mentions(build->request, "PGPU_MAX_THREADS"))
        status = read_thread_limit(device, handle, &kernel->properties.max_threads);
    OPENCL_CALL(device, clReleaseKernel, handle);
    return error_explain(status, "kernel '%s'", kernel->name);
}

/* A constant takes its type from the __constant parameters of its name. A portable constant that no
 * kernel uses stays untyped. */
static pgpu_status read_constant(const struct opencl_build *build, const struct built *built,
                                 const pgpu_artifact *artifact, struct parameter *constant)
{
    uint64_t found = 0;
    for (size_t i = 0; i < artifact->kernel_count; i++) {
        const struct compiled_kernel *kernel = &artifact->kernels[i];
        const size_t index = opencl_find_parameter(kernel, PARAMETER_CONSTANT, constant->name);
        if (index == kernel->parameter_count)
            continue;
        found++;
        if (constant->type == PGPU_UNTYPED) {
            constant->type = kernel->parameters[index].type;
            constant->lanes = kernel->parameters[index].lanes;
            constant->in_opencl = true;
        }
    }
    TRY(found ? PGPU_OK : read_declared(build->device, built, constant->name, &found));
    return found ? PGPU_OK
                 : FAIL(PGPU_NOT_FOUND, "%s has no constant '%s' (a __constant parameter)",
                        build->request->name, constant->name);
}

/* Leaves out the kernels that polygpu's own headers add. */
static void list_symbols(const char *names, struct strings *symbols)
{
    for (size_t length; *names; names += length + (names[length] != '\0')) {
        length = strcspn(names, ";");
        if (!string_starts_with(names, "pgpu_"))
            strings_add(symbols, "%.*s", (int)length, names);
    }
}

pgpu_status opencl_read_kernels(const struct opencl_build *build, pgpu_artifact *artifact)
{
    struct type_questions questions = {0};
    struct built built = {.program = artifact->built};
    pgpu_status status = PGPU_OK;
    READ_STRING(status, build->device->connection.runtime, &built.kernel_names, clGetProgramInfo,
                built.program, CL_PROGRAM_KERNEL_NAMES);
    if (status == PGPU_OK && build->request->symbols)
        list_symbols(built.kernel_names, build->request->symbols);
    for (size_t i = 0; i < artifact->kernel_count && status == PGPU_OK; i++)
        status = read_kernel(build, &built, &artifact->kernels[i], &questions);
    if (status == PGPU_OK && questions.count > 0)
        status = opencl_answer_types(build, &questions);
    for (size_t i = 0; i < artifact->constant_count && status == PGPU_OK; i++)
        status = read_constant(build, &built, artifact, &artifact->constants[i]);
    text_free(&questions.kernels);
    free(questions.parameters);
    free(built.kernel_names);
    return status;
}
