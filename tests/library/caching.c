/* The cache, on a mock H100. A process's memory cannot be emptied alone, so what must come from the
 * disk is compiled in a child, which never uses its parent's. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support.h"

enum outcome {
    MISS,
    HIT,
    WRONG
};

static char folder[256];
static size_t log_size;

/* Each variant has a log and a constant of its own, by which a wrong entry would show. */
static enum outcome compile_with(unsigned variant, pgpu_compile_options options)
{
    static const char zeros[4096];
    char source[256];
    char *log = calloc(log_size + 16, 1);
    pgpu_mock *mock = pgpu_mock_create(&PGPU_MOCK_OPTIONS(.flags = PGPU_MOCK_NO_RECORD));
    pgpu_device *device = NULL;
    pgpu_program *program = NULL;
    memset(log + sprintf(log, "%u", variant), '.', log_size);
    pgpu_mock_set_compile_log(mock, log);
    snprintf(source, sizeof source, "%s\n__constant__ char c[%u]; __global__ void k() {}",
             options.source.text ? options.source.text : "", variant + 1);
    options.source.path = options.source.path ? options.source.path : "k.cu";
    options.source.text = source;
    options.kernels = options.kernels ? options.kernels : PGPU_LIST("k");
    options.flags |= PGPU_COMPILE_CACHE;
    const bool right =
        !pgpu_device_open("auto", &PGPU_DEVICE_OPTIONS(.driver = pgpu_mock_driver(mock)),
                          &device) &&
        !pgpu_compile(device, &options, &program) && strcmp(pgpu_program_log(program), log) == 0 &&
        pgpu_program_is_cached(program) == (pgpu_mock_get_totals(mock)->compiles == 0) &&
        !pgpu_copy_constant_memory(program, "c", zeros, variant + 1, NULL) &&
        pgpu_copy_constant_memory(program, "c", zeros, variant + 2, NULL);
    const bool cached = pgpu_program_is_cached(program);
    pgpu_program_release(program);
    pgpu_device_release(device);
    pgpu_mock_release(mock);
    free(log);
    return right ? (enum outcome)cached : WRONG;
}

#define COMPILE(variant, ...) compile_with(variant, PGPU_COMPILE_OPTIONS(__VA_ARGS__))

static pid_t start_child(unsigned variant, void (*before)(void))
{
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child > 0)
        return child;
    if (before)
        before();
    _exit((int)COMPILE(variant, .flags = 0));
}

