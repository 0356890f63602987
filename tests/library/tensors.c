/* DLPack and __cuda_array_interface__. */
#include <stdlib.h>

#include "base/dlpack.h"
#include "fixture.h"

static struct dl_versioned managed;
static int deletions;
static uint64_t pending_at_deletion;
static int32_t numbers[4096];
static const pgpu_array *array;

static void count_deletion(struct dl_versioned *self)
{
    assert_ptr_equal(self, &managed);
    pending_at_deletion = totals->pending;
    deletions++;
}

#define EXTENTS(...) ((int64_t[]){__VA_ARGS__})

/* Makes `managed` 2 x 3 of int32 on the host. */
static struct dl_tensor *describe(void)
{
    static int64_t shape[] = {2, 3};
    pgpu_tensor_release(tensor);
    tensor = NULL;
    deletions = 0;
    for (int32_t i = 0; i < (int32_t)COUNT(numbers); i++)
        numbers[i] = i;
    managed = (struct dl_versioned){
        1, 99, NULL, count_deletion, 0, {numbers, DL_CPU, 0, 2, DL_INT, 32, 1, shape, NULL, 0}};
    return &managed.tensor;
}

/* The same, in `buffer`. */
static struct dl_tensor *describe_on_device(void)
{
    struct dl_tensor *it = describe();
    if (!buffer)
        OK(pgpu_buffer_create(device, sizeof numbers, &buffer));
    OK(pgpu_buffer_upload(buffer, 0, numbers, sizeof numbers, NULL));
    OK(pgpu_buffer_get_native(buffer, &it->data, NULL));
    it->device_type = profile == PGPU_MOCK_OPENCL_GPU
                          ? DL_OPENCL
                          : (profile == PGPU_MOCK_H100 ? DL_CUDA : DL_ROCM);
    return it;
}

static pgpu_status import(void)
{
    const pgpu_status status = pgpu_tensor_import(device, (void *)&managed, &tensor);
    array = pgpu_tensor_array(tensor);
    assert_int_equal(deletions, 0);
    return status;
}

static pgpu_status ready_as(pgpu_argument_kind kind)
{
    pgpu_argument argument;
    const pgpu_status status = pgpu_tensor_as_argument(tensor, kind, &argument);
    return status == PGPU_OK ? ready(&argument, 1) : status;
}

ON(H100, odd_but_sound_tensors_are_accepted)
{
    uint64_t size;
    struct dl_tensor *it = describe();
    *it = (struct dl_tensor){numbers, DL_CPU, 0, 0, DL_FLOAT, 16, 4, NULL, NULL, 12};
    OK(import());
    assert_true(array->type == PGPU_F16 && array->lanes == 4 && array->dimensions == 0);
    assert_ptr_equal((char *)array->host + array->offset, numbers + 3);

    describe()->shape = EXTENTS(1, 3);
    it->strides = EXTENTS(INT64_MIN, 1);
    OK(import());
    OK(ready_as(PGPU_ARGUMENT_INOUT));
    OK(ready(NULL, 0));
    for (int32_t type = DL_CPU; type <= DL_CUDA; type++) {
        *describe() =
            (struct dl_tensor){NULL, type, 0, 2, DL_INT, 8, 1, EXTENTS(5, 0), EXTENTS(-7, 9), 0};
        OK(import());
        OK(ready_as(PGPU_ARGUMENT_OUT));
        OK(ready(NULL, 0));
    }

    /* Code, bits, lanes and flags; and the bytes of an element. */
    const int opaque[][5] = {{DL_OPAQUE, 64, 1, 0, 8},
                             {10, 8, 1, 0, 1},
                             {17, 4, 2, 0, 1},
                             {15, 6, 3, DL_PADDED, 3},
                             {DL_INT, 128, 1, 0, 16}};
    for (size_t i = 0; i < COUNT(opaque); i++) {
        describe()->code = (uint8_t)opaque[i][0];
        it->bits = (uint8_t)opaque[i][1];
        it->lanes = (uint16_t)opaque[i][2];
        managed.flags = (uint64_t)opaque[i][3];
        OK(import());
        OK(pgpu_array_size(array, &size));
        assert_true(array->type == PGPU_UNTYPED && size == 6 * (uint64_t)opaque[i][4]);
    }
}

