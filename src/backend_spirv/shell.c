/* The functions that call each kernel's body, in LLVM's text since C++ has no words for them.
 * Pointers are written with their types, which every version of LLVM reads. */
#include <inttypes.h>

#include "backend_spirv/pipeline.h"

#define THREAD PASSED_POINTER " %thread"
#define DEFINE(head, body) "define spir_func " head " alwaysinline {\n" body "\n}\n"

/* As in meeting.cuh. */
#define TOGETHER "0"
#define IN_TURNS "1"
#define ON_TRIAL "2"

/* clang-format off */
static const char common[] =
    DEFINE(PASSED_POINTER " @pgpu_get_self(" THREAD ")", "ret " THREAD)
    DEFINE("i32 @pgpu_get_mode(i32 %mode)", "ret i32 %mode")
    DEFINE("i32 @pgpu_get_site(i32 %site)", "ret i32 %site")
    DEFINE("void @pgpu_leave()", "ret void")
    DEFINE("void @pgpu_note_exchange()", "ret void")
    DEFINE("void @pgpu_note_report()", "ret void");

/* Whatever is read from @pgpu_same is the same in all threads, if its index is. A thread's history
 * gets a new such value at each meeting, so at the end it is the same in all only if their meetings
 * were. */
#define READ_SAME(name, index) \
    "%" name "_at = getelementptr i64, i64 addrspace(1)* @pgpu_same, " index "\n" \
    "%" name " = load volatile i64, i64 addrspace(1)* %" name "_at\n"
#define DEFINE_SAME(function) DEFINE("i64 @" function "(i32 %axis)", READ_SAME("value", "i32 %axis") "ret i64 %value")
static const char trial_common[] =
    "@pgpu_same = external addrspace(1) global i64\n"
    DEFINE_SAME("_Z26__spirv_BuiltInWorkgroupIdi") DEFINE_SAME("_Z28__spirv_BuiltInWorkgroupSizei")
    DEFINE_SAME("_Z28__spirv_BuiltInNumWorkgroupsi")
    DEFINE("void @pgpu_note_meeting(" PASSED_POINTER " %bytes)",
           "%history = bitcast " PASSED_POINTER " %bytes to i64 addrspace(4)*\n"
           "%old = load i64, i64 addrspace(4)* %history\n"
           READ_SAME("new", "i64 %old")
           "store i64 %new, i64 addrspace(4)* %history\n"
           "ret void");

/* In these, $ stands for the kernel's index. */
#define CALL_BODY(mode, history, lane) \
    "call spir_func void @pgpu_body_$(" THREAD ", i32 " mode ", " PASSED_POINTER " " history ", i32 " lane ")\n"
static const char declaration[] =
    "declare spir_func void @pgpu_body_$(" PASSED_POINTER ", i32, " PASSED_POINTER ", i32)\n";

static const char trial[] =
    "define void @pgpu_trial_$(i32 %lane) {\n"
    "%history = alloca i64\n"
    "%pgpu_control = add i32 %lane, 1\n"
    "store volatile i32 %pgpu_control, i32 addrspace(1)* null\n"
    "store i64 0, i64* %history\n"
    "%bytes = addrspacecast i64* %history to " PASSED_POINTER "\n"
    "%thread = addrspacecast i64 addrspace(1)* @pgpu_same to " PASSED_POINTER "\n"
    CALL_BODY(ON_TRIAL, "%bytes", "%lane")
    "%last = load i64, i64* %history\n"
    "%pgpu_verdict_$ = add i64 %last, 1\n"
    "store volatile i64 %pgpu_verdict_$, i64 addrspace(1)* @pgpu_same\n"
    "ret void\n}\n";

#define CALL(result, function) "call spir_func " result " @" function "(" THREAD ")\n"
#define DECLARE(result, function) "declare spir_func " result " @" function "(" PASSED_POINTER ")\n"
/* Drivers take atomics on generic pointers only from a module that says it is OpenCL C 2.0. */
static const char final_common[] =
    "!opencl.ocl.version = !{!0}\n!0 = !{i32 2, i32 0}\n"
    DECLARE("void", "pgpu_begin_turns") DECLARE("void", "pgpu_end_turns")
    DECLARE("i1", "pgpu_begin_turn") DECLARE("i1", "pgpu_end_turn")
    "declare i8* @pgpu_allocate_frame()\n"
    "declare token @llvm.coro.id(i32, i8*, i8*, i8*)\n"
    "declare i1 @llvm.coro.alloc(token)\n"
    "declare i8* @llvm.coro.begin(token, i8*)\n"
    "declare i8 @llvm.coro.suspend(token, i1)\n"
    "declare i1 @llvm.coro.end(i8*, i1)\n"
    "declare void @llvm.coro.resume(i8*)\n"
    "declare void @llvm.coro.destroy(i8*)\n"
    DEFINE("void @pgpu_note_meeting(" PASSED_POINTER " %history)", "ret void")
    DEFINE("i1 @pgpu_suspend()",
           "%how = call i8 @llvm.coro.suspend(token none, i1 false)\n"
           "%stops = icmp ne i8 %how, 0\n"
           "ret i1 %stops");

static const char together[] = CALL_BODY(TOGETHER, "null", "0") "ret void\n}\n";

/* LLVM puts the coroutine's frame on the stack, and calls its parts directly. The frame starts with
 * their addresses, which SPIR-V cannot hold: overwriting those lets LLVM drop them. */
