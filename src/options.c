#include <math.h>
#include <string.h>

#include "front.h"

enum {
    LARGEST_OPTIONS = 4096
};

pgpu_status options_read(const void *given, void *options, size_t size, const char *name)
{
    memset(options, 0, size);
    if (!given)
        return PGPU_OK;
    uint32_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size || given_size > LARGEST_OPTIONS || given_size % 4 != 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "%s has a struct_size of %u, where %zu is expected; make it with its macro",
                    name, given_size, size);
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i] != 0)
            return FAIL(PGPU_UNSUPPORTED, "%s sets a field at byte %zu that polygpu %s lacks", name,
                        i, pgpu_version());
    memcpy(options, given, given_size < size ? given_size : size);
    return PGPU_OK;
}

pgpu_status options_check_flags(uint32_t flags, uint32_t known)
{
    if (flags & ~known)
        return FAIL(PGPU_BAD_ARGUMENT, "unknown flags 0x%x", flags & ~known);
    return PGPU_OK;
}

pgpu_status options_switch(uint32_t flags, uint32_t on, uint32_t off, const char *names,
                           bool by_default, bool *chosen)
{
    *chosen = flags & (on | off) ? !(flags & off) : by_default;
    return (flags & on) && (flags & off) ? FAIL(PGPU_BAD_ARGUMENT, "both %s are set", names)
                                         : PGPU_OK;
}

pgpu_status options_check_timeout(double seconds)
{
    if (isnan(seconds) || seconds < 0)
        return FAIL(PGPU_BAD_ARGUMENT, "the timeout is %g seconds; it cannot be less than 0",
                    seconds);
    return PGPU_OK;
}

const char *pgpu_version(void)
{
    return POLYGPU_VERSION;
}
