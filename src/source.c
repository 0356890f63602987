/* The languages of kernel sources. */
#include <string.h>

#include "front.h"

static const struct {
    const char *name;
    const char *extension;
} languages[] = {
    [PGPU_LANGUAGE_DEFAULT] = {"default", ""},
    [PGPU_LANGUAGE_CUDA] = {"CUDA", ".cu"},
    [PGPU_LANGUAGE_HIP] = {"HIP", ".hip"},
    [PGPU_LANGUAGE_OPENCL] = {"OpenCL", ".cl"},
    [PGPU_LANGUAGE_PORTABLE] = {"portable", ".pgpu"},
};

pgpu_language pgpu_language_of_path(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < COUNT(languages); i++)
        if (string_is_word(dot, strlen(dot), languages[i].extension))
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
