/* The scenario of OpenCL's SPIR-V. */
#include "spirv_files.h"
#include "world.h"

pgpu_status load_spirv(struct world *world)
{
    const struct module plain = make_plain_module(false);
    const struct module cuda = make_cuda_module();
    pgpu_program *first;
    STEP(pgpu_program_load(world->device, MODULE_BYTES(plain), &first));
    pgpu_program_release(first);

    /* The mock's own `k` has other parameters. */
    pgpu_mock_define_kernel(world->mock, &PGPU_MOCK_KERNEL(.name = "k"));
    STEP(pgpu_program_load(world->device, MODULE_BYTES(cuda), &world->program));
    STEP(pgpu_copy_constant_memory(world->program, "filter::gains", values, sizeof values, NULL));
    STEP(pgpu_program_get_kernel(world->program, "k", &world->kernel));
    STEP(pgpu_kernel_run(
        world->kernel, PGPU_ARGUMENTS(pgpu_argument_in(values, PGPU_F32, 4), pgpu_argument_i32(4)),
        &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {4})));
    STEP(pgpu_program_read_variable(world->program, "filter::gains", world->out, sizeof values,
                                    NULL));
    assert_memory_equal(world->out, values, sizeof values);
    return PGPU_OK;
}
