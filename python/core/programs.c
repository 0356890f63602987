/* Compiling, and what it gives: programs, kernels, dispatchers and bundles. */
#include "core.h"

/* Fills in compile options, which point into the tuple that the handle owns. */
FUNCTION(compile_options)
{
    struct handle *self;
    PyObject *headers;
    PyObject *linked;
    pgpu_compile_options given = PGPU_COMPILE_OPTIONS(.flags = 0);
    PARSE("O&", as_empty, &self);
    args = self->owner ? self->owner : Py_None;
    PARSE("I(zzi)O&O&O&O&O&O!O!", &given.flags, &given.source.path, &given.source.text,
          &given.source.language, as_memory, &given.kernels, as_memory, &given.defines, as_memory,
          &given.include_folders, as_memory, &given.options, as_memory, &given.constants,
          &PyTuple_Type, &headers, &PyTuple_Type, &linked);
    given.header_count = (size_t)PyTuple_Size(headers);
    given.linked_count = (size_t)PyTuple_Size(linked);
    pgpu_compile_options *options =
        handle_allocate(self, sizeof given + given.header_count * sizeof(pgpu_header) +
                                  given.linked_count * sizeof(pgpu_source));
    if (!options)
        return NULL;
    pgpu_header *header = (pgpu_header *)(options + 1);
    pgpu_source *source = (pgpu_source *)(header + given.header_count);
    given.headers = header;
    given.linked = source;
    *options = given;
    for (Py_ssize_t i = 0; i < PyTuple_Size(headers); i++, header++)
        if (!PyArg_Parse(PyTuple_GetItem(headers, i), "(ss)", &header->name, &header->text))
            return NULL;
    for (Py_ssize_t i = 0; i < PyTuple_Size(linked); i++, source++)
        if (!PyArg_Parse(PyTuple_GetItem(linked, i), "(zzi)", &source->path, &source->text,
                         &source->language))
            return NULL;
    Py_RETURN_NONE;
}

FUNCTION(language_of_path)
{
    const char *path;
    PARSE("s", &path);
    return PyLong_FromLong(pgpu_language_of_path(path));
}

FUNCTION(program_compile)
{
    struct handle *self;
    pgpu_device *device;
    void *options;
    PARSE("O&O&O&", as_empty, &self, as_device, &device, as_memory, &options);
    return none_if(MAKE(self, program, pgpu_compile(device, options, &self->program)));
}

FUNCTION(program_load)
{
    struct handle *self;
    pgpu_device *device;
    const char *code;
    Py_ssize_t size;
    PARSE("O&O&y#", as_empty, &self, as_device, &device, &code, &size);
    return none_if(
        MAKE(self, program, pgpu_program_load(device, code, (size_t)size, &self->program)));
}

/* Takes a program, or a kernel for its program. */
static int as_program_of(PyObject *object, pgpu_program **program)
{
    struct handle *handle;
    if (!as_handle(object, &handle) || handle->kind != KIND_kernel)
        return !PyErr_Occurred() && as_program(object, program);
    *program = pgpu_kernel_get_program(handle->kernel);
    return true;
}

FUNCTION(program_describe)
{
    pgpu_program *program;
    PARSE("O&", as_program_of, &program);
    PyObject *names = PyList_New(0);
    for (size_t i = 0; names && pgpu_program_kernel_name(program, i); i++)
        list_push(&names, text_of(pgpu_program_kernel_name(program, i)));
    return Py_BuildValue("NN", names, text_of(pgpu_program_log(program)));
}

FUNCTION(set_constant)
{
    struct handle *self;
    struct handle *values;
    const char *name;
    pgpu_program *program;
    PARSE("O&sO&", as_handle, &self, &name, as_handle, &values);
    const pgpu_array *array = &values->argument.array;
    if (self->kind == KIND_dispatcher)
        return none_if(CALL(pgpu_dispatcher_set_constant(self->dispatcher, name, array, NULL)));
    return none_if(as_program_of((PyObject *)self, &program) &&
                   CALL(pgpu_program_set_constant(program, name, array, NULL)));
}

