/* One launch. Some checks cannot share a run with the others, so the grid may first run as a trial:
 * for local arrays on a private copy of device memory, and for views with its writes undone. */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <polygpu/base.h>

#include "base/worker.h"
#include "simulator/worker/tracking.h"

struct launch launch;

enum {
    JUMP_RESTART = 1,
    JUMP_ESCAPE
};
static sigjmp_buf start_of_run;

static void map_device(int how)
{
    void *base = pointer_to(DEVICE_BASE);
    if (mmap(base, DEVICE_SPAN, PROT_READ | PROT_WRITE, how | MAP_NORESERVE, WORKER_SHARED_FILE,
             0) != base)
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED},
             "the simulator cannot reserve its addresses; is their size limited, as by ulimit -v?");
}

void memory_map(void)
{
    map_device(MAP_SHARED);
}

static const struct part *entry_of(enum pass pass)
{
    return unit_find_export(&launch.module->image.units[pass], "entry", launch.request.kernel);
}

/* Whether the kernel can call a function of the worker whose name starts with one of these. */
static bool can_call(const char *const *prefixes)
{
    const struct unit *unit = &launch.module->image.units[PASS_RACES];
    bool *reached = must(unit_reach(unit, entry_of(PASS_RACES)));
    bool found = false;
    for (size_t i = 0; i < unit->part_count; i++)
        for (size_t j = 0; reached[i] && j < unit->parts[i].relocation_count; j++)
            for (const char *const *prefix = prefixes; *prefix && !found; prefix++)
                found = string_starts_with(unit_target_name(unit, &unit->parts[i].relocations[j]),
                                           *prefix);
    free(reached);
    return found;
}

/* Whether a part has something that the race pass cannot check: local arrays, whose frames g++
 * marks with `frame_mark`, or a read-only table. */
static bool needs_locals_pass(const struct part *part)
{
    const uint32_t frame_mark = 0x41B58AB3;
    if (part->kind == PART_CODE)
        return memmem(part->bytes, part->size, &frame_mark, sizeof frame_mark);
    return part->kind == PART_VARIABLE && part->read_only;
}

/* Sets up a pass's entry point and shared variables. Returns whether the kernel has local arrays or
 * tables. */
static bool prepare_pass(enum pass pass)
{
    const struct unit *unit = &launch.module->image.units[pass];
    const uintptr_t *addresses = launch.module->addresses[pass];
    const struct part *entry = entry_of(pass);
    bool *reached = must(unit_reach(unit, entry));
    bool has_locals = false;
    blocks_reset();
    shared_begin_pass();
    for (size_t i = 0; i < unit->part_count; i++) {
        const struct part *part = &unit->parts[i];
        if (reached[i] && part->kind == PART_SHARED)
            shared_use((addresses[i] - (uintptr_t)shared_memory) / SLOT_BYTES, part->size,
                       is_guard(part));
        has_locals |= reached[i] && needs_locals_pass(part);
    }
    free(reached);

    const uintptr_t address = addresses[entry - unit->parts] + entry->start;
    memcpy(&launch.entry, &address, sizeof address);
    return has_locals;
}

void launch_restart(void)
{
    siglongjmp(start_of_run, JUMP_RESTART);
}

void launch_escape(void)
{
    siglongjmp(start_of_run, JUMP_ESCAPE);
}

/* Undoes the last run, and runs the grid. Returns whether it ran to its end. */
static bool run(enum trial trial)
{
    const size_t reports = reports_count();
    launch.trial = trial;
    if (sigsetjmp(start_of_run, 1) == JUMP_ESCAPE)
        return false;
    if (trial == TRIAL_LOCALS)
        map_device(MAP_PRIVATE | MAP_FIXED);
    reports_rewind(reports);
    blocks_reset();
    clocks_reset();
    races_begin_run();
    global_begin_run();
    heap_begin_run();
    output_begin_run();
    crew_begin_run();
    grid_run();
    return true;
}

static void run_with_checks(bool has_volatile)
{
    launch.tracks = false;
    if ((launch.request.checks & CHECK_BOUNDS) && prepare_pass(PASS_LOCALS)) {
        launch.is_serial = launch.polls_blindly = has_volatile;
        run(TRIAL_LOCALS);
        map_device(MAP_SHARED | MAP_FIXED);
    }
    launch.is_serial = launch.polls_blindly = false;
    launch.tracks = true;
    prepare_pass(PASS_RACES);
    if ((launch.request.checks & CHECK_BOUNDS) && views_begin()) {
        run(TRIAL_VIEWS);
        views_end();
    }
    lanes_begin_launch();
    if (run(TRIAL_NONE) && reports_count() == 0)
        lanes_check(run);
    launch.trial = TRIAL_NONE;
    reports_finish();
    effects_commit();
}

/* Nothing can be undone here, so only a kernel that cannot wait or print uses several cores. One
 * with volatile reads may spin on them, and so needs the code that counts accesses. */
static void run_without_checks(bool has_volatile)
{
    launch.tracks = false;
    launch.is_serial =
        has_volatile || can_call(PGPU_LIST("pgpu_dev_observe", "pgpu_dev_yield", "pgpu_dev_fence",
                                           "pgpu_dev_printf", "malloc", "free", "_Zn", "_Zd"));
    prepare_pass(has_volatile ? PASS_RACES : PASS_LOCALS);
    run(TRIAL_NONE);
}

static void read_request(const struct request *request, const struct text *message)
{
    const uint32_t *grid = request->grid;
    launch = (struct launch){
        .request = *request,
        .module = module_find(request->module),
        .regions = (const void *)message->data,
        .thread_count = request->block[0] * request->block[1] * request->block[2],
        .cluster_size = request->cluster[0] * request->cluster[1] * request->cluster[2],
        .block_count = (uint64_t)grid[0] * grid[1] * grid[2]};
    launch.textures = (const void *)(launch.regions + request->region_count);
    launch.views = (const void *)(launch.textures + request->texture_count);
    memcpy(builtins.block_size, request->block, sizeof request->block);
    memcpy(builtins.grid_size, grid, sizeof request->grid);
    memcpy(builtins.cluster_size, request->cluster, sizeof request->cluster);
    builtins.is_cooperative = request->is_cooperative;

    const struct part *list =
        unit_find_export(&launch.module->image.units[PASS_RACES], "sizes", request->kernel);
    const uint32_t *sizes = (const void *)list->bytes;
    char *value = (char *)(launch.views + request->view_count);
    launch.values = must(calloc(list->size / sizeof *sizes, sizeof(void *)));
    for (size_t i = 0; sizes && sizes[i] > 0; i++) {
        launch.values[i] = value;
        value += sizes[i] + -sizes[i] % 16;
    }
}

double launch_run(const struct request *request, const struct text *message)
{
    read_request(request, message);
    const double start = os_seconds();
    const bool has_volatile = can_call(PGPU_LIST("__tsan_volatile_read"));
    global_begin_launch();
    heap_begin_launch();
    output_begin_launch();
    signals_watch(true);
    if (request->checks)
        run_with_checks(has_volatile);
    else
        run_without_checks(has_volatile);
    signals_watch(false);
    blocks_reset();
    free(launch.values);
    return os_seconds() - start;
}
