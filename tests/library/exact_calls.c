/* The exact driver calls behind the five verbs. Any other call fails the test. */
#include "fixture.h"

ON(ALL, readying_allocates_and_uploads_the_array_and_not_the_scalar)
{
    const float values[5] = {1, 2, 3, 4, 5};
    OK(READY(pgpu_argument_i32(75), pgpu_argument_in(values, PGPU_F32, 5)));
    if (profile == PGPU_MOCK_H100)
        pgpu_assert_calls(mock,
                          "cuMemAlloc(20) -> $array\n"
                          "cuMemcpyHtoDAsync($array, %s, 20, stream1)\n"
                          "cuStreamSynchronize(stream1)",
                          BYTES(values));
    else if (profile == PGPU_MOCK_MI250)
        pgpu_assert_calls(mock,
                          "hipMalloc(20) -> $array\n"
                          "hipMemcpyHtoDAsync($array, %s, 20, stream1)\n"
                          "hipStreamSynchronize(stream1)",
                          BYTES(values));
    else
        pgpu_assert_calls(mock,
                          "clCreateBuffer(context1, 1, 20) -> $array\n"
                          "clEnqueueWriteBuffer(queue1, $array, blocking, 0, 20, %s)\n"
                          "clFinish(queue1)",
                          BYTES(values));
}

#define SOURCE "extern \"C\" __global__ void k(float *x) {}"
#define PROBE "\"pgpu_probe<decltype(pgpu_describe(k))>\""

ON(OLD_CUDA, compiling_is_one_compile_for_sm_55_one_load_and_one_look_up)
{
    OK(compile_source("k.cu", SOURCE));
    pgpu_assert_calls(mock,
                      "nvrtcCreateProgram(%s, \"k.cu\") -> program1\n"
                      "nvrtcAddNameExpression(program1, \"k\")\n"
                      "nvrtcAddNameExpression(program1, " PROBE ")\n"
                      "nvrtcCompileProgram(program1, [\"--gpu-architecture=sm_55\", "
                      "\"--pre-include=pgpu_probe.cuh\"])\n"
                      "nvrtcGetProgramLogSize(program1)\n"
                      "nvrtcGetCUBINSize(program1)\n"
                      "nvrtcGetCUBIN(program1)\n"
                      "nvrtcGetLoweredName(program1, \"k\") -> \"k\"\n"
                      "nvrtcGetLoweredName(program1, " PROBE ") -> *\n"
                      "nvrtcDestroyProgram(program1)\n"
                      "cuModuleLoadData(image) -> module1\n"
                      "cuModuleGetFunction(module1, \"k\") -> function1",
                      pgpu_mock_string(mock, SOURCE));
}

ON(MI250, compiling_is_one_compile_for_gfx90a_one_load_and_one_look_up)
{
    OK(compile_source("k.cu", SOURCE));
    pgpu_assert_calls(mock,
                      "hiprtcCreateProgram(%s, \"pgpu_source\") -> program1\n"
                      "hiprtcAddNameExpression(program1, \"k\")\n"
                      "hiprtcAddNameExpression(program1, " PROBE ")\n"
                      "hiprtcCompileProgram(program1, [\"--offload-arch=gfx90a:sramecc+:xnack-\", "
                      "\"-include\", \"pgpu_probe.cuh\"])\n"
                      "hiprtcGetProgramLogSize(program1)\n"
                      "hiprtcGetCodeSize(program1)\n"
                      "hiprtcGetCode(program1)\n"
                      "hiprtcGetLoweredName(program1, \"k\") -> \"k\"\n"
                      "hiprtcGetLoweredName(program1, " PROBE ") -> *\n"
                      "hiprtcDestroyProgram(program1)\n"
                      "hipModuleLoadData(image) -> module1\n"
                      "hipModuleGetFunction(module1, \"k\") -> function1",
                      pgpu_mock_string(mock, SOURCE));
}

