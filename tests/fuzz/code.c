/* Each form of compiled code that the user brings, as far as polygpu reads it. The mock, like a
 * driver, trusts the code that it is given, so no program is made. */
#include "code.h"

#include "code_files.h"
#include "fuzz.h"
#include "mocks.h"
#include "open/open.h"
#include "samples.h"
#include "spirv_files.h"

struct text describe_artifact(pgpu_artifact artifact)
{
    struct text description = {0};
    artifact.code_size = 0;
    artifact_put(&artifact, &description);
    return description;
}

bool texts_are_equal(struct text first, struct text second)
{
    const bool are_equal = first.size == second.size &&
                           memcmp(text_string(&first), text_string(&second), first.size) == 0;
    text_free(&first);
    text_free(&second);
    return are_equal;
}

/* The code that is kept for the driver, which is unbundled or plain text, describes the same
 * kernels as the input. A kernel can be found by its name. */
static bool read_on(pgpu_mock_profile profile, const char *bytes, size_t size)
{
    const struct scene scene = scene_open(profile);
    pgpu_artifact read = {0};
    pgpu_artifact again = {0};
    const bool accepted = is_ok(artifact_read_code(scene.device, bytes, size, &read));
    if (accepted) {
        size_t index;
        HOLDS(is_ok(artifact_read_code(scene.device, read.code, read.code_size, &again)));
        HOLDS(texts_are_equal(describe_artifact(read), describe_artifact(again)));
        HOLDS(is_ok(artifact_find_kernel(&read, read.kernels[read.kernel_count - 1].name, &index)));
    }
    artifact_clear(&read);
    artifact_clear(&again);
    scene_close(scene);
    return accepted;
}

static bool read_on_cuda(const char *bytes, size_t size)
{
    return read_on(PGPU_MOCK_H100, bytes, size);
}

static bool read_on_hip(const char *bytes, size_t size)
{
    return read_on(PGPU_MOCK_MI250, bytes, size);
}

static bool read_on_opencl(const char *bytes, size_t size)
{
    return read_on(PGPU_MOCK_OPENCL_GPU, bytes, size);
}

/* What is read can be written, and is then read and written again unchanged. */
static bool read_artifact(const char *bytes, size_t size)
{
    struct wire_reader reader = {bytes, bytes + size, false};
    pgpu_artifact artifacts[2] = {{0}};
    struct text wires[2] = {{0}};
    HOLDS(artifact_take(&reader, BUNDLE_VERSION, &artifacts[0]));
    const bool accepted = !reader.failed;
    if (accepted) {
        artifact_put(&artifacts[0], &wires[0]);
        reader = (struct wire_reader){wires[0].data, wires[0].data + wires[0].size, false};
        HOLDS(artifact_take(&reader, BUNDLE_VERSION, &artifacts[1]));
        HOLDS(!reader.failed && reader.at == reader.end);
        artifact_put(&artifacts[1], &wires[1]);
        HOLDS(texts_are_equal(wires[0], wires[1]));
    }
    artifact_clear(&artifacts[0]);
    artifact_clear(&artifacts[1]);
    return accepted;
}

static void take_sample(sample_writer *write, seed_taker *take)
{
    struct text file = write(&(struct outline){
        .kernels = 2, .parameters = 3, .symbols = 1, .entries = 1, .types = 2, .images = 2});
    take(file.data, file.size);
    text_free(&file);
}

static void make_cubins(seed_taker *take)
{
    take_sample(sample_cubin, take);
}

/* The second is in UTF-16, as PowerShell saves it. */
static void make_ptx(seed_taker *take)
{
    struct text wide = {0};
    take_sample(sample_ptx, take);
    text_append_string(&wide, "\xFF\xFE");
    for (const char *c = CODE_PTX; *c; c++)
        text_append_bytes(&wide, (char[]){*c, 0}, 2);
    take(wide.data, wide.size);
    text_free(&wide);
}

static void make_fatbins(seed_taker *take)
{
    take_sample(sample_fatbin, take);
}

static void make_code_objects(seed_taker *take)
{
    take_sample(sample_code_object, take);
}

static void make_offload_bundles(seed_taker *take)
{
    take_sample(sample_offload_bundle, take);
}

static void make_modules(seed_taker *take)
{
    const struct module module = make_cuda_module();
    take(MODULE_BYTES(module));
    take_sample(sample_spirv, take);
}

static void make_artifacts(seed_taker *take)
{
    take_sample(sample_artifact, take);
}

const struct fuzz_target code_targets[] = {
    {"cubin", read_on_cuda, .make_seeds = make_cubins},
    {"ptx", read_on_cuda, .make_seeds = make_ptx},
    {"fatbin", read_on_cuda, .make_seeds = make_fatbins},
    {"code-object", read_on_hip, .make_seeds = make_code_objects},
    {"offload-bundle", read_on_hip, .make_seeds = make_offload_bundles},
    {"spirv-kernels", read_on_opencl, .make_seeds = make_modules},
    {"artifact", read_artifact, .make_seeds = make_artifacts},
    {0},
};
