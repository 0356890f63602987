/* The table of command-line options, and its parser. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum {
    SEARCHING = COMMAND_BENCH | COMMAND_TUNE,
    LAUNCHING = COMMAND_RUN | SEARCHING,
    COMPILING = COMMAND_COMPILE | LAUNCHING,
    ANY = COMMAND_INFO | COMMAND_CACHE | COMMAND_REPORT | COMPILING
};

enum kind {
    FLAG,
    TEXT,
    LIST,
    WHOLE,
    COUNTED, /* a whole number from 1 */
    ITERATIONS,
    REAL,
    POSITIVE, /* a real number above 0 */
    LANGUAGE,
    ONCE /* text that cannot be given twice */
};

static const struct option {
    const char *name;
    int commands;
    enum kind kind;
    size_t offset;
} table[] = {
    {"--help", ANY, FLAG, offsetof(struct options, help)},
    {"-h", ANY, FLAG, offsetof(struct options, help)},
    {"--json", ANY & ~COMMAND_RUN, FLAG, offsetof(struct options, json)},
    {"--device", COMPILING, TEXT, offsetof(struct options, device)},
    {"-D", COMPILING, LIST, offsetof(struct options, defines)},
    {"-I", COMPILING, LIST, offsetof(struct options, folders)},
    {"--option", COMPILING, LIST, offsetof(struct options, compiler_options)},
    {"--language", COMPILING, LANGUAGE, offsetof(struct options, language)},
    {"--link", COMPILING, LIST, offsetof(struct options, linked)},
    {"--fast-math", COMPILING, FLAG, offsetof(struct options, fast_math)},
    {"--target", COMMAND_COMPILE, LIST, offsetof(struct options, targets)},
    {"-o", COMMAND_COMPILE | COMMAND_REPORT, TEXT, offsetof(struct options, output)},
    {"--code", COMMAND_COMPILE, TEXT, offsetof(struct options, code_output)},
    {"--grid", LAUNCHING, ONCE, offsetof(struct options, grid)},
    {"--size", LAUNCHING, ONCE, offsetof(struct options, size)},
    {"--block", LAUNCHING, ONCE, offsetof(struct options, block)},
    {"--cluster", LAUNCHING, ONCE, offsetof(struct options, cluster)},
    {"--cooperative", LAUNCHING, FLAG, offsetof(struct options, cooperative)},
    {"--shared", LAUNCHING, TEXT, offsetof(struct options, shared)},
    {"--const", COMPILING, LIST, offsetof(struct options, constants)},
    {"--texture", LAUNCHING, LIST, offsetof(struct options, textures)},
    {"--seed", LAUNCHING, WHOLE, offsetof(struct options, seed)},
    {"--rtol", LAUNCHING, REAL, offsetof(struct options, rtol)},
    {"--atol", LAUNCHING, REAL, offsetof(struct options, atol)},
    {"--timeout", LAUNCHING, REAL, offsetof(struct options, timeout)},
    {"--iterations", SEARCHING, ITERATIONS, offsetof(struct options, iterations)},
    {"--warm-up", SEARCHING, REAL, offsetof(struct options, warm_up)},
    {"--noise", SEARCHING, REAL, offsetof(struct options, noise)},
    {"--budget", SEARCHING, REAL, offsetof(struct options, budget)},
    {"--cold", SEARCHING, FLAG, offsetof(struct options, cold)},
    {"--restore", SEARCHING, FLAG, offsetof(struct options, restore)},
    {"--no-restore", SEARCHING, FLAG, offsetof(struct options, no_restore)},
    {"--no-gate", SEARCHING, FLAG, offsetof(struct options, no_gate)},
    {"--sensors", SEARCHING, FLAG, offsetof(struct options, sensors)},
    {"--where", SEARCHING, LIST, offsetof(struct options, conditions)},
    {"--sample", COMMAND_BENCH, COUNTED, offsetof(struct options, sample)},
    {"--jobs", SEARCHING, COUNTED, offsetof(struct options, jobs)},
    {"--compile-timeout", SEARCHING, REAL, offsetof(struct options, compile_timeout)},
    {"--flops", SEARCHING, TEXT, offsetof(struct options, flops)},
    {"--bytes", SEARCHING, TEXT, offsetof(struct options, bytes)},
    {"--problem", LAUNCHING, ONCE, offsetof(struct options, problem)},
    {"--reference", SEARCHING, LIST, offsetof(struct options, reference)},
    {"--results", SEARCHING, ONCE, offsetof(struct options, results)},
    {"--replay", SEARCHING, ONCE, offsetof(struct options, replay)},
    {"--shard", SEARCHING, ONCE, offsetof(struct options, shard)},
    {"--objective", SEARCHING, TEXT, offsetof(struct options, objective)},
    {"--evaluations", COMMAND_TUNE, COUNTED, offsetof(struct options, evaluations)},
    {"--seconds", COMMAND_TUNE, POSITIVE, offsetof(struct options, seconds)},
    {"--tuned", COMMAND_COMPILE, LIST, offsetof(struct options, tuned)},
};

