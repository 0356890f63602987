/* Everything that a mock has handed out. A handle is never used twice, so a stale one shows. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/range.h"
#include "mock/state.h"

enum {
    ALIGNMENT = 512,
    POISON = 0xCD,
    MOST_POISONED = 64 << 20, /* larger memory stays untouched, and so costs nothing */
    MOST_DEAD = 1024
};

static const char *const kind_names[] = {[OBJECT_CONTEXT] = "context",
                                         [OBJECT_MEMORY] = "allocation",
                                         [OBJECT_STREAM] = "stream",
                                         [OBJECT_EVENT] = "event",
                                         [OBJECT_SOURCE] = "program",
                                         [OBJECT_MODULE] = "module",
                                         [OBJECT_FUNCTION] = "function",
                                         [OBJECT_VARIABLE] = "variable",
                                         [OBJECT_ARRAY] = "array",
                                         [OBJECT_TEXTURE] = "texture",
                                         [OBJECT_PART] = "sub-buffer",
                                         [OBJECT_SAMPLER] = "sampler",
                                         [OBJECT_PINNED] = "pinned memory",
                                         [OBJECT_GRAPH] = "graph",
                                         [OBJECT_REPLAY] = "executable graph"};

static bool takes_device_memory(enum object_kind kind)
{
    return kind == OBJECT_MEMORY || kind == OBJECT_ARRAY;
}

static const char *origin(const struct object *object)
{
    return object->made_by ? object->made_by : "this call";
}

struct object *object_create(pgpu_mock *mock, enum object_kind kind, int device, uint64_t size)
{
    bool counted = takes_device_memory(kind);
    if (counted && !range_fits(mock->used_bytes[device], size, mock->profile.memory_bytes))
        return NULL;
    struct object *object = calloc(1, sizeof *object);
    unsigned char *bytes = NULL;
    if (object && size > 0 && mock->simulator)
        bytes = simulator_allocate(mock, size, counted);
    else if (object && size > 0)
        bytes = size > MOST_POISONED ? os_pages_allocate(size) : calloc(1, size);
    if (!object || (size > 0 && !bytes)) {
        free(object);
        return NULL;
    }
    if (counted && size > 0 && size <= MOST_POISONED && !mock->simulator)
        memset(bytes, POISON, size);

    object->next = mock->objects;
    object->kind = kind;
    object->handle = mock->next_handle;
    object->device = device;
    object->bytes = bytes;
    object->size = size;
    mock->objects = object;
    mock->next_handle += (size / ALIGNMENT + 2) * ALIGNMENT;
    mock->used_bytes[device] += counted ? size : 0;
    mock->totals.live_bytes += counted ? size : 0;
    mock->totals.live_objects++;
    return object;
}

static void empty(const pgpu_mock *mock, struct object *object)
{
    if (object->bytes && mock->simulator)
        simulator_free(mock->simulator, object);
    else if (object->bytes && object->size > MOST_POISONED)
        os_pages_free(object->bytes, object->size);
    else
        free(object->bytes);
    object->bytes = NULL;
    text_free(&object->text);
    text_free(&object->log);
    text_free(&object->code);
    strings_free(&object->files);
    strings_free(&object->names);
    kernel_definitions_free(&object->kernels);
    operations_free(&object->captured);
}

static void free_list(const pgpu_mock *mock, struct object **list)
{
    for (struct object *next; *list; *list = next) {
        next = (*list)->next;
        empty(mock, *list);
        free((*list)->made_by);
        free(*list);
    }
}

void object_destroy(pgpu_mock *mock, struct object *object)
{
    if (mock->dead_count >= MOST_DEAD) {
        free_list(mock, &mock->dead);
        mock->dead_count = 0;
    }
    for (struct object **link = &mock->objects; *link;) {
        struct object *one = *link;
        if (one != object && one->parent != object) {
            link = &one->next;
            continue;
        }
        *link = one->next;
        uint64_t counted = takes_device_memory(one->kind) ? one->size : 0;
        mock->used_bytes[one->device] -= counted;
        mock->totals.live_bytes -= counted;
        mock->totals.live_objects--;
        empty(mock, one);
        one->next = mock->dead;
        mock->dead = one;
        mock->dead_count++;
    }
}

/* The address just past an object's end counts as its own, so that an overrun names it. */
static struct object *find(struct object *list, uint64_t handle)
{
    while (list && handle - list->handle > list->size)
        list = list->next;
    return list;
}

struct object *object_at(const pgpu_mock *mock, uint64_t handle)
{
    return find(mock->objects, handle);
}

struct object *object_find_part(const pgpu_mock *mock, const struct object *module,
                                enum object_kind kind, const char *name)
{
    struct object *part = mock->objects;
    while (part && (part->parent != module || part->kind != kind ||
                    strcmp(text_string(&part->text), name) != 0))
        part = part->next;
    return part;
}

static void report_stranger(pgpu_mock *mock, const char *wanted, uint64_t handle)
{
    const struct object *live = object_at(mock, handle);
    const struct object *dead = find(mock->dead, handle);
    if (live && live->released)
        mock_note_misuse(mock, "the %s made by %s has been released", kind_names[live->kind],
                         origin(live));
    else if (live)
        mock_note_misuse(mock, "this is no %s, but %s the %s made by %s", wanted,
                         live->handle == handle ? "is" : "points into", kind_names[live->kind],
                         origin(live));
    else if (dead)
        mock_note_misuse(mock, "the %s made by %s has been destroyed", kind_names[dead->kind],
                         origin(dead));
    else
        mock_note_misuse(mock, "this driver has made no such %s", wanted);
}

struct object *object_use(pgpu_mock *mock, enum object_kind kind, uint64_t handle)
{
    struct object *object = object_at(mock, handle);
    if (object && object->kind == kind && object->handle == handle && !object->released)
        return object;
    report_stranger(mock, kind_names[kind], handle);
    return NULL;
}

unsigned char *object_bytes(pgpu_mock *mock, uint64_t address, uint64_t size)
{
    const struct object *object = object_at(mock, address);
    if (!object || (object->kind != OBJECT_MEMORY && object->kind != OBJECT_VARIABLE)) {
        report_stranger(mock, "device memory", address);
        return NULL;
    }
    uint64_t offset = address - object->handle;
    if (range_fits(offset, size, object->size))
        return object->bytes + offset;
    mock_note_misuse(mock,
                     "%" PRIu64 " bytes at offset %" PRIu64 " overrun the %" PRIu64 " made by %s",
                     size, offset, object->size, origin(object));
    return NULL;
}

void objects_report_leaks(const pgpu_mock *mock, struct text *report)
{
    for (const struct object *object = mock->objects; object; object = object->next)
        if (!object->parent && !object->released)
            text_append(report, "leaked: the %s made by %s\n", kind_names[object->kind],
                        origin(object));
}

void objects_free(pgpu_mock *mock)
{
    free_list(mock, &mock->objects);
    free_list(mock, &mock->dead);
}
