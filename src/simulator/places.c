/* Finds the source line of an instruction, with addr2line. */
#include <inttypes.h>
#include <string.h>

#include "base/scratch.h"
#include "simulator/simulator.h"

/* Appends the first line of addr2line's output that is outside polygpu's headers. The output goes
 * from the innermost inlined function outward. */
static void append_user_line(const char *lines, struct text *text)
{
    const char *line = lines;
    for (const char *next; string_starts_with(line, MEMORY_FOLDER "polygpu/") &&
                           (next = strchr(line, '\n')) && next[1];)
        line = next + 1;
    struct text here = {0};
    os_path_resolve(".", &here);
    text_append(&here, "/");
    if (string_starts_with(line, MEMORY_FOLDER))
        line += strlen(MEMORY_FOLDER);
    else if (here.size > 1 && string_starts_with(line, here.data))
        line += here.size;
    text_free(&here);

    size_t length = strcspn(line, "\n");
    const char *remark = strstr(line, " (discriminator");
    length = remark && remark < line + length ? (size_t)(remark - line) : length;
    if (!string_starts_with(line, "??"))
        text_append_bytes(text, line, length);
}

void place_name(const struct image *image, struct place place, struct text *text)
{
    const struct unit *unit = &image->units[place.pass % PASS_COUNT];
    struct scratch scratch = {0};
    if (place.part == 0 || place.part >= unit->part_count || scratch_create(&scratch) != 0)
        return;
    struct strings words = {0};
    struct text lines = {0};
    strings_add(&words, "%s/unit.o", scratch.path.data);
    strings_add(&words, "%#" PRIx32, place.offset);
    if (!words.failed && os_file_create(words.items[0], unit->file, unit->size) == 0 &&
        tool_run(PGPU_LIST("addr2line", "-i", "-e", words.items[0], "-j",
                           unit->parts[place.part].section, words.items[1]),
                 &lines))
        append_user_line(text_string(&lines), text);
    scratch_remove(&scratch);
    text_free(&lines);
    strings_free(&words);
}