static int finish(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

#define IN_CHILD(variant) finish(start_child(variant, NULL))

static pgpu_cache_info query(void)
{
    static char reason[256];
    pgpu_cache_info *info;
    OK(pgpu_cache_query(&info));
    pgpu_cache_info copy = *info;
    snprintf(reason, sizeof reason, "%s", info->reason);
    copy.reason = reason;
    pgpu_cache_info_release(info);
    return copy;
}

/* The path of the only file in the folder. */
static const char *only_entry(void)
{
    static char path[512];
    glob_t found;
    snprintf(path, sizeof path, "%s/*", folder);
    assert_int_equal(glob(path, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static int set_up(void **state)
{
    static int count;
    (void)state;
    snprintf(folder, sizeof folder, "%s/%d/cache", scratch_folder(), count++);
    log_size = 0;
    unsetenv("POLYGPU_CACHE_LIMIT");
    return setenv("POLYGPU_CACHE_DIR", folder, 1) || pgpu_cache_clear();
}

TEST(an_entry_is_private_and_serves_this_process_and_others)
{
    struct stat status;
    assert_int_equal(COMPILE(1, .flags = 0), MISS);
    assert_int_equal(IN_CHILD(1), HIT);
    assert_int_equal(stat(folder, &status) || (status.st_mode & 0077), 0);
    assert_int_equal(stat(only_entry(), &status) || (status.st_mode & 0077), 0);
    assert_int_equal(query().bytes, status.st_size);
    assert_int_equal(unlink(only_entry()), 0);
    assert_int_equal(COMPILE(1, .flags = 0), HIT);
    OK(pgpu_cache_clear());
    assert_int_equal(COMPILE(1, .flags = 0), MISS);
}

TEST(the_key_covers_all_that_goes_in)
{
    const pgpu_header headers[] = {{"h.h", "a"}, {"h.h", "b"}, {"i.h", "b"}};
    const pgpu_compile_options variants[] = {
        PGPU_COMPILE_OPTIONS(.flags = 0),
        PGPU_COMPILE_OPTIONS(.flags = PGPU_COMPILE_FAST_MATH),
        PGPU_COMPILE_OPTIONS(.source.text = "__global__ void j() {}"),
        PGPU_COMPILE_OPTIONS(.source.text = "__global__ void j() {}", .kernels = PGPU_LIST("j")),
        PGPU_COMPILE_OPTIONS(.defines = PGPU_LIST("A=1")),
        PGPU_COMPILE_OPTIONS(.defines = PGPU_LIST("A=2")),
        PGPU_COMPILE_OPTIONS(.options = PGPU_LIST("-lineinfo")),
        PGPU_COMPILE_OPTIONS(.headers = &headers[0], .header_count = 1),
        PGPU_COMPILE_OPTIONS(.headers = &headers[1], .header_count = 1),
        PGPU_COMPILE_OPTIONS(.headers = &headers[2], .header_count = 1),
        PGPU_COMPILE_OPTIONS(.source.path = "j.cu")};
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < COUNT(variants); i++)
            assert_int_equal(compile_with(1, variants[i]), round == 0 ? MISS : HIT);
}

TEST(a_header_that_appears_earlier_on_the_path_is_seen)
{
    char first[256];
    char second[256];
    snprintf(first, sizeof first, "%s/first", scratch_folder());
    snprintf(second, sizeof second, "%s/second", scratch_folder());
    const pgpu_compile_options options =
        PGPU_COMPILE_OPTIONS(.source.text = "#include <h.h>",
                             .include_folders = PGPU_LIST(first, second));
    scratch_file("second/h.h", "//a", 3);
    assert_int_equal(compile_with(1, options), MISS);
    assert_int_equal(compile_with(1, options), HIT);
    scratch_file("first/h.h", "//b", 3);
    assert_int_equal(compile_with(1, options), MISS);
}

TEST(a_header_beside_a_link_is_seen)
{
    char link[256];
    snprintf(link, sizeof link, "%s/near/a.h", scratch_folder());
    const pgpu_compile_options options =
        PGPU_COMPILE_OPTIONS(.source.text = "#include <near/a.h>",
                             .include_folders = PGPU_LIST(scratch_folder()));
    scratch_file("near/b.h", "//1", 3);
    assert_int_equal(symlink(scratch_file("far/a.h", "#include \"b.h\"", 14), link), 0);
    assert_int_equal(compile_with(1, options), MISS);
    assert_int_equal(compile_with(1, options), HIT);
    scratch_file("near/b.h", "//2", 3);
    assert_int_equal(compile_with(1, options), MISS);
}

TEST(what_cannot_be_known_is_not_cached)
{
    for (int round = 0; round < 2; round++) {
        assert_int_equal(COMPILE(1, .source.text = "#if 0\n#include NAME\n#endif"), MISS);
        assert_int_equal(COMPILE(1, .source.text = "#if __has_include (NAME)\n#endif"), MISS);
        assert_int_equal(COMPILE(1, .source.text = "#define WHEN __TIME__"), MISS);
        assert_int_equal(COMPILE(1, .options = PGPU_LIST("-I/usr/include")), MISS);
    }
    assert_int_equal(query().entries, 0);
}

TEST(a_bad_entry_is_a_miss_and_is_replaced)
{
    assert_int_equal(IN_CHILD(1), MISS);
    const off_t size = (off_t)query().bytes;
    const off_t lengths[] = {0, 8, size / 2, size - 1, size + 1};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        assert_int_equal(truncate(only_entry(), lengths[i]), 0);
        assert_int_equal(IN_CHILD(1), MISS);
    }
    FILE *file = fopen(only_entry(), "r+b");
    assert_int_equal(fseek(file, size / 2, SEEK_SET) || fputc(0xFF, file) < 0 || fclose(file), 0);
    assert_int_equal(IN_CHILD(1), MISS);
    assert_int_equal(IN_CHILD(1), HIT);
}

TEST(an_entry_under_the_name_of_another_is_a_miss)
{
    char first[512];
    char aside[512];
    assert_int_equal(IN_CHILD(1), MISS);
    snprintf(first, sizeof first, "%s", only_entry());
    snprintf(aside, sizeof aside, "%s/aside", scratch_folder());
    assert_int_equal(rename(first, aside), 0);
    assert_int_equal(IN_CHILD(2), MISS);
    assert_int_equal(rename(aside, only_entry()), 0);
    assert_int_equal(IN_CHILD(2), MISS);
}

TEST(what_others_can_write_is_not_trusted)
{
    assert_int_equal(IN_CHILD(1), MISS);
    assert_int_equal(chmod(only_entry(), 0666), 0);
    assert_int_equal(IN_CHILD(1), MISS);
    assert_int_equal(chmod(folder, 0770), 0);
    assert_int_equal(IN_CHILD(1), MISS);
    assert_int_equal(IN_CHILD(2), MISS);
    assert_contains(query().reason, "others can write");
    assert_int_equal(chmod(folder, 0700), 0);
    assert_int_equal(IN_CHILD(1), HIT);
    assert_int_equal(query().entries, 1);
}

static void fill_the_disk(void)
{
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){64, 64});
}

