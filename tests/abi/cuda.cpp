#include "driver/rtc_api.h"

#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string_view>

#include "layouts.hpp"

// cuda.h turns a plain name into the export that goes with its structs, such as cuMemAlloc_v2. The
// older cuEventElapsedTime has the same prototype, and drivers before 12.8 have no other.
#define SPELL(name) std::string_view(#name)
#undef cuEventElapsedTime
decltype(cuEventElapsedTime_v2) cuEventElapsedTime;
#define FUNCTION_AND_EXPORT(exported, slot, ...) \
    CHECK(SPELL(exported) == SPELL(slot), #slot) \
    PROTOTYPE(exported, int(PARAMETERS(__VA_ARGS__)))

#define FUNCTION(need, slot, cuda, hip, ...) \
    UNLESS_NONE(FUNCTION_AND_EXPORT, cuda, slot, __VA_ARGS__)
#define CONSTANT(ours, value, cuda, ...) UNLESS_NONE(VALUE, cuda, ours)

int main()
{
    CUHIP_FUNCTIONS(FUNCTION)
    RTC_FUNCTIONS(FUNCTION)
    CUHIP_CONSTANTS(CONSTANT)
    CUHIP_RESULTS(CONSTANT)
    RTC_RESULTS(CONSTANT)
    LINK_RESULTS(CONSTANT)
    LINK_CONSTANTS(CONSTANT)
    COPY_2D(cuhip_copy_2d, CUDA_MEMCPY2D)
    COPY_3D(cuda_copy_3d, CUDA_MEMCPY3D)
    ARRAY(CUDA_ARRAY3D_DESCRIPTOR)
    RESOURCE(CUDA_RESOURCE_DESC)
    TEXTURE(CUDA_TEXTURE_DESC)
    printf("%d checks against CUDA %d\n", checks, CUDA_VERSION);
}
