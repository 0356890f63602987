/* Textures that are written, layered or in place; tensor maps; and views at any offset. */
#include "fixture.h"

#define FLAGS(...) (&PGPU_TEXTURE_OPTIONS(.flags = (__VA_ARGS__)))
#define ONE_THREAD .grid = {1}, .block = {1}

static pgpu_status create(pgpu_array texels, uint32_t flags)
{
    pgpu_texture_release(texture);
    return pgpu_texture_create(device, &texels, FLAGS(flags), NULL, &texture);
}

static void add_one(const pgpu_mock_launch *run, void *user)
{
    (void)user;
    ((float *)run->arguments[0])[1] += 1;
}

static void compile_adder(const char *path, const char *text, const char *parameters)
{
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .body = add_one, .parameters = parameters));
    OK(compile_source(path, text));
}

ON(ALL | MI300, a_body_writes_a_surface_and_a_benchmark_restores_it)
{
    float texels[2] = {1, 2};
    const pgpu_array array = pgpu_array_2d(texels, PGPU_F32, 1, 2);
    compile_adder("k.pgpu", "PGPU_KERNEL void k(PGPU_SURFACE_PARAMETER_2D(image)) {}",
                  "PGPU_SURFACE_PARAMETER_2D(image)");
    OK(create(array, PGPU_TEXTURE_WRITABLE));
    OK(READY(pgpu_argument_surface(texture)));
    OK(LAUNCH(ONE_THREAD));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_benchmark(launch,
                      &PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_RESTORE, .iterations = 5),
                      &timing));
    OK(pgpu_texture_read(texture, &array, NULL));
    assert_true(texels[0] == 1 && texels[1] == 4);
}

/* Never make this file again: it stands for those that users have. */
ON(CUHIP, a_bundle_of_format_4_opens)
{
    OK(pgpu_bundle_open("tests/formats/4.bundle", &bundle));
    OK(pgpu_bundle_load(bundle, device, &program));
    assert_int_equal(totals->compiles, 0);
    OK(pgpu_program_get_kernel(program, "k", &kernel));
    OK(create(pgpu_array_2d(NULL, PGPU_F32, 1, 2), PGPU_TEXTURE_WRITABLE));
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_kernel_run(kernel, PGPU_ARGUMENTS(pgpu_argument_texture(texture)),
                            &PGPU_LAUNCH_OPTIONS(ONE_THREAD)),
            "its parameter is 2D surface");
}

ON(ALL, a_dispatcher_takes_a_surface)
{
    float texels[2] = {7, 7};
    pgpu_mock_define_kernel(mock,
                            &PGPU_MOCK_KERNEL(.name = "k", .body = add_one,
                                              .parameters = "PGPU_SURFACE_PARAMETER_1D(image)"));
    OK(pgpu_dispatcher_create(
        device,
        &PGPU_DISPATCHER_OPTIONS(
                .compile = &PGPU_COMPILE_OPTIONS(
                        .source = {.path = "k.pgpu",
                                   .text =
                                       "PGPU_KERNEL void k(PGPU_SURFACE_PARAMETER_1D(image)) {}"},
                        .kernels = PGPU_LIST("k"))),
        &dispatcher));
    OK(create(pgpu_array_1d(NULL, PGPU_F32, 2), PGPU_TEXTURE_WRITABLE));
    for (int i = 0; i < 2; i++)
        OK(pgpu_dispatcher_call(dispatcher, PGPU_ARGUMENTS(pgpu_argument_surface(texture)),
                                &PGPU_LAUNCH_OPTIONS(ONE_THREAD), NULL));
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_dispatcher_call(dispatcher, PGPU_ARGUMENTS(pgpu_argument_texture(texture)),
                                 &PGPU_LAUNCH_OPTIONS(ONE_THREAD), NULL),
            "as a surface");
    OK(pgpu_texture_read(texture, (pgpu_array[]){pgpu_array_1d(texels, PGPU_F32, 2)}, NULL));
    assert_true(texels[0] == 0 && texels[1] == 2);
}

