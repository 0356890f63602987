#include <io.h>
#include <stdio.h>

#include "fuzz.h"

static FILE *said;
static int errors;

void errors_hide(void)
{
    HOLDS((said || (said = tmpfile())) && _chsize(_fileno(said), 0) == 0);
    HOLDS((errors = _dup(_fileno(stderr))) >= 0 && _dup2(_fileno(said), _fileno(stderr)) == 0);
}

bool errors_were_said(void)
{
    fflush(stderr);
    HOLDS(_dup2(errors, _fileno(stderr)) == 0 && _close(errors) == 0);
    return _filelength(_fileno(said)) > 0;
}