ON(OPENCL, compiling_is_one_build_and_one_look_at_the_kernel)
{
    compile_kernel("int n");
    pgpu_assert_calls(
        mock, "clCreateProgramWithSource(context1, \"#line 1 *\", \"__kernel void k(int n) {}\") "
              "-> program1\n"
              "clBuildProgram(program1, device1, \"-cl-kernel-arg-info\")\n"
              "clGetProgramBuildInfo(program1, device1, CL_PROGRAM_BUILD_LOG)\n"
              "clGetProgramBuildInfo(program1, device1, CL_PROGRAM_BUILD_LOG)\n"
              "clGetProgramInfo(program1, CL_PROGRAM_KERNEL_NAMES)\n"
              "clGetProgramInfo(program1, CL_PROGRAM_KERNEL_NAMES)\n"
              "clCreateKernel(program1, \"k\") -> kernel1\n"
              "clGetKernelInfo(kernel1, CL_KERNEL_NUM_ARGS)\n"
              "clGetKernelArgInfo(kernel1, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER)\n"
              "clGetKernelArgInfo(kernel1, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER)\n"
              "clGetKernelArgInfo(kernel1, 0, CL_KERNEL_ARG_NAME)\n"
              "clGetKernelArgInfo(kernel1, 0, CL_KERNEL_ARG_NAME)\n"
              "clGetKernelArgInfo(kernel1, 0, CL_KERNEL_ARG_TYPE_NAME)\n"
              "clGetKernelArgInfo(kernel1, 0, CL_KERNEL_ARG_TYPE_NAME)\n"
              "clGetKernelWorkGroupInfo(kernel1, device1, CL_KERNEL_WORK_GROUP_SIZE)\n"
              "clGetKernelWorkGroupInfo(kernel1, device1, CL_KERNEL_LOCAL_MEM_SIZE)\n"
              "clGetKernelWorkGroupInfo(kernel1, device1, CL_KERNEL_PRIVATE_MEM_SIZE)\n"
              "clGetKernelWorkGroupInfo(kernel1, device1, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)\n"
              "clReleaseKernel(kernel1)");
}

ON(ALL, a_constant_is_one_look_up_and_one_copy)
{
    const float filter[10] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    const char *native = "__constant__ float filter[10]; __global__ void k() {}";
    OK(compile_source(pick("k.cu", "k.hip", "k.cl"),
                      pick(native, native, "__kernel void k(__constant float *filter) {}")));
    pgpu_mock_forget(mock);
    OK(pgpu_copy_constant_memory(program, "filter", filter, sizeof filter, NULL));
    if (profile == PGPU_MOCK_H100)
        pgpu_assert_calls(mock,
                          "cuModuleGetGlobal(module1, \"filter\") -> $address, 40\n"
                          "cuMemcpyHtoDAsync($address, %s, 40, stream1)\n"
                          "cuStreamSynchronize(stream1)",
                          BYTES(filter));
    else if (profile == PGPU_MOCK_MI250)
        pgpu_assert_calls(mock,
                          "hipModuleGetGlobal(module1, \"filter\") -> $address, 40\n"
                          "hipMemcpyHtoDAsync($address, %s, 40, stream1)\n"
                          "hipStreamSynchronize(stream1)",
                          BYTES(filter));
    else
        pgpu_assert_calls(mock,
                          "clCreateBuffer(context1, 4, 40) -> $buffer\n"
                          "clEnqueueWriteBuffer(queue1, $buffer, 0, 40, %s)\n"
                          "clFinish(queue1)",
                          BYTES(filter));
}

static const float texels[2][3] = {{1, 2, 3}, {4, 5, 6}};

static void copy_texture(const char *name, const pgpu_texture_options *options)
{
    const pgpu_array array = pgpu_array_2d(texels, PGPU_F32, 2, 3);
    pgpu_mock_forget(mock);
    OK(pgpu_copy_texture_memory(program, name, &array, options, NULL));
}

/* The data has no z, so the mode for it is ignored. */
#define LINEAR_BORDER_CLAMP                            \
    PGPU_TEXTURE_OPTIONS(.filter = PGPU_FILTER_LINEAR, \
                         .address = {PGPU_ADDRESS_BORDER, PGPU_ADDRESS_CLAMP, PGPU_ADDRESS_WRAP})

ON(H100, cuda_textures_arrive_in_row_order_with_their_modes)
{
    OK(compile_source("k.cu", "__device__ cudaTextureObject_t a, b; __global__ void k() {}"));
    copy_texture("a", NULL);
    pgpu_assert_calls(
        mock,
        "cuArray3DCreate(size=3x2x0, format=f32, channels=1) -> array1\n"
        "cuTexObjectCreate(array1, filter=point, address=clamp:clamp:clamp) -> texture1\n"
        "cuMemcpy3DAsync(array1, %s, pitch=12, size=12x2x1, stream1)\n"
        "cuStreamSynchronize(stream1)\n"
        "cuModuleGetGlobal(module1, \"a\") -> global1, 8\n"
        "cuMemcpyHtoDAsync(global1, &texture1, 8, stream1)\n"
        "cuStreamSynchronize(stream1)",
        BYTES(texels));
    copy_texture("b", &LINEAR_BORDER_CLAMP);
    pgpu_assert_calls(
        mock,
        "cuArray3DCreate(size=3x2x0, format=f32, channels=1) -> array2\n"
        "cuTexObjectCreate(array2, filter=linear, address=border:clamp:clamp) -> texture2\n"
        "cuMemcpy3DAsync(array2, %s, pitch=12, size=12x2x1, stream1)\n"
        "cuStreamSynchronize(stream1)\n"
        "cuModuleGetGlobal(module1, \"b\") -> global2, 8\n"
        "cuMemcpyHtoDAsync(global2, &texture2, 8, stream1)\n"
        "cuStreamSynchronize(stream1)",
        BYTES(texels));
}

