/* Kernel files as people have them: with standard headers or host code, in several parts, or
 * already compiled. */
#include <string.h>

#include "conformance.h"

#define FOUR_THREADS (.grid = {1}, .block = {4})

static bool is_simulated(void)
{
    return info->features & PGPU_FEATURE_SIMULATED;
}

/* The forwarder runs HIP's calls on an NVIDIA GPU, with none of AMD's compilers or code. */
static bool is_forwarded(void)
{
    return strcmp(info->backend, "hip") == 0 && strstr(info->name, "NVIDIA");
}

TEST(the_standard_headers_work_in_device_code)
{
    int y[8] = {0};
    if (in_opencl_c)
        skip();
    pgpu_program *program = compile_file("standard", "cu", PGPU_LIST("standard"));
    OK(RUN(program, "standard", ONE_THREAD, OUT(PGPU_I32, y), pgpu_argument_i32(2)));
    assert_values(y, 1, 1, 1, 1, 1, 1, 1, 1);
    pgpu_program_release(program);
}

static int result_of(const char *path, const char *text)
{
    int y[1];
    pgpu_program *program = compile_text(path, text);
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, y)));
    pgpu_program_release(program);
    return y[0];
}

TEST(common_names_need_no_include_and_yield_to_the_sources_own)
{
    assert_int_equal(result_of("k.pgpu", "PGPU_KERNEL void k(PGPU_GLOBAL int *y)"
                                         "{ *y = isinf(INFINITY) && isnan(NAN) ? INT_MAX : 0; }"),
                     INT32_MAX);
    if (in_opencl_c)
        return;
    assert_int_equal(result_of("k.cu", "constexpr int square(int x) { return x * x; }\n"
                                       "__global__ void k(int *y) { uint a[square(2)];"
                                       "*y = sizeof a + 100 * M_PI; }"),
                     330);
    assert_int_equal(
        result_of("k.cu", "const int M_PI = 3; __global__ void k(int *y) { *y = M_PI; }"), 3);
}

TEST(a_users_header_wins_over_the_supplied_one)
{
    const char *beside = "#include \"math.h\"\n";
    const char *source = "#include <float.h>\n#include <cmath>\n#include \"lib/lib.h\"\n"
                         "__global__ void k(int *y) { *y = OWN + BESIDE + std::floor(1.5f); }";
    if (in_opencl_c)
        skip();
    scratch_file("own/float.h", "#define OWN 100", 15);
    scratch_file("own/lib/math.h", "#define BESIDE 20", 17);
    scratch_file("own/lib/lib.h", beside, strlen(beside));
    assert_int_equal(result_of(scratch_file("own/k.cu", source, strlen(source)), NULL), 121);
}

static void run_overloads_and_constants(pgpu_program *program)
{
    int y[4];
    float reals[4];
    const pgpu_array factors = pgpu_array_1d((float[]){0, 10}, PGPU_F32, 2);
    OK(pgpu_copy_constant_memory(program, "offsets", (int[]){0, 10, 20, 30}, 16, NULL));
    OK(RUN(program, "count", FOUR_THREADS, OUT(PGPU_I32, y)));
    assert_values(y, 1, 13, 25, 37);
    OK(pgpu_program_set_constant(program, "factors<float>", &factors, NULL));
    OK(RUN(program, "steps::scale<float>", FOUR_THREADS, OUT(PGPU_F32, reals),
           pgpu_argument_f32(2)));
    assert_values(reals, 0, 20, 40, 60);
    OK(RUN(program, "fill(int *)", FOUR_THREADS, OUT(PGPU_I32, y)));
    assert_values(y, 1, 1, 1, 1);
    OK(RUN(program, "fill(float *, float)", FOUR_THREADS, OUT(PGPU_F32, reals),
           pgpu_argument_f32(3)));
    assert_values(reals, 3, 3, 3, 3);
    REFUSED(PGPU_BAD_ARGUMENT, RUN(program, "count", FOUR_THREADS, OUT(PGPU_F32, reals)),
            "i32 pointer");
}

#define NAMES                                                                                    \
    .kernels = PGPU_LIST("count", "steps::scale<float>", "fill(int *)", "fill(float *, float)"), \
    .constants = PGPU_LIST("factors<float>")

