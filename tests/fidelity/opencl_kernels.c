/* Programs, kernels and launches. */
#include <string.h>

#include "opencl_scene.h"

static cl_program program;
static cl_kernel kernel;
static const int value = 0x04030201;

static void store(const pgpu_mock_launch *launch, void *user)
{
    (void)user;
    memcpy(launch->arguments[0], launch->arguments[1], sizeof(int));
}

static void create_program(void)
{
    const char *source =
        "__kernel void store(__global int *to, int value, __local int *scratch)\n"
        "{ *to = value; }\n"
        "__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void "
        "fixed(__local int *scratch) {}\n"
        "__kernel void images(image2d_t in, __write_only image2d_t out, int n) {}\n";
    if (mock)
        pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "store", .body = store));
    start();
    SET_MADE(program, clCreateProgramWithSource(context, 1, &source, NULL, &error));
}

static void create_kernel(const char *name)
{
    create_program();
    SET(clBuildProgram(program, 1, &device, "-cl-kernel-arg-info", NULL, NULL));
    SAY_MADE(kernel, clCreateKernel(program, name, &error));
}

CASE(STRICTER, writing_an_image_that_is_only_to_be_read)
{
    const cl_image_format format = {CL_R, CL_FLOAT};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem image;
    create_kernel("images");
    SET_MADE(image, clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, &error));
    SAY(clSetKernelArg(kernel, 0, sizeof(cl_mem), &image));
    SAY(clSetKernelArg(kernel, 1, sizeof(cl_mem), &image));
}

CASE(USE, a_program_from_its_own_binary)
{
    static unsigned char bytes[1 << 20];
    const unsigned char *binary = bytes;
    size_t size = 0;
    cl_program again;
    create_program();
    SET(clBuildProgram(program, 1, &device, "", NULL, NULL));
    SAY(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    SET(size > sizeof bytes);
    SAY(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    SAY_MADE(again, clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error));
    SAY(clBuildProgram(again, 1, &device, "", NULL, NULL));
    SAY_MADE(kernel, clCreateKernel(again, "store", &error));
}

CASE(REFUSAL, a_binary_that_is_none)
{
    const unsigned char *binary = (const unsigned char *)"these bytes are no program at all";
    const size_t size = strlen((const char *)binary);
    start();
    SAY_MADE(program, clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &error));
}

static void set_arguments(void)
{
    create_kernel("store");
    SET(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory));
    SET(clSetKernelArg(kernel, 1, sizeof value, &value));
    SET(clSetKernelArg(kernel, 2, 16, NULL));
}

static void launch(cl_uint dimensions, size_t threads, size_t block)
{
    const size_t global[] = {threads, 1, 1, 1};
    const size_t local[] = {block, 1, 1, 1};
    SAY(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, local, NO_EVENTS));
}

CASE(USE, building)
{
    char names[64] = "";
    size_t size;
    create_program();
    SAY(clBuildProgram(program, 0, NULL, "-D A=1 -w", NULL, NULL));
    SAY(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    SAY(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    SAY(clReleaseProgram(program));
    note("%s", names);
}

CASE(MISUSE, a_program_with_no_source)
{
    start();
    SAY_MADE(program, clCreateProgramWithSource(context, 0, NULL, NULL, &error));
}

CASE(MISUSE, an_option_of_nvrtc)
{
    create_program();
    SAY(clBuildProgram(program, 1, &device, "--use_fast_math", NULL, NULL));
}

CASE(MISUSE, devices_counted_but_not_given)
{
    create_program();
    SAY(clBuildProgram(program, 1, NULL, NULL, NULL, NULL));
}

CASE(MISUSE, building_under_a_kernel)
{
    create_kernel("store");
    SAY(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
}

CASE(MISUSE, a_kernel_before_building)
{
    create_program();
    SAY_MADE(kernel, clCreateKernel(program, "store", &error));
}

CASE(REFUSAL, a_kernel_that_is_not_there)
{
    create_kernel("absent");
}

CASE(USE, describing_parameters)
{
    cl_uint count = 0;
    create_kernel("store");
    SAY(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (cl_uint i = 0; i < count; i++) {
        char type[32] = "";
        char name[32] = "";
        cl_uint space = 0;
        SAY(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
        SET(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
        SET(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                               NULL));
        note("%x %s %s", space, type, name);
    }
    SAY(clReleaseKernel(kernel));
}

CASE(USE, the_access_to_images)
{
    create_kernel("images");
    for (cl_uint i = 0; i < 3; i++) {
        cl_uint access = 0;
        SAY(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                               NULL));
        note("%x", access);
    }
    SAY(clReleaseKernel(kernel));
}

CASE(MISUSE, a_parameter_past_the_last)
{
    size_t size;
    create_kernel("store");
    SAY(clGetKernelArgInfo(kernel, 3, CL_KERNEL_ARG_NAME, 0, NULL, &size));
    SAY(clSetKernelArg(kernel, 3, sizeof value, &value));
}

CASE(MISUSE, an_argument_of_the_wrong_size)
{
    create_kernel("store");
    SAY(clSetKernelArg(kernel, 0, 4, &memory));
    SAY(clSetKernelArg(kernel, 1, 8, &memory));
    SAY(clSetKernelArg(kernel, 2, 0, NULL));
}

CASE(MISUSE, a_value_missing_or_not_wanted)
{
    create_kernel("store");
    SAY(clSetKernelArg(kernel, 1, 4, NULL));
    SAY(clSetKernelArg(kernel, 2, 4, &value));
}

CASE(USE, launching)
{
    char bytes[4] = {0};
    set_arguments();
    SAY(clReleaseProgram(program));
    launch(1, 1, 1);
    SAY(clReleaseKernel(kernel));
    SET(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 4, bytes, NO_EVENTS));
    note_bytes(bytes, 4);
}

CASE(MISUSE, launching_with_an_argument_unset)
{
    create_kernel("store");
    launch(1, 1, 1);
}

CASE(MISUSE, launching_in_zero_or_four_dimensions)
{
    set_arguments();
    launch(0, 1, 1);
    launch(4, 1, 1);
}

CASE(MISUSE, a_block_that_does_not_divide_the_threads)
{
    set_arguments();
    launch(1, 10, 4);
}

CASE(MISUSE, a_block_past_the_limit)
{
    set_arguments();
    launch(1, 1 << 20, 1 << 20);
}

CASE(STRICTER, launching_no_threads)
{
    set_arguments();
    launch(1, 0, 1);
}

CASE(MISUSE, another_block_than_the_required_one)
{
    size_t block[3] = {0};
    create_kernel("fixed");
    SAY(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof block,
                                 block, NULL));
    note("%zux%zux%zu", block[0], block[1], block[2]);
    SET(clSetKernelArg(kernel, 0, 4, NULL));
    launch(1, 8, 8);
}

CASE(USE, linking_a_compiled_program)
{
    cl_program linked;
    create_program();
    SAY(clCompileProgram(program, 1, &device, "", 0, NULL, NULL, NULL, NULL));
    SAY_MADE(linked, clLinkProgram(context, 1, &device, "", 1, &program, NULL, NULL, &error));
    SAY_MADE(kernel, clCreateKernel(linked, "store", &error));
}

CASE(MISUSE, linking_a_program_that_is_not_compiled)
{
    create_program();
    SAY_MADE(program, clLinkProgram(context, 1, &device, "", 1, &program, NULL, NULL, &error));
}
