/* The header files that a source reaches. Conditions are not evaluated, so this may find more than
 * the compiler reads; an #include of a macro is not followed. */
#ifndef BASE_INCLUDES_H
#define BASE_INCLUDES_H

#include "base/text.h"

/* One entry in each list for each name and file. */
struct includes {
    struct strings names;                 /* as a directive spells it */
    struct strings paths;                 /* with the links among their folders resolved */
    struct strings texts;                 /* up to any zero byte */
    struct strings folders, real_folders; /* each that has been resolved, and its real path */
    bool every;                           /* look on in the other folders after finding a file */
    bool incomplete;                      /* some file could not be read, or has a zero byte */
};

/* Adds what `source` includes, and what those include, looking beside the file that includes and
 * then in `folders`. A name that is in none of them is passed over. Returns false if memory ran
 * out. */
bool includes_gather(const char *source, const struct strings *folders, struct includes *found);
void includes_free(struct includes *found);

/* A quick look, which may say yes wrongly. */
bool includes_may_be_in(const char *text);
/* Whether includes_gather finds all that the text brings in, and it means the same at any time. */
bool includes_are_plain(const char *text);
/* The part of that which says that no include goes by a macro. */
bool includes_are_named(const char *text);

#endif
