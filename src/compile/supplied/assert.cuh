/* <assert.h> and <cassert>. Every compiler has `assert` built in, or else gets a trap. */
#ifndef PGPU_SUPPLIED_ASSERT
#define PGPU_SUPPLIED_ASSERT

#ifndef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())
#endif
#endif

#endif
