/* What a device says of itself. Figures that its profile lacks are plausible ones for a GPU. */
#include "mock/opencl/opencl.h"

/* Those before cl_khr_fp64 are core features, whose names OpenCL 1.2 still lists. */
#define EXTENSIONS                                                          \
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "       \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics " \
    "cl_khr_local_int32_extended_atomics cl_khr_fp64 cl_khr_fp16"

enum {
    FIRST_VENDORS_QUESTION = 0x4000,
    LAST_VENDORS_QUESTION = 0x4FFF,
    IEEE_754 = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
               CL_FP_ROUND_TO_INF | CL_FP_FMA
};

/* clang-format off */
#define FIGURE(name, type, figure) {CL_DEVICE_##name, sizeof(type), figure}
#define VECTOR_WIDTHS(type) \
    FIGURE(PREFERRED_VECTOR_WIDTH_##type, cl_uint, 1), FIGURE(NATIVE_VECTOR_WIDTH_##type, cl_uint, 1)
/* clang-format on */

static const struct figure {
    cl_uint what;
    size_t size;
    uint64_t value;
} figures[] = {
    FIGURE(TYPE, cl_device_type, CL_DEVICE_TYPE_GPU),
    FIGURE(PLATFORM, cl_platform_id, OPENCL_PLATFORM),
    FIGURE(VENDOR_ID, cl_uint, 0),
    FIGURE(AVAILABLE, cl_bool, CL_TRUE),
    FIGURE(COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    FIGURE(LINKER_AVAILABLE, cl_bool, CL_TRUE),
    FIGURE(MAX_CLOCK_FREQUENCY, cl_uint, 1000),
    FIGURE(MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    FIGURE(ADDRESS_BITS, cl_uint, 64),
    FIGURE(ENDIAN_LITTLE, cl_bool, CL_TRUE),
    FIGURE(ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    FIGURE(HOST_UNIFIED_MEMORY, cl_bool, CL_FALSE),
    FIGURE(IMAGE_SUPPORT, cl_bool, CL_TRUE),
    FIGURE(MAX_READ_IMAGE_ARGS, cl_uint, 128),
    FIGURE(MAX_WRITE_IMAGE_ARGS, cl_uint, 8),
    FIGURE(MAX_SAMPLERS, cl_uint, 16),
    FIGURE(MAX_PARAMETER_SIZE, size_t, LARGEST_ARGUMENT),
    FIGURE(MAX_CONSTANT_ARGS, cl_uint, 8),
    FIGURE(MAX_CONSTANT_BUFFER_SIZE, cl_ulong, OPENCL_CONSTANT_BYTES),
    FIGURE(MEM_BASE_ADDR_ALIGN, cl_uint, (uint64_t)OPENCL_ALIGNMENT * 8),
    FIGURE(MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, OPENCL_ALIGNMENT),
    FIGURE(GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    FIGURE(GLOBAL_MEM_CACHELINE_SIZE, cl_uint, 128),
    FIGURE(GLOBAL_MEM_CACHE_SIZE, cl_ulong, 1 << 20),
    FIGURE(LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_LOCAL),
    FIGURE(HALF_FP_CONFIG, cl_device_fp_config, IEEE_754),
    FIGURE(SINGLE_FP_CONFIG, cl_device_fp_config, IEEE_754),
    FIGURE(DOUBLE_FP_CONFIG, cl_device_fp_config, IEEE_754),
    FIGURE(EXECUTION_CAPABILITIES, cl_device_exec_capabilities,
           CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
    FIGURE(QUEUE_PROPERTIES, cl_command_queue_properties, CL_QUEUE_PROFILING_ENABLE),
    FIGURE(PROFILING_TIMER_RESOLUTION, size_t, 1),
    FIGURE(PRINTF_BUFFER_SIZE, size_t, 1 << 20),
    FIGURE(PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    FIGURE(PARENT_DEVICE, cl_device_id, 0),
    FIGURE(PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    FIGURE(PARTITION_PROPERTIES, cl_device_partition_property, 0),
    FIGURE(PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    FIGURE(PARTITION_TYPE, cl_device_partition_property, 0),
    FIGURE(REFERENCE_COUNT, cl_uint, 1),
    VECTOR_WIDTHS(CHAR),
    VECTOR_WIDTHS(SHORT),
    VECTOR_WIDTHS(INT),
    VECTOR_WIDTHS(LONG),
    VECTOR_WIDTHS(HALF),
    VECTOR_WIDTHS(FLOAT),
    VECTOR_WIDTHS(DOUBLE),
};

static int answer_figure(void *self, QUERY_PARAMETERS)
{
    for (const struct figure *figure = figures; figure < figures + COUNT(figures); figure++)
        if (figure->what == what)
            return figure->size == sizeof(cl_uint) ? ANSWER(cl_uint, (cl_uint)figure->value)
                                                   : ANSWER(uint64_t, figure->value);
    /* Programs tell vendors apart by trying their questions, as pyopencl does before a launch. */
    if (what >= FIRST_VENDORS_QUESTION && what <= LAST_VENDORS_QUESTION)
        return CL_INVALID_VALUE;
    return opencl_refuse_query(self, what);
}

int mock_clGetDeviceInfo(void *self, cl_device_id device, QUERY_PARAMETERS)
{
    const struct profile *profile = &((pgpu_mock *)self)->profile;
    int index;
    DEMAND(opencl_find_device(self, device, &index));
    switch (what) {
    case CL_DEVICE_NAME:
        return opencl_answer_string(self, QUERY, profile->name);
    case CL_DEVICE_VENDOR:
        return opencl_answer_string(self, QUERY, "polygpu");
    case CL_DRIVER_VERSION:
    case CL_DEVICE_VERSION:
        return opencl_answer_string(self, QUERY, opencl_version(self));
    case CL_DEVICE_PROFILE:
        return opencl_answer_string(self, QUERY, "FULL_PROFILE");
    case CL_DEVICE_BUILT_IN_KERNELS:
        return opencl_answer_string(self, QUERY, "");
    case CL_DEVICE_OPENCL_C_VERSION:
        return opencl_answer_string(self, QUERY, profile->architecture);
    case CL_DEVICE_EXTENSIONS:
        return opencl_answer_string(self, QUERY,
                                    takes_spirv(self) ? EXTENSIONS
                                        " cl_khr_priority_hints cl_khr_il_program"
                                    : has_opencl_2(self) ? EXTENSIONS " cl_khr_priority_hints"
                                                         : EXTENSIONS);
    case OPENCL_DEVICE_SVM:
        return has_opencl_2(self) ? ANSWER(cl_bitfield, 1 | OPENCL_DEVICE_FINE_GRAIN)
                                  : opencl_refuse_query(self, what);
    case OPENCL_DEVICE_VARIABLE_SIZE:
        return has_opencl_2(self) ? ANSWER(size_t, 65536) : opencl_refuse_query(self, what);
    case OPENCL_DEVICE_IL_VERSION:
        return takes_spirv(self)
                   ? opencl_answer_string(self, QUERY,
                                          "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4")
                   : opencl_refuse_query(self, what);
    case OPENCL_DEVICE_BUS:
        return ANSWER(cl_uint, 0, (cl_uint)index + 1, 0, 0);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, profile->memory_bytes);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(int, profile->compute_units);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(int64_t, profile->threads_per_block);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(int64_t, profile->max_block[0], profile->max_block[1], profile->max_block[2]);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(int64_t, profile->shared_opt_in_bytes);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
        return ANSWER(int64_t, profile->max_texture_2d[0]);
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
        return ANSWER(int64_t, profile->max_texture_2d[1]);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
        return ANSWER(int64_t, profile->max_layers);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
        return ANSWER(int64_t, profile->max_linear);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
        return ANSWER(int64_t, profile->max_texture_3d[0]);
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
        return ANSWER(int64_t, profile->max_texture_3d[1]);
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
        return ANSWER(int64_t, profile->max_texture_3d[2]);
    default:
        return answer_figure(self, what, capacity, value, size);
    }
}
