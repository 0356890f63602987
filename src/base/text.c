#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool text_grow(struct text *text, size_t more)
{
    size_t capacity = (text->size + more) * 2 + 128;
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

static void append_formatted(struct text *text, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

static void append_formatted(struct text *text, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    int length = string_format_list(brief, sizeof brief, format, again);
    va_end(again);
    if (length < 0)
        text->failed = true;
    else if ((size_t)length < sizeof brief)
        text_append_bytes(text, brief, (size_t)length);
    else if (text_reserve(text, (size_t)length))
        text->size += (size_t)string_format_list(text->data + text->size, (size_t)length + 1,
                                                 format, arguments);
}

/* Most formats only join strings. With vsnprintf for those too, the mock's tracing makes
 * `every-failure opencl` take about twice the CPU time. */
void text_append_list(struct text *text, const char *format, va_list arguments)
{
    const char *mark;
    for (; (mark = strchr(format, '%')) && mark[1] == 's'; format = mark + 2) {
        if (mark > format)
            text_append_bytes(text, format, (size_t)(mark - format));
        const char *string = va_arg(arguments, const char *);
        text_append_string(text, string ? string : "(null)");
    }
    if (mark)
        append_formatted(text, format, arguments);
    else
        text_append_string(text, format);
}

void text_append(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_append_list(text, format, arguments);
    va_end(arguments);
}

void text_append_number(struct text *text, uint64_t number)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + number % 10);
    while (number /= 10);
    text_append_bytes(text, digits + first, sizeof digits - first);
}

static bool is_plain(char c, const char *also)
{
    return char_is_in_identifier(c) ||
           ((unsigned char)c >= ' ' && c != '"' && c != '\\' && !strchr(also, c));
}

void text_append_quoted(struct text *text, const char *string, const char *also)
{
    text_append_string(text, "\"");
    for (;; string++) {
        const char *start = string;
        while (is_plain(*string, also))
            string++;
        text_append_bytes(text, start, (size_t)(string - start));
        if (*string == '\0')
            break;
        if (*string == '\n')
            text_append_string(text, "\\n");
        else if (*string == '"' || *string == '\\')
            text_append_bytes(text, (char[]){'\\', *string}, 2);
        else
            text_append(text, "\\%03o", (unsigned)*string);
    }
    text_append_string(text, "\"");
}

void text_append_definition(struct text *text, const char *define)
{
    const size_t length = strcspn(define, "=");
    text_append(text, "#define %.*s %s\n", (int)length, define,
                define[length] ? define + length + 1 : "1");
}

void text_separate(struct text *text, const char *separator)
{
    if (text->size > 0)
        text_append(text, "%s", separator);
}

void text_replace(struct text *text, const char *from, const char *to)
{
    struct text result = {.failed = text->failed};
    const char *rest = text_string(text);
    for (const char *hit; (hit = strstr(rest, from)); rest = hit + strlen(from)) {
        text_append_bytes(&result, rest, (size_t)(hit - rest));
        text_append(&result, "%s", to);
    }
    text_append(&result, "%s", rest);
    text_free(text);
    *text = result;
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

char *text_take(struct text *text)
{
    text_append_bytes(text, "", 0);
    char *string = NULL;
    if (!text->failed) {
        string = text->data;
        text->data = NULL;
    }
    text_free(text);
    return string;
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

void strings_add(struct strings *strings, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&text, format, arguments);
    va_end(arguments);
    char *string = text_take(&text);
    /* The NULL at the end counts as an item. */
    if (!string || !GROW(strings->items, strings->count + 1)) {
        free(string);
        strings->failed = true;
        return;
    }
    strings->items[strings->count++] = string;
    strings->items[strings->count] = NULL;
}

void strings_drop_last(struct strings *strings)
{
    free(strings->items[--strings->count]);
    strings->items[strings->count] = NULL;
}

const char *const *strings_list(const struct strings *strings)
{
    static const char *const none[] = {NULL};
    return strings->items ? (const char *const *)strings->items : none;
}

void strings_add_list(struct strings *strings, const char *const *list)
{
    for (; list && *list; list++)
        strings_add(strings, "%s", *list);
}

size_t list_count(const char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

bool array_grow(void *array, size_t count, size_t item_size)
{
    void *items;
    if ((count & (count - 1)) != 0)
        return true;
    memcpy(&items, array, sizeof items);
    items = realloc(items, (count > 0 ? 2 * count : 1) * item_size);
    if (items)
        memcpy(array, &items, sizeof items);
    return items != NULL;
}

bool strings_contain(const struct strings *strings, const char *string)
{
    for (size_t i = 0; i < strings->count; i++)
        if (strcmp(strings->items[i], string) == 0)
            return true;
    return false;
}

void strings_join(const struct strings *strings, const char *separator, struct text *text)
{
    for (size_t i = 0; i < strings->count; i++)
        text_append(text, "%s%s", i > 0 ? separator : "", strings->items[i]);
    text->failed |= strings->failed;
}

void strings_free(struct strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    free(strings->items);
    *strings = (struct strings){0};
}

char *string_copy(const char *string)
{
    size_t size = strlen(string) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    return length >= strlen(suffix) && strcmp(string + length - strlen(suffix), suffix) == 0;
}

bool string_is_word(const char *string, size_t length, const char *word)
{
    if (length != strlen(word))
        return false;
    for (size_t i = 0; i < length; i++) {
        bool upper = string[i] >= 'A' && string[i] <= 'Z';
        if ((upper ? string[i] - 'A' + 'a' : string[i]) != word[i])
            return false;
    }
    return true;
}

static bool starts_identifier(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool char_is_in_identifier(char c)
{
    return starts_identifier(c) || (c >= '0' && c <= '9');
}

size_t string_identifier_length(const char *string)
{
    size_t length = starts_identifier(*string);
    while (length > 0 && char_is_in_identifier(string[length]))
        length++;
    return length;
}

const char *string_skip_mark(const char *string)
{
    return string_starts_with(string, "\xEF\xBB\xBF") ? string + 3 : string;
}

const char *log_find_error(const char *log)
{
    for (const char *line = log, *end; *line; line = end + (*end != '\0')) {
        end = line + strcspn(line, "\n");
        /* A line that quotes the source is indented. */
        for (const char *word = line;
             *line != ' ' && (word = memmem(word, (size_t)(end - word), "error", strlen("error")));
             word++) {
            const char next = word[strlen("error") + strspn(word + strlen("error"), " ")];
            if ((word == line || word[-1] == ' ') && (next == ':' || next == '#'))
                return word;
        }
    }
    return NULL;
}
