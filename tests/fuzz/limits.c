/* The limits on compiled code, SPIR-V and bundles, and small input that would stand for much. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/magic.h"
#include "base/ptx.h"
#include "code_files.h"
#include "mocks.h"
#include "open/open.h"
#include "samples.h"
#include "support.h"

#define GIB ((size_t)1 << 30)

static pgpu_status load_bytes(pgpu_mock_profile profile, const void *bytes, size_t size)
{
    const struct scene scene = scene_open(profile);
    pgpu_program *program;
    const pgpu_status status = pgpu_program_load(scene.device, bytes, size, &program);
    pgpu_program_release(program);
    scene_close(scene);
    return status;
}

/* Frees the file. */
static pgpu_status load(pgpu_mock_profile profile, struct text file)
{
    const pgpu_status status = load_bytes(profile, file.data, file.size);
    text_free(&file);
    return status;
}

/* Only the first bytes are there, so reading the whole would fault. */
static pgpu_status load_start(pgpu_mock_profile profile, const char *magic, size_t size)
{
    char start[32] = "";
    snprintf(start, sizeof start, "%s", magic);
    return load_bytes(profile, start, size);
}

TEST(too_many_bytes_in_memory_are_refused_unread)
{
    pgpu_bundle *bundle;
    for (const char *const *magic = PGPU_LIST(ELF_MAGIC, FATBIN_MAGIC, ".version"); *magic; magic++)
        REFUSED(PGPU_UNSUPPORTED, load_start(PGPU_MOCK_H100, *magic, GIB + 1),
                "limit of 1073741824 bytes");
    for (const char *const *magic = PGPU_LIST(ELF_MAGIC, OFFLOAD_MAGIC); *magic; magic++)
        REFUSED(PGPU_UNSUPPORTED, load_start(PGPU_MOCK_MI250, *magic, GIB + 1),
                "limit of 1073741824 bytes");
    REFUSED(PGPU_UNSUPPORTED, load_start(PGPU_MOCK_OPENCL_GPU, SPIRV_MAGIC, GIB / 4 + 4), "SPIR-V",
            "limit of 268435456 bytes");
    REFUSED(PGPU_FILE_ERROR, pgpu_bundle_open_memory(BUNDLE_MAGIC, GIB + 1, &bundle),
            "limit of 1073741824 bytes");
}

TEST(a_bundle_in_a_file_has_the_same_limit)
{
    pgpu_bundle *bundle;
    const char *path = scratch_sparse_file("large.bundle", GIB + 1);
    REFUSED(PGPU_FILE_ERROR, pgpu_bundle_open(path, &bundle), "limit of 1073741824 bytes");
    assert_int_equal(remove(path), 0);
}

TEST(a_kernel_has_a_limit_on_its_parameters)
{
    const struct {
        sample_writer *write;
        pgpu_mock_profile profile;
        size_t most;
        const char *phrase;
    } cases[] = {{sample_cubin, PGPU_MOCK_H100, 32764, "limit of 32764"},
                 {sample_ptx, PGPU_MOCK_H100, 32764, "limit of 32764"},
                 {sample_code_object, PGPU_MOCK_MI250, 32764, "limit of 32764"},
                 {sample_spirv, PGPU_MOCK_OPENCL_GPU, 1024, "more than 1024"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct outline outline = {.kernels = 1, .parameters = cases[i].most};
        OK(load(cases[i].profile, cases[i].write(&outline)));
        outline.parameters++;
        REFUSED(PGPU_UNSUPPORTED, load(cases[i].profile, cases[i].write(&outline)), "parameters",
                cases[i].phrase);
    }
}

/* Each of `count` kernels is named by the same 4,000 bytes. */
static struct text make_namesakes(size_t count, const uint32_t *info, size_t size)
{
    struct text name = {0};
    struct text table = {0};
    text_append(&name, "k%c%04000d", 0, 0);
    for (size_t i = 0; i <= count; i++)
        text_append_bytes(
            &table, &(Elf64_Sym){.st_name = i > 0 ? 2 : 0, .st_info = STT_FUNC, .st_other = 0x10},
            sizeof(Elf64_Sym));
    const struct section sections[] = {{".strtab", SHT_STRTAB, name.data, name.size + 1},
                                       {".symtab", SHT_SYMTAB, table.data, table.size},
                                       {".nv.info.k", SHT_LOPROC, info, size}};
    const struct text file = make_elf(EM_CUDA, sections, COUNT(sections));
    text_free(&name);
    text_free(&table);
    return file;
}

TEST(names_may_overlap_only_so_much)
{
    OK(load(PGPU_MOCK_H100, make_namesakes(7, NULL, 0)));
    REFUSED(PGPU_FILE_ERROR, load(PGPU_MOCK_H100, make_namesakes(9, NULL, 0)), "overlap",
            "limit of 8 times");
}

TEST(one_record_of_a_cubin_cannot_stand_for_many_parameters)
{
    const uint32_t record[] = {RECORD(0x17U, 3), 0, 30000, 8 << 18};
    REFUSED(PGPU_FILE_ERROR, load(PGPU_MOCK_H100, make_namesakes(0, record, sizeof record)),
            "index 30000");
}

TEST(the_parameters_of_a_cubin_must_be_in_the_file)
{
    REFUSED(PGPU_FILE_ERROR, load(PGPU_MOCK_H100, make_namesakes(0, NULL, 1 << 20)),
            "past its own end");
}

TEST(ptx_has_no_kernel_without_a_body_or_in_a_comment)
{
    assert_null(ptx_next_kernel("\n.entry a\n.entry b(\n"));
    assert_null(ptx_next_kernel("/*\n.entry a() {}\n*/\n.entry b() /* {}\n.entry c() {}"));
    assert_string_equal(ptx_next_kernel("\n.entry a\n.entry b {}"), "b {}");
}

TEST(parameters_in_spirv_cannot_share_an_id)
{
    struct text file = sample_spirv(&(struct outline){.kernels = 1, .parameters = 2});
    /* The file ends with two parameters, each of three words, and one more word. */
    memcpy(file.data + file.size - 8, file.data + file.size - 20, 4);
    REFUSED(PGPU_FILE_ERROR, load(PGPU_MOCK_OPENCL_GPU, file), "defined twice");
}

TEST(a_target_in_a_bundle_has_a_short_name)
{
    for (int length = 255; length <= 256; length++) {
        struct text name = {0};
        struct text wire = {0};
        struct codes codes = {0};
        text_append(&name, "%*s", length, "gfx90a");
        wire_put(&wire, 1);
        wire_put_string(&wire, name.data);
        wire_put_string(&wire, "");
        struct wire_reader reader = {wire.data, wire.data + wire.size, false};
        assert_true(codes_take(&reader, &codes));
        assert_int_equal(reader.failed, length > 255);
        free(codes.items);
        text_free(&name);
        text_free(&wire);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_many_bytes_in_memory_are_refused_unread),
        cmocka_unit_test(a_bundle_in_a_file_has_the_same_limit),
        cmocka_unit_test(a_kernel_has_a_limit_on_its_parameters),
        cmocka_unit_test(names_may_overlap_only_so_much),
        cmocka_unit_test(one_record_of_a_cubin_cannot_stand_for_many_parameters),
        cmocka_unit_test(the_parameters_of_a_cubin_must_be_in_the_file),
        cmocka_unit_test(ptx_has_no_kernel_without_a_body_or_in_a_comment),
        cmocka_unit_test(parameters_in_spirv_cannot_share_an_id),
        cmocka_unit_test(a_target_in_a_bundle_has_a_short_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
