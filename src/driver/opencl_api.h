/* OpenCL 1.2, as the ICD loader exports it:
 *     CALL(need, function, arguments...)
 *     MAKE(need, function, type, kind, arguments...)
 * A MAKE function returns a handle and reports its error through a last parameter. In a table it
 * has the form of the others: it stores the handle through a first parameter and returns the error.
 */
#ifndef DRIVER_OPENCL_API_H
#define DRIVER_OPENCL_API_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "driver/table.h"

typedef void *opencl_mapping;
typedef void opencl_context_callback(const char *, const void *, size_t, void *);
typedef void opencl_build_callback(cl_program, void *);
typedef void opencl_event_callback(cl_event, cl_int, void *);
typedef void opencl_memory_callback(cl_mem, void *);
typedef void opencl_native_kernel(void *);

#define OPENCL_CONTEXT USED(cl_context, context)
#define OPENCL_DEVICE USED(cl_device_id, device)
#define OPENCL_QUEUE USED(cl_command_queue, queue)
#define OPENCL_PROGRAM USED(cl_program, program)
#define OPENCL_KERNEL USED(cl_kernel, kernel)
#define OPENCL_FLAGS IN_NUMBER(cl_bitfield, flags)
#define OPENCL_BLOCKING (cl_bool, blocking, IN, blocking)
#define OPENCL_TRIPLE(name) (const size_t *, name, IN, sizes, 3)
#define OPENCL_QUERY                                                                       \
    (cl_uint, what, IN, constant), IN_HIDDEN(size_t, capacity), OUT_HIDDEN(void *, value), \
        OUT_HIDDEN(size_t *, size)
