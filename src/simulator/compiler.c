/* The simulator's NVRTC and hiprtc, which compile with g++. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "mock/objects.h"
#include "simulator/simulator.h"

enum {
    MAX_CONSTANT_BYTES = 64 << 10
};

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

/* What follows the first of the prefixes that the option has; or NULL. */
static const char *after_prefix(const char *option, const char *const *prefixes)
{
    while (*prefixes && !string_starts_with(option, *prefixes))
        prefixes++;
    return *prefixes ? option + strlen(*prefixes) : NULL;
}

/* Translates an NVRTC or hiprtc option for g++. Returns false for an unknown option. */
static bool translate(const char *option, struct strings *options)
{
    const char *value;
    if (*option != '-')
        return false;
    if ((value = after_prefix(option, PGPU_LIST("--pre-include=", "-include="))))
        strings_add(options, "-include%s", value);
    else if ((value = after_prefix(option, PGPU_LIST("--include-path=", "-I"))))
        strings_add(options, "-I%s", value);
    else if ((value = after_prefix(option, PGPU_LIST("--define-macro=", "-D"))))
        strings_add(options, "-D%s", value);
    else if ((value = after_prefix(option, PGPU_LIST("--undefine-macro=", "-U"))))
        strings_add(options, "-U%s", value);
    else if (after_prefix(option, PGPU_LIST("-w", "--disable-warnings")))
        strings_add(options, "-w");
    else if (after_prefix(option, PGPU_LIST("--std=c++2", "-std=c++2")))
        strings_add(options, "-std=c++20");
    else /* options that only affect GPU code generation are ignored */
        return after_prefix(option + (option[1] == '-' ? 2 : 1),
                            PGPU_LIST("std=c++1",
                                      "gpu-architecture=", "arch=", "offload-arch=", "O", "g", "G",
                                      "W", "Xptxas", "ptxas-options", "lineinfo", "device-debug",
                                      "use_fast_math", "ffast-math", "fmad=", "ftz=", "prec-",
                                      "dopt=", "maxrregcount=", "default-device",
                                      "device-as-default", "restrict", "extra-device-vectorization",
                                      "munsafe-fp-atomics", "ffp-contract=", "diag-"));
    return !value || *value != '\0';
}

static int read_options(const pgpu_mock *mock, int count, const char *const *options,
                        struct gxx_job *job)
{
    const char *architecture = mock->profile.architecture;
    struct strings *words = &job->options;
    if (is_cuda(mock)) {
        strings_add(words, "-D__CUDA_ARCH__=%s0", architecture + strlen("sm_"));
        strings_add(words, "-D__CUDACC_VER_MAJOR__=%d", mock->profile.compiler_major);
    } else {
        strings_add(words, "-D__%.*s__", (int)strcspn(architecture, ":"), architecture);
    }
    const char *const *cuda = PGPU_LIST("__CUDACC__", "__CUDACC_RTC__");
    const char *const *hip = PGPU_LIST("__HIPCC__", "__HIPCC_RTC__", "__HIP_PLATFORM_AMD__",
                                       "__HIP_DEVICE_COMPILE__", "__AMDGCN_WAVEFRONT_SIZE=64");
    for (const char *const *name = is_cuda(mock) ? cuda : hip; *name; name++)
        strings_add(words, "-D%s", *name);

    for (int i = 0; i < count; i++) {
        if (i + 1 < count && (strcmp(options[i], "-include") == 0 ||
                              strcmp(options[i], "-I") == 0 || strcmp(options[i], "-D") == 0)) {
            strings_add(words, "%s%s", options[i], options[i + 1]);
            i++;
        } else if (!translate(options[i], words)) {
            text_append(&job->log, "error: the simulator does not know the option %s\n",
                        options[i]);
            return RTC_INVALID_OPTION;
        }
    }
    return words->failed ? RTC_OUT_OF_MEMORY : 0;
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
        text_append(source, "PGPU_SIM_EXPORT(%zu, %s)\n", i / 2, program->names.items[i]);
}

