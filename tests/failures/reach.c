/* The scenarios of what only some devices have, or have in different ways. */
#include "world.h"

static void do_nothing(void *user)
{
    (void)user;
}

pgpu_status reach(struct world *world)
{
    const uint64_t features = pgpu_device_get_info(world->device)->features;
    void *native;
    int64_t count;
    STEP(pgpu_compile_kernel(world->device, &build, &world->kernel));
    STEP(pgpu_kernel_get_native(world->kernel, &native));
    STEP(pgpu_kernel_suggest_block(world->kernel, 0, &(uint64_t){0}));
    STEP(pgpu_device_free_bytes(world->device, &count));
    STEP(pgpu_stream_create_with_priority(world->device, !!(features & PGPU_FEATURE_PRIORITIES),
                                          &world->stream));
    STEP(pgpu_stream_call(world->stream, do_nothing, NULL));
    if (!(features & PGPU_FEATURE_MANAGED))
        return PGPU_OK;
    STEP(pgpu_buffer_create_managed(world->device, sizeof values, &world->buffers[1], &native));
    const pgpu_array texels = {
        .host = (void *)values, .type = PGPU_F32, .dimensions = 2, .shape = {2, 2}};
    STEP(pgpu_copy_texture_memory(pgpu_kernel_get_program(world->kernel), "image", &texels, NULL,
                                  NULL));
    const pgpu_argument array = pgpu_argument_buffer(world->buffers[1], PGPU_F32);
    STEP(pgpu_kernel_enqueue(
        world->kernel, PGPU_ARGUMENTS(array, array, pgpu_argument_f32(2)),
        &PGPU_LAUNCH_OPTIONS(.grid = {16}, .block = {1}, .flags = PGPU_LAUNCH_COOPERATIVE,
                             .cluster = {features & PGPU_FEATURE_CLUSTERS ? 16 : 0}),
        world->stream));
    return pgpu_program_read_variable(pgpu_kernel_get_program(world->kernel), "gains", world->out,
                                      4, NULL);
}

pgpu_status write_textures(struct world *world)
{
    const uint64_t features = pgpu_device_get_info(world->device)->features;
    pgpu_array texels = pgpu_array_2d(NULL, PGPU_F32, 2, 2);
    STEP(pgpu_texture_create(world->device, &texels,
                             &PGPU_TEXTURE_OPTIONS(.flags = PGPU_TEXTURE_WRITABLE), NULL,
                             &world->texture));
    texels.host = world->out;
    world->out[3] = 1;
    STEP(pgpu_texture_read(world->texture, &texels, NULL));
    assert_true(world->out[3] == 0);
    if (!(features & PGPU_FEATURE_TEXTURES))
        return PGPU_OK;
    pgpu_texture_release(world->texture);
    world->texture = NULL;
    STEP(pgpu_buffer_create(world->device, 1024, &world->buffers[1]));
    texels = (pgpu_array){.buffer = world->buffers[1],
                          .offset = 512,
                          .type = PGPU_F32,
                          .dimensions = 1,
                          .shape = {4}};
    STEP(pgpu_texture_create(world->device, &texels,
                             &PGPU_TEXTURE_OPTIONS(.flags = PGPU_TEXTURE_IN_PLACE), NULL,
                             &world->texture));
    return pgpu_ready_argument_list(
        world->device,
        PGPU_ARGUMENTS(features & PGPU_FEATURE_TENSOR_MAPS
                           ? pgpu_argument_tensor_map(&texels, (uint32_t[]){4}, 0)
                           : pgpu_argument_texture(world->texture)),
        &world->list);
}

static pgpu_status run_on_a_branch(void *user, pgpu_stream *stream)
{
    const struct world *world = user;
    STEP(pgpu_event_record(world->start, stream));
    STEP(pgpu_stream_follow(world->stream, world->start));
    return pgpu_launch_run(world->launch, world->stream);
}

pgpu_status branch_and_replace(struct world *world)
{
    STEP(make_launch(world));
    STEP(pgpu_stream_create(world->device, &world->stream));
    STEP(pgpu_event_create(world->device, &world->start));
    STEP(pgpu_sequence_record(world->device, run_on_a_branch, world, &world->sequence));
    for (int factor = 1; factor <= 2; factor++)
        STEP(pgpu_sequence_replace(world->sequence, 0, 2,
                                   (pgpu_argument[]){pgpu_argument_f32((float)factor)}));
    STEP(pgpu_sequence_run(world->sequence, NULL));
    STEP(pgpu_argument_list_download(world->list, NULL));
    assert_memory_equal(world->out, ((float[]){4, 8, 12, 16}), sizeof world->out);
    return PGPU_OK;
}

pgpu_status carve(struct world *world)
{
    STEP(make_kernel(world));
    STEP(pgpu_buffer_create(world->device, sizeof(float) + sizeof values, &world->buffers[1]));
    STEP(pgpu_buffer_view(world->buffers[1], sizeof(float), PGPU_REST, &world->buffers[2]));
    STEP(pgpu_buffer_upload(world->buffers[2], 0, values, sizeof values, NULL));
    STEP(pgpu_kernel_run(world->kernel,
                         PGPU_ARGUMENTS(pgpu_argument_out(world->out, PGPU_F32, 4),
                                        pgpu_argument_buffer(world->buffers[2], PGPU_F32),
                                        pgpu_argument_f32(1)),
                         &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {4})));
    assert_memory_equal(world->out, ((float[]){3, 6, 9, 12}), sizeof world->out);
    return PGPU_OK;
}
