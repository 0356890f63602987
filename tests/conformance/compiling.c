#include <stdio.h>
#include <string.h>

#include "conformance.h"

/* A kernel `k` in the device's own language, whose body has `int *out`. */
#define KERNEL(before, body)                                              \
    (in_opencl_c ? before "__kernel void k(__global int *out) {" body "}" \
                 : before "__global__ void k(int *out) {" body "}")
#define OPTIONS(...) PGPU_COMPILE_OPTIONS(.kernels = PGPU_LIST("k"), __VA_ARGS__)

static pgpu_source named(const char *text)
{
    return (pgpu_source){.path = in_opencl_c ? "my kernel.cl" : "my kernel.cu", .text = text};
}

static const char *saved(const char *folder, const char *text, size_t size)
{
    char name[128];
    snprintf(name, sizeof name, "%s/main.%s", folder, in_opencl_c ? "cl" : "cu");
    return scratch_file(name, text, size);
}

static int result_of(pgpu_compile_options options)
{
    pgpu_program *program;
    int out[1];
    OK(pgpu_compile(device, &options, &program));
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, out)));
    pgpu_program_release(program);
    return out[0];
}

static pgpu_status failure_of(pgpu_compile_options options)
{
    pgpu_program *program;
    pgpu_status status = pgpu_compile(device, &options, &program);
    assert_null(program);
    return status;
}

TEST(a_kernel_may_have_no_parameters)
{
    pgpu_program *program;
    OK(pgpu_compile(device,
                    &PGPU_COMPILE_OPTIONS(.source = {.path = "idle.pgpu",
                                                     .text = "PGPU_KERNEL void idle(void) {}"},
                                          .kernels = PGPU_LIST("idle")),
                    &program));
    OK(run(program, "idle", NULL, 0, GEOMETRY(.grid = {1}, .block = {1})));
    pgpu_program_release(program);
}

TEST(defines_take_spaces_accents_and_common_names)
{
    const char *text =
        KERNEL("", "T v = SUM; *out = v * 1000 + sizeof(WORD) * 10 + TWICE(FLAG) + N;");
    assert_int_equal(result_of(OPTIONS(.source = named(text),
                                       .defines = PGPU_LIST("T=unsigned int", "SUM=1 + 2", "FLAG",
                                                            "N=4", "WORD=\"d\xC3\xA9j\xC3\xA0 vu\"",
                                                            "TWICE(x)=(2 * (x))"))),
                     3106);
}

TEST(options_and_fast_math_reach_the_compiler)
{
    assert_int_equal(result_of(OPTIONS(.source = named(KERNEL("", "*out = FROM_OPTION;")),
                                       .flags = PGPU_COMPILE_FAST_MATH,
                                       .options = PGPU_LIST("-DFROM_OPTION=7"))),
                     7);
}

TEST(headers_are_found_in_memory_beside_the_source_and_in_odd_folders)
{
    char folder[256];
    const char *text =
        KERNEL("#include \"beside.h\"\n#include <far.h>\n#include \"sub/memory.h\"\n",
               "*out = BESIDE + FAR + MEMORY;");
    const pgpu_header header = {"sub/memory.h", "\xEF\xBB\xBF#define MEMORY 100"};
    scratch_file("caf\xC3\xA9 one/beside.h", "#define BESIDE 1\n", 17);
    scratch_file("l\xC3\xA0 two/far.h", "#define FAR 20\n", 15);
    snprintf(folder, sizeof folder, "%s/l\xC3\xA0 two", scratch_folder());
    assert_int_equal(result_of(OPTIONS(.source.path = saved("caf\xC3\xA9 one", text, strlen(text)),
                                       .include_folders = PGPU_LIST("/no/such/folder", folder),
                                       .headers = &header, .header_count = 1)),
                     121);
}

