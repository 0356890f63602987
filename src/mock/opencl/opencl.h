/* The mock OpenCL driver: helpers for answering queries, finding and releasing objects, and
 * enqueuing commands. An int result is an OpenCL error code, or 0. */
#ifndef MOCK_OPENCL_H
#define MOCK_OPENCL_H

#include "mock/opencl/state.h"

extern const struct family opencl_family;

OPENCL_FUNCTIONS(MOCK_DECLARE, MOCK_DECLARE)
OPENCL_OWN_FORMS(MOCK_DECLARE)

static inline bool takes_spirv(const pgpu_mock *mock)
{
    return mock->profile.driver_version >= 210;
}

static inline bool has_opencl_2(const pgpu_mock *mock)
{
    return mock->profile.driver_version >= 200;
}

enum {
    OPENCL_ALIGNMENT = 128, /* of a sub-buffer, in bytes */
    OPENCL_CONSTANT_BYTES = 64 << 10
};

/* query.c */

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

/* Answers with an object's handle, or NULL. The caller may then use it even if it is released. */
int opencl_answer_object(pgpu_mock *mock, struct query query, struct object *object);
int opencl_answer_devices(pgpu_mock *mock, struct query query, const struct device_list *devices);
int opencl_answer_references(pgpu_mock *mock, struct query query, const struct object *object);

/* device.c */

/* Platforms and devices are never made or released, so they are plain numbers. */
#define OPENCL_PLATFORM UINT64_C(0x0100000000000000)
#define OPENCL_FIRST_DEVICE (OPENCL_PLATFORM + 2)

const char *opencl_version(const pgpu_mock *mock);
int opencl_check_platform(pgpu_mock *mock, uint64_t platform);
int opencl_find_device(pgpu_mock *mock, cl_device_id device, int *index);
int opencl_find_devices(pgpu_mock *mock, cl_device_type type, struct device_list *devices);
bool device_list_has(const struct device_list *devices, int index);
/* Does nothing if the device is there already. */
void device_list_add(struct device_list *devices, int index);
/* Refuses a device that the context or program is not for. */
int opencl_check_device(pgpu_mock *mock, const struct object *object, cl_device_id device);
/* Reads a list of some of a context's or a program's devices. An empty one stands for them all. */
int opencl_choose_devices(pgpu_mock *mock, const struct object *object, cl_uint count,
                          const cl_device_id *devices, struct device_list *chosen);

/* lifetime.c */

/* Finds a live object of the given kind. A sub-buffer is accepted as OBJECT_MEMORY. */
int opencl_use(pgpu_mock *mock, enum object_kind kind, const void *handle, struct object **object);
/* Finds a buffer, a sub-buffer or an image. */
int opencl_use_memory(pgpu_mock *mock, cl_mem memory, struct object **object);
struct object *opencl_context_of(const struct object *object);
/* Refuses two objects of different contexts. */
int opencl_check_context(pgpu_mock *mock, const struct object *a, const struct object *b);
/* Makes an object that keeps `retains` alive. That is NULL only for a context. */
int opencl_create(pgpu_mock *mock, enum object_kind kind, struct object *retains, uint64_t size,
                  struct object **object);
/* Takes one of the caller's references away. After the last, the object is destroyed once no other
 * object and no pending work needs it. */
int opencl_release(pgpu_mock *mock, enum object_kind kind, const void *handle);
/* The mock's own references, which keep a released object alive. */
void opencl_hold(struct object *object);
void opencl_let_go(pgpu_mock *mock, struct object *object);
void opencl_collect_garbage(pgpu_mock *mock);

/* callback.c: a callback may call the driver, so it runs once the mutex is released, on the thread
 * whose call made it due. */

/* Does nothing if `notify` is NULL. */
int opencl_notify_of_build(opencl_build_callback *notify, const struct object *program, void *user);
void opencl_notify_of_destruction(struct object *memory);
/* Polls the events that have callbacks, since a callback is a way of waiting. */
void opencl_notify_of_events(pgpu_mock *mock);
/* The mutex must not be held. */
void opencl_run_callbacks(pgpu_mock *mock);
void opencl_free_callbacks(pgpu_mock *mock, struct object *object);

/* memory.c */

/* Checks the flags of a new buffer or image, and adds the default access. */
int opencl_read_flags(pgpu_mock *mock, cl_bitfield *flags, const void *host);
/* The same, for an object that is made over `whole` and inherits from it. */
int opencl_inherit_flags(pgpu_mock *mock, cl_bitfield *flags, const struct object *whole);
int opencl_check_host_access(pgpu_mock *mock, const struct object *memory, bool reads, bool writes);
uint64_t opencl_size_of(const struct object *memory);

/* image.c */

struct channel_type {
    cl_channel_type code;
    pgpu_type stored, given; /* in the image, and in a colour */
    double least, most;      /* of what an integer channel stores; or zeros */
};

/* NULL for a type that the device lacks. */
const struct channel_type *opencl_channel_type(cl_channel_type code);
/* What OpenCL calls an image's slice pitch, from the strides of its rows and its slices here. */
size_t opencl_slice_pitch(cl_mem_object_type type, size_t pitch, size_t slice);

/* queue.c */

/* The arguments that every clEnqueue... function has. */
struct command {
    cl_command_type type;
    cl_command_queue queue;
    cl_bool blocking;
    cl_uint count;
    const cl_event *events;
    cl_event *event;
};
#define EVENT_PARAMETERS cl_uint count, const cl_event *events, cl_event *event
#define COMMAND(type, blocks) \
    (&(struct command){CL_COMMAND_##type, queue, blocks, count, events, event})

/* Enqueues `count` operations as one command, and takes over their `arguments`. */
int opencl_submit(pgpu_mock *mock, const struct command *command, struct operation *operations,
                  size_t count);
/* Returns `code` if a kernel has faulted on the device, as drivers do at a later call; otherwise
 * 0. */
static inline int error_if_lost(const pgpu_mock *mock, int device, int code)
{
    return mock->lost[device] ? code : 0;
}

/* event.c */

/* Whether the event is a user event, or its command has been flushed. */
bool opencl_is_flushed(const struct object *event);
/* The event's status, after what progress it can make without a wait. */
cl_int opencl_poll_event(pgpu_mock *mock, const struct object *event);
/* Runs an operation and all that it waits for. While a user event holds it back, the mutex is
 * released, so any object may have changed on return. */
void opencl_wait(pgpu_mock *mock, uint64_t number);

#endif
