#include <stdlib.h>
#include <string.h>

#include "front.h"

static pgpu_status enqueue_reset(const struct binding *binding, pgpu_stream *stream)
{
    static const char zero = 0;
    pgpu_rows to = {.buffer = binding->buffer};
    pgpu_rows from = {.host = binding->original ? binding->original : binding->host};
    if (binding->kind == PGPU_ARGUMENT_OUT)
        return BACKEND_TRY(stream->device, buffer_fill, &to, binding->size, &zero, 1, stream);
    return copy_with_host(&to, &from, binding->size, stream);
}

/* Gives host arrays their first contents, with one wait for all. */
static pgpu_status reset(struct binding *const *bindings, size_t count, pgpu_stream *stream)
{
    pgpu_status status = PGPU_OK;
    bool any = false;
    for (size_t i = 0; i < count && status == PGPU_OK; i++) {
        if (binding_is_host_array(bindings[i]) && bindings[i]->size > 0) {
            any = true;
            status = enqueue_reset(bindings[i], stream);
        }
    }
    return any ? stream_settle(stream, status) : PGPU_OK;
}

static pgpu_status ready(struct binding *const *bindings, size_t count, pgpu_stream *stream)
{
    TRY(BACKEND_TRY(stream->device, ready_argument_list, bindings, count));
    return reset(bindings, count, stream);
}

static pgpu_status fill(pgpu_argument_list *list, const pgpu_argument *arguments,
                        pgpu_stream *stream)
{
    for (size_t i = 0; i < list->count; i++)
        TRY(error_explain(binding_create(list->device, &arguments[i], NULL, &list->bindings[i]),
                          "the argument at index %zu", i));
    return ready(list->bindings, list->count, stream);
}

static pgpu_status allocate(pgpu_device *device, size_t count, pgpu_argument_list **list)
{
    *list = calloc(1, sizeof **list + count * sizeof(struct binding *));
    if (!*list)
        return FAIL_HOST_MEMORY();
    (*list)->references = 1;
    (*list)->version = 1;
    (*list)->device = device_retain(device);
    (*list)->count = count;
    os_mutex_init(&(*list)->mutex);
    return PGPU_OK;
}

pgpu_status argument_list_copy(pgpu_argument_list *list, pgpu_argument_list **copy)
{
    TRY(allocate(list->device, list->count, copy));
    os_lock(&list->mutex);
    for (size_t i = 0; i < list->count; i++) {
        retain(&((*copy)->bindings[i] = list->bindings[i])->references);
        list->bindings[i]->recorded = true;
    }
    os_unlock(&list->mutex);
    return PGPU_OK;
}

pgpu_status argument_list_ready(const pgpu_argument *arguments, size_t count, pgpu_stream *stream,
                                pgpu_argument_list **list)
{
    pgpu_argument_list *made;
    TRY(allocate(stream->device, count, &made));
    pgpu_status status = fill(made, arguments, stream);
    if (status == PGPU_OK)
        *list = made;
    else
        pgpu_argument_list_release(made);
    return status;
}

pgpu_status pgpu_ready_argument_list(pgpu_device *device, const pgpu_argument *arguments,
                                     size_t count, pgpu_argument_list **list)
{
    const size_t most = 32764;
    REQUIRE_OUTPUT(list);
    REQUIRE(device);
    if (count > 0)
        REQUIRE(arguments);
    if (count > most)
        return FAIL(PGPU_BAD_ARGUMENT, "%zu arguments are over the limit of %zu", count, most);
    TRY(device_check(device));
    return argument_list_ready(arguments, count, &device->stream, list);
}

void pgpu_argument_list_release(pgpu_argument_list *list)
{
    if (!list || !let_go(&list->references))
        return;
    for (size_t i = 0; i < list->count; i++)
        binding_release(list->bindings[i]);
    os_mutex_destroy(&list->mutex);
    pgpu_device_release(list->device);
    free(list);
}

