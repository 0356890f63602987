/* Rounding in each of CUDA's modes. */
#pragma GCC system_header

/* Moves an inexact result to whichever neighbour of the true one has its last bit set. Rounding
 * that to a narrower type is like rounding once. `error` is the true result less `nearest`. */
template <class Real, class Error> PGPU_DEV_INLINE Real pgpu_dev_make_odd(Real nearest, Error error)
{
    const pgpu_dev_word bits = pgpu_dev_pack(nearest);
    return fabs(error) > 0 && bits % 2 == 0
               ? pgpu_dev_unpack<Real>(bits + ((error < 0) == signbit(nearest) ? 1 : -1))
               : nearest;
}

/* `sum` is the nearest to a + b. */
template <class Real> PGPU_DEV_INLINE Real pgpu_dev_sum_to_odd(Real a, Real b, Real sum)
{
    const Real part = sum - a;
    return pgpu_dev_make_odd(sum, (a - (sum - part)) + (b - part));
}

/* Rounds in a directed mode, to `digits` bits of precision and `exponent_bits` of exponent. */
PGPU_DEV_INLINE double pgpu_dev_round_to(double x, int digits, int exponent_bits, int rounding)
{
    if (x == 0 || !isfinite(x))
        return x;
    const int bias = (1 << (exponent_bits - 1)) - 1,
              last_bit = max(ilogb(x), 1 - bias) - digits + 1;
    const bool is_outward = rounding == (x > 0 ? pgpu_dev_ru : pgpu_dev_rd);
    const double steps = fmax(ldexp(fabs(x), -last_bit), 0.5),
                 largest = ldexp(2 - ldexp(1.0, 1 - digits), bias);
    const double size = ldexp(is_outward ? ceil(steps) : floor(steps), last_bit);
    return copysign(size <= largest ? size : is_outward ? __builtin_inf() : largest, x);
}

template <class Integer, class = decltype(Integer() % 1)>
PGPU_DEV_INLINE double pgpu_dev_round_to(Integer x, int digits, int exponent_bits, int rounding)
{
    const pgpu_dev_word size = x < 0 ? 0 - (pgpu_dev_word)x : x;
    const int lost = max(64 - __builtin_clzll(size | 1) - digits, 0);
    const bool goes_up =
        size >> lost << lost != size && rounding == (x > 0 ? pgpu_dev_ru : pgpu_dev_rd);
    const double rounded = ldexp((double)((size >> lost) + goes_up), lost);
    return pgpu_dev_round_to(x < 0 ? -rounded : rounded, digits, exponent_bits, rounding);
}

/* A GPU's conversions give the nearest integer that fits. NaN gives 0, unless either type has 64
 * bits. */
template <class Integer, class Real> PGPU_DEV_INLINE Integer pgpu_dev_saturate(Real x)
{
    constexpr Integer top = Integer(1) << (8 * sizeof(Integer) - 1);
    constexpr Integer least = Integer(-1) < 0 ? top : 0, most = ~least;
    if (x != x)
        return sizeof(Integer) == 8 || sizeof(Real) == 8 ? top : 0;
    return x <= (Real)least ? least : x >= (Real)most ? most : (Integer)x;
}

template <class Real> PGPU_DEV_INLINE auto pgpu_dev_widen(Real x)
{
    if constexpr (sizeof x < sizeof(float))
        return (float)x;
    else
        return x;
}
