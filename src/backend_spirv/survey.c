/* Reads from LLVM's text what the kernels are, and what they need. */
#include <stdlib.h>

#include "backend_spirv/pipeline.h"
#include "base/demangle.h"
#include "base/host_code.h"

#define KERNEL_SECTION " section \"pgpu_kernel\""

/* The first line that has `mark` followed by `number` and then `after`; or an empty one. */
static struct line find_numbered(const char *code, const char *mark, size_t number,
                                 const char *after)
{
    struct text wanted = {0};
    text_append(&wanted, "%s%zu%s", mark, number, after);
    const char *at = wanted.failed ? NULL : strstr(code, wanted.data);
    text_free(&wanted);
    return at ? (struct line){at, strcspn(at, "\n")} : (struct line){"", 0};
}

/* An annotation has the function, and last a constant that holds its arguments. */
static int64_t find_bound(const char *code, const char *symbol)
{
    const char *at = strstr(code, "\n@llvm.global.annotations = ");
    const struct line annotations = {at ? at + 1 : "", at ? strcspn(at + 1, "\n") : 0};
    const size_t length = symbol_length(symbol);
    bool is_found = false;
    for (at = annotations.at;
         (at = memchr(at, '@', annotations.length - (size_t)(at - annotations.at))); at++) {
        is_found |= symbol_length(at) == length && strncmp(at, symbol, length) == 0;
        if (is_found && string_starts_with(at, "@.args"))
            break;
    }
    for (struct line line = {code, 0}; at && line_advance(&line);)
        if (strncmp(line.at, at, symbol_length(at)) == 0 && line.at[symbol_length(at)] == ' ') {
            const char *number = line_find(line, "} { i32 ");
            const int64_t bound = number ? strtoll(number + strlen("} { i32 "), NULL, 10) : 0;
            return bound > 0 && bound < PGPU_SPIRV_MAX_THREADS ? bound : PGPU_SPIRV_MAX_THREADS;
        }
    return PGPU_SPIRV_MAX_THREADS;
}

static pgpu_status refuse(const struct pipeline *pipeline, size_t kernel, const char *reason)
{
    const pgpu_artifact *artifact = pipeline->artifact;
    const bool is_named = kernel < artifact->kernel_count;
    text_append(pipeline->full->log, "%s: error: %s%s%s cannot run on OpenCL: %s\n",
                pipeline->job.request->name, is_named ? "kernel '" : "",
                is_named ? artifact->kernels[kernel].name : "this", is_named ? "'" : "", reason);
    return FAIL(PGPU_COMPILE_FAILED, "%s", reason);
}

/* Maps the name of each kernel that the code defines to whether it needs clusters. */
static void list_defined(const struct pipeline *pipeline, struct map *defined)
{
    struct strings *symbols = pipeline->job.request->symbols;
    for (struct line line = {text_string(&pipeline->code), 0}; line_advance(&line);) {
        if (!string_starts_with(line.at, "define ") || !line_find(line, KERNEL_SECTION))
            continue;
        struct text name = {0};
        symbol_append_name(line_find(line, "@"), &name);
        map_add(defined, text_string(&name), line_find(line, " align 512") != NULL);
        if (symbols)
            strings_add(symbols, "%s", text_string(&name));
        defined->failed |= name.failed;
        text_free(&name);
    }
}

