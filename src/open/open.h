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

/* device.c */

/* Fails if this machine cannot compile a language of the backend's for that device. */
pgpu_status check_compiler(const struct connection *connection, const pgpu_device_info *info,
                           pgpu_language language);

/* offline.c */

pgpu_status backend_of_target(const char *target, const struct backend **backend);

/* codes.c */

/* One program as it was compiled for several targets. It points into a bundle's bytes. */
struct codes {
    struct code {
        const char *target;
        struct wire_reader artifact;
    } * items;
    size_t count;
};

/* Compiles for each target, and appends the list. */
pgpu_status codes_put(const char *const *targets, const pgpu_driver *driver,
                      const pgpu_compile_options *options, struct text *bytes);
/* As recipe_take. The caller frees `items`. */
bool codes_take(struct wire_reader *reader, struct codes *codes);
bool codes_suit(const struct codes *codes, const pgpu_device *device);
/* Loads the best code that the device takes, or else compiles `options`. */
pgpu_status codes_load(const struct codes *codes, uint64_t version,
                       const pgpu_compile_options *options, pgpu_device *device,
                       pgpu_program **program);

/* variants.c */

/* A pgpu_variant as a bundle holds it. A default has "" as its backend. */
struct variant {
    const char *kernel, *backend, *device, *platform, *architecture, *problem;
    uint64_t kind; /* the device's PGPU_FEATURE_GPU and PGPU_FEATURE_SIMULATED */
    uint32_t flags;
    pgpu_geometry geometry;
    const char **defines, **options, **conditions;
    bool has_own_code; /* otherwise it is the bundle's own program */
    struct codes codes;
};

/* As recipe_take, for a variant that is zeroed. */
bool variant_take(struct wire_reader *reader, struct variant *variant);
void variant_clear(struct variant *variant);

/* bundle.c */

enum {
    BUNDLE_VERSION = 5
};

struct pgpu_bundle {
    struct text bytes;
    uint64_t version;
    struct recipe recipe;
    struct codes codes;
    struct variant *variants;
    size_t variant_count;
};

/* Parses `bytes` into a bundle that owns them. If `status` is a failure, frees them and returns
 * it. */
pgpu_status bundle_from_bytes(pgpu_status status, struct text *bytes, pgpu_bundle **bundle);
/* Fails if the bundle has nothing that this device could run. */
pgpu_status bundle_check(const pgpu_bundle *bundle, const pgpu_device *device);

#endif
