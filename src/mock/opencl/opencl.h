/* The mock OpenCL driver: helpers for answering queries, finding and releasing objects, and
 * enqueuing commands. An int result is an OpenCL error code, or 0. */
#ifndef MOCK_OPENCL_H
#define MOCK_OPENCL_H

#include "driver/opencl_api.h"
#include "mock/model.h"

extern const struct family opencl_family;

OPENCL_FUNCTIONS(MOCK_DECLARE, MOCK_DECLARE)
OPENCL_2_FUNCTIONS(MOCK_DECLARE)

static inline bool has_opencl_2(const pgpu_mock *mock)
{
    return mock->profile.driver_version >= 200;
}

enum {
    OPENCL_ALIGNMENT = 128, /* of a sub-buffer, in bytes */
    OPENCL_CONSTANT_BYTES = 64 << 10
};

/* The last three arguments of a clGet...Info function. */
struct query {
    size_t capacity;
    void *value;
    size_t *size;
};
#define QUERY_PARAMETERS cl_uint what, size_t capacity, void *value, size_t *size
#define QUERY ((struct query){capacity, value, size})

int opencl_answer(pgpu_mock *mock, struct query query, const void *bytes, size_t size);
int opencl_answer_string(pgpu_mock *mock, struct query query, const char *string);
int opencl_refuse_query(pgpu_mock *mock, cl_uint what);
#define ANSWER(type, ...) \
    opencl_answer(self, QUERY, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

/* Finds a live object of the given kind. A sub-buffer is accepted as OBJECT_MEMORY. */
int opencl_use(pgpu_mock *mock, enum object_kind kind, const void *handle, struct object **object);
/* Refuses a device that is not the object's. */
int opencl_check_device(pgpu_mock *mock, const struct object *object, cl_device_id device);
/* Refuses two objects of different contexts. */
int opencl_check_context(pgpu_mock *mock, const struct object *a, const struct object *b);
/* Makes an object that keeps `retains` alive. */
int opencl_create(pgpu_mock *mock, enum object_kind kind, struct object *retains, uint64_t size,
                  struct object **object);
/* Marks an object released. It is destroyed once no other object and no pending work needs it. */
int opencl_release(pgpu_mock *mock, enum object_kind kind, const void *handle);

/* Checks the flags of a new buffer or image. */
int opencl_check_flags(pgpu_mock *mock, cl_bitfield flags, const void *host);
/* Makes a buffer or an image, with a copy of `host` unless that is NULL. */
int opencl_create_memory(pgpu_mock *mock, enum object_kind kind, struct object *context,
                         size_t size, const void *host, struct object **object);

/* The arguments that every clEnqueue... function has. */
struct command {
    cl_command_queue queue;
    cl_bool blocking;
    cl_uint count;
    const cl_event *events;
    cl_event *event;
};
#define EVENT_PARAMETERS cl_uint count, const cl_event *events, cl_event *event
#define COMMAND(blocks) (&(struct command){queue, blocks, count, events, event})

/* Enqueues `count` operations as one command, and takes over their `arguments`. */
int opencl_submit(pgpu_mock *mock, const struct command *command, struct operation *operations,
                  size_t count);

#endif