FUNCTION(bind_texture)
{
    struct handle *self;
    const char *name;
    pgpu_texture *texture;
    pgpu_program *program;
    PARSE("O&sO&", as_handle, &self, &name, as_texture, &texture);
    if (self->kind == KIND_dispatcher)
        return none_if(CALL(pgpu_dispatcher_bind_texture(self->dispatcher, name, texture, NULL)));
    return none_if(as_program_of((PyObject *)self, &program) &&
                   CALL(pgpu_program_bind_texture(program, name, texture, NULL)));
}

FUNCTION(read_variable)
{
    pgpu_program *program;
    const char *name;
    struct handle *values;
    uint64_t size;
    PARSE("O&sO&", as_program_of, &program, &name, as_handle, &values);
    const pgpu_array *array = &values->argument.array;
    return none_if(CALL(pgpu_array_size(array, &size)) &&
                   CALL(pgpu_program_read_variable(program, name, array->host, size, NULL)));
}

FUNCTION(kernel_get)
{
    struct handle *self;
    pgpu_program *program;
    const char *name;
    PARSE("O&O&z", as_empty, &self, as_program_of, &program, &name);
    return none_if(MAKE(self, kernel, pgpu_program_get_kernel(program, name, &self->kernel)));
}

FUNCTION(kernel_properties)
{
    pgpu_kernel *kernel;
    const pgpu_kernel_properties *it;
    PARSE("O&", as_kernel, &kernel);
    if (!CALL(pgpu_kernel_get_properties(kernel, &it)))
        return NULL;
    return Py_BuildValue("LLLLLL", it->registers, it->shared_bytes, it->constant_bytes,
                         it->local_bytes, it->max_threads, it->parameter_count);
}

FUNCTION(kernel_occupancy)
{
    pgpu_kernel *kernel;
    uint32_t threads;
    uint64_t shared;
    double occupancy;
    PARSE("O&O&O&", as_kernel, &kernel, as_u32, &threads, as_u64, &shared);
    return CALL(pgpu_kernel_occupancy(kernel, threads, shared, &occupancy))
               ? PyFloat_FromDouble(occupancy)
               : NULL;
}

FUNCTION(kernel_suggest_block)
{
    pgpu_kernel *kernel;
    uint64_t shared;
    uint64_t threads;
    PARSE("O&O&", as_kernel, &kernel, as_u64, &shared);
    return CALL(pgpu_kernel_suggest_block(kernel, shared, &threads))
               ? PyLong_FromUnsignedLongLong(threads)
               : NULL;
}

FUNCTION(dispatcher_create)
{
    struct handle *self;
    pgpu_device *device;
    const char *const *texts;
    pgpu_dispatcher_options options = PGPU_DISPATCHER_OPTIONS(.reserved = 0);
    PARSE("O&O&O&O&O&", as_empty, &self, as_device, &device, as_memory, &options.compile, as_memory,
          &options.names, as_memory, &texts);
    while (texts && texts[options.signature_count])
        options.signature_count++;
    pgpu_signature *signatures = PyMem_Calloc(options.signature_count + 1, sizeof *signatures);
    if (!signatures)
        return PyErr_NoMemory();
    for (size_t i = 0; texts && i < options.signature_count; i++)
        signatures[i].text = texts[i];
    options.signatures = signatures;
    const bool is_made =
        MAKE(self, dispatcher, pgpu_dispatcher_create(device, &options, &self->dispatcher));
    PyMem_Free(signatures);
    return none_if(is_made);
}

FUNCTION(dispatcher_signature)
{
    pgpu_dispatcher *dispatcher;
    Py_ssize_t index;
    const pgpu_specialisation *one;
    PARSE("O&n", as_dispatcher, &dispatcher, &index);
    return CALL_VOID(one = pgpu_dispatcher_get(dispatcher, (size_t)index))
               ? text_of(one ? one->signature.text : NULL)
               : NULL;
}

