/* Native handles, views by element, and several devices. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "driver/cuhip_api.h"
#include "fixture.h"

/* Makes `other_device` a second handle on the same device, as another library would have. */
static void share_the_device(void)
{
    void *context;
    void *id;
    const pgpu_device_options options = PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock));
    OK(pgpu_device_get_native(device, &context, &id));
    if (profile == PGPU_MOCK_OPENCL_GPU)
        OK(pgpu_device_adopt("opencl", context, id, &options, &other_device));
    else
        OK(pgpu_device_open("auto", &options, &other_device));
}

ON(ALL, what_is_adopted_is_used_in_place_and_never_destroyed)
{
    void *natives[2];
    uint64_t offset;
    pgpu_stream *adopted_stream;
    pgpu_buffer *adopted;
    pgpu_buffer *view;
    char bytes[8] = "";
    OK(pgpu_buffer_create(device, 8, &buffer));
    OK(pgpu_buffer_fill(buffer, 0, 8, "a", 1, NULL));
    OK(pgpu_buffer_view(buffer, 3, 4, &view));
    OK(pgpu_stream_get_native(device, NULL, &natives[0]));
    OK(pgpu_buffer_get_native(view, &natives[1], &offset));
    assert_int_equal(offset, profile == PGPU_MOCK_OPENCL_GPU ? 3 : 0);
    assert_int_equal(pgpu_buffer_get_native(view, &natives[1], NULL) == PGPU_OK, offset == 0);
    OK(pgpu_buffer_get_native(view, &natives[1], &offset));
    pgpu_buffer_release(view);

    const uint64_t objects = totals->live_objects;
    share_the_device();
    OK(pgpu_stream_adopt(other_device, natives[0], &adopted_stream));
    OK(pgpu_buffer_adopt(other_device, natives[1], offset + 4, &adopted));
    OK(pgpu_buffer_fill(adopted, offset, 4, "b", 1, adopted_stream));
    pgpu_buffer_release(adopted);
    assert_int_equal(totals->pending, 0);
    pgpu_stream_release(adopted_stream);
    pgpu_device_release(other_device);
    other_device = NULL;
    assert_int_equal(totals->live_objects, objects);
    OK(pgpu_buffer_download(buffer, 0, bytes, 8, NULL));
    assert_memory_equal(bytes, "aaabbbba", 8);
}

ON(ALL, native_handles_of_another_device_are_refused)
{
    void *native;
    pgpu_buffer *adopted;
    OK(open_other_device());
    OK(pgpu_stream_get_native(other_device, NULL, &native));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_stream_adopt(device, native, &stream), "another device");
    OK(pgpu_buffer_create(other_device, 8, &buffer));
    OK(pgpu_buffer_get_native(buffer, &native, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_adopt(device, native, 8, &adopted), "another device");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_adopt(other_device, native, 9, &adopted),
            "cannot adopt");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_adopt(device, NULL, 8, &adopted), "NULL");
}

ON(H100 | OPENCL, only_an_opencl_context_can_be_adopted_and_only_with_its_own_device)
{
    void *context;
    void *id;
    pgpu_device *adopted;
    OK(open_other_device());
    OK(pgpu_device_get_native(device, &context, NULL));
    OK(pgpu_device_get_native(other_device, NULL, &id));
    REFUSED(profile == PGPU_MOCK_H100 ? PGPU_UNSUPPORTED : PGPU_BAD_ARGUMENT,
            pgpu_device_adopt(pick("cuda", "hip", "opencl"), context, id,
                              &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &adopted),
            pick("primary context", NULL, "does not have that device"));
}

ON(ALL, an_event_has_a_native_handle_once_it_is_recorded)
{
    void *native;
    OK(pgpu_event_create(device, &event));
    OK(pgpu_event_record(event, NULL));
    OK(pgpu_event_get_native(event, &native));
    assert_non_null(native);
}

static uint64_t size_of_view(uint64_t element, uint64_t displacement, uint64_t count)
{
    pgpu_buffer *view;
    if (pgpu_buffer_view_elements(buffer, element, displacement, count, &view) != PGPU_OK)
        return PGPU_REST;
    const uint64_t size = pgpu_buffer_size(view);
    pgpu_buffer_release(view);
    return size;
}

ON(H100, a_view_by_elements_is_checked_and_its_count_inferred)
{
    OK(pgpu_buffer_create(device, 40, &buffer));
    assert_int_equal(size_of_view(4, 3, PGPU_REST), 28);
    assert_int_equal(size_of_view(4, 10, PGPU_REST), 0);
    assert_int_equal(size_of_view(12, 1, 2), 24);
    assert_int_equal(size_of_view(12, 1, PGPU_REST), PGPU_REST);
    assert_contains(pgpu_last_error()->message, "40 bytes are not whole elements of 12");
    assert_int_equal(size_of_view(4, 3, 8), PGPU_REST);
    assert_contains(pgpu_last_error()->message, "8 elements at a displacement of 3");
    assert_int_equal(size_of_view(4, 11, PGPU_REST), PGPU_REST);
    assert_int_equal(size_of_view(4, UINT64_C(1) << 62, 1), PGPU_REST);
    assert_int_equal(size_of_view(0, 0, 1), PGPU_REST);
}

