/* Checking calls against expectations, and making calls fail. */
#ifndef MOCK_CHECKS_H
#define MOCK_CHECKS_H

#include "mock/model.h"

/* expect.c */

void calls_add(pgpu_mock *mock, const struct trace_line *line);
/* Whether such a check could not fail, in which case it says why. */
bool calls_refuse_check(const pgpu_mock *mock, uint32_t how, struct text *report);

/* match.c; `variables` holds "name=word" for each name that has a word */

bool match_call(const char *pattern, const char *call, struct strings *variables);
/* Adds to the report if they do not match. */
void match_calls(bool exact, const struct strings *expected, const struct strings *calls,
                 struct strings *variables, struct text *report);
/* Keeps the first `count`. */
void match_forget(struct strings *variables, size_t count);

/* faults.c */

/* The tracer's `admit`. */
int fault_inject(void *user, const struct trace_line *line);

#endif
