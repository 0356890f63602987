// The structs and most constants are Khronos's own, so little but the prototypes is left to check.
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "driver/opencl_api.h"

#include "abi.hpp"

#define CALL(need, name, ...) PROTOTYPE(name, int(PARAMETERS(__VA_ARGS__)))
#define MAKE(need, name, type, kind, ...) PROTOTYPE(name, type(PARAMETERS(__VA_ARGS__), cl_int *))
#define CONSTANT(ours, value, theirs) VALUE(theirs, ours)

int main()
{
    OPENCL_FUNCTIONS(CALL, MAKE)
    OPENCL_2_CONSTANTS(CONSTANT)
    PROTOTYPE(clCreateCommandQueueWithProperties, opencl_create_queue)
    PROTOTYPE(clSVMAlloc, opencl_allocate_shared)
    PROTOTYPE(clSVMFree, opencl_free_shared)
    printf("%d checks against OpenCL's headers\n", checks);
}
