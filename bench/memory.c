/* memory cuda|opencl: copies and allocations against the bare driver's, taking turns. */
#include <string.h>

#include "bare.h"
#include "common.h"

enum {
    LARGE = 1 << 30,
    POOLED = 16 << 20,
    MOST_ROUNDS = 501
};

static const struct bare *bare;
static pgpu_device *device;
static pgpu_buffer *buffer;
static void *memory;
static char *host;

static void upload(size_t size)
{
    must(pgpu_buffer_upload(buffer, 0, host, size, NULL));
}

static void download(size_t size)
{
    must(pgpu_buffer_download(buffer, 0, host, size, NULL));
}

static void ready(size_t size)
{
    const pgpu_argument argument = pgpu_argument_in(host, PGPU_U8, size);
    pgpu_argument_list *list;
    must(pgpu_ready_argument_list(device, &argument, 1, &list));
    pgpu_argument_list_release(list);
}

static void allocate(size_t size)
{
    pgpu_buffer *made;
    must(pgpu_buffer_create(device, size, &made));
    if (bare == &bare_opencl) /* which only allocates at the first use */
        must(pgpu_buffer_upload(made, 0, host, 4, NULL));
    pgpu_buffer_release(made);
}

static void bare_upload(size_t size)
{
    bare->upload(memory, host, size);
}

static void bare_upload_and_wait(size_t size)
{
    bare_cuda_upload_and_wait(memory, host, size);
}

static void bare_download(size_t size)
{
    bare->download(memory, host, size);
}

static void bare_allocate(size_t size)
{
    void *made = bare->allocate(size);
    if (bare == &bare_opencl)
        bare->upload(made, host, 4);
    bare->release(made);
}

/* Small operations are timed in batches, after one that lets the other side's work end. */
static void compare(const char *what, void (*ours)(size_t), void (*theirs)(size_t), size_t size)
{
    const size_t rounds = size == LARGE ? 7 : MOST_ROUNDS;
    const int batch = size == LARGE ? 1 : 10;
    double times[2][MOST_ROUNDS];
    char label[96];
    for (size_t turn = 0; turn < 2 * rounds; turn++) {
        const size_t side = (turn + turn / 2) % 2;
        if (batch > 1)
            (side ? theirs : ours)(size);
        const double start = microseconds();
        for (int i = 0; i < batch; i++)
            (side ? theirs : ours)(size);
        times[side][turn / 2] = (microseconds() - start) / batch;
    }
    snprintf(label, sizeof label, "%s %zu", what, size);
    report(label, median(times[0], rounds), median(times[1], rounds), "us");
}

static void check_round_trip(void)
{
    uint32_t *words = (void *)host;
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < LARGE / sizeof i; i++)
        words[i] = i;
    upload(LARGE);
    memset(host, 0, LARGE);
    download(LARGE);
    for (uint32_t i = 0; i < LARGE / sizeof i; i++)
        wrong |= words[i] ^ i;
    bare_check(wrong != 0, "the round trip");
}

int main(int count, char **arguments)
{
    bare = bare_choose(count, arguments);
    device = bare_open_beside(bare);
    host = malloc(LARGE);
    bare_check(!host, "malloc");
    memory = bare->allocate(LARGE);
    must(pgpu_buffer_create(device, LARGE, &buffer));
    check_round_trip();
    compare("upload", upload, bare_upload, LARGE);
    compare("ready", ready, bare_upload, LARGE);
    compare("download", download, bare_download, LARGE);
    for (size_t size = 4; size <= 1 << 20; size *= 64) {
        compare("upload", upload, bare_upload, size);
        if (bare == &bare_cuda)
            compare("upload and wait", upload, bare_upload_and_wait, size);
        compare("download", download, bare_download, size);
    }
    compare("allocate", allocate, bare_allocate, POOLED);
    return 0;
}
