/* conformance [--cuda-source] DEVICE [TOPIC]
 *
 * With the option, an OpenCL device gets the kernels that a CUDA device gets, in the topics that
 * depend on the language. */
#include <stdio.h>
#include <string.h>

#include "conformance.h"

pgpu_device *device;
const pgpu_device_info *info;
const struct expectations *expected;
bool on_opencl;
bool in_opencl_c;
pgpu_program *native;

void need(bool is_present, const char *what)
{
    if (is_present)
        return;
    print_message("This needs %s.\n", what);
    skip();
}

pgpu_program *compile_file(const char *name, const char *extension, const char *const *kernels)
{
    char path[128];
    pgpu_program *program;
    snprintf(path, sizeof path, "tests/kernels/%s.%s", name,
             extension ? extension : (in_opencl_c ? "cl" : "cu"));
    OK(pgpu_compile(device, &PGPU_COMPILE_OPTIONS(.source.path = path, .kernels = kernels),
                    &program));
    return program;
}

pgpu_program *compile_text(const char *path, const char *text)
{
    pgpu_program *program;
    OK(pgpu_compile(
        device,
        &PGPU_COMPILE_OPTIONS(.source = {.path = path, .text = text}, .kernels = PGPU_LIST("k")),
        &program));
    return program;
}

pgpu_status run(pgpu_program *program, const char *name, const pgpu_argument *arguments,
                size_t count, pgpu_launch_options options)
{
    pgpu_kernel *kernel;
    OK(pgpu_program_get_kernel(program, name, &kernel));
    pgpu_status status = pgpu_kernel_run(kernel, arguments, count, &options);
    pgpu_kernel_release(kernel);
    return status;
}

pgpu_launch *launch_native(const char *name, pgpu_argument_list *list, pgpu_launch_options options)
{
    pgpu_kernel *kernel;
    pgpu_launch *launch;
    OK(pgpu_program_get_kernel(native, name, &kernel));
    OK(pgpu_launch_create(kernel, list, &options, &launch));
    pgpu_kernel_release(kernel);
    return launch;
}

TEST(the_device_has_its_pinned_features)
{
    assert_int_equal(info->features & expected->features, expected->features);
    assert_int_equal(info->features & expected->lacks, 0);
    assert_true(info->memory_bytes >= info->max_buffer_bytes && info->max_buffer_bytes > 0);
    assert_true(info->max_threads_per_block >= 256 && info->max_shared_bytes >= 32768);
}

TEST(an_opencl_device_has_the_features_that_its_driver_claims)
{
    need(on_opencl, "OpenCL");
    assert_int_equal(info->features, claimed_features());
}

TEST(the_backend_lists_the_device)
{
    pgpu_backend_info *backend;
    const bool simulated = info->features & PGPU_FEATURE_SIMULATED;
    OK(pgpu_backend_query(simulated ? info->spec : info->backend, NULL, &backend));
    assert_true(backend->available && (simulated || *backend->library) && *backend->version);
    size_t same = 0;
    for (size_t i = 0; i < backend->device_count; i++)
        same += strcmp(backend->devices[i]->spec, info->spec) == 0 &&
                strcmp(backend->devices[i]->name, info->name) == 0;
    assert_int_equal(same, 1);
    pgpu_backend_info_release(backend);
}

TEST(the_native_kernels_compile)
{
    native = compile_file("native", NULL,
                          PGPU_LIST("scale", "accumulate", "by_value", "small_values", "pointers",
                                    "last_byte", "copy_weights", "negate_weights", "place",
                                    "use_shared", "bounded", "use_stack", "spin",
                                    has(PGPU_FEATURE_F64) ? "doubles" : NULL));
}

enum runs {
    ALWAYS,
    IN_OWN_LANGUAGE,
    IN_CUDA,
    WHEN_NAMED
};

static const struct topic {
    const char *name;
    int (*run)(void);
    enum runs runs;
} topics[] = {{"buffers", test_buffers, IN_OWN_LANGUAGE},
              {"streams", test_streams, IN_OWN_LANGUAGE},
              {"compiling", test_compiling, ALWAYS},
              {"arguments", test_arguments, ALWAYS},
              {"constants", test_constants, ALWAYS},
              {"launches", test_launches, ALWAYS},
              {"textures", test_textures, IN_OWN_LANGUAGE},
              {"portable", test_portable, IN_OWN_LANGUAGE},
              {"caching", test_caching, ALWAYS},
              {"dispatching", test_dispatching, ALWAYS},
              {"sharing", test_sharing, IN_OWN_LANGUAGE},
              {"restoring", test_restoring, ALWAYS},
              {"files", test_files, ALWAYS},
              {"dialect", test_dialect, IN_CUDA},
              {"meetings", test_meetings, IN_CUDA},
              {"reach", test_reach, IN_OWN_LANGUAGE},
              {"together", test_together, IN_OWN_LANGUAGE},
              {"surfaces", test_surfaces, IN_OWN_LANGUAGE},
              {"sequences", test_sequences, ALWAYS},
              {"views", test_views, IN_OWN_LANGUAGE},
              {"fault", test_fault, WHEN_NAMED}};

static bool is_chosen(const struct topic *topic, const char *name)
{
    if (name)
        return strcmp(name, topic->name) == 0;
    return topic->runs == ALWAYS || (topic->runs == IN_OWN_LANGUAGE && on_opencl == in_opencl_c) ||
           (topic->runs == IN_CUDA && !in_opencl_c);
}

int main(int count, char **arguments)
{
    const bool cuda_source = count > 1 && strcmp(arguments[1], "--cuda-source") == 0;
    count -= cuda_source;
    arguments += cuda_source;
    const char *spec = count > 1 ? arguments[1] : "auto";
    pgpu_status status = pgpu_device_open(spec, NULL, &device);
    if (status == PGPU_NO_DRIVER || status == PGPU_NO_DEVICE)
        return skip_without(spec, pgpu_last_error()->message);
    if (status != PGPU_OK) {
        puts(pgpu_last_error()->message);
        return 1;
    }
    info = pgpu_device_get_info(device);
    on_opencl = strcmp(info->backend, "opencl") == 0;
    in_opencl_c = on_opencl && !cuda_source;
    static struct expectations found;
    found = find_expectations();
    expected = &found;
    printf("%s: %s (%s, %s)\n", info->spec, info->name, info->platform, info->architecture);
    if (on_opencl)
        printf("Driver %s, which is %s\n", driver_version(),
               expected->platform ? "pinned" : "not pinned");

    const struct CMUnitTest basics[] = {
        cmocka_unit_test(the_device_has_its_pinned_features),
        cmocka_unit_test(an_opencl_device_has_the_features_that_its_driver_claims),
        cmocka_unit_test(the_backend_lists_the_device),
        cmocka_unit_test(the_native_kernels_compile),
    };
    bool known = false;
    int failures = cmocka_run_group_tests(basics, NULL, NULL);
    for (size_t i = 0; native && i < COUNT(topics); i++)
        if (is_chosen(&topics[i], count < 3 ? NULL : arguments[2])) {
            failures += topics[i].run();
            known = true;
        }
    if (native && !known)
        printf("there is no topic '%s'\n", arguments[2]);
    pgpu_program_release(native);
    pgpu_device_release(device);
    return failures > 0 || !known;
}
