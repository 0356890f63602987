/* nvcc, as the compiler of files with host code. It runs only its device side. */
#include "backend_cuda/cuda_backend.h"

static bool asks_for_ptx(const struct job *job)
{
    bool asks = false;
    for (size_t i = 0; i < job->options.count; i++)
        asks |= strstr(job->options.items[i], "=compute_") != NULL;
    for (const char *const *option = job->request->options; *option; option++)
        asks |= string_starts_with(*option, "-arch=compute_") ||
                string_starts_with(*option, "--gpu-architecture=compute_");
    return asks;
}

static pgpu_status run_on(struct full_job *full, const char *input, struct strings *words)
{
    /* Its own temporary files go with the scratch folder, however this process ends. */
    strings_add(words, "--keep");
    strings_add(words, "--keep-dir=%s", full->scratch.path.data);
    strings_add(words, "--output-file=%s", full->output.data);
    strings_add(words, "%s", input);
    return full_run(full, words);
}

/* On Windows the host compiler is cl, which ignores those of GCC's options that it lacks. */
static void add_preprocessor_option(const char *option, struct strings *words)
{
    static const struct {
        const char *gccs, *nvccs;
    } spellings[] = {{"-I", "-I"},
                     {"-include", "--pre-include="},
                     {"-imacros", OS_CHOOSE("-Xcompiler=-imacros", "-Xcompiler=/FI")},
                     {"-iquote", OS_CHOOSE("-Xcompiler=-iquote", "-I")}};
    for (size_t i = 0; i < COUNT(spellings); i++)
        if (string_starts_with(option, spellings[i].gccs))
            strings_add(words, "%s%s", spellings[i].nvccs, option + strlen(spellings[i].gccs));
}

static pgpu_status make_ptx(struct full_job *full)
{
    struct strings words = {0};
    strings_add(&words, "-ptx");
    /* With these, device code can call std::min and its like, as it can on NVRTC. */
    strings_add(&words, "--expt-relaxed-constexpr");
    strings_add(&words, "--extended-lambda");
    for (size_t i = 0; i < full->preprocessor_options.count; i++)
        add_preprocessor_option(full->preprocessor_options.items[i], &words);
    strings_add(&words, "-MD");
    strings_add(&words, "--dependency-output=%s", full->files_read.data);
    TRY(run_on(full, full->source.data, &words));
    return full_read_text(full, &full->ptx);
}

/* ptxas makes other code for a kernel whose address is taken, so the pointers lose their values. */
static void append_without_pointers(const char *ptx, struct text *text)
{
    for (const char *name; (name = strstr(ptx, ".u64 " POINTER_PREFIX));) {
        name += strlen(".u64 ");
        text_append_bytes(text, ptx, (size_t)(name - ptx) + string_identifier_length(name));
        ptx = name + strcspn(name, ";\n");
    }
    text_append_string(text, ptx);
}

static pgpu_status run(struct full_job *full)
{
    TRY(make_ptx(full));
    struct text ptx = {0};
    struct text path = {0};
    struct strings words = {0};
    append_without_pointers(text_string(&full->ptx), &ptx);
    pgpu_status status = full_write(full, "source/device.ptx", &ptx, &path);
    if (status == PGPU_OK && asks_for_ptx(full->job)) {
        text_free(&full->output);
        full->output = path;
        path = (struct text){0};
    } else if (status == PGPU_OK) {
        strings_add(&words, "-cubin");
        status = run_on(full, path.data, &words);
    }
    text_free(&ptx);
    text_free(&path);
    return status;
}

const struct full_compiler cuda_nvcc = {
    .title = "nvcc",
    .setting = "POLYGPU_NVCC",
    .places = PGPU_LIST("$CUDA_HOME/bin/nvcc", "$CUDA_PATH/bin/nvcc", "nvcc", "../bin/nvcc",
                        "../../../bin/nvcc", "/usr/local/cuda/bin/nvcc"),
    .settings = PGPU_LIST("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
                          "CPLUS_INCLUDE_PATH", "INCLUDE", "CL", "_CL_"),
    .signs_of_absence = PGPU_LIST(
        "Failed to preprocess host compiler", "unsupported GNU version", "Cannot find compiler",
        "unsupported Microsoft Visual Studio version", "Unsupported gpu architecture"),
    .source_name = "source/source.cu",
    .has_cuda_headers = true,
    .run = run,
};
