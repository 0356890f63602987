/* The simulator's NVRTC, nvJitLink and hiprtc, which compile and link with g++. */
#include <stdlib.h>
#include <string.h>

#include "base/wire.h"
#include "dialect/dialect.h"
#include "driver/probe_format.h"
#include "mock/objects.h"
#include "simulator/simulator.h"

int sim_nvrtcCreateProgram(void *self, rtc_program *program, const char *source, const char *name,
                           int count, const char *const *headers, const char *const *names)
{
    DEMAND(mock_nvrtcCreateProgram(self, program, source, name, count, headers, names));
    struct object *object = object_at(self, (uintptr_t)*program);
    text_free(&object->text);
    text_append(&object->text, "%s", source);
    strings_add(&object->files, "%s", name ? name : "source");
    for (int i = 0; i < count; i++) {
        strings_add(&object->files, "%s", names[i]);
        strings_add(&object->files, "%s", headers[i]);
    }
    return 0;
}

/* `inputs` gets the images that the options link in. */
static int read_options(const pgpu_mock *mock, int count, const char *const *options,
                        struct gxx_job *job, struct text *inputs)
{
    const char *architecture = mock->profile.architecture;
    struct strings *words = &job->options;
    if (is_cuda(mock)) {
        strings_add(words, "-D__CUDA_ARCH__=%s0", architecture + strlen("sm_"));
        strings_add(words, "-D__CUDACC_VER_MAJOR__=%d", mock->profile.compiler_major);
        strings_add(words, "-D__CUDACC_VER_MINOR__=%d", mock->profile.compiler_minor);
    } else {
        strings_add(words, "-D__%.*s__", (int)strcspn(architecture, ":"), architecture);
    }
    const char *const *cuda = PGPU_LIST("__CUDACC__");
    const char *const *hip = PGPU_LIST("__HIP__", "__HIPCC__", "__HIP_PLATFORM_AMD__",
                                       "__HIP_DEVICE_COMPILE__", "__AMDGCN_WAVEFRONT_SIZE=64");
    for (const char *const *name = is_cuda(mock) ? cuda : hip; *name; name++)
        strings_add(words, "-D%s", *name);

    for (int i = 0; i < count; i++) {
        job->is_linked |= strcmp(options[i], "--relocatable-device-code=true") == 0 ||
                          strcmp(options[i], "-fgpu-rdc") == 0;
        if (cuhip_take_bitcode(count, options, &i, inputs)) {
            job->is_linked = true;
        } else if (strcmp(options[i], HOST_CODE_OPTION) == 0) {
            job->has_host_code = true;
        } else if (i + 1 < count &&
                   (strcmp(options[i], "-include") == 0 || strcmp(options[i], "-I") == 0 ||
                    strcmp(options[i], "-D") == 0)) {
            strings_add(words, "%s%s", options[i], options[i + 1]);
            i++;
        } else if (!dialect_translate_option(options[i], words)) {
            text_append(&job->log, "error: the simulator does not know the option %s\n",
                        options[i]);
            return RTC_INVALID_OPTION;
        }
    }
    if (!job->has_host_code)
        strings_add(words, is_cuda(mock) ? "-D__CUDACC_RTC__" : "-D__HIPCC_RTC__");
    return words->failed || inputs->failed ? RTC_OUT_OF_MEMORY : 0;
}

/* Writes the source, then an export for each name expression. The exports get the file name that
 * the real compiler uses, since the backend recognises errors in names by it. */
static void write_source(const pgpu_mock *mock, const struct object *program, struct text *source)
{
    text_append(source, "#line 1 ");
    text_append_quoted(source, program->files.items[0], "");
    text_append(source, "\n%s\n\n#line 1 \"%s\"\n", text_string(&program->text),
                is_cuda(mock) ? "__nv_name_map" : "__amdgcn_name_expr");
    for (size_t i = 0; i < program->names.count; i += 2)
        text_append(source, "PGPU_DEV_EXPORT(%zu, %s)\n", i / 2, program->names.items[i]);
}

static void lower_names(const pgpu_mock *mock, const struct unit *unit, bool is_linked,
                        struct object *program)
{
    struct strings *names = &program->names;
    for (size_t i = 0; i < names->count; i += 2) {
        const struct part *pointer = unit_find_export(unit, "kernel", i / 2);
        const struct part *kernel = exported_kernel(unit, i / 2);
        const bool is_elsewhere = is_linked && kernel == unit->parts;
        if (!kernel || !(kernel->marked || is_elsewhere)) {
            text_append(&program->log, "%s: error: '%s' is not a __global__ function\n",
                        is_cuda(mock) ? "__nv_name_map" : "__amdgcn_name_expr", names->items[i]);
            return;
        }
        char *lowered =
            string_copy(is_elsewhere ? unit_target_name(unit, pointer->relocations) : kernel->name);
        program->log.failed |= !lowered;
        if (lowered) {
            free(names->items[i + 1]);
            names->items[i + 1] = lowered;
        }
    }
}

