/* What the OpenCL cases start from. */
#ifndef TESTS_FIDELITY_OPENCL_SCENE_H
#define TESTS_FIDELITY_OPENCL_SCENE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "fidelity.h"

#define NO_EVENTS 0, NULL, NULL
/* SAY and SET, for a call that reports through `error`. */
#define SAY_MADE(handle, call) ((handle) = (call), note_call(#call, error))
#define SET_MADE(handle, call) ((handle) = (call), require(#call, error))

extern cl_int error;
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern cl_mem memory; /* 20 bytes */

/* Makes all of the above. */
void start(void);

#endif
