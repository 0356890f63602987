/* Running g++, to compile a source into an image and to link images. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/elf_file.h"
#include "base/scratch.h"
#include "base/wire.h"
#include "dialect/dialect.h"
#include "simulator/simulator.h"

#define PRELUDE DIALECT_FOLDER "/device.cuh"
extern const char embedded_device_cuh[];

enum {
    OLDEST_GXX = 12,
    LARGEST_OBJECT = 1 << 30
};

/* clang-format off */
static const char *const common_flags[] = {
    "-std=c++17", "-pipe",
    "-gdwarf-4", "-g1", /* some versions of addr2line mix up the files of DWARF 5 */
    "-U_FORTIFY_SOURCE", "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics",
    "-fdiagnostics-color=never", "-fmax-errors=20", "-ftrack-macro-expansion=0", "-Wno-attributes",
    "-Wunused-variable", "-Werror=vla",
    /* The host can write to a static variable, which g++ would otherwise take for a constant. */
    "-fno-ipa-reference-addressable",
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
    /* Adds no read that the source does not make. */
    "-fno-tree-loop-im",
    NULL};
static const char *const checking_flags[] = {
    "-O1", "-ftrivial-auto-var-init=pattern", "-fno-sanitize-recover=all",
    "-fsanitize=bounds-strict,alignment,return",
    "-fsanitize=shift-exponent,float-cast-overflow,integer-divide-by-zero",
    "-fsanitize-recover=bounds-strict,shift-exponent,float-cast-overflow",
    NULL};
#define TRACING "-fsanitize-coverage=trace-pc"
static const char *const pass_flags[PASS_COUNT][6] = {
    [PASS_RACES] = {"-fsanitize=thread", "--param=tsan-instrument-func-entry-exit=0",
                    "--param=tsan-distinguish-volatile=1",
                    "-fno-tree-sra" /* which would read a struct's unset members one by one */},
    /* This checks no plain use of a variable, so tracing lets a thread that spins on one yield. */
    [PASS_LOCALS] = {"-fsanitize=address", "--param=asan-instrumentation-with-call-threshold=0",
                     "--param=asan-globals=0", "-w", TRACING}};
/* clang-format on */

