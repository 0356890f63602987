/* Mock drivers, for testing GPU code on a machine with no GPU. Link with polygpu-mock.
 *
 *     pgpu_mock *mock = pgpu_mock_create(&PGPU_MOCK_OPTIONS(.profile = PGPU_MOCK_H100));
 *     pgpu_device *device;
 *     PGPU_CHECK(pgpu_device_open(
 *         "auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)), &device));
 *     // Run the code under test here.
 *     pgpu_device_release(device);
 *     const char *report = pgpu_mock_verify(mock);
 *     if (report)
 *         fputs(report, stderr);
 *     pgpu_mock_release(mock);
 *
 * A mock stands in for the vendor's libraries, so a test runs the real backend. A mock records
 * every call, keeps real bytes in device memory, leaves work pending until something waits for it,
 * and reports misuse that a real driver lets through. Mocks are independent of each other, and
 * every function works from any thread. Unless a comment says otherwise, `mock` cannot be NULL.
 *
 * A check returns NULL if it passes, and otherwise a report. The mock owns every string that it
 * returns, until pgpu_mock_forget or pgpu_mock_release. A mistake in setting a mock up, such as a
 * misspelt call, is reported by pgpu_mock_verify.
 */
#ifndef POLYGPU_MOCK_H
#define POLYGPU_MOCK_H

#include <polygpu/scoped.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PGPU_PRINTF(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#elif defined(__GNUC__)
#define PGPU_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define PGPU_PRINTF(position)
#endif

PGPU_BEGIN

typedef struct pgpu_mock pgpu_mock;

/* The backend and the device that a mock imitates. */
typedef enum pgpu_mock_profile {
    PGPU_MOCK_H100 = 0,       /* CUDA: an NVIDIA H100 */
    PGPU_MOCK_COMPUTE_55 = 1, /* an old CUDA card, with an NVRTC that knows it */
    PGPU_MOCK_MI250 = 2,      /* HIP: gfx90a */
    PGPU_MOCK_MI300 = 3,      /* HIP: gfx942, which has no texture units */
    PGPU_MOCK_OPENCL_GPU = 4  /* OpenCL 1.2 */
} pgpu_mock_profile;

/* Flags for pgpu_mock_options.flags. */
enum {
    PGPU_MOCK_REAL_COMPILER = 1,   /* compile with the machine's own NVRTC or hiprtc */
    PGPU_MOCK_BROKEN_PLATFORM = 2, /* OpenCL: list another platform first, whose driver fails */
    PGPU_MOCK_EXECUTE = 4,  /* be a simulator: one CUDA or HIP device that really runs kernels */
    PGPU_MOCK_NO_RECORD = 8 /* for a long run: keep no calls to check, and no launches */
};

/* Chooses a profile and overrides its figures. A zero field keeps the profile's own figure. */
typedef struct pgpu_mock_options {
    uint32_t struct_size;
    uint32_t flags;
    pgpu_mock_profile profile;
    uint32_t device_count; /* 1 by default */
    /* In the vendor's numbering: 12040 is CUDA 12.4, and 210 is OpenCL 2.1, which takes SPIR-V. */
    uint32_t driver_version;
    uint32_t max_threads_per_block;
    uint64_t max_shared_bytes;
    uint64_t memory_bytes;    /* each device runs out of memory past this size */
    const char *architecture; /* "sm_120" */
} pgpu_mock_options;
#define PGPU_MOCK_OPTIONS(...) PGPU_SIZED(pgpu_mock_options, __VA_ARGS__)

/* Creates a mock; NULL options give one H100. Returns NULL if the options are invalid or memory
 * runs out. */
PGPU_API pgpu_mock *pgpu_mock_create(const pgpu_mock_options *options);

/* Releases a mock, with every string that it has returned. Release the mock's devices first.
 * Releasing NULL does nothing. */
PGPU_API void pgpu_mock_release(pgpu_mock *mock);

/* Returns the mock's driver, for pgpu_device_options.driver; it is valid as long as the mock is. A
 * NULL mock gives a driver that opens no device, so that a test never reaches the real driver. */
PGPU_API const pgpu_driver *pgpu_mock_driver(pgpu_mock *mock);

/* Checks that the driver was not misused since the last pgpu_mock_verify_use or pgpu_mock_verify.
 * Objects may still be alive. */
PGPU_API const char *pgpu_mock_verify_use(pgpu_mock *mock);

/* Checks for misuse as pgpu_mock_verify_use does, and checks that no driver object is still alive.
 * Also reports an unused kernel definition if a kernel ran without a definition, and an unused
 * variable definition if a constant had no size. */
PGPU_API const char *pgpu_mock_verify(pgpu_mock *mock);

/* Returns the process-wide mock behind the drop-in libraries of "cuda", "hip" or "opencl", or NULL
 * for any other name. This mock is never released. Only polygpu-drop-in has this function. */
