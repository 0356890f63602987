/* Growing strings and lists of strings. Running out of memory is remembered in `failed`, so that a
 * caller checks once, after the last append. A zeroed struct is empty. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __MINGW32__
#define PRINTF_LIKE(position, first) __attribute__((format(gnu_printf, position, first)))
#else
#define PRINTF_LIKE(position, first) __attribute__((format(printf, position, first)))
#endif

struct text {
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
};

bool text_grow(struct text *text, size_t more);

/* Makes room for `more` bytes and a terminator. */
static inline bool text_reserve(struct text *text, size_t more)
{
    return !text->failed &&
           ((text->data && more < text->capacity - text->size) || text_grow(text, more));
}

static inline void text_append_bytes(struct text *text, const void *bytes, size_t size)
{
    if (!text_reserve(text, size))
        return;
    if (size > 0)
        memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

static inline void text_append_string(struct text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_append(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_append_list(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Appends `number` in decimal. */
void text_append_number(struct text *text, uint64_t number);
/* Appends `string` as a C string literal. Punctuation listed in `also` is escaped in octal. */
void text_append_quoted(struct text *text, const char *string, const char *also);
/* Appends the #define line for "NAME" or "NAME=VALUE". */
void text_append_definition(struct text *text, const char *define);
/* Appends `separator` unless the text is empty. */
void text_separate(struct text *text, const char *separator);
void text_replace(struct text *text, const char *from, const char *to);
/* Never NULL. */
const char *text_string(const struct text *text);
/* Hands the string to the caller and empties the text. NULL if memory ran out. */
char *text_take(struct text *text);
void text_free(struct text *text);

struct strings {
    char **items;
    size_t count;
    bool failed;
};

void strings_add(struct strings *strings, const char *format, ...) PRINTF_LIKE(2, 3);
void strings_drop_last(struct strings *strings);
/* The strings as a list that ends with NULL, valid until the next change. */
const char *const *strings_list(const struct strings *strings);
/* Adds each string of a list, which ends with NULL or is NULL. */
void strings_add_list(struct strings *strings, const char *const *list);
bool strings_contain(const struct strings *strings, const char *string);
void strings_join(const struct strings *strings, const char *separator, struct text *text);
void strings_free(struct strings *strings);

/* The length of a list that ends with NULL, or is NULL. */
size_t list_count(const char *const *list);

/* Makes room for one more item in an array of `count`, whose room only this macro has ever set.
 * Evaluates to false if memory ran out, and the array is then as it was. */
#define GROW(array, count) array_grow(&(array), (count), sizeof *(array)) /* NOLINT(*sizeof*) */
bool array_grow(void *array, size_t count, size_t item_size);

/* vsnprintf and strtod, with '.' as the decimal point in every locale. string_to_real returns
 * whether the whole string is a number. */
int string_format_list(char *buffer, size_t capacity, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);
bool string_to_real(const char *string, double *value);

/* NULL if memory ran out. */
char *string_copy(const char *string);
/* Returns `string` advanced past any UTF-8 byte-order mark. */
const char *string_skip_mark(const char *string);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
/* Compares the first `length` bytes of `string` with all of the lower-case `word`, in ASCII. */
bool string_is_word(const char *string, size_t length, const char *word);
bool char_is_in_identifier(char c);
/* The length of the C identifier at the start of `string`, or 0. */
size_t string_identifier_length(const char *string);
/* Points to the word "error" in the first error diagnostic of a compiler's log; or NULL. */
const char *log_find_error(const char *log);

#endif