ON(MI250, hip_textures_arrive_in_row_order_with_their_modes)
{
    OK(compile_source("k.hip", "__device__ hipTextureObject_t a, b; __global__ void k() {}"));
    copy_texture("a", NULL);
    pgpu_assert_calls(
        mock,
        "hipArray3DCreate(size=3x2x0, format=f32, channels=1) -> array1\n"
        "hipTexObjectCreate(array1, filter=point, address=clamp:clamp:clamp) -> texture1\n"
        "hipDrvMemcpy3DAsync(array1, %s, pitch=12, size=12x2x1, stream1)\n"
        "hipStreamSynchronize(stream1)\n"
        "hipModuleGetGlobal(module1, \"a\") -> global1, 8\n"
        "hipMemcpyHtoDAsync(global1, &texture1, 8, stream1)\n"
        "hipStreamSynchronize(stream1)",
        BYTES(texels));
    copy_texture("b", &PGPU_TEXTURE_OPTIONS(.filter = PGPU_FILTER_LINEAR,
                                            .address = {PGPU_ADDRESS_BORDER, PGPU_ADDRESS_BORDER,
                                                        PGPU_ADDRESS_WRAP}));
    pgpu_assert_calls(
        mock,
        "hipArray3DCreate(size=3x2x0, format=f32, channels=1) -> array2\n"
        "hipTexObjectCreate(array2, filter=linear, address=border:border:clamp) -> texture2\n"
        "hipDrvMemcpy3DAsync(array2, %s, pitch=12, size=12x2x1, stream1)\n"
        "hipStreamSynchronize(stream1)\n"
        "hipModuleGetGlobal(module1, \"b\") -> global2, 8\n"
        "hipMemcpyHtoDAsync(global2, &texture2, 8, stream1)\n"
        "hipStreamSynchronize(stream1)",
        BYTES(texels));
    const pgpu_array array = pgpu_array_2d(texels, PGPU_F32, 2, 3);
    REFUSED(PGPU_UNSUPPORTED,
            pgpu_copy_texture_memory(program, "b", &array, &LINEAR_BORDER_CLAMP, NULL), "'b'",
            "address mode on each axis");
}

/* HIP's texture objects have one mode, so these go to plain memory: the extents, the modes, the
 * type, the lanes, and then the texels. */
ON(MI250 | MI300, hip_modes_that_differ_by_axis_reach_a_portable_kernel)
{
    OK(compile_source("k.pgpu", "PGPU_TEXTURE_2D(b); PGPU_KERNEL void k() {}"));
    copy_texture("b", &LINEAR_BORDER_CLAMP);
    pgpu_assert_calls(mock,
                      "hipMalloc(88) -> memory1\n"
                      "hipMemsetD32Async(memory1, 3, 1, stream1)\n"
                      "hipMemsetD32Async(memory1+4, 2, 1, stream1)\n"
                      "hipMemsetD32Async(memory1+8, 1, 1, stream1)\n"
                      "hipMemsetD32Async(memory1+12, %d, 1, stream1)\n"
                      "hipMemsetD32Async(memory1+16, %d, 1, stream1)\n"
                      "hipMemsetD32Async(memory1+20, 1, 1, stream1)\n"
                      "hipMemcpyHtoDAsync(memory1+64, %s, 24, stream1)\n"
                      "hipStreamSynchronize(stream1)\n"
                      "hipModuleGetGlobal(module1, \"b\") -> global1, 8\n"
                      "hipMemcpyHtoDAsync(global1, &texels:memory1, 8, stream1)\n"
                      "hipStreamSynchronize(stream1)",
                      0x09020201, PGPU_F32, BYTES(texels));
}

