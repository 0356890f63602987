/* Turns a preprocessed file into plain C++, token by token. Launches and
 * assembly become calls of functions that nothing defines, so they are errors only where a named
 * kernel reaches them. */
#include <polygpu/base.h>

#include "base/host_code.h"
#include "base/tokens.h"
#include "dialect/dialect.h"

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

/* k<<<grid, block>>>(x) becomes k(x), pgpu_dev_launch(). */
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
        replace(rewriter, scanner->at, "), pgpu_dev_launch()");
    }
}

static void rewrite_assembly(struct rewriter *rewriter)
{
    struct scanner *scanner = &rewriter->scanner;
    const char *start = scanner->at;
    while (scanner->length > 0 && !token_is(scanner, "("))
        scanner_advance(scanner);
    scanner_find_closing(scanner);
    replace(rewriter, start, "pgpu_dev_assembly()");
}

/* The token before the next "[" of the declaration; or its end. */
static struct scanner find_array(struct scanner scanner)
{
    while (scanner.length > 0 && !token_is_any(&scanner, PGPU_LIST(";", "{")) &&
           *scanner_peek(scanner).at != '[')
        scanner_advance(&scanner);
    return scanner;
}

static bool starts_shared(struct scanner scanner)
{
    return token_is(&scanner, "__attribute__") &&
           string_starts_with(scanner.at, "__attribute__((shared))");
}

/* Whether the declaration that goes on from here has both `extern` and __shared__, and then "[". */
static bool is_dynamic_shared(struct scanner scanner)
{
    const struct scanner name = find_array(scanner);
    bool is_extern = false;
    bool is_shared = false;
    for (; scanner.at < name.at; scanner_advance(&scanner)) {
        is_extern |= token_is(&scanner, "extern");
        is_shared |= starts_shared(scanner);
    }
    return is_extern && is_shared && char_is_in_identifier(*name.at);
}

/* `extern __shared__ T name[]` becomes the reference `T (&name)[1]`, since SPIR-V has no array
 * without a length. All such references have one symbol. */
static void rewrite_dynamic_shared(struct rewriter *rewriter)
{
    struct scanner *scanner = &rewriter->scanner;
    const char *name = find_array(*scanner).at;
    for (bool lacks_symbol = false; scanner->length > 0; scanner_advance(scanner)) {
        const struct scanner token = *scanner;
        if (token.at == name) {
            scanner_advance(scanner);
            replace(rewriter, token.at, "");
            text_append(rewriter->output, "(&%.*s)[%s", (int)token.length, token.at,
                        *scanner_peek(*scanner).at == ']' ? "1" : "");
            lacks_symbol = true;
        } else if (lacks_symbol && token_is_any(&token, PGPU_LIST(",", ";", "__attribute__"))) {
            replace(rewriter, token.at, " asm(\"" DYNAMIC_SHARED_SYMBOL "\") ");
            text_append_bytes(rewriter->output, token.at, token.length);
            lacks_symbol = false;
        }
        if (token_is(&token, ";"))
            return;
        name = token_is(&token, ",") && token.at > name ? find_array(token).at : name;
    }
}

void dialect_rewrite(const char *preprocessed, unsigned flags, struct text *output)
{
    struct text device = {0};
    if (flags & REWRITE_HOST_CODE)
        host_code_remove(preprocessed, &device);
    const char *text = flags & REWRITE_HOST_CODE ? text_string(&device) : preprocessed;
    struct rewriter rewriter = {.scanner = scanner_start(text), .copied = text, .output = output};
    struct scanner *scanner = &rewriter.scanner;
    for (struct scanner previous = *scanner; scanner->length > 0;
         previous = *scanner, scanner_advance(scanner)) {
        if (scanner->in_system_header)
            continue;
        if ((flags & REWRITE_DYNAMIC_SHARED) &&
            (token_is(scanner, "extern") || starts_shared(*scanner)) && is_dynamic_shared(*scanner))
            rewrite_dynamic_shared(&rewriter);
        else if (token_starts_chevrons(scanner, "<") && !token_is(&previous, "operator"))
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
