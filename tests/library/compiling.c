/* What reaches the compiler, and what comes back. */
#include <stdio.h>
#include <unistd.h>

#include "base/os.h"
#include "fixture.h"

static const pgpu_source portable = {
    .path = "k.pgpu", .text = "PGPU_KERNEL void k(int n) {}\nPGPU_KERNEL void other(int n) {}"};

static pgpu_status compile(pgpu_compile_options options)
{
    static const char *const only_k[] = {"k", NULL};
    if (!options.source.path && !options.source.text)
        options.source = portable;
    options.kernels = options.kernels ? options.kernels : only_k;
    pgpu_program_release(program);
    return pgpu_compile(device, &options, &program);
}
#define COMPILE(...) compile(PGPU_COMPILE_OPTIONS(__VA_ARGS__))

ON(ALL, defines_headers_folders_and_options_reach_the_compiler)
{
    const pgpu_header header = {"sub/h.h", "\xEF\xBB\xBF#define H"};
    scratch_file("a b/x.h", "", 0);
    char spaced[256];
    strcat(strcpy(spaced, scratch_folder()), "/a b"); /* NOLINT(*insecureAPI*): a short path */
    OK(COMPILE(.flags = PGPU_COMPILE_FAST_MATH, .defines = PGPU_LIST("N=1 + 2", "NDEBUG"),
               .headers = &header, .header_count = 1, .include_folders = PGPU_LIST("tests", spaced),
               .options = PGPU_LIST("-w")));
    if (profile == PGPU_MOCK_OPENCL_GPU)
        pgpu_assert_calls_include(
            mock, "clCreateProgramWithSource(*#define N 1 + 2\\n#define NDEBUG 1\\n*\n"
                  "clBuildProgram(* -cl-fast-relaxed-math -I<scratch>/headers -Itests" OS_CHOOSE(
                      " -I<scratch>/1", "*") " -w\")");
    else
        pgpu_assert_calls_include(
            mock,
            "*pgpu_defines.h=\"#define N 1 + 2\\n#define NDEBUG 1\\n\", sub/h.h=\"#define H\") *\n"
            "*CompileProgram(*\"%s\"*\"-DNDEBUG\", \"-Itests\", \"-I%s\", \"-w\"])",
            pick("--use_fast_math", "-ffast-math", ""), spaced);
}

ON(ALL, kernels_are_found_by_name_and_a_miss_lists_them)
{
    OK(COMPILE(.kernels = PGPU_LIST("k", "other")));
    assert_int_equal(totals->compiles, 1);
    REFUSED(PGPU_NOT_FOUND, pgpu_program_get_kernel(program, "x", &kernel), "'x'", "'k', 'other'");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_program_get_kernel(program, NULL, &kernel), "name one");
    OK(pgpu_program_get_kernel(program, "other", &kernel));
    REFUSED(PGPU_NOT_FOUND, COMPILE(.kernels = PGPU_LIST("absent")), "k.pgpu", "'absent'");
}

ON(ALL, the_log_comes_back_on_success_and_on_failure)
{
    pgpu_mock_set_compile_log(mock, "k.pgpu:1: warning: unused\n");
    OK(COMPILE(.flags = 0));
    assert_string_equal(pgpu_program_log(program), "k.pgpu:1: warning: unused\n");
    pgpu_mock_set_compile_log(mock, "note\nk.pgpu:2: error: broken\nmore\n");
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.flags = 0),
            "k.pgpu does not compile: k.pgpu:2: error: broken");
    assert_string_equal(pgpu_last_error()->log, "note\nk.pgpu:2: error: broken\nmore\n");
    assert_null(program);
}

ON(ALL, common_failures_come_with_a_way_out)
{
    pgpu_mock_set_compile_log(mock, "error: 'x.h' file not found");
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.include_folders = PGPU_LIST("one", "two")),
            "looked among 0 headers", "one, two");
    pgpu_mock_set_compile_log(mock, "error: texture is not a template");
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.flags = 0), "cudaTextureObject_t");
    pgpu_mock_set_compile_log(mock, "error: Entry function 'k' uses too much shared data");
    REFUSED(PGPU_RESOURCE_LIMIT, COMPILE(.flags = 0), "too much shared");
}

