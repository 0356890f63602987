/* Compiling, modules and launches. */
#include <string.h>

/* The header's own functions call exports that have the toolkit's version in their names. */
#define NVJITLINK_NO_INLINE
#include <nvJitLink.h>

#include "cuda_scene.h"

int nvJitLinkCreate(nvJitLinkHandle *linker, uint32_t count, const char **options);
int nvJitLinkAddData(nvJitLinkHandle linker, nvJitLinkInputType kind, const void *image,
                     size_t size, const char *name);
int nvJitLinkComplete(nvJitLinkHandle linker);
int nvJitLinkGetLinkedCubinSize(nvJitLinkHandle linker, size_t *size);
int nvJitLinkGetLinkedCubin(nvJitLinkHandle linker, void *code);
int nvJitLinkGetErrorLogSize(nvJitLinkHandle linker, size_t *size);
int nvJitLinkGetErrorLog(nvJitLinkHandle linker, char *log);
int nvJitLinkDestroy(nvJitLinkHandle *linker);

CASE(USE, the_compiler_lists_its_targets)
{
    int major = 0;
    int minor = 0;
    int count = 0;
    int targets[64] = {0};
    SAY(nvrtcVersion(&major, &minor));
    SAY(nvrtcGetNumSupportedArchs(&count));
    SAY(nvrtcGetSupportedArchs(targets));
    note("%d.%d", major, minor);
    for (int i = 0; i < count; i++)
        note("%d", targets[i]);
}

CASE(USE, compiling_to_a_binary)
{
    size_t log_size = 0;
    size_t size = 0;
    SAY(nvrtcCreateProgram(&program, "__global__ void idle() {}", NULL, 0, NULL, NULL));
    SAY(nvrtcCompileProgram(program, 1, PGPU_LIST("-arch=sm_90")));
    SAY(nvrtcGetProgramLogSize(program, &log_size));
    SAY(nvrtcGetProgramLog(program, code));
    SAY(nvrtcGetCUBINSize(program, &size));
    SAY(nvrtcGetCUBIN(program, code));
    SAY(nvrtcDestroyProgram(&program));
    note("%zu %d %d", log_size, size > 0, !program);
}

CASE(USE, a_virtual_target_gives_only_ptx)
{
    size_t binary = 1;
    size_t size = 0;
    start();
    create_program();
    SAY(nvrtcCompileProgram(program, 1, PGPU_LIST("--gpu-architecture=compute_80")));
    SAY(nvrtcGetCUBINSize(program, &binary));
    SAY(nvrtcGetPTXSize(program, &size));
    SAY(nvrtcGetPTX(program, code));
    SAY(cuModuleLoadData(&module, code));
    note("%zu %d", binary, size == strlen(code) + 1);
}

CASE(MISUSE, a_program_with_no_source)
{
    SAY(nvrtcCreateProgram(&program, NULL, NULL, 0, NULL, NULL));
}

CASE(MISUSE, headers_counted_but_not_given)
{
    SAY(nvrtcCreateProgram(&program, "", NULL, 1, NULL, NULL));
}

CASE(MISUSE, a_null_program)
{
    size_t size;
    SAY(nvrtcCompileProgram(NULL, 0, NULL));
    SAY(nvrtcGetCUBINSize(NULL, &size));
    SAY(nvrtcDestroyProgram(&program));
}

CASE(MISUSE, null_for_the_log)
{
    compile();
    SAY(nvrtcGetProgramLogSize(program, NULL));
    SAY(nvrtcGetProgramLog(program, NULL));
}

CASE(REFUSAL, an_unknown_target)
{
    create_program();
    SAY(nvrtcCompileProgram(program, 1, PGPU_LIST("--gpu-architecture=sm_55")));
    SET(nvrtcGetProgramLog(program, code));
    note("%.*s", (int)strcspn(code, "\n"), code);
}

CASE(REFUSAL, an_option_of_hiprtc)
{
    create_program();
    SAY(nvrtcCompileProgram(program, 1, PGPU_LIST("-ffast-math")));
}

CASE(USE, lowering_a_name)
{
    const char *lowered = "";
    start();
    create_program();
    SAY(nvrtcAddNameExpression(program, "twice<float>"));
    SET(nvrtcCompileProgram(program, 1, PGPU_LIST("-arch=sm_90")));
    SAY(nvrtcGetLoweredName(program, "twice<float>", &lowered));
    SET(nvrtcGetCUBIN(program, code));
    SAY(cuModuleLoadData(&module, code));
    SAY(cuModuleGetFunction(&function, module, lowered));
    note("%.2s", lowered);
}

