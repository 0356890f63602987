/* Copies and fills. A plain copy is a 2D copy of one row. */
#include <string.h>

#include "device/memory.h"

/* Checks one side of a copy, and replaces a pitch of 0 with the width. */
static pgpu_status check_side(pgpu_rows *side, uint64_t width, uint64_t height)
{
    if (side->buffer && side->host)
        return FAIL(PGPU_BAD_ARGUMENT, "both host memory and a buffer are set");
    if (side->pitch == 0)
        side->pitch = width;
    if (side->pitch < width)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "the pitch of %" PRIu64 " bytes is less than the width of %" PRIu64,
                    side->pitch, width);
    uint64_t span;
    if (!range_of_rows(width, height, side->pitch, &span))
        return FAIL(PGPU_BAD_ARGUMENT, "%" PRIu64 " rows at a pitch of %" PRIu64 " bytes overflow",
                    height, side->pitch);
    if (side->buffer)
        return buffer_check_range(side->buffer, side->offset, span);
    if (!side->host && span > 0)
        return FAIL(PGPU_BAD_ARGUMENT, "the host memory is NULL");
    return PGPU_OK;
}

static bool has_addresses(const pgpu_rows *side)
{
    return side->buffer->device->connection.backend->has_addresses;
}

static uint64_t origin_of(const pgpu_rows *side)
{
    return (has_addresses(side) ? side->buffer->native.address : 0) + side->buffer->start +
           side->offset;
}

/* Whether two sets of rows in one address space overlap, by walking both in address order. */
static bool rows_overlap(const pgpu_rows *a, const pgpu_rows *b, uint64_t width, uint64_t height)
{
    for (uint64_t i = 0, j = 0; i < height && j < height;) {
        uint64_t in_a = origin_of(a) + i * a->pitch;
        uint64_t in_b = origin_of(b) + j * b->pitch;
        if (in_a + width <= in_b)
            i++;
        else if (in_b + width <= in_a)
            j++;
        else
            return true;
    }
    return false;
}

pgpu_status copy_with_host(const pgpu_rows *to, const pgpu_rows *from, uint64_t size,
                           pgpu_stream *stream)
{
    /* If staging fails, the plain copy either succeeds or reports the error. */
    if (copy_is_staged(to, from, size)) {
        TRY(stream_wait(stream, PGPU_NO_TIMEOUT));
        if (staging_copy(to, from, size))
            return PGPU_OK;
    }
    return BACKEND_TRY(stream->device, buffer_copy_now, to, from, size, stream);
}

/* Taking a command's timestamps doubles the cost of a small copy, so once its stream is idle, such
 * a copy goes on one that takes none. On NVIDIA's OpenCL, a write of up to 64 KiB is faster if it
 * does not block. */
static pgpu_status take_shortcut(const pgpu_rows *to, const pgpu_rows *from, uint64_t size,
                                 pgpu_stream *stream)
{
    pgpu_device *device = stream->device;
    TRY(stream_wait(stream, PGPU_NO_TIMEOUT));
    const pgpu_status status =
        to->buffer && size <= 64 << 10
            ? BACKEND_TRY(device, buffer_copy, to, from, size, 1, &device->shortcut)
            : BACKEND_TRY(device, buffer_copy_now, to, from, size, &device->shortcut);
    return to->buffer ? stream_wait_after(&device->shortcut, status) : status;
}

static pgpu_status enqueue(struct step copy, pgpu_stream *stream)
{
    const pgpu_rows *to = &copy.to;
    const pgpu_rows *from = &copy.from;
    const bool on_device = to->buffer && from->buffer;
    const bool within = on_device && to->buffer->native.address == from->buffer->native.address;
    /* Memory that was adopted may be any part of another buffer. */
    const bool may_alias = on_device && has_addresses(to) &&
                           (to->buffer->whole->foreign || from->buffer->whole->foreign);
    if ((within || may_alias) && rows_overlap(to, from, copy.width, copy.height))
        return FAIL(PGPU_BAD_ARGUMENT, "the source and the destination overlap");
    if (to->pitch == copy.width && from->pitch == copy.width) {
        copy.width *= copy.height;
        copy.height = 1;
    }
    if (copy.height == 1 && (to->host || from->host))
        return copy_with_host(to, from, copy.width, stream);
    if (!within && to->pitch <= INT32_MAX && from->pitch <= INT32_MAX)
        return step_enqueue(&copy, stream);

    /* Drivers limit the pitch, and differ on which rectangles of one allocation they accept. */
    const uint64_t rows = copy.height;
    copy.height = 1;
    for (uint64_t row = 0; row < rows; row++) {
        TRY(step_enqueue(&copy, stream));
        copy.to.offset += to->pitch;
        copy.from.offset += from->pitch;
    }
    return PGPU_OK;
}

/* The driver copies between two of its own devices. A watcher sees only its own device's streams,
 * and two handles of one device may have adopted the same memory, so those go through the host. */
