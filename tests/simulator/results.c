/* results record DEVICE FILE   writes what the sound kernels give on a real GPU
 * results check DEVICE FILE    compares a simulator's or an OpenCL device's results with that
 * A line has a kernel's name, a hash of its integers, and its floats. Run it from the root. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum {
    INTEGERS = 1024,
    FLOATS = 32
};

/* Floats agree to this share of their size, or of 1 if they are smaller. */
#define TOLERANCE 2e-6

static const struct sound {
    const char *name;
    uint64_t grid[3], block[3];
    double tolerance; /* if it needs more */
} algorithms[] =
    {
        /* clang-format off */
    {"indices_3d", {2, 3, 4}, {4, 3, 2}, 0}, {"scan_1024", {1}, {1024}, 0},
    {"bitonic_sort", {4}, {256}, 0}, {"transpose", {2, 2}, {16, 16}, 0},
    {"counting_barriers", {3}, {100}, 0}, {"early_return", {2}, {128}, 0},
    {"same_value_stores", {8}, {8}, 0}, {"bytes_of_one_word", {2}, {128}, 0},
    {"histogram", {8}, {128}, 0}, {"atomics", {4}, {96}, 1e-4 /* the order of a sum is free */},
    {"last_block_sums", {20}, {32}, 0}, {"spin_wait", {2}, {128}, 0}, {"variables", {1}, {32}, 0},
    {"median_of_locals", {3}, {64}, 0}, {"recursion_and_function_pointers", {1}, {64}, 0},
    {"templates<64>", {4}, {64}, 0}, {"vectors", {1}, {8}, 0}, {"bit_intrinsics", {1}, {32}, 0},
    {"conversions", {1}, {64}, 0}, {"single_maths", {1}, {1}, 0}, {"n_body", {1}, {32}, 0},
    {"byte_copies", {1}, {64}, 0}, {"idioms", {2}, {128}, 0},
    {"aggregated_atomics", {2}, {128}, 0}, {0}},
  cuda_only[] = {
    {"shuffles", {1}, {64}, 0}, {"votes", {2}, {64}, 0}, {"partial_warps", {2}, {44}, 0},
    {"warp_synchronous_sum", {2}, {64}, 0}, {"softmax", {1}, {32}, 0}, {"halves", {1}, {64}, 0},
    {"bfloats", {1}, {64}, 0}, {"point_textures", {1}, {256}, 0}, {"linear_1d", {1}, {32}, 0},
    /* The hardware rounds the product of two weights to 8 bits, and the texels span 4. */
    {"linear_2d", {1}, {32}, 4.0 / 256}, {"linear_3d", {1}, {32}, 4.0 / 256},
    {"normalized_pixels", {1}, {8}, 0}, {"absent_lanes_are_ignored", {2}, {32}, 0},
    {"gathers", {1}, {8}, 0}, {"levels_of_detail", {1}, {4}, 0}, {0}},
  idioms[] = {
    {"locks", {6}, {128}, 0}, {"all_threads_fence", {7}, {128}, 0}, {"look_back", {16}, {64}, 0},
    {"searches", {4}, {64}, 0}, {"waits_for_a_later_block", {12}, {64}, 0},
    {"own_grid_barrier", {8}, {64}, 0}, {"padding", {1}, {32}, 0}, {"heap_and_clock", {3}, {32}, 0},
    {"levels", {2}, {128}, 0}, {"guarded_minimum_and_plain_signal", {4}, {64}, 0}, {0}},
  groups[] = {
    {"tiles", {2}, {16, 8}, 0}, {"wide_tiles", {2}, {256}, 0}, {"partitions", {2}, {64}, 0},
    {"grid_barriers", {10}, {96}, 0}, {"clusters", {4, 4}, {64}, 0},
    {"asynchronous_copies", {1}, {64}, 0}, {"barriers_and_pipelines", {2}, {128}, 0},
    {"standard_library", {3}, {64}, 1e-5}, {"tensor_cores", {1}, {32}, 0},
    {"primitives", {1}, {96}, 0}, {"more_of_the_standard_library", {2}, {64}, 1e-5}, {0}},
  members[] = {
    {"members_of_groups", {3}, {64}, 0}, {"bits_and_functors", {1}, {64}, 0},
    {"members_of_atomics", {1}, {64}, 0}, {"phases_of_a_barrier", {1}, {64}, 0},
    {"members_of_warps", {1}, {32}, 0}, {0}};
/* clang-format on */

/* On OpenCL, these are refused with a message that has these words. Those with none have blocks
 * that wait for later ones, which CUDA does not promise will run. */
