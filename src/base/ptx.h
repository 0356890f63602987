/* Reading the declarations in PTX as NVRTC writes it, each at the start of a line. */
#ifndef BASE_PTX_H
#define BASE_PTX_H

#include "base/elf_file.h"

/* 90 for code whose target is sm_90; 0 if the text is not PTX. */
int ptx_target(const char *ptx);
/* Finds a kernel, or a variable in global or constant memory. */
bool ptx_find_symbol(const char *ptx, const char *name, struct elf_symbol *symbol);
/* Finds the next kernel. Returns its name, as ptx_next_undefined does. */
const char *ptx_next_kernel(const char *ptx);
/* Finds the next .extern function or variable. Returns its name, which points into `ptx` and is not
 * terminated; or NULL. */
const char *ptx_next_undefined(const char *ptx);

#endif
