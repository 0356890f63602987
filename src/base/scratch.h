/* A private folder for temporary files, which is removed however this process ends. */
#ifndef BASE_SCRATCH_H
#define BASE_SCRATCH_H

#include "base/worker.h"

/* The folder's name is SCRATCH_PREFIX followed by SCRATCH_DIGITS random hexadecimal digits. */
#define SCRATCH_PREFIX "polygpu-tmp-"
enum {
    SCRATCH_DIGITS = 16
};

/* A zeroed struct has no folder. */
struct scratch {
    struct text path; /* under TMPDIR, and of plain characters only */
    struct os_janitor janitor;
};

/* Gives 0 or an errno value. */
int scratch_create(struct scratch *scratch);
/* Does nothing if there is no folder. */
void scratch_remove(struct scratch *scratch);

#endif