static const char *const beyond_opencl[][2] = {
    {"recursion_and_function_pointers", "through a pointer"},
    {"waits_for_a_later_block", NULL},
    {"own_grid_barrier", NULL},
    {"standard_library", NULL},
    {"heap_and_clock", "cannot run on OpenCL"},
    {"point_textures", "a texture"},
    {"linear_1d", "a texture"},
    {"linear_2d", "a texture"},
    {"linear_3d", "a texture"},
    {"normalized_pixels", "a texture"},
    {"gathers", "a texture"},
    {"levels_of_detail", "a texture"},
    {"grid_barriers", "barrier of a grid"},
    {"clusters", "clusters"},
    {"tensor_cores", "wmma"}};

static bool on_opencl;
static int32_t integers[INTEGERS];
static float floats[INTEGERS];

static void make_inputs(void)
{
    uint64_t state = 1;
    for (size_t i = 0; i < INTEGERS; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        integers[i] = (int32_t)(state >> 32);
        floats[i] = (float)(state >> 20 & 0xFFFFF) / (1 << 18) - 2;
    }
}

static void copy_textures(pgpu_program *program)
{
    const uint32_t unit = PGPU_TEXTURE_NORMALIZED_COORDINATES;
    const pgpu_filter linear = PGPU_FILTER_LINEAR;
    struct {
        const char *name;
        pgpu_array texels;
        uint32_t lanes;
        pgpu_texture_options options;
    } textures[] = {
        {"wrapped", pgpu_array_2d(integers, PGPU_I32, 4, 8), 4,
         PGPU_TEXTURE_OPTIONS(.flags = unit, .address = {PGPU_ADDRESS_WRAP})},
        {"mirrored", pgpu_array_3d(integers, PGPU_I16, 3, 5, 7), 1,
         PGPU_TEXTURE_OPTIONS(.flags = unit, .address = {PGPU_ADDRESS_MIRROR, PGPU_ADDRESS_CLAMP,
                                                         PGPU_ADDRESS_MIRROR})},
        {"smooth_line", pgpu_array_1d(floats, PGPU_F32, 8), 1,
         PGPU_TEXTURE_OPTIONS(.filter = linear, .address = {PGPU_ADDRESS_BORDER})},
        {"smooth", pgpu_array_2d(floats, PGPU_F32, 4, 8), 1,
         PGPU_TEXTURE_OPTIONS(.filter = linear,
                              .address = {PGPU_ADDRESS_BORDER, PGPU_ADDRESS_CLAMP})},
        {"smooth_volume", pgpu_array_3d(floats, PGPU_F32, 3, 4, 5), 1,
         PGPU_TEXTURE_OPTIONS(.flags = unit, .filter = linear,
                              .address = {PGPU_ADDRESS_WRAP, PGPU_ADDRESS_MIRROR})},
        {"lines", pgpu_array_2d(floats, PGPU_F32, 4, 8), 1,
         PGPU_TEXTURE_OPTIONS(.flags = PGPU_TEXTURE_LAYERED)},
        {"planes", pgpu_array_3d(floats, PGPU_F32, 4, 3, 5), 1,
         PGPU_TEXTURE_OPTIONS(.flags = PGPU_TEXTURE_LAYERED)},
        {"pixels", pgpu_array_2d(integers, PGPU_U8, 4, 4), 4,
         PGPU_TEXTURE_OPTIONS(.flags = PGPU_TEXTURE_NORMALIZED_VALUES)}};
    for (size_t i = 0; i < COUNT(textures); i++) {
        textures[i].texels.lanes = textures[i].lanes;
        OK(pgpu_copy_texture_memory(program, textures[i].name, &textures[i].texels,
                                    &textures[i].options, NULL));
    }
}

struct result {
    uint64_t hash;
    float reals[FLOATS];
};

static struct result run(pgpu_program *program, const struct sound *sound)
{
    struct result result = {0};
    int32_t out[INTEGERS];
    pgpu_kernel *kernel;
    const pgpu_argument arguments[] = {pgpu_argument_out(out, PGPU_I32, INTEGERS),
                                       pgpu_argument_out(result.reals, PGPU_F32, FLOATS),
                                       pgpu_argument_in(integers, PGPU_I32, INTEGERS),
                                       pgpu_argument_in(floats, PGPU_F32, INTEGERS)};
    pgpu_launch_options geometry = PGPU_LAUNCH_OPTIONS(.shared_bytes = 1024);
    geometry.flags = strcmp(sound->name, "grid_barriers") == 0 ? PGPU_LAUNCH_COOPERATIVE : 0;
    memcpy(geometry.grid, sound->grid, sizeof geometry.grid);
    memcpy(geometry.block, sound->block, sizeof geometry.block);
    OK(pgpu_program_get_kernel(program, sound->name, &kernel));
    OK(pgpu_kernel_run(kernel, arguments, COUNT(arguments), &geometry));
    pgpu_kernel_release(kernel);
    for (size_t i = 0; i < INTEGERS; i++) {
        result.hash = (result.hash ^ (uint32_t)out[i]) * 0x9E3779B97F4A7C15U;
        result.hash ^= result.hash >> 29;
    }
    return result;
}

