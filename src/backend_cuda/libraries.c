/* Finding the driver, NVRTC, nvJitLink, and the toolkit's headers and device runtime. */
#include <stdlib.h>
#include <string.h>

#include "backend_cuda/cuda_backend.h"
#include "driver/loader.h"

pgpu_status cuda_start(const struct table *runtime)
{
    TRY(table_require_symbols(runtime));
    int result = TABLE_CALL(runtime, cuInit, 0);
    pgpu_status status = table_check(runtime, cuInit_index, result);
    if (result == CUDA_STUB_LIBRARY)
        return error_explain(status, "this is the toolkit's stub, which is only for linking");
    if (result == CUHIP_NO_DEVICE)
        return error_explain(status, "the driver sees no GPU%s",
                             os_getenv("CUDA_VISIBLE_DEVICES") ? " in CUDA_VISIBLE_DEVICES" : "");
    return status;
}

pgpu_status cuda_load_runtime(const struct table **runtime)
{
    static struct library library = LIBRARY_INITIALIZER;
    const struct library_search search = {
        .api = &cuda_api,
        .title = "the CUDA driver",
        .setting = "POLYGPU_CUDA_LIBRARY",
        .names = OS_CHOOSE(PGPU_LIST("libcuda.so.1", "libcuda.so"), PGPU_LIST("nvcuda.dll")),
        .folders = OS_CHOOSE(PGPU_LIST("/usr/lib/wsl/lib", "/usr/local/nvidia/lib64",
                                       "/usr/local/nvidia/lib", "/run/opengl-driver/lib"),
                             PGPU_LIST(NULL)),
        .remedy = "install NVIDIA's driver",
        .vet = cuda_start,
    };
    return library_load(&library, &search, runtime);
}

static _Atomic(int) compiler_major;

int cuda_compiler_major(void)
{
    return compiler_major;
}

/* Preloads nvrtc-builtins from NVRTC's folder. NVRTC opens that library by name, which fails in a
 * folder that the dynamic linker does not search. */
static pgpu_status load_builtins(const struct table *compiler)
{
    int major = 0;
    int minor = 0;
    TRY(table_require_symbols(compiler));
    TRY(TABLE_TRY(compiler, nvrtcVersion, &major, &minor));
    compiler_major = major;
    struct text path = {0};
    struct text reason = {0};
    os_path_folder(compiler->path, &path);
    text_append(&path, OS_CHOOSE("/libnvrtc-builtins.so.%d.%d", "/nvrtc-builtins64_%d%d.dll"),
                major, minor);
    pgpu_status status = PGPU_OK;
    if (!path.failed && os_path_exists(path.data) && !os_library_open(path.data, &reason))
        status = FAIL(PGPU_NO_DRIVER, "%s", text_string(&reason));
    text_free(&path);
    text_free(&reason);
    return status;
}

/* The heap's default size is too small for the whole of CUB. Only the part in use takes memory. It
 * is set only once, since that makes every earlier file useless. */
bool cuda_prepare_to_precompile(const struct table *compiler)
{
    static os_mutex mutex = OS_MUTEX_INITIALIZER;
    static bool is_prepared;
    if (!compiler->path || cuda_compiler_library.is_mock ||
        !compiler->entries[nvrtcSetPCHHeapSize_index])
        return false;
    os_lock(&mutex);
    if (!is_prepared)
        is_prepared = TABLE_CALL(compiler, nvrtcSetPCHHeapSize, (size_t)1 << 30) == 0;
    const bool result = is_prepared;
    os_unlock(&mutex);
    return result;
}

#define WHEELS(prefix)                                     \
    prefix "/lib/python3*/*-packages/nvidia/cu[0-9]*/lib", \
        prefix "/lib/python3*/*-packages/nvidia/cuda_nvrtc/lib"

#define WINDOWS_TOOLKITS \
    "$CUDA_HOME/bin/x64", "$CUDA_HOME/bin", "$CUDA_PATH/bin/x64", "$CUDA_PATH/bin"
#define WINDOWS_WHEELS(packages) \
    packages "/nvidia/cu[0-9]*/bin/x86_64", packages "/nvidia/cuda_nvrtc/bin"

/* What goes before the major version in NVRTC's name. */
#define NVRTC_STEM OS_CHOOSE("libnvrtc.so.", "nvrtc64_")

struct library cuda_compiler_library = LIBRARY_INITIALIZER;

