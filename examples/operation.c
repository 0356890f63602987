/* A custom operation: one that makes an array and fills it with x[i] = -i, for any type, on any
 * backend. CUDA has a source of its own; the others take the portable one. */
#include <polygpu/polygpu.h>
#include <stdio.h>

static const pgpu_source portable = {
    .path = "negated.pgpu",
    .text = "PGPU_KERNEL void negated(PGPU_GLOBAL T *x, int count)\n"
            "{ int i = pgpu_global_index(0); if (i < count) x[i] = -i; }"};
static const pgpu_source tuned = {
    .path = "negated.cu",
    .text = "__global__ void __launch_bounds__(32) negated(T *__restrict__ x, int count)\n"
            "{ int i = blockIdx.x * 32 + threadIdx.x; if (i < count) x[i] = -i; }"};

enum {
    DEPTH = 3,
    HEIGHT = 4,
    WIDTH = 5,
    COUNT = DEPTH * HEIGHT * WIDTH
};

/* The caller releases output->buffer. */
static pgpu_status negated(pgpu_device *device, pgpu_dispatcher *operation, pgpu_type type,
                           pgpu_array *output)
{
    *output = pgpu_array_3d(NULL, type, DEPTH, HEIGHT, WIDTH);
    const pgpu_status status =
        pgpu_buffer_create(device, COUNT * pgpu_type_size(type), &output->buffer);
    const pgpu_argument arguments[] = {{.kind = PGPU_ARGUMENT_BUFFER, .array = *output},
                                       pgpu_argument_i32(COUNT)};
    const pgpu_launch_options geometry = PGPU_LAUNCH_OPTIONS(.size = {COUNT}, .block = {32});
    return status ? status : pgpu_dispatcher_call(operation, arguments, 2, &geometry, NULL);
}

int main(void)
{
    const pgpu_compile_options compile =
        PGPU_COMPILE_OPTIONS(.source = portable, .kernels = PGPU_LIST("negated"),
                             .alternatives = &tuned, .alternative_count = 1);
    const pgpu_dispatcher_options options =
        PGPU_DISPATCHER_OPTIONS(.compile = &compile, .names = PGPU_LIST("T", ""));
    pgpu_device *device = NULL;
    pgpu_dispatcher *operation = NULL;
    pgpu_array arrays[2] = {0};
    float reals[COUNT];
    int32_t integers[COUNT];

    bool failed = pgpu_device_open("auto", NULL, &device) ||
                  pgpu_dispatcher_create(device, &options, &operation) ||
                  negated(device, operation, PGPU_F32, &arrays[0]) ||
                  negated(device, operation, PGPU_I32, &arrays[1]) ||
                  pgpu_buffer_download(arrays[0].buffer, 0, reals, sizeof reals, NULL) ||
                  pgpu_buffer_download(arrays[1].buffer, 0, integers, sizeof integers, NULL);
    if (failed)
        fprintf(stderr, "%s\n", pgpu_last_error()->message);
    for (int i = 0; !failed && i < COUNT; i++)
        failed = reals[i] != (float)-i || integers[i] != -i;
    for (size_t i = 0; !failed && i < pgpu_dispatcher_count(operation); i++)
        printf("right for %s\n", pgpu_dispatcher_get(operation, i)->signature.text);

    pgpu_buffer_release(arrays[0].buffer);
    pgpu_buffer_release(arrays[1].buffer);
    pgpu_dispatcher_release(operation);
    pgpu_device_release(device);
    return failed;
}
