namespace image
{
namespace tuning
{
__constant__ int offset;
}

template <class T, int Factor> __global__ void multiply(T *value)
{
    *value = *value * Factor + tuning::offset;
}
} // namespace image

enum class mode : short {
    off,
    on
};

__global__ void choose(int *out, mode which)
{
    *out = which == mode::on;
}
