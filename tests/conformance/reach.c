/* What only some devices have. Each feature works, or is refused by name. */
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "conformance.h"

#define OPTIONS(...) (&GEOMETRY(__VA_ARGS__))

static pgpu_kernel *kernel_of(const char *path, const char *text)
{
    pgpu_kernel *kernel;
    OK(pgpu_compile_kernel(device, &PGPU_COMPILE_OPTIONS(.source = {.path = path, .text = text}),
                           &kernel));
    return kernel;
}

#define IDLE "PGPU_KERNEL void k(PGPU_GLOBAL int *y) { *y = 7; }"

/* Each block reads what its neighbour wrote. Only CUDA's compilers have cooperative_groups.h. */
static const char *neighbours(void)
{
    if (strcmp(info->backend, "cuda") == 0)
        return "#include <cooperative_groups.h>\n"
               "__global__ void k(int *y, int *z) { y[blockIdx.x] += blockIdx.x + 1;\n"
               "cooperative_groups::this_grid().sync(); z[blockIdx.x] = y[(blockIdx.x + 1) % "
               "gridDim.x]; }";
    return "__device__ unsigned arrived; __global__ void k(volatile int *y, int *z) {\n"
           "y[blockIdx.x] += blockIdx.x + 1; __threadfence();\n"
           "unsigned goal = (atomicAdd(&arrived, 1) / gridDim.x + 1) * gridDim.x;\n"
           "for (int i = 0; i < 1 << 20 && atomicAdd(&arrived, 0) < goal; i++) {}\n"
           "z[blockIdx.x] = y[(blockIdx.x + 1) % gridDim.x]; }";
}

static pgpu_status run_launch(void *launch, pgpu_stream *stream)
{
    return pgpu_launch_run(launch, stream);
}

TEST(a_cooperative_grid_fills_the_device_and_no_more)
{
    int y[1];
    pgpu_kernel *kernel =
        has(PGPU_FEATURE_COOPERATIVE) ? kernel_of("k.cu", neighbours()) : kernel_of("k.pgpu", IDLE);
    pgpu_launch_options options =
        GEOMETRY(.grid = {1}, .block = {1}, .flags = PGPU_LAUNCH_COOPERATIVE);
    if (!has(PGPU_FEATURE_COOPERATIVE)) {
        REFUSED(PGPU_UNSUPPORTED,
                pgpu_kernel_run(kernel, PGPU_ARGUMENTS(OUT(PGPU_I32, y)), &options),
                "no cooperative launches");
        pgpu_kernel_release(kernel);
        return;
    }
    int64_t blocks;
    pgpu_launch *launch;
    pgpu_sequence *sequence;
    pgpu_timing *timing;
    OK(pgpu_kernel_resident_blocks(kernel, &options, &blocks));
    assert_true(blocks >= info->compute_units);
    int *values = calloc(2 * (size_t)blocks, sizeof *values);
    const pgpu_argument arguments[] = {
        pgpu_argument_out(values, PGPU_I32, (uint64_t)blocks),
        pgpu_argument_out(values + blocks, PGPU_I32, (uint64_t)blocks)};
    options.grid[0] = (uint64_t)blocks + 1;
    REFUSED(PGPU_RESOURCE_LIMIT, pgpu_kernel_run(kernel, arguments, 2, &options),
            "can run at once");
    options.grid[0]--;
    OK(pgpu_launch_ready(pgpu_kernel_get_program(kernel), "k", arguments, 2, &options, &launch));
    OK(pgpu_benchmark(launch, NULL, &timing));
    OK(pgpu_sequence_record(device, run_launch, launch, &sequence));
    OK(pgpu_sequence_run(sequence, NULL));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(pgpu_launch_get_list(launch), NULL));
    for (int64_t i = 0; i < blocks; i++)
        assert_int_equal(values[blocks + i], 3 * ((i + 1) % blocks + 1));
    pgpu_timing_release(timing);
    pgpu_sequence_release(sequence);
    pgpu_launch_release(launch);
    pgpu_kernel_release(kernel);
    free(values);
}

#define ROTATE(attribute)                                                                     \
    "#include <cooperative_groups.h>\n__global__ void " attribute " k(int *y) {\n"            \
    "auto all = cooperative_groups::this_cluster(); __shared__ int own; own = blockIdx.x; "   \
    "all.sync();\n"                                                                           \
    "y[blockIdx.x] = *all.map_shared_rank(&own, (all.block_rank() + 1) % all.num_blocks()); " \
    "all.sync(); }"

