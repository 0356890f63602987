/* The settings by which a test in any language steers the process-wide mocks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/trace_file.h"
#include "mock/drop_in/settings.h"

static bool has_bad_setting;

static void ignore(const char *setting, const char *wanted)
{
    (void)fprintf(stderr, "polygpu's mock ignores %s=%s, which is not %s\n", setting,
                  os_getenv(setting), wanted);
    has_bad_setting = true;
}

static pgpu_mock_profile read_profile(const char *backend, pgpu_mock_profile usual)
{
    static const char *const names[][2] = {[PGPU_MOCK_H100] = {"h100", "cuda"},
                                           [PGPU_MOCK_COMPUTE_55] = {"compute55", "cuda"},
                                           [PGPU_MOCK_MI250] = {"mi250", "hip"},
                                           [PGPU_MOCK_MI300] = {"mi300", "hip"},
                                           [PGPU_MOCK_OPENCL_GPU] = {"opencl", "opencl"}};
    const char *name = os_getenv("POLYGPU_MOCK_PROFILE");
    for (size_t i = 0; name && i < COUNT(names); i++)
        if (string_is_word(name, strlen(name), names[i][0]))
            return strcmp(names[i][1], backend) == 0 ? (pgpu_mock_profile)i : usual;
    if (name)
        ignore("POLYGPU_MOCK_PROFILE", "h100, compute55, mi250, mi300 or opencl");
    return usual;
}

static uint32_t read_number(const char *setting, unsigned long least, unsigned long most,
                            const char *wanted)
{
    const char *text = os_getenv(setting);
    char *end = NULL;
    unsigned long number = text ? strtoul(text, &end, 10) : 0;
    if (!text || (number >= least && number <= most && *end == '\0'))
        return (uint32_t)number;
    ignore(setting, wanted);
    return 0;
}

/* CALL[:NTH[+]][=CODE] */
static void set_fault(pgpu_mock *mock, const char *backend)
{
    const char *text = os_getenv("POLYGPU_MOCK_FAULT");
    char call[128];
    if (!text)
        return;
    const size_t length = string_identifier_length(text);
    char *rest = (char *)text + length;
    const long long nth = *rest == ':' ? strtoll(rest + 1, &rest, 10) : 1;
    const bool for_good = *rest == '+';
    rest += for_good;
    const bool has_code = *rest == '=';
    const long long code = has_code ? strtoll(rest + 1, &rest, 10) : 0;
    if (*rest || length == 0 || length >= sizeof call || nth < 1 || nth > UINT32_MAX ||
        code != (int32_t)code || (has_code && code == 0)) {
        ignore("POLYGPU_MOCK_FAULT",
               "like cuMemAlloc, cuMemAlloc:3, cuMemAlloc:3+ or cuLaunchKernel:2=700");
        return;
    }
    (void)snprintf(call, sizeof call, "%.*s", (int)length, text);
    const char *owner = string_starts_with(call, "cl")    ? "opencl"
                        : string_starts_with(call, "hip") ? "hip"
                                                          : "cuda";
    if (strcmp(owner, backend) == 0)
        pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = call, .nth = (uint32_t)nth,
                                              .code = (int32_t)code, .for_good = for_good));
}

bool polygpu_is_loaded(void)
{
    struct text path = {0};
    os_library_find(OS_CHOOSE("libpolygpu.so.1", "libpolygpu-1.dll"), false, &path);
    const bool is_loaded = path.size > 0;
    text_free(&path);
    return is_loaded;
}

/* polygpu writes that file itself, whichever driver it calls. */
static void start_trace(pgpu_mock *mock)
{
    struct trace_observer observer;
    if (polygpu_is_loaded())
        return;
    if (trace_file_open(&observer) == PGPU_OK)
        mock->driver.share_trace(mock, &observer);
    else
        ignore("POLYGPU_TRACE", "a file that can be written");
}

/* polygpu's own simulators do without these two, which work only because a drop-in maps memory at
 * the device's addresses, and only for a program that waits in the driver. */
static void widen_simulator(pgpu_mock *mock)
{
    struct table *table = &mock->tracers[0].table;
    table->entries[cuLaunchHostFunc_index] = table->api->traced[cuLaunchHostFunc_index];
    table->entries[cuMemAllocManaged_index] = table->api->traced[cuMemAllocManaged_index];
}

pgpu_mock *settings_create_mock(const char *backend, pgpu_mock_profile usual)
{
    pgpu_mock_options options =
        PGPU_MOCK_OPTIONS(.profile = read_profile(backend, usual),
                          .device_count = read_number("POLYGPU_MOCK_DEVICES", 1, MAX_DEVICES,
                                                      "a count from 1 to 16"),
                          .driver_version = read_number("POLYGPU_MOCK_VERSION", 1, INT32_MAX,
                                                        "a number such as 12040"));
    const bool must_execute = read_number("POLYGPU_MOCK_EXECUTE", 0, 1, "0 or 1");
    if (must_execute && options.device_count > 1) {
        ignore("POLYGPU_MOCK_DEVICES", "1, as POLYGPU_MOCK_EXECUTE needs");
        options.device_count = 1;
    }
    options.flags = must_execute && options.profile != PGPU_MOCK_OPENCL_GPU ? PGPU_MOCK_EXECUTE : 0;
    pgpu_mock *mock = pgpu_mock_create(&options);
    if (!mock)
        return NULL;
    const struct simulation *simulation = mock->driver.simulation;
    if (simulation && *simulation->unavailable_reason) {
        (void)fprintf(stderr, "polygpu's simulator cannot run: %s\n",
                      simulation->unavailable_reason);
        has_bad_setting = true;
        pgpu_mock_release(mock);
        return NULL;
    }
    mock->is_drop_in = true;
    mock->must_execute = must_execute;
    if (simulation)
        widen_simulator(mock);
    set_fault(mock, backend);
    start_trace(mock);
    return mock;
}

bool settings_call_for_failure(bool has_misuse, bool has_leaks)
{
    const char *level = os_getenv("POLYGPU_MOCK_FAIL_ON");
    if (!level)
        return false;
    if (strcmp(level, "misuse") != 0 && strcmp(level, "leaks") != 0)
        ignore("POLYGPU_MOCK_FAIL_ON", "misuse or leaks");
    return has_bad_setting || has_misuse || (has_leaks && strcmp(level, "leaks") == 0);
}