static bool record(FILE *file, const struct sound *sound, const struct result *result)
{
    size_t count = FLOATS;
    while (count > 0 && result->reals[count - 1] == 0)
        count--;
    fprintf(file, "%s %016" PRIx64, sound->name, result->hash);
    for (size_t i = 0; i < count; i++)
        fprintf(file, " %.9g", result->reals[i]);
    return fputc('\n', file) != EOF;
}

static bool check(FILE *file, const struct sound *sound, const struct result *result)
{
    char line[1024] = "";
    char *rest = line + strlen(sound->name);
    rewind(file);
    while (fgets(line, sizeof line, file) &&
           (strncmp(line, sound->name, strlen(sound->name)) != 0 || *rest != ' '))
        *line = '\0';
    bool same = *line && strtoull(rest, &rest, 16) == result->hash;
    if (!same)
        printf("%s: the integers differ\n", sound->name);
    for (size_t i = 0; i < FLOATS; i++) {
        const double real = strtod(rest, &rest);
        if (fabs(result->reals[i] - real) <=
            fmax(sound->tolerance, TOLERANCE) * fmax(fabs(real), 1))
            continue;
        printf("%s: float %zu is %.9g, and was %.9g\n", sound->name, i, result->reals[i], real);
        same = false;
    }
    return same;
}

/* The kernel's row of beyond_opencl; or NULL. */
static const char *const *find_beyond(const char *name)
{
    for (size_t i = 0; on_opencl && i < COUNT(beyond_opencl); i++)
        if (strcmp(beyond_opencl[i][0], name) == 0)
            return beyond_opencl[i];
    return NULL;
}

static bool is_refused(pgpu_device *device, const char *path, const char *name, const char *words)
{
    pgpu_program *program;
    const pgpu_status status = pgpu_compile(
        device, &PGPU_COMPILE_OPTIONS(.source.path = path, .kernels = PGPU_LIST(name)), &program);
    pgpu_program_release(program);
    if (status == PGPU_COMPILE_FAILED && strstr(pgpu_last_error()->message, words))
        return true;
    printf("%s: it is not refused for '%s': %s\n", name, words,
           status == PGPU_OK ? "it compiles" : pgpu_last_error()->message);
    return false;
}

/* Returns how many differ. */
static int run_all(pgpu_device *device, const char *path, const struct sound *kernels, FILE *file,
                   bool recording)
{
    const char *names[64] = {0};
    pgpu_program *program;
    int failures = 0;
    size_t count = 0;
    for (const struct sound *sound = kernels; sound->name; sound++)
        if (!find_beyond(sound->name))
            names[count++] = sound->name;
    OK(pgpu_compile(device, &PGPU_COMPILE_OPTIONS(.source.path = path, .kernels = names),
                    &program));
    if (kernels == cuda_only && !on_opencl)
        copy_textures(program);
    for (const struct sound *sound = kernels; sound->name; sound++) {
        const char *const *beyond = find_beyond(sound->name);
        if (beyond) {
            failures += beyond[1] && !is_refused(device, path, sound->name, beyond[1]);
            continue;
        }
        const struct result result = run(program, sound);
        failures += !(recording ? record : check)(file, sound, &result);
    }
    pgpu_program_release(program);
    printf("%s: %zu kernels, %d differ\n", path, count, failures);
    return failures;
}

int main(int count, char **arguments)
{
    const bool recording = count == 4 && strcmp(arguments[1], "record") == 0;
    pgpu_device *device;
    if (count != 4 || (!recording && strcmp(arguments[1], "check") != 0))
        return 2;
    if (pgpu_device_open(arguments[2], NULL, &device) != PGPU_OK)
        return skip_without(arguments[2], pgpu_last_error()->message);
    FILE *file = fopen(arguments[3], recording ? "w" : "r");
    assert_non_null(file);
    const pgpu_device_info *info = pgpu_device_get_info(device);
    if (recording)
        fprintf(file, "# results record cuda FILE\n# recorded on: %s\n", info->name);

    on_opencl = strcmp(info->backend, "opencl") == 0;
    make_inputs();
    int failures = run_all(device, "tests/simulator/algorithms.cu", algorithms, file, recording);
    failures += run_all(device, "tests/simulator/idioms.cu", idioms, file, recording);
    if (strcmp(info->backend, "hip") != 0) {
        failures += run_all(device, "tests/simulator/cuda.cu", cuda_only, file, recording);
        failures += run_all(device, "tests/simulator/groups.cu", groups, file, recording);
        failures += run_all(device, "tests/simulator/members.cu", members, file, recording);
    }
    pgpu_device_release(device);
    return fclose(file) != 0 || failures > 0;
}