TEST(an_edited_header_is_read_again)
{
    const char *text = KERNEL("#include \"outer.h\"\n", "*out = VALUE;");
    scratch_file("edited/outer.h", "#include \"inner.h\"\n", 19);
    for (int value = 1; value <= 2; value++) {
        scratch_file("edited/inner.h", value == 1 ? "#define VALUE 1\n" : "#define VALUE 2\n", 16);
        assert_int_equal(result_of(OPTIONS(.source.path = saved("edited", text, strlen(text)))),
                         value);
    }
}

TEST(a_missing_header_lists_where_it_was_sought)
{
    REFUSED(PGPU_COMPILE_FAILED,
            failure_of(OPTIONS(.source = named(KERNEL("#include \"absent.h\"\n", "")),
                               .include_folders = PGPU_LIST("tests/kernels"))),
            "absent.h", "looked", "tests/kernels");
}

TEST(sources_compile_as_editors_save_them)
{
    const char *text =
        KERNEL("\xEF\xBB\xBF// caf\xE9\r\n#define V \\\r\n 5\r\n", "\r\n*out = V; /* \xFC */");
    assert_int_equal(result_of(OPTIONS(.source.path = saved("saved", text, strlen(text)))), 5);

    char wide[256] = "\xFF\xFE";
    text = KERNEL("// \xE9\n", "*out = 6;");
    for (size_t i = 0; text[i]; i++)
        wide[2 + 2 * i] = text[i];
    assert_int_equal(result_of(OPTIONS(.source.path = saved("saved", wide, 2 + 2 * strlen(text)))),
                     6);
}

TEST(an_error_gives_the_users_file_and_line)
{
    const char *text = KERNEL("\xEF\xBB\xBF\r\n\r\n", "\r\n*out = undeclared_name;");
    REFUSED(PGPU_COMPILE_FAILED,
            failure_of(OPTIONS(.source = named(text), .defines = PGPU_LIST("A=1", "B=2"))),
            "undeclared_name");
    const char *log = pgpu_last_error()->log;
    assert_true(strstr(log, "my kernel.cu(4)") || strstr(log, "my kernel.cu:4:") ||
                strstr(log, "my kernel.cl:4:"));
    assert_null(strstr(log, "/comgr-"));
}

TEST(a_warning_is_in_the_log_of_a_good_compile)
{
    pgpu_program *program;
    need(!has_quirk(DROPS_WARNINGS), "a driver that keeps warnings");
    OK(pgpu_compile(device,
                    &OPTIONS(.source = named(KERNEL("#warning mind the gap\n", "*out = 0;"))),
                    &program));
    assert_contains(pgpu_program_log(program), "mind the gap");
    pgpu_program_release(program);
}

TEST(a_misspelt_kernel_is_not_found)
{
    pgpu_kernel *kernel;
    REFUSED(PGPU_NOT_FOUND,
            failure_of(PGPU_COMPILE_OPTIONS(.source = named(KERNEL("", "")),
                                            .kernels = PGPU_LIST("k", "kay"))),
            "kay", "my kernel");
    REFUSED(PGPU_NOT_FOUND, pgpu_program_get_kernel(native, "scalé", &kernel), "scalé", "'spin'");
}

TEST(too_much_static_shared_memory_is_a_resource_limit)
{
    const char *text =
        in_opencl_c ? KERNEL("", "volatile __local int s[1 << 22]; s[*out] = 1; *out = s[1];")
                    : KERNEL("", "volatile __shared__ int s[1 << 22]; s[*out] = 1; *out = s[1];");
    assert_int_equal(failure_of(OPTIONS(.source = named(text))), PGPU_RESOURCE_LIMIT);
}

