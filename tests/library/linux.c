/* What only Linux has. tests/windows has the counterparts. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

ON(ALL, the_child_of_a_fork_gets_a_named_error_and_calls_no_driver)
{
    int32_t counter = 0;
    int status = -1;
    launch_counter(&counter, 1);
    const uint64_t calls = totals->calls;
    const pid_t child = fork();
    if (child == 0) {
        bool refused = pgpu_launch_run(launch, NULL) == PGPU_FORKED &&
                       pgpu_buffer_create(device, 4, &buffer) == PGPU_FORKED &&
                       strstr(pgpu_last_error()->message, "forked");
        release_all();
        _exit(!refused || totals->calls != calls);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    OK(pgpu_launch_run(launch, NULL));
}

ON(H100, a_bundle_is_saved_through_a_link_live_or_dangling)
{
    char link[256];
    char target[256];
    OK(pgpu_bundle_create(
        NULL, NULL,
        &PGPU_COMPILE_OPTIONS(.source = {.path = "k.pgpu", .text = "PGPU_KERNEL void k() {}"},
                              .kernels = PGPU_LIST("k")),
        &bundle));
    snprintf(link, sizeof link, "%s/link.bundle", scratch_folder());
    snprintf(target, sizeof target, "%s/target.bundle", scratch_folder());
    assert_int_equal(symlink("target.bundle", link), 0);
    for (int live = 0; live < 2; live++) {
        pgpu_bundle *opened;
        OK(pgpu_bundle_save(bundle, link));
        OK(pgpu_bundle_open(target, &opened));
        pgpu_bundle_release(opened);
        assert_int_equal(truncate(target, 0), 0);
    }
}
