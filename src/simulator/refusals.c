/* Finds what compiled code does that a GPU or the simulator cannot run. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/host_code.h"
#include "simulator/simulator.h"

enum {
    MAX_CONSTANT_BYTES = 64 << 10
};

static void check_limits(const pgpu_mock *mock, const struct unit *unit, struct text *log)
{
    const struct part *kernel;
    for (size_t i = 0; (kernel = exported_kernel(unit, i)); i++) {
        const uint64_t shared = static_shared_bytes(unit, kernel);
        if (shared > (uint64_t)mock->profile.shared_bytes)
            text_append(log,
                        "error: '%s' uses too much shared data (%" PRIu64 " bytes, %d at most)\n",
                        (const char *)unit_find_export(unit, "name", i)->bytes, shared,
                        mock->profile.shared_bytes);
    }
    if (is_cuda(mock) && constant_bytes(unit) > MAX_CONSTANT_BYTES)
        text_append(
            log, "error: the source uses too much constant data (%" PRIu64 " bytes, %d at most)\n",
            constant_bytes(unit), MAX_CONSTANT_BYTES);
}

/* Whether code reachable from `from` writes to memory, which an empty constructor does not. With
 * `used`, the code must also refer to one of those variables, since the others may be the host's.
 */
static bool initialises(const struct unit *unit, const struct part *from, const bool *used)
{
    bool *reached = unit_reach(unit, from);
    bool writes = false;
    bool refers = !used;
    for (size_t i = 0; reached && i < unit->part_count; i++) {
        const struct part *part = &unit->parts[i];
        refers |= used && used[i] && reached[i] && part->kind == PART_VARIABLE && !part->read_only;
        for (size_t j = 0; reached[i] && j < part->relocation_count; j++)
            writes |=
                string_starts_with(unit_target_name(unit, &part->relocations[j]), "__tsan_write");
    }
    free(reached);
    return writes && refers;
}

static void check_call(const struct image *image, size_t index, const Elf64_Rela *call,
                       struct text *log)
{
    static const char *const reasons[][2] = {
        {HOST_CODE_MARK, "a kernel calls this function, which is not marked __device__"},
        {"pgpu_dev_assembly", "inline PTX and other assembly cannot be simulated"},
        {"pgpu_dev_cube_map", "a cube map cannot be simulated, nor made by the library"},
        {"pgpu_dev_random", "cuRAND's generators cannot be simulated"},
        {"cudaGraphSetConditional", "a graph's conditional nodes cannot be simulated"},
        {"pgpu_dev_launch", "a kernel that launches kernels cannot be simulated"}};
    const char *name = unit_target_name(&image->units[PASS_RACES], call);
    for (size_t i = 0; i < COUNT(reasons); i++) {
        if (strcmp(name, reasons[i][0]) != 0 || strstr(text_string(log), reasons[i][1]))
            continue;
        place_name(image, (struct place){PASS_RACES, (uint32_t)index, (uint32_t)call->r_offset},
                   log);
        text_append(log, ": error: %s\n", reasons[i][1]);
    }
}

static void check_defined(const struct unit *unit, struct text *log)
{
    for (size_t i = 0; exported_kernel(unit, i); i++)
        if (!exported_kernel(unit, i)->marked)
            text_append(log, "error: Undefined reference to the kernel '%s'\n",
                        (const char *)unit_find_export(unit, "name", i)->bytes);
}

void refusals_find(const pgpu_mock *mock, const struct image *image, const struct gxx_job *job,
                   struct text *log)
{
    const struct unit *unit = &image->units[PASS_RACES];
    bool *used = unit_reach_from_exports(unit);
    log->failed |= !used;
    if (!job->is_linked)
        check_defined(unit, log);
    check_limits(mock, unit, log);
    for (size_t i = 0; used && i < unit->part_count; i++) {
        const struct part *part = &unit->parts[i];
        if (strcmp(part->section, ".init_array") == 0 &&
            initialises(unit, part, job->has_host_code ? used : NULL))
            text_append(log, "error: a variable on the device needs code to initialize it\n");
        for (size_t j = 0; used[i] && j < part->relocation_count; j++)
            check_call(image, i, &part->relocations[j], log);
    }
    free(used);
}
