/* The NVML functions that read a GPU's sensors, as X(export, parameters). Each returns 0 for
 * success. tests/abi checks them against NVIDIA's header. */
#ifndef DRIVER_NVML_API_H
#define DRIVER_NVML_API_H

#define NVML_FUNCTIONS(X)                                                   \
    X(nvmlInit_v2, (void))                                                  \
    X(nvmlDeviceGetHandleByPciBusId_v2, (const char *bus, void **gpu))      \
    X(nvmlDeviceGetPowerUsage, (void *gpu, unsigned *milliwatts))           \
    X(nvmlDeviceGetClockInfo, (void *gpu, int clock, unsigned *mhz))        \
    X(nvmlDeviceGetTemperature, (void *gpu, int sensor, unsigned *celsius)) \
    X(nvmlDeviceGetCurrentClocksThrottleReasons, (void *gpu, unsigned long long *reasons))

enum {
    SENSED_CLOCK = 1,       /* of the multiprocessors */
    SENSED_TEMPERATURE = 0, /* of the die */
    /* Throttle reasons: power cap, power brake, software and hardware thermal, and slowdown. */
    SENSED_THROTTLES = 0x4 | 0x80 | 0x20 | 0x40 | 0x8
};

#endif