ON(MI250, hiprtc_logs_get_the_names_that_the_user_knows)
{
    pgpu_mock_set_compile_log(
        mock, "In /tmp/comgr-1f/input/pgpu_source:3:\n/tmp/comgr-1f/include/h.h:1: warning");
    OK(COMPILE(.flags = 0));
    assert_string_equal(pgpu_program_log(program), "In k.pgpu:3:\nh.h:1: warning");
}

#define SPACED_TEMP \
    OS_CHOOSE("/home/First Last/tmp/comgr-1-2-x/", "C:\\Users\\First Last\\Temp\\comgr-1-2-x\\")
#define SLASH OS_CHOOSE("/", "\\")

ON(MI250, hiprtc_logs_lose_a_temporary_folder_that_has_a_space)
{
    pgpu_mock_set_compile_log(mock, "In " SPACED_TEMP "input" SLASH "pgpu_source:3:\n" SPACED_TEMP
                                    "include" SLASH "h.h:1: warning");
    OK(COMPILE(.flags = 0));
    assert_string_equal(pgpu_program_log(program), "In k.pgpu:3:\nh.h:1: warning");
}

ON(OPENCL, opencl_logs_get_the_lines_that_the_user_knows)
{
    pgpu_mock_set_compile_log(mock, "(): Warning: Function k is a kernel\n<kernel>:4:2: warning\n");
    OK(COMPILE(.source = {.path = "k.cl", .text = "__kernel void k(int n) {}"}));
    assert_string_equal(pgpu_program_log(program), "k.cl:3:2: warning\n");
}

ON(OPENCL, a_source_that_nvidia_cannot_describe_is_built_again)
{
    pgpu_mock_set_compile_log(mock, "ptxas fatal : Parsing error near '}'");
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.flags = 0), "Parsing error");
    assert_int_equal(pgpu_mock_count(mock, "clBuildProgram(*"), 2);
    assert_int_equal(pgpu_mock_count(mock, "clBuildProgram(*arg-info*"), 1);
}

ON(ALL, the_backend_takes_its_own_source_and_else_the_portable_one)
{
    const pgpu_source others[] = {{.path = "k.cu", .text = "__global__ void k() {} // tuned"},
                                  {.path = "k.cl", .text = "__kernel void k() {} // tuned"}};
    OK(COMPILE(.alternatives = others, .alternative_count = 2));
    assert_int_equal(pgpu_mock_count(mock, "*// tuned*"), profile != PGPU_MOCK_MI250);
    REFUSED(PGPU_UNSUPPORTED, COMPILE(.source = others[profile != PGPU_MOCK_OPENCL_GPU]),
            pick("no source for the cuda", "no source for the hip", "takes no SPIR-V"));
}

ON(H100, unsound_compile_options_are_refused_before_the_compiler_runs)
{
    const pgpu_header headers[] = {{"a.h", ""}, {"a.h", ""}, {"../a.h", ""}, {"a.h", NULL}};
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.source.path = "k.txt"), "language of k.txt");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.source = {.text = "", .language = 9}), "not a language");
    REFUSED(PGPU_FILE_ERROR, COMPILE(.source.path = "absent.cu"), "absent.cu", "No such file");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.defines = PGPU_LIST("1N")), "'1N'");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.defines = PGPU_LIST("N=1\n2")), "one line");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.kernels = PGPU_LIST("k;")), "'k;'");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.kernels = PGPU_LIST(NULL)), "at least one");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.include_folders = PGPU_LIST("")), "empty");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.headers = headers, .header_count = 2), "two headers");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.headers = headers + 2, .header_count = 1), "'..'");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.headers = &(pgpu_header){"a/..", ""}, .header_count = 1),
            "'..'");
    REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.headers = headers + 3, .header_count = 1), "lacks");
    pgpu_assert_no_calls(mock);
}

