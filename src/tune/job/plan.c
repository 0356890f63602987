/* Checking a job, and copying it through bytes. */
#include "tune/job/plan.h"

#include <math.h>
#include <stdlib.h>

#include "base/options.h"
#include "base/os.h"
#include "base/wire.h"

/* Goes through a plan's fields in order, and either writes each or reads it. Both processes are of
 * one build, so numbers travel as they lie in memory. */
struct courier {
    struct plan *plan;
    struct text *out; /* NULL when reading */
    struct wire_reader in;
};

static void *allocate(struct courier *courier, size_t count, size_t size)
{
    struct plan *plan = courier->plan;
    void *memory = GROW(plan->allocations, plan->allocation_count) ? calloc(count + 1, size) : NULL;
    if (memory)
        plan->allocations[plan->allocation_count++] = memory;
    courier->in.failed |= !memory;
    return memory;
}

#define CARRY(courier, field) carry_bytes((courier), &(field), sizeof(field))

static void carry_bytes(struct courier *courier, void *field, size_t size)
{
    size_t found = 0;
    const char *bytes = courier->out ? NULL : wire_take_bytes(&courier->in, &found);
    if (courier->out)
        wire_put_bytes(courier->out, field, size);
    else if (found == size)
        memcpy(field, bytes, size);
    else
        courier->in.failed = true;
}

static void carry_string(struct courier *courier, const char **string)
{
    bool is_set = *string != NULL;
    CARRY(courier, is_set);
    if (courier->out && *string)
        wire_put_string(courier->out, *string);
    else if (!courier->out)
        *string = is_set ? wire_take_bytes(&courier->in, NULL) : NULL;
}

