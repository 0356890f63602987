/* Calling a dispatcher: converts the caller's arguments to the kernel's, and launches it. */
#include <stdlib.h>
#include <string.h>

#include "dispatch/dispatch.h"

/* The kernel's arguments. Most point to the caller's own; converted scalars and strided arrays
 * point into `made`. */
struct call {
    const pgpu_argument *given;
    const pgpu_argument *arguments[MAX_ARGUMENTS];
    size_t positions[MAX_ARGUMENTS]; /* each argument's index in the caller's list */
    size_t count;
    bool has_host_arrays;
    bool needs_own_list; /* an argument is of a kind that a reusable list cannot borrow */
    struct made {
        pgpu_argument argument, layout_argument;
        struct layout layout;
        void *target; /* the host memory that the elements of a strided output go back to */
    } made[MAX_PARAMETERS];
    size_t made_count;
};

static bool is_output(const pgpu_argument *argument)
{
    return argument->kind == PGPU_ARGUMENT_OUT || argument->kind == PGPU_ARGUMENT_INOUT;
}

/* Refuses host outputs that overlap without being identical. An argument list checks that for dense
 * outputs, but sees only the staging copies of strided ones. */
static pgpu_status check_overlap(const pgpu_array *a, const pgpu_array *b)
{
    struct layout layouts[2];
    pgpu_array covers[2];
    bool overlap;
    TRY(array_lay_out(a, &layouts[0], &covers[0]));
    TRY(array_lay_out(b, &layouts[1], &covers[1]));
    const bool same = covers[0].host == covers[1].host &&
                      element_size_of(a) == element_size_of(b) &&
                      memcmp(&layouts[0], &layouts[1], sizeof *layouts) == 0;
    if (same || !covers[0].host || !covers[1].host)
        return PGPU_OK;
    TRY(layouts_overlap((const struct layout *[]){&layouts[0], &layouts[1]},
                        (const pgpu_array *[]){&covers[0], &covers[1]}, &overlap));
    return overlap ? FAIL(PGPU_BAD_ARGUMENT,
                          "they overlap, so the writes to one would be lost; give views of one "
                          "buffer instead")
                   : PGPU_OK;
}

static pgpu_status check_outputs(const struct types *types, const pgpu_argument *arguments)
{
    for (size_t i = 0; i < types->count; i++) {
        for (size_t j = 0; j < i && is_output(&arguments[i]); j++) {
            const pgpu_form forms[] = {types->parameters[j].form, types->parameters[i].form};
            if (!is_output(&arguments[j]) ||
                (forms[0] != PGPU_FORM_STRIDED && forms[1] != PGPU_FORM_STRIDED))
                continue;
            TRY(error_explain(check_overlap(&arguments[j].array, &arguments[i].array),
                              "the outputs at index %zu and index %zu", j, i));
        }
    }
    return PGPU_OK;
}

/* The staging copy that an earlier output has made of the identical array; or NULL. */
static void *find_copy(const struct call *call, const struct made *made)
{
    for (const struct made *other = call->made; other < made; other++)
        if (other->target == made->argument.array.host &&
            element_size_of(&other->argument.array) == element_size_of(&made->argument.array) &&
            memcmp(&other->layout, &made->layout, sizeof made->layout) == 0)
            return other->argument.array.host;
    return NULL;
}

/* Gives a strided host output a staging copy, so that the download cannot overwrite the gaps
 * between its elements. */
static pgpu_status stage_output(const struct call *call, struct made *made, bool is_dense)
{
    pgpu_array *cover = &made->argument.array;
    const size_t size = cover->shape[0] * element_size_of(cover);
    /* A dense array needs no copy, which also lets the list see if it is passed twice. */
    if (size == 0 || !cover->host || (cover->flags & PGPU_ARRAY_READ_ONLY) || is_dense)
        return PGPU_OK;
    void *shared = find_copy(call, made);
    void *copy = shared ? shared : calloc(1, size);
    if (!copy)
        return FAIL_HOST_MEMORY();
    if (made->argument.kind == PGPU_ARGUMENT_INOUT)
        layout_copy(&made->layout, element_size_of(cover), copy, cover->host);
    made->target = shared ? NULL : cover->host;
    cover->host = copy;
    return PGPU_OK;
}

