/* Loading modules into the simulator. Each variable is an allocation of its own. */
#include <stdlib.h>
#include <string.h>

#include "base/demangle.h"
#include "base/elf_file.h"
#include "dialect/language/calls.h"
#include "mock/objects.h"
#include "mock/queue.h"
#include "simulator/simulator.h"

const struct part *exported_kernel(const struct unit *unit, size_t index)
{
    const struct part *pointer = unit_find_export(unit, "kernel", index);
    return pointer && pointer->relocation_count == 1 ? unit_target(unit, pointer->relocations)
                                                     : NULL;
}

uint64_t static_shared_bytes(const struct unit *unit, const struct part *kernel)
{
    bool *reached = unit_reach(unit, kernel);
    uint64_t total = reached ? 0 : UINT64_MAX;
    for (size_t i = 0; reached && i < unit->part_count; i++)
        if (reached[i] && unit->parts[i].kind == PART_SHARED && !is_guard(&unit->parts[i]))
            total += unit->parts[i].size;
    free(reached);
    return total;
}

uint64_t constant_bytes(const struct unit *unit)
{
    uint64_t total = 0;
    for (size_t i = 0; i < unit->part_count; i++)
        if (unit->parts[i].kind == PART_VARIABLE && unit->parts[i].marked)
            total += unit->parts[i].size;
    return total;
}

/* device.cuh spells a kernel's own cluster as the priority of a destructor. */
static void read_cluster(const struct unit *unit, const struct part *code, uint64_t cluster[3])
{
    const char *const prefix = ".fini_array.";
    for (const struct part *part = unit->parts; part < unit->parts + unit->part_count; part++)
        for (size_t i = 0; string_starts_with(part->section, prefix) && i < part->relocation_count;
             i++) {
            unsigned long digits = strtoul(part->section + strlen(prefix), NULL, 10);
            for (size_t axis = 0; axis < 3 && unit_target(unit, &part->relocations[i]) == code;
                 axis++) {
                cluster[axis] = digits % PGPU_DEV_CLUSTER_BASE;
                digits /= PGPU_DEV_CLUSTER_BASE;
            }
        }
}

/* Builds a kernel's definition from the compiled code, in place of pgpu_mock_define_kernel. Returns
 * false if memory runs out. */
static bool define_kernel(const struct unit *unit, size_t index, struct object *module)
{
    const struct part *code = exported_kernel(unit, index);
    const struct part *sizes = unit_find_export(unit, "sizes", index);
    struct kernel_definition *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return false;
    kernel->next = module->kernels;
    module->kernels = kernel;
    kernel->export_index = index;
    kernel->name = string_copy(code->name);
    kernel->checked = true;
    kernel->given.shared_bytes = (uint32_t)static_shared_bytes(unit, code);
    kernel->given.constant_bytes = (uint32_t)constant_bytes(unit);
    kernel->given.max_threads = (uint32_t)code->start;
    read_cluster(unit, code, kernel->given.cluster);

    const size_t count = sizes->size / sizeof(uint32_t) - 1;
    kernel->parameters = calloc(count + 1, sizeof *kernel->parameters);
    for (; kernel->parameters && kernel->parameter_count < count; kernel->parameter_count++)
        kernel->parameters[kernel->parameter_count].size =
            ((const uint32_t *)sizes->bytes)[kernel->parameter_count];
    return kernel->name && kernel->parameters && kernel->given.shared_bytes != UINT32_MAX;
}

/* Appends the address of each part that is a variable, and 0 for the others. */
static int create_variables(pgpu_mock *mock, const struct unit *unit, struct object *module,
                            struct text *addresses)
{
    for (const struct part *part = unit->parts; part < unit->parts + unit->part_count; part++) {
        uint64_t address = 0;
        if (part->kind == PART_VARIABLE) {
            struct object *variable;
            DEMAND(cuhip_create(mock, OBJECT_VARIABLE, part->size, &variable));
            object_adopt(module, variable);
            variable->read_only = part->marked || part->read_only;
            text_append(&variable->text, "%s", part->name);
            address = variable->handle;
        }
        text_append_bytes(addresses, &address, sizeof address);
    }
    return 0;
}

