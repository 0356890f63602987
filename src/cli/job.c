/* Running one configuration of a kernel, from its arguments to its outputs; and polygpu run. */
#include "job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "space.h"

static size_t operand_count(const struct job *job)
{
    return job->options->positional.count - 2;
}

/* Reads up to `*count` extents, and sets `*count` to how many there were: 0 if `text` is NULL. */
static outcome read_extents(struct scope *scope, const char *name, const char *text,
                            uint64_t *values, size_t *count)
{
    const char *rest = text;
    const char *form = *count > 1 ? "X[,Y[,Z]]" : "a whole number";
    *count = text ? *count : 0;
    if (text && (!expression_read_list(scope, &rest, ',', values, count) || *rest))
        return MISUSE("%s takes %s, not '%s'%s%s", name, form, text, *scope->problem ? ": " : "",
                      scope->problem);
    return DONE;
}

static bool joins_to_a_power_of_two(const char *text)
{
    uint64_t joined = 0;
    for (; *text; text++)
        joined = *text == ',' ? joined : joined * 10 + (uint64_t)(*text - '0');
    return (joined & (joined - 1)) == 0;
}

/* Refuses extents that may be one number with thousands separators. 1,024 is always refused. If
 * --block has one extent, so is any such --size, like 512,512; but such a --grid or --block only if
 * its digits make a power of two, like 65,536, since 2D grids of 1D blocks are common. */
static outcome check_commas(const char *name, const char *text, const char *block)
{
    if (must_group_thousands(text))
        return MISUSE("%s %s is ambiguous: commas separate x, y and z, so write a number with none",
                      name, text);
    if (could_group_thousands(text) && !strchr(block, ',') &&
        (strcmp(name, "--size") == 0 || joins_to_a_power_of_two(text)))
        return MISUSE("%s %s is ambiguous: write one number with no commas, or give --block as "
                      "many extents, as in --block %s,1",
                      name, text, block);
    return DONE;
}

static outcome read_geometry(const struct options *options, struct scope *scope,
                             pgpu_launch_options *geometry)
{
    size_t counts[] = {3, 3, 1, 3};
    *geometry = PGPU_LAUNCH_OPTIONS(.flags = options->cooperative ? PGPU_LAUNCH_COOPERATIVE : 0);
    uint64_t *extent = options->grid ? geometry->grid : geometry->size;
    const char *name = options->grid ? "--grid" : "--size";
    const char *text = options->grid ? options->grid : options->size;
    CHECK(check_commas(name, text, options->block));
    CHECK(check_commas("--block", options->block, options->block));
    CHECK(read_extents(scope, name, text, extent, &counts[0]));
    CHECK(read_extents(scope, "--block", options->block, geometry->block, &counts[1]));
    CHECK(read_extents(scope, "--shared", options->shared, &geometry->shared_bytes, &counts[2]));
    CHECK(read_extents(scope, "--cluster", options->cluster, geometry->cluster, &counts[3]));
    for (size_t axis = 0; axis < counts[3]; axis++)
        if (geometry->cluster[axis] == 0)
            return MISUSE("--cluster %s: an extent is at least 1", options->cluster);
    for (size_t axis = 0; axis < counts[1]; axis++)
        if (geometry->block[axis] == 0 || geometry->block[axis] > UINT32_MAX)
            return MISUSE("--block %s: an extent is from 1 to %u", options->block, UINT32_MAX);
    /* The library reads a zero y or z as 1, but one that is typed out means no work. */
    for (size_t axis = 0; axis < counts[0]; axis++)
        if (extent[axis] == 0)
            memset(extent, 0, sizeof geometry->grid);
    return DONE;
}

/* Reads --flops or --bytes: a real number or an expression. A NULL `text` gives 0. */
static outcome read_amount(struct scope *scope, const char *name, const char *text, double *amount)
{
    int64_t whole = 0;
    if (!text || !parse_real(text, amount))
        *amount = !text || expression_evaluate(scope, text, &whole) ? (double)whole : -1;
    if (!isfinite(*amount) || *amount < 0)
        return MISUSE("%s takes a number of at least 0, not '%s'%s%s", name, text,
                      *scope->problem ? ": " : "", scope->problem);
    return DONE;
}

