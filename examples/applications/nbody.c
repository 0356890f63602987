/* An n-body simulation. One step is recorded as a sequence, and then run again and again. */
#include "nbody.h"

struct step {
    pgpu_launch *drift, *kick;
};

static pgpu_status enqueue(void *user, pgpu_stream *stream)
{
    const struct step *step = user;
    const bool failed = pgpu_launch_run(step->drift, stream) ||
                        pgpu_launch_run(step->kick, stream) || pgpu_launch_run(step->drift, stream);
    return failed ? pgpu_last_error()->status : PGPU_OK;
}

pgpu_status advance(pgpu_device *device, float (*bodies)[4], float (*velocities)[4], int count,
                    float step_time, int steps)
{
    const pgpu_compile_options compile =
        PGPU_COMPILE_OPTIONS(.source.path = "nbody.pgpu", .kernels = PGPU_LIST("kick", "drift"),
                             .defines = PGPU_LIST("BLOCK=64"));
    const pgpu_launch_options geometry =
        PGPU_LAUNCH_OPTIONS(.size = {(uint64_t)count}, .block = {64});
    const uint64_t size = (uint64_t)count * sizeof *bodies;
    pgpu_program *program = NULL;
    pgpu_buffer *x = NULL;
    pgpu_buffer *v = NULL;
    pgpu_sequence *sequence = NULL;
    struct step step = {0};

    bool failed =
        pgpu_compile(device, &compile, &program) || pgpu_buffer_create(device, size, &x) ||
        pgpu_buffer_create(device, size, &v) || pgpu_buffer_upload(x, 0, bodies, size, NULL) ||
        pgpu_buffer_upload(v, 0, velocities, size, NULL) ||
        pgpu_launch_ready(
            program, "drift",
            PGPU_ARGUMENTS(pgpu_argument_buffer(x, PGPU_F32), pgpu_argument_buffer(v, PGPU_F32),
                           pgpu_argument_i32(count), pgpu_argument_f32(step_time / 2)),
            &geometry, &step.drift) ||
        pgpu_launch_ready(program, "kick",
                          PGPU_ARGUMENTS(pgpu_argument_buffer(v, PGPU_F32),
                                         pgpu_argument_buffer(x, PGPU_F32),
                                         pgpu_argument_i32(count), pgpu_argument_f32(step_time)),
                          &geometry, &step.kick) ||
        pgpu_sequence_record(device, enqueue, &step, &sequence);
    for (int i = 0; !failed && i < steps; i++)
        failed = pgpu_sequence_run(sequence, NULL);
    failed = failed || pgpu_buffer_download(x, 0, bodies, size, NULL) ||
             pgpu_buffer_download(v, 0, velocities, size, NULL);

    pgpu_sequence_release(sequence);
    pgpu_launch_release(step.drift);
    pgpu_launch_release(step.kick);
    pgpu_buffer_release(x);
    pgpu_buffer_release(v);
    pgpu_program_release(program);
    return failed ? pgpu_last_error()->status : PGPU_OK;
}
