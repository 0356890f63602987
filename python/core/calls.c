/* Calling, recording and timing kernels. A call with only handles and numbers runs no Python code.
 */
#include "core.h"

enum keyword {
    SIZE,
    GRID,
    BLOCK,
    CLUSTER,
    SHARED_BYTES,
    COOPERATIVE,
    STREAM,
    KEYWORD_COUNT
};
static PyObject *keywords[KEYWORD_COUNT];

/* NumPy's commonest scalars, which are read without a call of Python. */
static struct scalar {
    const char *name;
    pgpu_type type;
    PyObject *class;
} scalars[] = {{"int32", PGPU_I32, NULL},
               {"float32", PGPU_F32, NULL},
               {"int64", PGPU_I64, NULL},
               {"float64", PGPU_F64, NULL},
               {"uint32", PGPU_U32, NULL}};

bool calls_start(void)
{
    static const char *const names[] = {"size",         "grid",        "block", "cluster",
                                        "shared_bytes", "cooperative", "stream"};
    PyObject *numpy = PyImport_ImportModule("numpy");
    for (size_t i = 0; i < KEYWORD_COUNT && !PyErr_Occurred(); i++)
        keywords[i] = PyUnicode_InternFromString(names[i]);
    for (size_t i = 0; i < Py_ARRAY_LENGTH(scalars) && !PyErr_Occurred(); i++)
        scalars[i].class = PyObject_GetAttrString(numpy, scalars[i].name);
    Py_XDECREF(numpy);
    return !PyErr_Occurred();
}

struct call {
    pgpu_launch_options geometry;
    PyObject *stream_object; /* borrowed */
    pgpu_stream *stream;
    pgpu_argument *arguments; /* `few`, or allocated */
    size_t count;
    PyObject *converted; /* a list of the handles that were made for this call; or NULL */
    bool has_host_arrays;
    pgpu_argument few[16];
};

static bool read_count(PyObject *key, PyObject *object, uint64_t *count)
{
    const long long value = PyLong_AsLongLong(object);
    *count = (uint64_t)value;
    if (value < 0 && !PyErr_Occurred())
        PyErr_Format(PyExc_ValueError, "%U cannot be negative, and has %R", key, object);
    return value >= 0;
}

static bool read_extents(PyObject *key, PyObject *object, uint64_t extents[3])
{
    if (PyLong_CheckExact(object) || !PySequence_Check(object))
        return read_count(key, object, extents);
    const Py_ssize_t count = PySequence_Size(object);
    if (count == 0 || count > 3)
        PyErr_Format(PyExc_ValueError, "%U has 1 to 3 extents, and not %R", key, object);
    for (Py_ssize_t axis = 0; axis < count && !PyErr_Occurred(); axis++) {
        PyObject *item = PySequence_GetItem(object, axis);
        /* To the library a zero y or z means 1, and only a zero x means nothing. */
        if (item && read_count(key, item, &extents[axis]) && extents[axis] == 0) {
            extents[0] = 0;
            extents[axis] = axis > 0;
        }
        Py_XDECREF(item);
    }
    return !PyErr_Occurred();
}

static enum keyword find_keyword(PyObject *key)
{
    for (enum keyword which = 0; which < KEYWORD_COUNT; which++)
        if (key == keywords[which])
            return which;
    for (enum keyword which = 0; which < KEYWORD_COUNT; which++)
        if (PyUnicode_Compare(key, keywords[which]) == 0)
            return which;
    return KEYWORD_COUNT;
}

static bool read_keyword(enum keyword which, PyObject *key, PyObject *value, struct call *call)
{
    pgpu_launch_options *geometry = &call->geometry;
    uint64_t *const extents[] = {geometry->size, geometry->grid, geometry->block,
                                 geometry->cluster};
    switch (which) {
    case SHARED_BYTES:
        return read_count(key, value, &geometry->shared_bytes);
    case COOPERATIVE:
        geometry->flags = PyObject_IsTrue(value) > 0 ? PGPU_LAUNCH_COOPERATIVE : 0;
        return !PyErr_Occurred();
    case STREAM:
        call->stream_object = value;
        return as_stream(value, &call->stream);
    case KEYWORD_COUNT:
        PyErr_Format(PyExc_TypeError,
                     "a launch has no %R; it takes size, grid, block, cluster, shared_bytes, "
                     "cooperative and stream",
                     key);
        return false;
    default:
        return read_extents(key, value, extents[which]);
    }
}

