/* The tuner. A search calls back the methods of its own handle. Once one has raised, the others
 * are not called, and the search ends. */
#include "core.h"

#define TRIAL "polygpu.trial"

/* Drops the result of a callback, and returns whether it is true. */
static bool take_truth(PyObject *result)
{
    const bool is_true = result && PyObject_IsTrue(result) > 0;
    Py_XDECREF(result);
    return is_true;
}

static bool accepts(void *self, const char *const *defines)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    const bool is_valid =
        !PyErr_Occurred() &&
        take_truth(PyObject_CallMethod(self, "_accepts", "(N)", texts_of(defines)));
    PyGILState_Release(state);
    return is_valid;
}

static PyObject *trial_of(const pgpu_trial *trial)
{
    return !trial ? Py_NewRef(Py_None)
                  : Py_BuildValue("NKidsN", texts_of(trial->defines), trial->index, trial->verdict,
                                  trial->value, trial->unit, text_of(trial->message));
}

static bool show_progress(void *self, const pgpu_progress *progress)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    const bool goes_on =
        !PyErr_Occurred() && PyErr_CheckSignals() == 0 &&
        take_truth(PyObject_CallMethod(self, "_report", "NKK", trial_of(progress->trial),
                                       progress->done, progress->total));
    PyGILState_Release(state);
    return goes_on;
}

static PyObject *contents_of(const pgpu_array *array)
{
    uint64_t size;
    if (!array->host || pgpu_array_size(array, &size) != PGPU_OK)
        Py_RETURN_NONE;
    return Py_BuildValue("y#N", array->host, (Py_ssize_t)size, layout_of(array));
}

/* `_check` keeps the string that it returns alive. */
static const char *check(void *self, const pgpu_trial *Py_UNUSED(trial), const pgpu_array *arrays,
                         size_t count)
{
    const PyGILState_STATE state = PyGILState_Ensure();
    const char *fault = "";
    PyObject *list = PyErr_Occurred() ? NULL : PyList_New(0);
    for (size_t i = 0; list && i < count; i++)
        list_push(&list, contents_of(&arrays[i]));
    PyObject *result = list ? PyObject_CallMethod(self, "_check", "(N)", list) : NULL;
    if (result)
        (void)PyArg_Parse(result, "z", &fault);
    Py_XDECREF(result);
    PyGILState_Release(state);
    return fault;
}

/* `inputs` has a name and a handle for each array. The caller frees `job->inputs`. */
static bool read_job(PyObject *given, pgpu_job *job, pgpu_benchmark_options *benchmark)
{
    PyObject *inputs;
    pgpu_mock *mock;
    int has_check;
    pgpu_geometry *it = &job->geometry;
    if (!PyArg_ParseTuple(given, "sO&O&(zzzzzK)O&O&O&O!O&ddpO&", &job->device, as_mock, &mock,
                          as_memory, &job->compile, &it->grid, &it->size, &it->block, &it->cluster,
                          &it->shared_bytes, &it->flags, as_memory, &job->arguments, as_memory,
                          &job->constants, as_memory, &job->textures, &PyTuple_Type, &inputs,
                          as_memory, &job->reference, &job->rtol, &job->atol, &has_check,
                          as_benchmark, benchmark))
        return false;
    job->driver = mock ? pgpu_mock_driver(mock) : NULL;
    job->check = has_check ? check : NULL;
    job->benchmark = benchmark;
    job->input_count = (size_t)PyTuple_Size(inputs);
    pgpu_input *input = PyMem_Calloc(job->input_count + 1, sizeof *input);
    job->inputs = input;
    if (!input)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < PyTuple_Size(inputs); i++, input++) {
        struct handle *handle;
        if (!PyArg_Parse(PyTuple_GetItem(inputs, i), "(sO&)", &input->name, as_handle, &handle))
            return false;
        input->array = &handle->argument.array;
    }
    return true;
}

FUNCTION(search_create)
{
    struct handle *self;
    PyObject *given;
    int has_conditions;
    pgpu_benchmark_options benchmark;
    pgpu_search_options options = PGPU_SEARCH_OPTIONS(.progress = show_progress);
    PARSE("O&O&O&pzOzszO&dO&i(O&O&)", as_empty, &self, as_memory, &options.parameters, as_memory,
          &options.conditions, &has_conditions, &options.problem, &given, &options.name,
          &options.objective, &options.results, as_u64, &options.evaluations, &options.seconds,
          as_u64, &options.seed, &options.strategy, as_u32, &options.shard, as_u32,
          &options.shard_count);
    pgpu_job job = PGPU_JOB(.user = self);
    options.job = given != Py_None ? &job : NULL;
    options.accepts = has_conditions ? accepts : NULL;
    options.user = self;
    const bool is_made = (!options.job || read_job(given, &job, &benchmark)) &&
                         MAKE(self, search, pgpu_search_create(&options, &self->search));
    PyMem_Free((void *)job.inputs);
    return none_if(is_made);
}

FUNCTION(search_run)
{
    pgpu_search *search;
    PARSE("O&", as_search, &search);
    return none_if(CALL(pgpu_search_run(search)));
}

/* Returns a capsule and the trial's fields, or None. The search owns the trial. */
FUNCTION(search_ask)
{
    pgpu_search *search;
    const char *const *wanted;
    pgpu_trial *trial;
    PARSE("O&O&", as_search, &search, as_memory, &wanted);
    if (!CALL(pgpu_search_ask(search, wanted, &trial)))
        return NULL;
    return trial ? Py_BuildValue("NN", PyCapsule_New(trial, TRIAL, NULL), trial_of(trial))
                 : Py_NewRef(Py_None);
}

static int as_trial(PyObject *capsule, pgpu_trial **trial)
{
    *trial = PyCapsule_GetPointer(capsule, TRIAL);
    return *trial != NULL;
}

FUNCTION(search_measure)
{
    pgpu_search *search;
    pgpu_trial *trial;
    PARSE("O&O&", as_search, &search, as_trial, &trial);
    return CALL(pgpu_search_measure(search, trial)) ? trial_of(trial) : NULL;
}

/* A verdict below zero leaves the trial as it was measured. */
FUNCTION(search_tell)
{
    pgpu_search *search;
    pgpu_trial *trial;
    int verdict;
    double value;
    const char *message;
    PARSE("O&O&ids", as_search, &search, as_trial, &trial, &verdict, &value, &message);
    if (verdict >= 0) {
        trial->verdict = (pgpu_verdict)verdict;
        trial->value = value;
        trial->message = message;
    }
    return none_if(CALL(pgpu_search_tell(search, trial)));
}

FUNCTION(search_results)
{
    pgpu_search *search;
    pgpu_results *results;
    PARSE("O&", as_search, &search);
    if (!CALL(pgpu_search_results(search, &results)))
        return NULL;
    PyObject *list = PyList_New(0);
    for (size_t rank = 0; list && pgpu_results_get(results, rank); rank++)
        list_push(&list, trial_of(pgpu_results_get(results, rank)));
    pgpu_results_release(results);
    return list;
}

PyMethodDef search_functions[] = {ENTRY(search_create),
                                  ENTRY(search_run),
                                  ENTRY(search_ask),
                                  ENTRY(search_measure),
                                  ENTRY(search_tell),
                                  ENTRY(search_results),
                                  {0}};
