/* Expands the rows of cuhip_api.h and rtc_api.h into the CUDA, HIP, NVRTC and hiprtc APIs. */
#include <inttypes.h>

#include "driver/cuhip_other_results.h"
#include "driver/probe_format.h"
#include "driver/rtc_api.h"
#include "driver/tracer.h"

static const char *name_of(int value, const char *const *names, size_t count)
{
    return value >= 0 && (size_t)value < count && names[value] ? names[value] : "invalid";
}

static void show_format(struct trace_line *line, int format, unsigned channels)
{
    static const char *const formats[] = {
        [CUHIP_FORMAT_U8] = "u8",   [CUHIP_FORMAT_U16] = "u16", [CUHIP_FORMAT_U32] = "u32",
        [CUHIP_FORMAT_I8] = "i8",   [CUHIP_FORMAT_I16] = "i16", [CUHIP_FORMAT_I32] = "i32",
        [CUHIP_FORMAT_F16] = "f16", [CUHIP_FORMAT_F32] = "f32"};
    trace_item(line, "format=%s, channels=%u", name_of(format, formats, COUNT(formats)), channels);
}

static void show_array_descriptor(struct trace_line *line,
                                  const struct cuhip_array_descriptor *argument)
{
    trace_item(line, "size=%zux%zux%zu", argument->width, argument->height, argument->depth);
    show_format(line, argument->format, argument->channels);
    if (argument->flags & CUHIP_ARRAY_LAYERED)
        trace_item(line, "layered");
    if (argument->flags & CUHIP_ARRAY_SURFACE)
        trace_item(line, "surface");
}

static void show_resource(struct trace_line *line, const struct cuhip_resource_descriptor *argument)
{
    SHOW_handle(line, argument->resource.array, 0);
    if (argument->type != CUHIP_RESOURCE_LINEAR)
        return;
    trace_item(line, "size=%zu", argument->resource.linear.size);
    show_format(line, argument->resource.linear.format, argument->resource.linear.channels);
}

/* Traces the numbers of a tensor map's axes, each of `width` bytes. */
static void show_list(struct trace_line *line, const char *name, const void *numbers, size_t width,
                      uint32_t count)
{
    const uint32_t most = 5;
    trace_item(line, "%s=", name);
    for (uint32_t i = 0; numbers && count <= most && i < count; i++)
        text_append(&line->text, "%s%" PRIu64, i > 0 ? "x" : "",
                    width == sizeof(uint32_t) ? ((const uint32_t *)numbers)[i]
                                              : ((const uint64_t *)numbers)[i]);
}

static void show_texture_descriptor(struct trace_line *line,
                                    const struct cuhip_texture_descriptor *argument)
{
    static const char *const modes[] = {[CUHIP_ADDRESS_WRAP] = "wrap",
                                        [CUHIP_ADDRESS_CLAMP] = "clamp",
                                        [CUHIP_ADDRESS_MIRROR] = "mirror",
                                        [CUHIP_ADDRESS_BORDER] = "border"};
    static const char *const filters[] = {
        [CUHIP_FILTER_POINT] = "point", [CUHIP_FILTER_LINEAR] = "linear"};
    trace_item(line, "filter=%s, address=%s:%s:%s%s%s",
               name_of(argument->filter, filters, COUNT(filters)),
               name_of(argument->address[0], modes, COUNT(modes)),
               name_of(argument->address[1], modes, COUNT(modes)),
               name_of(argument->address[2], modes, COUNT(modes)),
               argument->flags & CUHIP_NORMALIZED_COORDINATES ? ", normalized" : "",
               argument->flags & CUHIP_READ_AS_INTEGER ? ", integer" : "");
}