static bool read_geometry(PyObject *given, struct call *call)
{
    PyObject *key;
    PyObject *value;
    unsigned seen = 0;
    for (Py_ssize_t position = 0; given && PyDict_Next(given, &position, &key, &value);) {
        const enum keyword which = find_keyword(key);
        if (value == Py_None && which < KEYWORD_COUNT)
            continue;
        if (!read_keyword(which, key, value, call))
            return false;
        seen |= 1U << which;
    }
    if ((seen >> BLOCK & 1) && (seen >> SIZE & 1) != (seen >> GRID & 1))
        return true;
    PyErr_SetString(PyExc_TypeError,
                    "a launch needs block, and either size (in threads) or grid (in blocks)");
    return false;
}

static bool read_number(PyObject *object, pgpu_argument *argument)
{
    PyObject *class = (PyObject *)Py_TYPE(object);
    const bool is_weak = PyLong_CheckExact(object) || PyFloat_CheckExact(object);
    pgpu_type type = !is_weak ? PGPU_UNTYPED : PyLong_CheckExact(object) ? PGPU_I64 : PGPU_F64;
    for (size_t i = 0; !type && i < Py_ARRAY_LENGTH(scalars); i++)
        if (class == scalars[i].class)
            type = scalars[i].type;
    if (!type)
        return false;
    int overflows = 0;
    *argument = type == PGPU_F64   ? pgpu_argument_f64(PyFloat_AsDouble(object))
                : type == PGPU_F32 ? pgpu_argument_f32((float)PyFloat_AsDouble(object))
                : type == PGPU_I32 ? pgpu_argument_i32((int32_t)PyLong_AsLong(object))
                : type == PGPU_U32
                    ? pgpu_argument_u32((uint32_t)PyLong_AsLongLong(object))
                    : pgpu_argument_i64(PyLong_AsLongLongAndOverflow(object, &overflows));
    argument->array.flags |= is_weak ? PGPU_ARRAY_WEAK : 0;
    return !overflows;
}

static bool read_argument(PyObject *self, PyObject *object, struct call *call)
{
    pgpu_argument *argument = &call->arguments[call->count];
    struct handle *handle = (struct handle *)object;
    if (read_number(object, argument))
        return true;
    if (!PyObject_TypeCheck(object, handle_type) || !handle->argument.kind) {
        if (!call->converted && !(call->converted = PyList_New(0)))
            return false;
        PyObject *made = PyObject_CallMethod(self, "_convert", "OnO", object,
                                             (Py_ssize_t)call->count, call->stream_object);
        const bool is_held =
            made && as_handle(made, &handle) && PyList_Append(call->converted, made) == 0;
        Py_XDECREF(made);
        if (!is_held)
            return false;
    }
    *argument = handle->argument;
    call->has_host_arrays |=
        argument->kind >= PGPU_ARGUMENT_IN && argument->kind <= PGPU_ARGUMENT_INOUT;
    return true;
}

/* call_end must follow, even after a failure. */
static bool call_start(PyObject *self, PyObject *args, PyObject *geometry, struct call *call)
{
    const size_t count = (size_t)PyTuple_Size(args);
    memset(call, 0, offsetof(struct call, few));
    call->geometry.struct_size = sizeof call->geometry;
    call->stream_object = Py_None;
    call->arguments =
        count <= Py_ARRAY_LENGTH(call->few) ? call->few : PyMem_Calloc(count, sizeof *call->few);
    if (!call->arguments)
        return PyErr_NoMemory();
    if (geometry != Py_None && !read_geometry(geometry, call))
        return false;
    for (; call->count < count; call->count++)
        if (!read_argument(self, PyTuple_GetItem(args, (Py_ssize_t)call->count), call))
            return false;
    return true;
}

