/* The scenarios of memory and launches, the list of all scenarios, and running one. */
#include <string.h>

#include "base/dlpack.h"
#include "world.h"

const float values[4] = {1, 2, 3, 4};

/* out = in * factor + gains + image */
static void combine(const pgpu_mock_launch *run, void *mock)
{
    const float *gains = pgpu_mock_variable(mock, "gains");
    const float *image = pgpu_mock_variable(mock, "image");
    for (size_t i = 0; i < 4; i++)
        ((float *)run->arguments[0])[i] =
            ((float *)run->arguments[1])[i] * *(float *)run->arguments[2] + gains[i] + image[i];
}

static const char *const kernel_names[] = {"k", NULL};
static const char *const defines[] = {"N=4", NULL};
static const char *const folders[] = {"tests", NULL};
static const pgpu_header header = {"h.h", ""};
const pgpu_compile_options build = {
    .struct_size = sizeof build,
    .source = {.path = "k.pgpu",
               .text = "PGPU_CONSTANT(float, gains, 4); PGPU_TEXTURE_2D(image);\n"
                       "PGPU_KERNEL void k(PGPU_GLOBAL float *out, PGPU_GLOBAL float *in, float f\n"
                       "PGPU_USES_CONSTANT(gains) PGPU_USES_TEXTURE_2D(image) PGPU_USES_SHARED){}"},
    .kernels = kernel_names,
    .defines = defines,
    .include_folders = folders,
    .headers = &header,
    .header_count = 1};

/* The other options of `build` are swept by the scenarios that are about compiling. */
pgpu_status make_kernel(struct world *world)
{
    const pgpu_array texels = pgpu_array_2d(values, PGPU_F32, 2, 2);
    const pgpu_compile_options plain =
        PGPU_COMPILE_OPTIONS(.source = build.source, .kernels = kernel_names);
    STEP(pgpu_compile(world->device, &plain, &world->program));
    STEP(pgpu_program_get_kernel(world->program, "k", &world->kernel));
    STEP(pgpu_copy_constant_memory(world->program, "gains", values, sizeof values, NULL));
    return pgpu_copy_texture_memory(world->program, "image", &texels, NULL, NULL);
}

static pgpu_status copy(struct world *world)
{
    pgpu_buffer **buffers = world->buffers;
    STEP(pgpu_buffer_create(world->device, 48, &buffers[0]));
    STEP(pgpu_buffer_create(world->device, 48, &buffers[1]));
    STEP(pgpu_buffer_view(buffers[1], 16, 16, &buffers[2]));
    for (size_t pattern = 1; pattern <= 4; pattern++)
        STEP(pgpu_buffer_fill(buffers[1], 0, 48, values, pattern, NULL));
    STEP(pgpu_buffer_upload(buffers[0], 0, values, sizeof values, NULL));
    STEP(pgpu_buffer_copy(buffers[1], 0, buffers[0], 0, sizeof values, NULL));
    STEP(pgpu_buffer_download(buffers[1], 0, world->out, sizeof values, NULL));
    assert_memory_equal(world->out, values, sizeof values);

    const pgpu_rows host = {.host = world->out};
    const pgpu_rows spread = {.buffer = buffers[0], .pitch = 24};
    const pgpu_rows view = {.buffer = buffers[2]};
    STEP(pgpu_buffer_copy_2d(&spread, &host, 8, 2, NULL));
    STEP(pgpu_buffer_copy_2d(&view, &spread, 8, 2, NULL));
    memset(world->out, 0, sizeof world->out);
    STEP(pgpu_buffer_copy_2d(&host, &view, 8, 2, NULL));
    assert_memory_equal(world->out, values, sizeof values);
    return PGPU_OK;
}

static pgpu_status enqueue_unnamed(struct world *world)
{
    const pgpu_source source = {.path = "k.pgpu",
                                .text = "PGPU_KERNEL void k(PGPU_GLOBAL int *out) {}"};
    pgpu_mock_define_kernel(world->mock,
                            &PGPU_MOCK_KERNEL(.name = "k", .parameters = "__global int *out"));
    STEP(pgpu_compile_kernel(world->device, &PGPU_COMPILE_OPTIONS(.source = source),
                             &world->kernel));
    STEP(pgpu_buffer_create(world->device, 4, &world->buffers[0]));
    return pgpu_kernel_enqueue(world->kernel,
                               PGPU_ARGUMENTS(pgpu_argument_buffer(world->buffers[0], PGPU_I32)),
                               &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), NULL);
}