bool job_verifies(const struct job *job)
{
    bool verifies = false;
    for (const char **word = job->options->positional.items + 2; *word; word++)
        verifies |= string_starts_with(*word, "expect:") || string_starts_with(*word, "inexpect:");
    return verifies;
}

static void free_operands(const struct job *job, struct operand *operands)
{
    for (size_t i = 0; operands && i < operand_count(job); i++)
        operand_free(&operands[i]);
    free(operands);
}

/* Whatever the outcome, the caller frees the operands. */
static outcome read_expressions(struct job *job, struct scope *scope, struct operand **operands)
{
    *operands = must(calloc(operand_count(job) + 1, sizeof **operands));
    CHECK(read_geometry(job->options, scope, &job->geometry));
    CHECK(read_amount(scope, "--flops", job->options->flops, &job->flops));
    CHECK(read_amount(scope, "--bytes", job->options->bytes, &job->bytes));
    for (size_t i = 0; i < operand_count(job); i++)
        CHECK(operand_parse(job->options->positional.items[i + 2], scope, &(*operands)[i]));
    return DONE;
}

static outcome parse_named(struct job *job)
{
    const struct words *constants = &job->options->constants;
    const struct words *textures = &job->options->textures;
    job->named_count = constants->count + textures->count;
    job->named = must(calloc(job->named_count + 1, sizeof *job->named));
    for (size_t i = 0; i < job->named_count; i++) {
        bool is_texture = i >= constants->count;
        CHECK(named_parse(is_texture ? textures->items[i - constants->count] : constants->items[i],
                          is_texture, &job->named[i]));
    }
    return DONE;
}

outcome job_check_usage(const struct options *options, struct scope scope, bool *writes)
{
    struct job job = {.options = options};
    scope.dry = true;
    outcome result = read_expressions(&job, &scope, &job.operands);
    *writes = false;
    for (size_t i = 0; i < operand_count(&job); i++)
        *writes |= job.operands[i].output != NULL;
    return job_finish(&job, result == DONE ? parse_named(&job) : result);
}

outcome job_read_sources(const struct options *options, struct scope scope, struct sources *sources)
{
    struct job job = {.options = options};
    CHECK(sources_read(options, sources));
    if (sources->compiled.size == 0)
        return DONE;
    scope.dry = true;
    scope.used = must(calloc(options->defines.count + 1, sizeof *scope.used));
    outcome result = read_expressions(&job, &scope, &job.operands);
    if (result == DONE)
        result = compiled_check_defines(options, scope.used);
    free(scope.used);
    return job_finish(&job, result);
}

/* An output may replace an input, which has been read by then: that is an update in place. */
static outcome check_output(const struct job *job, size_t index)
{
    const char *path = job->operands[index].output;
    for (size_t i = 0; i < operand_count(job); i++) {
        const struct operand *other = &job->operands[i];
        CHECK(file_check_apart(path, i < index ? other->output : NULL, "which is another output"));
        CHECK(file_check_apart(path, other->reference, "which is a reference"));
    }
    return sources_check_output(job->sources, path);
}

outcome job_check_outputs(const struct options *options, const struct sources *sources,
                          struct scope scope)
{
    struct job job = {.options = options, .sources = sources};
    scope.dry = true;
    outcome result = read_expressions(&job, &scope, &job.operands);
    for (size_t i = 0; result == DONE && i < operand_count(&job); i++)
        result = job.operands[i].output ? check_output(&job, i) : DONE;
    return job_finish(&job, result);
}

/* Whether the operand is the same in every configuration that gives it the same shape and type. */
static bool is_loaded(const struct operand *operand)
{
    return operand->input || (operand->argument.kind != PGPU_ARGUMENT_VALUE &&
                              operand->argument.kind != PGPU_ARGUMENT_LOCAL);
}

