/* The list of backends. */
#include "open/open.h"

/* In the order that "auto" tries them. */
#define BACKENDS(X) X(cuda) X(hip) X(opencl)

#define DECLARE(name) extern const struct backend name##_backend;
#define NAME(name) #name,
BACKENDS(DECLARE)

/* The build defines WITH_name as 1 or 0. */
#define IF_0(backend) NULL
#define IF_1(backend) backend
#define PASTE_IF(built) IF_##built
#define IF(built) PASTE_IF(built)
#define LIST(name) IF(WITH_##name)(&name##_backend),
static const struct backend *const backends[] = {BACKENDS(LIST)};
static const char *const names[] = {BACKENDS(NAME)};

const struct backend *backend_at(size_t index)
{
    for (size_t i = 0; i < COUNT(backends); i++)
        if (backends[i] && index-- == 0)
            return backends[i];
    return NULL;
}

const char *pgpu_backend_name(size_t index)
{
    return index < COUNT(names) ? names[index] : simulator_name(index - COUNT(names));
}

static size_t find_name(const char *name, size_t length)
{
    size_t index = 0;
    while (index < COUNT(names) && !string_is_word(name, length, names[index]))
        index++;
    return index;
}

pgpu_status backend_find(const char *name, size_t length, const struct backend **backend)
{
    const size_t index = find_name(name, length);
    *backend = index < COUNT(names) ? backends[index] : NULL;
    if (*backend)
        return PGPU_OK;
    if (index < COUNT(names))
        return FAIL(PGPU_NO_DRIVER, "the %s backend was left out of this build", names[index]);
#define SPELL(name) " " #name
    return FAIL(PGPU_BAD_ARGUMENT,
                "no backend is called '%.*s'; there are:" BACKENDS(SPELL) " sim-cuda sim-hip",
                (int)length, name);
}

const char *backend_known_name(const char *name, size_t length)
{
    const size_t index = find_name(name, length);
    return index < COUNT(names) ? names[index] : NULL;
}
