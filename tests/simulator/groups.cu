/* Sound kernels that use cooperative groups, tensor cores, libcu++ and CUB. */
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/functional>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "common.cuh"

namespace cg = cooperative_groups;
using namespace nvcuda;

#pragma nv_diag_suppress static_var_with_dynamic_init

__device__ int sum_through(cg::thread_group group, int *scratch, int value)
{
    for (unsigned by = group.size() / 2; by > 0; by /= 2) {
        scratch[group.thread_rank()] = value;
        group.sync();
        value += group.thread_rank() < by ? scratch[group.thread_rank() + by] : 0;
        cg::sync(group);
    }
    return value;
}

KERNEL(tiles)
{
    __shared__ int scratch[128];
    const cg::thread_block block = cg::this_thread_block();
    const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    const auto eight = cg::tiled_partition<8>(warp);
    const int v = a[blockIdx.x * 128 + RANK] >> 8;
    int *own = out + 4 * (blockIdx.x * 128 + RANK), same;
    own[0] = mix(eight.thread_rank(), eight.meta_group_rank(), eight.meta_group_size(),
                 warp.meta_group_rank(), block.group_index().x, block.thread_index().y,
                 block.size(), eight.shfl(v, 11), eight.shfl_up(v, 3), eight.shfl_down(v, 2),
                 eight.shfl_xor(v, 5), warp.shfl(make_int3(v, 1, -v), 7).z);
    own[1] = mix(eight.ballot(v & 1), eight.any(v % 9 == 0), eight.all(v % 9),
                 eight.match_any(v & 3), eight.match_all(RANK / 8, same),
                 cg::reduce(eight, v, cg::plus<int>()), cg::reduce(warp, v, cg::less<int>()),
                 cg::reduce(warp, v, cg::greater<int>()), cg::reduce(warp, v, cg::bit_xor<int>()),
                 cg::inclusive_scan(eight, v), cg::exclusive_scan(warp, v),
                 __float_as_int(cg::reduce(warp, x[RANK] * 0.3f, cg::plus<float>())));
    own[2] = sum_through(block, scratch, v);
    own[3] = sum_through(cg::tiled_partition(block, 16), scratch + RANK / 16 * 16, v);
}

KERNEL(wide_tiles)
{
    const auto wide = cg::tiled_partition<128>(cg::this_thread_block());
    const int v = a[THREAD] >> 8;
    out[THREAD] =
        mix(wide.thread_rank(), wide.meta_group_rank(), wide.shfl(v, 70), wide.any(v % 97 == 0),
            cg::reduce(wide, v, cg::plus<int>()), cg::inclusive_scan(wide, v));
    wide.sync();
    out[512 + THREAD] = out[THREAD ^ 127];
}

KERNEL(partitions)
{
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const int v = a[THREAD] >> 8;
    const cg::coalesced_group side = cg::binary_partition(warp, v & 1);
    const cg::coalesced_group label = cg::labeled_partition(warp, v & 6);
    out[THREAD] =
        mix(side.size(), side.thread_rank(), cg::reduce(side, v, cg::plus<int>()), side.shfl(v, 2),
            side.ballot(v & 2), side.shfl_up(v, 1), label.size(), cg::inclusive_scan(label, v),
            cg::invoke_one_broadcast(label, [&] { return v & 6; }),
            cg::tiled_partition(side, 4).size());
    if (v % 3 == 0) {
        const cg::coalesced_group active = cg::coalesced_threads();
        int first = 0;
        if (active.thread_rank() == 0)
            first = atomicAdd(out + 512, active.size());
        out[513 + active.shfl(first, 0) + active.thread_rank()] = 1;
    }
}

KERNEL(grid_barriers)
{
    const cg::grid_group grid = cg::this_grid();
    const int rank = grid.thread_rank(), size = grid.size();
    int local[3] = {a[rank], grid.is_valid(), (int)grid.block_rank()};
    for (int round = 0; round < 3; round++) {
        out[rank] = mix(local[round], local[(round + rank) % 3]);
        grid.sync();
        local[(round + 1) % 3] += out[(rank * 7 + 300) % size];
        cg::sync(grid);
    }
    out[rank] = mix(local[0], local[1], local[2], grid.num_blocks());
}

