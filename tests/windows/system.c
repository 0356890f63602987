/* What src/base does for itself on Windows. Run with no arguments; it starts itself with some. */
#include <locale.h>
#include <search.h>
#include <stdio.h>

#include "base/scratch.h"
#include "base/windows/win32.h"
#include "support.h"

#include <aclapi.h>

#define ODD_FOLDER "Zo\xC3\xAB \xE6\x9D\x8E (1)"
#define ODD_WORDS "", "a b", "\"", "C:\\dir\\", "\\\"x\\\\", "%PATH% & ^", ODD_FOLDER

static struct text own;

/* Valid until the next call but three. */
static const char *path_of(const char *name)
{
    static struct text paths[4];
    static size_t next;
    struct text *path = &paths[next++ % COUNT(paths)];
    text_free(path);
    assert_true(os_path_resolve(scratch_folder(), path));
    text_append(path, "/" ODD_FOLDER "/%s", name);
    text_replace(path, "/", "\\");
    return path->data;
}

static const char *write_file(const char *name, const char *text)
{
    assert_int_equal(os_file_create(path_of(name), text, strlen(text)), 0);
    return path_of(name);
}

static void assert_holds(const char *path, const char *wanted)
{
    struct text found = {0};
    assert_int_equal(os_file_read(path, 100, &found), 0);
    assert_string_equal(text_string(&found), wanted);
    text_free(&found);
}

static bool compiles_from_cache(const char *path)
{
    pgpu_mock *mock = pgpu_mock_create(NULL);
    pgpu_artifact *artifact;
    OK(pgpu_compile_offline("sm_90", pgpu_mock_driver(mock),
                            &PGPU_COMPILE_OPTIONS(.source.path = path, .kernels = PGPU_LIST("k"),
                                                  .flags = PGPU_COMPILE_CACHE),
                            &artifact));
    const bool is_cached = pgpu_artifact_is_cached(artifact);
    pgpu_artifact_release(artifact);
    pgpu_mock_release(mock);
    return is_cached;
}

/* The child has nothing in its memory. */
static bool child_finds_in_cache(const char *path)
{
    struct text output = {0};
    const bool is_found = tool_run(PGPU_LIST(own.data, "compile", path), &output);
    assert_string_equal(text_string(&output), "");
    text_free(&output);
    return is_found;
}

TEST(the_cache_is_under_localappdata_and_sees_an_edited_header)
{
    assert_true(os_setenv("POLYGPU_CACHE_DIR", NULL) &&
                os_setenv("LOCALAPPDATA", path_of("Local")));
    write_file("k.h", "#define A 1");
    write_file("k.cu", "#include \"k.h\"\n__global__ void k() {}");
    assert_false(compiles_from_cache(path_of("k.cu")));
    assert_true(child_finds_in_cache(path_of("k.cu")));
    assert_int_equal(
        os_file_replace(path_of("k.h"), &(struct os_bytes){"int b;", 6}, 1, OS_FILE_OF_USER), 0);
    assert_false(child_finds_in_cache(path_of("k.cu")));
    assert_true(os_path_exists(path_of("Local/polygpu")));
}

TEST(a_header_that_is_named_with_a_backslash_is_cached_and_watched)
{
    assert_true(os_setenv("POLYGPU_CACHE_DIR", path_of("slashes")));
    write_file("sub/new.h", "#pragma once");
    write_file("slash.cu", "#include \"sub\\new.h\"\n__global__ void k() {}");
    assert_false(child_finds_in_cache(path_of("slash.cu")));
    assert_true(child_finds_in_cache(path_of("slash.cu")));
    assert_int_equal(
        os_file_replace(path_of("sub/new.h"), &(struct os_bytes){"int b;", 6}, 1, OS_FILE_OF_USER),
        0);
    assert_false(child_finds_in_cache(path_of("slash.cu")));
}

TEST(a_cache_that_everyone_can_write_is_not_trusted)
{
    assert_true(os_setenv("POLYGPU_CACHE_DIR", path_of("open")));
    write_file("open.cu", "__global__ void k() {}");
    assert_false(child_finds_in_cache(path_of("open.cu")));
    assert_true(child_finds_in_cache(path_of("open.cu")));
    wchar_t *wide = widen(path_of("open"));
    assert_int_equal(SetNamedSecurityInfoW(wide, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL,
                                           NULL, NULL, NULL),
                     0);
    free(wide);
    assert_false(child_finds_in_cache(path_of("open.cu")));
}

