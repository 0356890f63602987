/* polygpu info [BACKEND]: lists the backends with their drivers, compilers and devices. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

static const struct {
    uint64_t bit;
    const char *name;
} features[] = {
    {PGPU_FEATURE_GPU, "gpu"},
    {PGPU_FEATURE_F64, "f64"},
    {PGPU_FEATURE_F16, "f16"},
    {PGPU_FEATURE_TEXTURES, "textures"},
    {PGPU_FEATURE_ADDRESS_PER_AXIS, "address-per-axis"},
    {PGPU_FEATURE_OCCUPANCY, "occupancy"},
    {PGPU_FEATURE_SIMULATED, "simulated"},
    {PGPU_FEATURE_GRAPHS, "graphs"},
    {PGPU_FEATURE_GATES, "gates"},
    {PGPU_FEATURE_COOPERATIVE, "cooperative"},
    {PGPU_FEATURE_CLUSTERS, "clusters"},
    {PGPU_FEATURE_MANAGED, "managed"},
    {PGPU_FEATURE_PRIORITIES, "priorities"},
    {PGPU_FEATURE_CALLBACKS, "callbacks"},
    {PGPU_FEATURE_TENSOR_MAPS, "tensor-maps"},
    {PGPU_FEATURE_SPIRV, "spirv"},
};

static json_t *json_figures(const int64_t *figures, size_t count)
{
    json_t *list = must(json_array());
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_figure(figures[i]));
    return list;
}

static json_t *device_json(const pgpu_device_info *device)
{
    json_t *names = must(json_array());
    for (size_t i = 0; i < COUNT(features); i++)
        if (device->features & features[i].bit)
            json_array_append_new(names, json_string(features[i].name));
    json_t *object = must(json_object());
#define PUT(field, make) json_object_set_new(object, #field, make(device->field))
    PUT(spec, json_text);
    PUT(name, json_text);
    PUT(platform, json_text);
    PUT(architecture, json_text);
    json_object_set_new(object, "features", names);
    PUT(memory_bytes, json_figure);
    PUT(max_buffer_bytes, json_figure);
    PUT(compute_units, json_figure);
    PUT(warp_size, json_figure);
    PUT(max_threads_per_block, json_figure);
    PUT(max_threads_per_unit, json_figure);
    PUT(max_shared_bytes, json_figure);
    PUT(max_constant_bytes, json_figure);
    PUT(view_alignment, json_figure);
    json_object_set_new(object, "max_block", json_figures(device->max_block, 3));
    json_object_set_new(object, "max_grid", json_figures(device->max_grid, 3));
    json_object_set_new(object, "max_texture_1d", json_figures(device->max_texture[0], 1));
    json_object_set_new(object, "max_texture_2d", json_figures(device->max_texture[1], 2));
    json_object_set_new(object, "max_texture_3d", json_figures(device->max_texture[2], 3));
    return object;
}

static json_t *text_or_null(const char *text)
{
    return *text ? json_text(text) : json_null();
}

static json_t *backend_json(const pgpu_backend_info *backend)
{
    json_t *devices = must(json_array());
    for (size_t i = 0; i < backend->device_count; i++)
        json_array_append_new(devices, device_json(backend->devices[i]));
    json_t *targets = must(json_array());
    for (size_t i = 0; i < backend->target_count; i++)
        json_array_append_new(targets, json_text(backend->targets[i]));
    return must(
        json_pack("{s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "name", backend->name,
                  "available", backend->available, "reason", text_or_null(backend->reason),
                  "library", text_or_null(backend->library), "version",
                  text_or_null(backend->version), "compiler", text_or_null(backend->compiler),
                  "compiler_version", text_or_null(backend->compiler_version), "compiler_reason",
                  text_or_null(backend->compiler_reason), "targets", targets, "devices", devices));
}

static void print_indented(const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        printf("  %.*s\n", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

static void print_device(const pgpu_device_info *device)
{
    printf("  %s  %s (%s, %s)\n", device->spec, device->name, device->platform,
           device->architecture);
    printf("    %.1f GiB, %" PRId64 " compute units; a block has up to %" PRId64
           " threads and %" PRId64 " KiB of shared memory\n    supports:",
           (double)device->memory_bytes / (1 << 30), device->compute_units,
           device->max_threads_per_block, device->max_shared_bytes >> 10);
    for (size_t i = 0; i < COUNT(features); i++)
        if (device->features & features[i].bit)
            printf(" %s", features[i].name);
    putchar('\n');
    if (strcmp(device->backend, "opencl") == 0 && !(device->features & PGPU_FEATURE_SPIRV))
        printf(
            "    takes no SPIR-V, and so no CUDA source; Intel's drivers, rusticl and PoCL 7 do\n");
}

static void print_backend(const pgpu_backend_info *backend)
{
    printf("\n%s: %s\n", backend->name, backend->available ? "available" : "not available");
    if (*backend->library)
        printf("  driver    %s%s%s\n", backend->library, *backend->version ? ", " : "",
               backend->version);
    if (*backend->compiler)
        printf("  compiler  %s, %s\n", backend->compiler, backend->compiler_version);
    for (size_t i = 0; i < backend->target_count; i++)
        printf("%s%s%s", i == 0 ? "  targets   " : "", backend->targets[i],
               i + 1 == backend->target_count ? "\n" : " ");
    for (size_t i = 0; i < backend->device_count; i++)
        print_device(backend->devices[i]);
    print_indented(backend->reason);
    print_indented(backend->compiler_reason);
}

static outcome report(const struct options *options, pgpu_backend_info *const *backends)
{
    if (!options->json) {
        printf("polygpu %s on %s\n", pgpu_version(), pgpu_system());
        while (*backends)
            print_backend(*backends++);
        return DONE;
    }
    json_t *list = must(json_array());
    while (*backends)
        json_array_append_new(list, backend_json(*backends++));
    return print_json(json_pack("{s:s, s:o, s:o}", "version", pgpu_version(), "system",
                                json_text(pgpu_system()), "backends", list));
}

/* Queries HIP first: it may need its own newer libstdc++, which cannot load once NVRTC has loaded
 * another. */
static outcome query_all(pgpu_backend_info **backends)
{
    for (int first = 1; first >= 0; first--)
        for (size_t i = 0; pgpu_backend_name(i); i++)
            if ((strcmp(pgpu_backend_name(i), "hip") == 0) == first)
                CHECK(library(pgpu_backend_query(pgpu_backend_name(i), NULL, &backends[i])));
    return DONE;
}

outcome command_info(const struct options *options)
{
    size_t count = 0;
    while (pgpu_backend_name(count))
        count++;
    pgpu_backend_info **backends = must(calloc(count + 1, sizeof(pgpu_backend_info *)));
    outcome result =
        options->positional.count > 0
            ? check_user_status(pgpu_backend_query(options->positional.items[0], NULL, backends))
            : query_all(backends);
    if (result == DONE)
        result = report(options, backends);
    for (size_t i = 0; i < count; i++)
        pgpu_backend_info_release(backends[i]);
    free(backends);
    return result;
}
