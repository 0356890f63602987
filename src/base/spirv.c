/* A module is a header and then instructions, each of which starts with its length and its opcode.
 * It defines a type before it uses it, so one pass is enough. The numbers are the specification's.
 */
#include "base/spirv.h"

#include <stdlib.h>

#include "base/magic.h"
#include "base/range.h"

enum {
    HEADER_WORDS = 5,
    MAX_IDS = 1 << 22
};

enum opcode {
    OP_NAME = 5,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLER = 26,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FORWARD_POINTER = 39,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_VARIABLE = 59,
    OP_DECORATE = 71
};

enum {
    PHYSICAL_64 = 2,
    MODEL_KERNEL = 6,
    MODE_LOCAL_SIZE = 17,
    CAPABILITY_FLOAT_64 = 10,
    DECORATION_PACKED = 10,
    DECORATION_LINKAGE = 41,
    STORAGE_CONSTANT = 0,
    STORAGE_WORKGROUP = 4,
    STORAGE_GLOBAL = 5,
    STORAGE_FUNCTION = 7,
    DIMENSION_BUFFER = 5
};

/* What is known of the type, constant, function, parameter or variable that has an id. */
struct id {
    uint64_t size;   /* of a type; or a constant's value */
    uint32_t at;     /* the word at which it is defined; or 0 */
    uint32_t name;   /* the word at which its name starts; or 0 */
    uint32_t kernel; /* a function's index among the kernels, plus 1; or 0 */
    uint16_t alignment;
    bool is_packed, is_exported;
};

struct reader {
    const uint32_t *words;
    struct id *ids;
    uint32_t id_count;
    uint32_t at, length; /* of the instruction, in words */
    struct spirv_module *module;
    struct spirv_kernel *kernel; /* whose parameters come next; or NULL */
    size_t kernels_defined;
    bool is_in_function, has_memory_model;
    pgpu_status status;
    const char *problem;
};

static void refuse(struct reader *reader, pgpu_status status, const char *problem)
{
    if (reader->status == PGPU_OK) {
        reader->status = status;
        reader->problem = problem;
    }
}

/* The index-th word after the opcode of the instruction at `at`; 0 if it has none. */
static uint32_t word_of(const struct reader *reader, uint32_t at, uint32_t index)
{
    return at > 0 && index + 1 < reader->words[at] >> 16 ? reader->words[at + 1 + index] : 0;
}

static uint32_t operand(struct reader *reader, uint32_t index)
{
    if (index + 1 >= reader->length)
        refuse(reader, PGPU_FILE_ERROR, "an instruction lacks an operand");
    return word_of(reader, reader->at, index);
}

static struct id *id_of(struct reader *reader, uint32_t number)
{
    if (number >= reader->id_count)
        refuse(reader, PGPU_FILE_ERROR, "an id is past the module's bound");
    return &reader->ids[number < reader->id_count ? number : 0];
}

static struct id *id_at(struct reader *reader, uint32_t index)
{
    return id_of(reader, operand(reader, index));
}

static uint32_t opcode_of(const struct reader *reader, const struct id *id)
{
    return id->at > 0 ? reader->words[id->at] & 0xFFFF : 0;
}

/* The word at which a string operand starts, or 0 if it has no end. */
static uint32_t find_string(struct reader *reader, uint32_t index)
{
    const uint32_t start = reader->at + 1 + index;
    if (index + 1 < reader->length &&
        memchr(&reader->words[start], 0, sizeof(uint32_t) * (reader->length - 1 - index)))
        return start;
    refuse(reader, PGPU_FILE_ERROR, "a name has no end");
    return 0;
}

static const char *string_at(const struct reader *reader, uint32_t start)
{
    return start > 0 ? (const char *)&reader->words[start] : "";
}

static void define(struct reader *reader, struct id *id, uint64_t size, uint64_t alignment)
{
    id->at = reader->at;
    id->size = size;
    id->alignment = alignment > 0 && alignment <= UINT16_MAX ? (uint16_t)alignment : 1;
}

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return alignment > 0 ? (size + alignment - 1) / alignment * alignment : size;
}

