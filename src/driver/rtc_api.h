/* The run-time compilers NVRTC and hiprtc, in rows like those of cuhip_api.h. The two functions
 * that list hiprtc's targets are in comgr, the library that it compiles with. */
#ifndef DRIVER_RTC_API_H
#define DRIVER_RTC_API_H

#include "driver/cuhip_api.h"

typedef struct rtc_program_handle *rtc_program;

#define RTC_RESULTS(X)                                                                            \
    X(RTC_OUT_OF_MEMORY, 1, NVRTC_ERROR_OUT_OF_MEMORY, HIPRTC_ERROR_OUT_OF_MEMORY,                \
      PGPU_OUT_OF_MEMORY)                                                                         \
    X(RTC_CREATION_FAILURE, 2, NVRTC_ERROR_PROGRAM_CREATION_FAILURE,                              \
      HIPRTC_ERROR_PROGRAM_CREATION_FAILURE, PGPU_DRIVER_ERROR)                                   \
    X(RTC_INVALID_INPUT, 3, NVRTC_ERROR_INVALID_INPUT, HIPRTC_ERROR_INVALID_INPUT,                \
      PGPU_DRIVER_ERROR)                                                                          \
    X(RTC_INVALID_PROGRAM, 4, NVRTC_ERROR_INVALID_PROGRAM, HIPRTC_ERROR_INVALID_PROGRAM,          \
      PGPU_DRIVER_ERROR)                                                                          \
    X(RTC_INVALID_OPTION, 5, NVRTC_ERROR_INVALID_OPTION, HIPRTC_ERROR_INVALID_OPTION,             \
      PGPU_COMPILE_FAILED)                                                                        \
    X(RTC_COMPILATION, 6, NVRTC_ERROR_COMPILATION, HIPRTC_ERROR_COMPILATION, PGPU_COMPILE_FAILED) \
    X(RTC_NO_BUILTINS, 7, NVRTC_ERROR_BUILTIN_OPERATION_FAILURE,                                  \
      HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE, PGPU_NO_DRIVER)                                     \
    X(RTC_TOO_LATE, 8, NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,                         \
      HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION, PGPU_DRIVER_ERROR)                      \
    X(RTC_TOO_EARLY, 9, NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION,                          \
      HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, PGPU_DRIVER_ERROR)                        \
    X(RTC_INVALID_NAME, 10, NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,                                \
      HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID, PGPU_NOT_FOUND)                                     \
    X(RTC_INTERNAL_ERROR, 11, NVRTC_ERROR_INTERNAL_ERROR, HIPRTC_ERROR_INTERNAL_ERROR,            \
      PGPU_COMPILE_FAILED)

#define RTC_PROGRAM USED(rtc_program, program)
#define RTC_SIZE OUT_HIDDEN(size_t *, size)
#define RTC_CONTENTS OUT_HIDDEN(char *, contents)

#define RTC_FUNCTIONS(X)                                                                        \
    X(REQUIRED, nvrtcVersion, nvrtcVersion, hiprtcVersion, OUT_INT(major), OUT_INT(minor))      \
    X(REQUIRED, nvrtcGetNumSupportedArchs, nvrtcGetNumSupportedArchs, none, OUT_INT(count))     \
    X(REQUIRED, nvrtcGetSupportedArchs, nvrtcGetSupportedArchs, none,                           \
      OUT_HIDDEN(int *, capabilities))                                                          \
    X(HOUSEKEEPING, amd_comgr_get_isa_count, none, amd_comgr_get_isa_count, OUT_SIZE(count))    \
    X(HOUSEKEEPING, amd_comgr_get_isa_name, none, amd_comgr_get_isa_name, IN_SIZE(index),       \
      (const char **, name, OUT, string_at))                                                    \
    X(REQUIRED, nvrtcCreateProgram, nvrtcCreateProgram, hiprtcCreateProgram,                    \
      CREATED(rtc_program, program), IN_STRING(source), IN_STRING(name), IN_HIDDEN(int, count), \
      (const char *const *, headers, IN, headers), IN_HIDDEN(const char *const *, names))       \
    X(REQUIRED, nvrtcDestroyProgram, nvrtcDestroyProgram, hiprtcDestroyProgram,                 \
      (rtc_program *, program, IN, gone_at))                                                    \
    X(REQUIRED, nvrtcAddNameExpression, nvrtcAddNameExpression, hiprtcAddNameExpression,        \
      RTC_PROGRAM, IN_STRING(expression))                                                       \
    X(REQUIRED, nvrtcCompileProgram, nvrtcCompileProgram, hiprtcCompileProgram, RTC_PROGRAM,    \
      IN_HIDDEN(int, count), (const char *const *, options, IN, strings, count))                \
    X(REQUIRED, nvrtcGetProgramLogSize, nvrtcGetProgramLogSize, hiprtcGetProgramLogSize,        \
      RTC_PROGRAM, RTC_SIZE)                                                                    \
    X(REQUIRED, nvrtcGetProgramLog, nvrtcGetProgramLog, hiprtcGetProgramLog, RTC_PROGRAM,       \
      RTC_CONTENTS)                                                                             \
    X(REQUIRED, nvrtcGetCUBINSize, nvrtcGetCUBINSize, hiprtcGetCodeSize, RTC_PROGRAM, RTC_SIZE) \
    X(REQUIRED, nvrtcGetCUBIN, nvrtcGetCUBIN, hiprtcGetCode, RTC_PROGRAM, RTC_CONTENTS)         \
    X(REQUIRED, nvrtcGetPTXSize, nvrtcGetPTXSize, none, RTC_PROGRAM, RTC_SIZE)                  \
    X(REQUIRED, nvrtcGetPTX, nvrtcGetPTX, none, RTC_PROGRAM, RTC_CONTENTS)                      \
    X(REQUIRED, nvrtcGetLoweredName, nvrtcGetLoweredName, hiprtcGetLoweredName, RTC_PROGRAM,    \
      IN_STRING(expression), (const char **, lowered, OUT, string_at))

enum {
    RTC_RESULTS(CUHIP_ENUMERATOR)
};
enum {
    RTC_FUNCTIONS(CUHIP_INDEX) RTC_FUNCTION_COUNT
};
RTC_FUNCTIONS(CUHIP_DECLARE)

extern const struct api nvrtc_api, hiprtc_api;

#endif
