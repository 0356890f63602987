/* Turning the kernel specification of a T1 file into a job. It takes the keys that Kernel Tuner
 * adds to the schema: ProblemSize, GridDivX to GridDivZ, and MemType. */
#include <math.h>

#include "base/options.h"
#include "tune/search.h"

/* Adds the greatest or the least value of a parameter. Returns false for a derived one. */
static bool add_extreme(const char *define, bool is_max, struct strings *extremes)
{
    struct axis axis = {0};
    struct text text = {0};
    const bool is_read =
        axis_read(define, true, (struct scope){0}, &axis) == PGPU_OK && axis.kind != AXIS_DERIVED;
    uint64_t best = is_max && axis.kind == AXIS_RANGE ? axis.count - 1 : 0;
    for (uint64_t place = 1; is_read && axis.kind == AXIS_LIST && place < axis.count; place++)
        best = (axis.values[place].real > axis.values[best].real) == is_max ? place : best;
    if (is_read) {
        value_append(axis_value(&axis, best), &text);
        strings_add(extremes, "%s", text_string(&text));
    }
    extremes->failed |= text.failed;
    text_free(&text);
    axis_free(&axis);
    return is_read && !extremes->failed;
}

/* If the text starts with max(NAME) or min(NAME) for a parameter, appends that of its values, and
 * returns what follows. Otherwise returns NULL. */
static const char *append_extreme(const char *text, struct t1 *t1, struct text *out)
{
    const bool is_max = string_starts_with(text, "max(");
    const char *name = is_max || string_starts_with(text, "min(") ? text + strlen("max(") : "";
    const size_t length = string_identifier_length(name);
    const size_t size = strlen("max()") + length;
    size_t parameter;
    size_t extreme = t1->extremes.count;
    if (name[length] != ')' || !map_find_bytes(&t1->by_name, name, length, &parameter))
        return NULL;
    if (!map_find_bytes(&t1->by_extreme, text, size, &extreme)) {
        if (!add_extreme(t1->parameters.items[parameter], is_max, &t1->extremes))
            return NULL;
        map_add_bytes(&t1->by_extreme, text, size, extreme);
    }
    text_append_string(out, t1->extremes.items[extreme]);
    return text + size;
}

/* Appends an expression, which the file gives as a string or a number; or 1 if it is absent. */
static void append_expression(const json_t *value, struct t1 *t1, struct text *out)
{
    text_append_string(out, json_is_string(value) ? "python(" : "");
    for (const char *at = json_string_value(value), *rest; at && *at; at = rest ? rest : at + 1)
        if (!(rest = append_extreme(at, t1, out)))
            text_append_bytes(out, at, 1);
    if (json_is_number(value))
        json_append(value, 0, out);
    else
        text_append_string(out, json_is_string(value) ? ")" : "1");
}

static pgpu_status read_geometry(const json_t *kernel, struct t1 *t1)
{
    static const char *const axes[] = {"X", "Y", "Z"};
    static const char *const divisors[] = {"GridDivX", "GridDivY", "GridDivZ"};
    const json_t *local = json_object_get(kernel, "LocalSize");
    const json_t *global = json_object_get(kernel, "GlobalSize");
    const char *kind = json_get_text(
        kernel, *json_get_text(kernel, "GlobalSizeType") ? "GlobalSizeType" : "Language");
    struct strings sizes = {0};
    bool divides = false;
    for (size_t i = 0; i < COUNT(divisors); i++)
        divides |=
            t1->problem.size > 0 && json_array_size(json_object_get(kernel, divisors[i])) > 0;
    if (!json_object_get(local, "X") || (!divides && !json_object_get(global, "X")))
        return FAIL(PGPU_FILE_ERROR,
                    "the kernel needs a \"LocalSize\" and a \"GlobalSize\", each with an \"X\"");
    const pgpu_status status = divides ? geometry_read_problem(t1->problem.data, &sizes) : PGPU_OK;
    for (size_t i = 0; i < COUNT(axes); i++) {
        const json_t *factors = json_object_get(kernel, divisors[i]);
        text_separate(&t1->block, ",");
        append_expression(json_object_get(local, axes[i]), t1, &t1->block);
        text_separate(&t1->extents, ",");
        if (i >= sizes.count) {
            append_expression(divides ? NULL : json_object_get(global, axes[i]), t1, &t1->extents);
            continue;
        }
        text_append(&t1->extents, "ceil_div(%.*s,", (int)define_name_length(sizes.items[i]),
                    sizes.items[i]);
        for (size_t j = 0; j == 0 || j < json_array_size(factors); j++) {
            text_append_string(&t1->extents, j > 0 ? "*" : "");
            append_expression(json_array_size(factors) > 0 ? json_array_get(factors, j)
                                                           : json_object_get(local, axes[i]),
                              t1, &t1->extents);
        }
        text_append_string(&t1->extents, ")");
    }
    strings_free(&sizes);
    pgpu_geometry *geometry = &t1->job.geometry;
    const json_t *shared = json_object_get(kernel, "SharedMemory");
    if (json_is_string(shared) || json_number_value(shared) > 0)
        append_expression(shared, t1, &t1->shared);
    geometry->shared_bytes = geometry->shared_bytes ? geometry->shared_bytes : t1->shared.data;
    geometry->block = geometry->block ? geometry->block : t1->block.data;
    if (!geometry->grid && !geometry->size)
        *(!divides && strcmp(kind, "OpenCL") == 0 ? &geometry->size : &geometry->grid) =
            t1->extents.data;
    return status;
}

