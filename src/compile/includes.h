/* The header files that a source reaches. Conditions are not evaluated, so this may find more than
 * the compiler reads.
 *
 * Each file also gets an alias, and a frozen text in which its includes name such aliases. Given to
 * a compiler as headers in memory, the frozen texts mean just what the files did, wherever each of
 * them lay among the folders. */
#ifndef COMPILE_INCLUDES_H
#define COMPILE_INCLUDES_H

#include "base/encoding.h"
#include "base/map.h"

enum {
    LARGEST_HEADER = 64 << 20
};

#define NO_FILE SIZE_MAX
#define ALIAS_FOLDER "pgpu_files/"

struct included_file {
    struct text shown; /* its folder as that was given, and its name as a directive spells it */
    struct text path;  /* with the links among its folders resolved */
    struct text text;  /* in its plain form; an #error for a file that is not text */
    enum source_form form;
    struct text alias, frozen;
};

/* One name by which a file was found. */
struct included_name {
    char *name;
    size_t file;
    bool is_beside; /* the file that includes it, where every compiler looks first */
};

/* Start from a zeroed struct, with its first three fields set as needed. */
struct includes {
    bool every;           /* take each file that any mention could mean, and freeze nothing */
    struct map in_memory; /* the names of headers that go before any file */
    size_t first_alias;

    struct included_file *files;
    size_t file_count;
    struct included_name *names;
    size_t name_count;
    bool incomplete; /* some file could not be read as text */
    bool contested;  /* a header in memory has the name of a file beside the one that includes it */
    int error;       /* ENOMEM, or EFBIG for the file in `culprit`; either ends the search */
    struct text culprit;

    size_t scanned;               /* how many of the files have been */
    struct map by_path, searches; /* of files, and of each place and name that has been tried */
};

/* Adds what `text` includes from `folders`, and what those files include from beside themselves and
 * from there. A name that is in none of them is passed over. Appends the frozen form of `text`,
 * unless `frozen` is NULL. Returns false if that ends in an error. */
bool includes_gather(struct includes *found, const char *text, const struct strings *folders,
                     struct text *frozen);
/* The same for a name that the file `from` (or NO_FILE) might include. Gives the index of its file;
 * NO_FILE if there is none, or if that is too large or not text. */
size_t includes_guess(struct includes *found, size_t from, const char *name,
                      const struct strings *folders);
void includes_free(struct includes *found);

/* Whether a header in memory just stands for a file, by including that file's alias. */
static inline bool includes_only_forwards(const char *text)
{
    return string_starts_with(text, "#include <" ALIAS_FOLDER) &&
           !text[strcspn(text, "\n") + (strchr(text, '\n') != NULL)];
}

#endif
