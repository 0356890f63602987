/* From the command's FILE to a kernel on a device: a source is compiled, and a bundle or compiled
 * code is loaded. */
#include <string.h>

#include "base/os.h"
#include "sources.h"

#define BUNDLE_START "PGPUBNDL"

enum {
    LARGEST_FILE = 1 << 30
};

static bool looks_compiled(const char *bytes)
{
    for (const char *const *start =
             PGPU_LIST(BUNDLE_START, "\177ELF", "\x50\xED\x55\xBA", "__CLANG_OFFLOAD", "CCOB");
         *start; start++)
        if (string_starts_with(bytes, *start))
            return true;
    return strstr(bytes, ".target sm_") != NULL;
}

static int length_before_files(const char *argument)
{
    for (const char *const *kind =
             PGPU_LIST("in:", "inout:", "expect:", "inexpect:", "value:", "texture:");
         *kind; kind++)
        if (string_starts_with(argument, *kind))
            return 0;
    const char *end = argument;
    for (int colons = 0; *end && (colons += *end == ':') < 3;)
        end++;
    return string_starts_with(argument, "out:") ? (int)(end - argument) : (int)strlen(argument);
}

/* Whether the name is a word of an expression or an argument, the only places where it can count.
 */
static bool is_used(const struct options *options, const char *name, size_t length)
{
    struct text all = {0};
    const char *const texts[] = {options->grid,   options->size,  options->block, options->cluster,
                                 options->shared, options->flops, options->bytes};
    for (size_t i = 0; i < COUNT(texts); i++)
        text_append(&all, " %s", texts[i] ? texts[i] : "");
    for (size_t i = 2; i < options->positional.count; i++)
        text_append(&all, " %.*s", length_before_files(options->positional.items[i]),
                    options->positional.items[i]);
    /* In a shape such as NxM, a name has no other end than the next x. */
    bool found = false;
    for (const char *at = must(all.failed ? NULL : all.data); *at && !found; at++)
        found = (!char_is_in_identifier(*at) || *at == 'x') && strncmp(at + 1, name, length) == 0 &&
                (!char_is_in_identifier(at[1 + length]) || at[1 + length] == 'x');
    text_free(&all);
    return found;
}

static outcome check_options(const struct options *options)
{
    const char *path = options->positional.items[0];
    if (options->folders.count || options->compiler_options.count || options->linked.count ||
        options->fast_math || options->targets.count || options->output)
        return MISUSE("%s is already compiled, so -I, --option, --link, --fast-math, --target and "
                      "-o do not apply",
                      path);
    for (size_t i = 0; i < options->defines.count; i++) {
        const char *define = options->defines.items[i];
        const size_t length = strcspn(define, "=");
        if (!is_used(options, define, length))
            return MISUSE("%s is already compiled, so -D %.*s could only serve an expression, and "
                          "none uses it",
                          path, (int)length, define);
    }
    return DONE;
}

outcome compiled_open(struct sources *sources)
{
    const struct text *file = &sources->compiled;
    return string_starts_with(file->data, BUNDLE_START)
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
