/* The headers that a source can include: the dialect's own, under the vendors' names. */
#include <string.h>

#include "base/hash.h"
#include "base/includes.h"
#include "dialect/dialect.h"
#include "driver/probe_format.h"

#define DIALECT_LACKS "only the vendor's own compiler has this header"

/* clang-format off */
#define OWN_HEADERS(X)                                                                            \
    X(atomics, cuh) X(basics, cuh) X(bfloat, cuh) X(calls, h) X(functions, cuh) X(half, cuh)      \
    X(intrinsics, cuh) X(language, cuh) X(maths, cuh) X(narrow, cuh) X(packed, cuh)               \
    X(rounding, cuh) X(special, h) X(surfaces, cuh) X(textures, cuh) X(vectors, cuh) X(warps, cuh) \
    X(atomic, cuh) X(barrier, cuh) X(block_primitives, cuh) X(collectives, cuh) X(complex, cuh)   \
    X(groups, cuh) X(matrices, cuh) X(random, cuh) X(standard, cuh) X(thrust, cuh) X(warp_primitives, cuh)
#define DECLARE(name, extension) extern const char embedded_##name##_##extension[];
#define LIST(name, extension) {DIALECT_FOLDER "/" #name "." #extension, embedded_##name##_##extension},
OWN_HEADERS(DECLARE)
static const char *const own_headers[][2] = {OWN_HEADERS(LIST)};

#define OWN(name) "#include <" DIALECT_FOLDER "/" #name ".cuh>\n"

/* Each vendor has only its own, since the library supplies the other's names as it does to the real
 * compiler. */
static const struct vendor_headers {
    bool is_cudas;
    const char *folder, *names; /* with spaces between them */
    const char *text;           /* NULL for those that the dialect lacks */
} vendor_headers[] = {
    {true, "", "cuda_runtime.h vector_types.h device_launch_parameters.h", ""},
    {true, "", "cuda_fp16.h", OWN(half)},
    {true, "", "cuda_bf16.h", OWN(bfloat)},
    {true, "", "cuComplex.h", OWN(complex)},
    {true, "", "curand_kernel.h", OWN(random)},
    {true, "", "mma.h", OWN(matrices)},
    {true, "", "cooperative_groups.h", OWN(groups)},
    {true, "cooperative_groups/", "memcpy_async.h reduce.h scan.h", OWN(collectives)},
    {true, "", "cuda_pipeline.h cuda_pipeline_primitives.h cuda/barrier cuda/pipeline cuda/std/barrier",
     OWN(barrier)},
    {true, "cuda/", "atomic semaphore std/atomic", OWN(atomic)},
    {true, "cuda/", "cmath functional", OWN(standard)},
    {true, "cuda/std/", "algorithm array bit cassert cfloat climits cmath complex cstddef cstdint cstdlib "
                        "functional initializer_list limits span tuple type_traits utility", OWN(standard)},
    {true, "cub/", "cub.cuh block/block_load.cuh block/block_reduce.cuh block/block_scan.cuh "
                   "block/block_store.cuh", OWN(block_primitives)},
    {true, "cub/", "thread/thread_operators.cuh util_type.cuh warp/warp_reduce.cuh warp/warp_scan.cuh",
     OWN(warp_primitives)},
    {true, "thrust/", "adjacent_difference.h binary_search.h complex.h copy.h count.h device_free.h "
                      "device_malloc.h device_ptr.h device_vector.h execution_policy.h extrema.h fill.h find.h "
                      "for_each.h functional.h gather.h generate.h host_vector.h inner_product.h pair.h "
                      "partition.h random.h reduce.h remove.h scan.h scatter.h sequence.h sort.h swap.h "
                      "transform.h transform_reduce.h tuple.h unique.h universal_vector.h", OWN(thrust)},
    {true, "thrust/iterator/", "constant_iterator.h counting_iterator.h discard_iterator.h "
                               "permutation_iterator.h transform_iterator.h zip_iterator.h", OWN(thrust)},
    /* A toolkit's own may be among the system's headers, and would give errors that say less. */
    {true, "", "cuda_awbarrier.h cuda_fp4.h cuda_fp6.h cuda_fp8.h", NULL},
    {false, "hip/", "hip_cooperative_groups.h", OWN(groups)},
    {false, "hip/", "hip_fp16.h", OWN(half)},
    {false, "hip/", "hip_bf16.h", OWN(bfloat)},
    {false, "hip/", "hip_runtime.h", "#include <polygpu/supplied/hip_runtime.cuh>\n"}};
