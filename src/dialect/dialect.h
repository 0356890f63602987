/* CUDA and HIP as plain C++, for the simulator's g++ and for the clang that makes SPIR-V. The
 * headers in language/ and library/ stand for what the vendors' compilers and toolkits have. */
#ifndef DIALECT_DIALECT_H
#define DIALECT_DIALECT_H

#include "base/text.h"

/* Where a compile finds the headers: by their own names, and by the vendors'. */
#define DYNAMIC_SHARED_SYMBOL "pgpu_shared_address"
#define DIALECT_FOLDER "polygpu/dialect"
#define VENDOR_FOLDER "polygpu/vendor"

/* headers.c */

/* Adds the name and then the text of each header that a compile can include. `given` has `count`
 * names and texts, in the same form. */
void dialect_list_headers(bool is_cuda, char *const *given, size_t count, struct strings *files);
uint64_t dialect_hash(void);
/* Rewrites the error for a missing header, if that is one of a vendor's libraries. */
void dialect_explain_absence(struct text *log);

/* options.c */

/* Translates an NVRTC or hiprtc option. Returns false for an unknown one. */
bool dialect_translate_option(const char *option, struct strings *options);

/* rewrite.c */

enum {
    REWRITE_HOST_CODE = 1,
    REWRITE_DYNAMIC_SHARED = 2
};

/* Appends preprocessed text as plain C++, with every line in its place. */
void dialect_rewrite(const char *preprocessed, unsigned flags, struct text *output);

#endif