static void define_struct(struct reader *reader)
{
    struct id *whole = id_at(reader, 0);
    uint64_t size = 0;
    uint64_t alignment = 1;
    for (uint32_t i = 1; i + 1 < reader->length; i++) {
        const struct id *member = id_at(reader, i);
        const uint64_t own = whole->is_packed ? 1 : member->alignment;
        size = round_up(size, own) + member->size;
        alignment = own > alignment ? own : alignment;
    }
    define(reader, whole, round_up(size, alignment), alignment);
}

static void define_row(struct reader *reader, bool is_vector)
{
    const struct id *element = id_at(reader, 1);
    const uint64_t count = is_vector ? operand(reader, 2) : id_at(reader, 2)->size;
    uint64_t size = 0;
    if (!range_multiply(element->size, is_vector && count == 3 ? 4 : count, &size))
        refuse(reader, PGPU_FILE_ERROR, "a type is larger than any memory");
    define(reader, id_at(reader, 0), size, is_vector ? size : element->alignment);
}

static void read_element(struct reader *reader, const struct id *type,
                         struct spirv_parameter *parameter)
{
    static const pgpu_type integers[] = {
        [1] = PGPU_I8, [2] = PGPU_I16, [4] = PGPU_I32, [8] = PGPU_I64};
    static const pgpu_type floats[] = {[2] = PGPU_F16, [4] = PGPU_F32, [8] = PGPU_F64};
    const bool is_vector = opcode_of(reader, type) == OP_TYPE_VECTOR;
    const struct id *scalar = is_vector ? id_of(reader, word_of(reader, type->at, 1)) : type;
    const uint32_t lanes = is_vector ? word_of(reader, type->at, 2) : 1;
    const uint32_t opcode = opcode_of(reader, scalar);
    parameter->size = type->size;
    if (scalar->size < COUNT(integers) && lanes > 0 && lanes <= 16 &&
        (opcode == OP_TYPE_INT || opcode == OP_TYPE_FLOAT))
        parameter->type = (opcode == OP_TYPE_INT ? integers : floats)[scalar->size];
    parameter->lanes = parameter->type == PGPU_UNTYPED ? 0 : lanes;
}

static struct spirv_image read_image(const struct reader *reader, uint32_t at)
{
    const uint32_t dimension = word_of(reader, at, 2);
    return (struct spirv_image){.dimensions = dimension < 3 ? (uint8_t)(dimension + 1) : 1,
                                .is_layered = word_of(reader, at, 4),
                                .is_buffer = dimension == DIMENSION_BUFFER,
                                .is_written = word_of(reader, at, 8),
                                .is_read_too = word_of(reader, at, 8) == 2,
                                .is_other = word_of(reader, at, 3) == 1 || word_of(reader, at, 5)};
}

static struct spirv_parameter read_parameter(struct reader *reader)
{
    const struct id *type = id_at(reader, 0);
    struct spirv_parameter parameter = {.name = string_at(reader, id_at(reader, 1)->name)};
    const uint32_t opcode = opcode_of(reader, type);
    const uint32_t storage = word_of(reader, type->at, 1);
    if (opcode == OP_TYPE_IMAGE) {
        parameter.kind = SPIRV_IMAGE;
        parameter.image = read_image(reader, type->at);
    } else if (opcode == OP_TYPE_SAMPLER) {
        parameter.kind = SPIRV_SAMPLER;
    } else if (opcode != OP_TYPE_POINTER) {
        read_element(reader, type, &parameter);
    } else {
        /* A struct by value is a pointer to the function's own copy. */
        parameter.kind = storage == STORAGE_FUNCTION    ? SPIRV_VALUE
                         : storage == STORAGE_WORKGROUP ? SPIRV_LOCAL
                         : storage == STORAGE_CONSTANT  ? SPIRV_CONSTANT
                                                        : SPIRV_GLOBAL;
        read_element(reader, id_of(reader, word_of(reader, type->at, 2)), &parameter);
    }
    if (parameter.kind == SPIRV_VALUE && (parameter.size == 0 || parameter.size > SPIRV_MAX_BYTES))
        refuse(reader, PGPU_UNSUPPORTED,
               "a kernel has a parameter that no argument can be, such as a pipe");
    return parameter;
}

