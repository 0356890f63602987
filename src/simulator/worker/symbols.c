/* All that a kernel can call or read without defining it. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "simulator/worker/worker.h"

static void nothing(void)
{
}

#define CALL(function) SYMBOL(#function, function)

/* clang-format off */
static const struct symbol own_symbols[] = {
    CALL(pgpu_dev_barrier) CALL(pgpu_dev_meet) CALL(pgpu_dev_team) CALL(pgpu_dev_warp)
    CALL(pgpu_dev_converged) CALL(pgpu_dev_fence) CALL(pgpu_dev_yield) CALL(pgpu_dev_clock)
    CALL(pgpu_dev_atomic_load) CALL(pgpu_dev_atomic_store) CALL(pgpu_dev_observe)
    CALL(pgpu_dev_map_shared) CALL(pgpu_dev_shared_rank) CALL(pgpu_dev_is_global)
    CALL(pgpu_dev_is_constant)
    CALL(pgpu_dev_texture) CALL(pgpu_dev_gather) CALL(pgpu_dev_fetch) CALL(pgpu_dev_surface)
    CALL(pgpu_dev_copy) CALL(pgpu_dev_fill) CALL(pgpu_dev_copy_later) CALL(pgpu_dev_copies_commit)
    CALL(pgpu_dev_copies_wait) CALL(pgpu_dev_printf) CALL(pgpu_dev_trap)
    CALL(pgpu_dev_round_double) CALL(pgpu_dev_round_float)
    CALL(pgpu_dev_erfinv) CALL(pgpu_dev_erfcinv) CALL(pgpu_dev_erfcx) CALL(pgpu_dev_bessel_i)
    SYMBOL("clock", pgpu_dev_clock)
    /* g++ calls memcpy and its like for structs, after its own check of the access. */
    CALL(memcpy) CALL(memmove) CALL(memset)
    /* Symbols that destructors refer to. No variable's destructor ever runs. */
    SYMBOL("__cxa_atexit", nothing) SYMBOL("__cxa_thread_atexit", nothing)
    SYMBOL("__dso_handle", nothing)
    SYMBOL("__cxa_pure_virtual", abort)
    SYMBOL("__asan_before_dynamic_init", nothing) SYMBOL("__asan_after_dynamic_init", nothing)
    SYMBOL("__tsan_init", nothing) SYMBOL("__asan_init", nothing)
    SYMBOL("__asan_version_mismatch_check_v8", nothing) SYMBOL("__asan_handle_no_return", nothing)
    {0}};
/* clang-format on */

/* Finds a symbol that `library` itself defines, and not one from a dependency such as the C
 * library. */
static uintptr_t find_in(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_NOW);
    const void *address = handle ? dlsym(handle, name) : NULL;
    Dl_info found;
    if (!address || !dladdr(address, &found) || !string_ends_with(found.dli_fname, library))
        return 0;
    return (uintptr_t)address;
}

uintptr_t symbol_find(const struct unit *unit, const char *name)
{
    static const int yes = 1;
    const struct {
        const char *name;
        const void *address;
    } data[] = {{"threadIdx", builtins.thread},
                {"blockIdx", builtins.block},
                {"blockDim", builtins.block_size},
                {"gridDim", builtins.grid_size},
                {"pgpu_dev_cluster_size", builtins.cluster_size},
                {"pgpu_dev_is_cooperative", &builtins.is_cooperative},
                {"__asan_option_detect_stack_use_after_return", &yes}};
    const struct symbol *lists[] = {access_symbols, undefined_symbols, locals_symbols, heap_symbols,
                                    own_symbols};
    if (strcmp(name, "__sanitizer_cov_trace_pc") == 0)
        return (uintptr_t)(unit->has_unmasked ? path_step : access_tick);
    for (size_t i = 0; i < COUNT(lists); i++)
        for (const struct symbol *symbol = lists[i]; symbol->name; symbol++)
            if (strcmp(symbol->name, name) == 0)
                return (uintptr_t)symbol->function;
    for (size_t i = 0; i < COUNT(data); i++)
        if (strcmp(data[i].name, name) == 0)
            return (uintptr_t)data[i].address;
    const uintptr_t maths = find_in("libm.so.6", name);
    return maths ? maths : find_in("libgcc_s.so.1", name);
}
