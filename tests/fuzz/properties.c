/* What holds for compiled code, SPIR-V and bundles, on samples that are drawn from fixed seeds. */
#include <stdio.h>

#include "backend_cuda/cuda_backend.h"
#include "backend_hip/hip_backend.h"
#include "code.h"
#include "mocks.h"
#include "open/open.h"
#include "samples.h"
#include "support.h"

enum {
    HEADING = 32, /* the bytes of a bundle ahead of those that its checksum covers */
    SEEDS = 40,
    SEEDS_FOR_EACH_BYTE = 4
};

static const struct form {
    sample_writer *write;
    pgpu_mock_profile profile;
    pgpu_status (*read_properties)(pgpu_artifact *artifact); /* or NULL */
} forms[] = {{sample_cubin, PGPU_MOCK_H100, cubin_read_properties},
             {sample_ptx, PGPU_MOCK_H100, NULL},
             {sample_fatbin, PGPU_MOCK_H100, NULL},
             {sample_code_object, PGPU_MOCK_MI250, code_object_read_properties},
             {sample_offload_bundle, PGPU_MOCK_MI250, code_object_read_properties},
             {sample_spirv, PGPU_MOCK_OPENCL_GPU, NULL}};

static struct outline draw(uint64_t seed)
{
    struct outline outline = {.seed = seed};
    size_t *counts[] = {&outline.kernels, &outline.parameters, &outline.symbols,   &outline.padding,
                        &outline.entries, &outline.types,      &outline.functions, &outline.images,
                        &outline.headers, &outline.variants,   &outline.conditions};
    for (size_t i = 0; i < COUNT(counts); i++)
        *counts[i] = random_next(&seed) % 7;
    outline.kernels++;
    outline.variants++;
    return outline;
}

/* The parameters in a fatbin are what the driver says, so the mock is told them. */
static struct scene open_for(const struct form *form, const struct outline *outline)
{
    static const char *const types[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "double"};
    const struct scene scene = scene_open(form->profile);
    for (size_t i = 0; form->write == sample_fatbin && i < outline->kernels; i++) {
        struct text name = {0};
        struct text list = {0};
        text_append(&name, "k%zu", i);
        for (size_t j = 0; j < outline->parameters; j++) {
            text_separate(&list, ", ");
            text_append(&list, "%s p%zu", types[sample_parameter_size(outline, i, j)], j);
        }
        pgpu_mock_define_kernel(
            scene.mock, &PGPU_MOCK_KERNEL(.name = name.data, .parameters = text_string(&list)));
        text_free(&name);
        text_free(&list);
    }
    return scene;
}

static void assert_as_written(const struct form *form, const struct outline *outline, size_t index,
                              const struct compiled_kernel *kernel)
{
    const size_t images = form->write == sample_spirv ? outline->images : 0;
    char name[24];
    snprintf(name, sizeof name, "k%zu", index);
    assert_string_equal(kernel->name, name);
    assert_int_equal(kernel->parameter_count, outline->parameters + 2 * images);
    for (size_t i = 0; i < outline->parameters; i++)
        assert_int_equal(kernel->parameters[i].size, sample_parameter_size(outline, index, i));
    for (size_t i = outline->parameters; i < outline->parameters + images; i++)
        assert_int_equal(kernel->parameters[i + images].owner, i);
}

static void for_each_sample(uint64_t seeds,
                            void (*check)(const struct form *, const struct outline *,
                                          pgpu_device *, struct text *))
{
    for (const struct form *form = forms; form < forms + COUNT(forms); form++) {
        for (uint64_t seed = 0; seed < seeds; seed++) {
            const struct outline outline = draw(seed);
            const struct scene scene = open_for(form, &outline);
            struct text file = form->write(&outline);
            check(form, &outline, scene.device, &file);
            text_free(&file);
            scene_close(scene);
        }
    }
}

static void check_whole(const struct form *form, const struct outline *outline, pgpu_device *device,
                        struct text *file)
{
    pgpu_artifact read = {0};
    OK(artifact_read_code(device, file->data, file->size, &read));
    OK(form->read_properties ? form->read_properties(&read) : PGPU_OK);
    assert_int_equal(read.kernel_count, outline->kernels);
    for (size_t i = 0; i < read.kernel_count; i++) {
        assert_as_written(form, outline, i, &read.kernels[i]);
        if (form->read_properties)
            assert_int_equal(read.kernels[i].properties.registers, sample_registers(outline, i));
    }
    artifact_clear(&read);
}

TEST(code_gives_the_kernels_that_were_written)
{
    for_each_sample(SEEDS, check_whole);
}

static void check_cut(const struct form *form, const struct outline *outline, pgpu_device *device,
                      struct text *file)
{
    for (size_t size = 0; size < file->size; size++) {
        pgpu_artifact read = {0};
        const bool accepted = is_ok(artifact_read_code(device, file->data, size, &read));
        assert_true(!accepted || form->write == sample_ptx);
        for (size_t i = 0; accepted && i < read.kernel_count; i++)
            assert_as_written(form, outline, i, &read.kernels[i]);
        artifact_clear(&read);
    }
}

