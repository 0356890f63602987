/* Compiling for NVIDIA's GPUs: the options, the choice of an architecture, and when to link. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "base/elf_file.h"

enum {
    MAX_CAPABILITIES = 256
};

static const char *find_option(const char *const *options, const char *const *prefixes)
{
    for (; *options; options++)
        for (const char *const *prefix = prefixes; *prefix; prefix++)
            if (string_starts_with(*options, *prefix))
                return *options;
    return NULL;
}

static void pre_include(struct strings *options, const char *header)
{
    strings_add(options, "--pre-include=%s", header);
}

/* The choices that a compile revises as it learns more about the source. */
struct plan {
    struct job job; /* with empty lists, so that it can be copied for each run */
    char architecture[32];
    bool is_given; /* the user's options name the architecture */
    bool is_relocatable;
};

static pgpu_status run(const struct plan *plan, pgpu_artifact *artifact)
{
    struct job job = plan->job;
    const struct compile_request *request = job.request;
    if (!plan->is_given)
        strings_add(&job.options, "--gpu-architecture=%s", plan->architecture);
    if (request->fast_math)
        strings_add(&job.options, "--use_fast_math");
    if (plan->is_relocatable)
        strings_add(&job.options, "--relocatable-device-code=true");
    if (request->mode == MODE_IMPLICIT &&
        !find_option(request->options, PGPU_LIST("-default-device", "--device-as-default")))
        strings_add(&job.options, "-default-device");
    /* NVRTC 11 starts from C++03. */
    if (job.compiler->path && cuda_compiler_major() == 11 &&
        !find_option(request->options, PGPU_LIST("-std", "--std")))
        strings_add(&job.options, "--std=c++17");
    text_free(&artifact->log);
    return precompiled_compile(&job, artifact);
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
        status = job_refuse_target("NVRTC", architecture, &known);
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

static bool log_says(const pgpu_artifact *artifact, const char *phrase)
{
    return strstr(text_string(&artifact->log), phrase) != NULL;
}

static pgpu_status fall_back_to_ptx(struct plan *plan, pgpu_artifact *artifact)
{
    const struct target *target = plan->job.target;
    int capability = 0;
    text_free(&artifact->log);
    if (!target->device)
        return refuse_target(plan->job.compiler, target->architecture);
    TRY(choose_virtual(plan->job.compiler, target, &capability));
    (void)snprintf(plan->architecture, sizeof plan->architecture, "compute_%d", capability);
    return run(plan, artifact);
}

/* From sm_90 on, instructions such as wgmma need a target like sm_90a, whose code runs on that
 * architecture alone. */
static bool take_own_features(struct plan *plan)
{
    char *suffix;
    const long capability = strtol(plan->architecture + strlen("sm_"), &suffix, 10);
    if (plan->is_given || capability < 90 || *suffix)
        return false;
    strcat(plan->architecture, "a"); /* NOLINT(*insecureAPI*): a number leaves room */
    return true;
}

/* Libraries such as CUTLASS compile a stub that traps unless these macros are defined. */
static bool asks_about_own_features(const struct compile_request *request)
{
    const char *text;
    for (size_t i = 0; (text = snapshot_text_at(&request->snapshot, i)); i++)
        if (strstr(text, "__CUDA_ARCH_FEAT_") || strstr(text, "__CUDA_ARCH_SPECIFIC__") ||
            strstr(text, "__CUDA_ARCH_FAMILY_SPECIFIC__"))
            return true;
    return false;
}

static pgpu_status run_until_settled(struct plan *plan, pgpu_artifact *artifact)
{
    const bool is_nvrtc_11 = plan->job.compiler->path && cuda_compiler_major() == 11;
    const bool asks = asks_about_own_features(plan->job.request);
    if (asks && !plan->is_given && string_starts_with(plan->architecture, "compute_"))
        return FAIL(PGPU_UNSUPPORTED, "the source asks for an architecture's own features, which "
                                      "PTX for later GPUs cannot have");
    if (asks && !is_nvrtc_11)
        take_own_features(plan);
    pgpu_status status = run(plan, artifact);
    if (status != PGPU_OK && !plan->is_given &&
        pgpu_last_error()->native_code == RTC_INVALID_OPTION &&
        log_says(artifact, "--gpu-architecture"))
        status = fall_back_to_ptx(plan, artifact);
    /* A kernel that launches kernels calls the device runtime. */
    if (status == PGPU_COMPILE_FAILED && !plan->is_relocatable &&
        (log_says(artifact, "device-side kernel launch") ||
         log_says(artifact, "requires separate compilation") ||
         log_says(artifact, "Unresolved extern function 'cuda") ||
         log_says(artifact, "Unresolved extern function '__cuda"))) {
        plan->is_relocatable = true;
        status = run(plan, artifact);
    }
    if (status == PGPU_COMPILE_FAILED && log_says(artifact, "not supported on .target") &&
        take_own_features(plan))
        status = run(plan, artifact);
    return status;
}

static bool is_relocatable(const pgpu_artifact *artifact)
{
    return elf_file_is_relocatable_cubin((struct elf_file){artifact->code, artifact->code_size});
}

/* The driver cannot run a relocatable cubin. One that lacks no symbol needs no other file, so
 * compiling it again as a whole program does what linking it would, with no linker. */
static pgpu_status compile_as_whole(struct plan plan, pgpu_artifact *artifact)
{
    const char *const *asking = PGPU_LIST("-rdc", "--relocatable-device-code", "-dc", "--device-c",
                                          "-ewp", "--extensible-whole-program");
    struct compile_request whole = *plan.job.request;
    size_t count = 0;
    while (whole.options[count])
        count++;
    const char **options = calloc(count + 1, sizeof *options);
    if (!options)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0, kept = 0; i < count; i++)
        if (!find_option(PGPU_LIST(whole.options[i]), asking))
            options[kept++] = whole.options[i];
    whole.options = options;
    plan.job.request = &whole;
    const pgpu_status status = run(&plan, artifact);
    free(options);
    if (status == PGPU_OK && is_relocatable(artifact))
        return FAIL(PGPU_UNSUPPORTED,
                    "an option makes relocatable code, which cannot run unlinked");
    return status;
}

