/* Sequences, captured and replayed as CUDA or HIP graphs. */
#include "backend_cuhip/cuhip.h"

pgpu_status cuhip_sequence_create(pgpu_sequence *sequence, pgpu_pipeline *replay,
                                  pgpu_stream *stream)
{
    const pgpu_device *device = stream->device;
    cuhip_graph graph = NULL;
    cuhip_graph_exec made = NULL;
    if (sequence->is_editable && !(CUHIP_HAS(device, cuStreamGetCaptureInfo) &&
                                   CUHIP_HAS(device, cuGraphExecKernelNodeSetParams)))
        return PGPU_OK;
    for (size_t i = 0; i < sequence->count && !vendor_of(&device->connection)->captures_cooperative;
         i++)
        if (sequence->steps[i].launch && sequence->steps[i].launch->is_cooperative)
            return PGPU_OK;
    /* A stricter capture mode would make other threads' allocations fail during the capture. */
    TRY(CUHIP_TRY(device, cuStreamBeginCapture, stream->native.pointer, CUHIP_CAPTURE_RELAXED));
    pgpu_status status = replay(sequence, stream);
    const int ended = CUHIP_CALL(device, cuStreamEndCapture, stream->native.pointer, &graph);
    if (status == PGPU_OK)
        status = table_check(calls_of(device), cuStreamEndCapture_index, ended);
    if (status == PGPU_OK)
        status = CUHIP_TRY(device, cuGraphInstantiateWithFlags, &made, graph, 0);
    if (status == PGPU_OK && sequence->is_editable)
        sequence->native_template.pointer = graph;
    else if (graph)
        CUHIP_CALL(device, cuGraphDestroy, graph);
    sequence->native.pointer = made;
    return status;
}

pgpu_status cuhip_sequence_note_node(struct step *step, pgpu_stream *stream)
{
    const cuda_graph_node *last = NULL;
    size_t count = 0;
    TRY(CUHIP_TRY(stream->device, cuStreamGetCaptureInfo, stream->native.pointer, &(int){0}, NULL,
                  NULL, &last, NULL, &count));
    if (count != 1)
        return FAIL(PGPU_DRIVER_ERROR, "the driver made %zu nodes of one launch", count);
    step->native.pointer = *last;
    return PGPU_OK;
}

pgpu_status cuhip_sequence_update(pgpu_sequence *sequence, const struct step *step)
{
    const pgpu_launch *launch = step->launch;
    struct cuda_kernel_node node = {.function = launch->kernel->native.pointer,
                                    .shared_bytes = (unsigned)launch->shared_bytes,
                                    .values = launch->native_values};
    for (size_t axis = 0; axis < 3; axis++) {
        node.grid[axis] = cuhip_grid_extent(launch, launch->grid, axis);
        node.block[axis] = (unsigned)launch->block[axis];
    }
    return CUHIP_TRY(sequence->device, cuGraphExecKernelNodeSetParams, sequence->native.pointer,
                     step->native.pointer, &node);
}

void cuhip_sequence_destroy(pgpu_sequence *sequence)
{
    if (sequence->native_template.pointer)
        CUHIP_CALL(sequence->device, cuGraphDestroy, sequence->native_template.pointer);
    if (sequence->native_retired.pointer)
        CUHIP_CALL(sequence->device, cuGraphExecDestroy, sequence->native_retired.pointer);
    if (sequence->native.pointer)
        CUHIP_CALL(sequence->device, cuGraphExecDestroy, sequence->native.pointer);
}

pgpu_status cuhip_sequence_run(pgpu_sequence *sequence, pgpu_stream *stream)
{
    return CUHIP_TRY(stream->device, cuGraphLaunch, sequence->native.pointer,
                     stream->native.pointer);
}
