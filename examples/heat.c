/* mpirun -n 4 heat [SPEC]: heat spreading over a plate, whose rows the ranks share out. Each step
 * swaps halo rows through the host, which any MPI can do. It prints a digest of every bit of the
 * result, which is the same for any number of ranks. */
#include <inttypes.h>
#include <mpi.h>
#include <polygpu/polygpu.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 64,
    HEIGHT = 48,
    STEPS = 100,
    ROW_BYTES = WIDTH * sizeof(float)
};

/* The first and the last row of each array are halos. Outside the plate it is 0. */
static const char source[] =
    "PGPU_KERNEL void spread(PGPU_GLOBAL float *next, PGPU_GLOBAL const float *now, int width)\n"
    "{ int x = pgpu_global_index(0), i = (pgpu_global_index(1) + 1) * width + x;\n"
    "  float sides = (x > 0 ? now[i - 1] : 0) + (x < width - 1 ? now[i + 1] : 0);\n"
    "  next[i] = 0.25f * (sides + (now[i - width] + now[i + width])); }\n";

static void check(pgpu_status status)
{
    if (status == PGPU_OK)
        return;
    fprintf(stderr, "%s\n", pgpu_last_error()->message);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Sends one row to a neighbour, and takes a halo from the other. */
static void shift(pgpu_buffer *plate, uint64_t row, int to, uint64_t halo, int from)
{
    float out[WIDTH];
    float in[WIDTH] = {0};
    check(pgpu_buffer_download(plate, row * ROW_BYTES, out, ROW_BYTES, NULL));
    MPI_Sendrecv(out, WIDTH, MPI_FLOAT, to, 0, in, WIDTH, MPI_FLOAT, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    check(pgpu_buffer_upload(plate, halo * ROW_BYTES, in, ROW_BYTES, NULL));
}

static void simulate(const char *spec, int rank, int ranks, float *own, uint64_t rows)
{
    const pgpu_compile_options compile =
        PGPU_COMPILE_OPTIONS(.source = {.path = "spread.pgpu", .text = source},
                             .kernels = PGPU_LIST("spread"));
    const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    pgpu_device *device;
    pgpu_dispatcher *spread;
    pgpu_buffer *plates[2];
    check(pgpu_device_open(spec, NULL, &device));
    check(pgpu_dispatcher_create(device, &PGPU_DISPATCHER_OPTIONS(.compile = &compile), &spread));
    for (int i = 0; i < 2; i++)
        check(pgpu_buffer_create(device, (rows + 2) * ROW_BYTES, &plates[i]));

    check(pgpu_buffer_upload(plates[0], ROW_BYTES, own, rows * ROW_BYTES, NULL));
    for (int step = 0; step < STEPS; step++) {
        pgpu_buffer *now = plates[step % 2];
        const pgpu_argument arguments[] = {pgpu_argument_buffer(plates[1 - step % 2], PGPU_F32),
                                           pgpu_argument_buffer(now, PGPU_F32),
                                           pgpu_argument_i32(WIDTH)};
        shift(now, 1, above, rows + 1, below);
        shift(now, rows, below, 0, above);
        check(pgpu_dispatcher_call(spread, arguments, 3,
                                   &PGPU_LAUNCH_OPTIONS(.size = {WIDTH, rows}, .block = {32}),
                                   NULL));
    }
    check(pgpu_buffer_download(plates[STEPS % 2], ROW_BYTES, own, rows * ROW_BYTES, NULL));

    pgpu_buffer_release(plates[0]);
    pgpu_buffer_release(plates[1]);
    pgpu_dispatcher_release(spread);
    pgpu_device_release(device);
}

int main(int count, char **arguments)
{
    static float plate[HEIGHT * WIDTH];
    static float own[HEIGHT * WIDTH];
    int rank;
    int ranks;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (HEIGHT % ranks != 0) {
        fprintf(stderr, "%d ranks cannot share %d rows evenly\n", ranks, HEIGHT);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    const int share = HEIGHT / ranks * WIDTH;
    plate[10 * WIDTH + 20] = 1000;
    MPI_Scatter(plate, share, MPI_FLOAT, own, share, MPI_FLOAT, 0, MPI_COMM_WORLD);
    simulate(count > 1 ? arguments[1] : "opencl:local", rank, ranks, own,
             (uint64_t)(HEIGHT / ranks));
    MPI_Gather(own, share, MPI_FLOAT, plate, share, MPI_FLOAT, 0, MPI_COMM_WORLD);

    uint64_t digest = 0;
    double heat = 0;
    for (size_t i = 0; i < sizeof plate; i++)
        digest = digest * 1000003 + ((const unsigned char *)plate)[i];
    for (size_t i = 0; i < sizeof plate / sizeof *plate; i++)
        heat += plate[i];
    if (rank == 0)
        printf("heat %.3f, digest %016" PRIx64 "\n", heat, digest);
    MPI_Finalize();
    return 0;
}
