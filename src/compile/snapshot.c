/* Reading a compile's sources and headers into a snapshot, and freezing it. */
#include "compile/snapshot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/directives.h"
#include "base/os.h"

enum {
    LARGEST_SOURCE = 256 << 20
};

static bool read_source(const pgpu_source *source, struct text *text, struct text *problem)
{
    const char *name = source->path ? source->path : "the source";
    if (source->text)
        text_append_string(text, source->text);
    int error = source->text ? 0 : os_file_read(source->path, LARGEST_SOURCE, text);
    error = error ? error : encoding_make_plain(text, &(enum source_form){SOURCE_PLAIN});
    const size_t length = strlen(text_string(text));
    if (error == EFBIG)
        text_append(problem, "%s is larger than the limit of %d bytes for a source", name,
                    LARGEST_SOURCE);
    else if (error && error != ENOMEM)
        text_append(problem, "cannot read %s: %s", name, strerror(error));
    else if (!error && length < text->size)
        text_append(problem,
                    "%s has a zero byte at offset %zu: it is not text, or is UTF-32, or is UTF-16 "
                    "with no byte-order mark",
                    name, length);
    return !error && length == text->size;
}

static void add_folder_of(const char *path, struct strings *folders)
{
    struct text folder = {0};
    os_path_folder(path, &folder);
    if (!strings_contain(folders, text_string(&folder)))
        strings_add(folders, "%s", text_string(&folder));
    folders->failed |= folder.failed;
    text_free(&folder);
}

/* Lists the folders of `count` sources from `first`, and then the include folders. A source in
 * memory has a folder only if its path names one. */
static void list_folders(const pgpu_compile_options *options, size_t first, size_t count,
                         struct strings *folders)
{
    for (size_t i = first; i < first + count; i++) {
        const pgpu_source *source = source_at(options, i);
        if (!source->text || (source->path && os_path_name(source->path) != source->path))
            add_folder_of(source->path, folders);
    }
    for (const char *const *folder = options->include_folders; folder && *folder; folder++)
        if (!strings_contain(folders, *folder))
            strings_add(folders, "%s", *folder);
}

/* Adds the folders that compiler options name, which are searched after the others. Returns false
 * if an option may make the compiler read anything else. */
static bool list_option_folders(const char *const *option, struct strings *folders)
{
    bool only_folders = true;
    for (; option && *option; option++) {
        const char *folder = NULL;
        for (const char *const *flag = PGPU_LIST("-I", "--include-path="); *flag; flag++)
            folder = string_starts_with(*option, *flag) ? *option + strlen(*flag) : folder;
        if (folder && !*folder && option[1])
            folder = *++option;
        if (folder && *(folder += strspn(folder, " ")) && !strstr(folder, " -"))
            strings_add(folders, "%s", folder);
        else
            only_folders &= !directives_option_reads_files(*option);
    }
    return only_folders;
}

static bool read_texts(const pgpu_compile_options *options, struct snapshot *snapshot)
{
    for (size_t i = 0; i < options->header_count; i++)
        map_add(&snapshot->includes.in_memory, options->headers[i].name, i);
    for (size_t i = 0; i < snapshot->text_count; i++) {
        struct snapshot_text *text = &snapshot->texts[i];
        const bool is_source = i < snapshot->source_count;
        const pgpu_header *header =
            is_source ? NULL : &options->headers[i - snapshot->source_count];
        const pgpu_source source =
            is_source ? *source_at(options, i) : (pgpu_source){header->name, header->text, 0, 0};
        list_folders(options, is_source ? i : 0, is_source ? 1 : snapshot->source_count,
                     &text->folders);
        snapshot->options_read_files = !list_option_folders(options->options, &text->folders);
        if (text->folders.failed || snapshot->includes.in_memory.failed ||
            !read_source(&source, &text->plain, &snapshot->problem) ||
            !includes_gather(&snapshot->includes, text_string(&text->plain), &text->folders,
                             &text->frozen))
            return false;
    }
    return true;
}

/* Adds a header in memory called `name` that includes the file's alias. If the name could mean two
 * files, the header becomes an #error. */
static void add_guess(struct snapshot *snapshot, const char *name, size_t file)
{
    struct text text = {0};
    size_t i = 0;
    while (i < snapshot->guesses.count && strcmp(snapshot->guessed.items[i], name) != 0)
        i++;
    text_append(&text, "#include <%s>\n", snapshot->includes.files[file].alias.data);
    if (i == snapshot->guesses.count) {
        strings_add(&snapshot->guessed, "%s", name);
        if (!snapshot->guessed.failed)
            strings_add(&snapshot->guesses, "%s", text_string(&text));
    } else if (strcmp(snapshot->guesses.items[i], text_string(&text)) != 0) {
        free(snapshot->guesses.items[i]);
        snapshot->guesses.items[i] =
            string_copy("#error this name could mean two files, and is included by a macro\n");
        snapshot->guesses.failed |= !snapshot->guesses.items[i];
    }
    snapshot->guesses.failed |= text.failed || snapshot->guessed.failed;
    text_free(&text);
}

static void guess_from(struct snapshot *snapshot, size_t index, const struct strings *names)
{
    const bool is_file = index >= snapshot->text_count;
    const size_t from = is_file ? index - snapshot->text_count : NO_FILE;
    snapshot->has_macro_includes = true;
    if (is_file)
        add_folder_of(snapshot->includes.files[from].shown.data, &snapshot->folders);
    for (size_t i = 0; i < names->count && !snapshot->guesses.failed; i++) {
        const char *name = names->items[i];
        if (os_path_is_absolute(name) || strstr(name, "../"))
            continue;
        const size_t file = includes_guess(&snapshot->includes, from, name,
                                           &snapshot->texts[is_file ? 0 : index].folders);
        if (file != NO_FILE)
            add_guess(snapshot, name, file);
    }
}

