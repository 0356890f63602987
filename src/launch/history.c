/* Tracks which kernels have run on a list's host arrays.
 *
 * A benchmark undoes earlier benchmarks, and earlier runs of its own kernel, such as one to check
 * the answer. What another kernel wrote may be the intended input, and so is kept. A kernel is
 * identified by its name, since a tuner compiles it many times. */
#include "base/hash.h"
#include "launch/launches.h"

enum {
    BY_NONE,
    BY_SEVERAL
};

static _Thread_local bool is_timing;

static uint64_t kernel_id_of(const pgpu_launch *launch)
{
    const char *name = launch->kernel->compiled->name;
    return hash_bytes(name, strcspn(name, "<")) | 2;
}

bool history_note_run(const pgpu_launch *launch)
{
    if (is_timing)
        return false;
    const uint64_t kernel_id = kernel_id_of(launch);
    for (size_t i = 0; i < launch->count; i++) {
        struct binding *binding = launch->bindings[i];
        if (binding && binding_is_output(binding))
            binding->run_by =
                binding->run_by == BY_NONE || binding->run_by == kernel_id ? kernel_id : BY_SEVERAL;
    }
    return true;
}

void history_forget(pgpu_argument_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        list->bindings[i]->run_by = BY_NONE;
        list->bindings[i]->was_timed = false;
    }
    list->device->epoch++;
}

bool history_set_timing(bool on)
{
    const bool before = is_timing;
    is_timing = on;
    return before;
}

enum history history_begin_timing(const pgpu_launch *launch, struct binding *array)
{
    const bool was_timed = atomic_exchange(&array->was_timed, true);
    if (array->run_by == BY_NONE)
        return was_timed ? HISTORY_OWN : HISTORY_NONE;
    return array->run_by == kernel_id_of(launch) ? HISTORY_OWN : HISTORY_FOREIGN;
}
