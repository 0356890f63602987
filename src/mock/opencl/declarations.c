/* Finds the kernels that a program's source declares, and their parameters. */
#include <stdlib.h>
#include <string.h>

#include "base/spirv.h"
#include "mock/kernels.h"
#include "mock/opencl/preprocessor.h"
#include "mock/opencl/programs.h"

bool opencl_is_polygpus(const struct text *source)
{
    return string_starts_with(text_string(source), "#line 1 \"");
}

struct kernel_definition *opencl_find_kernel(const struct object *program, const char *name)
{
    struct kernel_definition *kernel = program->kernels;
    while (kernel && strcmp(kernel_symbol(kernel), name) != 0)
        kernel = kernel->next;
    return kernel;
}

/* Adds a kernel to the program, copying the test's definition of it if there is one. */
static int add_kernel(pgpu_mock *mock, struct object *program, const char *prefix, const char *name,
                      struct kernel_definition **added)
{
    struct text whole = {0};
    text_append(&whole, "%s%.*s", prefix, (int)string_identifier_length(name), name);
    const struct kernel_definition *given = kernel_definition_find(mock, text_string(&whole));
    const size_t size = given ? given->parameter_count * sizeof *given->parameters : 0;
    struct kernel_definition *kernel = calloc(1, sizeof *kernel);
    if (kernel) {
        *kernel = given ? *given : *kernel;
        kernel->name = text_take(&whole);
        kernel->parameters = malloc(size + 1);
        kernel->next = NULL;
        /* Claiming none would say that the parameters are known. */
        kernel->claimed_count = 1;
    }
    text_free(&whole);
    if (!kernel || !kernel->name || !kernel->parameters) {
        kernel_definitions_free(&kernel);
        return CL_OUT_OF_HOST_MEMORY;
    }
    if (size > 0)
        memcpy(kernel->parameters, given->parameters, size);
    struct kernel_definition **last = &program->kernels;
    while (*last)
        last = &(*last)->next;
    *added = *last = kernel;
    return 0;
}

static bool has_named_bindings(const struct kernel_definition *kernel)
{
    for (size_t i = 0; i < kernel->parameter_count; i++)
        if (kernel->parameters[i].kind != MOCK_VALUE && kernel->parameters[i].kind != MOCK_POINTER)
            return true;
    return false;
}

static int read_parameters(const char *list, size_t size, struct kernel_definition *kernel)
{
    if (!kernel->checked && !parameters_parse(list, size, true, kernel))
        return CL_OUT_OF_HOST_MEMORY;
    if (!parameters_parse_uses(list, size, kernel))
        return CL_OUT_OF_HOST_MEMORY;
    /* Constants, textures, samplers and local memory are bound by name, so a kernel with any must
     * report its parameters. */
    kernel->checked |= has_named_bindings(kernel);
    if (!kernel->checked)
        kernel->parameter_count = 0;
    return 0;
}

static bool has_word(const char *text, const char *word)
{
    return source_find_word(text, word, strlen(word)) != NULL;
}