__global__ void __cluster_dims__(2, 2) clusters(int *out, float *, const int *a, const float *)
{
    __shared__ int bins[8];
    extern __shared__ int dynamic[];
    const cg::cluster_group cluster = cg::this_cluster();
    const int rank = cg::this_grid().thread_rank();
    if (threadIdx.x < 8)
        bins[threadIdx.x] = 0;
    dynamic[threadIdx.x] = a[rank];
    cluster.sync();
    atomicAdd(cluster.map_shared_rank(bins, a[rank] & 3) + (a[rank] >> 4 & 7), 1);
    const int *next =
        cluster.map_shared_rank(dynamic, (cluster.block_rank() + 1) % cluster.num_blocks());
    const int seen = next[threadIdx.x];
    cluster.sync();
    out[rank] =
        mix(seen, bins[threadIdx.x % 8], cluster.thread_rank(), cluster.query_shared_rank(next),
            cluster.block_index().y, cg::this_grid().cluster_rank());
}

KERNEL(asynchronous_copies)
{
    __shared__ alignas(16) int tiles[3][128];
    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tiles[0], a, sizeof tiles[0]);
    cg::memcpy_async(block, tiles[1], 100, a + 200, 128);
    cg::wait_prior<1>(block);
    const int first = tiles[0][127 - THREAD];
    cg::wait(block);
    __pipeline_memcpy_async(&tiles[2][THREAD * 2], a + 4 * THREAD, 8, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[THREAD] = mix(first, tiles[1][99 - THREAD], tiles[2][THREAD * 2], tiles[2][THREAD * 2 + 1]);

    block.sync();
    cuda::pipeline<cuda::thread_scope_thread> own = cuda::make_pipeline();
    for (int fetched = 0, used = 0; used < 6; used++) {
        for (; fetched < used + 3; fetched++) {
            own.producer_acquire();
            cuda::memcpy_async(&tiles[fetched % 3][THREAD], a + 64 * fetched + THREAD, sizeof(int),
                               own);
            own.producer_commit();
        }
        own.consumer_wait();
        out[THREAD] = mix(out[THREAD], tiles[used % 3][THREAD]);
        if (used % 2)
            own.consumer_release();
    }
    cuda::pipeline_consumer_wait_prior<0>(own);
}

KERNEL(barriers_and_pipelines)
{
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ alignas(16) int tiles[2][64];
    const cg::thread_block block = cg::this_thread_block();
    const int t = threadIdx.x;
    if (t == 0)
        init(&barrier, block.size());
    block.sync();
    int all = 0;
    for (int round = 0; round < 3; round++) {
        cuda::memcpy_async(block, tiles[0], a + 64 * round,
                           cuda::aligned_size_t<16>(sizeof tiles[0]), barrier);
        barrier.arrive_and_wait();
        all = mix(all, tiles[0][63 - t % 64]);
        barrier.wait(barrier.arrive());
    }

    auto pipe = cuda::make_pipeline(
        block, &state, t < 64 ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    for (int round = 0; round < 5; round++)
        if (t < 64) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[round % 2][t], a + 64 * round + t, sizeof(int), pipe);
            pipe.producer_commit();
        } else {
            pipe.consumer_wait();
            all = mix(all, tiles[round % 2][127 - t]);
            pipe.consumer_release();
        }
    out[THREAD] = all;
}

__device__ cuda::atomic<int, cuda::thread_scope_device> tickets;