void words_add(struct words *words, const char *word)
{
    words->items = must(realloc(words->items, (words->count + 2) * sizeof *words->items));
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

static outcome parse_language(const char *value, pgpu_language *language)
{
    static const char *const names[] = {[PGPU_LANGUAGE_CUDA] = "cuda",
                                        [PGPU_LANGUAGE_HIP] = "hip",
                                        [PGPU_LANGUAGE_OPENCL] = "opencl",
                                        [PGPU_LANGUAGE_PORTABLE] = "portable"};
    for (size_t i = PGPU_LANGUAGE_DEFAULT + 1; i < COUNT(names); i++) {
        *language = (pgpu_language)i;
        if (string_is_word(value, strlen(value), names[i]))
            return DONE;
    }
    return MISUSE("--language is cuda, hip, opencl or portable, not '%s'", value);
}

static outcome store(const struct option *option, const char *value, struct options *options)
{
    void *field = (char *)options + option->offset;
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        return DONE;
    case ONCE:
    case TEXT:
        if (option->kind == ONCE && *(const char **)field)
            return MISUSE("give %s only once", option->name);
        *(const char **)field = value;
        return DONE;
    case LIST:
        words_add(field, value);
        return DONE;
    case LANGUAGE:
        return parse_language(value, field);
    case WHOLE:
        if (!parse_unsigned(value, field))
            return MISUSE("%s takes a whole number, not '%s'", option->name, value);
        return DONE;
    case COUNTED:
        if (!parse_unsigned(value, field) || *(uint64_t *)field == 0)
            return MISUSE("%s takes a whole number of at least 1, not '%s'", option->name, value);
        return DONE;
    case ITERATIONS:
        if (!parse_unsigned(value, field) || *(uint64_t *)field - 1 >= PGPU_MAX_ITERATIONS)
            return MISUSE("%s is from 1 to %d, not '%s'", option->name, PGPU_MAX_ITERATIONS, value);
        return DONE;
    case POSITIVE:
        if (!parse_real(value, field) || !(*(double *)field > 0))
            return MISUSE("%s takes a number above 0, not '%s'", option->name, value);
        return DONE;
    default:
        if (!parse_real(value, field) || !isfinite(*(double *)field) || *(double *)field < 0)
            return MISUSE("%s takes a number of at least 0, not '%s'", option->name, value);
        return DONE;
    }
}

/* Sets `*attached` to a value in the same word, as in -DX=1 and --device=cuda, or to NULL. */
static const struct option *find(const char *word, const char **attached)
{
    for (const struct option *option = table; option < table + COUNT(table); option++) {
        size_t length = strlen(option->name);
        if (strncmp(word, option->name, length) != 0)
            continue;
        bool is_short = option->name[1] != '-' && option->kind != FLAG;
        *attached = word[length] ? word + length + !is_short : NULL;
        if (!word[length] || is_short || word[length] == '=')
            return option;
    }
    return NULL;
}

