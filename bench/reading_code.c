/* reading-code [WORD]: the time to read ten times as much compiled code, SPIR-V or bundle, against
 * the time for the smaller input. WORD chooses lines by their names. */
#include <polygpu/mock.h>

#include "backend_cuda/cuda_backend.h"
#include "backend_hip/hip_backend.h"
#include "base/elf_file.h"
#include "common.h"
#include "open/open.h"
#include "tenfold.h"

static pgpu_device *cuda, *hip, *opencl;

/* The driver's own load is left out, since a mock's time says nothing of a vendor's. */
static void read_code(pgpu_device *device, const struct text *input)
{
    pgpu_artifact artifact = {0};
    must(artifact_read_code(device, input->data, input->size, &artifact));
    artifact_clear(&artifact);
}

static void on_cuda(const struct text *input)
{
    read_code(cuda, input);
}

static void on_hip(const struct text *input)
{
    read_code(hip, input);
}

static void on_opencl(const struct text *input)
{
    read_code(opencl, input);
}

/* As after a compile. */
static void read_properties(const struct text *input)
{
    const bool is_cubin = elf_cubin_capability((struct elf_file){(void *)input->data, input->size});
    pgpu_artifact artifact = {0};
    must(artifact_read_code(is_cubin ? cuda : hip, input->data, input->size, &artifact));
    must(is_cubin ? cubin_read_properties(&artifact) : code_object_read_properties(&artifact));
    artifact_clear(&artifact);
}

static void take_artifact(const struct text *input)
{
    struct wire_reader wire = {input->data, input->data + input->size, false};
    pgpu_artifact artifact = {0};
    if (!artifact_take(&wire, BUNDLE_VERSION, &artifact) || wire.failed)
        abort();
    artifact_clear(&artifact);
}

static void choose_from_bundle(const struct text *input)
{
    pgpu_bundle *bundle;
    pgpu_choice *choice;
    must(pgpu_bundle_open_memory(input->data, input->size, &bundle));
    must(pgpu_bundle_choose(bundle, cuda, "k0", (uint64_t[]){64}, 1, &choice));
    pgpu_choice_release(choice);
    pgpu_bundle_release(bundle);
}

static const struct outline few = {.kernels = 1, .parameters = 4, .variants = 1};
static const struct outline several = {.kernels = 50};

static const struct tenfold lines[] = {
    {"cubin, bytes", sample_cubin, on_cuda, &few, {.padding = 40 * MIB}},
    {"cubin, kernels", sample_cubin, on_cuda, &few, {.kernels = 1000}},
    {"cubin, symbols", sample_cubin, on_cuda, &few, {.symbols = 20000}},
    {"cubin, parameters", sample_cubin, on_cuda, &few, {.parameters = 3000}},
    {"cubin, kernels' properties", sample_cubin, read_properties, &few, {.kernels = 1000}},
    {"PTX, bytes", sample_ptx, on_cuda, &few, {.padding = 40 * MIB}},
    {"PTX, kernels", sample_ptx, on_cuda, &few, {.kernels = 1000}},
    {"PTX, symbols", sample_ptx, on_cuda, &few, {.symbols = 20000}},
    {"PTX, parameters", sample_ptx, on_cuda, &few, {.parameters = 3000}},
    {"fatbin, bytes", sample_fatbin, on_cuda, &few, {.padding = 40 * MIB}},
    {"fatbin, entries", sample_fatbin, on_cuda, &few, {.entries = 10000}},
    {"code object, bytes", sample_code_object, on_hip, &few, {.padding = 40 * MIB}},
    {"code object, kernels", sample_code_object, on_hip, &few, {.kernels = 1000}},
    {"code object, symbols", sample_code_object, on_hip, &few, {.symbols = 20000}},
    {"code object, parameters", sample_code_object, on_hip, &few, {.parameters = 3000}},
    {"code object, kernels' properties",
     sample_code_object,
     read_properties,
     &few,
     {.kernels = 500}},
    {"offload bundle, bytes", sample_offload_bundle, on_hip, &few, {.padding = 40 * MIB}},
    {"offload bundle, entries", sample_offload_bundle, on_hip, &few, {.entries = 10000}},
    {"SPIR-V, bytes", sample_spirv, on_opencl, &few, {.padding = MIB}},
    {"SPIR-V, kernels", sample_spirv, on_opencl, &few, {.kernels = 1000}},
    {"SPIR-V, variables", sample_spirv, on_opencl, &few, {.symbols = 10000}},
    {"SPIR-V, parameters", sample_spirv, on_opencl, &several, {.parameters = 100}},
    {"SPIR-V, images and samplers", sample_spirv, on_opencl, &several, {.images = 50}},
    {"SPIR-V, ids", sample_spirv, on_opencl, &few, {.types = 40000}},
    {"SPIR-V, functions", sample_spirv, on_opencl, &few, {.functions = 40000}},
    {"bundle, bytes", sample_bundle, choose_from_bundle, &few, {.padding = 40 * MIB}},
    {"bundle, headers", sample_bundle, choose_from_bundle, &few, {.headers = 20000}},
    {"bundle, targets", sample_bundle, choose_from_bundle, &few, {.entries = 20000}},
    {"bundle, variants", sample_bundle, choose_from_bundle, &few, {.variants = 1000}},
    {"bundle, a variant's defines and conditions",
     sample_bundle,
     choose_from_bundle,
     &few,
     {.conditions = 500}},
    {"bundle's artifact, kernels", sample_artifact, take_artifact, &few, {.kernels = 1000}},
    {"bundle's artifact, parameters", sample_artifact, take_artifact, &few, {.parameters = 3000}},
};

int main(int count, char **arguments)
{
    const pgpu_mock_profile profiles[] = {PGPU_MOCK_H100, PGPU_MOCK_MI250, PGPU_MOCK_OPENCL_GPU};
    pgpu_device **devices[] = {&cuda, &hip, &opencl};
    pgpu_mock *mocks[COUNT(profiles)];
    for (size_t i = 0; i < COUNT(profiles); i++) {
        mocks[i] = pgpu_mock_create(&PGPU_MOCK_OPTIONS(.profile = profiles[i]));
        must(pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mocks[i])),
                              devices[i]));
    }
    tenfold_report(lines, COUNT(lines), count > 1 ? arguments[1] : NULL, NULL);
    for (size_t i = 0; i < COUNT(profiles); i++) {
        pgpu_device_release(*devices[i]);
        pgpu_mock_release(mocks[i]);
    }
    return 0;
}
