/* Searching folders for the headers that a source includes, and freezing their texts. */
#include "base/includes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/directives.h"
#include "base/os.h"

/* One name to look for. */
struct search {
    const char *name;
    const char *beside; /* the folder to try first; or NULL */
    size_t after;       /* for include_next: the file that the search must pass; or NO_FILE */
    bool is_guess;
    const struct strings *folders;
    bool is_quoted;
};

static void note_out_of_memory(struct includes *found, bool failed)
{
    found->error = !found->error && failed ? ENOMEM : found->error;
}

/* Makes room for one more item. The capacity doubles each time the count is a power of two. */
static void *grow(struct includes *found, void *items, size_t count, size_t item_size)
{
    void *grown = count & (count - 1) ? items : realloc(items, (2 * count + 1) * item_size);
    note_out_of_memory(found, !grown);
    return grown ? grown : items;
}

static void free_file(struct included_file *file)
{
    text_free(&file->shown);
    text_free(&file->path);
    text_free(&file->text);
    text_free(&file->alias);
    text_free(&file->frozen);
}

/* Resolves symbolic links in a file's folder, but not the file itself, since a linked file's
 * includes are looked for beside the link. */
static bool resolve_folder(struct includes *found, struct included_file *file)
{
    struct text folder = {0};
    os_path_folder(file->shown.data, &folder);
    const bool resolved = !folder.failed && os_path_resolve(folder.data, &file->path);
    text_append(&file->path, "/%s", os_path_name(file->shown.data));
    note_out_of_memory(found, folder.failed || file->path.failed);
    text_free(&folder);
    return resolved && !found->error;
}

/* An include under a false condition may name any file, such as a program called `vector`. So a
 * file that is not text becomes an #error, which matters only if the compiler reaches it. */
static bool read_file(struct includes *found, struct included_file *file, bool is_guess)
{
    int error = os_file_read(file->path.data, LARGEST_HEADER, &file->text);
    error = error ? error : encoding_make_plain(&file->text, &file->form);
    const bool is_text = strlen(text_string(&file->text)) == file->text.size;
    note_out_of_memory(found, error == ENOMEM);
    if (found->error || error == EISDIR || (is_guess && (error || !is_text)))
        return false;
    found->incomplete |= error || !is_text;
    if (error == EFBIG && !found->every) {
        found->error = EFBIG;
        text_append_string(&found->culprit, file->shown.data);
    } else if (error || !is_text) {
        text_free(&file->text);
        text_append(&file->text, "#error this header cannot be read: %s\n",
                    error ? strerror(error)
                          : "it has a zero byte, so it is not text, or is UTF-32, or is UTF-16 "
                            "with no byte-order mark");
        file->form = SOURCE_FOREIGN;
    }
    return !found->error;
}

/* Finds a `#pragma once` file that was already added by another path. The pragma covers a file
 * under all its paths, so they must share one alias. */
static size_t find_same_file(struct includes *found, const struct included_file *file)
{
    struct text real = {0};
    size_t index = NO_FILE;
    if (!found->every && strstr(text_string(&file->text), "pragma once") &&
        os_path_resolve(file->path.data, &real) && !real.failed &&
        !map_find(&found->by_path, real.data, &index))
        map_add(&found->by_path, real.data, found->file_count);
    note_out_of_memory(found, real.failed);
    text_free(&real);
    return index;
}

static size_t add_file(struct includes *found, struct included_file *file, bool is_guess)
{
    size_t index = NO_FILE;
    struct os_file_facts facts;
    if (os_file_inspect(file->shown.data, &facts) != 0)
        return NO_FILE;
    /* Reading a pipe would take its contents from the compiler. */
    found->incomplete |= facts.is_pipe;
    if (facts.is_pipe || !resolve_folder(found, file) ||
        map_find(&found->by_path, file->path.data, &index) || !read_file(found, file, is_guess) ||
        (index = find_same_file(found, file)) != NO_FILE)
        return index;
    text_append(&file->alias, ALIAS_FOLDER "%zu%s", found->first_alias + found->file_count,
                strrchr(file->path.data, '/'));
    /* On Windows, NVRTC finds no header whose name is not ASCII. */
    for (size_t i = 0; i < file->alias.size; i++)
        if ((unsigned char)file->alias.data[i] >= 128)
            file->alias.data[i] = '_';
    map_add(&found->by_path, file->path.data, found->file_count);
    found->files = grow(found, found->files, found->file_count, sizeof *file);
    note_out_of_memory(found, file->alias.failed || file->text.failed || found->by_path.failed);
    if (found->error)
        return NO_FILE;
    found->files[found->file_count] = *file;
    *file = (struct included_file){0};
    return found->file_count++;
}

static void add_name(struct includes *found, const struct search *search, size_t file,
                     bool is_beside)
{
    found->names = grow(found, found->names, found->name_count, sizeof *found->names);
    char *copy = found->error ? NULL : string_copy(search->name);
    note_out_of_memory(found, !copy);
    if (copy)
        found->names[found->name_count++] =
            (struct included_name){copy, file, is_beside, search->is_quoted};
}

