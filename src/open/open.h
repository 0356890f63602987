/* Choosing what to run on: the list of backends, the simulators, opening a device, offline targets
 * and bundles. Only this folder names the backends. */
#ifndef OPEN_OPEN_H
#define OPEN_OPEN_H

#include "launch/launches.h"

/* backends.c */

/* NULL past the last. */
const struct backend *backend_at(size_t index);
pgpu_status backend_find(const char *name, size_t length, const struct backend **backend);
/* The name of a backend, built or not, in its own spelling; or NULL. */
const char *backend_known_name(const char *name, size_t length);

/* simulators.c */

/* Such as "sim-cuda". NULL past the last. */
const char *simulator_name(size_t index);
/* Past the last, if none has that name. */
size_t simulator_find(const char *name, size_t length);
/* Sets a connection up to a new simulator. It must be closed, even after a failure. */
pgpu_status simulator_connect(size_t index, struct connection *connection);

/* offline.c */

pgpu_status backend_of_target(const char *target, const struct backend **backend);

/* bundle.c */

/* Fails if the bundle has nothing that this device could run. */
pgpu_status bundle_check(const pgpu_bundle *bundle, const pgpu_device *device);

#endif
