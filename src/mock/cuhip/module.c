/* Modules, and their functions and variables. A module is a mock compiler's image, which
 * holds the source, or a real compiler's ELF file or PTX. */
#include <stdlib.h>
#include <string.h>

#include "base/magic.h"
#include "base/ptx.h"
#include "mock/cuhip/cuhip.h"
#include "mock/kernels.h"
#include "mock/objects.h"

/* The driver JIT-compiles PTX for any GPU that is at least as new as the PTX's target. */
static bool can_jit_compile(const pgpu_mock *mock, long capability)
{
    return is_cuda(mock) &&
           capability <= strtol(mock->profile.architecture + strlen("sm_"), NULL, 10);
}

static bool runs_here(const pgpu_mock *mock, const char *target)
{
    const char *own = mock->profile.architecture;
    size_t length = strcspn(target, "\n");
    if (string_starts_with(target, "compute_"))
        return can_jit_compile(mock, strtol(target + strlen("compute_"), NULL, 10));
    size_t stem = strcspn(own, ":");
    return length >= stem && strncmp(target, own, stem) == 0;
}

/* The mock knows a fatbin only by its size, and finds in it a cubin that is not compressed. */
static const void *find_cubin(const pgpu_mock *mock, const unsigned char *fatbin)
{
    const int64_t own = strtol(mock->profile.architecture + strlen("sm_"), NULL, 10);
    uint64_t size;
    memcpy(&size, fatbin + 8, sizeof size);
    const unsigned char *end = fatbin + 16 + size;
    for (const unsigned char *at = fatbin; (at = memmem(at, (size_t)(end - at), ELF_MAGIC, 4));
         at++) {
        const struct elf_file file = {at, (size_t)(end - at)};
        if (elf_cubin_capability(file) == own && !elf_file_is_truncated(file))
            return at;
    }
    return NULL;
}

