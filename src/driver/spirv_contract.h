/* What the host and SPIR-V that is made from CUDA source agree on. Bundles hold such code, so this
 * is a stored format, whose version ends PGPU_SPIRV_KERNEL. It is both C and C++. */
#ifndef PGPU_SPIRV_CONTRACT_H
#define PGPU_SPIRV_CONTRACT_H

/* The entry point for a CUDA kernel has in its name PGPU_SPIRV_KERNEL, its largest block, a bit for
 * each of these that it needs, and its symbol, with '_' between the last three. It takes the
 * kernel's parameters, an offset in bytes for each of them, and then these. */
#define PGPU_SPIRV_KERNEL "pgpu_cuda_1_"
enum pgpu_spirv_parameter {
    PGPU_SPIRV_SHARED,   /* local memory: the exchange, and then what is `extern __shared__` */
    PGPU_SPIRV_EXCHANGE, /* the size of the part through which warps work, in 32 bits */
    PGPU_SPIRV_REPORTS,  /* a pgpu_spirv_reports */
    PGPU_SPIRV_PARAMETERS
};

/* A module's only specialization constants are false, and are to be true on PoCL. */

/* This entry point takes the 64-bit XXH3 of a variable's symbol, a buffer, and whether to write to
 * the variable. Each work-item copies one byte. */
#define PGPU_SPIRV_COPY "pgpu_copy_variable"

enum {
    PGPU_SPIRV_MAX_THREADS = 1024,
    /* The exchange takes this many bytes for each thread of whole warps, and its head. */
    PGPU_SPIRV_SLOT_BYTES = 16,
    PGPU_SPIRV_HEAD_BYTES = 128 + 16 * PGPU_SPIRV_MAX_THREADS / 32,
    PGPU_SPIRV_ALIGNMENT = 128, /* of dynamic shared memory */
    PGPU_SPIRV_RING_BYTES = 16 << 20
};

/* What kernels tell the host. A ring of PGPU_SPIRV_RING_BYTES follows this, with a record for each
 * call of printf: the format and its NUL, the count of arguments in a byte, and then a
 * pgpu_spirv_tag and a value for each. The counts of bytes only rise, and wrap around. */
struct pgpu_spirv_reports {
    unsigned taken;             /* by the host */
    unsigned reserved, written; /* by the threads; they are equal while none is writing */
    unsigned lost;              /* the calls that found the ring full */
    unsigned has_fault;         /* 1 while a thread writes the rest, and then 2 */
    unsigned block[3], thread[3];
    char fault[212];
};

/* A string ends with its NUL, and every other value takes eight bytes. */
enum pgpu_spirv_tag {
    PGPU_SPIRV_INTEGER,
    PGPU_SPIRV_FLOAT,
    PGPU_SPIRV_DOUBLE,
    PGPU_SPIRV_STRING
};

#endif