PGPU_API pgpu_mock *pgpu_mock_drop_in(const char *backend);

/* Calls */

/* Values for `how`: EXACT or SUBSEQUENCE, with PGPU_MOCK_HOUSEKEEPING added if wanted. */
enum {
    PGPU_MOCK_EXACT = 0,       /* the calls are exactly those expected, in order */
    PGPU_MOCK_SUBSEQUENCE = 1, /* other calls may come before, between and after */
    PGPU_MOCK_HOUSEKEEPING = 2 /* also see calls that make a device current, or list targets */
};

/* Checks the calls since the last expectation against a trace, and then consumes those calls.
 * `format` is a printf format that gives the trace, one call to a line. Blank lines, indentation
 * and lines that start with `#` are ignored.
 *
 * In the trace, `*` stands for any text, and `$name` for a word that is the same wherever that name
 * appears, in later expectations too. A trace spells a literal `*` or `$` in a string as \052 or
 * \044. The polls of a wait with a deadline are not among the calls, except in a drop-in driver.
 */
PGPU_API const char *pgpu_mock_expect(pgpu_mock *mock, uint32_t how, const char *format, ...)
    PGPU_PRINTF(3);

/* Checks and consumes the calls as pgpu_mock_expect does, against the trace in a file. If the calls
 * differ and POLYGPU_UPDATE_TRACES is 1, the file is rewritten and the check passes. */
PGPU_API const char *pgpu_mock_expect_file(pgpu_mock *mock, uint32_t how, const char *path);

/* Returns how many of the calls since the last expectation match `pattern`, and consumes none. The
 * pattern is one line of a trace, which may stop after the call's name or after its arguments. */
PGPU_API size_t pgpu_mock_count(pgpu_mock *mock, const char *pattern);

/* Returns the calls since the last expectation as a trace, and consumes none. Housekeeping calls
 * are included only if `how` has PGPU_MOCK_HOUSEKEEPING. */
PGPU_API const char *pgpu_mock_calls(pgpu_mock *mock, uint32_t how);

/* Discards the calls so far, and frees every string and launch that the mock has returned. */
PGPU_API void pgpu_mock_forget(pgpu_mock *mock);

/* Returns `size` bytes as a trace spells them, for a `%s` in an expectation. */
PGPU_API const char *pgpu_mock_bytes(pgpu_mock *mock, const void *bytes, size_t size);

/* Returns a string as a trace spells it, for a `%s` in an expectation. */
PGPU_API const char *pgpu_mock_string(pgpu_mock *mock, const char *string);

/* Counts that mean the same on every backend. Later versions may append fields. */
typedef struct pgpu_mock_totals {
    uint64_t calls; /* to the driver and its compiler */
    uint64_t compiles;
    uint64_t launches;
    uint64_t bytes_uploaded;
    uint64_t bytes_downloaded;
    uint64_t bytes_copied; /* within the device */
    uint64_t live_objects; /* driver objects that are not yet destroyed */
    uint64_t live_bytes;
    uint64_t pending; /* operations that are enqueued, and not yet waited for */
} pgpu_mock_totals;

/* Returns the mock's counters, which stay valid and up to date for as long as the mock lives. */
PGPU_API const pgpu_mock_totals *pgpu_mock_get_totals(pgpu_mock *mock);

/* Kernels */

/* One kernel launch, as the mock driver received it. Later versions may append fields. */
typedef struct pgpu_mock_launch {
    const char *kernel; /* the kernel's name */
    uint64_t grid[3];   /* in blocks */
    uint64_t block[3];  /* in threads */
    uint64_t shared_bytes;
    /* A pointer for each argument: to the bytes on the mock device of an array, a texture, a
     * surface or a tensor map's array, or to a value. Samplers, __local parameters and the
     * parameters that PGPU_USES_... adds are left out. */
    void *const *arguments;
    size_t argument_count; /* 0 if the kernel's parameters were not given */
    uint64_t cluster[3];   /* in blocks; zeros for none */
    bool is_cooperative;
} pgpu_mock_launch;

/* A host function that stands in for a whole launch, and is called when something waits for the
 * launch. The mock is locked during the call. So a body must call no mock function but
 * pgpu_mock_variable, and must not leave by longjmp, as a failed assertion does: keep what the body
 * sees in `user`, and assert afterwards. */
typedef void pgpu_mock_body(const pgpu_mock_launch *launch, void *user);

/* A kernel's definition, for pgpu_mock_define_kernel. `registers`, `max_threads` and the byte
 * counts are the figures that the driver reports: see pgpu_kernel_properties. */
