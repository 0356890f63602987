/* The headers that clang gets: the dialect's, and those in device/, which go beside them. */
#include "backend_spirv/pipeline.h"
#include "base/hash.h"

/* clang-format off */
#define OWN_HEADERS(X)                                                                            \
    X(arithmetic, cuh) X(builtins, cuh) X(entry, cuh) X(meeting, cuh)              \
    X(memory, cuh) X(prelude, cuh) X(printing, cuh) X(spirv_contract, h) X(turns, cuh)
#define DECLARE(name, extension) extern const char embedded_##name##_##extension[];
#define LIST(name, extension) {DIALECT_FOLDER "/" #name "." #extension, embedded_##name##_##extension},
OWN_HEADERS(DECLARE)
static const pgpu_header own_headers[] = {OWN_HEADERS(LIST)};
/* clang-format on */

void spirv_complete_headers(struct strings *files)
{
    struct strings all = {.failed = files->failed};
    dialect_list_headers(true, files->items, files->count, &all);
    for (size_t i = 0; i < COUNT(own_headers); i++)
        strings_add_list(&all, PGPU_LIST(own_headers[i].name, own_headers[i].text));
    strings_free(files);
    *files = all;
}

uint64_t spirv_hash_headers(void)
{
    static _Atomic(uint64_t) known;
    if (known)
        return known;
    uint64_t hash = dialect_hash();
    for (size_t i = 0; i < COUNT(own_headers); i++)
        hash = hash * 31 + hash_bytes(own_headers[i].text, strlen(own_headers[i].text));
    known = hash;
    return hash;
}
