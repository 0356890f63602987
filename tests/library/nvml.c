/* Stands in for NVML. It knows the mocks' first device, which is hot and held back by its power. */
#include <string.h>

#include "driver/nvml_api.h"

#define DECLARE(name, parameters) int name parameters;
NVML_FUNCTIONS(DECLARE)

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *bus, void **gpu)
{
    *gpu = gpu;
    return strcmp(bus, "0000:01:00.0") != 0;
}

#define READING(value) ((value), gpu == NULL)

int nvmlDeviceGetPowerUsage(void *gpu, unsigned *milliwatts)
{
    return READING(*milliwatts = 650500);
}

int nvmlDeviceGetClockInfo(void *gpu, int clock, unsigned *mhz)
{
    return READING(*mhz = clock == SENSED_CLOCK ? 1410 : 1);
}

int nvmlDeviceGetTemperature(void *gpu, int sensor, unsigned *celsius)
{
    return READING(*celsius = sensor == SENSED_TEMPERATURE ? 83 : 1);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *gpu, unsigned long long *reasons)
{
    return READING(*reasons = 0x4);
}