static pgpu_status check_geometry(const struct t1 *t1)
{
    struct strings names = {0};
    pgpu_status status =
        t1->problem.size > 0 ? geometry_read_problem(t1->problem.data, &names) : PGPU_OK;
    strings_add_list(&names, t1->compile.defines);
    strings_add_list(&names, strings_list(&t1->parameters));
    struct scope scope = {.defines = strings_list(&names), .dry = true};
    if (status == PGPU_OK &&
        geometry_evaluate(&t1->job.geometry, &scope, &(pgpu_launch_options){0}) != PGPU_OK &&
        *scope.problem)
        status =
            FAIL(PGPU_FILE_ERROR,
                 "in its \"LocalSize\" or its grid, %s; --block, --grid and --size replace those",
                 scope.problem);
    strings_free(&names);
    return status;
}

static pgpu_status read_type(const char *name, pgpu_type *type, uint32_t *lanes)
{
    /* In T1 an int8 has 8 bits, but a float8 has 8 lanes. */
    *lanes = 1;
    for (*type = PGPU_BOOL; *type <= PGPU_U64; ++*type)
        if (strcmp(name, type_facts(*type)->numpy_name) == 0)
            return PGPU_OK;
    return type_from_c_name(name, strlen(name), type, lanes)
               ? PGPU_OK
               : FAIL(PGPU_UNSUPPORTED, "the type '%.40s' is not one that polygpu can fill", name);
}

/* A file is looked for beside the T1 file, in the current folder, and then one folder up. */
static void find_file(const char *name, const char *t1_file, struct text *path)
{
    struct text folder = {0};
    os_path_folder(t1_file, &folder);
    const char *const prefixes[][2] = {{text_string(&folder), "/"},
                                       {"", ""},
                                       {text_string(&folder), "/../"},
                                       {text_string(&folder), "/"}};
    for (size_t i = 0; i < COUNT(prefixes) && !os_path_exists(text_string(path)); i++) {
        const bool is_plain = os_path_is_absolute(name) ||
                              (strcmp(prefixes[i][0], ".") == 0 && strlen(prefixes[i][1]) == 1);
        text_free(path);
        text_append(path, "%s%s%s", is_plain ? "" : prefixes[i][0], is_plain ? "" : prefixes[i][1],
                    name);
    }
    path->failed |= folder.failed;
    text_free(&folder);
}

static void append_number(const json_t *number, pgpu_type type, struct text *out)
{
    const double real = json_is_true(number) ? 1 : json_number_value(number);
    if (json_is_integer(number))
        json_append(number, 0, out);
    else if (!type_is_float(type) && real == floor(real))
        text_append(out, "%.0f", real);
    else
        value_append((struct value){VALUE_REAL, .real = real}, out);
}

