/* NumPy's .npy files, versions 1 to 3. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "tune/job/file.h"
#include "tune/job/npy_array.h"

#define MAGIC "\x93NUMPY"

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    LARGEST_HEADER = 1 << 20,
    HEADER_ALIGNMENT = 64
};

static pgpu_status refuse_short(FILE *file, const char *path, const char *part)
{
    if (ferror(file))
        return FAIL(PGPU_FILE_ERROR, "cannot read %s: %s", path, strerror(errno));
    return FAIL(PGPU_FILE_ERROR, "%s: the file ends inside its %s", path, part);
}

static pgpu_status read_header(FILE *file, const char *path, struct npy_array *npy,
                               struct npy_layout *layout)
{
    unsigned char start[MAGIC_SIZE + 2] = {0};
    size_t got = fread(start, 1, sizeof start, file);
    if (memcmp(start, "PK", 2) == 0)
        return FAIL(PGPU_FILE_ERROR, "%s: this is a .npz archive; save one array with numpy.save",
                    path);
    if (!ferror(file) &&
        (got == 0 || memcmp(start, MAGIC, got < MAGIC_SIZE ? got : MAGIC_SIZE) != 0))
        return FAIL(PGPU_FILE_ERROR, "%s: %s", path,
                    got ? "this is not a .npy file" : "the file is empty");
    if (got < sizeof start)
        return refuse_short(file, path, "header");
    int version = start[MAGIC_SIZE];
    if (version < 1 || version > 3 || start[MAGIC_SIZE + 1] != 0)
        return FAIL(PGPU_FILE_ERROR, "%s: its format version is %d.%d, not 1.0, 2.0 or 3.0", path,
                    version, start[MAGIC_SIZE + 1]);

    unsigned char bytes[4] = {0};
    if (fread(bytes, version == 1 ? 2 : 4, 1, file) != 1)
        return refuse_short(file, path, "header");
    size_t size =
        bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
    if (size > LARGEST_HEADER)
        return FAIL(PGPU_FILE_ERROR, "%s: its header claims %zu bytes; the limit is %d", path, size,
                    LARGEST_HEADER);
    char *text = calloc(size + 1, 1);
    if (!text)
        return FAIL_HOST_MEMORY();
    bool whole = fread(text, 1, size, file) == size;
    const char *problem = whole ? npy_parse_header(text, npy, layout) : NULL;
    free(text);
    if (!whole)
        return refuse_short(file, path, "header");
    return problem ? FAIL(PGPU_FILE_ERROR, "%s: %s", path, problem) : PGPU_OK;
}

static pgpu_status refuse_size(const char *path, size_t wanted, uint64_t found)
{
    return FAIL(PGPU_FILE_ERROR, "%s: its header calls for %zu bytes of data, but it has %" PRIu64,
                path, wanted, found);
}

/* Reads the elements. Allocates by what the file really holds, never by what its header claims. */
static pgpu_status read_data(FILE *file, const char *path, struct npy_array *npy)
{
    const size_t wanted = npy_bytes(npy);
    uint64_t whole;
    const bool regular = os_file_size(fileno(file), &whole);
    if (regular && whole - (uint64_t)ftello(file) != wanted)
        return refuse_size(path, wanted, whole - (uint64_t)ftello(file));

    size_t size = 0;
    do {
        size_t capacity = regular || wanted - size < size + 65536 ? wanted : 2 * size + 65536;
        void *data = realloc(npy->array.host, capacity + 1);
        if (!data)
            return FAIL(PGPU_FILE_ERROR, "%s: no memory for %zu bytes", path, capacity);
        npy->array.host = data;
        size += fread((char *)data + size, 1, capacity - size, file);
        if (size < capacity)
            return ferror(file) ? refuse_short(file, path, "data")
                                : refuse_size(path, wanted, size);
    } while (size < wanted);
    return PGPU_OK;
}

static void swap_bytes(struct npy_array *npy)
{
    size_t width = npy_item_size(npy) / (type_is_complex(npy->array.type) ? 2 : 1);
    char *end = (char *)npy->array.host + npy_bytes(npy);
    for (char *part = npy->array.host; part < end; part += width) {
        for (size_t i = 0; i < width / 2; i++) {
            char byte = part[i];
            part[i] = part[width - 1 - i];
            part[width - 1 - i] = byte;
        }
    }
}

static pgpu_status make_row_major(struct npy_array *npy, const char *path)
{
    struct npy_array rows = *npy;
    TRY(npy_allocate(&rows, path));
    for (size_t from = 0; from < npy_count(npy); from++) {
        /* The first axis runs fastest in the file, and must run slowest here. */
        size_t to = 0;
        for (size_t axis = 0, rest = from; axis < npy->dimensions; axis++) {
            to = to * npy->shape[axis] + rest % npy->shape[axis];
            rest /= npy->shape[axis];
        }
        memcpy((char *)rows.array.host + to * npy_item_size(&rows),
               (char *)npy->array.host + from * npy_item_size(&rows), npy_item_size(&rows));
    }
    free(npy->array.host);
    *npy = rows;
    return PGPU_OK;
}

pgpu_status npy_read(const char *path, struct npy_array *npy)
{
    int descriptor;
    const int error = os_file_open_input(path, &descriptor);
    if (error)
        return FAIL(PGPU_FILE_ERROR, "cannot read %s: %s", path, strerror(error));
    FILE *file = fdopen(descriptor, "rb");
    if (!file) {
        os_close(descriptor);
        return FAIL_HOST_MEMORY();
    }
    struct npy_layout layout = {0};
    pgpu_status status = read_header(file, path, npy, &layout);
    if (status == PGPU_OK)
        status = read_data(file, path, npy);
    fclose(file);
    TRY(status);
    if (layout.swapped)
        swap_bytes(npy);
    return layout.fortran_order && npy->dimensions > 1 ? make_row_major(npy, path) : PGPU_OK;
}

pgpu_status npy_write(const char *path, const struct npy_array *npy)
{
    char header[2048] = MAGIC "\x01";
    const size_t start = MAGIC_SIZE + 4;
    char typestr[TYPESTR_CAPACITY];
    typestr_write(npy->array.type, npy_item_size(npy), typestr);
    size_t size = start;
#define APPEND(...) (size += (size_t)snprintf(header + size, sizeof header - size, __VA_ARGS__))
    APPEND("{'descr': '%s', 'fortran_order': False, 'shape': (", typestr);
    for (size_t axis = 0; axis < npy->dimensions; axis++)
        APPEND("%s%" PRIu64, axis > 0 ? ", " : "", npy->shape[axis]);
    APPEND("%s), }", npy->dimensions == 1 ? "," : "");
    APPEND("%*s\n", (int)(HEADER_ALIGNMENT - 1 - size % HEADER_ALIGNMENT), "");
    header[MAGIC_SIZE + 2] = (char)((size - start) & 0xFF);
    header[MAGIC_SIZE + 3] = (char)((size - start) >> 8);
    return file_replace(path, header, size, npy->array.host, npy_bytes(npy));
}
