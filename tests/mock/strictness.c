/* Misuse of the raw drivers, and how the mock reports it. */
#include <errno.h>
#include <unistd.h>

#include "base/os.h"
#include "driver/opencl_api.h"
#include "driver/rtc_api.h"
#include "fixture.h"

#define RAW(...) TABLE_CALL(pgpu_mock_driver(mock)->runtime, __VA_ARGS__)
#define RTC(...) TABLE_CALL(pgpu_mock_driver(mock)->compiler, __VA_ARGS__)
#define GOOD(...) assert_int_equal(RAW(__VA_ARGS__), 0)
#define MISUSE(call, ...)                                 \
    do {                                                  \
        assert_int_not_equal(call, 0);                    \
        REPORTS(pgpu_mock_verify_use(mock), __VA_ARGS__); \
    } while (0)

static cuhip_stream raw_stream;

/* Makes a device current, as another library in the process would. */
static void enter(int index)
{
    cuda_context context;
    if (profile >= PGPU_MOCK_MI250) {
        GOOD(hipSetDevice, index);
        return;
    }
    GOOD(cuDevicePrimaryCtxRetain, &context, index);
    GOOD(cuCtxPushCurrent, context);
}

static void leave(int index)
{
    if (profile >= PGPU_MOCK_MI250) {
        GOOD(hipSetDevice, 0);
        return;
    }
    GOOD(cuCtxPopCurrent, NULL);
    GOOD(cuDevicePrimaryCtxRelease, index);
}

static cuhip_address begin(void)
{
    cuhip_address memory = 0;
    enter(0);
    GOOD(cuStreamCreate, &raw_stream, CUHIP_STREAM_NON_BLOCKING);
    GOOD(cuMemAlloc, &memory, 12);
    return memory;
}

static void end(cuhip_address memory)
{
    GOOD(cuStreamSynchronize, raw_stream);
    GOOD(cuMemFree, memory);
    GOOD(cuStreamDestroy, raw_stream);
    leave(0);
}

ON(CUHIP, a_double_free_and_a_stale_handle_name_the_call_that_made_them)
{
    const cuhip_address memory = begin();
    cuhip_address freed;
    cuhip_event stale;
    GOOD(cuMemAlloc, &freed, 7);
    GOOD(cuMemFree, freed);
    MISUSE(RAW(cuMemFree, freed), "(7) -> memory2", "has been destroyed");
    GOOD(cuEventCreate, &stale, 0);
    GOOD(cuEventDestroy, stale);
    MISUSE(RAW(cuEventRecord, stale, raw_stream), "(0) -> event1", "has been destroyed");
    MISUSE(RAW(cuMemFree, memory + 4), "points into");
    MISUSE(RAW(cuEventQuery, (cuhip_event)raw_stream), "this is no event");
    end(memory);
}

ON(CUHIP, a_copy_one_byte_too_long_names_the_allocation)
{
    const cuhip_address memory = begin();
    char host[12] = "";
    MISUSE(RAW(cuMemcpyHtoDAsync, memory + 1, host, 12, raw_stream), "12 bytes at offset 1",
           "(12) -> memory1");
    MISUSE(RAW(cuMemcpyDtoHAsync, host, (uintptr_t)host, 1, raw_stream), "no such device memory");
    end(memory);
}

ON(CUHIP, a_copy_past_pinned_memory_names_it)
{
    const cuhip_address memory = begin();
    void *pinned;
    GOOD(cuMemHostAlloc, &pinned, 8, 0);
    MISUSE(RAW(cuMemcpyDtoHAsync, (char *)pinned + 1, memory, 8, raw_stream), "overruns",
           "pinned1");
    GOOD(cuMemFreeHost, pinned);
    end(memory);
}

ON(CUHIP, freeing_what_another_device_still_copies_is_reported)
{
    cuhip_address other;
    enter(1);
    GOOD(cuMemAlloc, &other, 12);
    leave(1);
    const cuhip_address memory = begin();
    GOOD(cuMemcpyDtoDAsync, memory, other, 12, raw_stream);
    enter(1);
    GOOD(cuMemFree, other);
    REPORTS(pgpu_mock_verify_use(mock), "another device still needs", "memory1");
    leave(1);
    end(memory);
}

