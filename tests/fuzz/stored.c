/* What the library stores. Each input is sealed first, since no mutant would pass the checksum. */
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "backend_hip/hip_backend.h"
#include "backend_spirv/spirv_backend.h"
#include "base/elf_file.h"
#include "base/magic.h"
#include "code_files.h"
#include "compile/cache_entries.h"
#include "fuzz.h"
#include "launch/launches.h"
#include "mock/cuhip/cuhip.h"
#include "mocks.h"
#include "open/open.h"
#include "spirv_files.h"
#include "support.h"

enum {
    HEADING = 32
};

#define DECLARED "float4 *y, int n"
#define OPTIONS(text_, path_)                                            \
    (&PGPU_COMPILE_OPTIONS(.source = {.path = (path_), .text = (text_)}, \
                           .kernels = PGPU_LIST("k"), .defines = PGPU_LIST("A=1")))
#define CUDA OPTIONS("__global__ void k(" DECLARED ") { y[0].x = n; }", "k.cu")
#define OPENCL                                                                                 \
    OPTIONS("__kernel void k(__global float4 *y, int n, image2d_t t, sampler_t t_sampler) {}", \
            "k.cl")

/* Binds arguments, but runs nothing: the code is trusted to match its description. */
static bool use(pgpu_status status, pgpu_program *program)
{
    float y[4] = {0};
    const pgpu_array texels = pgpu_array_2d(y, PGPU_F32, 2, 2);
    pgpu_launch *launch;
    if (!is_ok(status))
        return false;
    is_ok(pgpu_copy_texture_memory(program, "t", &texels, NULL, NULL));
    const bool bound = is_ok(pgpu_launch_ready(
        program, NULL, PGPU_ARGUMENTS(pgpu_argument_in(y, PGPU_F32, 4), pgpu_argument_i32(1)),
        &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}), &launch));
    pgpu_launch_release(launch);
    pgpu_program_release(program);
    return bound;
}

static size_t modules_offered; /* to the driver, by the last bundle that was loaded */

static bool read_bundle(const char *bytes, size_t size)
{
    struct text file = {0};
    pgpu_bundle *bundle;
    wire_begin(&file, "PGPUBNDL", BUNDLE_VERSION);
    text_append_bytes(&file, bytes, size);
    wire_seal(&file);
    bool accepted = is_ok(pgpu_bundle_open_memory(file.data, file.size, &bundle));
    if (accepted) {
        const struct scene scene = scene_open(PGPU_MOCK_H100);
        pgpu_program *program;
        const pgpu_status status = pgpu_bundle_load(bundle, scene.device, &program);
        modules_offered = pgpu_mock_count(scene.mock, "cuModuleLoadData");
        accepted = use(status, program);
        pgpu_choice *choice;
        accepted &=
            is_ok(pgpu_bundle_choose(bundle, scene.device, "k", (uint64_t[]){8}, 1, &choice));
        pgpu_choice_release(choice);
        scene_close(scene);
    }
    pgpu_bundle_release(bundle);
    text_free(&file);
    return accepted;
}

static void make_bundle(seed_taker *take)
{
    const struct scene scene = scene_open(PGPU_MOCK_H100);
    pgpu_bundle *bundle;
    size_t size;
    pgpu_mock_define_kernel(scene.mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = DECLARED));
    HOLDS(
        is_ok(pgpu_bundle_create(PGPU_LIST("sm_90"), pgpu_mock_driver(scene.mock), CUDA, &bundle)));
    HOLDS(is_ok(
        pgpu_bundle_add(bundle, pgpu_mock_driver(scene.mock),
                        &PGPU_VARIANT(.kernel = "k", .problem = "N=64", .defines = PGPU_LIST("B=2"),
                                      .conditions = PGPU_LIST("N % B == 0"),
                                      .geometry = {.size = "N", .block = "B"}))));
    const char *bytes = pgpu_bundle_bytes(bundle, &size);
    take(bytes + HEADING, size - HEADING);

    /* Code whose offsets are nonsense gives way to the next form, and never reaches the driver. */
    char *copy = malloc(size);
    HOLDS(copy);
    char *code = memmem(memcpy(copy, bytes, size), size, MOCK_IMAGE, strlen(MOCK_IMAGE));
    HOLDS(code);
    memcpy(code, "\177ELF", 4); /* NOLINT(*not-null-terminated*): the rest follows */
    HOLDS(read_bundle(copy + HEADING, size - HEADING) && modules_offered == 1);
    free(copy);
    pgpu_bundle_release(bundle);
    scene_close(scene);
}

static bool read_cache_entry(const char *bytes, size_t size)
{
    struct cache_key key = {{0}};
    struct text entry = {0};
    bool accepted = false;
    memset(key.digits, 'a', HASH_DIGITS);
    wire_begin(&entry, "PGPUCACH", 3);
    wire_put_string(&entry, key.digits);
    text_append_bytes(&entry, bytes, size);
    wire_seal(&entry);
    setenv("POLYGPU_CACHE_DIR", scratch_folder(), 1);
    disk_keep(&key, &entry);
    text_free(&entry);
    pgpu_artifact artifact = {0};
    if (cache_find(&key, &artifact)) {
        const struct scene scene = scene_open(
            artifact.language == PGPU_LANGUAGE_OPENCL ? PGPU_MOCK_OPENCL_GPU : PGPU_MOCK_H100);
        pgpu_program *program = NULL;
        const pgpu_status status = program_create(scene.device, &artifact, &program);
        accepted = use(status, program);
        scene_close(scene);
    }
    return accepted;
}

