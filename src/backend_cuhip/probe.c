/* The name expressions that a compile asks about, and the parameters that the mangled names of the
 * probes among them encode (see probe.cuh). */
#include <stdlib.h>
#include <string.h>

#include "backend_cuhip/job.h"
#include "driver/probe_format.h"

/* The bracket in a name such as "fill<float>(float *, int)"; NULL for a plain name or a cast. */
static const char *find_parameter_list(const char *name)
{
    int depth = 0;
    const char *at = name;
    for (; *at && (depth > 0 || *at != '('); at++)
        depth += (*at == '<') - (*at == '>');
    return *at && at > name && !string_starts_with(name, "static_cast<") ? at : NULL;
}

static void write_kernel(const char *name, struct job *job)
{
    const char *list = find_parameter_list(name);
    struct text expression = {0};
    if (list)
        text_append(&expression, "(void (*)%s)%.*s", list, (int)(list - name), name);
    else
        text_append_string(&expression, name);
    if (job->casts_early && (list || *name == '(' || string_starts_with(name, "static_cast<"))) {
        const size_t index = job->expressions.count;
        text_append(&job->appendix, "constexpr auto pgpu_overload_%zu = %s;\n", index,
                    text_string(&expression));
        expression.size = 0;
        text_append(&expression, "*pgpu_overload_%zu", index);
    }
    strings_add(&job->expressions, "%s", text_string(&expression));
    strings_add(&job->expressions, PROBE_EXPRESSION_START "%s" PROBE_EXPRESSION_END,
                text_string(&expression));
    job->expressions.failed |= expression.failed;
    text_free(&expression);
}

pgpu_status probes_write(const pgpu_artifact *artifact, struct job *job)
{
    for (size_t i = 0; i < artifact->kernel_count; i++)
        write_kernel(artifact->kernels[i].name, job);
    for (size_t i = 0; i < artifact->constant_count; i++)
        strings_add(&job->expressions,
                    PROBE_EXPRESSION_START PROBE_CONSTANT_FORMAT PROBE_EXPRESSION_END,
                    artifact->constants[i].name);
    return job->expressions.failed || job->appendix.failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static struct parameter decode(uint64_t code)
{
    static const enum parameter_kind kinds[] = {[PROBE_VALUE] = PARAMETER_VALUE,
                                                [PROBE_POINTER] = PARAMETER_POINTER,
                                                [PROBE_TEXTURE] = PARAMETER_TEXTURE,
                                                [PROBE_VALUE_OR_TEXTURE] =
                                                    PARAMETER_VALUE_OR_TEXTURE};
    uint8_t type = (uint8_t)code;
    if ((uint8_t)(code >> PROBE_KIND_SHIFT) == PROBE_SURFACE)
        return (struct parameter){.kind = PARAMETER_SURFACE,
                                  .dimensions = (code >> PROBE_LANES_SHIFT) % 4,
                                  .size = code >> PROBE_SIZE_SHIFT};
    return (struct parameter){.kind = kinds[(code >> PROBE_KIND_SHIFT) % COUNT(kinds)],
                              .type = type <= PGPU_C128 ? (pgpu_type)type : PGPU_UNTYPED,
                              .lanes = (uint8_t)(code >> PROBE_LANES_SHIFT),
                              .size = code >> PROBE_SIZE_SHIFT};
}

static pgpu_status read_parameters(const char *lowered, struct compiled_kernel *kernel)
{
    const char *rest = probe_find_codes(lowered);
    if (!rest)
        return PGPU_OK;
    free(kernel->parameters);
    kernel->parameter_count = 0;
    kernel->parameters = calloc(strlen(rest) / strlen("LyE") + 1, sizeof *kernel->parameters);
    if (!kernel->parameters)
        return FAIL_HOST_MEMORY();
    while (string_starts_with(rest, "Ly")) {
        char *end;
        kernel->parameters[kernel->parameter_count++] = decode(strtoull(rest + 2, &end, 10));
        if (*end != 'E')
            return PGPU_OK;
        rest = end + 1;
    }
    kernel->checked = strcmp(rest, PROBE_LOWERED_END) == 0;
    return PGPU_OK;
}

static pgpu_status read_constant(const char *lowered, struct parameter *constant)
{
    struct compiled_kernel described = {0};
    TRY(read_parameters(lowered, &described));
    if (described.checked && described.parameter_count == 1) {
        constant->type = described.parameters->type;
        constant->lanes = described.parameters->lanes;
    }
    free(described.parameters);
    return PGPU_OK;
}

pgpu_status probes_read(const struct strings *lowered, pgpu_artifact *artifact)
{
    char *const *next = lowered->items;
    for (size_t i = 0; i < artifact->kernel_count; i++) {
        struct compiled_kernel *kernel = &artifact->kernels[i];
        free(kernel->lowered);
        kernel->lowered = string_copy(*next++);
        if (!kernel->lowered)
            return FAIL_HOST_MEMORY();
        TRY(read_parameters(*next++, kernel));
    }
    for (size_t i = 0; i < artifact->constant_count; i++)
        TRY(read_constant(*next++, &artifact->constants[i]));
    return PGPU_OK;
}
