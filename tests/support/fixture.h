/* Tests of the library on mock drivers, and of the mocks themselves. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include <string.h>

#include "support.h"

enum {
    H100 = 1 << PGPU_MOCK_H100,
    OLD_CUDA = 1 << PGPU_MOCK_COMPUTE_55,
    MI250 = 1 << PGPU_MOCK_MI250,
    MI300 = 1 << PGPU_MOCK_MI300,
    OPENCL = 1 << PGPU_MOCK_OPENCL_GPU,
    CUHIP = H100 | MI250,
    ALL = CUHIP | OPENCL
};

/* Defines a test that runs once on each of the profiles. It starts with `device` open on `mock`
 * and no call in view. Afterwards everything below is released, and the mock must be clean. */
#define ON(profiles, name)                                    \
    static void name(void **state);                           \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        add_test(profiles, #name, name);                      \
    }                                                         \
    TEST(name)
void add_test(unsigned profiles, const char *name, CMUnitTestFunction test);

extern pgpu_mock_profile profile;
extern pgpu_mock *mock;
extern const pgpu_mock_totals *totals;
extern pgpu_device *device, *other_device;
extern pgpu_program *program;
extern pgpu_kernel *kernel;
extern pgpu_argument_list *list;
extern pgpu_launch *launch;
extern pgpu_buffer *buffer;
extern pgpu_texture *texture;
extern pgpu_stream *stream;
extern pgpu_event *event;
extern pgpu_timing *timing;
extern pgpu_dispatcher *dispatcher;
extern pgpu_bundle *bundle;
extern pgpu_tensor *tensor;
extern pgpu_host_buffer *host_buffer;
extern pgpu_sequence *sequence;

/* Releases all of those but the mock, and sets them to NULL. */
void release_all(void);

/* Starts again on a new mock of the same profile, with nothing open. */
void remake_mock(pgpu_mock_options options);
#define REMAKE(...) remake_mock(PGPU_MOCK_OPTIONS(.profile = profile, __VA_ARGS__))

/* Opens the mock's first device as `device`, or its second as `other_device`. */
pgpu_status open_device(void);
pgpu_status open_other_device(void);

/* The one for this test's driver. */
const char *pick(const char *cuda, const char *hip, const char *opencl);

/* Compiles the kernel `k` as `program` and `kernel`. */
pgpu_status compile_source(const char *path, const char *text);
/* The same for an empty kernel with these parameters. On OpenCL, give pointers an address space. */
void compile_kernel(const char *parameters);

/* Makes `list`. */
#define READY(...) ready((pgpu_argument[]){__VA_ARGS__}, COUNT(((pgpu_argument[]){__VA_ARGS__})))
pgpu_status ready(const pgpu_argument *arguments, size_t count);

/* Makes `launch`, of `kernel` and `list`. */
#define LAUNCH(...) create_launch(PGPU_LAUNCH_OPTIONS(__VA_ARGS__))
pgpu_status create_launch(pgpu_launch_options options);

/* Makes `launch`, of one thread of a kernel that adds its second argument to `*counter`. */
void launch_counter(int32_t *counter, int32_t step);

#define BYTES(array) pgpu_mock_bytes(mock, array, sizeof(array))

/* A check fails, and its report has each of the phrases. */
#define REPORTS(check, ...) expect_report((check), PGPU_LIST(__VA_ARGS__), __FILE__, __LINE__)
void expect_report(const char *report, const char *const *phrases, const char *file, int line);

#endif
