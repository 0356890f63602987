/* printf, assert and trap. OpenCL's own printf takes only literal strings and lacks %lld, and
 * nothing there fails a launch, so these write to a buffer that the host reads. */
#pragma GCC system_header

/* Appends bytes to the ring, or with no ring only counts them. */
struct pgpu_writer {
    char *ring;
    unsigned end;

    PGPU_DEV_INLINE void put(char byte)
    {
        if (ring)
            ring[end % PGPU_SPIRV_RING_BYTES] = byte;
        end++;
    }
    PGPU_DEV_INLINE void put(const char *string)
    {
        do
            put(*string);
        while (*string++);
    }
    PGPU_DEV_INLINE void put(pgpu_spirv_tag tag, pgpu_dev_word bits)
    {
        put((char)tag);
        for (int shift = 0; shift < 64; shift += 8)
            put((char)(bits >> shift));
    }
};

/* Walks a format, to tell whether each argument in turn is for %s. */
struct pgpu_format {
    const char *at;
    bool is_in_conversion;

    PGPU_DEV_INLINE bool takes_string()
    {
        for (char next; (next = *at); at++) {
            const bool is_size =
                next == 'h' || next == 'l' || next == 'z' || next == 'j' || next == 't';
            if (is_in_conversion && (next == '*' || (next >= 'A' && !is_size))) {
                is_in_conversion = *at++ == '*';
                return next == 's';
            }
            is_in_conversion ^= next == '%';
        }
        return false;
    }
};

template <class T>
PGPU_DEV_INLINE void pgpu_put_argument(pgpu_writer &writer, bool is_string, T value)
{
    if constexpr (__is_floating_point(T)) {
        writer.put(sizeof value == 4 ? PGPU_SPIRV_FLOAT : PGPU_SPIRV_DOUBLE, pgpu_dev_pack(value));
    } else if constexpr (pgpu_is_pointer<T>) {
        if (is_string && value) {
            writer.put((char)PGPU_SPIRV_STRING);
            writer.put((const char *)value);
        } else {
            writer.put(PGPU_SPIRV_INTEGER, (pgpu_dev_word)value);
        }
    } else {
        static_assert(!__is_class(T), "printf takes no struct");
        writer.put(PGPU_SPIRV_INTEGER, (pgpu_dev_word)value);
    }
}

template <class... Values>
PGPU_DEV_INLINE unsigned pgpu_put_record(pgpu_writer writer, const char *text, Values... values)
{
    pgpu_format format = {text};
    writer.put(text);
    writer.put((char)sizeof...(values));
    (pgpu_put_argument(writer, format.takes_string(), values), ...);
    return writer.end;
}

PGPU_DEV_DEFINE(pgpu_spirv_reports *, pgpu_reports, (), (pgpu_note_report(), pgpu_self()->reports))

template <class... Values> PGPU_DEV_INLINE int pgpu_dev_printf(const char *format, Values... values)
{
    pgpu_spirv_reports *reports = pgpu_reports();
    const unsigned size = pgpu_put_record({}, format, values...);
    bool fits;
    const unsigned start = pgpu_update(&reports->reserved, [&](unsigned old) {
        fits = old + size - reports->taken <= PGPU_SPIRV_RING_BYTES;
        return fits ? old + size : old;
    });
    if (fits)
        pgpu_put_record({(char *)(reports + 1), start}, format, values...);
    pgpu_dev_fence(1);
    pgpu_count_up(fits ? &reports->written : &reports->lost, fits ? size : 1);
    return sizeof...(values);
}

/* Only the first fault is kept. */
PGPU_DEV_INLINE void pgpu_report_fault(pgpu_spirv_reports *reports, const char *kind,
                                       const char *detail)
{
    if (pgpu_update(&reports->has_fault, [](unsigned old) { return old ? old : 1; }))
        return;
    for (unsigned axis = 0; axis < 3; axis++) {
        reports->block[axis] = axis == 0 ? blockIdx.x : axis == 1 ? blockIdx.y : blockIdx.z;
        reports->thread[axis] = axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z;
    }
    for (unsigned i = 0; i + 1 < sizeof reports->fault && (*kind || *detail); i++)
        reports->fault[i] = *kind ? *kind++ : *detail++;
    pgpu_dev_fence(1);
    pgpu_count_up(&reports->has_fault, 1);
}

extern "C" PGPU_DEV_INLINE void pgpu_dev_trap(const char *assertion)
{
    pgpu_report_fault(pgpu_reports(), assertion ? "a failed assertion: " : "a trap",
                      assertion ? assertion : "");
    pgpu_exit();
}
