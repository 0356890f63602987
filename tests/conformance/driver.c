/* What the suite expects of a device: what is pinned for it, and what its OpenCL driver says when
 * it is asked directly, not through polygpu. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conformance.h"

enum {
    UNITS = PGPU_FEATURE_TEXTURES | PGPU_FEATURE_ADDRESS_PER_AXIS,
    QUEUES = PGPU_FEATURE_GRAPHS | PGPU_FEATURE_GATES,
    HOPPER = PGPU_FEATURE_CLUSTERS | PGPU_FEATURE_TENSOR_MAPS,
    NOT_SIMULATED =
        PGPU_FEATURE_GPU | PGPU_FEATURE_TENSOR_MAPS | PGPU_FEATURE_MANAGED | PGPU_FEATURE_CALLBACKS,
    FULL_GPU = (NOT_SIMULATED & ~HOPPER) | PGPU_FEATURE_COOPERATIVE | PGPU_FEATURE_PRIORITIES |
               PGPU_FEATURE_F64 | PGPU_FEATURE_F16 | PGPU_FEATURE_OCCUPANCY | PGPU_FEATURE_GATES,
    KNOWN_OPENCL = PGPU_FEATURE_F64 | PGPU_FEATURE_TEXTURES,
    OPENCL_CPU = KNOWN_OPENCL | PGPU_FEATURE_MANAGED,
    NO_OPENCL = PGPU_FEATURE_ADDRESS_PER_AXIS | PGPU_FEATURE_OCCUPANCY | QUEUES |
                PGPU_FEATURE_COOPERATIVE | HOPPER
};

#define POCL "Portable Computing"
#define ON_CUDA .registers = true, .local_bytes = true, .constant_bytes = true, .huge_buffers = true
#define ON_HIP .registers = true, .local_bytes = true, .huge_buffers = true

/* The first that matches counts. */
static const struct expectations pinned[] = {
    {"NVIDIA CUDA", "sm_90", "", FULL_GPU | UNITS | QUEUES | HOPPER, 0, ON_CUDA},
    {"NVIDIA CUDA", "sm_", "", FULL_GPU | UNITS | QUEUES, 0, ON_CUDA},
    {"AMD HIP", "gfx94", "", FULL_GPU, UNITS, ON_HIP},
    {"AMD HIP", "gfx95", "", FULL_GPU, UNITS, ON_HIP},
    {"AMD HIP", "gfx", "", FULL_GPU | PGPU_FEATURE_TEXTURES, PGPU_FEATURE_ADDRESS_PER_AXIS, ON_HIP},
    {POCL, "OpenCL", "3.1", OPENCL_CPU, NO_OPENCL,
     .missing_formats = {"2 channels", "1 channels of f16"}},
    {POCL, "OpenCL", "7.1", OPENCL_CPU | PGPU_FEATURE_SPIRV, NO_OPENCL, .missing_formats = {0}},
    {"Intel(R) OpenCL", "OpenCL", "2026.", OPENCL_CPU | PGPU_FEATURE_F16 | PGPU_FEATURE_SPIRV,
     NO_OPENCL | PGPU_FEATURE_GPU, .missing_formats = {0}},
    {"Oclgrind", "OpenCL", "21.10", KNOWN_OPENCL, NO_OPENCL, .missing_formats = {0}},
    {"NVIDIA", "OpenCL", "", KNOWN_OPENCL | PGPU_FEATURE_GPU, NO_OPENCL,
     .missing_formats = {"normalized i8"}, .own_shared_bytes = 8, .local_bytes = true,
     .huge_buffers = true},
};

/* Each holds up to the last major version that has been seen to have it. */
static const struct {
    const char *platform;
    long last_version;
} quirks[] = {
    [MISREADS_ONE_HALF] = {POCL, 6},          [LACKS_SUB_BUFFER_IMAGES] = {POCL, 7},
    [COMPILES_BLOCKS_SLOWLY] = {POCL, 7},     [INTERPRETS_KERNELS] = {"Oclgrind", 21},
    [TELLS_NO_ATTRIBUTES] = {"Oclgrind", 21}, [ABORTS_WITH_THREADS] = {"Oclgrind", 21},
    [ABORTS_IN_LINKER] = {"Oclgrind", 21},    [DROPS_WARNINGS] = {"rusticl", 26},
};

