/* Views at any offset, on a device that names memory by handles.
 *
 * Such a device has a handle for a view only at a multiple of its view_alignment. For any other
 * view, a portable program is compiled a second time, to a form whose kernels take each array as
 * its allocation and an offset. That is put off until a launch needs it. */
#include <stdlib.h>

#include "launch/launches.h"

pgpu_status offsets_plan(const pgpu_device *device, pgpu_compile_options *options,
                         struct offsets_plan *plan)
{
    const pgpu_source *source;
    pgpu_language language;
    struct snapshot snapshot;
    if (device->info.view_alignment <= 1 || (options->flags & COMPILE_OFFSETS))
        return PGPU_OK;
    TRY(source_choose(device->connection.backend, options, &source, &language));
    if (language != PGPU_LANGUAGE_PORTABLE)
        return PGPU_OK;
    options->source = *source;
    options->alternative_count = 0;
    pgpu_status status = request_take_snapshot(options, &snapshot);
    if (status == PGPU_OK) {
        plan->cannot_wait = snapshot.has_macro_includes || snapshot.options_read_files;
        text_append_string(&plan->source, snapshot.options.source.text);
        options->source.text = text_string(&plan->source);
        status = plan->source.failed ? FAIL_HOST_MEMORY()
                                     : recipe_put_snapshot(&snapshot, &plan->recipe);
    }
    snapshot_free(&snapshot);
    return status;
}

static pgpu_status compile_second_form(const pgpu_program *program, pgpu_program **made)
{
    struct wire_reader reader = {program->recipe.data, program->recipe.data + program->recipe.size,
                                 false};
    struct recipe recipe = {0};
    const char **kernels = calloc(program->artifact.kernel_count + 1, sizeof *kernels);
    pgpu_status status =
        kernels && recipe_take(&reader, STORED_VERSION, &recipe) ? PGPU_OK : FAIL_HOST_MEMORY();
    for (size_t i = 0; kernels && i < program->artifact.kernel_count; i++)
        kernels[i] = program->artifact.kernels[i].name;
    recipe.options.kernels = kernels;
    recipe.options.flags |= COMPILE_OFFSETS;
    if (status == PGPU_OK)
        status = program_compile(program->device, recipe.options, made);
    recipe_clear(&recipe);
    free(kernels);
    return error_explain(status, "cannot compile it for a view at that offset");
}

pgpu_status offsets_compile(pgpu_program *program)
{
    pgpu_program *made = NULL;
    TRY(compile_second_form(program, &made));
    if (!atomic_compare_exchange_strong(&program->with_offsets, &(pgpu_program *){NULL}, made))
        pgpu_program_release(made);
    return PGPU_OK;
}

pgpu_status offsets_prepare(pgpu_launch *launch)
{
    pgpu_program *program = launch->kernel->program;
    bool is_needed = false;
    for (size_t i = 0; i < launch->count; i++)
        is_needed |= launch->bindings[i] && binding_lead(launch->bindings[i]) > 0;
    TRY(is_needed && !program->with_offsets ? offsets_compile(program) : PGPU_OK);
    if (is_needed)
        launch->with_offsets = program->with_offsets;
    return PGPU_OK;
}