static void append(struct call *call, const pgpu_argument *argument, size_t position)
{
    call->positions[call->count] = position;
    call->arguments[call->count++] = argument;
}

static pgpu_status add_argument(struct call *call, const pgpu_parameter *wanted,
                                const pgpu_argument *given, size_t position)
{
    const bool is_host_array =
        given->kind >= PGPU_ARGUMENT_IN && given->kind <= PGPU_ARGUMENT_INOUT;
    const bool converts = given->kind == PGPU_ARGUMENT_VALUE && wanted->type != given->array.type;
    call->has_host_arrays |= is_host_array;
    call->needs_own_list |= is_host_array || given->kind >= PGPU_ARGUMENT_SURFACE ||
                            (argument_is_weak(given) && !converts);
    if (!converts && wanted->form != PGPU_FORM_STRIDED) {
        append(call, given, position);
        return PGPU_OK;
    }
    struct made *made = &call->made[call->made_count++];
    made->target = NULL;
    made->argument = (pgpu_argument){.kind = given->kind, .array.type = wanted->type};
    append(call, &made->argument, position);
    if (converts) {
        value_convert(given, wanted->type, made->argument.value);
        return PGPU_OK;
    }
    TRY(array_lay_out(&given->array, &made->layout, &made->argument.array));
    made->layout_argument = pgpu_argument_struct(&made->layout, sizeof made->layout);
    append(call, &made->layout_argument, position);
    return is_output(given) ? stage_output(call, made, array_is_contiguous(&given->array))
                            : PGPU_OK;
}

static pgpu_status make_list(pgpu_stream *stream, const struct call *call,
                             pgpu_argument_list **list)
{
    pgpu_argument *arguments = calloc(call->count + 1, sizeof *arguments);
    if (!arguments)
        return FAIL_HOST_MEMORY();
    for (size_t i = 0; i < call->count; i++)
        arguments[i] = *call->arguments[i];
    const pgpu_status status =
        argument_list_ready(arguments, call->positions, call->count, stream, list);
    free(arguments);
    return status;
}

static pgpu_status run_once(const struct specialisation *specialisation, const struct call *call,
                            const pgpu_launch_options *geometry, pgpu_stream *stream)
{
    pgpu_argument_list *list;
    pgpu_launch *launch;
    TRY(call->has_host_arrays ? stream_choose(stream->device, &stream) : PGPU_OK);
    TRY(make_list(stream, call, &list));
    pgpu_status status = pgpu_launch_create(specialisation->kernel, list, geometry, &launch);
    if (status == PGPU_OK)
        status = pgpu_launch_run(launch, stream);
    if (status == PGPU_OK && call->has_host_arrays)
        status = argument_list_download(list, stream);
    pgpu_launch_release(launch);
    pgpu_argument_list_release(list);
    return status;
}

/* Makes a reusable argument list for the call that holds no reference to a buffer or texture. */
static pgpu_status make_empty_list(pgpu_stream *stream, const struct call *call,
                                   pgpu_argument_list **list)
{
    TRY(make_list(stream, call, list));
    for (size_t i = 0; i < (*list)->count; i++)
        binding_make_reusable((*list)->bindings[i]);
    return PGPU_OK;
}

static pgpu_status bind_and_run(struct specialisation *specialisation, const struct call *call,
                                pgpu_buffer *views, const pgpu_launch_options *geometry,
                                pgpu_stream *stream)
{
    pgpu_argument_list *list = specialisation->list;
    for (size_t i = 0; i < call->count; i++) {
        const pgpu_argument *argument = call->arguments[i];
        struct binding *binding = list->bindings[i];
        pgpu_status status = PGPU_OK;
        if (argument->kind == PGPU_ARGUMENT_VALUE)
            memcpy(binding->bytes, value_bytes(argument), binding->size);
        else
            status = binding_borrow(binding, argument, &views[i]);
        if (status != PGPU_OK)
            return error_explain(status, "the argument at index %zu", call->positions[i]);
    }
    TRY(BACKEND_TRY(list->device, ready_argument_list, list->bindings, list->count));
    if (specialisation->launch)
        return launch_run_again(specialisation->launch, geometry, stream);
    TRY(pgpu_launch_create(specialisation->kernel, list, geometry, &specialisation->launch));
    return pgpu_launch_run(specialisation->launch, stream);
}

