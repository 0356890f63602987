/* What holds for T1 files and results, on samples that are drawn from fixed seeds, and their
 * limits.
 */
#include <inttypes.h>
#include <stdio.h>
#include <zlib.h>

#include "samples.h"
#include "support.h"
#include "tune/search.h"

enum {
    SEEDS = 24,
    SEEDS_FOR_EACH_BYTE = 2
};

static struct outline draw(uint64_t seed)
{
    struct outline outline = {.seed = seed};
    size_t *counts[] = {&outline.parameters, &outline.values,   &outline.conditions,
                        &outline.arguments,  &outline.extremes, &outline.padding};
    for (size_t i = 0; i < COUNT(counts); i++)
        *counts[i] = random_next(&seed) % 4;
    outline.parameters += 2;
    outline.values += 2;
    outline.results = outline.values * outline.values;
    return outline;
}

static const char *save(const char *bytes, size_t size)
{
    return scratch_file("sample.json", bytes, size);
}

/* The same text, with a byte-order mark and spaces around it, and gzipped. */
static const char *save_disguised(const struct text *file)
{
    const char *path = save("", 0);
    gzFile packed = gzopen(path, "wb");
    assert_true(gzputs(packed, "\xEF\xBB\xBF \r\n") > 0 && gzputs(packed, file->data) > 0 &&
                gzputs(packed, "\r\n\t ") > 0);
    assert_int_equal(gzclose(packed), Z_OK);
    return path;
}

static pgpu_status try_t1(const char *path)
{
    struct t1 t1 = {0};
    const pgpu_status status = t1_read(&PGPU_SEARCH_OPTIONS(.t1_file = path), &t1);
    t1_free(&t1);
    return status;
}

static void assert_problem(const struct outline *outline, const char *path)
{
    struct t1 t1 = {0};
    struct text expected = {0};
    OK(t1_read(&PGPU_SEARCH_OPTIONS(.t1_file = path), &t1));
    assert_int_equal(t1.parameters.count, outline->parameters);
    assert_int_equal(t1.conditions.count, outline->conditions);
    assert_int_equal(t1.arguments.count, outline->arguments + outline->extremes);
    for (size_t i = 0; i < outline->parameters; i++, text_free(&expected)) {
        text_append(&expected, "P%zu", i);
        for (size_t j = 0; j < (i < 2 ? outline->values : 1); j++)
            text_append(&expected, "%c%" PRId64, j > 0 ? ',' : '=', sample_value(outline, i, j));
        assert_string_equal(t1.parameters.items[i], expected.data);
    }
    for (size_t i = 0; i < t1.arguments.count; i++, text_free(&expected)) {
        if (i < outline->arguments)
            text_append(&expected, "check:fill:f32:python(8):0=>fill:f32:python(8):%zu", i);
        else
            text_append(&expected, "check:fill:f32:python(%" PRId64 "):0",
                        sample_value(outline, 0, outline->values - 1));
        assert_string_equal(t1.arguments.items[i], expected.data);
    }
    t1_free(&t1);
}

TEST(a_t1_file_gives_the_problem_that_was_written_however_it_is_spelled_or_saved)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const struct outline outline = draw(seed);
        struct text file = sample_t1(&outline);
        assert_problem(&outline, save(file.data, file.size));
        assert_problem(&outline, save_disguised(&file));
        text_free(&file);
    }
}

TEST(a_t1_file_that_is_cut_short_or_added_to_is_refused)
{
    for (uint64_t seed = 0; seed < SEEDS_FOR_EACH_BYTE; seed++) {
        const struct outline outline = draw(seed);
        struct text file = sample_t1(&outline);
        for (size_t size = 0; size < file.size; size++)
            REFUSED(PGPU_FILE_ERROR, try_t1(save(file.data, size)), "is not JSON");
        text_append_string(&file, "{}");
        REFUSED(PGPU_FILE_ERROR, try_t1(save(file.data, file.size)), "is not JSON");
        text_free(&file);
    }
}

/* The results are the first `count` of the sample's, from the quickest on. */
static void assert_results(const struct outline *outline, size_t count, const pgpu_results *results)
{
    assert_null(pgpu_results_get(results, count));
    for (size_t rank = 0; rank < count; rank++) {
        const pgpu_trial *trial = pgpu_results_get(results, rank);
        char define[32];
        assert_non_null(trial);
        assert_true(trial->index < count);
        assert_true(trial->value == sample_time(outline, trial->index));
        assert_true(rank == 0 || pgpu_results_get(results, rank - 1)->value < trial->value);
        snprintf(define, sizeof define, "P0=%" PRId64,
                 sample_value(outline, 0, trial->index % outline->values));
        assert_string_equal(trial->defines[0], define);
    }
}

TEST(results_are_as_written_however_they_are_saved_and_after_a_round_trip)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const struct outline outline = draw(seed);
        struct text file = sample_results(&outline);
        PGPU_SCOPED(pgpu_results, read);
        PGPU_SCOPED(pgpu_results, again);
        OK(pgpu_results_open(save_disguised(&file), &read));
        assert_results(&outline, outline.results, read);
        const char *json = pgpu_results_json(read);
        OK(pgpu_results_open(save(json, strlen(json)), &again));
        assert_string_equal(pgpu_results_json(again), json);
        text_free(&file);
    }
}