TEST(the_backends_own_source_is_preferred_and_one_is_needed)
{
    const pgpu_source portable = {"k.pgpu",
                                  "PGPU_KERNEL void k(PGPU_GLOBAL int *out) { *out = 1; }", 0, 0};
    const pgpu_source others[] = {
        {"k.cu", "__global__ void k(int *out) { *out = 2; }", 0, 0},
        {"k.hip",
         "#include <hip/hip_runtime.h>\n"
         "__global__ void k(int *out) { *out = 3; }",
         0, 0},
        {"k.cl", "__kernel void k(__global int *out) { *out = 4; }", 0, 0}};
    size_t own = strcmp(info->backend, "cuda") == 0 ? 0 : 1 + (size_t)on_opencl;
    assert_int_equal(
        result_of(OPTIONS(.source = portable, .alternatives = others, .alternative_count = 3)),
        2 + own);
    assert_int_equal(result_of(OPTIONS(.source = others[(own + 1) % 3], .alternatives = &portable,
                                       .alternative_count = 1)),
                     1);
    if (!on_opencl)
        REFUSED(PGPU_UNSUPPORTED, failure_of(OPTIONS(.source = others[2])), "no source",
                info->backend);
    else if (!has(PGPU_FEATURE_SPIRV))
        REFUSED(PGPU_UNSUPPORTED, failure_of(OPTIONS(.source = others[0])), "takes no SPIR-V");
    else if (!in_opencl_c)
        assert_int_equal(result_of(OPTIONS(.source = others[1])), 3);
}

TEST(templates_and_namespaces_resolve_by_name)
{
    pgpu_program *program = compile_file(
        "templates", "cu",
        PGPU_LIST("image::multiply<float, 3>", "image::multiply<unsigned char, 2>", "choose"));
    float real[] = {1.5F};
    uint8_t byte[] = {10};
    int chosen[1];
    OK(pgpu_copy_constant_memory(program, "image::tuning::offset", &(int){100}, sizeof(int), NULL));
    OK(RUN(program, "image::multiply<float, 3>", ONE_THREAD, INOUT(PGPU_F32, real)));
    OK(RUN(program, "image::multiply<unsigned char, 2>", ONE_THREAD, INOUT(PGPU_U8, byte)));
    OK(RUN(program, "choose", ONE_THREAD, OUT(PGPU_I32, chosen),
           pgpu_argument_value(&(int16_t){1}, PGPU_I16, 1)));
    assert_true(real[0] == 104.5F && byte[0] == 120 && chosen[0] == 1);
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(program, "image::multiply<float, 3>", ONE_THREAD, INOUT(PGPU_U8, byte)), "u8 array",
            "f32 pointer");
    pgpu_program_release(program);
}

TEST(the_toolkits_cub_headers_are_found)
{
    int sum[1];
    if (info->features & PGPU_FEATURE_SIMULATED) { /* CUB is built on inline PTX */
        REFUSED(PGPU_COMPILE_FAILED,
                failure_of(OPTIONS(.source = named(KERNEL("#include <cub/version.cuh>\n", "")))),
                "cub/version.cuh");
        return;
    }
    pgpu_program *program = compile_file("cub", "cu", PGPU_LIST("block_sum<128>"));
    OK(RUN(program, NULL, (.grid = {1}, .block = {128}), OUT(PGPU_I32, sum)));
    assert_int_equal(sum[0], 127 * 128 / 2);
    pgpu_program_release(program);
}

TEST(a_texture_reference_comes_with_a_way_out)
{
    const char *text = KERNEL("texture<float, 2> t;\n", "");
    REFUSED(PGPU_COMPILE_FAILED,
            failure_of(OPTIONS(.source.path = saved("old", text, strlen(text)))),
            "cudaTextureObject_t", "pgpu_copy_texture_memory");
    assert_contains(pgpu_last_error()->log, "texture<float, 2>");
}

