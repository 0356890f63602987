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
    CALL(pgpu_sim_barrier) CALL(pgpu_sim_meet) CALL(pgpu_sim_team) CALL(pgpu_sim_warp)
    CALL(pgpu_sim_converged) CALL(pgpu_sim_fence) CALL(pgpu_sim_yield) CALL(pgpu_sim_clock)
    CALL(pgpu_sim_atomic_load) CALL(pgpu_sim_atomic_store) CALL(pgpu_sim_observe)
    CALL(pgpu_sim_map_shared) CALL(pgpu_sim_shared_rank) CALL(pgpu_sim_is_global)
    CALL(pgpu_sim_is_constant)
    CALL(pgpu_sim_texture) CALL(pgpu_sim_gather) CALL(pgpu_sim_fetch) CALL(pgpu_sim_surface)
    CALL(pgpu_sim_copy) CALL(pgpu_sim_fill) CALL(pgpu_sim_copy_later) CALL(pgpu_sim_copies_commit)
    CALL(pgpu_sim_copies_wait) CALL(pgpu_sim_printf) CALL(pgpu_sim_trap)
    CALL(pgpu_sim_round_double) CALL(pgpu_sim_round_float) CALL(pgpu_sim_round_to)
    CALL(pgpu_sim_erfinv) CALL(pgpu_sim_erfcinv) CALL(pgpu_sim_erfcx) CALL(pgpu_sim_bessel_i)
    SYMBOL("clock", pgpu_sim_clock)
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
                {"pgpu_sim_cluster_size", builtins.cluster_size},
                {"pgpu_sim_is_cooperative", &builtins.is_cooperative},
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
