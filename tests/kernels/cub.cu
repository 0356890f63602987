#include <cub/block/block_reduce.cuh>

template <int Threads> __global__ void block_sum(int *out)
{
    using Reduce = cub::BlockReduce<int, Threads>;
    __shared__ typename Reduce::TempStorage storage;
    int sum = Reduce(storage).Sum(threadIdx.x);
    if (threadIdx.x == 0)
        *out = sum;
}