TEST(a_header_in_memory_cannot_climb_out_by_backslashes_or_a_drive)
{
    pgpu_mock *mock = pgpu_mock_create(NULL);
    pgpu_artifact *artifact;
    for (const char *const *name = PGPU_LIST("..\\a.h", "a\\..\\..\\a.h", "C:\\a.h", "\\a.h");
         *name; name++)
        REFUSED(PGPU_BAD_ARGUMENT,
                pgpu_compile_offline("sm_90", pgpu_mock_driver(mock),
                                     &PGPU_COMPILE_OPTIONS(.source = {.path = "k.cu", .text = ""},
                                                           .headers = &(pgpu_header){*name, ""},
                                                           .header_count = 1),
                                     &artifact),
                "is absolute or has");
    pgpu_mock_release(mock);
}

TEST(a_library_in_the_current_folder_is_never_loaded)
{
    struct text library = {0};
    struct text reason = {0};
    wchar_t before[MAX_PATH];
    os_library_path(GetModuleHandleW(L"cmocka.dll"), &reason);
    assert_int_equal(os_file_read(reason.data, SIZE_MAX, &library), 0);
    assert_int_equal(os_file_create(path_of("planted.dll"), library.data, library.size), 0);
    wchar_t *wide = widen(path_of(""));
    assert_true(GetCurrentDirectoryW(MAX_PATH, before) && SetCurrentDirectoryW(wide));
    void *by_name = os_library_open("planted.dll", &reason);
    void *by_path = os_library_open(".\\planted.dll", &reason);
    assert_true(SetCurrentDirectoryW(before));
    assert_null(by_name);
    assert_non_null(by_path);
    os_library_close(by_path);
    free(wide);
    text_free(&library);
    text_free(&reason);
}

TEST(a_pattern_finds_the_latest_version_first)
{
    struct strings found = {0};
    for (const char *const *name = PGPU_LIST("6.2/bin/hiprtc0602.dll", "6.4/bin/HIPRTC0604.DLL",
                                             "x/bin/hiprtc0600.dll", "6.4/bin/hiprtc0604.lib");
         *name; name++)
        write_file(*name, "");
    os_path_match(path_of("."), "[0-9].*/bin/hiprtc06*.dll", &found);
    assert_int_equal(found.count, 2);
    assert_contains(found.items[0], "6.4/bin/HIPRTC0604.DLL");
    strings_free(&found);
}

TEST(a_file_is_replaced_while_it_is_locked_and_known_under_any_spelling)
{
    struct os_locked_file locked;
    struct text name = {0};
    for (int i = 0; i < 4; i++)
        text_append(&name, "%0*d/", 80, i);
    text_append_string(&name, "r.json");
    write_file(name.data, "old");
    assert_int_equal(os_file_open_locked(path_of(name.data), &locked), 0);
    assert_int_equal(
        os_file_replace(path_of(name.data), &(struct os_bytes){"new\n", 4}, 1, OS_FILE_OF_USER), 0);
    os_close(locked.file);
    os_close(locked.lock);
    assert_holds(path_of(name.data), "new\n");
    text_free(&name);

    assert_true(os_file_would_replace(write_file("a.cu", ""), path_of("A.CU")));
    assert_true(os_file_would_replace(path_of("absent.npy"), path_of("x/../ABSENT.npy")));
    assert_false(os_file_would_replace(path_of("a.cu"), path_of("absent.npy")));
    assert_int_equal(os_file_check_output(path_of("none/a.cu")), ENOENT);
    assert_int_equal(os_file_read(path_of("."), 100, &name), EISDIR);
}

static void *close_soon(void *handle)
{
    os_sleep(0.5);
    CloseHandle(handle);
    return NULL;
}

