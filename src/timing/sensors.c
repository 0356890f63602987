/* The observer that reads power, clock and temperature. */
#include "driver/nvml_api.h"
#include "timing/timing.h"

#define MEMBER(name, parameters) int(*name) parameters; /* NOLINT(*macro-parentheses) */
static struct {
    NVML_FUNCTIONS(MEMBER)
} nvml;

static bool load_nvml(void)
{
    const char *setting = os_getenv("POLYGPU_NVML_LIBRARY");
    struct text reason = {0};
    void *library =
        os_library_open(setting ? setting : OS_CHOOSE("libnvidia-ml.so.1", "nvml.dll"), &reason);
    bool complete = library != NULL;
    text_free(&reason);
#define FIND(name, parameters) \
    complete = complete && (nvml.name = (int(*) parameters)os_library_function(library, #name));
    NVML_FUNCTIONS(FIND)
    return complete && nvml.nvmlInit_v2() == 0;
}

void sensors_open(pgpu_device *device, bool wanted, struct sensors *sensors)
{
    static os_mutex mutex = OS_MUTEX_INITIALIZER;
    static bool loaded;
    char bus[32] = "";
    *sensors = (struct sensors){.hottest = PGPU_UNKNOWN};
    /* The machine's real GPU says nothing about a mock, so a mock needs POLYGPU_NVML_LIBRARY. */
    if (!wanted || (!device->defaults.optimises && !os_getenv("POLYGPU_NVML_LIBRARY")))
        return;
    os_lock(&mutex);
    const bool present = loaded = loaded || load_nvml();
    os_unlock(&mutex);
    if (present && device->vtable->find_bus(device, bus, sizeof bus) &&
        nvml.nvmlDeviceGetHandleByPciBusId_v2(bus, &sensors->gpu) != 0)
        sensors->gpu = NULL;
}

void sensors_read(void *sensors)
{
    /* Limit the rate: a reading can take longer than a kernel, and the sensors update slowly. */
    const double pause = 0.01;
    struct sensors *state = sensors;
    unsigned value;
    unsigned long long reasons;
    if (!state->gpu || os_seconds() < state->next_reading)
        return;
    if (nvml.nvmlDeviceGetPowerUsage(state->gpu, &value) == 0) {
        state->sums[0] += value / 1e3;
        state->counts[0]++;
    }
    if (nvml.nvmlDeviceGetClockInfo(state->gpu, SENSED_CLOCK, &value) == 0) {
        state->sums[1] += value;
        state->counts[1]++;
    }
    if (nvml.nvmlDeviceGetTemperature(state->gpu, SENSED_TEMPERATURE, &value) == 0 &&
        value > state->hottest)
        state->hottest = value;
    if (nvml.nvmlDeviceGetCurrentClocksThrottleReasons(state->gpu, &reasons) == 0)
        state->throttled |= (reasons & SENSED_THROTTLES) != 0;
    state->next_reading = os_seconds() + pause;
}

void sensors_report(const struct sensors *sensors, pgpu_timing *timing)
{
    double *means[] = {&timing->watts, &timing->clock_mhz};
    for (size_t i = 0; i < COUNT(means); i++)
        *means[i] = sensors->counts[i] > 0 ? sensors->sums[i] / sensors->counts[i] : PGPU_UNKNOWN;
    timing->celsius = sensors->hottest;
    timing->throttled = sensors->throttled;
}