static pgpu_status enqueue_download(struct binding *binding, pgpu_stream *stream)
{
    if ((binding->kind != PGPU_ARGUMENT_OUT && binding->kind != PGPU_ARGUMENT_INOUT) ||
        binding->size == 0)
        return PGPU_OK;
    return copy_with_host(&(pgpu_rows){.host = binding->host},
                          &(pgpu_rows){.buffer = binding->buffer}, binding->size, stream);
}

static bool shares_host_memory(const struct binding *a, const struct binding *b)
{
    return (uintptr_t)a->host < (uintptr_t)b->host + b->size &&
           (uintptr_t)b->host < (uintptr_t)a->host + a->size;
}

/* Copies each input that a download is about to overwrite, so that it can still be restored. That
 * is an in-out array, or an in array that was also given as an output. */
static pgpu_status keep_originals(pgpu_argument_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        struct binding *input = list->bindings[i];
        if (input->kind != PGPU_ARGUMENT_IN && input->kind != PGPU_ARGUMENT_INOUT)
            continue;
        for (size_t j = 0; j < list->count && !input->original && input->size > 0; j++) {
            const struct binding *output = list->bindings[j];
            if (output->kind == PGPU_ARGUMENT_IN || !binding_is_host_array(output) ||
                !shares_host_memory(input, output))
                continue;
            input->original = malloc(input->size);
            if (!input->original)
                return FAIL_HOST_MEMORY();
            memcpy(input->original, input->host, input->size);
        }
    }
    return PGPU_OK;
}

pgpu_status argument_list_download(pgpu_argument_list *list, pgpu_stream *stream)
{
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; i < list->count && status == PGPU_OK; i++)
        status = enqueue_download(list->bindings[i], stream);
    return stream_settle(stream, status);
}

pgpu_status pgpu_argument_list_download(pgpu_argument_list *list, pgpu_stream *stream)
{
    REQUIRE(list);
    TRY(stream_choose(list->device, &stream));
    os_lock(&list->mutex);
    pgpu_status status = keep_originals(list);
    if (status == PGPU_OK)
        status = argument_list_download(list, stream);
    os_unlock(&list->mutex);
    return status;
}

pgpu_status pgpu_argument_list_restore(pgpu_argument_list *list, pgpu_stream *stream)
{
    REQUIRE(list);
    TRY(stream_choose(list->device, &stream));
    os_lock(&list->mutex);
    pgpu_status status = reset(list->bindings, list->count, stream);
    os_unlock(&list->mutex);
    return status;
}

static pgpu_status check_index(const pgpu_argument_list *list, size_t index)
{
    if (index >= list->count)
        return FAIL(PGPU_BAD_ARGUMENT, "there is no index %zu in a list of %zu arguments", index,
                    list->count);
    return PGPU_OK;
}

pgpu_status pgpu_argument_list_replace(pgpu_argument_list *list, size_t index,
                                       const pgpu_argument *argument, pgpu_stream *stream)
{
    REQUIRE(list);
    REQUIRE(argument);
    TRY(check_index(list, index));
    TRY(stream_choose(list->device, &stream));
    struct binding *binding;
    os_lock(&list->mutex);
    pgpu_status status = binding_create(list->device, argument, list->bindings[index], &binding);
    if (status == PGPU_OK)
        status = ready(&binding, 1, stream);
    if (status == PGPU_OK) {
        struct binding *old = list->bindings[index];
        list->bindings[index] = binding;
        list->version++;
        binding = old;
    }
    os_unlock(&list->mutex);
    binding_release(binding);
    return error_explain(status, "the argument at index %zu", index);
}

pgpu_status pgpu_argument_list_get_buffer(pgpu_argument_list *list, size_t index,
                                          pgpu_buffer **buffer)
{
    REQUIRE_OUTPUT(buffer);
    REQUIRE(list);
    TRY(check_index(list, index));
    TRY(device_check(list->device));
    os_lock(&list->mutex);
    *buffer = list->bindings[index]->buffer;
    if (*buffer)
        retain(&(*buffer)->references);
    os_unlock(&list->mutex);
    return *buffer ? PGPU_OK
                   : FAIL(PGPU_BAD_ARGUMENT, "the argument at index %zu is not an array", index);
}
