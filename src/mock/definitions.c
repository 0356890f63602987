/* What a test tells the mock about its kernels, and the little that is read from their source. */
#include <stdlib.h>
#include <string.h>

#include "base/types.h"
#include "mock/mock.h"

enum {
    UNDECLARED_VARIABLE_BYTES = 64 << 10
};

/* The next place where `word` stands as a whole identifier, or NULL. */
static const char *find_word(const char *text, const char *word, size_t length)
{
    while (*text) {
        size_t own = string_identifier_length(text);
        if (own == length && own > 0 && memcmp(text, word, length) == 0)
            return text;
        text += own > 0 ? own : 1;
    }
    return NULL;
}

bool source_has_name(const char *source, const char *name)
{
    size_t end = strcspn(name, "< ");
    size_t start = end;
    while (start > 0 && name[start - 1] != ':')
        start--;
    return find_word(source, name + start, end - start) != NULL;
}

uint64_t variable_size(const pgpu_mock *mock, const char *source, const char *name)
{
    for (const struct variable_definition *one = mock->definitions; one; one = one->next)
        if (strcmp(one->name, name) == 0)
            return one->size;
    /* A texture object is told from a constant by the start of the line that declares it. */
    const char *place = find_word(source, name, strlen(name));
    for (const char *at = place; at && at > source && !strchr(";\n", at[-1]); at--)
        if (string_starts_with(at - 1, "TextureObject_t") ||
            string_starts_with(at - 1, "PGPU_TEXTURE"))
            return sizeof(uint64_t);
    return UNDECLARED_VARIABLE_BYTES;
}

static bool is_qualifier(const char *word, size_t length)
{
    static const char *const qualifiers[] = {"const", "volatile", "restrict", "__restrict__"};
    for (size_t i = 0; i < COUNT(qualifiers); i++)
        if (string_is_word(word, length, qualifiers[i]))
            return true;
    return false;
}

/* Appends the words of a declaration, but for its qualifiers and its name. */
static void read_type(const char *declaration, size_t size, struct text *type)
{
    const char *held = NULL;
    for (const char *at = declaration; at < declaration + size;) {
        size_t length = string_identifier_length(at);
        if (length > 0 && !is_qualifier(at, length)) {
            if (held) {
                text_separate(type, " ");
                text_append_bytes(type, held, string_identifier_length(held));
            }
            held = at;
        }
        at += length > 0 ? length : 1;
    }
}

static bool parse_parameter(const char *declaration, size_t size, struct mock_parameter *parameter)
{
    struct text words = {0};
    read_type(declaration, size, &words);
    const char *type = text_string(&words);
    const char *bracket = memchr(declaration, '[', size);
    bool known = type_from_c_name(type, words.size, &parameter->type, &parameter->lanes);
    parameter->size = sizeof(uint64_t);
    if (memchr(declaration, '*', size))
        parameter->kind = MOCK_POINTER;
    else if (string_ends_with(type, "TextureObject_t"))
        parameter->kind = MOCK_TEXTURE;
    else if (known)
        parameter->size = type_facts(parameter->type)->size * parameter->lanes;
    else
        parameter->size =
            bracket && strcmp(type, "struct") == 0 ? strtoul(bracket + 1, NULL, 10) : 0;
    text_free(&words);
    return parameter->size > 0 && parameter->size <= UINT16_MAX;
}

static void parse_parameters(pgpu_mock *mock, const char *list, struct kernel_definition *kernel)
{
    kernel->parameters = calloc(strlen(list) / 2 + 1, sizeof *kernel->parameters);
    kernel->checked = kernel->parameters != NULL;
    for (list += strspn(list, " "); kernel->checked && *list;) {
        size_t size = strcspn(list, ",");
        kernel->checked =
            parse_parameter(list, size, &kernel->parameters[kernel->parameter_count++]);
        if (!kernel->checked)
            mock_problem(mock, "the parameter '%.*s' of '%s' is not a known type and a name",
                         (int)size, list, kernel->name);
        list += size + strspn(list + size, ", ");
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
            parse_parameters(mock, made->given.parameters, made);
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

void *pgpu_mock_variable(pgpu_mock *mock, const char *name)
{
    for (struct object *object = mock->objects; object; object = object->next)
        if (object->kind == OBJECT_VARIABLE && strcmp(text_string(&object->text), name) == 0)
            return object->bytes;
    return NULL;
}

void pgpu_mock_set_compile_log(pgpu_mock *mock, const char *log)
{
    os_lock(&mock->mutex);
    text_free(&mock->compile_log);
    text_append(&mock->compile_log, "%s", log ? log : "");
    os_unlock(&mock->mutex);
}

void definitions_free(pgpu_mock *mock)
{
    for (struct kernel_definition *next; mock->kernels; mock->kernels = next) {
        next = mock->kernels->next;
        free(mock->kernels->name);
        free(mock->kernels->parameters);
        free(mock->kernels);
    }
    for (struct variable_definition *next; mock->definitions; mock->definitions = next) {
        next = mock->definitions->next;
        free(mock->definitions);
    }
    text_free(&mock->compile_log);
}
