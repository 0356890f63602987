/* Launches: binding the arguments and enqueueing the kernel. */
#include <stdlib.h>
#include <string.h>

#include "launch/launches.h"

/* Keeps rare paths out of line. A driver call evicts most of this library from the CPU's cache, so
 * a run should touch little code. */
#define COLD __attribute__((cold, noinline))
/* The value of launch->noted_at while a thread is updating it. */
#define NOTING UINT64_MAX

static void release_bindings(pgpu_launch *launch)
{
    for (size_t i = 0; i < launch->count; i++) {
        binding_release(launch->bindings[i]);
        launch->bindings[i] = NULL;
    }
}

/* The list's and the program's versions only rise, so their sum changes whenever either does. */
static uint_fast64_t current_version(const pgpu_launch *launch)
{
    return launch->list->version + launch->kernel->program->version;
}

static inline pgpu_status bind_natively(pgpu_launch *launch)
{
    TRY(launch->kernel->program->recipe.size > 0 ? offsets_prepare(launch) : PGPU_OK);
    return BACKEND_TRY(launch->device, launch_bind, launch);
}

static pgpu_status rebind(pgpu_launch *launch)
{
    pgpu_program *program = launch->kernel->program;
    launch->version = 0;
    launch->noted_at = 0;
    release_bindings(launch);

    os_lock(&program->mutex);
    os_lock(&launch->list->mutex);
    uint_fast64_t version = current_version(launch);
    pgpu_status status = twins_join(launch->list);
    if (status == PGPU_OK)
        status = match_arguments(launch);
    for (size_t i = 0; i < launch->count; i++)
        if (launch->bindings[i])
            retain(&launch->bindings[i]->references);
    os_unlock(&launch->list->mutex);
    os_unlock(&program->mutex);

    TRY(status);
    TRY(launch->depends_on_contents ? contents_check_launch(launch) : PGPU_OK);
    TRY(geometry_check(launch));
    TRY(tensor_maps_place(launch));
    TRY(bind_natively(launch));
    launch->version = version;
    return PGPU_OK;
}

static pgpu_status name_kernel(pgpu_status status, const pgpu_kernel *kernel)
{
    return status == PGPU_OK ? status
                             : error_explain(status, "kernel '%s'", kernel->compiled->name);
}

pgpu_status launch_refresh(pgpu_launch *launch)
{
    return launch->version == current_version(launch) ? PGPU_OK
                                                      : name_kernel(rebind(launch), launch->kernel);
}

/* Only one thread at a time writes `noted_at` and `noted_stream`, so that the two always agree. */
void launch_note_run_slowly(pgpu_launch *launch, const pgpu_stream *stream)
{
    const uint64_t epoch = launch->device->epoch;
    use_note(&launch->list->use, stream);
    use_note(&launch->kernel->program->use, stream);
    if (history_note_run(launch) && atomic_exchange(&launch->noted_at, NOTING) != NOTING) {
        launch->noted_stream = stream;
        launch->noted_at = epoch + 1;
    }
}

/* A driver sees only pointers, so a simulator is told where each array ends. */
COLD static pgpu_status run_simulated(pgpu_launch *launch, pgpu_stream *stream)
{
    struct view views[MAX_VIEWS];
    size_t count = 0;
    for (size_t i = 0; i < launch->count && count < COUNT(views); i++) {
        const struct binding *array = launch->bindings[i];
        if (array && array->buffer && array->kind != PGPU_ARGUMENT_TENSOR_MAP)
            views[count++] = (struct view){
                (uint32_t)i, array->is_read_only || array->buffer->whole->read_only, array->size};
    }
    connection_set_views(&launch->device->connection, views, count);
    const pgpu_status status = BACKEND_TRY(launch->device, launch_run, launch, stream);
    connection_set_views(&launch->device->connection, NULL, 0);
    return status;
}

/* A kernel's first run may allocate memory for its stacks, and so may need the pool emptied. */
static inline pgpu_status submit(pgpu_launch *launch, pgpu_stream *stream)
{
    pgpu_status status = launch->device->info.features & PGPU_FEATURE_SIMULATED
                             ? run_simulated(launch, stream)
                             : BACKEND_TRY(launch->device, launch_run, launch, stream);
    if (status == PGPU_OUT_OF_MEMORY && memory_make_room(launch->device))
        status = BACKEND_TRY(launch->device, launch_run, launch, stream);
    if (!stream->captures)
        launch_note_run(launch, stream);
    return status;
}

