/* Running a scenario once for each driver call that can fail. */
#include <stdlib.h>
#include <string.h>

#include "mock/model.h"

/* Runs the scenario once on a new mock, with `fault` unless that is NULL. Returns whether the fault
 * fired. */
static bool run_round(const pgpu_mock_options *options, pgpu_mock_scenario *scenario, void *user,
                      const pgpu_mock_fault *fault, struct text *report)
{
    pgpu_mock *mock = pgpu_mock_create(options);
    if (!mock) {
        text_append(report, "the mock's options are unsound\n");
        return false;
    }
    if (fault)
        mock->injected.given = *fault;
    const pgpu_status status = scenario(mock, user);
    const bool fired = mock->injected.fired;
    const char *problems = pgpu_mock_verify(mock);
    if (problems && fired && fault) {
        text_append(report, "with call %u%s failing, from %s:\n%s", fault->nth,
                    fault->for_good ? " and all later ones" : "", text_string(&mock->injected_call),
                    problems);
    } else if (problems) {
        text_append(report, "with no call failing:\n%s", problems);
    } else if (!fired && status != PGPU_OK) {
        text_append(report, "with no call failing, the scenario returns the status %d\n", status);
    } else if (!fired && fault && fault->nth == 1) {
        text_append(report, "the scenario never calls the mock's driver\n");
    }
    pgpu_mock_release(mock);
    return fired;
}

const char *pgpu_mock_sweep(const pgpu_mock_options *options, pgpu_mock_scenario *scenario,
                            void *user)
{
    struct text report = {0};
    run_round(options, scenario, user, NULL, &report);
    for (uint32_t for_good = 0; for_good < 2; for_good++) {
        pgpu_mock_fault fault = PGPU_MOCK_FAULT(.nth = 1, .for_good = for_good);
        while (report.size == 0 && !report.failed &&
               run_round(options, scenario, user, &fault, &report))
            fault.nth++;
    }
    const bool passed = report.size == 0 && !report.failed;
    char *kept = passed ? NULL : text_take(&report);
    text_free(&report);
    free(os_thread_slot_swap(&kept));
    if (passed)
        return NULL;
    return kept ? kept : "the mock is out of memory\n";
}