ON(H100, a_file_is_read_as_editors_save_it)
{
    static const char little[] = "\xFF\xFEk\0 \0\xE9\0\x3D\xD8\x00\xDE";
    static const char big[] = "\xFE\xFF\0k\0 \0\xE9\xD8\x3D\xDE\x00";
    static const char marked[] = "\xEF\xBB\xBFk \xC3\xA9\xF0\x9F\x98\x80";
    OK(COMPILE(.source.path = scratch_file("k.CU", little, sizeof little - 1)));
    OK(COMPILE(.source.path = scratch_file("k.cu", big, sizeof big - 1)));
    OK(COMPILE(.source.path = scratch_file("k.cu", marked, sizeof marked - 1)));
    const char *clean = pgpu_mock_string(mock, marked + 3);
    pgpu_assert_calls_include(mock, "*(%s, *\n*(%s, *\n*(%s, *", clean, clean, clean);
    REFUSED(PGPU_FILE_ERROR, COMPILE(.source.path = scratch_file("k.cu", "k\0 \0", 4)),
            "zero byte at offset 1");
}

ON(H100, a_gpu_newer_than_nvrtc_gets_ptx_for_the_highest_known_target)
{
    REMAKE(.architecture = "sm_130");
    OK(open_device());
    OK(COMPILE(.flags = 0));
    pgpu_assert_calls_include(
        mock, "nvrtcCompileProgram(*=compute_121\"*\nnvrtcGetPTX(*\ncuModuleLoadData(*");
    assert_string_equal(pgpu_program_log(program), "");
}

ON(H100, a_gpu_older_than_nvrtc_is_refused_with_the_remedy)
{
    REMAKE(.architecture = "sm_61");
    OK(open_device());
    REFUSED(PGPU_UNSUPPORTED, COMPILE(.flags = 0), "sm_61", "NVRTC 13.0", "sm_75",
            "install an older");
}

ON(H100, an_nvrtc_newer_than_the_driver_gives_a_cubin)
{
    REMAKE(.driver_version = 12040);
    OK(open_device());
    OK(COMPILE(.flags = 0));
    assert_int_equal(pgpu_mock_count(mock, "nvrtcGetCUBIN(*"), 1);
    assert_int_equal(pgpu_mock_count(mock, "nvrtcGetPTX*"), 0);
    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = "cuModuleLoadData", .code = 200));
    REFUSED(PGPU_DRIVER_ERROR, COMPILE(.flags = 0), "CUDA 12.4", "NVRTC 13.0");
}

ON(CUHIP, an_option_that_names_the_target_is_obeyed_or_refused)
{
    if (profile == PGPU_MOCK_MI250) {
        REFUSED(PGPU_BAD_ARGUMENT, COMPILE(.options = PGPU_LIST("--offload-arch=banana")),
                "not needed");
        return;
    }
    OK(COMPILE(.options = PGPU_LIST("-arch=sm_90a")));
    assert_int_equal(pgpu_mock_count(mock, "*--gpu-architecture*"), 0);
}

static pgpu_status compile_offline(const char *target, pgpu_artifact **artifact)
{
    return pgpu_compile_offline(
        target, pgpu_mock_driver(mock),
        &PGPU_COMPILE_OPTIONS(.source = portable, .kernels = PGPU_LIST("k")), artifact);
}

ON(CUHIP, an_offline_compile_calls_no_driver_and_refuses_an_unknown_target)
{
    pgpu_artifact *artifact;
    const pgpu_kernel_properties *properties;
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "int n"));
    OK(compile_offline(pick("sm_80", "gfx90a:xnack-", ""), &artifact));
    assert_int_equal(pgpu_mock_count(mock, pick("cu*", "hipM*", "")), 0);
    assert_string_equal(pgpu_artifact_log(artifact), "");
    OK(pgpu_artifact_get_properties(artifact, NULL, &properties));
    assert_true(properties->parameter_count == 1 && properties->registers == PGPU_UNKNOWN);
    pgpu_artifact_release(artifact);
    REFUSED(PGPU_UNSUPPORTED, compile_offline(pick("sm_1", "gfx950", ""), &artifact), "no target",
            pick("sm_75, sm_80", "gfx90a, gfx942", ""));
    if (profile == PGPU_MOCK_MI250) {
        REFUSED(PGPU_UNSUPPORTED, compile_offline("gfx11-generic", &artifact), "no target");
        REFUSED(PGPU_UNSUPPORTED, compile_offline("gfx90a:fast", &artifact), "unknown features");
        REFUSED(PGPU_UNSUPPORTED, compile_offline("gfx1100:xnack+", &artifact), "no xnack");
        REFUSED(PGPU_UNSUPPORTED, compile_offline("gfx1030:sramecc-", &artifact), "no sramecc");
    }
}

