/* What the steps from CUDA to SPIR-V share. */
#ifndef BACKEND_SPIRV_PIPELINE_H
#define BACKEND_SPIRV_PIPELINE_H

#include "backend_cuhip/job.h"
#include "backend_spirv/spirv_backend.h"
#include "dialect/dialect.h"

/* tools.c */

enum tool_name {
    CLANG,
    OPT,
    LINKER,
    TRANSLATOR,
    TOOL_COUNT
};

/* Adds the path of each tool, or fails with PGPU_NO_DRIVER and what to install. */
pgpu_status tools_find(struct strings *paths);
pgpu_status spirv_describe_compiler(const struct connection *connection,
                                    struct backend_report *report);
bool spirv_identify(const struct target *target, struct text *identity, struct strings *folders);
bool spirv_identify_full_compiler(const struct connection *connection, struct text *identity);

/* headers.c */

#define SPIRV_PRELUDE DIALECT_FOLDER "/prelude.cuh"
/* Replaces a list of headers' names and texts with all that a compile can include. */
void spirv_complete_headers(struct strings *files);
uint64_t spirv_hash_headers(void);

/* One of the kernels that were named. */
struct named_kernel {
    struct text entry; /* the symbol that clang gave its entry point */
    int64_t max_threads;
    unsigned needs;   /* as in a spirv_entry */
    bool is_repeated; /* an earlier name means the same kernel */
    bool meets;       /* it has a barrier, or something that needs one */
    bool takes_turns;
};

struct pipeline {
    struct job job;
    struct full_job *full;
    struct strings tools;
    int version; /* LLVM's */
    unsigned file_count;
    pgpu_artifact *artifact;
    struct named_kernel *kernels;
    struct strings variables; /* the symbols of those that the host can reach */
    struct text said;
    struct text code; /* LLVM's text, as the latest step left it */
};

/* llvm-spirv needs them for as long as LLVM has them. */
static inline bool has_typed_pointers(const struct pipeline *pipeline)
{
    return pipeline->version < 17;
}

static inline const char *symbol_of(const struct pipeline *pipeline, size_t kernel)
{
    return pipeline->job.lowered.items[2 * kernel];
}

/* lines.c */

/* A line of LLVM's text, without its end. */
struct line {
    const char *at;
    size_t length;
};
/* Moves a line, which starts as {text}, to the next one. Returns false past the last. */
bool line_advance(struct line *line);
/* Where the line has `word`; or NULL. */
const char *line_find(struct line line, const char *word);
/* Whether the line declares a variable that it does not define. */
bool line_is_external(struct line line);
/* The line's last symbol, or else its start. */
const char *line_last_symbol(struct line line);
/* The length of the symbol that starts with the '@' at `at`. */
size_t symbol_length(const char *at);
/* Appends that symbol's name, without its mark, quotes and escapes. */
void symbol_append_name(const char *at, struct text *name);
void strings_add_symbol(struct strings *names, const char *at);
/* The kernel whose body starts at this line; or SIZE_MAX. */
size_t line_starts_body(struct line line);

/* survey.c: reading LLVM's text */

/* Reads clang's output for the job's lowered names, and for each kernel's entry point and bound. */
pgpu_status survey_kernels(struct pipeline *pipeline);
/* Reads what each kernel needs once it is inlined, and refuses what OpenCL cannot do. */
pgpu_status survey_needs(struct pipeline *pipeline);
pgpu_status survey_verdicts(struct pipeline *pipeline, const char *analysis);

/* edits.c: changing LLVM's text, a line at a time */

void edit_for_inlining(struct text *code);
/* Adds the variables that the host can reach to `reached`, which is NULL until the code is inlined.
 */
void edit_variables(struct text *code, struct strings *reached);
/* Returns whether it has added calls, which are still to be inlined. */
bool edit_loops(struct text *code);
void edit_dynamic_shared(struct text *code);
void edit_bodies(struct text *code);
void edit_for_trial(const struct text *code, struct text *trial);
void edit_entry_names(struct pipeline *pipeline);
void edit_odd_integers(struct text *code);
void edit_resumptions(struct text *code);
void edit_freezes(struct text *code);
void edit_coroutines(struct pipeline *pipeline);

/* blocks.c */

void edit_blocks(struct pipeline *pipeline);

/* shell.c: the functions around each kernel's body, in LLVM's text */

#define PASSED_POINTER "i8 addrspace(4)*"
void shell_write_trial(const struct pipeline *pipeline, struct text *shell);
void shell_write(const struct pipeline *pipeline, struct text *shell);
void shell_append_entry_name(const struct pipeline *pipeline, size_t kernel, struct text *name);

/* lower.c */

/* Takes clang's output, and leaves SPIR-V in the full job's output file. */
pgpu_status pipeline_lower(struct pipeline *pipeline);

#endif