int mock_cuModuleLoadData(void *self, cuhip_module *module, const void *image)
{
    DEMAND_POINTER(module, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(image, CUHIP_INVALID_VALUE);
    pgpu_mock *mock = self;
    struct object *object;
    /* A drop-in takes a packed image that it cannot look into, and then has every function. */
    const bool is_fatbin = is_cuda(mock) && string_starts_with(image, FATBIN_MAGIC);
    const bool is_bundle = !is_cuda(mock) && (string_starts_with(image, OFFLOAD_MAGIC) ||
                                              string_starts_with(image, COMPRESSED_OFFLOAD_MAGIC));
    if (mock->is_drop_in && (is_bundle || (is_fatbin && !find_cubin(mock, image)))) {
        DEMAND(cuhip_create(mock, OBJECT_MODULE, 0, &object));
        object->is_opaque = true;
        *module = handle_of(object);
        return 0;
    }
    if (is_fatbin && !(image = find_cubin(self, image)))
        return CUHIP_NO_BINARY;
    const int capability = ptx_target(image);
    if (capability > 0 && !can_jit_compile(self, capability))
        return CUHIP_NO_BINARY;
    const size_t size = capability > 0 ? strlen(image) : elf_file_measure(image);
    if (size == 0 && !string_starts_with(image, MOCK_IMAGE))
        return mock_misuse(self, CUHIP_INVALID_IMAGE, "this is not a compiler's output");
    if (size == 0 && !runs_here(self, (const char *)image + strlen(MOCK_IMAGE)))
        return CUHIP_NO_BINARY;
    DEMAND(cuhip_create(self, OBJECT_MODULE, 0, &object));
    if (size > 0)
        text_append_bytes(&object->code, image, size);
    else
        text_append(&object->text, "%s", (const char *)image + strcspn(image, "\n"));
    *module = handle_of(object);
    return 0;
}

int mock_cuModuleUnload(void *self, cuhip_module module)
{
    const struct object *object = object_at(self, (uintptr_t)module);
    if (object && object->kind == OBJECT_MODULE && object->parent &&
        !((pgpu_mock *)self)->serves_library)
        return mock_misuse(self, CUDA_NOT_PERMITTED, "this module is a library's");
    return cuhip_destroy(self, OBJECT_MODULE, (uintptr_t)module);
}

static bool find_symbol(const struct object *module, const char *name, struct elf_symbol *symbol)
{
    struct elf_file file = {(const unsigned char *)module->code.data, module->code.size};
    const char *code = text_string(&module->code);
    return ptx_target(code) ? ptx_find_symbol(code, name, symbol)
                            : elf_find_symbol(file, name, symbol);
}

int cuhip_find_part(pgpu_mock *mock, struct object *module, enum object_kind kind, const char *name,
                    uint64_t size, struct object **part)
{
    DEMAND(cuhip_sticky_error(mock, module->device));
    if ((*part = object_find_part(module, kind, name)))
        return 0;
    DEMAND(cuhip_create(mock, kind, size, part));
    object_adopt(module, *part);
    text_append(&(*part)->text, "%s", name);
    return 0;
}

/* Demangles _ZN1a1bE to a::b, and _Z1bPf to b. An unmangled name, or a real compiler's name for a
 * template instance, is kept unchanged. */
static void append_plain_name(const char *name, struct text *plain)
{
    char *rest = (char *)name;
    if (string_starts_with(name, "_Z")) {
        const bool nested = name[strlen("_Z")] == 'N';
        rest += strlen("_Z") + nested;
        for (size_t length;
             (nested || plain->size == 0) &&
             (length = strtoul(rest + (*rest == 'L'), &rest, 10)) > 0 && length <= strlen(rest);
             rest += length)
            text_append(plain, "%s%.*s", plain->size > 0 ? "::" : "", (int)length, rest);
    }
    if (plain->size == 0 || *rest == 'I') {
        text_free(plain);
        text_append_string(plain, name);
    }
}

/* A function's text is its plain name, which overloads share, and its code is its symbol. */
static int find_function(pgpu_mock *mock, struct object *module, const char *symbol,
                         const char *plain, struct object **function)
{
    DEMAND(cuhip_sticky_error(mock, module->device));
    LIST_FOREACH (*function, &module->parts, sibling)
        if ((*function)->kind == OBJECT_FUNCTION &&
            strcmp(text_string(&(*function)->code), symbol) == 0)
            return 0;
    DEMAND(cuhip_create(mock, OBJECT_FUNCTION, 0, function));
    object_adopt(module, *function);
    (*function)->is_foreign = module->is_foreign;
    text_append_string(&(*function)->text, plain);
    text_append_string(&(*function)->code, symbol);
    return (*function)->text.failed || (*function)->code.failed ? CUHIP_OUT_OF_MEMORY : 0;
}

int mock_cuModuleGetFunction(void *self, cuhip_function *function, cuhip_module module,
                             const char *name)
{
    DEMAND_POINTER(function, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(name, CUHIP_INVALID_VALUE);
    struct object *owner;
    struct object *object;
    struct elf_symbol symbol;
    DEMAND(cuhip_use(self, OBJECT_MODULE, module, &owner));
    const char *source = text_string(&owner->text);
    struct text plain = {0};
    append_plain_name(name, &plain);
    const bool found = owner->code.size > 0
                           ? find_symbol(owner, name, &symbol) && symbol.is_function
                           : source_has_name(source, text_string(&plain)) &&
                                 (string_starts_with(name, "_Z") || strstr(source, "extern \"C\""));
    const int result = found || owner->is_opaque
                           ? find_function(self, owner, name, text_string(&plain), &object)
                           : CUHIP_NOT_FOUND;
    text_free(&plain);
    DEMAND(result);
    object->function.definition = kernel_definition_find(self, text_string(&object->text));
    *function = handle_of(object);
    return 0;
}

/* Counts the kernels of a real compiler's ELF file, and stores as many as there is room for. */
static int list_functions(pgpu_mock *mock, cuhip_module module, cuhip_function *functions,
                          unsigned room, unsigned *count)
{
    struct object *owner;
    DEMAND(cuhip_use(mock, OBJECT_MODULE, module, &owner));
    const struct elf_file file = {(const unsigned char *)owner->code.data, owner->code.size};
    *count = 0;
    for (struct elf_symbol symbol = {0}; elf_next_symbol(file, &symbol);)
        if (elf_kernel_name_length(&symbol) > 0 && ++*count <= room)
            DEMAND(mock_cuModuleGetFunction(mock, functions++, module, symbol.name));
    return 0;
}

int mock_cuModuleGetFunctionCount(void *self, unsigned *count, cuhip_module module)
{
    DEMAND_POINTER(count, CUHIP_INVALID_VALUE);
    return list_functions(self, module, NULL, 0, count);
}

int mock_cuModuleEnumerateFunctions(void *self, cuhip_function *functions, unsigned count,
                                    cuhip_module module)
{
    DEMAND_POINTER(functions, CUHIP_INVALID_VALUE);
    return list_functions(self, module, functions, count, &(unsigned){0});
}

int mock_cuFuncGetName(void *self, const char **name, cuhip_function function)
{
    DEMAND_POINTER(name, CUHIP_INVALID_VALUE);
    struct object *object;
    DEMAND(cuhip_use(self, OBJECT_FUNCTION, function, &object));
    *name = text_string(&object->code);
    return 0;
}

int mock_cuModuleGetGlobal(void *self, cuhip_address *global, size_t *size, cuhip_module module,
                           const char *name)
{
    DEMAND_POINTER(name, CUHIP_INVALID_VALUE);
    struct object *owner;
    struct object *object = NULL;
    struct elf_symbol symbol = {0};
    struct text plain = {0};
    DEMAND(cuhip_use(self, OBJECT_MODULE, module, &owner));
    append_plain_name(name, &plain);
    const char *colon = strrchr(text_string(&plain), ':');
    const char *last = colon ? colon + 1 : text_string(&plain);
    const char *source = text_string(&owner->text);
    if (!find_symbol(owner, name, &symbol) && source_has_name(source, last))
        symbol.size = variable_size(self, source, last);
    int result = symbol.size == 0 || symbol.is_function
                     ? CUHIP_NOT_FOUND
                     : cuhip_find_part(self, owner, OBJECT_VARIABLE, last, symbol.size, &object);
    text_free(&plain);
    if (result == 0 && global)
        *global = object->handle;
    if (result == 0 && size)
        *size = object->size;
    return result;
}

int mock_cuFuncGetAttribute(void *self, int *value, int attribute, cuhip_function function)
{
    DEMAND_POINTER(value, CUHIP_INVALID_VALUE);
    pgpu_mock *mock = self;
    struct object *object;
    DEMAND(cuhip_use(mock, OBJECT_FUNCTION, function, &object));
    const pgpu_mock_kernel kernel = function_properties(mock, object);
    const uint32_t attributes[] = {[CUHIP_FUNCTION_MAX_THREADS] = kernel.max_threads,
                                   [CUHIP_FUNCTION_SHARED_BYTES] = kernel.shared_bytes,
                                   /* HIP reports no constant memory. */
                                   [CUHIP_FUNCTION_CONSTANT_BYTES] =
                                       is_cuda(mock) ? kernel.constant_bytes : 0,
                                   [CUHIP_FUNCTION_LOCAL_BYTES] = kernel.local_bytes,
                                   [CUHIP_FUNCTION_REGISTERS] = kernel.registers};
    if (is_cuda(mock) && attribute >= CUDA_FUNCTION_CLUSTER_X &&
        attribute <= CUDA_FUNCTION_CLUSTER_Z) {
        *value = (int)kernel.cluster[attribute - CUDA_FUNCTION_CLUSTER_X];
        return 0;
    }
    int major;
    int minor;
    DEMAND(mock_cuDeviceComputeCapability(mock, &major, &minor, 0));
    const int others[CUDA_FUNCTION_CLUSTER_POLICY + 1] = {
        [CUHIP_FUNCTION_PTX_VERSION] = 10 * major + minor,
        [CUHIP_FUNCTION_BINARY_VERSION] = 10 * major + minor,
        [CUDA_FUNCTION_MAX_DYNAMIC_SHARED] =
            object->function.limited ? object->function.max_dynamic_shared
                                     : mock->profile.shared_bytes - (int)kernel.shared_bytes,
        [CUDA_FUNCTION_CARVEOUT] = object->function.carveout - 1,
        [CUDA_FUNCTION_LARGE_CLUSTERS] = object->function.has_large_clusters};
    if (attribute < 0 ||
        attribute > (is_cuda(mock) ? CUDA_FUNCTION_CLUSTER_POLICY : CUDA_FUNCTION_CARVEOUT))
        return mock_misuse(mock, CUHIP_INVALID_VALUE, "the mock has no attribute %d", attribute);
    *value = (size_t)attribute < COUNT(attributes) ? (int)attributes[attribute] : others[attribute];
    return 0;
}

/* Callers count parameters by asking past the last, so an index out of range is no misuse. The
 * tracer also calls this function on HIP, whose real driver lacks it. */
int mock_cuFuncGetParamInfo(void *self, cuhip_function function, size_t index, size_t *offset,
                            size_t *size)
{
    DEMAND_POINTER(offset, CUHIP_INVALID_VALUE);
    const struct object *object = object_at(self, (uintptr_t)function);
    if (!object || object->kind != OBJECT_FUNCTION)
        return CUHIP_INVALID_HANDLE;
    const struct kernel_definition *kernel = object->function.definition;
    if (!kernel || index >= kernel->parameter_count)
        return CUHIP_INVALID_VALUE;
    size_t end = 0;
    for (size_t i = 0; i <= index; i++) {
        const struct mock_parameter *parameter = &kernel->parameters[i];
        size_t alignment = parameter->size & -parameter->size;
        alignment = alignment < 16 ? alignment : 16;
        *offset = (end + alignment - 1) / alignment * alignment;
        end = *offset + parameter->size;
    }
    if (size)
        *size = end - *offset;
    return 0;
}

int mock_cuFuncSetAttribute(void *self, cuhip_function function, int attribute, int value)
{
    pgpu_mock *mock = self;
    struct object *object;
    DEMAND(cuhip_use(mock, OBJECT_FUNCTION, function, &object));
    if (attribute == CUDA_FUNCTION_LARGE_CLUSTERS) {
        object->function.has_large_clusters = value != 0;
        return 0;
    }
    if (attribute == CUDA_FUNCTION_CARVEOUT && value >= -1 && value <= 100) {
        object->function.carveout = value + 1;
        return 0;
    }
    if (attribute != CUDA_FUNCTION_MAX_DYNAMIC_SHARED)
        return mock_misuse(mock, CUHIP_INVALID_VALUE, "the attribute %d cannot be set", attribute);
    if (value < 0 || (int64_t)value + function_properties(mock, object).shared_bytes >
                         mock->profile.shared_opt_in_bytes)
        return mock_misuse(mock, CUHIP_INVALID_VALUE, "that is more than the device has");
    object->function.limited = true;
    object->function.max_dynamic_shared = value;
    return 0;
}

int mock_cuFuncSetCacheConfig(void *self, cuhip_function function, int preference)
{
    struct object *object;
    DEMAND(cuhip_use(self, OBJECT_FUNCTION, function, &object));
    return cuhip_check_cache_preference(self, preference);
}

/* PyCUDA calls this before a launch that gives the shape again. */
int mock_cuFuncSetBlockShape(void *self, cuhip_function function, int x, int y, int z)
{
    struct object *object;
    DEMAND(cuhip_use(self, OBJECT_FUNCTION, function, &object));
    if (x < 1 || y < 1 || z < 1 ||
        (double)x * y * z > ((pgpu_mock *)self)->profile.threads_per_block)
        return mock_misuse(self, CUHIP_INVALID_VALUE, "the device has no such block");
    return 0;
}

int mock_cuFuncGetModule(void *self, cuhip_module *module, cuhip_function function)
{
    DEMAND_POINTER(module, CUHIP_INVALID_VALUE);
    struct object *object;
    DEMAND(cuhip_use(self, OBJECT_FUNCTION, function, &object));
    *module = handle_of(object->parent);
    return 0;
}