COLD static pgpu_status enqueue_watched(pgpu_launch *launch, pgpu_stream *stream)
{
    const struct step step = {.launch = launch};
    TRY(use_announce(&step, stream));
    TRY(submit(launch, stream));
    return use_conclude(&step, stream);
}

static inline pgpu_status enqueue(pgpu_launch *launch, pgpu_stream *stream)
{
    if (launch->grid[0] == 0)
        return PGPU_OK;
    return name_kernel(launch->device->watchers > 0 ? enqueue_watched(launch, stream)
                                                    : submit(launch, stream),
                       launch->kernel);
}

static pgpu_status prepare(pgpu_launch *launch, const pgpu_launch_options *options)
{
    const struct compiled_kernel *kernel = launch->kernel->compiled;
    size_t count = kernel->checked ? kernel->parameter_count : launch->list->count;
    launch->bindings = calloc(count + 1, sizeof(struct binding *));
    launch->native_values = calloc(count + 1, sizeof(void *));
    if (!launch->bindings || !launch->native_values)
        return FAIL_HOST_MEMORY();
    launch->count = count;
    TRY(geometry_read(options, launch));
    return rebind(launch);
}

pgpu_status pgpu_launch_create(pgpu_kernel *kernel, pgpu_argument_list *list,
                               const pgpu_launch_options *options, pgpu_launch **launch)
{
    REQUIRE_OUTPUT(launch);
    REQUIRE(kernel);
    REQUIRE(list);
    REQUIRE(options);
    pgpu_device *device = kernel->program->device;
    if (list->device != device)
        return device_refuse_other(device, "argument list", list->device);
    TRY(device_check(device));
    pgpu_launch *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    retain(&kernel->program->references);
    retain(&list->references);
    made->device = device;
    made->kernel = kernel;
    made->list = list;
    os_mutex_init(&made->mutex);
    pgpu_status status = name_kernel(prepare(made, options), kernel);
    if (status == PGPU_OK)
        *launch = made;
    else
        pgpu_launch_release(made);
    return status;
}

void launch_destroy(pgpu_launch *launch)
{
    BACKEND_DESTROY(launch->device, launch_destroy, launch);
    release_bindings(launch);
    pgpu_argument_list_release(launch->list);
    os_mutex_destroy(&launch->mutex);
    free(launch->bindings);
    free(launch->native_values);
    free(launch);
}

void pgpu_launch_release(pgpu_launch *launch)
{
    if (!launch)
        return;
    pgpu_kernel *kernel = launch->kernel;
    launch_destroy(launch);
    pgpu_kernel_release(kernel);
}

static pgpu_status run_step(const struct step *step, pgpu_stream *stream)
{
    return pgpu_launch_run(step->launch, stream);
}

static void release_step(const struct step *step)
{
    pgpu_launch_release(step->launch);
}

pgpu_status launch_copy(const pgpu_launch *launch, pgpu_argument_list *list, pgpu_launch **copy)
{
    pgpu_launch_options geometry =
        PGPU_LAUNCH_OPTIONS(.shared_bytes = launch->shared_bytes,
                            .flags = launch->is_cooperative ? PGPU_LAUNCH_COOPERATIVE : 0);
    for (size_t axis = 0; axis < 3; axis++) {
        geometry.grid[axis] = launch->grid[axis];
        geometry.block[axis] = launch->block[axis];
        geometry.cluster[axis] = launch->cluster[axis];
    }
    return pgpu_launch_create(launch->kernel, list, &geometry, copy);
}

/* Records a copy of the launch as it is now, which later changes to its list do not affect. */
COLD static pgpu_status record(const pgpu_launch *launch, const pgpu_stream *recorder)
{
    pgpu_argument_list *list;
    struct step step = {.run = run_step, .release = release_step};
    if (launch->grid[0] == 0) {
        recording_skip_launch(recorder);
        return PGPU_OK;
    }
    TRY(argument_list_copy(launch->list, &list));
    const pgpu_status status = launch_copy(launch, list, &step.launch);
    pgpu_argument_list_release(list);
    return status == PGPU_OK ? recording_add(recorder, step) : status;
}