static void write_through(const pgpu_mock_launch *run, void *user)
{
    (void)user;
    *(int *)run->arguments[0] = 1;
}

ON(H100, a_body_is_not_given_a_freed_pointer_and_the_device_is_lost)
{
    cuhip_address memory = begin();
    cuhip_module module;
    cuhip_function function;
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "int *x", .body = write_through));
    GOOD(cuModuleLoadData, &module, "mock image for sm_90\nextern \"C\" __global__ void k();");
    GOOD(cuModuleGetFunction, &function, module, "k");
    GOOD(cuMemFree, memory);
    GOOD(cuLaunchKernel, function, 1, 1, 1, 1, 1, 1, 0, raw_stream, (void *[]){&memory}, NULL);
    REPORTS(pgpu_mock_verify_use(mock), "has been destroyed");
    assert_int_equal(RAW(cuStreamSynchronize, raw_stream), CUHIP_ILLEGAL_ADDRESS);
    RAW(cuModuleUnload, module);
    RAW(cuStreamDestroy, raw_stream);
    leave(0);
}

ON(CUHIP, a_missing_wait_shows)
{
    const cuhip_address memory = begin();
    unsigned char host = 1;
    GOOD(cuMemsetD8Async, memory, 7, 12, raw_stream);
    GOOD(cuMemcpyDtoHAsync, &host, memory, 1, raw_stream);
    assert_int_equal(host, 1);
    GOOD(cuStreamSynchronize, raw_stream);
    assert_int_equal(host, 7);
    end(memory);
}

ON(CUHIP, the_host_cannot_address_device_memory)
{
    const cuhip_address memory = begin();
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    /* The kernel answers with an error where a read by this process would be a crash. */
    assert_int_equal(write(ends[1], (void *)(uintptr_t)memory, 1), -1); /* NOLINT(*int-to-ptr) */
    assert_int_equal(errno, OS_CHOOSE(EFAULT, EINVAL));
    close(ends[0]);
    close(ends[1]);
    end(memory);
}

ON(CUHIP, an_object_of_another_device_is_reported)
{
    const cuhip_address memory = begin();
    enter(1);
    MISUSE(RAW(cuMemsetD8Async, memory, 0, 1, raw_stream), "device 0", "-> stream2");
    leave(1);
    end(memory);
}

ON(H100, cuda_needs_a_current_context_and_a_pop_for_each_push)
{
    cuhip_address memory;
    MISUSE(RAW(cuMemAlloc, &memory, 1), "no context is current");
    enter(0);
    REPORTS(pgpu_mock_verify(mock), "never popped");
    leave(0);
}

ON(H100, a_context_that_is_current_already_is_not_pushed)
{
    enter(0);
    pgpu_mock_forget(mock);
    OK(pgpu_buffer_create(device, 4, &buffer));
    pgpu_assert_no_report(
        pgpu_mock_expect(mock, PGPU_MOCK_HOUSEKEEPING, "cuCtxGetCurrent()\ncuMemAlloc(4) -> *"));
    leave(0);
}

ON(CUHIP, another_librarys_context_stays_current_and_alive)
{
    for (int first = 0; first < 2; first++) {
        release_all();
        enter(1);
        cuhip_address memory;
        GOOD(cuMemAlloc, &memory, 4);
        OK(open_device());
        OK(open_other_device());
        OK(pgpu_buffer_create(device, 4, &buffer));
        pgpu_device_release(first ? other_device : device);
        *(first ? &other_device : &device) = NULL;
        release_all();
        GOOD(cuMemFree, memory); /* which is misuse on any other device */
        leave(1);
    }
}

static int compile_raw(const char *first, const char *second)
{
    rtc_program source;
    assert_int_equal(RTC(nvrtcCreateProgram, &source, ";", "k", 0, NULL, NULL), 0);
    const int result = RTC(nvrtcCompileProgram, source, 2, PGPU_LIST(first, second));
    assert_int_equal(RTC(nvrtcDestroyProgram, &source), 0);
    return result;
}

