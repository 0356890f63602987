/* Looking into an artifact, the result of a compile, and freeing it. */
#include <stdlib.h>
#include <string.h>

#include "base/demangle.h"
#include "base/magic.h"
#include "base/spirv.h"
#include "compile/compile.h"

enum {
    LARGEST_CODE = 1 << 30
};

void artifact_clear(pgpu_artifact *artifact)
{
    for (size_t i = 0; i < artifact->kernel_count; i++) {
        struct compiled_kernel *kernel = &artifact->kernels[i];
        for (size_t j = 0; j < kernel->parameter_count; j++)
            free(kernel->parameters[j].name);
        free(kernel->parameters);
        free(kernel->name);
        free(kernel->lowered);
    }
    for (size_t i = 0; i < artifact->constant_count; i++)
        free(artifact->constants[i].name);
    free(artifact->constants);
    free(artifact->kernels);
    free(artifact->code);
    text_free(&artifact->log);
    strings_free(&artifact->files_read);
    *artifact = (pgpu_artifact){0};
}

void artifact_discard(const struct target *target, pgpu_artifact *artifact)
{
    if (artifact->built && target->device)
        target->device->vtable->unload(
            &(pgpu_program){.device = target->device, .artifact = *artifact});
    artifact_clear(artifact);
}

pgpu_status artifact_read_code(pgpu_device *device, const void *code, size_t size,
                               pgpu_artifact *artifact)
{
    const struct connection *connection = &device->connection;
    if (connection->substitute_compiler)
        return FAIL(PGPU_UNSUPPORTED, "%s runs only kernels that it compiles from source",
                    device->info.spec);
    if (size >= strlen(BUNDLE_MAGIC) && memcmp(code, BUNDLE_MAGIC, strlen(BUNDLE_MAGIC)) == 0)
        return FAIL(PGPU_FILE_ERROR,
                    "that is a bundle, and not compiled code; open it as a bundle");
    const bool is_spirv = spirv_is_module(code, size);
    const size_t limit = is_spirv ? SPIRV_MAX_BYTES : LARGEST_CODE;
    if (size > limit)
        return FAIL(PGPU_UNSUPPORTED, "the %s is larger than the limit of %zu bytes",
                    is_spirv ? "SPIR-V" : "code", limit);
    struct text copy = {0};
    text_append_bytes(&copy, code, size);
    artifact->language = connection->backend->languages[0];
    artifact->code_size = size;
    artifact->code = text_take(&copy);
    if (!artifact->code)
        return FAIL_HOST_MEMORY();
    TRY(device->vtable->read_code(device, artifact));
    return artifact->kernel_count > 0 ? PGPU_OK : FAIL(PGPU_NOT_FOUND, "the code has no kernel");
}

static bool has_name(const struct compiled_kernel *kernel, const char *name)
{
    return names_are_equal(kernel->name, name) ||
           (kernel->lowered && string_starts_with(name, "_Z") &&
            strcmp(kernel->lowered, name) == 0);
}

pgpu_status artifact_find_kernel(const pgpu_artifact *artifact, const char *name, size_t *index)
{
    for (*index = 0; *index < artifact->kernel_count; ++*index)
        if (name ? has_name(&artifact->kernels[*index], name) : artifact->kernel_count == 1)
            return PGPU_OK;

    struct text names = {0};
    for (size_t i = 0; i < artifact->kernel_count; i++)
        text_append(&names, "%s'%s'", i > 0 ? ", " : "", artifact->kernels[i].name);
    pgpu_status status =
        name ? FAIL(PGPU_NOT_FOUND, "no kernel '%s' was compiled; there are: %s", name,
                    text_string(&names))
             : FAIL(PGPU_BAD_ARGUMENT, "name one of the kernels: %s", text_string(&names));
    text_free(&names);
    return status;
}

void pgpu_artifact_release(pgpu_artifact *artifact)
{
    if (artifact)
        artifact_clear(artifact);
    free(artifact);
}

bool pgpu_artifact_is_cached(const pgpu_artifact *artifact)
{
    return artifact && artifact->cached;
}

const char *pgpu_artifact_log(const pgpu_artifact *artifact)
{
    return artifact ? text_string(&artifact->log) : "";
}

const void *pgpu_artifact_code(const pgpu_artifact *artifact, size_t *size)
{
    if (size)
        *size = artifact ? artifact->code_size : 0;
    return artifact ? artifact->code : NULL;
}

pgpu_status pgpu_artifact_get_properties(const pgpu_artifact *artifact, const char *kernel,
                                         const pgpu_kernel_properties **properties)
{
    REQUIRE_OUTPUT(properties);
    REQUIRE(artifact);
    size_t index;
    TRY(artifact_find_kernel(artifact, kernel, &index));
    *properties = &artifact->kernels[index].properties;
    return PGPU_OK;
}
