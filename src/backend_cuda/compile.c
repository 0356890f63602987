/* Compiling with NVRTC: its options, and the fallback to PTX for a GPU that it does not know. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "base/elf_file.h"

enum {
    MAX_CAPABILITIES = 256
};

static bool names_architecture(const char *const *options)
{
    while (*options && !string_starts_with(*options, "-arch") &&
           !string_starts_with(*options, "--gpu-architecture"))
        options++;
    return *options != NULL;
}

static void pre_include(struct strings *options, const char *header)
{
    strings_add(options, "--pre-include=%s", header);
}

static pgpu_status compile_for(const struct table *compiler, const char *architecture,
                               const struct compile_request *request, pgpu_artifact *artifact)
{
    struct rtc_job job = {.compiler = compiler,
                          .request = request,
                          .file_name = request->name,
                          .pre_include = pre_include,
                          .name_marker = "__nv_name_map"};
    if (architecture)
        strings_add(&job.options, "--gpu-architecture=%s", architecture);
    if (request->fast_math)
        strings_add(&job.options, "--use_fast_math");
    return rtc_compile(&job, artifact);
}

struct support {
    int major, minor;
    int count;
    int capabilities[MAX_CAPABILITIES]; /* rising; 90 stands for sm_90 */
};

static pgpu_status read_support(const struct table *compiler, struct support *support)
{
    TRY(TABLE_TRY(compiler, nvrtcVersion, &support->major, &support->minor));
    TRY(TABLE_TRY(compiler, nvrtcGetNumSupportedArchs, &support->count));
    if (support->count < 1 || support->count > MAX_CAPABILITIES)
        return FAIL(PGPU_DRIVER_ERROR, "NVRTC claims to know %d architectures", support->count);
    return TABLE_TRY(compiler, nvrtcGetSupportedArchs, support->capabilities);
}

pgpu_status cuda_list_targets(const struct table *compiler, struct strings *targets)
{
    struct support support = {0};
    TRY(read_support(compiler, &support));
    for (int i = 0; i < support.count; i++)
        strings_add(targets, "sm_%d", support.capabilities[i]);
    return PGPU_OK;
}

static pgpu_status refuse_target(const struct table *compiler, const char *architecture)
{
    struct strings known = {0};
    pgpu_status status = cuda_list_targets(compiler, &known);
    if (status == PGPU_OK)
        status = rtc_refuse_target("NVRTC", architecture, &known);
    strings_free(&known);
    return status;
}

/* Picks the newest virtual architecture that the GPU can run: the driver compiles PTX for any GPU
 * that is at least as new as the PTX's target. */
static pgpu_status choose_virtual(const struct table *compiler, const struct target *target,
                                  int *capability)
{
    struct support support = {0};
    TRY(read_support(compiler, &support));
    long own = strtol(target->architecture + strlen("sm_"), NULL, 10);
    *capability = 0;
    for (int i = 0; i < support.count && support.capabilities[i] <= own; i++)
        *capability = support.capabilities[i];
    if (*capability == 0)
        return FAIL(PGPU_UNSUPPORTED,
                    "%s is %s, but NVRTC %d.%d only compiles for sm_%d and later; install an older "
                    "NVRTC, and name it in POLYGPU_NVRTC_LIBRARY",
                    target->device->info.name, target->architecture, support.major, support.minor,
                    support.capabilities[0]);
    return PGPU_OK;
}

static pgpu_status compile_or_fall_back(const struct table *compiler, const struct target *target,
                                        const struct compile_request *request,
                                        pgpu_artifact *artifact)
{
    if (names_architecture(request->options))
        return compile_for(compiler, NULL, request, artifact);
    pgpu_status status = compile_for(compiler, target->architecture, request, artifact);
    if (status == PGPU_OK || pgpu_last_error()->native_code != RTC_INVALID_OPTION ||
        !strstr(text_string(&artifact->log), "--gpu-architecture"))
        return status;

    text_free(&artifact->log);
    if (!target->device)
        return refuse_target(compiler, target->architecture);
    int capability = 0;
    char architecture[32];
    TRY(choose_virtual(compiler, target, &capability));
    (void)snprintf(architecture, sizeof architecture, "compute_%d", capability);
    return compile_for(compiler, architecture, request, artifact);
}

static bool asks_for_linking(const char *option)
{
    const char *const *prefix = PGPU_LIST("-rdc", "--relocatable-device-code", "-dc", "--device-c",
                                          "-ewp", "--extensible-whole-program");
    while (*prefix && !string_starts_with(option, *prefix))
        prefix++;
    return *prefix != NULL;
}

static bool is_relocatable(const pgpu_artifact *artifact)
{
    return elf_file_is_relocatable_cubin((struct elf_file){artifact->code, artifact->code_size});
}

/* The driver cannot run a relocatable cubin. One that lacks no symbol needs no other file, so
 * compiling it again as a whole program does what linking it would. */
static pgpu_status compile_whole(const struct table *compiler, const struct target *target,
                                 const struct compile_request *request, pgpu_artifact *artifact)
{
    TRY(compile_or_fall_back(compiler, target, request, artifact));
    TRY(cubin_check_whole(request->name, artifact));
    if (!is_relocatable(artifact))
        return PGPU_OK;
    size_t count = 0;
    while (request->options[count])
        count++;
    const char **options = calloc(count + 1, sizeof *options);
    if (!options)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0, kept = 0; i < count; i++)
        if (!asks_for_linking(request->options[i]))
            options[kept++] = request->options[i];
    struct compile_request whole = *request;
    whole.options = options;
    text_free(&artifact->log);
    const pgpu_status status = compile_or_fall_back(compiler, target, &whole, artifact);
    free(options);
    if (status == PGPU_OK && is_relocatable(artifact))
        return FAIL(PGPU_UNSUPPORTED,
                    "an option makes relocatable code, which cannot run unlinked");
    return status;
}

pgpu_status cuda_compile(const struct table *compiler, const struct target *target,
                         struct compile_request *request, pgpu_artifact *artifact)
{
    if (compiler->path)
        cuda_add_toolkit_folders(compiler->path, &request->folders);
    if (request->folders.failed)
        return FAIL_HOST_MEMORY();
    struct saved_error earlier;
    error_save(&earlier);
    TRY(error_restore_unless(compile_whole(compiler, target, request, artifact), &earlier));
    for (size_t i = 0; i < artifact->kernel_count; i++)
        cubin_read_properties(artifact, &artifact->kernels[i]);
    return PGPU_OK;
}
