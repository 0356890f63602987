/* What the files of libamdhip64 share. */
#ifndef TESTS_FORWARDER_RUNTIME_H
#define TESTS_FORWARDER_RUNTIME_H

#include <hip/hip_runtime_api.h>

#include "forwarder.h"

#pragma GCC visibility push(hidden)
hipError_t translate(CUresult result);
void enter_device(void);
#pragma GCC visibility pop

/* HIP needs no context: every call goes to the thread's device. */
#define FORWARD(call) (enter_device(), translate(call))
#define ADDRESS(pointer) ((CUdeviceptr)(pointer))
#define STREAM(stream) ((CUstream)(stream))

#endif
