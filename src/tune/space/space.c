/* Building a search space, and going between a configuration's number and its defines. */
#include "tune/space/space.h"

#include <stdlib.h>

#include "base/geometry.h"

static struct scope scope_of(const struct space *space)
{
    return (struct scope){.defines = strings_list(&space->symbols), .index = &space->index};
}

static pgpu_status add_axis(struct space *space, const char *define, bool has_lists)
{
    struct axis *axis = &space->axes[space->axis_count++];
    TRY(axis_read(define, has_lists, scope_of(space), axis));
    /* Only the name counts in a symbol, but for a derived define. */
    strings_add(&space->symbols, "%s", axis->kind == AXIS_DERIVED ? define : axis->name.data);
    scope_index_add(&space->index, axis->name.data);
    if (space->symbols.failed || space->index.first.failed)
        return FAIL_HOST_MEMORY();
    if (axis->count > (UINT64_C(1) << MAX_VARYING) / space->size)
        return FAIL(PGPU_BAD_ARGUMENT, "the defines have more than 2^62 combinations");
    space->size *= axis->count;
    if (axis->count > 1)
        space->varying[space->varying_count++] = space->axis_count - 1;
    size_t first = 0;
    map_find(&space->index.first, axis->name.data, &first);
    if (&space->axes[first] == axis)
        return PGPU_OK;
    if (first < space->problem_count)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "%s is a size of the problem, so it cannot be defined too; give the "
                    "compiler its value under another name, as in -D WIDTH:=%s",
                    axis->name.data, axis->name.data);
    if (axis->count + space->axes[first].count > 2)
        return FAIL(PGPU_BAD_ARGUMENT, "%s is swept, so it cannot be defined twice",
                    axis->name.data);
    return PGPU_OK;
}

static pgpu_status add_problem(struct space *space, const char *problem)
{
    struct strings sizes = {0};
    pgpu_status status = problem ? geometry_read_problem(problem, &sizes) : PGPU_OK;
    for (size_t i = 0; status == PGPU_OK && i < sizes.count; i++, space->problem_count++)
        status = add_axis(space, sizes.items[i], false);
    strings_free(&sizes);
    return status;
}

static pgpu_status add_condition(struct space *space, const char *text)
{
    struct condition *condition = &space->conditions[space->condition_count++];
    struct scope scope = scope_of(space);
    condition->text = text;
    if (!expression_parse(&scope, text, &condition->expression))
        return FAIL(scope_status(&scope), "--where '%.200s': %s", text, scope.problem);
    condition->uses = calloc(condition->expression.count, sizeof *condition->uses);
    if (!condition->uses)
        return FAIL_HOST_MEMORY();
    for (uint32_t i = 1; i < condition->expression.count; i++) {
        const struct node *node = &condition->expression.nodes[i];
        for (size_t j = 0; j < COUNT(node->operands); j++)
            condition->uses[i] |= condition->uses[node->operands[j]];
        for (size_t j = 0; node->operation == OP_DEFINE && j < space->varying_count; j++)
            condition->uses[i] |= (uint64_t)(space->varying[j] == node->define) << j;
    }
    return PGPU_OK;
}

pgpu_status space_create(const struct space_description *description, struct space *space)
{
    const size_t defines = list_count(description->fixed) + list_count(description->parameters);
    *space = (struct space){.description = *description, .size = 1};
    if (defines > MAX_AXES)
        return FAIL(PGPU_BAD_ARGUMENT, "there are %zu defines; the limit is %d", defines, MAX_AXES);
    space->axes = calloc(defines + PGPU_MAX_PROBLEM_SIZES, sizeof *space->axes);
    space->values = calloc(defines + PGPU_MAX_PROBLEM_SIZES, sizeof *space->values);
    space->conditions = calloc(list_count(description->conditions) + 1, sizeof *space->conditions);
    if (!space->axes || !space->values || !space->conditions)
        return FAIL_HOST_MEMORY();
    TRY(add_problem(space, description->problem));
    for (const char *const *define = description->fixed; define && *define; define++)
        TRY(add_axis(space, *define, false));
    for (const char *const *define = description->parameters; define && *define; define++)
        TRY(add_axis(space, *define, true));
    uint64_t stride = 1;
    for (size_t i = space->axis_count; i-- > 0; stride *= space->axes[i].count) {
        space->axes[i].stride = stride;
        space->values[i] = axis_value(&space->axes[i], 0);
    }
    for (const char *const *text = description->conditions; text && *text; text++)
        TRY(add_condition(space, *text));
    return PGPU_OK;
}

void space_free(struct space *space)
{
    for (size_t i = 0; i < space->axis_count; i++)
        axis_free(&space->axes[i]);
    for (size_t i = 0; i < space->condition_count; i++) {
        expression_free(&space->conditions[i].expression);
        free(space->conditions[i].uses);
    }
    free(space->axes);
    free(space->values);
    free(space->conditions);
    free(space->runs);
    strings_free(&space->symbols);
    map_free(&space->index.first);
    *space = (struct space){0};
}

