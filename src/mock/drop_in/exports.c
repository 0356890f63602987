/* One drop-in library: the exports of one symbol table, each calling the process-wide mock. The
 * build defines DROP_IN_<name> to say which. */
#include "driver/opencl_api.h"
#include "driver/rtc_api.h"
#include "mock/drop_in/process.h"

#if defined(DROP_IN_cuda) || defined(DROP_IN_nvrtc)
#define BACKEND "cuda"
#define ROW(need, slot, cuda, hip, ...) EXPORT_UNLESS_NONE(cuda, slot, __VA_ARGS__)
#elif defined(DROP_IN_amdhip64) || defined(DROP_IN_hiprtc)
#define BACKEND "hip"
#define ROW(need, slot, cuda, hip, ...) EXPORT_UNLESS_NONE(hip, slot, __VA_ARGS__)
#else
#define BACKEND "opencl"
#endif

#if defined(DROP_IN_nvrtc) || defined(DROP_IN_hiprtc)
#define IS_COMPILER true
#define UNAVAILABLE RTC_INTERNAL_ERROR
#elif defined(DROP_IN_OpenCL)
#define IS_COMPILER false
#define UNAVAILABLE CL_INVALID_OPERATION
#else
#define IS_COMPILER false
#define UNAVAILABLE CUHIP_NOT_SUPPORTED
#endif

#define CALL_MOCK(table, slot, ...) \
    ((table) && (table)->entries[slot##_index] ? TABLE_CALL(table, slot, __VA_ARGS__) : UNAVAILABLE)

#define EXPORT(name, slot, ...)                                               \
    PGPU_API int name(PARAMETERS(__VA_ARGS__));                               \
    int name(PARAMETERS(__VA_ARGS__))                                         \
    {                                                                         \
        const struct table *table = pgpu_drop_in_table(BACKEND, IS_COMPILER); \
        return CALL_MOCK(table, slot, ARGUMENTS(__VA_ARGS__));                \
    }

/* EXPORT_UNLESS_NONE skips a function that the vendor lacks, which the table names `none`. Only
 * CHOICE_none is a macro, and its expansion moves IGNORE into second place, ahead of EXPORT. */
#define IGNORE(...)
#define CHOICE_none ~, IGNORE
#define SECOND(first, second, ...) second
#define CHOOSE(...) SECOND(__VA_ARGS__)
#define EXPORT_UNLESS_NONE(name, ...) CHOOSE(CHOICE_##name, EXPORT, ~)(name, __VA_ARGS__)

#define OPENCL_CALL(need, slot, ...) EXPORT(slot, slot, __VA_ARGS__)
#define OPENCL_MAKE(need, slot, type, kind, ...)                              \
    PGPU_API type slot(PARAMETERS(__VA_ARGS__), cl_int *error);               \
    type slot(PARAMETERS(__VA_ARGS__), cl_int *error)                         \
    {                                                                         \
        const struct table *table = pgpu_drop_in_table(BACKEND, IS_COMPILER); \
        type made = NULL;                                                     \
        int result = CALL_MOCK(table, slot, &made, ARGUMENTS(__VA_ARGS__));   \
        if (error)                                                            \
            *error = result;                                                  \
        return made;                                                          \
    }

#if defined(DROP_IN_OpenCL)
OPENCL_FUNCTIONS(OPENCL_CALL, OPENCL_MAKE)
#elif IS_COMPILER
RTC_FUNCTIONS(ROW)
#else
CUHIP_FUNCTIONS(ROW)
#endif

#if defined(DROP_IN_cuda)
/* The real NVRTC calls cuGetExportTable in any loaded libcuda, without checking that it exists. */
PGPU_API int cuGetExportTable(const void **table, const void *identifier);
int cuGetExportTable(const void **table, const void *identifier)
{
    (void)identifier;
    *table = NULL;
    return CUHIP_NOT_SUPPORTED;
}

/* From CUDA 12.8, cuda.h renames cuEventElapsedTime to cuEventElapsedTime_v2. */
EXPORT(cuEventElapsedTime_v2, cuEventElapsedTime, OUT_HIDDEN(float *, milliseconds),
       USED(cuhip_event, start), USED(cuhip_event, stop))
#endif
