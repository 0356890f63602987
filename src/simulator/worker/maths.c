/* The maths that the C library lacks, and arithmetic in a given rounding mode. */
#include <fenv.h>
#include <tgmath.h>

#include "simulator/worker/worker.h"

typedef long double pgpu_dev_wide;
#define PGPU_DEV_SPECIAL
#include "dialect/language/special.h"

static const int modes[] = {[pgpu_dev_rn] = FE_TONEAREST,
                            [pgpu_dev_rz] = FE_TOWARDZERO,
                            [pgpu_dev_ru] = FE_UPWARD,
                            [pgpu_dev_rd] = FE_DOWNWARD};

/* The volatile variables keep the arithmetic between the two changes of mode. */
#define DEFINE_ROUND(T, f)                                                           \
    T pgpu_dev_round_##T(int arithmetic, int rounding, T x, T y, T z)                \
    {                                                                                \
        const volatile T first = x;                                                  \
        fesetround(modes[rounding]);                                                 \
        const volatile T result = arithmetic == PGPU_DEV_FMA   ? fma##f(first, y, z) \
                                  : arithmetic == PGPU_DEV_ADD ? first + y           \
                                  : arithmetic == PGPU_DEV_MUL ? first * y           \
                                  : arithmetic == PGPU_DEV_DIV ? first / y           \
                                                               : sqrt##f(first);     \
        fesetround(FE_TONEAREST);                                                    \
        return result;                                                               \
    }
DEFINE_ROUND(double, )
DEFINE_ROUND(float, f)
