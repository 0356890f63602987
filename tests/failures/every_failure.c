/* Every driver call and every host allocation of the library fails in turn. The library's own
 * objects are linked in, with their allocations wrapped; the mock's are not. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "scenarios.h"

static struct {
    size_t countdown; /* to the allocation that fails; 0 if none will */
    bool for_good, fired;
    void *live[1024];
    size_t live_count, at_rest;
} heap;

static bool refuse(void)
{
    if (heap.countdown == 0 || --heap.countdown > 0)
        return false;
    heap.countdown = heap.for_good;
    heap.fired = true;
    return true;
}

static void *remember(void *block)
{
    assert_true(heap.live_count < COUNT(heap.live));
    if (block)
        heap.live[heap.live_count++] = block;
    return block;
}

static void forget(const void *block)
{
    for (size_t i = heap.live_count; i-- > 0;)
        if (heap.live[i] == block) {
            heap.live[i] = heap.live[--heap.live_count];
            return;
        }
}

/* NOLINTBEGIN(*reserved-identifier,cert-dcl*): the linker chooses these names */
__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(calloc) __real_calloc, __wrap_calloc;
__typeof__(realloc) __real_realloc, __wrap_realloc;
__typeof__(free) __real_free, __wrap_free;

void *__wrap_malloc(size_t size)
{
    return refuse() ? NULL : remember(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return refuse() ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (refuse())
        return NULL;
    forget(block);
    return remember(__real_realloc(block, size));
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}
/* NOLINTEND(*reserved-identifier,cert-dcl*) */

/* The error record and the cache, if it is used, are all that the library may keep. This brings
 * them to one state. */
static size_t count_live_blocks(const struct scenario *scenario)
{
    if (scenario && scenario->caches)
        OK(pgpu_cache_clear());
    assert_int_equal(pgpu_buffer_create(NULL, 0, NULL), PGPU_BAD_ARGUMENT);
    return heap.live_count;
}

static pgpu_status run_without_leaks(pgpu_mock *mock, void *scenario)
{
    const pgpu_status status = run_scenario(mock, scenario);
    assert_int_equal(count_live_blocks(scenario), heap.at_rest);
    return status;
}

struct variant {
    pgpu_mock_options options;
    void *scenario;
    char name[96];
};

static int set_up(void **state)
{
    const struct variant *variant = *state;
    /* MinGW allocates each thread-local variable when it is first used. */
    if (variant->scenario && OS_IS_WINDOWS) {
        pgpu_mock *mock = pgpu_mock_create(&variant->options);
        OK(run_scenario(mock, variant->scenario));
        pgpu_mock_release(mock);
    }
    heap.at_rest = count_live_blocks(OS_IS_WINDOWS ? variant->scenario : NULL);
    return 0;
}

static void driver_calls(void **state)
{
    const struct variant *variant = *state;
    pgpu_assert_no_report(pgpu_mock_sweep(&variant->options, run_without_leaks, variant->scenario));
}

/* What pgpu_mock_sweep leaves out. The driver's objects may leak here, but not the host's. */
static void clean_up_calls(void **state)
{
    const struct variant *variant = *state;
    pgpu_mock *healthy = pgpu_mock_create(&variant->options);
    OK(run_without_leaks(healthy, variant->scenario));
    const char *calls = pgpu_mock_calls(healthy, PGPU_MOCK_HOUSEKEEPING);
    size_t swept = 0;
    for (const char *line = calls; *line; line = strchr(line, '\n') + 1) {
        char name[64];
        char start[sizeof name + 1];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(line, "("), line);
        snprintf(start, sizeof start, "%s(", name);
        const char *const *kind =
            PGPU_LIST("Destroy", "Free", "Release", "Unload", "Current", "etDevice", "comgr");
        while (*kind && !strstr(name, *kind))
            kind++;
        bool fired = *kind && strstr(calls, start) == line;
        for (uint32_t nth = 1; fired; nth++) {
            pgpu_mock *mock = pgpu_mock_create(&variant->options);
            pgpu_mock_fail(mock, &PGPU_MOCK_FAULT(.call = name, .nth = nth));
            (void)run_without_leaks(mock, variant->scenario);
            fired = pgpu_mock_fail(mock, NULL);
            swept += fired;
            pgpu_mock_release(mock);
        }
    }
    pgpu_mock_release(healthy);
    assert_true(swept > 0);
}

