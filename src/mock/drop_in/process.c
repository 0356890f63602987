/* The process-wide mocks behind the drop-in libraries, one for each vendor, made on first use. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mock/drop_in/process.h"

static struct vendor {
    const char *backend;
    pgpu_mock_profile profile;
    pgpu_mock *mock;
} vendors[] = {{"cuda", PGPU_MOCK_H100, NULL},
               {"hip", PGPU_MOCK_MI250, NULL},
               {"opencl", PGPU_MOCK_OPENCL_GPU, NULL}};

static os_mutex mutex = OS_MUTEX_INITIALIZER;

/* Prints misuse and leaks at exit, since a program that is unaware of the mock never calls
 * pgpu_mock_verify. */
__attribute__((destructor)) static void report_misuse(void)
{
    for (size_t i = 0; i < COUNT(vendors); i++) {
        const char *report = vendors[i].mock ? pgpu_mock_verify(vendors[i].mock) : NULL;
        if (report)
            (void)fprintf(stderr, "polygpu's mock %s driver reports:\n%s", vendors[i].backend,
                          report);
    }
}

static void warn_of_ignored_setting(const char *setting, const char *wanted)
{
    (void)fprintf(stderr, "polygpu's mock ignores %s=%s, which is not %s\n", setting,
                  os_getenv(setting), wanted);
}

static pgpu_mock_profile read_profile(const struct vendor *vendor)
{
    static const char *const names[][2] = {[PGPU_MOCK_H100] = {"h100", "cuda"},
                                           [PGPU_MOCK_COMPUTE_55] = {"compute55", "cuda"},
                                           [PGPU_MOCK_MI250] = {"mi250", "hip"},
                                           [PGPU_MOCK_MI300] = {"mi300", "hip"},
                                           [PGPU_MOCK_OPENCL_GPU] = {"opencl", "opencl"}};
    const char *name = os_getenv("POLYGPU_MOCK_PROFILE");
    for (size_t i = 0; name && i < COUNT(names); i++)
        if (string_is_word(name, strlen(name), names[i][0]))
            return strcmp(names[i][1], vendor->backend) == 0 ? (pgpu_mock_profile)i
                                                             : vendor->profile;
    if (name)
        warn_of_ignored_setting("POLYGPU_MOCK_PROFILE", "h100, compute55, mi250, mi300 or opencl");
    return vendor->profile;
}

static uint32_t read_number(const char *setting, unsigned long most, const char *wanted)
{
    const char *text = os_getenv(setting);
    char *end = NULL;
    unsigned long number = text ? strtoul(text, &end, 10) : 0;
    if (!text || (number >= 1 && number <= most && *end == '\0'))
        return (uint32_t)number;
    warn_of_ignored_setting(setting, wanted);
    return 0;
}

pgpu_mock *pgpu_mock_drop_in(const char *backend)
{
    pgpu_mock *mock = NULL;
    os_lock(&mutex);
    for (struct vendor *vendor = vendors; backend && vendor < vendors + COUNT(vendors); vendor++) {
        if (strcmp(vendor->backend, backend) != 0)
            continue;
        if (!vendor->mock)
            vendor->mock = pgpu_mock_create(
                &PGPU_MOCK_OPTIONS(.profile = read_profile(vendor),
                                   .device_count = read_number("POLYGPU_MOCK_DEVICES", 16,
                                                               "a count from 1 to 16"),
                                   .driver_version = read_number("POLYGPU_MOCK_VERSION", INT32_MAX,
                                                                 "a number such as 12040")));
        mock = vendor->mock;
    }
    os_unlock(&mutex);
    return mock;
}

const struct table *pgpu_drop_in_table(const char *backend, bool compiler)
{
    pgpu_mock *mock = pgpu_mock_drop_in(backend);
    if (!mock)
        return NULL;
    return compiler ? pgpu_mock_driver(mock)->compiler : pgpu_mock_driver(mock)->runtime;
}
