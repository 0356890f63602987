/* What a test tells the mock about its kernels. */
#include <stdlib.h>
#include <string.h>

#include "mock/kernels.h"

enum {
    UNDECLARED_VARIABLE_BYTES = 64 << 10
};

uint64_t variable_size(pgpu_mock *mock, const char *source, const char *name)
{
    const struct variable_definition *newest = NULL;
    for (struct variable_definition *one = mock->definitions; one; one = one->next) {
        if (strcmp(one->name, name) != 0)
            continue;
        one->used = true;
        newest = newest ? newest : one;
    }
    if (newest)
        return newest->size;
    const uint64_t declared = source_find_variable(source, name).size;
    if (declared == 0 && mock->undefined_variable.size == 0)
        text_append_string(&mock->undefined_variable, name);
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
    if (made && MOCK_READ_SIZED(pgpu_mock_kernel, kernel, &made->given) && made->given.name)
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

const struct kernel_definition *kernel_definition_find(pgpu_mock *mock, const char *name)
{
    const struct kernel_definition *newest = NULL;
    for (struct kernel_definition *one = mock->kernels; one; one = one->next) {
        if (strcmp(one->name, name) != 0)
            continue;
        one->used = true;
        newest = newest ? newest : one;
    }
    return newest;
}

void definitions_note_launch(pgpu_mock *mock, const struct operation *launch)
{
    const struct kernel_definition *definition = launch->function->function.definition;
    if ((!definition || definition->given.struct_size == 0) && mock->undefined_kernel.size == 0 &&
        !string_starts_with(launch->launch.kernel, "pgpu_"))
        text_append_string(&mock->undefined_kernel, launch->launch.kernel);
}

void definitions_report_unused(pgpu_mock *mock, struct text *report)
{
    /* A fault may have stopped a compile, and a simulator takes no definitions. */
    if (mock->faulted || mock->executor)
        return;
    for (const struct kernel_definition *one = mock->kernels; one; one = one->next)
        if (!one->used && mock->undefined_kernel.size > 0)
            text_append(report,
                        "'%s' ran with no definition, and nothing took that of '%s': is it "
                        "misspelt, or made after the compile? If not, define both\n",
                        mock->undefined_kernel.data, one->name);
    for (const struct variable_definition *one = mock->definitions; one; one = one->next)
        if (!one->used && mock->undefined_variable.size > 0)
            text_append(report,
                        "'%s' has no size, and nothing took that of '%s': is it misspelt, or "
                        "given too late? If not, define both\n",
                        mock->undefined_variable.data, one->name);
    text_free(&mock->undefined_kernel);
    text_free(&mock->undefined_variable);
}

void pgpu_mock_define_variable(pgpu_mock *mock, const char *name, uint64_t size)
{
    struct variable_definition *made = malloc(sizeof *made + strlen(name) + 1);
    os_lock(&mock->mutex);
    if (made) {
        made->next = mock->definitions;
        made->size = size;
        made->used = false;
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

bool compile_log_fails(const struct text *log)
{
    return source_find_word(text_string(log), "error", strlen("error")) != NULL;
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
    text_free(&mock->undefined_kernel);
    text_free(&mock->undefined_variable);
}