static void call_end(struct call *call)
{
    Py_XDECREF(call->converted);
    if (call->arguments != call->few)
        PyMem_Free(call->arguments);
}

static _Thread_local int recordings;

/* Dropping another library's memory waits for the device. This waits first, in a way that Ctrl-C
 * can end and that reports a fault. */
static bool await_borrowed(const struct handle *self, const struct call *call)
{
    bool has_borrowed = false;
    for (size_t i = 0; call->converted && i < (size_t)PyList_Size(call->converted); i++)
        has_borrowed |= ((struct handle *)PyList_GetItem(call->converted, (Py_ssize_t)i))
                            ->argument.array.buffer != NULL;
    if (!has_borrowed || recordings > 0)
        return true;
    pgpu_device *device;
    return as_device(self->owner, &device) &&
           CALL(pgpu_stream_wait(call->stream ? call->stream : pgpu_device_default_stream(device),
                                 PGPU_NO_TIMEOUT));
}

/* Runs the kernel once, or else times it, and downloads the host arrays. */
static pgpu_status run_list(pgpu_device *device, pgpu_kernel *kernel, const struct call *call,
                            const pgpu_benchmark_options *benchmark, pgpu_timing **timing)
{
    PGPU_SCOPED(pgpu_argument_list, list);
    PGPU_SCOPED(pgpu_launch, launch);
    pgpu_status status = pgpu_ready_argument_list(device, call->arguments, call->count, &list);
    if (status == PGPU_OK)
        status = pgpu_launch_create(kernel, list, &call->geometry, &launch);
    if (status == PGPU_OK)
        status = benchmark ? pgpu_benchmark(launch, benchmark, timing)
                           : pgpu_launch_run(launch, call->stream);
    return status == PGPU_OK ? pgpu_argument_list_download(list, call->stream) : status;
}

static bool run(const struct handle *self, const struct call *call)
{
    pgpu_device *device;
    if (self->kind == KIND_dispatcher)
        return CALL(pgpu_dispatcher_call(self->dispatcher, call->arguments, call->count,
                                         &call->geometry, call->stream));
    pgpu_kernel *kernel = self->kind == KIND_kernel ? self->kernel : NULL;
    if (call->has_host_arrays)
        return as_device(self->owner, &device) && CALL(run_list(device, kernel, call, NULL, NULL));
    return CALL(
        pgpu_kernel_enqueue(kernel, call->arguments, call->count, &call->geometry, call->stream));
}

/* Has Python make sure that the kernel has left read-only arrays as they were. */
static bool check_unwritten(PyObject *self, const struct call *call)
{
    if (!call->has_host_arrays || !call->converted)
        return true;
    PyObject *result = PyObject_CallMethod(self, "_check_unwritten", "(O)", call->converted);
    Py_XDECREF(result);
    return result != NULL;
}

static PyObject *call_kernel(PyObject *self, PyObject *args, PyObject *geometry)
{
    struct call call;
    const struct handle *handle = (struct handle *)self;
    const bool has_run = call_start(self, args, geometry, &call) && run(handle, &call) &&
                         await_borrowed(handle, &call) && check_unwritten(self, &call);
    call_end(&call);
    return none_if(has_run);
}

static PyType_Slot slots[] = {{Py_tp_call, __extension__(void *) call_kernel}, {0}};
PyType_Spec callable_spec = {"polygpu._core.Callable", sizeof(struct handle), 0,
                             Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};

int as_benchmark(PyObject *object, pgpu_benchmark_options *options)
{
    *options = PGPU_BENCHMARK_OPTIONS(.flags = 0);
    return PyArg_Parse(object, "(IO&ddddd)", &options->flags, as_u32, &options->iterations,
                       &options->noise, &options->budget_seconds, &options->timeout_seconds,
                       &options->flops, &options->bytes);
}

