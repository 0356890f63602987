/* Programs. A build compiles nothing: it finds the declarations of kernels. */
#include <stdlib.h>
#include <string.h>

#include "mock/kernels.h"
#include "mock/objects.h"
#include "mock/opencl/opencl.h"

int mock_clCreateProgramWithSource(void *self, cl_program *program, cl_context context,
                                   cl_uint count, const char **sources, const size_t *lengths)
{
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    for (cl_uint i = 0; i == 0 || i < count; i++)
        if (count == 0 || !sources || !sources[i])
            return mock_misuse(self, CL_INVALID_VALUE, "a source is missing");
    DEMAND(opencl_create(self, OBJECT_SOURCE, owner, 0, &object));
    for (cl_uint i = 0; i < count; i++) {
        const size_t given = lengths ? lengths[i] : 0;
        if (!opencl_is_library_source(sources[i], given))
            text_append_bytes(&object->text, sources[i], given ? given : strlen(sources[i]));
    }
    *program = handle_of(object);
    return 0;
}

/* A mock binary is BINARY_MARK followed by the source. */
#define BINARY_MARK "mock OpenCL binary\n"

int mock_clCreateProgramWithBinary(void *self, cl_program *program, cl_context context,
                                   cl_uint count, const cl_device_id *devices, const size_t *sizes,
                                   const unsigned char **binaries, cl_int *statuses)
{
    struct object *owner;
    struct object *object;
    const size_t mark = strlen(BINARY_MARK);
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    if (count != 1 || !devices || !sizes || !binaries || !*binaries || *sizes == 0)
        return mock_misuse(self, CL_INVALID_VALUE, "the mock takes one binary for one device");
    DEMAND(opencl_check_device(self, owner, *devices));
    const bool valid = *sizes >= mark && memcmp(*binaries, BINARY_MARK, mark) == 0;
    if (statuses)
        *statuses = valid ? 0 : CL_INVALID_BINARY;
    if (!valid)
        return CL_INVALID_BINARY;
    DEMAND(opencl_create(self, OBJECT_SOURCE, owner, 0, &object));
    text_append_bytes(&object->text, *binaries + mark, *sizes - mark);
    object->from_binary = true;
    *program = handle_of(object);
    return 0;
}

int mock_clReleaseProgram(void *self, cl_program program)
{
    return opencl_release(self, OBJECT_SOURCE, program);
}

