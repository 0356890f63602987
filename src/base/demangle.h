/* Turns the symbol of a kernel or a variable back into its name in the source. It covers the part
 * of the Itanium C++ ABI that such names use. The C++ library's own demangler is not called, since
 * loading that library can keep a vendor's compiler from loading the newer one that it needs. */
#ifndef BASE_DEMANGLE_H
#define BASE_DEMANGLE_H

#include "base/text.h"

struct demangled {
    /* "image::blur<float, 3>". A symbol that is not mangled, or not understood, is its own name. */
    struct text name;
    bool is_understood;
    bool has_parameters; /* the symbol tells every parameter's type */
    struct strings parameters;
};

/* Returns false if memory runs out. Whatever the outcome, end with demangled_free. */
bool demangle(const char *symbol, struct demangled *found);
/* Turns the name into "fill(float *, int)", if the parameters are known. */
void demangled_append_parameters(struct demangled *found);
void demangled_free(struct demangled *found);

/* Whether two C++ names are the same but for their spaces. */
bool names_are_equal(const char *left, const char *right);

#endif
