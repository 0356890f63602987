/* How many threads a launch has, and how they are grouped. */
#ifndef POLYGPU_CPP_GEOMETRY_HPP
#define POLYGPU_CPP_GEOMETRY_HPP

#include <polygpu/cpp/types.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace pgpu
{

/* The threads of a launch. Start with pgpu::size or pgpu::grid, and then give the block. Each
 * setter returns a changed copy. */
struct geometry {
    // NOLINTNEXTLINE(misc-non-private-member-variables-in-classes): a record, for the C API
    pgpu_launch_options options; /* the same geometry, as C takes it */

    /* The threads in one block. */
    [[nodiscard]] geometry block(extent x, extent y = 1, extent z = 1) const
    {
        geometry copy = *this;
        std::copy_n(std::array{x, y, z}.data(), 3, copy.options.block);
        return copy;
    }
    /* The dynamic shared memory of one block. */
    [[nodiscard]] geometry shared(uint64_t bytes) const
    {
        geometry copy = *this;
        copy.options.shared_bytes = bytes;
        return copy;
    }
    /* The blocks in one cluster. */
    [[nodiscard]] geometry cluster(extent x, extent y = 1, extent z = 1) const
    {
        geometry copy = *this;
        std::copy_n(std::array{x, y, z}.data(), 3, copy.options.cluster);
        return copy;
    }
    /* All blocks run at once, as grid.sync() needs. */
    [[nodiscard]] geometry cooperative() const
    {
        geometry copy = *this;
        copy.options.flags |= PGPU_LAUNCH_COOPERATIVE;
        return copy;
    }
};

/* A launch of this many threads, rounded up to whole blocks. If any extent is 0, nothing runs. */
inline geometry size(extent x, extent y = 1, extent z = 1)
{
    geometry threads = {pgpu_sized(pgpu_launch_options{})};
    if (y != 0 && z != 0)
        std::copy_n(std::array{x, y, z}.data(), 3, threads.options.size);
    else
        threads.options.size[1] = threads.options.size[2] = 1; /* C has "empty" only as an x of 0 */
    return threads;
}

/* A launch of this many blocks. If any extent is 0, nothing runs. */
inline geometry grid(extent x, extent y = 1, extent z = 1)
{
    geometry blocks = size(x, y, z);
    std::swap(blocks.options.grid, blocks.options.size);
    return blocks;
}

} // namespace pgpu

#endif