TEST(blocks_of_a_cluster_read_each_others_shared_memory)
{
    int y[32];
    int64_t blocks;
    pgpu_program *program = has(PGPU_FEATURE_CLUSTERS) ? compile_text("k.cu", ROTATE(""))
                                                       : compile_text("k.pgpu", IDLE);
    OK(RUN(program, "k", (.grid = {1}, .block = {1}, .cluster = {1}), OUT(PGPU_I32, y)));
    const pgpu_status status =
        RUN(program, "k", (.grid = {6}, .block = {1}, .cluster = {3}), OUT(PGPU_I32, y));
    if (!has(PGPU_FEATURE_CLUSTERS)) {
        REFUSED(PGPU_UNSUPPORTED, status, "no clusters");
        pgpu_program_release(program);
        return;
    }
    OK(status);
    assert_values(y, 1, 2, 0, 4, 5, 3);
    OK(RUN(program, "k", (.grid = {32}, .block = {1}, .cluster = {16}), OUT(PGPU_I32, y)));
    assert_values(y + 14, 15, 0, 17);
    REFUSED(PGPU_RESOURCE_LIMIT,
            RUN(program, "k", (.grid = {32}, .block = {1}, .cluster = {32}), OUT(PGPU_I32, y)),
            "a cluster of 32");
    pgpu_program_release(program);

    pgpu_kernel *kernel = kernel_of("k.cu", ROTATE("__cluster_dims__(2, 1, 1)"));
    program = pgpu_kernel_get_program(kernel);
    OK(RUN(program, "k", (.grid = {4}, .block = {1}, .flags = PGPU_LAUNCH_COOPERATIVE),
           OUT(PGPU_I32, y)));
    assert_values(y, 1, 0, 3, 2);
    REFUSED(PGPU_BAD_ARGUMENT, RUN(program, "k", (.grid = {3}, .block = {1}), OUT(PGPU_I32, y)),
            "3 blocks", "cluster's 2");
    OK(pgpu_kernel_resident_blocks(kernel, OPTIONS(.block = {1024}), &blocks));
    assert_in_range(blocks, info->compute_units, 2 * info->compute_units);
    pgpu_kernel_release(kernel);
}

TEST(a_grid_counts_blocks_though_the_kernel_has_its_block_size)
{
    int y[1];
    PGPU_SCOPED(pgpu_buffer, buffer);
    PGPU_SCOPED(pgpu_launch, launch);
    PGPU_SCOPED(pgpu_sequence, sequence);
    if (!has(PGPU_FEATURE_CLUSTERS) || has(PGPU_FEATURE_SIMULATED))
        skip();
    pgpu_program *program = compile_text(
        "k.cu",
        "__global__ void __block_size__((64, 1, 1), (2, 1, 1)) k(int *y) { *y = gridDim.x; }");
    REFUSED(PGPU_RESOURCE_LIMIT, RUN(program, "k", (.grid = {4}, .block = {1}), OUT(PGPU_I32, y)),
            "requires 64");
    OK(RUN(program, "k", (.grid = {6}, .block = {64}), OUT(PGPU_I32, y)));
    assert_values(y, 6);
    OK(pgpu_launch_ready(program, "k", PGPU_ARGUMENTS(OUT(PGPU_I32, y)),
                         OPTIONS(.grid = {4}, .block = {64}), &launch));
    OK(pgpu_buffer_create(device, sizeof y, &buffer));
    OK(pgpu_sequence_record(device, run_launch, launch, &sequence));
    const pgpu_argument argument = pgpu_argument_buffer(buffer, PGPU_I32);
    for (int i = 0; i < 2; i++)
        OK(pgpu_sequence_replace(sequence, 0, 0, &argument));
    OK(pgpu_sequence_run(sequence, NULL));
    OK(pgpu_buffer_download(buffer, 0, y, sizeof y, NULL));
    assert_values(y, 4);
    pgpu_program_release(program);
}

TEST(a_source_that_asks_gets_its_architectures_own_features)
{
    int y[1];
    if (strcmp(info->architecture, "sm_90") != 0 || has(PGPU_FEATURE_SIMULATED))
        skip();
    pgpu_program *program = compile_text(
        "k.cu",
        "__global__ void k(int *y) {\n#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n*y = 1;\n#endif\n}");
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, y)));
    assert_values(y, 1);
    pgpu_program_release(program);
}