/* From OpenCL's headers, which a build without that backend may lack. */
enum {
    DEVICE_TYPE = 0x1000,
    DEVICE_IMAGE_SUPPORT = 0x1016,
    DRIVER_VERSION = 0x102D,
    DEVICE_VERSION = 0x102F,
    DEVICE_EXTENSIONS = 0x1030,
    DEVICE_READ_WRITE_IMAGES = 0x104C,
    DEVICE_SVM = 0x1053,
    TYPE_CPU = 2,
    TYPE_GPU = 4,
    SVM_FINE_GRAIN = 2,
    MEMORY_READ_WRITE = 1,
    MEMORY_READ_ONLY = 4
};

static struct {
    void *library, *context, *id;
    char version[256];
    char extensions[16384];
} opencl;

#define CALL(name, types, ...) \
    assert_int_equal((__extension__(int(*) types) dlsym(opencl.library, #name))(__VA_ARGS__), 0)

static void ask(unsigned what, size_t size, void *value)
{
    CALL(clGetDeviceInfo, (void *, unsigned, size_t, void *, void *), opencl.id, what, size, value,
         NULL);
}

static uint64_t ask_number(unsigned what)
{
    uint64_t number = 0;
    ask(what, sizeof number, &number);
    return number;
}

static void meet_opencl(void)
{
    pgpu_backend_info *backend;
    OK(pgpu_backend_query(info->backend, NULL, &backend));
    opencl.library = dlopen(backend->library, RTLD_NOW);
    pgpu_backend_info_release(backend);
    assert_non_null(opencl.library);
    OK(pgpu_device_get_native(device, &opencl.context, &opencl.id));
    ask(DRIVER_VERSION, sizeof opencl.version, opencl.version);
    ask(DEVICE_EXTENSIONS, sizeof opencl.extensions, opencl.extensions);
}

const char *driver_version(void)
{
    return opencl.version + strcspn(opencl.version, "0123456789");
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool has_quirk(enum quirk quirk)
{
    return starts_with(info->platform, quirks[quirk].platform) &&
           strtol(driver_version(), NULL, 10) <= quirks[quirk].last_version;
}

static bool has_extension(const char *name)
{
    return strstr(opencl.extensions, name) != NULL;
}

bool has_images(void)
{
    return !on_opencl || ask_number(DEVICE_IMAGE_SUPPORT);
}

/* Every pinned driver has them. */
bool has_3d_writes(void)
{
    return !on_opencl || expected->platform || has_extension("cl_khr_3d_image_writes");
}

bool has_wide_atomics(void)
{
    return !on_opencl || (has_extension("cl_khr_int64_base_atomics") &&
                          has_extension("cl_khr_int64_extended_atomics"));
}

static bool is_opencl_2(void)
{
    char version[256];
    ask(DEVICE_VERSION, sizeof version, version);
    return strcmp(version, "OpenCL 2") >= 0;
}

bool has_read_write_images(void)
{
    return !on_opencl || (is_opencl_2() && ask_number(DEVICE_READ_WRITE_IMAGES) > 0);
}

bool is_under_wine(void)
{
    void *system = dlopen("ntdll.dll", RTLD_NOW);
    return system && dlsym(system, "wine_get_version");
}

/* Wine's loader has only the functions of OpenCL 1.2. */
static uint64_t features_of_loader(void)
{
    const uint64_t later = PGPU_FEATURE_MANAGED | PGPU_FEATURE_SPIRV | PGPU_FEATURE_PRIORITIES;
    return !on_opencl || dlsym(opencl.library, "clSVMAlloc") ? UINT64_MAX : ~later;
}

static uint64_t features_of_driver(void)
{
    return ((ask_number(DEVICE_TYPE) & (TYPE_GPU | TYPE_CPU)) == TYPE_GPU ? PGPU_FEATURE_GPU : 0) |
           (has_extension("cl_khr_fp64") ? PGPU_FEATURE_F64 : 0) |
           (has_extension("cl_khr_fp16") ? PGPU_FEATURE_F16 : 0) |
           (has_images() ? PGPU_FEATURE_TEXTURES : 0) |
           (is_opencl_2() && (ask_number(DEVICE_SVM) & SVM_FINE_GRAIN) ? PGPU_FEATURE_MANAGED : 0) |
           (is_opencl_2() && has_extension("cl_khr_il_program") ? PGPU_FEATURE_SPIRV : 0) |
           (has_extension("cl_khr_priority_hints") ? PGPU_FEATURE_PRIORITIES : 0);
}

uint64_t claimed_features(void)
{
    return features_of_driver() & features_of_loader();
}

static bool lists_format(const pgpu_array *texels, uint32_t flags)
{
    static const unsigned shapes[] = {[1] = 0x10F4, [2] = 0x10F1, [3] = 0x10F2};
    static const unsigned orders[] = {[1] = 0x10B0, [2] = 0x10B2, [4] = 0x10B5};
    static const unsigned types[][2] = {
        [PGPU_I8] = {0x10D7, 0x10D0}, [PGPU_I16] = {0x10D8, 0x10D1}, [PGPU_I32] = {0x10D9},
        [PGPU_U8] = {0x10DA, 0x10D2}, [PGPU_U16] = {0x10DB, 0x10D3}, [PGPU_U32] = {0x10DC},
        [PGPU_F16] = {0x10DD},        [PGPU_F32] = {0x10DE}};
    const unsigned wanted[] = {orders[texels->lanes],
                               types[texels->type][(flags & PGPU_TEXTURE_NORMALIZED_VALUES) != 0]};
    unsigned formats[1024][2];
    unsigned count = 0;
    CALL(clGetSupportedImageFormats, (void *, uint64_t, unsigned, unsigned, void *, unsigned *),
         opencl.context, flags & PGPU_TEXTURE_WRITABLE ? MEMORY_READ_WRITE : MEMORY_READ_ONLY,
         shapes[texels->dimensions], COUNT(formats), formats, &count);
    assert_in_range(count, 0, COUNT(formats));
    for (unsigned i = 0; i < count; i++)
        if (memcmp(formats[i], wanted, sizeof wanted) == 0)
            return true;
    return false;
}

bool check_format(pgpu_status status, const pgpu_array *texels, uint32_t flags)
{
    char name[64];
    snprintf(name, sizeof name, "%u channels of %s%s", texels->lanes,
             flags & PGPU_TEXTURE_NORMALIZED_VALUES ? "normalized " : "",
             pgpu_type_name(texels->type));
    const char *const *missing = expected->missing_formats;
    while (*missing && !strstr(name, *missing))
        missing++;
    const bool is_misread =
        texels->type == PGPU_F16 && texels->lanes == 1 && has_quirk(MISREADS_ONE_HALF);
    const bool exists = !on_opencl || (lists_format(texels, flags) && !is_misread);
    if (expected->platform && exists == (*missing != NULL))
        fail_msg("the driver %s %s, against what is pinned", exists ? "has" : "lacks", name);
    if (exists)
        OK(status);
    else
        REFUSED(PGPU_UNSUPPORTED, status, name);
    return exists;
}

/* A simulator has the features of the device that it stands for, and the figures that only the
 * vendor's compiler knows if that is installed. */
static struct expectations as_simulated(struct expectations own)
{
    pgpu_backend_info *vendor;
    OK(pgpu_backend_query(info->backend, NULL, &vendor));
    own.features = (own.features & ~(uint64_t)NOT_SIMULATED) | PGPU_FEATURE_SIMULATED;
    own.lacks |= NOT_SIMULATED;
    own.registers = own.local_bytes = *vendor->compiler != '\0';
    pgpu_backend_info_release(vendor);
    return own;
}

struct expectations find_expectations(void)
{
    if (on_opencl)
        meet_opencl();
    for (const struct expectations *known = pinned; known < pinned + COUNT(pinned); known++)
        if (starts_with(info->platform, known->platform) &&
            starts_with(info->architecture, known->architecture) &&
            starts_with(driver_version(), known->version)) {
            struct expectations own = *known;
            own.features &= features_of_loader();
            return has(PGPU_FEATURE_SIMULATED) ? as_simulated(own) : own;
        }
    assert_true(on_opencl);
    /* OpenCL lets a driver count shared memory that it needs itself. */
    return (struct expectations){.lacks = NO_OPENCL,
                                 .own_shared_bytes = 8,
                                 .local_bytes = claimed_features() & PGPU_FEATURE_GPU};
}