static void carry_list(struct courier *courier, const char *const **list)
{
    if (courier->out) {
        wire_put_list(courier->out, *list);
        return;
    }
    const size_t count = wire_take_count(&courier->in);
    const char **items = allocate(courier, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = wire_take_bytes(&courier->in, NULL);
    *list = items;
}

static void carry_source(struct courier *courier, pgpu_source *source)
{
    carry_string(courier, &source->path);
    carry_string(courier, &source->text);
    CARRY(courier, source->language);
}

static void carry_sources(struct courier *courier, const pgpu_source **sources, size_t *count)
{
    CARRY(courier, *count);
    pgpu_source *copies = allocate(courier, *count, sizeof *copies);
    for (size_t i = 0; copies && i < *count; i++) {
        copies[i] = courier->out ? (*sources)[i] : (pgpu_source){0};
        carry_source(courier, &copies[i]);
    }
    *sources = copies;
}

static void carry_compile(struct courier *courier, pgpu_compile_options *options)
{
    options->struct_size = sizeof *options;
    options->defines = NULL;
    CARRY(courier, options->flags);
    carry_source(courier, &options->source);
    carry_sources(courier, &options->alternatives, &options->alternative_count);
    carry_sources(courier, &options->linked, &options->linked_count);
    carry_list(courier, &options->kernels);
    carry_list(courier, &options->include_folders);
    carry_list(courier, &options->options);
    carry_list(courier, &options->constants);
    CARRY(courier, options->header_count);
    pgpu_header *headers = allocate(courier, options->header_count, sizeof *headers);
    for (size_t i = 0; headers && i < options->header_count; i++) {
        headers[i] = courier->out ? options->headers[i] : (pgpu_header){0};
        carry_string(courier, &headers[i].name);
        carry_string(courier, &headers[i].text);
    }
    options->headers = headers;
}

static void carry_file(struct courier *courier, struct sources *sources)
{
    size_t size = 0;
    carry_compile(courier, &sources->options);
    const char *bytes = courier->out ? NULL : wire_take_bytes(&courier->in, &size);
    if (courier->out)
        wire_put_bytes(courier->out, sources->compiled.data, sources->compiled.size);
    else if (size > sources->compiled.size)
        text_append_bytes(&sources->compiled, bytes, size);
    courier->in.failed |= sources->compiled.failed;
}

static void carry_plan(struct courier *courier)
{
    struct plan *plan = courier->plan;
    pgpu_job *job = &plan->job;
    const char **strings[] = {&job->device,
                              &job->geometry.grid,
                              &job->geometry.size,
                              &job->geometry.block,
                              &job->geometry.cluster,
                              &job->geometry.shared_bytes,
                              &job->flops,
                              &job->bytes};
    const char *const **lists[] = {&job->arguments, &job->constants, &job->textures,
                                   &job->reference};
    for (size_t i = 0; i < COUNT(strings); i++)
        carry_string(courier, strings[i]);
    for (size_t i = 0; i < COUNT(lists); i++)
        carry_list(courier, lists[i]);
    CARRY(courier, job->flags);
    CARRY(courier, job->geometry.flags);
    CARRY(courier, job->rtol);
    CARRY(courier, job->atol);
    CARRY(courier, plan->benchmark);
    CARRY(courier, plan->seed);
    CARRY(courier, plan->problem_count);
    CARRY(courier, plan->has_many);
    CARRY(courier, plan->needs_energy);
    CARRY(courier, plan->has_check);
    CARRY(courier, plan->has_reference);
    carry_file(courier, &plan->sources);
    if (plan->has_reference)
        carry_file(courier, &plan->reference);
    job->compile = &plan->sources.options;
    job->benchmark = &plan->benchmark;
}

static pgpu_status read_bytes(struct plan *plan)
{
    struct courier courier = {
        plan, NULL, {plan->bytes.data, plan->bytes.data + plan->bytes.size, false}};
    if (!plan->bytes.failed)
        carry_plan(&courier);
    return plan->bytes.failed || courier.in.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

pgpu_status plan_receive(struct plan *plan)
{
    TRY(read_bytes(plan));
    TRY(plan->sources.compiled.size > 0 ? compiled_open(&plan->sources) : PGPU_OK);
    return plan->reference.compiled.size > 0 ? compiled_open(&plan->reference) : PGPU_OK;
}

static pgpu_status check_job(const pgpu_job *job, const pgpu_benchmark_options *benchmark)
{
    TRY(options_check_flags(job->flags, PGPU_JOB_IN_PROCESS | PGPU_JOB_RESTORE_FROM_HOST));
    TRY(options_check_timeout(job->compile_timeout_seconds));
    if (benchmark->stream || benchmark->restore || benchmark->observer_count > 0)
        return FAIL(PGPU_BAD_ARGUMENT,
                    "a job's benchmark options have no stream, list or observers");
    if (!(job->rtol >= 0 || job->rtol == PGPU_NO_TOLERANCE) ||
        !(job->atol >= 0 || job->atol == PGPU_NO_TOLERANCE))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "rtol is %g and atol is %g; each is at least 0, or PGPU_NO_TOLERANCE",
                    job->rtol, job->atol);
    return PGPU_OK;
}

/* Where the file's name ends in FILE:KERNEL. A kernel's own name may have "::". */
static const char *find_colon(const char *word)
{
    for (const char *colon = word + os_path_drive_length(word); (colon = strchr(colon, ':'));
         colon += strlen("::"))
        if (colon[1] != ':')
            return colon;
    return NULL;
}

static bool starts_with_a_value(const char *text)
{
    return string_identifier_length(text) > 0 && text[string_identifier_length(text)] == '=';
}

const char *reference_find_value(const char *word)
{
    const char *at = word;
    while (*at && !((at == word || strchr(", ", at[-1])) && starts_with_a_value(at)))
        at++;
    return at;
}

size_t reference_measure_part(const char *part, const char *next)
{
    while (next > part && strchr(", ", next[-1]))
        next--;
    return (size_t)(next - part);
}

/* Reads the reference's file, which is the job's own unless a word names another. */
static pgpu_status read_reference(struct plan *plan, pgpu_compile_options compile,
                                  struct strings *kernels, struct text *path)
{
    for (const char *const *word = plan->job.reference; *word; word++) {
        const size_t length = reference_measure_part(*word, reference_find_value(*word));
        if (length == 0)
            continue;
        if (kernels->count > 0)
            return FAIL(PGPU_BAD_ARGUMENT, "the reference names two kernels, %s and %s",
                        kernels->items[0], *word);
        const char *colon = find_colon(*word);
        colon = colon && colon < *word + length ? colon : NULL;
        const char *kernel = colon ? colon + 1 : *word;
        text_append_bytes(path, *word, colon ? (size_t)(colon - *word) : 0);
        strings_add(kernels, "%.*s", (int)(*word + length - kernel), kernel);
        if (kernels->failed || path->failed)
            return FAIL_HOST_MEMORY();
        compile.kernels = strings_list(kernels);
    }
    if (path->size > 0) {
        compile.source = (pgpu_source){.path = path->data};
        compile.alternative_count = compile.linked_count = 0;
        compile.constants = NULL;
    }
    TRY(sources_read(&compile, &plan->reference));
    return sources_freeze(&plan->reference);
}

pgpu_status plan_create(const pgpu_job *job, const char *const *defines, struct plan *plan)
{
    pgpu_compile_options compile;
    struct strings constants = {0};
    struct strings kernels = {0};
    struct text path = {0};
    plan->job = *job;
    plan->job.input_count = 0;
    plan->has_check = job->check != NULL;
    plan->has_reference = list_count(job->reference) > 0;
    TRY(OPTIONS_READ(pgpu_compile_options, job->compile, &compile));
    TRY(OPTIONS_READ(pgpu_benchmark_options, job->benchmark, &plan->benchmark));
    plan->benchmark.struct_size = sizeof plan->benchmark;
    if (list_count(compile.kernels) == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "the job's compile options must name its kernel");
    TRY(check_job(job, &plan->benchmark));
    strings_add_list(&constants, compile.constants);
    for (const char *const *word = job->constants; word && *word; word++)
        strings_add(&constants, "%.*s", (int)strcspn(*word, "="), *word);
    compile.constants = strings_list(&constants);
    compile.defines = defines;
    pgpu_status status =
        constants.failed ? FAIL_HOST_MEMORY() : sources_read(&compile, &plan->sources);
    if (status == PGPU_OK && plan->has_many)
        status = sources_freeze(&plan->sources);
    plan->sources.options.flags |= plan->repeats_compiles ? PGPU_COMPILE_ONE_OF_MANY : 0;
    if (status == PGPU_OK && plan->has_reference)
        status = read_reference(plan, compile, &kernels, &path);
    if (status == PGPU_OK) {
        struct courier courier = {.plan = plan, .out = &plan->bytes};
        carry_plan(&courier);
        status = courier.in.failed ? FAIL_HOST_MEMORY() : read_bytes(plan);
    }
    strings_free(&constants);
    strings_free(&kernels);
    text_free(&path);
    return status;
}

void plan_free(struct plan *plan)
{
    sources_free(&plan->sources);
    sources_free(&plan->reference);
    for (size_t i = 0; i < plan->allocation_count; i++)
        free(plan->allocations[i]);
    free(plan->allocations);
    text_free(&plan->bytes);
}
