/* One compilation with NVRTC or hiprtc, from the source to the code and its probed parameters. */
#include <stdlib.h>
#include <string.h>

#include "backend_cuhip/cuhip.h"
#include "base/ptx.h"
#include "driver/probe_format.h"

extern const char embedded_probe_cuh[];

/* hiprtc refuses an empty file. */
static const char *not_empty(const char *text)
{
    return *text ? text : "\n";
}

static pgpu_status create_program(const struct rtc_job *job, rtc_program *program)
{
    const struct compile_request *request = job->request;
    size_t count = 1 + request->prelude_count + request->header_count;
    const char **names = calloc(2 * count, sizeof *names);
    if (!names)
        return FAIL_HOST_MEMORY();
    const char **texts = names + count;
    names[0] = PROBE_HEADER;
    texts[0] = embedded_probe_cuh;
    for (size_t i = 0; i + 1 < count; i++) {
        const pgpu_header *header = i < request->prelude_count
                                        ? &request->preludes[i]
                                        : &request->headers[i - request->prelude_count];
        names[i + 1] = header->name;
        texts[i + 1] = not_empty(header->text);
    }
    pgpu_status status = TABLE_TRY(job->compiler, nvrtcCreateProgram, program,
                                   not_empty(text_string(&request->source)), job->file_name,
                                   (int)count, texts, names);
    free(names);
    return status;
}

static pgpu_status read_log(const struct table *compiler, rtc_program program, struct text *log)
{
    size_t size = 0;
    TRY(TABLE_TRY(compiler, nvrtcGetProgramLogSize, program, &size));
    if (size <= 1)
        return PGPU_OK;
    /* hiprtc neither counts nor writes a terminator. */
    char *contents = calloc(size + 1, 1);
    if (!contents)
        return FAIL_HOST_MEMORY();
    pgpu_status status = TABLE_TRY(compiler, nvrtcGetProgramLog, program, contents);
    text_append(log, "%s", contents);
    free(contents);
    return status;
}

/* The listed constant whose name appears in quotes in the diagnostic; or NULL. */
static const char *find_quoted(const char *const *constants, const char *error, size_t length)
{
    for (; *constants; constants++) {
        const char *colon = strrchr(*constants, ':');
        const char *name = colon ? colon + 1 : *constants;
        for (const char *at = error + 1; (at = strstr(at, name)) && at < error + length; at++)
            if (strchr("'\"", at[-1]) && at[strlen(name)] == at[-1])
                return *constants;
    }
    return NULL;
}

/* Turns a compile error into PGPU_NOT_FOUND if a wrong kernel or constant name caused it. Such an
 * error lies in the lines that the compiler generates for name expressions. */
static pgpu_status check_names(const struct rtc_job *job, const char *log)
{
    const char *error = log_find_error(log);
    const char *line = error;
    while (line && line > log && line[-1] != '\n')
        line--;
    const char *marker = line ? strstr(line, job->name_marker) : NULL;
    if (!marker)
        return PGPU_OK;
    /* The marker is in the first error's own line, or in the source line that it quotes next. */
    size_t length = strcspn(error, "\n");
    const char *quoted = error + length + (error[length] != '\0');
    if (marker > quoted + strcspn(quoted, "\n"))
        return PGPU_OK;
    const char *constant = find_quoted(job->request->constants, error, length);
    if (constant)
        return FAIL(PGPU_NOT_FOUND,
                    "%s has no constant '%s' (a __constant__ or __device__ variable): %.*s",
                    job->request->name, constant, (int)length, error);
    const char *const *names = job->request->kernels;
    return FAIL(PGPU_NOT_FOUND, "%s has no single __global__ function called '%s'%s: %.*s",
                job->request->name, names[0], names[1] ? ", or by another name that was given" : "",
                (int)length, error);
}

static pgpu_status run_compiler(struct rtc_job *job, rtc_program program, struct text *log)
{
    const struct compile_request *request = job->request;
    job->pre_include(&job->options, PROBE_HEADER);
    for (size_t i = 0; i < request->prelude_count; i++)
        job->pre_include(&job->options, request->preludes[i].name);
    /* Reserved names and NDEBUG go on the command line, to reach the built-in header too. */
    for (const char *const *define = request->defines; *define; define++)
        if (**define == '_' || string_is_word(*define, strcspn(*define, "="), "ndebug"))
            strings_add(&job->options, "-D%s", *define);
    for (size_t i = 0; i < request->folders.count; i++)
        strings_add(&job->options, "-I%s", request->folders.items[i]);
    for (const char *const *option = request->options; *option; option++)
        strings_add(&job->options, "%s", *option);
    if (job->options.failed)
        return FAIL_HOST_MEMORY();

    int result = TABLE_CALL(job->compiler, nvrtcCompileProgram, program, (int)job->options.count,
                            (const char *const *)job->options.items);
    TRY(read_log(job->compiler, program, log));
    if (result == RTC_COMPILATION)
        TRY(check_names(job, text_string(log)));
    return table_check(job->compiler, nvrtcCompileProgram_index, result);
}

