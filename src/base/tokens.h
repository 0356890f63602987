/* Reads C or C++ text as words, literals and single punctuation marks. Comments and directives are
 * skipped, and no macro is expanded. */
#ifndef BASE_TOKENS_H
#define BASE_TOKENS_H

#include "base/text.h"

struct scanner {
    const char *at;
    size_t length; /* of the token at `at`; 0 at the end of the text */
    bool starts_line;
    bool in_system_header; /* as the line markers of preprocessed text tell */
};

/* Gives a scanner at the text's first token. */
struct scanner scanner_start(const char *text);
void scanner_advance(struct scanner *scanner);
/* Moves from an opening bracket of any of the three kinds to the bracket that closes it. */
void scanner_find_closing(struct scanner *scanner);

static inline bool token_is(const struct scanner *scanner, const char *token)
{
    return *scanner->at == *token && scanner->length == strlen(token) &&
           strncmp(scanner->at, token, scanner->length) == 0;
}

/* `tokens` ends with NULL. */
bool token_is_any(const struct scanner *scanner, const char *const *tokens);

static inline struct scanner scanner_peek(struct scanner scanner)
{
    scanner_advance(&scanner);
    return scanner;
}

/* Whether the token starts the <<< or >>> of a launch. nvcc allows spaces between the marks. */
bool token_starts_chevrons(const struct scanner *scanner, const char *mark);

/* Appends the line ends and line markers between two places in preprocessed text, so that what
 * follows keeps its line number. */
void text_append_line_ends(struct text *text, const char *from, const char *to);

#endif