ON(ALL, a_kernel_may_be_in_an_included_file_of_any_encoding)
{
    static const char outer[] = "\xFF\xFE#\0i\0n\0c\0l\0u\0d\0e\0\"\0i\0.\0h\0\"\0";
    static const char inner[] = "\xEF\xBB\xBFPGPU_KERNEL void k(int n) {}";
    static const char source[] = " # include \"deep/o.h\" // PGPU_KERNEL void hidden() {}";
    scratch_file("included/deep/o.h", outer, sizeof outer - 1);
    scratch_file("included/deep/i.h", inner, sizeof inner - 1);
    const char *path = scratch_file("included/k.pgpu", source, sizeof source - 1);
    OK(COMPILE(.source.path = path));
    REFUSED(PGPU_NOT_FOUND, COMPILE(.source.path = path, .kernels = PGPU_LIST("hidden")), "hidden");
}

ON(OPENCL, a_header_in_the_current_folder_never_takes_the_place_of_another)
{
    const pgpu_header header = {"LICENSE", ""};
    REFUSED(PGPU_FILE_ERROR, COMPILE(.headers = &header, .header_count = 1), "in memory");
    scratch_file("shadow/LICENSE", "", 0);
    const pgpu_status status =
        COMPILE(.source.path = scratch_file("shadow/k.cl", "#include <LICENSE>", 18));
    /* On Windows every header file goes by an alias. */
    if (OS_IS_WINDOWS)
        pgpu_assert_calls_include(mock, "clCreateProgramWithSource(*#include <*/LICENSE>*");
    else
        REFUSED(PGPU_FILE_ERROR, status, "current folder", "shadow/LICENSE");
}

ON(OPENCL, comments_and_typedefs_do_not_confuse_the_mock)
{
    OK(compile_source("k.cl", "typedef float real;\n"
                              "__kernel void k(__local real *t, // scratch, n floats\n"
                              "                real a /* the factor */) // scales\n{}"));
    OK(READY(pgpu_argument_local(4), pgpu_argument_f32(4)));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_launch_run(launch, NULL));
    assert_true(*(const float *)pgpu_mock_get_launch(mock, 0)->arguments[0] == 4);
}

ON(ALL, the_word_error_in_a_warning_is_not_the_error)
{
    pgpu_mock_set_compile_log(mock, "error.cu(1): warning: \"max_error\" is unused\n"
                                    "  x ? error : 0;\nk.cu(2): error: broken\n");
    REFUSED(PGPU_COMPILE_FAILED, COMPILE(.flags = 0), "does not compile: k.cu(2): error: broken");
}

ON(H100, a_header_over_the_limit_is_refused)
{
    char path[256];
    const char *text = "#include \"huge.h\"\n__global__ void k() {}";
    assert_int_equal(truncate(scratch_file("limit/huge.h", "", 0), (64 << 20) + 1), 0);
    snprintf(path, sizeof path, "%s", scratch_file("limit/k.cu", text, strlen(text)));
    REFUSED(PGPU_FILE_ERROR, compile_source(path, NULL), "huge.h", "67108864");
}

ON(CUHIP, the_mock_knows_a_constants_type)
{
    const pgpu_array words = pgpu_array_1d((int32_t[]){1, 2}, PGPU_I32, 2);
    const char *text =
        "__constant__ float gain[2]; __constant__ int steps[2]; __global__ void k() {}";
    OK(pgpu_compile(device,
                    &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = text},
                                          .kernels = PGPU_LIST("k"),
                                          .constants = PGPU_LIST("gain", "steps")),
                    &program));
    OK(pgpu_program_set_constant(program, "steps", &words, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_program_set_constant(program, "gain", &words, NULL), "f32",
            "i32");
}