static const char in_turns[] =
    CALL("void", "pgpu_begin_turns")
    "%frame = call i8* @pgpu_start_$(" THREAD ")\n"
    "%first = bitcast i8* %frame to i8**\n"
    "%second = getelementptr i8*, i8** %first, i64 1\n"
    "store i8* null, i8** %first\n"
    "store i8* null, i8** %second\n"
    "br label %turn\n"
    "turn:\n"
    "%runs = " CALL("i1", "pgpu_begin_turn")
    "br i1 %runs, label %run, label %wait\n"
    "run:\n"
    "call void @llvm.coro.resume(i8* %frame)\n"
    "br label %wait\n"
    "wait:\n"
    "%goes_on = " CALL("i1", "pgpu_end_turn")
    "br i1 %goes_on, label %turn, label %end\n"
    "end:\n"
    "call void @llvm.coro.destroy(i8* %frame)\n"
    CALL("void", "pgpu_end_turns")
    "ret void\n}\n"

    "define i8* @pgpu_start_$(" THREAD ") alwaysinline presplitcoroutine {\n"
    "start:\n"
    "%id = call token @llvm.coro.id(i32 0, i8* null, i8* null, i8* null)\n"
    "%allocates = call i1 @llvm.coro.alloc(token %id)\n"
    "br i1 %allocates, label %allocate, label %begin\n"
    "allocate:\n"
    "%allocated = call i8* @pgpu_allocate_frame()\n"
    "br label %begin\n"
    "begin:\n"
    "%memory = phi i8* [null, %start], [%allocated, %allocate]\n"
    "%frame = call i8* @llvm.coro.begin(token %id, i8* %memory)\n"
    "%stops = call spir_func i1 @pgpu_suspend()\n"
    "br i1 %stops, label %end, label %run\n"
    "run:\n"
    CALL_BODY(IN_TURNS, "null", "0")
    "br label %end\n"
    "end:\n"
    "%ended = call i1 @llvm.coro.end(i8* %frame, i1 false)\n"
    "ret i8* %frame\n}\n";

#define BYTES "i8 addrspace(1)*"
static const char copy_start[] =
    "declare spir_func i64 @_Z13get_global_idj(i32)\n"
    "define spir_kernel void @" PGPU_SPIRV_COPY "(i64 %key, " BYTES " %buffer, i32 %direction) {\n"
    "%choice_0 = bitcast " BYTES " %buffer to " BYTES "\n";
static const char copy_end[] =
    "%index = call spir_func i64 @_Z13get_global_idj(i32 0)\n"
    "%inside = getelementptr i8, " BYTES " %choice_$, i64 %index\n"
    "%outside = getelementptr i8, " BYTES " %buffer, i64 %index\n"
    "%writes = icmp ne i32 %direction, 0\n"
    "%to = select i1 %writes, " BYTES " %inside, " BYTES " %outside\n"
    "%from = select i1 %writes, " BYTES " %outside, " BYTES " %inside\n"
    "%byte = load i8, " BYTES " %from\n"
    "store i8 %byte, " BYTES " %to\n"
    "ret void\n}\n";
/* clang-format on */

static void append_numbered(const char *pattern, size_t number, struct text *shell)
{
    for (size_t length; *pattern; pattern += length + (pattern[length] == '$')) {
        length = strcspn(pattern, "$");
        text_append_bytes(shell, pattern, length);
        if (pattern[length] == '$')
            text_append_number(shell, number);
    }
}

void shell_write_trial(const struct pipeline *pipeline, struct text *shell)
{
    text_append(shell, "%s%s", common, trial_common);
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++)
        if (pipeline->kernels[i].meets) {
            append_numbered(declaration, i, shell);
            append_numbered(trial, i, shell);
        }
}

/* The linker takes each variable for the bytes that it is declared as here. */
static void write_copy(const struct strings *variables, struct text *shell)
{
    for (size_t i = 0; i < variables->count; i++)
        text_append(shell, "@\"%s\" = external addrspace(1) global i8\n", variables->items[i]);
    text_append_string(shell, copy_start);
    for (size_t i = 0; i < variables->count; i++)
        text_append(
            shell,
            "%%is_%zu = icmp eq i64 %%key, %" PRId64 "\n"
            "%%choice_%zu = select i1 %%is_%zu, " BYTES " @\"%s\", " BYTES " %%choice_%zu\n",
            i, (int64_t)spirv_variable_key(variables->items[i]), i + 1, i, variables->items[i], i);
    append_numbered(copy_end, variables->count, shell);
}

void shell_write(const struct pipeline *pipeline, struct text *shell)
{
    text_append(shell, "%s%s", common, final_common);
    for (size_t i = 0; i < pipeline->artifact->kernel_count; i++) {
        const struct named_kernel *kernel = &pipeline->kernels[i];
        if (kernel->is_repeated)
            continue;
        append_numbered(declaration, i, shell);
        append_numbered("define spir_func void @pgpu_run_$(" THREAD ") alwaysinline {\n", i, shell);
        append_numbered(kernel->takes_turns ? in_turns : together, i, shell);
    }
    if (pipeline->variables.count > 0)
        write_copy(&pipeline->variables, shell);
}

void shell_append_entry_name(const struct pipeline *pipeline, size_t kernel, struct text *name)
{
    text_append(name, PGPU_SPIRV_KERNEL "%" PRId64 "_%u_%s", pipeline->kernels[kernel].max_threads,
                pipeline->kernels[kernel].needs, symbol_of(pipeline, kernel));
}
