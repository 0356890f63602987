/* A launch of `add` made straight through a vendor's library, as the baseline. */
#ifndef BENCH_BARE_H
#define BENCH_BARE_H

#include <polygpu/polygpu.h>

enum {
    ELEMENTS = 32,
    BATCH = 100 /* too few to fill the driver's queue, which would time the device instead */
};

struct bare {
    const char *backend;
    const char *label;
    const char *file; /* a name that tells polygpu the language of `source` */
    const char *source;
    /* Takes the driver's file and the device's name. Each ends the process if it fails. */
    void (*open)(const char *library, const char *compiler, const char *device);
    void (*launch)(size_t times);
    void (*wait)(void);
    void (*make_current)(bool current); /* NULL where there is no current context */
};

extern const struct bare bare_cuda, bare_opencl;

/* Opens the first device, both bare and through polygpu. */
pgpu_device *bare_open_beside(const struct bare *bare);
/* These give microseconds: the host's for each launch of a batch, and to load the kernel's cubin
 * and find its function. */
double bare_time_launches(const struct bare *bare);
double bare_cuda_time_load(void);

/* Ends the process if the library or the function is absent. */
void *bare_function(const char *library, const char *name);
void bare_check(int result, const char *call);

/* Calls a function of a library, by a name that is looked up on the spot. */
#define BARE_TYPED(type, library, name) \
    (((union {                          \
         void *object;                  \
         type function;                 \
     }){bare_function(library, name)})  \
         .function)

#endif