/* Does what the real compiler's back end would, and makes the job's image the object's code if it
 * passes. */
static int keep_image(const pgpu_mock *mock, struct gxx_job *job, struct object *object)
{
    struct text *bytes = &job->image;
    struct image image;
    if (!image_open(bytes->data, &image))
        return RTC_OUT_OF_MEMORY;
    const size_t before = object->log.size;
    lower_names(mock, &image.units[PASS_RACES], job->is_linked, object);
    if (object->log.size == before)
        refusals_find(mock, &image, job, &object->log);
    image_close(&image);
    if (object->log.failed || object->log.size > before)
        return object->log.failed ? RTC_OUT_OF_MEMORY : RTC_COMPILATION;
    object->code = *bytes;
    *bytes = (struct text){0};
    return 0;
}

/* Only the caller uses its program or linker, so other threads may use the mock while g++ runs. */
static bool compile_and_link(pgpu_mock *mock, struct gxx_job *job, struct text *inputs)
{
    os_unlock(&mock->mutex);
    bool made = !job->source || gxx_compile(job);
    if (made && inputs->size > 0) {
        if (job->source)
            wire_put_bytes(inputs, job->image.data, job->image.size);
        text_free(&job->image);
        made = gxx_link(job->compiler, inputs, &job->image, &job->log);
        job->is_linked = false;
    }
    os_lock(&mock->mutex);
    return made && job->image.size > 0;
}

/* NVRTC looks for quoted headers beside the program's name. polygpu names that folder itself. */
static void add_own_folder(const char *name, int count, const char *const *options,
                           struct strings *words)
{
    const char *slash = strrchr(name, '/');
    for (int i = 0; i < count; i++)
        if (strstr(options[i], "-no-source-include"))
            return;
    strings_add(words, "-iquote%.*s.", slash ? (int)(slash + 1 - name) : 0, name);
}

static int compile(pgpu_mock *mock, struct object *object, int count, const char *const *options)
{
    text_free(&object->log);
    text_free(&object->code);

    struct text source = {0};
    struct text inputs = {0};
    struct gxx_job job = {.compiler = mock->simulator->hooks.compiler,
                          .files = &object->files,
                          .precompiled = &mock->simulator->precompiled,
                          .is_cuda = is_cuda(mock),
                          .is_unchecked = mock->simulator->checks == 0};
    write_source(mock, object, &source);
    job.source = source.data;
    if (mock->is_drop_in && is_cuda(mock))
        add_own_folder(object->files.items[0], count, options, &job.options);
    int result =
        source.failed ? RTC_OUT_OF_MEMORY : read_options(mock, count, options, &job, &inputs);
    if (result == 0 && !compile_and_link(mock, &job, &inputs))
        result = RTC_COMPILATION;
    object->log = job.log;
    object->needs_linking = job.is_linked;
    if (result == 0)
        result = keep_image(mock, &job, object);
    text_free(&source);
    text_free(&inputs);
    text_free(&job.image);
    strings_free(&job.options);
    return result;
}

int sim_nvrtcCompileProgram(void *self, rtc_program program, int count, const char *const *options)
{
    pgpu_mock *mock = self;
    struct object *object = object_use(mock, OBJECT_SOURCE, (uintptr_t)program);
    if (!object)
        return RTC_INVALID_PROGRAM;
    if (object->files.failed || object->text.failed)
        return RTC_OUT_OF_MEMORY;
    mock->totals.compiles++;
    DEMAND(compile(mock, object, count, options));
    return mock->is_drop_in && clients_name_the_rest(object) ? compile(mock, object, count, options)
                                                             : 0;
}

int sim_nvJitLinkComplete(void *self, rtc_linker linker)
{
    pgpu_mock *mock = self;
    struct object *object;
    DEMAND(cuhip_use_linker(mock, linker, &object));
    text_free(&object->log);
    text_free(&object->code);
    /* Each input's own compile has checked how its variables are initialised. */
    struct gxx_job job = {.compiler = mock->simulator->hooks.compiler, .has_host_code = true};
    const bool made = compile_and_link(mock, &job, &object->text);
    object->log = job.log;
    const bool kept = made && keep_image(mock, &job, object) == 0;
    text_free(&job.image);
    return kept ? 0 : LINK_INTERNAL_ERROR;
}