/* Appends the ARG for an array of the argument's type and size, with the contents of `filling`. */
static pgpu_status append_array(const json_t *argument, const json_t *filling, const char *t1_file,
                                struct t1 *t1, struct text *out)
{
    const char *fill = json_get_text(filling, "FillType");
    const bool is_raw = strcmp(fill, "BinaryRaw") == 0;
    const bool is_random = strcmp(fill, "Random") == 0;
    pgpu_type type;
    uint32_t lanes;
    struct text path = {0};
    TRY(read_type(json_get_text(argument, "Type"), &type, &lanes));
    if (!is_raw && !is_random && *fill && strcmp(fill, "Constant") != 0)
        return FAIL(PGPU_UNSUPPORTED,
                    "its \"FillType\" is '%.40s', and polygpu has Constant, Random and BinaryRaw",
                    fill);
    text_append(out, "%s:%s:", is_raw ? "raw" : is_random ? "rand" : "fill", pgpu_type_name(type));
    append_expression(json_object_get(argument, "Size"), t1, out);
    if (lanes > 1)
        text_append(out, "x%u", lanes);
    text_append_string(out, is_random ? "" : ":");
    if (is_raw)
        find_file(json_get_text(filling, "DataSource"), t1_file, &path);
    else if (!is_random)
        append_number(json_object_get(filling, "FillValue"), type, out);
    text_append_string(out, text_string(&path));
    text_free(&path);
    return PGPU_OK;
}

static pgpu_status append_scalar(const json_t *argument, struct t1 *t1, struct text *out)
{
    const json_t *value = json_object_get(argument, "FillValue");
    pgpu_type type;
    uint32_t lanes;
    TRY(read_type(json_get_text(argument, "Type"), &type, &lanes));
    if (strcmp(json_get_text(argument, "MemoryType"), "Local") == 0) {
        text_append(out, "local:%zu*", type_size(type) * lanes);
        append_expression(json_object_get(argument, "Size"), t1, out);
        return PGPU_OK;
    }
    if (lanes > 1 || !value)
        return FAIL(PGPU_UNSUPPORTED,
                    "a scalar needs a \"FillValue\", and a type that is no vector");
    text_append(out, "%s:", pgpu_type_name(type));
    if (json_is_string(value))
        append_expression(value, t1, out);
    else
        append_number(value, type, out);
    return PGPU_OK;
}

/* The job has one pair of tolerances, which the first threshold sets. */
static void take_threshold(const json_t *answer, pgpu_job *job)
{
    const json_t *threshold = json_object_get(answer, "ValidationThreshold");
    if (!threshold || job->rtol != 0 || job->atol != 0)
        return;
    job->rtol = job->atol = PGPU_NO_TOLERANCE;
    if (json_number_value(threshold) > 0)
        *(strstr(json_get_text(answer, "ValidationMethod"), "Relative") ? &job->rtol : &job->atol) =
            json_number_value(threshold);
}

/* `answer` is the entry of "ReferenceArguments" for the argument, or NULL. */
static pgpu_status append_argument(const json_t *argument, const json_t *answer,
                                   const char *t1_file, struct t1 *t1, struct text *out)
{
    const char *memory = json_get_text(argument, "MemoryType");
    const char *name = json_get_text(argument, "Name");
    const bool is_symbol = strcmp(memory, "Symbol") == 0;
    if (strcmp(memory, "Scalar") == 0 || strcmp(memory, "Local") == 0)
        return append_scalar(argument, t1, out);
    if (!is_symbol && strcmp(memory, "Vector") != 0)
        return FAIL(PGPU_FILE_ERROR,
                    "its \"MemoryType\" is '%.40s', and not Scalar, Vector, Local or Symbol",
                    memory);
    take_threshold(answer, &t1->job);
    const bool is_constant =
        is_symbol || strcmp(json_get_text(argument, "MemType"), "Constant") == 0;
    const bool is_written =
        answer || (!is_constant && strcmp(json_get_text(argument, "AccessType"), "ReadOnly") != 0);
    text_append_string(out, is_written ? "check:" : "");
    TRY(append_array(argument, argument, t1_file, t1, out));
    if (is_constant && !is_written)
        strings_add(&t1->constants, "%s=%s", name, text_string(out));
    if (is_symbol)
        text_free(out);
    text_append_string(out, answer ? "=>" : "");
    return answer ? append_array(argument, answer, t1_file, t1, out) : PGPU_OK;
}

