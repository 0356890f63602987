#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

#include "bare.h"

extern const char embedded_add_cl[];

#define FUNCTION(name) BARE_TYPED(__typeof__(&(name)), loader, #name)

static const char *loader;
static __typeof__(&clSetKernelArg) set_argument;
static __typeof__(&clEnqueueNDRangeKernel) enqueue;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem arrays[3];

static cl_device_id find_device(const char *wanted)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    bare_check(FUNCTION(clGetPlatformIDs)(16, platforms, &count), "clGetPlatformIDs");
    for (cl_uint i = 0; i < count && i < 16; i++) {
        cl_device_id device;
        char name[256] = "";
        if (FUNCTION(clGetDeviceIDs)(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == 0 &&
            FUNCTION(clGetDeviceInfo)(device, CL_DEVICE_NAME, sizeof name, name, NULL) == 0 &&
            strcmp(name, wanted) == 0)
            return device;
    }
    bare_check(CL_DEVICE_NOT_FOUND, "clGetDeviceIDs");
    return NULL;
}

/* A failure here leaves a NULL handle, which the first launch reports. */
static void open_opencl(const char *library, const char *compiler, const char *name)
{
    (void)compiler;
    loader = strdup(library);
    const char *source = embedded_add_cl;
    cl_device_id device = find_device(name);
    cl_context context = FUNCTION(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = FUNCTION(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
    bare_check(FUNCTION(clBuildProgram)(program, 1, &device, "", NULL, NULL), "clBuildProgram");
    kernel = FUNCTION(clCreateKernel)(program, "add", NULL);
    queue = FUNCTION(clCreateCommandQueue)(context, device, 0, NULL);
    for (size_t i = 0; i < 3; i++)
        arrays[i] = FUNCTION(clCreateBuffer)(context, CL_MEM_READ_WRITE, ELEMENTS * sizeof(float),
                                             NULL, NULL);
    set_argument = FUNCTION(clSetKernelArg);
    enqueue = FUNCTION(clEnqueueNDRangeKernel);
}

static void launch(size_t times)
{
    const cl_int count = ELEMENTS;
    const size_t threads = ELEMENTS;
    cl_int failures = 0;
    for (size_t i = 0; i < times; i++) {
        for (cl_uint index = 0; index < 3; index++)
            failures |= set_argument(kernel, index, sizeof(cl_mem), &arrays[index]);
        failures |= set_argument(kernel, 3, sizeof count, &count);
        failures |= enqueue(queue, kernel, 1, NULL, &threads, &threads, 0, NULL, NULL);
    }
    bare_check(failures, "clEnqueueNDRangeKernel");
}

static void wait_idle(void)
{
    bare_check(FUNCTION(clFinish)(queue), "clFinish");
}

const struct bare bare_opencl = {"opencl",    "clSetKernelArg + clEnqueueNDRangeKernel",
                                 "add.cl",    embedded_add_cl,
                                 open_opencl, launch,
                                 wait_idle,   NULL};