CASE(REFUSAL, naming_a_kernel_that_is_not_there)
{
    create_program();
    SAY(nvrtcAddNameExpression(program, "absent"));
    SAY(nvrtcCompileProgram(program, 0, NULL));
}

CASE(MISUSE, naming_after_compiling)
{
    compile();
    SAY(nvrtcAddNameExpression(program, "store"));
}

CASE(MISUSE, lowering_before_compiling)
{
    const char *lowered;
    create_program();
    SET(nvrtcAddNameExpression(program, "store"));
    SAY(nvrtcGetLoweredName(program, "store", &lowered));
}

CASE(MISUSE, lowering_a_name_never_added)
{
    const char *lowered;
    compile();
    SAY(nvrtcGetLoweredName(program, "store", &lowered));
}

CASE(USE, a_module_gives_the_same_function)
{
    CUfunction again = NULL;
    load();
    SAY(cuModuleGetFunction(&again, module, "store"));
    note("%d", again == function);
    SAY(cuModuleUnload(module));
}

CASE(MISUSE, loading_what_is_no_module)
{
    start();
    SAY(cuModuleLoadData(&module, "this is no module"));
}

CASE(MISUSE, loading_null)
{
    start();
    SAY(cuModuleLoadData(&module, NULL));
}

CASE(REFUSAL, loading_code_for_another_gpu)
{
    start();
    create_program();
    SET(nvrtcCompileProgram(program, 1, PGPU_LIST("-arch=sm_75")));
    SET(nvrtcGetCUBIN(program, code));
    SAY(cuModuleLoadData(&module, code));
}

CASE(REFUSAL, names_that_a_module_lacks)
{
    size_t size;
    load();
    SAY(cuModuleGetFunction(&function, module, "absent"));
    SAY(cuModuleGetGlobal(&memory, &size, module, "absent"));
}

CASE(MISUSE, a_null_module)
{
    start();
    SAY(cuModuleGetFunction(&function, NULL, "store"));
    SAY(cuModuleUnload(NULL));
}

CASE(USE, a_constant_starts_as_zeros)
{
    char bytes[8] = "abcdefg";
    size_t size = 0;
    load();
    SAY(cuModuleGetGlobal(&memory, &size, module, "weights"));
    SAY(cuMemcpyHtoDAsync(memory, "xy", 2, stream));
    SAY(cuMemcpyDtoHAsync(bytes, memory, 8, stream));
    SET(cuStreamSynchronize(stream));
    note("%zu", size);
    note_bytes(bytes, 8);
}

CASE(MISUSE, copying_past_a_constant)
{
    load();
    SET(cuModuleGetGlobal(&memory, NULL, module, "weights"));
    SAY(cuMemcpyHtoDAsync(memory, code, 44, stream));
}

CASE(USE, the_attributes_of_a_function)
{
    load();
    for (int attribute = 0; attribute < CU_FUNC_ATTRIBUTE_NUM_REGS; attribute++) {
        int value = -1;
        SAY(cuFuncGetAttribute(&value, (CUfunction_attribute)attribute, function));
        note("%d", value);
    }
}

CASE(MISUSE, an_unknown_function_attribute)
{
    int value;
    load();
    SAY(cuFuncGetAttribute(&value, (CUfunction_attribute)999, function));
    SAY(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS, 8));
}

CASE(USE, counting_parameters)
{
    load();
    for (size_t i = 0; i < 3; i++) {
        size_t offset = 0;
        size_t size = 0;
        SAY(cuFuncGetParamInfo(function, i, &offset, &size));
        note("%zu+%zu", offset, size);
    }
}

CASE(USE, occupancy)
{
    static const int blocks[][2] = {{1024, 0},    {256, 0},   {100, 0},  {32, 0},
                                    {128, 32768}, {32, 8192}, {2048, 0}, {32, 65536}};
    load();
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        int count = -1;
        SAY(cuOccupancyMaxActiveBlocksPerMultiprocessor(&count, function, blocks[i][0],
                                                        (size_t)blocks[i][1]));
        note("%d", count);
    }
}

static void launch(unsigned grid_x, unsigned grid_y, unsigned block_x, unsigned block_z,
                   unsigned shared_bytes)
{
    int value = 0x04030201;
    void *values[] = {&memory, &value};
    SAY(cuLaunchKernel(function, grid_x, grid_y, 1, block_x, 1, block_z, shared_bytes, stream,
                       values, NULL));
    value = 0;
}

CASE(USE, launching)
{
    char bytes[4] = {0};
    load();
    launch(1, 1, 1, 1, 0);
    SET(cuMemcpyDtoHAsync(bytes, memory, 4, stream));
    SET(cuStreamSynchronize(stream));
    note_bytes(bytes, 4);
}