ON(H100, each_unsound_tensor_has_its_own_refusal_and_stays_the_callers)
{
    struct dl_tensor *it = describe();
    managed.major = 2;
    REFUSED(PGPU_UNSUPPORTED, import(), "DLPack 2.99", "1.x");
    describe()->dimensions = -1;
    REFUSED(PGPU_BAD_ARGUMENT, import(), "dimensions is negative");
    describe()->dimensions = 9;
    REFUSED(PGPU_UNSUPPORTED, import(), "9 dimensions");
    describe()->shape = EXTENTS(2, -3);
    REFUSED(PGPU_BAD_ARGUMENT, import(), "axis 1 has a negative extent");
    describe()->shape = NULL;
    REFUSED(PGPU_BAD_ARGUMENT, import(), "shape is NULL");
    describe()->shape = EXTENTS(INT64_MAX / 4, 3);
    REFUSED(PGPU_BAD_ARGUMENT, import(), "size overflows");
    describe()->strides = EXTENTS(INT64_MAX / 2, 1);
    REFUSED(PGPU_BAD_ARGUMENT, import(), "stride of axis 0 overflows");
    describe()->strides = EXTENTS(1, INT64_MAX / 5);
    REFUSED(PGPU_BAD_ARGUMENT, import(), "reach overflows");
    describe()->byte_offset = UINT64_MAX;
    REFUSED(PGPU_BAD_ARGUMENT, import(), "offset");
    describe()->data = NULL;
    REFUSED(PGPU_BAD_ARGUMENT, import(), "NULL");
    describe()->bits = 4;
    REFUSED(PGPU_UNSUPPORTED, import(), "not whole bytes");
    describe()->lanes = 0;
    REFUSED(PGPU_BAD_ARGUMENT, import(), "0 lanes");
    describe()->device_type = DL_CUDA;
    REFUSED(PGPU_BAD_ARGUMENT, import(), "not in device memory");
    describe_on_device()->device_id = 1;
    REFUSED(PGPU_BAD_ARGUMENT, import(), "another device (type 2, number 1) than cuda:0");
    it->device_type = DL_ROCM;
    REFUSED(PGPU_BAD_ARGUMENT, import(), "another device (type 10");
    describe_on_device()->shape = EXTENTS(2, COUNT(numbers));
    REFUSED(PGPU_BAD_ARGUMENT, import(), "last byte");
}

ON(H100, strides_are_named_where_a_dense_array_is_needed)
{
    const char *names[] = {"permuted", "negative", "gapped", "broadcast"};
    int64_t strides[][2] = {{1, 2}, {3, -1}, {4, 1}, {0, 1}};
    for (size_t i = 0; i < COUNT(names); i++) {
        describe()->strides = strides[i];
        managed.tensor.byte_offset = 8;
        OK(import());
        REFUSED(PGPU_BAD_ARGUMENT, ready_as(PGPU_ARGUMENT_IN), names[i]);
    }
}

ON(ALL, fortran_order_is_flat_for_a_copy)
{
    int32_t flat[6] = {0};
    pgpu_array to = pgpu_array_1d(flat, PGPU_I32, 6);
    describe_on_device()->strides = EXTENTS(1, 2);
    managed.tensor.byte_offset = 4;
    OK(import());
    OK(pgpu_array_copy(&to, array, NULL));
    assert_memory_equal(flat, numbers + 1, sizeof flat);
    to = pgpu_array_2d(flat, PGPU_I32, 2, 3);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_array_copy(&to, array, NULL), "Fortran");
    to = pgpu_array_1d(flat, PGPU_F32, 6);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_array_copy(&to, array, NULL), "of i32 to 24 of f32");
    to = pgpu_array_1d(flat, PGPU_UNTYPED, 20);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_array_copy(&to, array, NULL), "24 bytes");
    const pgpu_array from = pgpu_array_1d(numbers + 9, PGPU_I32, 5);
    OK(pgpu_array_copy(&to, &from, NULL));
    assert_int_equal(flat[4], 13);
}

