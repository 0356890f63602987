/* What a source's text says about other files, as far as that can be told with no preprocessor.
 * Conditions are not evaluated. Each function takes time in proportion to the text. */
#ifndef COMPILE_DIRECTIVES_H
#define COMPILE_DIRECTIVES_H

#include "base/text.h"

/* One use of the word "include" with a name in quotes or brackets after it. */
struct mention {
    const char *word;
    const char *name; /* just past the quote or bracket */
    size_t length;    /* of the name */
    bool is_quoted;
    bool is_next;      /* include_next */
    bool is_directive; /* #include or __has_include; not a word in a string or after // */
};

/* Finds the first mention from `*rest` on, and moves `*rest` past its word. */
bool directives_next_mention(const char *text, const char **rest, struct mention *mention);
/* Adds each word that looks like a file's name, among the macros that the text defines and the
 * includes that go by one. Without `only_directives`, every line counts. */
void directives_list_file_names(const char *text, bool only_directives, struct strings *names);

/* A quick look, which may say yes wrongly. */
bool directives_may_include(const char *text);
/* Whether every include spells its file's name out, so that none goes by a macro. */
bool directives_name_their_files(const char *text);
/* The same, and the text reads no file in any other way and means the same at any time. */
bool directives_are_plain(const char *text);
/* Whether a compiler option may make it read something. */
bool directives_option_reads_files(const char *option);

#endif
