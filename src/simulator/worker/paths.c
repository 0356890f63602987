/* Tracking where each thread is in its code, so that lanes reconverge as on the hardware. An
 * unmasked warp operation takes the lanes that the hardware would have kept together. The lanes
 * earliest in the code go first, and the others wait at an unmasked operation or at the end of a
 * loop. */
#include <stdlib.h>
#include <string.h>

#include "simulator/worker/worker.h"

struct frame {
    const struct frame *caller;
    const void *return_address;
};

static bool is_kernel_code(const void *pc)
{
    return (uintptr_t)pc - (uintptr_t)launch.module->code < launch.module->code_size;
}

void path_take(const void *own_frame, const void *pc)
{
    struct path *path = &block->paths[current->number];
    size_t room = COUNT(path->calls);
    path->calls[--room] = pc;
    for (const struct frame *frame = ((const struct frame *)own_frame)->caller;
         room > 0 && is_kernel_code(frame->return_address); frame = frame->caller)
        path->calls[--room] = frame->return_address;
    path->length = COUNT(path->calls) - room;
    memmove(path->calls, path->calls + room, path->length * sizeof *path->calls);
}

int path_compare(const struct thread *one, const struct thread *other)
{
    const struct path *a = &block->paths[one->number];
    const struct path *b = &block->paths[other->number];
    for (size_t i = 0; i < a->length && i < b->length; i++)
        if (a->calls[i] != b->calls[i])
            return (uintptr_t)a->calls[i] < (uintptr_t)b->calls[i] ? -1 : 1;
    return (a->length > b->length) - (a->length < b->length);
}

/* g++ calls path_step at the start of every basic block, in a module with unmasked warp
 * operations. */
void path_step(void)
{
    const struct frame *own = __builtin_frame_address(0);
    const struct frame *frame = own->caller;
    access_tick();
    if (!block->steps)
        block->steps = must(malloc(launch.thread_count * sizeof *block->steps));
    struct steps *path = &block->steps[current->number];
    while (current->depth > 0 &&
           (uintptr_t)path->steps[current->depth - 1].frame < (uintptr_t)frame)
        current->depth--;
    struct step *step = current->depth > 0 ? &path->steps[current->depth - 1] : NULL;
    if (step && step->frame != frame)
        step = NULL;
    if (step && step->called_from == frame->return_address &&
        (uintptr_t)own->return_address <= (uintptr_t)step->pc) {
        path_take(own, step->pc);
        warp_wait(PGPU_DEV_LOOP, false, step->pc);
    }
    if (!step && current->depth < COUNT(path->steps))
        step = &path->steps[current->depth++];
    if (step)
        *step = (struct step){frame, frame->return_address, own->return_address};
}