TEST(an_offline_compile_reports_what_the_driver_does)
{
    const char *const *names = PGPU_LIST("scale", "use_shared", "bounded", "use_stack");
    pgpu_artifact *artifact;
    if (!expected->registers) /* a simulator with no NVRTC beside it */
        skip();
    OK(pgpu_compile_offline(
        info->architecture, NULL,
        &PGPU_COMPILE_OPTIONS(.source.path = "tests/kernels/native.cu", .kernels = names),
        &artifact));
    for (; *names; names++) {
        pgpu_kernel *kernel;
        const pgpu_kernel_properties *offline;
        const pgpu_kernel_properties *loaded;
        OK(pgpu_program_get_kernel(native, *names, &kernel));
        OK(pgpu_kernel_get_properties(kernel, &loaded));
        OK(pgpu_artifact_get_properties(artifact, *names, &offline));
        assert_memory_equal(offline, loaded, sizeof *loaded);
        pgpu_kernel_release(kernel);
    }
    pgpu_artifact_release(artifact);
}

/* Writes ASCII text in one of the forms that editors save. */
static void save_as(const char *name, const char *text, int form)
{
    static const char *const marks[] = {"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF", ""};
    const bool is_wide = form == 2 || form == 3;
    char bytes[256] = "";
    size_t size = (size_t)snprintf(bytes, sizeof bytes, "%s", marks[form]);
    for (; *text; text++, size += is_wide ? 2 : 1)
        bytes[size + (form == 3)] = (char)(form == 4 && *text == '\n' ? '\r' : *text);
    scratch_file(name, bytes, size);
}

TEST(a_header_keeps_its_place_however_it_is_saved)
{
    static const char *const files[][2] = {
        {"place/config.h", "#pragma once\n#define OUTER 10\nstruct outer { int once; };\n"},
        {"place/lib/config.h", "#define INNER 2\n"},
        {"place/lib/lib.h", "#include \"config.h\"\n#include \"../config.h\"\n"},
        {"place/k.pgpu", "#include \"lib/lib.h\"\n#include \"config.h\"\n"
                         "PGPU_KERNEL void k(PGPU_GLOBAL int *y) { *y = OUTER + INNER; }\n"}};
    char path[256];
    snprintf(path, sizeof path, "%s/place/k.pgpu", scratch_folder());
    /* HIP leaves UTF-8 to hiprtc, which NVRTC stands in for where HIP is forwarded to CUDA. */
    const bool forwarded = *info->backend == 'h' && strstr(info->name, "NVIDIA");
    for (int form = forwarded ? 2 : 1; form < (forwarded ? 4 : 5); form++) {
        int32_t y[1];
        for (int i = 0; i < 4; i++)
            save_as(files[i][0], files[i][1], i == form % 3 ? form : 0);
        pgpu_program *program = compile_text(path, NULL);
        OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, y)));
        assert_values(y, 12);
        pgpu_program_release(program);
    }
}

TEST(relocatable_code_that_lacks_nothing_runs)
{
    const char *text = "__device__ __noinline__ int next(int x) { return x + 1; }\n"
                       "__global__ void k(int *y) { assert(*y == 4); *y = next(*y); }";
    int32_t y[] = {4};
    pgpu_program *program;
    if (strcmp(info->backend, "cuda") != 0 || (info->features & PGPU_FEATURE_SIMULATED))
        skip();
    OK(pgpu_compile(device,
                    &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = text},
                                          .kernels = PGPU_LIST("k"),
                                          .options = PGPU_LIST("-rdc=true")),
                    &program));
    OK(RUN(program, "k", ONE_THREAD, INOUT(PGPU_I32, y)));
    assert_values(y, 5);
    pgpu_program_release(program);
}

TEST(the_compiler_decides_which_unnamed_kernels_exist)
{
    const char *text = "#if 0\nPGPU_KERNEL void absent(int n) {}\n#endif\n"
                       "PGPU_KERNEL void k(PGPU_GLOBAL int *out) { *out = 7; }\n";
    int out[1];
    PGPU_SCOPED(pgpu_kernel, kernel);
    OK(pgpu_compile_kernel(
        device, &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = text}), &kernel));
    OK(pgpu_kernel_run(kernel, PGPU_ARGUMENTS(OUT(PGPU_I32, out)), &GEOMETRY ONE_THREAD));
    assert_int_equal(out[0], 7);
}

