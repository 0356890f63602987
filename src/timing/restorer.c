/* Giving every run of a benchmark the same arrays.
 *
 * Each array is copied, on the device, just before the first run uses it. After that run the arrays
 * are compared with their copies, and only those that changed are restored from then on. */
#include <stdlib.h>
#include <string.h>

#include "timing/timing.h"

enum {
    FIRST_PIECE = 64 << 10,
    LARGEST_PIECE = 32 << 20,
    WARMING_PASSES = 2 /* after one, part of the copies is still in the cache */
};

#define NOT_KEPT SIZE_MAX

struct restorer {
    struct watcher watcher;
    struct leftover leftover;
    const pgpu_benchmark_options *options;
    bool is_pipeline;
    size_t runs; /* that have ended */
    struct kept *arrays;
    size_t count;
    struct text order; /* the index of each array that the first run's launches used, in turn */
    size_t order_seen; /* of those, by the second run */
    bool uses_other_streams, has_given_up;
    bool feeds_itself; /* each run uploads a host array that the one before may have written */
    pgpu_launch *warmer;
};

static void free_copy(struct copy *copy)
{
    pgpu_buffer_release(copy->buffer);
    free(copy->host);
    *copy = (struct copy){0};
}

/* A copy on the device that leaves a quarter of its memory free, or else one on the host. */
static pgpu_status make_copy(pgpu_buffer *array, pgpu_stream *stream, struct copy *copy)
{
    pgpu_device *device = array->device;
    struct saved_error earlier;
    pgpu_status status = PGPU_OUT_OF_MEMORY;
    error_save(&earlier);
    if (device->allocated + array->size <= (uint64_t)device->info.memory_bytes / 4 * 3)
        status = pgpu_buffer_create(device, array->size, &copy->buffer);
    if (status == PGPU_OK)
        status = pgpu_buffer_copy(copy->buffer, 0, array, 0, array->size, stream);
    TRY(error_restore_unless(status == PGPU_OUT_OF_MEMORY ? PGPU_OK : status, &earlier));
    if (status == PGPU_OK)
        return PGPU_OK;
    free_copy(copy);
    copy->host = malloc(array->size);
    return copy->host ? pgpu_buffer_download(array, 0, copy->host, array->size, stream)
                      : FAIL_HOST_MEMORY();
}

static pgpu_status put_back(pgpu_buffer *array, const struct copy *copy, pgpu_stream *stream)
{
    if (copy->buffer)
        return pgpu_buffer_copy(array, 0, copy->buffer, 0, array->size, stream);
    return copy->host ? pgpu_buffer_upload(array, 0, copy->host, array->size, stream)
                      : pgpu_buffer_fill(array, 0, array->size, "", 1, stream);
}

static size_t find(const struct restorer *restorer, const struct use *use)
{
    for (size_t i = 0; i < restorer->count; i++) {
        const pgpu_buffer *array = restorer->arrays[i].array;
        if (array->whole == use->buffer->whole && array->size == use->size &&
            array->start == use->buffer->start + use->offset)
            return i;
    }
    return NOT_KEPT;
}

/* A list's own output may hold what an earlier run wrote, so it is given its first contents. An in
 * array is taken as it is, since its host memory may be gone. */
static pgpu_status keep(struct restorer *restorer, const struct use *use)
{
    struct kept *arrays = realloc(restorer->arrays, (restorer->count + 1) * sizeof *arrays);
    if (!arrays)
        return FAIL_HOST_MEMORY();
    restorer->arrays = arrays;
    struct kept *it = &arrays[restorer->count];
    *it = (struct kept){0};
    TRY(pgpu_buffer_view(use->buffer, use->offset, use->size, &it->array));
    restorer->count++;

    struct binding *binding = use->binding;
    if (use->launch && binding_is_host_array(binding) && !use->buffer->whole->exposed) {
        it->is_input = binding->kind == PGPU_ARGUMENT_IN;
        it->is_in_out = binding->kind == PGPU_ARGUMENT_INOUT;
        const enum history history =
            it->is_input ? HISTORY_NONE : history_begin_timing(use->launch, binding);
        it->is_zeros =
            binding->kind == PGPU_ARGUMENT_OUT && !binding->has_twin && history != HISTORY_FOREIGN;
        if (history == HISTORY_OWN)
            TRY(argument_list_reset(use->launch->list, binding, use->stream));
    }
    return it->is_zeros ? PGPU_OK : make_copy(it->array, use->stream, &it->first);
}

