/* Parsing and uploading --const NAME=FILE.npy and --texture NAME=FILE.npy[,OPTION]... */
#include <stdlib.h>
#include <string.h>

#include "operand.h"

static outcome parse_address(char *modes, pgpu_texture_options *options)
{
    static const char *const names[] = {[PGPU_ADDRESS_BORDER] = "border",
                                        [PGPU_ADDRESS_CLAMP] = "clamp",
                                        [PGPU_ADDRESS_MIRROR] = "mirror",
                                        [PGPU_ADDRESS_WRAP] = "wrap"};
    for (size_t axis = 0; modes; axis++) {
        const char *name = strsep(&modes, ":");
        size_t mode = PGPU_ADDRESS_BORDER;
        while (mode < COUNT(names) && strcmp(name, names[mode]) != 0)
            mode++;
        if (mode == COUNT(names) || axis == COUNT(options->address))
            return MISUSE(
                "--texture: address takes one to three of border, clamp, mirror and wrap, "
                "and '%s' is %s",
                name, mode == COUNT(names) ? "none of them" : "a fourth");
        options->address[axis] = (pgpu_address)mode;
    }
    return DONE;
}

static outcome parse_texture_option(char *option, struct named *named)
{
    if (string_starts_with(option, "address="))
        return parse_address(option + strlen("address="), &named->options);
    if (strcmp(option, "filter=linear") == 0)
        named->options.filter = PGPU_FILTER_LINEAR;
    else if (strcmp(option, "filter=point") == 0)
        named->options.filter = PGPU_FILTER_POINT;
    else if (strcmp(option, "normalized") == 0)
        named->options.flags |= PGPU_TEXTURE_NORMALIZED_COORDINATES;
    else if (strcmp(option, "normalized-values") == 0)
        named->options.flags |= PGPU_TEXTURE_NORMALIZED_VALUES;
    else if (strcmp(option, "channels=2") == 0 || strcmp(option, "channels=4") == 0)
        named->channels = (uint32_t)(option[strlen("channels=")] - '0');
    else
        return MISUSE("--texture: unknown option '%s'; see polygpu --help", option);
    return DONE;
}

outcome named_parse(const char *text, bool is_texture, struct named *named)
{
    *named = (struct named){
        .name = must(strdup(text)), .is_texture = is_texture, .options = PGPU_TEXTURE_OPTIONS()};
    char *path = strchr(named->name, '=');
    if (!path || path == named->name || !path[1])
        return MISUSE("%s takes NAME=FILE.npy, not '%s'", is_texture ? "--texture" : "--const",
                      text);
    *path++ = '\0';
    named->path = path;
    if (!is_texture)
        return DONE;

    /* A path may have commas of its own before its extension. */
    char *extension = strstr(path, ".npy");
    char *options = extension ? extension : path;
    strsep(&options, ",");
    while (options)
        CHECK(parse_texture_option(strsep(&options, ","), named));
    return DONE;
}

outcome named_copy(const struct named *named, pgpu_program *program)
{
    const struct npy_array *data = &named->data;
    if (!named->is_texture)
        return library(pgpu_program_set_constant(program, named->name, &data->array, NULL));

    char shape[128];
    size_t dimensions = data->dimensions;
    if (named->channels > 0 && (dimensions == 0 || data->shape[--dimensions] != named->channels))
        return FAILURE("%s is %s, so its last axis is not %u channels", named->path,
                       npy_describe(data, shape, sizeof shape), named->channels);
    if (dimensions < 1 || dimensions > 3)
        return FAILURE("%s is %s, but a texture has 1 to 3 dimensions", named->path,
                       npy_describe(data, shape, sizeof shape));
    pgpu_array texels = {.host = data->array.host,
                         .type = data->array.type,
                         .lanes = named->channels,
                         .dimensions = (uint32_t)dimensions};
    memcpy(texels.shape, data->shape, dimensions * sizeof *texels.shape);
    return library(pgpu_copy_texture_memory(program, named->name, &texels, &named->options, NULL));
}

void named_free(struct named *named)
{
    free(named->name);
    free(named->data.array.host);
}
