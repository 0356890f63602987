/* Samples of bundles, written from the format's description and not by the library's writer. */
#include <polygpu/polygpu.h>

#include "base/wire.h"
#include "samples.h"

#define PUT(wire, ...) put(wire, (uint64_t[]){__VA_ARGS__}, COUNT(((uint64_t[]){__VA_ARGS__})))

static void put(struct text *wire, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        wire_put(wire, numbers[i]);
}

static void put_numbered(struct text *wire, const char *prefix, size_t number)
{
    struct text string = {0};
    text_append(&string, "%s%zu", prefix, number);
    wire_put_string(wire, string.data);
    text_free(&string);
}

struct text sample_artifact(const struct outline *outline)
{
    struct text wire = {0};
    struct text code = sample_cubin(outline);
    wire_put(&wire, PGPU_LANGUAGE_CUDA);
    wire_put_string(&wire, "a log");
    wire_put_bytes(&wire, code.data, code.size);
    text_free(&code);
    wire_put(&wire, outline->kernels);
    for (size_t i = 0; i < outline->kernels; i++) {
        put_numbered(&wire, "k", i);
        put_numbered(&wire, "k", i);
        PUT(&wire, true, 0, 0, 0); /* it is checked, and requires no block */
        PUT(&wire, sample_registers(outline, i), 0, 0, 0, 1024, outline->parameters);
        wire_put(&wire, outline->parameters);
        for (size_t j = 0; j < outline->parameters; j++) {
            PUT(&wire, 0, PGPU_UNTYPED, 0, 0, sample_parameter_size(outline, i, j), 0, 0, 0, 0);
            put_numbered(&wire, "p", j);
        }
    }
    PUT(&wire, false, 0); /* it converts no texels, and has no constants */
    return wire;
}

static void put_variant(const struct outline *outline, size_t index, struct text *wire)
{
    for (const char *const *text = PGPU_LIST("k0", "", "", "", ""); *text; text++)
        wire_put_string(wire, *text);
    put_numbered(wire, "N=", 4 * (index + 1));
    for (const char *const *extent = PGPU_LIST("", "N", "32", "", ""); *extent; extent++)
        wire_put_string(wire, *extent);
    PUT(wire, 0, 0, 0, false); /* it has no flags, and no program of its own */
    wire_put(wire, 1 + outline->conditions);
    put_numbered(wire, "V=", index);
    for (size_t i = 0; i < outline->conditions; i++)
        put_numbered(wire, "D", i);
    wire_put_list(wire, NULL);
    wire_put(wire, outline->conditions);
    for (size_t i = 0; i < outline->conditions; i++)
        put_numbered(wire, "N > D", i);
    wire_put(wire, 0);
}

struct text sample_bundle(const struct outline *outline)
{
    struct text wire = {0};
    struct text artifact = sample_artifact(outline);
    wire_begin(&wire, "PGPUBNDL", 5);
    PUT(&wire, 0, outline->kernels);
    for (size_t i = 0; i < outline->kernels; i++)
        put_numbered(&wire, "k", i);
    PUT(&wire, 0, 0, 0, 0, outline->headers); /* four more lists are empty */
    for (size_t i = 0; i < outline->headers; i++) {
        put_numbered(&wire, "header", i);
        put_numbered(&wire, "// ", i);
    }
    PUT(&wire, 1, 0);
    wire_put_string(&wire, "k.cu");
    wire_put_string(&wire, "#error the code is to be loaded");
    PUT(&wire, PGPU_LANGUAGE_CUDA, outline->entries + 1);
    for (size_t i = 0; i <= outline->entries; i++) {
        const bool is_own = i == sample_number(outline, 0, 0, outline->entries + 1);
        wire_put_string(&wire, is_own ? "sm_90" : "sm_80");
        wire_put_bytes(&wire, artifact.data, is_own ? artifact.size : 0);
    }
    for (size_t i = 0; i < outline->variants; i++)
        put_variant(outline, random_permute(i, outline->variants, outline->seed), &wire);
    wire_seal(&wire);
    text_free(&artifact);
    return wire;
}
