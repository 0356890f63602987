/* The cache key: a hash of everything that can affect the result of a compile. */
#include <string.h>

#include "base/directives.h"
#include "compile/cache_entries.h"

static void put_hash(struct text *wire, const char *text)
{
    char digits[HASH_DIGITS + 1];
    hash_128_hex(text, strlen(text), digits);
    text_append_bytes(wire, digits, HASH_DIGITS);
}

static bool is_under(const char *path, const struct strings *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        if (string_starts_with(path, folders->items[i]) && path[strlen(folders->items[i])] == '/')
            return true;
    return false;
}

/* Compilers differ in search order, so the key covers every file that an include could mean. The
 * toolkit's headers may include by macro, since such includes stay within the toolkit. */
static bool put_files(const struct compile_request *request, const struct strings *toolkit,
                      struct text *wire)
{
    struct strings folders = {0};
    struct includes found = {.every = true};
    for (size_t i = 0; i < request->folders.count; i++)
        strings_add(&folders, "%s", request->folders.items[i]);
    strings_add(&folders, ".");
    for (const char *const *name = PGPU_LIST("CPATH", "CPLUS_INCLUDE_PATH");
         request->may_have_host_code && *name; name++)
        for (const char *rest = os_getenv(*name); rest && *rest; rest += *rest != '\0') {
            const size_t length = strcspn(rest, OS_LIST_SEPARATOR);
            strings_add(&folders, "%.*s", (int)length, rest);
            rest += length;
        }
    for (size_t i = 0; i < toolkit->count; i++)
        strings_add(&folders, "%s", toolkit->items[i]);

    bool known =
        !folders.failed && includes_gather(&found, text_string(&request->source), &folders, NULL);
    for (size_t i = 0; known && i < request->header_count; i++)
        known = includes_gather(&found, request->headers[i].text, &folders, NULL);
    for (size_t i = 0; known && i < request->supplied.count; i++)
        if (map_find(&request->snapshot.includes.missing, request->supplied.headers[i].name, NULL))
            known = includes_gather(&found, request->supplied.headers[i].text, &folders, NULL);
    for (size_t i = 0; known && i < found.file_count; i++) {
        const struct included_file *file = &found.files[i];
        known = is_under(file->path.data, toolkit) ||
                directives_are_cacheable(text_string(&file->text));
        wire_put_string(wire, file->path.data);
        put_hash(wire, text_string(&file->text));
    }
    for (size_t i = 0; known && i < found.name_count; i++) {
        wire_put_string(wire, found.names[i].name);
        wire_put(wire, found.names[i].file);
    }
    known &= !found.incomplete;
    strings_free(&folders);
    includes_free(&found);
    return known;
}

static bool put_request(const struct compile_request *request, struct text *wire)
{
    bool known = directives_are_cacheable(text_string(&request->source)) &&
                 directives_are_cacheable(text_string(&request->definitions));
    wire_put(wire, request->language);
    wire_put(wire, request->fast_math);
    wire_put(wire, request->with_offsets);
    wire_put_string(wire, request->name);
    put_hash(wire, text_string(&request->source));
    wire_put_list(wire, request->kernels);
    wire_put_list(wire, request->constants);
    wire_put_list(wire, request->options);
    for (const char *const *option = request->options; *option; option++)
        known &= !directives_option_reads_files(*option) && directives_are_cacheable(*option);
    wire_put(wire, request->prelude_count);
    for (size_t i = 0; i < request->prelude_count; i++)
        put_hash(wire, request->preludes[i].text);
    wire_put(wire, request->header_count);
    for (size_t i = 0; i < request->header_count; i++) {
        wire_put_string(wire, request->headers[i].name);
        put_hash(wire, request->headers[i].text);
        known &= directives_are_cacheable(request->headers[i].text);
    }
    wire_put(wire, request->supplied.count);
    for (size_t i = 0; i < request->supplied.count; i++)
        wire_put_string(wire, request->supplied.headers[i].name);
    wire_put(wire, request->folders.count);
    for (size_t i = 0; i < request->folders.count; i++)
        wire_put_string(wire, request->folders.items[i]);
    return known;
}

bool cache_make_key(const struct target *target, const struct compile_request *request,
                    struct cache_key *key)
{
    const struct connection *connection = target->connection;
    const bool includes = request->header_count > 0 || request->unit_count > 0 ||
                          directives_may_include(text_string(&request->source));
    struct text wire = {0};
    struct text identity = {0};
    struct strings toolkit = {0};
    error_mute();
    bool known =
        connection->backend->vtable->identify(target, &identity, includes ? &toolkit : NULL);
    error_unmute();
    wire_put_string(&wire, POLYGPU_VERSION);
    wire_put(&wire, supplied_hash());
    wire_put_string(&wire, connection->backend->name);
    wire_put_string(&wire, target->architecture);
    wire_put_string(&wire, text_string(&identity));
    wire_put(&wire, connection->driver != NULL);
    wire_put_string(&wire, connection->substitute_compiler ? connection->substitute_compiler : "");
    /* Where the compiler is part of the driver, code from the mock's drop-in library must never be
     * served to a real driver. */
    known &= connection->backend->vtable->describe_compiler || !connection_has_drop_in(connection);
    known =
        known && put_request(request, &wire) && (!includes || put_files(request, &toolkit, &wire));
    for (size_t i = 0; known && i < request->unit_count; i++)
        known = put_request(&request->units[i], &wire) &&
                put_files(&request->units[i], &toolkit, &wire);
    known = known && !wire.failed && !identity.failed && !toolkit.failed;
    if (known)
        hash_128_hex(wire.data, wire.size, key->digits);
    text_free(&wire);
    text_free(&identity);
    strings_free(&toolkit);
    return known;
}

bool cache_extend_key(const struct target *target, struct cache_key *key)
{
    const struct connection *connection = target->connection;
    struct text identity = {0};
    text_append_string(&identity, key->digits);
    error_mute();
    const bool known = OPTIONAL_SLOT(connection->backend->vtable, identify_full_compiler, false,
                                     connection, &identity) &&
                       !identity.failed;
    error_unmute();
    if (known)
        hash_128_hex(identity.data, identity.size, key->digits);
    text_free(&identity);
    return known;
}
