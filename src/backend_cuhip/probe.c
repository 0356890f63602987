/* Decodes a kernel's parameters from the mangled name of its probe (see probe.cuh). */
#include <stdlib.h>
#include <string.h>

#include "backend_cuhip/cuhip.h"
#include "driver/probe_format.h"

static struct parameter decode(uint64_t code)
{
    static const enum parameter_kind kinds[] = {[PROBE_VALUE] = PARAMETER_VALUE,
                                                [PROBE_POINTER] = PARAMETER_POINTER,
                                                [PROBE_TEXTURE] = PARAMETER_TEXTURE,
                                                [PROBE_VALUE_OR_TEXTURE] =
                                                    PARAMETER_VALUE_OR_TEXTURE};
    uint8_t type = (uint8_t)code;
    return (struct parameter){.kind = kinds[(code >> PROBE_KIND_SHIFT) % COUNT(kinds)],
                              .type = type <= PGPU_C128 ? (pgpu_type)type : PGPU_UNTYPED,
                              .lanes = (uint8_t)(code >> PROBE_LANES_SHIFT),
                              .size = code >> PROBE_SIZE_SHIFT};
}

pgpu_status probe_read(const char *lowered, struct compiled_kernel *kernel)
{
    if (!string_starts_with(lowered, PROBE_LOWERED_START))
        return PGPU_OK;
    const char *rest = lowered + strlen(PROBE_LOWERED_START);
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
