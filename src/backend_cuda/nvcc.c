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

static pgpu_status run(struct full_job *full)
{
    struct strings words = {0};
    strings_add(&words, asks_for_ptx(full->job) ? "-ptx" : "-cubin");
    /* With these, device code can call std::min and its like, as it can on NVRTC. */
    strings_add(&words, "--expt-relaxed-constexpr");
    strings_add(&words, "--extended-lambda");
    /* Its own temporary files go with the scratch folder, however this process ends. */
    strings_add(&words, "--keep");
    strings_add(&words, "--keep-dir=%s", full->scratch.path.data);
    for (size_t i = 0; i < full->preprocessor_options.count; i++) {
        const char *option = full->preprocessor_options.items[i];
        if (string_starts_with(option, "-include"))
            strings_add(&words, "--pre-include=%s", option + strlen("-include"));
        else
            strings_add(&words, "%s%s",
                        string_starts_with(option, "-I") ? "" : "-Xcompiler=", option);
    }
    strings_add(&words, "-MD");
    strings_add(&words, "--dependency-output=%s", full->files_read.data);
    strings_add(&words, "--output-file=%s", full->output.data);
    strings_add(&words, "%s", full->source.data);
    return full_run(full, &words);
}

const struct full_compiler cuda_nvcc = {
    .title = "nvcc",
    .setting = "POLYGPU_NVCC",
    .places = PGPU_LIST("$CUDA_HOME/bin/nvcc", "$CUDA_PATH/bin/nvcc", "nvcc", "../bin/nvcc",
                        "../../../bin/nvcc", "/usr/local/cuda/bin/nvcc"),
    .settings = PGPU_LIST("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH",
                          "CPLUS_INCLUDE_PATH"),
    .signs_of_absence = PGPU_LIST("Failed to preprocess host compiler", "unsupported GNU version",
                                  "Unsupported gpu architecture"),
    .source_name = "source/source.cu",
    .has_cuda_headers = true,
    .run = run,
};
