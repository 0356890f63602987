/* The file that POLYGPU_TRACE names, shared by every library that the process loads. */
#ifndef DRIVER_TRACE_FILE_H
#define DRIVER_TRACE_FILE_H

#include "driver/tracer.h"

/* Gives an observer that writes to the file, or a zeroed one if tracing is off. */
pgpu_status trace_file_open(struct trace_observer *observer);

#endif