static pgpu_status bundle_tuned(const char *const *paths, const char *const *targets,
                                const pgpu_compile_options *options, pgpu_bundle **bundle)
{
    size_t count = 0;
    while (paths[count])
        count++;
    pgpu_results **results = calloc(count + 1, sizeof(pgpu_results *));
    if (!results)
        return pgpu_set_error(PGPU_OUT_OF_MEMORY, "out of host memory", NULL);
    pgpu_status status = PGPU_OK;
    for (size_t i = 0; i < count && status == PGPU_OK; i++)
        status = pgpu_results_open(paths[i], &results[i]);
    if (status == PGPU_OK)
        status = pgpu_results_bundle(results, count, targets, NULL, options, bundle);
    for (size_t i = 0; i < count; i++)
        pgpu_results_release(results[i]);
    free(results);
    return status;
}

FUNCTION(bundle_create)
{
    struct handle *self;
    const pgpu_compile_options *options;
    const char *const *targets;
    const char *const *tuned;
    PARSE("O&O&O&O&", as_empty, &self, as_memory, &options, as_memory, &targets, as_memory, &tuned);
    return none_if(MAKE(self, bundle,
                        tuned ? bundle_tuned(tuned, targets, options, &self->bundle)
                              : pgpu_bundle_create(targets, NULL, options, &self->bundle)));
}

FUNCTION(bundle_open)
{
    struct handle *self;
    const char *bytes;
    Py_ssize_t size;
    int is_path;
    PARSE("O&y#p", as_empty, &self, &bytes, &size, &is_path);
    return none_if(MAKE(self, bundle,
                        is_path ? pgpu_bundle_open(bytes, &self->bundle)
                                : pgpu_bundle_open_memory(bytes, (size_t)size, &self->bundle)));
}

FUNCTION(bundle_save)
{
    pgpu_bundle *bundle;
    const char *path;
    PARSE("O&y", as_bundle, &bundle, &path);
    return none_if(CALL(pgpu_bundle_save(bundle, path)));
}

FUNCTION(bundle_load)
{
    struct handle *self;
    pgpu_bundle *bundle;
    pgpu_device *device;
    PARSE("O&O&O&", as_empty, &self, as_bundle, &bundle, as_device, &device);
    return none_if(MAKE(self, program, pgpu_bundle_load(bundle, device, &self->program)));
}

static PyObject *triple_of(const uint64_t extents[3])
{
    return Py_BuildValue("KKK", extents[0], extents[1] ? extents[1] : 1,
                         extents[2] ? extents[2] : 1);
}

/* Gives `self` the chosen kernel, and returns the rest of the choice. */
FUNCTION(bundle_choose)
{
    struct handle *self;
    pgpu_bundle *bundle;
    pgpu_device *device;
    const char *name;
    const char *bytes;
    Py_ssize_t size;
    pgpu_choice *choice;
    PARSE("O&O&O&sy#", as_empty, &self, as_bundle, &bundle, as_device, &device, &name, &bytes,
          &size);
    if (!CALL(pgpu_bundle_choose(bundle, device, name, (const void *)bytes,
                                 (size_t)size / sizeof(uint64_t), &choice)))
        return NULL;
    const pgpu_launch_options *it = choice->geometry;
    PyObject *result = NULL;
    if (MAKE(self, kernel,
             pgpu_program_get_kernel(pgpu_kernel_get_program(choice->kernel), name, &self->kernel)))
        result = Py_BuildValue("iNNNNNKK", choice->match, texts_of(choice->defines),
                               triple_of(it->grid), triple_of(it->size), triple_of(it->block),
                               triple_of(it->cluster), it->shared_bytes, it->flags);
    (void)CALL_VOID(pgpu_choice_release(choice));
    return result;
}

PyMethodDef program_functions[] = {ENTRY(compile_options),   ENTRY(language_of_path),
                                   ENTRY(program_compile),   ENTRY(program_load),
                                   ENTRY(program_describe),  ENTRY(set_constant),
                                   ENTRY(bind_texture),      ENTRY(read_variable),
                                   ENTRY(kernel_get),        ENTRY(kernel_properties),
                                   ENTRY(kernel_occupancy),  ENTRY(kernel_suggest_block),
                                   ENTRY(dispatcher_create), ENTRY(dispatcher_signature),
                                   ENTRY(bundle_create),     ENTRY(bundle_open),
                                   ENTRY(bundle_save),       ENTRY(bundle_load),
                                   ENTRY(bundle_choose),     {0}};
