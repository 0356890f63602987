/* one_source [DEVICE]: runs two instances of a CUDA template from a bundle in the executable. Built
 * for sm_90, gfx90a and spirv64, it needs only the driver of a GPU or a CPU. */
#include <polygpu/polygpu.h>
#include <stdio.h>

extern const char embedded_row_sums_bundle[];
extern const unsigned long embedded_row_sums_bundle_size;

enum {
    ROWS = 3,
    WIDTH = 1000
};

static pgpu_status sum_rows(pgpu_program *program, const char *name, pgpu_type type, void *sums,
                            const void *matrix)
{
    PGPU_SCOPED(pgpu_kernel, kernel);
    const pgpu_status status = pgpu_program_get_kernel(program, name, &kernel);
    if (status != PGPU_OK)
        return status;
    return pgpu_kernel_run(kernel,
                           PGPU_ARGUMENTS(pgpu_argument_out(sums, type, ROWS),
                                          pgpu_argument_in(matrix, type, (uint64_t)ROWS * WIDTH),
                                          pgpu_argument_i32(WIDTH)),
                           &PGPU_LAUNCH_OPTIONS(.grid = {ROWS}, .block = {128}));
}

int main(int count, char **arguments)
{
    static int whole[ROWS * WIDTH], whole_sums[ROWS];
    static float real[ROWS * WIDTH], real_sums[ROWS];
    for (int i = 0; i < ROWS * WIDTH; i++)
        real[i] = 0.5F * (float)(whole[i] = i);

    PGPU_SCOPED(pgpu_bundle, bundle);
    PGPU_SCOPED(pgpu_device, device);
    PGPU_SCOPED(pgpu_program, program);
    if (pgpu_bundle_open_memory(embedded_row_sums_bundle, embedded_row_sums_bundle_size, &bundle) ||
        pgpu_device_open(count > 1 ? arguments[1] : "auto", &PGPU_DEVICE_OPTIONS(.bundle = bundle),
                         &device) ||
        pgpu_bundle_load(bundle, device, &program) ||
        sum_rows(program, "row_sums<int>", PGPU_I32, whole_sums, whole) ||
        sum_rows(program, "row_sums<float>", PGPU_F32, real_sums, real)) {
        fprintf(stderr, "%s\n", pgpu_last_error()->message);
        return 1;
    }

    bool is_wrong = false;
    printf("%s (%s)\n", pgpu_device_get_info(device)->spec, pgpu_device_get_info(device)->name);
    for (int row = 0; row < ROWS; row++) {
        const int sum = row * WIDTH * WIDTH + WIDTH * (WIDTH - 1) / 2;
        printf("%d %.1f\n", whole_sums[row], real_sums[row]);
        is_wrong |= whole_sums[row] != sum || real_sums[row] != 0.5F * (float)sum;
    }
    return is_wrong;
}
