/* Checking calls against expectations, and making calls fail. */
#ifndef MOCK_CHECKS_H
#define MOCK_CHECKS_H

#include "mock/model.h"

/* expect.c */

void calls_add(pgpu_mock *mock, const struct trace_line *line);
/* Returns true, and appends why to `report`, if a check of calls would be meaningless: `how` has
 * unknown flags, or the mock records no calls. */
bool calls_refuse_check(const pgpu_mock *mock, uint32_t how, struct text *report);

/* match.c; `variables` holds "name=word" for each $name that has been bound */

bool match_call(const char *pattern, const char *call, struct strings *variables);
/* Appends a side-by-side listing to `report` if `calls` do not match `expected`. */
void match_calls(bool exact, const struct strings *expected, const struct strings *calls,
                 struct strings *variables, struct text *report);
/* Unbinds all but the first `count` variables. */
void match_forget(struct strings *variables, size_t count);

/* faults.c */

/* The tracer's `admit` hook. Returns the error code that the call must fail with, or 0. */
int fault_inject(void *user, const struct trace_line *line);

#endif