struct library_search cuda_plan_compiler_search(const struct connection *connection,
                                                const char *names[MAX_LIBRARY_NAMES])
{
    /* In polygpu's own wheel, the first two lead to pip's packages beside it. */
    static const char *const folders[] = {"$ORIGIN/../../nvidia/cu[0-9]*/lib",
                                          "$ORIGIN/../../nvidia/cuda_nvrtc/lib",
                                          "$CUDA_HOME/lib64",
                                          "$CUDA_PATH/lib64",
                                          "$CONDA_PREFIX/lib",
                                          WHEELS("$VIRTUAL_ENV"),
                                          WHEELS("$CONDA_PREFIX"),
                                          "/usr/local/cuda/lib64",
                                          "/usr/local/cuda-*/lib64",
                                          "/opt/cuda/lib64",
                                          WHEELS("$HOME/.local"),
                                          WHEELS("/usr/local"),
                                          WHEELS("/usr"),
                                          NULL};
    static const char *const on_windows[] = {
        WINDOWS_TOOLKITS,
        "$CONDA_PREFIX/Library/bin/x64",
        "$CONDA_PREFIX/Library/bin",
        WINDOWS_WHEELS("$VIRTUAL_ENV/Lib/site-packages"),
        WINDOWS_WHEELS("$CONDA_PREFIX/Lib/site-packages"),
        "$ProgramFiles/NVIDIA GPU Computing Toolkit/CUDA/v*/bin/x64",
        "$ProgramFiles/NVIDIA GPU Computing Toolkit/CUDA/v*/bin",
        WINDOWS_WHEELS("$APPDATA/Python/Python3*/site-packages"),
        WINDOWS_WHEELS("$LOCALAPPDATA/Programs/Python/Python3*/Lib/site-packages"),
        NULL};
    /* Prefer the NVRTC of the driver's major version, and otherwise the newest. */
    memcpy(
        names,
        OS_CHOOSE(PGPU_LIST("libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so"),
                  PGPU_LIST("nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll", NULL)),
        MAX_LIBRARY_NAMES * sizeof *names);
    int version = 0;
    if (connection->runtime && !cuda_compiler_library.generation &&
        connection->runtime->entries[cuDriverGetVersion_index])
        TABLE_CALL(connection->runtime, cuDriverGetVersion, &version);
    if (version / 1000 == 12 || version / 1000 == 11) {
        const char *own = names[13 - version / 1000];
        names[13 - version / 1000] = names[0];
        names[0] = own;
    }

    return (struct library_search){
        .api = &nvrtc_api,
        .title = "NVRTC",
        .setting = "POLYGPU_NVRTC_LIBRARY",
        .names = names,
        .folders = OS_IS_WINDOWS      ? on_windows
                   : POLYGPU_IS_WHEEL ? folders
                                      : folders + 2,
        .remedy = "install the CUDA toolkit, conda's cuda-nvrtc or pip's nvidia-cuda-nvrtc",
        .vet = load_builtins,
    };
}

static pgpu_status check_linker(const struct table *linker)
{
    for (size_t i = nvJitLinkCreate_index; i <= nvJitLinkDestroy_index; i++)
        if (!linker->entries[i])
            return FAIL(PGPU_NO_DRIVER, "the library lacks the symbol %s",
                        linker->api->symbols[i].exported);
    return PGPU_OK;
}

pgpu_status cuda_load_linker(const struct table *compiler, const struct table **linker)
{
    static struct library library = LIBRARY_INITIALIZER;
    *linker = compiler;
    if (compiler->entries[nvJitLinkCreate_index])
        return check_linker(compiler);
    /* A linker takes the code of its own major version, and only up to its own minor one. */
    struct strings folders = {0};
    struct text beside = {0};
    os_path_folder(compiler->path ? compiler->path : "/", &beside);
    strings_add(&folders, "%s", text_string(&beside));
    strings_add(&folders, "%s/../../nvjitlink/" OS_CHOOSE("lib", "bin"), text_string(&beside));
    strings_add_list(&folders, OS_CHOOSE(PGPU_LIST("$CUDA_HOME/lib64", "/usr/local/cuda/lib64"),
                                         PGPU_LIST(WINDOWS_TOOLKITS)));
    text_free(&beside);
    const pgpu_status status =
        folders.failed
            ? FAIL_HOST_MEMORY()
            : library_load(
                  &library,
                  &(struct library_search){
                      .api = &nvjitlink_api,
                      .title = "nvJitLink, which links CUDA code,",
                      .setting = "POLYGPU_NVJITLINK_LIBRARY",
                      .names =
                          PGPU_LIST(compiler_major >= 13
                                        ? OS_CHOOSE("libnvJitLink.so.13", "nvJitLink_130_0.dll")
                                        : OS_CHOOSE("libnvJitLink.so.12", "nvJitLink_120_0.dll")),
                      .folders = strings_list(&folders),
                      .remedy = "install the CUDA toolkit 12.3 or later, conda's libnvjitlink or "
                                "pip's nvidia-nvjitlink",
                      .vet = check_linker},
                  linker);
    strings_free(&folders);
    return status;
}

