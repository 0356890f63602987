/* The languages of kernel sources. */
#include <string.h>

#include "core/core.h"

static const struct {
    const char *name;
    const char *extensions[4];
} languages[] = {
    [PGPU_LANGUAGE_DEFAULT] = {"default", {NULL}},
    [PGPU_LANGUAGE_CUDA] = {"CUDA", {".cu", ".cuh"}},
    [PGPU_LANGUAGE_HIP] = {"HIP", {".hip"}},
    [PGPU_LANGUAGE_OPENCL] = {"OpenCL", {".cl", ".ocl", ".opencl"}},
    [PGPU_LANGUAGE_PORTABLE] = {"portable", {".pgpu"}},
};

pgpu_language pgpu_language_of_path(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < COUNT(languages); i++)
        for (const char *const *extension = languages[i].extensions; *extension; extension++)
            if (string_is_word(dot, strlen(dot), *extension))
                return (pgpu_language)i;
    return PGPU_LANGUAGE_DEFAULT;
}

const char *language_name(pgpu_language language)
{
    return languages[language].name;
}

pgpu_status language_check(pgpu_language language)
{
    if ((size_t)language >= COUNT(languages))
        return FAIL(PGPU_BAD_ARGUMENT, "%d is not a language", (int)language);
    return PGPU_OK;
}

int backend_rank(const struct backend *backend, pgpu_language language)
{
    for (int i = 0; backend->languages[i] != PGPU_LANGUAGE_DEFAULT; i++)
        if (backend->languages[i] == language)
            return i;
    return -1;
}

const struct backend *backend_for_language(const struct backend *backend, pgpu_language language)
{
    while (backend && backend_rank(backend, language) < 0)
        backend = backend->translator;
    return backend;
}

static const char *find_spelling(pgpu_language native, pgpu_language language, pgpu_type type,
                                 uint32_t lanes)
{
    const struct type_facts *facts = type_facts(type);
    if (lanes > 1 && (!facts->cxx_vector_stem || (lanes != 2 && lanes != 4)))
        return NULL;
    if (type == PGPU_F16 && language == PGPU_LANGUAGE_PORTABLE)
        return "pgpu_half";
    if (native == PGPU_LANGUAGE_OPENCL)
        return facts->in_opencl;
    if (type == PGPU_BF16)
        return native == PGPU_LANGUAGE_CUDA ? "__nv_bfloat16" : "__hip_bfloat16";
    return lanes > 1 ? facts->cxx_vector_stem : facts->in_cxx;
}

pgpu_status language_spell_type(const struct backend *backend, pgpu_language language,
                                pgpu_type type, uint32_t lanes, struct text *text)
{
    const char *name =
        find_spelling(backend_for_language(backend, language)->languages[0], language, type, lanes);
    if (!name)
        return FAIL(PGPU_UNSUPPORTED, "its type has no name in %s source", language_name(language));
    text_append_string(text, name);
    if (lanes > 1)
        text_append_number(text, lanes);
    return text->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}
