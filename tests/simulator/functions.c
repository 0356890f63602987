/* functions record DEVICE FILE   writes what CUDA's functions give on a real GPU
 * functions check DEVICE FILE    compares a simulator's or an OpenCL device's results with that
 * A line has a call, and then a hash of all its results, or for an approximate function its results
 * on the edge values. Run it from the root. */
#include "functions.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static struct row rows[512];
static bool on_opencl; /* which leaves out some calls */

static uint64_t hash_of(const struct row *row)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        hash = (hash ^ row->results[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash;
}

/* The result for an edge value, beside a second operand that varies with it. */
static double sample_of(const struct row *row, size_t edge)
{
    double value;
    memcpy(&value, &row->results[edge + EDGES * ((5 * edge + 3) % EDGES)], sizeof value);
    return value;
}

static bool record(FILE *file, const struct row *row)
{
    fputs(row->name, file);
    if (row->relative == 0)
        fprintf(file, " %016" PRIx64, hash_of(row));
    for (size_t i = 0; row->relative > 0 && i < EDGES; i++)
        fprintf(file, " %.*g", 3 - (int)log10f(row->relative), sample_of(row, i));
    return fputc('\n', file) != EOF;
}

static bool check(FILE *file, const struct row *row)
{
    char line[2048] = "";
    char *rest = line + strlen(row->name);
    while (fgets(line, sizeof line, file) &&
           (*line == '#' ||
            (on_opencl && (strncmp(line, row->name, strlen(row->name)) != 0 || *rest != ' '))))
        continue;
    bool same = strncmp(line, row->name, strlen(row->name)) == 0 &&
                (row->relative > 0 || strtoull(rest, &rest, 16) == hash_of(row));
    if (!same)
        printf("%s: the results differ\n", row->name);
    for (size_t i = 0; same && row->relative > 0 && i < EDGES; i++) {
        const double real = strtod(rest, &rest);
        const double own = sample_of(row, i);
        same = isfinite(real) ? fabs(own - real) <= row->relative * fabs(real) + row->absolute
                              : own == real || (isnan(own) && isnan(real));
        if (!same)
            printf("%s: edge %zu gives %.17g, and gave %.17g\n", row->name, i, own, real);
    }
    return same;
}

int main(int count, char **arguments)
{
    const char *const *kernels = PGPU_LIST("floats", "doubles", "integers", "halves", "bfloats");
    const bool recording = count == 4 && strcmp(arguments[1], "record") == 0;
    pgpu_device *device;
    pgpu_program *program;
    if (count != 4 || (!recording && strcmp(arguments[1], "check") != 0))
        return 2;
    if (pgpu_device_open(arguments[2], NULL, &device) != PGPU_OK)
        return skip_without(arguments[2], pgpu_last_error()->message);
    on_opencl = strcmp(pgpu_device_get_info(device)->backend, "opencl") == 0;
    FILE *file = fopen(arguments[3], recording ? "w" : "r");
    assert_non_null(file);
    if (recording)
        fprintf(file, "# functions record cuda FILE\n# recorded on: %s\n",
                pgpu_device_get_info(device)->name);
    OK(pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(.source.path = "tests/simulator/functions.cu", .kernels = kernels),
        &program));

    int calls = 0;
    int failures = 0;
    for (; *kernels; kernels++) {
        pgpu_kernel *kernel;
        OK(pgpu_program_get_kernel(program, *kernels, &kernel));
        OK(pgpu_kernel_run(kernel,
                           PGPU_ARGUMENTS(pgpu_argument_out(rows, PGPU_UNTYPED, sizeof rows)),
                           &PGPU_LAUNCH_OPTIONS(.size = {SAMPLES}, .block = {128})));
        pgpu_kernel_release(kernel);
        for (const struct row *row = rows; row < rows + COUNT(rows) && *row->name; row++, calls++)
            failures += !(recording ? record : check)(file, row);
    }
    printf("%d calls, %d differ\n", calls, failures);
    pgpu_program_release(program);
    pgpu_device_release(device);
    return fclose(file) != 0 || failures > 0 || calls == 0;
}
