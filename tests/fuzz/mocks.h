#ifndef TESTS_FUZZ_MOCKS_H
#define TESTS_FUZZ_MOCKS_H

#include <polygpu/mock.h>
#include <polygpu/polygpu.h>

struct scene {
    pgpu_mock *mock;
    pgpu_device *device;
};

struct scene scene_open(pgpu_mock_profile profile);
/* Checks that nothing is left alive. */
void scene_close(struct scene scene);

/* Whether it is PGPU_OK. Checks that a failure has a message. */
bool is_ok(pgpu_status status);

#endif
