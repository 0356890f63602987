/* Building, compiling and linking. None compiles anything: they gather a program's `text`, and find
 * the declarations of kernels in it. Each is done, and has called back, when it returns. */
#include <string.h>

#include "mock/kernels.h"
#include "mock/objects.h"
#include "mock/opencl/programs.h"

/* The arguments that the three functions share. */
struct step {
    struct device_list devices;
    const char *options;
    opencl_build_callback *notify;
    void *user;
};

static int read_step(pgpu_mock *mock, const struct object *owner, cl_uint count,
                     const cl_device_id *devices, struct step *step)
{
    step->options = step->options ? step->options : "";
    if (step->user && !step->notify)
        return mock_misuse(mock, CL_INVALID_VALUE, "there is data for a callback, and no callback");
    return opencl_choose_devices(mock, owner, count, devices, &step->devices);
}

/* Records how a step ended, and returns its `result`. */
static int finish_step(struct object *program, const struct step *step, cl_program_binary_type type,
                       int result)
{
    struct opencl_state *state = program->opencl;
    text_free(&state->program.options);
    text_append_string(&state->program.options, step->options);
    if (result == 0 && (program->text.failed || state->program.options.failed))
        result = CL_OUT_OF_HOST_MEMORY;
    if (result != 0 || state->program.status != CL_BUILD_SUCCESS)
        state->program.built.count = 0;
    for (cl_uint i = 0; i < step->devices.count; i++)
        device_list_add(&state->program.built, step->devices.indices[i]);
    state->program.status = result == 0 ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (result == 0 || state->program.has_source)
        state->program.binary_type = result == 0 ? type : CL_PROGRAM_BINARY_TYPE_NONE;
    DEMAND(opencl_notify_of_build(step->notify, program, step->user));
    return result;
}

static int read_options(pgpu_mock *mock, struct object *program, const char *options,
                        struct strings *folders, struct strings *defines)
{
    for (const char *at = options; *(at += strspn(at, " \t\n"));) {
        size_t length = strcspn(at, " \t\n");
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
        if (at[1] == 'I' || at[1] == 'D')
            strings_add(at[1] == 'I' ? folders : defines, "%.*s", (int)(length - gap), at + gap);
        at += length;
    }
    return 0;
}

/* Makes the program's `text` from its source, and from what that includes. A binary has all that
 * already. */
static int gather_text(pgpu_mock *mock, struct object *program, const char *options,
                       const struct text *headers)
{
    const struct opencl_state *state = program->opencl;
    struct strings folders = {0};
    struct strings defines = {0};
    int result = read_options(mock, program, options, &folders, &defines);
    if (result == 0 && state->program.has_source) {
        text_free(&program->text);
        for (size_t i = 0; !opencl_is_polygpus(&state->program.source) && i < defines.count; i++)
            text_append_definition(&program->text, defines.items[i]);
        text_append(&program->text, "%s%s", text_string(&state->program.source),
                    text_string(headers));
        if (!source_complete(&program->text, &folders) || defines.failed || headers->failed)
            result = CL_OUT_OF_HOST_MEMORY;
    }
    strings_free(&folders);
    strings_free(&defines);
    return result;
}

static int translate(pgpu_mock *mock, struct object *program, const char *options,
                     const struct text *headers)
{
    const bool has_source = program->opencl->program.has_source;
    text_free(&program->log);
    kernel_definitions_free(&program->kernels);
    DEMAND(gather_text(mock, program, options, headers));
    /* polygpu's second build, which only asks about types, is not counted. */
    mock->totals.compiles +=
        has_source && !strstr(text_string(&program->text), "void pgpu_size_0(");
    text_append(&program->log, "%s",
                has_source || program->opencl->program.from_spirv ? text_string(&mock->compile_log)
                                                                  : "");
    if (compile_log_fails(&program->log))
        return CL_BUILD_PROGRAM_FAILURE;
    return opencl_find_kernels(mock, program);
}

static int check_unused(pgpu_mock *mock, const struct object *program)
{
    for (const struct object *kernel = LIST_FIRST(&mock->of_kind[OBJECT_FUNCTION]);
         kernel && program->reference_count > 0; kernel = LIST_NEXT(kernel, by_kind))
        if (kernel->retains == program)
            return mock_misuse(mock, CL_INVALID_OPERATION, "%s still uses the program",
                               kernel->made_by);
    return 0;
}

int mock_clBuildProgram(void *self, cl_program program, cl_uint count, const cl_device_id *devices,
                        const char *options, opencl_build_callback *notify, void *user)
{
    struct step step = {.options = options, .notify = notify, .user = user};
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_SOURCE, program, &object));
    DEMAND(read_step(self, object, count, devices, &step));
    DEMAND(check_unused(self, object));
    if (!object->opencl->program.has_source && !object->opencl->program.from_binary &&
        !object->opencl->program.from_spirv)
        return mock_misuse(self, CL_INVALID_OPERATION, "a linked program cannot be built");
    return finish_step(object, &step, CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                       translate(self, object, step.options, &(struct text){0}));
}

/* Appends each header whose name is in the source or in a header. Of two with a name, the first
 * counts. */
