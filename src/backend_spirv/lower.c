/* From clang's output to SPIR-V, by LLVM's own passes.
 *
 * Each kernel is inlined into one body, which takes its mode as a parameter: see meeting.cuh. A
 * trial copy goes to LLVM's analysis of divergence, which chooses that mode. A shell then calls
 * each body in its mode, and LLVM makes state machines of those that are coroutines. Little else is
 * done: the driver optimizes, and llvm-spirv lacks some of what LLVM's optimizer makes.
 */
#include <stdio.h>

#include "backend_spirv/pipeline.h"

#define SIMPLIFY "sroa,early-cse,simplifycfg,sroa,sccp,instsimplify,simplifycfg"
/* CUDA source counts on short loops being unrolled, as nvcc does and PoCL does not. */
#define UNROLL "loop(loop-rotate,loop-unroll-full),sroa,instsimplify,simplifycfg"
#define PRUNE "internalize,globaldce,"
#define INLINE "cgscc(devirt<8>(inline,function(" SIMPLIFY ")))"

/* Writes a new file in the scratch folder, and appends its path. */
static pgpu_status write_file(struct pipeline *pipeline, const struct text *contents,
                              struct text *path)
{
    char name[32];
    (void)snprintf(name, sizeof name, "step-%u", pipeline->file_count++);
    return full_write(pipeline->full, name, contents, path);
}

static const char *find_cause(const char *said)
{
    if (strstr(said, "InvalidBitWidth"))
        return "it has __int128, or bit-fields that do not fill 1, 2, 4 or 8 bytes together, and ";
    return strstr(said, "invalid cast opcode") ? "it casts a pointer to a function, and " : "";
}

/* Runs a tool on files with these texts. What it makes is in the full job's output file, and what
 * it says is in the pipeline's `said`. */
static pgpu_status run_tool(struct pipeline *pipeline, enum tool_name tool,
                            const char *const *options, const struct text *inputs, size_t count)
{
    struct full_job *full = pipeline->full;
    struct strings words = {0};
    pgpu_status status = PGPU_OK;
    strings_add_list(&words, PGPU_LIST(pipeline->tools.items[tool], "-o", full->output.data));
    strings_add_list(&words, options);
    for (size_t i = 0; i < count && status == PGPU_OK; i++) {
        struct text path = {0};
        status = write_file(pipeline, &inputs[i], &path);
        strings_add(&words, "%s", text_string(&path));
        text_free(&path);
    }
    struct text *log = full->log;
    text_free(&pipeline->said);
    full->log = &pipeline->said;
    status = status == PGPU_OK ? full_run_words(full, &words) : status;
    full->log = log;
    const char *said = text_string(&pipeline->said);
    if (status == PGPU_COMPILE_FAILED)
        text_append(log, "%s: error: this cannot run on OpenCL: %s%s does not take it: %s\n",
                    pipeline->job.request->name, find_cause(said), pipeline->tools.items[tool],
                    said);
    status = pipeline->said.failed ? FAIL_HOST_MEMORY() : status;
    strings_free(&words);
    return status;
}

/* Replaces `code` with the output of a tool that takes it and, if that is not NULL, `other`. That
 * output is text if the first option is -S, and otherwise bitcode. */
static pgpu_status transform(struct pipeline *pipeline, enum tool_name tool,
                             const char *const *options, struct text *code,
                             const struct text *other)
{
    TRY(run_tool(pipeline, tool, options, (struct text[]){*code, other ? *other : *code},
                 other ? 2 : 1));
    text_free(code);
    const bool is_text = strcmp(options[0], "-S") == 0;
    return is_text ? full_read_text(pipeline->full, code) : full_read_output(pipeline->full, code);
}

static pgpu_status link_with(struct pipeline *pipeline, struct text *code, const struct text *other)
{
    return transform(pipeline, LINKER, PGPU_LIST("-S", "--suppress-warnings"), code, other);
}

/* `kept` lists the symbols that `internalize` leaves, one to a line, beside CUDA's variables. */
static pgpu_status optimize(struct pipeline *pipeline, const char *passes, const struct text *kept)
{
    struct text path = {0};
    pgpu_status status = write_file(pipeline, kept, &path);
    if (status == PGPU_OK)
        status = transform(pipeline, OPT,
                           PGPU_LIST("-S", "-unroll-threshold=600", "-passes", passes,
                                     "-internalize-public-api-file", path.data),
                           &pipeline->code, NULL);
    text_free(&path);
    return status;
}

static pgpu_status inline_kernels(struct pipeline *pipeline)
{
    struct text kept = {0};
    text_append_string(&kept, "pgpu_begin_turns\npgpu_begin_turn\npgpu_end_turn\n"
                              "pgpu_end_turns\npgpu_shared_of\npgpu_end_round\n");
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++)
        if (!pipeline->kernels[i].is_repeated)
            text_append(&kept, "pgpu_body_%zu\n%s\n", i, pipeline->kernels[i].entry.data);
    edit_variables(&pipeline->code, NULL);
    edit_for_inlining(&pipeline->code);
    pgpu_status status =
        optimize(pipeline,
                 PRUNE INLINE ",function(lower-constant-intrinsics," SIMPLIFY "),globaldce", &kept);
    if (status == PGPU_OK && edit_loops(&pipeline->code))
        status = optimize(pipeline, "cgscc(inline)", &kept);
    text_free(&kept);
    return status;
}

