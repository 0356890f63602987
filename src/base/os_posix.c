/* The POSIX implementation of threads, clocks, shared libraries and paths. */
#include "base/os.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

void os_mutex_init(os_mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void os_mutex_destroy(os_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

bool os_try_lock(os_mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

void os_condition_init(os_condition *condition)
{
    pthread_cond_init(condition, NULL);
}

void os_condition_destroy(os_condition *condition)
{
    pthread_cond_destroy(condition);
}

void os_condition_wait(os_condition *condition, os_mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void os_condition_signal(os_condition *condition)
{
    pthread_cond_signal(condition);
}

int os_thread_start(void *(*run)(void *), void *argument, os_thread *thread)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

void os_thread_join(os_thread thread)
{
    pthread_join(thread, NULL);
}

void os_yield(void)
{
    sched_yield();
}

size_t os_processor_count(void)
{
    cpu_set_t allowed;
    const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

uintptr_t os_thread_id(void)
{
    return (uintptr_t)pthread_self();
}

static pthread_once_t process_once = PTHREAD_ONCE_INIT;
static pthread_key_t slot_key;
static bool has_slot_key;
_Atomic(unsigned) os_generation;

static void count_fork(void)
{
    os_generation++;
}

static void set_up_process(void)
{
    has_slot_key = pthread_key_create(&slot_key, free) == 0;
    pthread_atfork(NULL, NULL, count_fork);
    os_generation = 1;
}

char *os_thread_slot_swap(char **memory)
{
    pthread_once(&process_once, set_up_process);
    char *before = has_slot_key ? pthread_getspecific(slot_key) : NULL;
    if (!has_slot_key || pthread_setspecific(slot_key, *memory) != 0) {
        free(*memory);
        *memory = NULL;
    }
    return before;
}

unsigned os_process_generation(void)
{
    if (os_generation == 0)
        pthread_once(&process_once, set_up_process);
    return os_generation;
}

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

bool os_default_env(const char *name, const char *value)
{
    return setenv(name, value, 0) == 0;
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

bool os_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void os_path_folder(const char *path, struct text *folder)
{
    const char *slash = strrchr(path, '/');
    if (slash)
        text_append_bytes(folder, path, slash == path ? 1 : (size_t)(slash - path));
    else
        text_append(folder, ".");
}

bool os_path_resolve(const char *path, struct text *resolved)
{
    char buffer[PATH_MAX];
    if (!realpath(path, buffer))
        return false;
    text_append(resolved, "%s", buffer);
    return true;
}

void os_path_match(const char *folder, const char *pattern, struct strings *paths)
{
    struct text whole = {0};
    for (; *folder; folder++)
        text_append(&whole, "%s%c", strchr("*?[\\", *folder) ? "\\" : "", *folder);
    text_append(&whole, "/%s", pattern);
    glob_t found = {0};
    if (!whole.failed && glob(text_string(&whole), 0, NULL, &found) == 0)
        for (size_t i = found.gl_pathc; i-- > 0;)
            strings_add(paths, "%s", found.gl_pathv[i]);
    paths->failed |= whole.failed;
    globfree(&found);
    text_free(&whole);
}

int os_link_create(const char *path, const char *target)
{
    return symlink(target, path) == 0 ? 0 : errno;
}

bool os_path_is_plain(const char *path)
{
    return !path[strspn(path,
                        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./")];
}