/* A converted argument is not remembered, since another signature could suit its next value better.
 */
static void remember(struct specialisation *specialisation, const struct call *call)
{
    specialisation->precedent_count = (uint8_t)call->count;
    specialisation->can_repeat =
        call->made_count == 0 && repeat_remember(specialisation->launch, call->given, call->count,
                                                 specialisation->precedents);
}

static bool repeat_call(pgpu_dispatcher *dispatcher, const pgpu_argument *arguments, size_t count,
                        const pgpu_launch_options *geometry, pgpu_stream *stream,
                        pgpu_status *status)
{
    struct specialisation *entry = dispatcher->last_called;
    if (!entry || !arguments || stream->recording ||
        entry->checked_version != root_of(dispatcher)->named_version)
        return false;
    os_lock(&entry->mutex);
    const bool repeats =
        entry->can_repeat && count == entry->precedent_count &&
        repeat_run(entry->launch, entry->precedents, arguments, geometry, stream, status);
    os_unlock(&entry->mutex);
    return repeats;
}

static pgpu_status enqueue(struct specialisation *specialisation, const struct call *call,
                           const pgpu_launch_options *geometry, pgpu_stream *stream)
{
    pgpu_buffer views[MAX_ARGUMENTS];
    os_lock(&specialisation->mutex);
    specialisation->can_repeat = false;
    pgpu_status status =
        specialisation->list ? PGPU_OK : make_empty_list(stream, call, &specialisation->list);
    if (status == PGPU_OK) {
        status = bind_and_run(specialisation, call, views, geometry, stream);
        for (size_t i = 0; i < call->count; i++)
            binding_end_borrow(specialisation->list->bindings[i]);
    }
    if (status == PGPU_OK)
        remember(specialisation, call);
    os_unlock(&specialisation->mutex);
    return status;
}

__attribute__((noinline)) static pgpu_status call_anew(pgpu_dispatcher *dispatcher,
                                                       const pgpu_argument *arguments, size_t count,
                                                       const pgpu_launch_options *geometry,
                                                       pgpu_stream *stream)
{
    struct specialisation *specialisation;
    struct call call;
    pgpu_argument resolved[MAX_PARAMETERS];
    arguments = weak_resolve(dispatcher, arguments, count, resolved);
    TRY(dispatcher_resolve(dispatcher, arguments, count, &specialisation));
    if (specialisation->checked_version != root_of(dispatcher)->named_version)
        TRY(named_check(root_of(dispatcher), specialisation));
    atomic_store_explicit(&dispatcher->last_called, specialisation, memory_order_release);
    call.given = arguments;
    call.count = call.made_count = 0;
    call.has_host_arrays = call.needs_own_list = false;
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; i < count && status == PGPU_OK; i++)
        if ((status = add_argument(&call, &specialisation->types.parameters[i], &arguments[i],
                                   i)) != PGPU_OK)
            status = error_explain(status, "the argument at index %zu", i);
    if (status == PGPU_OK && call.has_host_arrays)
        status = check_outputs(&specialisation->types, arguments);
    if (status == PGPU_OK)
        status = (call.needs_own_list || stream->recording
                      ? run_once(specialisation, &call, geometry, stream)
                      : enqueue(specialisation, &call, geometry, stream));

    for (const struct made *made = call.made; made < call.made + call.made_count; made++) {
        const pgpu_array *copy = &made->argument.array;
        if (made->target && status == PGPU_OK)
            layout_copy(&made->layout, element_size_of(copy), made->target, copy->host);
        if (made->target)
            free(copy->host);
    }
    return status; /* NOLINT(*unix.Malloc): each copy has a target */
}

pgpu_status pgpu_dispatcher_call(pgpu_dispatcher *dispatcher, const pgpu_argument *arguments,
                                 size_t count, const pgpu_launch_options *geometry,
                                 pgpu_stream *stream)
{
    REQUIRE(dispatcher);
    REQUIRE(geometry);
    pgpu_status status;
    TRY(stream_choose_for_work(dispatcher->device, &stream));
    return repeat_call(dispatcher, arguments, count, geometry, stream, &status)
               ? status
               : call_anew(dispatcher, arguments, count, geometry, stream);
}
