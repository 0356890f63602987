/* <cuComplex.h>. */
#pragma once
#pragma GCC system_header

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

/* clang-format off */
#define PGPU_DEV_COMPLEX(Complex, Real, f)                                                        \
    PGPU_DEV_DEFINE(Complex, make_##Complex, (Real x, Real y), {x, y})                            \
    PGPU_DEV_DEFINE(Real, cuCreal##f, (Complex a), a.x)                                           \
    PGPU_DEV_DEFINE(Real, cuCimag##f, (Complex a), a.y)                                           \
    PGPU_DEV_DEFINE(Real, cuCabs##f, (Complex a), hypot(a.x, a.y))                                \
    PGPU_DEV_DEFINE(Complex, cuConj##f, (Complex a), {a.x, -a.y})                                 \
    PGPU_DEV_DEFINE(Complex, cuCadd##f, (Complex a, Complex b), {a.x + b.x, a.y + b.y})           \
    PGPU_DEV_DEFINE(Complex, cuCsub##f, (Complex a, Complex b), {a.x - b.x, a.y - b.y})           \
    PGPU_DEV_DEFINE(Complex, cuCmul##f, (Complex a, Complex b),                                   \
                    {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x})                               \
    PGPU_DEV_DEFINE(Complex, cuCfma##f, (Complex a, Complex b, Complex c),                        \
                    cuCadd##f(cuCmul##f(a, b), c))                                                \
    PGPU_DEV_INLINE Complex cuCdiv##f(Complex a, Complex b)                                       \
    {                                                                                             \
        const long double x = b.x, y = b.y, square = x * x + y * y;                               \
        return {Real((a.x * x + a.y * y) / square), Real((a.y * x - a.x * y) / square)};          \
    }
PGPU_DEV_COMPLEX(cuFloatComplex, float, f)
PGPU_DEV_COMPLEX(cuDoubleComplex, double, )
PGPU_DEV_DEFINE(cuComplex, make_cuComplex, (float x, float y), {x, y})
PGPU_DEV_DEFINE(cuDoubleComplex, cuComplexFloatToDouble, (cuFloatComplex a), {a.x, a.y})
PGPU_DEV_DEFINE(cuFloatComplex, cuComplexDoubleToFloat, (cuDoubleComplex a), {(float)a.x, (float)a.y})
/* clang-format on */
