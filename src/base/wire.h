/* Numbers and strings as bytes that mean the same on every machine, and a sealed file of them. */
#ifndef BASE_WIRE_H
#define BASE_WIRE_H

#include <stdint.h>

#include "base/text.h"

/* A number is 8 bytes, little-endian. A byte string is its length, its bytes and a NUL. */
void wire_put(struct text *wire, uint64_t number);
void wire_put_bytes(struct text *wire, const void *bytes, size_t size);
void wire_put_string(struct text *wire, const char *string);
/* Writes a count and then each string. `list` ends with NULL, or is NULL for an empty list. */
void wire_put_list(struct text *wire, const char *const *list);

/* A read past the end sets `failed`. From then on, reads give zeros and empty strings. */
struct wire_reader {
    const char *at, *end;
    bool failed;
};

uint64_t wire_take(struct wire_reader *reader);
/* Reads a number, and fails if it is above `most`. */
uint64_t wire_take_up_to(struct wire_reader *reader, uint64_t most);
/* Reads a count of items, and fails if the input has no room for 8 bytes of each. */
size_t wire_take_count(struct wire_reader *reader);
/* Points into the reader's bytes. `size` may be NULL. */
const char *wire_take_bytes(struct wire_reader *reader, size_t *size);

/* A sealed file is 8 bytes of magic, a version, the file's size, the payload's checksum and the
 * payload. wire_begin writes the header, and wire_seal fills in the size and the checksum. */
void wire_begin(struct text *wire, const char magic[8], uint64_t version);
void wire_seal(struct text *wire);

enum wire_result {
    WIRE_OK,
    WIRE_FOREIGN,
    WIRE_OTHER_VERSION,
    WIRE_WRONG_SIZE,
    WIRE_DAMAGED
};
/* Checks a sealed file and points `reader` at its payload. `*version` is the expected version on
 * entry, and the file's version on return. */
enum wire_result wire_open(const struct text *wire, const char magic[8], uint64_t *version,
                           struct wire_reader *reader);

#endif