ON(ALL, a_read_only_tensor_is_never_written)
{
    struct DLManagedTensor *legacy;
    struct DLManagedTensorVersioned *exported;
    for (int on_device = 0; on_device < 2; on_device++) {
        (void)(on_device ? describe_on_device() : describe());
        managed.flags = DL_READ_ONLY;
        OK(import());
        REFUSED(PGPU_BAD_ARGUMENT, ready_as(PGPU_ARGUMENT_OUT), "read-only");
        REFUSED(PGPU_BAD_ARGUMENT, ready_as(PGPU_ARGUMENT_INOUT), "read-only");
        REFUSED(PGPU_BAD_ARGUMENT, pgpu_array_copy(array, array, NULL), "read-only");
        REFUSED(PGPU_UNSUPPORTED, pgpu_tensor_export_legacy(tensor, &legacy), "read-only");
        OK(pgpu_tensor_export(tensor, &exported));
        struct dl_versioned *again = (void *)exported;
        assert_int_equal(again->flags, DL_READ_ONLY);
        again->deleter(again);
    }
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_fill(array->buffer, 0, 4, "", 1, NULL), "read-only");
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_buffer_upload(array->buffer, 0, "", 1, NULL), "read-only");
    OK(ready_as(PGPU_ARGUMENT_IN));
}

ON(ALL, the_deleter_runs_once_after_the_last_use)
{
    int32_t counter = 0;
    pgpu_argument argument;
    for (int on_device = 0; on_device < 2; on_device++) {
        launch_counter(&counter, 5);
        (void)(on_device ? describe_on_device() : describe());
        const uint64_t uploaded = totals->bytes_uploaded;
        OK(import());
        OK(pgpu_tensor_as_argument(tensor, PGPU_ARGUMENT_INOUT, &argument));
        OK(pgpu_argument_list_replace(list, 0, &argument, NULL));
        assert_int_equal(totals->bytes_uploaded - uploaded, on_device ? 0 : 24);
        pgpu_tensor_release(tensor);
        tensor = NULL;
        OK(pgpu_launch_run(launch, NULL));
        if (!on_device)
            OK(pgpu_argument_list_download(list, NULL));
        OK(ready(NULL, 0));
        assert_int_equal(deletions, 0);
        pgpu_launch_release(launch);
        launch = NULL;
        assert_true(deletions == 1 && pending_at_deletion == 0);
        if (on_device)
            OK(pgpu_buffer_download(buffer, 0, numbers, 4, NULL));
        assert_int_equal(numbers[0], 5);
    }
}

static int64_t below(unsigned *seed, int64_t bound)
{
    return rand_r(seed) % bound;
}

/* Where each element is, in row-major order, by plain counting. Gives how many there are. */
static size_t list_places(const struct dl_tensor *it, int64_t first, int64_t *places)
{
    size_t count = 1;
    for (int32_t axis = 0; axis < it->dimensions; axis++)
        count *= (size_t)it->shape[axis];
    for (size_t i = 0; i < count; i++) {
        int64_t rest = (int64_t)i;
        places[i] = first;
        for (int32_t axis = it->dimensions; axis-- > 0; rest /= it->shape[axis])
            places[i] += rest % it->shape[axis] * it->strides[axis];
    }
    return count;
}

static void assert_holds(const int64_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int64_t offset = (int64_t)array->offset;
        uint64_t rest = i;
        int32_t value;
        for (uint32_t axis = array->dimensions; axis-- > 0; rest /= array->shape[axis])
            offset += (int64_t)(rest % array->shape[axis]) * array->strides[axis];
        OK(pgpu_buffer_download(array->buffer, (uint64_t)offset, &value, sizeof value, NULL));
        assert_int_equal(value, places[i]);
    }
}