static pgpu_status run_once(struct world *world)
{
    pgpu_array texels = pgpu_array_2d(NULL, PGPU_F32, 2, 2);
    STEP(make_kernel(world));
    STEP(pgpu_buffer_create(world->device, 4096, &world->buffers[0]));
    STEP(pgpu_buffer_view(world->buffers[0], 1024, sizeof values, &world->buffers[1]));
    STEP(pgpu_buffer_upload(world->buffers[1], 0, values, sizeof values, NULL));
    texels.buffer = world->buffers[1];
    STEP(pgpu_texture_create(world->device, &texels, NULL, NULL, &world->texture));
    STEP(pgpu_texture_write(world->texture, &texels, NULL));
    STEP(pgpu_program_bind_texture(world->program, "image", world->texture, NULL));
    const pgpu_argument arguments[] = {pgpu_argument_out(world->out, PGPU_F32, 4),
                                       pgpu_argument_buffer(world->buffers[1], PGPU_F32),
                                       pgpu_argument_f32(8)};
    STEP(pgpu_kernel_run(world->kernel, arguments, 3,
                         &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {4})));
    assert_memory_equal(world->out, ((float[]){10, 20, 30, 40}), sizeof values);
    return PGPU_OK;
}

pgpu_status make_launch(struct world *world)
{
    const pgpu_argument arguments[] = {pgpu_argument_inout(world->out, PGPU_F32, 4),
                                       pgpu_argument_in(values, PGPU_F32, 4), pgpu_argument_f32(0)};
    const pgpu_device_info *info = pgpu_device_get_info(world->device);
    STEP(make_kernel(world));
    STEP(pgpu_ready_argument_list(world->device, arguments, 3, &world->list));
    return pgpu_launch_create(
        world->kernel, world->list,
        &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {4},
                             .shared_bytes = (uint64_t)info->max_shared_bytes),
        &world->launch);
}

static pgpu_status run_on_a_stream(struct world *world)
{
    const pgpu_argument factor = pgpu_argument_f32(8);
    const pgpu_argument input = pgpu_argument_in(values, PGPU_F32, 4);
    double milliseconds;
    bool reached;
    STEP(make_launch(world));
    STEP(pgpu_stream_create(world->device, &world->stream));
    STEP(pgpu_event_create(world->device, &world->start));
    STEP(pgpu_event_create(world->device, &world->stop));
    STEP(pgpu_argument_list_replace(world->list, 2, &factor, NULL));
    STEP(pgpu_argument_list_replace(world->list, 1, &input, NULL));
    STEP(pgpu_argument_list_get_buffer(world->list, 0, &world->buffers[0]));
    STEP(pgpu_event_record(world->start, NULL));
    STEP(pgpu_stream_follow(world->stream, world->start));
    STEP(pgpu_launch_run(world->launch, world->stream));
    STEP(pgpu_event_record(world->stop, world->stream));
    STEP(pgpu_event_query(world->stop, &reached));
    STEP(pgpu_event_wait(world->stop, 60));
    STEP(pgpu_event_elapsed(world->start, world->stop, &milliseconds));
    assert_true(milliseconds == 1);
    STEP(pgpu_argument_list_download(world->list, world->stream));
    assert_memory_equal(world->out, ((float[]){10, 20, 30, 40}), sizeof values);
    STEP(pgpu_argument_list_restore(world->list, world->stream));
    STEP(pgpu_stream_wait(world->stream, 60));
    return pgpu_device_wait(world->device, PGPU_NO_TIMEOUT);
}

static pgpu_status run_launch(void *launch, pgpu_stream *stream)
{
    return pgpu_launch_run(launch, stream);
}

static pgpu_status benchmark(struct world *world)
{
    const pgpu_benchmark_options options = PGPU_BENCHMARK_OPTIONS(.iterations = 2, .warm_up = 1);
    STEP(make_launch(world));
    STEP(pgpu_benchmark(world->launch, &options, &world->timings[0]));
    STEP(pgpu_benchmark_pipeline(world->device, run_launch, world->launch, &options,
                                 &world->timings[1]));
    assert_true(world->timings[0]->mean_ms == 1 && world->timings[1]->mean_ms == 1);
    return PGPU_OK;
}

