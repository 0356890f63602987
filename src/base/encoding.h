/* Turning bytes into UTF-8 text. Functions that return an int give 0 or an errno value. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/text.h"

/* Appends bytes in the named encoding as UTF-8. What is not valid there becomes U+FFFD. */
int encoding_convert(const char *encoding, size_t unit_size, const char *bytes, size_t size,
                     struct text *text);

/* How a source file was saved. Each form is taken by fewer compilers than the one before. */
enum source_form {
    SOURCE_PLAIN,
    SOURCE_MARKED, /* with a UTF-8 byte-order mark, or a carriage return alone to end a line */
    SOURCE_FOREIGN /* as UTF-16 */
};

/* Turns the bytes of a source file into its plain form, and tells which form they had. */
int encoding_make_plain(struct text *source, enum source_form *form);

#endif
