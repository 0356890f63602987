/* The C runtime's own functions do not take UTF-8. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os.h"
#include "support.h"

static char folder[256];

static void remove_folder(void)
{
    os_folder_remove(folder);
}

const char *scratch_folder(void)
{
    if (!*folder) {
        struct text parent = {0};
        os_temporary_folder(&parent);
        snprintf(folder, sizeof folder, "%s/polygpu-test-%" PRIx64, text_string(&parent),
                 os_random());
        text_free(&parent);
        assert_int_equal(os_folder_create(folder) || atexit(remove_folder), 0);
    }
    return folder;
}

const char *scratch_file(const char *name, const void *contents, size_t size)
{
    static char path[512];
    int file;
    snprintf(path, sizeof path, "%s/%s", scratch_folder(), name);
    if (os_file_open_output(path, &file) != 0) {
        assert_int_equal(os_file_create(path, contents, size), 0);
        return path;
    }
    assert_int_equal(os_file_write(file, &(struct os_bytes){contents, size}, 1), 0);
    os_close(file);
    return path;
}
