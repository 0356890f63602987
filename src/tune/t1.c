/* Reading the space and the budget of a tuning problem in the T1 format. */
#include <math.h>

#include "tune/search.h"

/* The define of that name, or NULL. */
static const char *find_define(const char *const *defines, const char *name, size_t length)
{
    for (; defines && *defines; defines++)
        if (define_name_length(*defines) == length && strncmp(*defines, name, length) == 0)
            return *defines;
    return NULL;
}

static pgpu_status add_parameter(const json_t *parameter, const char *const *replaced,
                                 struct t1 *t1)
{
    const char *name = json_get_text(parameter, "Name");
    const json_t *list = json_object_get(parameter, "Values");
    struct strings values = {0};
    struct text text = {0};
    if (!*name || name[string_identifier_length(name)] || !list)
        return FAIL(PGPU_FILE_ERROR,
                    "a tuning parameter needs \"Values\", and a \"Name\" that can be a define's, "
                    "not '%.60s'",
                    name);
    /* A list in JSON reads as one in Python. */
    if (!json_is_string(list))
        json_append(list, 0, &text);
    const pgpu_status status =
        t1_read_values(json_is_string(list) ? json_string_value(list) : text_string(&text),
                       &t1->listed_bytes, &values);
    text_free(&text);
    for (size_t i = 0; i < values.count; i++) {
        text_append_string(&text, i > 0 ? "," : "");
        for (const char *c = values.items[i]; *c; c++)
            text_append_bytes(&text, *c == ',' ? "\\," : c, *c == ',' ? 2 : 1);
    }
    const char *replacement = find_define(replaced, name, strlen(name));
    if (replacement)
        strings_add(&t1->parameters, "%s", replacement);
    else
        strings_add(&t1->parameters, "%s=%s", name, text_string(&text));
    t1->parameters.failed |= text.failed;
    text_free(&text);
    strings_free(&values);
    return error_explain(status, "the parameter %s", name);
}

/* A parameter that is listed again with the same values counts once. */
static void drop_if_repeated(struct map *seen, struct t1 *t1)
{
    if (t1->parameters.failed)
        return;
    const size_t last = t1->parameters.count - 1;
    const char *define = t1->parameters.items[last];
    if (map_find(seen, define, NULL)) {
        strings_drop_last(&t1->parameters);
        return;
    }
    map_add(seen, define, last);
    map_add_bytes(&t1->by_name, define, define_name_length(define), last);
    t1->parameters.failed = seen->failed || t1->by_name.failed;
}

static pgpu_status read_parameters(const json_t *parameters, const char *const *given,
                                   struct t1 *t1)
{
    struct map seen = {0};
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; status == PGPU_OK && i < json_array_size(parameters); i++)
        if ((status = add_parameter(json_array_get(parameters, i), given, t1)) == PGPU_OK)
            drop_if_repeated(&seen, t1);
    for (; status == PGPU_OK && given && *given; given++) {
        strings_add(&t1->parameters, "%s", *given);
        drop_if_repeated(&seen, t1);
    }
    map_free(&seen);
    return status == PGPU_OK && t1->parameters.failed ? FAIL_HOST_MEMORY() : status;
}

/* The condition is parsed by itself, so that one which is malformed is the file's fault. */
static pgpu_status add_condition(const char *text, struct scope scope, struct t1 *t1)
{
    struct expression expression = {0};
    const char *rest = text;
    const bool is_parsed = expression_parse_first(&scope, &rest, DIALECT_PYTHON, &expression) &&
                           (!*rest || scope_fail(&scope, "'%.20s' is left over", rest));
    expression_free(&expression);
    strings_add(&t1->conditions, "python(%s)", text);
    return is_parsed ? PGPU_OK
                     : FAIL(PGPU_FILE_ERROR, "the condition '%.200s': %s", text, scope.problem);
}

static pgpu_status read_conditions(const json_t *conditions, struct t1 *t1)
{
    struct strings names = {0};
    struct scope_index index = {0};
    if (json_array_size(conditions) == 0)
        return PGPU_OK;
    pgpu_status status =
        t1->problem.size > 0 ? geometry_read_problem(t1->problem.data, &names) : PGPU_OK;
    /* The values are left out, since each use of a name would read them. */
    for (const char *const *define = strings_list(&t1->parameters); *define; define++) {
        const size_t length = define_name_length(*define);
        strings_add(&names, "%.*s", (int)((*define)[length] == '=' ? length : strlen(*define)),
                    *define);
    }
    for (size_t i = 0; i < names.count; i++)
        scope_index_add(&index, names.items[i]);
    if (status == PGPU_OK && (names.failed || index.first.failed))
        status = FAIL_HOST_MEMORY();
    for (size_t i = 0; status == PGPU_OK && i < json_array_size(conditions); i++)
        status =
            add_condition(json_get_text(json_array_get(conditions, i), "Expression"),
                          (struct scope){.defines = strings_list(&names), .index = &index}, t1);
    map_free(&index.first);
    strings_free(&names);
    return status;
}

