/* Each target feeds any bytes to one reader of outside input, and checks what must hold. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "base/text.h"

/* The bytes are followed by a zero. Returns whether the reader accepted them. */
typedef bool fuzz_reader(const char *bytes, size_t size);
typedef void seed_taker(const void *bytes, size_t size);

struct fuzz_target {
    const char *name;
    fuzz_reader *read;
    const char *texts[5];             /* seeds, each of which the reader accepts */
    void (*make_seeds)(seed_taker *); /* more of those; may be NULL */
    bool needs_compilers;             /* it has a seed for each of NVRTC and hiprtc that is there */
};

/* Each ends with a target that has no name. */
extern const struct fuzz_target code_targets[], command_targets[], recorded_targets[],
    stored_targets[], text_targets[];

#define HOLDS(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* What goes to the standard error stream between these two is kept from it. */
void errors_hide(void);
bool errors_were_said(void);

/* NULL past the last. */
const struct fuzz_target *fuzz_target_at(size_t index);
void fuzz_each_seed(const struct fuzz_target *target, seed_taker *take);
/* Gives the target a copy with nothing to spare, so that a sanitizer sees a read past its end. */
bool fuzz_feed(const struct fuzz_target *target, const void *bytes, size_t size);

#endif
