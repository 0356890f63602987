/* What a test tells the mock about its kernels. */
#include <stdlib.h>
#include <string.h>

#include "mock/mock.h"

enum {
    UNDECLARED_VARIABLE_BYTES = 64 << 10
};

uint64_t variable_size(const pgpu_mock *mock, const char *source, const char *name)
{
    for (const struct variable_definition *one = mock->definitions; one; one = one->next)
        if (strcmp(one->name, name) == 0)
            return one->size;
    uint64_t declared = source_variable_size(source, name);
    return declared > 0 ? declared : UNDECLARED_VARIABLE_BYTES;
}

static void read_parameters(pgpu_mock *mock, const char *list, struct kernel_definition *kernel)
{
    kernel->checked =
        parameters_parse(list, strlen(list), !mock->profile.family->compiler_api, kernel);
    if (!kernel->checked)
        mock_problem(mock, "no memory to define '%s'", kernel->name);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct mock_parameter *parameter = &kernel->parameters[i];
        if (parameter->size > 0 && *parameter->name)
            continue;
        mock_problem(mock, "the parameter at index %zu of '%s' is not a known type and a name: %s",
                     i, kernel->name, list);
        kernel->checked = false;
    }
    if (!kernel->checked)
        kernel->parameter_count = 0;
}

void pgpu_mock_define_kernel(pgpu_mock *mock, const pgpu_mock_kernel *kernel)
{
    struct kernel_definition *made = calloc(1, sizeof *made);
    if (made && mock_read_sized(kernel, &made->given, sizeof made->given) && made->given.name)
        made->name = string_copy(made->given.name);
    os_lock(&mock->mutex);
    if (made && made->name) {
        if (made->given.parameters)
            read_parameters(mock, made->given.parameters, made);
        made->next = mock->kernels;
        mock->kernels = made;
    } else {
        mock_problem(mock, "a kernel has no name, or was not made with PGPU_MOCK_KERNEL");
        free(made);
    }
    os_unlock(&mock->mutex);
}

const struct kernel_definition *kernel_definition_find(const pgpu_mock *mock, const char *name)
{
    const struct kernel_definition *kernel = mock->kernels;
    while (kernel && strcmp(kernel->name, name) != 0)
        kernel = kernel->next;
    return kernel;
}

void pgpu_mock_define_variable(pgpu_mock *mock, const char *name, uint64_t size)
{
    struct variable_definition *made = malloc(sizeof *made + strlen(name) + 1);
    os_lock(&mock->mutex);
    if (made) {
        made->next = mock->definitions;
        made->size = size;
        memcpy(made->name, name, strlen(name) + 1);
        mock->definitions = made;
    } else {
        mock_problem(mock, "no memory to define '%s'", name);
    }
    os_unlock(&mock->mutex);
}

void pgpu_mock_set_compile_log(pgpu_mock *mock, const char *log)
{
    os_lock(&mock->mutex);
    text_free(&mock->compile_log);
    text_append(&mock->compile_log, "%s", log ? log : "");
    os_unlock(&mock->mutex);
}

void kernel_definitions_free(struct kernel_definition **list)
{
    for (struct kernel_definition *next; *list; *list = next) {
        next = (*list)->next;
        free((*list)->name);
        free((*list)->parameters);
        free(*list);
    }
}

void definitions_free(pgpu_mock *mock)
{
    kernel_definitions_free(&mock->kernels);
    for (struct variable_definition *next; mock->definitions; mock->definitions = next) {
        next = mock->definitions->next;
        free(mock->definitions);
    }
    text_free(&mock->compile_log);
}