static unsigned read_qualifiers(const char *declaration, const struct mock_parameter *parameter)
{
    const char *star = strchr(declaration, '*');
    const char *constant = source_find_word(declaration, "const", strlen("const"));
    unsigned found = 0;
    if (!star)
        return CL_KERNEL_ARG_TYPE_NONE;
    if ((constant && constant < star) || parameter->kind == MOCK_CONSTANT)
        found |= CL_KERNEL_ARG_TYPE_CONST;
    if (strstr(star, "restrict ") || strstr(star, "restrict__"))
        found |= CL_KERNEL_ARG_TYPE_RESTRICT;
    return found | (has_word(declaration, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

/* Whether the declaration says what its parameter takes, with no macro left to hide that. */
static bool is_plain(const char *declaration, const struct mock_parameter *parameter)
{
    const char *type = parameter->type_name;
    if (strpbrk(declaration, "#(") || !*type || !*parameter->name)
        return false;
    if (parameter->kind == MOCK_POINTER)
        return has_word(declaration, "global") || has_word(declaration, "__global");
    if (parameter->kind == MOCK_TEXTURE)
        return string_starts_with(type, "image") && strspn(type + strlen("image"), "123") == 1;
    return !strstr(type, " image");
}

/* OpenCL reports "unsigned int" as "uint". */
static void shorten_type(char *type)
{
    const char *rest = type + strlen("unsigned");
    if (strcmp(type, "unsigned") == 0)
        memcpy(type, "uint", sizeof "uint");
    else if (string_starts_with(type, "unsigned "))
        memmove(type + 1, rest + 1, strlen(rest));
}

/* Splits a list at the commas that are outside brackets. */
static void split_list(const char *list, size_t size, struct strings *declarations)
{
    const char *end = list + size;
    while ((list += strspn(list, ", \t\r\n")) < end) {
        const char *stop = list;
        while (stop < end && *stop != ',')
            stop = *stop == '(' ? source_skip_brackets(stop) : stop + 1;
        if (!string_starts_with(list, "void") || list[4 + strspn(list + 4, " \t\r\n")] != ')')
            strings_add(declarations, "%.*s", (int)(stop - list), list);
        list = stop;
    }
}

/* Another program needs the true count of parameters, and has no way to define them. So they are
 * taken from the source, and checked if they are all plain. */
static int read_clients_parameters(const char *list, size_t size, struct kernel_definition *kernel)
{
    struct strings declarations = {0};
    const bool is_given = kernel->checked;
    split_list(list, size, &declarations);
    const bool ok = !declarations.failed && (is_given || declarations.count == 0 ||
                                             parameters_parse(list, size, true, kernel));
    bool plain = ok && kernel->parameter_count == declarations.count;
    for (size_t i = 0; plain && i < declarations.count; i++) {
        struct mock_parameter *parameter = &kernel->parameters[i];
        parameter->qualifiers = read_qualifiers(declarations.items[i], parameter);
        shorten_type(parameter->type_name);
        plain = is_given || is_plain(declarations.items[i], parameter);
    }
    kernel->claimed_count = declarations.count;
    kernel->checked = is_given || plain;
    if (!kernel->checked)
        kernel->parameter_count = 0;
    strings_free(&declarations);
    return ok ? 0 : CL_OUT_OF_HOST_MEMORY;
}

/* A name that is declared twice is under conditions, and the mock cannot tell which holds. Keeps
 * the first declaration, without what may differ. */
static void merge_duplicates(struct object *program)
{
    for (struct kernel_definition **link = &program->kernels; *link;) {
        struct kernel_definition *kernel = *link;
        struct kernel_definition *first = opencl_find_kernel(program, kernel->name);
        if (!first || first == kernel) {
            link = &kernel->next;
            continue;
        }
        memset(first->required_block, 0, sizeof first->required_block);
        first->checked &= first->given.parameters != NULL;
        first->parameter_count = first->checked ? first->parameter_count : 0;
        *link = kernel->next;
        kernel->next = NULL;
        kernel_definitions_free(&kernel);
    }
}

/* Reads "(64, 1, 1)" or "(sizeof(T), 1, 1)". Leaves `block` unchanged, so that any size is allowed,
 * if an extent cannot be evaluated. */
static void read_required_block(const char *text, size_t block[3])
{
    size_t found[3] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        char *end;
        text += strspn(text, "(, ");
        found[axis] = strtoul(text, &end, 10);
        if (string_starts_with(text, "sizeof(")) {
            text += strlen("sizeof(");
            found[axis] = type_name_size(text, strcspn(text, ")"));
            end = (char *)source_skip_brackets(text - 1);
        }
        /* polygpu uses PGPU_CODE_ to ask what a typedef stands for, which the mock cannot
         * resolve. */
        if (string_starts_with(text, "PGPU_CODE_(")) {
            found[axis] = 1;
            end = (char *)source_skip_brackets(strchr(text, '('));
        }
        if (found[axis] == 0 || (*end != ',' && *end != ')'))
            return;
        text = end;
    }
    memcpy(block, found, sizeof found);
}

/* Reads what follows the word that starts a kernel's declaration. */
static int read_declaration(pgpu_mock *mock, struct object *program, const char *at)
{
    size_t block[3] = {0};
    for (size_t length; (length = string_identifier_length(at += strspn(at, " \t\r\n"))) > 0;) {
        const char *next = at + length + strspn(at + length, " \t\r\n");
        const char *end = *next == '(' ? source_skip_brackets(next) : next;
        const char *required = strstr(at, "reqd_work_group_size");
        if (string_starts_with(at, "__attribute__") && required && required < end)
            read_required_block(required + strlen("reqd_work_group_size"), block);
        if (*next == '(' && !string_starts_with(at, "__attribute__") &&
            !string_starts_with(at, "PGPU_MAX_THREADS")) {
            struct kernel_definition *kernel;
            if (end[strspn(end, " \t\r\n")] != '{')
                return 0;
            DEMAND(add_kernel(mock, program, "", at, &kernel));
            memcpy(kernel->required_block, block, sizeof block);
            const size_t size = (size_t)(end - next) - 2;
            return opencl_is_polygpus(&program->text)
                       ? read_parameters(next + 1, size, kernel)
                       : read_clients_parameters(next + 1, size, kernel);
        }
        at = end;
    }
    return 0;
}

/* Makes the kernel by which the portable header announces a constant or a texture. */
static int read_named(pgpu_mock *mock, struct object *program, const char *at, bool is_constant)
{
    struct kernel_definition *kernel;
    at += is_constant ? strcspn(at, ",") : 0;
    DEMAND(add_kernel(mock, program, "pgpu_named_", at + strspn(at, "(, "), &kernel));
    kernel->required_block[0] = is_constant ? variable_size(mock, text_string(&program->text),
                                                            kernel->name + strlen("pgpu_named_"))
                                            : 1;
    kernel->required_block[1] = kernel->required_block[2] = 1;
    return 0;
}

static int add_offsets(struct object *program)
{
    for (const char *at = text_string(&program->text); (at = strstr(at, OPENCL_OFFSETS_PREFIX));) {
        at += strlen(OPENCL_OFFSETS_PREFIX);
        const size_t length = string_identifier_length(at);
        for (struct kernel_definition *kernel = program->kernels; kernel; kernel = kernel->next)
            if (strlen(kernel->name) == length && string_starts_with(at, kernel->name) &&
                !parameters_add_offsets(kernel))
                return CL_OUT_OF_HOST_MEMORY;
    }
    return 0;
}

static int read_declarations(pgpu_mock *mock, struct object *program, const char *source)
{
    static const char *const words[] = {"__kernel",       "kernel",          "PGPU_KERNEL",
                                        "PGPU_CONSTANT",  "PGPU_TEXTURE_1D", "PGPU_TEXTURE_2D",
                                        "PGPU_TEXTURE_3D"};
    for (size_t i = 0; i < COUNT(words); i++) {
        const size_t length = strlen(words[i]);
        for (const char *at = source; (at = source_find_word(at, words[i], length)); at += length)
            DEMAND(i < 3 ? read_declaration(mock, program, at + length)
                         : read_named(mock, program, at + length, i == 3));
    }
    return 0;
}

static int read_clients_declarations(pgpu_mock *mock, struct object *program)
{
    struct text expanded = {0};
    opencl_preprocess(text_string(&program->text), &expanded);
    const int result = expanded.failed ? CL_OUT_OF_HOST_MEMORY
                                       : read_declarations(mock, program, text_string(&expanded));
    text_free(&expanded);
    merge_duplicates(program);
    return result;
}

int opencl_find_kernels(pgpu_mock *mock, struct object *program)
{
    const char *source = text_string(&program->text);
    if (spirv_is_module(source, program->text.size))
        return opencl_find_spirv_kernels(mock, program);
    DEMAND(opencl_is_polygpus(&program->text) ? read_declarations(mock, program, source)
                                              : read_clients_declarations(mock, program));
    /* Also adds the test's kernels that the source names, since a macro may hide a declaration. */
    for (const struct kernel_definition *given = mock->kernels; given; given = given->next) {
        struct kernel_definition *kernel;
        if (!opencl_find_kernel(program, given->name) && source_has_name(source, given->name))
            DEMAND(add_kernel(mock, program, "", given->name, &kernel));
    }
    return add_offsets(program);
}
