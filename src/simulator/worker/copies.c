/* Asynchronous copies. One may land at any time from its start until its thread waits for it, so it
 * writes at both times, and leaves its destination unset in between. */
#include <stdlib.h>
#include <string.h>

#include "simulator/worker/tracking.h"

/* A copy; or with no `pc`, the end of a batch. */
struct copy {
    char *to;
    const char *from;
    size_t size, zeros;
    const void *pc;
};

static void add(struct copy copy)
{
    if (!current->copies)
        current->copies = must(calloc(1, sizeof *current->copies));
    text_append_bytes(current->copies, &copy, sizeof copy);
    must(current->copies->failed ? NULL : current);
}

void pgpu_dev_copy_later(void *to, const void *from, unsigned long size, unsigned long zeros)
{
    access_check(to, size + zeros, ACCESS_WRITE, CALLER);
    memset(to, POISON_BYTE, size + zeros);
    shared_forget((uintptr_t)to, size + zeros);
    add((struct copy){to, from, size, zeros, CALLER});
}

void pgpu_dev_copies_commit(void)
{
    add((struct copy){0});
}

void pgpu_dev_copies_wait(unsigned kept)
{
    struct text *queue = current->copies;
    if (!queue)
        return;
    const struct copy *copies = (const void *)queue->data;
    size_t count = queue->size / sizeof *copies;
    while (count > 0 && (copies[count - 1].pc || kept-- > 0))
        count--;
    for (const struct copy *copy = copies; copy < copies + count; copy++) {
        if (!copy->pc)
            continue;
        access_check(copy->from, copy->size, ACCESS_READ, copy->pc);
        access_check(copy->to, copy->size + copy->zeros, ACCESS_WRITE, copy->pc);
        memmove(copy->to, copy->from, copy->size);
        memset(copy->to + copy->size, 0, copy->zeros);
    }
    queue->size -= count * sizeof *copies;
    memmove(queue->data, copies + count, queue->size);
}

void copies_finish(void)
{
    pgpu_dev_copies_commit();
    pgpu_dev_copies_wait(0);
    text_free(current->copies);
    free(current->copies);
}
