/* The command's entry point, which picks a subcommand and parses its options. */
#include <errno.h>
#include <string.h>

#include "cli.h"

extern const char embedded_usage_txt[];

static outcome print_usage(void)
{
    fputs(embedded_usage_txt, stdout);
    return DONE;
}

static outcome dispatch(char **arguments, size_t count)
{
    static const struct {
        const char *name;
        enum command command;
        outcome (*run)(const struct options *);
    } commands[] = {
        {"info", COMMAND_INFO, command_info},       {"compile", COMMAND_COMPILE, command_compile},
        {"cache", COMMAND_CACHE, command_cache},    {"run", COMMAND_RUN, command_run},
        {"bench", COMMAND_BENCH, command_bench},    {"tune", COMMAND_TUNE, command_tune},
        {"report", COMMAND_REPORT, command_report},
    };
    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return print_usage();
    if (strcmp(name, "--version") == 0) {
        printf("polygpu %s\n", pgpu_version());
        return DONE;
    }
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(name, commands[i].name) != 0)
            continue;
        struct options options;
        outcome result = options_parse(commands[i].command, arguments + 1, count - 1, &options);
        if (result == DONE)
            result = options.help ? print_usage() : commands[i].run(&options);
        options_free(&options);
        return result;
    }
    return MISUSE("unknown command '%s'; see polygpu --help", name);
}

int main(int count, char **arguments)
{
    arguments = must(os_command_start(&count, arguments));
    if (count < 2) {
        fputs(embedded_usage_txt, stderr);
        return MISUSED;
    }
    outcome result = dispatch(arguments + 1, (size_t)count - 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        result = FAILURE("cannot write to standard output: %s", strerror(errno));
    return (int)result;
}
