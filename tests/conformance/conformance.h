/* One suite for every device, written against the public API. Run it from the repository's root. */
#ifndef TESTS_CONFORMANCE_H
#define TESTS_CONFORMANCE_H

#include "support.h"

/* What is pinned for each kind of device, so that an unexpected "unsupported" fails. */
struct expectations {
    const char *platform;     /* the start of its name; NULL for a driver that is not known */
    const char *architecture; /* likewise */
    const char *version;      /* likewise, of an OpenCL driver */
    uint64_t features;        /* it has at least these */
    uint64_t lacks;           /* and none of these */
    /* Parts of the messages with which it refuses a texture's format. */
    const char *missing_formats[3];
    int64_t own_shared_bytes; /* the most that the driver adds to what a kernel declares */
    bool registers;           /* kernel properties that it knows */
    bool local_bytes;
    bool constant_bytes;
    bool huge_buffers; /* past 4 GiB */
};

/* What some versions of an OpenCL driver do, and do not say. */
enum quirk {
    MISREADS_ONE_HALF, /* in a texture with one channel of f16 */
    LACKS_SUB_BUFFER_IMAGES,
    COMPILES_BLOCKS_SLOWLY, /* seconds for each shape of a block, if the kernel has many barriers */
    DROPS_WARNINGS,         /* from the log of a good compile */
    INTERPRETS_KERNELS,
    TELLS_NO_ATTRIBUTES,
    ABORTS_WITH_THREADS, /* if two of them run kernels */
    ABORTS_IN_LINKER     /* on a variable of another source, and on a symbol defined twice */
};

extern pgpu_device *device;
extern const pgpu_device_info *info;
extern const struct expectations *expected;
extern bool on_opencl;
/* The tests' kernels are OpenCL C. Otherwise they are CUDA, which an OpenCL device takes as SPIR-V.
 */
extern bool in_opencl_c;
/* tests/kernels/native.cu or .cl, compiled once. */
extern pgpu_program *native;

static inline bool has(uint64_t feature)
{
    return info->features & feature;
}

/* Skips the test, and says why, unless the device has what it needs. */
void need(bool is_present, const char *what);

/* driver.c. The first comes before the others. */
struct expectations find_expectations(void);
/* Of an OpenCL driver, or "". */
const char *driver_version(void);
/* The features that an OpenCL driver says it has. */
uint64_t claimed_features(void);
bool has_quirk(enum quirk quirk);
bool is_under_wine(void);
/* Whether portable kernels can use textures. */
bool has_images(void);
bool has_3d_writes(void);
bool has_wide_atomics(void);
bool has_read_write_images(void);
/* Checks the status of making a texture: a format works if the driver has it, and is refused by
 * name if not. Gives whether it has. */
bool check_format(pgpu_status status, const pgpu_array *texels, uint32_t flags);

/* Compiles tests/kernels/NAME with the extension of the device's own language, or of `extension`.
 */
pgpu_program *compile_file(const char *name, const char *extension, const char *const *kernels);

/* Compiles the kernel `k` from text, in the language that the path's extension names. */
pgpu_program *compile_text(const char *path, const char *text);

/* Gives the status of one blocking run. */
pgpu_status run(pgpu_program *program, const char *name, const pgpu_argument *arguments,
                size_t count, pgpu_launch_options options);

/* RUN(program, name, (geometry...), arguments...) */
#define GEOMETRY(...) PGPU_LAUNCH_OPTIONS(__VA_ARGS__)
#define RUN(program, name, geometry, ...) \
    run(program, name, PGPU_ARGUMENTS(__VA_ARGS__), GEOMETRY geometry)
#define ONE_THREAD (.grid = {1}, .block = {1})

#define IN(type, array) pgpu_argument_in(array, type, sizeof(array) / pgpu_type_size(type))
#define OUT(type, array) pgpu_argument_out(array, type, sizeof(array) / pgpu_type_size(type))
#define INOUT(type, array) pgpu_argument_inout(array, type, sizeof(array) / pgpu_type_size(type))

/* assert_values(actual, expected...) compares the start of an array, exactly. */
#define assert_values(actual, ...)                               \
    do {                                                         \
        const __typeof__((actual)[0]) wanted_[] = {__VA_ARGS__}; \
        assert_memory_equal(actual, wanted_, sizeof wanted_);    \
    } while (0)

/* A launch of one of the native kernels. The caller releases it. */
pgpu_launch *launch_native(const char *name, pgpu_argument_list *list, pgpu_launch_options options);

int test_arguments(void);
int test_buffers(void);
int test_caching(void);
int test_compiling(void);
int test_constants(void);
int test_dialect(void);
int test_dispatching(void);
int test_fault(void);
int test_files(void);
int test_launches(void);
int test_meetings(void);
int test_portable(void);
int test_reach(void);
int test_restoring(void);
int test_sequences(void);
int test_sharing(void);
int test_streams(void);
int test_surfaces(void);
int test_textures(void);
int test_together(void);
int test_views(void);

#endif