/* Whether the loaded arrays can be reused for `fresh`. Only generated arrays have a shape before
 * loading; an array from a file never changes. */
static bool have_the_same_arrays(const struct job *job, const struct operand *fresh)
{
    bool same = job->list != NULL;
    for (size_t i = 0; same && i < operand_count(job); i++)
        same = fresh[i].data.dimensions == 0 ||
               (fresh[i].data.array.type == job->operands[i].data.array.type &&
                memcmp(fresh[i].data.shape, job->operands[i].data.shape,
                       sizeof fresh[i].data.shape) == 0);
    return same;
}

/* Makes `fresh` the job's operands, and takes ownership. Reuses the loaded arrays if no shape
 * or type changed. */
static outcome load_operands(struct job *job, struct operand *fresh)
{
    const bool same = have_the_same_arrays(job, fresh);
    for (size_t i = 0; same && i < operand_count(job); i++) {
        if (is_loaded(&fresh[i])) {
            const struct operand unloaded = fresh[i];
            fresh[i] = job->operands[i];
            fresh[i].tiling = unloaded.tiling;
            job->operands[i] = unloaded;
        }
    }
    if (!same) {
        pgpu_argument_list_release(job->list);
        job->list = NULL;
    }
    free_operands(job, job->operands);
    job->operands = fresh;
    for (size_t i = 0; !same && i < operand_count(job); i++) {
        job->stage = fresh[i].input || fresh[i].reference ? STAGE_INPUT : STAGE_EXPRESSIONS;
        CHECK(operand_load(&fresh[i], job->read, job->options->seed ^ (uint64_t)i << 48));
    }
    return DONE;
}

static outcome read_inputs(struct job *job, struct scope *scope)
{
    struct operand *fresh;
    const outcome result = read_expressions(job, scope, &fresh);
    if (result != DONE) {
        free_operands(job, fresh);
        return result;
    }
    CHECK(load_operands(job, fresh));
    job->stage = STAGE_INPUT;
    if (job->named)
        return DONE;
    CHECK(parse_named(job));
    for (size_t i = 0; i < job->named_count; i++)
        CHECK(job->read(job->named[i].path, &job->named[i].data));
    return DONE;
}

static outcome compile(struct job *job, const char *const *defines)
{
    const double start = os_seconds();
    const outcome result = program_make_kernel(job->sources, job->device, defines, &job->kernel);
    job->compile_ms = (os_seconds() - start) * 1e3;
    return result;
}

/* Updates the scalar arguments and restores the arrays, since an earlier configuration may have
 * left the right answer in an output. */
static outcome reset_arguments(const struct job *job)
{
    for (size_t i = 0; i < operand_count(job); i++)
        if (!is_loaded(&job->operands[i]) ||
            job->operands[i].argument.kind == PGPU_ARGUMENT_TENSOR_MAP)
            CHECK(library(
                pgpu_argument_list_replace(job->list, i, &job->operands[i].argument, NULL)));
    return library(pgpu_argument_list_restore(job->list, NULL));
}

static outcome create_arguments(struct job *job)
{
    pgpu_argument *arguments = must(calloc(operand_count(job) + 1, sizeof *arguments));
    for (size_t i = 0; i < operand_count(job); i++)
        arguments[i] = job->operands[i].argument;
    pgpu_status status =
        pgpu_ready_argument_list(job->device, arguments, operand_count(job), &job->list);
    free(arguments);
    return library(status);
}

static outcome prepare_residents(const struct job *job)
{
    for (size_t i = 0; i < operand_count(job); i++)
        CHECK(resident_prepare(&job->operands[i], job->device));
    return DONE;
}

outcome job_restore(const struct job *job)
{
    CHECK(prepare_residents(job));
    return library(pgpu_argument_list_restore(job->list, NULL));
}

