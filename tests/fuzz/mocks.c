#include "mocks.h"

#include "fuzz.h"

struct scene scene_open(pgpu_mock_profile profile)
{
    struct scene scene = {
        pgpu_mock_create(
            &PGPU_MOCK_OPTIONS(.profile = profile, .device_count = 2,
                               .driver_version = profile == PGPU_MOCK_OPENCL_GPU ? 210 : 0)),
        NULL};
    HOLDS(is_ok(pgpu_device_open(NULL, &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(scene.mock)),
                                 &scene.device)));
    return scene;
}

void scene_close(struct scene scene)
{
    pgpu_device_release(scene.device);
    HOLDS(pgpu_mock_get_totals(scene.mock)->live_objects == 0);
    pgpu_mock_release(scene.mock);
}

bool is_ok(pgpu_status status)
{
    HOLDS(status == PGPU_OK ||
          (pgpu_last_error()->status == status && *pgpu_last_error()->message));
    return status == PGPU_OK;
}