static void lose_home(void)
{
    unsetenv("POLYGPU_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
}

/* Not even root can make a folder there. */
static void have_a_read_only_home(void)
{
    lose_home();
    setenv("HOME", "/proc", 1);
}

static void have_a_home(void)
{
    lose_home();
    setenv("HOME", folder, 1);
}

TEST(a_full_disk_and_a_missing_home_fail_nothing)
{
    for (int round = 0; round < 2; round++) {
        assert_int_equal(finish(start_child(1, fill_the_disk)), MISS);
        assert_int_equal(query().bytes, 0);
        assert_int_equal(finish(start_child(1, lose_home)), MISS);
        assert_int_equal(finish(start_child(1, have_a_read_only_home)), MISS);
        assert_int_equal(finish(start_child(1, have_a_home)), round == 0 ? MISS : HIT);
    }
}

TEST(the_limit_evicts_the_oldest_and_nothing_else)
{
    char path[512];
    log_size = 10000;
    setenv("POLYGPU_CACHE_LIMIT", "35K", 1);
    assert_int_equal(IN_CHILD(1), MISS);
    assert_int_equal(utimensat(AT_FDCWD, only_entry(), (struct timespec[2]){{0}}, 0), 0);
    snprintf(path, sizeof path, "%s/notes", folder);
    assert_int_equal(fclose(fopen(path, "w")), 0);
    for (unsigned variant = 2; variant <= 4; variant++)
        assert_int_equal(IN_CHILD(variant), MISS);
    assert_int_equal(query().entries, 3);
    for (unsigned variant = 4; variant >= 1; variant--)
        assert_int_equal(IN_CHILD(variant), variant == 1 ? MISS : HIT);
    OK(pgpu_cache_clear());
    assert_string_equal(only_entry(), path);

    setenv("POLYGPU_CACHE_LIMIT", "0", 1);
    assert_int_equal(COMPILE(1, .flags = 0) + COMPILE(1, .flags = 0), MISS);
    setenv("POLYGPU_CACHE_LIMIT", "lots", 1);
    REFUSED(PGPU_BAD_ARGUMENT, pgpu_cache_query(&(pgpu_cache_info *){NULL}), "LIMIT=lots");
}

TEST(thirty_two_processes_share_a_cold_cache)
{
    pid_t children[32];
    for (unsigned i = 0; i < COUNT(children); i++)
        children[i] = start_child(i % 2, NULL);
    for (size_t i = 0; i < COUNT(children); i++)
        assert_in_range(finish(children[i]), MISS, HIT);
    assert_int_equal(query().entries, 2);
}

/* What one writer leaves for the next. */
struct relay {
    long mean_life; /* in nanoseconds */
    size_t seen[WRONG + 1];
};

/* Compiles what the writer before it was making, and then a new entry. It sets the time of its own
 * death, which is then exact however busy the machine is. That time is random, about a mean that
 * follows the moment at which an entry appears. */
static _Noreturn void write_until_killed(unsigned variant, long share, struct relay *relay)
{
    const enum outcome outcome = COMPILE(variant - 1, .flags = 0);
    relay->seen[outcome]++;
    relay->mean_life += relay->mean_life / (outcome == MISS ? 16 : -16);
    const long life = relay->mean_life * share / 1000;
    const struct itimerspec when = {.it_value = {life / 1000000000, life % 1000000000}};
    struct sigevent death = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &death, &timer) == 0 &&
        timer_settime(timer, 0, &when, NULL) == 0 && COMPILE(variant, .flags = 0) == MISS)
        pause();
    _exit(WRONG);
}

