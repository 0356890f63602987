/* One compilation with NVRTC or hiprtc, from the source to the code and the lowered names. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "backend_cuhip/job.h"
#include "driver/probe_format.h"

/* hiprtc refuses an empty file. */
static const char *not_empty(const char *text)
{
    return *text ? text : "\n";
}

/* On Windows, NVRTC reads names and paths in a legacy code page, so they must be ASCII. */
static bool refuses_name(const char *name)
{
    while (*name && (unsigned char)*name < 128)
        name++;
    return OS_IS_WINDOWS && *name;
}

static pgpu_status create_program(const struct job *job, rtc_program *program)
{
    size_t count = 0;
    struct text source = {0};
    pgpu_header *headers = job_list_headers(job, false, &count);
    const char **names = headers ? calloc(2 * count, sizeof *names) : NULL;
    for (size_t i = 0; names && i < count; i++) {
        names[i] = headers[i].name;
        names[count + i] = not_empty(headers[i].text);
    }
    const bool is_renamed = refuses_name(job->file_name);
    if (is_renamed) {
        text_append_string(&source, "#line 1 ");
        text_append_quoted(&source, job->file_name, "");
        text_append_string(&source, "\n");
    }
    text_append_string(&source, not_empty(text_string(&job->request->source)));
    if (job->appendix.size > 0)
        text_append(&source, "\n\n#line 1 \"%s\"\n%s", job->name_marker, job->appendix.data);
    const pgpu_status status =
        !names || source.failed ? FAIL_HOST_MEMORY()
                                : TABLE_TRY(job->compiler, nvrtcCreateProgram, program, source.data,
                                            is_renamed ? "source.cu" : job->file_name, (int)count,
                                            names + count, names);
    text_free(&source);
    free(names);
    free(headers);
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

/* Appends to `notes` if the compiler may be unable to read the folder. */
static void add_folder(struct job *job, const char *folder, struct text *notes)
{
    struct text whole = {0};
    struct text plain = {0};
    const int error = refuses_name(folder) && os_path_resolve(folder, &whole)
                          ? os_path_make_plain(text_string(&whole), NULL, &plain)
                          : 0;
    strings_add(&job->options, "%s%s",
                folder == job->request->quoted_folder ? QUOTED_FOLDER_OPTION : "-I",
                plain.size > 0 ? plain.data : folder);
    if (error == EILSEQ)
        text_append(notes,
                    "note: the compiler may find no header in %s, whose path is not ASCII and has "
                    "no short form; move that folder\n",
                    folder);
    job->options.failed |= error == ENOMEM || whole.failed || plain.failed;
    text_free(&whole);
    text_free(&plain);
}

static pgpu_status run_compiler(struct job *job, rtc_program program, struct text *notes,
                                struct text *log)
{
    const struct compile_request *request = job->request;
    if (request->mode == MODE_WHOLE)
        strings_add(&job->options, HOST_CODE_OPTION);
    job->pre_include(&job->options, PROBE_HEADER);
    if (request->supplied.prelude)
        job->pre_include(&job->options, request->supplied.prelude);
    for (size_t i = 0; i < request->prelude_count; i++)
        job->pre_include(&job->options, request->preludes[i].name);
    for (const char *const *define = request->defines; *define; define++)
        if (define_comes_early(*define))
            strings_add(&job->options, "-D%s", *define);
    for (size_t i = 0; i < request->folders.count; i++)
        add_folder(job, request->folders.items[i], notes);
    for (const char *const *option = request->options; *option; option++)
        strings_add(&job->options, "%s", *option);
    if (job->options.failed)
        return FAIL_HOST_MEMORY();

    int result = TABLE_CALL(job->compiler, nvrtcCompileProgram, program, (int)job->options.count,
                            (const char *const *)job->options.items);
    TRY(read_log(job->compiler, program, log));
    if (result == RTC_COMPILATION)
        TRY(job_check_names(job, text_string(log)));
    return table_check(job->compiler, nvrtcCompileProgram_index, result);
}

/* The two calls that give one of a compiler's outputs. */
static pgpu_status read_output(const struct table *compiler, rtc_program program, size_t size_call,
                               size_t contents_call, pgpu_artifact *artifact)
{
    artifact->code_size = 0;
    if (!compiler->entries[size_call] || !compiler->entries[contents_call])
        return PGPU_OK;
    TRY(table_check(compiler, size_call,
                    ((nvrtcGetCUBINSize_function *)compiler->entries[size_call])(
                        compiler->self, program, &artifact->code_size)));
    if (artifact->code_size <= 1)
        return PGPU_OK;
    free(artifact->code);
    artifact->code = calloc(artifact->code_size + 1, 1);
    if (!artifact->code)
        return FAIL_HOST_MEMORY();
    return table_check(compiler, contents_call,
                       ((nvrtcGetCUBIN_function *)compiler->entries[contents_call])(
                           compiler->self, program, artifact->code));
}

static pgpu_status read_code(const struct job *job, rtc_program program, pgpu_artifact *artifact)
{
    const struct table *compiler = job->compiler;
    const struct symbol *symbols = compiler->api->symbols;
    if (job->request->is_unit && symbol_exists(&symbols[hiprtcGetBitcode_index]))
        TRY(read_output(compiler, program, hiprtcGetBitcodeSize_index, hiprtcGetBitcode_index,
                        artifact));
    else
        TRY(read_output(compiler, program, nvrtcGetCUBINSize_index, nvrtcGetCUBIN_index, artifact));
    /* A virtual architecture gives no binary, only PTX. */
    if (artifact->code_size == 0)
        TRY(read_output(compiler, program, nvrtcGetPTXSize_index, nvrtcGetPTX_index, artifact));
    if (artifact->code_size <= 1)
        return FAIL(PGPU_UNSUPPORTED,
                    "the compiler made no code that can run, as with -dlto or -fgpu-rdc; compile "
                    "with no such option, and give any other sources as `linked`");
    return PGPU_OK;
}

static pgpu_status compile_program(struct job *job, rtc_program program, pgpu_artifact *artifact)
{
    const struct strings *expressions = &job->expressions;
    for (size_t i = 0; i < expressions->count; i++)
        TRY(TABLE_TRY(job->compiler, nvrtcAddNameExpression, program, expressions->items[i]));
    struct text notes = {0};
    const pgpu_status status = run_compiler(job, program, &notes, &artifact->log);
    if (notes.size > 0 && strstr(text_string(&artifact->log), "open source file"))
        text_append_string(&artifact->log, notes.data);
    text_free(&notes);
    TRY(status);
    TRY(read_code(job, program, artifact));
    for (size_t i = 0; i < expressions->count; i++) {
        const char *lowered = NULL;
        TRY(TABLE_TRY(job->compiler, nvrtcGetLoweredName, program, expressions->items[i],
                      &lowered));
        strings_add(&job->lowered, "%s", lowered);
    }
    /* The simulator's compiler does not list the system headers that it read. */
    if (job->request->mode == MODE_WHOLE)
        strings_add(&artifact->files_read, "%s", "");
    return PGPU_OK;
}

pgpu_status rtc_compile(struct job *job, pgpu_artifact *artifact)
{
    rtc_program program = NULL;
    TRY(create_program(job, &program));
    const pgpu_status status = compile_program(job, program, artifact);
    TABLE_CALL(job->compiler, nvrtcDestroyProgram, &program);
    return status;
}
