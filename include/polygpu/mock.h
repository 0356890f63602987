/* Mock drivers, for testing GPU code on a machine with no GPU. Link with polygpu-mock.
 *
 * A mock stands where the vendor's libraries stand, so a test runs the real backend. It records
 * every call, keeps real bytes in device memory, leaves work pending until something waits for it,
 * and reports misuse that a real driver lets through. Mocks are independent of each other, and
 * every function works from any thread.
 *
 * A check returns NULL if it holds, and otherwise a report. Strings that a mock returns are its
 * own, and valid until it is released or told to forget. A mistake in setting a mock up, such as a
 * misspelt call, is reported by pgpu_mock_verify.
 */
#ifndef POLYGPU_MOCK_H
#define POLYGPU_MOCK_H

#include <polygpu/base.h>

#if defined(__GNUC__)
#define PGPU_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define PGPU_PRINTF(position)
#endif

PGPU_BEGIN

typedef struct pgpu_mock pgpu_mock;

typedef enum pgpu_mock_profile {
    PGPU_MOCK_H100 = 0,
    PGPU_MOCK_COMPUTE_55 = 1, /* an old CUDA card, with an NVRTC that knows it */
    PGPU_MOCK_MI250 = 2,      /* HIP: gfx90a */
    PGPU_MOCK_MI300 = 3,      /* HIP: gfx942, which has no texture units */
    PGPU_MOCK_OPENCL_GPU = 4
} pgpu_mock_profile;

enum {
    PGPU_MOCK_REAL_COMPILER = 1,   /* compile with the machine's own NVRTC or hiprtc */
    PGPU_MOCK_BROKEN_PLATFORM = 2, /* OpenCL: list another platform first, whose driver fails */
    PGPU_MOCK_EXECUTE = 4,  /* be a simulator: one CUDA or HIP device that really runs kernels */
    PGPU_MOCK_NO_RECORD = 8 /* for a long run: keep no calls to check, and no launches */
};

/* Zero keeps the profile's own figure. */
typedef struct pgpu_mock_options {
    uint32_t struct_size;
    uint32_t flags;
    pgpu_mock_profile profile;
    uint32_t device_count;
    uint32_t driver_version; /* in the vendor's numbering: 12040 is CUDA 12.4 */
    uint32_t max_threads_per_block;
    uint64_t max_shared_bytes;
    uint64_t memory_bytes;    /* each device is out of memory past this */
    const char *architecture; /* "sm_120" */
} pgpu_mock_options;
#define PGPU_MOCK_OPTIONS(...) PGPU_SIZED(pgpu_mock_options, __VA_ARGS__)

/* NULL if the options are unsound or memory runs out. Release the mock after its devices. */
PGPU_API pgpu_mock *pgpu_mock_create(const pgpu_mock_options *options);
PGPU_API void pgpu_mock_release(pgpu_mock *mock);

/* For pgpu_device_options.driver. */
PGPU_API const pgpu_driver *pgpu_mock_driver(pgpu_mock *mock);

/* Checks that nothing was misused since the last such check. */
PGPU_API const char *pgpu_mock_verify_use(pgpu_mock *mock);

/* The same, and that no object is still alive. A definition that nothing took is reported if a
 * kernel ran without one, or a constant had no size. */
PGPU_API const char *pgpu_mock_verify(pgpu_mock *mock);

/* The process-wide mock behind the drop-in libraries of "cuda", "hip" or "opencl"; NULL for any
 * other name. It is never released. Only polygpu-drop-in has this function. */
PGPU_API pgpu_mock *pgpu_mock_drop_in(const char *backend);

/* Calls */

enum {
    PGPU_MOCK_EXACT = 0,
    PGPU_MOCK_SUBSEQUENCE = 1, /* other calls may come before, between and after */
    PGPU_MOCK_HOUSEKEEPING = 2 /* also see calls that make a device current, or list targets */
};

/* Checks the calls since the last expectation against a trace, one call to a line, and moves past
 * them. In the trace, `*` stands for any text, and `$name` for a word that is the same wherever
 * that name appears, in later expectations too. A string has its own `*` and `$` as \052 and \044.
 * The polls of a wait with a deadline are not among the calls, except in a drop-in driver. */
PGPU_API const char *pgpu_mock_expect(pgpu_mock *mock, uint32_t how, const char *format, ...)
    PGPU_PRINTF(3);

/* The same against a trace file. If they differ and POLYGPU_UPDATE_TRACES is 1, the file is
 * rewritten and the check holds. */
PGPU_API const char *pgpu_mock_expect_file(pgpu_mock *mock, uint32_t how, const char *path);

/* How many of the calls since the last expectation match one such line, which may stop after the
 * name or after the arguments. */
PGPU_API size_t pgpu_mock_count(pgpu_mock *mock, const char *pattern);

/* The calls since the last expectation, as a trace. */
PGPU_API const char *pgpu_mock_calls(pgpu_mock *mock, uint32_t how);

/* Moves past the calls so far, and frees every string and launch that the mock has returned. */
PGPU_API void pgpu_mock_forget(pgpu_mock *mock);

/* How a trace spells these bytes or this string, for a `%s` in an expectation. */
PGPU_API const char *pgpu_mock_bytes(pgpu_mock *mock, const void *bytes, size_t size);
PGPU_API const char *pgpu_mock_string(pgpu_mock *mock, const char *string);

