/* What a run has done to device memory, taken as a whole. */
#include <string.h>

#include "simulator/worker/tracking.h"

/* The offset of the first chunk from `offset` on that was read or written; or the region's size. */
static size_t find_chunk(const struct watch *watch, size_t offset, bool writes)
{
    while (watch->chunks && offset < watch->region.size) {
        const struct chunk *chunk = &watch->chunks[offset / CHUNK_BYTES];
        if (!watch->tracts[offset / TRACT_BYTES])
            offset += TRACT_BYTES;
        else if (!(writes ? chunk->writer : chunk->reader))
            offset += CHUNK_BYTES;
        else
            return offset;
    }
    return watch->region.size;
}

#define EACH_CHUNK(offset, watch, writes)                                                        \
    for (size_t offset = 0; (offset = find_chunk(watch, offset, writes)) < (watch)->region.size; \
         offset += CHUNK_BYTES)

void effects_undo(const struct watch *watch)
{
    if (watch->original)
        EACH_CHUNK (offset, watch, true)
            memcpy(pointer_to(watch->region.start + offset), watch->original + offset, CHUNK_BYTES);
}

void effects_commit(void)
{
    for (const struct watch *watch = watches; watch < watches + watch_count; watch++) {
        uint64_t *bits = set_bits_of(watch);
        if (watch->original && watch->region.may_be_unset)
            EACH_CHUNK (offset, watch, true)
                for (size_t i = 0; i < CHUNK_BYTES / 64; i++)
                    bits[offset / 64 + i] |= watch->chunks[offset / CHUNK_BYTES].written[i];
    }
}

uint64_t effects_digest(void)
{
    uint64_t digest = 0;
    for (const struct watch *watch = watches; watch < watches + watch_count; watch++)
        EACH_CHUNK (offset, watch, true) {
            const uint64_t *words = pointer_to(watch->region.start + offset);
            const uint64_t *original = (const void *)(watch->original + offset);
            for (size_t i = 0; i < CHUNK_BYTES / sizeof *words; i++)
                if (words[i] != original[i])
                    digest = digest_add(digest_add(digest, (uintptr_t)&words[i]), words[i]);
        }
    return digest;
}

/* Appends a stretch for each run of bits in a chunk. */
static void list_chunk(uint64_t start, const uint64_t *bits, struct stretch *stretch,
                       struct text *stretches)
{
    stretch->size = 0;
    for (size_t i = 0; i <= CHUNK_BYTES; i++) {
        const uint64_t rest = i < CHUNK_BYTES ? bits[i / 64] >> i % 64 : 0;
        const size_t count = rest == UINT64_MAX ? 64 : rest & 1;
        if (count > 0 && stretch->size == 0)
            stretch->start = start + i;
        if (count == 0 && stretch->size > 0)
            text_append_bytes(stretches, stretch, sizeof *stretch);
        stretch->size = count > 0 ? stretch->size + count : 0;
        i += count > 0 ? count - 1 : 0;
    }
}

size_t effects_list(enum use use, struct text *stretches)
{
    const bool writes = use != USE_READ;
    const size_t before = stretches->size;
    for (const struct watch *watch = watches + 1; watch < watches + watch_count; watch++)
        EACH_CHUNK (offset, watch, writes) {
            const struct chunk *chunk = &watch->chunks[offset / CHUNK_BYTES];
            struct stretch stretch = {0};
            global_read_witness(writes ? chunk->writer : chunk->reader, &stretch);
            uint64_t bits[COUNT(chunk->read)];
            for (size_t i = 0; i < COUNT(bits); i++)
                bits[i] = use == USE_UPDATE
                              ? chunk->updated[i]
                              : (writes ? chunk->written[i] : chunk->read[i]) & ~chunk->updated[i];
            list_chunk(watch->region.start + offset, bits, &stretch, stretches);
        }
    return (stretches->size - before) / sizeof(struct stretch);
}
