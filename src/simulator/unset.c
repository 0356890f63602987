/* Which bytes of device memory have been written. The worker sets a bit for each that a kernel
 * writes, and this file for each that a copy does. Memory that has been written whole needs none.
 */
#include <string.h>

#include "mock/objects.h"
#include "simulator/simulator.h"

static uint64_t bits_offset(const struct simulator *simulator, const struct object *memory)
{
    return simulator->span + (memory->handle - DEVICE_BASE) / 8;
}

/* An allocation's bits, which start at a page; or NULL. */
static unsigned char *map_bits(const struct simulator *simulator, const struct object *memory)
{
    return os_memory_file_map(simulator->memory, bits_offset(simulator, memory),
                              memory->size / 8 + 1);
}

void unset_forget(const pgpu_mock *mock, const struct object *memory)
{
    const struct simulator *simulator = mock->simulator;
    unsigned char *bits = memory->memory.has_bits ? map_bits(simulator, memory) : NULL;
    if (bits)
        os_memory_file_discard(simulator->memory, bits, bits_offset(simulator, memory),
                               memory->size / 8 + 1);
}

/* With no `from`, sets the bits. */
static void copy_bits(unsigned char *to, uint64_t at, const unsigned char *from, uint64_t from_at,
                      uint64_t count)
{
    for (uint64_t step; count > 0; at += step, from_at += step, count -= step) {
        const bool is_aligned = at % 8 == 0 && count >= 8 && (!from || from_at % 8 == 0);
        const unsigned bit = !from || (from[from_at / 8] >> from_at % 8 & 1);
        step = is_aligned ? count / 8 * 8 : 1;
        if (is_aligned && from)
            memmove(to + at / 8, from + from_at / 8, step / 8);
        else if (is_aligned)
            memset(to + at / 8, UINT8_MAX, step / 8);
        else
            to[at / 8] = (unsigned char)((to[at / 8] & ~(1U << at % 8)) | bit << at % 8);
    }
}

void unset_note_copy(pgpu_mock *mock, const struct operation *copy)
{
    struct object *to = copy->to_address ? object_at(mock, copy->to_address) : NULL;
    const struct object *from = copy->from_address ? object_at(mock, copy->from_address) : NULL;
    from = from && may_be_unset(from) ? from : NULL;
    if (!to || to->kind != OBJECT_MEMORY || !to->memory.has_bits || (!from && to->memory.is_set))
        return;
    const bool is_one_row =
        copy->to_pitch == copy->width && (!from || copy->from_pitch == copy->width);
    const uint64_t width = is_one_row ? copy->width * copy->height : copy->width;
    const bool was_set = to->memory.is_set;
    to->memory.is_set = true;
    if (!from && width == to->size)
        return;

    unsigned char *bits = map_bits(mock->simulator, to);
    unsigned char *from_bits = from && bits ? map_bits(mock->simulator, from) : NULL;
    if (!bits)
        return;
    if (was_set)
        copy_bits(bits, 0, NULL, 0, to->size);
    for (size_t row = 0; row < (is_one_row ? 1 : copy->height); row++)
        copy_bits(bits, copy->to_address - to->handle + row * copy->to_pitch, from_bits,
                  from_bits ? copy->from_address - from->handle + row * copy->from_pitch : 0,
                  width);
    to->memory.is_set = false;
    os_pages_free(bits, to->size / 8 + 1);
    if (from_bits)
        os_pages_free(from_bits, from->size / 8 + 1);
}
