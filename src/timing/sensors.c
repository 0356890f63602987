/* The observer that reads power, clock and temperature. */
#include "driver/nvml_api.h"
#include "timing/timing.h"

#define MEMBER(name, parameters) int(*name) parameters; /* NOLINT(*macro-parentheses) */
static struct {
    NVML_FUNCTIONS(MEMBER)
} nvml;

static bool load(void)
{
    const char *setting = os_setting("POLYGPU_NVML_LIBRARY");
    struct text reason = {0};
    void *library = os_library_open(setting ? setting : "libnvidia-ml.so.1", &reason);
    bool whole = library != NULL;
    text_free(&reason);
#define FIND(name, parameters) \
    whole = whole && (nvml.name = (int(*) parameters)os_library_function(library, #name));
    NVML_FUNCTIONS(FIND)
    return whole && nvml.nvmlInit_v2() == 0;
}

void sensors_open(pgpu_device *device, bool wanted, struct sensors *sensors)
{
    static os_mutex mutex = OS_MUTEX_INITIALIZER;
    static bool loaded;
    char bus[32] = "";
    *sensors = (struct sensors){.hottest = PGPU_UNKNOWN};
    /* The machine's own GPU says nothing about a mock. */
    if (!wanted || (!device->defaults.speeds_up && !os_setting("POLYGPU_NVML_LIBRARY")))
        return;
    os_lock(&mutex);
    const bool present = loaded = loaded || load();
    os_unlock(&mutex);
    if (present && device->vtable->find_bus(device, bus, sizeof bus) &&
        nvml.nvmlDeviceGetHandleByPciBusId_v2(bus, &sensors->gpu) != 0)
        sensors->gpu = NULL;
}

void sensors_read(void *sensors)
{
    /* A reading can take longer than a kernel, and the sensors are slower still. */
    const double pause = 0.01;
    struct sensors *it = sensors;
    unsigned value;
    unsigned long long reasons;
    if (!it->gpu || os_seconds() < it->next_reading)
        return;
    if (nvml.nvmlDeviceGetPowerUsage(it->gpu, &value) == 0) {
        it->sums[0] += value / 1e3;
        it->counts[0]++;
    }
    if (nvml.nvmlDeviceGetClockInfo(it->gpu, SENSED_CLOCK, &value) == 0) {
        it->sums[1] += value;
        it->counts[1]++;
    }
    if (nvml.nvmlDeviceGetTemperature(it->gpu, SENSED_TEMPERATURE, &value) == 0 &&
        value > it->hottest)
        it->hottest = value;
    if (nvml.nvmlDeviceGetCurrentClocksThrottleReasons(it->gpu, &reasons) == 0)
        it->throttled |= (reasons & SENSED_THROTTLES) != 0;
    it->next_reading = os_seconds() + pause;
}

void sensors_report(const struct sensors *sensors, pgpu_timing *timing)
{
    double *means[] = {&timing->watts, &timing->clock_mhz};
    for (size_t i = 0; i < COUNT(means); i++)
        *means[i] = sensors->counts[i] > 0 ? sensors->sums[i] / sensors->counts[i] : PGPU_UNKNOWN;
    timing->celsius = sensors->hottest;
    timing->throttled = sensors->throttled;
}
