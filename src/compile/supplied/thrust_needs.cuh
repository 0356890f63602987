/* As much of <complex> and <sstream> as <thrust/complex.h> needs in order to compile on NVRTC. It
 * only converts from std::complex, and never instantiates its stream operators in device code. */
#ifndef PGPU_SUPPLIED_THRUST_NEEDS
#define PGPU_SUPPLIED_THRUST_NEEDS

#include <polygpu/supplied/limits.cuh>

/* NVRTC refuses a function for the host alone, even one that is never called. */
#undef _CCCL_HOST
#define _CCCL_HOST

namespace std
{
template <class> class complex;
template <class, class> class basic_istream;
template <class, class> class basic_ostream;
struct ios_base {
    static const int failbit = 4;
};
} // namespace std

#endif