KERNEL(standard_library)
{
    cuda::std::array<int, 3> three = {a[THREAD], a[THREAD + 1], 5};
    const cuda::std::span<int> rest = cuda::std::span<int>(three).subspan(1);
    const auto [left, right] = cuda::std::make_tuple(rest.front(), (unsigned)three[0]);
    int tied;
    cuda::std::tie(tied, three[2]) = cuda::std::tuple<int, int>(left, 9);
    out[8 + THREAD] =
        mix(cuda::std::popcount(right), cuda::std::countl_zero(right >> 7),
            cuda::std::rotl(right, 5), cuda::std::bit_ceil(right % 999),
            cuda::std::bit_cast<int>(x[THREAD]), tied, rest.back(), cuda::maximum<>()(left, 0),
            cuda::std::numeric_limits<short>::max(), cuda::ceil_div(right % 99, 8u));
    const cuda::std::complex<float> z(x[THREAD], x[THREAD + 1]);
    if (THREAD < 16) {
        real[THREAD] = abs(exp(z) * conj(z) / (z + 3.0f));
        real[16 + THREAD] = sqrt(z).imag() + log(z).real() + norm(z);
    }

    cuda::atomic_ref<int, cuda::thread_scope_device> most(out[0]), sum(out[1]), ready(out[2]);
    most.fetch_max(left, cuda::memory_order_relaxed);
    for (int seen = sum.load(); !sum.compare_exchange_weak(seen, seen + (left & 7));)
        continue;
    if (tickets++ == gridDim.x * blockDim.x - 1) {
        for (unsigned i = 0; i < gridDim.x * blockDim.x; i++)
            out[3] ^= out[8 + i];
        ready.store(1, cuda::memory_order_release);
    }
    if (THREAD == 0) {
        ready.wait(0, cuda::memory_order_acquire);
        out[4] = out[3] + 1;
    }
}

/* Small whole numbers make every product exact, so that the hash covers each element. */
template <int M, int N, int K, class In, class Stored, class Sum, class Left, class Right>
__device__ int product(const int *a, void *memory)
{
    Stored *left = (Stored *)memory, *right = left + 32 * 32;
    Sum *sum = (Sum *)(right + 32 * 32);
    for (int i = threadIdx.x; i < 32 * 32; i += 32) {
        left[i] = (Stored)(float)(a[i] & 7);
        right[i] = (Stored)(float)(a[i] >> 8 & 3);
        sum[i] = (Sum)(float)(i % 5);
    }
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, K, In, Left> p;
    wmma::fragment<wmma::matrix_b, M, N, K, In, Right> q;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> c, d;
    wmma::load_matrix_sync(p, left, 32);
    wmma::load_matrix_sync(q, right, 32);
    wmma::load_matrix_sync(c, sum, 32, wmma::mem_col_major);
    wmma::fill_fragment(d, (Sum)2.0f);
    wmma::mma_sync(c, p, q, c);
    for (int i = 0; i < c.num_elements; i++)
        c.x[i] = c.x[i] + d.x[i];
    __syncwarp();
    wmma::store_matrix_sync(sum, c, 32, wmma::mem_row_major);
    __syncwarp();
    int all = mix(p.num_elements, q.num_elements, c.num_elements);
    for (int i = threadIdx.x; i < 32 * 32; i += 32)
        all = mix(all, (int)(float)sum[i]);
    __syncwarp();
    return all;
}

KERNEL(tensor_cores)
{
    using wmma::col_major, wmma::row_major;
    __shared__ alignas(32) double memory[3 * 32 * 32];
    out[THREAD] = product<16, 16, 16, half, half, float, row_major, col_major>(a, memory);
    out[32 + THREAD] = product<32, 8, 16, half, half, half, col_major, row_major>(a, memory);
    out[64 + THREAD] =
        product<8, 32, 16, nv_bfloat16, nv_bfloat16, float, row_major, row_major>(a, memory);
    out[96 + THREAD] =
        product<32, 8, 16, signed char, signed char, int, col_major, col_major>(a, memory);
    out[128 + THREAD] =
        product<16, 16, 8, wmma::precision::tf32, float, float, row_major, col_major>(a, memory);
    out[160 + THREAD] = product<8, 8, 4, double, double, double, row_major, col_major>(a, memory);
    out[192 + THREAD] = __float_as_int(wmma::__float_to_tf32(x[THREAD] * 0.37f));

    wmma::fragment<wmma::matrix_a, 16, 16, 8, wmma::precision::tf32, row_major> p;
    wmma::fragment<wmma::matrix_b, 16, 16, 8, wmma::precision::tf32, col_major> q;
    wmma::fragment<wmma::accumulator, 16, 16, 8, float> c;
    wmma::load_matrix_sync(p, x, 8);
    wmma::load_matrix_sync(q, x + 128, 8);
    wmma::fill_fragment(c, 0.0f);
    wmma::mma_sync(c, p, q, c);
    wmma::store_matrix_sync((float *)memory, c, 16, wmma::mem_row_major);
    __syncwarp();
    real[THREAD] = ((float *)memory)[7 * THREAD];
}