#define OPENCL_EVENTS IN_HIDDEN(cl_uint, count), (const cl_event *, events, IN, handles, count)
#define OPENCL_ENQUEUED OPENCL_EVENTS, (cl_event *, event, OUT, event)
#define OPENCL_RETAINED(type, kind) (type, kind, IN, retained, #kind)
#define OPENCL_FORMAT (const cl_image_format *, format, IN, format)
#define OPENCL_RECTANGLE(a, b)                                                   \
    OPENCL_TRIPLE(a##_origin), OPENCL_TRIPLE(b##_origin), OPENCL_TRIPLE(region), \
        IN_SIZE(a##_pitch), IN_HIDDEN(size_t, a##_slice), IN_SIZE(b##_pitch),    \
        IN_HIDDEN(size_t, b##_slice)

#define OPENCL_FUNCTIONS(CALL, MAKE)                                                               \
    CALL(REQUIRED, clGetPlatformIDs, IN_HIDDEN(cl_uint, capacity),                                 \
         (cl_platform_id *, platforms, OUT, platforms, count), (cl_uint *, count, OUT, int_at))    \
    CALL(REQUIRED, clGetPlatformInfo, USED(cl_platform_id, platform), OPENCL_QUERY)                \
    CALL(REQUIRED, clGetDeviceIDs, USED(cl_platform_id, platform),                                 \
         IN_NUMBER(cl_device_type, type), IN_HIDDEN(cl_uint, capacity),                            \
         (cl_device_id *, devices, OUT, devices, count), (cl_uint *, count, OUT, int_at))          \
    CALL(REQUIRED, clGetDeviceInfo, OPENCL_DEVICE, OPENCL_QUERY)                                   \
    MAKE(REQUIRED, clCreateContext, cl_context, context,                                           \
         IN_HIDDEN(const cl_context_properties *, properties), IN_HIDDEN(cl_uint, count),          \
         (const cl_device_id *, devices, IN, first, count),                                        \
         IN_HIDDEN(opencl_context_callback *, notify), IN_HIDDEN(void *, user))                    \
    CALL(REQUIRED, clGetContextInfo, OPENCL_CONTEXT, OPENCL_QUERY)                                 \
    CALL(REQUIRED, clReleaseContext, DESTROYED(cl_context, context))                               \
    MAKE(REQUIRED, clCreateCommandQueue, cl_command_queue, queue, OPENCL_CONTEXT, OPENCL_DEVICE,   \
         OPENCL_FLAGS)                                                                             \
    CALL(REQUIRED, clGetCommandQueueInfo, OPENCL_QUEUE, OPENCL_QUERY)                              \
    CALL(REQUIRED, clReleaseCommandQueue, DESTROYED(cl_command_queue, queue))                      \
    CALL(REQUIRED, clFlush, OPENCL_QUEUE)                                                          \
    CALL(REQUIRED, clFinish, OPENCL_QUEUE)                                                         \
    MAKE(REQUIRED, clCreateBuffer, cl_mem, memory, OPENCL_CONTEXT, OPENCL_FLAGS, IN_SIZE(size),    \
         IN_HIDDEN(void *, host))                                                                  \
    MAKE(REQUIRED, clCreateSubBuffer, cl_mem, memory, USED(cl_mem, parent), OPENCL_FLAGS,          \
         IN_HIDDEN(cl_buffer_create_type, how), (const void *, region, IN, sizes, 2))              \
    CALL(REQUIRED, clGetSupportedImageFormats, OPENCL_CONTEXT, OPENCL_FLAGS,                       \
         (cl_mem_object_type, type, IN, constant), IN_HIDDEN(cl_uint, capacity),                   \
         OUT_HIDDEN(cl_image_format *, formats), OUT_HIDDEN(cl_uint *, count))                     \
    MAKE(REQUIRED, clCreateImage, cl_mem, image, OPENCL_CONTEXT, OPENCL_FLAGS, OPENCL_FORMAT,      \
         (const cl_image_desc *, descriptor, IN, image), IN_HIDDEN(void *, host))                  \
    CALL(REQUIRED, clGetMemObjectInfo, USED(cl_mem, memory), OPENCL_QUERY)                         \
    MAKE(REQUIRED, clEnqueueMapBuffer, opencl_mapping, pinned, OPENCL_QUEUE, USED(cl_mem, memory), \
         OPENCL_BLOCKING, OPENCL_FLAGS, IN_SIZE(offset), IN_SIZE(size), OPENCL_ENQUEUED)           \
    CALL(REQUIRED, clEnqueueUnmapMemObject, OPENCL_QUEUE, USED(cl_mem, memory),                    \
         DESTROYED(void *, pinned), OPENCL_ENQUEUED)                                               \
    CALL(REQUIRED, clReleaseMemObject, DESTROYED(cl_mem, memory))                                  \
    MAKE(REQUIRED, clCreateSampler, cl_sampler, sampler, OPENCL_CONTEXT,                           \
         IN_NUMBER(cl_bool, normalized), (cl_addressing_mode, address, IN, constant),              \
         (cl_filter_mode, filter, IN, constant))                                                   \
    CALL(REQUIRED, clReleaseSampler, DESTROYED(cl_sampler, sampler))                               \
    CALL(REQUIRED, clEnqueueWriteBuffer, OPENCL_QUEUE, USED(cl_mem, memory), OPENCL_BLOCKING,      \
         IN_SIZE(offset), IN_SIZE(size), IN_BYTES(host, size), OPENCL_ENQUEUED)                    \
    CALL(REQUIRED, clEnqueueReadBuffer, OPENCL_QUEUE, USED(cl_mem, memory), OPENCL_BLOCKING,       \
         IN_SIZE(offset), IN_SIZE(size), (void *, host, IN, word, "host"), OPENCL_ENQUEUED)        \
    CALL(REQUIRED, clEnqueueCopyBuffer, OPENCL_QUEUE, USED(cl_mem, from), USED(cl_mem, to),        \
         IN_SIZE(from_offset), IN_SIZE(to_offset), IN_SIZE(size), OPENCL_ENQUEUED)                 \
    CALL(REQUIRED, clEnqueueWriteBufferRect, OPENCL_QUEUE, USED(cl_mem, memory), OPENCL_BLOCKING,  \
         OPENCL_RECTANGLE(memory, host), (const void *, host, IN, word, "host"), OPENCL_ENQUEUED)  \
    CALL(REQUIRED, clEnqueueReadBufferRect, OPENCL_QUEUE, USED(cl_mem, memory), OPENCL_BLOCKING,   \
         OPENCL_RECTANGLE(memory, host), (void *, host, IN, word, "host"), OPENCL_ENQUEUED)        \
    CALL(REQUIRED, clEnqueueCopyBufferRect, OPENCL_QUEUE, USED(cl_mem, from), USED(cl_mem, to),    \
         OPENCL_RECTANGLE(from, to), OPENCL_ENQUEUED)                                              \
    CALL(REQUIRED, clEnqueueFillBuffer, OPENCL_QUEUE, USED(cl_mem, memory),                        \
         IN_BYTES(pattern, pattern_size), IN_HIDDEN(size_t, pattern_size), IN_SIZE(offset),        \
         IN_SIZE(size), OPENCL_ENQUEUED)                                                           \
    CALL(REQUIRED, clEnqueueWriteImage, OPENCL_QUEUE, USED(cl_mem, image), OPENCL_BLOCKING,        \
         OPENCL_TRIPLE(origin), OPENCL_TRIPLE(region), IN_SIZE(pitch), IN_HIDDEN(size_t, slice),   \
         (const void *, host, IN, texels, pitch *region[1] * region[2]), OPENCL_ENQUEUED)          \
    CALL(REQUIRED, clEnqueueCopyBufferToImage, OPENCL_QUEUE, USED(cl_mem, memory),                 \
         USED(cl_mem, image), IN_SIZE(offset), OPENCL_TRIPLE(origin), OPENCL_TRIPLE(region),       \
         OPENCL_ENQUEUED)                                                                          \
    CALL(REQUIRED, clEnqueueReadImage, OPENCL_QUEUE, USED(cl_mem, image), OPENCL_BLOCKING,         \
         OPENCL_TRIPLE(origin), OPENCL_TRIPLE(region), IN_SIZE(pitch), IN_HIDDEN(size_t, slice),   \
         (void *, host, IN, word, "host"), OPENCL_ENQUEUED)                                        \
    CALL(REQUIRED, clEnqueueCopyImageToBuffer, OPENCL_QUEUE, USED(cl_mem, image),                  \
         USED(cl_mem, memory), OPENCL_TRIPLE(origin), OPENCL_TRIPLE(region), IN_SIZE(offset),      \
         OPENCL_ENQUEUED)                                                                          \
    MAKE(REQUIRED, clCreateProgramWithSource, cl_program, program, OPENCL_CONTEXT,                 \
         IN_HIDDEN(cl_uint, count), (const char **, sources, IN, sources, count),                  \
         IN_HIDDEN(const size_t *, lengths))                                                       \
    MAKE(REQUIRED, clCreateProgramWithBinary, cl_program, program, OPENCL_CONTEXT,                 \
         IN_HIDDEN(cl_uint, count), (const cl_device_id *, devices, IN, first, count),             \
         IN_HIDDEN(const size_t *, sizes), (const unsigned char **, binaries, IN, word, "binary"), \
         OUT_HIDDEN(cl_int *, statuses))                                                           \
    CALL(REQUIRED, clBuildProgram, OPENCL_PROGRAM, IN_HIDDEN(cl_uint, count),                      \
         (const cl_device_id *, devices, IN, first, count), (const char *, options, IN, options),  \
         IN_HIDDEN(opencl_build_callback *, notify), IN_HIDDEN(void *, user))                      \
    CALL(OPTIONAL, clCompileProgram, OPENCL_PROGRAM, IN_HIDDEN(cl_uint, count),                    \
         (const cl_device_id *, devices, IN, first, count), (const char *, options, IN, options),  \
         IN_HIDDEN(cl_uint, header_count),                                                         \
         (const cl_program *, headers, IN, hidden, header_count), IN_HIDDEN(const char **, names), \
         IN_HIDDEN(opencl_build_callback *, notify), IN_HIDDEN(void *, user))                      \
    MAKE(OPTIONAL, clLinkProgram, cl_program, program, OPENCL_CONTEXT, IN_HIDDEN(cl_uint, count),  \
         (const cl_device_id *, devices, IN, first, count), (const char *, options, IN, options),  \
         IN_NUMBER(cl_uint, input_count), (const cl_program *, inputs, IN, hidden, input_count),   \
         IN_HIDDEN(opencl_build_callback *, notify), IN_HIDDEN(void *, user))                      \
    CALL(REQUIRED, clGetProgramInfo, OPENCL_PROGRAM, OPENCL_QUERY)                                 \
    CALL(REQUIRED, clGetProgramBuildInfo, OPENCL_PROGRAM, OPENCL_DEVICE, OPENCL_QUERY)             \
    CALL(REQUIRED, clReleaseProgram, DESTROYED(cl_program, program))                               \
    MAKE(REQUIRED, clCreateKernel, cl_kernel, kernel, OPENCL_PROGRAM, IN_STRING(name))             \
    CALL(REQUIRED, clGetKernelInfo, OPENCL_KERNEL, OPENCL_QUERY)                                   \
    CALL(REQUIRED, clGetKernelArgInfo, OPENCL_KERNEL, IN_NUMBER(cl_uint, index), OPENCL_QUERY)     \
    CALL(REQUIRED, clGetKernelWorkGroupInfo, OPENCL_KERNEL, OPENCL_DEVICE, OPENCL_QUERY)           \
    CALL(REQUIRED, clSetKernelArg, OPENCL_KERNEL, IN_NUMBER(cl_uint, index), IN_SIZE(size),        \
         IN_BYTES(value, size))                                                                    \
    CALL(REQUIRED, clReleaseKernel, DESTROYED(cl_kernel, kernel))                                  \
    CALL(REQUIRED, clEnqueueNDRangeKernel, OPENCL_QUEUE, OPENCL_KERNEL,                            \
         IN_HIDDEN(cl_uint, dimensions), IN_HIDDEN(const size_t *, offset),                        \
         (const size_t *, global, IN, sizes, dimensions),                                          \
         (const size_t *, local, IN, sizes, dimensions), OPENCL_ENQUEUED)                          \
    CALL(REQUIRED, clEnqueueMarkerWithWaitList, OPENCL_QUEUE, OPENCL_ENQUEUED)                     \
    CALL(REQUIRED, clEnqueueBarrierWithWaitList, OPENCL_QUEUE, OPENCL_ENQUEUED)                    \
    CALL(REQUIRED, clWaitForEvents, OPENCL_EVENTS)                                                 \
    CALL(REQUIRED, clGetEventInfo, USED(cl_event, event), OPENCL_QUERY)                            \
    CALL(REQUIRED, clGetEventProfilingInfo, USED(cl_event, event), OPENCL_QUERY)                   \
    CALL(REQUIRED, clReleaseEvent, DESTROYED(cl_event, event))                                     \
    OPENCL_CLIENT_FUNCTIONS(CALL, MAKE)

/* The rest of OpenCL 1.2, which only other programs call. */
#define OPENCL_CLIENT_FUNCTIONS(CALL, MAKE)                                                        \
    CALL(CLIENT, clCreateSubDevices, OPENCL_DEVICE,                                                \
         IN_HIDDEN(const cl_device_partition_property *, properties),                              \
         IN_HIDDEN(cl_uint, capacity), OUT_HIDDEN(cl_device_id *, devices),                        \
         OUT_HIDDEN(cl_uint *, count))                                                             \
    CALL(CLIENT, clRetainDevice, OPENCL_DEVICE)                                                    \
    CALL(CLIENT, clReleaseDevice, OPENCL_DEVICE)                                                   \
    MAKE(CLIENT, clCreateContextFromType, cl_context, context,                                     \
         IN_HIDDEN(const cl_context_properties *, properties), IN_NUMBER(cl_device_type, type),    \
         IN_HIDDEN(opencl_context_callback *, notify), IN_HIDDEN(void *, user))                    \
    CALL(CLIENT, clRetainContext, OPENCL_RETAINED(cl_context, context))                            \
    CALL(CLIENT, clRetainCommandQueue, OPENCL_RETAINED(cl_command_queue, queue))                   \
    CALL(CLIENT, clRetainMemObject, OPENCL_RETAINED(cl_mem, memory))                               \
    CALL(CLIENT, clRetainSampler, OPENCL_RETAINED(cl_sampler, sampler))                            \
    CALL(CLIENT, clRetainProgram, OPENCL_RETAINED(cl_program, program))                            \
    CALL(CLIENT, clRetainKernel, OPENCL_RETAINED(cl_kernel, kernel))                               \
    CALL(CLIENT, clRetainEvent, OPENCL_RETAINED(cl_event, event))                                  \
    CALL(CLIENT, clSetMemObjectDestructorCallback, USED(cl_mem, memory),                           \
         IN_HIDDEN(opencl_memory_callback *, notify), IN_HIDDEN(void *, user))                     \
    CALL(CLIENT, clEnqueueMigrateMemObjects, OPENCL_QUEUE, IN_HIDDEN(cl_uint, memory_count),       \
         (const cl_mem *, memories, IN, handles, memory_count), OPENCL_FLAGS, OPENCL_ENQUEUED)     \
    MAKE(CLIENT, clCreateImage2D, cl_mem, image, OPENCL_CONTEXT, OPENCL_FLAGS, OPENCL_FORMAT,      \
         IN_SIZE(width), IN_SIZE(height), IN_SIZE(pitch), IN_HIDDEN(void *, host))                 \
    MAKE(CLIENT, clCreateImage3D, cl_mem, image, OPENCL_CONTEXT, OPENCL_FLAGS, OPENCL_FORMAT,      \
         IN_SIZE(width), IN_SIZE(height), IN_SIZE(depth), IN_SIZE(pitch), IN_SIZE(slice),          \
         IN_HIDDEN(void *, host))                                                                  \
    CALL(CLIENT, clGetImageInfo, USED(cl_mem, image), OPENCL_QUERY)                                \
    CALL(CLIENT, clGetSamplerInfo, USED(cl_sampler, sampler), OPENCL_QUERY)                        \
    CALL(CLIENT, clEnqueueCopyImage, OPENCL_QUEUE, USED(cl_mem, from), USED(cl_mem, to),           \
         OPENCL_TRIPLE(from_origin), OPENCL_TRIPLE(to_origin), OPENCL_TRIPLE(region),              \
         OPENCL_ENQUEUED)                                                                          \
    CALL(CLIENT, clEnqueueFillImage, OPENCL_QUEUE, USED(cl_mem, image),                            \
         IN_BYTES(color, sizeof(cl_float4)), OPENCL_TRIPLE(origin), OPENCL_TRIPLE(region),         \
         OPENCL_ENQUEUED)                                                                          \
    MAKE(CLIENT, clEnqueueMapImage, opencl_mapping, pinned, OPENCL_QUEUE, USED(cl_mem, image),     \
         OPENCL_BLOCKING, OPENCL_FLAGS, OPENCL_TRIPLE(origin), OPENCL_TRIPLE(region),              \
         OUT_SIZE(pitch), OUT_SIZE(slice), OPENCL_ENQUEUED)                                        \
    MAKE(CLIENT, clCreateProgramWithBuiltInKernels, cl_program, program, OPENCL_CONTEXT,           \
         IN_HIDDEN(cl_uint, count), (const cl_device_id *, devices, IN, first, count),             \
         IN_STRING(names))                                                                         \
    CALL(CLIENT, clUnloadPlatformCompiler, USED(cl_platform_id, platform))                         \
    CALL(CLIENT, clCreateKernelsInProgram, OPENCL_PROGRAM, IN_HIDDEN(cl_uint, capacity),           \
         (cl_kernel *, kernels, OUT, kernels, count), (cl_uint *, count, OUT, int_at))             \
    CALL(CLIENT, clEnqueueTask, OPENCL_QUEUE, OPENCL_KERNEL, OPENCL_ENQUEUED)                      \
    CALL(CLIENT, clEnqueueNativeKernel, OPENCL_QUEUE, IN_HIDDEN(opencl_native_kernel *, function), \
         IN_HIDDEN(void *, block), IN_SIZE(size), IN_HIDDEN(cl_uint, memory_count),                \
         (const cl_mem *, memories, IN, handles, memory_count), IN_HIDDEN(const void **, places),  \
         OPENCL_ENQUEUED)                                                                          \
    CALL(CLIENT, clEnqueueMarker, OPENCL_QUEUE, (cl_event *, event, OUT, event))                   \
    CALL(CLIENT, clEnqueueBarrier, OPENCL_QUEUE)                                                   \
    CALL(CLIENT, clEnqueueWaitForEvents, OPENCL_QUEUE, OPENCL_EVENTS)                              \
    MAKE(CLIENT, clCreateUserEvent, cl_event, event, OPENCL_CONTEXT)                               \
    CALL(CLIENT, clSetUserEventStatus, USED(cl_event, event), IN_NUMBER(cl_int, status))           \
    CALL(CLIENT, clSetEventCallback, USED(cl_event, event), IN_NUMBER(cl_int, status),             \
         IN_HIDDEN(opencl_event_callback *, notify), IN_HIDDEN(void *, user))

/* In the table's own form, since a row needs an argument. */
#define OPENCL_BARE_FUNCTIONS(CALL) CALL(CLIENT, clUnloadCompiler, IN_HIDDEN(int, nothing))

/* What polygpu uses of OpenCL 2, in the table's own form, since two of these give no result. */
#define OPENCL_2_FUNCTIONS(CALL)                                                               \
    CALL(OPTIONAL, clCreateCommandQueueWithProperties, CREATED(cl_command_queue, queue),       \
         OPENCL_CONTEXT, OPENCL_DEVICE, (const cl_bitfield *, properties, IN, properties))     \
    CALL(OPTIONAL, clSVMAlloc, CREATED(opencl_mapping, managed), OPENCL_CONTEXT, OPENCL_FLAGS, \
         IN_SIZE(size), IN_HIDDEN(cl_uint, alignment))                                         \
    CALL(OPTIONAL, clSVMFree, OPENCL_CONTEXT, DESTROYED(void *, managed))                      \
    CALL(OPTIONAL, clCreateProgramWithIL, CREATED(cl_program, program), OPENCL_CONTEXT,        \
         (const void *, code, IN, word, "spirv"), IN_HIDDEN(size_t, size))

/* (our name, value, Khronos's name), for what the headers of OpenCL 1.2 lack. */
#define OPENCL_2_CONSTANTS(X)                                                          \
    X(OPENCL_DEVICE_SVM, 0x1053, CL_DEVICE_SVM_CAPABILITIES)                           \
    X(OPENCL_DEVICE_IL_VERSION, 0x105B, CL_DEVICE_IL_VERSION)                          \
    X(OPENCL_DEVICE_VARIABLE_SIZE, 0x104D, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)         \
    X(OPENCL_DEVICE_GENERIC_POINTERS, 0x1069, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT) \
    X(OPENCL_READ_AND_WRITE, 1 << 12, CL_MEM_KERNEL_READ_AND_WRITE)                    \
    X(OPENCL_PROGRAM_IL, 0x1169, CL_PROGRAM_IL)                                        \
    X(OPENCL_DEVICE_FINE_GRAIN, 2, CL_DEVICE_SVM_FINE_GRAIN_BUFFER)                    \
    X(OPENCL_MEMORY_FINE_GRAIN, 1 << 10, CL_MEM_SVM_FINE_GRAIN_BUFFER)                 \
    X(OPENCL_QUEUE_PRIORITY, 0x1096, CL_QUEUE_PRIORITY_KHR)                            \
    X(OPENCL_PRIORITY_HIGH, 1, CL_QUEUE_PRIORITY_HIGH_KHR)                             \
    X(OPENCL_PRIORITY_LOW, 4, CL_QUEUE_PRIORITY_LOW_KHR)
#define OPENCL_ENUMERATOR(name, value, theirs) name = (value),
enum {
    OPENCL_2_CONSTANTS(OPENCL_ENUMERATOR)
};

typedef cl_command_queue opencl_create_queue(cl_context, cl_device_id, const cl_bitfield *,
                                             cl_int *);
typedef cl_program opencl_create_from_spirv(cl_context, const void *, size_t, cl_int *);
typedef cl_int opencl_unload_compiler(void);
typedef void *opencl_allocate_shared(cl_context, cl_bitfield, size_t, cl_uint);
typedef void opencl_free_shared(cl_context, void *);

/* Whether a program's source string holds polygpu's own headers. A `length` of 0 means that the
 * string is NUL-terminated. */
bool opencl_is_library_source(const char *source, size_t length);

/* With a kernel's name after it, a macro that polygpu defines to give that kernel views at any
 * offset. After its own parameters, it then has a ulong for each pointer that is not local. */
#define OPENCL_OFFSETS_PREFIX "pgpu_offsets_"

/* CL_DEVICE_PCI_BUS_INFO_KHR, which older headers lack: the PCI domain, bus, device, function. */
#define OPENCL_DEVICE_BUS 0x410F

/* What NVIDIA's driver answers after a kernel has read or written outside its memory. */
#define OPENCL_NVIDIA_ILLEGAL_ADDRESS (-9999)

#define OPENCL_OWN_FORMS(CALL) OPENCL_BARE_FUNCTIONS(CALL) OPENCL_2_FUNCTIONS(CALL)

#define OPENCL_INDEX(need, slot, ...) slot##_index,
#define OPENCL_DECLARE_CALL(need, slot, ...) DECLARE_FUNCTION(slot, __VA_ARGS__)
#define OPENCL_DECLARE_MAKE(need, slot, type, kind, ...) \
    DECLARE_FUNCTION(slot, CREATED(type, kind), __VA_ARGS__)

enum {
    OPENCL_FUNCTIONS(OPENCL_INDEX, OPENCL_INDEX)
    OPENCL_OWN_FORMS(OPENCL_INDEX) OPENCL_FUNCTION_COUNT
};
OPENCL_FUNCTIONS(OPENCL_DECLARE_CALL, OPENCL_DECLARE_MAKE)
OPENCL_OWN_FORMS(OPENCL_DECLARE_CALL)

extern const struct api opencl_api;

#endif
