/* Importing and exporting tensors through __cuda_array_interface__. */
#include "interop/interop.h"

enum {
    VERSION = 3,
    LEGACY_STREAM = 1
};

static pgpu_status read_typestr(const char *text, pgpu_array *array)
{
    struct typestr found;
    const enum typestr_result verdict = typestr_read(text, &found);
    if (verdict == TYPESTR_MALFORMED)
        return FAIL(PGPU_BAD_ARGUMENT, "it is not a byte order, a kind and a size, as in '<f4'");
    if (verdict == TYPESTR_UNKNOWN_KIND)
        return FAIL(PGPU_UNSUPPORTED, "its kind is not one of b, i, u, f, c and V");
    if (verdict == TYPESTR_UNKNOWN_SIZE)
        return FAIL(PGPU_BAD_ARGUMENT, "no type of its kind has that item size");
    if (found.is_swapped)
        return FAIL(PGPU_UNSUPPORTED, "its byte order is not this machine's");
    array->type = found.type;
    array->lanes = found.lanes;
    return PGPU_OK;
}

static pgpu_status check_backend(const pgpu_device *device)
{
    if (device && device->connection.backend->has_addresses)
        return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED, "__cuda_array_interface__ cannot describe memory on %s",
                device ? device->info.spec : "the host");
}

static pgpu_status follow_producer(pgpu_stream *stream, pgpu_stream *producer)
{
    if (producer->native.address == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "its stream is 0, which the protocol forbids");
    TRY(BACKEND_TRY(stream->device, stream_adopt, producer));
    return stream_follow_stream(stream, producer);
}

static pgpu_status import(const pgpu_cuda_array *given, pgpu_stream *stream, pgpu_tensor **tensor)
{
    pgpu_array array = {.flags =
                            given->flags & PGPU_CUDA_ARRAY_READ_ONLY ? PGPU_ARRAY_READ_ONLY : 0};
    TRY(options_check_flags(given->flags, PGPU_CUDA_ARRAY_READ_ONLY | PGPU_CUDA_ARRAY_HAS_STREAM));
    if (given->version > VERSION)
        return FAIL(PGPU_UNSUPPORTED, "it is of version %u, and polygpu reads up to %d",
                    given->version, VERSION);
    if (given->mask)
        return FAIL(PGPU_UNSUPPORTED, "it has a mask");
    if (!given->typestr)
        return FAIL(PGPU_BAD_ARGUMENT, "its typestr is NULL");
    TRY(error_explain(read_typestr(given->typestr, &array), "the typestr '%.32s'", given->typestr));
    TRY(array_read_layout(given->dimensions, given->shape, given->strides, 1, &array));
    const bool has_stream = given->flags & PGPU_CUDA_ARRAY_HAS_STREAM;
    pgpu_stream producer = {
        .device = stream->device, .foreign = true, .native.address = given->stream};
    TRY(has_stream ? follow_producer(stream, &producer) : PGPU_OK);
    TRY(tensor_adopt(stream->device, given->data, array, (struct deleter){0}, tensor));
    if (has_stream) {
        pgpu_buffer *buffer = (*tensor)->array.buffer;
        buffer->has_producer = true;
        buffer->producer_stream = producer.native;
        stream->device->watchers++;
    }
    return PGPU_OK;
}

pgpu_status pgpu_tensor_import_cuda_array(pgpu_device *device, const pgpu_cuda_array *array,
                                          pgpu_stream *stream, pgpu_tensor **tensor)
{
    REQUIRE_OUTPUT(tensor);
    REQUIRE(device);
    REQUIRE(array);
    pgpu_cuda_array given;
    TRY(OPTIONS_READ(pgpu_cuda_array, array, &given));
    TRY(check_backend(device));
    TRY(stream_choose(device, &stream));
    return error_explain(import(&given, stream, tensor), "cannot import the array");
}

void tensor_describe_as_cuda_array(pgpu_tensor *tensor)
{
    const pgpu_array *array = &tensor->array;
    const uint64_t size =
        array->type == PGPU_UNTYPED ? lanes_of(array) : pgpu_type_size(array->type);
    typestr_write(array->type, size, tensor->typestr);
    array_get_strides(array, tensor->strides);
    for (uint32_t axis = 0; axis < array->dimensions; axis++)
        tensor->shape[axis] = (int64_t)array->shape[axis];
    tensor->shape[array->dimensions] = lanes_of(array);
    tensor->strides[array->dimensions] = (int64_t)size;
}

pgpu_status pgpu_tensor_export_cuda_array(pgpu_tensor *tensor, pgpu_stream *stream,
                                          pgpu_cuda_array *array)
{
    REQUIRE(tensor);
    REQUIRE(array);
    const pgpu_array *source = &tensor->array;
    pgpu_cuda_array made;
    union native data;
    uint64_t size;
    TRY(OPTIONS_READ(pgpu_cuda_array, array, &made));
    TRY(check_backend(source->buffer ? source->buffer->device : NULL));
    TRY(stream_choose(source->buffer->device, &stream));
    TRY(pgpu_array_size(source, &size));
    TRY(pgpu_buffer_get_native(source->buffer, &data.pointer, NULL));
    data.address = size > 0 ? data.address + source->offset : 0;
    made = (pgpu_cuda_array){
        .struct_size = array->struct_size,
        .version = VERSION,
        .flags = PGPU_CUDA_ARRAY_HAS_STREAM |
                 (source->flags & PGPU_ARRAY_READ_ONLY ? PGPU_CUDA_ARRAY_READ_ONLY : 0),
        .dimensions = source->dimensions + (source->type != PGPU_UNTYPED && lanes_of(source) > 1),
        .data = data.pointer,
        .typestr = tensor->typestr,
        .shape = tensor->shape,
        .strides = array_is_contiguous(source) ? NULL : tensor->strides,
        .stream = stream->native.address ? stream->native.address : LEGACY_STREAM};
    memcpy(array, &made, made.struct_size < sizeof made ? made.struct_size : sizeof made);
    return PGPU_OK;
}
