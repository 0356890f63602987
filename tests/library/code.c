/* Reading a kernel's properties from its code. real_compilers.c has the vendors' own files. */
#include <elf.h>

#include "backend_cuda/cuda_backend.h"
#include "backend_hip/hip_backend.h"
#include "base/elf_file.h"
#include "base/ptx.h"
#include "code_files.h"
#include "support.h"

#define FIGURES(registers_, shared, constant, local, threads) \
    (&(pgpu_kernel_properties){.registers = (registers_),     \
                               .shared_bytes = (shared),      \
                               .constant_bytes = (constant),  \
                               .local_bytes = (local),        \
                               .max_threads = (threads)})

typedef void code_reader(const pgpu_artifact *artifact, struct compiled_kernel *kernel);

/* Frees the file. */
static void assert_read(code_reader *read, struct text file, const char *name,
                        const pgpu_kernel_properties *expected)
{
    struct compiled_kernel kernel = {
        .lowered = (char *)name,
        .properties =
            *FIGURES(PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN)};
    read(&(pgpu_artifact){.code = file.data, .code_size = file.size}, &kernel);
    text_free(&file);
    assert_memory_equal(&kernel.properties, expected, sizeof *expected);
}

TEST(a_cubin_states_its_properties)
{
    const pgpu_kernel_properties *stated = FIGURES(24, 400, 12, 4000, 128);
    assert_read(cubin_read_properties, make_cubin(stated), CODE_KERNEL, stated);
}

TEST(registers_bound_a_block_and_recursion_leaves_the_stack_open)
{
    assert_read(cubin_read_properties, make_cubin(FIGURES(65, 0, 0, UINT32_MAX, 0)), CODE_KERNEL,
                FIGURES(65, 0, 0, PGPU_UNKNOWN, 896));
    assert_read(cubin_read_properties, make_cubin(FIGURES(255, 0, 0, 0, 512)), CODE_KERNEL,
                FIGURES(255, 0, 0, 0, 256));
}

TEST(a_code_object_states_all_but_its_constants)
{
    const pgpu_kernel_properties *stated = FIGURES(24, 400, PGPU_UNKNOWN, 4000, 128);
    assert_read(code_object_read_properties, make_code_object(stated), CODE_KERNEL, stated);
}

TEST(nothing_is_known_of_another_kernel_or_from_another_kind_of_file)
{
    const pgpu_kernel_properties *stated = FIGURES(1, 2, 3, 4, 32);
    const pgpu_kernel_properties *none =
        FIGURES(PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN);
    assert_read(cubin_read_properties, make_cubin(stated), "absent", none);
    assert_read(cubin_read_properties, make_code_object(stated), CODE_KERNEL, none);
    assert_read(code_object_read_properties, make_code_object(stated), "absent", none);
    assert_read(code_object_read_properties, make_cubin(stated), CODE_KERNEL, none);
}

TEST(a_file_that_is_cut_short_is_seen_as_truncated)
{
    struct text file = make_cubin(FIGURES(1, 2, 3, 4, 32));
    assert_int_equal(elf_file_measure(file.data), file.size);
    for (size_t size = strlen("\177ELF"); size <= file.size; size++)
        assert_int_equal(elf_file_is_truncated((struct elf_file){(void *)file.data, size}),
                         size < file.size);
    text_free(&file);
}

TEST(a_relocatable_cubin_must_define_what_it_uses)
{
    struct text file = make_cubin(FIGURES(1, 2, 3, 4, 32));
    const pgpu_artifact artifact = {.code = file.data, .code_size = file.size};
    OK(cubin_check_whole("k.cu", &artifact));
    Elf64_Ehdr header;
    memcpy(&header, file.data, sizeof header);
    header.e_type = ET_REL;
    header.e_machine = EM_CUDA;
    memcpy(file.data, &header, sizeof header);
    REFUSED(PGPU_COMPILE_FAILED, cubin_check_whole("k.cu", &artifact),
            "k.cu uses '" CODE_KERNEL "'", "does not define it");
    text_free(&file);
}

TEST(ptx_may_lack_only_what_the_driver_supplies)
{
    char ptx[] = "//\n.target sm_90\n"
                 ".extern .func (.param .b32 result) vprintf\n(\n);\n"
                 ".extern .func __cuda_syscall\n();\n"
                 ".extern .shared .align 16 .b8 dynamic[];\n"
                 "\n.extern .func free_list\n();\n";
    const pgpu_artifact artifact = {.code = ptx, .code_size = sizeof ptx};
    REFUSED(PGPU_COMPILE_FAILED, cubin_check_whole("k.cu", &artifact), "uses 'free_list'");
    *strstr(ptx, "\n\n") = '\0';
    OK(cubin_check_whole("k.cu", &artifact));
}

TEST(only_the_entries_of_ptx_are_kernels)
{
    const char *ptx = "//\n.target sm_90\n.func helper()\n.visible .entry first(\n)\n"
                      ".global .u32 counter;\n.entry second()\n";
    assert_ptr_equal(ptx_next_kernel(ptx), strstr(ptx, "first"));
    assert_ptr_equal(ptx_next_kernel(strstr(ptx, "first")), strstr(ptx, "second"));
    assert_null(ptx_next_kernel(strstr(ptx, "second")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cubin_states_its_properties),
        cmocka_unit_test(registers_bound_a_block_and_recursion_leaves_the_stack_open),
        cmocka_unit_test(a_code_object_states_all_but_its_constants),
        cmocka_unit_test(nothing_is_known_of_another_kernel_or_from_another_kind_of_file),
        cmocka_unit_test(a_file_that_is_cut_short_is_seen_as_truncated),
        cmocka_unit_test(a_relocatable_cubin_must_define_what_it_uses),
        cmocka_unit_test(ptx_may_lack_only_what_the_driver_supplies),
        cmocka_unit_test(only_the_entries_of_ptx_are_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
