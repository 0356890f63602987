/* Reading a plan's strings in one configuration, and checking them before any work. */
#include <math.h>
#include <stdlib.h>

#include "base/geometry.h"
#include "tune/job/file.h"
#include "tune/job/job.h"

/* Reads --flops or --bytes. A NULL `text` gives `otherwise`. */
static pgpu_status read_amount(struct scope *scope, const char *name, const char *text,
                               double otherwise, double *amount)
{
    *amount = otherwise;
    if (!text || ((parse_real(text, amount) || expression_evaluate_real(scope, text, amount)) &&
                  isfinite(*amount) && *amount >= 0))
        return PGPU_OK;
    return FAIL(PGPU_BAD_ARGUMENT, "%s takes a number of at least 0, not '%s'%s%s", name, text,
                *scope->problem ? ": " : "", scope->problem);
}

static pgpu_status read_data(const struct plan *plan, struct scope *scope, struct setting *setting)
{
    const pgpu_job *job = &plan->job;
    const size_t constants = list_count(job->constants);
    *setting = (struct setting){
        .operands = calloc(list_count(job->arguments) + 1, sizeof *setting->operands),
        .named = calloc(constants + list_count(job->textures) + 1, sizeof *setting->named)};
    if (!setting->operands || !setting->named)
        return FAIL_HOST_MEMORY();
    for (const char *const *word = job->arguments; *word; word++)
        TRY(operand_parse(*word, scope, &setting->operands[setting->operand_count++]));
    for (const char *const *word = job->constants; *word; word++)
        TRY(named_parse(*word, false, scope, &setting->named[setting->named_count++]));
    for (const char *const *word = job->textures; *word; word++)
        TRY(named_parse(*word, true, scope, &setting->named[setting->named_count++]));
    return PGPU_OK;
}

pgpu_status setting_read(const struct plan *plan, struct scope *scope, struct setting *setting)
{
    const pgpu_job *job = &plan->job;
    TRY(read_data(plan, scope, setting));
    TRY(geometry_evaluate(&job->geometry, scope, &setting->geometry));
    TRY(read_amount(scope, "--flops", job->flops, plan->benchmark.flops, &setting->flops));
    TRY(read_amount(scope, "--bytes", job->bytes, plan->benchmark.bytes, &setting->bytes));
    return program_expand_options(job->compile->options, scope, &setting->options, NULL);
}

void setting_free(struct setting *setting)
{
    for (size_t i = 0; i < setting->operand_count; i++)
        operand_free(&setting->operands[i]);
    for (size_t i = 0; i < setting->named_count; i++)
        named_free(&setting->named[i]);
    free(setting->operands);
    free(setting->named);
    strings_free(&setting->options);
    *setting = (struct setting){0};
}

bool setting_verifies(const struct plan *plan, const struct setting *setting)
{
    bool verifies = plan->has_check || plan->has_reference;
    for (size_t i = 0; i < setting->operand_count; i++)
        verifies |= setting->operands[i].reference || setting->operands[i].answer;
    return verifies;
}

pgpu_status setting_list_files(const struct setting *setting,
                               pgpu_status (*visit)(void *user, const char *path, bool is_raw),
                               void *user)
{
    for (size_t i = 0; i < setting->operand_count + setting->named_count; i++) {
        const struct operand *operand = i < setting->operand_count
                                            ? &setting->operands[i]
                                            : &setting->named[i - setting->operand_count].operand;
        TRY(operand->reference ? visit(user, operand->reference, false) : PGPU_OK);
        for (; operand; operand = operand->answer)
            TRY(operand->input ? visit(user, operand->input, operand->contents == CONTENTS_RAW)
                               : PGPU_OK);
    }
    return PGPU_OK;
}

/* An output may replace an input, which has been read by then: that is an update in place. */
static pgpu_status check_output(const struct plan *plan, const struct setting *setting,
                                size_t index)
{
    const char *path = setting->operands[index].output;
    for (size_t i = 0; i < setting->operand_count; i++) {
        const struct operand *other = &setting->operands[i];
        TRY(file_check_apart(path, i < index ? other->output : NULL, "which is another output"));
        TRY(file_check_apart(path, other->reference, "which is a reference"));
    }
    TRY(plan->has_reference ? sources_check_output(&plan->reference, path) : PGPU_OK);
    return sources_check_output(&plan->sources, path);
}

static pgpu_status check_operands(const struct plan *plan, const struct setting *setting,
                                  bool is_one)
{
    bool has_outputs = false;
    for (size_t i = 0; i < setting->operand_count; i++) {
        const struct operand *operand = &setting->operands[i];
        has_outputs |= operand_is_output(operand);
        if (operand->output && !is_one)
            return FAIL(PGPU_BAD_ARGUMENT, "a sweep, or a search that keeps results, writes no "
                                           "files; compare with expect: or inexpect: instead");
        TRY(operand->output ? check_output(plan, setting, i) : PGPU_OK);
        if (operand->is_summed && !operand->reference && !plan->has_reference)
            return FAIL(PGPU_BAD_ARGUMENT,
                        "%s has nothing to be compared with: end it with "
                        ":FILE.npy, or give --reference",
                        operand->text);
    }
    return has_outputs || !plan->has_reference
               ? PGPU_OK
               : FAIL(PGPU_BAD_ARGUMENT, "no argument is an output to compare with the "
                                         "reference's: use out:, sum: or check:");
}

pgpu_status setting_check(const struct plan *plan, const char *const *names, bool is_one)
{
    struct setting setting = {0};
    struct scope scope = {names, !is_one, .used = calloc(list_count(names) + 1, sizeof(bool))};
    pgpu_status status = scope.used ? setting_read(plan, &scope, &setting) : FAIL_HOST_MEMORY();
    if (status == PGPU_OK)
        status = compiled_check_defines(&plan->sources, names + plan->problem_count,
                                        scope.used + plan->problem_count);
    if (status == PGPU_OK)
        status = check_operands(plan, &setting, is_one);
    setting_free(&setting);
    free(scope.used);
    return status;
}