/* The pipeline counts on what its first run wrote, so whatever the second has not used gets that.
 */
static pgpu_status give_up(struct restorer *restorer, pgpu_stream *stream)
{
    restorer->has_given_up = true;
    for (size_t i = 0; i < restorer->count; i++)
        if (restorer->arrays[i].changes && !restorer->arrays[i].is_used_again)
            TRY(put_back(restorer->arrays[i].array, &restorer->arrays[i].later, stream));
    return stream_wait(stream, restorer->options->timeout_seconds);
}

static pgpu_status see(struct watcher *watcher, const struct use *use)
{
    struct restorer *restorer = (struct restorer *)watcher;
    if (use->size == 0 || use->buffer->whole->read_only || restorer->has_given_up ||
        (use->launch && use->launch->list == restorer->options->restore &&
         binding_is_host_array(use->binding)))
        return PGPU_OK;
    size_t index = find(restorer, use);
    restorer->uses_other_streams |= use->stream != restorer->options->stream;
    if (restorer->runs == 0) {
        if (index == NOT_KEPT) {
            index = restorer->count;
            TRY(error_explain(keep(restorer, use), "cannot keep an array to restore it"));
        }
        text_append_bytes(&restorer->order, &index, use->binding ? sizeof index : 0);
        return restorer->order.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    }
    if (use->binding && restorer->order_seen < restorer->order.size / sizeof index) {
        const size_t before =
            ((const size_t *)(void *)restorer->order.data)[restorer->order_seen++];
        if (index != before && !restorer->arrays[before].is_temporary)
            return give_up(restorer, use->stream);
    }
    if (index != NOT_KEPT)
        restorer->arrays[index].is_used_again = true;
    return PGPU_OK;
}

/* Small pieces come first, since an array that changes mostly does so from its start. */
static pgpu_status compare(struct kept *it, pgpu_stream *stream)
{
    const uint64_t size = it->array->size;
    const size_t room = size < LARGEST_PIECE ? size : LARGEST_PIECE;
    char *now = malloc(2 * room);
    pgpu_status status = now ? PGPU_OK : FAIL_HOST_MEMORY();
    for (uint64_t done = 0, piece; status == PGPU_OK && done < size && !it->changes;
         done += piece) {
        piece = done + FIRST_PIECE < room ? done + FIRST_PIECE : room;
        piece = piece < size - done ? piece : size - done;
        const char *before = it->first.host ? (char *)it->first.host + done : now + room;
        status = pgpu_buffer_download(it->array, done, now, piece, stream);
        if (status == PGPU_OK && !it->first.host)
            status = pgpu_buffer_download(it->first.buffer, done, now + room, piece, stream);
        it->changes = status == PGPU_OK && memcmp(now, before, piece) != 0;
    }
    free(now);
    return status;
}

static bool overlap(const pgpu_buffer *a, const pgpu_buffer *b)
{
    return a->whole == b->whole && a->start < b->start + b->size && b->start < a->start + a->size;
}

static pgpu_status find_changes(struct restorer *restorer)
{
    const pgpu_benchmark_options *options = restorer->options;
    /* An array that was kept later may hold what the run had written by then, so any earlier one
     * that it overlaps is restored after it. */
    for (size_t i = restorer->count; i-- > 0;) {
        struct kept *it = &restorer->arrays[i];
        it->is_temporary = it->array->whole->references == 1;
        restorer->feeds_itself |= it->is_temporary && it->is_in_out;
        if (!it->is_temporary) {
            it->changes = it->is_zeros;
            for (size_t j = i + 1; j < restorer->count; j++)
                it->changes |=
                    restorer->arrays[j].changes && overlap(it->array, restorer->arrays[j].array);
            TRY(it->changes ? PGPU_OK : compare(it, options->stream));
        }
        if (!it->changes)
            free_copy(&it->first);
        else if (restorer->is_pipeline)
            TRY(make_copy(it->array, options->stream, &it->later));
    }
    if (!(options->flags & PGPU_BENCHMARK_COLD))
        restorer->warmer =
            warmer_create(restorer->watcher.device, restorer->arrays, restorer->count);
    return PGPU_OK;
}