static int load(pgpu_mock *mock, const struct unit *unit, struct object *module, struct text *body)
{
    for (size_t i = 0; exported_kernel(unit, i); i++)
        if (!define_kernel(unit, i, module))
            return CUHIP_OUT_OF_MEMORY;
    DEMAND(create_variables(mock, unit, module, body));
    text_append_bytes(body, module->code.data, module->code.size);
    if (body->failed)
        return CUHIP_OUT_OF_MEMORY;

    struct reply reply;
    const struct request request = {
        .kind = REQUEST_LOAD, .module = module->handle, .part_count = unit->part_count};
    simulator_send(mock, request, body);
    simulator_receive(mock, &reply, body);
    text_free(&mock->simulator->fault);
    if (reply.report_count == 0 || body->failed)
        return reply.report_count == 0 ? 0 : CUHIP_OUT_OF_MEMORY;
    const struct report *report = (const void *)body->data;
    text_append_string(&mock->simulator->fault, report->what);
    if (report->code != CUHIP_INVALID_CODE)
        mock->lost[module->device] = report->code;
    return report->code;
}

static int load_image(pgpu_mock *mock, cuhip_module *module, const void *bytes)
{

    /* The worker serves one request at a time, so a running launch must finish first. */
    if (mock->simulator->running)
        queue_run_until(mock, mock->simulator->running->number);

    struct object *object;
    struct image image;
    struct text body = {0};
    DEMAND(cuhip_create(mock, OBJECT_MODULE, 0, &object));
    text_append_bytes(&object->code, bytes, image_measure(bytes));
    int result = CUHIP_OUT_OF_MEMORY;
    if (!object->code.failed && image_open(object->code.data, &image)) {
        result = load(mock, &image.units[PASS_RACES], object, &body);
        image_close(&image);
    }
    text_free(&body);
    if (result == 0)
        *module = handle_of(object);
    else
        object_destroy(mock, object);
    return result;
}

static bool is_own_image(const void *bytes)
{
    return elf_file_machine((struct elf_file){bytes, elf_file_measure(bytes)}) == EM_X86_64 &&
           image_measure(bytes) > 0;
}

bool module_read_code(const struct text *code, struct text *image)
{
    return clients_read_text(text_string(code), image) ||
           (!elf_file_is_truncated((struct elf_file){(const void *)code->data, code->size}) &&
            is_own_image(text_string(code)));
}

