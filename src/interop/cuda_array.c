/* __cuda_array_interface__. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "interop/interop.h"

enum {
    VERSION = 3,
    LEGACY_STREAM = 1
};

/* NumPy has no bfloat16. */
static const char kinds[] = {
    [PGPU_UNTYPED] = 'V', [PGPU_BOOL] = 'b', [PGPU_I8] = 'i',  [PGPU_I16] = 'i',
    [PGPU_I32] = 'i',     [PGPU_I64] = 'i',  [PGPU_U8] = 'u',  [PGPU_U16] = 'u',
    [PGPU_U32] = 'u',     [PGPU_U64] = 'u',  [PGPU_F16] = 'f', [PGPU_BF16] = 'V',
    [PGPU_F32] = 'f',     [PGPU_F64] = 'f',  [PGPU_C64] = 'c', [PGPU_C128] = 'c'};

static char own_order(void)
{
    return *(const char *)&(uint16_t){1} ? '<' : '>';
}

static pgpu_status read_typestr(const char *typestr, pgpu_array *array)
{
    if (!*typestr || !strchr("<>|=", *typestr) || !typestr[1])
        return FAIL(PGPU_BAD_ARGUMENT, "it is not a byte order, a kind and a size, as in '<f4'");
    const char kind = typestr[1];
    if (!memchr(kinds, kind, sizeof kinds))
        return FAIL(PGPU_UNSUPPORTED, "its kind is not one of b, i, u, f, c and V");
    const size_t digits = strspn(typestr + 2, "0123456789");
    const uint32_t size =
        digits <= 9 && !typestr[2 + digits] ? (uint32_t)strtoul(typestr + 2, NULL, 10) : 0;
    array->lanes = kind == 'V' ? size : 1;
    if (kind == 'V' && size > 0)
        return PGPU_OK;
    for (array->type = PGPU_BOOL;
         kinds[array->type] != kind || pgpu_type_size(array->type) != size;)
        if (array->type++ == PGPU_C128)
            return FAIL(PGPU_BAD_ARGUMENT, "no type of its kind has that item size");
    if (size > 1 && strchr("<>", *typestr) && *typestr != own_order())
        return FAIL(PGPU_UNSUPPORTED, "its byte order is not this machine's");
    return PGPU_OK;
}

static pgpu_status check_backend(const pgpu_device *device)
{
    if (device && device->connection.backend->has_addresses)
        return PGPU_OK;
    return FAIL(PGPU_UNSUPPORTED, "__cuda_array_interface__ cannot describe memory on %s",
                device ? device->info.spec : "the host");
}

static pgpu_status follow(pgpu_stream *stream, pgpu_stream *theirs)
{
    if (theirs->native.address == 0)
        return FAIL(PGPU_BAD_ARGUMENT, "its stream is 0, which the protocol forbids");
    TRY(BACKEND_TRY(stream->device, stream_adopt, theirs));
    return stream_follow_stream(stream, theirs);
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
    pgpu_stream theirs = {
        .device = stream->device, .foreign = true, .native.address = given->stream};
    TRY(has_stream ? follow(stream, &theirs) : PGPU_OK);
    TRY(tensor_adopt(stream->device, given->data, array, (struct deleter){0}, tensor));
    if (has_stream) {
        pgpu_buffer *buffer = (*tensor)->array.buffer;
        buffer->has_producer = true;
        buffer->producer_stream = theirs.native;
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
    const char kind = kinds[array->type];
    const uint64_t size =
        array->type == PGPU_UNTYPED ? lanes_of(array) : pgpu_type_size(array->type);
    (void)snprintf(tensor->typestr, sizeof tensor->typestr, "%c%c%u",
                   size == 1 || kind == 'V' ? '|' : own_order(), kind, (unsigned)size);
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
    const pgpu_array *own = &tensor->array;
    pgpu_cuda_array made;
    union native data;
    uint64_t size;
    TRY(OPTIONS_READ(pgpu_cuda_array, array, &made));
    TRY(check_backend(own->buffer ? own->buffer->device : NULL));
    TRY(stream_choose(own->buffer->device, &stream));
    TRY(pgpu_array_size(own, &size));
    TRY(pgpu_buffer_get_native(own->buffer, &data.pointer, NULL));
    data.address = size > 0 ? data.address + own->offset : 0;
    made = (pgpu_cuda_array){
        .struct_size = array->struct_size,
        .version = VERSION,
        .flags = PGPU_CUDA_ARRAY_HAS_STREAM |
                 (own->flags & PGPU_ARRAY_READ_ONLY ? PGPU_CUDA_ARRAY_READ_ONLY : 0),
        .dimensions = own->dimensions + (own->type != PGPU_UNTYPED && lanes_of(own) > 1),
        .data = data.pointer,
        .typestr = tensor->typestr,
        .shape = tensor->shape,
        .strides = array_is_contiguous(own) ? NULL : tensor->strides,
        .stream = stream->native.address ? stream->native.address : LEGACY_STREAM};
    memcpy(array, &made, made.struct_size < sizeof made ? made.struct_size : sizeof made);
    return PGPU_OK;
}