static pgpu_status read_code(const struct table *compiler, rtc_program program,
                             pgpu_artifact *artifact)
{
    /* A virtual architecture gives no binary, only PTX. */
    TRY(TABLE_TRY(compiler, nvrtcGetCUBINSize, program, &artifact->code_size));
    bool ptx = artifact->code_size == 0 && compiler->entries[nvrtcGetPTX_index];
    if (ptx)
        TRY(TABLE_TRY(compiler, nvrtcGetPTXSize, program, &artifact->code_size));
    if (artifact->code_size <= 1)
        return FAIL(PGPU_UNSUPPORTED,
                    "the compiler made no code that can run, as with -dlto or -fgpu-rdc, which "
                    "leave that to a linker; compile with no such option");
    free(artifact->code);
    artifact->code = calloc(artifact->code_size + 1, 1);
    if (!artifact->code)
        return FAIL_HOST_MEMORY();
    return ptx ? TABLE_TRY(compiler, nvrtcGetPTX, program, artifact->code)
               : TABLE_TRY(compiler, nvrtcGetCUBIN, program, artifact->code);
}

static pgpu_status read_kernel(const struct table *compiler, rtc_program program, const char *probe,
                               struct compiled_kernel *kernel)
{
    const char *lowered = NULL;
    TRY(TABLE_TRY(compiler, nvrtcGetLoweredName, program, kernel->name, &lowered));
    free(kernel->lowered);
    kernel->lowered = string_copy(lowered);
    if (!kernel->lowered)
        return FAIL_HOST_MEMORY();
    TRY(TABLE_TRY(compiler, nvrtcGetLoweredName, program, probe, &lowered));
    return probe_read(lowered, kernel);
}

static pgpu_status read_constant(const struct table *compiler, rtc_program program,
                                 const char *probe, struct parameter *constant)
{
    const char *lowered = NULL;
    struct compiled_kernel described = {0};
    TRY(TABLE_TRY(compiler, nvrtcGetLoweredName, program, probe, &lowered));
    TRY(probe_read(lowered, &described));
    if (described.checked && described.parameter_count == 1) {
        constant->type = described.parameters->type;
        constant->lanes = described.parameters->lanes;
    }
    free(described.parameters);
    return PGPU_OK;
}

/* A cubin flags its kernels' symbols. An AMD code object has a descriptor, NAME.kd, for each. */
static void list_symbols(const pgpu_artifact *artifact, struct strings *symbols)
{
    const unsigned cuda_entry = 0x10;
    const struct elf_file file = {artifact->code, artifact->code_size};
    struct elf_symbol symbol;
    for (size_t i = 0; elf_read_symbol(file, i, &symbol); i++)
        if (symbol.is_function ? symbol.other & cuda_entry : string_ends_with(symbol.name, ".kd"))
            strings_add(symbols, "%.*s", (int)strcspn(symbol.name, "."), symbol.name);
    for (const char *at = ptx_target(artifact->code) ? artifact->code : "";
         (at = ptx_next_kernel(at));)
        strings_add(symbols, "%.*s", (int)string_identifier_length(at), at);
}

/* `probes` holds a probe expression for each kernel, and then one for each constant. */
static pgpu_status compile_program(struct rtc_job *job, rtc_program program,
                                   const struct strings *probes, pgpu_artifact *artifact)
{
    const struct table *compiler = job->compiler;
    const size_t count = artifact->kernel_count;
    for (size_t i = 0; i < count; i++) {
        TRY(TABLE_TRY(compiler, nvrtcAddNameExpression, program, artifact->kernels[i].name));
        TRY(TABLE_TRY(compiler, nvrtcAddNameExpression, program, probes->items[i]));
    }
    for (size_t i = count; i < probes->count; i++)
        TRY(TABLE_TRY(compiler, nvrtcAddNameExpression, program, probes->items[i]));
    TRY(run_compiler(job, program, &artifact->log));
    TRY(read_code(compiler, program, artifact));
    if (job->request->symbols)
        list_symbols(artifact, job->request->symbols);
    for (size_t i = 0; i < count; i++)
        TRY(read_kernel(compiler, program, probes->items[i], &artifact->kernels[i]));
    for (size_t i = count; i < probes->count; i++)
        TRY(read_constant(compiler, program, probes->items[i], &artifact->constants[i - count]));
    artifact->takes_tagged_textures = job->request->language == PGPU_LANGUAGE_PORTABLE;
    return PGPU_OK;
}

pgpu_status rtc_compile(struct rtc_job *job, pgpu_artifact *artifact)
{
    struct strings probes = {0};
    for (size_t i = 0; i < artifact->kernel_count; i++)
        strings_add(&probes, PROBE_EXPRESSION_START "%s" PROBE_EXPRESSION_END,
                    artifact->kernels[i].name);
    for (size_t i = 0; i < artifact->constant_count; i++)
        strings_add(&probes, PROBE_EXPRESSION_START PROBE_CONSTANT_FORMAT PROBE_EXPRESSION_END,
                    artifact->constants[i].name);
    rtc_program program = NULL;
    pgpu_status status = probes.failed ? FAIL_HOST_MEMORY() : create_program(job, &program);
    if (status == PGPU_OK) {
        status = compile_program(job, program, &probes, artifact);
        TABLE_CALL(job->compiler, nvrtcDestroyProgram, &program);
    }
    strings_free(&probes);
    strings_free(&job->options);
    return status;
}

pgpu_status rtc_refuse_target(const char *compiler_name, const char *target,
                              const struct strings *known)
{
    struct text list = {0};
    strings_join(known, ", ", &list);
    pgpu_status status = FAIL(PGPU_UNSUPPORTED, "this %s has no target '%s'; it knows %s",
                              compiler_name, target, text_string(&list));
    text_free(&list);
    return status;
}