static pgpu_status read_space(const json_t *space, const pgpu_search_options *options,
                              struct t1 *t1)
{
    const json_t *parameters = json_object_get(space, "TuningParameters");
    if (json_array_size(parameters) > MAX_AXES)
        return FAIL(PGPU_FILE_ERROR, "it has more than %d parameters", MAX_AXES);
    if (!json_is_array(parameters))
        return FAIL(PGPU_FILE_ERROR, "it is not in the T1 format: it has no \"ConfigurationSpace\" "
                                     "with \"TuningParameters\"");
    TRY(read_parameters(parameters, options->parameters, t1));
    TRY(read_conditions(json_object_get(space, "Conditions"), t1));
    strings_add_list(&t1->conditions, options->conditions);
    return t1->conditions.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status read_problem(const json_t *sizes, struct text *problem)
{
    for (size_t i = 0; i < (json_is_array(sizes) ? json_array_size(sizes) : sizes != NULL); i++) {
        const json_t *size = json_is_array(sizes) ? json_array_get(sizes, i) : sizes;
        const double number = json_number_value(size);
        if (number < 1 || number > 0x1p53 || number != floor(number) || i == PGPU_MAX_PROBLEM_SIZES)
            return FAIL(PGPU_FILE_ERROR,
                        "\"ProblemSize\" must be up to %d whole numbers of at least 1",
                        PGPU_MAX_PROBLEM_SIZES);
        text_append(problem, "%s%.0f", i > 0 ? ", " : "", number);
    }
    return problem->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

/* The budget is for the default strategy. The file's own is not followed, but one that tries
 * everything sets the budget. */
static pgpu_status read_budget(pgpu_search_options *options, struct t1 *t1)
{
    const json_t *budgets = json_object_get(t1->document, "Budget");
    const char *strategy = json_get_text(json_object_get(t1->document, "Search"), "Name");
    if (options->evaluations > 0 || options->seconds > 0 ||
        options->strategy != PGPU_STRATEGY_DEFAULT)
        return PGPU_OK;
    if (json_array_size(budgets) == 0 &&
        (strcmp(strategy, "brute_force") == 0 || strcmp(strategy, "Deterministic") == 0))
        t1->share = 1;
    for (size_t i = 0; i < json_array_size(budgets); i++) {
        const char *type = json_get_text(json_array_get(budgets, i), "Type");
        const double amount =
            json_number_value(json_object_get(json_array_get(budgets, i), "BudgetValue"));
        if (amount > 0 && strcmp(type, "ConfigurationCount") == 0)
            options->evaluations = (uint64_t)ceil(fmin(amount, 0x1p62));
        else if (amount > 0 && strcmp(type, "TuningDuration") == 0)
            options->seconds = amount;
        else if (amount > 0 && strcmp(type, "ConfigurationFraction") == 0)
            t1->share = amount;
        else
            return FAIL(PGPU_FILE_ERROR,
                        "a budget of the type '%.40s' and the value %g is not one that T1 has",
                        type, amount);
    }
    return PGPU_OK;
}

static pgpu_status read_all(pgpu_search_options *options, struct t1 *t1)
{
    const json_t *kernel = json_object_get(t1->document, "KernelSpecification");
    if (options->problem)
        text_append_string(&t1->problem, options->problem);
    else
        TRY(read_problem(json_object_get(kernel, "ProblemSize"), &t1->problem));
    TRY(read_space(json_object_get(t1->document, "ConfigurationSpace"), options, t1));
    TRY(read_budget(options, t1));
    options->parameters = strings_list(&t1->parameters);
    options->conditions = strings_list(&t1->conditions);
    options->problem = t1->problem.data;
    options->name = options->name ? options->name : json_get_text(kernel, "KernelName");
    if (options->replay)
        return PGPU_OK;
    TRY(t1_read_job(kernel, options, t1));
    options->job = &t1->job;
    return PGPU_OK;
}

pgpu_status t1_read(pgpu_search_options *options, struct t1 *t1)
{
    TRY(document_read_json(options->t1_file, &t1->document));
    return error_explain(read_all(options, t1), "%s", options->t1_file);
}

void t1_free(struct t1 *t1)
{
    struct strings *lists[] = {&t1->parameters, &t1->conditions, &t1->arguments,
                               &t1->constants,  &t1->options,    &t1->extremes};
    struct text *texts[] = {&t1->problem, &t1->source, &t1->extents, &t1->block, &t1->shared};
    for (size_t i = 0; i < COUNT(lists); i++)
        strings_free(lists[i]);
    for (size_t i = 0; i < COUNT(texts); i++)
        text_free(texts[i]);
    map_free(&t1->by_name);
    map_free(&t1->by_extreme);
    json_decref(t1->document);
}
