/* The functions that describe an argument. */
#include <string.h>

#include <polygpu/argument.h>
#include <polygpu/buffer.h>

#define DEFINE_SCALAR(name, c_type, constant)                                             \
    pgpu_argument pgpu_argument_##name(c_type value)                                      \
    {                                                                                     \
        pgpu_argument argument = {.kind = PGPU_ARGUMENT_VALUE, .array.type = (constant)}; \
        memcpy(argument.value, &value, sizeof value);                                     \
        return argument;                                                                  \
    }
DEFINE_SCALAR(i32, int32_t, PGPU_I32)
DEFINE_SCALAR(u32, uint32_t, PGPU_U32)
DEFINE_SCALAR(i64, int64_t, PGPU_I64)
DEFINE_SCALAR(u64, uint64_t, PGPU_U64)
DEFINE_SCALAR(f32, float, PGPU_F32)
DEFINE_SCALAR(f64, double, PGPU_F64)

pgpu_argument pgpu_argument_value(const void *value, pgpu_type type, uint32_t lanes)
{
    /* One dimension tells a NULL pointer, which is refused, from a value held in the argument. */
    pgpu_argument argument = {.kind = PGPU_ARGUMENT_VALUE, .array = pgpu_array_1d(value, type, 1)};
    argument.array.lanes = lanes;
    return argument;
}

pgpu_argument pgpu_argument_struct(const void *value, uint32_t size)
{
    pgpu_argument argument = pgpu_argument_value(value, PGPU_UNTYPED, size);
    argument.array.shape[0] = size > 0;
    return argument;
}

pgpu_argument pgpu_argument_in(const void *host, pgpu_type type, uint64_t count)
{
    return (pgpu_argument){.kind = PGPU_ARGUMENT_IN, .array = pgpu_array_1d(host, type, count)};
}

pgpu_argument pgpu_argument_out(void *host, pgpu_type type, uint64_t count)
{
    return (pgpu_argument){.kind = PGPU_ARGUMENT_OUT, .array = pgpu_array_1d(host, type, count)};
}

pgpu_argument pgpu_argument_inout(void *host, pgpu_type type, uint64_t count)
{
    return (pgpu_argument){.kind = PGPU_ARGUMENT_INOUT, .array = pgpu_array_1d(host, type, count)};
}

pgpu_argument pgpu_argument_buffer(pgpu_buffer *buffer, pgpu_type type)
{
    size_t size = pgpu_type_size(type);
    pgpu_argument argument = {
        .kind = PGPU_ARGUMENT_BUFFER,
        .array = pgpu_array_1d(NULL, type, size > 0 ? pgpu_buffer_size(buffer) / size : 0)};
    argument.array.buffer = buffer;
    return argument;
}

/* An empty array has no allocation, so every backend passes it as a null pointer. */
pgpu_argument pgpu_argument_null(void)
{
    return pgpu_argument_in(NULL, PGPU_UNTYPED, 0);
}

pgpu_argument pgpu_argument_texture(pgpu_texture *texture)
{
    return (pgpu_argument){.kind = PGPU_ARGUMENT_TEXTURE, .texture = texture};
}

pgpu_argument pgpu_argument_surface(pgpu_texture *texture)
{
    return (pgpu_argument){.kind = PGPU_ARGUMENT_SURFACE, .texture = texture};
}

pgpu_argument pgpu_argument_local(uint64_t bytes)
{
    return (pgpu_argument){.kind = PGPU_ARGUMENT_LOCAL,
                           .array = pgpu_array_1d(NULL, PGPU_UNTYPED, bytes)};
}
