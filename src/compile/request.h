/* What goes into a compile, as a backend gets it. */
#ifndef COMPILE_REQUEST_H
#define COMPILE_REQUEST_H

#include "compile/snapshot.h"

/* The user's options, checked, with the source chosen and read. No list is NULL. */
struct compile_request {
    pgpu_language language;
    const char *name; /* the source's, as errors should show it */
    struct text source;
    /* Headers that go ahead of the source, in order. The user's defines come last, as #define
     * lines, so that a name such as T cannot break the library's headers or the compiler's own. */
    pgpu_header preludes[5];
    size_t prelude_count;
    struct text definitions;
    const char *const *kernels; /* empty if they are to be found */
    /* If this is set, the backend adds the symbol of each kernel that the compiler made. */
    struct strings *symbols;
    const char *const *constants;
    const char *const *defines;
    const char *const *options;
    struct strings folders;
    pgpu_header *headers;
    size_t header_count;
    /* The files that the compiler is to find through `folders`; NULL if they are among `headers`.
     */
    const struct includes *files;
    struct snapshot snapshot; /* which the headers point into */
    bool fast_math;
};

#endif