static void add_parameter(struct reader *reader, struct spirv_kernel *kernel)
{
    /* Each parameter gets a copy of its id's name, which may be long. */
    struct id *id = id_at(reader, 1);
    const bool is_repeated = id->at > 0;
    id->at = reader->at;
    if (is_repeated)
        refuse(reader, PGPU_FILE_ERROR, "a parameter's id is defined twice");
    else if (kernel->parameter_count == SPIRV_MAX_PARAMETERS)
        refuse(reader, PGPU_UNSUPPORTED, "a kernel has more than 1024 parameters");
    else if (GROW(kernel->parameters, kernel->parameter_count))
        kernel->parameters[kernel->parameter_count++] = read_parameter(reader);
    else
        refuse(reader, PGPU_OUT_OF_MEMORY, "");
}

static void add_kernel(struct reader *reader)
{
    struct spirv_module *module = reader->module;
    if (operand(reader, 0) != MODEL_KERNEL) {
        refuse(reader, PGPU_UNSUPPORTED, "it has a shader, as for Vulkan, and not a kernel");
    } else if (reader->kernels_defined == 0 && GROW(module->kernels, module->kernel_count)) {
        module->kernels[module->kernel_count++] =
            (struct spirv_kernel){.name = string_at(reader, find_string(reader, 2))};
        id_at(reader, 1)->kernel = (uint32_t)module->kernel_count;
    } else {
        refuse(reader, reader->kernels_defined ? PGPU_FILE_ERROR : PGPU_OUT_OF_MEMORY,
               "an entry point follows a function");
    }
}

static struct spirv_kernel *kernel_at(struct reader *reader, uint32_t index)
{
    const uint32_t number = id_at(reader, index)->kernel;
    return number > 0 ? &reader->module->kernels[number - 1] : NULL;
}

static void read_mode(struct reader *reader)
{
    struct spirv_kernel *kernel = kernel_at(reader, 0);
    for (uint32_t axis = 0; kernel && operand(reader, 1) == MODE_LOCAL_SIZE && axis < 3; axis++)
        kernel->required_block[axis] = operand(reader, 2 + axis);
}

static void read_decoration(struct reader *reader)
{
    struct id *id = id_at(reader, 0);
    id->is_packed |= operand(reader, 1) == DECORATION_PACKED;
    if (operand(reader, 1) == DECORATION_LINKAGE && operand(reader, reader->length - 2) == 0) {
        id->is_exported = true;
        id->name = find_string(reader, 2);
    }
}

static void add_variable(struct reader *reader)
{
    struct spirv_module *module = reader->module;
    const struct id *variable = id_at(reader, 1);
    if (!variable->is_exported || operand(reader, 2) != STORAGE_GLOBAL)
        return;
    const struct id *type = id_of(reader, word_of(reader, id_at(reader, 0)->at, 2));
    if (GROW(module->variables, module->variable_count))
        module->variables[module->variable_count++] =
            (struct spirv_variable){string_at(reader, variable->name), type->size};
    else
        refuse(reader, PGPU_OUT_OF_MEMORY, "");
}

static void read_type(struct reader *reader, enum opcode opcode)
{
    if (opcode == OP_TYPE_INT || opcode == OP_TYPE_FLOAT)
        define(reader, id_at(reader, 0), operand(reader, 1) / 8, operand(reader, 1) / 8);
    else if (opcode == OP_TYPE_BOOL)
        define(reader, id_at(reader, 0), 1, 1);
    else if (opcode == OP_TYPE_VECTOR || opcode == OP_TYPE_ARRAY)
        define_row(reader, opcode == OP_TYPE_VECTOR);
    else if (opcode == OP_TYPE_STRUCT)
        define_struct(reader);
    else if (opcode == OP_TYPE_POINTER || opcode == OP_TYPE_FORWARD_POINTER)
        define(reader, id_at(reader, 0), sizeof(uint64_t), sizeof(uint64_t));
    else if (opcode == OP_TYPE_IMAGE || opcode == OP_TYPE_SAMPLER)
        define(reader, id_at(reader, 0), 0, 1);
}