ON(H100, the_mock_tells_a_texture_object_from_a_surface_object)
{
    void *surface;
    compile_kernel("cudaSurfaceObject_t image");
    pgpu_mock_forget(mock);
    OK(create(pgpu_array_2d(NULL, PGPU_U8, 3, 2), PGPU_TEXTURE_WRITABLE | PGPU_TEXTURE_LAYERED));
    pgpu_assert_calls_include(mock, "cuArray3DCreate(size=2x0x3, format=u8, channels=1, layered, "
                                    "surface) -> $array\ncuSurfObjectCreate($array) -> *");
    OK(pgpu_texture_get_native(texture, NULL, NULL, &surface));
    assert_non_null(surface);
    OK(pgpu_kernel_run(kernel, PGPU_ARGUMENTS(pgpu_argument_surface(texture)),
                       &PGPU_LAUNCH_OPTIONS(ONE_THREAD)));
    OK(pgpu_kernel_run(kernel, PGPU_ARGUMENTS(pgpu_argument_texture(texture)),
                       &PGPU_LAUNCH_OPTIONS(ONE_THREAD)));
    REPORTS(pgpu_mock_verify(mock), "no surface", "is the texture");
    pgpu_mock_forget(mock);
}

ON(ALL, layers_and_texels_in_place_reach_a_body_and_come_back)
{
    float texels[4] = {1, 2, 3, 4};
    const bool opencl = profile == PGPU_MOCK_OPENCL_GPU;
    const char *object = pick("cudaTextureObject_t t", "hipTextureObject_t t", "image1d_array_t t");
    compile_adder(opencl ? "k.cl" : "k.cu",
                  opencl ? "kernel void k(image1d_array_t t) {}" : "__global__ void k() {}",
                  object);
    OK(create(pgpu_array_2d(texels, PGPU_F32, 2, 2), PGPU_TEXTURE_LAYERED));
    OK(pgpu_kernel_run(kernel, PGPU_ARGUMENTS(pgpu_argument_texture(texture)),
                       &PGPU_LAUNCH_OPTIONS(ONE_THREAD)));
    pgpu_array array = pgpu_array_2d(NULL, PGPU_F32, 2, 2);
    OK(pgpu_buffer_create(device, 512 + sizeof texels, &buffer));
    array.buffer = buffer;
    array.offset = 512;
    OK(pgpu_texture_read(texture, &array, NULL));
    OK(pgpu_texture_write(texture, &array, NULL));

    array.dimensions = 1;
    array.shape[0] = 4;
    OK(create(array, PGPU_TEXTURE_IN_PLACE));
    if (opencl) {
        REFUSED(PGPU_BAD_ARGUMENT,
                pgpu_kernel_run(kernel, PGPU_ARGUMENTS(pgpu_argument_texture(texture)),
                                &PGPU_LAUNCH_OPTIONS(ONE_THREAD)),
                "in-place 1D", "layered 1D");
        compile_adder("k.cl", "kernel void k(image1d_buffer_t t) {}", "image1d_buffer_t t");
    }
    OK(pgpu_kernel_run(kernel, PGPU_ARGUMENTS(pgpu_argument_texture(texture)),
                       &PGPU_LAUNCH_OPTIONS(ONE_THREAD)));
    OK(pgpu_buffer_download(buffer, 512, texels, sizeof texels, NULL));
    assert_memory_equal(texels, ((float[]){1, 4, 3, 4}), sizeof texels);
}