static void set_values(struct space *space, uint64_t number)
{
    for (size_t i = 0; i < space->varying_count; i++) {
        const size_t axis = space->varying[i];
        space->values[axis] = axis_value(&space->axes[axis], space_place(space, number, axis));
    }
}

static void append_label(const struct space *space, struct text *label)
{
    text_append_string(label, "");
    for (size_t i = 0; i < space->varying_count; i++) {
        text_separate(label, " ");
        text_append(label, "%s=", space->axes[space->varying[i]].name.data);
        value_append(space->values[space->varying[i]], label);
    }
}

/* Records that an expression has no value in the configuration that was looked at last. */
static pgpu_status refuse(const struct space *space, const char *option, const char *text,
                          const char *problem)
{
    struct text label = {0};
    append_label(space, &label);
    error_record(PGPU_BAD_ARGUMENT, "%s '%.200s'%s%s: %s", option, text,
                 label.size > 0 ? " at " : "", text_string(&label), problem);
    text_free(&label);
    return PGPU_BAD_ARGUMENT;
}

pgpu_status space_select(struct space *space, uint64_t number, struct configuration *configuration)
{
    struct scope scope = scope_of(space);
    *configuration = (struct configuration){.number = number};
    set_values(space, number);
    for (size_t i = 0; i < space->axis_count; i++) {
        const struct axis *axis = &space->axes[i];
        struct value value = space->values[i];
        struct text text = {0};
        if (axis->kind == AXIS_DERIVED &&
            !expression_compute(&scope, &axis->derivation, axis->derivation.root, space->values,
                                &value))
            return refuse(space, "-D", scope.defines[i], scope.problem);
        value_append(value, &text);
        strings_add(&configuration->names, "%s%s%s", axis->name.data,
                    axis->kind == AXIS_BARE ? "" : "=",
                    axis->kind == AXIS_BARE ? "" : text_string(&text));
        configuration->names.failed |= text.failed;
        text_free(&text);
    }
    append_label(space, &configuration->label);
    if (configuration->names.failed || configuration->label.failed)
        return FAIL_HOST_MEMORY();
    configuration->defines = strings_list(&configuration->names) + space->problem_count;
    return PGPU_OK;
}

void configuration_free(struct configuration *configuration)
{
    strings_free(&configuration->names);
    text_free(&configuration->label);
}

pgpu_status space_find(const struct space *space, const char *const *defines, uint64_t *number)
{
    const struct scope given = {.defines = defines};
    *number = 0;
    for (size_t i = 0; i < space->varying_count; i++) {
        const struct axis *axis = &space->axes[space->varying[i]];
        const char *text = scope_look_up(&given, axis->name.data, axis->name.size);
        uint64_t place;
        if (!text)
            return FAIL(PGPU_BAD_ARGUMENT, "the configuration has no %s", axis->name.data);
        if (!axis_find(axis, value_of_text(text), &place))
            return FAIL(PGPU_BAD_ARGUMENT, "%s is not one of the values of %s", text,
                        axis->name.data);
        *number += place * axis->stride;
    }
    return PGPU_OK;
}

pgpu_status space_passes(struct space *space, uint64_t number, bool *passes)
{
    *passes = !space->is_listed || space_index_of(space, number, &(uint64_t){0});
    if (space->is_listed)
        return PGPU_OK;
    struct scope scope = scope_of(space);
    set_values(space, number);
    for (size_t i = 0; *passes && i < space->condition_count; i++)
        if (!expression_holds(&scope, &space->conditions[i].expression, space->values, passes))
            return refuse(space, "--where", space->conditions[i].text, scope.problem);
    if (!*passes || !space->description.accepts)
        return PGPU_OK;
    struct configuration configuration;
    const pgpu_status status = space_select(space, number, &configuration);
    *passes = status == PGPU_OK &&
              space->description.accepts(space->description.user, configuration.defines);
    configuration_free(&configuration);
    return status;
}

pgpu_status space_resolve(const char *problem, const char *const *defines, struct strings *names)
{
    struct space space;
    struct configuration only = {0};
    pgpu_status status =
        space_create(&(struct space_description){problem, .fixed = defines}, &space);
    if (status == PGPU_OK)
        status = space_select(&space, 0, &only);
    *names = only.names;
    text_free(&only.label);
    space_free(&space);
    return status;
}

void space_list_words(const struct space *space, struct strings *defines)
{
    for (const struct axis *axis = space->axes; axis < space->axes + space->axis_count; axis++)
        for (size_t i = 0; axis->kind == AXIS_LIST && i < axis->count; i++)
            if (axis->values[i].kind == VALUE_TEXT)
                strings_add(defines, "%s=%s", axis->name.data, axis->values[i].text);
}
