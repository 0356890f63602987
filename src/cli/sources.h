/* A command's source and its headers, which are read once, however often they are compiled. */
#ifndef CLI_SOURCES_H
#define CLI_SOURCES_H

#include "cli.h"
#include "compile/snapshot.h"

/* It points into itself, so it cannot be copied. Whatever the outcome, end with sources_free. */
struct sources {
    pgpu_compile_options options; /* but for the defines */
    const char *kernels[2];
    struct strings constants;
    struct words constant_list;

    struct snapshot snapshot;       /* where the files were read */
    struct os_file_facts *unfrozen; /* of each header, if the compiler must read those itself */

    struct text received; /* in a worker */
    pgpu_header *headers;
    struct words folders;
};

outcome sources_read(const struct options *options, struct sources *sources);
/* Refuses an output that is one of these files, or that cannot be written. */
outcome sources_check_output(const struct sources *sources, const char *path);
/* For more than one compile: keeps each from reading the headers again. Where that cannot be done,
 * sources_check_unchanged fails once one of them has been saved. */
void sources_freeze(struct sources *sources);
outcome sources_check_unchanged(const struct sources *sources);
bool sources_send(const struct sources *sources, int channel);
bool sources_receive(const struct options *options, int channel, struct sources *sources);
void sources_free(struct sources *sources);

#endif
