#ifndef SMOOTH_H
#define SMOOTH_H

#include <polygpu/polygpu.h>

/* y[i] becomes the weighted sum of x[i], x[i + 1] and x[i + 2], so x has count + 2 values. */
pgpu_status smooth(pgpu_device *device, float *y, const float *x, int count,
                   const float weights[3]);

#endif