TEST(a_tensor_map_loads_tiles_of_a_strided_array)
{
    int values[6][16];
    int out[40];
    pgpu_argument_list *list;
    pgpu_array array = pgpu_array_2d(NULL, PGPU_I32, 5, 10);
    for (int i = 0; i < 6 * 16; i++)
        values[i / 16][i % 16] = i;
    array.flags = PGPU_ARRAY_STRIDED;
    array.offset = sizeof values[0];
    array.strides[0] = sizeof values[0];
    array.strides[1] = sizeof(int);
    OK(pgpu_buffer_create(device, sizeof values, &array.buffer));
    OK(pgpu_buffer_upload(array.buffer, 0, values, sizeof values, NULL));
    const pgpu_argument maps[] = {pgpu_argument_tensor_map(&array, (uint32_t[]){2, 4}, 0),
                                  pgpu_argument_tensor_map(&array, (uint32_t[]){5, 8}, 32)};
    if (has(PGPU_FEATURE_TENSOR_MAPS)) {
        pgpu_program *program = compile_file("tiles", "cu", NULL);
#define LOAD(kernel, map, count, x, y)                                                  \
    RUN(program, kernel, ONE_THREAD, map, OUT(PGPU_I32, out), pgpu_argument_i32(count), \
        pgpu_argument_i32(x), pgpu_argument_i32(y))
        OK(LOAD("by_value", maps[0], 8, 8, 3));
        assert_values(out, 72, 73, 0, 0, 88, 89, 0, 0);
        /* From byte 128 on, the halves of each 32 bytes change places. */
        OK(LOAD("by_pointer", maps[1], 40, 0, 0));
        assert_values(out + 28, 68, 69, 70, 71, 84, 85, 86, 87, 80);
        pgpu_program_release(program);
    } else {
        REFUSED(PGPU_UNSUPPORTED, pgpu_ready_argument_list(device, maps, 1, &list),
                "no tensor maps");
    }
    pgpu_buffer_release(array.buffer);
}

TEST(the_suggested_block_can_be_launched)
{
    uint64_t threads;
    int y[96];
    need(!has_quirk(TELLS_NO_ATTRIBUTES), "a driver that tells of attributes");
    pgpu_kernel *kernel = kernel_of("k.pgpu", "PGPU_KERNEL PGPU_MAX_THREADS(96) void k(PGPU_GLOBAL "
                                              "int *y) { y[pgpu_global_index(0)] = 7; }");
    OK(pgpu_kernel_suggest_block(kernel, 0, &threads));
    assert_in_range(threads, 32, 96);
    OK(pgpu_kernel_run(kernel, PGPU_ARGUMENTS(OUT(PGPU_I32, y)),
                       OPTIONS(.grid = {1}, .block = {threads})));
    assert_int_equal(y[threads - 1], 7);
    pgpu_kernel_release(kernel);
}

TEST(a_variable_is_read_after_the_runs_on_every_stream)
{
    int counts[3] = {0};
    if (on_opencl) {
        REFUSED(PGPU_UNSUPPORTED, pgpu_program_read_variable(native, "counts", counts, 4, NULL),
                "'counts'");
        return;
    }
    pgpu_stream *stream;
    pgpu_kernel *kernel = kernel_of("k.cu", "namespace n { __device__ int counts[2] = {5, 6}; } "
                                            "__global__ void k() { atomicAdd(n::counts + 1, 1); }");
    pgpu_program *program = pgpu_kernel_get_program(kernel);
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_kernel_enqueue(kernel, NULL, 0, OPTIONS(.grid = {10}, .block = {10}), stream));
    OK(pgpu_program_read_variable(program, "n::counts", counts, 8, NULL));
    assert_values(counts, 5, 106, 0);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_program_read_variable(program, "n::counts", counts, 12, NULL),
            "holds 8");
    REFUSED(PGPU_NOT_FOUND, pgpu_program_read_variable(program, "absent", counts, 4, NULL),
            "'absent'");
    pgpu_stream_release(stream);
    pgpu_kernel_release(kernel);
}

TEST(free_bytes_are_a_part_of_the_whole)
{
    int64_t bytes;
    OK(pgpu_device_free_bytes(device, &bytes));
    if (on_opencl)
        assert_int_equal(bytes, PGPU_UNKNOWN);
    else
        assert_in_range(bytes, 1, info->memory_bytes);
}