static pgpu_status compile_and_link(struct plan *plan, pgpu_artifact *artifact)
{
    const struct compile_request *request = plan->job.request;
    bool needs_runtime = false;
    TRY(run_until_settled(plan, artifact));
    if (request->is_unit)
        return PGPU_OK;
    TRY(cuda_check_undefined(request, artifact, &needs_runtime));
    if (plan->is_relocatable || needs_runtime)
        return cuda_link(&plan->job, plan->architecture, needs_runtime, artifact);
    return is_relocatable(artifact) ? compile_as_whole(*plan, artifact) : PGPU_OK;
}

pgpu_status cuda_compile(const struct table *compiler, const struct target *target,
                         struct compile_request *request, pgpu_artifact *artifact)
{
    const char *given = find_option(request->options, PGPU_LIST("-arch", "--gpu-architecture"));
    struct plan plan = {.job = {.target = target,
                                .compiler = compiler,
                                .request = request,
                                .own_folder_count = request->folders.count,
                                .file_name = request->name,
                                .pre_include = pre_include,
                                .name_marker = "__nv_name_map"},
                        .is_given = given != NULL,
                        .is_relocatable = request->is_unit || request->unit_count > 0};
    (void)snprintf(plan.architecture, sizeof plan.architecture, "%.30s",
                   given && strchr(given, '=') ? strchr(given, '=') + 1 : target->architecture);
    if (compiler->path)
        cuda_add_toolkit_folders(compiler->path, &request->folders);
    if (request->folders.failed)
        return FAIL_HOST_MEMORY();
    struct saved_error earlier;
    error_save(&earlier);
    TRY(error_restore_unless(compile_and_link(&plan, artifact), &earlier));
    return cubin_read_properties(artifact);
}
