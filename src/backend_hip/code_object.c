/* Reads kernels' properties and parameters from the MessagePack metadata note of an AMD code
 * object, and takes a code object out of an offload bundle. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "backend_hip/hip_backend.h"
#include "base/elf_file.h"
#include "base/magic.h"
#include "base/range.h"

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

static void read_properties(struct reader map, struct compiled_kernel *kernel)
{
    kernel->properties.registers = look_up_integer(map, ".vgpr_count");
    kernel->properties.shared_bytes = look_up_integer(map, ".group_segment_fixed_size");
    kernel->properties.local_bytes = look_up_integer(map, ".private_segment_fixed_size");
    kernel->properties.max_threads = look_up_integer(map, ".max_flat_workgroup_size");
}

pgpu_status code_object_read_properties(pgpu_artifact *artifact)
{
    const struct reader metadata =
        find_metadata((struct elf_file){artifact->code, artifact->code_size});
    struct reader list = look_up(metadata, "amdhsa.kernels");
    struct map offsets = {0}; /* of each kernel's map in the metadata */
    for (uint64_t left = take_item(&list).children; left > 0 && list.at; left--) {
        struct reader value = look_up(list, ".name");
        const struct item name = take_item(&value);
        if (name.string)
            map_add_bytes(&offsets, name.string, name.number, (size_t)(list.at - metadata.at));
        take_whole(&list);
    }
    for (size_t i = 0, offset; i < artifact->kernel_count; i++)
        if (map_find(&offsets, artifact->kernels[i].lowered, &offset))
            read_properties((struct reader){metadata.at + offset, metadata.end},
                            &artifact->kernels[i]);
    const bool failed = offsets.failed;
    map_free(&offsets);
    return failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}

/* The runtime fills in the arguments whose kind starts with "hidden". */
static pgpu_status read_parameters(struct reader map, struct compiled_kernel *kernel)
{
    struct reader list = look_up(map, ".args");
    for (uint64_t left = take_item(&list).children; left > 0 && list.at; left--) {
        struct reader value = look_up(list, ".value_kind");
        const struct item kind = take_item(&value);
        const uint64_t size = (uint64_t)look_up_integer(list, ".size");
        /* A texture object is a pointer too. */
        if (is_string(kind, "by_value") || is_string(kind, "global_buffer"))
            TRY(code_add_parameter(kernel, (struct parameter){.kind = is_string(kind, "by_value")
                                                                          ? PARAMETER_VALUE
                                                                          : PARAMETER_ANY_WORD,
                                                              .size = size}));
        take_whole(&list);
    }
    return PGPU_OK;
}

static pgpu_status read_kernels(const struct code_kernels *kernels)
{
    const struct elf_file file = {kernels->artifact->code, kernels->artifact->code_size};
    struct reader list = look_up(find_metadata(file), "amdhsa.kernels");
    for (uint64_t left = take_item(&list).children; left > 0 && list.at; left--) {
        struct reader value = look_up(list, ".name");
        const struct item name = take_item(&value);
        struct compiled_kernel *kernel =
            name.string ? code_find_kernel(kernels, name.string, name.number) : NULL;
        TRY(kernel ? read_parameters(list, kernel) : PGPU_OK);
        take_whole(&list);
    }
    return PGPU_OK;
}

/* The length of a family such as gfx10-3-generic's "gfx103", if the architecture starts with it.
 * The runtime knows a family's exceptions. */
static int match_family(const char *target, const char *architecture)
{
    const char *end = strstr(target, "-generic");
    int length = 0;
    while (end && target < end && (*target == '-' || *target == architecture[length++]))
        target++;
    return target == end ? length : 0;
}

/* How well code for a triple such as "amdgcn-amd-amdhsa--gfx90a:xnack-" suits the device; 0 if not.
 */
static int rank_triple(const pgpu_device *device, const char *text, uint64_t length)
{
    char triple[256] = "";
    memcpy(triple, text, length < sizeof triple ? length : 0);
    const char *target = strstr(triple, "gfx");
    const char *own = device->info.architecture;
    if (!target)
        return 0;
    const int rank = device->connection.backend->rank_target(target, own);
    return rank > 0 ? (int)sizeof triple + rank : match_family(target, own);
}

/* After its magic, a bundle has a count, and for each entry an offset, a size and a name. */
static pgpu_status unbundle(const pgpu_device *device, pgpu_artifact *artifact)
{
    unsigned char *bytes = artifact->code;
    struct reader reader = {bytes + strlen(OFFLOAD_MAGIC), bytes + artifact->code_size};
    uint64_t count = 0;
    uint64_t best[3] = {0};
    int best_rank = 0;
    const unsigned char *field = take(&reader, sizeof count);
    for (memcpy(&count, field ? field : bytes, sizeof count); count > 0 && reader.at; count--) {
        uint64_t entry[3] = {0};
        if ((field = take(&reader, sizeof entry)))
            memcpy(entry, field, sizeof entry);
        const char *name = (const char *)take(&reader, entry[2]);
        reader.at = range_fits(entry[0], entry[1], artifact->code_size) ? reader.at : NULL;
        if (reader.at && rank_triple(device, name, entry[2]) > best_rank) {
            best_rank = rank_triple(device, name, entry[2]);
            memcpy(best, entry, sizeof best);
        }
    }
    if (!reader.at)
        return FAIL(PGPU_FILE_ERROR, "the offload bundle is damaged: it points past its own end");
    if (best_rank == 0)
        return FAIL(PGPU_UNSUPPORTED, "the offload bundle has no code for %s",
                    device->info.architecture);
    memmove(bytes, bytes + best[0], best[1]);
    bytes[artifact->code_size = best[1]] = '\0';
    return PGPU_OK;
}

static pgpu_status check_target(const pgpu_device *device, struct elf_file file)
{
    if (elf_file_machine(file) == EM_CUDA)
        return FAIL(PGPU_UNSUPPORTED, "the code is for an NVIDIA GPU, and %s is not one",
                    device->info.spec);
    if (elf_file_machine(file) != EM_AMDGPU || elf_file_is_truncated(file))
        return FAIL(PGPU_FILE_ERROR,
                    "the code is not an AMD code object, or an uncompressed bundle of them");
    /* A generic target, such as gfx11-generic, is left for the runtime to judge. */
    struct reader value = look_up(find_metadata(file), "amdhsa.target");
    const struct item target = take_item(&value);
    if (target.string && !memmem(target.string, target.number, "generic", strlen("generic")) &&
        rank_triple(device, target.string, target.number) == 0)
        return FAIL(PGPU_UNSUPPORTED, "the code is for %.*s, and %s is %s", (int)target.number,
                    target.string, device->info.spec, device->info.architecture);
    return PGPU_OK;
}

pgpu_status hip_read_code(pgpu_device *device, pgpu_artifact *artifact)
{
    if (string_starts_with(artifact->code, OFFLOAD_MAGIC))
        TRY(unbundle(device, artifact));
    TRY(check_target(device, (struct elf_file){artifact->code, artifact->code_size}));
    return code_read_kernels(device, read_kernels, artifact);
}
