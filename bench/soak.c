/* soak DEVICE SECONDS [KINDS]: 16 threads do mixed work on one device, and check every result.
 * After each tenth of the time it prints the memory in use, which should stay flat. KINDS, such as
 * compile,copy, keeps to those jobs. */
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include <polygpu/native.h>

#include "common.h"

enum {
    THREADS = 16,
    ROUNDS = 10,
    MOST = 4096,     /* elements in an array */
    LARGE = 40 << 20 /* bytes, which is enough for staging */
};

static const char source[] =
    "PGPU_CONSTANT(int, bias, 1);\n"
    "PGPU_KERNEL void add(PGPU_GLOBAL T *y, T x, int n PGPU_USES_CONSTANT(bias))\n"
    "{ int i = pgpu_global_index(0); if (i < n) y[i] += x + bias[0]; }\n"
    "PGPU_KERNEL void sample(PGPU_GLOBAL int *y, int n, PGPU_TEXTURE_PARAMETER_1D(t))\n"
    "{ int i = pgpu_global_index(0); if (i < n) y[i] = pgpu_read_1d(int, t, i + 0.5f); }\n";
#define SOURCE .source = {.path = "soak.pgpu", .text = source}
#define OVER(count) (&PGPU_LAUNCH_OPTIONS(.size = {(uint64_t)(count)}, .block = {64}))

static pgpu_device *device;
static pgpu_program *shared_program;
static pgpu_dispatcher *dispatcher;
static const char *chosen_kinds;
static double deadline;
static atomic_ulong jobs_done;

/* A job leaves `values`, which start as their indices, raised by the amount that it returns. */
struct job {
    pgpu_stream *stream;
    int32_t count, amount;
    int32_t values[MOST];
};

static uint64_t bytes_of(const struct job *job)
{
    return (uint64_t)job->count * sizeof *job->values;
}

static void check(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "wrong: %s\n", what);
    exit(1);
}

static pgpu_launch *ready(struct job *job, pgpu_program *program)
{
    pgpu_launch *launch;
    must(pgpu_launch_ready(
        program, "add",
        PGPU_ARGUMENTS(pgpu_argument_inout(job->values, PGPU_I32, (uint64_t)job->count),
                       pgpu_argument_i32(job->amount), pgpu_argument_i32(job->count)),
        OVER(job->count), &launch));
    return launch;
}

static void finish(pgpu_launch *launch, pgpu_stream *stream)
{
    must(pgpu_argument_list_download(pgpu_launch_get_list(launch), stream));
    pgpu_launch_release(launch);
}

static int32_t compile(struct job *job)
{
    pgpu_program *program;
    const bool anew = job->amount % 50 == 0;
    must(pgpu_compile(device,
                      &PGPU_COMPILE_OPTIONS(SOURCE, .kernels = PGPU_LIST("add"),
                                            .defines = PGPU_LIST("T=int"),
                                            .flags = anew ? PGPU_COMPILE_NO_CACHE : 0),
                      &program));
    must(pgpu_copy_constant_memory(program, "bias", &job->count, sizeof job->count, job->stream));
    pgpu_launch *launch = ready(job, program);
    pgpu_program_release(program);
    must(pgpu_launch_run(launch, job->stream));
    finish(launch, job->stream);
    return job->amount + job->count;
}

static int32_t cross_streams(struct job *job)
{
    pgpu_stream *other;
    pgpu_event *event;
    pgpu_launch *launch = ready(job, shared_program);
    must(pgpu_stream_create(device, &other));
    must(pgpu_event_create(device, &event));
    must(pgpu_launch_run(launch, job->stream));
    must(pgpu_event_record(event, job->stream));
    must(pgpu_stream_follow(other, event));
    pgpu_event_release(event);
    must(pgpu_launch_run(launch, other));
    finish(launch, other);
    pgpu_stream_release(other);
    return 2 * job->amount;
}

static pgpu_status run_twice(void *launch, pgpu_stream *stream)
{
    must(pgpu_launch_run(launch, stream));
    return pgpu_launch_run(launch, stream);
}