static outcome run_once(struct job *job)
{
    for (size_t i = 0; i < job->named_count; i++)
        CHECK(named_copy(&job->named[i], job->device, pgpu_kernel_get_program(job->kernel)));
    CHECK(prepare_residents(job));
    CHECK(job->list ? reset_arguments(job) : create_arguments(job));
    CHECK(library(pgpu_launch_create(job->kernel, job->list, &job->geometry, &job->launch)));
    CHECK(library(pgpu_launch_run(job->launch, NULL)));
    CHECK(library(pgpu_device_wait(job->device, job->options->timeout)));
    for (size_t i = 0; i < operand_count(job); i++)
        CHECK(resident_fetch(&job->operands[i]));
    return library(pgpu_argument_list_download(job->list, NULL));
}

static outcome compare_outputs(const struct job *job, bool verbose)
{
    outcome result = DONE;
    for (size_t i = 0; i < operand_count(job); i++) {
        const struct operand *operand = &job->operands[i];
        if (!operand->reference)
            continue;
        if (npy_compare(&operand->data, &operand->expected, operand->reference, job->options->rtol,
                        job->options->atol) != DONE)
            result = FAILED;
        else if (verbose)
            printf("argument %zu matches %s\n", i, operand->reference);
    }
    return result;
}

static outcome write_outputs(const struct job *job, bool verbose)
{
    outcome result = DONE;
    for (size_t i = 0; i < operand_count(job); i++) {
        const struct operand *operand = &job->operands[i];
        if (operand->output &&
            npy_write(operand->output, operand->is_resident ? &operand->result : &operand->data) !=
                DONE)
            result = FAILED;
        if (verbose && operand->argument.kind == PGPU_ARGUMENT_OUT && !operand->output &&
            !operand->reference) {
            printf("argument %zu: ", i);
            npy_summarise(&operand->data);
        }
    }
    return result;
}

static void release_kernel(struct job *job)
{
    pgpu_launch_release(job->launch);
    pgpu_kernel_release(job->kernel);
    job->launch = NULL;
    job->kernel = NULL;
}

outcome job_run(struct job *job, struct scope scope, bool verbose)
{
    release_kernel(job);
    job->stage = STAGE_EXPRESSIONS;
    job->compile_ms = 0;
    CHECK(read_inputs(job, &scope));
    CHECK(job->device ? DONE : program_open_device(job->options, job->sources, &job->device));
    job->stage = STAGE_COMPILE;
    CHECK(compile(job, scope.defines));
    job->stage = STAGE_RUN;
    CHECK(run_once(job));
    /* Outputs are written even after a mismatch, since they help to find its cause. */
    outcome compared = compare_outputs(job, verbose);
    outcome written = write_outputs(job, verbose);
    job->stage = compared == DONE ? STAGE_OUTPUT : STAGE_CHECK;
    return compared == DONE ? written : compared;
}

outcome job_finish(struct job *job, outcome result)
{
    /* After a timeout the kernel is still running, and releasing anything would wait for it. */
    if (pgpu_last_error()->status == PGPU_TIMEOUT) {
        fflush(NULL);
        _Exit(FAILED);
    }
    release_kernel(job);
    pgpu_argument_list_release(job->list);
    pgpu_device_release(job->device);
    free_operands(job, job->operands);
    for (size_t i = 0; i < job->named_count; i++)
        named_free(&job->named[i]);
    free(job->named);
    return result;
}

outcome command_run(const struct options *options)
{
    struct sources sources = {0};
    struct job job = {.options = options, .sources = &sources, .read = npy_read};
    struct space space;
    outcome result = space_create(options, false, &space);
    if (result == DONE)
        result = job_check_usage(options, space_select(&space, 0), &(bool){false});
    if (result == DONE)
        result = job_read_sources(options, space_select(&space, 0), &sources);
    if (result == DONE)
        result = job_check_outputs(options, &sources, space_select(&space, 0));
    if (result == DONE)
        result = job_run(&job, space_select(&space, 0), true);
    space_free(&space);
    sources_free(&sources);
    return job_finish(&job, result);
}