static void gather_headers(const pgpu_mock *mock, const struct object *program, cl_uint count,
                           const cl_program *headers, const char **names, struct text *text)
{
    struct strings taken = {0};
    for (size_t before = SIZE_MAX; before != taken.count;) {
        before = taken.count;
        for (cl_uint i = 0; i < count; i++) {
            if (strings_contain(&taken, names[i]) ||
                (!strstr(text_string(&program->opencl->program.source), names[i]) &&
                 !strstr(text_string(text), names[i])))
                continue;
            strings_add(&taken, "%s", names[i]);
            text_append(
                text, "\n%s",
                text_string(&object_at(mock, (uintptr_t)headers[i])->opencl->program.source));
        }
    }
    text->failed |= taken.failed;
    strings_free(&taken);
}

int mock_clCompileProgram(void *self, cl_program program, cl_uint count,
                          const cl_device_id *devices, const char *options, cl_uint header_count,
                          const cl_program *headers, const char **names,
                          opencl_build_callback *notify, void *user)
{
    struct step step = {.options = options, .notify = notify, .user = user};
    struct text included = {0};
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_SOURCE, program, &object));
    DEMAND(read_step(self, object, count, devices, &step));
    if ((header_count > 0) != (headers != NULL) || (header_count > 0) != (names != NULL))
        return mock_misuse(self, CL_INVALID_VALUE, "the count and the lists of headers disagree");
    for (cl_uint i = 0; i < header_count; i++) {
        DEMAND(opencl_use(self, OBJECT_SOURCE, headers[i], &(struct object *){NULL}));
        DEMAND_POINTER(names[i], CL_INVALID_VALUE);
    }
    DEMAND(check_unused(self, object));
    if (!object->opencl->program.has_source)
        return mock_misuse(self, CL_INVALID_OPERATION, "%s gave no source", object->made_by);
    gather_headers(self, object, header_count, headers, names, &included);
    const int result = finish_step(object, &step, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                                   translate(self, object, step.options, &included));
    text_free(&included);
    return result == CL_BUILD_PROGRAM_FAILURE   ? CL_COMPILE_PROGRAM_FAILURE
           : result == CL_INVALID_BUILD_OPTIONS ? CL_INVALID_COMPILER_OPTIONS
                                                : result;
}

static int read_link_options(pgpu_mock *mock, const char *options, cl_program_binary_type *type)
{
    const bool is_library = strstr(options, "-create-library");
    *type = is_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    for (const char *at = options; *(at += strspn(at, " \t\n"));) {
        const size_t length = strcspn(at, " \t\n");
        if (!string_starts_with(at, "-cl-") && !string_is_word(at, length, "-create-library") &&
            !(is_library && string_is_word(at, length, "-enable-link-options")))
            return mock_misuse(mock, CL_INVALID_LINKER_OPTIONS, "this link has no option '%.*s'",
                               (int)length, at);
        at += length;
    }
    return 0;
}

static int check_input(pgpu_mock *mock, const struct object *context, cl_program program)
{
    struct object *input;
    DEMAND(opencl_use(mock, OBJECT_SOURCE, program, &input));
    DEMAND(opencl_check_context(mock, input, context));
    const cl_program_binary_type type = input->opencl->program.binary_type;
    if (type != CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT && type != CL_PROGRAM_BINARY_TYPE_LIBRARY)
        return mock_misuse(mock, CL_INVALID_OPERATION, "an input is not a compiled object");
    return 0;
}

int mock_clLinkProgram(void *self, cl_program *program, cl_context context, cl_uint count,
                       const cl_device_id *devices, const char *options, cl_uint input_count,
                       const cl_program *inputs, opencl_build_callback *notify, void *user)
{
    struct step step = {.options = options, .notify = notify, .user = user};
    cl_program_binary_type type;
    struct object *owner;
    struct object *object;
    DEMAND(opencl_use(self, OBJECT_CONTEXT, context, &owner));
    DEMAND(read_step(self, owner, count, devices, &step));
    if (input_count == 0 || !inputs)
        return mock_misuse(self, CL_INVALID_VALUE, "there is nothing to link");
    for (cl_uint i = 0; i < input_count; i++)
        DEMAND(check_input(self, owner, inputs[i]));
    DEMAND(read_link_options(self, step.options, &type));
    DEMAND(opencl_create_program(self, owner, &step.devices, &object));
    for (cl_uint i = 0; i < input_count; i++)
        text_append(&object->text, "%s\n",
                    text_string(&object_at(self, (uintptr_t)inputs[i])->text));
    const int result = finish_step(object, &step, type, opencl_find_kernels(self, object));
    if (result == 0)
        *program = handle_of(object);
    else
        opencl_release(self, OBJECT_SOURCE, handle_of(object));
    return result;
}

/* These are hints, and the mock has no compiler to unload. */
int mock_clUnloadCompiler(void *self, int nothing)
{
    (void)self;
    (void)nothing;
    return 0;
}

int mock_clUnloadPlatformCompiler(void *self, cl_platform_id platform)
{
    DEMAND_POINTER(platform, CL_INVALID_PLATFORM);
    return opencl_check_platform(self, (uintptr_t)platform);
}
