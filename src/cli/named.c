/* Parsing and uploading --const NAME=FILE.npy and --texture NAME=FILE.npy[,OPTION]... */
#include <stdlib.h>
#include <string.h>

#include "operand.h"

outcome named_parse(const char *text, bool is_texture, struct named *named)
{
    *named = (struct named){.name = must(strdup(text)), .is_texture = is_texture};
    char *path = strchr(named->name, '=');
    if (!path || path == named->name || !path[1])
        return MISUSE("%s takes NAME=FILE.npy, not '%s'", is_texture ? "--texture" : "--const",
                      text);
    *path++ = '\0';
    named->path = path;
    return is_texture ? texture_parse(path, &named->modes) : DONE;
}

outcome named_copy(const struct named *named, pgpu_device *device, pgpu_program *program)
{
    const struct npy_array *data = &named->data;
    if (!named->is_texture)
        return library(pgpu_program_set_constant(program, named->name, &data->array, NULL));
    pgpu_array texels;
    CHECK(texture_describe(named->path, data, &named->modes, &texels));
    outcome result = texture_place(device, &named->modes, &texels);
    if (result == DONE)
        result = library(
            pgpu_copy_texture_memory(program, named->name, &texels, &named->modes.options, NULL));
    pgpu_buffer_release(texels.buffer);
    return result;
}

void named_free(struct named *named)
{
    free(named->name);
    free(named->data.array.host);
}
