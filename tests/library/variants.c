#include "fixture.h"

static void pack(const char *const *targets)
{
    OK(pgpu_bundle_create(
        targets, pgpu_mock_driver(mock),
        &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = "PGPU_KERNEL void k() {}"},
                              .kernels = PGPU_LIST("k"), .defines = PGPU_LIST("B=1")),
        &bundle));
}

static pgpu_status add(const pgpu_device_info *tuned_on, const char *problem, const char *define)
{
    return pgpu_bundle_add(
        bundle, pgpu_mock_driver(mock),
        &PGPU_VARIANT(.kernel = "k", .device = tuned_on, .problem = problem,
                      .defines = PGPU_LIST(define), .conditions = PGPU_LIST("M >= B"),
                      .geometry = {.size = "M,N", .block = "B,1", .shared_bytes = "4*B"}));
}

static void assert_chooses(uint64_t m, uint64_t n, pgpu_match match, uint64_t block)
{
    PGPU_SCOPED(pgpu_choice, choice);
    OK(pgpu_bundle_choose(bundle, device, "k", (uint64_t[]){m, n}, 2, &choice));
    assert_int_equal(choice->match, match);
    assert_int_equal(choice->geometry->block[0], block);
    assert_int_equal(choice->geometry->shared_bytes, 4 * block);
    assert_true(choice->geometry->size[0] == m && choice->geometry->size[1] == n);
    assert_int_equal(*choice->device != '\0', match != PGPU_MATCH_DEFAULT);
    assert_int_equal(*choice->problem != '\0', match != PGPU_MATCH_DEFAULT);
}

ON(ALL, the_device_comes_before_the_architecture_and_that_before_the_default)
{
    const pgpu_device_info *own = pgpu_device_get_info(device);
    pgpu_device_info others[] = {*own, *own, *own, *own};
    others[0].name[0] = '?';
    others[1].features ^= PGPU_FEATURE_SIMULATED;
    others[2].platform[0] = '?';
    others[3] = others[0];
    others[3].architecture[0] = '?';
    others[3].compiles_offline = false;
    pack(own->compiles_offline ? PGPU_LIST(own->architecture) : NULL);
    const uint64_t compiles = totals->compiles;
    OK(add(NULL, "M=1,N=1", "B=1"));
    assert_int_equal(totals->compiles, compiles);
    for (size_t i = 1; i < COUNT(others); i++)
        OK(add(&others[i], "M=100,N=100", "B=2"));
    assert_chooses(100, 100, PGPU_MATCH_DEFAULT, 1);
    OK(add(&others[0], "M=100,N=100", "B=4"));
    assert_chooses(100, 100, PGPU_MATCH_ARCHITECTURE, 4);
    OK(add(own, "M=10000,N=10", "B=8"));
    OK(add(own, "M=10,N=10000", "B=16"));
    const uint64_t before = totals->compiles;
    assert_chooses(101, 100, PGPU_MATCH_DEVICE, 8);
    assert_chooses(100, 101, PGPU_MATCH_DEVICE, 16);
    assert_chooses(10, 10000, PGPU_MATCH_DEVICE, 8);
    assert_chooses(4, 1, PGPU_MATCH_ARCHITECTURE, 4);
    assert_chooses(3, 1, PGPU_MATCH_DEFAULT, 1);
    assert_int_equal(totals->compiles - before, own->compiles_offline ? 0 : 5);
}

ON(H100, of_two_equal_variants_the_later_is_chosen)
{
    pack(NULL);
    OK(add(pgpu_device_get_info(device), "M = 64, N = 1", "B=16"));
    OK(add(pgpu_device_get_info(device), "M=64,N=1", "B=32"));
    assert_chooses(64, 1, PGPU_MATCH_DEVICE, 32);
}

ON(H100, a_default_with_other_defines_is_compiled_for_the_bundles_targets)
{
    pack(PGPU_LIST("sm_80"));
    OK(add(NULL, "M=1,N=1", "B=2"));
    assert_int_equal(totals->compiles, 4);
    assert_chooses(9, 9, PGPU_MATCH_DEFAULT, 2);
    assert_int_equal(totals->compiles, 4);
}

ON(H100, what_no_variant_can_serve_is_refused)
{
    pgpu_choice *choice;
    const uint64_t sizes[] = {1, 1};
    pack(NULL);
    REFUSED(PGPU_NOT_FOUND, pgpu_bundle_choose(bundle, device, "k", sizes, 2, &choice),
            "no tuned variants of k");
    REFUSED(PGPU_BAD_ARGUMENT, add(NULL, "M=1", "B=1"), "no define N");
    REFUSED(PGPU_BAD_ARGUMENT, add(NULL, "M=1,N=1", "C=1"), "the condition 'M >= B'");
    REFUSED(PGPU_BAD_ARGUMENT, add(NULL, "M=0", "B=1"), "sizes of at least 1");
    REFUSED(PGPU_NOT_FOUND, pgpu_bundle_add(bundle, NULL, &PGPU_VARIANT(.kernel = "j")),
            "no kernel j");
    OK(add(pgpu_device_get_info(device), "M=1,N=1", "B=2"));
    REFUSED(PGPU_BAD_ARGUMENT, add(NULL, "M=1,N=1,K=1", "B=1"),
            "of 2 sizes, M=1,N=1, and not of 3");
    REFUSED(PGPU_BAD_ARGUMENT, add(NULL, "N=1,M=1", "B=1"), "another order");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_bundle_choose(bundle, device, "k", NULL, 0, &choice),
            "and not of 0");
    REFUSED(PGPU_UNSUPPORTED, pgpu_bundle_choose(bundle, device, "k", sizes, 2, &choice),
            "'M >= B' is false");
    pgpu_bundle_release(bundle);
    OK(pgpu_bundle_open("tests/formats/1.bundle", &bundle));
    REFUSED(PGPU_UNSUPPORTED, add(NULL, "M=1,N=1", "B=1"), "format 1");
}

/* Never make this file again: it stands for those that users have. It was tuned on the mock. */
ON(ALL, a_bundle_of_format_5_opens)
{
    PGPU_SCOPED(pgpu_choice, choice);
    OK(pgpu_bundle_open("tests/formats/5.bundle", &bundle));
    OK(pgpu_bundle_choose(bundle, device, "k", &(uint64_t){1000}, 1, &choice));
    assert_int_equal(choice->match,
                     profile == PGPU_MOCK_H100 ? PGPU_MATCH_DEVICE : PGPU_MATCH_DEFAULT);
    assert_int_equal(choice->geometry->grid[0], profile == PGPU_MOCK_H100 ? 16 : 32);
    assert_int_equal(totals->compiles, profile != PGPU_MOCK_H100);
}

ON(ALL, an_unroll_factor_of_0_removes_its_pragma)
{
    const char *header = "#pragma unroll (NONE)\n";
    scratch_file("loop.h", header, strlen(header));
    const char *source = "#include \"loop.h\"\n# pragma unroll NONE // a\n#pragma unroll SOME\n"
                         "#pragma unroll NONE + 2\nPGPU_KERNEL void k() {}";
    OK(pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(.source.path = scratch_file("k.pgpu", source, strlen(source)),
                              .defines = PGPU_LIST("NONE=0", "SOME=4")),
        &program));
    const char *calls = pgpu_mock_calls(mock, 0);
    assert_contains(calls, "     // a\\n#pragma unroll SOME\\n#pragma unroll NONE + 2");
    assert_null(strstr(calls, "(NONE)"));
    assert_contains(calls, "#include <pgpu_files/");
}
