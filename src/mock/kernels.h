/* What a mock knows of kernels: their launches, their definitions, their parameters and their
 * source. */
#ifndef MOCK_KERNELS_H
#define MOCK_KERNELS_H

#include "mock/model.h"

/* launch.c */

/* What the test has said about a function, with defaults for the rest. */
pgpu_mock_kernel function_properties(const pgpu_mock *mock, const struct object *function);
/* The size of a block that holds a pointer to each argument and then, from `*start`, the values. */
size_t arguments_size(const struct kernel_definition *kernel, size_t *start);
size_t argument_room(const struct mock_parameter *parameter);
/* Copies a launch's values into its operation. Returns false if memory runs out. */
bool launch_take_arguments(pgpu_mock *mock, void *const *values, struct operation *operation);
/* Duplicates the argument block of a shallow-copied operation. Returns false if memory runs out. */
bool launch_copy_arguments(struct operation *copy);
void launches_add(pgpu_mock *mock, const struct operation *operation);
void launches_clear(pgpu_mock *mock);

/* definitions.c */

const struct kernel_definition *kernel_definition_find(pgpu_mock *mock, const char *name);
void kernel_definitions_free(struct kernel_definition **list);
/* The size of a module variable: as the test defined it, else as declared in the source, else 64
 * KiB. */
uint64_t variable_size(pgpu_mock *mock, const char *source, const char *name);
void definitions_note_launch(pgpu_mock *mock, const struct operation *launch);
/* Reports definitions that were never used, if some kernel or variable also lacked one: the
 * definition is then probably misspelt, or was made too late. */
void definitions_report_unused(pgpu_mock *mock, struct text *report);
bool compile_log_fails(const struct text *log);
void definitions_free(pgpu_mock *mock);

/* parameters.c */

/* Both append to the kernel's parameters from the first `size` bytes of a parameter list:
 * parameters_parse the declared ones, parameters_parse_uses those that PGPU_USES_... macros expand
 * to. They return false if memory runs out. */
bool parameters_parse(const char *list, size_t size, bool opencl, struct kernel_definition *kernel);
bool parameters_parse_uses(const char *list, size_t size, struct kernel_definition *kernel);
/* Appends an offset for each of the kernel's pointers. Returns false if memory runs out. */
bool parameters_add_offsets(struct kernel_definition *kernel);
/* The size in bytes of the named type, or 0 if the mock does not know the type. */
size_t type_name_size(const char *name, size_t length);

/* source.c */

/* Appends the files that a source includes, and blanks all comments. False if memory runs out. */
bool source_complete(struct text *source, const struct strings *folders);
/* The next place where `word` stands as a whole identifier, or NULL. */
const char *source_find_word(const char *text, const char *word, size_t length);
/* Whether the source has the last identifier of a name such as "a::b<int>". */
bool source_has_name(const char *source, const char *name);
/* What the declaration of a variable says, as far as the mock can tell; the rest is zeros. */
struct declared_variable {
    uint64_t size;
    const char *type; /* the element type; points into the source */
    size_t type_length;
};
struct declared_variable source_find_variable(const char *source, const char *name);
/* Returns the position just past the ')' that matches the '(' at `text`. */
const char *source_skip_brackets(const char *text);

#endif
