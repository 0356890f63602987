/* nbody [SPEC]: a sun, and specks that go half way round it. */
#include <math.h>
#include <stdio.h>

#include "nbody.h"

enum {
    COUNT = 100,
    STEPS = 200
};

int main(int count, char **arguments)
{
    static float bodies[COUNT][4] = {{0, 0, 0, 1}};
    static float velocities[COUNT][4];
    for (int i = 1; i < COUNT; i++) {
        bodies[i][0] = velocities[i][1] = cosf((float)i);
        bodies[i][1] = sinf((float)i);
        velocities[i][0] = -bodies[i][1];
    }

    pgpu_device *device;
    const bool failed = pgpu_device_open(count > 1 ? arguments[1] : "auto", NULL, &device) ||
                        advance(device, bodies, velocities, COUNT, acosf(-1) / STEPS, STEPS);
    float worst = 0;
    for (int i = 1; i < COUNT; i++)
        worst = fmaxf(worst, hypotf(bodies[i][0] + cosf((float)i), bodies[i][1] + sinf((float)i)));
    if (failed)
        fprintf(stderr, "%s\n", pgpu_last_error()->message);
    else
        printf("on %s, each speck is within %.4f of the far side\n",
               pgpu_device_get_info(device)->spec, worst);
    pgpu_device_release(device);
    return failed || !(worst < 0.01F);
}
