/* Programs that between them use every public operation, for failures to be swept over. */
#ifndef TESTS_FAILURES_SCENARIOS_H
#define TESTS_FAILURES_SCENARIOS_H

#include "support.h"

/* `user` is a struct scenario. Fails the test if a failure is not in the error record, or if a run
 * that reports success has wrong results. */
pgpu_mock_scenario run_scenario;

struct world;
struct scenario {
    const char *name;
    pgpu_status (*steps)(struct world *world);
    bool caches;
    bool needs_spirv;
};

enum {
    SCENARIO_COUNT = 25
};
extern const struct scenario scenarios[SCENARIO_COUNT];

#endif
