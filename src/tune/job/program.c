/* From a job's file to a kernel on a device: a source is compiled, and a bundle or compiled
 * code is loaded. */
#include <string.h>

#include "base/magic.h"
#include "base/os.h"
#include "tune/job/sources.h"

enum {
    LARGEST_FILE = 1 << 30
};

static bool looks_compiled(const char *bytes)
{
    for (const char *const *start = PGPU_LIST(BUNDLE_MAGIC, ELF_MAGIC, FATBIN_MAGIC, OFFLOAD_MAGIC,
                                              COMPRESSED_OFFLOAD_MAGIC, SPIRV_MAGIC);
         *start; start++)
        if (string_starts_with(bytes, *start))
            return true;
    return strstr(bytes, ".target sm_") != NULL;
}

pgpu_status compiled_check_defines(const struct sources *sources, const char *const *defines,
                                   const bool *used)
{
    for (size_t i = 0; sources->compiled.size > 0 && defines[i]; i++)
        if (!used || !used[i])
            return FAIL(PGPU_BAD_ARGUMENT,
                        "%s is already compiled, so -D %.*s could only serve an expression, and "
                        "none uses it",
                        sources->options.source.path, (int)define_name_length(defines[i]),
                        defines[i]);
    return PGPU_OK;
}

pgpu_status compiled_open(struct sources *sources)
{
    const struct text *file = &sources->compiled;
    return string_starts_with(file->data, BUNDLE_MAGIC)
               ? pgpu_bundle_open_memory(file->data, file->size, &sources->bundle)
               : PGPU_OK;
}

pgpu_status compiled_read(struct sources *sources)
{
    const pgpu_compile_options *options = &sources->options;
    const char *path = options->source.path;
    const int error = os_file_read(path, LARGEST_FILE, &sources->compiled);
    if (error || !looks_compiled(text_string(&sources->compiled)))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "%s does not end in .pgpu, .cu, .cuh, .hip, .cl, .ocl or .opencl, and %s%s; "
                    "for a source, give --language",
                    path, error ? "cannot be read: " : "is no bundle or compiled code",
                    error ? strerror(error) : "");
    if (list_count(options->include_folders) + list_count(options->options) +
                options->linked_count >
            0 ||
        (options->flags & PGPU_COMPILE_FAST_MATH))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "%s is already compiled, so -I, --option, --link and --fast-math do not apply",
                    path);
    return compiled_open(sources);
}

static bool expand_option(const char *option, struct scope *scope, struct text *text,
                          struct strings *pins)
{
    for (const char *brace; (brace = strchr(option, '{')); option++) {
        struct value value;
        text_append_bytes(text, option, (size_t)(brace - option));
        option = brace + 1;
        if (!expression_read(scope, &option, DIALECT_PLAIN, &value))
            return false;
        if (*option != '}')
            return scope_fail(scope, "a '}' is missing at '%.20s'", option);
        const size_t start = text->size;
        const char *quote = value.kind == VALUE_TEXT ? "'" : "";
        value_append(value, text);
        if (pins && !text->failed)
            strings_add(pins, "(%.*s) == %s%s%s", (int)(option - brace - 1), brace + 1, quote,
                        text->data + start, quote);
    }
    text_append_string(text, option);
    return true;
}

bool program_option_defines(const char *const *options, size_t index)
{
    for (const char *const *flag = PGPU_LIST("-D", "--define-macro"); *flag; flag++)
        if (string_starts_with(options[index], *flag) ||
            (index > 0 && strcmp(options[index - 1], *flag) == 0))
            return true;
    return false;
}

/* A define's braces are its own, as in -DWEIGHTS={1,2,1}. */
pgpu_status program_expand_options(const char *const *options, struct scope *scope,
                                   struct strings *expanded, struct strings *pins)
{
    for (size_t i = 0; options && options[i]; i++) {
        struct text text = {0};
        const bool is_define = program_option_defines(options, i);
        const bool is_read = is_define || expand_option(options[i], scope, &text, pins);
        if (is_define || text.size > 0)
            strings_add(expanded, "%s", is_define ? options[i] : text.data);
        expanded->failed |= text.failed;
        text_free(&text);
        if (!is_read)
            return FAIL(PGPU_BAD_ARGUMENT, "--option '%.200s': %s", options[i], scope->problem);
    }
    return expanded->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status program_open_device(const char *spec, const pgpu_driver *driver,
                                const struct sources *sources, pgpu_device **device)
{
    const pgpu_source *source = &sources->options.source;
    const pgpu_language language =
        source->language ? source->language : pgpu_language_of_path(source->path);
    return pgpu_device_open(spec,
                            &PGPU_DEVICE_OPTIONS(.language = sources->options.alternative_count > 0
                                                                 ? PGPU_LANGUAGE_DEFAULT
                                                                 : language,
                                                 .driver = driver, .bundle = sources->bundle),
                            device);
}

pgpu_status program_make_kernel(const struct sources *sources, pgpu_device *device,
                                const char *const *defines, const char *const *options,
                                pgpu_kernel **kernel)
{
    const struct text *file = &sources->compiled;
    pgpu_compile_options compile = sources->options;
    pgpu_program *program;
    compile.defines = defines;
    compile.options = options;
    TRY(sources->bundle  ? pgpu_bundle_load(sources->bundle, device, &program)
        : file->size > 0 ? pgpu_program_load(device, file->data, file->size, &program)
                         : pgpu_compile(device, &compile, &program));
    const pgpu_status status = pgpu_program_get_kernel(program, compile.kernels[0], kernel);
    pgpu_program_release(program);
    return status;
}
