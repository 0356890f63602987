/* The cache and bundles, with kernels that really run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance.h"

static void write_header(const char *name, const char *text)
{
    scratch_file(name, text, strlen(text));
}

static const char source[] =
    "#include \"outer.h\"\n"
    "#warning mind the gap\n"
    "PGPU_CONSTANT(int, extra, 1);\n"
    "PGPU_KERNEL void k(PGPU_GLOBAL int *x, int y PGPU_USES_CONSTANT(extra))\n"
    "{ *x = VALUE + y + extra[0]; }";

static pgpu_compile_options describe(void)
{
    static const char *const kernels[] = {"k", NULL};
    static const char *folders[2];
    folders[0] = scratch_folder();
    write_header("outer.h", "#include \"deep/inner.h\"\n");
    return PGPU_COMPILE_OPTIONS(.flags = PGPU_COMPILE_CACHE,
                                .source = {.path = "k.pgpu", .text = source}, .kernels = kernels,
                                .include_folders = folders);
}

static void assert_gives(pgpu_program *program, int32_t value)
{
    int32_t out[1];
    OK(pgpu_copy_constant_memory(program, "extra", &(int32_t){100}, sizeof(int32_t), NULL));
    OK(RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, out), pgpu_argument_i32(10)));
    assert_values(out, value + 110);
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(program, "k", ONE_THREAD, OUT(PGPU_I32, out), pgpu_argument_f32(10)), "f32", "i32");
}

static pgpu_kernel_properties properties_of(pgpu_program *program)
{
    pgpu_kernel *kernel;
    const pgpu_kernel_properties *properties;
    OK(pgpu_program_get_kernel(program, "k", &kernel));
    OK(pgpu_kernel_get_properties(kernel, &properties));
    pgpu_kernel_release(kernel);
    return *properties;
}

TEST(a_hit_is_as_good_as_a_compile_and_an_edited_header_is_seen)
{
    const pgpu_compile_options options = describe();
    pgpu_program *programs[3];
    write_header("deep/inner.h", "#define VALUE 1\n");
    OK(pgpu_compile(device, &options, &programs[0]));
    OK(pgpu_compile(device, &options, &programs[1]));
    write_header("deep/inner.h", "#define VALUE 2\n");
    OK(pgpu_compile(device, &options, &programs[2]));

    assert_string_equal(pgpu_program_log(programs[1]), pgpu_program_log(programs[0]));
    if (!has_quirk(DROPS_WARNINGS))
        assert_contains(pgpu_program_log(programs[1]), "mind the gap");
    const pgpu_kernel_properties both[] = {properties_of(programs[0]), properties_of(programs[1])};
    assert_memory_equal(&both[0], &both[1], sizeof both[0]);
    for (size_t i = 0; i < COUNT(programs); i++) {
        assert_int_equal(pgpu_program_is_cached(programs[i]), i == 1);
        assert_gives(programs[i], i < 2 ? 1 : 2);
        pgpu_program_release(programs[i]);
    }
}

TEST(a_template_resolves_by_name_from_the_cache)
{
    for (int round = 0; round < 2; round++) {
        float out[1];
        pgpu_program *program;
        OK(pgpu_compile(
            device,
            &PGPU_COMPILE_OPTIONS(.flags = PGPU_COMPILE_CACHE,
                                  .kernels = PGPU_LIST("a::k<float, 3>"),
                                  .source = {.path = "k.cu",
                                             .text = "namespace a { template <class T, int n> "
                                                     "__global__ void k(T *x) { *x = n; } }"}),
            &program));
        assert_true(round == 0 || pgpu_program_is_cached(program));
        OK(RUN(program, "a::k<float, 3>", ONE_THREAD, OUT(PGPU_F32, out)));
        assert_values(out, 3);
        pgpu_program_release(program);
    }
}

static void load_and_run(const char *const *targets)
{
    const pgpu_compile_options options = describe();
    pgpu_bundle *bundle;
    pgpu_program *program;
    char path[256];
    snprintf(path, sizeof path, "%s/k.bundle", scratch_folder());
    write_header("deep/inner.h", "#define VALUE 3\n");
    OK(pgpu_bundle_create(targets, NULL, &options, &bundle));
    OK(pgpu_bundle_save(bundle, path));
    pgpu_bundle_release(bundle);

    write_header("deep/inner.h", "#error the bundle has its own\n");
    OK(pgpu_bundle_open(path, &bundle));
    OK(pgpu_bundle_load(bundle, device, &program));
    pgpu_bundle_release(bundle);
    assert_gives(program, 3);
    pgpu_program_release(program);
}

TEST(a_bundle_of_source_runs_anywhere)
{
    load_and_run(NULL);
}

TEST(a_bundle_holds_a_header_once_under_two_names_and_one_after_a_comment)
{
    const char *text = "#include \"lib/types.h\"\n/* and */ #include \"lib/uses.h\"\n"
                       "PGPU_KERNEL void k() { struct pair p; p.a = USED; }";
    pgpu_bundle *bundle;
    pgpu_program *program;
    write_header("lib/types.h", "#pragma once\nstruct pair { int a, b; };\n");
    write_header("lib/uses.h", "#include \"types.h\"\n#define USED 1\n");
    OK(pgpu_bundle_create(NULL, NULL,
                          &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = text},
                                                .kernels = PGPU_LIST("k"),
                                                .include_folders = PGPU_LIST(scratch_folder())),
                          &bundle));
    OK(pgpu_bundle_load(bundle, device, &program));
    pgpu_program_release(program);
    pgpu_bundle_release(bundle);
}

TEST(a_bundle_runs_as_a_binary_and_as_ptx_for_an_older_gpu)
{
    load_and_run(PGPU_LIST(info->architecture));
    load_and_run(PGPU_LIST("sm_75"));
}

int test_caching(void)
{
    const struct CMUnitTest caching[] = {
        cmocka_unit_test(a_hit_is_as_good_as_a_compile_and_an_edited_header_is_seen),
        cmocka_unit_test(a_bundle_holds_a_header_once_under_two_names_and_one_after_a_comment),
        cmocka_unit_test(a_bundle_of_source_runs_anywhere)};
    const struct CMUnitTest templates[] = {
        cmocka_unit_test(a_template_resolves_by_name_from_the_cache)};
    const struct CMUnitTest nvidia[] = {
        cmocka_unit_test(a_bundle_runs_as_a_binary_and_as_ptx_for_an_older_gpu)};
    const bool on_nvidia =
        strcmp(info->backend, "cuda") == 0 && (info->features & PGPU_FEATURE_GPU);
    return cmocka_run_group_tests(caching, NULL, NULL) +
           (in_opencl_c ? 0 : cmocka_run_group_tests(templates, NULL, NULL)) +
           (on_nvidia ? cmocka_run_group_tests(nvidia, NULL, NULL) : 0);
}
