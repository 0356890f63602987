/* The descriptor is left alone, since a sanitizer reports there. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

static FILE *errors;
static char said[16];

void errors_hide(void)
{
    errors = stderr;
    *said = '\0';
    stderr = fmemopen(said, sizeof said, "w");
    if (!stderr)
        abort();
}

bool errors_were_said(void)
{
    fclose(stderr);
    stderr = errors;
    return *said;
}
