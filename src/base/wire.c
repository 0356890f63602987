/* Portable serialisation of numbers and strings, and the checksummed file that holds them. */
#include "base/wire.h"

#include <string.h>

#include "base/hash.h"

enum {
    NUMBER_SIZE = 8,
    SIZE_AT = 2 * NUMBER_SIZE,
    CHECKSUM_AT = 3 * NUMBER_SIZE,
    HEADER_SIZE = 4 * NUMBER_SIZE
};

static void store_number(uint64_t number, char bytes[NUMBER_SIZE])
{
    for (size_t i = 0; i < NUMBER_SIZE; i++)
        bytes[i] = (char)(number >> 8 * i);
}

void wire_put(struct text *wire, uint64_t number)
{
    char bytes[NUMBER_SIZE];
    store_number(number, bytes);
    text_append_bytes(wire, bytes, NUMBER_SIZE);
}

void wire_put_bytes(struct text *wire, const void *bytes, size_t size)
{
    wire_put(wire, size);
    text_append_bytes(wire, bytes, size);
    text_append_bytes(wire, "", 1);
}

void wire_put_string(struct text *wire, const char *string)
{
    wire_put_bytes(wire, string, strlen(string));
}

void wire_put_list(struct text *wire, const char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    wire_put(wire, count);
    for (size_t i = 0; i < count; i++)
        wire_put_string(wire, list[i]);
}

uint64_t wire_take(struct wire_reader *reader)
{
    uint64_t number = 0;
    reader->failed |= reader->end - reader->at < NUMBER_SIZE;
    if (reader->failed)
        return 0;
    for (size_t i = 0; i < NUMBER_SIZE; i++)
        number |= (uint64_t)(unsigned char)*reader->at++ << 8 * i;
    return number;
}

uint64_t wire_take_up_to(struct wire_reader *reader, uint64_t most)
{
    const uint64_t number = wire_take(reader);
    reader->failed |= number > most;
    return reader->failed ? 0 : number;
}

size_t wire_take_count(struct wire_reader *reader)
{
    return wire_take_up_to(reader, (uint64_t)(reader->end - reader->at) / NUMBER_SIZE);
}

const char *wire_take_bytes(struct wire_reader *reader, size_t *size)
{
    const uint64_t count = wire_take(reader);
    const char *bytes = reader->at;
    reader->failed = reader->failed || count >= (uint64_t)(reader->end - bytes) || bytes[count];
    if (size)
        *size = reader->failed ? 0 : count;
    if (reader->failed)
        return "";
    reader->at += count + 1;
    return bytes;
}

void wire_begin(struct text *wire, const char magic[8], uint64_t version)
{
    text_append_bytes(wire, magic, NUMBER_SIZE);
    wire_put(wire, version);
    wire_put(wire, 0);
    wire_put(wire, 0);
}

void wire_seal(struct text *wire)
{
    if (wire->failed)
        return;
    store_number(wire->size, wire->data + SIZE_AT);
    store_number(hash_bytes(wire->data + HEADER_SIZE, wire->size - HEADER_SIZE),
                 wire->data + CHECKSUM_AT);
}

enum wire_result wire_open(const struct text *wire, const char magic[8], uint64_t *version,
                           struct wire_reader *reader)
{
    if (wire->size < NUMBER_SIZE || memcmp(wire->data, magic, NUMBER_SIZE) != 0)
        return WIRE_FOREIGN;
    *reader = (struct wire_reader){wire->data + NUMBER_SIZE, wire->data + wire->size, false};
    const uint64_t wanted = *version;
    *version = wire_take(reader);
    if (!reader->failed && *version != wanted)
        return WIRE_OTHER_VERSION;
    const uint64_t size = wire_take(reader);
    const uint64_t checksum = wire_take(reader);
    if (reader->failed || size != wire->size)
        return WIRE_WRONG_SIZE;
    return checksum == hash_bytes(reader->at, wire->size - HEADER_SIZE) ? WIRE_OK : WIRE_DAMAGED;
}
