/* Turning the worker's report of a fault into a message with source lines. */
#include <inttypes.h>

#include "simulator/simulator.h"

/* How far an address is from an object's bytes. */
static uint64_t distance(const struct object *object, uint64_t address)
{
    if (address < object->handle)
        return object->handle - address;
    return address - object->handle < object->size ? 0 : address - object->handle - object->size;
}

static const struct object *find_nearest(const pgpu_mock *mock, uint64_t address)
{
    const struct object *nearest = NULL;
    const struct object *object;
    LIST_FOREACH (object, &mock->objects, by_age)
        if (is_region(object) &&
            (!nearest || distance(object, address) < distance(nearest, address)))
            nearest = object;
    return nearest;
}

static void explain_address(const pgpu_mock *mock, const struct reply *reply, struct text *text)
{
    const struct object *freed = spans_find(&mock->addresses, reply->address, 1);
    const struct object *live = find_nearest(mock, reply->address);
    if (freed && freed->is_dead && is_region(freed)) {
        text_append(text,
                    "use of a freed buffer: %s at offset %" PRIu64 " of its %" PRIu64 " bytes",
                    reply->what, reply->address - freed->handle, freed->size);
    } else if (live && distance(live, reply->address) < mock->simulator->gap / 2) {
        const bool variable = live->kind == OBJECT_VARIABLE;
        text_append(text,
                    "an access outside a %s array: %s at offset %" PRId64 " of %" PRIu64 " bytes",
                    variable && live->read_only ? "constant" : "global", reply->what,
                    (int64_t)(reply->address - live->handle), live->size);
        if (variable)
            text_append(text, " of %s", text_string(&live->text));
    } else {
        text_append(text, "an access outside a global array: %s far from any, or in one long freed",
                    reply->what);
    }
}

static void append_place(const struct image *image, struct place place, struct text *text)
{
    const size_t before = text->size;
    if (image->returned_local)
        place_name(image, place, text);
    if (text->size == before)
        text_append(text, "an unknown line");
}

void report_fault(pgpu_mock *mock, const struct operation *launch, const struct reply *reply)
{
    struct text *text = &mock->simulator->fault;
    struct image image;
    (void)image_open(launch->function->parent->code.data, &image);
    text_free(text);
    text_append(text, "kernel '%s', block (%u, %u, %u), thread (%u, %u, %u), at ",
                launch->launch.kernel, reply->block[0], reply->block[1], reply->block[2],
                reply->thread[0], reply->thread[1], reply->thread[2]);
    append_place(&image, reply->place, text);
    text_append(text, ": ");
    if (reply->address)
        explain_address(mock, reply, text);
    else
        text_append(text, "%s", reply->what);
    if (reply->other_place.part) {
        text_append(text, " ");
        append_place(&image, reply->other_place, text);
    }
    image_close(&image);
}