/* Counts that mean the same on every backend. Later versions may append fields. */
typedef struct pgpu_mock_totals {
    uint64_t calls;
    uint64_t compiles;
    uint64_t launches;
    uint64_t bytes_uploaded;
    uint64_t bytes_downloaded;
    uint64_t bytes_copied; /* within the device */
    uint64_t live_objects;
    uint64_t live_bytes;
    uint64_t pending; /* enqueued, and not yet waited for */
} pgpu_mock_totals;

/* Stays up to date, for as long as the mock lives. */
PGPU_API const pgpu_mock_totals *pgpu_mock_get_totals(pgpu_mock *mock);

/* Kernels */

/* Later versions may append fields. */
typedef struct pgpu_mock_launch {
    const char *kernel;
    uint64_t grid[3]; /* in blocks */
    uint64_t block[3];
    uint64_t shared_bytes;
    /* For an array or a texture, its bytes on the mock device; for a value, the value. Samplers,
     * __local parameters and what PGPU_USES_... adds are left out. */
    void *const *arguments;
    size_t argument_count; /* 0 if the kernel's parameters were not given */
} pgpu_mock_launch;

/* Stands in for a whole launch, when something waits for it. The mock is locked meanwhile, so it
 * must not call the mock, but for pgpu_mock_variable, nor leave by longjmp as a failed assertion
 * does: keep what it sees in `user`, and assert afterwards. */
typedef void pgpu_mock_body(const pgpu_mock_launch *launch, void *user);

typedef struct pgpu_mock_kernel {
    uint32_t struct_size;
    uint32_t registers;
    const char *name;
    /* As a source declares them: "float *y, const float4 *x, int n". Write a struct of 24 bytes as
     * "struct[24] name", and leave out PGPU_USES_... With NULL, arguments go unchecked; but on
     * OpenCL a kernel with constants, images or __local parameters has them read from its source.
     */
    const char *parameters;
    uint32_t shared_bytes;
    uint32_t constant_bytes;
    uint32_t local_bytes;
    uint32_t max_threads;
    pgpu_mock_body *body;
    void *user;
} pgpu_mock_kernel;
#define PGPU_MOCK_KERNEL(...) PGPU_SIZED(pgpu_mock_kernel, __VA_ARGS__)

/* Says more about a kernel than its source does. Call it before compiling, with the name that the
 * compile gives. With PGPU_MOCK_REAL_COMPILER, a template's instance goes by its mangled name. */
PGPU_API void pgpu_mock_define_kernel(pgpu_mock *mock, const pgpu_mock_kernel *kernel);

/* Gives a constant its size. Without one it holds 64 KiB, unless its declaration spells the size
 * out, as `__constant__ float filter[10]` does. */
PGPU_API void pgpu_mock_define_variable(pgpu_mock *mock, const char *name, uint64_t size);

/* The bytes of a constant or texture, or NULL. In a body, it is the one that the launch sees.
 * Elsewhere it is the newest of that name, which OpenCL has once a launch is made, and no other
 * thread may be using the mock. */
PGPU_API void *pgpu_mock_variable(pgpu_mock *mock, const char *name);

/* The launch that was enqueued `index`-th, from 0, with NULL for its arrays and textures. NULL if
 * there was none, or the mock has been told to forget it. */
PGPU_API const pgpu_mock_launch *pgpu_mock_get_launch(pgpu_mock *mock, uint64_t index);

/* Later compiles give this log, and fail if it has the word "error". */
PGPU_API void pgpu_mock_set_compile_log(pgpu_mock *mock, const char *log);

/* The next launches take these times, and later ones the last of them. At first each takes 1 ms. */
PGPU_API void pgpu_mock_script_clock(pgpu_mock *mock, const double *milliseconds, size_t count);

/* Faults */

typedef struct pgpu_mock_fault {
    uint32_t struct_size;
    uint32_t nth;      /* which of the matching calls from now on; the first by default */
    const char *call;  /* as a trace names it; NULL matches any that does not destroy something */
    int32_t code;      /* the native result; out of memory by default */
    uint32_t for_good; /* if not 0, later matching calls fail too */
} pgpu_mock_fault;
#define PGPU_MOCK_FAULT(...) PGPU_SIZED(pgpu_mock_fault, __VA_ARGS__)

/* Replaces the fault to come; NULL clears it. Returns whether the one before has fired. */
PGPU_API bool pgpu_mock_fail(pgpu_mock *mock, const pgpu_mock_fault *fault);

/* The next kernel to run makes an illegal access, and its device stays lost. */
PGPU_API void pgpu_mock_crash_next_kernel(pgpu_mock *mock);

/* While this is set no kernel ends. A wait with no deadline is then reported as misuse. */
PGPU_API void pgpu_mock_hang(pgpu_mock *mock, bool hang);

/* Takes a function out of the driver, as in an old library. Call it before opening a device. */
PGPU_API void pgpu_mock_remove_symbol(pgpu_mock *mock, const char *call);

/* Opens a device on the mock's driver, uses it, releases everything and returns the first failure.
 */
typedef pgpu_status pgpu_mock_scenario(pgpu_mock *mock, void *user);

/* Runs a scenario on a fresh mock for every N, with its Nth driver call failing once, and then for
 * good. Checks that it succeeds when nothing fails, and that it never misuses or leaks anything.
 * The scenario may add a fault of its own. The report is valid until this thread's next sweep. */
PGPU_API const char *pgpu_mock_sweep(const pgpu_mock_options *options, pgpu_mock_scenario *scenario,
                                     void *user);

PGPU_END

#endif