ON(ALL, a_kind_of_texture_that_cannot_be_is_refused_by_name)
{
    float texel = 0;
    pgpu_array line = pgpu_array_1d(&texel, PGPU_F32, 1);
    REFUSED(PGPU_BAD_ARGUMENT, create(line, PGPU_TEXTURE_LAYERED), "an axis of layers");
    REFUSED(PGPU_BAD_ARGUMENT, create(line, PGPU_TEXTURE_IN_PLACE), "in a buffer");
    REFUSED(PGPU_BAD_ARGUMENT, create(pgpu_array_1d(NULL, PGPU_F32, 1), 0), "NULL");
    REFUSED(PGPU_BAD_ARGUMENT, create(pgpu_array_2d(&texel, PGPU_F32, 0, 1), PGPU_TEXTURE_LAYERED),
            "no layers");
    REFUSED(PGPU_RESOURCE_LIMIT,
            create(pgpu_array_3d(&texel, PGPU_F32, 9000, 1, 1), PGPU_TEXTURE_LAYERED),
            "count of layers is 9000");
    REFUSED(PGPU_RESOURCE_LIMIT, create(pgpu_array_1d(NULL, PGPU_U8, 40000), PGPU_TEXTURE_WRITABLE),
            "writable 1D", "40000");
    OK(create(line, 0));
    line.flags = PGPU_ARRAY_READ_ONLY;
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_texture_read(texture, &line, NULL), "read-only");

    OK(pgpu_buffer_create(device, 8, &buffer));
    line = pgpu_argument_buffer(buffer, PGPU_F32).array;
    REFUSED(PGPU_UNSUPPORTED,
            create(line, PGPU_TEXTURE_IN_PLACE | PGPU_TEXTURE_NORMALIZED_COORDINATES), "in-place",
            "normalized");
    const pgpu_status status = create(line, PGPU_TEXTURE_IN_PLACE | PGPU_TEXTURE_WRITABLE);
    if (profile == PGPU_MOCK_OPENCL_GPU)
        OK(status);
    else
        REFUSED(PGPU_UNSUPPORTED, status, "no writable in-place textures");
    line.offset = 4;
    line.shape[0] = 1;
    REFUSED(PGPU_UNSUPPORTED, create(line, PGPU_TEXTURE_IN_PLACE), "byte 4",
            pick("512", "256", "128"));
}

ON(OPENCL, an_image_that_is_read_and_written_needs_a_format_for_that)
{
    pgpu_array texels = pgpu_array_2d((float[4]){0}, PGPU_F32, 1, 1);
    REMAKE(.driver_version = 200);
    OK(open_device());
    OK(compile_source("k.cl", "kernel void k(read_write image2d_t image) {}"));
    texels.lanes = 4;
    OK(create(texels, PGPU_TEXTURE_WRITABLE));
    OK(READY(pgpu_argument_surface(texture)));
    OK(LAUNCH(ONE_THREAD));
    texels.lanes = 2;
    OK(create(texels, PGPU_TEXTURE_WRITABLE));
    OK(READY(pgpu_argument_surface(texture)));
    REFUSED(PGPU_UNSUPPORTED, LAUNCH(ONE_THREAD), "no read_write 2D texture of 2 channels");
}

ON(OPENCL, an_image_is_not_made_of_managed_memory)
{
    pgpu_array line = pgpu_array_1d(NULL, PGPU_F32, 4);
    REMAKE(.driver_version = 200);
    OK(open_device());
    OK(pgpu_buffer_create_managed(device, 16, &buffer, &(void *){NULL}));
    line.buffer = buffer;
    REFUSED(PGPU_UNSUPPORTED, create(line, PGPU_TEXTURE_IN_PLACE), "managed memory");
}

ON(OPENCL, a_constant_in_a_buffer_that_is_given_whole_is_copied)
{
    PGPU_SCOPED(pgpu_buffer, odd);
    PGPU_SCOPED(pgpu_buffer, table);
    OK(compile_source("k.pgpu",
                      "PGPU_KERNEL void k(PGPU_GLOBAL float *y, PGPU_IN_CONSTANT float *c) {}"));
    OK(pgpu_buffer_create(device, 256, &buffer));
    OK(pgpu_buffer_view(buffer, 4, 8, &odd));
    OK(pgpu_buffer_view(buffer, 128, 8, &table));
    OK(READY(pgpu_argument_buffer(odd, PGPU_F32), pgpu_argument_buffer(table, PGPU_F32)));
    OK(LAUNCH(ONE_THREAD));
    OK(pgpu_launch_run(launch, NULL));
    pgpu_assert_calls_include(mock, "clSetKernelArg(*, 1, *&$copy)\n"
                                    "clEnqueueCopyBuffer(*, $copy, 128, 0, 8*\n"
                                    "clEnqueueNDRangeKernel(*");
}

ON(MI250, hip_copies_the_layers_of_a_line_as_its_height)
{
    OK(create(pgpu_array_2d((float[6]){0}, PGPU_F32, 3, 2), PGPU_TEXTURE_LAYERED));
    pgpu_assert_calls_include(mock, "hipDrvMemcpy3DAsync(*, size=8x3x1, *)");
}

