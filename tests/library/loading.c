/* Code that is already compiled. real_compilers.c has the vendors' own files. */
#include <elf.h>

#include "base/magic.h"
#include "code_files.h"
#include "driver/cuhip_types.h"
#include "fixture.h"

static const pgpu_kernel_properties stated = {.registers = 24, .max_threads = 64};
static int32_t words[4];
static float floats[4];

/* Frees the file. */
static pgpu_status load(struct text file)
{
    pgpu_program_release(program);
    const pgpu_status status = pgpu_program_load(device, file.data, file.size, &program);
    text_free(&file);
    return status;
}

static struct text text_of(const char *string)
{
    struct text text = {0};
    text_append_string(&text, string);
    return text;
}

static struct text own_code(void)
{
    return profile == PGPU_MOCK_H100 ? make_cubin(&stated) : make_code_object(&stated);
}

#define RUN(name, ...) run(name, PGPU_ARGUMENTS(__VA_ARGS__))
static pgpu_status run(const char *name, const pgpu_argument *arguments, size_t count)
{
    pgpu_kernel_release(kernel);
    OK(pgpu_program_get_kernel(program, name, &kernel));
    return pgpu_kernel_run(kernel, arguments, count,
                           &PGPU_LAUNCH_OPTIONS(.grid = {1}, .block = {1}));
}

static void assert_checks_by_the_symbol(void)
{
    OK(RUN("k", pgpu_argument_in(words, PGPU_I32, 4)));
    OK(RUN(CODE_KERNEL, pgpu_argument_in(words, PGPU_I32, 4)));
    REFUSED(PGPU_BAD_ARGUMENT, RUN("k", pgpu_argument_in(floats, PGPU_F32, 4)), "i32 pointer");
    REFUSED(PGPU_BAD_ARGUMENT, RUN("k", pgpu_argument_i32(1), pgpu_argument_i32(1)), "takes 1");
    assert_int_equal(totals->compiles, 0);
}

ON(CUHIP, a_binary_loads_with_the_types_that_its_symbols_spell)
{
    OK(load(own_code()));
    assert_checks_by_the_symbol();
}

ON(H100, ptx_states_sizes_and_some_types)
{
    const pgpu_argument array = pgpu_argument_in(floats, PGPU_F32, 4);
    const pgpu_argument record = pgpu_argument_struct(words, 16);
    const pgpu_argument real = pgpu_argument_f32(1);
    const pgpu_argument whole = pgpu_argument_i32(1);
    OK(load(text_of("\xEF\xBB\xBF" CODE_PTX)));
    assert_checks_by_the_symbol();
    assert_string_equal(pgpu_program_kernel_name(program, 1), "other");
    assert_null(pgpu_program_kernel_name(program, 3));
    OK(RUN("plain", array, real, whole, record));
    OK(RUN("plain", pgpu_argument_i64(1), real, whole, record));
    REFUSED(PGPU_BAD_ARGUMENT, RUN("plain", whole, real, whole, record), "index 0", "8 bytes");
    REFUSED(PGPU_BAD_ARGUMENT, RUN("plain", array, whole, whole, record), "index 1", "f32");
    REFUSED(PGPU_BAD_ARGUMENT, RUN("plain", array, real, real, record), "index 2", "i32");
    REFUSED(PGPU_BAD_ARGUMENT, RUN("plain", array, real, whole, whole), "index 3", "16");
    OK(pgpu_copy_constant_memory(program, "table<float>", floats, 12, NULL));
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_copy_constant_memory(program, "table<float>", floats, 16, NULL),
            "12");
}

ON(H100, overloads_go_by_their_parameters)
{
    OK(load(text_of(".version 8.0\n.target sm_90\n.entry _Z1kP6float4(.param .u64 a) {}\n"
                    ".entry _Z1kPK13__nv_bfloat16y(.param .u64 a, .param .u64 b) {}\n")));
    assert_string_equal(pgpu_program_kernel_name(program, 1),
                        "k(const __nv_bfloat16 *, unsigned long long)");
    OK(RUN("k(float4*)", pgpu_argument_in(floats, PGPU_F32, 4)));
    REFUSED(PGPU_BAD_ARGUMENT,
            RUN(pgpu_program_kernel_name(program, 1), pgpu_argument_in(floats, PGPU_F32, 4),
                pgpu_argument_i64(1)),
            "bf16 pointer");
}

