/* pgpu_kernel_enqueue. A kernel keeps the launch of its last call, so that a like call allocates
 * nothing. A thread takes that launch out of the kernel while it uses it, and so needs no lock. */
#include <stdlib.h>
#include <string.h>

#include "launch/repeat.h"

/* The launch holds no reference to a buffer, nor to the program that owns it. */
struct kept_launch {
    pgpu_launch *launch;
    struct precedent precedents[];
};

static void put_back(pgpu_kernel *kernel, struct kept_launch *kept)
{
    struct kept_launch *displaced = atomic_exchange(&kernel->kept, kept);
    if (displaced)
        launch_destroy(displaced->launch);
    free(displaced);
}

void kernel_forget_launch(pgpu_kernel *kernel)
{
    put_back(kernel, NULL);
}

/* Takes the caller's launch if a later call could repeat it, and returns whether it did. */
static bool keep(pgpu_launch *launch, const pgpu_argument *arguments, size_t count,
                 const pgpu_launch_options *options)
{
    /* A watcher may hold on to the bindings. */
    if (launch->device->watchers > 0 || options->struct_size > sizeof *options)
        return false;
    struct kept_launch *kept = malloc(sizeof *kept + count * sizeof *kept->precedents);
    if (!kept || !repeat_remember(launch, arguments, count, kept->precedents)) {
        free(kept);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        binding_make_reusable(launch->bindings[i]);
    memcpy(&launch->geometry, options, options->struct_size);
    kept->launch = launch;
    pgpu_kernel *kernel = launch->kernel;
    put_back(kernel, kept);
    pgpu_kernel_release(kernel);
    return true;
}

__attribute__((noinline)) static pgpu_status
enqueue_anew(pgpu_kernel *kernel, const pgpu_argument *arguments, size_t count,
             const pgpu_launch_options *options, pgpu_stream *stream)
{
    for (size_t i = 0; arguments && i < count; i++)
        if (argument_has_host_array(&arguments[i]))
            return FAIL(PGPU_BAD_ARGUMENT,
                        "the argument at index %zu is a host array, whose copies would block; give "
                        "a buffer, or use pgpu_kernel_run",
                        i);
    pgpu_launch *launch;
    TRY(launch_ready(kernel, arguments, count, options, &launch));
    const pgpu_status status = pgpu_launch_run(launch, stream);
    if (status != PGPU_OK || stream->recording || !keep(launch, arguments, count, options))
        pgpu_launch_release(launch);
    return status;
}

pgpu_status pgpu_kernel_enqueue(pgpu_kernel *kernel, const pgpu_argument *arguments, size_t count,
                                const pgpu_launch_options *options, pgpu_stream *stream)
{
    REQUIRE(kernel);
    REQUIRE(options);
    TRY(stream_choose_for_work(kernel->program->device, &stream));
    pgpu_status status = PGPU_OK;
    struct kept_launch *kept = atomic_exchange(&kernel->kept, NULL);
    const bool repeats =
        kept && kept->launch->count == count && (arguments || count == 0) && !stream->recording &&
        repeat_run(kept->launch, kept->precedents, arguments, options, stream, &status);
    if (kept)
        put_back(kernel, kept);
    return repeats ? status : enqueue_anew(kernel, arguments, count, options, stream);
}
