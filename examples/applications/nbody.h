#ifndef NBODY_H
#define NBODY_H

#include <polygpu/polygpu.h>

/* Moves `count` bodies on by leapfrog steps. Each has x, y, z and its mass; a velocity ends in 0.
 */
pgpu_status advance(pgpu_device *device, float (*bodies)[4], float (*velocities)[4], int count,
                    float step_time, int steps);

#endif