TEST(managed_memory_is_shared_with_the_host)
{
    pgpu_buffer *buffer;
    void *data;
    const pgpu_status status = pgpu_buffer_create_managed(device, 12, &buffer, &data);
    if (!has(PGPU_FEATURE_MANAGED)) {
        REFUSED(PGPU_UNSUPPORTED, status, "no managed memory");
        return;
    }
    OK(status);
    int *values = data;
    int last;
    memcpy(values, (int[]){1, 2, 3}, 12);
    pgpu_program *program = compile_text(
        "k.pgpu", "PGPU_KERNEL void k(PGPU_GLOBAL int *y) { y[pgpu_thread_index(0)] *= 10; }");
    OK(RUN(program, "k", (.grid = {1}, .block = {3}), pgpu_argument_buffer(buffer, PGPU_I32)));
    assert_values(values, 10, 20, 30);
    OK(pgpu_buffer_download(buffer, 8, &last, 4, NULL));
    assert_int_equal(last, 30);
    pgpu_program_release(program);
    pgpu_buffer_release(buffer);
}

static void add_one(void *user)
{
    ++*(int *)user;
}

TEST(a_callback_runs_between_the_work_around_it)
{
    static const int priorities[] = {0, 1, -1, INT_MAX, INT_MIN};
    for (size_t i = 0; i < COUNT(priorities); i++) {
        pgpu_stream *stream;
        pgpu_buffer *buffer;
        pgpu_host_buffer *host;
        int value = 41;
        const pgpu_status status = pgpu_stream_create_with_priority(device, priorities[i], &stream);
        if (i > 0 && !has(PGPU_FEATURE_PRIORITIES)) {
            REFUSED(PGPU_UNSUPPORTED, status, "no stream priorities");
            continue;
        }
        OK(status);
        OK(pgpu_buffer_create(device, 4, &buffer));
        OK(pgpu_host_buffer_create(device, 4, &host));
        OK(pgpu_buffer_fill(buffer, 0, 4, &value, 4, stream));
        OK(pgpu_buffer_download_async(buffer, 0, host, 0, 4, stream));
        OK(pgpu_stream_call(stream, add_one, pgpu_host_buffer_data(host)));
        OK(pgpu_buffer_upload_async(buffer, 0, host, 0, 4, stream));
        OK(pgpu_buffer_download(buffer, 0, &value, 4, stream));
        assert_int_equal(value, 42);
        pgpu_host_buffer_release(host);
        pgpu_buffer_release(buffer);
        pgpu_stream_release(stream);
    }
}

