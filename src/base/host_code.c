/* Finds host functions by the words and brackets ahead of their bodies. It parses no C++: a host
 * body that is missed only has to compile, and a call of one that was emptied is an error. */
#include "base/host_code.h"

#include <polygpu/base.h>

#include "base/tokens.h"

static bool is_runtime_name(const struct scanner *scanner)
{
    for (const char *const *prefix = PGPU_LIST("cuda", "hip"); *prefix; prefix++)
        if (string_starts_with(scanner->at, *prefix) && scanner->at[strlen(*prefix)] >= 'A' &&
            scanner->at[strlen(*prefix)] <= 'Z')
            return true;
    return false;
}

bool host_code_is_in(const char *text)
{
    for (struct scanner scanner = scanner_start(text); scanner.length > 0;
         scanner_advance(&scanner)) {
        if (token_starts_chevrons(&scanner, "<"))
            return true;
        if ((token_is(&scanner, "main") || is_runtime_name(&scanner)) &&
            *scanner_peek(scanner).at == '(')
            return true;
    }
    return false;
}

/* What has been seen of a declaration in a namespace or a class. */
struct head {
    struct scanner previous;
    bool has_parameters, has_arrow, has_initializers, has_value;
    bool is_for_device; /* or is constexpr, so device code may need the body */
    bool deduces_type;
};

/* Moves from the '<' of a template's parameters to their '>'. */
static void skip_template_parameters(struct scanner *scanner)
{
    for (int depth = 0; scanner->length > 0; scanner_advance(scanner)) {
        if (token_is_any(scanner, PGPU_LIST("(", "{")))
            scanner_find_closing(scanner);
        depth += token_is(scanner, "<") - token_is(scanner, ">");
        /* A comparison among the parameters must not carry this past the declaration. */
        if (depth == 0 || token_is_any(scanner, PGPU_LIST("}", ";")))
            return;
    }
}

static void read_parentheses(struct scanner *scanner, struct head *head)
{
    struct scanner inside = *scanner;
    scanner_find_closing(scanner);
    if (token_is(&head->previous, "__attribute__"))
        for (; inside.at < scanner->at; scanner_advance(&inside))
            head->is_for_device |= token_is_any(&inside, PGPU_LIST("device", "global"));
    else if (!token_is_any(&head->previous, PGPU_LIST("alignas", "decltype")))
        head->has_parameters = true;
}

/* Moves from `operator` to the last token of the operator's name. */
static void skip_operator(struct scanner *scanner)
{
    for (struct scanner next;
         (next = scanner_peek(*scanner)).length == 1 && *next.at != '(' && *next.at != ';';)
        *scanner = next;
}

/* Whether an '=' is part of ==, !=, <= or >=, as among a return type's template arguments. */
static bool is_in_comparison(const struct scanner *scanner, const struct head *head)
{
    return scanner->at[1] == '=' ||
           (head->previous.at + 1 == scanner->at && strchr("=!<>", *head->previous.at));
}

static void read_head(struct scanner *scanner, struct head *head)
{
    if (token_is(scanner, "("))
        read_parentheses(scanner, head);
    else if (token_is(scanner, "<") && token_is(&head->previous, "template"))
        skip_template_parameters(scanner);
    else if (token_is(scanner, "operator"))
        skip_operator(scanner);
    else if (token_is(scanner, "="))
        head->has_value |= !is_in_comparison(scanner, head) &&
                           (!head->has_parameters || token_is(&head->previous, ")"));
    else if (token_is(scanner, ":"))
        head->has_initializers |=
            head->has_parameters && token_is_any(&head->previous, PGPU_LIST(")", "noexcept"));
    else if (token_is(scanner, ">"))
        head->has_arrow |= token_is(&head->previous, "-");
    head->is_for_device |= token_is_any(scanner, PGPU_LIST("constexpr", "consteval"));
    head->deduces_type |= token_is(scanner, "auto") && !head->has_parameters;
}

static bool precedes_body(const struct head *head)
{
    return head->has_parameters && !head->has_value &&
           (head->has_arrow ||
            token_is_any(&head->previous, PGPU_LIST(")", "}", "&", ".", "const", "volatile",
                                                    "noexcept", "override", "final", "try")));
}

/* Moves from a body's opening brace to its last, which is a handler's if the body is a try block.
 */
static void skip_body(struct scanner *scanner)
{
    scanner_find_closing(scanner);
    for (struct scanner next; next = scanner_peek(*scanner), token_is(&next, "catch");) {
        *scanner = scanner_peek(next);
        scanner_find_closing(scanner);
        scanner_advance(scanner);
        scanner_find_closing(scanner);
    }
}

void host_code_remove(const char *preprocessed, struct text *text)
{
    const struct head empty = {.previous.at = ""};
    struct head head = empty;
    const char *copied = preprocessed;
    for (struct scanner scanner = scanner_start(preprocessed); scanner.length > 0;
         scanner_advance(&scanner)) {
        const struct scanner first = token_is(&head.previous, "try") ? head.previous : scanner;
        const bool opens = token_is(&scanner, "{");
        bool ends_head = opens || token_is_any(&scanner, PGPU_LIST(";", "}"));
        if (opens && precedes_body(&head)) {
            skip_body(&scanner);
            if (!first.in_system_header && !head.is_for_device &&
                (!head.deduces_type || head.has_arrow)) {
                text_append_bytes(text, copied, (size_t)(first.at - copied));
                text_append_string(text, "{ " HOST_CODE_MARK "();");
                text_append_line_ends(text, first.at, copied = scanner.at);
            }
        } else if (opens && (head.has_value || head.has_initializers)) {
            scanner_find_closing(&scanner);
            ends_head = false;
        } else if (!ends_head) {
            read_head(&scanner, &head);
        }
        head.previous = scanner;
        head = ends_head ? empty : head;
    }
    text_append_string(text, copied);
}
