/* <mma.h>. A fragment has as many elements as on a GPU, but which of the matrix they are is as
 * unspecified as it is there. */
#pragma once
#pragma GCC system_header
#include "bfloat.cuh"
#include "half.cuh"

/* clang-format off */
namespace nvcuda::wmma
{
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision { struct tf32; }

PGPU_DEV_DEFINE(float, __float_to_tf32, (float x),
                x != x ? x : __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1FFFu))

template <class Value> struct pgpu_stored { typedef Value type; };
template <> struct pgpu_stored<precision::tf32> { typedef float type; };

template <class Use, int Rows, int Columns, int Depth, class Value, class Layout = void> struct fragment {
    static constexpr bool pgpu_is_sum = __is_same(Use, accumulator);
    static constexpr int pgpu_rows = __is_same(Use, matrix_b) ? Depth : Rows;
    static constexpr int pgpu_columns = __is_same(Use, matrix_a) ? Depth : Columns;
    static constexpr int pgpu_own = pgpu_rows * pgpu_columns / warpSize;
    static_assert(Depth == 16  ? Rows * Columns == 256 && Rows >= 8 && Columns >= 8 && !__is_same(Value, double)
                  : Depth == 8 ? Rows == 16 && Columns == 16 && __is_same(typename pgpu_stored<Value>::type, float)
                               : Depth == 4 && Rows == 8 && Columns == 8 && __is_same(Value, double),
                  "the simulator has no fragment of this shape and type");

    typedef Value element_type;
    typedef typename pgpu_stored<Value>::type storage_element_type;
    /* A GPU holds some halves twice. */
    static constexpr int num_elements = __is_same(Value, __half) && !pgpu_is_sum ? 16 : pgpu_own;
    static constexpr int num_storage_elements = num_elements;
    storage_element_type x[num_elements];

    /* Where the lane's i-th element is in memory. */
    static PGPU_DEV_INLINE size_t pgpu_place(int i, unsigned stride, bool by_rows)
    {
        const unsigned lane = pgpu_dev_lane(), index = lane * pgpu_own + i % pgpu_own;
        const size_t row = pgpu_is_sum ? PGPU_DEV_ROW(Rows, lane, i) : index / pgpu_columns;
        const size_t column = pgpu_is_sum ? PGPU_DEV_COLUMN(Rows, lane, i) : index % pgpu_columns;
        return by_rows ? row * stride + column : column * stride + row;
    }

    PGPU_DEV_INLINE void pgpu_widen(double *values) const
    {
        for (int i = 0; i < pgpu_own; i++)
            if constexpr (__is_same(Value, precision::tf32))
                values[i] = __uint_as_float(__float_as_uint(x[i]) & ~0x1FFFu);
            else
                values[i] = x[i];
    }
};

/* The warp moves a matrix as one, so its lanes' accesses are in order around that. */
template <class Value> PGPU_DEV_INLINE void pgpu_begin_move(const Value *matrix, unsigned stride)
{
    if ((size_t)matrix % 16 != 0 || stride * sizeof(Value) % 16 != 0)
        pgpu_dev_trap("a matrix's address and the bytes of its stride are multiples of 16");
    __syncwarp();
}

template <class Fragment>
PGPU_DEV_INLINE void load_matrix_sync(Fragment &to, const typename Fragment::storage_element_type *from,
                                      unsigned stride, layout_t layout)
{
    pgpu_begin_move(from, stride);
    for (int i = 0; i < to.num_elements; i++)
        to.x[i] = i < to.pgpu_own ? from[to.pgpu_place(i, stride, layout == mem_row_major)] : to.x[i - to.pgpu_own];
    __syncwarp();
}

template <class Use, int Rows, int Columns, int Depth, class Value, class Layout>
PGPU_DEV_INLINE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Value, Layout> &to,
                                      const typename pgpu_stored<Value>::type *from, unsigned stride)
{
    load_matrix_sync(to, from, stride, __is_same(Layout, row_major) ? mem_row_major : mem_col_major);
}

template <class Fragment>
PGPU_DEV_INLINE void store_matrix_sync(typename Fragment::storage_element_type *to, const Fragment &from,
                                       unsigned stride, layout_t layout)
{
    pgpu_begin_move(to, stride);
    for (int i = 0; i < from.num_elements; i++)
        to[from.pgpu_place(i, stride, layout == mem_row_major)] = from.x[i];
    __syncwarp();
}

template <class Fragment>
PGPU_DEV_INLINE void fill_fragment(Fragment &to, const typename Fragment::storage_element_type &value)
{
    for (auto &element : to.x)
        element = value;
}

template <int Rows, int Columns, int Depth, class Result, class Sum, class Value, class Left, class Right>
PGPU_DEV_INLINE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result> &d,
                              const fragment<matrix_a, Rows, Columns, Depth, Value, Left> &a,
                              const fragment<matrix_b, Rows, Columns, Depth, Value, Right> &b,
                              const fragment<accumulator, Rows, Columns, Depth, Sum> &c,
                              bool saturates = false)
{
    pgpu_dev_product product = {Rows, Columns, Depth};
    a.pgpu_widen(product.a);
    b.pgpu_widen(product.b);
    c.pgpu_widen(product.c);
    pgpu_dev_warp(PGPU_DEV_MULTIPLY, ~0u, (pgpu_dev_word)&product, 0);
    for (int i = 0; i < d.num_elements; i++)
        if constexpr (__is_same(Result, int))
            d.x[i] = saturates ? __double2int_rn(product.c[i]) : (int)(long long)product.c[i];
        else
            d.x[i] = (Result)product.c[i];
}
} // namespace nvcuda::wmma
/* clang-format on */