static pgpu_status read_arguments(const json_t *kernel, const char *t1_file, struct t1 *t1)
{
    const json_t *arguments = json_object_get(kernel, "Arguments");
    const json_t *answers = json_object_get(kernel, "ReferenceArguments");
    struct map by_target = {0};
    for (size_t i = 0; i < json_array_size(answers); i++)
        map_add(&by_target, json_get_text(json_array_get(answers, i), "TargetName"), i);
    pgpu_status status = by_target.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    for (size_t i = 0; status == PGPU_OK && i < json_array_size(arguments); i++) {
        const json_t *argument = json_array_get(arguments, i);
        struct text text = {0};
        size_t answer = json_array_size(answers);
        map_find(&by_target, json_get_text(argument, "Name"), &answer);
        status = error_explain(
            append_argument(argument, json_array_get(answers, answer), t1_file, t1, &text),
            "argument %zu", i);
        if (text.size > 0)
            strings_add(&t1->arguments, "%s", text.data);
        t1->arguments.failed |= text.failed;
        text_free(&text);
    }
    map_free(&by_target);
    return status;
}

static pgpu_status read_source(const json_t *kernel, const char *t1_file, struct t1 *t1)
{
    const char *language = json_get_text(kernel, "Language");
    const json_t *options = json_object_get(kernel, "CompilerOptions");
    pgpu_compile_options *compile = &t1->compile;
    pgpu_source *source = &compile->source;
    t1->kernels[0] = json_get_text(kernel, "KernelName");
    if (!*t1->kernels[0] || !*json_get_text(kernel, "KernelFile"))
        return FAIL(PGPU_FILE_ERROR,
                    "it has no \"KernelSpecification\" with a \"KernelName\" and a \"KernelFile\"");
    find_file(json_get_text(kernel, "KernelFile"), t1_file, &t1->source);
    source->path = source->path || source->text ? source->path : text_string(&t1->source);
    if (!source->language && pgpu_language_of_path(source->path) != PGPU_LANGUAGE_PORTABLE)
        source->language = strcmp(language, "CUDA") == 0     ? PGPU_LANGUAGE_CUDA
                           : strcmp(language, "HIP") == 0    ? PGPU_LANGUAGE_HIP
                           : strcmp(language, "OpenCL") == 0 ? PGPU_LANGUAGE_OPENCL
                                                             : PGPU_LANGUAGE_DEFAULT;
    if (!source->language && !pgpu_language_of_path(source->path))
        return FAIL(PGPU_UNSUPPORTED,
                    "its \"Language\" is '%.40s', and polygpu has CUDA, HIP and OpenCL", language);
    for (size_t i = 0; i < json_array_size(options); i++)
        if (json_is_string(json_array_get(options, i)))
            strings_add(&t1->options, "%s", json_string_value(json_array_get(options, i)));
    /* Sources for Kernel Tuner keep their own default values under #ifndef kernel_tuner. */
    if (json_object_get(kernel, "ProblemSize"))
        strings_add(&t1->options, "-Dkernel_tuner=1");
    strings_add_list(&t1->options, compile->options);
    compile->options = strings_list(&t1->options);
    compile->kernels = list_count(compile->kernels) > 0 ? compile->kernels : t1->kernels;
    return PGPU_OK;
}

pgpu_status t1_read_job(const json_t *kernel, const pgpu_search_options *options, struct t1 *t1)
{
    pgpu_job *job = &t1->job;
    *job = options->job ? *options->job : PGPU_JOB();
    TRY(OPTIONS_READ(pgpu_compile_options, job->compile, &t1->compile));
    t1->compile.struct_size = sizeof t1->compile;
    job->compile = &t1->compile;
    TRY(read_source(kernel, options->t1_file, t1));
    TRY(read_geometry(kernel, t1));
    TRY(check_geometry(t1));
    if (list_count(job->arguments) == 0) {
        TRY(read_arguments(kernel, options->t1_file, t1));
        job->arguments = strings_list(&t1->arguments);
    }
    strings_add_list(&t1->constants, job->constants);
    job->constants = strings_list(&t1->constants);
    const bool failed = t1->arguments.failed || t1->constants.failed || t1->options.failed ||
                        t1->source.failed || t1->extents.failed || t1->block.failed ||
                        t1->shared.failed || t1->extremes.failed;
    return failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}