static void read_instruction(struct reader *reader, enum opcode opcode)
{
    switch (opcode) {
    case OP_CAPABILITY:
        reader->module->needs_f64 |= operand(reader, 0) == CAPABILITY_FLOAT_64;
        break;
    case OP_MEMORY_MODEL:
        reader->has_memory_model = true;
        if (operand(reader, 0) != PHYSICAL_64)
            refuse(reader, PGPU_UNSUPPORTED,
                   "it is for Vulkan or for a 32-bit device, and not for spirv64");
        break;
    case OP_ENTRY_POINT:
        add_kernel(reader);
        break;
    case OP_EXECUTION_MODE:
        read_mode(reader);
        break;
    case OP_NAME:
        id_at(reader, 0)->name = find_string(reader, 1);
        break;
    case OP_DECORATE:
        read_decoration(reader);
        break;
    case OP_CONSTANT:
        id_at(reader, 1)->size = operand(reader, 2) | (uint64_t)word_of(reader, reader->at, 3)
                                                          << 32;
        break;
    case OP_VARIABLE:
        add_variable(reader);
        break;
    case OP_FUNCTION:
        reader->is_in_function = true;
        reader->kernel = kernel_at(reader, 1);
        reader->kernels_defined += reader->kernel != NULL;
        id_at(reader, 1)->kernel = 0;
        break;
    case OP_FUNCTION_PARAMETER:
        if (reader->kernel)
            add_parameter(reader, reader->kernel);
        break;
    case OP_FUNCTION_END:
        reader->is_in_function = false;
        reader->kernel = NULL;
        break;
    default:
        read_type(reader, opcode);
    }
}

static void read_instructions(struct reader *reader, uint32_t count)
{
    for (reader->at = HEADER_WORDS; reader->at < count && reader->status == PGPU_OK;
         reader->at += reader->length) {
        reader->length = reader->words[reader->at] >> 16;
        if (reader->length == 0 || reader->length > count - reader->at)
            refuse(reader, PGPU_FILE_ERROR, "an instruction goes past its end");
        else
            read_instruction(reader, (enum opcode)(reader->words[reader->at] & 0xFFFF));
    }
    if (reader->is_in_function || !reader->has_memory_model ||
        reader->kernels_defined != reader->module->kernel_count)
        refuse(reader, PGPU_FILE_ERROR, "it has been cut short");
}

bool spirv_is_module(const void *code, size_t size)
{
    return size >= strlen(SPIRV_MAGIC) && memcmp(code, SPIRV_MAGIC, strlen(SPIRV_MAGIC)) == 0;
}

pgpu_status spirv_read(const void *code, size_t size, struct spirv_module *module,
                       const char **problem)
{
    struct reader reader = {.words = code, .module = module};
    *module = (struct spirv_module){0};
    if (!spirv_is_module(code, size))
        refuse(&reader, PGPU_FILE_ERROR, "it does not start as SPIR-V does");
    else if (size > SPIRV_MAX_BYTES)
        refuse(&reader, PGPU_UNSUPPORTED, "it has more than 256 MiB");
    else if (size % sizeof(uint32_t) != 0 || size < HEADER_WORDS * sizeof(uint32_t))
        refuse(&reader, PGPU_FILE_ERROR, "it has been cut short");
    else if (reader.words[3] == 0 || reader.words[3] > MAX_IDS)
        refuse(&reader, PGPU_FILE_ERROR, "its bound on ids is 0, or is over the limit of 4194304");
    else if (!(reader.ids = calloc(reader.id_count = reader.words[3], sizeof *reader.ids)))
        refuse(&reader, PGPU_OUT_OF_MEMORY, "");
    if (reader.status == PGPU_OK) {
        module->major = reader.words[1] >> 16 & 0xFF;
        module->minor = reader.words[1] >> 8 & 0xFF;
        read_instructions(&reader, (uint32_t)(size / sizeof(uint32_t)));
    }
    free(reader.ids);
    *problem = reader.problem;
    return reader.status;
}

void spirv_turn_on(void *code, size_t size)
{
    uint32_t *words = code;
    for (size_t at = HEADER_WORDS; at < size / sizeof *words; at += words[at] >> 16)
        if ((words[at] & 0xFFFF) == OP_SPEC_CONSTANT_FALSE)
            words[at] = (words[at] & ~0xFFFFU) | OP_SPEC_CONSTANT_TRUE;
}

void spirv_free(struct spirv_module *module)
{
    for (size_t i = 0; i < module->kernel_count; i++)
        free(module->kernels[i].parameters);
    free(module->kernels);
    free(module->variables);
    *module = (struct spirv_module){0};
}
