/* The handle types, the status codes and the per-thread error record that every other header uses.
 *
 *     pgpu_device *device;
 *     if (pgpu_device_open("cuda", NULL, &device) != PGPU_OK)
 *         fprintf(stderr, "%s\n", pgpu_last_error()->message);
 */
#ifndef POLYGPU_BASE_H
#define POLYGPU_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PGPU_API __attribute__((visibility("default")))
#else
#define PGPU_API
#endif
#if defined(__GNUC__) || defined(__clang__)
#define PGPU_MUST_USE __attribute__((warn_unused_result))
#else
#define PGPU_MUST_USE
#endif

/* PGPU_SIZED makes an options struct with its struct_size filled in. Each struct has a macro of
 * its own on top, such as PGPU_LAUNCH_OPTIONS(.size = {1000}, .block = {256}). */
#ifdef __cplusplus
#define PGPU_BEGIN extern "C" {
#define PGPU_END }
extern "C++" {
template <class Options> inline Options pgpu_sized(Options options)
{
    options.struct_size = sizeof options;
    return options;
}
}
#define PGPU_SIZED(type, ...) pgpu_sized(type{__VA_ARGS__})
#else
#define PGPU_BEGIN
#define PGPU_END
#define PGPU_SIZED(type, ...) ((type){.struct_size = sizeof(type), __VA_ARGS__})
/* A NULL-terminated list of strings that lives until the end of the enclosing block. */
#define PGPU_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#endif

/* The version of these headers. pgpu_version returns the version of the library. */
#define PGPU_VERSION_MAJOR 1
#define PGPU_VERSION_MINOR 1
#define PGPU_VERSION_PATCH 0
#define PGPU_VERSION_AT_LEAST(major, minor) \
    (PGPU_VERSION_MAJOR > (major) ||        \
     (PGPU_VERSION_MAJOR == (major) && PGPU_VERSION_MINOR >= (minor)))

/* Stands for a figure that the backend cannot know. A figure of zero always means zero. */
#define PGPU_UNKNOWN (-1)

/* The timeout that never expires. Timeouts are in seconds, and cannot be negative. */
#define PGPU_NO_TIMEOUT 0.0

PGPU_BEGIN

/* Opaque handles, each described where it is created. A pgpu_driver comes from a mock. */
typedef struct pgpu_argument_list pgpu_argument_list;
typedef struct pgpu_buffer pgpu_buffer;
typedef struct pgpu_bundle pgpu_bundle;
typedef struct pgpu_device pgpu_device;
typedef struct pgpu_driver pgpu_driver;
typedef struct pgpu_event pgpu_event;
typedef struct pgpu_host_buffer pgpu_host_buffer;
typedef struct pgpu_kernel pgpu_kernel;
typedef struct pgpu_launch pgpu_launch;
typedef struct pgpu_program pgpu_program;
typedef struct pgpu_sequence pgpu_sequence;
typedef struct pgpu_stream pgpu_stream;
typedef struct pgpu_tensor pgpu_tensor;
typedef struct pgpu_texture pgpu_texture;

/* The result of a function that can fail. The values are fixed; new ones are only appended. */
typedef enum pgpu_status {
    PGPU_OK = 0,
    PGPU_BAD_ARGUMENT = 1,   /* the call itself is wrong: a NULL, a range, a type, a flag */
    PGPU_NO_DRIVER = 2,      /* a vendor library is absent or unusable */
    PGPU_NO_DEVICE = 3,      /* the driver works, but has no such device */
    PGPU_UNSUPPORTED = 4,    /* a valid request that this device cannot meet */
    PGPU_COMPILE_FAILED = 5, /* the compiler's output is in pgpu_error.log */
    PGPU_RESOURCE_LIMIT = 6, /* too many threads, registers, ...: a tuner skips the configuration */
    PGPU_OUT_OF_MEMORY = 7,  /* on the device or the host */
    PGPU_TIMEOUT = 8,        /* the wait gave up; the work goes on, except on a simulator */
    PGPU_DEVICE_LOST = 9,    /* a kernel faulted; the device's handles can only be released */
    PGPU_NOT_FOUND = 10,     /* no kernel, constant or texture has the given name */
    PGPU_FILE_ERROR = 11,    /* a file cannot be read or written, or is damaged */
    PGPU_FORKED = 12,        /* the driver was opened by the parent of this process */
    PGPU_DRIVER_ERROR = 13   /* any other refusal by the driver */
} pgpu_status;

/* The latest failure on a thread. No string is NULL. Later versions may append fields. */
typedef struct pgpu_error {
    pgpu_status status;
    int32_t native_code; /* what `call` returned, or 0 */
    const char *message; /* the cause, with the offending value and the limit */
    const char *call;    /* the driver call that failed, or "" */
    const char *log;     /* the compiler's whole output after a failed compile, or "" */
} pgpu_error;

/* Returns the calling thread's error record, never NULL. The library owns the record, whose
 * contents are valid until the thread's next failure. Neither a success nor a release changes the
 * record. */
PGPU_API const pgpu_error *pgpu_last_error(void);

/* Replaces the calling thread's error record, and returns `status`. This is for code on top of
 * polygpu, such as a pipeline, that reports its own failures in the same way. The strings are
 * copied, and may be NULL. */
PGPU_API pgpu_status pgpu_set_error(pgpu_status status, const char *message, const char *log);

/* Returns the name of a status as a static string, such as "resource limit". */
PGPU_API const char *pgpu_status_name(pgpu_status status);

/* Returns the library's version as a static string, such as "1.1.0". */
PGPU_API const char *pgpu_version(void);

PGPU_END

#endif
