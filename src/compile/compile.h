/* From compile options to an artifact: sources and their headers, requests, the cache, and the
 * bytes in which options and artifacts are stored. Loading an artifact on a device is launch/'s
 * job. */
#ifndef COMPILE_COMPILE_H
#define COMPILE_COMPILE_H

#include "base/wire.h"
#include "compile/request.h"
#include "core/core.h"

/* request.c */

/* Flags of a compile that only the library sets. */
enum {
    COMPILE_COMPLEX = 1 << 28, /* add generic.h's complex types, which some compilers lack */
    COMPILE_GENERIC = 1 << 29, /* include polygpu/generic.h */
    COMPILE_REFRESH = 1 << 30  /* skip the cache lookup, and replace the entry */
};

pgpu_status source_language(const pgpu_source *source, pgpu_language *language);
pgpu_status source_choose(const struct backend *backend, const pgpu_compile_options *options,
                          const pgpu_source **chosen, pgpu_language *language);
/* Copies and checks a caller's options. The functions below take only options checked here. */
pgpu_status request_read_options(const pgpu_compile_options *given, pgpu_compile_options *options);
/* Reads the sources and their headers. Whatever the outcome, the caller frees the snapshot. */
pgpu_status request_take_snapshot(const pgpu_compile_options *options, struct snapshot *snapshot);
/* Whatever the outcome, the caller clears the request. */
pgpu_status request_prepare(const struct connection *connection,
                            const pgpu_compile_options *options, struct compile_request *request);
void request_clear(struct compile_request *request);

/* kernel_names.c */

/* Adds the name of each kernel that the text seems to define, with its namespaces. Templates are
 * left out, since only an instance has code. */
void kernel_names_find(const char *text, pgpu_language language, struct strings *names);

/* compile.c and unnamed.c */

/* These run the compiler, with no cache: for the request's kernels, or for all of the source's. */
pgpu_status compile_named(const struct target *target, struct compile_request *request,
                          pgpu_artifact *artifact);
pgpu_status compile_unnamed(const struct target *target, struct compile_request *request,
                            pgpu_artifact *artifact);

/* compile.c */

/* Whatever the outcome, the caller clears the artifact. */
pgpu_status artifact_compile(const struct target *target, const pgpu_compile_options *options,
                             pgpu_artifact *artifact);

/* artifact.c */

void artifact_clear(pgpu_artifact *artifact);
pgpu_status artifact_find_kernel(const pgpu_artifact *artifact, const char *name, size_t *index);

/* artifact_bytes.c and recipe.c */

enum {
    STORED_VERSION = 2 /* the format that is written; every version up to this one can be read */
};

/* Deserialised compile options. Their strings point into the bytes, which the caller keeps
 * alive. */
struct recipe {
    pgpu_compile_options options;
    const char **lists[5];
    pgpu_header *headers;
    pgpu_source *sources;
};

/* The put functions serialise, and the take functions deserialise. A take function returns false if
 * memory runs out, and sets reader->failed for malformed bytes. The caller clears the result in
 * every case. */
void artifact_put(const pgpu_artifact *artifact, struct text *wire);
bool artifact_take(struct wire_reader *reader, uint64_t version, pgpu_artifact *artifact);
/* The options must be those of a snapshot. */
pgpu_status recipe_put(const pgpu_compile_options *options, struct text *wire);
bool recipe_take(struct wire_reader *reader, uint64_t version, struct recipe *recipe);
void recipe_clear(struct recipe *recipe);

#endif
