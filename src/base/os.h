/* Every call into the operating system: threads, clocks, libraries, files and processes.
 * Functions that return an int give 0 or an errno value. Names and paths are UTF-8. The folders
 * posix and windows each have all of this. */
#ifndef BASE_OS_H
#define BASE_OS_H

#include <stdint.h>

#include "base/text.h"

/* For names that differ between the systems, such as a vendor's for its library. */
#ifdef _WIN32
#define OS_CHOOSE(on_linux, on_windows) on_windows
#else
#define OS_CHOOSE(on_linux, on_windows) on_linux
#endif
#define OS_IS_WINDOWS OS_CHOOSE(false, true)
#define OS_PROGRAM_SUFFIX OS_CHOOSE("", ".exe")
/* Between the folders of a setting such as PATH. */
#define OS_LIST_SEPARATOR OS_CHOOSE(":", ";")

typedef struct {
    uint64_t room[6];
} os_mutex, os_condition;
/* clang-format off */
#define OS_MUTEX_INITIALIZER {{0}}
/* clang-format on */
void os_mutex_init(os_mutex *mutex);
void os_mutex_destroy(os_mutex *mutex);
bool os_try_lock(os_mutex *mutex);
void os_lock(os_mutex *mutex);
void os_unlock(os_mutex *mutex);

void os_condition_init(os_condition *condition);
void os_condition_destroy(os_condition *condition);
/* Releases the mutex and sleeps until a signal, or for no reason; then takes the mutex again. */
void os_condition_wait(os_condition *condition, os_mutex *mutex);
/* Wakes one waiter, if there is one. */
void os_condition_signal(os_condition *condition);

/* The new thread starts with all signals blocked. */
typedef uintptr_t os_thread;
int os_thread_start(void *(*run)(void *), void *argument, os_thread *thread);
void os_thread_join(os_thread thread);
/* Lets another thread have this processor. */
void os_yield(void);
/* The number of processors that this process may use; at least 1. */
size_t os_processor_count(void);

/* Differs between threads that exist at the same time. */
uintptr_t os_thread_id(void);

/* Each thread has one slot for heap memory that is freed when the thread ends. Stores `*memory`
 * there and returns the previous pointer. On failure, frees `*memory` and sets it to NULL. */
char *os_thread_slot_swap(char **memory);

/* A number, never 0, that changes in the child of a fork. */
unsigned os_process_generation(void);
#ifndef __cplusplus
/* The value of os_process_generation, for fast paths. 0 until that function is first called. */
extern _Atomic(unsigned) os_generation;
#endif
long os_process_id(void);

/* Maps zeroed pages that use no memory until touched, which calloc cannot promise; or NULL. */
void *os_pages_allocate(size_t size);
void os_pages_free(void *pages, size_t size);

/* Random bits, for file names that must not collide with another process's. */
uint64_t os_random(void);

double os_seconds(void);
void os_sleep(double seconds);

/* Reads an environment variable. NULL if unset or empty, or if the process has raised
 * privileges. */
const char *os_getenv(const char *name);
/* A NULL value unsets the variable. Returns false if memory runs out. */
bool os_setenv(const char *name, const char *value);
/* The operating system's name, release and machine, such as "Linux 6.1.0 x86_64". */
const char *os_system(void);

typedef void os_function(void);
/* On failure, returns NULL and appends the reason. */
void *os_library_open(const char *path, struct text *reason);
/* Opens the already loaded library that provides `function` to the program; or returns NULL. */
void *os_library_open_provider(const char *function);
/* Adds the folders that the system tries ahead of any search path: on Windows, the program's and
 * System32. */
void os_library_add_first_folders(struct strings *folders);
/* Appends the path that the dynamic linker would choose for `name`, ignoring its search path. Looks
 * in the linker's cache, which only Linux has, if `listed`, and otherwise among the loaded
 * libraries. Loads nothing. */
void os_library_find(const char *name, bool listed, struct text *path);
void os_library_close(void *library);
os_function *os_library_function(void *library, const char *name);
/* Appends the file that the library was loaded from, with links resolved. */
void os_library_path(void *library, struct text *path);
/* Appends the resolved path of the library or program that this code is linked into. */
void os_library_own_path(struct text *path);

bool os_path_exists(const char *path);
/* Whether the path means the same in every folder of the current drive. */
bool os_path_is_absolute(const char *path);
/* Whether a built-in place to search, such as /usr/local, is another system's. On Windows it would
 * mean a folder of the current drive, which any user can make. */