/* Adds each folder matching `pattern` under `root` that holds `landmark`. */
static bool add_folders_containing(const char *root, const char *pattern, const char *landmark,
                                   struct strings *folders)
{
    struct text whole = {0};
    struct strings found = {0};
    text_append(&whole, "%s/%s", pattern, landmark);
    os_path_match(root, text_string(&whole), &found);
    for (size_t i = 0; i < found.count; i++) {
        struct text folder = {0};
        *strrchr(found.items[i], '/') = '\0';
        if (os_path_resolve(found.items[i], &folder) &&
            !strings_contain(folders, text_string(&folder)))
            strings_add(folders, "%s", text_string(&folder));
        text_free(&folder);
    }
    bool any = found.count > 0;
    folders->failed |= found.failed || whole.failed;
    strings_free(&found);
    text_free(&whole);
    return any;
}

static bool toolkit_matches(const char *root, const char *compiler)
{
    struct text path = {0};
    struct text header = {0};
    text_append(&path, "%s/include/cuda.h", root);
    (void)os_file_read(text_string(&path), 16 << 20, &header);
    const char *define = strstr(text_string(&header), "#define CUDA_VERSION ");
    long version = define ? strtol(define + strlen("#define CUDA_VERSION "), NULL, 10) : 0;
    text_free(&path);
    text_free(&header);
    const char *own = strstr(compiler, NVRTC_STEM);
    return own && version / 1000 == strtol(own + strlen(NVRTC_STEM), NULL, 10) / OS_CHOOSE(1, 10);
}

static bool add_layouts(const char *root, const char *const *layouts, struct strings *folders)
{
    bool any = false;
    for (; *layouts; layouts++) {
        struct text nested = {0};
        text_append(&nested, "%s/cccl", *layouts);
        any |= add_folders_containing(root, *layouts, "cuda_fp16.h", folders);
        add_folders_containing(root, *layouts, "cub", folders);
        add_folders_containing(root, text_string(&nested), "cub", folders);
        text_free(&nested);
    }
    return any;
}

void cuda_add_toolkit_folders(const char *compiler, struct strings *folders)
{
    /* Look relative to NVRTC first, in the layouts of a toolkit or CUDA 13 wheel, conda, CUDA 12
     * wheels, and lastly a Linux distribution. */
    struct text folder = {0};
    os_path_folder(compiler, &folder);
    bool found = add_layouts(text_string(&folder),
                             PGPU_LIST("../include", "../targets/*/include",
                                       "../../cuda_runtime/include", "../../cuda_cccl/include"),
                             folders) ||
                 add_layouts(text_string(&folder), PGPU_LIST("../../include"), folders);
    folders->failed |= folder.failed;
    text_free(&folder);

    const char *elsewhere[] = {os_getenv("CUDA_HOME"), os_getenv("CUDA_PATH"),
                               OS_CHOOSE("/usr/local/cuda", NULL)};
    for (size_t i = 0; i < COUNT(elsewhere) && !found; i++)
        if (elsewhere[i] && toolkit_matches(elsewhere[i], compiler))
            found = add_layouts(elsewhere[i], PGPU_LIST("include"), folders);
}

pgpu_status cuda_find_device_runtime(const char *compiler, struct text *path)
{
    /* The library is beside the headers, in the layouts that cuda_add_toolkit_folders knows. */
    struct strings headers = {0};
    struct strings found = {0};
    cuda_add_toolkit_folders(compiler, &headers);
    for (size_t i = 0; i < headers.count; i++) {
        os_path_match(headers.items[i],
                      OS_CHOOSE("../lib*/libcudadevrt.a", "../lib/x64/cudadevrt.lib"), &found);
        os_path_match(headers.items[i], "../lib/*-linux-gnu/libcudadevrt.a", &found);
    }
    text_append_string(path, found.count > 0 ? found.items[0] : "");
    const bool failed = headers.failed || found.failed || path->failed;
    strings_free(&headers);
    strings_free(&found);
    if (failed)
        return FAIL_HOST_MEMORY();
    return path->size > 0
               ? PGPU_OK
               : FAIL(PGPU_NO_DRIVER,
                      "a kernel that launches kernels needs " OS_CHOOSE(
                          "libcudadevrt.a", "cudadevrt.lib") ": install the "
                                                             "CUDA toolkit, or set CUDA_HOME to "
                                                             "one of NVRTC's version");
}