static bool an_entry_is_half_written(void)
{
    char pattern[512];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*.entry.*", folder);
    const bool any = glob(pattern, 0, NULL, &found) == 0;
    globfree(&found);
    return any;
}

TEST(writers_that_are_killed_spoil_nothing)
{
    struct relay *relay =
        mmap(NULL, sizeof *relay, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    unsigned seed = 6;
    bool killed_in_a_write = false;
    assert_true(relay != MAP_FAILED);
    relay->mean_life = 200000;
    log_size = 20000;
    setenv("POLYGPU_CACHE_LIMIT", "70K", 1); /* so that each writer evicts too */
    for (unsigned variant = 1; variant <= 1000; variant++) {
        const long share = 750 + rand_r(&seed) % 500;
        const pid_t writer = fork();
        if (writer == 0)
            write_until_killed(variant, share, relay);
        assert_int_equal(finish(writer), -SIGKILL);
        killed_in_a_write = killed_in_a_write || an_entry_is_half_written();
    }
    assert_in_range(IN_CHILD(1000), MISS, HIT);
    assert_int_equal(relay->seen[WRONG], 0);
    assert_true(relay->seen[MISS] > 0 && relay->seen[HIT] > 0 && killed_in_a_write);
    munmap(relay, sizeof *relay);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_entry_is_private_and_serves_this_process_and_others, set_up),
        cmocka_unit_test_setup(the_key_covers_all_that_goes_in, set_up),
        cmocka_unit_test_setup(a_header_that_appears_earlier_on_the_path_is_seen, set_up),
        cmocka_unit_test_setup(a_header_beside_a_link_is_seen, set_up),
        cmocka_unit_test_setup(what_cannot_be_known_is_not_cached, set_up),
        cmocka_unit_test_setup(a_bad_entry_is_a_miss_and_is_replaced, set_up),
        cmocka_unit_test_setup(an_entry_under_the_name_of_another_is_a_miss, set_up),
        cmocka_unit_test_setup(what_others_can_write_is_not_trusted, set_up),
        cmocka_unit_test_setup(a_full_disk_and_a_missing_home_fail_nothing, set_up),
        cmocka_unit_test_setup(the_limit_evicts_the_oldest_and_nothing_else, set_up),
        cmocka_unit_test_setup(thirty_two_processes_share_a_cold_cache, set_up),
        cmocka_unit_test_setup(writers_that_are_killed_spoil_nothing, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
