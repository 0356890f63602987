/* Every call into the operating system. Functions that return an int give 0 or an errno value. */
#ifndef BASE_OS_H
#define BASE_OS_H

#include <pthread.h>
#include <stdint.h>

#include "base/text.h"

typedef pthread_mutex_t os_mutex;
#define OS_MUTEX_INITIALIZER PTHREAD_MUTEX_INITIALIZER
void os_mutex_init(os_mutex *mutex);
void os_mutex_destroy(os_mutex *mutex);
bool os_try_lock(os_mutex *mutex);

static inline void os_lock(os_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

static inline void os_unlock(os_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

/* The thread takes no signals. */
typedef pthread_t os_thread;
int os_thread_start(void *(*run)(void *), void *argument, os_thread *thread);
void os_thread_join(os_thread thread);
/* That this process may use; at least 1. */
size_t os_processor_count(void);

/* Differs between threads that exist at the same time. */
uintptr_t os_thread_id(void);

/* Each thread has one slot for heap memory that is freed when the thread ends. Stores `*memory` and
 * returns what was there. If it cannot be stored, it is freed and `*memory` set to NULL. */
char *os_thread_slot_swap(char **memory);

/* A number, never 0, that changes in the child of a fork. */
unsigned os_process_generation(void);
#ifndef __cplusplus
/* The same number, for whoever has once called that. */
extern _Atomic(unsigned) os_generation;
#endif
long os_process_id(void);

/* Zeros that cost nothing until they are touched, however the C library is set up; or NULL. */
void *os_pages_allocate(size_t size);
void os_pages_free(void *pages, size_t size);

/* For names that must differ from those of every other process. */
uint64_t os_random(void);

double os_seconds(void);
void os_sleep(double seconds);

/* NULL if unset or empty, or if the process runs with raised privileges. */
const char *os_setting(const char *name);
/* Such as "Linux 6.1.0 x86_64". */
const char *os_system(void);

typedef void os_function(void);
/* On failure, returns NULL and appends the reason. */
void *os_library_open(const char *path, struct text *reason);
/* The library whose function of that name the program itself would call, or NULL. */
void *os_library_open_provider(const char *function);
/* Appends the file that the system would open for a plain name, leaving LD_LIBRARY_PATH aside: one
 * that is loaded already, or with `listed` one that it has on its list. Loads nothing. */
void os_library_find(const char *name, bool listed, struct text *path);
void os_library_close(void *library);
os_function *os_library_function(void *library, const char *name);
/* Appends the file that the library was loaded from, with links resolved. */
void os_library_path(void *library, struct text *path);
/* The same for the library that this function is linked into. */
void os_library_own_path(struct text *path);

bool os_path_exists(const char *path);
/* Appends the folder part of `path`: "." if it has none. */
void os_path_folder(const char *path, struct text *folder);
/* Appends the absolute path with links resolved, or returns false if there is no such file. */
bool os_path_resolve(const char *path, struct text *resolved);
/* Adds the paths in `folder` that match a shell pattern, last in sort order first. */
void os_path_match(const char *folder, const char *pattern, struct strings *paths);

int os_link_create(const char *path, const char *target);
/* Whether a path needs no quoting in a compiler's option string. */
bool os_path_is_plain(const char *path);

/* os_file.c */

struct os_bytes {
    const void *data;
    size_t size;
};

/* Gives EFBIG past `limit` bytes. */
int os_file_read(const char *path, size_t limit, struct text *contents);
/* The size past which this process may not make a file, as `ulimit -f` sets it. */
uint64_t os_file_size_limit(void);
/* Adds all the parts to an open file. Past the limit above, it writes nothing and gives EFBIG. */
int os_file_write(int file, const struct os_bytes *parts, size_t count);
/* Makes a new file, and the folders above it. */
int os_file_create(const char *path, const void *contents, size_t size);
/* Opens a file to write from its start. A stream such as /dev/stdout is continued instead. */
int os_file_open_output(const char *path, int *file);

enum os_file_owner {
    /* A link is followed, a stream is written through, permissions are kept, and the contents are
     * on the disk before the file has its name. */
    OS_FILE_OF_USER,
    /* Whatever has the name gives way to a file that only this user can read. */
    OS_FILE_OF_CACHE
};
/* Replaces a file with the parts, whole or not at all. A signal leaves no temporary file. */
int os_file_replace(const char *path, const struct os_bytes *parts, size_t count,
                    enum os_file_owner owner);
/* Why replacing a user's file would fail, as far as can be told beforehand; or 0. */
int os_file_check_output(const char *path);
/* Whether writing to `output` would change the file `other`, which need not exist yet. */
bool os_file_would_replace(const char *output, const char *other);

/* os_folder.c */

struct os_file_facts {
    uint64_t size;
    double age;        /* in seconds */
    uint64_t stamp[3]; /* changes when the file does */
    bool is_folder;
    bool is_pipe;
    bool is_private; /* it is the user's, and nobody else can write to it */
};

int os_file_inspect(const char *path, struct os_file_facts *facts);
/* Refuses a file that is not private, and a link. `contents` must be empty. */
int os_file_read_private(const char *path, size_t limit, struct text *contents,
                         struct os_file_facts *facts);
void os_file_touch(const char *path);
int os_file_remove(const char *path);
/* Makes a private folder, and those above it. Gives EEXIST if the name is taken. */
int os_folder_create(const char *path);
/* Why a folder could neither be written to nor made; or 0. Changes nothing. */
int os_folder_check_writable(const char *path);
/* Removes a folder and what is in it, without following links. */
void os_folder_remove(const char *path);
typedef void os_file_visitor(void *user, const char *name, const struct os_file_facts *facts);
int os_folder_list(const char *path, os_file_visitor *visit, void *user);

/* os_process.c */

typedef int os_process;

enum os_process_role {
    OS_PROCESS_TOOL,    /* runs in the C locale, and without the libraries that LD_PRELOAD names */
    OS_PROCESS_JANITOR, /* a tool that signals to this process's group do not reach */
    OS_PROCESS_TWIN     /* this program again, with all of its environment */
};

/* Runs `arguments[0]`, from the search path. `files` become its descriptors from 1 on, where they
 * are not -1. */
int os_process_start(const char *const *arguments, const int *files, size_t file_count,
                     enum os_process_role role, os_process *process);
/* Gives the exit status, the negated number of a signal, or 0 if the program has reaped it. */
int os_process_wait(os_process process);
void os_process_kill(os_process process);

/* A file with no name that reads as zeros, for mapping into several processes. Its size is at most
 * os_file_size_limit. */
int os_memory_file_create(uint64_t size, int *file);
/* NULL on failure. */
void *os_memory_file_map(int file, uint64_t offset, size_t size);
/* Unmaps the part, and gives its memory back. */
void os_memory_file_discard(int file, void *mapped, uint64_t offset, size_t size);
/* Appends all that has been written to the file. */
void os_memory_file_read(int file, struct text *contents);

/* A pair of connected ends. The others return false once the other end has gone. */
int os_channel_create(int ends[2]);
bool os_channel_write(int end, const void *bytes, size_t size);
bool os_channel_read(int end, void *bytes, size_t size);
/* Whether a read would not block. Waits for ever if `seconds` is negative. */
bool os_channel_wait(int end, double seconds);
void os_close(int file);

#endif
