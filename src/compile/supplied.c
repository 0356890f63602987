/* Chooses which of the headers in supplied/ a CUDA or HIP compile gets, and under what names. */
#include "base/hash.h"
#include "compile/compile.h"
#include "driver/probe_format.h"

/* clang-format off */
#define OWN_FILES(X)                                                                        \
    X(algorithm) X(assert) X(climits) X(cu_complex) X(cub) X(cuda) X(cuda_bf16) X(cuda_runtime)     \
    X(float) X(hip_runtime) X(host_api) X(implicit) X(infinity) X(limits) X(math)           \
    X(math_constants) X(stddef) X(stdint) X(stdio) X(stdlib) X(string) X(thrust_needs)      \
    X(type_traits) X(utility)
#define PATH(file) "polygpu/supplied/" #file ".cuh"
#define DECLARE(file) extern const char embedded_##file##_cuh[];
#define LIST(file) {"polygpu/supplied/" #file ".cuh", embedded_##file##_cuh},
OWN_FILES(DECLARE)
static const pgpu_header own_files[] = {OWN_FILES(LIST)};

/* A name is supplied if the compile has one trait of each of the first two groups. */
enum {
    ON_CUDA = 1, ON_HIP = 2, ON_BOTH = ON_CUDA | ON_HIP,
    /* The compiler is a run-time one with or without the supplied standard headers, or a full one. */
    BARE = 4, HOSTED = 8, FULL = 16, RUN_TIME = BARE | HOSTED, ALWAYS = RUN_TIME | FULL,
    FALLBACK = 32,  /* a toolkit's header of that name wins */
    FOR_CUDA_SOURCE = 64,
    FOR_THRUST = 128 /* only for a source that includes <thrust/complex.h> */
};

#define OWN(file) "#include <polygpu/supplied/" #file ".cuh>\n"
#define VENDOR(name) "#include <" name ">\n"
#define NAME(name, traits, text) {{name, SUPPLIED_MARK text}, traits}
#define STANDARD(name, file) NAME(name, ON_BOTH | BARE, OWN(file))
#define C_LIBRARY(stem, file) STANDARD(stem ".h", file), STANDARD("c" stem, file)
#define NVIDIAS(name) NAME(name, ON_HIP | ALWAYS, "#error <" name "> is only for NVIDIA GPUs\n")
#define RUNTIME(name) NAME(name, ON_BOTH | ALWAYS | FALLBACK, OWN(cuda_runtime))
/* The host code of a CUDA file is removed wherever these are used, so they need only types. */
#define HOST_ONLY (ON_BOTH | FULL | FALLBACK | FOR_CUDA_SOURCE)
#define HOST_LIBRARY(name) NAME(name, HOST_ONLY, OWN(host_api))
#define BLAS(name) NAME(name, HOST_ONLY, VENDOR("cuda_bf16.h") VENDOR("cuda_fp16.h") OWN(host_api))

static const struct name {
    pgpu_header header;
    unsigned traits;
} names[] = {
    C_LIBRARY("assert", assert), C_LIBRARY("float", float), C_LIBRARY("limits", climits),
    C_LIBRARY("math", math), C_LIBRARY("stddef", stddef), C_LIBRARY("stdint", stdint),
    C_LIBRARY("stdio", stdio), C_LIBRARY("stdlib", stdlib), C_LIBRARY("string", string),
    STANDARD("algorithm", algorithm), STANDARD("initializer_list", utility),
    STANDARD("limits", limits), STANDARD("new", stddef), STANDARD("stdbool.h", stddef),
    STANDARD("type_traits", type_traits), STANDARD("utility", utility),

    NAME("cub/cub.cuh", ON_CUDA | BARE, OWN(cub)),
    NAME("complex", ON_CUDA | BARE | FOR_THRUST, OWN(thrust_needs)),
    NAME("sstream", ON_CUDA | BARE | FOR_THRUST, OWN(thrust_needs)),

    NAME("hip/hip_runtime.h", ON_CUDA | ALWAYS, OWN(hip_runtime)),
    NAME("hip/hip_fp16.h", ON_CUDA | ALWAYS, VENDOR("cuda_fp16.h")),
    NAME("hip/hip_runtime.h", ON_HIP | RUN_TIME, OWN(hip_runtime)),
    NAME("cuda_fp16.h", ON_HIP | ALWAYS, VENDOR("hip/hip_fp16.h")),
    NAME("cuda_bf16.h", ON_HIP | ALWAYS, VENDOR("hip/hip_bf16.h") OWN(cuda_bf16)),
    NAME("cuComplex.h", ON_HIP | ALWAYS, VENDOR("hip/hip_complex.h") OWN(cu_complex)),
    NAME("cooperative_groups.h", ON_HIP | ALWAYS, VENDOR("hip/hip_cooperative_groups.h")),
    /* A toolkit's own may be among the system's headers, and would give errors that say less. */
    NVIDIAS("curand_kernel.h"), NVIDIAS("mma.h"),

    /* hiprtc has the first of these built in. */
    NAME("hip/hip_fp16.h", ON_HIP | RUN_TIME | FALLBACK, ""),
    NAME("math_constants.h", ON_BOTH | ALWAYS | FALLBACK, OWN(math_constants)),
    NAME("cuda.h", ON_BOTH | ALWAYS | FALLBACK, OWN(cuda)),
    RUNTIME("cuda_runtime.h"), RUNTIME("cuda_runtime_api.h"),
    RUNTIME("device_functions.h"), RUNTIME("device_launch_parameters.h"),
    RUNTIME("driver_types.h"), RUNTIME("vector_functions.h"), RUNTIME("vector_types.h"),
    HOST_LIBRARY("builtin_types.h"), BLAS("cublas_v2.h"), BLAS("cublasLt.h"),
    HOST_LIBRARY("cufftXt.h"), HOST_LIBRARY("omp.h"), HOST_LIBRARY("cudaEGL.h"),
    HOST_LIBRARY("cuda_gl_interop.h"), HOST_LIBRARY("cuda_profiler_api.h"),
    HOST_LIBRARY("cufft.h"), HOST_LIBRARY("curand.h"), HOST_LIBRARY("cusparse.h"),
    HOST_LIBRARY("driver_functions.h"), HOST_LIBRARY("nvToolsExt.h"),
    HOST_LIBRARY("nvtx3/nvToolsExt.h"), HOST_LIBRARY("nvtx3/nvToolsExtCudaRt.h"),
};
/* clang-format on */