/* Calls a function of the driver that is loaded, and takes its result for a status. */
#define DRIVER(name, types, ...) \
    assert_int_equal((__extension__(int(*) types) dlsym(driver, #name))(__VA_ARGS__), 0)

static void *open_real_driver(void)
{
    if (has(PGPU_FEATURE_SIMULATED) || strcmp(info->backend, "hip") == 0)
        skip();
    pgpu_backend_info *backend;
    OK(pgpu_backend_query(info->backend, NULL, &backend));
    void *driver = dlopen(backend->library, RTLD_NOW);
    pgpu_backend_info_release(backend);
    assert_non_null(driver);
    return driver;
}

TEST(the_driver_takes_the_native_handles)
{
    need(has_images(), "images");
    void *driver = open_real_driver();
    void *function;
    void *module;
    void *storage;
    void *sampler;
    void *found = NULL;
    pgpu_texture *texture;
    pgpu_kernel *kernel = kernel_of("k.pgpu", IDLE);
    const pgpu_array texels = pgpu_array_1d((float[5]){0}, PGPU_F32, 5);
    OK(pgpu_texture_create(device, &texels, NULL, NULL, &texture));
    OK(pgpu_kernel_get_native(kernel, &function));
    OK(pgpu_program_get_native(pgpu_kernel_get_program(kernel), &module));
    OK(pgpu_texture_get_native(texture, &storage, &sampler, NULL));
    size_t described[32] = {0};
    if (on_opencl) {
        enum {
            KERNEL_PROGRAM = 0x1194,
            IMAGE_WIDTH = 0x1114,
            SAMPLER_COUNT = 0x1150
        };
        DRIVER(clGetKernelInfo, (void *, int, size_t, void *, void *), function, KERNEL_PROGRAM, 8,
               &found, NULL);
        DRIVER(clGetSamplerInfo, (void *, int, size_t, void *, void *), sampler, SAMPLER_COUNT, 4,
               described, NULL);
        DRIVER(clGetImageInfo, (void *, int, size_t, void *, void *), storage, IMAGE_WIDTH, 8,
               described, NULL);
    } else {
        void *context;
        OK(pgpu_device_get_native(device, &context, NULL));
        DRIVER(cuCtxPushCurrent_v2, (void *), context);
        DRIVER(cuFuncGetModule, (void *, void *), &found, function);
        DRIVER(cuTexObjectGetResourceDesc, (void *, void *), described, sampler);
        assert_int_equal(described[1], (uintptr_t)storage);
        DRIVER(cuArray3DGetDescriptor_v2, (void *, void *), described, storage);
        DRIVER(cuCtxPopCurrent_v2, (void *), &context);
    }
    assert_ptr_equal(found, module);
    assert_int_equal(described[0], 5);
    pgpu_texture_release(texture);
    pgpu_kernel_release(kernel);
    dlclose(driver);
}

TEST(the_stream_of_a_green_context_runs_kernels)
{
    if (on_opencl)
        skip();
    enum {
        MULTIPROCESSORS = 1,
        DEFAULT_STREAM = 1,
        NON_BLOCKING = 1
    };
    void *driver = open_real_driver();
    if (!dlsym(driver, "cuStreamGetDevice"))
        skip();
    uint64_t whole[64] = {0};
    uint64_t part[64] = {0};
    void *description;
    void *green;
    void *handle;
    const int index = (int)info->index;
    DRIVER(cuDeviceGetDevResource, (int, void *, int), index, whole, MULTIPROCESSORS);
    DRIVER(cuDevSmResourceSplitByCount, (void *, unsigned *, void *, void *, int, int), part,
           &(unsigned){1}, whole, NULL, 0, 8);
    DRIVER(cuDevResourceGenerateDesc, (void *, void *, int), &description, part, 1);
    DRIVER(cuGreenCtxCreate, (void *, void *, int, int), &green, description, index,
           DEFAULT_STREAM);
    DRIVER(cuGreenCtxStreamCreate, (void *, void *, int, int), &handle, green, NON_BLOCKING, 0);

    pgpu_stream *stream;
    pgpu_launch *launch;
    pgpu_timing *timing;
    int used[256];
    int count = 0;
    pgpu_program *program =
        compile_text("k.cu", "__global__ void k(int *y) { unsigned i; asm(\"mov.u32 %0, %%smid;\" "
                             ": \"=r\"(i)); y[i] = 1; }");
    OK(pgpu_stream_adopt(device, handle, &stream));
    OK(pgpu_launch_ready(program, "k", PGPU_ARGUMENTS(OUT(PGPU_I32, used)),
                         OPTIONS(.grid = {4096}, .block = {256}), &launch));
    OK(pgpu_launch_run(launch, stream));
    OK(pgpu_stream_wait(stream, 60));
    OK(pgpu_argument_list_download(pgpu_launch_get_list(launch), stream));
    for (size_t i = 0; i < COUNT(used); i++)
        count += used[i];
    assert_in_range(count, 1, 16);
    OK(pgpu_benchmark(launch, &PGPU_BENCHMARK_OPTIONS(.stream = stream), &timing));
    pgpu_timing_release(timing);
    pgpu_launch_release(launch);
    pgpu_program_release(program);
    pgpu_stream_release(stream);
    DRIVER(cuStreamDestroy_v2, (void *), handle);
    DRIVER(cuGreenCtxDestroy, (void *), green);
    dlclose(driver);
}

int test_reach(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cooperative_grid_fills_the_device_and_no_more),
        cmocka_unit_test(blocks_of_a_cluster_read_each_others_shared_memory),
        cmocka_unit_test(a_grid_counts_blocks_though_the_kernel_has_its_block_size),
        cmocka_unit_test(a_source_that_asks_gets_its_architectures_own_features),
        cmocka_unit_test(a_tensor_map_loads_tiles_of_a_strided_array),
        cmocka_unit_test(the_suggested_block_can_be_launched),
        cmocka_unit_test(a_variable_is_read_after_the_runs_on_every_stream),
        cmocka_unit_test(free_bytes_are_a_part_of_the_whole),
        cmocka_unit_test(managed_memory_is_shared_with_the_host),
        cmocka_unit_test(a_callback_runs_between_the_work_around_it),
        cmocka_unit_test(the_driver_takes_the_native_handles),
        cmocka_unit_test(the_stream_of_a_green_context_runs_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
