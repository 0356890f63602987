/* Reading the declarations in PTX, each of which starts a line. A name that is returned points into
 * the text, is not terminated, and has the length that ptx_name_length gives. */
#ifndef BASE_PTX_H
#define BASE_PTX_H

#include "base/elf_file.h"

/* 90 for code whose target is sm_90; 0 if the text is not PTX. */
int ptx_target(const char *ptx);
size_t ptx_name_length(const char *name);
/* Finds a kernel, or a variable in global or constant memory. */
bool ptx_find_symbol(const char *ptx, const char *name, struct elf_symbol *symbol);
/* What follows a directive, such as ".reqntid", between a kernel's name and its body; or NULL. */
const char *ptx_find_directive(const char *name, const char *directive);
/* The name that a pointer variable is initialised to point to; or NULL. */
const char *ptx_follow_pointer(const char *ptx, const char *variable);

/* Each returns the next name of its kind, or NULL. Pass a name to go on from there. */
const char *ptx_next_kernel(const char *ptx);
const char *ptx_next_variable(const char *ptx);
/* A function or a variable that is .extern. */
const char *ptx_next_undefined(const char *ptx);

struct ptx_parameter {
    uint64_t size;
    char kind; /* 'f', 's', 'u', or 'b' for plain bits */
};
/* Reads the parameter that follows a kernel's name, or the name of an earlier parameter. */
const char *ptx_next_parameter(const char *name, struct ptx_parameter *parameter);

#endif
