/* What C++ cannot say to LLVM, said by changing words in its text. */
#include <stdio.h>
#include <stdlib.h>

#include "backend_spirv/pipeline.h"

/* Appends a line with its first `from` replaced, and returns whether it has one. Otherwise appends
 * nothing. */
static bool put_replaced(struct text *text, struct line line, const char *from, const char *to)
{
    const char *at = line_find(line, from);
    if (!at)
        return false;
    text_append_bytes(text, line.at, (size_t)(at - line.at));
    text_append_string(text, to);
    at += strlen(from);
    text_append_bytes(text, at, line.length - (size_t)(at - line.at));
    text_append_string(text, "\n");
    return true;
}

static void put(struct text *text, struct line line)
{
    text_append_bytes(text, line.at, line.length);
    text_append_string(text, "\n");
}

static void take_over(struct text *code, struct text *edited)
{
    edited->failed |= code->failed;
    text_free(code);
    *code = *edited;
}

static bool is_volatile_access(struct line line)
{
    return *line.at == ' ' && (line_find(line, " = load volatile ") ||
                               string_starts_with(line.at, "  store volatile "));
}

/* Has every function inlined, and none kept alive by a list.
 * clang makes each function convergent, so that word finds their attributes. */
void edit_for_inlining(struct text *code)
{
    struct text edited = {0};
    for (struct line line = {text_string(code), 0}; line_advance(&line);) {
        if (string_starts_with(line.at, "@llvm.") ||
            string_starts_with(line.at, "!opencl.ocl.version "))
            continue;
        if (is_volatile_access(line))
            text_append_string(&edited, "  call spir_func void @pgpu_pause()\n");
        if (string_starts_with(line.at, "attributes #") && line_find(line, " convergent ") &&
            (put_replaced(&edited, line, " noinline ", " alwaysinline ") ||
             put_replaced(&edited, line, " = { ", " = { alwaysinline ")))
            continue;
        put(&edited, line);
    }
    take_over(code, &edited);
}

/* Gives each variable that the host can reach external linkage, so that it stays and the shell can
 * refer to it, and every other one internal linkage. One that points to something may keep alive
 * what no kernel needs and OpenCL cannot do, so it stays only if a kernel uses it. */
void edit_variables(struct text *code, struct strings *reached)
{
    const char *const mark = "addrspace(1) externally_initialized ";
    struct text edited = {0};
    for (struct line line = {text_string(code), 0}; line_advance(&line);) {
        const char *rest =
            *line.at == '@' && !line_is_external(line) ? line_find(line, mark) : NULL;
        const char *string = rest ? line_find(line, " c\"") : NULL;
        if (!rest || (string && string < rest)) {
            put(&edited, line);
            continue;
        }
        const bool is_reached = string_starts_with(rest + strlen(mark), "global ") &&
                                !string_starts_with(line.at, "@_ZZ") &&
                                (reached || line_last_symbol(line) == line.at);
        text_append(&edited, "%.*s = %s", (int)symbol_length(line.at), line.at,
                    is_reached ? "" : "internal ");
        put(&edited, (struct line){rest, line.length - (size_t)(rest - line.at)});
        if (is_reached && reached)
            strings_add_symbol(reached, line.at);
    }
    take_over(code, &edited);
}

/* Whether a branch goes back to a label that lies before the latest site. */
static bool loops_over_site(struct line line, const struct map *sites_before, size_t sites)
{
    const char *const mark = "label %";
    bool found = false;
    for (const char *at; (at = line_find(line, mark));) {
        struct text label = {0};
        size_t before;
        at += strlen(mark) - 1;
        symbol_append_name(at, &label);
        found |= map_find(sites_before, text_string(&label), &before) && before < sites;
        text_free(&label);
        line = (struct line){at, line.length - (size_t)(at - line.at)};
    }
    return found;
}

/* A function's blocks are still in the order of its source, so a branch to an earlier label ends a
 * loop. */
