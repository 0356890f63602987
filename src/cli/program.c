/* From the command's FILE to a kernel on a device: a source is compiled, and a bundle or compiled
 * code is loaded. */
#include <string.h>

#include "base/magic.h"
#include "base/os.h"
#include "sources.h"

enum {
    LARGEST_FILE = 1 << 30
};

static bool looks_compiled(const char *bytes)
{
    for (const char *const *start = PGPU_LIST(BUNDLE_MAGIC, ELF_MAGIC, FATBIN_MAGIC, OFFLOAD_MAGIC,
                                              COMPRESSED_OFFLOAD_MAGIC);
         *start; start++)
        if (string_starts_with(bytes, *start))
            return true;
    return strstr(bytes, ".target sm_") != NULL;
}

outcome compiled_check_defines(const struct options *options, const bool *used)
{
    for (size_t i = 0; i < options->defines.count; i++) {
        const char *define = options->defines.items[i];
        if (!used || !used[i])
            return MISUSE("%s is already compiled, so -D %.*s could only serve an expression, and "
                          "none uses it",
                          options->positional.items[0], (int)strcspn(define, "="), define);
    }
    return DONE;
}

static outcome check_options(const struct options *options)
{
    const char *path = options->positional.items[0];
    if (options->folders.count || options->compiler_options.count || options->linked.count ||
        options->fast_math || options->targets.count || options->output)
        return MISUSE("%s is already compiled, so -I, --option, --link, --fast-math, --target and "
                      "-o do not apply",
                      path);
    return options->block ? DONE : compiled_check_defines(options, NULL);
}

outcome compiled_open(struct sources *sources)
{
    const struct text *file = &sources->compiled;
    return string_starts_with(file->data, BUNDLE_MAGIC)
               ? library(pgpu_bundle_open_memory(file->data, file->size, &sources->bundle))
               : DONE;
}

outcome compiled_read(const struct options *options, struct sources *sources)
{
    const char *path = options->positional.items[0];
    const int error = os_file_read(path, LARGEST_FILE, &sources->compiled);
    if (error || !looks_compiled(text_string(&sources->compiled)))
        return MISUSE("%s does not end in .pgpu, .cu, .cuh, .hip, .cl, .ocl or .opencl, and %s%s; "
                      "for a source, give --language",
                      path, error ? "cannot be read: " : "is no bundle or compiled code",
                      error ? strerror(error) : "");
    CHECK(check_options(options));
    return compiled_open(sources);
}

outcome program_open_device(const struct options *options, const struct sources *sources,
                            pgpu_device **device)
{
    return check_user_status(pgpu_device_open(
        options->device,
        &PGPU_DEVICE_OPTIONS(.language = options->language, .bundle = sources->bundle), device));
}

outcome program_make_kernel(const struct sources *sources, pgpu_device *device,
                            const char *const *defines, pgpu_kernel **kernel)
{
    const struct text *file = &sources->compiled;
    pgpu_compile_options options = sources->options;
    pgpu_program *program;
    options.defines = defines;
    CHECK(check_user_status(sources->bundle ? pgpu_bundle_load(sources->bundle, device, &program)
                            : file->size > 0
                                ? pgpu_program_load(device, file->data, file->size, &program)
                                : pgpu_compile(device, &options, &program)));
    print_log(pgpu_program_log(program));
    const outcome result = library(pgpu_program_get_kernel(program, sources->kernels[0], kernel));
    pgpu_program_release(program);
    return result;
}
