/* The thread's error record, and the two macros that every fallible function is written with. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <polygpu/base.h>

#include "base/text.h"

/* Records a failure and evaluates to its status. */
#define FAIL(status, ...) (error_record((status), __VA_ARGS__), (pgpu_status)(status))
#define FAIL_HOST_MEMORY() FAIL(PGPU_OUT_OF_MEMORY, "the host is out of memory")

/* Returns from the enclosing function if `expression` fails. */
#define TRY(expression)                    \
    do {                                   \
        pgpu_status tried_ = (expression); \
        if (tried_ != PGPU_OK)             \
            return tried_;                 \
    } while (0)

/* Refuses a NULL parameter by its name. */
#define REQUIRE(pointer)                                                            \
    do {                                                                            \
        if (!(pointer))                                                             \
            return FAIL(PGPU_BAD_ARGUMENT, "%s: `%s` is NULL", __func__, #pointer); \
    } while (0)

/* Refuses a NULL output parameter, and clears one that is not. */
#define REQUIRE_OUTPUT(pointer) \
    do {                        \
        REQUIRE(pointer);       \
        *(pointer) = NULL;      \
    } while (0)

enum {
    ERROR_MESSAGE_CAPACITY = 4096
};

/* Starts a new record. The arguments may point into the old one. */
void error_record(pgpu_status status, const char *format, ...) PRINTF_LIKE(2, 3);

/* How many errors this thread has recorded. */
unsigned error_count(void);

/* Add details to the current record. `call` must be a static string. */
void error_set_call(const char *call, int native_code);
void error_set_log(const char *log);

/* If `status` is a failure, prefixes the recorded message with the formatted text and ": ", and
 * sets the record's status. Returns `status`. */
pgpu_status error_explain(pgpu_status status, const char *format, ...) PRINTF_LIKE(2, 3);

/* While a thread is muted, failures are not recorded, so that clean-up keeps the first cause. Calls
 * nest. */
void error_mute(void);
void error_unmute(void);

/* A record set aside while the library tries things that are allowed to fail. */
struct saved_error {
    pgpu_error error;
    char *log;
    char message[ERROR_MESSAGE_CAPACITY];
};
void error_save(struct saved_error *saved);
/* Puts the saved record back if `status` is PGPU_OK, and drops it otherwise. Returns `status`. */
pgpu_status error_restore_unless(pgpu_status status, struct saved_error *saved);

#endif
