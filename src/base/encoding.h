/* Turning bytes into UTF-8 text. Functions that return an int give 0 or an errno value. */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include "base/text.h"

/* Converts `bytes` from "UTF-8", or from "UTF-16" with a byte-order mark, and appends them as
 * UTF-8. Each invalid code unit, of `unit_size` bytes, becomes U+FFFD. */
int encoding_convert(const char *encoding, size_t unit_size, const char *bytes, size_t size,
                     struct text *text);

/* How a source file was saved. Fewer compilers accept each form than the one before. */
enum source_form {
    SOURCE_PLAIN,
    SOURCE_MARKED, /* with a UTF-8 byte-order mark, or a carriage return alone to end a line */
    SOURCE_FOREIGN /* as UTF-16 */
};

/* Converts a source file in place to SOURCE_PLAIN, and reports the form that it had. */
int encoding_make_plain(struct text *source, enum source_form *form);

#endif
