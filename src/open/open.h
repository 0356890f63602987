/* Choosing what to run on: the list of backends, the simulators, opening a device, offline targets
 * and bundles. Only this folder names the backends. */
#ifndef OPEN_OPEN_H
#define OPEN_OPEN_H

#include "launch/launches.h"

/* backends.c */

/* The backends in this build, in the order that "auto" tries them. NULL past the last. */
const struct backend *backend_at(size_t index);
pgpu_status backend_find(const char *name, size_t length, const struct backend **backend);
/* The canonical spelling of a backend's name, even one left out of the build; NULL if unknown. */
const char *backend_known_name(const char *name, size_t length);

/* simulators.c */

/* A simulator's name, such as "sim-cuda". NULL past the last. */
const char *simulator_name(size_t index);
/* Returns a simulator's index, or the index past the last if the name is unknown. */
size_t simulator_find(const char *name, size_t length);
/* Connects to a new simulator. The caller closes the connection, even after a failure. */
pgpu_status simulator_connect(size_t index, struct connection *connection);

/* offline.c */

pgpu_status backend_of_target(const char *target, const struct backend **backend);

/* bundle.c */

/* Fails if the bundle has nothing that this device could run. */
pgpu_status bundle_check(const pgpu_bundle *bundle, const pgpu_device *device);

#endif