static void check_limits(const pgpu_mock *mock, const struct unit *unit, const char *name,
                         const struct part *kernel, struct text *log)
{
    const uint64_t shared = static_shared_bytes(unit, kernel);
    if (shared > (uint64_t)mock->profile.shared_bytes)
        text_append(log, "error: '%s' uses too much shared data (%" PRIu64 " bytes, %d at most)\n",
                    name, shared, mock->profile.shared_bytes);
}

/* Whether any code reachable from `from` writes to memory, which an empty constructor does not. */
static bool writes_memory(const struct unit *unit, const struct part *from)
{
    bool *reached = unit_reach(unit, from);
    bool found = false;
    for (size_t i = 0; reached && i < unit->part_count; i++)
        for (size_t j = 0; reached[i] && j < unit->parts[i].relocation_count; j++)
            found |= string_starts_with(unit_target_name(unit, &unit->parts[i].relocations[j]),
                                        "__tsan_write");
    free(reached);
    return found;
}

/* Does what the real compiler's back end would: lowers the names, and rejects what a GPU cannot
 * run. */
static void lower_and_check(const pgpu_mock *mock, const struct unit *unit, struct object *program)
{
    struct strings *names = &program->names;
    for (size_t i = 0; i < names->count; i += 2) {
        const struct part *kernel = exported_kernel(unit, i / 2);
        if (!kernel || !kernel->marked) {
            text_append(&program->log, "%s: error: '%s' is not a __global__ function\n",
                        is_cuda(mock) ? "__nv_name_map" : "__amdgcn_name_expr", names->items[i]);
            return;
        }
        check_limits(mock, unit, names->items[i], kernel, &program->log);
        char *lowered = string_copy(kernel->name);
        program->log.failed |= !lowered;
        if (lowered) {
            free(names->items[i + 1]);
            names->items[i + 1] = lowered;
        }
    }
    if (is_cuda(mock) && constant_bytes(unit) > MAX_CONSTANT_BYTES)
        text_append(&program->log,
                    "error: the source uses too much constant data (%" PRIu64
                    " bytes, %d at most)\n",
                    constant_bytes(unit), MAX_CONSTANT_BYTES);
    for (size_t i = 0; i < unit->part_count; i++)
        if (strcmp(unit->parts[i].section, ".init_array") == 0 &&
            writes_memory(unit, &unit->parts[i]))
            text_append(&program->log,
                        "error: a variable on the device needs code to initialize it\n");
}

static int keep_image(const pgpu_mock *mock, struct text *bytes, struct object *program)
{
    struct image image;
    if (!image_open(bytes->data, &image))
        return RTC_OUT_OF_MEMORY;
    const size_t before = program->log.size;
    lower_and_check(mock, &image.units[PASS_RACES], program);
    image_close(&image);
    if (program->log.failed || program->log.size > before)
        return program->log.failed ? RTC_OUT_OF_MEMORY : RTC_COMPILATION;
    program->code = *bytes;
    *bytes = (struct text){0};
    return 0;
}

int sim_nvrtcCompileProgram(void *self, rtc_program program, int count, const char *const *options)
{
    pgpu_mock *mock = self;
    struct object *object = object_use(mock, OBJECT_SOURCE, (uintptr_t)program);
    if (!object)
        return RTC_INVALID_PROGRAM;
    if (object->files.failed || object->text.failed)
        return RTC_OUT_OF_MEMORY;
    text_free(&object->log);
    text_free(&object->code);
    mock->totals.compiles++;

    struct text source = {0};
    struct gxx_job job = {.compiler = mock->simulator->hooks.compiler, .files = &object->files};
    write_source(mock, object, &source);
    job.source = source.data;
    int result = source.failed ? RTC_OUT_OF_MEMORY : read_options(mock, count, options, &job);
    if (result == 0) {
        /* Only the caller uses this program, so other threads may use the mock while g++ runs. */
        os_unlock(&mock->mutex);
        result = gxx_compile(&job) ? 0 : RTC_COMPILATION;
        os_lock(&mock->mutex);
    }
    object->log = job.log;
    if (result == 0)
        result = keep_image(mock, &job.image, object);
    text_free(&source);
    text_free(&job.image);
    strings_free(&job.options);
    return result;
}
