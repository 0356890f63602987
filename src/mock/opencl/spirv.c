/* Programs from SPIR-V, whose `text` is the module. An entry point that polygpu has made of a CUDA
 * kernel goes by that kernel's name, and a test's body gets that kernel's arguments. */
#include "base/spirv.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/demangle.h"
#include "driver/spirv_entry.h"
#include "mock/kernels.h"
#include "mock/objects.h"
#include "mock/opencl/programs.h"

enum {
    LATEST_MINOR = 4
};

int mock_clCreateProgramWithIL(void *self, cl_program *program, cl_context context,
                               const void *code, size_t size)
{
    struct object *owner;
    struct object *object;
    struct spirv_module module;
    struct text copy = {0};
    const char *problem;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    if (!takes_spirv(self))
        return mock_misuse(self, CL_INVALID_OPERATION, "no device takes SPIR-V");
    if (!code || size == 0)
        return mock_misuse(self, CL_INVALID_VALUE, "the module is missing");
    text_append_bytes(&copy, code, size);
    const pgpu_status status = spirv_read(copy.data, copy.size, &module, &problem);
    int result = copy.failed || status == PGPU_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY
                 : status != PGPU_OK || module.major != 1 || module.minor > LATEST_MINOR
                     ? CL_INVALID_VALUE
                     : opencl_create_program(self, owner, &owner->opencl->devices, &object);
    spirv_free(&module);
    if (result != 0) {
        text_free(&copy);
        return result;
    }
    object->text = copy;
    object->opencl->program.from_spirv = true;
    *program = handle_of(object);
    return 0;
}

static struct mock_parameter describe(const struct spirv_parameter *given)
{
    static const enum mock_parameter_kind kinds[] = {
        [SPIRV_VALUE] = MOCK_VALUE, [SPIRV_GLOBAL] = MOCK_POINTER, [SPIRV_CONSTANT] = MOCK_CONSTANT,
        [SPIRV_LOCAL] = MOCK_LOCAL, [SPIRV_IMAGE] = MOCK_TEXTURE,  [SPIRV_SAMPLER] = MOCK_SAMPLER};
    struct mock_parameter parameter = {
        .kind = kinds[given->kind],
        .size = given->kind == SPIRV_VALUE ? given->size : sizeof(void *),
        .hidden = given->kind == SPIRV_SAMPLER || given->kind == SPIRV_LOCAL,
        .is_written = given->image.is_written};
    (void)snprintf(parameter.name, sizeof parameter.name, "%s", given->name);
    return parameter;
}

/* A variable's text is its name, a NUL, and the key by which the host asks for it. */
static int add_variable(pgpu_mock *mock, const struct spirv_variable *given, struct object *program)
{
    const uint64_t key = spirv_variable_key(given->name);
    struct demangled found;
    struct object *variable =
        demangle(given->name, &found)
            ? object_create(mock, OBJECT_VARIABLE, program->device, given->size)
            : NULL;
    if (variable) {
        object_adopt(program, variable);
        text_append_bytes(&variable->text, text_string(&found.name), found.name.size + 1);
        text_append_bytes(&variable->text, &key, sizeof key);
    }
    demangled_free(&found);
    return variable && !variable->text.failed ? 0 : CL_OUT_OF_HOST_MEMORY;
}

/* The body of PGPU_SPIRV_COPY. */
static void copy_variable(const pgpu_mock_launch *launch, void *user)
{
    const struct object *program = ((const pgpu_mock *)user)->running->function->retains;
    const uint64_t size = launch->grid[0] * launch->block[0];
    const bool writes = *(const uint32_t *)launch->arguments[2];
    for (const struct object *part = LIST_FIRST(&program->parts); part;
         part = LIST_NEXT(part, sibling))
        if (size <= part->size && memcmp(part->text.data + part->text.size - sizeof(uint64_t),
                                         launch->arguments[0], sizeof(uint64_t)) == 0)
            memcpy(writes ? part->bytes : launch->arguments[1],
                   writes ? launch->arguments[1] : part->bytes, size);
}

static bool is_copier(const struct spirv_kernel *kernel)
{
    const struct spirv_parameter *given = kernel->parameters;
    return strcmp(kernel->name, PGPU_SPIRV_COPY) == 0 && kernel->parameter_count == 3 &&
           given[0].type == PGPU_I64 && given[1].kind == SPIRV_GLOBAL && given[2].type == PGPU_I32;
}

static int add_kernel(pgpu_mock *mock, const struct spirv_kernel *given,
                      struct kernel_definition **place)
{
    struct spirv_entry entry = {0};
    struct demangled found;
    const bool is_cudas = spirv_read_entry(given, &entry);
    const bool failed = !demangle(is_cudas ? entry.symbol : given->name, &found);
    const struct kernel_definition *defined =
        kernel_definition_find(mock, text_string(&found.name));
    struct kernel_definition *kernel = *place = calloc(1, sizeof *kernel);
    if (kernel)
        *kernel = (struct kernel_definition){
            .given = defined ? defined->given : (pgpu_mock_kernel){0},
            .name = text_take(&found.name),
            .symbol = given->name,
            .checked = true,
            .parameters = calloc(given->parameter_count + 1, sizeof *kernel->parameters)};
    demangled_free(&found);
    if (failed || !kernel || !kernel->name || !kernel->parameters)
        return CL_OUT_OF_HOST_MEMORY;
    if (is_copier(given))
        kernel->given = (pgpu_mock_kernel){.body = copy_variable, .user = mock};
    kernel->parameter_count = given->parameter_count;
    const size_t own = is_cudas ? entry.parameter_count : given->parameter_count;
    for (size_t i = 0; i < given->parameter_count; i++) {
        struct mock_parameter *parameter = &kernel->parameters[i];
        *parameter = describe(&given->parameters[i]);
        parameter->hidden |= i >= own;
        parameter->offset = is_cudas && i < own && parameter->kind == MOCK_POINTER ? own + i : 0;
    }
    for (size_t axis = 0; axis < 3; axis++)
        kernel->required_block[axis] = given->required_block[axis];
    return 0;
}

int opencl_find_spirv_kernels(pgpu_mock *mock, struct object *program)
{
    struct spirv_module module;
    const char *problem;
    const pgpu_status status =
        spirv_read(program->text.data, program->text.size, &module, &problem);
    int result = status == PGPU_OK              ? 0
                 : status == PGPU_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY
                                                : CL_BUILD_PROGRAM_FAILURE;
    const bool has_variables = !LIST_EMPTY(&program->parts);
    for (size_t i = 0; i < module.variable_count && !has_variables && result == 0; i++)
        result = add_variable(mock, &module.variables[i], program);
    struct kernel_definition **place = &program->kernels;
    for (size_t i = 0; i < module.kernel_count && result == 0; i++) {
        result = add_kernel(mock, &module.kernels[i], place);
        place = result == 0 ? &(*place)->next : place;
    }
    spirv_free(&module);
    return result;
}
