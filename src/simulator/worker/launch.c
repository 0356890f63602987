/* One launch. A kernel that has local arrays first runs with the checks for those, on a private
 * copy of device memory, and then for real with the checks for races. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/worker.h"
#include "simulator/worker/worker.h"

struct launch launch;
struct slot slots[MAX_SLOTS];
unsigned char *shared_memory;

/* The slots that the kernel can reach. */
static size_t used_slots[MAX_SLOTS];
static size_t used_count;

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
    /* Code finds a shared variable by a 32-bit distance from the thread pointer. */
    const size_t size = (size_t)MAX_SLOTS * SLOT_BYTES;
    shared_memory = os_pages_allocate(size);
    const int64_t distance = (intptr_t)shared_memory - (intptr_t)__builtin_thread_pointer();
    must(distance > INT32_MIN && distance < INT32_MAX - (int64_t)size ? shared_memory : NULL);
    map_device(MAP_SHARED);
}

static void use_slot(size_t slot, uint64_t size, bool unchecked)
{
    slots[slot].size = size;
    slots[slot].unchecked = unchecked;
    used_slots[used_count++] = slot;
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

/* Sets up a pass's entry point and shared variables. Returns whether the pass has anything to
 * check. */
static bool prepare_pass(enum pass pass)
{
    const struct unit *unit = &launch.module->image.units[pass];
    const uintptr_t *addresses = launch.module->addresses[pass];
    const struct part *entry = unit_find_export(unit, "entry", launch.request.kernel);
    bool *reached = must(unit_reach(unit, entry));
    bool needed = pass == PASS_RACES;
    while (used_count > 0)
        slots[used_slots[--used_count]].size = 0;
    use_slot(0, launch.request.shared_bytes, false);
    for (size_t i = 0; i < unit->part_count; i++) {
        const struct part *part = &unit->parts[i];
        if (reached[i] && part->kind == PART_SHARED)
            use_slot((addresses[i] - (uintptr_t)shared_memory) / SLOT_BYTES, part->size,
                     is_guard(part));
        needed |= reached[i] && needs_locals_pass(part);
    }
    free(reached);

    const uintptr_t address = addresses[entry - unit->parts] + entry->start;
    memcpy(&launch.entry, &address, sizeof address);
    launch.pass = pass;
    return needed;
}

static void run_grid(void)
{
    const uint32_t *grid = launch.request.grid;
    uint32_t *block = builtins.block;
    access_begin();
    races_begin_launch();
    for (block[2] = 0; block[2] < grid[2]; block[2]++)
        for (block[1] = 0; block[1] < grid[1]; block[1]++)
            for (block[0] = 0; block[0] < grid[0]; block[0]++) {
                for (size_t i = 0; i < used_count; i++)
                    memset(slot_bytes(used_slots[i]), POISON_BYTE, slots[used_slots[i]].size);
                races_begin_block();
                block_run();
            }
}

static void read_request(const struct request *request, const struct text *message)
{
    launch.request = *request;
    launch.module = module_find(request->module);
    launch.regions = (const void *)message->data;
    launch.textures = (const void *)(launch.regions + request->region_count);
    launch.thread_count = request->block[0] * request->block[1] * request->block[2];
    memcpy(builtins.block_size, request->block, sizeof request->block);
    memcpy(builtins.grid_size, request->grid, sizeof request->grid);

    const struct part *list =
        unit_find_export(&launch.module->image.units[PASS_RACES], "sizes", request->kernel);
    const uint32_t *sizes = (const void *)list->bytes;
    char *value = (char *)(launch.textures + request->texture_count);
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
    faults_watch(true);
    if (prepare_pass(PASS_LOCALS)) {
        map_device(MAP_PRIVATE | MAP_FIXED);
        run_grid();
        map_device(MAP_SHARED | MAP_FIXED);
        text_free(&launch.output);
    }
    prepare_pass(PASS_RACES);
    run_grid();
    faults_watch(false);
    free(launch.values);
    return os_seconds() - start;
}
