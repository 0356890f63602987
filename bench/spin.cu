extern "C" __global__ void spin(long long cycles)
{
    for (long long end = clock64() + cycles; clock64() < end;)
        continue;
}
