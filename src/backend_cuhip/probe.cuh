/* Included ahead of every CUDA and HIP source, to make the compiler spell out a kernel's
 * parameters. The lowered name of pgpu_probe<decltype(pgpu_describe(KERNEL))> holds one integer
 * for each, in the layout of driver/probe_format.h. */
#ifndef PGPU_PROBE_CUH
#define PGPU_PROBE_CUH

#ifdef __HIP__
struct __hip_bfloat16;
struct __hip_surface;
struct __hip_texture;
#else
struct __nv_bfloat16;
struct __nv_bfloat162;
#endif
struct __half;
struct __half2;

/* The low bits of a code: a pgpu_type, and its lanes. Zero is a struct, or void. A code is an
 * enumerator, since NVRTC gives a static member device memory, which makes loading ten times as
 * slow. */
template <class pgpu_T, bool = __is_enum(pgpu_T)> struct pgpu_element {
    enum : unsigned long long {
        code = 0
    };
};
template <class pgpu_T>
struct pgpu_element<pgpu_T, true> : pgpu_element<__underlying_type(pgpu_T)> {
};
template <class pgpu_T, decltype(sizeof 0) pgpu_N>
struct pgpu_element<pgpu_T[pgpu_N], false> : pgpu_element<pgpu_T> {
};

/* An array of pointers is given as their addresses. */
template <class pgpu_T> struct pgpu_element<pgpu_T *, false> {
    enum : unsigned long long {
        code = 9 | 1 << 8
    };
};

#define PGPU_ELEMENT(pgpu_T, type, lanes)            \
    template <> struct pgpu_element<pgpu_T, false> { \
        enum : unsigned long long {                  \
            code = (type) | (lanes) << 8             \
        };                                           \
    };
#define PGPU_ELEMENTS(pgpu_T, vector, type) \
    PGPU_ELEMENT(pgpu_T, type, 1)           \
    PGPU_ELEMENT(vector##1, type, 1)        \
    PGPU_ELEMENT(vector##2, type, 2)        \
    PGPU_ELEMENT(vector##3, type, 3)        \
    PGPU_ELEMENT(vector##4, type, 4)

#ifndef __HIP__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1215, 1444 /* CUDA 13 deprecates double4 and its like */
#endif
PGPU_ELEMENT(bool, 1, 1)
PGPU_ELEMENT(char, 2, 1)
PGPU_ELEMENTS(signed char, char, 2)
PGPU_ELEMENTS(short, short, 3)
PGPU_ELEMENTS(int, int, 4)
PGPU_ELEMENTS(long, long, sizeof(long) == 8 ? 5 : 4)
PGPU_ELEMENTS(long long, longlong, 5)
PGPU_ELEMENTS(unsigned char, uchar, 6)
PGPU_ELEMENTS(unsigned short, ushort, 7)
PGPU_ELEMENTS(unsigned int, uint, 8)
PGPU_ELEMENTS(unsigned long, ulong, sizeof(long) == 8 ? 9 : 8)
PGPU_ELEMENTS(unsigned long long, ulonglong, 9)
PGPU_ELEMENT(__half, 10, 1)
PGPU_ELEMENT(__half2, 10, 2)
PGPU_ELEMENTS(float, float, 12)
PGPU_ELEMENTS(double, double, 13)
#ifdef __HIP__
PGPU_ELEMENT(_Float16, 10, 1)
PGPU_ELEMENT(__hip_bfloat16, 11, 1)
#else
PGPU_ELEMENT(__nv_bfloat16, 11, 1)
PGPU_ELEMENT(__nv_bfloat162, 11, 2)
#pragma nv_diagnostic pop
#endif
#undef PGPU_ELEMENTS
#undef PGPU_ELEMENT

/* Above those bits go the kind of parameter and its size. */
template <class pgpu_T, unsigned long long pgpu_Kind, unsigned long long pgpu_Size>
struct pgpu_parameter_of {
    enum : unsigned long long {
        code = pgpu_element<pgpu_T>::code | pgpu_Kind << 16 | pgpu_Size << 24
    };
};
template <class pgpu_T> struct pgpu_parameter : pgpu_parameter_of<pgpu_T, 0, sizeof(pgpu_T)> {
};
template <class pgpu_T> struct pgpu_parameter<pgpu_T *> : pgpu_parameter_of<pgpu_T, 1, 8> {
};
template <class pgpu_T> struct pgpu_parameter<const pgpu_T *> : pgpu_parameter<pgpu_T *> {
};
template <class pgpu_T> struct pgpu_parameter<volatile pgpu_T *> : pgpu_parameter<pgpu_T *> {
};
template <class pgpu_T> struct pgpu_parameter<const volatile pgpu_T *> : pgpu_parameter<pgpu_T *> {
};
template <class pgpu_T> struct pgpu_parameter<pgpu_T *__restrict__> : pgpu_parameter<pgpu_T *> {
};
#ifdef __HIP__
template <> struct pgpu_parameter<__hip_texture *> : pgpu_parameter_of<void, 2, 8> {
};
template <> struct pgpu_parameter<__hip_surface *> : pgpu_parameter_of<void, 4, 8> {
};
#else
/* CUDA's texture and surface objects are plain integers. */
template <>
struct pgpu_parameter<unsigned long long> : pgpu_parameter_of<unsigned long long, 3, 8> {
};
#endif

template <unsigned long long... pgpu_Codes> struct pgpu_codes {
};
template <class... pgpu_Parameters>
__device__ pgpu_codes<pgpu_parameter<pgpu_Parameters>::code...>
pgpu_describe(void (*)(pgpu_Parameters...));
template <class pgpu_T> __device__ void (*pgpu_constant(const volatile pgpu_T *))(pgpu_T *);
template <class pgpu_Codes> __global__ void pgpu_probe()
{
}

#endif