/* The analysis runs only for a GPU, and prints what it finds. */
static pgpu_status analyze(struct pipeline *pipeline, const struct text *trial)
{
    const char *passes = pipeline->version < 17
                             ? PRUNE INLINE ",globaldce,function(lcssa,print<divergence>)"
                             : PRUNE INLINE ",globaldce,function(lcssa,print<uniformity>)";
    TRY(run_tool(pipeline, OPT,
                 PGPU_LIST("-mtriple=amdgcn-amd-amdhsa", "-disable-verify",
                           "-internalize-public-api-list=pgpu_trial_*", "-passes", passes),
                 trial, 1));
    return survey_verdicts(pipeline, text_string(&pipeline->said));
}

static pgpu_status choose_modes(struct pipeline *pipeline)
{
    bool meets = false;
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++)
        meets |= pipeline->kernels[i].meets;
    if (!meets)
        return PGPU_OK;
    struct text trial = {0};
    struct text shell = {0};
    edit_for_trial(&pipeline->code, &trial);
    shell_write_trial(pipeline, &shell);
    pgpu_status status = link_with(pipeline, &trial, &shell);
    status = status == PGPU_OK ? analyze(pipeline, &trial) : status;
    text_free(&trial);
    text_free(&shell);
    return status;
}

static pgpu_status finish_kernels(struct pipeline *pipeline, const struct text *kept)
{
    bool takes_turns = false;
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++)
        takes_turns |= pipeline->kernels[i].takes_turns;
    if (!takes_turns)
        return optimize(pipeline, PRUNE INLINE ",function(" UNROLL ",adce),globaldce", kept);
    TRY(optimize(pipeline,
                 PRUNE "coro-early," INLINE
                       ",globaldce,cgscc(coro-split),cgscc(inline),function(coro-elide)",
                 kept));
    edit_odd_integers(&pipeline->code);
    edit_resumptions(&pipeline->code);
    TRY(optimize(pipeline,
                 "coro-cleanup," INLINE ",function(dse,jump-threading," SIMPLIFY "," UNROLL
                 ",adce),globaldce",
                 kept));
    edit_coroutines(pipeline);
    edit_freezes(&pipeline->code);
    return PGPU_OK;
}

static pgpu_status add_shell(struct pipeline *pipeline)
{
    struct text shell = {0};
    struct text kept = {0};
    edit_variables(&pipeline->code, &pipeline->variables);
    edit_entry_names(pipeline);
    shell_write(pipeline, &shell);
    text_append_string(&kept, PGPU_SPIRV_COPY "\n");
    kept.failed |= pipeline->variables.failed;
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++) {
        shell_append_entry_name(pipeline, i, &kept);
        text_append_string(&kept, "\n");
    }
    pgpu_status status = link_with(pipeline, &pipeline->code, &shell);
    status = status == PGPU_OK ? finish_kernels(pipeline, &kept) : status;
    text_free(&shell);
    text_free(&kept);
    return status;
}

pgpu_status pipeline_lower(struct pipeline *pipeline)
{
    const struct compile_request *request = pipeline->job.request;
    TRY(full_read_text(pipeline->full, &pipeline->code));
    for (size_t i = 0; i < request->unit_count; i++)
        TRY(link_with(
            pipeline, &pipeline->code,
            &(struct text){request->objects[i].code, request->objects[i].code_size, 0, false}));
    TRY(survey_kernels(pipeline));
    TRY(inline_kernels(pipeline));
    edit_dynamic_shared(&pipeline->code);
    TRY(survey_needs(pipeline));
    edit_bodies(&pipeline->code);
    TRY(choose_modes(pipeline));
    TRY(add_shell(pipeline));
    /* llvm-spirv writes invalid code for a switch with several cases that go to one place. PoCL
     * crashes on a loop that has several ways in, as a coroutine's may. */
    TRY(transform(pipeline, OPT,
                  PGPU_LIST("-S", "-passes",
                            pipeline->version < 19 ? "lowerswitch,fix-irreducible,instnamer"
                                                   : "lower-switch,fix-irreducible,instnamer"),
                  &pipeline->code, NULL));
    edit_blocks(pipeline);
    TRY(transform(pipeline, OPT, PGPU_LIST("-passes", "verify"), &pipeline->code, NULL));
    /* Unless it knows that an int does not wrap, Intel's driver gathers what lies side by side. */
    TRY(run_tool(
        pipeline, TRANSLATOR,
        PGPU_LIST("--spirv-max-version=1.2", "--spirv-ext=+SPV_KHR_no_integer_wrap_decoration"),
        &pipeline->code, 1));
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++)
        if (pipeline->kernels[i].takes_turns)
            text_append(
                pipeline->full->log,
                "note: the threads of '%s' may not all meet at the same places, so on OpenCL "
                "they take turns, which is slower\n",
                pipeline->artifact->kernels[i].name);
    return PGPU_OK;
}
