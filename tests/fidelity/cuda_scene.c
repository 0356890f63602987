#include "cuda_scene.h"

#include <string.h>

const char backend[] = "cuda";
CUcontext context;
CUstream stream;
CUdeviceptr memory;
nvrtcProgram program;
CUmodule module;
CUfunction function;
char code[1 << 16];

void describe_driver(void)
{
    char name[128] = "";
    int version = 0;
    SET(cuInit(0));
    SET(cuDeviceGetName(name, sizeof name, 0));
    SET(cuDriverGetVersion(&version));
    note("%s, CUDA %d", name, version);
}

void start(void)
{
    SET(cuInit(0));
    SET(cuDevicePrimaryCtxRetain(&context, 0));
    SET(cuCtxPushCurrent(context));
    SET(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    SET(cuMemAlloc(&memory, 20));
}

static void store(const pgpu_mock_launch *launch, void *user)
{
    (void)user;
    if (launch->arguments[0])
        memcpy(launch->arguments[0], launch->arguments[1], sizeof(int));
}

void create_program(void)
{
    if (mock)
        pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "store",
                                                        .parameters = "int *to, int value",
                                                        .constant_bytes = 40, .body = store));
    SET(nvrtcCreateProgram(
        &program,
        "__constant__ float weights[10];\n"
        "extern \"C\" __global__ void store(int *to, int value) { *to = value; }\n"
        "template <class T> __global__ void twice(T *x) { *x *= weights[1]; }\n",
        "scene.cu", 0, NULL, NULL));
}

void compile(void)
{
    create_program();
    SET(nvrtcCompileProgram(program, 1, PGPU_LIST("--gpu-architecture=sm_90")));
    SET(nvrtcGetCUBIN(program, code));
}

void load(void)
{
    start();
    compile();
    SET(cuModuleLoadData(&module, code));
    SET(cuModuleGetFunction(&function, module, "store"));
}