bool os_path_is_foreign(const char *path);
/* 2 for a path that starts as C:\ does on Windows; otherwise 0. */
size_t os_path_drive_length(const char *path);
/* The last part of `path`, which is all of it if it names no folder. */
const char *os_path_name(const char *path);
/* Appends the folder part of `path`: "." if it has none. */
void os_path_folder(const char *path, struct text *folder);
/* Appends the absolute path with links resolved, or returns false if there is no such file. */
bool os_path_resolve(const char *path, struct text *resolved);
/* Adds the paths in `folder` that match a pattern with '*' and ranges such as [0-9], last in sort
 * order first. */
void os_path_match(const char *folder, const char *pattern, struct strings *paths);

#define OS_PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./"
/* Whether a path needs no quoting in a compiler's option string. */
bool os_path_is_plain(const char *path);
/* Appends a plain path for the absolute `path`. That is `link`, which is made, where the system has
 * links. Gives EILSEQ if the file has no such name. */
int os_path_make_plain(const char *path, const char *link, struct text *plain);
/* Appends a folder with a plain path, which is TMPDIR if that can be used. */
void os_temporary_folder(struct text *folder);
/* Appends the user's folder for caches, if there is one. */
void os_cache_folder(struct text *folder);

/* Files */

struct os_bytes {
    const void *data;
    size_t size;
};

/* Gives EFBIG past `limit` bytes. */
int os_file_read(const char *path, size_t limit, struct text *contents);
/* The size past which this process may not make a file, as `ulimit -f` sets it. */
uint64_t os_file_size_limit(void);
/* Appends all the parts to an open file. Writes nothing and gives EFBIG if the file would exceed
 * os_file_size_limit. */
int os_file_write(int file, const struct os_bytes *parts, size_t count);
/* Makes a new file, and the folders above it. */
int os_file_create(const char *path, const void *contents, size_t size);
int os_file_open_input(const char *path, int *file);
/* Returns false if it is no regular file. */
bool os_file_size(int file, uint64_t *size);
enum {
    OS_OPEN_PATH_CAPACITY = 32
};
/* Writes a path by which this process can open that file again, even once it has been removed. On
 * Windows there is none, and the path is empty. */
void os_file_name_open(int file, char path[OS_OPEN_PATH_CAPACITY]);
/* Opens a file to write from its start. A stream such as /dev/stdout is continued instead. */
int os_file_open_output(const char *path, int *file);

enum os_file_owner {
    /* A link is followed, a stream is written through, permissions are kept, and the contents are
     * on the disk before the file has its name. */
    OS_FILE_OF_USER,
    /* Anything at the path, even a link, is replaced by a file that only this user can read. */
    OS_FILE_OF_CACHE
};
/* Replaces a file with the parts, whole or not at all. A signal leaves no temporary file. */
int os_file_replace(const char *path, const struct os_bytes *parts, size_t count,
                    enum os_file_owner owner);
/* The errno value that os_file_replace would probably give for a user's file; or 0. */
int os_file_check_output(const char *path);
/* Whether writing to `output` would change the file `other`, which need not exist yet. */
bool os_file_would_replace(const char *output, const char *other);

/* A file that several processes add to in turn */

/* The lock lasts until both are closed. */
struct os_locked_file {
    int file, lock;
    bool is_locked; /* false on a file system that has no locks */
};

/* Opens a regular file to read and write, creating it if need be, and waits for a lock on it. Gives
 * ESPIPE for any other kind of file. */
int os_file_open_locked(const char *path, struct os_locked_file *locked);
bool os_file_starts_with(int file, struct os_bytes start);
/* Reads the last `size` bytes of an open file. Gives ENODATA if it has fewer. */
int os_file_read_end(int file, void *bytes, size_t size);
/* Replaces `old_end`, with which the file ends, and puts it back on failure. */
int os_file_replace_end(int file, struct os_bytes old_end, struct os_bytes new_end, bool syncs);

/* Folders */

struct os_file_facts {
    uint64_t size;
    double age;        /* in seconds */
    uint64_t stamp[3]; /* changes when the file does */
    bool is_folder;
    bool is_pipe;
    bool is_private; /* owned by this user, and writable by nobody else */
};