/* Releases the timing. */
static PyObject *take_timing(pgpu_timing *timing, bool succeeded)
{
    PyObject *samples = succeeded ? PyList_New(0) : NULL;
    for (size_t i = 0; samples && i < timing->sample_count; i++)
        list_push(&samples, PyFloat_FromDouble(timing->samples_ms[i]));
    PyObject *result =
        !samples ? NULL
                 : Py_BuildValue("Ni ddddd dddd", samples, timing->simulated, timing->median_ms,
                                 timing->mean_ms, timing->minimum_ms, timing->maximum_ms,
                                 timing->deviation_ms, timing->noise, timing->gflops,
                                 timing->gigabytes_per_second, timing->watts);
    pgpu_timing_release(timing);
    return result;
}

FUNCTION(kernel_benchmark)
{
    PyObject *self;
    PyObject *given;
    PyObject *geometry;
    pgpu_device *device;
    pgpu_kernel *kernel;
    pgpu_benchmark_options options;
    pgpu_timing *timing = NULL;
    struct call call;
    PARSE("OO&O!O!O&", &self, as_device, &device, &PyTuple_Type, &given, &PyDict_Type, &geometry,
          as_benchmark, &options);
    bool succeeded = call_start(self, given, geometry, &call) && as_kernel(self, &kernel);
    options.stream = call.stream;
    succeeded = succeeded && CALL(run_list(device, kernel, &call, &options, &timing));
    call_end(&call);
    return take_timing(timing, succeeded);
}

/* A Python function that enqueues work, and an empty handle that stands for its stream. */
struct pipeline {
    PyObject *function;
    struct handle *stream;
};

static pgpu_status run_pipeline(void *user, pgpu_stream *stream)
{
    const struct pipeline *pipeline = user;
    const PyGILState_STATE state = PyGILState_Ensure();
    pipeline->stream->kind = KIND_stream;
    pipeline->stream->stream = stream;
    PyObject *result =
        PyErr_Occurred() ? NULL
                         : PyObject_CallFunctionObjArgs(pipeline->function, pipeline->stream, NULL);
    pipeline->stream->kind = KIND_none;
    pipeline->stream->stream = NULL;
    Py_XDECREF(result);
    PyGILState_Release(state);
    return result ? PGPU_OK : pgpu_set_error(PGPU_BAD_ARGUMENT, "the function has raised", NULL);
}

FUNCTION(pipeline_benchmark)
{
    pgpu_device *device;
    struct pipeline pipeline;
    pgpu_benchmark_options options;
    pgpu_timing *timing = NULL;
    PARSE("O&OO&O&", as_device, &device, &pipeline.function, as_empty, &pipeline.stream,
          as_benchmark, &options);
    const bool succeeded =
        CALL(pgpu_benchmark_pipeline(device, run_pipeline, &pipeline, &options, &timing));
    return take_timing(timing, succeeded);
}

FUNCTION(sequence_record)
{
    struct handle *self;
    pgpu_device *device;
    struct pipeline pipeline;
    PARSE("O&O&OO&", as_empty, &self, as_device, &device, &pipeline.function, as_empty,
          &pipeline.stream);
    recordings++;
    const bool is_made = MAKE(
        self, sequence, pgpu_sequence_record(device, run_pipeline, &pipeline, &self->sequence));
    recordings--;
    return none_if(is_made);
}

FUNCTION(sequence_run)
{
    pgpu_sequence *sequence;
    pgpu_stream *stream;
    PARSE("O&O&", as_sequence, &sequence, as_stream, &stream);
    return none_if(CALL(pgpu_sequence_run(sequence, stream)));
}

FUNCTION(sequence_replace)
{
    PyObject *self;
    PyObject *given;
    pgpu_sequence *sequence;
    uint32_t launch;
    uint32_t index;
    struct call call;
    PARSE("OO&O&O!", &self, as_u32, &launch, as_u32, &index, &PyTuple_Type, &given);
    const bool is_replaced =
        call_start(self, given, Py_None, &call) && as_sequence(self, &sequence) &&
        CALL(pgpu_sequence_replace(sequence, launch, index, call.count ? call.arguments : NULL));
    call_end(&call);
    return none_if(is_replaced);
}

PyMethodDef call_functions[] = {ENTRY(kernel_benchmark), ENTRY(pipeline_benchmark),
                                ENTRY(sequence_record),  ENTRY(sequence_run),
                                ENTRY(sequence_replace), {0}};
