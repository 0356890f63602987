/* All that a compile reads, read once: its sources, and the headers that they reach. */
#ifndef COMPILE_SNAPSHOT_H
#define COMPILE_SNAPSHOT_H

#include <polygpu/program.h>

#include "compile/includes.h"

/* A source, or one of the caller's headers in memory. */
struct snapshot_text {
    struct text plain, frozen;
    struct strings folders; /* where its includes are looked for */
};

struct snapshot {
    /* The options that were given, with the sources in memory. They still point to the caller's
     * strings. snapshot_freeze puts the header files in memory too. */
    pgpu_compile_options options;
    struct snapshot_text *texts; /* the sources, and then the caller's headers */
    size_t source_count, text_count;
    struct includes includes;
    enum source_form header_form; /* the form of header file that the fewest compilers take */
    bool has_macro_includes;      /* so the compiler may read files that are not here */
    bool options_read_files;      /* likewise */
    struct text problem;          /* why it could not be taken; empty if memory ran out */

    pgpu_source *sources;
    pgpu_header *headers;
    struct strings
        folders; /* those of the options, and then those of files that include by macro */
    size_t given_folder_count;
    const char **folder_list;
    struct strings guessed, guesses; /* names that a macro may include, and the text for each */
};

/* The first source is the main one, and the alternatives follow. */
static inline const pgpu_source *source_at(const pgpu_compile_options *options, size_t index)
{
    return index == 0 ? &options->source : &options->alternatives[index - 1];
}

/* Each source must have a path or text, and each header a name and text. Whatever the outcome, end
 * with snapshot_free. */
bool snapshot_take(const pgpu_compile_options *options, struct snapshot *snapshot);
/* Makes the options mean the same whatever becomes of the files. */
void snapshot_freeze(struct snapshot *snapshot);
/* Whether that is sure to leave a compile as it was. A macro or an option may include a file that
 * is not known, and that one a known file, which `#pragma once` would then not tell from its frozen
 * copy. */
bool snapshot_can_be_frozen(const struct snapshot *snapshot);
void snapshot_free(struct snapshot *snapshot);

#endif