static void host_allocations(void **state)
{
    const struct variant *variant = *state;
    for (int for_good = 0; for_good < 2; for_good++) {
        size_t nth = 0;
        do {
            pgpu_mock *mock = pgpu_mock_create(&variant->options);
            heap.countdown = ++nth;
            heap.for_good = for_good;
            heap.fired = false;
            const pgpu_status status = run_scenario(mock, variant->scenario);
            heap.countdown = 0;
            if (status != PGPU_OK && (status != PGPU_OUT_OF_MEMORY || !heap.fired))
                fail_msg("with allocation %zu failing: %s", nth, pgpu_last_error()->message);
            pgpu_assert_clean(mock);
            pgpu_mock_release(mock);
            assert_int_equal(count_live_blocks(variant->scenario), heap.at_rest);
        } while (heap.fired);
        assert_true(nth > 1);
    }
}

static void ten_thousand_compiles_leave_nothing(void **state)
{
    pgpu_mock *mock = pgpu_mock_create(&((const struct variant *)*state)->options);
    const pgpu_compile_options options =
        PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = "PGPU_KERNEL void k() {}"},
                             .kernels = PGPU_LIST("k"));
    pgpu_device *device;
    OK(pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &device));
    const uint64_t objects = pgpu_mock_get_totals(mock)->live_objects;
    const size_t blocks = count_live_blocks(NULL);
    for (int round = 0; round < 10000; round++) {
        pgpu_program *program;
        OK(pgpu_compile(device, &options, &program));
        pgpu_program_release(program);
        pgpu_mock_forget(mock);
    }
    assert_int_equal(pgpu_mock_get_totals(mock)->live_objects, objects);
    assert_int_equal(count_live_blocks(NULL), blocks);
    pgpu_device_release(device);
    pgpu_assert_clean(mock);
    pgpu_mock_release(mock);
}

static void a_launch_allocates_nothing(void **state)
{
    pgpu_mock *mock = pgpu_mock_create(&((const struct variant *)*state)->options);
    const pgpu_compile_options options =
        PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = "PGPU_KERNEL void k(int n) {}"},
                             .kernels = PGPU_LIST("k"));
    pgpu_device *device;
    pgpu_program *program;
    pgpu_launch *launch;
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "int n"));
    OK(pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &device));
    OK(pgpu_compile(device, &options, &program));
    OK(pgpu_launch_ready(program, "k", PGPU_ARGUMENTS(pgpu_argument_i32(1)),
                         &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), &launch));
    heap.countdown = 1;
    heap.fired = heap.for_good = false;
    const pgpu_status status = pgpu_launch_run(launch, NULL);
    heap.countdown = 0;
    assert_true(status == PGPU_OK && !heap.fired);
    pgpu_launch_release(launch);
    pgpu_program_release(program);
    pgpu_device_release(device);
    pgpu_mock_release(mock);
}

static struct variant variants[3 * COUNT(scenarios) + 2];
static struct CMUnitTest tests[COUNT(variants)];
static size_t test_count;
static pgpu_mock_profile profile;

static void add(const char *name, CMUnitTestFunction test, const struct scenario *scenario)
{
    struct variant *variant = &variants[test_count];
    variant->options =
        PGPU_MOCK_OPTIONS(.profile = profile,
                          .driver_version = scenario && scenario->needs_spirv ? 210 : 0);
    variant->scenario = (void *)scenario;
    snprintf(variant->name, sizeof variant->name, "%s%s", name, scenario ? scenario->name : "");
    tests[test_count++] = (struct CMUnitTest){variant->name, test, set_up, NULL, variant};
}

int main(int count, char **arguments)
{
    static const char *const names[] = {"h100", "compute55", "mi250", "mi300", "opencl"};
    while (count > 1 && profile < COUNT(names) && strcmp(arguments[1], names[profile]) != 0)
        profile++;
    if (count < 2 || profile == COUNT(names)) {
        fputs("usage: sweeps PROFILE [PATTERN]\n", stderr);
        return 2;
    }
    char cache[256];
    snprintf(cache, sizeof cache, "%s/cache", scratch_folder());
    setenv("POLYGPU_CACHE_DIR", cache, 1);
    for (size_t i = 0; i < COUNT(scenarios); i++) {
        if (scenarios[i].needs_spirv && profile != PGPU_MOCK_OPENCL_GPU)
            continue;
        add("driver calls: ", driver_calls, &scenarios[i]);
        add("clean-up calls: ", clean_up_calls, &scenarios[i]);
        add("host allocations: ", host_allocations, &scenarios[i]);
    }
    /* The MI300 differs from the MI250 only in its textures. */
    if (profile != PGPU_MOCK_MI300) {
        add("10,000 compiles", ten_thousand_compiles_leave_nothing, NULL);
        add("no allocation in a launch", a_launch_allocates_nothing, NULL);
    }
    if (count > 2)
        cmocka_set_test_filter(arguments[2]);
    return _cmocka_run_group_tests("sweeps", tests, test_count, NULL, NULL) != 0;
}
