/* The compile slot, and its first steps: from CUDA source to LLVM's text, by clang. */
#include <stdlib.h>

#include "backend_spirv/pipeline.h"
#include "dialect/dialect.h"

#define TARGET "spirv64"

/* clang makes SPIR-V's address spaces only for HIP. It runs no passes here, but below
 * -O2 it would mark each loop as one that the driver must not unroll. */
static const char *const common_words[] = {"--offload=spirv64",
                                           "--cuda-device-only",
                                           "-nogpulib",
                                           "-nogpuinc",
                                           "-fgpu-rdc",
                                           "-O2",
                                           "-fno-builtin",
                                           "-fno-color-diagnostics",
                                           "-fno-stack-protector",
                                           "-fno-threadsafe-statics",
                                           "-Wno-unused-command-line-argument",
                                           "-Wno-register",
                                           "-Wno-reserved-user-defined-literal",
                                           "-Wno-c++11-narrowing",
                                           "-Wno-unknown-attributes",
                                           "-Wno-ignored-attributes",
                                           "-Wno-array-bounds",
                                           NULL};

static pgpu_status start_words(const struct pipeline *pipeline, struct strings *words)
{
    const struct compile_request *request = pipeline->job.request;
    strings_add_list(words,
                     PGPU_LIST(pipeline->tools.items[CLANG], "-std=gnu++17", "-ffp-contract=on"));
    strings_add_list(words, common_words);
    /* clang takes the size of a long from the host, and spirv64's size_t is a long, so with Windows
     * for a host it would have 32 bits. Only the system's headers need the true host. */
    if (request->mode != MODE_WHOLE)
        strings_add(words, "--target=x86_64-unknown-linux-gnu");
    /* The defines are in a header. */
    for (const char *const *option = request->options; *option; option++)
        if (!string_starts_with(*option, "-D") && !dialect_translate_option(*option, words)) {
            text_append(pipeline->full->log, "error: clang does not know the option %s\n", *option);
            strings_free(words);
            return FAIL(PGPU_COMPILE_FAILED, "clang does not know the option %s", *option);
        }
    return PGPU_OK;
}

static pgpu_status preprocess(struct pipeline *pipeline)
{
    struct full_job *full = pipeline->full;
    const struct compile_request *request = pipeline->job.request;
    struct strings words = {0};
    TRY(start_words(pipeline, &words));
    strings_add_list(&words, PGPU_LIST("-U__HIP__", "-U__HIPCC__", "-U__HIP_DEVICE_COMPILE__",
                                       "-D__CUDACC__", "-D__CUDA_ARCH__=800",
                                       "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0"));
    strings_add_list(
        &words, request->mode == MODE_WHOLE
                    ? PGPU_LIST("-DPGPU_DEV_HOSTED")
                    : PGPU_LIST("-nostdinc", "-U__linux__", "-U__x86_64__", "-D__CUDACC_RTC__"));
    if (request->is_unit)
        strings_add(&words, "-DPGPU_SPIRV_UNIT");
    strings_add(&words, "-I%s/headers", full->scratch.path.data);
    strings_add(&words, "-I%s/headers/" VENDOR_FOLDER, full->scratch.path.data);
    strings_add(&words, "-include%s/headers/" SPIRV_PRELUDE, full->scratch.path.data);
    if (request->supplied.prelude)
        strings_add(&words, "-include%s/headers/%s", full->scratch.path.data,
                    request->supplied.prelude);
    strings_add_list(&words, strings_list(&full->preprocessor_options));
    strings_add_list(&words, PGPU_LIST("-E", "-MD", "-MF", full->files_read.data, "-o",
                                       full->output.data, "-xhip", full->source.data));
    const pgpu_status status = full_run_words(full, &words);
    dialect_explain_absence(full->log);
    return status;
}

static pgpu_status run_clang(struct pipeline *pipeline, const char *path)
{
    struct strings words = {0};
    TRY(start_words(pipeline, &words));
    if (has_typed_pointers(pipeline))
        strings_add_list(&words, PGPU_LIST("-Xclang", "-no-opaque-pointers"));
    if (pipeline->job.request->fast_math)
        strings_add(&words, "-freciprocal-math");
    if (pipeline->job.request->mode == MODE_WHOLE)
        strings_add(&words, "-w");
    strings_add_list(&words, PGPU_LIST("-Xclang", "-disable-llvm-passes", "-fno-strict-aliasing",
                                       "-fno-strict-return", "-fno-finite-loops",
                                       "-fno-discard-value-names", "-S", "-emit-llvm", "-o",
                                       pipeline->full->output.data, "-xhip", path));
    return full_run_words(pipeline->full, &words);
}

