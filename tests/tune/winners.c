/* From the results of searches on several devices to one bundle, and back to each device's kernel.
 */
#include "tune.h"

static const char *const kernels[] = {"k", NULL};
static pgpu_compile_options compile;

static void use_mock(pgpu_mock_profile wanted)
{
    profile = wanted;
    REMAKE(.device_count = 1);
    OK(open_device());
}

/* Has the configuration with `block` win. */
static pgpu_results *tune(const char *problem, long block)
{
    PGPU_SCOPED(pgpu_search, search);
    pgpu_results *results;
    compile = PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = "PGPU_KERNEL void k() {}"},
                                   .kernels = kernels);
    pgpu_compile_options with_option = compile;
    with_option.options = PGPU_LIST("{B > 100 || N == 640 ? '-w' : ''}");
    OK(CREATE(search, .parameters = PGPU_LIST("B=32..256:*2", "PAIR:=2*B", "WIDE:=N>9999"),
              .conditions = PGPU_LIST("N % B == 0", "B > 16"), .problem = problem,
              .job = &PGPU_JOB(.driver = pgpu_mock_driver(mock), .compile = &with_option,
                               .geometry = {.grid = "ceil_div(N,PAIR)", .block = "B"})));
    for (pgpu_trial *trial; OK(pgpu_search_ask(search, NULL, &trial)), trial;) {
        trial->value = value_of(trial->defines, "B") == block ? 1000 / (double)block : 99;
        OK(pgpu_search_tell(search, trial));
    }
    OK(pgpu_search_results(search, &results));
    return results;
}

static void assert_chooses(const pgpu_bundle *tuned, uint64_t size, pgpu_match match,
                           uint64_t block)
{
    PGPU_SCOPED(pgpu_choice, choice);
    OK(pgpu_bundle_choose(tuned, device, "k", &size, 1, &choice));
    assert_int_equal(choice->match, match);
    assert_int_equal(value_of(choice->defines, "PAIR"), 2 * block);
    assert_int_equal(choice->geometry->block[0], block);
    assert_int_equal(choice->geometry->grid[0], (size + 2 * block - 1) / (2 * block));
    OK(pgpu_kernel_run(choice->kernel, NULL, 0, choice->geometry));
}

ON(OPENCL, each_device_gets_its_own_winner_from_one_bundle)
{
    PGPU_SCOPED(pgpu_bundle, tuned);
    pgpu_results *results[3];
    results[0] = tune("N=1024", 64);
    use_mock(PGPU_MOCK_H100);
    results[1] = tune("N=1024", 128);
    results[2] = tune("N=8192", 256);
    compile.defines = PGPU_LIST("B=32");
    compile.kernels = NULL;
    OK(pgpu_results_bundle(results, 3, PGPU_LIST("sm_90"), pgpu_mock_driver(mock), &compile,
                           &tuned));
    assert_int_equal(pgpu_mock_count(mock, "nvrtcCompileProgram"), 6);
    pgpu_mock_remove_symbol(mock, "nvrtcCreateProgram");
    assert_chooses(tuned, 2048, PGPU_MATCH_DEVICE, 128);
    assert_chooses(tuned, 4096, PGPU_MATCH_DEVICE, 256);
    assert_chooses(tuned, 8192 + 128, PGPU_MATCH_DEVICE, 128);
    assert_chooses(tuned, 96, PGPU_MATCH_DEFAULT, 32);
    pgpu_choice *choice;
    REFUSED(PGPU_UNSUPPORTED,
            pgpu_bundle_choose(tuned, device, "k", &(uint64_t){16384}, 1, &choice),
            "'(N>9999) == WIDE' is false");

    use_mock(PGPU_MOCK_OPENCL_GPU);
    assert_chooses(tuned, 4096, PGPU_MATCH_DEVICE, 64);
    use_mock(PGPU_MOCK_MI250);
    assert_chooses(tuned, 4096, PGPU_MATCH_DEFAULT, 32);
    for (size_t i = 0; i < COUNT(results); i++)
        pgpu_results_release(results[i]);
}

ON(H100, the_faster_of_two_winners_is_chosen_and_a_default_is_free_of_the_search)
{
    PGPU_SCOPED(pgpu_bundle, tuned);
    pgpu_results *results[] = {tune("N=1024", 128), tune("N=1024", 256), tune("N=640", 32)};
    compile.defines = PGPU_LIST("B=8");
    OK(pgpu_results_bundle(results, 3, NULL, pgpu_mock_driver(mock), &compile, &tuned));
    assert_chooses(tuned, 1024, PGPU_MATCH_DEVICE, 256);
    assert_chooses(tuned, 640, PGPU_MATCH_DEVICE, 32);
    pgpu_mock_forget(mock);
    /* The option of the winner at 640 has another value at this size. */
    assert_chooses(tuned, 672, PGPU_MATCH_DEFAULT, 8);
    assert_null(strstr(pgpu_mock_calls(mock, 0), "\"-w\""));
    for (size_t i = 0; i < COUNT(results); i++)
        pgpu_results_release(results[i]);
}

ON(H100, results_of_another_source_are_kept_out_of_a_bundle)
{
    PGPU_SCOPED(pgpu_results, results);
    PGPU_SCOPED(pgpu_results, other);
    pgpu_results *merged;
    results = tune("N=1024", 128);
    other = tune("N=2048", 128);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_results_merge(results, other, &merged), "another problem",
            "N=1024", "N=2048");

    compile.kernels = PGPU_LIST("other");
    REFUSED(PGPU_FILE_ERROR,
            pgpu_results_bundle(&results, 1, NULL, pgpu_mock_driver(mock), &compile, &bundle),
            "not among the bundle's");
    compile.source.text = "PGPU_KERNEL void k() { }";
    REFUSED(PGPU_FILE_ERROR,
            pgpu_results_bundle(&results, 1, NULL, pgpu_mock_driver(mock), &compile, &bundle),
            "another source");
}
