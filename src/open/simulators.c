/* The simulators: a real backend over a mock driver that runs kernels. The mock library is loaded
 * only when a simulator is asked for. */
#include <string.h>

#include <polygpu/mock.h>

#include "open/open.h"

#define PREFIX "sim-"
#define MOCK_FILE "libpolygpu-mock.so." POLYGPU_LIBRARY_VERSION

static const struct simulator {
    const char *name;
    pgpu_mock_profile profile;
} simulators[] = {{PREFIX "cuda", PGPU_MOCK_H100}, {PREFIX "hip", PGPU_MOCK_MI250}};

const char *simulator_name(size_t index)
{
    return index < COUNT(simulators) ? simulators[index].name : NULL;
}

size_t simulator_find(const char *name, size_t length)
{
    size_t index = 0;
    while (index < COUNT(simulators) && !string_is_word(name, length, simulators[index].name))
        index++;
    return index;
}

/* The mock library is in mock/ in a build tree, and beside this library once installed. A
 * statically linked program relies on the system's search path. */
static pgpu_status open_library(void **library)
{
    struct text own_path = {0};
    struct text reason = {0};
    os_library_own_path(&own_path);
    *library = NULL;
    for (const char *const *place = PGPU_LIST("/mock/", "/", ""); *place && !*library; place++) {
        struct text path = {0};
        if (**place)
            os_path_folder(text_string(&own_path), &path);
        text_append(&path, "%s" MOCK_FILE, *place);
        text_free(&reason);
        if (!own_path.failed && !path.failed)
            *library = os_library_open(path.data, &reason);
        text_free(&path);
    }
    pgpu_status status = PGPU_OK;
    if (!*library)
        status = reason.size > 0
                     ? FAIL(PGPU_NO_DRIVER, "cannot load the simulator: %s", reason.data)
                     : FAIL_HOST_MEMORY();
    text_free(&own_path);
    text_free(&reason);
    return status;
}

pgpu_status simulator_connect(size_t index, struct connection *connection)
{
    const char *name = simulators[index].name + strlen(PREFIX);
    const struct backend *backend;
    void *library;
    *connection = (struct connection){0};
    if (OS_IS_WINDOWS)
        return FAIL(PGPU_NO_DRIVER, "the simulator runs only on Linux");
    TRY(backend_find(name, strlen(name), &backend));
    TRY(open_library(&library));
#define FUNCTION(name) ((__typeof__(&name))os_library_function(library, #name))
    pgpu_mock *mock = FUNCTION(pgpu_mock_create)(
        &PGPU_MOCK_OPTIONS(.flags = PGPU_MOCK_EXECUTE | PGPU_MOCK_NO_RECORD,
                           .profile = simulators[index].profile));
    if (!mock)
        return FAIL_HOST_MEMORY();
    const pgpu_status status =
        connection_init(connection, backend, FUNCTION(pgpu_mock_driver)(mock));
    connection->release_driver =
        (void (*)(void *))os_library_function(library, "pgpu_mock_release");
    connection->own_driver = mock;
    return status;
}
