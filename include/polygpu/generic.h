/* Device code for a dispatcher's kernel in any language: strided arrays and complex numbers.
 * polygpu puts this header ahead of the source. docs/dispatcher.md is the manual.
 *
 *     PGPU_ARRAY(T, to), PGPU_ARRAY(const T, from)   in the kernel's parameter list
 *     PGPU_AT(to, i) = PGPU_AT(from, i);             in the kernel's body
 */
#ifndef POLYGPU_GENERIC_H
#define POLYGPU_GENERIC_H

#ifdef __OPENCL_VERSION__
#define PGPU_GENERIC_FUNCTION_ static inline __attribute__((always_inline, unused))
#define PGPU_GENERIC_GLOBAL_ __global
#define pgpu_index long
#else
#define PGPU_GENERIC_FUNCTION_ __device__ inline
#define PGPU_GENERIC_GLOBAL_
typedef long long pgpu_index;
#endif

/* The parameter after a strided array. Counted in elements, the position of element [i][j] is
 * offset + i * strides[0] + j * strides[1]. */
typedef struct {
    pgpu_index dimensions, offset, shape[8], strides[8];
} pgpu_layout;

/* Returns the position in a strided array of the index-th element in row-major order. */
PGPU_GENERIC_FUNCTION_ pgpu_index pgpu_locate(const pgpu_layout *layout, int dimensions,
                                              pgpu_index index)
{
    pgpu_index place = layout->offset;
    for (int axis = dimensions - 1; axis > 0; axis--) {
        place += index % layout->shape[axis] * layout->strides[axis];
        index /= layout->shape[axis];
    }
    return place + index * layout->strides[0];
}

/* PGPU_ARRAY declares an array parameter, dense or strided. PGPU_AT is the array's index-th element
 * in row-major order. */
#define PGPU_ARRAY(type, name) PGPU_GENERIC_GLOBAL_ type *name PGPU_LAYOUT_OF_##name
#define PGPU_AT(name, index) name[PGPU_PLACE_IN_##name(index)]

/* Complex numbers that mix with each other and with real ones, as in C. */
#ifdef __OPENCL_VERSION__

#define pgpu_real(z) (__real__(z))
#define pgpu_imaginary(z) (__imag__(z))
/* The compiler calls `multiply` and `divide` for complex * and /, but no driver defines them. */
#define PGPU_GENERIC_COMPLEX_(name, real, multiply, divide)                      \
    typedef real _Complex name;                                                  \
    name multiply(real a, real b, real c, real d)                                \
    {                                                                            \
        name z;                                                                  \
        __real__ z = a * c - b * d;                                              \
        __imag__ z = a * d + b * c;                                              \
        return z;                                                                \
    }                                                                            \
    name divide(real a, real b, real c, real d)                                  \
    {                                                                            \
        const real scale = fmax(fabs(c), fabs(d)), u = c / scale, v = d / scale; \
        name z;                                                                  \
        __real__ z = (a * u + b * v) / (c * u + d * v);                          \
        __imag__ z = (b * u - a * v) / (c * u + d * v);                          \
        return z;                                                                \
    }
#ifdef PGPU_HAS_COMPLEX_
/* Intel's CPU compiler makes those calls after it has dropped the functions, and by another ABI. */
#ifdef __INTEL_LLVM_COMPILER
#pragma STDC CX_LIMITED_RANGE ON
#endif
PGPU_GENERIC_COMPLEX_(pgpu_complex64, float, __mulsc3, __divsc3)
#ifdef cl_khr_fp64
PGPU_GENERIC_COMPLEX_(pgpu_complex128, double, __muldc3, __divdc3)
#endif
#endif

#else

template <class pgpu_T> struct alignas(2 * sizeof(pgpu_T)) pgpu_complex {
    pgpu_T x, y;
    pgpu_complex() = default;
    __device__ pgpu_complex(pgpu_T x, pgpu_T y = 0) : x(x), y(y)
    {
    }
    template <class pgpu_U> __device__ pgpu_complex(pgpu_complex<pgpu_U> z) : x(z.x), y(z.y)
    {
    }
    __device__ pgpu_complex operator-() const
    {
        return {-x, -y};
    }
};
typedef pgpu_complex<float> pgpu_complex64;
typedef pgpu_complex<double> pgpu_complex128;
template <> struct pgpu_element<pgpu_complex64, false> : pgpu_element<float2, false> {
};
template <> struct pgpu_element<pgpu_complex128, false> : pgpu_element<double2, false> {
};
#define pgpu_real(z) ((z).x)
#define pgpu_imaginary(z) ((z).y)

#define PGPU_GENERIC_RESULT_ pgpu_complex<decltype(pgpu_T() + pgpu_U())>
#define PGPU_GENERIC_OPERATOR_(op, ...)                                                         \
    template <class pgpu_T, class pgpu_U>                                                       \
    __device__ PGPU_GENERIC_RESULT_ operator op(pgpu_complex<pgpu_T> a, pgpu_complex<pgpu_U> b) \
    {                                                                                           \
        __VA_ARGS__                                                                             \
    }                                                                                           \
    template <class pgpu_T, class pgpu_U>                                                       \
    __device__ auto operator op(pgpu_complex<pgpu_T> a, pgpu_U b)                               \
    {                                                                                           \
        return a op pgpu_complex<decltype(a.x + b)>(b);                                         \
    }                                                                                           \
    template <class pgpu_T, class pgpu_U>                                                       \
    __device__ auto operator op(pgpu_T a, pgpu_complex<pgpu_U> b)                               \
    {                                                                                           \
        return pgpu_complex<decltype(a + b.x)>(a) op b;                                         \
    }                                                                                           \
    template <class pgpu_T, class pgpu_U>                                                       \
    __device__ pgpu_complex<pgpu_T> &operator op##=(pgpu_complex<pgpu_T> &a, pgpu_U b)          \
    {                                                                                           \
        return a = a op b;                                                                      \
    }
/* clang-format off */
PGPU_GENERIC_OPERATOR_(+, return {a.x + b.x, a.y + b.y};)
PGPU_GENERIC_OPERATOR_(-, return {a.x - b.x, a.y - b.y};)
PGPU_GENERIC_OPERATOR_(*, return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};)
PGPU_GENERIC_OPERATOR_(/,
    const auto scale = fmax(fabs(b.x), fabs(b.y)), u = b.x / scale, v = b.y / scale;
    const auto size = b.x * u + b.y * v;
    return {(a.x * u + a.y * v) / size, (a.y * u - a.x * v) / size};)
/* clang-format on */

#endif
#endif