static struct kernel_definition *find_kernel(const struct object *program, const char *name)
{
    struct kernel_definition *kernel = program->kernels;
    while (kernel && strcmp(kernel->name, name) != 0)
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
            return read_parameters(next + 1, (size_t)(end - next) - 2, kernel);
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

static int find_kernels(pgpu_mock *mock, struct object *program)
{
    static const char *const words[] = {"__kernel",       "kernel",          "PGPU_KERNEL",
                                        "PGPU_CONSTANT",  "PGPU_TEXTURE_1D", "PGPU_TEXTURE_2D",
                                        "PGPU_TEXTURE_3D"};
    const char *source = text_string(&program->text);
    for (size_t i = 0; i < COUNT(words); i++) {
        const size_t length = strlen(words[i]);
        for (const char *at = source; (at = source_find_word(at, words[i], length)); at += length)
            DEMAND(i < 3 ? read_declaration(mock, program, at + length)
                         : read_named(mock, program, at + length, i == 3));
    }
    /* Also adds the test's kernels that the source names, since a macro may hide a declaration. */
    for (const struct kernel_definition *given = mock->kernels; given; given = given->next) {
        struct kernel_definition *kernel;
        if (!find_kernel(program, given->name) && source_has_name(source, given->name))
            DEMAND(add_kernel(mock, program, "", given->name, &kernel));
    }
    return add_offsets(program);
}

static int read_options(pgpu_mock *mock, struct object *program, const char *options,
                        struct strings *folders)
{
    for (const char *at = options; *(at += strspn(at, " "));) {
        size_t length = strcspn(at, " ");
        if (!string_starts_with(at, "-cl-") &&
            (*at != '-' || length < 2 || !strchr("DIWwg", at[1]))) {
            text_append(&program->log, "error: invalid option '%.*s'\n", (int)length, at);
            return mock_misuse(mock, CL_INVALID_BUILD_OPTIONS, "OpenCL has no option '%.*s'",
                               (int)length, at);
        }
        /* The value of -D or -I may be the next word. */
        if (length == 2 && strchr("DI", at[1]))
            length += strspn(at + 2, " ") + strcspn(at + 2 + strspn(at + 2, " "), " ");
        const size_t gap = strlen("-I") + strspn(at + strlen("-I"), " ");
        if (at[1] == 'I')
            strings_add(folders, "%.*s", (int)(length - gap), at + gap);
        at += length;
    }
    return 0;
}

int mock_clBuildProgram(void *self, cl_program program, cl_uint count, const cl_device_id *devices,
                        const char *options, opencl_build_callback *notify, void *user)
{
    pgpu_mock *mock = self;
    struct object *object;
    DEMAND(opencl_use(mock, OBJECT_SOURCE, program, &object));
    if ((count > 0) != (devices != NULL) || notify || user)
        return mock_misuse(mock, CL_INVALID_VALUE,
                           "the count and the list of devices disagree, or there is a callback, "
                           "which the mock lacks");
    for (cl_uint i = 0; i < count; i++)
        DEMAND(opencl_check_device(mock, object, devices[i]));
    for (const struct object *other = LIST_FIRST(&mock->of_kind[OBJECT_FUNCTION]);
         other && object->reference_count > 0; other = LIST_NEXT(other, by_kind))
        if (other->retains == object)
            return mock_misuse(mock, CL_INVALID_OPERATION, "%s still uses the program",
                               other->made_by);
    text_free(&object->log);
    text_free(&object->code);
    kernel_definitions_free(&object->kernels);
    struct strings folders = {0};
    int result = read_options(mock, object, options ? options : "", &folders);
    if (result == 0 && !source_complete(&object->text, &folders))
        result = CL_OUT_OF_HOST_MEMORY;
    strings_free(&folders);
    DEMAND(result);

    /* polygpu's second build, which only asks about types, is not counted. */
    mock->totals.compiles +=
        !object->from_binary && !strstr(text_string(&object->text), "void pgpu_size_0(");
    text_append(&object->log, "%s", object->from_binary ? "" : text_string(&mock->compile_log));
    if (compile_log_fails(&object->log))
        return CL_BUILD_PROGRAM_FAILURE;
    DEMAND(find_kernels(mock, object));
    text_append(&object->code, "built with %s", options ? options : "");
    return object->code.failed || object->text.failed ? CL_OUT_OF_HOST_MEMORY : 0;
}

int mock_clCompileProgram(void *self, cl_program program, cl_uint count,
                          const cl_device_id *devices, const char *options, cl_uint header_count,
                          const cl_program *headers, const char **names,
                          opencl_build_callback *notify, void *user)
{
    if (header_count > 0 || headers || names)
        return mock_misuse(self, CL_INVALID_VALUE, "the mock takes no programs as headers");
    const int result = mock_clBuildProgram(self, program, count, devices, options, notify, user);
    if (result == 0)
        object_at(self, (uintptr_t)program)->needs_linking = true;
    return result == CL_BUILD_PROGRAM_FAILURE   ? CL_COMPILE_PROGRAM_FAILURE
           : result == CL_INVALID_BUILD_OPTIONS ? CL_INVALID_COMPILER_OPTIONS
                                                : result;
}

static int join_sources(pgpu_mock *mock, cl_uint count, const cl_program *inputs,
                        struct object *joined)
{
    for (cl_uint i = 0; i < count; i++) {
        struct object *input;
        DEMAND(opencl_use(mock, OBJECT_SOURCE, inputs[i], &input));
        DEMAND(opencl_check_context(mock, input, joined));
        if (!input->needs_linking)
            return mock_misuse(mock, CL_INVALID_OPERATION, "an input is not a compiled object");
        text_append(&joined->text, "%s\n", text_string(&input->text));
    }
    DEMAND(find_kernels(mock, joined));
    text_append(&joined->code, "linked");
    return joined->code.failed || joined->text.failed ? CL_OUT_OF_HOST_MEMORY : 0;
}

int mock_clLinkProgram(void *self, cl_program *program, cl_context context, cl_uint count,
                       const cl_device_id *devices, const char *options, cl_uint input_count,
                       const cl_program *inputs, opencl_build_callback *notify, void *user)
{
    struct object *owner;
    struct object *object;
    (void)options;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    if ((count > 0) != (devices != NULL) || input_count == 0 || !inputs || notify || user)
        return mock_misuse(
            self, CL_INVALID_VALUE,
            "a count and its list disagree, or there is a callback, which the mock lacks");
    for (cl_uint i = 0; i < count; i++)
        DEMAND(opencl_check_device(self, owner, devices[i]));
    DEMAND(opencl_create(self, OBJECT_SOURCE, owner, 0, &object));
    const int result = join_sources(self, input_count, inputs, object);
    if (result == 0)
        *program = handle_of(object);
    else
        opencl_release(self, OBJECT_SOURCE, handle_of(object));
    return result;
}

static int use_built(pgpu_mock *mock, cl_program program, struct object **object)
{
    DEMAND(opencl_use(mock, OBJECT_SOURCE, program, object));
    return (*object)->code.size > 0 && !(*object)->needs_linking
               ? 0
               : mock_misuse(mock, CL_INVALID_PROGRAM_EXECUTABLE, "the program is not built");
}

static int answer_binary(void *self, const struct object *program, QUERY_PARAMETERS)
{
    const size_t mark = strlen(BINARY_MARK);
    if (what == CL_PROGRAM_BINARY_SIZES)
        return ANSWER(size_t, mark + program->text.size);
    char *binary = value && capacity >= sizeof binary ? *(char **)value : NULL;
    if (binary) {
        memcpy(binary, BINARY_MARK, mark); /* NOLINT(*not-null-terminated*): the rest follows */
        memcpy(binary + mark, text_string(&program->text), program->text.size);
    }
    return ANSWER(void *, binary);
}

int mock_clGetProgramInfo(void *self, cl_program program, QUERY_PARAMETERS)
{
    struct object *object;
    struct text names = {0};
    size_t count = 0;
    const bool binary = what == CL_PROGRAM_BINARY_SIZES || what == CL_PROGRAM_BINARIES;
    if (what != CL_PROGRAM_KERNEL_NAMES && what != CL_PROGRAM_NUM_KERNELS && !binary)
        return opencl_refuse_query(self, what);
    DEMAND(use_built(self, program, &object));
    if (binary)
        return answer_binary(self, object, what, capacity, value, size);
    for (const struct kernel_definition *kernel = object->kernels; kernel; kernel = kernel->next)
        text_append(&names, "%s%s", count++ > 0 ? ";" : "", kernel->name);
    int result = what == CL_PROGRAM_NUM_KERNELS
                     ? ANSWER(size_t, count)
                     : opencl_answer_string(self, QUERY, text_string(&names));
    text_free(&names);
    return result;
}

int mock_clGetProgramBuildInfo(void *self, cl_program program, cl_device_id device,
                               QUERY_PARAMETERS)
{
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_SOURCE, program, &object));
    DEMAND(opencl_check_device(self, object, device));
    return what == CL_PROGRAM_BUILD_LOG
               ? opencl_answer_string(self, QUERY, text_string(&object->log))
               : opencl_refuse_query(self, what);
}

int mock_clCreateKernel(void *self, cl_kernel *kernel, cl_program program, const char *name)
{
    struct object *owner;
    struct object *object;
    size_t start;
    DEMAND(use_built(self, program, &owner));
    if (!name)
        return mock_misuse(self, CL_INVALID_VALUE, "the name is NULL");
    const struct kernel_definition *definition = find_kernel(owner, name);
    if (!definition)
        return CL_INVALID_KERNEL_NAME;
    DEMAND(
        opencl_create(self, OBJECT_FUNCTION, owner, arguments_size(definition, &start), &object));
    object->function.definition = definition;
    *kernel = handle_of(object);
    return 0;
}
