/* Sequences, captured and replayed as CUDA or HIP graphs. */
#include "backend_cuhip/cuhip.h"

pgpu_status cuhip_sequence_create(pgpu_sequence *sequence, pgpu_pipeline *replay,
                                  pgpu_stream *stream)
{
    const pgpu_device *device = stream->device;
    cuhip_graph graph = NULL;
    cuhip_graph_exec made = NULL;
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
    if (graph)
        CUHIP_CALL(device, cuGraphDestroy, graph);
    sequence->native.pointer = made;
    return status;
}

void cuhip_sequence_destroy(pgpu_sequence *sequence)
{
    if (sequence->native.pointer)
        CUHIP_CALL(sequence->device, cuGraphExecDestroy, sequence->native.pointer);
}

pgpu_status cuhip_sequence_run(pgpu_sequence *sequence, pgpu_stream *stream)
{
    return CUHIP_TRY(stream->device, cuGraphLaunch, sequence->native.pointer,
                     stream->native.pointer);
}
