/* What reads results after they are open: a replay, and the making of a bundle from winners. */
#include "fuzz.h"
#include "mocks.h"
#include "support.h"
#include "tune/search.h"

/* Each configuration that a replay leaves in the space has a result with the same values. */
static bool read_replay(const char *bytes, size_t size)
{
    pgpu_search search = {.metadata = json_object()};
    HOLDS(is_ok(space_create(
        &(struct space_description){.parameters = PGPU_LIST("A=1..9", "B=0,2.5,x", "C=7", "D:=A+1"),
                                    .conditions = PGPU_LIST("A != 5")},
        &search.space)));
    const bool accepted = is_ok(replay_open(&search, scratch_file("t4.json", bytes, size)));
    for (uint64_t i = 0; accepted && i < search.space.valid_count; i++) {
        struct trial trial = {.configuration.number = space_number_at(&search.space, i)};
        struct strings defines = {0};
        HOLDS(is_ok(replay_measure(&search, &trial)));
        document_list_defines(trial.result, &defines);
        const char *a = scope_look_up(&(struct scope){.defines = strings_list(&defines)}, "A", 1);
        HOLDS(a && value_of_text(a).whole == 1 + (int64_t)(trial.configuration.number / 3));
        HOLDS(value_of_text(a).whole != 5);
        strings_free(&defines);
        json_decref(trial.result);
    }
    replay_free(&search.replay);
    space_free(&search.space);
    json_decref(search.metadata);
    return accepted;
}

/* The source's hash is checked last, and no input knows it, so nothing is ever compiled. */
static bool read_winner(const char *bytes, size_t size)
{
    PGPU_SCOPED(pgpu_results, results);
    pgpu_bundle *bundle;
    if (!is_ok(pgpu_results_open(scratch_file("t4.json", bytes, size), &results)))
        return false;
    HOLDS(!is_ok(pgpu_results_bundle(
        &results, 1, NULL, NULL,
        &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = ""}, .kernels = PGPU_LIST("k")),
        &bundle)));
    HOLDS(!bundle);
    return strstr(pgpu_last_error()->message, "they are of another source") != NULL;
}

const struct fuzz_target recorded_targets[] = {
    {"replay", read_replay,
     .texts = {"{\"results\": [{\"configuration\": {\"A\": 1, \"B\": \"x\", \"C\": 7.0}, "
               "\"invalidity\": \"correct\", \"times\": {\"runtimes\": [2]}}, {\"configuration\": "
               "{\"A\": 4, \"B\": -0.0, \"D\": 5}, \"invalidity\": \"compile\"}]}"}},
    {"winner", read_winner,
     .texts = {"{\"metadata\": {\"kernel\": \"k\", \"backend\": \"cuda\", \"problem\": {\"block\": "
               "\"A\", \"sizes\": \"N=8\", \"defines\": [\"F=1\"], \"parameters\": [\"A=1,2\", "
               "\"D:=N*A\"], \"conditions\": [\"A < N\"], \"options\": [\"-DX={A}\"]}}, "
               "\"results\": [{\"configuration\": {}, \"number\": 1, \"invalidity\": \"correct\", "
               "\"measurements\": [{\"name\": \"time\", \"value\": 2}]}]}"}},
    {0},
};