/* Traces one side of a copy. `size` is the number of host bytes to show, or 0 to show none. */
static void show_side(struct trace_line *line, int memory, const void *host, cuhip_address device,
                      cuhip_array array, size_t pitch, size_t size)
{
    if (memory == CUHIP_MEMORY_HOST && size > 0)
        trace_bytes(line, host, size);
    else if (memory == CUHIP_MEMORY_HOST)
        trace_item(line, "host");
    else
        trace_named(line, "", memory == CUHIP_MEMORY_DEVICE ? device : (uintptr_t)array);
    if (memory == CUHIP_MEMORY_HOST || memory == CUHIP_MEMORY_DEVICE)
        trace_item(line, "pitch=%zu", pitch);
}

/* The text of polygpu's own headers is left out, since it changes from one version to the next. */
static void show_headers(struct trace_line *line, const char *const *names,
                         const char *const *texts, int count)
{
    for (int i = 0; names && texts && i < count; i++) {
        if (is_library_header(names[i]) ||
            (texts[i] && string_starts_with(texts[i], SUPPLIED_MARK)))
            continue;
        trace_item(line, "%s=", names[i]);
        trace_spell_string(&line->text, texts[i]);
    }
}

/* A launch does not state its arguments' sizes, so they are traced only with cuFuncGetParamInfo. */
static void show_values(struct trace_line *line, cuhip_function function, void *const *values)
{
    const struct table *driver = line->tracer->inner;
    size_t offset;
    size_t size;
    for (size_t i = 0; values && driver->entries[cuFuncGetParamInfo_index] &&
                       TABLE_CALL(driver, cuFuncGetParamInfo, function, i, &offset, &size) == 0;
         i++)
        trace_bytes(line, values[i], size);
}

static void show_launch(struct trace_line *line, const struct cuda_launch *launch)
{
    trace_item(line, "grid=%ux%ux%u, block=%ux%ux%u, shared=%u", launch->grid[0], launch->grid[1],
               launch->grid[2], launch->block[0], launch->block[1], launch->block[2],
               launch->shared_bytes);
    SHOW_handle(line, launch->stream, 0);
    for (unsigned i = 0; launch->attributes && i < launch->attribute_count; i++) {
        const struct cuda_launch_attribute *attribute = &launch->attributes[i];
        const unsigned *cluster = attribute->value.cluster;
        if (attribute->id == CUDA_LAUNCH_CLUSTER)
            trace_item(line, "cluster=%ux%ux%u", cluster[0], cluster[1], cluster[2]);
        else if (attribute->id == CUDA_LAUNCH_COOPERATIVE && attribute->value.cooperative)
            trace_item(line, "cooperative");
    }
}

#define SHOW_values(line, argument, detail) show_values(line, function, argument)
#define SHOW_headers(line, argument, detail) show_headers(line, names, argument, count)
#define SHOW_SIDE(line, side, size) \
    show_side(line, (side).memory, (side).host, (side).device, (side).array, (side).pitch, size)
#define SHOW_COPY(line, argument, depth)                                               \
    (SHOW_SIDE(line, (argument)->to, 0),                                               \
     SHOW_SIDE(line, (argument)->from,                                                 \
               (argument)->from.pitch == (argument)->width_bytes                       \
                   ? (argument)->width_bytes * (argument)->height * (depth)            \
                   : 0),                                                               \
     trace_item(line, "size=%zux%zux%zu", (argument)->width_bytes, (argument)->height, \
                (size_t)(depth)))

#define UNLESS_NULL(line, argument, show) ((argument) ? (show) : trace_item(line, "null"))
#define SHOW_cuhip_copy_2d(line, argument, detail) \
    UNLESS_NULL(line, argument, SHOW_COPY(line, argument, 1))
#define SHOW_cuda_copy_3d(line, argument, detail) \
    UNLESS_NULL(line, argument, SHOW_COPY(line, argument, (argument)->depth))
#define SHOW_cuda_launch(line, argument, detail) \
    UNLESS_NULL(line, argument, show_launch(line, argument))
#define SHOW_cuda_kernel_node(line, argument, detail)        \
    UNLESS_NULL(line, argument,                              \
                (SHOW_handle(line, (argument)->function, 0), \
                 show_values(line, (argument)->function, (argument)->values)))
