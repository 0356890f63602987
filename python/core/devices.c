/* Backends, devices, streams and events. */
#include "core.h"

/* Runs Python's signal handlers. An exception, such as KeyboardInterrupt, ends the wait. */
static bool is_interrupted(void *user)
{
    (void)user;
    const PyGILState_STATE state = PyGILState_Ensure();
    const bool has_raised = PyErr_Occurred() || PyErr_CheckSignals() < 0;
    PyGILState_Release(state);
    return has_raised;
}

static PyObject *info_of(const pgpu_device_info *info)
{
    return Py_BuildValue("NNNNsK LLLLLL (LLL)(LLL) LL", text_of(info->spec), text_of(info->name),
                         text_of(info->platform), text_of(info->architecture), info->backend,
                         info->features, info->index, info->memory_bytes, info->max_buffer_bytes,
                         info->compute_units, info->warp_size, info->max_threads_per_block,
                         info->max_block[0], info->max_block[1], info->max_block[2],
                         info->max_grid[0], info->max_grid[1], info->max_grid[2],
                         info->max_shared_bytes, info->max_constant_bytes);
}

FUNCTION(backend_query)
{
    Py_ssize_t index;
    pgpu_backend_info *info;
    PARSE("n", &index);
    const char *name = pgpu_backend_name((size_t)index);
    if (!name || !CALL(pgpu_backend_query(name, NULL, &info)))
        return none_if(!name);
    PyObject *devices = PyList_New(0);
    for (size_t i = 0; devices && i < info->device_count; i++)
        list_push(&devices, info_of(info->devices[i]));
    PyObject *result = Py_BuildValue("sNNNN", name, devices, text_of(info->reason),
                                     text_of(info->version), text_of(info->compiler));
    pgpu_backend_info_release(info);
    return result;
}

FUNCTION(device_open)
{
    struct handle *self;
    const char *spec;
    pgpu_mock *mock;
    int can_block;
    pgpu_device_options options = PGPU_DEVICE_OPTIONS(.flags = 0);
    PARSE("O&siO&p", as_empty, &self, &spec, &options.language, as_mock, &mock, &can_block);
    options.driver = mock ? pgpu_mock_driver(mock) : NULL;
    options.is_interrupted = can_block ? is_interrupted : NULL;
    return MAKE(self, device, pgpu_device_open(spec, &options, &self->device))
               ? info_of(pgpu_device_get_info(self->device))
               : NULL;
}

FUNCTION(device_wait)
{
    pgpu_device *device;
    double timeout;
    PARSE("O&d", as_device, &device, &timeout);
    return none_if(CALL(pgpu_device_wait(device, timeout)));
}

FUNCTION(device_free_bytes)
{
    pgpu_device *device;
    int64_t bytes;
    PARSE("O&", as_device, &device);
    return CALL(pgpu_device_free_bytes(device, &bytes)) ? PyLong_FromLongLong(bytes) : NULL;
}

FUNCTION(device_trim)
{
    pgpu_device *device;
    PARSE("O&", as_device, &device);
    return none_if(CALL(pgpu_device_trim(device)));
}

FUNCTION(device_reports)
{
    pgpu_device *device;
    PARSE("O&", as_device, &device);
    PyObject *list = PyList_New(0);
    const pgpu_report *it;
    for (size_t i = 0; list && (it = pgpu_device_get_report(device, i)); i++)
        list_push(&list, Py_BuildValue("sNN(III)(III)NI", it->check, text_of(it->message),
                                       text_of(it->kernel), it->block[0], it->block[1],
                                       it->block[2], it->thread[0], it->thread[1], it->thread[2],
                                       text_of(it->file), it->line));
    return list;
}

FUNCTION(stream_create)
{
    struct handle *self;
    pgpu_device *device;
    int priority;
    PARSE("O&O&i", as_empty, &self, as_device, &device, &priority);
    return none_if(
        MAKE(self, stream, pgpu_stream_create_with_priority(device, priority, &self->stream)));
}

FUNCTION(stream_adopt)
{
    struct handle *self;
    pgpu_device *device;
    PyObject *number;
    PARSE("O&O&O", as_empty, &self, as_device, &device, &number);
    number = PyNumber_Index(number);
    void *native = number ? PyLong_AsVoidPtr(number) : NULL;
    Py_XDECREF(number);
    return none_if(!PyErr_Occurred() &&
                   MAKE(self, stream, pgpu_stream_adopt(device, native, &self->stream)));
}

FUNCTION(stream_native)
{
    pgpu_device *device;
    pgpu_stream *stream;
    void *native;
    PARSE("O&O&", as_device, &device, as_stream, &stream);
    return CALL(pgpu_stream_get_native(device, stream, &native)) ? PyLong_FromVoidPtr(native)
                                                                 : NULL;
}

FUNCTION(stream_wait)
{
    pgpu_stream *stream;
    double timeout;
    PARSE("O&d", as_stream, &stream, &timeout);
    return none_if(CALL(pgpu_stream_wait(stream, timeout)));
}

FUNCTION(stream_follow)
{
    pgpu_device *device;
    pgpu_stream *stream;
    pgpu_event *event;
    PARSE("O&O&O&", as_device, &device, as_stream, &stream, as_event, &event);
    return none_if(
        CALL(pgpu_stream_follow(stream ? stream : pgpu_device_default_stream(device), event)));
}

FUNCTION(event_record)
{
    struct handle *self;
    pgpu_device *device;
    pgpu_stream *stream;
    PARSE("O&O&O&", as_empty, &self, as_device, &device, as_stream, &stream);
    return none_if(MAKE(self, event, pgpu_event_create(device, &self->event)) &&
                   CALL(pgpu_event_record(self->event, stream)));
}

FUNCTION(event_query)
{
    pgpu_event *event;
    bool reached;
    PARSE("O&", as_event, &event);
    return CALL(pgpu_event_query(event, &reached)) ? PyBool_FromLong(reached) : NULL;
}

FUNCTION(event_wait)
{
    pgpu_event *event;
    double timeout;
    PARSE("O&d", as_event, &event, &timeout);
    return none_if(CALL(pgpu_event_wait(event, timeout)));
}

FUNCTION(event_elapsed)
{
    pgpu_event *start;
    pgpu_event *stop;
    double milliseconds;
    PARSE("O&O&", as_event, &start, as_event, &stop);
    return CALL(pgpu_event_elapsed(start, stop, &milliseconds)) ? PyFloat_FromDouble(milliseconds)
                                                                : NULL;
}

PyMethodDef device_functions[] = {
    ENTRY(backend_query), ENTRY(device_open),    ENTRY(device_wait),   ENTRY(device_free_bytes),
    ENTRY(device_trim),   ENTRY(device_reports), ENTRY(stream_create), ENTRY(stream_adopt),
    ENTRY(stream_native), ENTRY(stream_wait),    ENTRY(stream_follow), ENTRY(event_record),
    ENTRY(event_query),   ENTRY(event_wait),     ENTRY(event_elapsed), {0}};
