/* Reads a compiler's log, to find why a compile failed and what the user can do about it. The
 * phrases are those of NVRTC and nvcc, of clang and of g++. */
#include <stdlib.h>

#include "compile/compile.h"

#define GLUED_LINKAGE "extern \"C\"__"

static bool mentions(const char *text, const char *const *phrases)
{
    while (*phrases && !strstr(text, *phrases))
        phrases++;
    return *phrases != NULL;
}

static const char *find_first_error(const char *log)
{
    const char *line = log_find_error(log);
    line = line ? line : log;
    while (line > log && line[-1] != '\n')
        line--;
    return line;
}

void diagnosis_append_first_error(const char *log, struct text *text)
{
    const char *line = find_first_error(log);
    text_append_bytes(text, line, strcspn(line, "\r\n"));
}

enum cause diagnosis_find_cause(const char *log)
{
    static const struct {
        enum cause cause;
        const char *phrases[8];
    } causes[] = {
        {CAUSE_MISSING_HEADER, {"open source file", "file not found", "No such file"}},
        {CAUSE_SYSTEM_HEADER, {"/include/c++/", "/usr/include/x86_64", "/usr/include/aarch64"}},
        {CAUSE_FINAL,
         {"static assertion", "static_assert", "ptxas", "lld: ", "Undefined reference",
          "cannot run on OpenCL"}},
        {CAUSE_HOST_FUNCTION, {"JIT mode"}},
        {CAUSE_OPTION, {"unrecognized option", "unknown argument", "know the option"}},
        {CAUSE_UNKNOWN_NAME,
         {"is undefined", "undeclared", "not declared", "not been declared", "does not name a type",
          "unknown type name"}}};
    if (mentions(log, PGPU_LIST("uses too much", "exceeds limit")))
        return CAUSE_LIMIT;
    /* Only nvcc expands a macro that touches a string. */
    if (strstr(log, GLUED_LINKAGE))
        return CAUSE_UNKNOWN_NAME;
    struct text line = {0};
    size_t i = 0;
    diagnosis_append_first_error(log, &line);
    while (i < COUNT(causes) && !mentions(text_string(&line), causes[i].phrases))
        i++;
    text_free(&line);
    return i < COUNT(causes) ? causes[i].cause : CAUSE_OTHER;
}

static bool starts_with_file(const char *line, const char *file)
{
    return string_starts_with(line, file) && line[strlen(file)] && strchr("(:", line[strlen(file)]);
}

static bool is_in_users_file(const struct compile_request *request, const char *line)
{
    const struct includes *found = &request->snapshot.includes;
    bool is_users = starts_with_file(line, request->name);
    for (size_t i = 0; i < found->file_count; i++)
        is_users |= starts_with_file(line, found->files[i].shown.data);
    for (size_t i = 0; i < request->header_count; i++)
        is_users |= starts_with_file(line, request->headers[i].name);
    return is_users;
}

/* Compilers tell how they came to a header in the form "k.cu:12", or "line 12 of k.cu". */
static unsigned long find_users_line(const char *log, const char *name)
{
    for (const char *at = log; (at = strstr(at, name)); at++) {
        if (at[strlen(name)] == ':' && (at == log || strchr(" \n", at[-1])))
            return strtoul(at + strlen(name) + 1, NULL, 10);
        if (at - log <= 4 || !string_starts_with(at - 4, " of "))
            continue;
        const char *number = at - 4;
        while (number > log && number[-1] >= '0' && number[-1] <= '9')
            number--;
        return strtoul(number, NULL, 10);
    }
    return 0;
}

/* The define whose name is a word of the text before `end`; or NULL. */
static const char *find_define(const char *const *defines, const char *at, const char *end)
{
    for (; at < end; at++) {
        const size_t length = string_identifier_length(at);
        for (const char *const *define = defines; length > 0 && *define; define++)
            if (string_identifier_length(*define) == length && strncmp(*define, at, length) == 0)
                return *define;
        at += length - (length > 0);
    }
    return NULL;
}

/* Looks at the line that "FILE(7): ..." or "FILE:7:..." names, since a compiler that preprocesses
 * first quotes the line with the define already replaced. */
static const char *find_define_in_file(const char *const *defines, const char *error)
{
    struct text path = {0};
    struct text file = {0};
    const size_t length = strcspn(error, "(:\n");
    text_append_bytes(&path, error, length);
    (void)os_file_read(text_string(&path), LARGEST_HEADER, &file);
    const char *line = text_string(&file);
    for (long number = error[length] ? strtol(error + length + 1, NULL, 10) : 0;
         number > 1 && *line; number--)
        line += strcspn(line, "\n") + (line[strcspn(line, "\n")] != '\0');
    const char *define = find_define(defines, line, line + strcspn(line, "\n"));
    text_free(&path);
    text_free(&file);
    return define;
}

