/* Written images, layers and images of buffers. The sampler of `turn` has no name that helps. */
kernel void turn(sampler_t how, write_only image2d_t target, read_only image2d_t source)
{
    const int x = get_local_id(0);
    const float value = 2 * read_imagef(source, how, (float2)(1.5f - x, 0.5f)).x;
    write_imagef(target, (int2)(x, 0), (float4)(value, 0, 0, 0));
    write_imagef(target, (int2)(x, 1), (float4)(value, -value, 0, 0));
}

kernel void read_layers_1(global float *out, read_only image1d_array_t source, sampler_t how)
{
    out[get_local_id(0)] = read_imagef(source, how, (float2)(1.5f, get_local_id(0))).x;
}

kernel void read_layers_2(global float *out, read_only image2d_array_t source, sampler_t how)
{
    out[get_local_id(0)] = read_imagef(source, how, (float4)(1.5f, 1.5f, get_local_id(0), 0)).x;
}

kernel void write_layers(write_only image2d_array_t target)
{
    write_imagef(target, (int4)(1, 0, get_local_id(0), 0), (float4)(-1.0f - get_local_id(0)));
}

kernel void fetch(global float *out, read_only image1d_buffer_t source)
{
    out[get_local_id(0)] = read_imagef(source, 2 * (int)get_local_id(0)).y;
}