static pgpu_status compile_preprocessed(struct pipeline *pipeline)
{
    const char *const mark = "pgpu_clang_version = ";
    struct text whole = {0};
    struct text plain = {0};
    struct text path = {0};
    pgpu_status status = full_read_text(pipeline->full, &whole);
    const char *version = strstr(text_string(&whole), mark);
    pipeline->version = version ? (int)strtol(version + strlen(mark), NULL, 10) : 0;
    dialect_rewrite(text_string(&whole),
                    REWRITE_DYNAMIC_SHARED |
                        (pipeline->job.request->mode == MODE_WHOLE ? REWRITE_HOST_CODE : 0),
                    &plain);
    status = status == PGPU_OK ? full_write(pipeline->full, "plain.hip", &plain, &path) : status;
    status = status == PGPU_OK ? run_clang(pipeline, path.data) : status;
    text_free(&whole);
    text_free(&plain);
    text_free(&path);
    return status;
}

/* A linked source's code is clang's output. */
static pgpu_status run(struct full_job *full)
{
    struct pipeline *pipeline = (struct pipeline *)full->job;
    pipeline->full = full;
    TRY(preprocess(pipeline));
    TRY(compile_preprocessed(pipeline));
    return pipeline->job.request->is_unit ? PGPU_OK : pipeline_lower(pipeline);
}

static const struct full_compiler clang = {
    .title = "clang 15 or later, with the system's C++ headers",
    .setting = "POLYGPU_LLVM_SPIRV",
    .signs_of_absence = PGPU_LIST("unsupported option '--offload=", "'algorithm' file not found"),
    .source_name = "source/source.hip",
    .lowers_names = true,
    .complete_headers = spirv_complete_headers,
    .run = run,
};

static pgpu_status compile(struct pipeline *pipeline)
{
    struct job *job = &pipeline->job;
    pgpu_artifact *artifact = pipeline->artifact;
    if (!(pipeline->kernels = calloc(artifact->kernel_count + 1, sizeof *pipeline->kernels)))
        return FAIL_HOST_MEMORY();
    TRY(tools_find(&pipeline->tools));
    TRY(probes_write(artifact, job));
    for (size_t i = 0; i < artifact->kernel_count; i++)
        text_append(&job->appendix, "PGPU_SPIRV_EXPORT(%zu, %s)\n", i,
                    job->expressions.items[2 * i]);
    /* clang leaves out a static variable that nothing uses. */
    for (size_t i = 0; i < artifact->constant_count; i++)
        text_append(&job->appendix,
                    "__device__ const volatile void *pgpu_keep_%zu() { return &%s; }\n", i,
                    artifact->constants[i].name);
    TRY(full_compile(job, &clang, pipeline->tools.items[CLANG], artifact));
    if (job->request->mode != MODE_WHOLE)
        strings_free(&artifact->files_read);
    for (size_t i = 0; i < artifact->kernel_count; i++)
        artifact->kernels[i].properties.max_threads = pipeline->kernels[i].max_threads;
    return probes_read(&job->lowered, artifact);
}

static pgpu_status spirv_compile(const struct target *target, struct compile_request *request,
                                 pgpu_artifact *artifact)
{
    if (strcmp(target->architecture, TARGET) != 0)
        return FAIL(PGPU_UNSUPPORTED, "there is no target '%s'; OpenCL's is " TARGET,
                    target->architecture);
    if (OS_IS_WINDOWS && request->mode == MODE_WHOLE)
        return FAIL(PGPU_NO_DRIVER, "on Windows there is none for OpenCL, so move the kernels to a "
                                    "file of their own");
    struct pipeline pipeline = {.job = {.target = target,
                                        .request = request,
                                        .own_folder_count = request->folders.count,
                                        .name_marker = "pgpu_kernel_names"},
                                .artifact = artifact};
    const pgpu_status status = compile(&pipeline);
    for (size_t i = 0; pipeline.kernels && i < artifact->kernel_count; i++)
        text_free(&pipeline.kernels[i].entry);
    free(pipeline.kernels);
    strings_free(&pipeline.tools);
    strings_free(&pipeline.variables);
    text_free(&pipeline.code);
    text_free(&pipeline.said);
    job_clear(&pipeline.job);
    return status;
}

static const struct vtable vtable = {SLOT(spirv, compile), SLOT(spirv, identify),
                                     SLOT(spirv, describe_compiler),
                                     SLOT(spirv, identify_full_compiler)};

const struct backend spirv_backend = {
    .name = TARGET,
    .languages = {PGPU_LANGUAGE_CUDA, PGPU_LANGUAGE_HIP},
    .target_prefix = TARGET,
    .header_form = SOURCE_MARKED,
    .vtable = &vtable,
};
