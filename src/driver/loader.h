/* Finding a vendor's library and turning it into a table. */
#ifndef DRIVER_LOADER_H
#define DRIVER_LOADER_H

#include "driver/tracer.h"

struct library_search {
    const struct api *api;
    const char *title;          /* "the CUDA driver" */
    const char *setting;        /* names the one file to open, if set */
    const char *const *names;   /* file names, best first, ending with NULL */
    const char *const *folders; /* beyond the system's; "$NAME/..." starts at a setting's value */
    const char *remedy;
    /* Files that the library itself opens, best first. One that lies beside it is loaded too, and
     * searched for functions that the library lacks. May be NULL. */
    const char *const *companions;
    /* Tries a library out. PGPU_NO_DRIVER sends the search on to the next candidate. Any other
     * failure, such as having no device, leaves the library chosen. */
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

/* Loads nothing. Appends the file that is loaded, or else the first that would be tried, and what
 * tells it from any other. Returns false if there is none, or if it is a drop-in mock. */
bool library_identify(struct library *library, const struct library_search *search,
                      struct text *file, struct text *identity);
bool loader_is_drop_in(const char *path);

/* Fails with PGPU_NO_DRIVER, naming the first required function that the table lacks. */
pgpu_status table_require_symbols(const struct table *table);

#endif