bool edit_loops(struct text *code)
{
    struct text edited = {0};
    struct map sites_before = {0};
    size_t sites = 0;
    bool has_calls = false;
    for (struct line line = {text_string(code), 0}; line_advance(&line);) {
        const size_t length = strcspn(line.at, ": \n");
        if (line.at[length] == ':') {
            struct text label = {0};
            text_append_bytes(&label, line.at, length);
            map_add(&sites_before, text_string(&label), sites);
            edited.failed |= label.failed || sites_before.failed;
            text_free(&label);
        } else if (*line.at == '}') {
            map_free(&sites_before);
            sites = 0;
        } else if (sites > 0 && string_starts_with(line.at, "  br ") &&
                   loops_over_site(line, &sites_before, sites)) {
            text_append_string(&edited, "  call spir_func void @pgpu_end_round(" PASSED_POINTER
                                        " null, i32 0, " PASSED_POINTER " null)\n");
            has_calls = true;
        }
        sites += *line.at == ' ' && line_find(line, "@pgpu_get_site(");
        put(&edited, line);
    }
    map_free(&sites_before);
    take_over(code, &edited);
    return has_calls;
}

/* The length of the type that a load reads, which starts at `type`. */
static int measure_type(const char *type)
{
    size_t length = 0;
    while (type[length += strcspn(type + length, ",\"\n")] == '"')
        length += 2 + strcspn(type + length + 1, "\"");
    return (int)length;
}

/* Makes each read of an `extern __shared__` array's address a call. One that asks for more
 * alignment than there is stays, and is then refused. */
void edit_dynamic_shared(struct text *code)
{
    const char *const mark = " = load ";
    struct text edited = {0};
    struct line declaration = {"", 0};
    size_t count = 0;
    bool stays = false;
    for (struct line line = {text_string(code), 0}; line_advance(&line);) {
        const bool uses_it = *line.at == ' ' && line_find(line, "@" DYNAMIC_SHARED_SYMBOL);
        const char *type = uses_it ? line_find(line, mark) : NULL;
        const char *alignment = type ? line_find(line, ", align ") : NULL;
        if (string_starts_with(line.at, "@" DYNAMIC_SHARED_SYMBOL " ")) {
            declaration = line;
        } else if (!alignment ||
                   strtol(alignment + strlen(", align "), NULL, 10) > PGPU_SPIRV_ALIGNMENT) {
            stays |= uses_it;
            put(&edited, line);
        } else {
            count++;
            text_append(
                &edited,
                "  %%pgpu_shared_%zu = call spir_func %s @pgpu_shared_of(%s %%pgpu_thread)\n"
                "%.*s = bitcast %s %%pgpu_shared_%zu to %.*s\n",
                count, PASSED_POINTER, PASSED_POINTER, (int)(type - line.at), line.at,
                PASSED_POINTER, count, measure_type(type + strlen(mark)), type + strlen(mark));
        }
    }
    if (stays)
        put(&edited, declaration);
    take_over(code, &edited);
}

static bool put_with_argument(struct text *text, struct line line)
{
    return put_replaced(text, line, "@pgpu_get_self()",
                        "@pgpu_get_self(" PASSED_POINTER " %pgpu_thread)") ||
           put_replaced(text, line, "@pgpu_get_mode()", "@pgpu_get_mode(i32 %pgpu_mode)") ||
           put_replaced(text, line, "@pgpu_note_meeting()",
                        "@pgpu_note_meeting(" PASSED_POINTER " %pgpu_history)");
}

/* Gives the calls that meeting.cuh declares the body's own parameters, numbers the sites in order,
 * and makes a thread's exit a return. */
