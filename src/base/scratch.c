#include "base/scratch.h"

#include <errno.h>
#include <inttypes.h>

int scratch_create(struct scratch *scratch)
{
    os_temporary_folder(&scratch->path);
    text_append(&scratch->path, "/" SCRATCH_PREFIX "%0*" PRIx64, SCRATCH_DIGITS, os_random());
    const int error =
        scratch->path.failed ? ENOMEM : os_scratch_create(scratch->path.data, &scratch->janitor);
    if (error)
        text_free(&scratch->path);
    return error;
}

void scratch_remove(struct scratch *scratch)
{
    if (scratch->path.size > 0)
        os_scratch_remove(scratch->path.data, &scratch->janitor);
    text_free(&scratch->path);
}
