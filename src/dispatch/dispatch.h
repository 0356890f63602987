/* What the dispatcher's files share. */
#ifndef DISPATCH_DISPATCH_H
#define DISPATCH_DISPATCH_H

#include "launch/launches.h"

enum {
    MOST_PARAMETERS = PGPU_MAX_DISPATCH_PARAMETERS,
    MOST_ARGUMENTS = 2 * MOST_PARAMETERS /* each may bring a layout */
};

/* Lanes are never 0 here, and a texture's type is PGPU_UNTYPED. */
struct types {
    size_t count;
    pgpu_parameter parameters[MOST_PARAMETERS];
};

/* pgpu_layout, as a kernel has it. All is counted in elements. */
struct layout {
    int64_t dimensions, offset, shape[PGPU_MAX_DIMENSIONS], strides[PGPU_MAX_DIMENSIONS];
};

struct specialisation {
    pgpu_specialisation shown;
    struct types types;
    struct text text;
    os_mutex mutex; /* held while it is compiled, and during a call that uses `launch` */
    atomic_bool compiled;
    pgpu_kernel *kernel;
    atomic_uint_fast64_t checked_version; /* the named_version at which it lacked nothing */
    /* For calls with no host arrays. The list's bindings hold their buffers only during a call. */
    pgpu_argument_list *list;
    pgpu_launch *launch;
};

/* The types of a call, and the specialisation that they have led to. */
struct choice {
    struct choice *next;
    uint64_t hash;
    struct specialisation *specialisation;
    size_t size;
    unsigned char key[];
};

/* A constant or a texture that every specialisation gets. */
struct shared_value {
    struct shared_value *next;
    pgpu_texture *texture; /* or NULL for a constant */
    pgpu_array values;     /* as they were last given, in `bytes` */
    struct text bytes;     /* with the rest of any longer ones that came before */
    bool was_refused;      /* by a new specialisation, so that nothing of it is to be kept */
    char name[];
};

struct pgpu_dispatcher {
    references references;
    pgpu_device *device;
    pgpu_dispatcher
        *parent; /* which owns the one specialisation that this was pinned to; or NULL */
    struct text recipe_bytes;
    struct recipe recipe;
    pgpu_language language;
    struct strings type_names, array_names; /* for each parameter; "" where it has none */
    bool closed;                            /* it has a list of signatures */
    _Atomic(struct choice *) latest;        /* which needs no lock to look at */

    /* Guards `shared`, and the step from which a specialisation counts as compiled. It is taken
     * after a specialisation's mutex, and before the dispatcher's or a program's. */
    os_mutex named_mutex;
    struct shared_value *shared;
    atomic_uint_fast64_t named_version; /* rises when any specialisation gets a new name bound */

    os_mutex mutex;
    struct specialisation **all; /* those that are compiled come first, in that order */
    size_t count, compiled_count;
    struct choice **choices; /* a hash table */
    size_t choice_count, bucket_count;
};

/* signatures.c */

pgpu_status types_of_signature(const pgpu_signature *signature, struct types *types);
pgpu_status types_of_arguments(const pgpu_argument *arguments, size_t count, struct types *types);
bool types_equal(const struct types *a, const struct types *b);
/* Such as "(float64[::1], float32, int64)". */
void types_spell(const struct types *types, struct text *text);

/* conversions.c */

/* The bytes of a value. */
const void *value_bytes(const pgpu_argument *argument);
/* A bit for each type whose range holds the argument's value; 0 if that is no single number. */
uint16_t value_fits(const pgpu_argument *argument);
/* The specialisation of a closed dispatcher that suits the arguments best. */
pgpu_status choose_signature(const pgpu_dispatcher *dispatcher, const struct types *given,
                             const pgpu_argument *arguments, struct specialisation **best);
/* `to` has room for 16 bytes. */
void value_convert(const pgpu_argument *argument, pgpu_type type, void *to);

/* specialise.c */

pgpu_status dispatcher_read_names(pgpu_dispatcher *dispatcher, const char *const *parameters);
/* The specialisation's mutex must be held. */
pgpu_status specialisation_compile(const pgpu_dispatcher *dispatcher, struct specialisation *it);

/* dispatcher.c */

pgpu_status dispatcher_resolve(pgpu_dispatcher *dispatcher, const pgpu_argument *arguments,
                               size_t count, struct specialisation **specialisation);

/* named.c */

/* Gives a new specialisation's program all that is shared. named_mutex must be held. */
pgpu_status named_give_shared(pgpu_dispatcher *dispatcher, pgpu_program *program);
/* Refuses a specialisation that lacks a constant or a texture which another has been given. */
pgpu_status named_check(pgpu_dispatcher *dispatcher, struct specialisation *it);
void named_free_shared(pgpu_dispatcher *dispatcher);

/* The dispatcher that owns the specialisations. */
static inline pgpu_dispatcher *root_of(pgpu_dispatcher *dispatcher)
{
    return dispatcher->parent ? dispatcher->parent : dispatcher;
}

/* strided.c */

/* Gives the layout of an array of either form, and a dense one that covers it: in a buffer from the
 * buffer's start, and on the host from its lowest element. */
pgpu_status array_lay_out(const pgpu_array *array, struct layout *layout, pgpu_array *cover);
/* Copies just the layout's elements between two covers. */
void layout_copy(const struct layout *layout, size_t element_size, void *to, const void *from);

/* Whether two layouts have a byte in common. Each is given with its cover. */
pgpu_status layouts_overlap(const struct layout *layouts[2], const pgpu_array *covers[2],
                            bool *overlap);

#endif