static pgpu_status await_work(const struct restorer *restorer)
{
    return restorer->uses_other_streams
               ? pgpu_device_wait(restorer->watcher.device, restorer->options->timeout_seconds)
               : PGPU_OK;
}

static pgpu_status restore(struct restorer *restorer, bool only_inputs)
{
    pgpu_stream *stream = restorer->options->stream;
    bool any = false;
    for (size_t i = restorer->count; i-- > 0;) {
        struct kept *it = &restorer->arrays[i];
        if (restorer->runs >= WATCHED_RUNS)
            free_copy(&it->later);
        if (it->changes && (it->is_input || !only_inputs)) {
            TRY(put_back(it->array, &it->first, stream));
            any = true;
        }
    }
    for (int pass = 0; restorer->warmer && !only_inputs && pass < WARMING_PASSES; pass++)
        TRY(pgpu_launch_run(restorer->warmer, stream));
    return any ? stream_wait(stream, restorer->options->timeout_seconds) : PGPU_OK;
}

pgpu_status restorer_before_run(struct restorer *restorer)
{
    if (!restorer || restorer->runs == 0 || restorer->has_given_up)
        return PGPU_OK;
    TRY(await_work(restorer));
    TRY(restorer->runs == 1 ? find_changes(restorer) : PGPU_OK);
    return restore(restorer, false);
}

void restorer_after_run(struct restorer *restorer)
{
    if (restorer)
        restorer->runs++;
}

struct watcher *restorer_watcher(struct restorer *restorer)
{
    return restorer && restorer->runs < WATCHED_RUNS ? &restorer->watcher : NULL;
}

/* An in array is left as it was found, so that the next benchmark of its list sees it so too. */
pgpu_status restorer_finish(struct restorer *restorer, bool *restored)
{
    *restored = restorer && !restorer->has_given_up && !restorer->feeds_itself;
    if (!restorer || restorer->has_given_up)
        return PGPU_OK;
    TRY(await_work(restorer));
    for (size_t i = 0; restorer->runs == 1 && i < restorer->count; i++)
        restorer->arrays[i].changes = true;
    return restore(restorer, true);
}

static void release(struct leftover *leftover)
{
    struct restorer *restorer = (void *)((char *)leftover - offsetof(struct restorer, leftover));
    pgpu_launch_release(restorer->warmer);
    for (size_t i = 0; i < restorer->count; i++) {
        free_copy(&restorer->arrays[i].first);
        free_copy(&restorer->arrays[i].later);
        pgpu_buffer_release(restorer->arrays[i].array);
    }
    free(restorer->arrays);
    text_free(&restorer->order);
    free(restorer);
}

pgpu_status restorer_open(pgpu_launch *launch, const pgpu_benchmark_options *options,
                          struct restorer **restorer)
{
    *restorer = calloc(1, sizeof **restorer);
    if (!*restorer)
        return FAIL_HOST_MEMORY();
    **restorer = (struct restorer){.watcher = {options->stream->device, see},
                                   .leftover.release = release,
                                   .options = options,
                                   .is_pipeline = !launch};
    if (!launch)
        return PGPU_OK;
    struct watcher *outer = use_watch(&(*restorer)->watcher);
    const pgpu_status status = use_announce(&(struct step){.launch = launch}, options->stream);
    use_watch(outer);
    return status == PGPU_OK ? stream_wait(options->stream, options->timeout_seconds) : status;
}

void restorer_close(struct restorer *restorer, pgpu_status status)
{
    if (restorer && status == PGPU_TIMEOUT)
        device_leave(restorer->watcher.device, &restorer->leftover);
    else if (restorer)
        release(&restorer->leftover);
}