static const char *find_clashing_define(const char *const *defines, const char *log)
{
    const char *error = find_first_error(log);
    const char *quoted = error + strcspn(error, "\n");
    const char *define =
        find_define(defines, quoted, *quoted ? quoted + 1 + strcspn(quoted + 1, "\n") : quoted);
    return define || !*defines ? define : find_define_in_file(defines, error);
}

static void append_remedy(const char *log, const char *first_error, struct text *message)
{
    static const struct {
        const char *phrases[4];
        const char *remedy;
    } remedies[] = {
        {{"\"__shfl", "\"__ballot\"", "\"__any\""},
         "this GPU has only the warp functions that take a mask, such as __shfl_sync"},
        {{"identifier '__shfl", "identifier '__ballot_sync", "The mask must be a 64-bit"},
         "a wavefront of this GPU may have 64 lanes, so CUDA's warp functions are not mapped: use "
         "__shfl and its like with warpSize"},
        {{"invalid output constraint", "invalid input constraint", "invalid instruction"},
         "inline PTX is only for NVIDIA's GPUs: put it under #ifdef __CUDA_ARCH__"},
        {{"'cuda/", "'cub/", "'thrust/"}, "libcu++, CUB and Thrust are only for NVIDIA's GPUs"},
        {{"identifier \"hip"},
         "HIP's host code compiles only for HIP: move the kernels to a file of their own"},
        {{"requires .target", "not supported on .target"},
         "the source needs another GPU than this target"},
        {{"Unresolved extern", "Undefined reference", "undefined hidden symbol"},
         "link a source that defines it, in a language of this backend, with `linked` or the "
         "command's --link; in portable source, declare it PGPU_LINKED_FUNCTION"}};
    if (mentions(log, PGPU_LIST("texture is not a template", "no template named 'texture'",
                                "'texture' does not name a type")))
        text_append(message,
                    "\n  texture references no longer exist: declare `__device__ "
                    "cudaTextureObject_t NAME;`, read it with `tex2D<float>(NAME, x, y)`, and "
                    "fill it with pgpu_copy_texture_memory");
    if (strstr(log, GLUED_LINKAGE))
        text_append(message, "\n  put a space after extern \"C\"");
    for (size_t i = 0; i < COUNT(remedies); i++)
        if (mentions(first_error, remedies[i].phrases))
            text_append(message, "\n  %s", remedies[i].remedy);
}

/* Explains an error in a header that is not the user's. */
static void append_origin(const struct compile_request *request, const char *log,
                          struct text *message)
{
    const unsigned long line = find_users_line(log, request->name);
    const char *define = find_clashing_define(request->defines, log);
    if (line > 0)
        text_append(message, "\n  reached from %s:%lu", request->name, line);
    if (define)
        text_append(message,
                    "\n  that header uses the name '%.*s' itself, which the define %s replaces: "
                    "rename the define",
                    (int)string_identifier_length(define), define, define);
}

pgpu_status diagnosis_explain(const struct compile_request *request, const char *log,
                              const char *advice)
{
    const pgpu_error failed = *pgpu_last_error();
    const enum cause cause = diagnosis_find_cause(log);
    struct text first = {0};
    struct text remedies = {0};
    diagnosis_append_first_error(log, &first);
    if (*advice) {
        text_append(&remedies, "\n  %s", advice);
    } else if (cause == CAUSE_MISSING_HEADER) {
        text_append(&remedies, "\n  looked among %zu headers in memory, and in %s",
                    request->header_count, request->folders.count > 0 ? "" : "no folder");
        strings_join(&request->folders, ", ", &remedies);
        text_append(&remedies, "; add its folder to `include_folders`, or with the command's -I");
    } else if (cause != CAUSE_LIMIT && !is_in_users_file(request, text_string(&first))) {
        append_origin(request, log, &remedies);
    }
    append_remedy(log, text_string(&first), &remedies);
    const pgpu_status status = FAIL(
        cause == CAUSE_LIMIT ? PGPU_RESOURCE_LIMIT : PGPU_COMPILE_FAILED,
        "%s does not compile: %s%s", request->name, text_string(&first), text_string(&remedies));
    error_set_call(failed.call, failed.native_code);
    text_free(&first);
    text_free(&remedies);
    return status;
}
