/* The entry point that OpenCL runs for a kernel, with the parameters that spirv_contract.h lists.
 */
#pragma GCC system_header

/* OpenCL takes no bool, and would take a struct's pointers for buffers. */
template <class T, bool IsNumber> struct pgpu_passed_as {
    struct type {
        char bytes[sizeof(T)];
    };
};
template <class T> struct pgpu_passed_as<T, true> {
    typedef T type;
};
template <class T> struct pgpu_passed_as<T *, false> {
    typedef char *type;
};
template <class T>
struct pgpu_passed
    : pgpu_passed_as<T, (__is_integral(T) || __is_floating_point(T)) && !__is_same(T, bool)> {
};
template <class> using pgpu_offset = unsigned long;

template <class T> struct pgpu_argument {
    union {
        T value;
    };
    PGPU_DEV_INLINE pgpu_argument(const typename pgpu_passed<T>::type &given, unsigned long offset)
    {
        if constexpr (pgpu_is_pointer<T>)
            value = (T)(given + offset);
        else
            __builtin_memcpy((void *)&value, &given, sizeof value);
    }
    PGPU_DEV_INLINE ~pgpu_argument()
    {
    }
};

/* Its alignment is that of dynamic shared memory. */
typedef long pgpu_widest __attribute__((ext_vector_type(16)));
typedef __attribute__((address_space(3))) pgpu_widest pgpu_local_memory;
static_assert(alignof(pgpu_widest) == PGPU_SPIRV_ALIGNMENT &&
              PGPU_SPIRV_HEAD_BYTES % PGPU_SPIRV_ALIGNMENT == 0);

/* PoCL 7 merges the reads of two axes that lie in different branches, and then silently does not
 * run the kernel. A use that never runs keeps every read at the start. */
PGPU_DEV_INLINE void pgpu_read_indices(pgpu_local_memory *anywhere)
{
    const uint3 indices[] = {threadIdx, blockIdx, blockDim, gridDim};
    if (gridDim.x == 0)
        *(unsigned *)anywhere = indices[0].x ^ indices[0].y ^ indices[0].z ^ indices[1].x ^
                                indices[1].y ^ indices[1].z ^ indices[2].x ^ indices[2].y ^
                                indices[2].z ^ indices[3].y ^ indices[3].z;
}

/* `Run` is the kernel in its mode, which shell.c defines. */
template <void (*Run)(void *), class... Parameters>
__attribute__((global)) void
pgpu_entry(typename pgpu_passed<Parameters>::type... values, pgpu_offset<Parameters>... offsets,
           pgpu_local_memory *shared, unsigned exchange_bytes, pgpu_spirv_reports *reports)
{
    pgpu_read_indices(shared);
    [&](pgpu_argument<Parameters> &&...arguments) {
        void *places[] = {(void *)&arguments..., nullptr};
        pgpu_thread self = {places, (void *)(shared + exchange_bytes / sizeof *shared),
                            (pgpu_exchange *)shared, reports};
        Run(&self);
    }({values, offsets}...);
}

/* edits.c calls this for each `extern __shared__` array. */
extern "C" void *pgpu_shared_of(void *thread)
{
    return ((pgpu_thread *)thread)->shared;
}

/* edits.c calls this before each volatile access. A thread that waits for another then lets it run,
 * and code that counts on the lanes of a warp keeping step gets what it gets on a GPU. */
extern "C" void pgpu_pause()
{
    pgpu_meet(PGPU_FOR_NOTHING);
}

/* edits.c calls this at the end of each loop that has a site, so that lanes in different rounds of
 * it are not taken to be together. The parameters are those that it gives every body's calls. */
extern "C" void pgpu_end_round(void *pgpu_thread, int pgpu_mode, void *pgpu_history)
{
    pgpu_dev_converged(PGPU_DEV_SYNC, 0, 0);
}

/* A GPU runs no constructor or destructor of a parameter. The ABI passes a class that has one by
 * its address, which is that of a copy, since the analysis takes the original for the same in all
 * threads. */
template <class T, bool = __is_trivially_constructible(T, T &&) && __is_trivially_destructible(T)>
struct pgpu_as_called {
    typedef T type;
    static PGPU_DEV_DEFINE(T &&, from, (void *place), static_cast<T &&>(*(T *)place))
};
template <class T> struct pgpu_as_called<T, false> {
    typedef __attribute__((opencl_private)) T *type;
    struct copy {
        alignas(T) char bytes[sizeof(T)];
    };
    static PGPU_DEV_DEFINE(type, from, (void *place, copy &&own = {}),
                           (type)__builtin_memcpy(&own, place, sizeof own))
};

template <auto Kernel> struct pgpu_caller;
template <class... Parameters, void (*Kernel)(Parameters...)> struct pgpu_caller<Kernel> {
    template <void (*Run)(void *)> static constexpr auto entry = pgpu_entry<Run, Parameters...>;

    template <class T, T... Indices> struct spread {
        static PGPU_DEV_INLINE void call(void **places)
        {
            ((void (*)(typename pgpu_as_called<Parameters>::type...))Kernel)(
                pgpu_as_called<Parameters>::from(places[Indices])...);
        }
    };
    static PGPU_DEV_INLINE void call(void *thread)
    {
        __make_integer_seq<spread, size_t, sizeof...(Parameters)>::call(
            ((pgpu_thread *)thread)->arguments);
    }
};

/* edits.c refers to the body's parameters. Only the trial uses the last two. */
#define PGPU_SPIRV_EXPORT(index, ...)                                               \
    constexpr auto pgpu_named_##index = __VA_ARGS__;                                \
    extern "C" void pgpu_run_##index(void *);                                       \
    extern "C" {                                                                    \
    __device__ const void *pgpu_entry_##index =                                     \
        (const void *)pgpu_caller<pgpu_named_##index>::entry<pgpu_run_##index>;     \
    }                                                                               \
    extern "C" __device__ void pgpu_body_##index(void *pgpu_thread, int pgpu_mode,  \
                                                 void *pgpu_history, int pgpu_lane) \
    {                                                                               \
        pgpu_caller<pgpu_named_##index>::call(pgpu_thread);                         \
    }
