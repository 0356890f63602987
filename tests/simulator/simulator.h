/* Tests of a simulator, on the one that the command line names. Run them from the root. */
#ifndef TESTS_SIMULATOR_H
#define TESTS_SIMULATOR_H

#include <string.h>

#include "support.h"

extern const char *spec;
extern bool on_hip;
extern pgpu_device *device;
extern pgpu_program *program;

/* A fault costs a device, so each test has its own. */
int open_device(void **state);
int close_device(void **state);

/* Runs a kernel of `program` once. */
pgpu_status run(const char *name, const pgpu_argument *arguments, size_t count,
                pgpu_launch_options options);

int test_behaviour(void);
int test_faults(void);
int test_findings(void);

#endif
