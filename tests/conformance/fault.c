/* A kernel that faults. It costs the process its GPU, so this topic only runs when named. */
#include <stdio.h>

#include "conformance.h"

TEST(an_illegal_access_loses_the_device_and_keeps_its_cause)
{
    uint8_t bytes[1] = {0};
    char cause[256];
    pgpu_buffer *buffer;
    REFUSED(PGPU_DEVICE_LOST,
            RUN(native, "last_byte", ONE_THREAD, OUT(PGPU_U8, bytes), IN(PGPU_U8, bytes),
                pgpu_argument_u64(UINT64_C(1) << 44)),
            "failed");
    const pgpu_error first = *pgpu_last_error();
    snprintf(cause, sizeof cause, "%s", first.message);
    REFUSED(PGPU_DEVICE_LOST, pgpu_buffer_create(device, 4, &buffer), "lost earlier", cause);
    assert_int_equal(pgpu_last_error()->native_code, first.native_code);
}

int test_fault(void)
{
    const struct CMUnitTest fault[] = {
        cmocka_unit_test(an_illegal_access_loses_the_device_and_keeps_its_cause)};
    return cmocka_run_group_tests(fault, NULL, NULL);
}
