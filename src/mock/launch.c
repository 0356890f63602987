/* A launch's arguments, as a body and a test see them. */
#include <stdlib.h>
#include <string.h>

#include "driver/probe_format.h"
#include "mock/kernels.h"
#include "mock/objects.h"

pgpu_mock_kernel function_properties(const pgpu_mock *mock, const struct object *function)
{
    const struct kernel_definition *definition = function->function.definition;
    pgpu_mock_kernel kernel = definition ? definition->given : (pgpu_mock_kernel){0};
    if (kernel.registers == 0)
        kernel.registers = 32;
    if (kernel.max_threads == 0)
        kernel.max_threads = (uint32_t)mock->profile.threads_per_block;
    return kernel;
}

static size_t round_up(size_t size)
{
    const size_t alignment = 16;
    return (size + alignment - 1) / alignment * alignment;
}

size_t argument_room(const struct mock_parameter *parameter)
{
    return parameter->size > 0 ? round_up(parameter->size) : LARGEST_ARGUMENT;
}

size_t arguments_size(const struct kernel_definition *kernel, size_t *start)
{
    *start = round_up(kernel->parameter_count * sizeof(void *));
    size_t size = *start;
    for (size_t i = 0; i < kernel->parameter_count; i++)
        size += argument_room(&kernel->parameters[i]);
    return size;
}

/* The bytes behind any handle or address that a kernel can reach memory through. `wanted` is
 * OBJECT_TEXTURE, OBJECT_SURFACE or OBJECT_MEMORY. */
static void *bytes_behind(pgpu_mock *mock, uint64_t handle, enum object_kind wanted)
{
    handle &= wanted != OBJECT_MEMORY ? ~TEXTURE_TAGS : UINT64_MAX;
    const struct object *object = object_at(mock, handle);
    if (object && (object->kind == OBJECT_SUB_BUFFER || object->kind == OBJECT_ARRAY))
        return object_contents(object);
    const struct object *pinned =
        wanted == OBJECT_MEMORY ? spans_find(&mock->pinned, handle, 1) : NULL;
    if (pinned)
        return pinned->bytes + (handle - (uintptr_t)pinned->bytes);
    if (wanted == OBJECT_MEMORY && !(object && object->kind == OBJECT_TEXTURE))
        return handle ? object_bytes(mock, handle, 0) : NULL;
    if (handle & TEXTURE_IN_MEMORY)
        return object_bytes(mock, handle - TEXTURE_IN_MEMORY + TEXTURE_HEADER_BYTES, 0);
    object = object_use(mock, wanted == OBJECT_MEMORY ? OBJECT_TEXTURE : wanted, handle);
    if (object && object->texture.shape.is_linear)
        return object_bytes(mock, object->texture.array, object->texture.shape.row_bytes);
    object = object ? object_use(mock, OBJECT_ARRAY, object->texture.array) : NULL;
    return object ? object->bytes : NULL;
}

static enum object_kind object_for(const struct mock_parameter *parameter)
{
    if (parameter->kind != MOCK_TEXTURE)
        return OBJECT_MEMORY;
    return parameter->is_written ? OBJECT_SURFACE : OBJECT_TEXTURE;
}

bool launch_take_arguments(pgpu_mock *mock, void *const *values, struct operation *operation)
{
    const struct kernel_definition *kernel = operation->function->function.definition;
    if (!kernel || kernel->parameter_count == 0)
        return true;
    size_t at;
    const struct view *views = NULL;
    const size_t end = arguments_size(kernel, &at);
    operation->view_count = mock->executor ? mock->executor->views(&views) : 0;
    operation->arguments_size = end + operation->view_count * sizeof *views;
    operation->arguments = calloc(1, operation->arguments_size);
    if (!operation->arguments)
        return false;
    if (views)
        memcpy((char *)operation->arguments + end, views, operation->arguments_size - end);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct mock_parameter *parameter = &kernel->parameters[i];
        void *value = memcpy((char *)operation->arguments + at, values[i],
                             parameter->size > 0 ? parameter->size : LARGEST_ARGUMENT);
        at += argument_room(parameter);
        if (parameter->hidden)
            continue;
        if (parameter->kind != MOCK_VALUE) {
            const uint64_t handle = *(uint64_t *)value;
            value = bytes_behind(mock, handle, object_for(parameter));
            operation->has_invalid_argument |= handle && !value;
            if (value && parameter->offset > 0)
                value = (char *)value + *(const uint64_t *)values[parameter->offset];
        }
        operation->arguments[operation->launch.argument_count++] = value;
    }
    operation->launch.arguments = operation->arguments;
    return true;
}

/* Finds the bytes of a module's variable. Variables are created lazily, on the first lookup by the
 * driver or by a pgpu_mock_body. */