/* PTX does not state its size. */
TEST(code_that_is_cut_short_is_refused_or_as_ptx_gives_its_first_kernels)
{
    for_each_sample(SEEDS_FOR_EACH_BYTE, check_cut);
}

static void check_padded(const struct form *form, const struct outline *outline,
                         pgpu_device *device, struct text *file)
{
    for (size_t i = 0; i < 9; i++) {
        text_append(file, "%c", outline->seed % 2 ? (int)sample_number(outline, i, 0, 256) : 0);
        if (form->write != sample_spirv) {
            check_whole(form, outline, device, file);
        } else {
            pgpu_artifact read = {0};
            REFUSED(PGPU_FILE_ERROR, artifact_read_code(device, file->data, file->size, &read),
                    "damaged");
            artifact_clear(&read);
        }
    }
}

TEST(padded_code_gives_the_same_or_as_spirv_is_refused)
{
    for_each_sample(SEEDS, check_padded);
}

TEST(an_artifact_is_written_as_it_was_read_and_no_part_of_it_is_accepted)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const struct outline outline = draw(seed);
        struct text file = sample_artifact(&outline);
        struct text again = {0};
        for (size_t size = seed < SEEDS_FOR_EACH_BYTE ? 0 : file.size; size <= file.size; size++) {
            struct wire_reader reader = {file.data, file.data + size, false};
            pgpu_artifact read = {0};
            assert_true(artifact_take(&reader, BUNDLE_VERSION, &read));
            assert_int_equal(reader.failed, size < file.size);
            for (size_t i = 0; !reader.failed && i < outline.kernels; i++)
                assert_as_written(&forms[0], &outline, i, &read.kernels[i]);
            if (!reader.failed)
                artifact_put(&read, &again);
            artifact_clear(&read);
        }
        assert_true(texts_are_equal(file, again));
    }
}

TEST(a_bundle_gives_the_variant_that_was_written_for_each_size)
{
    const struct scene scene = scene_open(PGPU_MOCK_H100);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const struct outline outline = draw(seed);
        struct text file = sample_bundle(&outline);
        PGPU_SCOPED(pgpu_bundle, bundle);
        OK(pgpu_bundle_open_memory(file.data, file.size, &bundle));
        text_free(&file);
        assert_int_equal(bundle->recipe.options.header_count, outline.headers);
        for (size_t i = 0; i < outline.variants; i++) {
            pgpu_choice *choice;
            char define[24];
            snprintf(define, sizeof define, "V=%zu", i);
            OK(pgpu_bundle_choose(bundle, scene.device, "k0", (uint64_t[]){4 * (i + 1)}, 1,
                                  &choice));
            assert_string_equal(choice->defines[0], define);
            assert_as_written(&forms[0], &outline, 0, choice->kernel->compiled);
            pgpu_choice_release(choice);
        }
    }
    assert_int_equal(pgpu_mock_get_totals(scene.mock)->compiles, 0);
    scene_close(scene);
}

static bool opens(const struct text *file, size_t size)
{
    PGPU_SCOPED(pgpu_bundle, bundle);
    return is_ok(pgpu_bundle_open_memory(file->data, size, &bundle));
}

TEST(a_bundle_that_is_cut_padded_or_changed_in_one_bit_is_refused)
{
    for (uint64_t seed = 0; seed < SEEDS_FOR_EACH_BYTE; seed++) {
        const struct outline outline = draw(seed);
        struct text file = sample_bundle(&outline);
        for (size_t at = 0; at < file.size; at++) {
            const char kept = file.data[at];
            assert_false(opens(&file, at));
            /* Every bit of the heading is tried, and one of each later byte. */
            for (uint64_t i = 0; i < (at < HEADING ? 8 : 1); i++) {
                file.data[at] = (char)(kept ^ 1 << (i + sample_number(&outline, at, 0, 8)) % 8);
                assert_false(opens(&file, file.size));
            }
            file.data[at] = kept;
        }
        assert_true(opens(&file, file.size));
        assert_false(opens(&file, file.size + 1));
        text_free(&file);
    }
}

TEST(a_bundle_that_is_cut_and_sealed_again_opens_only_between_variants)
{
    for (uint64_t seed = 0; seed < SEEDS_FOR_EACH_BYTE; seed++) {
        const struct outline outline = draw(seed);
        struct text file = sample_bundle(&outline);
        size_t opened = 0;
        for (; file.size >= HEADING; file.size--) {
            wire_seal(&file);
            opened += opens(&file, file.size);
        }
        assert_int_equal(opened, outline.variants + 1);
        text_free(&file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_gives_the_kernels_that_were_written),
        cmocka_unit_test(code_that_is_cut_short_is_refused_or_as_ptx_gives_its_first_kernels),
        cmocka_unit_test(padded_code_gives_the_same_or_as_spirv_is_refused),
        cmocka_unit_test(an_artifact_is_written_as_it_was_read_and_no_part_of_it_is_accepted),
        cmocka_unit_test(a_bundle_gives_the_variant_that_was_written_for_each_size),
        cmocka_unit_test(a_bundle_that_is_cut_padded_or_changed_in_one_bit_is_refused),
        cmocka_unit_test(a_bundle_that_is_cut_and_sealed_again_opens_only_between_variants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
