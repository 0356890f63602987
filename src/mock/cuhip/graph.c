/* Capturing a stream's launches and copies as a graph, and launching graphs. */
#include <stdlib.h>

#include "mock/cuhip/cuhip.h"
#include "mock/kernels.h"
#include "mock/objects.h"

int cuhip_capture(struct operation **list, const struct operation *operation)
{
    while (*list)
        list = &(*list)->next;
    *list = malloc(sizeof **list);
    if (!*list) {
        free(operation->arguments);
        return CUHIP_OUT_OF_MEMORY;
    }
    **list = *operation;
    (*list)->next = NULL;
    return 0;
}

int mock_cuStreamBeginCapture(void *self, cuhip_stream stream, int mode)
{
    struct object *object;
    if (!stream)
        return mock_misuse(self, CUHIP_CAPTURE_UNSUPPORTED, "the null stream cannot be captured");
    DEMAND(cuhip_use(self, OBJECT_STREAM, stream, &object));
    if (mode < 0 || mode > CUHIP_CAPTURE_RELAXED)
        return mock_misuse(self, CUHIP_INVALID_VALUE, "%d is no mode of capture", mode);
    if (object->stream.captures)
        return mock_misuse(self, CUHIP_ILLEGAL_STATE, "the stream is being captured already");
    object->stream.captures = true;
    return 0;
}

int mock_cuStreamEndCapture(void *self, cuhip_stream stream, cuhip_graph *graph)
{
    DEMAND_POINTER(graph, CUHIP_INVALID_VALUE);
    struct object *object;
    struct object *made;
    DEMAND(cuhip_use(self, OBJECT_STREAM, stream, &object));
    if (!object->stream.captures)
        return mock_misuse(self, CUHIP_ILLEGAL_STATE, "the stream is not being captured");
    object->stream.captures = false;
    DEMAND(cuhip_create(self, OBJECT_GRAPH, 0, &made));
    made->captured = object->captured;
    object->captured = NULL;
    *graph = handle_of(made);
    return 0;
}

int mock_cuGraphDestroy(void *self, cuhip_graph graph)
{
    return cuhip_destroy(self, OBJECT_GRAPH, (uintptr_t)graph);
}

static int use_graph(pgpu_mock *mock, enum object_kind kind, const void *handle,
                     struct object **graph)
{
    DEMAND(cuhip_use(mock, kind, handle, graph));
    if ((*graph)->invalidated)
        return mock_misuse(mock, CUHIP_INVALID_VALUE,
                           "memory or a module that the graph uses has been destroyed");
    return 0;
}

int mock_cuGraphInstantiateWithFlags(void *self, cuhip_graph_exec *replay, cuhip_graph graph,
                                     unsigned long long flags)
{
    DEMAND_POINTER(replay, CUHIP_INVALID_VALUE);
    struct object *source;
    struct object *made;
    if (flags != 0)
        return mock_misuse(self, CUHIP_NOT_SUPPORTED, "the mock takes no flags");
    DEMAND(use_graph(self, OBJECT_GRAPH, graph, &source));
    DEMAND(cuhip_create(self, OBJECT_REPLAY, 0, &made));
    for (const struct operation *step = source->captured; step; step = step->next) {
        struct operation copy = *step;
        if (!launch_copy_arguments(&copy) || cuhip_capture(&made->captured, &copy) != 0) {
            object_destroy(self, made);
            return CUHIP_OUT_OF_MEMORY;
        }
    }
    *replay = handle_of(made);
    return 0;
}

int mock_cuGraphLaunch(void *self, cuhip_graph_exec replay, cuhip_stream stream)
{
    struct object *object;
    DEMAND(use_graph(self, OBJECT_REPLAY, replay, &object));
    for (const struct operation *step = object->captured; step; step = step->next) {
        struct operation copy = *step;
        if (!launch_copy_arguments(&copy))
            return CUHIP_OUT_OF_MEMORY;
        DEMAND(cuhip_enqueue(self, stream, &copy, NULL));
    }
    return 0;
}

int mock_cuGraphExecDestroy(void *self, cuhip_graph_exec replay)
{
    return cuhip_destroy(self, OBJECT_REPLAY, (uintptr_t)replay);
}
