/* Makes the four APIs of cuhip_api.h and rtc_api.h from their rows. */
#include "driver/probe_format.h"
#include "driver/rtc_api.h"
#include "driver/tracer.h"

static const char *name_of(int value, const char *const *names, size_t count)
{
    return value >= 0 && (size_t)value < count && names[value] ? names[value] : "invalid";
}

static void show_array_descriptor(struct trace_line *line, const struct cuhip_array_descriptor *it)
{
    static const char *const formats[] = {
        [CUHIP_FORMAT_U8] = "u8",   [CUHIP_FORMAT_U16] = "u16", [CUHIP_FORMAT_U32] = "u32",
        [CUHIP_FORMAT_I8] = "i8",   [CUHIP_FORMAT_I16] = "i16", [CUHIP_FORMAT_I32] = "i32",
        [CUHIP_FORMAT_F16] = "f16", [CUHIP_FORMAT_F32] = "f32"};
    trace_item(line, "size=%zux%zux%zu, format=%s, channels=%u", it->width, it->height, it->depth,
               name_of(it->format, formats, COUNT(formats)), it->channels);
}

static void show_texture_descriptor(struct trace_line *line,
                                    const struct cuhip_texture_descriptor *it)
{
    static const char *const modes[] = {[CUHIP_ADDRESS_WRAP] = "wrap",
                                        [CUHIP_ADDRESS_CLAMP] = "clamp",
                                        [CUHIP_ADDRESS_MIRROR] = "mirror",
                                        [CUHIP_ADDRESS_BORDER] = "border"};
    static const char *const filters[] = {
        [CUHIP_FILTER_POINT] = "point", [CUHIP_FILTER_LINEAR] = "linear"};
    trace_item(
        line, "filter=%s, address=%s:%s:%s%s%s", name_of(it->filter, filters, COUNT(filters)),
        name_of(it->address[0], modes, COUNT(modes)), name_of(it->address[1], modes, COUNT(modes)),
        name_of(it->address[2], modes, COUNT(modes)),
        it->flags & CUHIP_NORMALIZED_COORDINATES ? ", normalized" : "",
        it->flags & CUHIP_READ_AS_INTEGER ? ", integer" : "");
}

/* `size` is the count of host bytes to show, where they lie together. */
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
        if (is_library_header(names[i]))
            continue;
        trace_item(line, "%s=", names[i]);
        trace_spell_string(&line->text, texts[i]);
    }
}

/* A launch does not say how large its arguments are, so they show only if the driver can tell. */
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

#define SHOW_values(line, it, detail) show_values(line, function, it)
#define SHOW_headers(line, it, detail) show_headers(line, names, it, count)
#define SHOW_SIDE(line, side, size) \
    show_side(line, (side).memory, (side).host, (side).device, (side).array, (side).pitch, size)
#define SHOW_COPY(line, it, depth)                                                                \
    (SHOW_SIDE(line, (it)->to, 0),                                                                \
     SHOW_SIDE(line, (it)->from,                                                                  \
               (it)->from.pitch == (it)->width_bytes ? (it)->width_bytes * (it)->height * (depth) \
                                                     : 0),                                        \
     trace_item(line, "size=%zux%zux%zu", (it)->width_bytes, (it)->height, (size_t)(depth)))

#define UNLESS_NULL(line, it, show) ((it) ? (show) : trace_item(line, "null"))
#define SHOW_cuhip_copy_2d(line, it, detail) UNLESS_NULL(line, it, SHOW_COPY(line, it, 1))
#define SHOW_cuda_copy_3d(line, it, detail) UNLESS_NULL(line, it, SHOW_COPY(line, it, (it)->depth))
#define SHOW_hip_copy_3d SHOW_cuda_copy_3d
#define SHOW_cuhip_array_descriptor(line, it, detail) \
    UNLESS_NULL(line, it, show_array_descriptor(line, it))
#define SHOW_cuhip_texture_descriptor(line, it, detail) \
    UNLESS_NULL(line, it, show_texture_descriptor(line, it))
#define SHOW_cuhip_resource_descriptor(line, it, detail) \
    UNLESS_NULL(line, it, SHOW_handle(line, (it)->resource.array, 0))
#define SHOW_memory(line, it, size) trace_register(line, "memory", *(it), size, 0)
#define SHOW_pinned(line, it, size) trace_register(line, "pinned", (uintptr_t) * (it), size, 0)
#define SHOW_function(line, it, detail) \
    trace_register(line, "function", (uintptr_t) * (it), 1, (line)->owner)
#define SHOW_global(line, it, size) \
    trace_register(line, "global", (it) ? *(it) : 0, (size) ? *(size) : 1, (line)->owner)

#define DEFINE(need, slot, cuda, hip, ...) \
    DEFINE_DIRECT(slot, __VA_ARGS__) DEFINE_TRACED(slot, __VA_ARGS__)
#define DIRECT(need, slot, ...) TABLE_ENTRY(slot, direct_##slot),
#define TRACED(need, slot, ...) TABLE_ENTRY(slot, traced_##slot),
#define CUDA_SYMBOL(need, slot, cuda, ...) {#slot, #cuda, NEED_##need},
#define HIP_SYMBOL(need, slot, cuda, hip, ...) {#hip, #hip, NEED_##need},
#define CUDA_RESULT(name, value, cuda, hip, status) {value, #cuda, status},
#define HIP_RESULT(name, value, cuda, hip, status) {value, #hip, status},

#define DEFINE_API(name, VENDOR, FUNCTIONS, RESULTS, family)                                     \
    static const struct symbol name##_symbols[] = {FUNCTIONS(VENDOR##_SYMBOL)};                  \
    static const struct result name##_results[] = {RESULTS(VENDOR##_RESULT)};                    \
    _Static_assert(COUNT(name##_symbols) <= TABLE_CAPACITY, "the table is too small");           \
    const struct api name##_api = {name##_symbols,        COUNT(name##_symbols), name##_results, \
                                   COUNT(name##_results), family##_direct,       family##_traced}

CUHIP_FUNCTIONS(DEFINE)
static os_function *const cuhip_direct[] = {CUHIP_FUNCTIONS(DIRECT)};
static os_function *const cuhip_traced[] = {CUHIP_FUNCTIONS(TRACED)};
DEFINE_API(cuda, CUDA, CUHIP_FUNCTIONS, CUHIP_RESULTS, cuhip);
DEFINE_API(hip, HIP, CUHIP_FUNCTIONS, CUHIP_RESULTS, cuhip);

RTC_FUNCTIONS(DEFINE)
static os_function *const rtc_direct[] = {RTC_FUNCTIONS(DIRECT)};
static os_function *const rtc_traced[] = {RTC_FUNCTIONS(TRACED)};
DEFINE_API(nvrtc, CUDA, RTC_FUNCTIONS, RTC_RESULTS, rtc);
DEFINE_API(hiprtc, HIP, RTC_FUNCTIONS, RTC_RESULTS, rtc);
