/* CUDA source as SPIR-V, for OpenCL devices. This is a backend with a compiler and no devices. It
 * runs clang, LLVM's opt and llvm-link, and llvm-spirv, and what lies between them is LLVM's text.
 */
#ifndef BACKEND_SPIRV_SPIRV_BACKEND_H
#define BACKEND_SPIRV_SPIRV_BACKEND_H

#include "core/backend.h"
#include "driver/spirv_entry.h"

extern const struct backend spirv_backend;

/* code.c */

/* Gives an artifact the CUDA kernels that a module has, if it has any. */
pgpu_status spirv_read_cuda_kernels(const struct spirv_module *module, pgpu_artifact *artifact);

/* records.c */

/* Appends what the records from a pgpu_spirv_reports say. */
void spirv_format_records(const char *bytes, size_t size, struct text *text);

#endif
