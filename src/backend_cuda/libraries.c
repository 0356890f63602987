/* Finding the driver, NVRTC and the toolkit's headers. */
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
        .names = PGPU_LIST("libcuda.so.1", "libcuda.so"),
        .folders = PGPU_LIST("/usr/lib/wsl/lib", "/usr/local/nvidia/lib64", "/usr/local/nvidia/lib",
                             "/run/opengl-driver/lib"),
        .remedy = "install NVIDIA's driver",
        .vet = cuda_start,
    };
    return library_load(&library, &search, runtime);
}

/* Preloads nvrtc-builtins from NVRTC's folder. NVRTC opens that library by name, which fails in a
 * folder that the dynamic linker does not search. */
static pgpu_status load_builtins(const struct table *compiler)
{
    int major = 0;
    int minor = 0;
    TRY(table_require_symbols(compiler));
    TRY(TABLE_TRY(compiler, nvrtcVersion, &major, &minor));
    struct text path = {0};
    struct text reason = {0};
    os_path_folder(compiler->path, &path);
    text_append(&path, "/libnvrtc-builtins.so.%d.%d", major, minor);
    pgpu_status status = PGPU_OK;
    if (!path.failed && os_path_exists(path.data) && !os_library_open(path.data, &reason))
        status = FAIL(PGPU_NO_DRIVER, "%s", text_string(&reason));
    text_free(&path);
    text_free(&reason);
    return status;
}

#define WHEELS(prefix)                                     \
    prefix "/lib/python3*/*-packages/nvidia/cu[0-9]*/lib", \
        prefix "/lib/python3*/*-packages/nvidia/cuda_nvrtc/lib"

struct library cuda_compiler_library = LIBRARY_INITIALIZER;

struct library_search cuda_plan_compiler_search(const struct connection *connection,
                                                const char *names[MAX_LIBRARY_NAMES])
{
    static const char *const folders[] = {
        "$CUDA_HOME/lib64",        "$CUDA_PATH/lib64",      "$CONDA_PREFIX/lib",
        WHEELS("$VIRTUAL_ENV"),    WHEELS("$CONDA_PREFIX"), "/usr/local/cuda/lib64",
        "/usr/local/cuda-*/lib64", "/opt/cuda/lib64",       WHEELS("$HOME/.local"),
        WHEELS("/usr/local"),      WHEELS("/usr"),          NULL};
    /* Prefer the NVRTC of the driver's major version, and otherwise the newest. */
    memcpy(names, PGPU_LIST("libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so"),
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
        .folders = folders,
        .remedy = "install the CUDA toolkit, conda's cuda-nvrtc or pip's nvidia-cuda-nvrtc",
        .vet = load_builtins,
    };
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
    const char *own = strstr(compiler, "libnvrtc.so.");
    return own && version / 1000 == strtol(own + strlen("libnvrtc.so."), NULL, 10);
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

    const char *elsewhere[] = {os_getenv("CUDA_HOME"), os_getenv("CUDA_PATH"), "/usr/local/cuda"};
    for (size_t i = 0; i < COUNT(elsewhere) && !found; i++)
        if (elsewhere[i] && toolkit_matches(elsewhere[i], compiler))
            found = add_layouts(elsewhere[i], PGPU_LIST("include"), folders);
}