static pgpu_status share(struct world *world)
{
    const pgpu_device_options options =
        PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(world->mock),
                            .flags = PGPU_DEVICE_POOL | PGPU_DEVICE_STAGING);
    const bool opencl = strcmp(pgpu_device_get_info(world->device)->backend, "opencl") == 0;
    pgpu_array array = pgpu_array_1d(NULL, PGPU_F32, 4);
    pgpu_cuda_array described = PGPU_CUDA_ARRAY();
    struct DLManagedTensorVersioned *managed;
    void *native;
    STEP(pgpu_device_get_native(world->device, &native, NULL));
    STEP(opencl ? pgpu_device_adopt("opencl", native, NULL, &options, &world->second)
                : pgpu_device_open("auto", &options, &world->second));
    STEP(pgpu_stream_get_native(world->device, NULL, &native));
    STEP(pgpu_stream_adopt(world->second, native, &world->stream));
    for (size_t round = 0; round < 2; round++) {
        pgpu_buffer_release(world->buffers[0]);
        STEP(pgpu_buffer_create(world->second, sizeof values, &world->buffers[0]));
    }
    STEP(pgpu_buffer_create(world->device, sizeof values, &world->buffers[1]));
    STEP(pgpu_buffer_upload(world->buffers[0], 0, values, sizeof values, world->stream));
    STEP(pgpu_buffer_copy(world->buffers[1], 0, world->buffers[0], 0, sizeof values, NULL));

    array.buffer = world->buffers[1];
    STEP(pgpu_tensor_create(&array, &world->tensors[0]));
    STEP(pgpu_tensor_export(world->tensors[0], &managed));
    const pgpu_status status = pgpu_tensor_import(world->second, managed, &world->tensors[1]);
    if (status != PGPU_OK)
        ((struct dl_versioned *)managed)->deleter((void *)managed);
    STEP(status);
    if (!opencl) {
        STEP(pgpu_tensor_export_cuda_array(world->tensors[0], NULL, &described));
        STEP(pgpu_tensor_import_cuda_array(world->second, &described, NULL, &world->tensors[2]));
    }
    array = pgpu_array_1d(world->out, PGPU_F32, 4);
    STEP(pgpu_array_copy(&array, pgpu_tensor_array(world->tensors[1]), NULL));
    assert_memory_equal(world->out, values, sizeof values);
    return pgpu_device_trim(world->second);
}

static pgpu_status record(struct world *world)
{
    STEP(make_launch(world));
    STEP(pgpu_sequence_record(world->device, run_launch, world->launch, &world->sequence));
    STEP(pgpu_sequence_run(world->sequence, NULL));
    STEP(pgpu_argument_list_get_buffer(world->list, 0, &world->buffers[0]));
    STEP(pgpu_host_buffer_create(world->device, sizeof values, &world->pinned));
    STEP(pgpu_buffer_download_async(world->buffers[0], 0, world->pinned, 0, sizeof values, NULL));
    STEP(pgpu_device_wait(world->device, PGPU_NO_TIMEOUT));
    assert_memory_equal(pgpu_host_buffer_data(world->pinned), ((float[]){2, 4, 6, 8}),
                        sizeof values);
    return PGPU_OK;
}

static pgpu_status time_closely(struct world *world)
{
    const pgpu_argument arguments[] = {pgpu_argument_inout(world->out, PGPU_F32, 4),
                                       pgpu_argument_in(values, PGPU_F32, 4), pgpu_argument_f32(0)};
    STEP(make_kernel(world));
    STEP(pgpu_launch_ready(world->program, "k", arguments, 3,
                           &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {4}), &world->launch));
    STEP(pgpu_benchmark(
        world->launch,
        &PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_GATE | PGPU_BENCHMARK_SENSORS,
                                .iterations = 1, .warm_up = 1,
                                .restore = pgpu_launch_get_list(world->launch)),
        &world->timings[0]));
    assert_int_equal(world->timings[0]->sample_count, 1);
    return PGPU_OK;
}

static pgpu_status borrow(struct world *world)
{
    pgpu_buffer **buffers = world->buffers;
    pgpu_array array = pgpu_array_1d(NULL, PGPU_F32, 4);
    struct DLManagedTensor *managed;
    pgpu_argument argument;
    void *native;
    STEP(pgpu_host_buffer_create(world->device, sizeof values, &world->pinned));
    memcpy(pgpu_host_buffer_data(world->pinned), values, sizeof values);
    STEP(pgpu_buffer_create(world->device, sizeof values, &buffers[2]));
    STEP(pgpu_buffer_upload_async(buffers[2], 0, world->pinned, 0, sizeof values, NULL));
    STEP(pgpu_event_create(world->device, &world->stop));
    STEP(pgpu_event_get_native(world->stop, &native));
    STEP(pgpu_buffer_get_native(buffers[2], &native, NULL));
    STEP(pgpu_buffer_adopt(world->device, native, sizeof values, &buffers[1]));
    STEP(pgpu_buffer_view_elements(buffers[1], sizeof(float), 0, PGPU_REST, &buffers[0]));
    array.buffer = buffers[0];
    STEP(pgpu_tensor_create(&array, &world->tensors[0]));
    STEP(pgpu_tensor_export_legacy(world->tensors[0], &managed));
    const pgpu_status status =
        pgpu_tensor_import_legacy(world->device, managed, &world->tensors[1]);
    if (status != PGPU_OK)
        ((struct dl_legacy *)managed)->deleter((void *)managed);
    STEP(status);
    STEP(pgpu_tensor_as_argument(world->tensors[1], PGPU_ARGUMENT_IN, &argument));
    STEP(pgpu_buffer_download(argument.array.buffer, 0, world->out, sizeof values, NULL));
    assert_memory_equal(world->out, values, sizeof values);
    return PGPU_OK;
}