ON(H100 | OPENCL, any_shape_and_strides_go_out_and_in_as_a_plain_reference_says)
{
    unsigned seed = 7;
    size_t dense_ones = 0;
    for (int round = 0; round < 400; round++) {
        int64_t shape[4], strides[4], places[81], dense = 1;
        const int64_t first = 2048 + 32 * below(&seed, 8);
        struct dl_tensor *it = describe_on_device();
        it->dimensions = (int32_t)below(&seed, 5);
        it->shape = shape;
        it->strides = strides;
        it->byte_offset = 4 * (uint64_t)first;
        for (int32_t axis = it->dimensions; axis-- > 0; dense *= shape[axis]) {
            shape[axis] = below(&seed, 12) == 0 ? 0 : 1 + below(&seed, 3);
            strides[axis] = below(&seed, 3) ? dense : below(&seed, 81) - 40;
        }
        const size_t count = list_places(it, first, places);
        bool row_major = true;
        for (size_t i = 0; i < count; i++)
            row_major &= places[i] == first + (int64_t)i;
        dense_ones += row_major;

        struct DLManagedTensor *exported;
        OK(import());
        assert_holds(places, count);
        OK(pgpu_tensor_export_legacy(tensor, &exported));
        pgpu_tensor_release(tensor);
        OK(pgpu_tensor_import_legacy(device, exported, &tensor));
        array = pgpu_tensor_array(tensor);
        assert_holds(places, count);
        assert_int_equal(ready_as(PGPU_ARGUMENT_IN), row_major ? PGPU_OK : PGPU_BAD_ARGUMENT);
        OK(ready(NULL, 0));
        assert_int_equal(deletions, 0);
        pgpu_tensor_release(tensor);
        tensor = NULL;
        assert_int_equal(deletions, 1);
        pgpu_mock_forget(mock);
    }
    assert_in_range(dense_ones, 100, 300);
}

static pgpu_status import_cuda_array(pgpu_cuda_array given)
{
    given.data = describe_on_device()->data;
    given.dimensions = 1;
    given.shape = EXTENTS(4);
    pgpu_mock_forget(mock);
    const pgpu_status status = pgpu_tensor_import_cuda_array(device, &given, NULL, &tensor);
    array = pgpu_tensor_array(tensor);
    return status;
}
#define IMPORT(...) import_cuda_array(PGPU_CUDA_ARRAY(__VA_ARGS__))

ON(CUHIP, a_typestr_is_parsed_and_written)
{
    const char *typestrs[] = {"<f4", "|b1", "|V24", "<c16", "<u8", "|i1", "<f2"};
    const pgpu_type types[] = {PGPU_F32, PGPU_BOOL, PGPU_UNTYPED, PGPU_C128,
                               PGPU_U64, PGPU_I8,   PGPU_F16};
    for (uint32_t i = 0; i < COUNT(types); i++) {
        pgpu_cuda_array out = PGPU_CUDA_ARRAY();
        OK(IMPORT(.typestr = typestrs[i], .version = i % 4, .flags = i % 2));
        assert_int_equal(array->type, types[i]);
        assert_int_equal(ready_as(PGPU_ARGUMENT_OUT), i % 2 ? PGPU_BAD_ARGUMENT : PGPU_OK);
        OK(pgpu_tensor_export_cuda_array(tensor, NULL, &out));
        assert_string_equal(out.typestr, typestrs[i]);
        assert_true(out.version == 3 && out.dimensions == 1 && *out.shape == 4 && !out.strides);
        assert_true(out.data == managed.tensor.data && out.stream > 2);
        assert_int_equal(out.flags, PGPU_CUDA_ARRAY_HAS_STREAM | i % 2);
    }
    OK(IMPORT(.typestr = ">u1"));
    REFUSED(PGPU_UNSUPPORTED, IMPORT(.typestr = ">f4"), "'>f4'", "byte order");
    REFUSED(PGPU_BAD_ARGUMENT, IMPORT(.typestr = "<f3"), "item size");
    REFUSED(PGPU_BAD_ARGUMENT, IMPORT(.typestr = "|V0"), "item size");
    REFUSED(PGPU_BAD_ARGUMENT, IMPORT(.typestr = "<f4x"), "item size");
    REFUSED(PGPU_BAD_ARGUMENT, IMPORT(.typestr = "f4"), "as in '<f4'");
    REFUSED(PGPU_UNSUPPORTED, IMPORT(.typestr = "<M8[s]"), "its kind");
    REFUSED(PGPU_BAD_ARGUMENT, IMPORT(.typestr = NULL), "typestr is NULL");
    REFUSED(PGPU_UNSUPPORTED, IMPORT(.typestr = "<f4", .mask = numbers), "mask");
    REFUSED(PGPU_UNSUPPORTED, IMPORT(.typestr = "<f4", .version = 4), "version 4");
}

