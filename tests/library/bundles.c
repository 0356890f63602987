#include <stdio.h>
#include <stdlib.h>

#include "fixture.h"

static void pack(const char *path, const char *const *targets)
{
    pgpu_bundle_release(bundle);
    OK(pgpu_bundle_create(
        targets, pgpu_mock_driver(mock),
        &PGPU_COMPILE_OPTIONS(.source = {.path = path, .text = "PGPU_KERNEL void k(int n) {}"},
                              .kernels = PGPU_LIST("k")),
        &bundle));
}

/* Loads the bundle on a new mock, and gives the count of compiles that took. */
static uint64_t load_on(const char *architecture, bool with_compiler, pgpu_status wanted)
{
    pgpu_bundle *kept = bundle;
    bundle = NULL;
    REMAKE(.architecture = architecture);
    bundle = kept;
    if (!with_compiler)
        pgpu_mock_remove_symbol(mock, pick("nvrtcCreateProgram", "hiprtcCreateProgram", NULL));
    OK(open_device());
    assert_int_equal(pgpu_bundle_load(bundle, device, &program), wanted);
    return totals->compiles;
}

ON(H100, a_bundle_gives_a_binary_then_ptx_then_source)
{
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "int n"));
    pack("k.pgpu", PGPU_LIST("sm_80", "sm_90"));
    load_on("sm_90", false, PGPU_OK);
    assert_int_equal(pgpu_mock_count(mock, "cuModuleLoadData"), 1);
    OK(pgpu_program_get_kernel(program, "k", &kernel));
    OK(READY(pgpu_argument_f32(1)));
    REFUSED(PGPU_BAD_ARGUMENT, LAUNCH(.grid = {1}, .block = {1}), "f32", "i32");

    /* The refusals are listed in the order of the tries. */
    pgpu_program *refused;
    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = "cuModuleLoadData", .code = 200, .for_good = 1));
    REFUSED(PGPU_NO_DRIVER, pgpu_bundle_load(bundle, device, &refused), "takes (sm_90: ");

    load_on("sm_120", false, PGPU_OK);
    assert_int_equal(pgpu_mock_count(mock, "cuModuleLoadData"), 1);
    assert_int_equal(load_on("sm_75", true, PGPU_OK), 1);
    load_on("sm_75", false, PGPU_NO_DRIVER);
    assert_contains(pgpu_last_error()->message, "no code that cuda:0 (sm_75) takes");
}

ON(H100, code_that_the_driver_refuses_gives_way_to_the_next)
{
    pack("k.pgpu", PGPU_LIST("sm_90"));
    const uint64_t compiles = totals->compiles;
    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = "cuModuleLoadData", .code = 200));
    OK(pgpu_bundle_load(bundle, device, &program));
    assert_int_equal(totals->compiles, compiles);
    pgpu_program_release(program);
    pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = "cuModuleLoadData", .code = 200, .for_good = 1));
    assert_int_not_equal(pgpu_bundle_load(bundle, device, &program), PGPU_OK);
    assert_contains(pgpu_last_error()->message, "(sm_90: ");
    assert_contains(pgpu_last_error()->message, "(compute_90: ");
}

ON(MI250, amd_code_runs_only_with_its_own_features)
{
    pack("k.pgpu", PGPU_LIST("gfx942", "gfx90a:xnack-"));
    assert_int_equal(load_on("gfx90a:sramecc+:xnack-", true, PGPU_OK), 0);
    assert_int_equal(load_on("gfx90a:sramecc+:xnack+", true, PGPU_OK), 1);
}

ON(OPENCL, a_bundle_with_no_source_for_the_backend_says_so)
{
    pack("k.cu", NULL);
    REFUSED(PGPU_UNSUPPORTED, pgpu_bundle_load(bundle, device, &program), "takes no SPIR-V");
}

ON(H100, every_damaged_byte_of_a_bundle_is_noticed)
{
    size_t size;
    pgpu_bundle *opened;
    pack("k.pgpu", NULL);
    const void *bytes = pgpu_bundle_bytes(bundle, &size);
    unsigned char *copy = memcpy(malloc(size), bytes, size);
    for (size_t i = 0; i < size; i++) {
        assert_int_equal(pgpu_bundle_open_memory(copy, i, &opened), PGPU_FILE_ERROR);
        copy[i] ^= 0x10;
        const bool version = i >= 8 && i < 16;
        REFUSED(version ? PGPU_UNSUPPORTED : PGPU_FILE_ERROR,
                pgpu_bundle_open_memory(copy, size, &opened),
                version ? "reads up to 5" : (i < 8 ? "not a bundle" : "damaged"));
        copy[i] ^= 0x10;
    }
    OK(pgpu_bundle_open_memory(copy, size, &opened));
    pgpu_bundle_release(opened);
    free(copy);
    REFUSED(PGPU_FILE_ERROR, pgpu_bundle_open("absent.bundle", &opened), "absent.bundle");
    REFUSED(PGPU_FILE_ERROR, pgpu_bundle_save(bundle, "absent/k.bundle"), "absent/k.bundle");
}

ON(H100, a_bundle_holds_a_header_from_any_folder)
{
    char path[256];
    const char *text = "__global__ void k() {}";
    snprintf(path, sizeof path, "%s", scratch_file("up/in/k.cu", "#include \"../h.h\"\n", 18));
    const char *header = scratch_file("up/h.h", text, strlen(text));
    OK(pgpu_bundle_create(NULL, NULL,
                          &PGPU_COMPILE_OPTIONS(.source.path = path, .kernels = PGPU_LIST("k")),
                          &bundle));
    assert_int_equal(remove(header), 0);
    OK(pgpu_bundle_load(bundle, device, &program));
}

ON(H100, a_header_that_a_macro_names_cannot_be_bundled)
{
    REFUSED(
        PGPU_UNSUPPORTED,
        pgpu_bundle_create(NULL, NULL,
                           &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = "#include H"},
                                                 .kernels = PGPU_LIST("k")),
                           &bundle),
        "by a macro");
}

/* Never make this file again: it stands for those that users have. */
ON(ALL, a_bundle_of_format_1_opens)
{
    const pgpu_kernel_properties *properties;
    OK(pgpu_bundle_open("tests/formats/1.bundle", &bundle));
    OK(pgpu_bundle_load(bundle, device, &program));
    assert_int_equal(totals->compiles > 0, profile == PGPU_MOCK_OPENCL_GPU);
    OK(pgpu_program_get_kernel(program, "k", &kernel));
    OK(pgpu_kernel_get_properties(kernel, &properties));
    assert_true(profile == PGPU_MOCK_OPENCL_GPU || properties->parameter_count == 2);
}

/* Likewise. It has a header, and the type of a constant. */
ON(ALL, a_bundle_of_format_2_opens)
{
    const pgpu_array wide = pgpu_array_1d(&(double){1}, PGPU_F64, 1);
    OK(pgpu_bundle_open("tests/formats/2.bundle", &bundle));
    OK(pgpu_bundle_load(bundle, device, &program));
    assert_int_equal(totals->compiles > 0, profile == PGPU_MOCK_OPENCL_GPU);
    OK(pgpu_program_get_kernel(program, "k", &kernel));
    if (profile != PGPU_MOCK_OPENCL_GPU)
        REFUSED(PGPU_BAD_ARGUMENT, pgpu_program_set_constant(program, "gain", &wide, NULL),
                "holds f32");
}