/* An include by macro cannot be followed, but its file name nearly always appears whole in some
 * define. So each such name that is a file is added; the compiler seeks any other in the
 * folders. */
static bool guess_macro_includes(const pgpu_compile_options *options, struct snapshot *snapshot)
{
    struct strings names = {0};
    size_t listed = 0;
    for (size_t count = 0; count < snapshot->text_count + snapshot->includes.file_count;) {
        count = snapshot->text_count + snapshot->includes.file_count;
        for (size_t i = 0; i < count; i++) {
            if (directives_name_their_files(snapshot_text_at(snapshot, i)))
                continue;
            for (const char *const *define = options->defines; listed == 0 && define && *define;
                 define++)
                directives_list_file_names(*define, false, &names);
            while (listed < count)
                directives_list_file_names(snapshot_text_at(snapshot, listed++), true, &names);
            guess_from(snapshot, i, &names);
        }
    }
    const bool failed = names.failed || snapshot->guesses.failed || snapshot->includes.error;
    strings_free(&names);
    return !failed;
}

static bool make_options(const pgpu_compile_options *given, struct snapshot *snapshot)
{
    const struct includes *found = &snapshot->includes;
    snapshot->sources = calloc(snapshot->source_count, sizeof *snapshot->sources);
    snapshot->headers =
        calloc(given->header_count + found->file_count + snapshot->guesses.count + 1,
               sizeof *snapshot->headers);
    snapshot->folder_list = calloc(snapshot->folders.count + 1, sizeof *snapshot->folder_list);
    if (!snapshot->sources || !snapshot->headers || !snapshot->folder_list ||
        snapshot->folders.failed)
        return false;
    for (size_t i = 0; i < snapshot->source_count; i++) {
        snapshot->sources[i] = *source_at(given, i);
        snapshot->sources[i].text = snapshot_text_at(snapshot, i);
    }
    for (size_t i = 0; i < given->header_count; i++)
        snapshot->headers[i] = (pgpu_header){
            given->headers[i].name, snapshot_text_at(snapshot, snapshot->source_count + i)};
    for (size_t i = 0; i < snapshot->given_folder_count; i++)
        snapshot->folder_list[i] = snapshot->folders.items[i];
    for (size_t i = 0; i < found->file_count; i++)
        if (found->files[i].form > snapshot->header_form)
            snapshot->header_form = found->files[i].form;

    snapshot->options = *given;
    snapshot->options.source = snapshot->sources[0];
    snapshot->options.alternatives = snapshot->sources + 1;
    snapshot->options.linked = snapshot->sources + 1 + given->alternative_count;
    snapshot->options.headers = snapshot->headers;
    snapshot->options.include_folders = snapshot->folder_list;
    return true;
}

void snapshot_freeze(struct snapshot *snapshot)
{
    const struct includes *found = &snapshot->includes;
    pgpu_header *next = snapshot->headers;
    for (size_t i = 0; i < snapshot->text_count; i++)
        *(i < snapshot->source_count ? &snapshot->sources[i].text : &next++->text) =
            text_string(&snapshot->texts[i].frozen);
    for (size_t i = 0; i < found->file_count; i++)
        *next++ = (pgpu_header){found->files[i].alias.data, found->files[i].frozen.data};
    for (size_t i = 0; i < snapshot->guesses.count; i++)
        *next++ = (pgpu_header){snapshot->guessed.items[i], snapshot->guesses.items[i]};
    for (size_t i = 0; i < snapshot->folders.count; i++)
        snapshot->folder_list[i] = snapshot->folders.items[i];
    snapshot->options.source = snapshot->sources[0];
    snapshot->options.header_count = (size_t)(next - snapshot->headers);
}

bool snapshot_can_be_frozen(const struct snapshot *snapshot)
{
    const bool reads_more = snapshot->has_macro_includes || snapshot->options_read_files;
    for (size_t i = 0; reads_more && i < snapshot->includes.file_count; i++)
        if (strstr(text_string(&snapshot->includes.files[i].text), "pragma once"))
            return false;
    return true;
}

bool snapshot_take(const pgpu_compile_options *options, struct snapshot *snapshot)
{
    /* Options that come from a snapshot have aliases among their headers already. */
    *snapshot = (struct snapshot){.source_count = source_count(options),
                                  .includes.first_alias = options->header_count};
    const size_t text_count = snapshot->source_count + options->header_count;
    snapshot->texts = calloc(text_count, sizeof *snapshot->texts);
    if (!snapshot->texts)
        return false;
    snapshot->text_count = text_count;
    list_folders(options, 0, snapshot->source_count, &snapshot->folders);
    snapshot->given_folder_count = snapshot->folders.count;
    if (read_texts(options, snapshot) && guess_macro_includes(options, snapshot))
        return make_options(options, snapshot);
    if (snapshot->includes.error == EFBIG)
        text_append(&snapshot->problem, "%s is larger than the limit of %d bytes for a header",
                    text_string(&snapshot->includes.culprit), LARGEST_HEADER);
    return false;
}

void snapshot_free(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->text_count; i++) {
        text_free(&snapshot->texts[i].plain);
        text_free(&snapshot->texts[i].frozen);
        strings_free(&snapshot->texts[i].folders);
    }
    free(snapshot->texts);
    free(snapshot->sources);
    free(snapshot->headers);
    free(snapshot->folder_list);
    includes_free(&snapshot->includes);
    text_free(&snapshot->problem);
    strings_free(&snapshot->folders);
    strings_free(&snapshot->guessed);
    strings_free(&snapshot->guesses);
    *snapshot = (struct snapshot){0};
}