static struct text wrap_in_fatbin(struct text cubin, uint64_t claimed_beyond)
{
    struct text fatbin = text_of(FATBIN_MAGIC);
    text_append_bytes(&fatbin, (uint16_t[]){1, 16}, 4);
    text_append_bytes(&fatbin, &(uint64_t){cubin.size + claimed_beyond}, 8);
    text_append_bytes(&fatbin, cubin.data, cubin.size);
    text_free(&cubin);
    return fatbin;
}

ON(H100, the_driver_lists_the_kernels_of_a_fatbin)
{
    pgpu_mock_define_kernel(mock, &PGPU_MOCK_KERNEL(.name = "k", .parameters = "int *y"));
    OK(load(wrap_in_fatbin(own_code(), 0)));
    assert_checks_by_the_symbol();
    REFUSED(PGPU_FILE_ERROR, load(wrap_in_fatbin(own_code(), 1)), "damaged");
}

static struct text wrap_in_bundle(struct text code, const char *target, uint64_t claimed_beyond)
{
    struct text file = text_of("__CLANG_OFFLOAD_BUNDLE__");
    const uint64_t start = file.size + 7 * sizeof(uint64_t) + strlen("host") + strlen(target);
    text_append_bytes(&file, (uint64_t[]){2, start, 0, strlen("host")}, 4 * sizeof(uint64_t));
    text_append_string(&file, "host");
    text_append_bytes(&file, (uint64_t[]){start, code.size + claimed_beyond, strlen(target)},
                      3 * sizeof(uint64_t));
    text_append_string(&file, target);
    text_append_bytes(&file, code.data, code.size);
    text_free(&code);
    return file;
}

ON(MI250, an_offload_bundle_gives_the_code_for_the_device)
{
    OK(load(wrap_in_bundle(own_code(), "hipv4-amdgcn-amd-amdhsa--gfx90a", 0)));
    assert_checks_by_the_symbol();
    REFUSED(PGPU_UNSUPPORTED,
            load(wrap_in_bundle(own_code(), "hipv4-amdgcn-amd-amdhsa--gfx942", 0)),
            "no code for gfx90a");
    REFUSED(PGPU_FILE_ERROR, load(wrap_in_bundle(own_code(), "gfx90a", 1)), "damaged");
}

ON(MI250, generic_code_of_the_devices_family_is_left_for_the_runtime_to_judge)
{
    OK(load(wrap_in_bundle(own_code(), "hipv4-amdgcn-amd-amdhsa--gfx9-generic", 0)));
    REFUSED(PGPU_UNSUPPORTED, load(wrap_in_bundle(own_code(), "gfx9-4-generic", 0)),
            "no code for gfx90a");
}

ON(CUHIP, code_that_cannot_run_here_never_reaches_the_driver)
{
    const bool cuda = profile == PGPU_MOCK_H100;
    struct text cut = own_code();
    cut.size--;
    REFUSED(PGPU_FILE_ERROR, load(cut), "damaged");
    REFUSED(PGPU_FILE_ERROR, load(text_of("__global__ void k() {}")), "is not a");
    REFUSED(PGPU_FILE_ERROR, load(text_of("PGPUBNDL")), "is a bundle");
    REFUSED(PGPU_UNSUPPORTED, load(cuda ? make_code_object(&stated) : make_cubin(&stated)),
            cuda ? "AMD" : "NVIDIA");
    if (cuda) {
        struct text relocatable = own_code();
        memcpy(relocatable.data + offsetof(Elf64_Ehdr, e_type), &(Elf64_Half){ET_REL},
               sizeof(Elf64_Half));
        REFUSED(PGPU_UNSUPPORTED, load(relocatable), "link it first");
        REFUSED(PGPU_UNSUPPORTED, load(text_of(".version 9.0\n.target sm_100\n")), "sm_100",
                "sm_90");
        REFUSED(PGPU_NOT_FOUND, load(text_of(".version 9.0\n.target sm_90\n")), "no kernel");
    }
    assert_int_equal(pgpu_mock_count(mock, pick("cuModuleLoadData", "hipModuleLoadData", "")), 0);
}

ON(MI300, a_code_object_is_for_one_gpu)
{
    REFUSED(PGPU_UNSUPPORTED, load(own_code()), "gfx90a", "gfx942");
}

ON(OPENCL, opencl_loads_no_code_but_spirv)
{
    REFUSED(PGPU_UNSUPPORTED, load(text_of(CODE_PTX)), "but SPIR-V");
}
