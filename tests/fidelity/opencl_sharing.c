/* Asking about handles, and mapping. */
#include "opencl_scene.h"

CASE(USE, what_handles_belong_to)
{
    void *found[4];
    size_t size;
    start();
    SAY(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof *found, &found[0], NULL));
    SAY(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof *found, &found[1], NULL));
    SAY(clGetMemObjectInfo(memory, CL_MEM_CONTEXT, sizeof *found, &found[2], NULL));
    SAY(clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof *found, &found[3], NULL));
    SAY(clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL));
    note("%d %d %d %d %zu", found[0] == device, found[1] == context, found[2] == context, !found[3],
         size);
}

CASE(USE, mapping_a_buffer)
{
    void *mapped;
    start();
    SET(clEnqueueWriteBuffer(queue, memory, CL_FALSE, 4, 4, "abc", NO_EVENTS));
    SAY_MADE(mapped,
             clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_READ, 4, 4, NO_EVENTS, &error));
    note_bytes(mapped, 4);
    SAY(clEnqueueUnmapMemObject(queue, memory, mapped, NO_EVENTS));
    SAY(clFinish(queue));
}

CASE(MISUSE, unmapping_what_is_not_mapped)
{
    start();
    SAY(clEnqueueUnmapMemObject(queue, memory, &error, NO_EVENTS));
}
