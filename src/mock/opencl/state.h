/* What OpenCL keeps about an object, beyond what every mock does. */
#ifndef MOCK_OPENCL_STATE_H
#define MOCK_OPENCL_STATE_H

#include "driver/opencl_api.h"
#include "mock/model.h"

/* Indices of devices, in the order that the caller gave them. */
struct device_list {
    cl_uint count;
    unsigned char indices[MAX_DEVICES];
};

/* Exactly one of the three functions is set. */
struct opencl_callback {
    struct opencl_callback *next;
    opencl_event_callback *on_event;
    opencl_memory_callback *on_memory;
    opencl_build_callback *on_build;
    void *handle, *user;
    cl_int status;        /* that the event must reach */
    struct object *event; /* held until the callback has run */
};

/* A box of a buffer or an image that the host has mapped. Its x is in bytes. */
struct mapping {
    struct mapping *next;
    void *address;
    size_t origin[3], region[3];
    bool writes;
};

/* Each kind of object uses only its own part, and the rest stays zeros. */
struct opencl_state {
    unsigned retains; /* the caller's references, beyond the first */
    /* A query or a callback has handed it out, so the caller may use it for as long as it lives. */
    bool is_lent;
    struct device_list devices; /* of a context or a program */
    struct {
        cl_context_properties properties[5];
        size_t property_count; /* with the closing 0 */
    } context;
    struct {
        uint64_t last; /* the number of its last operation */
        /* The last range of its operations that was terminated, and the user event behind that. */
        uint64_t failed_from, failed_until, failed_by;
    } queue;
    struct {
        cl_command_type command;
        cl_int failure;
        _Atomic(uint32_t) is_set; /* of a user event: the word that opens its gate */
    } event;
    struct {
        cl_mem_flags flags;
        unsigned char *host; /* with CL_MEM_USE_HOST_PTR: where mappings go */
        size_t host_pitch, host_slice;
        struct mapping *mappings;
        struct opencl_callback *destructors; /* newest first */
        cl_mem_object_type image_type;
        cl_image_format format;
    } memory;
    struct {
        cl_bool normalized;
        cl_addressing_mode address;
        cl_filter_mode filter;
    } sampler;
    struct {
        struct text source, options; /* as the caller gave them */
        bool has_source, from_binary, from_spirv;
        cl_program_binary_type binary_type;
        cl_build_status status;
        struct device_list built; /* the devices that `status` is about */
    } program;
};

#endif
