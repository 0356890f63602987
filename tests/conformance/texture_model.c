#include "texture_model.h"

#include <math.h>
#include <string.h>

static const int extents[] = {MODEL_WIDTH, MODEL_HEIGHT, MODEL_DEPTH};

static bool is_signed(pgpu_type type)
{
    return type >= PGPU_I8 && type <= PGPU_I64;
}

/* Values that use the type's whole range; for floats, sixty-fourths from 1 to 2. */
static double stored_value(const struct model *model, size_t index)
{
    uint32_t bits = (uint32_t)(index + 1) * 2654435761U;
    if (model->type == PGPU_F32 || model->type == PGPU_F16)
        return 1 + (bits >> 26) / 64.0;
    int width = 8 * (int)pgpu_type_size(model->type);
    return (double)(bits >> (32 - width)) - (is_signed(model->type) ? ldexp(1, width - 1) : 0);
}

pgpu_array model_fill(struct model *model)
{
    const size_t size = pgpu_type_size(model->type);
    for (size_t i = 0; i < sizeof model->storage / sizeof *model->storage; i++) {
        double value = stored_value(model, i);
        union {
            float real;
            uint32_t word;
            uint16_t half;
            uint8_t byte;
        } bits = {.real = (float)value};
        if (model->type == PGPU_F16)
            bits.half = (uint16_t)(0x3C00 + (value - 1) * 1024);
        else if (size == 1)
            bits.byte = (uint8_t)(int64_t)value;
        else if (size == 2)
            bits.half = (uint16_t)(int64_t)value;
        else if (model->type != PGPU_F32)
            bits.word = (uint32_t)(int64_t)value;
        memcpy((char *)model->storage + i * size, &bits, size);
    }
    pgpu_array texels = {.host = model->storage,
                         .type = model->type,
                         .lanes = model->lanes,
                         .dimensions = model->dimensions};
    for (uint32_t axis = 0; axis < model->dimensions; axis++)
        texels.shape[model->dimensions - 1 - axis] = (uint64_t)extents[axis];
    return texels;
}

static double scale_of(const struct model *model, size_t axis)
{
    return model->options.flags & PGPU_TEXTURE_NORMALIZED_COORDINATES ? extents[axis % 3] : 1;
}

void model_place(const struct model *model, size_t index, float place[4])
{
    for (size_t axis = 0; axis < 3; axis++) {
        int random = (int)((uint32_t)(index * 3 + axis + 1) * 2246822519U >> 16);
        int extent = extents[axis];
        /* Every other read stays next to the texture, where most of a border is not just zero. */
        int texel = index % 2 ? random % (extent + 2) - 1 : random % (5 * extent) - 2 * extent;
        place[axis] = (float)((texel + (random / 64 % 4 + 0.5) / 4) / scale_of(model, axis));
    }
    place[3] = 0;
}

/* -1 for the border. */
static int address(int index, int extent, pgpu_address mode)
{
    while (index < 0 || index >= extent) {
        if (mode == PGPU_ADDRESS_BORDER)
            return -1;
        if (mode == PGPU_ADDRESS_CLAMP)
            index += index < 0 ? 1 : -1;
        else if (mode == PGPU_ADDRESS_WRAP)
            index += index < 0 ? extent : -extent;
        else
            index = index < 0 ? -1 - index : 2 * extent - 1 - index;
    }
    return index;
}

static double texel_value(const struct model *model, const int at[3], uint32_t lane)
{
    size_t index = 0;
    for (uint32_t axis = model->dimensions; axis-- > 0;) {
        int inside = address(at[axis], extents[axis], model->options.address[axis]);
        if (inside < 0)
            return 0;
        index = index * (size_t)extents[axis] + (size_t)inside;
    }
    double value = stored_value(model, index * model->lanes + lane);
    if (!(model->options.flags & PGPU_TEXTURE_NORMALIZED_VALUES))
        return value;
    int width = 8 * (int)pgpu_type_size(model->type) - is_signed(model->type);
    return fmax(-1, value / (ldexp(1, width) - 1));
}

double model_read(const struct model *model, const float place[4], uint32_t lane)
{
    const bool linear = model->options.filter == PGPU_FILTER_LINEAR;
    double sum = 0;
    for (int corner = 0; corner < (linear ? 1 << model->dimensions : 1); corner++) {
        int at[3] = {0};
        double weight = 1;
        for (uint32_t axis = 0; axis < model->dimensions; axis++) {
            double position = place[axis] * scale_of(model, axis) - (linear ? 0.5 : 0);
            at[axis] = (int)floor(position) + (corner >> axis & 1);
            weight *= linear ? 1 - fabs(position - at[axis]) : 1;
        }
        sum += weight * texel_value(model, at, lane);
    }
    return sum;
}