struct running_total {
    int total;
    __device__ int operator()(int more)
    {
        return (total += more) - more;
    }
};

KERNEL(primitives)
{
    typedef cub::BlockReduce<int, 96> reduce;
    typedef cub::BlockScan<int, 96> scan;
    typedef cub::WarpScan<int, 8> warp_scan;
    __shared__ union {
        reduce::TempStorage of_reduce;
        scan::TempStorage of_scan;
    } storage;
    __shared__ cub::WarpReduce<int>::TempStorage of_warps[3];
    __shared__ warp_scan::TempStorage of_rows[12];
    const int t = threadIdx.x;
    int items[3], before, after, total, row_total;
    cub::BlockLoad<int, 96, 3>().Load(a, items, 280, 7);
    for (int &item : items)
        item >>= 12;
    const int v = items[0];
    const int sum = reduce(storage.of_reduce).Sum(items);
    __syncthreads();
    const int most = reduce(storage.of_reduce).Reduce(v, cuda::maximum<>(), 70);
    const float real_sum = cub::BlockReduce<float, 96>().Sum(x[t]);
    const int of_warp = cub::WarpReduce<int>(of_warps[t / 32]).Sum(v, 20);
    const int of_segment = cub::WarpReduce<int>(of_warps[t / 32]).HeadSegmentedSum(v, t % 5 == 0);
    out[t] =
        mix(t == 0 ? mix(sum, most) : 0, t % 32 == 0 ? of_warp : 0, t % 5 == 0 ? of_segment : 0);
    if (t == 0)
        *real = real_sum;

    warp_scan(of_rows[t / 8]).ExclusiveSum(v, before, row_total);
    warp_scan(of_rows[t / 8]).InclusiveScan(v, after, cuda::minimum<>());
    out[96 + t] = mix(before, after, row_total);
    scan(storage.of_scan).InclusiveSum(v, after, total);
    __syncthreads();
    scan(storage.of_scan).ExclusiveScan(v, before, -5, cuda::maximum<>());
    out[192 + t] = mix(after, total, before);
    running_total so_far = {100};
    for (int round = 0; round < 2; round++) {
        __syncthreads();
        scan(storage.of_scan).ExclusiveSum(items, items, so_far);
        for (int &item : items)
            item %= 1000;
    }
    cub::BlockStore<int, 96, 3, cub::BLOCK_STORE_STRIPED>().Store(out + 288, items, 285);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> semaphore(1);
__device__ cuda::std::atomic_flag taken;

KERNEL(more_of_the_standard_library)
{
    typedef cuda::std::numeric_limits<half> halves;
    typedef cuda::std::numeric_limits<nv_bfloat16> bfloats;
    const cuda::std::array<int, 2> two = {a[THREAD] & 1, a[THREAD + 1] & 1};
    const auto [left, right] = two;
    int first, second;
    cuda::std::tie(first, second) = cuda::std::make_pair(cuda::std::get<1>(two), left);
    const auto both = cuda::std::make_tuple(first, second);
    out[8 + THREAD] =
        mix(two == cuda::std::array<int, 2>{1, 0}, right, both < cuda::std::make_tuple(1, 1),
            cuda::std::apply([](int p, int q) { return p - q; }, both),
            cuda::std::get<1>(cuda::std::make_pair(1, second)), __half_as_ushort(halves::lowest()),
            __half_as_ushort(halves::epsilon()), __half_as_ushort(halves::min()),
            __bfloat16_as_ushort(bfloats::max()), __bfloat16_as_ushort(bfloats::infinity()));
    const cuda::std::complex<float> z(x[THREAD], x[THREAD + 1]);
    if (THREAD < 32)
        real[THREAD] = pow(z, 1.5f).real() + sin(z).imag() + cos(z).real();

    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cuda::atomic_ref<int, cuda::thread_scope_device> sum(out[0]), next(out[1]);
    cg::reduce_update_async(warp, sum, left + 2, cg::plus<int>());
    out[200 + cg::exclusive_scan_update(warp, next, 2)] = 1;
    if (warp.thread_rank() == 0) {
        semaphore.acquire();
        out[2] += THREAD;
        semaphore.release();
        if (!taken.test_and_set())
            out[3] += 4;
    }
}