/* clang-format on */

static void list_vendors(bool is_cuda, struct strings *files)
{
    for (const struct vendor_headers *row = vendor_headers;
         row < vendor_headers + COUNT(vendor_headers); row++)
        for (const char *name = row->names; row->is_cudas == is_cuda && *name;
             name += *name == ' ') {
            const int length = (int)strcspn(name, " ");
            strings_add(files, VENDOR_FOLDER "/%s%.*s", row->folder, length, name);
            if (row->text)
                strings_add(files, "%s", row->text);
            else
                strings_add(files, "#error <%.*s>: " DIALECT_LACKS "\n", length, name);
            name += length;
        }
}

/* The dialect's version wins over a supplied header. It also wins over a toolkit's that was read
 * from an include folder and passed in memory, as it would on the include path. */
static const char *text_to_use(const struct strings *files, size_t count, const char *name,
                               const char *text)
{
    const char *slash = strrchr(name, '/');
    for (size_t i = 2 * COUNT(own_headers); i + 1 < count; i += 2) {
        const char *own = files->items[i] + strlen(VENDOR_FOLDER "/");
        if (string_starts_with(text, SUPPLIED_MARK) && strcmp(own, name) == 0)
            return files->items[i + 1];
        own += string_starts_with(own, "hip/") ? strlen("hip/") : 0;
        if (string_starts_with(name, ALIAS_FOLDER) && strcmp(own, slash + 1) == 0)
            return files->items[i + 1];
    }
    return text;
}

void dialect_list_headers(bool is_cuda, char *const *given, size_t given_count,
                          struct strings *files)
{
    for (size_t i = 0; i < 2 * COUNT(own_headers); i++)
        strings_add(files, "%s", own_headers[i / 2][i % 2]);
    list_vendors(is_cuda, files);
    const size_t count = files->count;
    for (size_t i = 0; i + 1 < given_count; i += 2) {
        strings_add(files, "%s", given[i]);
        strings_add(files, "%s", text_to_use(files, count, given[i], given[i + 1]));
    }
}

uint64_t dialect_hash(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT(own_headers); i++)
        hash = hash * 31 + hash_bytes(own_headers[i][1], strlen(own_headers[i][1]));
    return hash;
}

void dialect_explain_absence(struct text *log)
{
    static const char *const libraries[] = {"cooperative_groups/",
                                            "cub/",
                                            "cuda/",
                                            "cuda_",
                                            "cudnn",
                                            "curand",
                                            "cute/",
                                            "cutlass/",
                                            "hip/",
                                            "hipcub/",
                                            "hiprand",
                                            "nccl",
                                            "nv/",
                                            "nvfunctional",
                                            "nvshmem",
                                            "rocprim/",
                                            "rocwmma/",
                                            "thrust/"};
    const char *const start = "fatal error: ";
    const char *error = strstr(text_string(log), start);
    const char *name = error ? error + strlen(start) : "";
    for (size_t i = 0; i < COUNT(libraries); i++)
        if (string_starts_with(name + (*name == '\''), libraries[i])) {
            text_replace(log, "No such file or directory", DIALECT_LACKS);
            text_replace(log, "' file not found", "': " DIALECT_LACKS);
            return;
        }
}
