/* Memory, clocks, the environment and shared libraries. */
#include "base/os.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

void *os_pages_allocate(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void os_pages_free(void *pages, size_t size)
{
    munmap(pages, size);
}

long os_process_id(void)
{
    return getpid();
}

uint64_t os_random(void)
{
    uint64_t bits = 0;
    if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) != sizeof bits)
        bits = (uint64_t)(os_seconds() * 1e9) ^ (uint64_t)getpid() << 40;
    return bits;
}

double os_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void os_sleep(double seconds)
{
    struct timespec span = {.tv_sec = (time_t)seconds};
    span.tv_nsec = (long)((seconds - (double)span.tv_sec) * 1e9);
    nanosleep(&span, NULL);
}

const char *os_getenv(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

bool os_setenv(const char *name, const char *value)
{
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

static char system_name[sizeof(struct utsname)];

static void name_system(void)
{
    struct utsname system;
    if (uname(&system) == 0)
        (void)snprintf(system_name, sizeof system_name, "%s %s %s", system.sysname, system.release,
                       system.machine);
}

const char *os_system(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, name_system);
    return system_name;
}

void *os_library_open(const char *path, struct text *reason)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        text_append(reason, "%s", dlerror());
    return library;
}

void *os_library_open_provider(const char *function)
{
    Dl_info found;
    const void *address = dlsym(RTLD_DEFAULT, function);
    return address && dladdr(address, &found) ? dlopen(found.dli_fname, RTLD_NOW | RTLD_NOLOAD)
                                              : NULL;
}

void os_library_add_first_folders(struct strings *folders)
{
    (void)folders;
}

void os_library_find(const char *name, bool listed, struct text *path)
{
    void *loaded = listed ? NULL : dlopen(name, RTLD_NOW | RTLD_NOLOAD);
    if (loaded) {
        os_library_path(loaded, path);
        dlclose(loaded);
    }
    struct text list = {0};
    if (listed)
        os_file_read("/etc/ld.so.cache", 64 << 20, &list);
    /* ld.so.cache is binary, but holds each library's path as a NUL-terminated string. */
    const size_t length = strlen(name);
    for (const char *at = list.data; at && at < list.data + list.size && path->size == 0;
         at += strlen(at) + 1) {
        const char *file = at + strlen(at) - (strlen(at) > length ? length : 0);
        if (*at == '/' && strcmp(file, name) == 0 && file[-1] == '/')
            os_path_resolve(at, path);
    }
    text_free(&list);
}

void os_library_close(void *library)
{
    dlclose(library);
}

os_function *os_library_function(void *library, const char *name)
{
    union {
        void *object;
        os_function *function;
    } symbol = {.object = dlsym(library, name)};
    return symbol.function;
}

void os_library_path(void *library, struct text *path)
{
    struct link_map *map = NULL;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && !os_path_resolve(map->l_name, path))
        text_append(path, "%s", map->l_name);
}

void os_library_own_path(struct text *path)
{
    Dl_info found;
    if (dladdr(system_name, &found) && !os_path_resolve(found.dli_fname, path))
        text_append(path, "%s", found.dli_fname);
}
