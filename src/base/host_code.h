/* The host code in a CUDA or HIP file, which polygpu never runs. */
#ifndef BASE_HOST_CODE_H
#define BASE_HOST_CODE_H

#include "base/text.h"

/* The header that goes ahead of a source whose host code is removed, and the function, declared
 * there, whose call stands in for the body of each host function. */
#define HOST_API_HEADER "polygpu/supplied/host_api.cuh"
#define HOST_CODE_MARK "pgpu_host_code"

/* Whether the text seems to have a main function, a launch or a call of the runtime API. */
bool host_code_is_in(const char *text);

/* Appends preprocessed text with the body of each host function emptied, and every line in its
 * place. What host code calls then needs no declaration, so a compiler can take a file that was
 * written for another vendor's runtime. System headers are left as they are. */
void host_code_remove(const char *preprocessed, struct text *text);

#endif
