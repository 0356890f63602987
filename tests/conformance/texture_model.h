/* A small texture with known contents, and what reading it must give. */
#ifndef TESTS_TEXTURE_MODEL_H
#define TESTS_TEXTURE_MODEL_H

#include <polygpu/polygpu.h>

enum {
    MODEL_WIDTH = 5,
    MODEL_HEIGHT = 3,
    MODEL_DEPTH = 4
};

struct model {
    pgpu_type type;
    uint32_t lanes, dimensions;
    pgpu_texture_options options; /* with a mode on every axis */
    uint32_t storage[MODEL_WIDTH * MODEL_HEIGHT * MODEL_DEPTH * 4];
};

/* Fills the storage, and describes it. */
pgpu_array model_fill(struct model *model);

/* The coordinates of the index-th test read. They range well outside the texture, and stay clear of
 * the edges of texels, where rounding could go either way. */
void model_place(const struct model *model, size_t index, float place[4]);

double model_read(const struct model *model, const float place[4], uint32_t lane);

#endif
