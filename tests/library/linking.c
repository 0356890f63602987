/* Several sources in one program, and the names that a source needs help with. */
#include "fixture.h"

static pgpu_compile_options linked_options(const char *helper)
{
    static const char *const kernels[] = {"k", NULL};
    static pgpu_source alternative = {.path = "k.cl", .text = "__kernel void k() { far(); }"};
    static pgpu_source linked[] = {{.path = "far.cu"}, {.path = "far.cl"}};
    linked[0].text = linked[1].text = helper;
    return PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu",
                                           .text = "__global__ void k() { far(); }"},
                                .kernels = kernels, .alternatives = &alternative,
                                .alternative_count = 1, .linked = linked, .linked_count = 2);
}

#define HELPER "__constant__ float gains[2]; void far() {}"

static void assert_has_the_helpers_constant(void)
{
    if (profile != PGPU_MOCK_OPENCL_GPU)
        OK(pgpu_copy_constant_memory(program, "gains", (float[]){1, 2}, 8, NULL));
}

ON(ALL, each_source_in_the_backends_language_is_compiled_once_and_linked)
{
    const pgpu_compile_options options = linked_options(HELPER);
    OK(pgpu_compile(device, &options, &program));
    assert_int_equal(totals->compiles, 2);
    pgpu_assert_calls_include(mock, "%s",
                              pick("nvJitLinkComplete(linker1)", "hiprtcGetBitcode(program1)",
                                   "clLinkProgram(context1, *) -> program3"));
    assert_has_the_helpers_constant();
}

ON(ALL, an_edit_to_a_linked_source_misses_the_cache)
{
    const char *const helpers[] = {HELPER, HELPER, HELPER " /* edited */"};
    OK(pgpu_cache_clear());
    for (size_t i = 0; i < COUNT(helpers); i++) {
        pgpu_compile_options options = linked_options(helpers[i]);
        options.flags = PGPU_COMPILE_CACHE;
        pgpu_program_release(program);
        OK(pgpu_compile(device, &options, &program));
        assert_int_equal(pgpu_program_is_cached(program), i == 1);
    }
}

ON(ALL, a_bundle_holds_the_linked_sources)
{
    const pgpu_compile_options options = linked_options(HELPER);
    OK(pgpu_bundle_create(NULL, NULL, &options, &bundle));
    OK(pgpu_bundle_load(bundle, device, &program));
    assert_int_equal(totals->compiles, 2);
    assert_has_the_helpers_constant();
}

ON(H100, a_bundle_has_linked_code_and_no_ptx_that_would_need_linking)
{
    const pgpu_compile_options options = linked_options(HELPER);
    OK(pgpu_bundle_create(PGPU_LIST("sm_90"), pgpu_mock_driver(mock), &options, &bundle));
    const uint64_t compiles = totals->compiles;
    OK(pgpu_bundle_load(bundle, device, &program));
    assert_int_equal(totals->compiles, compiles);
    assert_int_equal(pgpu_mock_count(mock, "nvJitLinkComplete"), 1);
    assert_has_the_helpers_constant();
}

/* Never make this file again: it stands for those that users have. It links a second source. */
ON(ALL, a_bundle_of_format_3_opens)
{
    OK(pgpu_bundle_open("tests/formats/3.bundle", &bundle));
    OK(pgpu_bundle_load(bundle, device, &program));
    assert_int_equal(totals->compiles, profile == PGPU_MOCK_OPENCL_GPU ? 2 : 0);
    assert_has_the_helpers_constant();
}

ON(ALL, an_error_in_a_linked_source_names_that_source)
{
    const pgpu_compile_options options = linked_options(HELPER);
    pgpu_mock_set_compile_log(mock, "error: oops");
    REFUSED(PGPU_COMPILE_FAILED, pgpu_compile(device, &options, &program), "far.c", "oops");
}

ON(CUHIP, an_overload_is_named_by_its_parameters)
{
    OK(pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = "__global__ void k(int *);"},
                              .kernels = PGPU_LIST("k(int *)")),
        &program));
    pgpu_assert_calls_include(mock, "%s",
                              pick("nvrtcAddNameExpression(program1, \"(void (*)(int *))k\")",
                                   "hiprtcAddNameExpression(program1, \"*pgpu_overload_0\")", ""));
    OK(pgpu_program_get_kernel(program, "k(int*)", &kernel));
}

ON(MI250, the_host_is_made_to_use_each_static_variable)
{
    size_t size;
    const char *text = "static __constant__ float a[2], b; static __device__ int c = f(1, x), y;\n"
                       "static __device__ int g(int z) { static __device__ int w; }\n"
                       "__constant__ int v; __global__ void k() {}";
    OK(pgpu_bundle_create(
        PGPU_LIST("gfx90a"), pgpu_mock_driver(mock),
        &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = text}, .kernels = PGPU_LIST("k")),
        &bundle));
    const void *bytes = pgpu_bundle_bytes(bundle, &size);
    for (const char *name = "abcyfxgzwv"; *name; name++)
        assert_int_equal(memmem(bytes, size, (char[]){'&', ':', ':', *name, ';'}, 5) != NULL,
                         strchr("abcy", *name) != NULL);
}
