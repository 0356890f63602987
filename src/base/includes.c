#include "base/includes.h"

#include <errno.h>
#include <string.h>

#include "base/os.h"

enum {
    LARGEST_HEADER = 64 << 20
};

/* Moves `*text` past the next directive, and returns its name; or NULL if there is none. */
static const char *next_name(const char **text, size_t *length)
{
    while (**text) {
        const char *at = *text + strspn(*text, " \t");
        *text += strcspn(*text, "\n");
        *text += **text != '\0';
        if (*at != '#')
            continue;
        at += 1 + strspn(at + 1, " \t");
        if (!string_starts_with(at, "include"))
            continue;
        at += strlen("include") + strspn(at + strlen("include"), " \t");
        if (*at == '"' || *at == '<') {
            *length = strcspn(at + 1, "\">\n");
            return at + 1;
        }
    }
    return NULL;
}

static bool is_known(const struct includes *found, const char *name, const char *path)
{
    for (size_t i = 0; i < found->texts.count; i++)
        if (strcmp(found->names.items[i], name) == 0 && strcmp(found->paths.items[i], path) == 0)
            return true;
    return false;
}

/* Returns whether the search is over. */
static bool try_folder(const char *folder, const char *name, struct includes *found)
{
    struct text given = {0};
    struct text path = {0};
    struct text contents = {0};
    text_append(&given, "%s/%s", *name == '/' ? "" : folder, name);
    bool exists = !given.failed && os_path_resolve(given.data, &path) && !path.failed;
    int error = given.failed || path.failed ? ENOMEM : 0;
    if (exists && !is_known(found, name, path.data)) {
        error = os_file_read(path.data, LARGEST_HEADER, &contents);
        if (!error) {
            strings_add(&found->names, "%s", name);
            strings_add(&found->paths, "%s", path.data);
            strings_add(&found->texts, "%s", text_string(&contents));
        }
    }
    found->texts.failed |= error == ENOMEM || found->names.failed || found->paths.failed;
    text_free(&given);
    text_free(&path);
    text_free(&contents);
    return (exists && !error) || found->texts.failed;
}

/* `path` is that of the text, or NULL. */
static void scan(const char *text, const char *path, const struct strings *folders,
                 struct includes *found)
{
    struct text beside = {0};
    size_t length;
    if (path)
        os_path_folder(path, &beside);
    found->texts.failed |= beside.failed;
    for (const char *start; !found->texts.failed && (start = next_name(&text, &length));) {
        struct text name = {0};
        text_append_bytes(&name, start, length);
        found->texts.failed |= name.failed;
        bool over = name.size == 0 ||
                    (path && start[-1] == '"' && try_folder(beside.data, name.data, found));
        for (size_t i = 0; !over && i < folders->count; i++)
            over = try_folder(folders->items[i], name.data, found);
        text_free(&name);
    }
    text_free(&beside);
}

bool includes_gather(const char *source, const struct strings *folders, struct includes *found)
{
    size_t next = found->texts.count;
    scan(source, NULL, folders, found);
    for (; next < found->texts.count && !found->texts.failed; next++)
        scan(string_skip_mark(found->texts.items[next]), found->paths.items[next], folders, found);
    return !found->texts.failed;
}

void includes_free(struct includes *found)
{
    strings_free(&found->names);
    strings_free(&found->paths);
    strings_free(&found->texts);
}