static int32_t record(struct job *job)
{
    pgpu_sequence *sequence;
    pgpu_launch *launch = ready(job, shared_program);
    must(pgpu_sequence_record(device, run_twice, launch, &sequence));
    for (int i = 0; i < 3; i++)
        must(pgpu_sequence_run(sequence, job->stream));
    pgpu_sequence_release(sequence);
    finish(launch, job->stream);
    return 6 * job->amount;
}

static int32_t benchmark(struct job *job)
{
    pgpu_timing *timing;
    pgpu_launch *launch = ready(job, shared_program);
    must(pgpu_benchmark(launch,
                        &PGPU_BENCHMARK_OPTIONS(.iterations = 3, .stream = job->stream,
                                                .restore = pgpu_launch_get_list(launch)),
                        &timing));
    check(timing->sample_count == 3, "the count of samples");
    pgpu_timing_release(timing);
    finish(launch, job->stream);
    return job->amount;
}

/* Pairs of values are added to as one, without a carry. */
static int32_t dispatch(struct job *job)
{
    const bool wide = job->count % 2 == 0;
    const int32_t count = wide ? job->count / 2 : job->count;
    const pgpu_argument amount = wide ? pgpu_argument_i64(job->amount * INT64_C(0x100000001))
                                      : pgpu_argument_i32(job->amount);
    must(pgpu_dispatcher_call(
        dispatcher,
        PGPU_ARGUMENTS(pgpu_argument_inout(job->values, amount.array.type, (uint64_t)count), amount,
                       pgpu_argument_i32(count)),
        OVER(count), job->stream));
    return job->amount;
}

static int32_t sample(struct job *job)
{
    const pgpu_array texels = pgpu_array_1d(job->values, PGPU_I32, (uint64_t)job->count);
    pgpu_texture *texture;
    pgpu_launch *launch;
    must(pgpu_texture_create(device, &texels, NULL, job->stream, &texture));
    memset(job->values, 0, sizeof job->values);
    must(pgpu_launch_ready(
        shared_program, "sample",
        PGPU_ARGUMENTS(pgpu_argument_out(job->values, PGPU_I32, (uint64_t)job->count),
                       pgpu_argument_i32(job->count), pgpu_argument_texture(texture)),
        OVER(job->count), &launch));
    pgpu_texture_release(texture);
    must(pgpu_launch_run(launch, job->stream));
    finish(launch, job->stream);
    return 0;
}

static int32_t copy(struct job *job)
{
    const uint64_t size = bytes_of(job);
    const uint64_t room = job->amount % 20 == 0 ? LARGE : 2 * size;
    pgpu_host_buffer *pinned;
    pgpu_buffer *buffer;
    char *host = calloc(room, 1);
    check(host, "no memory");
    memcpy(host + room - size, job->values, size);
    must(pgpu_buffer_create(device, room, &buffer));
    must(pgpu_host_buffer_create(device, size, &pinned));
    must(pgpu_buffer_upload(buffer, 0, host, room, job->stream));
    must(pgpu_buffer_copy(buffer, 0, buffer, room - size, size, job->stream));
    must(pgpu_buffer_download_async(buffer, 0, pinned, 0, size, job->stream));
    must(pgpu_buffer_download(buffer, 0, host, room, job->stream));
    check(memcmp(host, pgpu_host_buffer_data(pinned), size) == 0, "a pinned copy");
    memcpy(job->values, host, size);
    pgpu_buffer_release(buffer);
    pgpu_host_buffer_release(pinned);
    free(host);
    return 0;
}

static int32_t make_a_mistake(struct job *job)
{
    pgpu_launch *launch;
    const pgpu_status status =
        pgpu_launch_ready(shared_program, "add",
                          PGPU_ARGUMENTS(pgpu_argument_in(job->values, PGPU_I32, MOST),
                                         pgpu_argument_f32(1), pgpu_argument_i32(1)),
                          OVER(1), &launch);
    check(status == PGPU_BAD_ARGUMENT && strstr(pgpu_last_error()->message, "index 1"),
          "a refusal");
    return 0;
}