ON(ALL, any_two_devices_copy_and_order_their_streams)
{
    const pgpu_mock_profile others[] = {PGPU_MOCK_H100, PGPU_MOCK_MI250, PGPU_MOCK_OPENCL_GPU};
    for (size_t i = 0; i <= COUNT(others); i++) {
        pgpu_mock *second =
            i < COUNT(others) ? pgpu_mock_create(&PGPU_MOCK_OPTIONS(.profile = others[i])) : NULL;
        int32_t counter = 40;
        int32_t seen[4];
        pgpu_buffer *far;
        launch_counter(&counter, 1);
        OK(second
               ? pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(second)),
                                  &other_device)
               : open_other_device());
        OK(pgpu_argument_list_get_buffer(list, 0, &buffer));
        OK(pgpu_buffer_create(other_device, sizeof seen, &far));
        OK(pgpu_stream_create(device, &stream));
        OK(pgpu_event_create(device, &event));
        OK(pgpu_buffer_fill(far, 0, sizeof seen, "", 1, NULL));

        OK(pgpu_launch_run(launch, stream));
        OK(pgpu_buffer_copy(far, 4, buffer, 0, 4, stream));
        OK(pgpu_launch_run(launch, stream));
        OK(pgpu_event_record(event, stream));
        OK(pgpu_stream_follow(pgpu_device_default_stream(other_device), event));
        OK(pgpu_device_wait(other_device, PGPU_NO_TIMEOUT));
        OK(pgpu_buffer_copy_2d(&(pgpu_rows){.buffer = far, .offset = 8, .pitch = 4},
                               &(pgpu_rows){.buffer = buffer}, 2, 2, NULL));
        OK(pgpu_buffer_download(far, 0, seen, sizeof seen, NULL));
        assert_memory_equal(seen, ((int32_t[]){0, 41, 42, 0}), sizeof seen);

        pgpu_buffer_release(far);
        release_all();
        if (second)
            pgpu_assert_clean(second);
        pgpu_mock_release(second);
        OK(open_device());
    }
}

static int64_t open_local(const char *setting, const char *rank)
{
    setenv(setting, rank, 1);
    const pgpu_status status =
        pgpu_device_open(pick("cuda:local", "HIP:Local", "opencl:local"),
                         &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &other_device);
    unsetenv(setting);
    const int64_t index = status == PGPU_OK ? pgpu_device_get_info(other_device)->index : -1;
    release_all();
    return index;
}

ON(ALL, local_follows_the_launchers_rank)
{
    REMAKE(.device_count = 3);
    assert_int_equal(open_local("NO_LAUNCHER", "2"), 0);
    assert_int_equal(open_local("OMPI_COMM_WORLD_LOCAL_RANK", "2"), 2);
    assert_int_equal(open_local("MPI_LOCALRANKID", "4"), 1);
    assert_int_equal(open_local("SLURM_LOCALID", "1"), 1);
    setenv("SLURM_LOCALID", "0", 1);
    assert_int_equal(open_local("OMPI_COMM_WORLD_LOCAL_RANK", "1"), 1);
    assert_int_equal(open_local("SLURM_LOCALID", "-1"), -1);
    assert_contains(pgpu_last_error()->message, "SLURM_LOCALID=-1");
}

ON(CUHIP, the_legacy_stream_is_null_and_the_threads_own_is_refused)
{
    void *native;
    OK(pgpu_stream_adopt(device, (void *)1, &stream));
    OK(pgpu_stream_get_native(device, stream, &native));
    assert_null(native);
    REFUSED(PGPU_UNSUPPORTED, pgpu_stream_adopt(device, (void *)2, &(pgpu_stream *){NULL}),
            "per-thread");
}

ON(ALL, an_overlap_with_adopted_memory_is_refused)
{
    void *native;
    pgpu_buffer *adopted;
    OK(pgpu_buffer_create(device, 1024, &buffer));
    OK(pgpu_buffer_get_native(buffer, &native, NULL));
    OK(pgpu_buffer_adopt(device, (char *)native + (profile == PGPU_MOCK_OPENCL_GPU ? 0 : 300), 600,
                         &adopted));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_copy(adopted, 0, buffer, 4, 400, NULL), "overlap");
    OK(pgpu_buffer_copy(adopted, 0, buffer, 900, 100, NULL));
    pgpu_buffer_release(adopted);
}

/* A runtime in front of the mock's, which keeps the first wait for one stream from reaching it for
 * a while. */
static struct {
    const struct table *inner;
    void *stream;
    _Atomic(bool) begun;
} slow;

static int wait_slowly(void *self, cuhip_stream native)
{
    (void)self;
    if (native == slow.stream && !atomic_exchange(&slow.begun, true))
        usleep(100000);
    return TABLE_CALL(slow.inner, cuStreamSynchronize, native);
}

static void *wait_for_the_device(void *unused)
{
    return pgpu_device_wait(device, PGPU_NO_TIMEOUT) == PGPU_OK ? unused : &device;
}

ON(H100, an_adopted_stream_is_left_alone_once_it_is_released)
{
    static pgpu_driver driver;
    static struct table runtime;
    pthread_t thread;
    pgpu_stream *own;
    pgpu_stream *adopted;
    void *failure;
    share_the_device();
    driver = *pgpu_mock_driver(mock);
    slow.inner = driver.runtime;
    runtime = *slow.inner;
    runtime.entries[cuStreamSynchronize_index] = (os_function *)wait_slowly;
    driver.runtime = &runtime;
    pgpu_device_release(device);
    OK(pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = &driver), &device));
    OK(pgpu_stream_create(other_device, &own));
    OK(pgpu_stream_get_native(other_device, own, &slow.stream));
    OK(pgpu_stream_adopt(device, slow.stream, &adopted));
    assert_int_equal(pthread_create(&thread, NULL, wait_for_the_device, NULL), 0);
    while (!slow.begun)
        sched_yield();
    pgpu_stream_release(adopted);
    pgpu_stream_release(own);
    assert_true(pthread_join(thread, &failure) == 0 && !failure);
}
