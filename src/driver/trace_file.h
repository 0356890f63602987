/* The file that POLYGPU_TRACE names, shared by every library that the process loads. */
#ifndef DRIVER_TRACE_FILE_H
#define DRIVER_TRACE_FILE_H

#include "driver/tracer.h"

/* Gives an observer that writes to the file, or a zeroed one if tracing is off. */
pgpu_status trace_file_open(struct trace_observer *observer);

/* How often a wait polls differs from run to run. While this is on, only those of the thread's
 * calls that fail are written. */
void trace_file_mark_polling(bool on);

#endif
