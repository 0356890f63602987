/* The mock nvJitLink. A mock image holds source, so linking images joins their sources. */
#include <stdlib.h>
#include <string.h>

#include "base/wire.h"
#include "mock/cuhip/cuhip.h"
#include "mock/objects.h"

int cuhip_use_linker(pgpu_mock *mock, rtc_linker linker, struct object **object)
{
    *object = object_use(mock, OBJECT_LINKER, (uintptr_t)linker);
    return *object ? 0 : LINK_INVALID_INPUT;
}

bool cuhip_take_bitcode(int count, const char *const *options, int *index, struct text *inputs)
{
    /* The options are -Xclang, LINK_BITCODE_OPTION, -Xclang and the path. */
    if (*index + 3 >= count || strcmp(options[*index + 1], LINK_BITCODE_OPTION) != 0)
        return false;
    struct text file = {0};
    *index += 3;
    inputs->failed |= os_file_read(options[*index], SIZE_MAX / 2, &file) != 0;
    wire_put_bytes(inputs, text_string(&file), file.size);
    text_free(&file);
    return true;
}

int mock_nvJitLinkCreate(void *self, rtc_linker *linker, uint32_t count, const char **options)
{
    DEMAND_POINTER(linker, LINK_INVALID_INPUT);
    bool has_target = false;
    for (uint32_t i = 0; i < count; i++)
        has_target |= string_starts_with(options[i], "-arch=");
    if (!has_target)
        return mock_misuse(self, LINK_MISSING_TARGET, "no option names the architecture");
    const struct object *object = object_create(self, OBJECT_LINKER, 0, 0);
    if (object)
        *linker = handle_of(object);
    return object ? 0 : LINK_INTERNAL_ERROR;
}

int mock_nvJitLinkAddData(void *self, rtc_linker linker, int kind, const void *image, size_t size,
                          const char *name)
{
    DEMAND_POINTER(image, LINK_INVALID_INPUT);
    struct object *object;
    (void)name;
    DEMAND(cuhip_use_linker(self, linker, &object));
    /* A library gives nothing that a mock kernel needs. */
    const char *const magic = "!<arch>\n";
    if (kind == LINK_INPUT_LIBRARY)
        return size >= strlen(magic) && memcmp(image, magic, strlen(magic)) == 0
                   ? 0
                   : LINK_INCORRECT_INPUT_TYPE;
    if (kind != LINK_INPUT_CUBIN)
        return mock_misuse(self, LINK_INVALID_INPUT, "the mock links only its compiler's cubins");
    wire_put_bytes(&object->text, image, size);
    return object->text.failed ? LINK_INTERNAL_ERROR : 0;
}

int mock_nvJitLinkComplete(void *self, rtc_linker linker)
{
    struct object *object;
    DEMAND(cuhip_use_linker(self, linker, &object));
    const char *inputs = text_string(&object->text);
    text_free(&object->code);
    for (struct wire_reader reader = {inputs, inputs + object->text.size, false};
         reader.at < reader.end;) {
        const char *image = wire_take_bytes(&reader, NULL);
        if (!string_starts_with(image, MOCK_IMAGE))
            return mock_misuse(self, LINK_INVALID_INPUT, "an input is not its compiler's output");
        text_append_string(&object->code,
                           object->code.size > 0 ? image + strcspn(image, "\n") : image);
    }
    return object->code.size > 0 && !object->code.failed ? 0 : LINK_INTERNAL_ERROR;
}

/* Stores the size, the contents or both of the code or the log. */
static int get_output(pgpu_mock *mock, rtc_linker linker, bool is_log, size_t *size, void *contents)
{
    struct object *object;
    DEMAND(cuhip_use_linker(mock, linker, &object));
    const struct text *whole = is_log ? &object->log : &object->code;
    if (!is_log && whole->size == 0)
        return mock_misuse(mock, LINK_INTERNAL_ERROR, "nothing has been linked");
    if (size)
        *size = whole->size + 1;
    if (contents)
        memcpy(contents, text_string(whole), whole->size + 1);
    return size || contents ? 0 : mock_misuse(mock, LINK_INVALID_INPUT, "the output is NULL");
}

int mock_nvJitLinkGetErrorLogSize(void *self, rtc_linker linker, size_t *size)
{
    return get_output(self, linker, true, size, NULL);
}

int mock_nvJitLinkGetErrorLog(void *self, rtc_linker linker, char *contents)
{
    return get_output(self, linker, true, NULL, contents);
}

int mock_nvJitLinkGetLinkedCubinSize(void *self, rtc_linker linker, size_t *size)
{
    return get_output(self, linker, false, size, NULL);
}

int mock_nvJitLinkGetLinkedCubin(void *self, rtc_linker linker, void *contents)
{
    return get_output(self, linker, false, NULL, contents);
}

int mock_nvJitLinkDestroy(void *self, rtc_linker *linker)
{
    DEMAND_POINTER(linker, LINK_INVALID_INPUT);
    struct object *object;
    DEMAND(cuhip_use_linker(self, *linker, &object));
    object_destroy(self, object);
    *linker = NULL;
    return 0;
}
