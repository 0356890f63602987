#include "opencl_scene.h"

const char backend[] = "opencl";
cl_int error;
cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_mem memory;

void start(void)
{
    SET(clGetPlatformIDs(1, &platform, NULL));
    SET(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    SET_MADE(context, clCreateContext(NULL, 1, &device, NULL, NULL, &error));
    SET_MADE(queue, clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &error));
    SET_MADE(memory, clCreateBuffer(context, CL_MEM_READ_WRITE, 20, NULL, &error));
}

void describe_driver(void)
{
    char version[256] = "";
    start();
    SET(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL));
    note("%.27s", version);
}