static void *find_in_module(pgpu_mock *mock, struct object *module, const char *name, bool make)
{
    const char *source = text_string(&module->text);
    struct object *variable = object_find_part(module, OBJECT_VARIABLE, name);
    if (!variable && make && source_has_name(source, name) &&
        (variable = object_create(mock, OBJECT_VARIABLE, module->device,
                                  variable_size(mock, source, name)))) {
        object_adopt(module, variable);
        text_append_string(&variable->text, name);
    }
    if (!variable)
        return NULL;
    uint64_t handle = 0;
    memcpy(&handle, variable->bytes, variable->size == sizeof handle ? sizeof handle : 0);
    const bool is_texture = object_at(mock, handle & ~(TEXTURE_IN_MEMORY | TEXTURE_TAGS));
    return is_texture ? bytes_behind(mock, handle, OBJECT_TEXTURE) : variable->bytes;
}

/* Finds a named constant or texture on OpenCL, which passes them as kernel arguments unless the
 * program is SPIR-V with variables of its own. `block` is
 * laid out as arguments_size says. */
static void *find_in_arguments(pgpu_mock *mock, const struct object *function,
                               const unsigned char *block, const char *name)
{
    const struct kernel_definition *kernel = function->function.definition;
    const struct object *own = object_find_part(function->retains, OBJECT_VARIABLE, name);
    if (own)
        return own->bytes;
    size_t at;
    arguments_size(kernel, &at);
    for (size_t i = 0; block && i < kernel->parameter_count; i++) {
        const struct mock_parameter *parameter = &kernel->parameters[i];
        uint64_t handle;
        memcpy(&handle, block + at, sizeof handle);
        if ((parameter->kind == MOCK_CONSTANT || parameter->kind == MOCK_TEXTURE) &&
            strcmp(parameter->name, name) == 0 && object_at(mock, handle))
            return bytes_behind(mock, handle, OBJECT_MEMORY);
        at += argument_room(parameter);
    }
    return NULL;
}

void *pgpu_mock_variable(pgpu_mock *mock, const char *name)
{
    const bool has_modules = mock->profile.family->compiler_api;
    const struct operation *launch = mock->running;
    if (launch)
        return has_modules ? find_in_module(mock, launch->function->parent, name, true)
                           : find_in_arguments(mock, launch->function,
                                               (const void *)launch->arguments, name);
    void *bytes = NULL;
    for (int make = 0; make < 2; make++) {
        for (struct object *object =
                 LIST_FIRST(&mock->of_kind[has_modules ? OBJECT_MODULE : OBJECT_FUNCTION]);
             object && !bytes; object = LIST_NEXT(object, by_kind))
            bytes = has_modules ? find_in_module(mock, object, name, make)
                                : find_in_arguments(mock, object, object->bytes, name);
    }
    return bytes;
}

/* Duplicates an argument block, and rebases the pointers to values inside it. Pointers to device
 * memory become NULL unless `keep_arrays` is set. */
static void **copy_values(const struct operation *operation, bool keep_arrays)
{
    void **copy = operation->arguments ? malloc(operation->arguments_size) : NULL;
    if (!copy)
        return NULL;
    memcpy(copy, operation->arguments, operation->arguments_size);
    for (size_t i = 0; i < operation->launch.argument_count; i++) {
        uintptr_t offset = (uintptr_t)copy[i] - (uintptr_t)operation->arguments;
        if (offset <= operation->arguments_size)
            copy[i] = (char *)copy + offset;
        else if (!keep_arrays)
            copy[i] = NULL;
    }
    return copy;
}

bool launch_copy_arguments(struct operation *copy)
{
    if (!copy->arguments)
        return true;
    copy->launch.arguments = copy->arguments = copy_values(copy, true);
    return copy->arguments != NULL;
}

void launches_add(pgpu_mock *mock, const struct operation *operation)
{
    if (mock->flags & PGPU_MOCK_NO_RECORD) {
        mock->totals.launches++;
        return;
    }
    const size_t name_size = strlen(operation->launch.kernel) + 1;
    struct launch_record *record = malloc(sizeof *record + name_size);
    struct launch_record **launches =
        realloc(mock->launches, (mock->launch_count + 1) * sizeof(struct launch_record *));
    mock->launches = launches ? launches : mock->launches;
    mock->totals.launches++;
    if (!record || !launches) {
        free(record);
        launches_clear(mock);
        mock_problem(mock, "no memory to record a launch");
        return;
    }
    record->launch = operation->launch;
    record->launch.kernel = memcpy(record->kernel, operation->launch.kernel, name_size);
    record->launch.arguments = record->arguments = copy_values(operation, false);
    record->launch.argument_count = record->arguments ? operation->launch.argument_count : 0;
    launches[mock->launch_count++] = record;
}

void launches_clear(pgpu_mock *mock)
{
    for (size_t i = 0; i < mock->launch_count; i++) {
        free(mock->launches[i]->arguments);
        free(mock->launches[i]);
    }
    free(mock->launches);
    mock->launches = NULL;
    mock->launch_count = 0;
}

const pgpu_mock_launch *pgpu_mock_get_launch(pgpu_mock *mock, uint64_t index)
{
    os_lock(&mock->mutex);
    index -= mock->totals.launches - mock->launch_count;
    const pgpu_mock_launch *launch =
        index < mock->launch_count ? &mock->launches[index]->launch : NULL;
    os_unlock(&mock->mutex);
    return launch;
}