/* A drop-in takes any compiler's code, and refuses only to run it. */
int sim_cuModuleLoadData(void *self, cuhip_module *module, const void *bytes)
{
    DEMAND_POINTER(module, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(bytes, CUHIP_INVALID_VALUE);
    pgpu_mock *mock = self;
    struct text image = {0};
    if (clients_read_text(bytes, &image)) {
        const size_t first = image.size >= sizeof(Elf64_Ehdr) ? elf_file_measure(image.data) : 0;
        const int result = first > 0 && first + sizeof(Elf64_Ehdr) < image.size &&
                                   first + elf_file_measure(image.data + first) < image.size &&
                                   is_own_image(image.data)
                               ? load_image(mock, module, image.data)
                               : mock_misuse(mock, CUHIP_INVALID_CODE, "the text is cut short");
        text_free(&image);
        return result;
    }
    if (is_own_image(bytes))
        return load_image(mock, module, bytes);
    if (!mock->is_drop_in)
        return mock_misuse(mock, CUHIP_INVALID_IMAGE, "this is not the simulator's own code");
    DEMAND(mock_cuModuleLoadData(mock, module, bytes));
    object_at(mock, (uintptr_t)*module)->is_foreign = true;
    return 0;
}

int sim_cuModuleUnload(void *self, cuhip_module module)
{
    const struct object *object = object_at(self, (uintptr_t)module);
    const bool is_loaded = object && !object->is_foreign;
    DEMAND(mock_cuModuleUnload(self, module));
    if (is_loaded)
        simulator_send(self, (struct request){.kind = REQUEST_UNLOAD, .module = (uintptr_t)module},
                       NULL);
    return 0;
}

int sim_cuModuleGetFunction(void *self, cuhip_function *function, cuhip_module module,
                            const char *name)
{
    DEMAND_POINTER(function, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(name, CUHIP_INVALID_VALUE);
    struct object *owner;
    struct object *object;
    struct image image;
    DEMAND(cuhip_use(self, OBJECT_MODULE, module, &owner));
    if (owner->is_foreign)
        return mock_cuModuleGetFunction(self, function, module, name);
    const struct kernel_definition *kernel = owner->kernels;
    while (kernel && strcmp(kernel->name, name) != 0)
        kernel = kernel->next;
    if (!kernel)
        return CUHIP_NOT_FOUND;
    if (!image_open(owner->code.data, &image))
        return CUHIP_OUT_OF_MEMORY;
    const char *spelt =
        (const char *)unit_find_export(&image.units[PASS_RACES], "name", kernel->export_index)
            ->bytes;
    image_close(&image);
    /* An overload was exported as a cast or through a constant, and is shown with its types. */
    struct demangled found = {0};
    const bool is_overload = *spelt == '*' || *spelt == '(';
    if (is_overload && demangle(name, &found))
        demangled_append_parameters(&found);
    const int result =
        found.name.failed
            ? CUHIP_OUT_OF_MEMORY
            : cuhip_find_part(self, owner, OBJECT_FUNCTION,
                              found.has_parameters ? found.name.data : spelt, 0, &object);
    demangled_free(&found);
    DEMAND(result);
    object->function.definition = kernel;
    if (object->code.size == 0)
        text_append_string(&object->code, name);
    *function = handle_of(object);
    return 0;
}

int sim_cuModuleGetGlobal(void *self, cuhip_address *global, size_t *size, cuhip_module module,
                          const char *name)
{
    DEMAND_POINTER(name, CUHIP_INVALID_VALUE);
    struct object *owner;
    DEMAND(cuhip_use(self, OBJECT_MODULE, module, &owner));
    if (owner->is_foreign)
        return mock_cuModuleGetGlobal(self, global, size, module, name);
    DEMAND(cuhip_sticky_error(self, owner->device));
    const struct object *variable = object_find_part(owner, OBJECT_VARIABLE, name);
    if (!variable && is_cuda(self)) {
        /* g++ mangles the name of a static variable at file scope, and NVRTC does not. */
        struct text mangled = {0};
        text_append(&mangled, "_ZL%zu%s", strlen(name), name);
        variable = object_find_part(owner, OBJECT_VARIABLE, text_string(&mangled));
        text_free(&mangled);
    }
    if (variable && global)
        *global = variable->handle;
    if (variable && size)
        *size = variable->size;
    return variable ? 0 : CUHIP_NOT_FOUND;
}

/* CPU code says nothing about a GPU's registers, local memory or the thread limit that follows from
 * them, so the simulator reports these as unknown. Other programs know no such value. */
int sim_cuFuncGetAttribute(void *self, int *value, int attribute, cuhip_function function)
{
    DEMAND(mock_cuFuncGetAttribute(self, value, attribute, function));
    const struct object *object = object_at(self, (uintptr_t)function);
    if (((const pgpu_mock *)self)->is_drop_in)
        return 0;
    if (attribute == CUHIP_FUNCTION_REGISTERS || attribute == CUHIP_FUNCTION_LOCAL_BYTES ||
        (attribute == CUHIP_FUNCTION_MAX_THREADS &&
         !object->function.definition->given.max_threads))
        *value = PGPU_UNKNOWN;
    return 0;
}
