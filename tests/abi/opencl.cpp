// The constants and structs are Khronos's own, so only the prototypes are left to check.
#include "driver/opencl_api.h"

#include "abi.hpp"

#define CALL(need, name, ...) PROTOTYPE(name, int(PARAMETERS(__VA_ARGS__)))
#define MAKE(need, name, type, kind, ...) PROTOTYPE(name, type(PARAMETERS(__VA_ARGS__), cl_int *))

int main()
{
    OPENCL_FUNCTIONS(CALL, MAKE)
    printf("%d checks against OpenCL's headers\n", checks);
}