void gxx_find(struct simulator *simulator)
{
    const char *setting = os_getenv("POLYGPU_SIM_COMPILER");
    const char *const *usual = PGPU_LIST("g++", "g++-15", "g++-14", "g++-13", "g++-12");
    const char *const given[] = {setting, NULL};
    struct text tried = {0};
    for (const char *const *name = setting ? given : usual; *name && !simulator->compiler.size;
         name++) {
        struct text output = {0};
        const bool ran = tool_run(PGPU_LIST(*name, "-dumpfullversion"), &output);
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

static bool write_files(const char *folder, struct gxx_job *job)
{
    struct strings files = {0};
    bool ok = !job->source || write_file(folder, "", "source/source", job->source, &job->log);
    const size_t count = job->files->count;
    dialect_list_headers(job->is_cuda, count > 0 ? job->files->items + 1 : NULL,
                         count - (count > 0), &files);
    strings_add_list(&files, PGPU_LIST(PRELUDE, embedded_device_cuh));
    for (size_t i = 0; ok && i + 1 < files.count; i += 2)
        ok = write_file(folder, "headers/", files.items[i], files.items[i + 1], &job->log);
    ok &= !files.failed;
    strings_free(&files);
    return ok;
}

static void add_words(struct strings *words, const char *const *more)
{
    for (; *more; more++)
        strings_add(words, "%s", *more);
}

static bool changes_parsing(const char *option)
{
    return string_starts_with(option, "-D") || string_starts_with(option, "-U") ||
           string_starts_with(option, "-std");
}

/* Adds all that a compile and a run of the preprocessor share. A preprocessed file is not affected
 * by the options about headers. */
static void add_options(const char *folder, const struct gxx_job *job, size_t pass,
                        struct strings *words)
{
    strings_add(words, "%s", job->compiler);
    add_words(words, common_flags);
    add_words(words, job->has_host_code
                         ? PGPU_LIST("-DPGPU_DEV_HOSTED", "-Wno-unused", "-Wno-register")
                         : PGPU_LIST("-nostdinc", "-U__linux__", "-U__x86_64__"));
    strings_add(words, "-iquote%s/headers", folder);
    strings_add(words, "-I%s/headers", folder);
    strings_add(words, "-I%s/headers/" VENDOR_FOLDER, folder);
    strings_add(words, "-fdebug-prefix-map=%s/headers/=" MEMORY_FOLDER, folder);
    if (job->prefix_folder) {
        strings_add(words, "-fdebug-prefix-map=%s/headers/=" MEMORY_FOLDER, job->prefix_folder);
        strings_add(words, "-include%s/%zu.h", job->prefix_folder, pass);
    } else if (job->source) {
        strings_add(words, "-include%s/headers/" PRELUDE, folder);
    }
    for (size_t i = 0; i < job->options.count; i++) {
        /* g++ would look in the current folder before the headers in memory. */
        const char *option = job->options.items[i];
        bool in_memory = false;
        for (size_t j = 1; string_starts_with(option, "-include") && j < job->files->count; j += 2)
            in_memory |= strcmp(job->files->items[j], option + strlen("-include")) == 0;
        if (in_memory)
            strings_add(words, "-include%s/headers/%s", folder, option + strlen("-include"));
        else
            strings_add(words, "%s", option);
    }
}

/* Runs g++ to its end, and frees `words`. */
static bool run_words(struct strings *words, struct text *log)
{
    struct tool tool;
    const int error = tool_start_words(words, &tool);
    const bool ran = !error && tool_finish(&tool, log) == 0;
    if (!ran && !log_find_error(text_string(log)))
        text_append(log, "error: g++ did not finish%s%s\n", error ? ": " : "",
                    error ? strerror(error) : "");
    strings_free(words);
    return ran;
}

/* Makes source/device.ii, which has the source's device code alone. */
static bool preprocess(const char *folder, struct gxx_job *job)
{
    struct strings words = {0};
    struct text path = {0};
    struct text whole = {0};
    struct text device = {0};
    text_append(&path, "%s/whole.ii", folder);
    add_options(folder, job, 0, &words);
    add_words(&words, PGPU_LIST("-O1", "-xc++", "-E", "-o", text_string(&path)));
    strings_add(&words, "%s/source/source", folder);
    bool ok = run_words(&words, &job->log) &&
              os_file_read(text_string(&path), LARGEST_OBJECT, &whole) == 0;
    dialect_rewrite(text_string(&whole), REWRITE_HOST_CODE, &device);
    ok = ok && !device.failed &&
         write_file(folder, "source/", "device.ii", text_string(&device), &job->log);
    text_free(&path);
    text_free(&whole);
    text_free(&device);
    return ok;
}

static void add_pass_options(const char *folder, const struct gxx_job *job, size_t pass,
                             struct strings *words)
{
    add_options(folder, job, pass, words);
    if (job->is_unchecked && pass == PASS_LOCALS) {
        add_words(words, PGPU_LIST("-O2", "-w"));
    } else {
        add_words(words, checking_flags);
        add_words(words, pass_flags[pass]);
    }
}

/* `job` has no source, and only the options that change parsing. */
static bool precompile(struct gxx_job *job, struct scratch *scratch)
{
    bool is_made = scratch_create(scratch) == 0 && write_files(scratch->path.data, job);
    for (size_t pass = 0; is_made && pass < PASS_COUNT; pass++) {
        const char *folder = scratch->path.data;
        struct strings words = {0};
        char name[32];
        (void)snprintf(name, sizeof name, "%zu.h", pass);
        is_made = write_file(folder, "", name, "#include <" PRELUDE ">\n", &job->log);
        add_pass_options(folder, job, pass, &words);
        strings_add(&words, "-xc++-header");
        strings_add(&words, "%s/%s", folder, name);
        is_made = run_words(&words, &job->log) && is_made;
    }
    return is_made;
}

/* Making the header costs what three compiles save. g++ reads it as text if it finds it invalid. */
static void choose_prefix(struct gxx_job *job)
{
    const int worthwhile_uses = 4;
    struct precompiled *header = job->precompiled;
    struct gxx_job bare = {job->compiler, .files = &(struct strings){0}, .is_cuda = job->is_cuda,
                           .is_unchecked = job->is_unchecked};
    struct text key = {0};
    for (size_t i = 0; i < job->options.count; i++)
        if (changes_parsing(job->options.items[i]))
            strings_add(&bare.options, "%s", job->options.items[i]);
    strings_join(&bare.options, "\n", &key);
    os_lock(&header->mutex);
    const bool is_same = !key.failed && strcmp(text_string(&key), text_string(&header->key)) == 0;
    if (header->uses < worthwhile_uses) {
        const struct text old = header->key;
        header->key = key;
        key = old;
        header->uses = is_same ? header->uses + 1 : 1;
        header->is_made = header->uses == worthwhile_uses && precompile(&bare, &header->scratch);
    }
    job->prefix_folder = is_same && header->is_made ? header->scratch.path.data : NULL;
    os_unlock(&header->mutex);
    strings_free(&bare.options);
    text_free(&bare.log);
    text_free(&key);
}

static int start_pass(const char *folder, const struct gxx_job *job, size_t pass, struct tool *tool)
{
    struct strings words = {0};
    add_pass_options(folder, job, pass, &words);
    add_words(&words, PGPU_LIST("-c", job->has_host_code ? "-xc++-cpp-output" : "-xc++"));
    strings_add(&words, "-o%s/%zu.o", folder, pass);
    strings_add(&words, "%s/source/%s", folder, job->has_host_code ? "device.ii" : "source");
    const int error = tool_start_words(&words, tool);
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

static void hide_folder(const char *folder, struct text *log)
{
    struct text headers = {0};
    text_append(&headers, "%s/headers/", folder);
    if (!headers.failed)
        text_replace(log, headers.data, "");
    text_free(&headers);
}

bool gxx_compile(struct gxx_job *job)
{
    struct scratch scratch = {0};
    const int error = scratch_create(&scratch);
    if (error) {
        text_append(&job->log, "error: cannot make a temporary folder: %s\n", strerror(error));
        return false;
    }
    if (job->precompiled && !job->has_host_code)
        choose_prefix(job);
    /* Tracing the paths of lanes slows every kernel, so a module gets it only if it has unmasked
     * warp operations, or may be linked with one that has. */
    if (job->is_linked)
        strings_add(&job->options, TRACING);
    bool made = !job->options.failed && write_files(scratch.path.data, job) &&
                (!job->has_host_code || preprocess(scratch.path.data, job)) &&
                run_passes(scratch.path.data, job);
    struct elf_symbol symbol;
    if (made && !job->image.failed && !job->is_linked &&
        elf_find_symbol((struct elf_file){(void *)job->image.data, job->image.size},
                        "pgpu_dev_converged", &symbol)) {
        text_free(&job->image);
        text_free(&job->log);
        strings_add(&job->options, TRACING);
        made = !job->options.failed && run_passes(scratch.path.data, job);
    }
    hide_folder(scratch.path.data, &job->log);
    if (job->prefix_folder)
        hide_folder(job->prefix_folder, &job->log);
    scratch_remove(&scratch);
    dialect_explain_absence(&job->log);
    append_returned_locals(text_string(&job->log), &job->image);
    return made && !job->image.failed;
}

/* Links one pass's units. --unique keeps each function and variable in a section of its own. */
static bool link_pass(const char *folder, const char *compiler, const struct text *inputs,
                      size_t pass, struct text *image, struct text *log)
{
    struct strings words = {0};
    struct text output = {0};
    bool ok = true;
    add_words(&words, PGPU_LIST(compiler, "-r", "-nostdlib",
                                "-Wl,--unique=.text.*,--unique=.data.*,--unique=.bss.*",
                                "-Wl,--unique=.rodata.*,--unique=.tbss.*,--unique=.tdata.*"));
    strings_add(&words, "-o%s/%zu.o", folder, pass);
    for (struct wire_reader reader = {inputs->data, inputs->data + inputs->size, false};
         ok && reader.at < reader.end;) {
        const char *unit = wire_take_bytes(&reader, NULL);
        ok = image_measure(unit) > 0;
        for (size_t earlier = 0; ok && earlier < pass; earlier++)
            unit += elf_file_measure(unit);
        strings_add(&words, "%s/%zu/%zu.o", folder, pass, words.count);
        ok = ok && !words.failed &&
             os_file_create(words.items[words.count - 1], unit, elf_file_measure(unit)) == 0;
    }
    ok = ok && run_words(&words, &output) && append_object(folder, pass, image);
    const char *twice = strstr(text_string(&output), "multiple definition");
    if (!ok)
        text_append(log, "error: cannot link: %s\n", twice ? twice : text_string(&output));
    strings_free(&words);
    text_free(&output);
    return ok;
}

bool gxx_link(const char *compiler, const struct text *inputs, struct text *image, struct text *log)
{
    struct scratch scratch = {0};
    bool ok = inputs->size > 0 && !inputs->failed && scratch_create(&scratch) == 0;
    for (size_t pass = 0; ok && pass < PASS_COUNT; pass++)
        ok = link_pass(scratch.path.data, compiler, inputs, pass, image, log);
    scratch_remove(&scratch);
    const size_t before = image->size;
    for (struct wire_reader reader = {inputs->data, inputs->data + inputs->size, false};
         ok && reader.at < reader.end;) {
        const char *lines = wire_take_bytes(&reader, NULL);
        for (size_t pass = 0; pass < PASS_COUNT; pass++)
            lines += elf_file_measure(lines);
        text_append(image, "%s%s", *lines && image->size > before ? " or " : "", lines);
    }
    text_append_bytes(image, "", 1);
    return ok && !image->failed;
}
