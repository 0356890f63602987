/* Outputs of one list that share host memory, and whose downloads would overwrite each other. Two
 * outputs that are exactly the same array are twins, and share one buffer; any other overlap is
 * refused. */
#include "launch/launches.h"

bool bindings_share_host_memory(const struct binding *a, const struct binding *b)
{
    return (uintptr_t)a->host < (uintptr_t)b->host + b->size &&
           (uintptr_t)b->host < (uintptr_t)a->host + a->size;
}

static bool outputs_overlap(const struct binding *a, const struct binding *b)
{
    return binding_is_output(a) && binding_is_output(b) && a->size > 0 && b->size > 0 &&
           bindings_share_host_memory(a, b);
}

pgpu_status twins_find(const pgpu_argument_list *list, size_t count, size_t index,
                       const struct binding *binding, struct binding **twin)
{
    *twin = NULL;
    for (size_t i = 0; i < count && binding_is_output(binding); i++) {
        struct binding *other = list->bindings[i];
        if (i == index || !outputs_overlap(binding, other))
            continue;
        if (other->host != binding->host || other->size != binding->size)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "it overlaps the output at index %zu in part, so the writes to one would "
                        "be lost; give views of one buffer instead",
                        other->position);
        *twin = other;
    }
    return PGPU_OK;
}

pgpu_status twins_share(struct binding *binding, struct binding *twin)
{
    binding->has_twin = twin->has_twin = true;
    return pgpu_buffer_view(twin->buffer, 0, binding->size, &binding->buffer);
}

const struct binding *twins_first_contents(const pgpu_argument_list *list,
                                           const struct binding *binding)
{
    for (size_t i = 0; binding->has_twin && i < list->count; i++)
        if (list->bindings[i]->kind == PGPU_ARGUMENT_INOUT &&
            list->bindings[i]->buffer->whole == binding->buffer->whole)
            return list->bindings[i];
    return binding;
}

/* Whether twin `a`'s contents win over `b`'s: an in-out array wins, and then the later
 * replacement. */
static bool takes_precedence(const struct binding *a, const struct binding *b)
{
    return a->kind != b->kind ? a->kind == PGPU_ARGUMENT_INOUT : a->given_at > b->given_at;
}

static pgpu_status rebind_to_twin(struct binding **slot, struct binding *twin)
{
    const struct binding *old = *slot;
    const pgpu_argument same = {old->kind,
                                .array = pgpu_array_1d(old->host, PGPU_UNTYPED, old->size),
                                .tensor = old->tensor};
    struct binding *fresh;
    TRY(binding_create(old->device, &same, &fresh));
    fresh->type = old->type;
    fresh->lanes = old->lanes;
    fresh->innermost = old->innermost;
    fresh->position = old->position;
    pgpu_status status = twins_share(fresh, twin);
    if (status == PGPU_OK)
        status = BACKEND_TRY(old->device, ready_argument_list, &fresh, 1);
    binding_release(status == PGPU_OK ? *slot : fresh);
    if (status == PGPU_OK)
        *slot = fresh;
    return status;
}

pgpu_status twins_join(pgpu_argument_list *list)
{
    for (size_t i = 0; list->has_loose_twins && i < list->count; i++) {
        struct binding *best = list->bindings[i];
        for (size_t j = 0; j < list->count; j++)
            if (outputs_overlap(best, list->bindings[j]) &&
                takes_precedence(list->bindings[j], best))
                best = list->bindings[j];
        if (best != list->bindings[i] && best->buffer->whole != list->bindings[i]->buffer->whole)
            TRY(rebind_to_twin(&list->bindings[i], best));
    }
    list->has_loose_twins = false;
    return PGPU_OK;
}
