/* Which kernels have run on a list's host arrays.
 *
 * A benchmark undoes earlier runs of its own kernel, such as one to check the answer, and earlier
 * benchmarks. What another kernel has written may be the very input that is meant, and so it stays.
 * A kernel is known by its name, since a tuner compiles it many times. */
#include "base/hash.h"
#include "launch/launches.h"

enum {
    BY_NONE,
    BY_SEVERAL
};

static _Thread_local bool is_timing;

static uint64_t mark_of(const pgpu_launch *launch)
{
    const char *name = launch->kernel->compiled->name;
    return hash_bytes(name, strcspn(name, "<")) | 2;
}

bool history_note_run(const pgpu_launch *launch)
{
    if (is_timing)
        return false;
    const uint64_t mark = mark_of(launch);
    for (size_t i = 0; i < launch->count; i++) {
        struct binding *it = launch->bindings[i];
        if (it && binding_is_output(it))
            it->run_by = it->run_by == BY_NONE || it->run_by == mark ? mark : BY_SEVERAL;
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
    return array->run_by == mark_of(launch) ? HISTORY_OWN : HISTORY_FOREIGN;
}
