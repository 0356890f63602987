// The structs and most constants are Khronos's own, so little but the prototypes is left to check.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include "driver/opencl_api.h"
#include "mock/drop_in/opencl/unmodelled.h"

#include <CL/cl_egl.h>
#include <CL/cl_gl.h>
#include <tuple>

#include "abi.hpp"

#define CALL(need, name, ...) PROTOTYPE(name, int(PARAMETERS(__VA_ARGS__)))
#define MAKE(need, name, type, kind, ...) PROTOTYPE(name, type(PARAMETERS(__VA_ARGS__), cl_int *))
#define CONSTANT(ours, value, theirs) VALUE(theirs, ours)

template <class F> struct parts;
template <class R, class... A> struct parts<R(A...)> {
    static constexpr size_t count = sizeof...(A);
    static constexpr bool gives_pointer = std::is_pointer_v<R>;
    using last = std::tuple_element_t<count - 1, std::tuple<A...>>;
};
#define PARTS(name) parts<decltype(name)>
#define REFUSED_CALL(name) CHECK(!PARTS(name)::gives_pointer, #name)
#define REFUSED_POINTER(name) CHECK(PARTS(name)::gives_pointer, #name)
#define REFUSED_MAKE(name, before)                                                             \
    CHECK((PARTS(name)::count == (before) + 1 && std::is_same_v<PARTS(name)::last, cl_int *>), \
          #name)

int main()
{
    OPENCL_FUNCTIONS(CALL, MAKE)
    OPENCL_2_CONSTANTS(CONSTANT)
    UNMODELLED_FUNCTIONS(REFUSED_CALL, REFUSED_MAKE, REFUSED_POINTER)
    PROTOTYPE(clUnloadCompiler, opencl_unload_compiler)
    PROTOTYPE(clCreateProgramWithIL, opencl_create_from_spirv)
    PROTOTYPE(clCreateCommandQueueWithProperties, opencl_create_queue)
    PROTOTYPE(clSVMAlloc, opencl_allocate_shared)
    PROTOTYPE(clSVMFree, opencl_free_shared)
    printf("%d checks against OpenCL's headers\n", checks);
}