void edit_bodies(struct text *code)
{
    struct text edited = {0};
    struct text site = {0};
    bool is_in_body = false;
    unsigned sites = 0;
    for (struct line line = {text_string(code), 0}; line_advance(&line);) {
        is_in_body = *line.at != '}' && (is_in_body || line_starts_body(line) != SIZE_MAX);
        const bool is_code = *line.at != '@';
        if (is_code && line_find(line, "@pgpu_get_site()")) {
            site.size = 0;
            text_append(&site, *line.at == ' ' ? "@pgpu_get_site(i32 %u)" : "@pgpu_get_site(i32)",
                        ++sites);
            put_replaced(&edited, line, "@pgpu_get_site()", text_string(&site));
        } else if (is_in_body && string_starts_with(line.at, "  unreachable")) {
            text_append_string(&edited, "  ret void\n");
        } else if (!is_code || !put_with_argument(&edited, line)) {
            put(&edited, line);
        }
    }
    edited.failed |= site.failed;
    text_free(&site);
    take_over(code, &edited);
}

/* The analysis would take what threads read from their own arrays for the same in all, since the
 * addresses look alike. An array whose length is the lane's number does not. A volatile value may
 * change between two threads' reads, so it depends on the lane too. */
void edit_for_trial(const struct text *code, struct text *trial)
{
    const char *const mark = " = load volatile ";
    size_t count = 0;
    bool is_in_body = false;
    for (struct line line = {text_string(code), 0}; line_advance(&line);) {
        is_in_body = *line.at != '}' && (is_in_body || line_starts_body(line) != SIZE_MAX);
        const char *load = is_in_body ? line_find(line, mark) : NULL;
        if (load) {
            const char *type = load + strlen(mark);
            count++;
            text_append(trial, "  %%pgpu_odd_%zu = trunc i32 %%pgpu_lane to i1\n  %%pgpu_read_%zu",
                        count, count);
            put(trial, (struct line){load, line.length - (size_t)(load - line.at)});
            text_append(
                trial,
                "%.*s = select i1 %%pgpu_odd_%zu, %.*s %%pgpu_read_%zu, %.*s zeroinitializer\n",
                (int)(load - line.at), line.at, count, measure_type(type), type, count,
                measure_type(type), type);
        } else if (!is_in_body || !line_find(line, " = alloca ") ||
                   !put_replaced(trial, line, ", align ", ", i32 %pgpu_lane, align ")) {
            put(trial, line);
        }
    }
    trial->failed |= code->failed;
}

/* Intel's driver for CPUs loses threads when it vectorizes a kernel that takes turns, and
 * vectorizes none that has a hint of a vector type. */
void edit_entry_names(struct pipeline *pipeline)
{
    struct text edited = {0};
    for (struct line line = {text_string(&pipeline->code), 0}; line_advance(&line);) {
        const char *symbol =
            string_starts_with(line.at, "define ") ? line_find(line, "@_Z10pgpu_entry") : NULL;
        size_t index = 0;
        while (symbol && index < pipeline->artifact->kernel_count &&
               !string_starts_with(symbol + 1, pipeline->kernels[index].entry.data))
            index++;
        if (!symbol || index == pipeline->artifact->kernel_count) {
            put(&edited, line);
            continue;
        }
        const char *parameters = symbol + symbol_length(symbol);
        const struct line rest = {parameters, line.length - (size_t)(parameters - line.at)};
        text_append_string(&edited, "define spir_kernel void @\"");
        shell_append_entry_name(pipeline, index, &edited);
        text_append_string(&edited, "\"");
        const char *end = line_find(rest, " comdat ") ? line_find(rest, " comdat ")
                                                      : rest.at + rest.length - strlen(" {");
        text_append_bytes(&edited, rest.at, (size_t)(end - rest.at));
        text_append_string(&edited, pipeline->kernels[index].takes_turns
                                        ? " !vec_type_hint !{<4 x i32> undef, i32 1} {\n"
                                        : " {\n");
    }
    take_over(&pipeline->code, &edited);
}

/* A coroutine counts its places in as few bits as will do, which SPIR-V has no type for. Nothing
 * else has such a width yet, and the whole bytes that it is given take the same room. */
