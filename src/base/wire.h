/* Numbers and strings as bytes that mean the same on every machine, and a sealed file of them. */
#ifndef BASE_WIRE_H
#define BASE_WIRE_H

#include <stdint.h>

#include "base/text.h"

/* A number is 8 bytes, least first. Bytes are their count, themselves and a zero. */
void wire_put(struct text *wire, uint64_t number);
void wire_put_bytes(struct text *wire, const void *bytes, size_t size);
void wire_put_string(struct text *wire, const char *string);
/* A list that ends with NULL, or is NULL. */
void wire_put_list(struct text *wire, const char *const *list);

/* Past the end it gives zeros and empty strings, and remembers. */
struct wire_reader {
    const char *at, *end;
    bool failed;
};

uint64_t wire_take(struct wire_reader *reader);
/* A number that is at most `most`. */
uint64_t wire_take_up_to(struct wire_reader *reader, uint64_t most);
/* A count of things that follow, each of which takes at least a number's room. */
size_t wire_take_count(struct wire_reader *reader);
/* Points into the reader's bytes. `size` may be NULL. */
const char *wire_take_bytes(struct wire_reader *reader, size_t *size);

/* A sealed file is 8 bytes of magic; its version, its size and a checksum of the rest; and the
 * rest.
 */
void wire_begin(struct text *wire, const char magic[8], uint64_t version);
void wire_seal(struct text *wire);

enum wire_verdict {
    WIRE_SOUND,
    WIRE_FOREIGN,
    WIRE_OTHER_VERSION,
    WIRE_WRONG_SIZE,
    WIRE_DAMAGED
};
/* `*version` is the one that is wanted, and becomes the one that is found. */
enum wire_verdict wire_open(const struct text *wire, const char magic[8], uint64_t *version,
                            struct wire_reader *reader);

#endif