static void make_cache_entries(seed_taker *take)
{
    for (int opencl = 0; opencl < 2; opencl++) {
        const struct scene scene = scene_open(opencl ? PGPU_MOCK_OPENCL_GPU : PGPU_MOCK_H100);
        pgpu_compile_options options = opencl ? *OPENCL : *CUDA;
        pgpu_program *program;
        struct text wire = {0};
        wire_put(&wire, 0); /* no files were read by a full compiler */
        options.flags = PGPU_COMPILE_CACHE;
        setenv("POLYGPU_CACHE_DIR", scratch_folder(), 1);
        if (!opencl)
            pgpu_mock_define_kernel(scene.mock,
                                    &PGPU_MOCK_KERNEL(.name = "k", .parameters = DECLARED));
        for (int hit = 0; hit < 2; hit++) {
            HOLDS(is_ok(pgpu_compile(scene.device, &options, &program)));
            if (hit)
                artifact_put(&program->artifact, &wire);
            pgpu_program_release(program);
        }
        take(wire.data, wire.size);
        text_free(&wire);
        scene_close(scene);
    }
}

static bool read_code(const char *bytes, size_t size)
{
    char lowered[] = CODE_KERNEL;
    struct compiled_kernel kernel = {.lowered = lowered, .properties.registers = PGPU_UNKNOWN};
    pgpu_artifact artifact = {
        .code = (void *)bytes, .code_size = size, .kernels = &kernel, .kernel_count = 1};
    const struct elf_file file = {artifact.code, size};
    HOLDS(elf_file_is_truncated(file) || elf_file_measure(bytes) <= size);
    HOLDS(cubin_read_properties(&artifact) == PGPU_OK);
    const bool is_cubin = kernel.properties.registers > 0;
    HOLDS(code_object_read_properties(&artifact) == PGPU_OK);
    (void)elf_follow_pointer(file, CODE_KERNEL);
    return is_cubin || kernel.properties.registers > 0;
}

/* The mock, like a driver, trusts the code that it is given, so only polygpu's reading is run. */
static bool load_code(const char *bytes, size_t size)
{
    bool accepted = false;
    for (int hip = 0; hip < 2 && !string_starts_with(bytes, FATBIN_MAGIC); hip++) {
        const struct scene scene = scene_open(hip ? PGPU_MOCK_MI250 : PGPU_MOCK_H100);
        pgpu_artifact artifact = {0};
        accepted |= is_ok(artifact_read_code(scene.device, bytes, size, &artifact));
        artifact_clear(&artifact);
        scene_close(scene);
    }
    return accepted;
}

static void make_code(seed_taker *take)
{
    const pgpu_kernel_properties stated = {.registers = 24, .local_bytes = 400, .max_threads = 64};
    struct text files[] = {make_cubin(&stated), make_code_object(&stated)};
    for (size_t i = 0; i < COUNT(files); i++) {
        take(files[i].data, files[i].size);
        text_free(&files[i]);
    }
}

static void compile_code(seed_taker *take)
{
    for (const char *const *target = PGPU_LIST("sm_90", "gfx90a"); *target; target++) {
        pgpu_artifact *artifact;
        if (is_ok(pgpu_compile_offline(*target, NULL,
                                       OPTIONS("__global__ void k(int *y) { *y = 1; }", "k.cu"),
                                       &artifact)))
            take(artifact->code, artifact->code_size);
        pgpu_artifact_release(artifact);
    }
}

static bool load_spirv(const char *bytes, size_t size)
{
    const struct scene scene = scene_open(PGPU_MOCK_OPENCL_GPU);
    pgpu_program *program;
    const pgpu_status status = pgpu_program_load(scene.device, bytes, size, &program);
    if (status == PGPU_OK)
        is_ok(pgpu_copy_constant_memory(program, "filter::gains", &(float){1}, 4, NULL));
    use(status, program);
    /* The mock objects to a variable's copier with other parameters. */
    pgpu_mock_verify_use(scene.mock);
    scene_close(scene);
    return status == PGPU_OK;
}

static void make_spirv(seed_taker *take)
{
    const struct module modules[] = {make_plain_module(true), make_cuda_module()};
    for (size_t i = 0; i < COUNT(modules); i++)
        take(MODULE_BYTES(modules[i]));
}

/* A kernel can write anything over what it has printed. */
static bool format_records(const char *bytes, size_t size)
{
    struct text text = {0};
    spirv_format_records(bytes, size, &text);
    HOLDS(!text.failed && text.size <= size << 16);
    const bool printed = text.size > 0;
    text_free(&text);
    return printed;
}

static void make_records(seed_taker *take)
{
    static const char records[] =
        "%-*.3s %#llx %+g %c %p\n\0\3\0\7\0\0\0\0\0\0\0\3text\0\2\0\0\0\0\0\0\xF0\x3F";
    take(records, sizeof records - 1);
}

const struct fuzz_target stored_targets[] = {
    {"bundle", read_bundle, .make_seeds = make_bundle},
    {"cache-entry", read_cache_entry, .make_seeds = make_cache_entries},
    {"code", read_code, .make_seeds = make_code},
    {"loaded-code", load_code, .texts = {CODE_PTX}, .make_seeds = make_code},
    {"compiled-code", read_code, .make_seeds = compile_code, .needs_compilers = true},
    {"spirv", load_spirv, .make_seeds = make_spirv},
    {"printed-records", format_records, .make_seeds = make_records},
    {0},
};