/* Tells whether a file called `name` is in any of the folders from the index `first` on. */
int os_file_find_in(const struct strings *folders, size_t first, const char *name, bool *found);
int os_file_inspect(const char *path, struct os_file_facts *facts);
/* Reads a file, refusing a symbolic link or a file that is not private. `contents` must be
 * empty. */
int os_file_read_private(const char *path, size_t limit, struct text *contents,
                         struct os_file_facts *facts);
void os_file_touch(const char *path);
int os_file_remove(const char *path);
/* Makes a private folder, and those above it. Gives EEXIST if the name is taken. */
int os_folder_create(const char *path);
/* Gives 0 if the folder is writable or could be created, or else an errno value. Changes
 * nothing. */
int os_folder_check_writable(const char *path);
/* Removes a folder and what is in it, without following links. */
void os_folder_remove(const char *path);
typedef void os_file_visitor(void *user, const char *name, const struct os_file_facts *facts);
int os_folder_list(const char *path, os_file_visitor *visit, void *user);

/* Processes */

typedef intptr_t os_process;

enum os_process_role {
    OS_PROCESS_TOOL,    /* runs in the C locale, and without the libraries that LD_PRELOAD names */
    OS_PROCESS_JANITOR, /* a tool in its own session, so signals to our group miss it */
    OS_PROCESS_SELF     /* this program again, with all of its environment */
};

/* Runs `arguments[0]`, found through PATH. `files[i]` becomes the child's descriptor i + 1; an
 * entry of -1 leaves that descriptor inherited. */
int os_process_start(const char *const *arguments, const int *files, size_t file_count,
                     enum os_process_role role, os_process *process);
/* Gives the exit status, or a negative number for a crash, which on Linux is the signal's. Gives 0
 * if the application has already reaped the child. */
int os_process_wait(os_process process);
void os_process_kill(os_process process);
void os_append_crash(int status, struct text *text);

/* Sees to it that a folder goes however this process ends. */
struct os_janitor {
    os_process process;
    int file;
};
int os_scratch_create(const char *path, struct os_janitor *janitor);
void os_scratch_remove(const char *path, struct os_janitor *janitor);

/* Starts the command. From then on a signal that ends it leaves no temporary file. Gives main's
 * arguments as UTF-8, or NULL if memory runs out. */
char **os_command_start(int *count, char **arguments);
/* Makes Ctrl-C, and the other signals that end a process, only set os_was_interrupted. */
void os_signals_only_interrupt(void);
bool os_was_interrupted(void);
/* Leaves signals, and the standard output, to the process that started this one. */
void os_worker_start(void);
/* Ends the process with no clean-up, since a driver would wait for a kernel that has hung. */
__attribute__((noreturn)) void os_exit_at_once(int status);
bool os_errors_go_to_terminal(void);
/* Sends the standard output where errors go. Returns what restores it, or -1. */
int os_output_divert(void);
void os_output_restore(int saved);

/* Creates an anonymous, zero-filled file for mapping into several processes. `size` must not exceed
 * os_file_size_limit. */
int os_memory_file_create(uint64_t size, int *file);
/* The next three are for the simulator, and only Linux has them. NULL on failure. */
void *os_memory_file_map(int file, uint64_t offset, size_t size);
/* Moves such a mapping to `address`. Gives NULL, and changes nothing, if that is taken. */
void *os_memory_file_move(void *mapped, size_t size, uintptr_t address);
/* Unmaps a range of the file, and returns its memory to the system. */
void os_memory_file_discard(int file, void *mapped, uint64_t offset, size_t size);
/* Zeroes mapped pages of the file by returning their memory. Returns false, and changes nothing,
 * for any other memory or a range that does not start at a page. */
bool os_memory_file_clear(void *mapped, size_t size);
/* Appends all that has been written to the file. */
void os_memory_file_read(int file, struct text *contents);

/* A channel has two ends, and carries bytes both ways. Reads and writes return false once the peer
 * closes. */
int os_channel_create(int ends[2]);
bool os_channel_write(int end, const void *bytes, size_t size);
bool os_channel_read(int end, void *bytes, size_t size);
/* Whether a read would not block. Waits for ever if `seconds` is negative. */
bool os_channel_wait(int end, double seconds);
/* Waits until a read would not block at one of the ends, or a signal comes, and tells which are so.
 * An end of -1 is passed over. */
int os_channels_wait(const int *ends, size_t count, double seconds, bool *are_ready);
/* Blocks until the peer closes, and reads nothing. */
void os_channel_await_end(int end);
void os_close(int file);

#endif
