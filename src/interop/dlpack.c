/* Importing and exporting tensors through DLPack, in its versioned and legacy forms. */
#include <stdlib.h>

#include "interop/interop.h"

/* The DLPack type code of each element type. The bit width comes from the type's size. */
static const uint8_t codes[] = {
    [PGPU_UNTYPED] = DL_UINT, [PGPU_BOOL] = DL_BOOL, [PGPU_I8] = DL_INT,
    [PGPU_I16] = DL_INT,      [PGPU_I32] = DL_INT,   [PGPU_I64] = DL_INT,
    [PGPU_U8] = DL_UINT,      [PGPU_U16] = DL_UINT,  [PGPU_U32] = DL_UINT,
    [PGPU_U64] = DL_UINT,     [PGPU_F16] = DL_FLOAT, [PGPU_BF16] = DL_BFLOAT,
    [PGPU_F32] = DL_FLOAT,    [PGPU_F64] = DL_FLOAT, [PGPU_C64] = DL_COMPLEX,
    [PGPU_C128] = DL_COMPLEX};

static pgpu_status read_type(const struct dl_tensor *given, bool padded, pgpu_array *array)
{
    array->lanes = given->lanes;
    for (array->type = PGPU_BOOL; array->type <= PGPU_C128 && given->lanes > 0; array->type++)
        if (codes[array->type] == given->code && 8 * pgpu_type_size(array->type) == given->bits)
            return PGPU_OK;
    const uint32_t bits = given->lanes * (padded ? (given->bits + 7U) / 8 * 8 : given->bits);
    array->type = PGPU_UNTYPED;
    array->lanes = bits / 8;
    if (bits > 0 && bits % 8 == 0)
        return PGPU_OK;
    return FAIL(bits > 0 ? PGPU_UNSUPPORTED : PGPU_BAD_ARGUMENT,
                "an element of %u lanes of %u bits is not whole bytes", given->lanes, given->bits);
}

/* Sets `*device` to NULL for a tensor on the host. */
static pgpu_status check_device(const struct dl_tensor *given, pgpu_device **device)
{
    const int32_t type = given->device_type == DL_CUDA_MANAGED ? DL_CUDA : given->device_type;
    if (type == DL_CPU || type == DL_CUDA_HOST || type == DL_ROCM_HOST) {
        *device = NULL;
        return PGPU_OK;
    }
    /* OpenCL's devices have no agreed numbers, so there the buffer's context decides. */
    const struct backend *backend = *device ? (*device)->connection.backend : NULL;
    if (backend && type == backend->dlpack_device &&
        (given->device_id == (*device)->info.index || !backend->has_addresses ||
         given->device_type == DL_CUDA_MANAGED))
        return PGPU_OK;
    return FAIL(PGPU_BAD_ARGUMENT, "it is on another device (type %d, number %d) than %s",
                given->device_type, given->device_id, *device ? (*device)->info.spec : "the host");
}

static pgpu_status import(pgpu_device *device, const struct dl_tensor *given, uint64_t flags,
                          struct deleter deleter, pgpu_tensor **tensor)
{
    pgpu_array array = {.offset = given->byte_offset,
                        .flags = flags & DL_READ_ONLY ? PGPU_ARRAY_READ_ONLY : 0};
    TRY(check_device(given, &device));
    TRY(read_type(given, flags & DL_PADDED, &array));
    TRY(array_read_layout(given->dimensions, given->shape, given->strides, element_size_of(&array),
                          &array));
    return tensor_adopt(device, given->data, array, deleter, tensor);
}

static void delete_versioned(void *managed)
{
    struct dl_versioned *versioned = managed;
    if (versioned->deleter)
        versioned->deleter(versioned);
}

static void delete_legacy(void *managed)
{
    struct dl_legacy *legacy = managed;
    if (legacy->deleter)
        legacy->deleter(legacy);
}

pgpu_status pgpu_tensor_import(pgpu_device *device, struct DLManagedTensorVersioned *managed,
                               pgpu_tensor **tensor)
{
    REQUIRE_OUTPUT(tensor);
    REQUIRE(managed);
    const struct dl_versioned *versioned = (const void *)managed;
    return error_explain(versioned->major == DL_MAJOR_VERSION
                             ? import(device, &versioned->tensor, versioned->flags,
                                      (struct deleter){delete_versioned, managed}, tensor)
                             : FAIL(PGPU_UNSUPPORTED,
                                    "it is of DLPack %u.%u, and polygpu reads %d.x",
                                    versioned->major, versioned->minor, DL_MAJOR_VERSION),
                         "cannot import the tensor");
}

