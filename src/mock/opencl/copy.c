/* Copies and fills. Every copy is treated as a 3D region, between the host, buffers and images. */
#include <stdlib.h>
#include <string.h>

#include "base/range.h"
#include "mock/objects.h"
#include "mock/opencl/opencl.h"

/* The source or destination of a copy. A `pitch` or `slice` of 0 means tightly packed. */
struct end {
    const void *host;
    cl_mem memory;
    enum object_kind kind; /* of the memory; OBJECT_CONTEXT stands for the host */
    size_t origin[3];
    size_t pitch, slice;
    /* Set by locate: the first byte, and in `span` the bytes through the last. */
    unsigned char *bytes;
    uint64_t span;
};

#define HOST(pointer, ...) ((struct end){.host = (pointer), __VA_ARGS__})
#define BUFFER(handle, ...) ((struct end){.memory = (handle), .kind = OBJECT_MEMORY, __VA_ARGS__})
#define BOX(side)                                                                            \
    .origin = {side##_origin[0], side##_origin[1], side##_origin[2]}, .pitch = side##_pitch, \
    .slice = side##_slice

static bool is_host(const struct end *end)
{
    return end->kind == OBJECT_CONTEXT;
}

/* Finds the allocation behind one end of a copy, with its size and the call that made it. */
static int find_allocation(pgpu_mock *mock, const struct command *command, struct end *end,
                           uint64_t *capacity, const char **origin)
{
    struct object *queue;
    struct object *object;
    DEMAND(opencl_use(mock, OBJECT_STREAM, command->queue, &queue));
    if (is_host(end)) {
        end->bytes = (unsigned char *)end->host;
        *capacity = UINT64_MAX;
        *origin = "the host";
        object = object_at(mock, (uintptr_t)end->host);
        return end->host && (!object || object_is_managed(object))
                   ? 0
                   : mock_misuse(mock, CL_INVALID_VALUE, "the host pointer is not host memory");
    }
    DEMAND(opencl_use(mock, end->kind, end->memory, &object));
    DEMAND(opencl_check_context(mock, queue, object));
    end->bytes = object_contents(object);
    *capacity = object->kind == OBJECT_SUB_BUFFER ? object->part.size : object->size;
    if (object->kind == OBJECT_ARRAY && object->array.is_linear)
        *capacity = object->array.row_bytes;
    *origin = object->made_by;
    return 0;
}

static int locate(pgpu_mock *mock, const struct command *command, const size_t region[3],
                  struct end *end)
{
    uint64_t capacity;
    uint64_t rows;
    const char *origin;
    DEMAND(find_allocation(mock, command, end, &capacity, &origin));
    end->pitch = end->pitch ? end->pitch : region[0];
    end->slice = end->slice ? end->slice : end->pitch * region[1];
    if (end->pitch < region[0] || end->slice < end->pitch * region[1])
        return mock_misuse(mock, CL_INVALID_VALUE, "a pitch is less than the region");
    const uint64_t offset =
        end->origin[0] + end->origin[1] * end->pitch + end->origin[2] * end->slice;
    if (!range_of_rows(region[0], region[1], end->pitch, &rows) ||
        !range_of_rows(rows, region[2], end->slice, &end->span) ||
        !range_fits(offset, end->span, capacity))
        return mock_misuse(mock, CL_INVALID_VALUE,
                           "%zu bytes at offset %zu overrun the %zu made by %s", (size_t)end->span,
                           (size_t)offset, (size_t)capacity, origin);
    end->bytes += offset;
    return 0;
}

static int copy(pgpu_mock *mock, const struct command *command, struct end to, struct end from,
                const size_t region[3])
{
    if (region[0] == 0 || region[1] == 0 || region[2] == 0)
        return mock_misuse(mock, CL_INVALID_VALUE, "a copy cannot be empty");
    DEMAND(locate(mock, command, region, &to));
    DEMAND(locate(mock, command, region, &from));
    if ((uintptr_t)to.bytes < (uintptr_t)from.bytes + from.span &&
        (uintptr_t)from.bytes < (uintptr_t)to.bytes + to.span)
        return mock_misuse(mock, CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
    struct operation *slices = calloc(region[2], sizeof *slices);
    if (!slices)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t z = 0; z < region[2]; z++)
        slices[z] = (struct operation){.kind = OPERATION_COPY,
                                       .to = to.bytes + z * to.slice,
                                       .from = from.bytes + z * from.slice,
                                       .width = region[0],
                                       .height = region[1],
                                       .to_pitch = to.pitch,
                                       .from_pitch = from.pitch};
    int result = opencl_submit(mock, command, slices, region[2]);
    free(slices);
    if (result == 0)
        *mock_total_of_copies(mock, is_host(&to), is_host(&from)) +=
            region[0] * region[1] * region[2];
    return result;
}

int mock_clEnqueueWriteBuffer(void *self, cl_command_queue queue, cl_mem memory, cl_bool blocking,
                              size_t offset, size_t size, const void *host, EVENT_PARAMETERS)
{
    return copy(self, COMMAND(blocking), BUFFER(memory, .origin = {offset}), HOST(host, .pitch = 0),
                (size_t[]){size, 1, 1});
}

int mock_clEnqueueReadBuffer(void *self, cl_command_queue queue, cl_mem memory, cl_bool blocking,
                             size_t offset, size_t size, void *host, EVENT_PARAMETERS)
{
    return copy(self, COMMAND(blocking), HOST(host, .pitch = 0), BUFFER(memory, .origin = {offset}),
                (size_t[]){size, 1, 1});
}

int mock_clEnqueueCopyBuffer(void *self, cl_command_queue queue, cl_mem from, cl_mem to,
                             size_t from_offset, size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    return copy(self, COMMAND(CL_FALSE), BUFFER(to, .origin = {to_offset}),
                BUFFER(from, .origin = {from_offset}), (size_t[]){size, 1, 1});
}

int mock_clEnqueueWriteBufferRect(void *self, cl_command_queue queue, cl_mem memory,
                                  cl_bool blocking, PARAMETERS(OPENCL_RECTANGLE(memory, host)),
                                  const void *host, EVENT_PARAMETERS)
{
    return copy(self, COMMAND(blocking), BUFFER(memory, BOX(memory)), HOST(host, BOX(host)),
                region);
}

int mock_clEnqueueReadBufferRect(void *self, cl_command_queue queue, cl_mem memory,
                                 cl_bool blocking, PARAMETERS(OPENCL_RECTANGLE(memory, host)),
                                 void *host, EVENT_PARAMETERS)
{
    return copy(self, COMMAND(blocking), HOST(host, BOX(host)), BUFFER(memory, BOX(memory)),
                region);
}

int mock_clEnqueueCopyBufferRect(void *self, cl_command_queue queue, cl_mem from, cl_mem to,
                                 PARAMETERS(OPENCL_RECTANGLE(from, to)), EVENT_PARAMETERS)
{
    return copy(self, COMMAND(CL_FALSE), BUFFER(to, BOX(to)), BUFFER(from, BOX(from)), region);
}

static int copy_image(pgpu_mock *mock, const struct command *command, cl_mem image, bool is_source,
                      struct end other, const size_t *origin, const size_t *region)
{
    struct object *object;
    DEMAND(opencl_use(mock, OBJECT_ARRAY, image, &object));
    const size_t texel = object->array.texel_bytes;
    const size_t extent[] = {object->array.row_bytes / texel, object->array.height,
                             object->array.depth};
    for (size_t axis = 0; axis < 3; axis++)
        if (!range_fits(origin[axis], region[axis], extent[axis]))
            return mock_misuse(mock, CL_INVALID_VALUE, "the copy overruns the image made by %s",
                               object->made_by);
    const struct end own = {.memory = image,
                            .kind = OBJECT_ARRAY,
                            .origin = {origin[0] * texel, origin[1], origin[2]},
                            .pitch = object->array.row_bytes,
                            .slice = object->array.row_bytes * extent[1]};
    return copy(mock, command, is_source ? other : own, is_source ? own : other,
                (size_t[]){region[0] * texel, region[1], region[2]});
}

int mock_clEnqueueWriteImage(void *self, cl_command_queue queue, cl_mem image, cl_bool blocking,
                             const size_t *origin, const size_t *region, size_t pitch, size_t slice,
                             const void *host, EVENT_PARAMETERS)
{
    return copy_image(self, COMMAND(blocking), image, false,
                      HOST(host, .pitch = pitch, .slice = slice), origin, region);
}

int mock_clEnqueueCopyBufferToImage(void *self, cl_command_queue queue, cl_mem memory, cl_mem image,
                                    size_t offset, const size_t *origin, const size_t *region,
                                    EVENT_PARAMETERS)
{
    return copy_image(self, COMMAND(CL_FALSE), image, false, BUFFER(memory, .origin = {offset}),
                      origin, region);
}

int mock_clEnqueueReadImage(void *self, cl_command_queue queue, cl_mem image, cl_bool blocking,
                            const size_t *origin, const size_t *region, size_t pitch, size_t slice,
                            void *host, EVENT_PARAMETERS)
{
    return copy_image(self, COMMAND(blocking), image, true,
                      HOST(host, .pitch = pitch, .slice = slice), origin, region);
}

int mock_clEnqueueCopyImageToBuffer(void *self, cl_command_queue queue, cl_mem image, cl_mem memory,
                                    const size_t *origin, const size_t *region, size_t offset,
                                    EVENT_PARAMETERS)
{
    return copy_image(self, COMMAND(CL_FALSE), image, true, BUFFER(memory, .origin = {offset}),
                      origin, region);
}

int mock_clEnqueueFillBuffer(void *self, cl_command_queue queue, cl_mem memory, const void *pattern,
                             size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    struct operation fill = {
        .kind = OPERATION_COPY, .width = pattern_size, .to_pitch = pattern_size};
    struct end to = BUFFER(memory, .origin = {offset});
    if (!pattern || pattern_size == 0 || sizeof fill.pattern % pattern_size != 0 ||
        (offset | size) % pattern_size != 0)
        return mock_misuse(
            self, CL_INVALID_VALUE,
            "the pattern's size must be a power of two up to 128, and divide the range");
    DEMAND(locate(self, COMMAND(CL_FALSE), (size_t[]){size, 1, 1}, &to));
    fill.to = to.bytes;
    fill.height = size / pattern_size;
    memcpy(fill.pattern, pattern, pattern_size);
    return opencl_submit(self, COMMAND(CL_FALSE), &fill, 1);
}
