/* The search for a vendor's shared library, and the binding of its functions into a table. */
#include "driver/loader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "driver/trace_file.h"

static const char *const system_folders[] = {
    "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib", NULL};

struct attempt {
    struct library *library;
    const struct library_search *search;
    struct strings folders;
    struct strings relative; /* entries of LD_LIBRARY_PATH that depend on the current folder */
    struct strings seen;
    struct text report;
};

pgpu_status table_require_symbols(const struct table *table)
{
    for (size_t i = 0; i < table->api->symbol_count; i++) {
        const struct symbol *symbol = &table->api->symbols[i];
        if (!table->entries[i] && symbol_exists(symbol) && symbol->need != NEED_OPTIONAL &&
            symbol->need != NEED_CLIENT)
            return FAIL(PGPU_NO_DRIVER, "the library lacks the symbol %s", symbol->exported);
    }
    return PGPU_OK;
}

static void add_folder(struct strings *folders, const char *folder)
{
    if (!strings_contain(folders, folder))
        strings_add(folders, "%s", folder);
}

static void add_search_path(struct attempt *attempt)
{
    os_library_add_first_folders(&attempt->folders);
    for (const char *rest = os_getenv(OS_CHOOSE("LD_LIBRARY_PATH", "PATH")); rest;) {
        size_t length = strcspn(rest, OS_LIST_SEPARATOR ";");
        if (os_path_is_absolute(rest))
            strings_add(&attempt->folders, "%.*s", (int)length, rest);
        else if (!OS_IS_WINDOWS)
            strings_add(&attempt->relative, "./%.*s", (int)length, rest);
        rest = rest[length] ? rest + length + 1 : NULL;
    }
}

/* Adds the folders that match a shell pattern. The pattern is absolute, or starts with "$NAME/" for
 * the value of an environment variable. As for the system's loader, $ORIGIN is this library's
 * folder. */
static void add_pattern(struct attempt *attempt, const char *pattern)
{
    struct text setting = {0};
    struct strings matches = {0};
    const char *rest =
        pattern + (*pattern == '$' ? strcspn(pattern, "/") : os_path_drive_length(pattern));
    const char *start = pattern + (*pattern == '$');
    text_append_bytes(&setting, start, (size_t)(rest - start));
    const char *root = *pattern == '$' ? os_getenv(text_string(&setting)) : text_string(&setting);
    if (strcmp(text_string(&setting), "ORIGIN") == 0) {
        struct text own = {0};
        os_library_own_path(&own);
        text_free(&setting);
        os_path_folder(text_string(&own), &setting);
        setting.failed |= own.failed;
        root = text_string(&setting);
        text_free(&own);
    }
    if (*pattern == '$' ? root && os_path_is_absolute(root) : !os_path_is_foreign(pattern))
        os_path_match(root, rest + 1, &matches);
    for (size_t i = 0; i < matches.count; i++)
        add_folder(&attempt->folders, matches.items[i]);
    attempt->folders.failed |= matches.failed || setting.failed;
    strings_free(&matches);
    text_free(&setting);
}

static void list_companions(const struct library_search *search, const char *path,
                            struct strings *files)
{
    struct text folder = {0};
    os_path_folder(path, &folder);
    for (const char *const *name = search->name_companions ? search->name_companions(path) : NULL;
         name && *name; name++)
        os_path_match(text_string(&folder), *name, files);
    files->failed |= folder.failed;
    text_free(&folder);
}

static void *open_companion(const struct library_search *search, const char *path)
{
    void *companion = NULL;
    struct strings files = {0};
    list_companions(search, path, &files);
    for (size_t i = 0; i < files.count && !companion; i++) {
        struct text reason = {0};
        companion = os_library_open(files.items[i], &reason);
        text_free(&reason);
    }
    strings_free(&files);
    return companion;
}

static void fill_table(struct library *library, const struct api *api, void *handle,
                       void *companion)
{
    /* A drop-in exports some names only so that other programs load. They count as absent. */
    bool (*refuses)(const char *) =
        (bool (*)(const char *))os_library_function(handle, "pgpu_drop_in_refuses");
    library->table = (struct table){.api = api, .self = library->functions};
    for (size_t i = 0; i < api->symbol_count; i++) {
        const struct symbol *symbol = &api->symbols[i];
        if (!symbol_exists(symbol) || symbol->need == NEED_CLIENT ||
            (refuses && refuses(symbol->exported)))
            continue;
        library->functions[i] = os_library_function(handle, symbol->exported);
        if (!library->functions[i] && companion)
            library->functions[i] = os_library_function(companion, symbol->exported);
        library->table.entries[i] = library->functions[i] ? api->direct[i] : NULL;
    }
}

