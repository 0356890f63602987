#include "problems.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The build embeds each file of kernels/ under such a name. */
extern const char embedded_convolution_pgpu[], embedded_rotation_pgpu[], embedded_vector_add_pgpu[],
    embedded_reduction_pgpu[], embedded_matrix_multiply_pgpu[], embedded_histogram_pgpu[];

enum {
    FILTER = 17
};

/* Zeroed memory for `count` 4-byte values, which the problem owns. */
static void *zeros(struct problem *problem, size_t count)
{
    void **slot = problem->memory;
    while (*slot)
        slot++;
    *slot = calloc(count + 1, sizeof(float));
    if (!*slot) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return *slot;
}

static float *noise(struct problem *problem, size_t count)
{
    static uint32_t state = 1;
    float *values = zeros(problem, count);
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = (float)(state >> 8) * 0x1p-24F;
    }
    return values;
}

static void add(struct problem *problem, pgpu_argument argument)
{
    problem->arguments[problem->argument_count++] = argument;
}

static void add_output(struct problem *problem, pgpu_type type, size_t count, double tolerance)
{
    add(problem, pgpu_argument_out(zeros(problem, count), type, count));
    problem->expected = zeros(problem, count);
    problem->tolerance = tolerance;
}

static void add_int(struct problem *problem, size_t value)
{
    add(problem, pgpu_argument_i32((int32_t)value));
}

#define DESCRIBE(...) snprintf(problem->description, sizeof problem->description, __VA_ARGS__)

static void pose_convolution(struct problem *problem, size_t size)
{
    const size_t pitch = size + FILTER - 1;
    const size_t weights = (size_t)FILTER * FILTER;
    const float *input = noise(problem, pitch * pitch);
    const float *filter = noise(problem, weights);
    DESCRIBE("%zux%zu, %dx%d filter", size, size, FILTER, FILTER);
    add_output(problem, PGPU_F32, size * size, 1e-5);
    add(problem, pgpu_argument_in(input, PGPU_F32, pitch * pitch));
    add_int(problem, size);
    add_int(problem, size);
    problem->filter = pgpu_array_1d(filter, PGPU_F32, weights);
    problem->geometry = PGPU_LAUNCH_OPTIONS(.size = {size, size}, .block = {16, 16});
    for (size_t y = 0; y < size; y++)
        for (size_t k = 0; k < weights; k++)
            for (size_t x = 0; x < size; x++)
                problem->expected[y * size + x] +=
                    input[(y + k / FILTER) * pitch + x + k % FILTER] * filter[k];
}

static double texel(const float *image, size_t size, double x, double y)
{
    bool inside = x >= 0 && y >= 0 && x < (double)size && y < (double)size;
    return inside ? image[(size_t)y * size + (size_t)x] : 0;
}

static void pose_rotation(struct problem *problem, size_t size)
{
    const float cosine = cosf(0.5F);
    const float sine = sinf(0.5F);
    const float *image = noise(problem, size * size);
    DESCRIBE("%zux%zu, linear filter", size, size);
    /* Hardware keeps 8 bits of each of the two weights. */
    add_output(problem, PGPU_F32, size * size, 0.01);
    add_int(problem, size);
    add_int(problem, size);
    add(problem, pgpu_argument_f32(cosine));
    add(problem, pgpu_argument_f32(sine));
    problem->image = pgpu_array_2d(image, PGPU_F32, size, size);
    problem->geometry = PGPU_LAUNCH_OPTIONS(.size = {size, size}, .block = {16, 16});

    const double centre = (double)size / 2 - 0.5;
    float *expected = problem->expected;
    for (size_t row = 0; row < size; row++) {
        for (size_t column = 0; column < size; column++) {
            double u = ((double)column - centre) * cosine - ((double)row - centre) * sine + centre;
            double v = ((double)column - centre) * sine + ((double)row - centre) * cosine + centre;
            double x = floor(u);
            double y = floor(v);
            double upper =
                texel(image, size, x, y) * (1 + x - u) + texel(image, size, x + 1, y) * (u - x);
            double lower = texel(image, size, x, y + 1) * (1 + x - u) +
                           texel(image, size, x + 1, y + 1) * (u - x);
            *expected++ = (float)(upper * (1 + y - v) + lower * (v - y));
        }
    }
}

static void pose_vector_add(struct problem *problem, size_t size)
{
    const size_t count = size * size;
    const float *a = noise(problem, count);
    const float *b = noise(problem, count);
    DESCRIBE("%zu floats", count);
    add_output(problem, PGPU_F32, count, 1e-7);
    add(problem, pgpu_argument_in(a, PGPU_F32, count));
    add(problem, pgpu_argument_in(b, PGPU_F32, count));
    add_int(problem, count);
    problem->geometry = PGPU_LAUNCH_OPTIONS(.size = {count}, .block = {256});
    for (size_t i = 0; i < count; i++)
        problem->expected[i] = a[i] + b[i];
}

