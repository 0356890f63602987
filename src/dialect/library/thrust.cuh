/* Thrust's types. Its algorithms are called from host functions, whose bodies have been removed, so
 * its containers and iterators need only names. */
#pragma once
#pragma GCC system_header
#include "standard.cuh"

/* clang-format off */
namespace thrust
{
using cuda::maximum, cuda::minimum, cuda::std::plus, cuda::std::minus, cuda::std::multiplies,
    cuda::std::less, cuda::std::greater, cuda::std::equal_to, cuda::std::not_equal_to,
    cuda::std::pair, cuda::std::make_pair, cuda::std::tuple, cuda::std::make_tuple, cuda::std::tie,
    cuda::std::get, cuda::std::swap, cuda::std::complex, cuda::std::polar, cuda::std::abs,
    cuda::std::arg, cuda::std::norm, cuda::std::conj, cuda::std::exp, cuda::std::log, cuda::std::sqrt;

#define PGPU_DEV_HOST_TYPE(name)                                                                  \
    template <class Value, class...> struct name {                                                \
        typedef Value value_type, *iterator, *const_iterator;                                     \
        template <class... Any> name(Any &&...);                                                  \
    };
PGPU_DEV_HOST_TYPE(host_vector) PGPU_DEV_HOST_TYPE(device_vector) PGPU_DEV_HOST_TYPE(universal_vector)
PGPU_DEV_HOST_TYPE(device_ptr) PGPU_DEV_HOST_TYPE(counting_iterator) PGPU_DEV_HOST_TYPE(zip_iterator)
PGPU_DEV_HOST_TYPE(constant_iterator) PGPU_DEV_HOST_TYPE(transform_iterator)
} // namespace thrust
/* clang-format on */
