/* The devices that a mock can imitate. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "mock/cuhip/cuhip.h"
#include "mock/factory/factory.h"
#include "mock/opencl/opencl.h"

#define GIB(count) ((uint64_t)(count) << 30)

static const char *const nvrtc_13_targets[] = {"sm_75",  "sm_80",  "sm_86",  "sm_87",  "sm_88",
                                               "sm_89",  "sm_90",  "sm_100", "sm_103", "sm_110",
                                               "sm_120", "sm_121", NULL};
static const char *const old_nvrtc_targets[] = {"sm_50", "sm_52", "sm_53", "sm_55", "sm_60",
                                                "sm_61", "sm_70", "sm_75", "sm_80", NULL};

static const char *const rocm_6_targets[] = {
    "gfx906", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201", "gfx11-generic", NULL};

#define INSTINCT                                                            \
    .family = &hip_family, .driver_version = 60342134, .compiler_major = 9, \
    .targets = rocm_6_targets, .warp_size = 64, .threads_per_unit = 2048,   \
    .threads_per_block = 1024, .max_block = {1024, 1024, 1024},             \
    .max_grid = {INT_MAX, 65536, 65536}, .shared_bytes = 64 << 10,          \
    .shared_opt_in_bytes = 64 << 10, .shared_per_unit_bytes = 64 << 10, .blocks_per_unit = 32

static const struct profile profiles[] = {
    [PGPU_MOCK_H100] = {.family = &cuda_family,
                        .name = "Mock H100",
                        .simulated_name = "Simulated H100",
                        .architecture = "sm_90",
                        .driver_version = 13000,
                        .compiler_major = 13,
                        .targets = nvrtc_13_targets,
                        .memory_bytes = GIB(80),
                        .compute_units = 132,
                        .warp_size = 32,
                        .threads_per_unit = 2048,
                        .threads_per_block = 1024,
                        .max_block = {1024, 1024, 64},
                        .max_grid = {INT_MAX, 65535, 65535},
                        .shared_bytes = 48 << 10,
                        .shared_opt_in_bytes = 227 << 10,
                        .shared_per_unit_bytes = 228 << 10,
                        .reserved_shared_bytes = 1 << 10,
                        .blocks_per_unit = 32,
                        .groups = {16, 16, 16, 16, 16, 16, 18, 18},
                        .max_texture_1d = 131072,
                        .max_texture_2d = {131072, 65536},
                        .max_texture_3d = {16384, 16384, 16384},
                        .max_layered = 32768,
                        .max_layers = 2048,
                        .max_linear = 1 << 28,
                        .max_surface_1d = 32768,
                        .texture_alignment = 512},
    [PGPU_MOCK_COMPUTE_55] = {.family = &cuda_family,
                              .name = "Mock compute 5.5",
                              .simulated_name = "Simulated compute 5.5",
                              .architecture = "sm_55",
                              .driver_version = 11020,
                              .compiler_major = 11,
                              .compiler_minor = 2,
                              .targets = old_nvrtc_targets,
                              .memory_bytes = GIB(4),
                              .compute_units = 16,
                              .warp_size = 32,
                              .threads_per_unit = 2048,
                              .threads_per_block = 1024,
                              .max_block = {1024, 1024, 64},
                              .max_grid = {INT_MAX, 65535, 65535},
                              .shared_bytes = 48 << 10,
                              .shared_opt_in_bytes = 48 << 10,
                              .shared_per_unit_bytes = 64 << 10,
                              .blocks_per_unit = 32,
                              .max_texture_1d = 65536,
                              .max_texture_2d = {65536, 65536},
                              .max_texture_3d = {4096, 4096, 4096},
                              .max_layered = 16384,
                              .max_layers = 2048,
                              .max_linear = 1 << 27,
                              .max_surface_1d = 16384,
                              .texture_alignment = 512},
    [PGPU_MOCK_MI250] = {INSTINCT, .name = "Mock MI250", .simulated_name = "Simulated MI250",
                         .architecture = "gfx90a:sramecc+:xnack-", .memory_bytes = GIB(64),
                         .compute_units = 104, .max_texture_1d = 16384,
                         .max_texture_2d = {16384, 16384}, .max_texture_3d = {16384, 16384, 8192},
                         .max_layered = 16384, .max_layers = 8192, .max_linear = INT_MAX,
                         .max_surface_1d = 16384, .texture_alignment = 256},
    [PGPU_MOCK_MI300] = {INSTINCT, .name = "Mock MI300", .simulated_name = "Simulated MI300",
                         .architecture = "gfx942:sramecc+:xnack-", .memory_bytes = GIB(192),
                         .compute_units = 304},
    [PGPU_MOCK_OPENCL_GPU] = {.family = &opencl_family,
                              .name = "Mock OpenCL GPU",
                              .architecture = "OpenCL C 1.2",
                              .memory_bytes = GIB(8),
                              .compute_units = 32,
                              .threads_per_block = 1024,
                              .max_block = {1024, 1024, 64},
                              .shared_bytes = 48 << 10,
                              .shared_opt_in_bytes = 48 << 10,
                              .max_texture_1d = 16384,
                              .max_texture_2d = {16384, 16384},
                              .max_texture_3d = {2048, 2048, 2048},
                              .max_layers = 2048,
                              .max_linear = 1 << 27},
};

bool profile_make(const pgpu_mock_options *options, struct profile *profile)
{
    if ((size_t)options->profile >= COUNT(profiles) || options->driver_version > INT_MAX ||
        options->max_threads_per_block > INT_MAX || options->max_shared_bytes > INT_MAX / 2 ||
        options->memory_bytes > INT64_MAX)
        return false;
    *profile = profiles[options->profile];
    if (options->driver_version)
        profile->driver_version = (int)options->driver_version;
    if (options->max_threads_per_block)
        profile->threads_per_block = (int)options->max_threads_per_block;
    if (options->max_shared_bytes) {
        const int most = (int)options->max_shared_bytes;
        const bool needs_opt_in = strcmp(profile->family->backend, "cuda") == 0;
        profile->shared_opt_in_bytes = most;
        if (!needs_opt_in || profile->shared_bytes > most)
            profile->shared_bytes = most;
        if (profile->shared_per_unit_bytes - profile->reserved_shared_bytes < most)
            profile->shared_per_unit_bytes = most + profile->reserved_shared_bytes;
    }
    if (options->memory_bytes)
        profile->memory_bytes = options->memory_bytes;
    if (options->flags & PGPU_MOCK_EXECUTE)
        profile->name = profile->simulated_name;
    if (options->architecture)
        (void)snprintf(profile->architecture, sizeof profile->architecture, "%s",
                       options->architecture);
    return true;
}
