/* Look-ups in an API's lists of symbols and result codes. */
#include "driver/table.h"

#include <string.h>

bool symbol_exists(const struct symbol *symbol)
{
    return strcmp(symbol->exported, "none") != 0;
}

const struct result *api_find_result(const struct api *api, int code)
{
    for (size_t i = 0; i < api->result_count; i++)
        if (api->results[i].code == code && strcmp(api->results[i].name, "none") != 0)
            return &api->results[i];
    return NULL;
}

void api_name_result(const struct api *api, int code, struct text *text)
{
    const struct result *result = api_find_result(api, code);
    if (result)
        text_append(text, "%s", result->name);
    else
        text_append(text, "%d", code);
}
