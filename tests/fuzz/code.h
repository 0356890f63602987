/* Comparing what has been read from compiled code. */
#ifndef TESTS_FUZZ_CODE_H
#define TESTS_FUZZ_CODE_H

#include "compile/compile.h"

/* All of an artifact but its code, as bytes. */
struct text describe_artifact(pgpu_artifact artifact);
/* Frees both. */
bool texts_are_equal(struct text first, struct text second);

#endif
