/* A sweep reads each NumPy file once, and its workers ask it for the contents. */
#include <stdlib.h>

#include "base/worker.h"
#include "trial.h"

outcome arrays_serve(struct arrays *arrays, const char *path, int channel)
{
    size_t index;
    if (!map_find(&arrays->by_path, path, &index)) {
        index = arrays->count++;
        arrays->items = must(realloc(arrays->items, arrays->count * sizeof *arrays->items));
        arrays->items[index] = (struct npy_array){0};
        CHECK(npy_read(path, &arrays->items[index]));
        map_add(&arrays->by_path, path, index);
    }
    const struct npy_array *npy = &arrays->items[index];
    /* A failed send means that the worker has died, which shows when its answer is read. */
    message_send(channel, npy, sizeof *npy,
                 &(struct text){.data = npy->array.host, .size = npy_bytes(npy)});
    return DONE;
}

void arrays_free(struct arrays *arrays)
{
    for (size_t i = 0; i < arrays->count; i++)
        free(arrays->items[i].array.host);
    free(arrays->items);
    map_free(&arrays->by_path);
}

outcome arrays_ask(const char *path, struct npy_array *npy)
{
    static const struct answer question = {.wants_array = true};
    struct text contents = {0};
    const bool received =
        message_send(WORKER_CHANNEL, &question, sizeof question,
                     &(struct text){.data = (char *)path, .size = strlen(path)}) &&
        message_receive(WORKER_CHANNEL, npy, sizeof *npy, &contents);
    npy->array.host = contents.data;
    return received ? DONE : FAILURE("%s: no memory for it in the sweep's worker", path);
}