ON(MI250 | MI300, what_rocm_cannot_do_with_layers_is_named)
{
    const pgpu_array planes = pgpu_array_3d(&(float){0}, PGPU_F32, 1, 1, 1);
    const bool has_units = profile == PGPU_MOCK_MI250;
    REFUSED(PGPU_UNSUPPORTED, create(planes, PGPU_TEXTURE_LAYERED | PGPU_TEXTURE_WRITABLE),
            has_units ? "no writable layered" : "texture units");
    REFUSED(PGPU_UNSUPPORTED,
            pgpu_texture_create(
                device, &planes,
                &PGPU_TEXTURE_OPTIONS(.flags = PGPU_TEXTURE_LAYERED, .filter = PGPU_FILTER_LINEAR),
                NULL, &texture),
            has_units ? "a linear filter on layers" : "texture units");
}

static pgpu_array matrix(uint64_t height, uint64_t width)
{
    pgpu_array array = pgpu_array_2d(NULL, PGPU_F32, height, width);
    array.buffer = buffer;
    return array;
}

#define MAP(array, swizzle, ...) \
    READY(pgpu_argument_tensor_map((pgpu_array[]){array}, (uint32_t[8]){__VA_ARGS__}, swizzle))

ON(H100, a_tensor_map_is_encoded_with_its_fastest_axis_first)
{
    float values[3][16] = {{0, 5}};
    compile_adder("k.cu", "__global__ void k(const __grid_constant__ CUtensorMap map) {}",
                  "const __grid_constant__ CUtensorMap map");
    OK(pgpu_buffer_create(device, sizeof values, &buffer));
    OK(pgpu_buffer_upload(buffer, 0, values, sizeof values, NULL));
    pgpu_mock_forget(mock);
    OK(MAP(matrix(3, 16), 128, 2, 8));
    pgpu_assert_calls(mock,
                      "cuTensorMapEncodeTiled(7, memory1, shape=16x3, strides=64, tile=8x2, 3)");
    OK(LAUNCH(ONE_THREAD));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_dispatcher_create(
        device,
        &PGPU_DISPATCHER_OPTIONS(
                .compile = &PGPU_COMPILE_OPTIONS(
                        .source = {.path = "k.cu", .text = "__global__ void k(CUtensorMap map) {}"},
                        .kernels = PGPU_LIST("k"))),
        &dispatcher));
    OK(pgpu_dispatcher_call(dispatcher,
                            PGPU_ARGUMENTS(pgpu_argument_tensor_map((pgpu_array[]){matrix(3, 16)},
                                                                    (uint32_t[]){1, 4}, 0)),
                            &PGPU_LAUNCH_OPTIONS(ONE_THREAD), NULL));
    OK(pgpu_buffer_download(buffer, 0, values, sizeof values, NULL));
    assert_true(values[0][1] == 7);
    compile_kernel("const CUtensorMap *map");
    pgpu_mock_forget(mock);
    OK(LAUNCH(ONE_THREAD));
    OK(pgpu_launch_run(launch, NULL));
    pgpu_assert_calls_include(
        mock, "cuMemAlloc(128) -> $copy\ncuMemcpyHtoDAsync($copy, *)\ncuLaunchKernel(*, &$copy)");
    compile_kernel("float *p");
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(ONE_THREAD), "is a tensor map", "f32 pointer");
}