TEST(static_and_templated_constants_and_overloads_go_by_their_names)
{
    const char *text =
        "static __constant__ int offsets[4]; template <class T> __constant__ T factors[2];\n"
        "static __global__ void count(int *y) { int i = threadIdx.x; y[i] = 2 * i + 1 + "
        "offsets[i]; }\n"
        "namespace steps { template <class T> __global__ void scale(T *y, T by)\n"
        "{ y[threadIdx.x] = by * factors<T>[1] * threadIdx.x; } }\n"
        "__global__ void fill(int *y) { y[threadIdx.x] = 1; }\n"
        "__global__ void fill(float *y, float value) { y[threadIdx.x] = value; }";
    pgpu_program *program;
    if (in_opencl_c)
        skip();
    OK(pgpu_compile(device, &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = text}, NAMES),
                    &program));
    run_overloads_and_constants(program);
    pgpu_program_release(program);
}

TEST(a_whole_program_runs_its_kernels_when_host_code_is_allowed)
{
    pgpu_program *program;
    pgpu_compile_options options =
        PGPU_COMPILE_OPTIONS(.source.path = "tests/kernels/whole.cu", NAMES);
    if (in_opencl_c || is_forwarded())
        skip();
    REFUSED(PGPU_COMPILE_FAILED, pgpu_compile(device, &options, &program),
            "PGPU_COMPILE_HOST_CODE");
    options.flags = PGPU_COMPILE_HOST_CODE;
    OK(pgpu_compile(device, &options, &program));
    run_overloads_and_constants(program);
    pgpu_program_release(program);
}

static pgpu_status link_with(const char *other, pgpu_program **program)
{
    const pgpu_source linked[] = {
        {.path = "far.cu",
         .text = "static __device__ int own = 100; __device__ int base = 5;\n"
                 "__device__ int far(int x) { return N * x + own + sqrtf(x * x); }"},
        {.path = "far.cl",
         .text = "#ifndef base\nconstant int base = 5;\n#endif\nint far(int x) { return N * x + "
                 "100 + x; }"},
        {.path = in_opencl_c ? "other.cl" : "other.cu", .text = other}};
    const pgpu_source alternative = {
        .path = "k.cl",
        .text = "#ifndef base\nextern constant int base;\n#endif\nint far(int);\n"
                "kernel void k(global int *y) { int i = get_global_id(0); y[i] = far(i) + base; }"};
    return pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(
                .source = {.path = "k.cu",
                           .text = "static __device__ int own; extern __device__ int base;\n"
                                   "__device__ int far(int); __global__ void k(int *y)\n"
                                   "{ y[threadIdx.x] = far(threadIdx.x) + base + own; }"},
                .alternatives = &alternative, .alternative_count = in_opencl_c,
                .defines = PGPU_LIST("N=9", has_quirk(ABORTS_IN_LINKER) ? "base=5" : NULL),
                .linked = linked, .linked_count = COUNT(linked)),
        program);
}

TEST(portable_sources_link)
{
    int y[4];
    pgpu_program *program;
    const pgpu_source far = {
        .path = "far.pgpu",
        .text = "PGPU_LINKED_FUNCTION int far(int x) { return pgpu_clamp(2 * x, 1, 5); }"};
    if (is_forwarded())
        skip();
    need(!is_under_wine(), "clCompileProgram, which Wine does not pass on");
    OK(pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu",
                                         .text = "PGPU_LINKED_FUNCTION int far(int x);\n"
                                                 "PGPU_KERNEL void k(PGPU_GLOBAL int *y) { int i = "
                                                 "pgpu_global_index(0); y[i] = far(i); }"},
                              .linked = &far, .linked_count = 1),
        &program));
    OK(RUN(program, "k", FOUR_THREADS, OUT(PGPU_I32, y)));
    assert_values(y, 1, 2, 4, 5);
    pgpu_program_release(program);
}

TEST(several_sources_link_into_one_program)
{
    int y[4];
    float reals[4];
    pgpu_program *program;
    if (is_forwarded())
        skip();
    need(!is_under_wine(), "clCompileProgram, which Wine does not pass on");
    OK(link_with("typedef int unused;", &program));
    OK(RUN(program, "k", FOUR_THREADS, OUT(PGPU_I32, y)));
    assert_values(y, 105, 115, 125, 135);
    REFUSED(PGPU_BAD_ARGUMENT, RUN(program, "k", FOUR_THREADS, OUT(PGPU_F32, reals)),
            "i32 pointer");
    pgpu_program_release(program);
    if (!has_quirk(ABORTS_IN_LINKER))
        assert_int_equal(link_with(in_opencl_c ? "int far(int x) { return x; }"
                                               : "__device__ int far(int x) { return x; }",
                                   &program),
                         PGPU_COMPILE_FAILED);
    REFUSED(PGPU_COMPILE_FAILED, link_with("oops", &program), "other.c");
}