_Static_assert(1 + COUNT(own_files) + COUNT(names) <= MAX_SUPPLIED, "the list is too small");

static bool includes_other_headers(const struct compile_request *request)
{
    const struct snapshot *snapshot = &request->snapshot;
    return (request->language == PGPU_LANGUAGE_CUDA || request->language == PGPU_LANGUAGE_HIP) &&
           (snapshot->includes.any_missing || snapshot->has_macro_includes ||
            snapshot->options_read_files || request->mode != MODE_PLAIN);
}

bool supplied_would_shadow(const struct compile_request *request)
{
    const struct includes *found = &request->snapshot.includes;
    for (size_t i = 0; i < found->name_count; i++)
        for (size_t j = 0; found->names[i].is_beside && j < COUNT(names); j++)
            if (strcmp(found->names[i].name, names[j].header.name) == 0)
                return request->language != PGPU_LANGUAGE_OPENCL;
    return false;
}

static pgpu_status add_name(const pgpu_header *header, struct compile_request *request)
{
    const struct strings *folders = &request->snapshot.texts[0].folders;
    struct supplied *supplied = &request->supplied;
    bool is_taken = supplied->count > 0 && strcmp(supplied->headers[0].name, header->name) == 0;
    for (size_t i = 0; i < request->header_count; i++)
        is_taken |= strcmp(request->headers[i].name, header->name) == 0;
    const int error = is_taken ? 0 : os_file_find_in(folders, 0, header->name, &is_taken);
    if (!is_taken)
        supplied->headers[supplied->count++] = *header;
    return error ? FAIL_HOST_MEMORY() : PGPU_OK;
}

static pgpu_status add_names(const struct backend *backend, struct compile_request *request)
{
    const struct includes *found = &request->snapshot.includes;
    const unsigned vendor = backend->languages[0] == PGPU_LANGUAGE_HIP ? ON_HIP : ON_CUDA;
    const unsigned compiler = request->mode == MODE_WHOLE            ? FULL
                              : request->mode == MODE_SYSTEM_LIBRARY ? HOSTED
                                                                     : BARE;
    const bool has_thrust = map_find(&found->missing, "thrust/complex.h", NULL);
    for (const struct name *name = names; name < names + COUNT(names); name++) {
        if ((name->traits & vendor) && (name->traits & compiler) &&
            (has_thrust || !(name->traits & FOR_THRUST)) &&
            (request->language == PGPU_LANGUAGE_CUDA || !(name->traits & FOR_CUDA_SOURCE)))
            TRY(add_name(&name->header, request));
        if (!(name->traits & FALLBACK))
            request->supplied.first_fallback = request->supplied.count;
    }
    return PGPU_OK;
}

pgpu_status supplied_choose(const struct backend *backend, struct compile_request *request)
{
    const pgpu_header runtime = {"hip/hip_runtime.h", embedded_hip_runtime_cuh};
    struct supplied *supplied = &request->supplied;
    supplied->count = 0;
    supplied->prelude = request->mode == MODE_IMPLICIT ? PATH(implicit) : NULL;
    /* Run-time compilers have this built in, and the file may be absent or another version's. */
    if (request->language == PGPU_LANGUAGE_HIP && request->mode != MODE_WHOLE &&
        !map_find(&request->snapshot.includes.in_memory, runtime.name, NULL))
        supplied->headers[supplied->count++] = runtime;
    for (size_t i = 0;
         (supplied->prelude || includes_other_headers(request)) && i < COUNT(own_files); i++)
        supplied->headers[supplied->count++] = own_files[i];
    supplied->first_fallback = supplied->count;
    return includes_other_headers(request) ? add_names(backend, request) : PGPU_OK;
}

uint64_t supplied_hash(void)
{
    static _Atomic(uint64_t) known;
    if (known)
        return known;
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT(own_files); i++)
        hash = hash * 31 + hash_bytes(own_files[i].text, strlen(own_files[i].text));
    known = hash;
    return hash;
}
