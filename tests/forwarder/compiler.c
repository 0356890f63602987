/* libhiprtc, with the two functions of comgr that list its targets. */
#include <hip/hip_version.h>
#include <hip/hiprtc.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "forwarder.h"

extern const char embedded_builtins_cuh[];

enum {
    MOST_ITEMS = 128,
    LONGEST_ITEM = 512
};

#if HIP_VERSION_MAJOR >= 7
#define STRINGS const char *const *
#else
#define STRINGS const char **
#endif
#define PROGRAM(program) ((nvrtcProgram)(program))

static hiprtcResult translate(nvrtcResult result)
{
    switch (result) {
    case NVRTC_SUCCESS:
        return HIPRTC_SUCCESS;
    case NVRTC_ERROR_COMPILATION:
    case NVRTC_ERROR_INVALID_OPTION:
        return HIPRTC_ERROR_COMPILATION;
    case NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID:
        return HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    default:
        return HIPRTC_ERROR_INTERNAL_ERROR;
    }
}

static const char *const targets[] = {"amdgcn-amd-amdhsa--gfx90a", "amdgcn-amd-amdhsa--gfx942"};

int amd_comgr_get_isa_count(size_t *count);
int amd_comgr_get_isa_count(size_t *count)
{
    *count = sizeof targets / sizeof targets[0];
    return 0;
}

int amd_comgr_get_isa_name(size_t index, const char **name);
int amd_comgr_get_isa_name(size_t index, const char **name)
{
    *name = targets[index];
    return 0;
}

hiprtcResult hiprtcVersion(int *major, int *minor)
{
    *major = 9;
    *minor = 0;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name,
                                 int count, STRINGS headers, STRINGS names)
{
    const char *all_headers[MOST_ITEMS] = {embedded_builtins_cuh};
    const char *all_names[MOST_ITEMS] = {"hiprtc_runtime.h"};
    char path[LONGEST_ITEM];
    if (count >= MOST_ITEMS)
        return HIPRTC_ERROR_INVALID_INPUT;
    for (int i = 0; i < count; i++)
        if (!*headers[i])
            return HIPRTC_ERROR_INVALID_INPUT;
    /* NVRTC needs its toolkit's own headers, in place of those that map CUDA's names to HIP's. */
    int kept = 1;
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s/%s", CUDA_INCLUDE_FOLDER, names[i]);
        all_headers[kept] = headers[i];
        all_names[kept] = names[i];
        kept += access(path, F_OK) != 0;
    }
    snprintf(path, sizeof path, "/tmp/comgr-000000/input/%s", name);
    return translate(
        nvrtcCreateProgram((nvrtcProgram *)program, source, path, kept, all_headers, all_names));
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program)
{
    return translate(nvrtcDestroyProgram((nvrtcProgram *)program));
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char *expression)
{
    return translate(nvrtcAddNameExpression(PROGRAM(program), expression));
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, STRINGS options)
{
    static _Thread_local char spelt[MOST_ITEMS][LONGEST_ITEM];
    const char *same[MOST_ITEMS] = {"--pre-include=hiprtc_runtime.h", ("-I" CUDA_INCLUDE_FOLDER),
                                    "-default-device"};
    int made = 3;
    if (count > MOST_ITEMS - made)
        return HIPRTC_ERROR_INVALID_INPUT;
    for (int i = 0; i < count; i++, made++) {
        same[made] = spelt[made];
        if (strcmp(options[i], "-include") == 0 && i + 1 < count)
            snprintf(spelt[made], LONGEST_ITEM, "--pre-include=%s", options[++i]);
        else if (strncmp(options[i], "--offload-arch=gfx", strlen("--offload-arch=gfx")) == 0)
            snprintf(spelt[made], LONGEST_ITEM, "-arch=sm_%d%d",
                     cuda_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0),
                     cuda_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0));
        else if (strcmp(options[i], "-ffast-math") == 0)
            same[made] = "--use_fast_math";
        else if (strncmp(options[i], "-I", 2) == 0 || strncmp(options[i], "-D", 2) == 0)
            same[made] = options[i];
        else
            return HIPRTC_ERROR_INVALID_OPTION;
    }
    return translate(nvrtcCompileProgram(PROGRAM(program), made, same));
}

/* NVRTC's log, with hiprtc's name for the lines that hold the name expressions. Like hiprtc's, it
 * is stored with no terminator. Stores the size, the contents or both. */
static hiprtcResult give_log(hiprtcProgram program, size_t *size, char *contents)
{
    static const char theirs[] = "__nv_name_map";
    static const char ours[] = "__amdgcn_name_expr";
    size_t capacity = 0;
    size_t length = 0;
    nvrtcGetProgramLogSize(PROGRAM(program), &capacity);
    char *log = calloc(capacity + 1, 1);
    if (!log)
        return HIPRTC_ERROR_OUT_OF_MEMORY;
    nvrtcResult result = nvrtcGetProgramLog(PROGRAM(program), log);
    for (const char *at = log; *at;) {
        const int renamed = strncmp(at, theirs, strlen(theirs)) == 0;
        if (contents)
            memcpy(contents + length, renamed ? ours : at, renamed ? sizeof ours - 1 : 1);
        length += renamed ? sizeof ours - 1 : 1;
        at += renamed ? sizeof theirs - 1 : 1;
    }
    if (size)
        *size = length;
    free(log);
    return translate(result);
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size)
{
    return give_log(program, size, NULL);
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log)
{
    return give_log(program, NULL, log);
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size)
{
    return translate(nvrtcGetCUBINSize(PROGRAM(program), size));
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code)
{
    return translate(nvrtcGetCUBIN(PROGRAM(program), code));
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char *expression,
                                  const char **lowered)
{
    return translate(nvrtcGetLoweredName(PROGRAM(program), expression, lowered));
}