static outcome parse_option(enum command command, char **arguments, size_t count, size_t *at,
                            struct options *options)
{
    const char *value;
    const struct option *option = find(arguments[*at], &value);
    if (!option)
        return MISUSE("unknown option '%s'; see polygpu --help", arguments[*at]);
    if (!(option->commands & (int)command))
        return MISUSE("%s is not an option of this command; see polygpu --help", option->name);
    if (option->kind == FLAG && value)
        return MISUSE("%s takes no value", option->name);
    if (option->kind != FLAG && !value) {
        if (++*at == count)
            return MISUSE("%s needs a value", option->name);
        value = arguments[*at];
    }
    return store(option, value, options);
}

static bool names_json(const char *word)
{
    const char *extension = strrchr(word, '.');
    return extension && string_is_word(extension, strlen(extension), ".json");
}

/* The results that a shell lists after --tuned, as in --tuned *.json, are no kernels. */
static void gather_tuned(struct options *options)
{
    struct words *words = &options->positional;
    size_t kept = 0;
    for (size_t i = 0; i < words->count; i++)
        if (names_json(words->items[i]))
            words_add(&options->tuned, words->items[i]);
        else
            words->items[kept++] = words->items[i];
    if (words->items)
        words->items[words->count = kept] = NULL;
}

static outcome check_words(enum command command, struct options *options)
{
    if (options->tuned.count > 0)
        gather_tuned(options);
    const size_t words = options->positional.count;
    const char *first = words > 0 ? options->positional.items[0] : "";
    if (command == COMMAND_REPORT)
        return words > 0 ? DONE : MISUSE("give one or more results files; see polygpu --help");
    if ((command & SEARCHING) && names_json(first)) {
        options->t1_file = first;
        return DONE;
    }
    size_t wanted = command & COMPILING ? 2 : 0;
    if (words > 0 &&
        (command == COMMAND_INFO || (command == COMMAND_CACHE && strcmp(first, "clear") == 0)))
        wanted = 1;
    if (words < wanted)
        return MISUSE("give a source file and a kernel's name; see polygpu --help");
    if (words > wanted && !(command & LAUNCHING) && !options->output)
        return MISUSE("unexpected argument '%s'", options->positional.items[wanted]);
    return DONE;
}

outcome options_parse(enum command command, char **arguments, size_t count, struct options *options)
{
    *options = (struct options){.rtol = -1, .atol = -1, .compile_timeout = 600};
    bool only_words = false;
    for (size_t at = 0; at < count; at++) {
        if (!only_words && strcmp(arguments[at], "--") == 0)
            only_words = true;
        else if (only_words || arguments[at][0] != '-')
            words_add(&options->positional, arguments[at]);
        else
            CHECK(parse_option(command, arguments, count, &at, options));
    }
    if (options->help)
        return DONE;
    CHECK(check_words(command, options));
    if (options->grid && options->size)
        return MISUSE("give --grid or --size, and only once");
    if ((command & LAUNCHING) && !options->t1_file && !options->replay &&
        (!options->block || (!options->grid && !options->size)))
        return MISUSE("give %s", options->grid || options->size ? "--block" : "--grid or --size");
    if (options->restore && options->no_restore)
        return MISUSE("give --restore or --no-restore, not both");
    if (options->objective && strcmp(options->objective, "time") != 0 &&
        strcmp(options->objective, "energy") != 0 && !options->replay)
        return MISUSE("--objective is time or energy, not '%s'", options->objective);
    return DONE;
}

void options_free(struct options *options)
{
    free(options->positional.items);
    free(options->defines.items);
    free(options->folders.items);
    free(options->compiler_options.items);
    free(options->constants.items);
    free(options->textures.items);
    free(options->targets.items);
    free(options->conditions.items);
    free(options->linked.items);
    free(options->reference.items);
    free(options->tuned.items);
}