/* A sampler has one mode, so a portable kernel is also handed all three, a byte for each. */
ON(OPENCL, opencl_textures_arrive_in_row_order_with_their_modes)
{
    OK(compile_source(
        "k.pgpu", "PGPU_TEXTURE_2D(a); PGPU_TEXTURE_2D(b);\n"
                  "PGPU_KERNEL void k(int n PGPU_USES_TEXTURE_2D(a) PGPU_USES_TEXTURE_2D(b)) {}"));
    copy_texture("a", NULL);
    pgpu_assert_calls(
        mock,
        "clGetSupportedImageFormats(context1, 4, CL_MEM_OBJECT_IMAGE2D)\n"
        "clCreateImage(context1, 4, CL_R, CL_FLOAT, size=3x2x0) -> image1\n"
        "clCreateSampler(context1, 0, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST) -> sampler1\n"
        "clEnqueueWriteImage(queue1, image1, [0, 0, 0], [3, 2, 1], 12, %s)\n"
        "clFinish(queue1)\n"
        "clFinish(queue1)",
        BYTES(texels));
    copy_texture("b", &LINEAR_BORDER_CLAMP);
    OK(READY(pgpu_argument_i32(1)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    pgpu_assert_calls(
        mock,
        "clGetSupportedImageFormats(context1, 4, CL_MEM_OBJECT_IMAGE2D)\n"
        "clCreateImage(context1, 4, CL_R, CL_FLOAT, size=3x2x0) -> image2\n"
        "clCreateSampler(context1, 0, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR) -> sampler2\n"
        "clEnqueueWriteImage(queue1, image2, [0, 0, 0], [3, 2, 1], 12, %s)\n"
        "clFinish(queue1)\n"
        "clFinish(queue1)\n"
        "clCreateKernel(program1, \"k\") -> $kernel\n"
        "clSetKernelArg($kernel, 0, 4, <01000000>)\n"
        "clSetKernelArg($kernel, 1, 8, &image1)\n"
        "clSetKernelArg($kernel, 2, 8, &sampler1)\n"
        "clSetKernelArg($kernel, 3, 4, <02020200>)\n"
        "clSetKernelArg($kernel, 4, 8, &image2)\n"
        "clSetKernelArg($kernel, 5, 8, &sampler2)\n"
        "clSetKernelArg($kernel, 6, 4, <01020209>)",
        BYTES(texels));
}

#define THRICE(calls) calls calls calls

ON(ALL, a_benchmark_drains_and_then_takes_each_sample_by_itself)
{
    const double script[] = {4, 1, 2};
    int32_t counter = 0;
    launch_counter(&counter, 1);
    pgpu_mock_script_clock(mock, script, 3);
    OK(pgpu_benchmark(launch, &PGPU_BENCHMARK_OPTIONS(.iterations = 3, .warm_up = PGPU_NO_WARM_UP),
                      &timing));
    assert_int_equal(timing->sample_count, 3);
    assert_memory_equal(timing->samples_ms, script, sizeof script);
    /* clang-format off */
    if (profile == PGPU_MOCK_H100)
        pgpu_assert_calls(mock,
            "cuStreamSynchronize(stream1)\n"
            "cuEventCreate(0) -> $start\n"
            "cuEventCreate(0) -> $stop\n"
            THRICE("cuEventRecord($start, stream1)\n"
                   "cuLaunchKernel(function1, 1, 1, 1, 1, 1, 1, 0, stream1, &memory1, <01000000>)\n"
                   "cuEventRecord($stop, stream1)\n"
                   "cuEventSynchronize($stop)\n"
                   "cuEventElapsedTime($start, $stop)\n")
            "cuEventDestroy($start)\n"
            "cuEventDestroy($stop)");
    else if (profile == PGPU_MOCK_MI250)
        pgpu_assert_calls(mock,
            "hipStreamSynchronize(stream1)\n"
            "hipEventCreateWithFlags(0) -> $start\n"
            "hipEventCreateWithFlags(0) -> $stop\n"
            THRICE("hipEventRecord($start, stream1)\n"
                   "hipModuleLaunchKernel(function1, 1, 1, 1, 1, 1, 1, 0, stream1, &memory1, "
                                         "<01000000>)\n"
                   "hipEventRecord($stop, stream1)\n"
                   "hipEventSynchronize($stop)\n"
                   "hipEventElapsedTime($start, $stop)\n")
            "hipEventDestroy($start)\n"
            "hipEventDestroy($stop)");
    else
#define SAMPLE(event, release)                                         \
    "clEnqueueNDRangeKernel(queue1, kernel2, [1], [1]) -> " event "\n" \
    release                                                            \
    "clFlush(queue1)\n"                                                \
    "clWaitForEvents(" event ")\n"                                     \
    "clGetEventProfilingInfo(" event ", CL_PROFILING_COMMAND_START)\n" \
    "clGetEventProfilingInfo(" event ", CL_PROFILING_COMMAND_END)\n"
        pgpu_assert_calls(mock,
            "clFinish(queue1)\n"
            SAMPLE("event1", "")
            SAMPLE("event2", "clReleaseEvent(event1)\n")
            SAMPLE("event3", "clReleaseEvent(event2)\n")
            "clReleaseEvent(event3)");
    /* clang-format on */
}
