/* For files of kernels with one bug each. A comment that starts with "!" is on the line that must
 * be reported, and gives the kind; one that starts with "&" is on the other line that the report
 * must name. Both lie between the end of the kernel before and the end of their own.
 *
 * Each runs as 2 blocks of 128 threads, with 256 integers in `out` and 64 bytes of dynamic shared
 * memory. `n` is 1, and nothing has written the 256 integers of `fresh`. */
#define BUG(name) __global__ void name(int *out, int n, unsigned long long host, int *fresh)
#define THREAD (int)(blockIdx.x * blockDim.x + threadIdx.x)

__device__ int *remembered;

/* This runs first, with a buffer that is then freed. */
__global__ void remember(int *pointer)
{
    remembered = pointer;
}
