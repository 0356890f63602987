/* The scenarios of compiling, caching and bundles. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "world.h"

pgpu_status inquire(struct world *world)
{
    const pgpu_device_info *info = pgpu_device_get_info(world->device);
    const pgpu_driver *driver = pgpu_mock_driver(world->mock);
    const pgpu_kernel_properties *properties;
    double occupancy;
    STEP(pgpu_backend_query(info->backend, driver, &world->backend));
    assert_true(world->backend->available || *world->backend->reason);
    if (strcmp(info->backend, "opencl") != 0) {
        STEP(pgpu_compile_offline(info->architecture, driver, &build, &world->artifact));
        STEP(pgpu_artifact_get_properties(world->artifact, "k", &properties));
    }
    STEP(pgpu_compile(world->device, &build, &world->program));
    STEP(pgpu_program_get_kernel(world->program, "k", &world->kernel));
    STEP(pgpu_kernel_get_properties(world->kernel, &properties));
    assert_int_equal(properties->max_threads, 1024);
    return pgpu_kernel_occupancy(world->kernel, 64, 0, &occupancy);
}

pgpu_status pack(struct world *world)
{
    const pgpu_device_info *info = pgpu_device_get_info(world->device);
    const char *targets[] = {strcmp(info->backend, "opencl") != 0 ? info->architecture : NULL,
                             NULL};
    size_t size;
    STEP(pgpu_bundle_create(targets, pgpu_mock_driver(world->mock), &build, &world->bundles[0]));
    STEP(pgpu_bundle_add(world->bundles[0], pgpu_mock_driver(world->mock),
                         &PGPU_VARIANT(.kernel = "k", .device = info, .problem = "N=2",
                                       .conditions = PGPU_LIST("N > 1"),
                                       .geometry = {.grid = "N", .block = "1"})));
    const void *bytes = pgpu_bundle_bytes(world->bundles[0], &size);
    STEP(pgpu_bundle_open_memory(bytes, size, &world->bundles[1]));
    PGPU_SCOPED(pgpu_choice, choice);
    STEP(pgpu_bundle_choose(world->bundles[1], world->device, "k", (uint64_t[]){3}, 1, &choice));
    STEP(pgpu_bundle_load(world->bundles[1], world->device, &world->program));
    return pgpu_program_get_kernel(world->program, "k", &world->kernel);
}

/* Empties the cache's memory, and leaves its folder alone. */
static pgpu_status forget_in_memory(void)
{
    char folder[256];
    char other[256];
    snprintf(folder, sizeof folder, "%s", getenv("POLYGPU_CACHE_DIR"));
    snprintf(other, sizeof other, "%s/absent", scratch_folder());
    setenv("POLYGPU_CACHE_DIR", other, 1);
    const pgpu_status status = pgpu_cache_clear();
    setenv("POLYGPU_CACHE_DIR", folder, 1);
    return status;
}

/* A miss, a hit in memory and a hit on the disk. */
pgpu_status miss_and_hit(struct world *world)
{
    pgpu_compile_options options = build;
    options.flags = PGPU_COMPILE_CACHE;
    for (int round = 0; round < 3; round++) {
        STEP(round == 2 ? forget_in_memory() : PGPU_OK);
        pgpu_program_release(world->program);
        STEP(pgpu_compile(world->device, &options, &world->program));
    }
    return pgpu_program_get_kernel(world->program, "k", &world->kernel);
}

pgpu_status use_files(struct world *world)
{
    char path[256];
    pgpu_cache_info *cache;
    snprintf(path, sizeof path, "%s/k.bundle", scratch_folder());
    STEP(pgpu_cache_query(&cache));
    pgpu_cache_info_release(cache);
    STEP(pgpu_bundle_create((const char *[]){NULL}, NULL, &build, &world->bundles[0]));
    STEP(pgpu_bundle_save(world->bundles[0], path));
    STEP(pgpu_bundle_open(path, &world->bundles[1]));
    return pgpu_bundle_load(world->bundles[1], world->device, &world->program);
}

/* The kernel is only found if every header is. The first is in UTF-16. */
pgpu_status pin_headers(struct world *world)
{
    static const char wide[] = "\xFF\xFE#\0i\0n\0c\0l\0u\0d\0e\0\"\0b\0\"\0\n\0";
    static const char inner[] =
        "#pragma once\n#define NEXT \"c\"\n#include NEXT\n"
        "PGPU_KERNEL void k(PGPU_GLOBAL float *a, PGPU_GLOBAL float *b, float f) {}";
    static char path[256];
    if (!*path) {
        scratch_file("pin/in/a", wide, sizeof wide - 1);
        scratch_file("pin/in/b", inner, strlen(inner));
        snprintf(path, sizeof path, "%s/pin/k.pgpu", scratch_folder());
        scratch_file("pin/in/c", "", 0);
    }
    STEP(pgpu_compile(world->device,
                      &PGPU_COMPILE_OPTIONS(.source = {.path = path, .text = "#include \"in/a\"\n"},
                                            .kernels = build.kernels),
                      &world->program));
    return pgpu_program_get_kernel(world->program, "k", &world->kernel);
}

pgpu_status link_sources(struct world *world)
{
    static const pgpu_source alternative = {.path = "k.cl", .text = "__kernel void k() {}"};
    static const pgpu_source linked[] = {{.path = "far.pgpu", .text = "void far() {}"}};
    return pgpu_compile(
        world->device,
        &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu",
                                         .text = "#include <cmath>\nstatic __device__ int own;\n"
                                                 "__global__ void k(int *) {}"},
                              .kernels = build.kernels, .alternatives = &alternative,
                              .alternative_count = 1, .linked = linked, .linked_count = 1),
        &world->program);
}

pgpu_status load_code(struct world *world)
{
    static const char ptx[] = ".version 8.0\n.target sm_80\n.const .b8 _ZL5gains[16];\n"
                              ".entry _Z1kPfS_f(.param .u64 a, .param .u64 b, .param .f32 c) {}\n"
                              ".entry _Z1kN1a1bIiEE(.param .b8 a[4]) {}\n";
    const char *name = "k(float *, float *, float)";
    if (strcmp(pgpu_device_get_info(world->device)->backend, "cuda") != 0)
        return link_sources(world);
    STEP(pgpu_program_load(world->device, ptx, sizeof ptx, &world->program));
    STEP(pgpu_copy_constant_memory(world->program, "gains", values, sizeof values, NULL));
    return pgpu_program_get_kernel(world->program, name, &world->kernel);
}