TEST(a_kernel_launches_kernels)
{
    int y[4];
    pgpu_program *program;
    if (strcmp(info->backend, "cuda") != 0)
        skip();
    const pgpu_status status = pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(
                .flags = is_simulated() ? PGPU_COMPILE_HOST_CODE : 0,
                .source =
                    {.path = "k.cu",
                     .text = "__global__ void child(int *y) { y[threadIdx.x] = threadIdx.x + 7; }\n"
                             "__global__ void k(int *y) { child<<<1, 4>>>(y); }"},
                .kernels = PGPU_LIST("k")),
        &program);
    if (is_simulated()) {
        REFUSED(PGPU_COMPILE_FAILED, status, "launches kernels cannot be simulated");
        return;
    }
    OK(status);
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, y)));
    assert_values(y, 7, 8, 9, 10);
    pgpu_program_release(program);
}

static pgpu_program *load_own_code(pgpu_source source, const char *const *options)
{
    pgpu_artifact *artifact;
    pgpu_program *program;
    size_t size;
    OK(pgpu_compile_offline(on_opencl ? "spirv64" : info->architecture, NULL,
                            &PGPU_COMPILE_OPTIONS(.source = source, .options = options),
                            &artifact));
    const void *code = pgpu_artifact_code(artifact, &size);
    OK(pgpu_program_load(device, code, size, &program));
    pgpu_artifact_release(artifact);
    return program;
}

TEST(an_artifacts_code_loads_and_runs)
{
    const pgpu_source source = {
        .path = "k.cu",
        .text = "static __constant__ int base;\n"
                "__global__ void k(int *y, float x) { y[threadIdx.x] = base + x; }"};
    pgpu_program *program;
    int y[4];
    if (in_opencl_c || is_simulated() || is_forwarded()) {
        REFUSED(is_forwarded() ? PGPU_FILE_ERROR : PGPU_UNSUPPORTED,
                pgpu_program_load(device, "code", 4, &program), "");
        return;
    }
    for (int ptx = 0; ptx <= (strcmp(info->backend, "cuda") == 0); ptx++) {
        program = load_own_code(source, ptx ? PGPU_LIST("-arch=compute_75") : NULL);
        OK(pgpu_copy_constant_memory(program, "base", &(int){40}, 4, NULL));
        OK(RUN(program, NULL, FOUR_THREADS, OUT(PGPU_I32, y), pgpu_argument_f32(2)));
        assert_values(y, 42, 42, 42, 42);
        REFUSED(PGPU_BAD_ARGUMENT,
                RUN(program, "k", FOUR_THREADS, OUT(PGPU_I32, y), pgpu_argument_i32(2)), "f32");
        pgpu_program_release(program);
    }

    if (on_opencl)
        return;

    float read[1];
    const pgpu_array texels = pgpu_array_1d((uint8_t[]){2}, PGPU_U8, 1);
    program = load_own_code((pgpu_source){.path = "k.pgpu",
                                          .text = "PGPU_TEXTURE_1D(t); PGPU_KERNEL void k(float *y)"
                                                  "{ *y = pgpu_read_1d(float, t, 0.5f); }"},
                            NULL);
    OK(pgpu_copy_texture_memory(program, "t", &texels, NULL, NULL));
    OK(RUN(program, NULL, ONE_THREAD, OUT(PGPU_F32, read)));
    assert_values(read, 2);
    pgpu_program_release(program);
}

int test_files(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standard_headers_work_in_device_code),
        cmocka_unit_test(common_names_need_no_include_and_yield_to_the_sources_own),
        cmocka_unit_test(a_users_header_wins_over_the_supplied_one),
        cmocka_unit_test(static_and_templated_constants_and_overloads_go_by_their_names),
        cmocka_unit_test(a_whole_program_runs_its_kernels_when_host_code_is_allowed),
        cmocka_unit_test(portable_sources_link),
        cmocka_unit_test(several_sources_link_into_one_program),
        cmocka_unit_test(a_kernel_launches_kernels),
        cmocka_unit_test(an_artifacts_code_loads_and_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