ON(MI250, hiprtc_has_its_own_flags_and_crashes_on_an_unknown_target)
{
    assert_int_equal(compile_raw("--offload-arch=gfx90a", "-ffast-math"), 0);
    assert_int_equal(compile_raw("--offload-arch=gfx90a", "--use_fast_math"), RTC_COMPILATION);
    MISUSE(compile_raw("--offload-arch=banana", "-w"), "crashes on the target banana");
    MISUSE(compile_raw("--offload-arch=gfx11-generic", "-w"), "crashes");
}

ON(MI250, hip_has_its_own_textures_and_a_32_bit_grid)
{
    const cuhip_address memory = begin();
    const float texel = 1;
    cuhip_array array;
    GOOD(cuArray3DCreate, &array,
         &(struct cuhip_array_descriptor){.width = 1, .format = CUHIP_FORMAT_F32, .channels = 1});
    struct hip_copy_3d copy = {.from = {.memory = CUHIP_MEMORY_HOST, .host = (void *)&texel},
                               .to = {.memory = CUDA_MEMORY_ARRAY, .array = array},
                               .width_bytes = 4,
                               .height = 1,
                               .depth = 1};
    MISUSE(RAW(hipDrvMemcpy3DAsync, &copy, raw_stream), "memory type");
    copy.to.memory = HIP_MEMORY_ARRAY;
    GOOD(hipDrvMemcpy3DAsync, &copy, raw_stream);
    GOOD(cuStreamSynchronize, raw_stream);
    GOOD(cuArrayDestroy, array);

    cuhip_texture object;
    struct cuhip_resource_descriptor volume = {.type = CUHIP_RESOURCE_ARRAY};
    struct cuhip_texture_descriptor modes = {.address = {CUHIP_ADDRESS_CLAMP}};
    GOOD(cuArray3DCreate, &volume.resource.array,
         &(struct cuhip_array_descriptor){1, 1, 1, CUHIP_FORMAT_F32, 1, 0});
    GOOD(cuTexObjectCreate, &object, &volume, &modes, NULL);
    REPORTS(pgpu_mock_verify_use(mock), "the address mode of axis 0");
    GOOD(cuTexObjectDestroy, object);
    modes.filter = CUHIP_FILTER_LINEAR;
    MISUSE(RAW(cuTexObjectCreate, &object, &volume, &modes, NULL), "no linear filter in 3D");
    GOOD(cuArrayDestroy, volume.resource.array);

    cuhip_module module;
    cuhip_function function;
    GOOD(cuModuleLoadData, &module, "mock image for gfx90a\nextern \"C\" __global__ void k() {}");
    GOOD(cuModuleGetFunction, &function, module, "k");
    MISUSE(RAW(cuLaunchKernel, function, 1 << 22, 1, 1, 1024, 1, 1, 0, raw_stream, NULL, NULL),
           "do not fit 32 bits");
    GOOD(cuModuleUnload, module);
    end(memory);
}

ON(OPENCL, opencl_misuse_names_the_call_that_made_the_object)
{
    cl_platform_id platform;
    cl_device_id id;
    cl_context contexts[2];
    cl_command_queue queue;
    cl_mem own;
    cl_mem foreign;
    char host[12] = "";
    GOOD(clGetPlatformIDs, 1, &platform, NULL);
    GOOD(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, 1, &id, NULL);
    for (size_t i = 0; i < 2; i++)
        GOOD(clCreateContext, &contexts[i], NULL, 1, &id, NULL, NULL);
    GOOD(clCreateCommandQueue, &queue, contexts[0], id, 0);
    GOOD(clCreateBuffer, &own, contexts[0], 0, 12, NULL);
    GOOD(clCreateBuffer, &foreign, contexts[1], 0, 16, NULL);
    MISUSE(RAW(clEnqueueWriteBuffer, queue, own, 1, 1, 12, host, 0, NULL, NULL), "12) -> memory1");
    MISUSE(RAW(clEnqueueWriteBuffer, queue, foreign, 1, 0, 12, host, 0, NULL, NULL), "context",
           "16) -> memory2");
    GOOD(clReleaseMemObject, own);
    MISUSE(RAW(clReleaseMemObject, own), "12) -> memory1");
    GOOD(clReleaseMemObject, foreign);
    GOOD(clReleaseCommandQueue, queue);
    for (size_t i = 0; i < 2; i++)
        GOOD(clReleaseContext, contexts[i]);
}
