/* Sequences: recording work once, running it, and replacing its launches' arguments. */
#include <stdlib.h>

#include "launch/launches.h"

pgpu_status pgpu_sequence_record(pgpu_device *device, pgpu_pipeline *pipeline, void *user,
                                 pgpu_sequence **sequence)
{
    REQUIRE_OUTPUT(sequence);
    REQUIRE(device);
    REQUIRE(pipeline);
    TRY(device_check(device));
    pgpu_sequence *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    made->device = device_retain(device);
    os_mutex_init(&made->mutex);
    pgpu_status status = recording_run(made, (struct pipeline){pipeline, user});
    if (status == PGPU_OK)
        status = graph_create(made);
    if (status == PGPU_OK)
        *sequence = made;
    else
        pgpu_sequence_release(made);
    return status;
}

void pgpu_sequence_release(pgpu_sequence *sequence)
{
    if (!sequence)
        return;
    graph_destroy(sequence);
    for (size_t i = 0; i < sequence->count; i++)
        if (sequence->steps[i].release)
            sequence->steps[i].release(&sequence->steps[i]);
    os_mutex_destroy(&sequence->mutex);
    pgpu_device_release(sequence->device);
    free(sequence->steps);
    free(sequence);
}

pgpu_status pgpu_sequence_run(pgpu_sequence *sequence, pgpu_stream *stream)
{
    REQUIRE(sequence);
    TRY(stream_choose(sequence->device, &stream));
    TRY(recording_refuse_stray(sequence->device));
    os_lock(&sequence->mutex);
    const pgpu_status status = graph_run(sequence, stream);
    os_unlock(&sequence->mutex);
    return status;
}

static int compare_number(const void *number, const void *element)
{
    const struct step *step = element;
    const size_t wanted = *(const size_t *)number;
    if (wanted < step->launches_before)
        return -1;
    return wanted > step->launches_before || !step->launch;
}

/* Makes a launch like `old`, with another argument where the caller's `index` is. A dispatcher puts
 * layouts among the caller's arguments. */
static pgpu_status make_changed(const pgpu_launch *old, size_t index, const pgpu_argument *argument,
                                pgpu_launch **changed)
{
    struct binding *const *bindings = old->list->bindings;
    const size_t count = old->list->count;
    size_t place = 0;
    while (place < count && bindings[place]->position != index)
        place++;
    if (place == count)
        return FAIL(PGPU_BAD_ARGUMENT, "it has no argument at index %zu", index);
    if (place + 1 < count && bindings[place + 1]->is_layout)
        return FAIL(PGPU_BAD_ARGUMENT, "the array at index %zu is strided, and cannot be replaced",
                    index);
    pgpu_argument_list *list;
    TRY(argument_list_copy(old->list, &list));
    pgpu_status status = pgpu_argument_list_replace(list, place, argument, NULL);
    if (status == PGPU_OK) {
        list->bindings[place]->position = index;
        status = launch_copy(old, list, changed);
    }
    pgpu_argument_list_release(list);
    return status;
}

/* Leaves in `*spare` whichever of the old and the new launch is not kept. */
static pgpu_status replace(pgpu_sequence *sequence, struct step *step, size_t index,
                           const pgpu_argument *argument, pgpu_launch **spare)
{
    pgpu_launch *old = step->launch;
    TRY(make_changed(old, index, argument, spare));
    step->launch = *spare;
    const pgpu_status status = graph_update(sequence, step);
    *(status == PGPU_OK ? spare : &step->launch) = old;
    return status;
}

pgpu_status pgpu_sequence_replace(pgpu_sequence *sequence, size_t launch, size_t index,
                                  const pgpu_argument *argument)
{
    REQUIRE(sequence);
    REQUIRE(argument);
    TRY(device_check(sequence->device));
    if (launch >= sequence->launch_count)
        return FAIL(PGPU_BAD_ARGUMENT, "there is no launch %zu in a sequence of %zu launches",
                    launch, sequence->launch_count);
    if (argument_has_host_array(argument))
        return FAIL(PGPU_BAD_ARGUMENT, "a sequence takes no new host array; give a buffer");
    pgpu_launch *spare = NULL;
    os_lock(&sequence->mutex);
    struct step *step = sequence->count > 0 ? bsearch(&launch, sequence->steps, sequence->count,
                                                      sizeof *step, compare_number)
                                            : NULL;
    const pgpu_status status = step ? replace(sequence, step, index, argument, &spare) : PGPU_OK;
    os_unlock(&sequence->mutex);
    pgpu_launch_release(spare);
    return error_explain(status, "launch %zu of the sequence", launch);
}
