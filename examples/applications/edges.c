/* An image pipeline: three kernels for each frame, on two streams. */
#include "edges.h"

#include <string.h>

enum {
    LANES = 2,
    STAGES = 3
};

static const char *const kernels[] = {"blur", "gradient", "threshold", NULL};
/* What each stage reads, and then what the last one writes. */
static const pgpu_type types[STAGES + 1] = {PGPU_U8, PGPU_F32, PGPU_F32, PGPU_U8};

struct lane {
    pgpu_stream *stream;
    pgpu_host_buffer *pinned;
    pgpu_buffer *images[STAGES + 1];
    pgpu_launch *stages[STAGES];
};

static bool set_up(struct lane *lane, pgpu_device *device, pgpu_program *program, int width,
                   int height)
{
    const pgpu_launch_options geometry =
        PGPU_LAUNCH_OPTIONS(.size = {(uint64_t)width, (uint64_t)height}, .block = {16, 16});
    const uint64_t pixels = geometry.size[0] * geometry.size[1];
    bool failed = pgpu_stream_create(device, &lane->stream) ||
                  pgpu_host_buffer_create(device, pixels, &lane->pinned);
    for (size_t i = 0; !failed && i <= STAGES; i++)
        failed = pgpu_buffer_create(device, pixels * pgpu_type_size(types[i]), &lane->images[i]);
    for (size_t i = 0; !failed && i < STAGES; i++)
        failed = pgpu_launch_ready(
            program, kernels[i],
            PGPU_ARGUMENTS(pgpu_argument_buffer(lane->images[i + 1], types[i + 1]),
                           pgpu_argument_buffer(lane->images[i], types[i]),
                           pgpu_argument_i32(width), pgpu_argument_i32(height)),
            &geometry, &lane->stages[i]);
    return !failed;
}

static void tear_down(struct lane *lane)
{
    pgpu_stream_release(lane->stream);
    pgpu_host_buffer_release(lane->pinned);
    for (size_t i = 0; i <= STAGES; i++)
        pgpu_buffer_release(lane->images[i]);
    for (size_t i = 0; i < STAGES; i++)
        pgpu_launch_release(lane->stages[i]);
}

static bool start(struct lane *lane, const uint8_t *frame, size_t size)
{
    memcpy(pgpu_host_buffer_data(lane->pinned), frame, size);
    bool failed = pgpu_buffer_upload_async(lane->images[0], 0, lane->pinned, 0, size, lane->stream);
    for (size_t i = 0; !failed && i < STAGES; i++)
        failed = pgpu_launch_run(lane->stages[i], lane->stream);
    return !failed && !pgpu_buffer_download_async(lane->images[STAGES], 0, lane->pinned, 0, size,
                                                  lane->stream);
}

static bool finish(struct lane *lane, uint8_t *frame, size_t size)
{
    if (pgpu_stream_wait(lane->stream, PGPU_NO_TIMEOUT))
        return false;
    memcpy(frame, pgpu_host_buffer_data(lane->pinned), size);
    return true;
}

pgpu_status find_edges(pgpu_device *device, uint8_t *frames, size_t count, int width, int height)
{
    const size_t size = (size_t)width * (size_t)height;
    struct lane lanes[LANES] = {0};
    pgpu_program *program;
    bool fine = !pgpu_compile(
        device, &PGPU_COMPILE_OPTIONS(.source.path = "edges.pgpu", .kernels = kernels), &program);
    for (size_t i = 0; fine && i < LANES; i++)
        fine = set_up(&lanes[i], device, program, width, height);
    for (size_t i = 0; fine && i < count + LANES; i++)
        fine = (i < LANES || finish(&lanes[i % LANES], frames + (i - LANES) * size, size)) &&
               (i >= count || start(&lanes[i % LANES], frames + i * size, size));
    for (size_t i = 0; i < LANES; i++)
        tear_down(&lanes[i]);
    pgpu_program_release(program);
    return fine ? PGPU_OK : pgpu_last_error()->status;
}
