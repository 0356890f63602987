/* The platform, and finding its devices. */
#include "mock/opencl/opencl.h"

#define BROKEN_PLATFORM (OPENCL_PLATFORM + 1)
#define AS_HANDLE(number) ((void *)(uintptr_t)(number)) /* NOLINT(performance-no-int-to-ptr) */

/* Lists `total` handles, counting up or down from the first. */
static int list_handles(pgpu_mock *mock, uint64_t first, int step, cl_uint total, cl_uint capacity,
                        void **handles, cl_uint *count)
{
    if (handles ? capacity == 0 : !count)
        return mock_misuse(mock, CL_INVALID_VALUE, "there is no room for an answer");
    for (cl_uint i = 0; handles && i < total && i < capacity; i++, first += (uint64_t)step)
        handles[i] = AS_HANDLE(first);
    if (count)
        *count = total;
    return 0;
}

int mock_clGetPlatformIDs(void *self, cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    bool broken = ((pgpu_mock *)self)->flags & PGPU_MOCK_BROKEN_PLATFORM;
    return list_handles(self, broken ? BROKEN_PLATFORM : OPENCL_PLATFORM, -1, broken ? 2 : 1,
                        capacity, (void **)platforms, count);
}

int opencl_check_platform(pgpu_mock *mock, uint64_t platform)
{
    if (platform == 0 || platform == OPENCL_PLATFORM || platform == BROKEN_PLATFORM)
        return 0;
    return mock_misuse(mock, CL_INVALID_PLATFORM, "this driver has no such platform");
}

const char *opencl_version(const pgpu_mock *mock)
{
    return takes_spirv(mock)    ? "OpenCL 2.1 mock"
           : has_opencl_2(mock) ? "OpenCL 2.0 mock"
                                : "OpenCL 1.2 mock";
}

int mock_clGetPlatformInfo(void *self, cl_platform_id platform, QUERY_PARAMETERS)
{
    DEMAND(opencl_check_platform(self, (uintptr_t)platform));
    switch (what) {
    case CL_PLATFORM_NAME:
        return opencl_answer_string(
            self, QUERY, (uintptr_t)platform == BROKEN_PLATFORM ? "Broken OpenCL" : "Mock OpenCL");
    case CL_PLATFORM_VENDOR:
        return opencl_answer_string(self, QUERY, "polygpu");
    case CL_PLATFORM_VERSION:
        return opencl_answer_string(self, QUERY, opencl_version(self));
    case CL_PLATFORM_PROFILE:
        return opencl_answer_string(self, QUERY, "FULL_PROFILE");
    case CL_PLATFORM_EXTENSIONS:
        return opencl_answer_string(self, QUERY, "cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return opencl_answer_string(self, QUERY, "POLYGPU");
    default:
        return opencl_refuse_query(self, what);
    }
}

int opencl_find_devices(pgpu_mock *mock, cl_device_type type, struct device_list *devices)
{
    const cl_device_type known = (CL_DEVICE_TYPE_CUSTOM << 1) - 1;
    *devices = (struct device_list){0};
    if (!(type & known))
        return mock_misuse(mock, CL_INVALID_DEVICE_TYPE, "OpenCL has no such type of device");
    if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)))
        return CL_DEVICE_NOT_FOUND;
    for (int i = 0; i < (type & CL_DEVICE_TYPE_GPU ? mock->device_count : 1); i++)
        device_list_add(devices, i);
    return 0;
}

int mock_clGetDeviceIDs(void *self, cl_platform_id platform, cl_device_type type, cl_uint capacity,
                        cl_device_id *devices, cl_uint *count)
{
    struct device_list found;
    DEMAND(opencl_check_platform(self, (uintptr_t)platform));
    if ((uintptr_t)platform == BROKEN_PLATFORM)
        return CL_OUT_OF_RESOURCES;
    const int result = opencl_find_devices(self, type, &found);
    if (result == CL_DEVICE_NOT_FOUND && count)
        *count = 0;
    DEMAND(result);
    return list_handles(self, OPENCL_FIRST_DEVICE, 1, found.count, capacity, (void **)devices,
                        count);
}

int opencl_find_device(pgpu_mock *mock, cl_device_id device, int *index)
{
    *index = (int)((uintptr_t)device - OPENCL_FIRST_DEVICE);
    if ((uintptr_t)device - OPENCL_FIRST_DEVICE < (uint64_t)mock->device_count)
        return 0;
    return mock_misuse(mock, CL_INVALID_DEVICE, "this driver has no such device");
}

bool device_list_has(const struct device_list *devices, int index)
{
    return memchr(devices->indices, index, devices->count) != NULL;
}

void device_list_add(struct device_list *devices, int index)
{
    if (!device_list_has(devices, index))
        devices->indices[devices->count++] = (unsigned char)index;
}

int opencl_check_device(pgpu_mock *mock, const struct object *object, cl_device_id device)
{
    const uint64_t index = (uintptr_t)device - OPENCL_FIRST_DEVICE;
    if (index < MAX_DEVICES && device_list_has(&object->opencl->devices, (int)index))
        return 0;
    return mock_misuse(mock, CL_INVALID_DEVICE, "%s was not for that device", object->made_by);
}

int opencl_choose_devices(pgpu_mock *mock, const struct object *object, cl_uint count,
                          const cl_device_id *devices, struct device_list *chosen)
{
    if ((count > 0) != (devices != NULL))
        return mock_misuse(mock, CL_INVALID_VALUE, "the count and the list of devices disagree");
    *chosen = count > 0 ? (struct device_list){0} : object->opencl->devices;
    for (cl_uint i = 0; i < count; i++) {
        DEMAND(opencl_check_device(mock, object, devices[i]));
        device_list_add(chosen, (int)((uintptr_t)devices[i] - OPENCL_FIRST_DEVICE));
    }
    return 0;
}

/* The device lists no way to be partitioned, as most GPUs do. A program may try all the same. */
int mock_clCreateSubDevices(void *self, cl_device_id device,
                            const cl_device_partition_property *properties, cl_uint capacity,
                            cl_device_id *devices, cl_uint *count)
{
    (void)capacity;
    (void)devices;
    (void)count;
    DEMAND(opencl_find_device(self, device, &(int){0}));
    DEMAND_POINTER(properties, CL_INVALID_VALUE);
    return CL_INVALID_VALUE;
}

/* Only sub-devices have references. */
int mock_clRetainDevice(void *self, cl_device_id device)
{
    return opencl_find_device(self, device, &(int){0});
}

int mock_clReleaseDevice(void *self, cl_device_id device)
{
    return opencl_find_device(self, device, &(int){0});
}