pgpu_status pgpu_tensor_import_legacy(pgpu_device *device, struct DLManagedTensor *managed,
                                      pgpu_tensor **tensor)
{
    REQUIRE_OUTPUT(tensor);
    REQUIRE(managed);
    const struct dl_legacy *legacy = (const void *)managed;
    return error_explain(
        import(device, &legacy->tensor, 0, (struct deleter){delete_legacy, managed}, tensor),
        "cannot import the tensor");
}

/* An exported tensor. The consumer gets a pointer to either `versioned` or `legacy`. */
struct exported {
    struct dl_versioned versioned;
    struct dl_legacy legacy;
    int64_t shape[PGPU_MAX_DIMENSIONS], strides[PGPU_MAX_DIMENSIONS];
    pgpu_tensor *tensor;
};

static void release_exported(struct exported *exported)
{
    pgpu_tensor_release(exported->tensor);
    free(exported);
}

static void release_versioned(struct dl_versioned *self)
{
    release_exported(self->context);
}

static void release_legacy(struct dl_legacy *self)
{
    release_exported(self->context);
}

static pgpu_status describe(const pgpu_array *array, struct dl_tensor *described)
{
    const int64_t size = (int64_t)element_size_of(array);
    if (lanes_of(array) > UINT16_MAX)
        return FAIL(PGPU_UNSUPPORTED, "DLPack has no element of %u lanes", array->lanes);
    described->code = codes[array->type];
    described->bits = (uint8_t)(8 * pgpu_type_size(array->type));
    described->lanes = (uint16_t)lanes_of(array);
    described->dimensions = (int32_t)array->dimensions;
    array_get_strides(array, described->strides);
    for (uint32_t axis = 0; axis < array->dimensions; axis++) {
        if (described->strides[axis] % size != 0)
            return FAIL(PGPU_UNSUPPORTED, "the stride of axis %u is not whole elements", axis);
        described->shape[axis] = (int64_t)array->shape[axis];
        described->strides[axis] /= size;
    }

    /* Some consumers ignore byte_offset, so only a backend without addresses uses it. */
    const pgpu_device *device = array->buffer ? array->buffer->device : NULL;
    union native data = {.pointer = array->host};
    if (device)
        TRY(pgpu_buffer_get_native(array->buffer, &data.pointer, &described->byte_offset));
    if (data.pointer)
        *(!device || device->connection.backend->has_addresses ? &data.address
                                                               : &described->byte_offset) +=
            array->offset;
    described->data = data.pointer;
    described->device_type = device ? device->connection.backend->dlpack_device : DL_CPU;
    described->device_id = device ? (int32_t)device->info.index : 0;
    return PGPU_OK;
}

static pgpu_status export(pgpu_tensor *tensor, struct exported **exported)
{
    struct exported *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_HOST_MEMORY();
    struct dl_tensor described = {.shape = made->shape, .strides = made->strides};
    const pgpu_status status = describe(&tensor->array, &described);
    if (status != PGPU_OK) {
        free(made);
        return status;
    }
    const uint64_t flags = tensor->array.flags & PGPU_ARRAY_READ_ONLY ? DL_READ_ONLY : 0;
    made->versioned =
        (struct dl_versioned){DL_MAJOR_VERSION, 0, made, release_versioned, flags, described};
    made->legacy = (struct dl_legacy){described, made, release_legacy};
    made->tensor = tensor_retain(tensor);
    *exported = made;
    return PGPU_OK;
}

pgpu_status pgpu_tensor_export(pgpu_tensor *tensor, struct DLManagedTensorVersioned **managed)
{
    REQUIRE_OUTPUT(managed);
    REQUIRE(tensor);
    struct exported *exported;
    TRY(export(tensor, &exported));
    *managed = (void *)&exported->versioned;
    return PGPU_OK;
}

pgpu_status pgpu_tensor_export_legacy(pgpu_tensor *tensor, struct DLManagedTensor **managed)
{
    REQUIRE_OUTPUT(managed);
    REQUIRE(tensor);
    struct exported *exported;
    if (tensor->array.flags & PGPU_ARRAY_READ_ONLY)
        return FAIL(PGPU_UNSUPPORTED, "legacy DLPack cannot say that a tensor is read-only");
    TRY(export(tensor, &exported));
    *managed = (void *)&exported->legacy;
    return PGPU_OK;
}
