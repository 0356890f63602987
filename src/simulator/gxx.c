/* Running g++, and addr2line on what it made. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/elf_file.h"
#include "base/scratch.h"
#include "compile/includes.h"
#include "simulator/simulator.h"

enum {
    OLDEST_GXX = 12,
    LARGEST_OBJECT = 1 << 30
};

/* The folder name that stands for the scratch folder's headers in the debugging information. */
#define MEMORY_FOLDER "/in memory/"

/* clang-format off */
#define DEVICE_HEADERS(X)                                                                     \
    X(atomics, cuh) X(bfloat, cuh) X(calls, h) X(device, cuh) X(half, cuh) X(intrinsics, cuh) \
    X(language, cuh) X(maths, cuh) X(narrow, cuh) X(textures, cuh) X(vectors, cuh) X(warps, cuh)
#define DECLARE(name, extension) extern const char embedded_##name##_##extension[];
#define LIST(name, extension) {"polygpu/sim/" #name "." #extension, embedded_##name##_##extension},
DEVICE_HEADERS(DECLARE)
static const char *const own_headers[][2] = {
    DEVICE_HEADERS(LIST)
    {"polygpu/vendor/cuda_fp16.h", "#include <polygpu/sim/half.cuh>\n"},
    {"polygpu/vendor/cuda_bf16.h", "#include <polygpu/sim/bfloat.cuh>\n"},
    {"polygpu/vendor/cuda_runtime.h", ""},
    {"polygpu/vendor/vector_types.h", ""},
    {"polygpu/vendor/math_constants.h",
     "#define CUDART_INF_F __builtin_inff()\n#define CUDART_NAN_F __builtin_nanf(\"\")\n"
     "#define CUDART_INF __builtin_inf()\n#define CUDART_NAN __builtin_nan(\"\")\n"
     "#define CUDART_PI_F 3.14159265f\n#define CUDART_PI 3.14159265358979324\n"},
    {"polygpu/vendor/device_launch_parameters.h", ""},
    {"polygpu/vendor/hip/hip_fp16.h", "#include <polygpu/sim/half.cuh>\n"},
    {"polygpu/vendor/hip/hip_bf16.h", "#include <polygpu/sim/bfloat.cuh>\n"},
    {"polygpu/vendor/hip/hip_runtime.h", ""}};

static const char *const common_flags[] = {
    "-xc++", "-std=c++17", "-c", "-O1", "-pipe", "-nostdinc", "-U__linux__", "-U__x86_64__",
    "-gdwarf-4", "-g1", /* some versions of addr2line mix up the files of DWARF 5 */
    "-U_FORTIFY_SOURCE", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics",
    "-fdiagnostics-color=never", "-fmax-errors=20", "-ftrack-macro-expansion=0", "-Wno-attributes",
    "-Wunused-variable", "-Werror=vla",
    /* Tolerates what a GPU's compiler tolerates. */
    "-fno-strict-aliasing", "-fwrapv", "-fno-math-errno", "-ffp-contract=off", "-Wno-narrowing",
    /* Emits only the sections and relocations that worker/loader.c can load. */
    "-fno-pie", "-fno-pic", "-mcmodel=large", "-ftls-model=local-exec", "-fno-extern-tls-init",
    "-ffunction-sections", "-fdata-sections", "-fno-asynchronous-unwind-tables",
    "-fno-stack-protector", "-fcf-protection=none",
    /* Keeps code in source order and duplicates no call, since worker/paths.c compares code
     * addresses. */
    "-fno-reorder-blocks", "-fno-thread-jumps", "-fno-tree-ch", "-fno-omit-frame-pointer",
    "-fno-delete-null-pointer-checks", "-fstack-clash-protection",
    "-ftrivial-auto-var-init=pattern", "-fno-sanitize-recover=all",
    "-fsanitize=bounds-strict,alignment,return",
    "-fsanitize=shift-exponent,float-cast-overflow,integer-divide-by-zero",
    NULL};
static const char *const pass_flags[PASS_COUNT][5] = {
    [PASS_RACES] = {"-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0"},
    [PASS_LOCALS] = {"-fsanitize=address", "--param=asan-instrumentation-with-call-threshold=0",
                     "--param=asan-globals=0", "-w"}};
/* clang-format on */

/* Returns whether the tool ran and succeeded. */
static bool run_tool(const char *const *arguments, struct text *output)
{
    struct tool tool;
    const int error = tool_start(arguments, &tool);
    if (error)
        text_append(output, "%s", strerror(error));
    return !error && tool_finish(&tool, output) == 0;
}