/* Chooses `handle` as the library if it passes `vet`; otherwise closes it and reports why. */
static void vet_candidate(struct attempt *attempt, void *handle)
{
    struct library *library = attempt->library;
    struct text path = {0};
    os_library_path(handle, &path);
    if (path.failed || strings_contain(&attempt->seen, text_string(&path))) {
        attempt->report.failed |= path.failed;
        goto reject;
    }
    strings_add(&attempt->seen, "%s", text_string(&path));

    void *companion = open_companion(attempt->search, path.data);
    fill_table(library, attempt->search->api, handle, companion);
    library->table.path = path.data;
    if (attempt->search->vet(&library->table) != PGPU_NO_DRIVER) {
        library->chosen = &library->table;
        return;
    }
    text_append(&attempt->report, "\n  %s: %s", text_string(&path), pgpu_last_error()->message);
    if (companion)
        os_library_close(companion);
reject:
    text_free(&path);
    os_library_close(handle);
}

static void try_file(struct attempt *attempt, const char *file)
{
    struct text reason = {0};
    void *handle = os_library_open(file, &reason);
    if (handle)
        vet_candidate(attempt, handle);
    else
        text_append(&attempt->report, "\n  %s", text_string(&reason));
    if (strstr(text_string(&reason), "libstdc++"))
        text_append(&attempt->report, "; put its own folder in LD_LIBRARY_PATH");
    text_free(&reason);
}

static bool try_in_folder(struct attempt *attempt, const char *folder, const char *name, bool open)
{
    struct strings files = {0};
    os_path_match(folder, name, &files);
    const bool exists = files.count > 0;
    for (size_t i = 0; open && i < files.count && !attempt->library->chosen; i++)
        try_file(attempt, files.items[i]);
    strings_free(&files);
    return exists;
}

static void try_name(struct attempt *attempt, const char *name)
{
    /* dlopen's own search comes first, since it also finds a copy that is already loaded. Skip it
     * if a relative entry of LD_LIBRARY_PATH, such as a stray colon, would match a file under the
     * current folder. */
    bool shadowed = false;
    for (size_t i = 0; i < attempt->relative.count; i++)
        shadowed |= try_in_folder(attempt, attempt->relative.items[i], name, false);
    if (shadowed)
        text_append(&attempt->report, "\n  %s under the current folder: ignored", name);
    else if (!strchr(name, '*'))
        try_file(attempt, name);
    for (size_t i = 0; i < attempt->folders.count && !attempt->library->chosen; i++)
        try_in_folder(attempt, attempt->folders.items[i], name, true);
}

static void add_patterns(struct attempt *attempt)
{
    const struct library_search *search = attempt->search;
    /* On Windows an application ships a library beside its own. */
    for (const char *const *folder = OS_IS_WINDOWS ? PGPU_LIST("$ORIGIN/.") : system_folders;
         *folder; folder++)
        add_pattern(attempt, *folder);
    for (const char *const *folder = search->folders; *folder; folder++)
        add_pattern(attempt, *folder);
    attempt->report.failed |= attempt->folders.failed || attempt->relative.failed;
}

static void try_everywhere(struct attempt *attempt)
{
    const struct library_search *search = attempt->search;
    add_search_path(attempt);
    add_patterns(attempt);
    if (attempt->report.failed)
        return;

    /* A library that the program links or preloads comes first, which tools like Oclgrind need. */
    void *provider = os_library_open_provider(search->api->symbols[0].exported);
    if (provider)
        vet_candidate(attempt, provider);
    for (const char *const *name = search->names; *name && !attempt->library->chosen; name++)
        try_name(attempt, *name);
    text_append(&attempt->report, "\n  also looked in ");
    strings_join(&attempt->folders, ", ", &attempt->report);
    text_append(&attempt->report, "\n  %s, or set %s to the file", search->remedy, search->setting);
}

static pgpu_status search_and_load(struct library *library, const struct library_search *search)
{
    struct attempt attempt = {.library = library, .search = search};
    struct saved_error earlier;
    error_save(&earlier);
    const char *file = os_getenv(search->setting);
    if (file) {
        try_file(&attempt, file);
        text_append(&attempt.report, "\n  %s names that file, so no other was tried",
                    search->setting);
    } else {
        try_everywhere(&attempt);
    }

    pgpu_status status = PGPU_OK;
    if (!library->chosen && attempt.report.failed)
        status = FAIL_HOST_MEMORY();
    else if (!library->chosen)
        status = FAIL(PGPU_NO_DRIVER, "cannot load %s:%s", search->title, attempt.report.data);
    strings_free(&attempt.folders);
    strings_free(&attempt.relative);
    strings_free(&attempt.seen);
    text_free(&attempt.report);
    return error_restore_unless(status, &earlier);
}