static size_t try_folder(struct includes *found, const char *folder, const struct search *search)
{
    struct included_file file = {0};
    struct text key = {0};
    size_t index = NO_FILE;
    const bool is_beside = folder == search->beside;
    if (!os_path_is_absolute(search->name))
        text_append(&file.shown, "%s/", folder);
    text_append_string(&file.shown, search->name);
    text_append(&key, "%s%s%s\n%s",
                is_beside           ? "b"
                : search->is_quoted ? "q"
                                    : "-",
                search->is_guess ? "g" : "-", folder, search->name);
    note_out_of_memory(found, file.shown.failed || key.failed);
    if (!found->error && !map_find(&found->searches, key.data, &index)) {
        index = add_file(found, &file, search->is_guess);
        map_add(&found->searches, key.data, index);
        if (index != NO_FILE && !search->is_guess)
            add_name(found, search, index, is_beside);
    }
    free_file(&file);
    text_free(&key);
    return found->error ? NO_FILE : index;
}

static size_t find_file(struct includes *found, const struct search *search)
{
    if (map_find(&found->in_memory, search->name, NULL) && search->after == NO_FILE) {
        struct text shadowed = {0};
        if (search->beside)
            text_append(&shadowed, "%s/%s", search->beside, search->name);
        found->shadowed |= shadowed.size > 0 && os_path_exists(shadowed.data);
        note_out_of_memory(found, shadowed.failed);
        text_free(&shadowed);
        return NO_FILE;
    }
    size_t index = search->beside ? try_folder(found, search->beside, search) : NO_FILE;
    bool passed = search->after == NO_FILE;
    for (size_t i = 0; i < search->folders->count && (index == NO_FILE || found->every); i++) {
        const size_t here = try_folder(found, search->folders->items[i], search);
        index = passed && here != search->after ? here : index;
        passed |= here == search->after;
    }
    return index;
}

static void note_missing(struct includes *found, const char *name)
{
    if (map_find(&found->in_memory, name, NULL) || map_find(&found->missing, name, NULL))
        return;
    found->any_missing = true;
    map_add(&found->missing, name, 0);
    note_out_of_memory(found, found->missing.failed);
}

/* Adds the files that `text` includes directly. `from` is the text's file, or NO_FILE. `frozen` may
 * be NULL. */
static void scan(struct includes *found, const char *text, size_t from,
                 const struct strings *folders, struct text *frozen)
{
    struct text beside = {0};
    struct text name = {0};
    struct mention mention;
    const char *copied = text;
    if (from != NO_FILE)
        os_path_folder(found->files[from].shown.data, &beside);
    for (const char *rest = text;
         !found->error && directives_next_mention(text, &rest, &mention);) {
        if (mention.word < copied || (!mention.is_directive && !found->every))
            continue;
        name.size = 0;
        text_append_bytes(&name, mention.name, mention.length);
        note_out_of_memory(found, name.failed || beside.failed);
        const struct search search = {
            .name = text_string(&name),
            .beside = mention.is_quoted && (!mention.is_next || found->every) ? beside.data : NULL,
            .after = mention.is_next ? from : NO_FILE,
            .folders = folders,
            .is_quoted = mention.is_quoted};
        const size_t index = find_file(found, &search);
        if (index == NO_FILE && !found->every)
            note_missing(found, search.name);
        if (index == NO_FILE || !frozen)
            continue;
        text_append_bytes(frozen, copied, (size_t)(mention.word - copied));
        text_append(frozen, "include%.*s<%s>", (int)(mention.name - 1 - rest), rest,
                    found->files[index].alias.data);
        copied = mention.name + mention.length + 1;
    }
    if (frozen)
        text_append_string(frozen, copied);
    note_out_of_memory(found, (frozen && frozen->failed) || found->searches.failed);
    text_free(&beside);
    text_free(&name);
}

static bool scan_new_files(struct includes *found, const struct strings *folders)
{
    for (; found->scanned < found->file_count && !found->error; found->scanned++) {
        const struct included_file *file = &found->files[found->scanned];
        struct text frozen = {0};
        if (!found->every) {
            text_append(&frozen, "#line 1 ");
            text_append_quoted(&frozen, file->shown.data, "");
            text_append(&frozen, "\n");
        }
        scan(found, text_string(&file->text), found->scanned, folders,
             found->every ? NULL : &frozen);
        found->files[found->scanned].frozen = frozen;
    }
    return !found->error;
}

bool includes_gather(struct includes *found, const char *text, const struct strings *folders,
                     struct text *frozen)
{
    scan(found, text, NO_FILE, folders, frozen);
    return scan_new_files(found, folders);
}

size_t includes_guess(struct includes *found, size_t from, const char *name,
                      const struct strings *folders)
{
    struct text beside = {0};
    if (from != NO_FILE)
        os_path_folder(found->files[from].shown.data, &beside);
    note_out_of_memory(found, beside.failed);
    const size_t index =
        find_file(found, &(struct search){name, beside.data, NO_FILE, true, folders, true});
    text_free(&beside);
    return scan_new_files(found, folders) ? index : NO_FILE;
}

void includes_free(struct includes *found)
{
    for (size_t i = 0; i < found->file_count; i++)
        free_file(&found->files[i]);
    for (size_t i = 0; i < found->name_count; i++)
        free(found->names[i].name);
    free(found->files);
    free(found->names);
    text_free(&found->culprit);
    map_free(&found->in_memory);
    map_free(&found->missing);
    map_free(&found->by_path);
    map_free(&found->searches);
    *found = (struct includes){0};
}