TEST(results_that_are_cut_short_are_refused_in_their_heading_or_give_the_whole_ones)
{
    for (uint64_t seed = 0; seed < SEEDS_FOR_EACH_BYTE; seed++) {
        const struct outline outline = draw(seed);
        struct text file = sample_results(&outline);
        size_t whole = 0;
        for (size_t size = 0; size < file.size; size++) {
            PGPU_SCOPED(pgpu_results, read);
            const pgpu_status status = pgpu_results_open(save(file.data, size), &read);
            if (size <= strcspn(file.data, "\n")) {
                REFUSED(PGPU_FILE_ERROR, status, "is not JSON");
                continue;
            }
            OK(status);
            whole += string_starts_with(file.data + size - strlen("}]}"), "}]}");
            assert_results(&outline, whole, read);
        }
        assert_int_equal(whole, outline.results);
        text_free(&file);
    }
}

TEST(a_replay_gives_each_configuration_its_recorded_time)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const struct outline outline = draw(seed);
        struct text files[] = {sample_t1(&outline), sample_results(&outline)};
        struct text problem = {0};
        PGPU_SCOPED(pgpu_search, search);
        text_append_string(&problem, scratch_file("t1.json", files[0].data, files[0].size));
        OK(pgpu_search_create(&PGPU_SEARCH_OPTIONS(.t1_file = problem.data,
                                                   .replay = save(files[1].data, files[1].size),
                                                   .strategy = PGPU_STRATEGY_IN_ORDER),
                              &search));
        /* In order, P0 varies slowest. In the sample it varies quickest. */
        for (size_t i = 0; i < outline.results; i++) {
            pgpu_trial *trial;
            OK(pgpu_search_ask(search, NULL, &trial));
            OK(pgpu_search_measure(search, trial));
            assert_true(
                trial->value ==
                sample_time(&outline, i / outline.values + i % outline.values * outline.values));
            OK(pgpu_search_tell(search, trial));
        }
        text_free(&files[0]);
        text_free(&files[1]);
        text_free(&problem);
    }
}

TEST(a_file_has_a_limit_on_its_size_and_its_nesting)
{
    pgpu_results *results;
    struct text nested = {0};
    const char *path = scratch_sparse_file("large.json", (1 << 30) + 1);
    REFUSED(PGPU_FILE_ERROR, try_t1(path), "limit of 1073741824 bytes");
    REFUSED(PGPU_FILE_ERROR, pgpu_results_open(path, &results), "limit of 1073741824 bytes");
    assert_int_equal(remove(path), 0);
    for (size_t i = 0; i < 2049; i++)
        text_append_string(&nested, "[");
    path = save(nested.data, nested.size);
    REFUSED(PGPU_FILE_ERROR, try_t1(path), "maximum parsing depth");
    REFUSED(PGPU_FILE_ERROR, pgpu_results_open(path, &results), "maximum parsing depth");
    text_free(&nested);
}

static pgpu_status try_outline(struct outline outline)
{
    struct text file = sample_t1(&outline);
    const pgpu_status status = try_t1(save(file.data, file.size));
    text_free(&file);
    return status;
}

TEST(a_t1_file_has_limits_on_its_parameters_and_their_values)
{
    OK(try_outline((struct outline){.parameters = 4096, .values = 1}));
    REFUSED(PGPU_FILE_ERROR, try_outline((struct outline){.parameters = 4097, .values = 1}),
            "more than 4096 parameters");
    OK(try_outline((struct outline){.parameters = 2, .values = 65536}));
    REFUSED(PGPU_FILE_ERROR, try_outline((struct outline){.parameters = 1, .values = 65537}),
            "more than 65536 values");
}

/* Each parameter's comprehension reads 9 MB, and gives one value. */
TEST(the_lists_of_a_t1_file_have_one_limit_for_what_they_stand_for)
{
    struct text file = sample_t1(&(struct outline){.parameters = 1, .values = 1});
    struct text parameter = {0};
    text_append(&parameter,
                "\"TuningParameters\": [{\"Name\": \"Q\", \"Values\": \"[i%9000s for i in "
                "range(1000) if i == 0]\"}, ",
                "");
    text_replace(&file, "\"TuningParameters\": [", parameter.data);
    OK(try_t1(save(file.data, file.size)));
    text_replace(&file, "\"TuningParameters\": [", parameter.data);
    REFUSED(PGPU_FILE_ERROR, try_t1(save(file.data, file.size)), "limit of 16777216 bytes");
    text_free(&parameter);
    text_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_t1_file_gives_the_problem_that_was_written_however_it_is_spelled_or_saved),
        cmocka_unit_test(a_t1_file_that_is_cut_short_or_added_to_is_refused),
        cmocka_unit_test(results_are_as_written_however_they_are_saved_and_after_a_round_trip),
        cmocka_unit_test(
            results_that_are_cut_short_are_refused_in_their_heading_or_give_the_whole_ones),
        cmocka_unit_test(a_replay_gives_each_configuration_its_recorded_time),
        cmocka_unit_test(a_file_has_a_limit_on_its_size_and_its_nesting),
        cmocka_unit_test(a_t1_file_has_limits_on_its_parameters_and_their_values),
        cmocka_unit_test(the_lists_of_a_t1_file_have_one_limit_for_what_they_stand_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