ON(H100, lanes_and_strides_go_out_as_axes)
{
    pgpu_cuda_array out = PGPU_CUDA_ARRAY();
    describe_on_device()->lanes = 2;
    managed.tensor.strides = EXTENTS(1, 2);
    OK(import());
    OK(pgpu_tensor_export_cuda_array(tensor, NULL, &out));
    assert_int_equal(out.dimensions, 3);
    assert_memory_equal(out.shape, EXTENTS(2, 3, 2), 3 * sizeof(int64_t));
    assert_memory_equal(out.strides, EXTENTS(8, 16, 4), 3 * sizeof(int64_t));
    describe();
    OK(import());
    REFUSED(PGPU_UNSUPPORTED, pgpu_tensor_export_cuda_array(tensor, NULL, &out), "the host");
}

ON(H100, the_arrays_stream_is_followed_by_the_protocols_numbering)
{
    void *own;
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_stream_get_native(device, stream, &own));
    const uint64_t numbers_of[] = {1, 2, (uintptr_t)own};
    const char *names[] = {"null", "unknown", "stream2"};
    for (size_t i = 0; i < COUNT(names); i++) {
        OK(IMPORT(.typestr = "<f4", .flags = PGPU_CUDA_ARRAY_HAS_STREAM, .stream = numbers_of[i]));
        pgpu_assert_calls_include(mock, "cuEventRecord(*, %s)\ncuStreamWaitEvent(stream1, *)",
                                  names[i]);
    }
    REFUSED(PGPU_BAD_ARGUMENT, IMPORT(.typestr = "<f4", .flags = PGPU_CUDA_ARRAY_HAS_STREAM),
            "stream is 0");
    OK(IMPORT(.typestr = "<f4"));
    assert_int_equal(pgpu_mock_count(mock, "cuStreamWaitEvent"), 0);
}

ON(OPENCL, opencl_has_no_cuda_array)
{
    REFUSED(PGPU_UNSUPPORTED, IMPORT(.typestr = "<f4"), "opencl:0");
}

ON(H100, the_producers_stream_follows_the_work_that_uses_its_array)
{
    void *theirs;
    compile_kernel("float *x");
    OK(pgpu_stream_create(device, &stream));
    OK(pgpu_stream_get_native(device, stream, &theirs));
    OK(IMPORT(.typestr = "<f4", .version = 3, .flags = PGPU_CUDA_ARRAY_HAS_STREAM,
              .stream = (uintptr_t)theirs));
    OK(ready_as(PGPU_ARGUMENT_INOUT));
    OK(LAUNCH(.grid = {1}, .block = {1}));
    OK(pgpu_launch_run(launch, NULL));
    OK(pgpu_stream_wait(stream, PGPU_NO_TIMEOUT));
    assert_int_equal(totals->pending, 0);
    OK(pgpu_buffer_fill(array->buffer, 0, 4, "", 1, NULL));
    OK(pgpu_stream_wait(stream, PGPU_NO_TIMEOUT));
    assert_int_equal(totals->pending, 0);
}
