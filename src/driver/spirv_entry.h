/* Reads the entry points of spirv_contract.h, for the OpenCL backend and its mock. */
#ifndef DRIVER_SPIRV_ENTRY_H
#define DRIVER_SPIRV_ENTRY_H

#include <stdlib.h>

#include "base/hash.h"
#include "base/spirv.h"
#include "driver/probe_format.h"
#include "driver/spirv_contract.h"

/* What an entry point says of the CUDA kernel that polygpu made it from. */
struct spirv_entry {
    const char *name, *symbol;
    size_t parameter_count;
    int64_t max_threads;
    unsigned needs; /* a bit for each pgpu_spirv_parameter that it uses */
};

/* Returns false for any other entry point. */
static inline bool spirv_read_entry(const struct spirv_kernel *kernel, struct spirv_entry *entry)
{
    char *rest;
    if (!string_starts_with(kernel->name, PGPU_SPIRV_KERNEL) ||
        kernel->parameter_count < PGPU_SPIRV_PARAMETERS ||
        (kernel->parameter_count - PGPU_SPIRV_PARAMETERS) % 2 != 0)
        return false;
    entry->max_threads = strtoll(kernel->name + strlen(PGPU_SPIRV_KERNEL), &rest, 10);
    entry->needs = *rest == '_' ? (unsigned)strtoul(rest + 1, &rest, 10) : 0;
    entry->parameter_count = (kernel->parameter_count - PGPU_SPIRV_PARAMETERS) / 2;
    entry->name = kernel->name;
    entry->symbol = rest + 1;
    return *rest == '_' && !probe_find_codes(entry->symbol) && entry->max_threads > 0 &&
           entry->max_threads <= PGPU_SPIRV_MAX_THREADS;
}

static inline uint64_t spirv_variable_key(const char *symbol)
{
    return hash_bytes(symbol, strlen(symbol));
}

#endif