void gxx_find(struct simulator *simulator)
{
    const char *setting = os_getenv("POLYGPU_SIM_COMPILER");
    const char *const *usual = PGPU_LIST("g++", "g++-15", "g++-14", "g++-13", "g++-12");
    const char *const given[] = {setting, NULL};
    struct text tried = {0};
    for (const char *const *name = setting ? given : usual; *name && !simulator->compiler.size;
         name++) {
        struct text output = {0};
        const bool ran = run_tool(PGPU_LIST(*name, "-dumpfullversion"), &output);
        const char *version = text_string(&output);
        const int length = (int)strcspn(version, "\n");
        if (ran && strtol(version, NULL, 10) >= OLDEST_GXX) {
            text_append(&simulator->compiler, "%s", *name);
            text_append(&simulator->compiler_version, "g++ %.*s", length, version);
        }
        text_append(&tried, "\n  %s: %s%.*s", *name, ran ? "its version is " : "", length, version);
        text_free(&output);
    }
    if (simulator->compiler.size == 0)
        text_append(&simulator->unavailable_reason,
                    "it needs g++ %d or later:%s\n  install one, or set POLYGPU_SIM_COMPILER to it",
                    OLDEST_GXX, text_string(&tried));
    text_free(&tried);
}

static bool write_file(const char *folder, const char *prefix, const char *name,
                       const char *contents, struct text *log)
{
    struct text path = {0};
    text_append(&path, "%s/%s%s", folder, prefix, name);
    const int error = path.failed ? 0 : os_file_create(path.data, contents, strlen(contents));
    const bool written = !path.failed && !error;
    if (error)
        text_append(log, "error: cannot write %s: %s\n", path.data, strerror(error));
    text_free(&path);
    return written;
}

/* Substitutes the simulator's version for a vendor header that was read from an include folder and
 * passed in memory. On the include path, the simulator's version would also have won. */
static const char *text_to_use(const char *name, const char *text)
{
    for (size_t i = 0; string_starts_with(name, ALIAS_FOLDER) && i < COUNT(own_headers); i++)
        if (string_starts_with(own_headers[i][0], "polygpu/vendor/") &&
            strcmp(strrchr(own_headers[i][0], '/'), strrchr(name, '/')) == 0)
            return own_headers[i][1];
    return text;
}

static bool write_files(const char *folder, struct gxx_job *job)
{
    bool ok = write_file(folder, "", "source/source", job->source, &job->log);
    for (size_t i = 0; ok && i < COUNT(own_headers); i++)
        ok = write_file(folder, "headers/", own_headers[i][0], own_headers[i][1], &job->log);
    for (size_t i = 1; ok && i + 1 < job->files->count; i += 2)
        ok = write_file(folder, "headers/", job->files->items[i],
                        text_to_use(job->files->items[i], job->files->items[i + 1]), &job->log);
    return ok;
}

static int start_pass(const char *folder, const struct gxx_job *job, size_t pass, struct tool *tool)
{
    struct strings words = {0};
    strings_add(&words, "%s", job->compiler);
    for (const char *const *flag = common_flags; *flag; flag++)
        strings_add(&words, "%s", *flag);
    for (const char *const *flag = pass_flags[pass]; *flag; flag++)
        strings_add(&words, "%s", *flag);
    strings_add(&words, "-I%s/headers", folder);
    strings_add(&words, "-I%s/headers/polygpu/vendor", folder);
    strings_add(&words, "-fdebug-prefix-map=%s/headers/=" MEMORY_FOLDER, folder);
    strings_add(&words, "-include%s/headers/polygpu/sim/device.cuh", folder);
    for (size_t i = 0; i < job->options.count; i++) {
        /* g++ would look in the current folder before the headers in memory. */
        const char *option = job->options.items[i];
        bool in_memory = false;
        for (size_t j = 1; string_starts_with(option, "-include") && j < job->files->count; j += 2)
            in_memory |= strcmp(job->files->items[j], option + strlen("-include")) == 0;
        if (in_memory)
            strings_add(&words, "-include%s/headers/%s", folder, option + strlen("-include"));
        else
            strings_add(&words, "%s", option);
    }
    strings_add(&words, "-o%s/%zu.o", folder, pass);
    strings_add(&words, "%s/source/source", folder);

    const char **arguments = words.failed ? NULL : calloc(words.count + 1, sizeof *arguments);
    for (size_t i = 0; arguments && i < words.count; i++)
        arguments[i] = words.items[i];
    const int error = arguments ? tool_start(arguments, tool) : ENOMEM;
    free(arguments);
    strings_free(&words);
    return error;
}

static bool append_object(const char *folder, size_t pass, struct text *image)
{
    struct text path = {0};
    struct text object = {0};
    text_append(&path, "%s/%zu.o", folder, pass);
    const bool read = os_file_read(text_string(&path), LARGEST_OBJECT, &object) == 0 &&
                      object.size >= sizeof(Elf64_Ehdr) &&
                      elf_file_measure(object.data) == object.size;
    text_append_bytes(image, text_string(&object), object.size);
    text_free(&path);
    text_free(&object);
    return read;
}