typedef struct pgpu_mock_kernel {
    uint32_t struct_size;
    uint32_t registers;
    const char *name; /* required */
    /* The parameters as a source declares them: "float *y, const float4 *x, int n". Write a struct
     * of 24 bytes as "struct[24] name", and leave out PGPU_USES_... With NULL, arguments go
     * unchecked; but on OpenCL, the parameters of a kernel with constants, images or __local
     * parameters are then read from its source. */
    const char *parameters;
    uint32_t shared_bytes;
    uint32_t constant_bytes;
    uint32_t local_bytes;
    uint32_t max_threads;
    pgpu_mock_body *body; /* may be NULL */
    void *user;           /* passed to `body` */
    uint64_t cluster[3];  /* all three extents of the source's __cluster_dims__; or zeros */
} pgpu_mock_kernel;
#define PGPU_MOCK_KERNEL(...) PGPU_SIZED(pgpu_mock_kernel, __VA_ARGS__)

/* Tells the mock a kernel's parameters, resources and body, which it cannot learn from the source.
 * Call this function before compiling, with the kernel's name as the compile gives it. With
 * PGPU_MOCK_REAL_COMPILER, a template's instance goes by its mangled name. The definition is
 * copied, and the newest definition of a name wins. */
PGPU_API void pgpu_mock_define_kernel(pgpu_mock *mock, const pgpu_mock_kernel *kernel);

/* Sets the size of a named constant, in bytes. A constant with no definition holds 64 KiB, unless
 * its declaration spells the size out, as `__constant__ float filter[10]` does. */
PGPU_API void pgpu_mock_define_variable(pgpu_mock *mock, const char *name, uint64_t size);

/* Returns the bytes of a named constant or texture, or NULL if there is none. Inside a body, the
 * bytes are those that the launch sees. Elsewhere they are those of the newest variable of that
 * name, and no other thread may be using the mock. On OpenCL the variable exists once a launch has
 * been made. */
PGPU_API void *pgpu_mock_variable(pgpu_mock *mock, const char *name);

/* Returns the index-th launch that was enqueued, counted from 0, with NULL for its arrays and
 * textures. The mock owns the result. Returns NULL if there was no such launch, or if
 * pgpu_mock_forget has discarded it. */
PGPU_API const pgpu_mock_launch *pgpu_mock_get_launch(pgpu_mock *mock, uint64_t index);

/* Makes later compiles give this log, which is copied, and makes them fail if the log has the word
 * "error". NULL clears the log. */
PGPU_API void pgpu_mock_set_compile_log(pgpu_mock *mock, const char *log);

/* Makes the next `count` launches take these times, in order, and later launches take the last of
 * them. The times are copied. With no script, each launch takes 1 ms. */
PGPU_API void pgpu_mock_script_clock(pgpu_mock *mock, const double *milliseconds, size_t count);

/* Faults */

/* Selects a driver call that is to fail, for pgpu_mock_fail. */
typedef struct pgpu_mock_fault {
    uint32_t struct_size;
    uint32_t nth;      /* which matching call from now on, counted from 1; 0 means 1 */
    const char *call;  /* as a trace names it; NULL matches all but clean-up and housekeeping */
    int32_t code;      /* the native result; out of memory by default */
    uint32_t for_good; /* if not 0, later matching calls fail too */
} pgpu_mock_fault;
#define PGPU_MOCK_FAULT(...) PGPU_SIZED(pgpu_mock_fault, __VA_ARGS__)

/* Sets the fault to inject, in place of any earlier fault; NULL clears the fault. Returns whether
 * the earlier fault has fired. */
PGPU_API bool pgpu_mock_fail(pgpu_mock *mock, const pgpu_mock_fault *fault);

/* Makes the next kernel that runs fault with an illegal access. The kernel's device stays lost. */
PGPU_API void pgpu_mock_crash_next_kernel(pgpu_mock *mock);

/* Sets whether kernels hang. While `hang` is set no kernel ends, and a wait with no deadline is
 * reported as misuse. */
PGPU_API void pgpu_mock_hang(pgpu_mock *mock, bool hang);

/* Removes the function named `call` from the driver, as in an old library. Do this before opening a
 * device. */
PGPU_API void pgpu_mock_remove_symbol(pgpu_mock *mock, const char *call);

/* A test body for pgpu_mock_sweep. A scenario opens a device on the mock's driver, uses the device,
 * releases everything and returns the first failure. */
typedef pgpu_status pgpu_mock_scenario(pgpu_mock *mock, void *user);

/* Runs a scenario on a fresh mock for every N, with the Nth driver call failing once; and then
 * again for every N, with the Nth and all later calls failing. Checks that the scenario succeeds
 * when nothing fails, and that it never misuses or leaks anything. The scenario may add a fault of
 * its own. Returns NULL, or a report that is valid until this thread's next sweep. */
PGPU_API const char *pgpu_mock_sweep(const pgpu_mock_options *options, pgpu_mock_scenario *scenario,
                                     void *user);

#ifdef PGPU_SCOPED
PGPU_DEFINE_SCOPED_(pgpu_mock)
#endif

PGPU_END

#endif