CASE(USE, launching_at_the_limits)
{
    load();
    launch(1, 65535, 1, 1, 0);
    launch(1, 1, 1024, 1, 49152);
    launch(1, 1, 16, 64, 0);
    SAY(cuStreamSynchronize(stream));
}

CASE(MISUSE, too_many_threads)
{
    load();
    launch(1, 1, 1025, 1, 0);
    launch(1, 1, 512, 4, 0);
}

CASE(MISUSE, a_block_too_deep)
{
    load();
    launch(1, 1, 1, 65, 0);
}

CASE(MISUSE, an_empty_launch)
{
    load();
    launch(0, 1, 1, 1, 0);
    launch(1, 1, 0, 1, 0);
}

CASE(MISUSE, a_grid_too_tall)
{
    load();
    launch(1, 65536, 1, 1, 0);
}

CASE(MISUSE, shared_memory_without_asking)
{
    load();
    launch(1, 1, 1, 1, 49153);
}

CASE(USE, shared_memory_after_asking)
{
    load();
    SAY(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 232448));
    launch(1, 1, 1, 1, 232448);
}

CASE(MISUSE, more_shared_memory_than_was_asked_for)
{
    load();
    SET(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1024));
    launch(1, 1, 1, 1, 2048);
}

CASE(MISUSE, asking_for_more_shared_memory_than_there_is)
{
    load();
    SAY(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 232449));
}

CASE(MISUSE, launching_without_arguments)
{
    load();
    SAY(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL));
}

CASE(MISUSE, launching_a_null_function)
{
    start();
    launch(1, 1, 1, 1, 0);
}

CASE(STRICTER, launching_with_no_context)
{
    load();
    SET(cuCtxPopCurrent(NULL));
    launch(1, 1, 1, 1, 0);
}

CASE(STRICTER, unloading_a_module_that_is_running)
{
    load();
    launch(1, 1, 1, 1, 0);
    SAY(cuModuleUnload(module));
}

CASE(REFUSAL, an_illegal_access_sticks)
{
    CUdeviceptr other;
    load();
    memory = 0;
    if (mock)
        pgpu_mock_crash_next_kernel(mock);
    launch(1, 1, 1, 1, 0);
    SAY(cuStreamSynchronize(stream));
    SAY(cuMemAlloc(&other, 4));
    launch(1, 1, 1, 1, 0);
    SAY(cuModuleUnload(module));
    SAY(cuStreamDestroy(stream));
    SAY(cuCtxPopCurrent(NULL));
    SAY(cuDevicePrimaryCtxRelease(0));
}

/* The mock's compiler makes no ELF file, so only the calls' results are compared. */
CASE(USE, listing_the_functions_of_a_module)
{
    unsigned count = 0;
    CUfunction functions[8];
    const char *name = "";
    load();
    SAY(cuModuleGetFunctionCount(&count, module));
    SAY(cuModuleEnumerateFunctions(functions, 1, module));
    SAY(cuFuncGetName(&name, function));
    note("%s", name);
}

CASE(USE, linking_a_cubin)
{
    nvJitLinkHandle linker;
    size_t size = 0;
    start();
    create_program();
    SET(nvrtcCompileProgram(program, 2, PGPU_LIST("-arch=sm_90", "-rdc=true")));
    SET(nvrtcGetCUBINSize(program, &size));
    SET(nvrtcGetCUBIN(program, code));
    SAY(nvJitLinkCreate(&linker, 1, (const char *[]){"-arch=sm_90"}));
    SAY(nvJitLinkAddData(linker, NVJITLINK_INPUT_CUBIN, code, size, "scene"));
    SAY(nvJitLinkComplete(linker));
    SAY(nvJitLinkGetLinkedCubinSize(linker, &size));
    SAY(nvJitLinkGetLinkedCubin(linker, code));
    SAY(cuModuleLoadData(&module, code));
    SAY(cuModuleGetFunction(&function, module, "store"));
    SAY(nvJitLinkGetErrorLogSize(linker, &size));
    SAY(nvJitLinkGetErrorLog(linker, code));
    SAY(nvJitLinkDestroy(&linker));
    note("%d", size <= 1);
}

CASE(REFUSAL, linking_a_library_that_is_no_archive)
{
    nvJitLinkHandle linker;
    SET(nvJitLinkCreate(&linker, 1, (const char *[]){"-arch=sm_90"}));
    SAY(nvJitLinkAddData(linker, NVJITLINK_INPUT_LIBRARY, "no archive", 10, "a.a"));
}

CASE(MISUSE, a_linker_with_no_target)
{
    nvJitLinkHandle linker;
    SAY(nvJitLinkCreate(&linker, 1, (const char *[]){"-verbose"}));
}
