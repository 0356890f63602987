/* reading-tuning [WORD]: the time to read a T1 file or results that are ten times as large, against
 * the time for the smaller input. WORD chooses lines by their names. */
#include <unistd.h>

#include "common.h"
#include "tenfold.h"
#include "tune/search.h"

/* The input, and the T1 file that goes with results. */
static char path[] = "/tmp/polygpu-reading-XXXXXX";
static char problem_path[] = "/tmp/polygpu-reading-XXXXXX";

/* Reads the file and builds its space, but does not walk the space. */
static void read_t1(const struct text *input)
{
    pgpu_search_options options = PGPU_SEARCH_OPTIONS(.t1_file = path);
    struct t1 t1 = {0};
    struct space space;
    (void)input;
    must(t1_read(&options, &t1));
    must(space_create(&(struct space_description){.parameters = options.parameters,
                                                  .conditions = options.conditions},
                      &space));
    space_free(&space);
    t1_free(&t1);
}

static void open_results(const struct text *input)
{
    pgpu_results *results;
    (void)input;
    must(pgpu_results_open(path, &results));
    pgpu_results_release(results);
}

static void replay_results(const struct text *input)
{
    pgpu_search *search;
    (void)input;
    must(pgpu_search_create(&PGPU_SEARCH_OPTIONS(.t1_file = problem_path, .replay = path,
                                                 .strategy = PGPU_STRATEGY_IN_ORDER),
                            &search));
    pgpu_search_release(search);
}

/* The last result lacks its end, as after a kill. */
static struct text sample_torn_results(const struct outline *outline)
{
    struct text json = sample_results(outline);
    json.size -= strlen("}]}" DOCUMENT_END);
    return json;
}

static void resume_search(const struct text *input)
{
    pgpu_search *search;
    (void)input;
    must(pgpu_search_create(&PGPU_SEARCH_OPTIONS(.parameters = PGPU_LIST("P0=0..99999"),
                                                 .results = path,
                                                 .strategy = PGPU_STRATEGY_IN_ORDER),
                            &search));
    pgpu_search_release(search);
}

/* The results, under the heading that a search writes for itself. */
static struct text sample_own_results(const struct outline *outline)
{
    struct text json = {0};
    struct text results = sample_results(outline);
    if (truncate(path, 0) != 0)
        abort();
    resume_search(NULL);
    if (os_file_read(path, MIB, &json) != 0)
        abort();
    json.size = strcspn(json.data, "\n");
    text_append_string(&json, strchr(results.data, '\n'));
    text_free(&results);
    return json;
}

static const struct outline few = {.parameters = 4, .values = 2, .results = 2};
static const struct outline several = {.values = 10, .results = 10};

static const struct tenfold lines[] = {
    {"T1, bytes", sample_t1, read_t1, &few, {.padding = MIB}},
    {"T1, parameters", sample_t1, read_t1, &few, {.parameters = 400}},
    {"T1, values", sample_t1, read_t1, &few, {.values = 6000}},
    {"T1, conditions", sample_t1, read_t1, &few, {.conditions = 1000}},
    {"T1, parameters and conditions",
     sample_t1,
     read_t1,
     &few,
     {.parameters = 400, .conditions = 400}},
    {"T1, arguments", sample_t1, read_t1, &few, {.arguments = 400}},
    {"T1, values and uses of max()", sample_t1, read_t1, &few, {.values = 200, .extremes = 200}},
    {"results, bytes", sample_results, open_results, &few, {.padding = MIB}},
    {"results, results", sample_results, open_results, &few, {.results = 2000}},
    {"results, parameters", sample_results, open_results, &several, {.parameters = 400}},
    {"results, torn", sample_torn_results, open_results, &few, {.results = 2000}},
    {"results, resumed", sample_own_results, resume_search, &few, {.results = 2000}},
    {"replay, results and values",
     sample_results,
     replay_results,
     &few,
     {.values = 2000, .results = 2000}},
    {"replay, parameters", sample_results, replay_results, &several, {.parameters = 400}},
};

static void save(const char *name, const struct text *contents)
{
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(contents->data, 1, contents->size, file) != contents->size || fclose(file))
        abort();
}

static void save_files(const struct outline *outline, const struct text *input)
{
    struct text problem = sample_t1(outline);
    save(path, input);
    save(problem_path, &problem);
    text_free(&problem);
}

static void remove_files(void)
{
    remove(path);
    remove(problem_path);
}

int main(int count, char **arguments)
{
    if (atexit(remove_files) != 0 || close(mkstemp(path)) != 0 || close(mkstemp(problem_path)) != 0)
        abort();
    tenfold_report(lines, COUNT(lines), count > 1 ? arguments[1] : NULL, save_files);
    return 0;
}