pgpu_status pgpu_launch_run(pgpu_launch *launch, pgpu_stream *stream)
{
    REQUIRE(launch);
    TRY(stream_choose_for_work(launch->device, &stream));
    if (stream->recording)
        return record(launch, stream);
    os_lock(&launch->mutex);
    pgpu_status status =
        launch->version == current_version(launch) ? PGPU_OK : launch_refresh(launch);
    if (status == PGPU_OK)
        status = enqueue(launch, stream);
    os_unlock(&launch->mutex);
    return status;
}

static bool has_geometry(const pgpu_launch *launch, const pgpu_launch_options *geometry)
{
    const uint32_t size = geometry->struct_size;
    return size > 0 && size == launch->geometry.struct_size &&
           memcmp(geometry, &launch->geometry, size) == 0;
}

bool launch_is_unchanged(const pgpu_launch *launch, const pgpu_launch_options *geometry)
{
    return launch->version == current_version(launch) && has_geometry(launch, geometry);
}

pgpu_status launch_enqueue_unwatched(pgpu_launch *launch, pgpu_stream *stream)
{
    return launch->grid[0] == 0 ? PGPU_OK : name_kernel(submit(launch, stream), launch->kernel);
}

static pgpu_status bind_again(pgpu_launch *launch, const pgpu_launch_options *geometry)
{
    const uint32_t size = geometry->struct_size;
    const bool same = has_geometry(launch, geometry);
    if (!same) {
        const bool had_shared = launch->shared_bytes > 0;
        launch->geometry.struct_size = 0;
        TRY(geometry_read(geometry, launch));
        /* Dynamic shared memory decides which of an OpenCL kernel's parameters are positional. */
        if (had_shared != (launch->shared_bytes > 0))
            launch->version = 0;
    }
    if (launch->version != current_version(launch)) {
        TRY(rebind(launch));
    } else {
        TRY(launch->depends_on_contents ? contents_check_launch(launch) : PGPU_OK);
        TRY(same ? PGPU_OK : geometry_check(launch));
        TRY(bind_natively(launch));
    }
    if (!same && size <= sizeof *geometry)
        memcpy(&launch->geometry, geometry, size);
    return PGPU_OK;
}

pgpu_status launch_run_again(pgpu_launch *launch, const pgpu_launch_options *geometry,
                             pgpu_stream *stream)
{
    TRY(name_kernel(bind_again(launch, geometry), launch->kernel));
    return enqueue(launch, stream);
}

pgpu_status launch_ready(pgpu_kernel *kernel, const pgpu_argument *arguments, size_t count,
                         const pgpu_launch_options *options, pgpu_launch **launch)
{
    pgpu_argument_list *list;
    TRY(pgpu_ready_argument_list(kernel->program->device, arguments, count, &list));
    const pgpu_status status = pgpu_launch_create(kernel, list, options, launch);
    pgpu_argument_list_release(list);
    return status;
}

pgpu_status pgpu_launch_ready(pgpu_program *program, const char *kernel,
                              const pgpu_argument *arguments, size_t count,
                              const pgpu_launch_options *options, pgpu_launch **launch)
{
    REQUIRE_OUTPUT(launch);
    pgpu_kernel *found;
    TRY(pgpu_program_get_kernel(program, kernel, &found));
    const pgpu_status status = launch_ready(found, arguments, count, options, launch);
    pgpu_kernel_release(found);
    return status;
}

pgpu_argument_list *pgpu_launch_get_list(pgpu_launch *launch)
{
    return launch ? launch->list : NULL;
}

pgpu_status pgpu_kernel_run(pgpu_kernel *kernel, const pgpu_argument *arguments, size_t count,
                            const pgpu_launch_options *options)
{
    REQUIRE(kernel);
    pgpu_launch *launch;
    TRY(launch_ready(kernel, arguments, count, options, &launch));
    pgpu_status status = pgpu_launch_run(launch, NULL);
    if (status == PGPU_OK)
        status = argument_list_download(launch->list, &launch->device->stream);
    pgpu_launch_release(launch);
    return status;
}