/* Opens the file as most programs for Windows do to read it. */
static os_thread hold_for_a_while(const char *path, DWORD sharing)
{
    os_thread thread;
    wchar_t *wide = widen_path(path);
    HANDLE handle = CreateFileW(wide, GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    free(wide);
    assert_ptr_not_equal(handle, INVALID_HANDLE_VALUE);
    assert_int_equal(os_thread_start(close_soon, handle, &thread), 0);
    return thread;
}

TEST(a_writer_waits_for_a_reader_that_keeps_it_out)
{
    struct os_locked_file locked;
    os_thread reader = hold_for_a_while(write_file("held.json", "old"), FILE_SHARE_READ);
    assert_int_equal(os_file_open_locked(path_of("held.json"), &locked), 0);
    os_thread_join(reader);
    os_close(locked.file);
    os_close(locked.lock);

    reader = hold_for_a_while(path_of("held.json"), FILE_SHARE_READ | FILE_SHARE_WRITE);
    assert_int_equal(
        os_file_replace(path_of("held.json"), &(struct os_bytes){"new", 3}, 1, OS_FILE_OF_USER), 0);
    os_thread_join(reader);
    assert_holds(path_of("held.json"), "new");
}

TEST(a_replaced_file_keeps_its_permissions)
{
    struct os_file_facts facts;
    wchar_t *wide = widen(write_file("everyones", "old"));
    assert_int_equal(SetNamedSecurityInfoW(wide, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL,
                                           NULL, NULL, NULL),
                     0);
    free(wide);
    assert_int_equal(
        os_file_replace(path_of("everyones"), &(struct os_bytes){"new", 3}, 1, OS_FILE_OF_USER), 0);
    assert_int_equal(os_file_inspect(path_of("everyones"), &facts), 0);
    assert_false(facts.is_private);
    assert_int_equal(os_file_inspect(write_file("own", ""), &facts), 0);
    assert_true(facts.is_private);
}

static int count_up(const char *path)
{
    for (int i = 0; i < 25; i++) {
        struct os_locked_file locked;
        char count = 0;
        if (os_file_open_locked(path, &locked) != 0 ||
            os_file_read_end(locked.file, &count, 1) != 0)
            return 1;
        os_sleep(1e-3);
        if (os_file_replace(path, &(struct os_bytes){&(char){(char)(count + 1)}, 1}, 1,
                            OS_FILE_OF_USER) != 0)
            return 1;
        os_close(locked.file);
        os_close(locked.lock);
    }
    return 0;
}

TEST(processes_take_a_lock_in_turn)
{
    struct tool tools[3];
    struct text output = {0};
    write_file("count", "\1");
    for (size_t i = 0; i < COUNT(tools); i++)
        assert_int_equal(tool_start(PGPU_LIST(own.data, "count", path_of("count")), &tools[i]), 0);
    for (size_t i = 0; i < COUNT(tools); i++)
        assert_int_equal(tool_finish(&tools[i], &output), 0);
    assert_holds(path_of("count"), (char[]){1 + 3 * 25, 0});
    assert_false(os_path_exists(path_of("count.lock")));
    text_free(&output);
}

TEST(a_child_gets_its_words_as_they_are)
{
    struct text output = {0};
    struct text wanted = {0};
    for (const char *const *word = PGPU_LIST(ODD_WORDS); *word; word++)
        text_append(&wanted, "%s\n", *word);
    assert_true(tool_run(PGPU_LIST(own.data, "echo", ODD_WORDS), &output));
    assert_string_equal(output.data, wanted.data);
    assert_false(tool_run(PGPU_LIST(write_file("tool.bat", "exit 0")), &output));
    text_free(&output);
    text_free(&wanted);
}

TEST(a_killed_processs_temporary_folder_goes_and_a_live_ones_stays)
{
    struct worker workers[3];
    struct text folders[3] = {0};
    for (size_t i = 0; i < COUNT(workers); i++) {
        HANDLE handle;
        assert_int_equal(
            worker_start(PGPU_LIST(own.data, "scratch"), -1, OS_PROCESS_SELF, &workers[i]), 0);
        assert_true(os_channel_wait(workers[i].channel, 60));
        assert_true(message_receive(workers[i].channel, NULL, 0, &folders[i]));
        assert_false(os_channel_wait(workers[i].channel, 0.01));
        if (i == 1)
            assert_true(worker_stop(&workers[i]) < 0);
        assert_int_equal(
            open_handle(folders[i].data, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0, &handle), 0);
        assert_true(SetFileTime(handle, NULL, NULL, &(FILETIME){0, 30000000}) &&
                    CloseHandle(handle));
    }
    for (size_t i = 0; i < COUNT(workers); i++) {
        assert_int_equal(os_path_exists(folders[i].data), i != 1);
        worker_stop(&workers[i]);
        os_folder_remove(folders[i].data);
        text_free(&folders[i]);
    }
}

static int hold_scratch(void)
{
    struct scratch scratch = {0};
    if (scratch_create(&scratch) != 0 || !message_send(WORKER_CHANNEL, NULL, 0, &scratch.path))
        return 1;
    os_channel_await_end(WORKER_CHANNEL);
    return 0;
}

TEST(numbers_are_cs_in_any_locale)
{
    struct text text = {0};
    double value = 0;
    assert_non_null(setlocale(LC_ALL, "German"));
    text_append(&text, "%g %Lg", 1.5, 2.5L);
    const bool is_read = string_to_real("0.25", &value);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
    assert_string_equal(text.data, "1.5 2.5");
    assert_true(is_read && value == 0.25);
    text_free(&text);
}

static size_t comparisons;

static int compare_counting(const void *a, const void *b)
{
    comparisons++;
    return (a > b) - (a < b);
}

TEST(a_tree_stays_shallow_when_its_keys_come_in_order)
{
    static const char keys[1 << 14];
    void *tree = NULL;
    for (size_t i = 0; i < sizeof keys; i++)
        assert_ptr_equal(*(const void **)tsearch(&keys[i], &tree, compare_counting), &keys[i]);
    for (size_t i = 0; i < sizeof keys; i += 2)
        assert_non_null(tdelete(&keys[i], &tree, compare_counting));
    for (size_t i = 0; i < sizeof keys; i++)
        assert_int_equal(tdelete(&keys[i], &tree, compare_counting) != NULL, i % 2);
    assert_null(tree);
    assert_in_range(comparisons, sizeof keys, 100 * sizeof keys);
}

TEST(the_simulator_says_that_it_is_for_linux)
{
    pgpu_device *device;
    REFUSED(PGPU_NO_DRIVER, pgpu_device_open("sim-cuda", NULL, &device), "only on Linux");
}

static int serve(int count, char **words)
{
    if (strcmp(words[1], "compile") == 0)
        return !compiles_from_cache(words[2]);
    if (strcmp(words[1], "count") == 0)
        return count_up(words[2]);
    if (strcmp(words[1], "scratch") == 0)
        return hold_scratch();
    for (int i = 2; i < count; i++)
        puts(words[i]);
    return 0;
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cache_is_under_localappdata_and_sees_an_edited_header),
        cmocka_unit_test(a_header_that_is_named_with_a_backslash_is_cached_and_watched),
        cmocka_unit_test(a_cache_that_everyone_can_write_is_not_trusted),
        cmocka_unit_test(a_header_in_memory_cannot_climb_out_by_backslashes_or_a_drive),
        cmocka_unit_test(a_library_in_the_current_folder_is_never_loaded),
        cmocka_unit_test(a_pattern_finds_the_latest_version_first),
        cmocka_unit_test(a_file_is_replaced_while_it_is_locked_and_known_under_any_spelling),
        cmocka_unit_test(a_writer_waits_for_a_reader_that_keeps_it_out),
        cmocka_unit_test(a_replaced_file_keeps_its_permissions),
        cmocka_unit_test(processes_take_a_lock_in_turn),
        cmocka_unit_test(a_child_gets_its_words_as_they_are),
        cmocka_unit_test(a_killed_processs_temporary_folder_goes_and_a_live_ones_stays),
        cmocka_unit_test(numbers_are_cs_in_any_locale),
        cmocka_unit_test(a_tree_stays_shallow_when_its_keys_come_in_order),
        cmocka_unit_test(the_simulator_says_that_it_is_for_linux)};
    arguments = os_command_start(&count, arguments);
    if (count > 1)
        return serve(count, arguments);
    os_library_own_path(&own);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    os_folder_remove(path_of(""));
    return failures;
}
