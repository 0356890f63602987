/* Turns a preprocessed file with host code into C++ that g++ takes, token by token. Launches and
 * assembly become calls of functions that nothing defines, so they are errors only where a named
 * kernel reaches them. */
#include "base/host_code.h"
#include "base/tokens.h"
#include "simulator/simulator.h"

struct rewriter {
    struct scanner scanner;
    const char *copied; /* the text before this is in the output */
    struct text *output;
};

/* Replaces the text from `start` to the end of the current token, keeping its lines. */
static void replace(struct rewriter *rewriter, const char *start, const char *replacement)
{
    text_append_bytes(rewriter->output, rewriter->copied, (size_t)(start - rewriter->copied));
    text_append_string(rewriter->output, replacement);
    rewriter->copied = rewriter->scanner.at + rewriter->scanner.length;
    text_append_line_ends(rewriter->output, start, rewriter->copied);
}

/* k<<<grid, block>>>(x) becomes k(x), pgpu_sim_launch(). */
static void rewrite_launch(struct rewriter *rewriter)
{
    struct scanner *scanner = &rewriter->scanner;
    const char *start = scanner->at;
    for (; scanner->length > 0 && !token_starts_chevrons(scanner, ">"); scanner_advance(scanner))
        if (token_is(scanner, "("))
            scanner_find_closing(scanner);
    while (*scanner_peek(*scanner).at == '>')
        scanner_advance(scanner);
    replace(rewriter, start, "");
    scanner_advance(scanner);
    if (token_is(scanner, "(")) {
        scanner_find_closing(scanner);
        replace(rewriter, scanner->at, "), pgpu_sim_launch()");
    }
}

static void rewrite_assembly(struct rewriter *rewriter)
{
    struct scanner *scanner = &rewriter->scanner;
    const char *start = scanner->at;
    while (scanner->length > 0 && !token_is(scanner, "("))
        scanner_advance(scanner);
    scanner_find_closing(scanner);
    replace(rewriter, start, "pgpu_sim_assembly()");
}

void rewrite_for_gxx(const char *preprocessed, struct text *output)
{
    struct text device = {0};
    host_code_remove(preprocessed, &device);
    const char *text = text_string(&device);
    struct rewriter rewriter = {scanner_start(text), text, output};
    struct scanner *scanner = &rewriter.scanner;
    for (struct scanner previous = *scanner; scanner->length > 0;
         previous = *scanner, scanner_advance(scanner)) {
        if (scanner->in_system_header)
            continue;
        if (token_starts_chevrons(scanner, "<") && !token_is(&previous, "operator"))
            rewrite_launch(&rewriter);
        else if (token_is_any(scanner, PGPU_LIST("asm", "__asm", "__asm__")))
            rewrite_assembly(&rewriter);
        /* As a macro, this would break the system's headers, which use it as an attribute. */
        else if (token_is(scanner, "__noinline__") && !token_is_any(&previous, PGPU_LIST("(", ",")))
            replace(&rewriter, scanner->at, "__attribute__((noinline))");
    }
    text_append_string(output, rewriter.copied);
    output->failed |= device.failed;
    text_free(&device);
}
