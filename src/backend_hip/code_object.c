/* Reads a kernel's properties from the MessagePack metadata note of an AMD code object. */
#include <string.h>

#include "backend_hip/hip_backend.h"
#include "base/elf_file.h"

enum {
    NOTE_METADATA = 32
};

/* A MessagePack cursor. `at` becomes NULL on a read past the end or an unknown tag. */
struct reader {
    const unsigned char *at, *end;
};

struct item {
    uint64_t number;    /* an integer, or the length of a string */
    uint64_t children;  /* the items inside an array or a map, keys included */
    const char *string; /* or NULL */
};

static const unsigned char *take(struct reader *reader, uint64_t size)
{
    const unsigned char *start = reader->at;
    reader->at = start && size <= (uint64_t)(reader->end - start) ? start + size : NULL;
    return reader->at ? start : NULL;
}

static uint64_t take_number(struct reader *reader, size_t size)
{
    const unsigned char *bytes = take(reader, size);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static struct item take_item(struct reader *reader)
{
    struct item item = {0};
    unsigned tag = (unsigned)take_number(reader, 1);
    if (tag < 0x80) {
        item.number = tag;
    } else if (tag < 0xA0) {
        item.children = (uint64_t)(tag & 0x0F) * (tag < 0x90 ? 2 : 1);
    } else if (tag < 0xC0 || (tag >= 0xD9 && tag <= 0xDB)) {
        item.number = tag < 0xC0 ? tag & 0x1F : take_number(reader, (size_t)1 << (tag - 0xD9));
        item.string = (const char *)take(reader, item.number);
    } else if (tag >= 0xCC && tag <= 0xD3) {
        item.number = take_number(reader, (size_t)1 << (tag & 3));
    } else if (tag >= 0xDC && tag <= 0xDF) {
        item.children = take_number(reader, tag & 1 ? 4 : 2) * (tag >= 0xDE ? 2 : 1);
    } else if (tag > 0xC3 && tag < 0xE0) {
        reader->at = NULL;
    }
    return item;
}

/* Reads an item and skips everything nested in it. */
static struct item take_whole(struct reader *reader)
{
    struct item item = take_item(reader);
    for (uint64_t left = item.children; left > 0 && reader->at; left--)
        left += take_item(reader).children;
    return item;
}

static bool is_string(struct item item, const char *string)
{
    return item.string && item.number == strlen(string) &&
           memcmp(item.string, string, item.number) == 0;
}

/* Given a reader at the start of a map, returns a reader at the value of `key`. */
static struct reader look_up(struct reader map, const char *key)
{
    for (uint64_t pairs = take_item(&map).children / 2; pairs > 0 && map.at; pairs--) {
        if (is_string(take_whole(&map), key))
            return map;
        take_whole(&map);
    }
    return (struct reader){0};
}

static int64_t look_up_integer(struct reader map, const char *key)
{
    struct reader value = look_up(map, key);
    uint64_t number = take_item(&value).number;
    return value.at ? (int64_t)number : PGPU_UNKNOWN;
}

static struct reader find_metadata(struct elf_file file)
{
    struct elf_section section;
    if (!elf_find_section(file, ".note", "", &section) || !section.bytes)
        return (struct reader){0};
    struct reader notes = {section.bytes, section.bytes + section.size};
    for (;;) {
        uint32_t header[3]; /* the sizes of the note's name and contents, and its type */
        const unsigned char *bytes = take(&notes, sizeof header);
        if (!bytes)
            return notes;
        memcpy(header, bytes, sizeof header);
        take(&notes, (header[0] + UINT64_C(3)) / 4 * 4);
        if (header[2] == NOTE_METADATA)
            return notes;
        take(&notes, (header[1] + UINT64_C(3)) / 4 * 4);
    }
}

void code_object_read_properties(const pgpu_artifact *artifact, struct compiled_kernel *kernel)
{
    const struct elf_file file = {artifact->code, artifact->code_size};
    struct reader kernels = look_up(find_metadata(file), "amdhsa.kernels");
    for (uint64_t left = take_item(&kernels).children; left > 0 && kernels.at; left--) {
        struct reader name = look_up(kernels, ".name");
        if (is_string(take_item(&name), kernel->lowered)) {
            kernel->properties.registers = look_up_integer(kernels, ".vgpr_count");
            kernel->properties.shared_bytes = look_up_integer(kernels, ".group_segment_fixed_size");
            kernel->properties.local_bytes =
                look_up_integer(kernels, ".private_segment_fixed_size");
            kernel->properties.max_threads = look_up_integer(kernels, ".max_flat_workgroup_size");
        }
        take_whole(&kernels);
    }
}