void edit_odd_integers(struct text *code)
{
    struct text edited = {0};
    const char *copied = text_string(code);
    for (const char *at = copied; *(at += strcspn(at, "i\"")); at++) {
        char *end;
        if (*at == '"') {
            at += strcspn(at + 1, "\"\n") + (at[1 + strcspn(at + 1, "\"\n")] != '\0');
            continue;
        }
        const long bits = at[1] >= '1' && at[1] <= '9' && at > code->data && strchr(" (", at[-1])
                              ? strtol(at + 1, &end, 10)
                              : 0;
        if (bits < 2 || bits > 15 || bits == 8 || char_is_in_identifier(*end))
            continue;
        text_append_bytes(&edited, copied, (size_t)(at - copied));
        text_append_string(&edited, bits < 8 ? "i8" : "i16");
        copied = end;
    }
    text_append_string(&edited, copied);
    take_over(code, &edited);
}

/* With typed pointers, LLVM calls a coroutine's parts through a cast of the function, which stops
 * them from being inlined. This casts the frame instead. */
void edit_resumptions(struct text *code)
{
    const char *const start = "  call fastcc void bitcast (void (";
    struct text edited = {0};
    size_t count = 0;
    for (struct line line = {text_string(code), 0}; line_advance(&line);) {
        const char *frame = string_starts_with(line.at, start) ? line_find(line, "*)(i8* ") : NULL;
        if (!frame) {
            put(&edited, line);
            continue;
        }
        const char *type = line.at + strlen(start);
        const char *part = line_find(line, "@");
        const int type_length = (int)strcspn(type, ")");
        frame += strlen("*)(");
        count++;
        text_append(&edited, "  %%pgpu_frame_%zu = bitcast %.*s to %.*s\n", count,
                    (int)strcspn(frame, ")"), frame, type_length, type);
        text_append(&edited, "  call fastcc void %.*s(%.*s %%pgpu_frame_%zu)\n",
                    (int)symbol_length(part), part, type_length, type, count);
    }
    take_over(code, &edited);
}

static bool defines_coroutine(const struct pipeline *pipeline, struct line line)
{
    bool found = false;
    struct text name = {0};
    symbol_append_name(line_find(line, "@"), &name);
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++)
        found |= pipeline->kernels[i].takes_turns &&
                 string_ends_with(text_string(&name), symbol_of(pipeline, i));
    text_free(&name);
    return found;
}

/* A coroutine is entered in the middle of its loops, so SPIR-V cannot hold their hints. With typed
 * pointers, its frame's type still has the addresses that shell.c has overwritten. */
void edit_coroutines(struct pipeline *pipeline)
{
    struct text edited = {0};
    bool takes_turns = false;
    for (struct line line = {text_string(&pipeline->code), 0}; line_advance(&line);) {
        if (string_starts_with(line.at, "define "))
            takes_turns = defines_coroutine(pipeline, line);
        const char *hint = takes_turns ? line_find(line, ", !llvm.loop ") : NULL;
        put(&edited, (struct line){line.at, hint ? (size_t)(hint - line.at) : line.length});
    }
    take_over(&pipeline->code, &edited);
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++) {
        char type[64];
        (void)snprintf(type, sizeof type, "void (%%pgpu_start_%zu.Frame*)*", i);
        if (pipeline->kernels[i].takes_turns)
            text_replace(&pipeline->code, type, "i8*");
    }
}

/* llvm-spirv 15 has no `freeze`, which jump threading makes. A choice between a value and itself is
 * the same value. */
void edit_freezes(struct text *code)
{
    const char *const mark = " = freeze ";
    struct text edited = {0};
    for (struct line line = {text_string(code), 0}; line_advance(&line);) {
        const char *at = *line.at == ' ' ? line_find(line, mark) : NULL;
        const int length = at ? (int)(line.at + line.length - at) - (int)strlen(mark) : 0;
        if (at)
            text_append(&edited, "%.*s = select i1 true, %.*s, %.*s\n", (int)(at - line.at),
                        line.at, length, at + strlen(mark), length, at + strlen(mark));
        else
            put(&edited, line);
    }
    take_over(code, &edited);
}
