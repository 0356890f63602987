/* Finds a vendor's shared library at run time and binds its functions into a driver table. */
#ifndef DRIVER_LOADER_H
#define DRIVER_LOADER_H

#include "driver/tracer.h"

struct library_search {
    const struct api *api;
    const char *title;          /* "the CUDA driver" */
    const char *setting;        /* the environment variable that overrides the search */
    const char *const *names;   /* file names or patterns, best first, ending with NULL */
    const char *const *folders; /* extra shell patterns; "$NAME/..." expands a variable */
    const char *remedy;
    /* Gives the names of libraries that the file at `path` loads itself, best first. The first one
     * found in the same folder is loaded too, and searched for functions that the file lacks. May
     * be NULL. */
    const char *const *(*name_companions)(const char *path);
    /* Tests a candidate library. PGPU_NO_DRIVER sends the search on to the next candidate. Any
     * other failure, such as having no device, leaves the library chosen. */
    pgpu_status (*vet)(const struct table *table);
};

/* One per vendor library, in static storage. A library that was loaded stays until exit. */
struct library {
    os_mutex mutex;
    _Atomic(unsigned) generation; /* of the process that began to load it, or 0 */
    const struct table *chosen;
    struct table table;
    struct tracer tracer;
    os_function *functions[TABLE_CAPACITY];
    struct text file, identity; /* of the library that is loaded, or that is likely to be */
    bool is_mock;
};

#define LIBRARY_INITIALIZER           \
    {                                 \
        .mutex = OS_MUTEX_INITIALIZER \
    }

/* Gives the library's table, loading it on the first success. A failure is PGPU_NO_DRIVER, with
 * each place that was tried and why it failed, or PGPU_FORKED. */
pgpu_status library_load(struct library *library, const struct library_search *search,
                         const struct table **table);

/* Appends the path of the file that the search is likely to choose, if any. Loads nothing. */
void library_predict(const struct library_search *search, struct text *path);
/* Appends the path of the loaded library, or else of the one likely to be loaded, and an identity
 * that changes when the file does. Loads nothing. Returns false if there is no such file, or if it
 * is a drop-in mock. */
bool library_identify(struct library *library, const struct library_search *search,
                      struct text *file, struct text *identity);
bool loader_is_drop_in(const char *path);

/* Fails with PGPU_NO_DRIVER, naming the first required function that the table lacks. */
pgpu_status table_require_symbols(const struct table *table);

#endif
