/* The parts of SPIR-V that an OpenCL device need not have. Some drivers run more than they claim
 * to, so a module is tried first, and these only explain a failure. */
#include "backend_opencl/opencl.h"

#define WRAP_EXTENSION "SPV_KHR_no_integer_wrap_decoration"

enum {
    HEADER_WORDS = 5,
    OP_EXTENSION = 10,
    OP_CAPABILITY = 17,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
    INT64_ATOMICS = 12,
    GENERIC_POINTER = 38,
    GLOBAL_STORAGE = 5,
    NO_SIGNED_WRAP = 4469,
    NO_UNSIGNED_WRAP = 4470
};

static bool is(const uint32_t *instruction, uint32_t opcode, size_t word, uint32_t value)
{
    return (*instruction & 0xFFFF) == opcode && word < *instruction >> 16 &&
           instruction[word] == value;
}

static bool has(const pgpu_artifact *artifact, uint32_t opcode, size_t word, uint32_t value)
{
    const uint32_t *words = (const void *)artifact->code;
    for (size_t at = HEADER_WORDS; at < artifact->code_size / 4; at += words[at] >> 16)
        if (is(&words[at], opcode, word, value))
            return true;
    return false;
}

static pgpu_status lists(const pgpu_device *device, cl_uint what, const char *word, bool *is_listed)
{
    char *list = NULL;
    pgpu_status status = PGPU_OK;
    READ_STRING(status, device->connection.runtime, &list, clGetDeviceInfo, state_of(device)->id,
                what);
    *is_listed = status == PGPU_OK && strstr(list, word);
    free(list);
    return status;
}

static bool is_wrap_hint(const uint32_t *instruction)
{
    return is(instruction, OP_DECORATE, 2, NO_SIGNED_WRAP) ||
           is(instruction, OP_DECORATE, 2, NO_UNSIGNED_WRAP) ||
           (*instruction == ((2 + strlen(WRAP_EXTENSION) / 4) << 16 | OP_EXTENSION) &&
            memcmp(instruction + 1, WRAP_EXTENSION, sizeof WRAP_EXTENSION) == 0);
}

pgpu_status opencl_copy_module(const pgpu_device *device, const pgpu_artifact *artifact,
                               struct text *code)
{
    const uint32_t *words = (const void *)artifact->code;
    bool takes_hints;
    TRY(lists(device, OPENCL_DEVICE_IL_VERSION, "SPIR-V_1.4", &takes_hints));
    if (!takes_hints)
        TRY(lists(device, CL_DEVICE_EXTENSIONS, "cl_khr_spirv_no_integer_wrap_decoration",
                  &takes_hints));
    text_append_bytes(code, words, HEADER_WORDS * sizeof *words);
    for (size_t at = HEADER_WORDS; at < artifact->code_size / 4; at += words[at] >> 16)
        if (takes_hints || !is_wrap_hint(&words[at]))
            text_append_bytes(code, &words[at], (words[at] >> 16) * sizeof *words);
    return code->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

/* Whether the device answers with 0. One that does not know the question is older, and has it. */
static bool lacks(const pgpu_device *device, cl_uint what, size_t size)
{
    uint64_t answer = 0;
    return OPENCL_CALL(device, clGetDeviceInfo, state_of(device)->id, what, size, &answer, NULL) ==
               0 &&
           answer == 0;
}

const char *opencl_find_lacking(const pgpu_device *device, const pgpu_artifact *artifact)
{
    bool has_atomics = true;
    if (has(artifact, OP_VARIABLE, 3, GLOBAL_STORAGE) &&
        lacks(device, OPENCL_DEVICE_VARIABLE_SIZE, sizeof(size_t)))
        return "program variables, which printf, assert, constant tables and a source with a "
               "__constant__ or __device__ variable need";
    if (has(artifact, OP_CAPABILITY, 1, INT64_ATOMICS) &&
        lists(device, CL_DEVICE_EXTENSIONS, "cl_khr_int64_base_atomics", &has_atomics) == PGPU_OK &&
        !has_atomics)
        return "atomics of 64 bits";
    if (has(artifact, OP_CAPABILITY, 1, GENERIC_POINTER) &&
        opencl_is_at_least(device, "OpenCL 3") &&
        lacks(device, OPENCL_DEVICE_GENERIC_POINTERS, sizeof(cl_bool)))
        return "generic pointers";
    return NULL;
}
