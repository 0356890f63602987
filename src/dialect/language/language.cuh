/* The little of C++'s library that the vendors' compilers have built in. */
#pragma GCC system_header

#ifndef PGPU_DEV_HOSTED
namespace std
{
template <class T> class initializer_list
{
    const T *first;
    size_t count;
    constexpr initializer_list(const T *first, size_t count) : first(first), count(count)
    {
    }

  public:
    constexpr size_t size() const
    {
        return count;
    }
    constexpr const T *begin() const
    {
        return first;
    }
    constexpr const T *end() const
    {
        return first + count;
    }
};
} // namespace std

inline void *operator new(size_t, void *place) noexcept
{
    return place;
}

inline void *operator new[](size_t, void *place) noexcept
{
    return place;
}

typedef long clock_t;
extern "C" clock_t clock() noexcept;
extern "C" void *malloc(size_t) noexcept;
extern "C" void free(void *) noexcept;
#endif

PGPU_DEV_INLINE long long clock64()
{
    return pgpu_dev_clock();
}

/* g++ takes no alignas after __shared__, which the vendors' compilers do. */
template <class T> constexpr size_t pgpu_dev_alignment()
{
    return alignof(T);
}
template <size_t Bytes> constexpr size_t pgpu_dev_alignment()
{
    return Bytes;
}
#define alignas(...) __attribute__((aligned(pgpu_dev_alignment<__VA_ARGS__>())))
