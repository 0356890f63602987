/* Compiling with hiprtc, which crashes on an unknown target, so every target is checked first. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "backend_hip/hip_backend.h"

/* hiprtc writes the source to a file with the program's name, so the user's path is not used. */
#define FILE_NAME "pgpu_source"

pgpu_status hip_list_targets(const struct table *compiler, struct strings *targets)
{
    size_t count = 0;
    TRY(TABLE_TRY(compiler, amd_comgr_get_isa_count, &count));
    for (size_t i = 0; i < count; i++) {
        const char *name = "";
        TRY(TABLE_TRY(compiler, amd_comgr_get_isa_name, i, &name));
        /* comgr also lists families, such as gfx11-generic, which hiprtc does not take, and gfx6
         * and gfx7, which HIP does not support and for which ordinary code aborts the process. */
        name = strstr(name, "gfx");
        if (name && !strchr(name, '-') && !string_starts_with(name, "gfx6") &&
            !string_starts_with(name, "gfx7"))
            strings_add(targets, "%s", name);
    }
    return targets->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static const struct feature {
    const char *name;
    const char *gpus[6]; /* name prefixes of the GPUs that have the feature */
} features[] = {{":sramecc", {"gfx906", "gfx908", "gfx90a", "gfx94", "gfx95"}},
                {":xnack", {"gfx801", "gfx810", "gfx9", "gfx101"}}};

static bool has_feature(const char *target, const struct feature *feature)
{
    const char *const *gpu = feature->gpus;
    while (*gpu && !string_starts_with(target, *gpu))
        gpu++;
    return *gpu != NULL;
}

/* Checks a target's feature suffixes. A real device is trusted about which features its GPU has,
 * since it may be newer than `features`. */
static pgpu_status check_features(const struct target *target)
{
    const char *name = target->architecture;
    const char *rest = name + strcspn(name, ":");
    for (const struct feature *feature = features; feature < features + COUNT(features);
         feature++) {
        size_t length = strlen(feature->name);
        if (!string_starts_with(rest, feature->name) ||
            (rest[length] != '+' && rest[length] != '-'))
            continue;
        if (!target->device && !has_feature(name, feature))
            return FAIL(PGPU_UNSUPPORTED, "in the target '%s', that GPU has no %s to set", name,
                        feature->name + 1);
        rest += length + 1;
    }
    if (*rest != '\0')
        return FAIL(PGPU_UNSUPPORTED,
                    "the target '%s' has unknown features; it can end in :sramecc+ or -, then "
                    ":xnack+ or -",
                    name);
    return PGPU_OK;
}

static pgpu_status check_target(const struct strings *known, const char *target)
{
    size_t length = strcspn(target, ":");
    size_t i = 0;
    while (i < known->count &&
           !(strlen(known->items[i]) == length && strncmp(known->items[i], target, length) == 0))
        i++;
    return i < known->count ? PGPU_OK : job_refuse_target("hiprtc", target, known);
}

static pgpu_status check_request(const struct table *compiler, const struct target *target,
                                 const struct compile_request *request)
{
    for (const char *const *option = request->options; *option; option++)
        if (strstr(*option, "--offload-arch") || strstr(*option, "--gpu-architecture"))
            return FAIL(PGPU_BAD_ARGUMENT,
                        "the option '%s' is not needed: polygpu names the target, which is %s",
                        *option, target->architecture);
    struct strings known = {0};
    pgpu_status status = hip_list_targets(compiler, &known);
    if (status == PGPU_OK)
        status = check_target(&known, target->architecture);
    strings_free(&known);
    return status == PGPU_OK ? check_features(target) : status;
}

static void pre_include(struct strings *options, const char *header)
{
    strings_add(options, "-include");
    strings_add(options, "%s", header);
}

/* The start of the path that `within` is part of. Only an absolute path may have spaces. */
static const char *find_path_start(const char *log, const char *within)
{
    const char *word = NULL;
    for (const char *at = within;; at--) {
        if (at > log && !strchr(" \n'", at[-1]))
            continue;
        if (os_path_is_absolute(at))
            return at;
        word = word ? word : at;
        if (at == log || at[-1] == '\n')
            return word;
    }
}

/* Puts the user's file names back in the log, which has paths like /tmp/comgr-1a2b3c/input/NAME. */
static void restore_names(const char *name, struct text *log)
{
    const char *hit = strstr(text_string(log), "/comgr-");
    hit = hit ? hit : strstr(text_string(log), "\\comgr-");
    if (!hit)
        return;
    const char *start = find_path_start(log->data, hit);
    const int length = (int)(hit + 1 + strcspn(hit + 1, "/\\") - start);
    struct strings paths = {0};
    strings_add(&paths, "%.*s%cinput%c" FILE_NAME, length, start, *hit, *hit);
    strings_add(&paths, "%.*s%cinclude/", length, start, *hit);
    strings_add(&paths, "%.*s%cinclude\\", length, start, *hit);
    for (size_t i = 0; i < paths.count && !paths.failed; i++)
        text_replace(log, paths.items[i], i == 0 ? name : "");
    strings_free(&paths);
}

/* hiprtc's own linker works only for a GPU that is present, so its compiler links the other
 * sources' bitcode in, from files. */
static pgpu_status add_objects(const struct compile_request *request, struct scratch *scratch,
                               struct strings *options)
{
    int error = request->unit_count > 0 ? scratch_create(scratch) : 0;
    for (size_t i = 0; i < request->unit_count && !error; i++) {
        for (const char *const *word = PGPU_LIST("-Xclang", LINK_BITCODE_OPTION, "-Xclang"); *word;
             word++)
            strings_add(options, "%s", *word);
        strings_add(options, "%s/%zu.bc", scratch->path.data, i);
        error = options->failed
                    ? ENOMEM
                    : os_file_create(options->items[options->count - 1], request->objects[i].code,
                                     request->objects[i].code_size);
    }
    if (error == ENOMEM)
        return FAIL_HOST_MEMORY();
    return error ? FAIL(PGPU_FILE_ERROR, "cannot make a temporary file for the linker: %s",
                        strerror(error))
                 : PGPU_OK;
}

static pgpu_status run(const struct table *compiler, const struct target *target,
                       struct compile_request *request, bool only_listed_statics,
                       pgpu_artifact *artifact)
{
    const size_t own_folder_count = request->folders.count;
    struct scratch scratch = {0};
    struct job job = {.target = target,
                      .compiler = compiler,
                      .request = request,
                      .own_folder_count = own_folder_count,
                      .file_name = FILE_NAME,
                      .pre_include = pre_include,
                      .name_marker = "__amdgcn_name_expr",
                      .casts_early = true};
    if (compiler->path && request->supplied.count > 1)
        hip_add_own_folder(compiler->path, &request->folders);
    strings_add(&job.options, "--offload-arch=%s", target->architecture);
    if (request->language == PGPU_LANGUAGE_PORTABLE &&
        hip_is_known_to_lack_textures(target->architecture))
        strings_add(&job.options, "-DPGPU_TEXTURES_IN_MEMORY");
    if (request->fast_math)
        strings_add(&job.options, "-ffast-math");
    if (request->is_unit)
        strings_add(&job.options, "-fgpu-rdc");
    job.options.failed |= request->folders.failed;
    pgpu_status status = add_objects(request, &scratch, &job.options);
    if (status == PGPU_OK) {
        /* With -fgpu-rdc, clang renames an exposed variable but not the uses of it, which then
         * mean the main source's variable of that name, or nothing. */
        if (!request->is_unit)
            hip_expose_statics(request, only_listed_statics, &job.appendix);
        status = job_compile(&job, artifact);
    }
    strings_free(&job.options);
    scratch_remove(&scratch);
    while (request->folders.count > own_folder_count)
        strings_drop_last(&request->folders);
    return status;
}

pgpu_status hip_compile(const struct table *compiler, const struct target *target,
                        struct compile_request *request, pgpu_artifact *artifact)
{
    struct saved_error earlier;
    TRY(check_request(compiler, target, request));
    error_save(&earlier);
    pgpu_status status = run(compiler, target, request, false, artifact);
    /* The text may have misled the search for static variables. */
    if (status != PGPU_OK && strstr(text_string(&artifact->log), STATICS_MARK)) {
        text_free(&artifact->log);
        status = run(compiler, target, request, true, artifact);
    }
    status = error_restore_unless(status, &earlier);
    restore_names(request->name, &artifact->log);
    return status == PGPU_OK ? code_object_read_properties(artifact) : status;
}
