/* Constants and textures. */
#include "fixture.h"

static float values[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

/* Copies the start of what `user` names to the first argument. */
static void read_named(const pgpu_mock_launch *run, void *user)
{
    memcpy(run->arguments[0], pgpu_mock_variable(mock, user), 4 * sizeof(float));
}

static void compile_reader(const char *name, const char *source)
{
    pgpu_mock_define_kernel(mock,
                            &PGPU_MOCK_KERNEL(.name = "k", .parameters = "__global float *out",
                                              .body = read_named, .user = (void *)name));
    OK(compile_source("k.pgpu", source));
}

static void assert_reads(float a, float b, float c, float d)
{
    float out[4];
    OK(READY(pgpu_argument_out(out, PGPU_F32, 4)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_memory_equal(out, ((float[]){a, b, c, d}), sizeof out);
}

#define CONSTANT_READER                 \
    "PGPU_CONSTANT(float, gains, 4);\n" \
    "PGPU_KERNEL void k(PGPU_GLOBAL float *out PGPU_USES_CONSTANT(gains)) {}"
#define TEXTURE_READER          \
    "PGPU_TEXTURE_2D(image);\n" \
    "PGPU_KERNEL void k(PGPU_GLOBAL float *out PGPU_USES_TEXTURE_2D(image)) {}"

ON(ALL, a_body_reads_the_constant_of_its_own_program)
{
    compile_reader("gains", CONSTANT_READER);
    pgpu_kernel *older = kernel;
    OK(pgpu_copy_constant_memory(program, "gains", values, 16, NULL));
    kernel = NULL;
    compile_reader("gains", CONSTANT_READER);
    OK(pgpu_copy_constant_memory(program, "gains", values + 4, 16, NULL));
    assert_reads(5, 6, 7, 8);
    pgpu_kernel_release(kernel);
    kernel = older;
    assert_reads(1, 2, 3, 4);
}

ON(ALL, a_constant_starts_as_zeros_and_takes_fewer_bytes_than_it_holds)
{
    compile_reader("gains", CONSTANT_READER);
    assert_reads(0, 0, 0, 0);
    OK(pgpu_copy_constant_memory(program, "gains", values, 12, NULL));
    OK(pgpu_copy_constant_memory(program, "gains", values + 8, 4, NULL));
    assert_reads(9, 2, 3, 0);
}

ON(ALL, a_constant_refuses_too_many_bytes_and_a_misspelt_name)
{
    compile_reader("gains", CONSTANT_READER);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_copy_constant_memory(program, "gains", values, 20, NULL),
            "20 bytes", "holds 16");
    REFUSED(PGPU_NOT_FOUND, pgpu_copy_constant_memory(program, "gain", values, 4, NULL), "'gain'");
}

ON(CUHIP, a_constant_in_a_namespace_goes_by_its_mangled_name)
{
    pgpu_mock_define_variable(mock, "gains", 48);
    OK(compile_source("k.cu",
                      "namespace audio { __constant__ Gain gains[N]; } __global__ void k() {}"));
    OK(pgpu_copy_constant_memory(program, "audio::gains", values, 48, NULL));
    pgpu_assert_calls_include(mock, "*(module1, \"_ZN5audio5gainsE\") -> global1, 48");
    const pgpu_array texels = pgpu_array_1d(values, PGPU_F32, 2);
    REFUSED(PGPU_BAD_ARGUMENT,
            pgpu_copy_texture_memory(program, "audio::gains", &texels, NULL, NULL),
            "no texture object");
}

ON(OPENCL, a_constant_parameter_is_positional_until_it_is_named)
{
    compile_kernel("__constant float *gains, int n");
    OK(READY(pgpu_argument_i32(1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "`gains`",
            "must be copied first");
    OK(pgpu_copy_constant_memory(program, "gains", values, 4, NULL));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_copy_constant_memory(program, "gains", values, sizeof values, NULL));
    OK(pgpu_launch_run(launch, NULL));
    assert_memory_equal(pgpu_mock_variable(mock, "gains"), values, sizeof values);
}

ON(ALL | MI300, a_texture_is_filled_from_the_host_or_a_buffer)
{
    pgpu_array texels = pgpu_array_2d(values, PGPU_F32, 2, 2);
    compile_reader("image", TEXTURE_READER);
    OK(pgpu_texture_create(device, &texels, NULL, NULL, &texture));
    REFUSED(PGPU_NOT_FOUND, pgpu_program_bind_texture(program, "imag", texture, NULL), "'imag'");
    OK(pgpu_program_bind_texture(program, "image", texture, NULL));
    assert_reads(1, 2, 3, 4);

    OK(pgpu_buffer_create(device, sizeof values, &buffer));
    OK(pgpu_buffer_upload(buffer, 0, values, sizeof values, NULL));
    texels = (pgpu_array){
        .buffer = buffer, .offset = 20, .type = PGPU_F32, .dimensions = 2, .shape = {2, 2}};
    OK(pgpu_texture_write(texture, &texels, NULL));
    assert_reads(6, 7, 8, 9);
    texels.shape[1] = 3;
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_texture_write(texture, &texels, NULL), "3x2x1", "2x2x1");
}

ON(ALL | MI300, a_texture_outlives_its_name_while_a_launch_needs_it)
{
    float out[4];
    pgpu_array texels = pgpu_array_2d(values, PGPU_F32, 2, 2);
    compile_reader("image", TEXTURE_READER);
    OK(pgpu_copy_texture_memory(program, "image", &texels, NULL, NULL));
    OK(READY(pgpu_argument_out(out, PGPU_F32, 4)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    /* The copy waits for its own stream, so the run that needs the old texture is on another. */
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_launch_run(launch, stream));
    texels.host = values + 4;
    OK(pgpu_copy_texture_memory(program, "image", &texels, NULL, NULL));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_argument_list_download(list, NULL));
    assert_memory_equal(out, values + 4, sizeof out);
    if (profile == PGPU_MOCK_H100 || profile == PGPU_MOCK_MI250)
        pgpu_assert_calls_include(mock, "*StreamSynchronize(stream2)\n*TexObjectDestroy(texture1)");
}

static void keep_texels(const pgpu_mock_launch *run, void *user)
{
    memcpy(user, run->arguments[0], sizeof values);
}

ON(H100 | OPENCL, a_3d_texture_of_integers_is_an_argument)
{
    float seen[12] = {0};
    const pgpu_array texels = pgpu_array_3d(values, PGPU_U16, 4, 3, 2);
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "PGPU_TEXTURE_PARAMETER_3D(volume)",
                                .body = keep_texels, .user = seen));
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(PGPU_TEXTURE_PARAMETER_3D(volume)) {}"));
    OK(pgpu_texture_create(
        device, &texels,
        &PGPU_TEXTURE_OPTIONS(.flags = PGPU_TEXTURE_NORMALIZED_COORDINATES,
                              .address = {PGPU_ADDRESS_MIRROR, PGPU_ADDRESS_WRAP}),
        NULL, &texture));
    if (profile == PGPU_MOCK_OPENCL_GPU)
        pgpu_assert_calls_include(mock,
                                  "clCreateImage(*, CL_R, CL_UNSIGNED_INT16, size=2x3x4) *\n"
                                  "clCreateSampler(context1, 1, CL_ADDRESS_MIRRORED_REPEAT, *");
    else
        pgpu_assert_calls_include(mock, "*(size=2x3x4, format=u16, channels=1) *\n"
                                        "*address=mirror:wrap:wrap, normalized, integer) *");
    const pgpu_argument argument = pgpu_argument_texture(texture);
    OK(pgpu_kernel_run(kernel, &argument, 1, &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1})));
    assert_memory_equal(seen, values, sizeof values);
    OK(READY(pgpu_argument_f32(1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "is f32");
}

static pgpu_status create(pgpu_type type, uint32_t lanes, uint64_t width,
                          pgpu_texture_options options)
{
    pgpu_array texels = pgpu_array_1d(values, type, width);
    texels.lanes = lanes;
    return pgpu_texture_create(device, &texels, &options, NULL, &texture);
}
#define CREATE(type, lanes, width, ...) \
    create(type, lanes, width, PGPU_TEXTURE_OPTIONS(__VA_ARGS__))

ON(ALL, what_a_texture_cannot_be_is_refused_by_name)
{
    REFUSED(PGPU_UNSUPPORTED, CREATE(PGPU_F64, 1, 1, .flags = 0), "f64");
    REFUSED(PGPU_UNSUPPORTED, CREATE(PGPU_F32, 3, 1, .flags = 0), "not 3");
    REFUSED(PGPU_BAD_ARGUMENT, CREATE(PGPU_F32, 1, 0, .flags = 0), "empty");
    REFUSED(PGPU_RESOURCE_LIMIT, CREATE(PGPU_U8, 1, 1 << 20, .flags = 0), "1048576");
    REFUSED(PGPU_UNSUPPORTED, CREATE(PGPU_U8, 1, 1, .filter = PGPU_FILTER_LINEAR), "linear", "u8");
    REFUSED(PGPU_UNSUPPORTED, CREATE(PGPU_I32, 1, 1, .flags = PGPU_TEXTURE_NORMALIZED_VALUES),
            "i32");
    REFUSED(PGPU_UNSUPPORTED, CREATE(PGPU_F32, 1, 1, .address = {PGPU_ADDRESS_WRAP}), "wrap on x");
    REFUSED(PGPU_BAD_ARGUMENT, CREATE(PGPU_F32, 1, 1, .address = {(pgpu_address)9}), "9 is not");
    REFUSED(PGPU_BAD_ARGUMENT, CREATE(PGPU_F32, 1, 1, .filter = (pgpu_filter)2), "not a filter");
    REFUSED(PGPU_BAD_ARGUMENT, CREATE(PGPU_F32, 1, 1, .flags = 32), "0x20");
    pgpu_assert_no_calls(mock);
}

ON(OPENCL, a_plain_opencl_kernel_refuses_what_its_sampler_would_lose)
{
    const pgpu_array flat = pgpu_array_2d(values, PGPU_F32, 2, 2);
    const pgpu_array line = pgpu_array_1d(values, PGPU_F32, 2);
    const pgpu_texture_options mixed =
        PGPU_TEXTURE_OPTIONS(.address = {PGPU_ADDRESS_BORDER, PGPU_ADDRESS_CLAMP});
    const pgpu_texture_options linear = PGPU_TEXTURE_OPTIONS(.filter = PGPU_FILTER_LINEAR);
    compile_kernel("image2d_t a, sampler_t any_name, image2d_t b");
    OK(pgpu_copy_texture_memory(program, "a", &flat, &linear, NULL));
    REFUSED(PGPU_UNSUPPORTED, pgpu_copy_texture_memory(program, "a", &flat, &mixed, NULL), "'a'",
            "on each axis");
    REFUSED(PGPU_UNSUPPORTED, pgpu_copy_texture_memory(program, "b", &flat, &linear, NULL),
            "b_sampler");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_copy_texture_memory(program, "b", &line, NULL, NULL), "1D",
            "2D image");
    OK(READY(pgpu_argument_i32(1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "2D texture `b`");
    REMAKE(.flags = 0);
    OK(open_device());
    REFUSED(PGPU_UNSUPPORTED, compile_source("k.cl", "__kernel void k(sampler_t s) {}"),
            "`s` belongs to no image");
}

ON(OPENCL, a_portable_texture_must_be_bound_before_a_launch)
{
    compile_reader("image", TEXTURE_READER);
    OK(READY(pgpu_argument_out(values, PGPU_F32, 4)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "nothing is bound to 'image'");
}

ON(MI300, without_texture_units_only_portable_source_reads_textures)
{
    assert_false(pgpu_device_get_info(device)->features & PGPU_FEATURE_TEXTURES);
    compile_reader("image", TEXTURE_READER);
    pgpu_assert_calls_include(mock, "hiprtcCompileProgram(*\"-DPGPU_TEXTURES_IN_MEMORY\"*");
    REFUSED(PGPU_COMPILE_FAILED,
            compile_source("k.hip", "__global__ void k() { tex2D<float>(t, 0, 0); }"),
            "no image support");
}

ON(MI250, gfx90a_filters_in_3d_only_for_portable_source)
{
    const pgpu_array texels = pgpu_array_3d(values, PGPU_F32, 2, 3, 2);
    OK(pgpu_texture_create(device, &texels, &PGPU_TEXTURE_OPTIONS(.filter = PGPU_FILTER_LINEAR),
                           NULL, &texture));
    OK(READY(pgpu_argument_texture(texture)));
    compile_kernel("hipTextureObject_t volume");
    REFUSED(PGPU_UNSUPPORTED, LAUNCH(.grid = {1}, .block = {1}), "index 0", "linear filter in 3D");
    OK(compile_source("k.pgpu", "PGPU_KERNEL void k(PGPU_TEXTURE_PARAMETER_3D(volume)) {}"));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_launch_run(launch, NULL));
}

ON(ALL, a_declared_name_that_no_kernel_uses_can_still_be_copied)
{
    const pgpu_array texels = pgpu_array_2d(values, PGPU_F32, 2, 2);
    OK(compile_source("k.pgpu", "PGPU_FUNCTION float f(PGPU_IN_CONSTANT float *spare);\n"
                                "PGPU_CONSTANT(float, spare, 2);\nPGPU_TEXTURE_2D(image);\n"
                                "PGPU_KERNEL void k(int n) {}"));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_copy_constant_memory(program, "spare", values, 12, NULL),
            "holds 8");
    OK(pgpu_copy_constant_memory(program, "spare", values, 8, NULL));
    OK(pgpu_copy_texture_memory(program, "image", &texels, NULL, NULL));
}