static bool run_passes(const char *folder, struct gxx_job *job)
{
    struct tool tools[PASS_COUNT];
    int errors[PASS_COUNT];
    bool ok = true;
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        errors[pass] = start_pass(folder, job, pass, &tools[pass]);
    for (size_t pass = 0; pass < PASS_COUNT; pass++) {
        struct text output = {0};
        const bool made = !errors[pass] && tool_finish(&tools[pass], &output) == 0 &&
                          append_object(folder, pass, &job->image);
        if (ok)
            text_append(&job->log, "%s", text_string(&output));
        if (ok && !made && !log_find_error(text_string(&job->log)))
            text_append(&job->log, "error: %s did not finish: %s\n", job->compiler,
                        errors[pass] ? strerror(errors[pass]) : "it made no object file");
        ok &= made;
        text_free(&output);
    }
    return ok;
}

/* Appends the "FILE:LINE" of each warning that starts "FILE:LINE:COLUMN: warning". */
static void append_returned_locals(const char *log, struct text *image)
{
    const size_t before = image->size;
    for (const char *tag = log; (tag = strstr(tag, "[-Wreturn-local-addr]")); tag++) {
        const char *line = tag;
        while (line > log && line[-1] != '\n')
            line--;
        const char *end = strstr(line, ": warning");
        while (end && end > line && *--end != ':')
            continue;
        if (end)
            text_append(image, "%s%.*s", image->size > before ? " or " : "", (int)(end - line),
                        line);
    }
    text_append_bytes(image, "", 1);
}

bool gxx_compile(struct gxx_job *job)
{
    struct scratch scratch = {0};
    const int error = scratch_create(&scratch);
    if (error) {
        text_append(&job->log, "error: cannot make a temporary folder: %s\n", strerror(error));
        return false;
    }
    bool made = write_files(scratch.path.data, job) && run_passes(scratch.path.data, job);
    /* Tracing the paths of lanes slows every kernel, so only a module with unmasked warp operations
     * is recompiled with it. */
    struct elf_symbol symbol;
    if (made && !job->image.failed &&
        elf_find_symbol((struct elf_file){(void *)job->image.data, job->image.size},
                        "pgpu_sim_converged", &symbol)) {
        text_free(&job->image);
        text_free(&job->log);
        strings_add(&job->options, "-fsanitize-coverage=trace-pc");
        made = !job->options.failed && run_passes(scratch.path.data, job);
    }
    struct text folder = {0};
    text_append(&folder, "%s/headers/", scratch.path.data);
    scratch_remove(&scratch);
    if (!folder.failed)
        text_replace(&job->log, folder.data, "");
    text_free(&folder);
    append_returned_locals(text_string(&job->log), &job->image);
    return made && !job->image.failed;
}

/* Appends the first line of addr2line's output that is outside polygpu's headers. The output goes
 * from the innermost inlined function outward. */
static void append_user_line(const char *lines, struct text *text)
{
    const char *line = lines;
    for (const char *next; string_starts_with(line, MEMORY_FOLDER "polygpu/") &&
                           (next = strchr(line, '\n')) && next[1];)
        line = next + 1;
    struct text here = {0};
    os_path_resolve(".", &here);
    text_append(&here, "/");
    if (string_starts_with(line, MEMORY_FOLDER))
        line += strlen(MEMORY_FOLDER);
    else if (here.size > 1 && string_starts_with(line, here.data))
        line += here.size;
    text_free(&here);

    size_t length = strcspn(line, "\n");
    const char *remark = strstr(line, " (discriminator");
    length = remark && remark < line + length ? (size_t)(remark - line) : length;
    if (!string_starts_with(line, "??"))
        text_append_bytes(text, line, length);
}

void gxx_name_place(const struct image *image, struct place place, struct text *text)
{
    const struct unit *unit = &image->units[place.pass % PASS_COUNT];
    struct scratch scratch = {0};
    if (place.part == 0 || place.part >= unit->part_count || scratch_create(&scratch) != 0)
        return;
    struct strings words = {0};
    struct text lines = {0};
    strings_add(&words, "%s/unit.o", scratch.path.data);
    strings_add(&words, "%#" PRIx64, place.offset);
    if (!words.failed && os_file_create(words.items[0], unit->file, unit->size) == 0 &&
        run_tool(PGPU_LIST("addr2line", "-i", "-e", words.items[0], "-j",
                           unit->parts[place.part].section, words.items[1]),
                 &lines))
        append_user_line(text_string(&lines), text);
    scratch_remove(&scratch);
    text_free(&lines);
    strings_free(&words);
}