static void find_in_folders(const struct strings *folders, size_t first, size_t end,
                            const char *name, struct text *path)
{
    for (size_t i = first; i < end && path->size == 0; i++) {
        struct strings files = {0};
        os_path_match(folders->items[i], name, &files);
        if (files.count > 0)
            os_path_resolve(files.items[0], path);
        strings_free(&files);
    }
}

/* Predicts which file try_everywhere would choose, without loading any: the first that exists. */
static void predict_file(const struct library_search *search, struct text *path)
{
    struct attempt attempt = {.search = search};
    add_search_path(&attempt);
    const size_t given = attempt.folders.count;
    add_patterns(&attempt);
    void *provider = os_library_open_provider(search->api->symbols[0].exported);
    if (provider) {
        os_library_path(provider, path);
        os_library_close(provider);
    }
    for (const char *const *name = search->names; *name && path->size == 0; name++) {
        os_library_find(*name, false, path);
        find_in_folders(&attempt.folders, 0, given, *name, path);
        if (path->size == 0)
            os_library_find(*name, true, path);
        find_in_folders(&attempt.folders, given, attempt.folders.count, *name, path);
    }
    strings_free(&attempt.folders);
    strings_free(&attempt.relative);
}

void library_predict(const struct library_search *search, struct text *path)
{
    if (os_getenv(search->setting))
        os_path_resolve(os_getenv(search->setting), path);
    else
        predict_file(search, path);
}

static void add_identity(const char *path, struct text *identity)
{
    struct os_file_facts facts = {0};
    os_file_inspect(path, &facts);
    text_append(identity, "%s %" PRIu64 " %" PRIu64 " %" PRIu64 ".%" PRIu64 "\n", path, facts.size,
                facts.stamp[0], facts.stamp[1], facts.stamp[2]);
}

/* Records the path, size and timestamps of the library and its companions, for cache keys. The
 * drop-in mock is flagged, because what it compiles depends on the test and not on the file. */
static void identify_file(struct library *library, const struct library_search *search,
                          const char *path)
{
    struct strings beside = {0};
    library->is_mock = loader_is_drop_in(path);
    list_companions(search, path, &beside);
    text_free(&library->file);
    text_free(&library->identity);
    text_append(&library->file, "%s", path);
    add_identity(path, &library->identity);
    for (size_t i = 0; i < beside.count; i++)
        add_identity(beside.items[i], &library->identity);
    library->identity.failed |= beside.failed;
    strings_free(&beside);
}

bool loader_is_drop_in(const char *path)
{
    struct text mark = {0};
    os_path_folder(path, &mark);
    text_append(&mark, "/libpolygpu-drop-in" OS_CHOOSE(".so", "-1.dll"));
    const bool found = os_path_exists(text_string(&mark));
    text_free(&mark);
    return found;
}

bool library_identify(struct library *library, const struct library_search *search,
                      struct text *file, struct text *identity)
{
    if (library->generation != 0 && library->generation != os_process_generation())
        return false;
    os_lock(&library->mutex);
    struct text path = {0};
    if (library->file.size == 0)
        library_predict(search, &path);
    if (path.size > 0)
        identify_file(library, search, path.data);
    const bool known = library->file.size > 0 && !library->identity.failed && !library->is_mock;
    text_append(file, "%s", text_string(&library->file));
    text_append(identity, "%s", text_string(&library->identity));
    os_unlock(&library->mutex);
    text_free(&path);
    return known && !file->failed;
}

static pgpu_status load_locked(struct library *library, const struct library_search *search)
{
    struct trace_observer observer;
    TRY(trace_file_open(&observer));
    TRY(search_and_load(library, search));
    identify_file(library, search, library->table.path);
    if (observer.after) {
        tracer_init(&library->tracer, &library->table, observer);
        library->chosen = &library->tracer.table;
    }
    return PGPU_OK;
}

pgpu_status library_load(struct library *library, const struct library_search *search,
                         const struct table **table)
{
    /* Checked before the lock, which a thread that did not survive the fork may hold. */
    unsigned generation = library->generation;
    if (generation != 0 && generation != os_process_generation())
        return FAIL(PGPU_FORKED,
                    "%s was loaded before this process was forked, and cannot be used in the "
                    "child; fork first, or start the child with exec",
                    search->title);
    library->generation = os_process_generation();

    os_lock(&library->mutex);
    pgpu_status status = library->chosen ? PGPU_OK : load_locked(library, search);
    *table = library->chosen;
    library->generation = library->chosen ? os_process_generation() : 0;
    os_unlock(&library->mutex);
    return status;
}