TEST(an_unnamed_compile_reports_a_syntax_error)
{
    const pgpu_source source = {.path = "k.pgpu", .text = "PGPU_KERNEL void k(int n {}"};
    PGPU_SCOPED(pgpu_program, program);
    REFUSED(PGPU_COMPILE_FAILED,
            pgpu_compile(device, &PGPU_COMPILE_OPTIONS(.source = source), &program), "k.pgpu");
}

TEST(a_kernel_that_a_macro_defines_is_found)
{
    const char *text = "#define MAKE(name) PGPU_KERNEL void name(int n) {}\n"
                       "PGPU_CONSTANT(float, gains, 4);\n"
                       "PGPU_KERNEL void plain(int n) {}\nMAKE(hidden)\n";
    const pgpu_compile_options options =
        PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = text});
    pgpu_artifact *artifact = NULL;
    /* With no vendor compiler, a simulator has only the text to go by. */
    if ((info->features & PGPU_FEATURE_SIMULATED) &&
        pgpu_compile_offline(info->architecture, NULL, &options, &artifact) == PGPU_NO_DRIVER)
        skip();
    pgpu_artifact_release(artifact);
    for (int time = 0; time < 2; time++) { /* the second may come from the cache */
        PGPU_SCOPED(pgpu_program, program);
        OK(pgpu_compile(device, &options, &program));
        assert_string_equal(pgpu_program_kernel_name(program, 0), "plain");
        assert_string_equal(pgpu_program_kernel_name(program, 1), "hidden");
        assert_null(pgpu_program_kernel_name(program, 2));
    }
}

int test_compiling(void)
{
    const struct CMUnitTest any_language[] = {
        cmocka_unit_test(a_kernel_may_have_no_parameters),
        cmocka_unit_test(defines_take_spaces_accents_and_common_names),
        cmocka_unit_test(options_and_fast_math_reach_the_compiler),
        cmocka_unit_test(headers_are_found_in_memory_beside_the_source_and_in_odd_folders),
        cmocka_unit_test(an_edited_header_is_read_again),
        cmocka_unit_test(a_missing_header_lists_where_it_was_sought),
        cmocka_unit_test(sources_compile_as_editors_save_them),
        cmocka_unit_test(an_error_gives_the_users_file_and_line),
        cmocka_unit_test(a_warning_is_in_the_log_of_a_good_compile),
        cmocka_unit_test(a_misspelt_kernel_is_not_found),
        cmocka_unit_test(an_unnamed_compile_reports_a_syntax_error),
        cmocka_unit_test(a_kernel_that_a_macro_defines_is_found),
        cmocka_unit_test(the_compiler_decides_which_unnamed_kernels_exist),
        cmocka_unit_test(too_much_static_shared_memory_is_a_resource_limit),
        cmocka_unit_test(the_backends_own_source_is_preferred_and_one_is_needed),
        cmocka_unit_test(relocatable_code_that_lacks_nothing_runs),
        cmocka_unit_test(a_header_keeps_its_place_however_it_is_saved),
    };
    const struct CMUnitTest cpp[] = {cmocka_unit_test(templates_and_namespaces_resolve_by_name)};
    const struct CMUnitTest cuda[] = {
        cmocka_unit_test(the_toolkits_cub_headers_are_found),
        cmocka_unit_test(a_texture_reference_comes_with_a_way_out),
        cmocka_unit_test(an_offline_compile_reports_what_the_driver_does),
    };
    int failures = cmocka_run_group_tests(any_language, NULL, NULL);
    if (!in_opencl_c)
        failures += cmocka_run_group_tests(cpp, NULL, NULL);
    if (strcmp(info->backend, "cuda") == 0)
        failures += cmocka_run_group_tests(cuda, NULL, NULL);
    return failures;
}
