#include "base/dlpack.h"
#include "driver/nvml_api.h"

#include <dlpack/dlpack.h>
#include <nvml.h>

#include "abi.hpp"

#define CONSTANT(ours, value, theirs) VALUE(theirs, ours)
#define FUNCTION(name, parameters) PROTOTYPE(name, int parameters)
#define TENSOR(ours, theirs) FIELD(dl_tensor, ours, DLTensor, theirs)
#define MANAGED(ours, theirs)                 \
    SIZE(ours, theirs)                        \
    FIELD(ours, tensor, theirs, dl_tensor)    \
    FIELD(ours, context, theirs, manager_ctx) \
    FIELD(ours, deleter, theirs, deleter)

int main()
{
    DL_CONSTANTS(CONSTANT)
    TENSOR(data, data)
    TENSOR(device_type, device.device_type)
    TENSOR(device_id, device.device_id)
    TENSOR(dimensions, ndim)
    TENSOR(code, dtype.code)
    TENSOR(bits, dtype.bits)
    TENSOR(lanes, dtype.lanes)
    TENSOR(shape, shape)
    TENSOR(strides, strides)
    TENSOR(byte_offset, byte_offset)
    MANAGED(dl_legacy, DLManagedTensor)
    MANAGED(dl_versioned, DLManagedTensorVersioned)
    FIELD(dl_versioned, major, DLManagedTensorVersioned, version.major)
    FIELD(dl_versioned, minor, DLManagedTensorVersioned, version.minor)
    FIELD(dl_versioned, flags, DLManagedTensorVersioned, flags)

    NVML_FUNCTIONS(FUNCTION)
    VALUE(NVML_CLOCK_SM, SENSED_CLOCK)
    VALUE(NVML_TEMPERATURE_GPU, SENSED_TEMPERATURE)
    VALUE(nvmlClocksThrottleReasonSwPowerCap | nvmlClocksThrottleReasonHwPowerBrakeSlowdown |
              nvmlClocksThrottleReasonSwThermalSlowdown |
              nvmlClocksThrottleReasonHwThermalSlowdown | nvmlClocksThrottleReasonHwSlowdown,
          SENSED_THROTTLES)
    printf("%d checks against DLPack %d.%d and NVML %d\n", checks, DLPACK_MAJOR_VERSION,
           DLPACK_MINOR_VERSION, NVML_API_VERSION);
}
