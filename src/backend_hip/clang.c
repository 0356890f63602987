/* AMD's clang or hipcc, as the compiler of files with host code. It runs only its device side. */
#include "backend_hip/hip_backend.h"
#include "base/host_code.h"

static void add_words(struct strings *words, const char *const *more)
{
    for (; *more; more++)
        strings_add(words, "%s", *more);
}

static void add_common(struct strings *words)
{
    add_words(words,
              PGPU_LIST("--cuda-device-only", "--no-gpu-bundle-output", "-fno-color-diagnostics",
                        "-Wno-unused-command-line-argument", "-Wno-register",
                        "-Wno-reserved-user-defined-literal", "-Wno-c++11-narrowing", "-x", "hip"));
}

static pgpu_status read_source(struct full_job *full, bool only_preprocess)
{
    struct strings words = {0};
    add_common(&words);
    add_words(&words, PGPU_LIST(only_preprocess ? "-E" : "-c", "-include", "hip/hip_runtime.h"));
    if (only_preprocess)
        add_words(&words, PGPU_LIST("-include", HOST_API_HEADER));
    for (size_t i = 0; i < full->preprocessor_options.count; i++)
        strings_add(&words, "%s", full->preprocessor_options.items[i]);
    add_words(&words, PGPU_LIST("-MD", "-MF", full->files_read.data, "-o", full->output.data,
                                full->source.data));
    return full_run(full, &words);
}

/* The host code of a CUDA file calls a runtime that HIP lacks, so the compiler does not get it. */
static pgpu_status compile_device_code(struct full_job *full)
{
    struct text whole = {0};
    struct text device = {0};
    struct text path = {0};
    struct strings words = {0};
    pgpu_status status = full_read_text(full, &whole);
    host_code_remove(text_string(&whole), &device);
    status = status == PGPU_OK ? full_write(full, "device.hip", &device, &path) : status;
    if (status == PGPU_OK) {
        add_common(&words);
        add_words(&words, PGPU_LIST("-nogpuinc", "-w", "-c", "-o", full->output.data, path.data));
        status = full_run(full, &words);
    }
    text_free(&whole);
    text_free(&device);
    text_free(&path);
    return status;
}

static pgpu_status run(struct full_job *full)
{
    const bool is_cuda = full->job->request->language == PGPU_LANGUAGE_CUDA;
    add_words(&full->job->options, PGPU_LIST("-O3", "-std=gnu++17"));
    TRY(read_source(full, is_cuda));
    return is_cuda ? compile_device_code(full) : PGPU_OK;
}

#define PLACES                                                        \
    "../lib/llvm/bin/clang++", "../llvm/bin/clang++", "../bin/hipcc", \
        "$ROCM_PATH/llvm/bin/clang++", "hipcc", "amdclang++", "clang++-[0-9][0-9]", "clang++"

const struct full_compiler hip_clang = {
    .title = "ROCm's hipcc, or clang with HIP's headers and device libraries",
    .setting = "POLYGPU_HIPCC",
    .places =
        OS_CHOOSE(PGPU_LIST(PLACES), PGPU_LIST("../bin/clang++", "$HIP_PATH/bin/clang++", PLACES)),
    .settings = PGPU_LIST("ROCM_PATH", "HIP_PATH", "HIP_DEVICE_LIB_PATH", "HIP_CLANG_PATH",
                          "HIPCC_COMPILE_FLAGS_APPEND"),
    .signs_of_absence = PGPU_LIST("cannot find ROCm device library", "cannot find HIP runtime",
                                  "'hip/hip_runtime.h' file not found", "invalid target ID",
                                  "unsupported HIP gpu architecture", "unable to execute command"),
    .source_name = "source/source.hip",
    .run = run,
};