static pgpu_status restore(struct world *world)
{
    const pgpu_benchmark_options options =
        PGPU_BENCHMARK_OPTIONS(.flags = PGPU_BENCHMARK_RESTORE, .iterations = 1, .warm_up = 1);
    const pgpu_argument both = pgpu_argument_inout(world->out, PGPU_F32, 4);
    STEP(make_kernel(world));
    STEP(pgpu_launch_ready(world->program, "k", PGPU_ARGUMENTS(both, both, pgpu_argument_f32(1)),
                           &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {4}), &world->launch));
    STEP(pgpu_argument_list_replace(pgpu_launch_get_list(world->launch), 1, &both, NULL));
    STEP(pgpu_benchmark(world->launch, &options, &world->timings[0]));
    STEP(pgpu_benchmark_pipeline(world->device, run_launch, world->launch, &options,
                                 &world->timings[1]));
    STEP(pgpu_argument_list_download(pgpu_launch_get_list(world->launch), NULL));
    assert_memory_equal(world->out, ((float[]){2, 4, 6, 8}), sizeof values);
    return PGPU_OK;
}

const struct scenario scenarios[SCENARIO_COUNT] = {
    {"share", .steps = share},
    {"record", .steps = record},
    {"pack", .steps = pack},
    {"cache", .steps = miss_and_hit, .caches = true},
    {"dispatch", .steps = dispatch},
    {"inquire", .steps = inquire},
    {"copy", .steps = copy},
    {"run once", .steps = run_once},
    {"enqueue a kernel that was not named", .steps = enqueue_unnamed},
    {"run on a stream", .steps = run_on_a_stream},
    {"benchmark", .steps = benchmark},
    {"time closely", .steps = time_closely},
    {"borrow", .steps = borrow},
    {"use files", .steps = use_files},
    {"list signatures", .steps = list_signatures},
    {"restore", .steps = restore},
    {"set for all", .steps = set_for_all},
    {"pin headers", .steps = pin_headers},
    {"link", .steps = link_sources},
    {"load code", .steps = load_code},
    {"reach", .steps = reach},
    {"write textures", .steps = write_textures},
    {"branch and replace", .steps = branch_and_replace},
    {"carve", .steps = carve},
    {"load SPIR-V", .steps = load_spirv, .needs_spirv = true},
};

pgpu_status run_scenario(pgpu_mock *mock, void *user)
{
    struct world world = {.mock = mock};
    pgpu_mock_define_kernel(
        mock, &PGPU_MOCK_KERNEL(.name = "k", .body = combine, .user = mock,
                                .parameters = "__global float *out, __global float *in, float f"));
    pgpu_status status = pgpu_device_open(
        "auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &world.device);
    if (status == PGPU_OK)
        status = ((const struct scenario *)user)->steps(&world);

    /* What the second device has adopted must outlive it. */
    pgpu_stream_release(world.stream);
    for (size_t i = COUNT(world.tensors); i-- > 0;)
        pgpu_tensor_release(world.tensors[i]);
    pgpu_buffer_release(world.buffers[0]);
    pgpu_device_release(world.second);

    pgpu_device_release(world.device);
    pgpu_host_buffer_release(world.pinned);
    pgpu_sequence_release(world.sequence);
    pgpu_backend_info_release(world.backend);
    pgpu_artifact_release(world.artifact);
    pgpu_program_release(world.program);
    pgpu_kernel_release(world.kernel);
    pgpu_argument_list_release(world.list);
    pgpu_launch_release(world.launch);
    for (size_t i = 1; i < COUNT(world.buffers); i++)
        pgpu_buffer_release(world.buffers[i]);
    pgpu_texture_release(world.texture);
    pgpu_event_release(world.start);
    pgpu_event_release(world.stop);
    for (size_t i = 0; i < 2; i++) {
        pgpu_timing_release(world.timings[i]);
        pgpu_bundle_release(world.bundles[i]);
        pgpu_dispatcher_release(world.dispatchers[i]);
    }
    if (status != PGPU_OK) {
        assert_int_equal(pgpu_last_error()->status, status);
        assert_string_not_equal(pgpu_last_error()->message, "");
    }
    return status;
}
