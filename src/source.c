/* Kernel sources: their languages, and their text as editors save it. */
#include <errno.h>
#include <string.h>

#include "front.h"

enum {
    LARGEST_SOURCE = 256 << 20
};

static const struct {
    const char *name;
    const char *extension;
} languages[] = {
    [PGPU_LANGUAGE_DEFAULT] = {"default", ""},
    [PGPU_LANGUAGE_CUDA] = {"CUDA", ".cu"},
    [PGPU_LANGUAGE_HIP] = {"HIP", ".hip"},
    [PGPU_LANGUAGE_OPENCL] = {"OpenCL", ".cl"},
    [PGPU_LANGUAGE_PORTABLE] = {"portable", ".pgpu"},
};

pgpu_language pgpu_language_of_path(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; dot && i < COUNT(languages); i++)
        if (string_is_word(dot, strlen(dot), languages[i].extension))
            return (pgpu_language)i;
    return PGPU_LANGUAGE_DEFAULT;
}

const char *language_name(pgpu_language language)
{
    return languages[language].name;
}

pgpu_status language_check(pgpu_language language)
{
    if ((size_t)language >= COUNT(languages))
        return FAIL(PGPU_BAD_ARGUMENT, "%d is not a language", (int)language);
    return PGPU_OK;
}

static void append_utf8(struct text *text, uint32_t point)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t trailing = (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    unsigned char bytes[4];
    for (size_t i = trailing; i > 0; i--, point >>= 6)
        bytes[i] = (unsigned char)(0x80 | (point & 0x3F));
    bytes[0] = (unsigned char)(leads[trailing] | point);
    text_append_bytes(text, bytes, trailing + 1);
}

static uint32_t unit_at(const struct text *file, size_t at, bool big_endian)
{
    const unsigned char *bytes = (const unsigned char *)file->data + at;
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static void decode_utf16(const struct text *file, bool big_endian, struct text *text)
{
    for (size_t at = 2; at + 1 < file->size; at += 2) {
        uint32_t point = unit_at(file, at, big_endian);
        if (point >> 10 == 0x36 && at + 3 < file->size &&
            unit_at(file, at + 2, big_endian) >> 10 == 0x37) {
            at += 2;
            point = 0x10000 + ((point & 0x3FF) << 10 | (unit_at(file, at, big_endian) & 0x3FF));
        }
        append_utf8(text, point);
    }
}

static bool is_utf16(const char *bytes)
{
    return string_starts_with(bytes, "\xFF\xFE") || string_starts_with(bytes, "\xFE\xFF");
}

static bool ends_lines_with_returns(const char *text)
{
    return strchr(text, '\r') && !strchr(text, '\n');
}

bool source_needs_decoding(const char *bytes)
{
    return is_utf16(bytes) || string_skip_mark(bytes) != bytes || ends_lines_with_returns(bytes);
}

static pgpu_status read_file(const char *path, struct text *text)
{
    struct text file = {0};
    int error = os_file_read(path, LARGEST_SOURCE, &file);
    const char *bytes = text_string(&file);
    if (!error && is_utf16(bytes)) {
        decode_utf16(&file, bytes[0] == '\xFE', text);
    } else if (!error) {
        const char *start = string_skip_mark(bytes);
        text_append_bytes(text, start, file.size - (size_t)(start - bytes));
    }
    text_free(&file);

    if (error == ENOMEM)
        return FAIL_HOST_MEMORY();
    if (error == EFBIG)
        return FAIL(PGPU_FILE_ERROR, "%s is larger than the limit of %d bytes for a source", path,
                    LARGEST_SOURCE);
    if (error)
        return FAIL(PGPU_FILE_ERROR, "cannot read %s: %s", path, strerror(error));
    if (strlen(text_string(text)) < text->size)
        return FAIL(PGPU_FILE_ERROR,
                    "%s has a zero byte at offset %zu: it is not text, or is UTF-32, or is UTF-16 "
                    "with no byte-order mark",
                    path, strlen(text_string(text)));
    return PGPU_OK;
}

pgpu_status source_read(const pgpu_source *source, struct text *text)
{
    if (source->text)
        text_append(text, "%s", string_skip_mark(source->text));
    else
        TRY(read_file(source->path, text));
    if (ends_lines_with_returns(text_string(text)))
        for (char *end = text->data; (end = strchr(end, '\r'));)
            *end = '\n';
    return text->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
}