#define SHOW_hip_copy_3d SHOW_cuda_copy_3d
#define SHOW_cuhip_array_descriptor(line, argument, detail) \
    UNLESS_NULL(line, argument, show_array_descriptor(line, argument))
#define SHOW_cuhip_texture_descriptor(line, argument, detail) \
    UNLESS_NULL(line, argument, show_texture_descriptor(line, argument))
#define SHOW_cuhip_resource_descriptor(line, argument, detail) \
    UNLESS_NULL(line, argument, show_resource(line, argument))
#define SHOW_list(line, argument, count) \
    show_list(line, #argument, argument, sizeof *(argument), count)
#define SHOW_memory(line, argument, size) trace_register(line, "memory", *(argument), size, 0)
#define SHOW_pinned(line, argument, size) \
    trace_register(line, "pinned", (uintptr_t) * (argument), size, 0)
#define SHOW_function(line, argument, detail) \
    trace_register(line, "function", (uintptr_t) * (argument), 1, (line)->owner)
#define SHOW_global(line, argument, size)                                              \
    trace_register(line, "global", (argument) ? *(argument) : 0, (size) ? *(size) : 1, \
                   (line)->owner)

#define DEFINE(need, slot, cuda, hip, ...) \
    DEFINE_DIRECT(slot, __VA_ARGS__) DEFINE_TRACED(slot, __VA_ARGS__)
#define DIRECT(need, slot, ...) TABLE_ENTRY(slot, direct_##slot),
#define TRACED(need, slot, ...) TABLE_ENTRY(slot, traced_##slot),
#define CUDA_SYMBOL(need, slot, cuda, ...) {#slot, #cuda, NEED_##need},
#define HIP_SYMBOL(need, slot, cuda, hip, ...) {#hip, #hip, NEED_##need},
#define CUDA_RESULT(name, value, cuda, hip, status) {value, #cuda, status},
#define HIP_RESULT(name, value, cuda, hip, status) {value, #hip, status},
#define OTHER_RESULT(value, name, status) {value, #name, status},
#define ALL_CUDA_RESULTS(X) CUHIP_RESULTS(X) CUDA_OTHER_RESULTS(OTHER_RESULT)
#define ALL_HIP_RESULTS(X) \
    CUHIP_RESULTS(X) HIP_OTHER_RESULTS(OTHER_RESULT) HIP_7_RESULTS(OTHER_RESULT)

#define DEFINE_API(name, VENDOR, FUNCTIONS, RESULTS, family)                                     \
    static const struct symbol name##_symbols[] = {FUNCTIONS(VENDOR##_SYMBOL)};                  \
    static const struct result name##_results[] = {RESULTS(VENDOR##_RESULT)};                    \
    _Static_assert(COUNT(name##_symbols) <= TABLE_CAPACITY, "the table is too small");           \
    const struct api name##_api = {name##_symbols,        COUNT(name##_symbols), name##_results, \
                                   COUNT(name##_results), family##_direct,       family##_traced}

CUHIP_FUNCTIONS(DEFINE)
static os_function *const cuhip_direct[] = {CUHIP_FUNCTIONS(DIRECT)};
static os_function *const cuhip_traced[] = {CUHIP_FUNCTIONS(TRACED)};
DEFINE_API(cuda, CUDA, CUHIP_FUNCTIONS, ALL_CUDA_RESULTS, cuhip);
DEFINE_API(hip, HIP, CUHIP_FUNCTIONS, ALL_HIP_RESULTS, cuhip);

RTC_FUNCTIONS(DEFINE)
static os_function *const rtc_direct[] = {RTC_FUNCTIONS(DIRECT)};
static os_function *const rtc_traced[] = {RTC_FUNCTIONS(TRACED)};
DEFINE_API(nvrtc, CUDA, RTC_FUNCTIONS, RTC_RESULTS, rtc);
DEFINE_API(hiprtc, HIP, RTC_FUNCTIONS, RTC_RESULTS, rtc);
DEFINE_API(nvjitlink, CUDA, RTC_FUNCTIONS, LINK_RESULTS, rtc);
