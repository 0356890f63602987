/* For each kernel in kernels/: input data, a launch, and the answer as the CPU works it out. */
#ifndef EXAMPLES_PROBLEMS_H
#define EXAMPLES_PROBLEMS_H

#include <polygpu/polygpu.h>

struct problem {
    char description[64];
    pgpu_argument arguments[5]; /* the first is the output */
    size_t argument_count;
    pgpu_launch_options geometry;
    pgpu_array filter, image; /* a constant and a texture by those names, where they have memory */
    float *expected;
    double tolerance; /* times the expected value, or times 1 if that is less */
    void *memory[4];
};

struct example {
    const char *name;
    const char *source;
    /* Poses a problem of about size x size values. Ends the process if memory runs out. */
    void (*pose)(struct problem *problem, size_t size);
};

/* Ends with one that has no name. */
extern const struct example examples[];

/* Compiles the kernel called `name`, and readies the problem's launch. The caller releases the list
 * and the launch, whatever the status. */
pgpu_status problem_ready(const struct problem *problem, pgpu_device *device, pgpu_source source,
                          const char *name, pgpu_argument_list **list, pgpu_launch **launch);

/* Runs the launch once, and gives the largest error as a share of what is tolerated. */
pgpu_status problem_check(const struct problem *problem, pgpu_argument_list *list,
                          pgpu_launch *launch, double *error);

void problem_free(struct problem *problem);

#endif
