/* Reading compiled code, symbols and preprocessed text. real_compilers.c has the vendors' own
 * files. */
#include <elf.h>

#include "backend_cuda/cuda_backend.h"
#include "backend_hip/hip_backend.h"
#include "base/demangle.h"
#include "base/elf_file.h"
#include "base/host_code.h"
#include "base/ptx.h"
#include "code_files.h"
#include "support.h"

#define FIGURES(registers_, shared, constant, local, threads) \
    (&(pgpu_kernel_properties){.registers = (registers_),     \
                               .shared_bytes = (shared),      \
                               .constant_bytes = (constant),  \
                               .local_bytes = (local),        \
                               .max_threads = (threads)})

typedef pgpu_status code_reader(pgpu_artifact *artifact);

/* Frees the file. */
static void assert_read(code_reader *read, struct text file, const char *name,
                        const pgpu_kernel_properties *expected)
{
    struct compiled_kernel kernel = {
        .lowered = (char *)name,
        .properties =
            *FIGURES(PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN, PGPU_UNKNOWN)};
    OK(read(&(pgpu_artifact){
        .code = file.data, .code_size = file.size, .kernels = &kernel, .kernel_count = 1}));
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

static pgpu_status check_undefined(const pgpu_artifact *artifact)
{
    return cuda_check_undefined(&(struct compile_request){.name = "k.cu"}, artifact,
                                &(bool){false});
}

TEST(a_relocatable_cubin_must_define_what_it_uses)
{
    struct text file = make_cubin(FIGURES(1, 2, 3, 4, 32));
    const pgpu_artifact artifact = {.code = file.data, .code_size = file.size};
    OK(check_undefined(&artifact));
    Elf64_Ehdr header;
    memcpy(&header, file.data, sizeof header);
    header.e_type = ET_REL;
    header.e_machine = EM_CUDA;
    memcpy(file.data, &header, sizeof header);
    REFUSED(PGPU_COMPILE_FAILED, check_undefined(&artifact), "k.cu uses '" CODE_KERNEL "'",
            "does not define it");
    text_free(&file);
}

TEST(ptx_may_lack_only_what_the_driver_supplies)
{
    char ptx[] = "//\n.version 8.0\n.target sm_90\n"
                 ".extern .func (.param .b32 result) vprintf\n(\n);\n"
                 ".extern .func __cuda_syscall\n();\n"
                 ".extern .shared .align 16 .b8 dynamic[];\n"
                 "\n.extern .func free_list\n();\n";
    const pgpu_artifact artifact = {.code = ptx, .code_size = sizeof ptx};
    REFUSED(PGPU_COMPILE_FAILED, check_undefined(&artifact), "uses 'free_list'");
    *strstr(ptx, "\n\n") = '\0';
    OK(check_undefined(&artifact));
}

TEST(only_the_entries_of_ptx_are_kernels)
{
    const char *ptx = "//\n.version 8.0\n.target sm_90\n.func helper()\n.entry second();\n"
                      ".visible .entry first(\n)\n{}\n.global .u32 counter;\n.entry second() {}\n";
    assert_ptr_equal(ptx_next_kernel(ptx), strstr(ptx, "first"));
    assert_ptr_equal(ptx_next_kernel(strstr(ptx, "first")), strstr(ptx, "second() {"));
    assert_null(ptx_next_kernel(strstr(ptx, "second() {")));
}

/* The symbols are g++'s, nvcc's and clang's, and c++filt agrees with each name. */
TEST(a_symbol_gives_its_name_and_its_parameters)
{
    static const char *const cases[][2] = {
        {"plain", "plain"},
        {"_Z1kv", "k()"},
        {"_ZL5table", "table"},
        {"_Z5tableIfE", "table<float>"},
        {"_ZN36_GLOBAL__N__70001dbf_4_a_cu_80c527d02anEPi", "an(int *)"},
        {"_Z1kPfPKfS_S1_PPy",
         "k(float *, const float *, float *, const float *, unsigned long long **)"},
        {"_ZN1a5scaleIdLin3ELb1EEEvPT_PKS1_S1_",
         "a::scale<double, -3, true>(double *, const double *, double)"},
        {"_ZN1a1kENS_1sEPS0_PVj", "a::k(a::s, a::s *, volatile unsigned int *)"},
        {"_Z1kP15HIP_vector_typeIfLj4EES_IiLj2EE",
         "k(HIP_vector_type<float, 4> *, HIP_vector_type<int, 2>)"},
        {"_Z1kIL4mode2EJifEEvSt4pairIiiE", "k<(mode)2, int, float>(std::pair<int, int>)"},
        {"_Z1kPKPf", "k(float *const *)"},
        {"_Z1kPFviE", "k"},
        {"_ZZ1kvE5local", "_ZZ1kvE5local"},
        {"_Z9short", "_Z9short"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct demangled found;
        assert_true(demangle(cases[i][0], &found));
        demangled_append_parameters(&found);
        assert_string_equal(found.name.data, cases[i][1]);
        demangled_free(&found);
    }
}

TEST(only_the_bodies_of_host_functions_are_removed)
{
#define DEVICE "__attribute__((device)) "
#define EMPTIED "{ " HOST_CODE_MARK "();}"
    static const char *const cases[][2] = {
        {"int f() const { if (x) { R\"a(})\")a\"; } }", "int f() const " EMPTIED},
        {"namespace n { struct s { s() : a{1'0}, b(2) { x; } }; }",
         "namespace n { struct s { s() : a{1'0}, b(2) " EMPTIED " }; }"},
        {"template <int N = (1 > 0)> bool operator==(s, s) { x; }",
         "template <int N = (1 > 0)> bool operator==(s, s) " EMPTIED},
        {DEVICE "t<N == 1, M >= 2> f() { x; } void g() { x; }",
         DEVICE "t<N == 1, M >= 2> f() { x; } void g() " EMPTIED},
        {"auto f() -> int { x; }", "auto f() -> int " EMPTIED},
        {"void f() {\n#pragma unroll\n# 7 \"h.h\"\nx; }",
         "void f() { " HOST_CODE_MARK "();\n\n# 7 \"h.h\"\n}"},
        {"struct alignas(8) s : b<f(1)> { " DEVICE "s() : a{1} { if (x) { y; } } };"},
        {"__attribute__((noipa, global)) void k() { [&]() { x; }(); }"},
        {"constexpr int f() { return 1; } auto g() { return 1; }"},
        {"auto f = []() { x; }; int a[] = {f(1), {2}};"},
        {"# 1 \"vector\" 1 3\nvoid f() { x; }"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct text device = {0};
        host_code_remove(cases[i][0], &device);
        assert_string_equal(device.data, cases[i][1] ? cases[i][1] : cases[i][0]);
        text_free(&device);
    }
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
        cmocka_unit_test(a_symbol_gives_its_name_and_its_parameters),
        cmocka_unit_test(only_the_bodies_of_host_functions_are_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
