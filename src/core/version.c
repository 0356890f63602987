/* The library's version, and the name of the system that it runs on. */
#include "core/core.h"

const char *pgpu_version(void)
{
    return POLYGPU_VERSION;
}

const char *pgpu_system(void)
{
    return os_system();
}
