/* Sound kernels that call the members of cooperative groups, libcu++ and CUB which groups.cu has no
 * use for. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/functional>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/functional>
#include <cuda/std/span>

#include "common.cuh"

namespace cg = cooperative_groups;
namespace cs = cuda::std;

#pragma nv_diag_suppress static_var_with_dynamic_init

KERNEL(members_of_groups)
{
    __shared__ int tile[64];
    const cg::thread_block block = cg::this_thread_block();
    const cg::grid_group grid = cg::this_grid();
    const auto warp = cg::tiled_partition<32>(block);
    const int v = a[THREAD];
    tile[threadIdx.x] = v;
    auto token = block.barrier_arrive();
    block.barrier_wait(cs::move(token));
    cuda::atomic_ref<int, cuda::thread_scope_device> total(out[THREAD / 32]);
    cg::invoke_one(warp, [&] { out[8 + THREAD / 32] += 3; });
    out[16 + THREAD] = mix(tile[63 - threadIdx.x], block.num_threads(), block.dim_threads().x,
                           block.group_dim().x, grid.dim_blocks().x, grid.dim_clusters().x,
                           grid.cluster_index().x, grid.num_clusters(), cg::group_size(warp),
                           cg::this_thread().size(), cg::reduce(warp, v | ~3, cg::bit_and<int>()),
                           cg::reduce(warp, v & 3, cg::bit_or<int>()),
                           cg::inclusive_scan_update(warp, total, v >> 8));
}

/* The first threads take 0, 1, the top bit and all ones. */
KERNEL(bits_and_functors)
{
    const unsigned u = THREAD < 2 ? THREAD : THREAD == 2 ? 1u << 31 : THREAD == 3 ? ~0u : a[THREAD];
    const int p = a[THREAD] % 5, q = a[THREAD + 1] % 3, odd = q | 1;
    cs::array<short, 3> three = {(short)p, (short)q, 5};
    const cs::span<short> all(three);
    out[THREAD] = mix(cs::bit_floor(u), cs::bit_width(u), cs::countl_one(u), cs::countr_one(u),
                      cs::countr_zero(u), cs::has_single_bit(u), cs::rotr(u, p), all.size_bytes(),
                      all.empty(), *all.begin(), all.last(2)[0], all.first(1).size(),
                      three.end() - three.begin());
    out[64 + THREAD] =
        mix(cs::minus<>()(p, q), cs::multiplies<int>()(p, q), cs::divides<>()(p, odd),
            cs::modulus<>()(p, odd), cs::equal_to<>()(p, q), cs::not_equal_to<>()(p, q),
            cs::less_equal<>()(p, q), cs::greater_equal<>()(p, q), cs::logical_and<>()(p, q),
            cs::logical_or<>()(p, q), cs::bit_and<>()(p, q), cs::bit_or<>()(p, q));
    if (THREAD < 32)
        real[THREAD] = arg(cs::polar(1.5f, x[THREAD]));
}

KERNEL(members_of_atomics)
{
    cuda::atomic_ref<int, cuda::thread_scope_block> own(out[THREAD]);
    const int v = a[THREAD] >> 4;
    int all = own.exchange(v), expected = v;
    all = mix(all, own.compare_exchange_strong(expected, v + 1));
    all = mix(all, own.compare_exchange_strong(expected, 0));
    all = mix(all, own.fetch_add(7));
    all = mix(all, own.fetch_sub(a[THREAD + 1] >> 4));
    all = mix(all, own.fetch_min(99));
    all = mix(all, own.fetch_or(v));
    all = mix(all, own.fetch_and(~6));
    all = mix(all, own.fetch_xor(v));
    cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
    own.notify_one();
    own.notify_all();
    out[64 + THREAD] = mix(all, expected, own.is_lock_free());

    __shared__ cuda::counting_semaphore<cuda::thread_scope_block> semaphore;
    if (THREAD == 0) {
        new (&semaphore) cuda::counting_semaphore<cuda::thread_scope_block>(2);
        for (int i = 0; i < 3; i++)
            out[128 + i] = semaphore.try_acquire();
    }
    atomicAdd((float4 *)real + THREAD % 2, make_float4(1, 2, THREAD, -0.5f));
    atomicAdd((float2 *)real + 4, make_float2(THREAD, 3));
}

/* The second warp leaves after the first phase. */
KERNEL(phases_of_a_barrier)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (THREAD == 0)
        init(&barrier, 64);
    __syncthreads();
    out[THREAD] = a[THREAD];
    if (THREAD >= 32) {
        barrier.arrive_and_drop();
        return;
    }
    barrier.arrive_and_wait();
    out[64 + THREAD] = out[63 - THREAD];
    (void)barrier.arrive();
    barrier.wait_parity(true);
    out[96 + THREAD] = out[95 - THREAD];
}

KERNEL(members_of_warps)
{
    typedef cub::KeyValuePair<int, int> pair;
    typedef cub::WarpReduce<int> reduce;
    __shared__ reduce::TempStorage of_reduce;
    __shared__ cub::WarpReduce<pair>::TempStorage of_pairs;
    __shared__ cub::WarpScan<int>::TempStorage of_scan;
    const int t = threadIdx.x, v = a[t] % 7;
    int inclusive, exclusive;
    cub::WarpScan<int>(of_scan).Scan(v, inclusive, exclusive, 2, cs::plus<>());
    const int fifth = cub::WarpScan<int>(of_scan).Broadcast(v, 5);
    const int segment = reduce(of_reduce).TailSegmentedSum(v, t % 6 == 5);
    const int most = reduce(of_reduce).Reduce(v, cuda::maximum<>());
    const int least = reduce(of_reduce).Reduce(v, cuda::minimum<>(), 9);
    const pair top = cub::WarpReduce<pair>(of_pairs).Reduce(pair(t, v), cub::ArgMax());
    const pair bottom = cub::WarpReduce<pair>(of_pairs).Reduce(pair(t, v), cub::ArgMin());
    out[t] = mix(inclusive, exclusive, fifth, t % 6 == 0 ? segment : 0,
                 t == 0 ? mix(most, least, top.key, top.value, bottom.key, bottom.value) : 0);
}