static void pose_reduction(struct problem *problem, size_t size)
{
    const size_t count = size * size;
    const float *values = noise(problem, count);
    DESCRIBE("%zu floats", count);
    add_output(problem, PGPU_F32, 1, 1e-5);
    add(problem, pgpu_argument_in(values, PGPU_F32, count));
    add_int(problem, count);
    problem->geometry = PGPU_LAUNCH_OPTIONS(.grid = {size / 4 + 1}, .block = {256});
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += values[i];
    problem->expected[0] = (float)total;
}

static void pose_matrix_multiply(struct problem *problem, size_t size)
{
    const size_t n = size / 4 + 1;
    const float *a = noise(problem, n * n);
    const float *b = noise(problem, n * n);
    DESCRIBE("%zux%zu", n, n);
    add_output(problem, PGPU_F32, n * n, 1e-5);
    add(problem, pgpu_argument_in(a, PGPU_F32, n * n));
    add(problem, pgpu_argument_in(b, PGPU_F32, n * n));
    add_int(problem, n);
    problem->geometry = PGPU_LAUNCH_OPTIONS(.size = {n, n}, .block = {16, 16});
    for (size_t row = 0; row < n; row++)
        for (size_t k = 0; k < n; k++)
            for (size_t column = 0; column < n; column++)
                problem->expected[row * n + column] += a[row * n + k] * b[k * n + column];
}

static void pose_histogram(struct problem *problem, size_t size)
{
    const size_t count = size * size;
    const float *values = noise(problem, count);
    uint8_t *bytes = zeros(problem, count / 4);
    DESCRIBE("%zu bytes", count);
    add_output(problem, PGPU_U32, 256, 1e-9);
    add(problem, pgpu_argument_in(bytes, PGPU_U8, count));
    add_int(problem, count);
    problem->geometry = PGPU_LAUNCH_OPTIONS(.grid = {size / 4 + 1}, .block = {256},
                                            .shared_bytes = 256 * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (uint8_t)(values[i] * 256);
        problem->expected[bytes[i]]++;
    }
}

const struct example examples[] = {
    {"convolution", embedded_convolution_pgpu, pose_convolution},
    {"rotation", embedded_rotation_pgpu, pose_rotation},
    {"vector_add", embedded_vector_add_pgpu, pose_vector_add},
    {"reduction", embedded_reduction_pgpu, pose_reduction},
    {"matrix_multiply", embedded_matrix_multiply_pgpu, pose_matrix_multiply},
    {"histogram", embedded_histogram_pgpu, pose_histogram},
    {0},
};

pgpu_status problem_ready(const struct problem *problem, pgpu_device *device, pgpu_source source,
                          const char *name, pgpu_argument_list **list, pgpu_launch **launch)
{
    const pgpu_texture_options sampling =
        PGPU_TEXTURE_OPTIONS(.filter = PGPU_FILTER_LINEAR, .address = {PGPU_ADDRESS_BORDER});
    pgpu_program *program = NULL;
    pgpu_kernel *kernel = NULL;
    *list = NULL;
    *launch = NULL;
    bool failed =
        pgpu_compile(device, &PGPU_COMPILE_OPTIONS(.source = source, .kernels = PGPU_LIST(name)),
                     &program) ||
        pgpu_program_get_kernel(program, name, &kernel) ||
        (problem->filter.host &&
         pgpu_copy_constant_memory(program, "filter", problem->filter.host,
                                   problem->filter.shape[0] * sizeof(float), NULL)) ||
        (problem->image.host &&
         pgpu_copy_texture_memory(program, "image", &problem->image, &sampling, NULL)) ||
        pgpu_ready_argument_list(device, problem->arguments, problem->argument_count, list) ||
        pgpu_launch_create(kernel, *list, &problem->geometry, launch);
    /* The launch keeps these alive. */
    pgpu_kernel_release(kernel);
    pgpu_program_release(program);
    return failed ? pgpu_last_error()->status : PGPU_OK;
}

pgpu_status problem_check(const struct problem *problem, pgpu_argument_list *list,
                          pgpu_launch *launch, double *error)
{
    if (pgpu_argument_list_restore(list, NULL) || pgpu_launch_run(launch, NULL) ||
        pgpu_argument_list_download(list, NULL))
        return pgpu_last_error()->status;
    const pgpu_array *output = &problem->arguments[0].array;
    *error = 0;
    for (size_t i = 0; i < output->shape[0]; i++) {
        double actual = output->type == PGPU_F32 ? ((const float *)output->host)[i]
                                                 : (double)((const uint32_t *)output->host)[i];
        double expected = problem->expected[i];
        double share = fabs(actual - expected) / (problem->tolerance * fmax(1, fabs(expected)));
        *error = isnan(share) ? INFINITY : fmax(*error, share);
    }
    return PGPU_OK;
}

void problem_free(struct problem *problem)
{
    for (size_t i = 0; i < sizeof problem->memory / sizeof *problem->memory; i++)
        free(problem->memory[i]);
}