ON(H100, what_is_wrong_with_a_tensor_map_is_named)
{
    OK(pgpu_buffer_create(device, 1024, &buffer));
    pgpu_array array = matrix(2, 16);
    REFUSED(PGPU_BAD_ARGUMENT, READY(pgpu_argument_tensor_map(NULL, NULL, 0)), "index 0",
            "in a buffer");
    REFUSED(PGPU_BAD_ARGUMENT, MAP(matrix(2, 5), 0, 1, 4), "axis 0", "stride of 20 bytes");
    REFUSED(PGPU_BAD_ARGUMENT, MAP(matrix(0, 4), 0, 1, 4), "axis 0 has 0 elements");
    REFUSED(PGPU_BAD_ARGUMENT, MAP(matrix(17, 16), 0, 1, 4), "do not fit a buffer of 1024");
    REFUSED(PGPU_BAD_ARGUMENT, MAP(array, 0, 65537, 4), "axis 0", "1 to 256");
    REFUSED(PGPU_BAD_ARGUMENT, MAP(array, 0, 1, 3), "12 bytes");
    REFUSED(PGPU_BAD_ARGUMENT, MAP(array, 32, 1, 16), "64 bytes, over the swizzle's 32");
    REFUSED(PGPU_BAD_ARGUMENT, MAP(array, 16, 1, 4), "0, 32, 64 or 128");
    array.offset = 4;
    REFUSED(PGPU_BAD_ARGUMENT, MAP(array, 0, 1, 4), "start at a multiple of 16");
    array.flags = PGPU_ARRAY_STRIDED;
    array.strides[1] = 8;
    REFUSED(PGPU_BAD_ARGUMENT, MAP(array, 0, 1, 4), "last axis must be dense");
    array.lanes = 2;
    REFUSED(PGPU_UNSUPPORTED, MAP(array, 0, 1, 4), "no vectors");
    array.dimensions = 6;
    REFUSED(PGPU_BAD_ARGUMENT, MAP(array, 0, 1, 4), "not 6");
}

ON(OLD_CUDA | MI250 | OPENCL, a_device_without_tensor_maps_says_so)
{
    OK(pgpu_buffer_create(device, 16, &buffer));
    REFUSED(PGPU_UNSUPPORTED, MAP(matrix(1, 4), 0, 1, 4), "no tensor maps");
}

ON(OPENCL, a_view_at_any_offset_costs_one_more_compile_and_only_a_portable_kernel_takes_it)
{
    float values[8] = {0};
    compile_adder("k.pgpu", "PGPU_KERNEL void k(PGPU_GLOBAL float *y) {}", "__global float *y");
    OK(pgpu_buffer_create(device, sizeof values, &buffer));
    OK(pgpu_buffer_upload(buffer, 0, values, sizeof values, NULL));
    pgpu_argument view = pgpu_argument_buffer(buffer, PGPU_F32);
    view.array.shape[0] = 2;
    OK(READY(view));
    OK(LAUNCH(ONE_THREAD));
    for (uint64_t i = 0; i < 3; i++) {
        const uint64_t compiles = totals->compiles;
        view.array.offset = 2 * i * sizeof(float);
        OK(pgpu_argument_list_replace(list, 0, &view, NULL));
        OK(pgpu_launch_run(launch, NULL));
        assert_int_equal(totals->compiles > compiles, i == 1);
    }
    OK(pgpu_buffer_download(buffer, 0, values, sizeof values, NULL));
    assert_memory_equal(values, ((float[]){0, 1, 0, 1, 0, 1, 0, 0}), sizeof values);
    OK(compile_source("k.cl", "kernel void k(global float *y) {}"));
    REFUSED(PGPU_UNSUPPORTED, LAUNCH(ONE_THREAD), "index 0", "byte 16", "alignment of 128",
            "portable");
}

ON(OPENCL, opencl_2_has_managed_memory_and_priorities)
{
    float *data;
    REMAKE(.driver_version = 200);
    OK(open_device());
    compile_adder("k.pgpu", "PGPU_KERNEL void k(PGPU_GLOBAL float *y) {}", "__global float *y");
    pgpu_mock_forget(mock);
    OK(pgpu_stream_create_with_priority(device, -3, &stream));
    pgpu_assert_calls(mock, "clCreateCommandQueueWithProperties(*, flags=2, priority=4) -> *");
    OK(pgpu_buffer_create_managed(device, 256, &buffer, (void **)&data));
    data[33] = 6;
    pgpu_argument part = pgpu_argument_buffer(buffer, PGPU_F32);
    part.array.offset = 128;
    part.array.shape[0] = 2;
    OK(pgpu_kernel_run(kernel, &part, 1, &PGPU_LAUNCH_OPTIONS(ONE_THREAD)));
    assert_true(data[33] == 7);
    OK(pgpu_kernel_enqueue(kernel, &part, 1, &PGPU_LAUNCH_OPTIONS(ONE_THREAD), stream));
}
