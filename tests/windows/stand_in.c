/* Stands for nvcc or clang, with files in the current folder. It lists its words in `calls`. If
 * there is a `failure`, it says that. Otherwise it gives `code` as its output, and says that it
 * read its source and the files in `rule`, with paths and line ends as on Windows. */
#include <stdio.h>

#include "base/os.h"

static bool write_file(const char *path, const struct text *text)
{
    return os_file_replace(path, &(struct os_bytes){text_string(text), text->size}, 1,
                           OS_FILE_OF_USER) == 0;
}

int main(int count, char **words)
{
    struct text calls = {0};
    struct text failure = {0};
    struct text code = {0};
    struct text rule = {0};
    words = os_command_start(&count, words);
    if (os_file_read("failure", SIZE_MAX, &failure) == 0) {
        (void)fputs(text_string(&failure), stderr);
        return 1;
    }
    text_append(&rule, "Z:/output : Z:%s \\\r\n", words[count - 1]);
    text_replace(&rule, "/", "\\");
    bool is_done =
        os_file_read("code", SIZE_MAX, &code) == 0 && os_file_read("rule", SIZE_MAX, &rule) == 0;
    for (int i = 1; i < count; i++) {
        text_append(&calls, "%s\n", words[i]);
        if (string_starts_with(words[i], "--output-file="))
            is_done &= write_file(strchr(words[i], '=') + 1, &code);
        if (string_starts_with(words[i], "--dependency-output="))
            is_done &= write_file(strchr(words[i], '=') + 1, &rule);
    }
    return !is_done || !write_file("calls", &calls);
}
