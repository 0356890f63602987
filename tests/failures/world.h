/* What the scenarios share. */
#ifndef TESTS_FAILURES_WORLD_H
#define TESTS_FAILURES_WORLD_H

#include "scenarios.h"

#define STEP(call)                    \
    do {                              \
        pgpu_status status_ = (call); \
        if (status_ != PGPU_OK)       \
            return status_;           \
    } while (0)

/* All that a scenario makes, which is released after it. */
struct world {
    pgpu_mock *mock;
    pgpu_device *device;
    pgpu_backend_info *backend;
    pgpu_artifact *artifact;
    pgpu_program *program;
    pgpu_kernel *kernel;
    pgpu_argument_list *list;
    pgpu_launch *launch;
    pgpu_buffer *buffers[3];
    pgpu_texture *texture;
    pgpu_stream *stream;
    pgpu_event *start, *stop;
    pgpu_timing *timings[2];
    pgpu_bundle *bundles[2];
    pgpu_dispatcher *dispatchers[2];
    pgpu_tensor *tensors[3];
    pgpu_host_buffer *pinned;
    pgpu_sequence *sequence;
    pgpu_device *second;
    float out[4];
};

extern const float values[4];
/* The kernel k(out, in, factor) is out = in * factor + gains + image. */
extern const pgpu_compile_options build;

/* Makes the program, with `values` as its gains and its image, and the kernel. */
pgpu_status make_kernel(struct world *world);
/* The same, and a launch of it with `out`, `values` and 0. */
pgpu_status make_launch(struct world *world);

/* compiling.c */
pgpu_status inquire(struct world *world);
pgpu_status pack(struct world *world);
pgpu_status miss_and_hit(struct world *world);
pgpu_status use_files(struct world *world);
pgpu_status pin_headers(struct world *world);
pgpu_status link_sources(struct world *world);
pgpu_status load_code(struct world *world);

/* dispatching.c */
pgpu_status dispatch(struct world *world);
pgpu_status list_signatures(struct world *world);
pgpu_status set_for_all(struct world *world);

/* spirv.c */
pgpu_status load_spirv(struct world *world);

/* reach.c */
pgpu_status reach(struct world *world);
pgpu_status write_textures(struct world *world);
pgpu_status branch_and_replace(struct world *world);
pgpu_status carve(struct world *world);

#endif
