/* Copies the tile at a place of a 2D tensor map through shared memory, as it lies there. */
#include <cuda.h>

__device__ void load(const CUtensorMap *map, int *out, int count, int x, int y)
{
    __shared__ alignas(1024) int tile[256];
    __shared__ unsigned long long barrier;
    const unsigned to = (unsigned)__cvta_generic_to_shared(tile);
    const unsigned gate = (unsigned)__cvta_generic_to_shared(&barrier);
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" : : "r"(gate) : "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                 :
                 : "r"(gate), "r"(count * 4)
                 : "memory");
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%3, %4}], [%2];"
                 :
                 : "r"(to), "l"(map), "r"(gate), "r"(x), "r"(y)
                 : "memory");
    int done = 0;
    for (int tries = 0; !done && tries < 1 << 20; tries++)
        asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.s32 "
                     "%0, 1, 0, p; }"
                     : "=r"(done)
                     : "r"(gate)
                     : "memory");
    for (int i = 0; i < count; i++)
        out[i] = tile[i];
}

__global__ void by_value(const __grid_constant__ CUtensorMap map, int *out, int count, int x, int y)
{
    load(&map, out, count, x, y);
}

__global__ void by_pointer(const CUtensorMap *map, int *out, int count, int x, int y)
{
    asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map) : "memory");
    load(map, out, count, x, y);
}