static void *work(void *seed)
{
    static const struct {
        const char *name;
        int32_t (*run)(struct job *);
    } kinds[] = {{"compile", compile},     {"streams", cross_streams}, {"sequence", record},
                 {"benchmark", benchmark}, {"dispatch", dispatch},     {"texture", sample},
                 {"copy", copy},           {"mistake", make_a_mistake}};
    struct job job;
    must(pgpu_stream_create(device, &job.stream));
    do {
        const size_t kind = (size_t)rand_r(seed) % (sizeof kinds / sizeof *kinds);
        if (chosen_kinds && !strstr(chosen_kinds, kinds[kind].name))
            continue;
        job.count = 1 + rand_r(seed) % MOST;
        job.amount = 1 + rand_r(seed) % 1000;
        for (int32_t i = 0; i < job.count; i++)
            job.values[i] = i;
        const int32_t added = kinds[kind].run(&job);
        for (int32_t i = 0; i < job.count; i++)
            check(job.values[i] == i + added, kinds[kind].name);
        jobs_done++;
    } while (microseconds() < deadline);
    pgpu_stream_release(job.stream);
    return NULL;
}

static double resident_mib(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    check(file && fgets(line, sizeof line, file) && fclose(file) == 0, "/proc/self/statm");
    return strtod(strchr(line, ' '), NULL) * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

/* Only CUDA tells. On PoCL, the device's memory is the host's. */
static double device_mib(void)
{
    if (strcmp(pgpu_device_get_info(device)->backend, "cuda") != 0)
        return NAN;
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    int (*make_current)(void *);
    int (*get_memory)(size_t *, size_t *);
    void *context;
    size_t left = 0, total = 0;
    check(library, "libcuda.so.1");
    *(void **)&make_current = dlsym(library, "cuCtxSetCurrent");
    *(void **)&get_memory = dlsym(library, "cuMemGetInfo_v2");
    must(pgpu_device_get_native(device, &context, NULL));
    check(make_current(context) == 0 && get_memory(&left, &total) == 0, "cuMemGetInfo");
    dlclose(library);
    return (double)(total - left) / (1 << 20);
}

int main(int count, char **arguments)
{
    check(count == 3 || count == 4, "usage: soak DEVICE SECONDS [KINDS]");
    chosen_kinds = arguments[3];
    pgpu_compile_options generic = PGPU_COMPILE_OPTIONS(SOURCE, .kernels = PGPU_LIST("add"));
    must(pgpu_device_open(arguments[1], NULL, &device));
    must(pgpu_compile(device,
                      &PGPU_COMPILE_OPTIONS(SOURCE, .kernels = PGPU_LIST("add", "sample"),
                                            .defines = PGPU_LIST("T=int")),
                      &shared_program));
    must(pgpu_dispatcher_create(
        device, &PGPU_DISPATCHER_OPTIONS(.compile = &generic, .names = PGPU_LIST("T", "T", "")),
        &dispatcher));
    puts("jobs\theap MiB\tresident MiB\tdevice MiB");
    for (unsigned round = 0; round < ROUNDS; round++) {
        pthread_t threads[THREADS];
        unsigned seeds[THREADS];
        deadline = microseconds() + strtod(arguments[2], NULL) * 1e6 / ROUNDS;
        for (unsigned i = 0; i < THREADS; i++) {
            seeds[i] = round * THREADS + i;
            check(pthread_create(&threads[i], NULL, work, &seeds[i]) == 0, "no thread");
        }
        for (size_t i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        must(pgpu_device_trim(device));
        malloc_trim(0);
        printf("%lu\t%.1f\t%.1f\t%.1f\n", (unsigned long)jobs_done,
               (double)mallinfo2().uordblks / (1 << 20), resident_mib(), device_mib());
        fflush(stdout);
    }
    pgpu_dispatcher_release(dispatcher);
    pgpu_program_release(shared_program);
    pgpu_device_release(device);
    return 0;
}