static pgpu_status copy_between_devices(struct step copy, pgpu_stream *stream)
{
    pgpu_device *device = stream->device;
    pgpu_device *other = (copy.to.buffer->device == device ? copy.from : copy.to).buffer->device;
    const bool has_gaps =
        copy.height > 1 && (copy.to.pitch > copy.width || copy.from.pitch > copy.width);
    const bool overlaps = (copy.to.buffer->native.address == copy.from.buffer->native.address ||
                           (has_addresses(&copy.to) && has_addresses(&copy.from))) &&
                          rows_overlap(&copy.to, &copy.from, copy.width, copy.height);
    const uint64_t size = copy.width * copy.height;
    TRY(device_check(other));
    if (device->watchers == 0 && other->watchers == 0 && !overlaps &&
        OPTIONAL_SLOT(device->vtable, reach, false, device, other, has_gaps)) {
        TRY(stream_wait(&other->stream, PGPU_NO_TIMEOUT));
        return stream_wait_after(stream, enqueue(copy, stream));
    }
    if (!overlaps && !has_gaps && copy_is_staged(&copy.to, &copy.from, size)) {
        TRY(stream_wait(&other->stream, PGPU_NO_TIMEOUT));
        TRY(stream_wait(stream, PGPU_NO_TIMEOUT));
        if (staging_copy(&copy.to, &copy.from, size))
            return PGPU_OK;
    }
    return copy_across(copy.to, copy.from, copy.width, copy.height, stream);
}

pgpu_status pgpu_buffer_copy_2d(const pgpu_rows *to, const pgpu_rows *from, uint64_t width,
                                uint64_t height, pgpu_stream *stream)
{
    REQUIRE(to);
    REQUIRE(from);
    const pgpu_buffer *buffer = to->buffer ? to->buffer : from->buffer;
    if (!buffer)
        return FAIL(PGPU_BAD_ARGUMENT, "neither side of the copy is a buffer");
    const bool across = from->buffer && from->buffer->device != buffer->device;
    const bool blocks = across || to->host || from->host;
    if (across && stream && stream->device == from->buffer->device)
        buffer = from->buffer;
    TRY(blocks ? stream_choose(buffer->device, &stream)
               : stream_choose_for_work(buffer->device, &stream));
    struct step copy = {.to = *to, .from = *from, .width = width, .height = height};
    TRY(error_explain(check_side(&copy.to, width, height), "the copy's destination"));
    TRY(error_explain(check_side(&copy.from, width, height), "the copy's source"));
    TRY(to->buffer ? buffer_check_writable(to->buffer) : PGPU_OK);
    if (width == 0 || height == 0)
        return PGPU_OK;
    if (across)
        return copy_between_devices(copy, stream);
    if (blocks && height == 1 && width < SMALLEST_STAGED_COPY &&
        stream->device->shortcut.native.pointer)
        return take_shortcut(&copy.to, &copy.from, width, stream);
    TRY(blocks ? stream_await_turn(stream) : PGPU_OK);
    const pgpu_status status = enqueue(copy, stream);
    return blocks ? stream_wait_after(stream, status) : status;
}

pgpu_status pgpu_buffer_upload(pgpu_buffer *buffer, uint64_t offset, const void *host,
                               uint64_t size, pgpu_stream *stream)
{
    REQUIRE(buffer);
    return pgpu_buffer_copy_2d(&(pgpu_rows){.buffer = buffer, .offset = offset},
                               &(pgpu_rows){.host = (void *)host}, size, 1, stream);
}

pgpu_status pgpu_buffer_download(pgpu_buffer *buffer, uint64_t offset, void *host, uint64_t size,
                                 pgpu_stream *stream)
{
    REQUIRE(buffer);
    return pgpu_buffer_copy_2d(&(pgpu_rows){.host = host},
                               &(pgpu_rows){.buffer = buffer, .offset = offset}, size, 1, stream);
}

pgpu_status pgpu_buffer_copy(pgpu_buffer *to, uint64_t to_offset, pgpu_buffer *from,
                             uint64_t from_offset, uint64_t size, pgpu_stream *stream)
{
    REQUIRE(to);
    REQUIRE(from);
    return pgpu_buffer_copy_2d(&(pgpu_rows){.buffer = to, .offset = to_offset},
                               &(pgpu_rows){.buffer = from, .offset = from_offset}, size, 1,
                               stream);
}

pgpu_status pgpu_buffer_fill(pgpu_buffer *buffer, uint64_t offset, uint64_t size,
                             const void *pattern, size_t pattern_size, pgpu_stream *stream)
{
    REQUIRE(buffer);
    REQUIRE(pattern);
    TRY(stream_choose_for_work(buffer->device, &stream));
    TRY(buffer_check_writable(buffer));
    TRY(buffer_check_range(buffer, offset, size));
    if (pattern_size == 0 || size % pattern_size != 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "a pattern of %zu bytes does not divide the %" PRIu64 " bytes to fill",
                    pattern_size, size);
    if (size == 0)
        return PGPU_OK;
    if (4 % pattern_size == 0 && (buffer->start + offset) % pattern_size == 0) {
        struct step fill = {.to = {.buffer = buffer, .offset = offset},
                            .width = size,
                            .pattern_size = pattern_size};
        memcpy(fill.pattern, pattern, pattern_size);
        return step_enqueue(&fill, stream);
    }

    /* A pattern that the driver cannot fill is uploaded once, and then doubled on the device. */
    TRY(pgpu_buffer_upload(buffer, offset, pattern, pattern_size, stream));
    for (uint64_t done = pattern_size; done < size; done *= 2)
        TRY(pgpu_buffer_copy(buffer, offset + done, buffer, offset,
                             done < size - done ? done : size - done, stream));
    return PGPU_OK;
}