static pgpu_status read_kernel(struct pipeline *pipeline, const struct map *defined, size_t index)
{
    const char *code = text_string(&pipeline->code);
    struct named_kernel *kernel = &pipeline->kernels[index];
    size_t needs_clusters;
    if (!map_find(defined, symbol_of(pipeline, index), &needs_clusters))
        return FAIL(PGPU_NOT_FOUND, "%s has no single __global__ function called '%s'",
                    pipeline->job.request->name, pipeline->artifact->kernels[index].name);
    if (needs_clusters)
        return refuse(pipeline, index, "it needs clusters of blocks");
    for (size_t i = 0; i < index; i++)
        kernel->is_repeated |= strcmp(symbol_of(pipeline, i), symbol_of(pipeline, index)) == 0;
    kernel->max_threads = find_bound(
        code, line_last_symbol(find_numbered(code, "@" POINTER_PREFIX, 2 * index, " = ")));
    symbol_append_name(line_last_symbol(find_numbered(code, "@pgpu_entry_", index, " = ")),
                       &kernel->entry);
    return kernel->entry.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status survey_kernels(struct pipeline *pipeline)
{
    struct job *job = &pipeline->job;
    struct map defined = {0};
    for (size_t i = 0; i < job->expressions.count; i++) {
        const struct line line =
            find_numbered(text_string(&pipeline->code), "@" POINTER_PREFIX, i, " = ");
        strings_add_symbol(&job->lowered, line.length > 0 ? line_last_symbol(line) : "@");
    }
    list_defined(pipeline, &defined);
    pgpu_status status = job->lowered.failed || defined.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    for (size_t i = 0; i < pipeline->artifact->kernel_count && status == PGPU_OK; i++)
        status = read_kernel(pipeline, &defined, i);
    map_free(&defined);
    return status;
}

/* Whether the shell or llvm-spirv gives a function its meaning. */
static bool is_known(const char *name)
{
    const char *const *start =
        PGPU_LIST("llvm.", "pgpu_get_", "pgpu_note_", "pgpu_run_", "pgpu_suspend", "pgpu_leave");
    while (*start && !string_starts_with(name, *start))
        start++;
    return *start || strstr(name, "__spirv_");
}

/* What a source uses that leaves this name undefined; or NULL. */
static const char *find_feature(const char *name)
{
    static const struct {
        const char *feature, *starts[8];
    } features[] = {
        {"it calls a function that is not marked __device__", {HOST_CODE_MARK}},
        {"it has inline PTX or other assembly", {"pgpu_dev_assembly"}},
        {"it launches a kernel", {"pgpu_dev_launch"}},
        {"it reads a texture",
         {"pgpu_dev_texture", "pgpu_dev_gather", "pgpu_dev_fetch", "pgpu_dev_cube_map"}},
        {"it uses a surface", {"pgpu_dev_surface"}},
        {"it has a barrier of a grid or a cluster", {"pgpu_dev_meet"}},
        {"it uses a cluster's shared memory, or asks which memory an address is in",
         {"pgpu_dev_map_shared", "pgpu_dev_shared_rank", "pgpu_dev_is_"}},
        {"it multiplies matrices with wmma", {"pgpu_lacks_matrices"}},
        {"it uses cuRAND's generators", {"pgpu_dev_random"}},
        {"it reads the clock", {"pgpu_dev_clock", "clock"}},
        {"it allocates memory, with malloc or new",
         {"malloc", "free", "_Znw", "_Zna", "_Zdl", "_Zda"}},
        {"it aligns dynamic shared memory to more than 128 bytes", {DYNAMIC_SHARED_SYMBOL}},
        {"it has arithmetic on doubles with a directed rounding, such as __dadd_ru",
         {"pgpu_dev_round_double"}},
        {"it calls a Bessel function, such as j0 or yn",
         {"pgpu_lacks_bessel", "j0", "j1", "y0", "y1"}},
        {"it sets a graph's conditional node", {"cudaGraphSetConditional"}}};
    for (size_t i = 0; i < COUNT(features); i++)
        for (const char *const *start = features[i].starts; *start; start++)
            if (strchr(*start, '_')
                    ? string_starts_with(name, *start)
                    : string_starts_with(name, *start) && strlen(name) <= strlen(*start) + 1)
                return features[i].feature;
    return NULL;
}

/* The first kernel whose body has the symbol; or SIZE_MAX. */
static size_t find_user(const char *code, const char *symbol)
{
    const size_t length = symbol_length(symbol);
    size_t kernel = SIZE_MAX;
    for (struct line line = {code, 0}; line_advance(&line);) {
        kernel = *line.at == 'd' || *line.at == '}' ? line_starts_body(line) : kernel;
        const char *end = line.at + line.length;
        for (const char *at = line.at;
             kernel != SIZE_MAX && (at = memchr(at, '@', (size_t)(end - at))); at++)
            if (symbol_length(at) == length && strncmp(at, symbol, length) == 0)
                return kernel;
    }
    return SIZE_MAX;
}

/* Refuses the symbol of a line that declares what nothing defines, or defines what was not inlined.
 */
static pgpu_status check_symbol(const struct pipeline *pipeline, struct line line)
{
    const char *symbol = line_find(line, "@");
    const bool is_defined = string_starts_with(line.at, "define ");
    struct text name = {0};
    struct text reason = {0};
    struct demangled found;
    symbol_append_name(symbol, &name);
    const bool failed = !demangle(text_string(&name), &found) || name.failed;
    const char *feature = is_defined ? NULL : find_feature(text_string(&name));
    if (is_defined)
        text_append(&reason, "'%s' is recursive, virtual, or called through a pointer",
                    text_string(&found.name));
    else if (feature)
        text_append_string(&reason, feature);
    else if (line_is_external(line) && line_find(line, " addrspace(3) global "))
        text_append(&reason, "'%s' is extern __shared__, and is no array",
                    text_string(&found.name));
    else if (!is_known(text_string(&name)))
        text_append(&reason, "Undefined reference to '%s'", text_string(&found.name));
    const pgpu_status status =
        failed || reason.failed ? FAIL_HOST_MEMORY()
        : reason.size > 0
            ? refuse(pipeline, find_user(text_string(&pipeline->code), symbol), reason.data)
            : PGPU_OK;
    demangled_free(&found);
    text_free(&name);
    text_free(&reason);
    return status;
}

static void read_need(struct line line, struct named_kernel *kernel)
{
    kernel->meets |= line_find(line, "@pgpu_note_meeting(") != NULL;
    kernel->needs |= line_find(line, "@pgpu_note_exchange(") ? 1U << PGPU_SPIRV_EXCHANGE : 0;
    kernel->needs |= line_find(line, "@pgpu_note_report(") ? 1U << PGPU_SPIRV_REPORTS : 0;
}

pgpu_status survey_needs(struct pipeline *pipeline)
{
    const char *code = text_string(&pipeline->code);
    size_t kernel = SIZE_MAX;
    /* A feature comes first, since it may be why a function was not inlined. */
    for (struct line line = {code, 0}; line_advance(&line);)
        if (string_starts_with(line.at, "declare ") || line_is_external(line))
            TRY(check_symbol(pipeline, line));
    for (struct line line = {code, 0}; line_advance(&line);) {
        if (string_starts_with(line.at, "define internal "))
            TRY(check_symbol(pipeline, line));
        kernel = string_starts_with(line.at, "define ") || *line.at == '}' ? line_starts_body(line)
                                                                           : kernel;
        if (kernel >= pipeline->artifact->kernel_count)
            continue;
        if (line_find(line, "call spir_func ") && !line_find(line, "@"))
            return refuse(pipeline, kernel,
                          "it calls a function through a pointer, or a virtual one");
        read_need(line, &pipeline->kernels[kernel]);
    }
    return PGPU_OK;
}

/* Each trial has a value that differs between threads, so that an analysis which has not been
 * understood cannot pass for one that has found nothing. */
pgpu_status survey_verdicts(struct pipeline *pipeline, const char *analysis)
{
    size_t controls = 0;
    for (struct line line = {analysis, 0}; line_advance(&line);) {
        const char *verdict = line_find(line, "%pgpu_verdict_");
        if (!line_find(line, "DIVERGENT:"))
            continue;
        controls += line_find(line, "%pgpu_control = ") != NULL;
        const size_t index =
            verdict ? strtoul(verdict + strlen("%pgpu_verdict_"), NULL, 10) : SIZE_MAX;
        if (index < pipeline->artifact->kernel_count)
            pipeline->kernels[index].takes_turns = true;
    }
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++) {
        struct named_kernel *kernel = &pipeline->kernels[i];
        controls -= kernel->meets;
        if (!kernel->takes_turns)
            continue;
        /* Lanes may wait for each other for ever, which is then reported. */
        kernel->needs |= kernel->needs & 1U << PGPU_SPIRV_EXCHANGE ? 1U << PGPU_SPIRV_REPORTS : 0;
        kernel->needs |= 1U << PGPU_SPIRV_EXCHANGE;
    }
    return controls == 0 ? PGPU_OK
                         : refuse(pipeline, SIZE_MAX,
                                  "the analysis of this version of LLVM has an unknown form");
}
