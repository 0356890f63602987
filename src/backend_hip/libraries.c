/* Finding the HIP runtime and hiprtc. */
#include <string.h>

#include "backend_hip/hip_backend.h"
#include "driver/loader.h"

enum {
    MAJOR = 10000000, /* what one major version adds to a version number */
    MINOR = 100000
};

static const char *const on_linux[] = {"$ROCM_PATH/lib", "$HIP_PATH/lib",   "$CONDA_PREFIX/lib",
                                       "/opt/rocm/lib",  "/opt/rocm-*/lib", NULL};
#define WHEEL "/site-packages/_rocm_sdk_core/bin"
static const char *const on_windows[] = {"$HIP_PATH/bin",
                                         "$ROCM_PATH/bin",
                                         "$VIRTUAL_ENV/Lib" WHEEL,
                                         "$CONDA_PREFIX/Lib" WHEEL,
                                         "$ProgramFiles/AMD/ROCm/*/bin",
                                         "$APPDATA/Python/Python3*" WHEEL,
                                         "$LOCALAPPDATA/Programs/Python/Python3*/Lib" WHEEL,
                                         NULL};
#define FOLDERS (OS_IS_WINDOWS ? on_windows : on_linux)
#define REMEDY                                                         \
    OS_CHOOSE("install ROCm 6 or 7, or conda-forge's hip-runtime-amd", \
              "install AMD's driver and its HIP SDK 6 or 7")

void hip_name_version(int version, struct text *text)
{
    text_append(text, "HIP %d.%d", version / MAJOR, version % MAJOR / MINOR);
}

/* The ROCm major version in the name of hiprtc's file, or 0. */
static int version_in_name(const char *path)
{
    const char *const stem = OS_CHOOSE(".so.", "hiprtc0");
    const char *found = strstr(os_path_name(path), stem);
    const int digit = found ? found[strlen(stem)] - '0' : 0;
    return digit >= 5 && digit <= 7 ? digit : 0;
}

/* The ROCm major version, or 0 if unknown. An old runtime only reports its version when there is a
 * GPU, so the file name is the fallback. */
static int major_version(const struct table *table, bool is_runtime)
{
    int version = 0;
    if (is_runtime && table->entries[cuDriverGetVersion_index] &&
        TABLE_CALL(table, cuDriverGetVersion, &version) == 0)
        return version / MAJOR;
    return table->path && version_in_name(table->path) == 5 ? 5 : 0;
}

static pgpu_status check_library(const struct table *table, bool is_runtime)
{
    int major = major_version(table, is_runtime);
    if (major != 0 && major != 6 && major != 7)
        return FAIL(PGPU_NO_DRIVER, "this is ROCm %d, and polygpu needs ROCm 6 or 7", major);
    return table_require_symbols(table);
}

pgpu_status hip_start(const struct table *runtime)
{
    TRY(check_library(runtime, true));
    /* With no GPU, some versions report an invalid device instead of no device. */
    pgpu_status status = TABLE_TRY(runtime, cuInit, 0);
    if (status != PGPU_NO_DEVICE)
        return status;
    return error_explain(status, "the runtime sees no AMD GPU" OS_CHOOSE(
                                     " (it needs the amdgpu driver, and access to /dev/kfd)", ""));
}

/* AMD's driver for Windows installs the runtimes of both 6 and 7, and the SDK has one hiprtc. */
static bool prefers_runtime_6(const char *runtime_7)
{
    const char *names[MAX_LIBRARY_NAMES];
    const struct library_search search = hip_plan_compiler_search(&(struct connection){0}, names);
    struct text loaded = {0};
    struct text compiler = {0};
    os_library_find(runtime_7, false, &loaded);
    library_predict(&search, &compiler);
    const bool prefers = loaded.size == 0 && version_in_name(text_string(&compiler)) == 6;
    text_free(&loaded);
    text_free(&compiler);
    return prefers;
}

pgpu_status hip_load_runtime(const struct table **runtime)
{
    static struct library library = LIBRARY_INITIALIZER;
    const char *const *names =
        OS_CHOOSE(PGPU_LIST("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"),
                  PGPU_LIST("amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"));
    const bool swaps = OS_IS_WINDOWS && !library.generation && prefers_runtime_6(names[0]);
    const struct library_search search = {
        .api = &hip_api,
        .title = "the HIP runtime",
        .setting = "POLYGPU_HIP_LIBRARY",
        .names = swaps ? PGPU_LIST(names[1], names[0], names[2]) : names,
        .folders = FOLDERS,
        .remedy = REMEDY,
        .vet = hip_start,
    };
    return library_load(&library, &search, runtime);
}

static pgpu_status check_compiler(const struct table *compiler)
{
    return check_library(compiler, false);
}

/* On Windows, comgr's name has the SDK's version, or none. On Linux it has comgr's own. */
static const char *const *name_comgr(const char *compiler)
{
    static const char *const by_own[] = {"libamd_comgr.so.3", "libamd_comgr.so.2", NULL};
    static const char *const of_6[] = {"amd_comgr06*.dll", "amd_comgr.dll", NULL};
    static const char *const of_7[] = {"amd_comgr07*.dll", "amd_comgr.dll", NULL};
    if (!OS_IS_WINDOWS)
        return by_own;
    return version_in_name(compiler) == 6 ? of_6 : of_7;
}

struct library hip_compiler_library = LIBRARY_INITIALIZER;

struct library_search hip_plan_compiler_search(const struct connection *connection,
                                               const char *names[MAX_LIBRARY_NAMES])
{
    /* A real runtime only loads code from the compiler of its own major version. */
    const struct table *runtime = connection->runtime;
    int major = runtime && runtime->path && !hip_compiler_library.generation
                    ? major_version(runtime, true)
                    : 0;
    memcpy(names,
           OS_CHOOSE(PGPU_LIST("libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", NULL),
                     PGPU_LIST("hiprtc07*.dll", "hiprtc06*.dll", "hiprtc05*.dll", NULL)),
           MAX_LIBRARY_NAMES * sizeof *names);
    if (major == 6 || major == 7) {
        names[0] = names[7 - major];
        names[1] = NULL;
    }
    return (struct library_search){
        .api = &hiprtc_api,
        .title = "hiprtc",
        .setting = "POLYGPU_HIPRTC_LIBRARY",
        .names = names,
        .folders = FOLDERS,
        .name_companions = name_comgr,
        .remedy = REMEDY,
        .vet = check_compiler,
    };
}

void hip_add_own_folder(const char *compiler, struct strings *toolkit)
{
    struct text beside = {0};
    struct text folder = {0};
    os_path_folder(compiler, &beside);
    text_append(&beside, "/../include/hip/..");
    /* As an option, the system's own folder would break the order of the C++ library's. */
    if (os_path_resolve(text_string(&beside), &folder) &&
        strcmp(text_string(&folder), "/usr/include") != 0)
        strings_add(toolkit, "%s", text_string(&folder));
    toolkit->failed |= beside.failed || folder.failed;
    text_free(&beside);
    text_free(&folder);
}

void hip_add_toolkit_folders(const char *compiler, struct strings *toolkit)
{
    hip_add_own_folder(compiler, toolkit);
    if (!OS_IS_WINDOWS)
        strings_add_list(toolkit, PGPU_LIST("/usr/local/include", "/usr/include"));
}
