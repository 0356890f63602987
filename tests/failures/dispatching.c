/* The scenarios of dispatchers. */
#include "world.h"

pgpu_status dispatch(struct world *world)
{
    const pgpu_launch_options geometry = PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {4});
    const pgpu_array texels = pgpu_array_2d(values, PGPU_F32, 2, 2);
    const pgpu_specialisation *it;
    pgpu_argument arguments[] = {pgpu_argument_out(world->out, PGPU_F32, 4),
                                 pgpu_argument_in(values, PGPU_F32, 4), pgpu_argument_f32(8)};
    STEP(pgpu_dispatcher_create(
        world->device,
        &PGPU_DISPATCHER_OPTIONS(.compile = &build, .names = PGPU_LIST("T out", "T", "U")),
        &world->dispatchers[0]));
    STEP(pgpu_dispatcher_specialise(world->dispatchers[0], arguments, 3, &world->dispatchers[1]));
    STEP(pgpu_dispatcher_resolve(world->dispatchers[1], arguments, 3, &it));
    STEP(pgpu_copy_constant_memory(it->program, "gains", values, sizeof values, NULL));
    STEP(pgpu_copy_texture_memory(it->program, "image", &texels, NULL, NULL));
    STEP(pgpu_dispatcher_call(world->dispatchers[0], arguments, 3, &geometry, NULL));

    STEP(pgpu_buffer_create(world->device, sizeof values, &world->buffers[0]));
    STEP(pgpu_buffer_upload(world->buffers[0], 0, world->out, sizeof values, NULL));
    arguments[0] = arguments[1] = pgpu_argument_buffer(world->buffers[0], PGPU_F32);
    for (int32_t factor = 1; factor <= 2; factor++) {
        arguments[2] = pgpu_argument_i32(factor);
        STEP(pgpu_dispatcher_call(world->dispatchers[1], arguments, 3, &geometry, NULL));
    }
    STEP(pgpu_buffer_download(world->buffers[0], 0, world->out, sizeof values, NULL));
    assert_memory_equal(world->out, ((float[]){26, 52, 78, 104}), sizeof values);
    return PGPU_OK;
}

pgpu_status list_signatures(struct world *world)
{
    const pgpu_signature signature = {.text = "(f4[::1], f4[::1], f4)"};
    const pgpu_specialisation *it;
    STEP(pgpu_dispatcher_create(
        world->device,
        &PGPU_DISPATCHER_OPTIONS(.compile = &build, .signatures = &signature, .signature_count = 1),
        &world->dispatchers[0]));
    STEP(pgpu_dispatcher_find(world->dispatchers[0], &signature, &it));
    assert_int_equal(it->signature.count, 3);
    return PGPU_OK;
}

pgpu_status set_for_all(struct world *world)
{
    const pgpu_launch_options geometry = PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {4});
    const pgpu_array texels = pgpu_array_2d(values, PGPU_F32, 2, 2);
    const pgpu_array all = pgpu_array_1d(values, PGPU_F32, 4);
    const pgpu_array first = pgpu_array_1d(values + 3, PGPU_F32, 1);
    const pgpu_compile_options typed =
        PGPU_COMPILE_OPTIONS(.source = build.source, .kernels = build.kernels,
                             .constants = PGPU_LIST("gains"));
    pgpu_argument arguments[] = {pgpu_argument_out(world->out, PGPU_F32, 4),
                                 pgpu_argument_in(values, PGPU_F32, 4), pgpu_argument_f32(0)};
    pgpu_dispatcher **it = world->dispatchers;
    STEP(pgpu_dispatcher_create(world->device, &PGPU_DISPATCHER_OPTIONS(.compile = &typed), it));
    STEP(pgpu_texture_create(world->device, &texels, NULL, NULL, &world->texture));
    STEP(pgpu_dispatcher_bind_texture(*it, "image", world->texture, NULL));
    STEP(pgpu_dispatcher_set_constant(*it, "gains", &all, NULL));
    STEP(pgpu_dispatcher_call(*it, arguments, 3, &geometry, NULL));
    STEP(pgpu_dispatcher_set_constant(*it, "gains", &first, NULL));
    arguments[1].array = texels;
    STEP(pgpu_dispatcher_call(*it, arguments, 3, &geometry, NULL));
    assert_memory_equal(world->out, ((float[]){5, 4, 6, 8}), sizeof values);
    return PGPU_OK;
}
