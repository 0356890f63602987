/* The run-time compilers NVRTC and hiprtc, in rows like those of cuhip_api.h. The two functions
 * that list hiprtc's targets are in comgr, the library that it compiles with. NVIDIA's linker,
 * nvJitLink, is a library of its own, which is loaded into a second table of these rows. */
#ifndef DRIVER_RTC_API_H
#define DRIVER_RTC_API_H

#include "driver/cuhip_api.h"

typedef struct rtc_program_handle *rtc_program;
typedef struct rtc_linker_handle *rtc_linker;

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

#define LINK_RESULTS(X)                                                                    \
    X(LINK_UNKNOWN_OPTION, 1, NVJITLINK_ERROR_UNRECOGNIZED_OPTION, none, PGPU_UNSUPPORTED) \
    X(LINK_MISSING_TARGET, 2, NVJITLINK_ERROR_MISSING_ARCH, none, PGPU_DRIVER_ERROR)       \
    X(LINK_INVALID_INPUT, 3, NVJITLINK_ERROR_INVALID_INPUT, none, PGPU_COMPILE_FAILED)     \
    X(LINK_INTERNAL_ERROR, 6, NVJITLINK_ERROR_INTERNAL, none, PGPU_COMPILE_FAILED)         \
    X(LINK_INCORRECT_INPUT_TYPE, 12, NVJITLINK_ERROR_INCORRECT_INPUT_TYPE, none,           \
      PGPU_COMPILE_FAILED)

#define LINK_CONSTANTS(X)                               \
    X(LINK_INPUT_CUBIN, 1, NVJITLINK_INPUT_CUBIN, none) \
    X(LINK_INPUT_LIBRARY, 6, NVJITLINK_INPUT_LIBRARY, none)

/* The option by which clang links a file of bitcode into what it compiles. */
#define LINK_BITCODE_OPTION "-mlink-bitcode-file"

#define RTC_LINKER USED(rtc_linker, linker)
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
    X(OPTIONAL, nvrtcSetPCHHeapSize, nvrtcSetPCHHeapSize, none, IN_SIZE(size))                  \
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
      IN_STRING(expression), (const char **, lowered, OUT, string_at))                          \
    X(OPTIONAL, hiprtcGetBitcodeSize, none, hiprtcGetBitcodeSize, RTC_PROGRAM, RTC_SIZE)        \
    X(OPTIONAL, hiprtcGetBitcode, none, hiprtcGetBitcode, RTC_PROGRAM, RTC_CONTENTS)            \
    X(OPTIONAL, nvJitLinkCreate, nvJitLinkCreate, none, CREATED(rtc_linker, linker),            \
      IN_HIDDEN(uint32_t, count), (const char **, options, IN, strings, (int)count))            \
    X(OPTIONAL, nvJitLinkAddData, nvJitLinkAddData, none, RTC_LINKER, IN_NUMBER(int, kind),     \
      (const void *, image, IN, word, "image"), IN_HIDDEN(size_t, size), IN_STRING(name))       \
    X(OPTIONAL, nvJitLinkComplete, nvJitLinkComplete, none, RTC_LINKER)                         \
    X(OPTIONAL, nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLogSize, none, RTC_LINKER, RTC_SIZE) \
    X(OPTIONAL, nvJitLinkGetErrorLog, nvJitLinkGetErrorLog, none, RTC_LINKER, RTC_CONTENTS)     \
    X(OPTIONAL, nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubinSize, none, RTC_LINKER,     \
      RTC_SIZE)                                                                                 \
    X(OPTIONAL, nvJitLinkGetLinkedCubin, nvJitLinkGetLinkedCubin, none, RTC_LINKER,             \
      OUT_HIDDEN(void *, contents))                                                             \
    X(OPTIONAL, nvJitLinkDestroy, nvJitLinkDestroy, none, (rtc_linker *, linker, IN, gone_at))

enum {
    RTC_RESULTS(CUHIP_ENUMERATOR) LINK_RESULTS(CUHIP_ENUMERATOR) LINK_CONSTANTS(CUHIP_ENUMERATOR)
};
enum {
    RTC_FUNCTIONS(CUHIP_INDEX) RTC_FUNCTION_COUNT
};
RTC_FUNCTIONS(CUHIP_DECLARE)

extern const struct api nvrtc_api, hiprtc_api, nvjitlink_api;

#endif
