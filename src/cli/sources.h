/* A command's source and its headers, which are read once, however often they are compiled; or the
 * bundle or compiled code that stands for them. */
#ifndef CLI_SOURCES_H
#define CLI_SOURCES_H

#include "cli.h"
#include "compile/snapshot.h"

/* A struct sources points into itself, so it cannot be copied. End with sources_free, even after a
 * failure. */
struct sources {
    pgpu_compile_options options; /* the caller replaces the defines */
    const char *kernels[2];
    struct strings constants;
    struct words constant_list;
    pgpu_source *linked;

    struct text compiled; /* the file, if it is no source */
    pgpu_bundle *bundle;  /* if that file is one */

    struct snapshot snapshot;       /* in the process that read the files */
    struct os_file_facts *unfrozen; /* each header's state, if the compiler rereads them */

    struct text received; /* in a worker: the message that `options` points into */
    pgpu_header *headers;
    struct words folders;
};

outcome sources_read(const struct options *options, struct sources *sources);
/* Refuses an output that is the source or one of its headers, or that cannot be written. */
outcome sources_check_output(const struct sources *sources, const char *path);
/* Makes later compiles use the headers as first read. Where that is impossible,
 * sources_check_unchanged fails once a header has changed on disk. */
void sources_freeze(struct sources *sources);
outcome sources_check_unchanged(const struct sources *sources);
bool sources_send(const struct sources *sources, int channel);
bool sources_receive(const struct options *options, int channel, struct sources *sources);
void sources_free(struct sources *sources);

/* program.c */

/* Reads a file whose name is no source's as a bundle or as compiled code. */
outcome compiled_read(const struct options *options, struct sources *sources);
/* Opens the bundle if `sources->compiled` is one. */
outcome compiled_open(struct sources *sources);
/* Opens a device that can run the file. */
outcome program_open_device(const struct options *options, const struct sources *sources,
                            pgpu_device **device);
/* Compiles or loads the file, prints the log, and gives the kernel that the command names. */
outcome program_make_kernel(const struct sources *sources, pgpu_device *device,
                            const char *const *defines, pgpu_kernel **kernel);
/* Refuses a define for compiled code that nothing has used. `used` may be NULL. */
outcome compiled_check_defines(const struct options *options, const bool *used);

#endif
