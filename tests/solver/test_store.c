// Tests of the table store, with a toy table: bad files, full disks and several processes at once.
#include "common/base/io/file.h"
#include "tests/support/support.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BYTES = 100000 };

static char notices[4096];

static bool build_toy(void *table, const Progress *progress, Error *failure)
{
    (void)failure;
    for (int i = 0; i < BYTES; i++)
        ((uint8_t *)table)[i] += (uint8_t)(i * 7); // wrong unless the memory was zeroed
    progress->report(progress->context, 0.5);
    usleep(20000); // leaves room for another process to arrive
    return true;
}

static void on_notice(void *context, const char *message)
{
    (void)context;
    snprintf(notices, sizeof notices, "%s", message);
}

static bool is_mapped;

// Loads the toy table. Returns 1 if it was built, 0 if it was read, and -1 if it failed or is
// wrong.
static int load(const char *folder, uint32_t version, bool must_save)
{
    notices[0] = '\0';
    bool built = false;
    const TableStore store = {
        .folder = folder, .must_save = must_save, .on_notice = on_notice, .size = TABLES_SMALL};
    const TableSpec spec = {.name = "toy",
                            .version = version,
                            .bytes = BYTES,
                            .build = build_toy,
                            .is_mapped = is_mapped};
    uint8_t *table = table_store_load(&store, &spec, &built, &error);
    bool right = table != NULL;
    for (int i = 0; right && i < BYTES; i++)
        right = table[i] == (uint8_t)(i * 7);
    table_store_free(&spec, table);
    return right ? built : -1;
}

TEST(a_table_is_built_once_and_again_whenever_its_file_is_bad)
{
    const char *folder = scratch_folder();
    assert_int_equal(load(folder, 1, true), 1);
    assert_int_equal(load(folder, 1, true), 0);
    char path[PATH_MAX];
    size_t size = 0;
    assert_ok(file_join_path(path, folder, "toy.table", &error));
    char *good = file_read(path, (size_t)2 * BYTES, &size, &error);
    assert_ok(good);
    const struct {
        size_t size, flipped;
        const char *notice;
    } faults[] = {{0, size, "truncated"},       {size - 1, size, "truncated"},
                  {size + 1, size, "damaged"},  {size, 0, "damaged"},
                  {size, 8, "another version"}, {size, 16, "damaged"},
                  {size, 24, "damaged"},        {size, size - 1, "damaged"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        good[faults[i].flipped] ^= 1;
        write_file(folder, "toy.table", good, faults[i].size);
        good[faults[i].flipped] ^= 1;
        assert_int_equal(load(folder, 1, true), 1);
        assert_non_null(strstr(notices, faults[i].notice));
        assert_int_equal(load(folder, 1, true), 0);
    }
    assert_int_equal(load(folder, 2, true), 1);
    free(good);
}

TEST(of_processes_that_start_at_once_one_builds_and_all_succeed)
{
    enum { PROCESSES = 6 };
    const char *folder = scratch_folder();
    for (int i = 0; i < PROCESSES; i++)
        if (fork() == 0)
            _exit(load(folder, 1, true));
    int builds = 0;
    for (int i = 0; i < PROCESSES; i++) {
        int status = 0;
        assert_true(wait(&status) > 0 && WIFEXITED(status));
        builds += WEXITSTATUS(status);
    }
    assert_int_equal(builds, 1);
}

TEST(a_full_disk_leaves_no_file_and_the_table_still_works)
{
    const char *folder = scratch_folder();
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){BYTES / 2, before.rlim_max});
    const int strict = load(folder, 1, true);
    const int lenient = load(folder, 1, false);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_refused(strict != -1, "cannot write");
    assert_int_equal(lenient, 1);
    assert_non_null(strstr(notices, "used from memory"));
    char path[PATH_MAX];
    assert_ok(file_join_path(path, folder, "toy.table.new", &error));
    assert_int_equal(access(path, F_OK), -1);
    assert_int_equal(load(folder, 1, true), 1);
}

TEST(a_folder_that_cannot_be_made_is_no_bar_to_solving)
{
    assert_int_equal(load("/dev/null/tables", 1, false), 1);
    assert_refused(load("/dev/null/tables", 1, true) != -1, "/dev/null");
}

static bool is_file_mapped(const char *folder)
{
    char *maps = file_read_text("/proc/self/maps", 1 << 24, &error);
    assert_ok(maps);
    const bool is_there = strstr(maps, folder);
    free(maps);
    return is_there;
}

TEST(a_mapped_table_stays_in_its_file_unless_that_cannot_be_saved)
{
    const char *folder = scratch_folder();
    const TableSpec spec = {.name = "toy", .bytes = BYTES, .build = build_toy, .is_mapped = true};
    void *table = table_store_load(&(TableStore){.folder = folder}, &spec, &(bool){false}, &error);
    assert_true(is_file_mapped(folder));
    table_store_free(&spec, table);
    assert_false(is_file_mapped(folder));
    is_mapped = true;
    assert_int_equal(load(folder, 0, true), 0);
    assert_int_equal(load("/dev/null/folder", 0, false), 1);
    is_mapped = false;
}

RUN_TESTS(CASE(a_mapped_table_stays_in_its_file_unless_that_cannot_be_saved),
          CASE(a_table_is_built_once_and_again_whenever_its_file_is_bad),
          CASE(of_processes_that_start_at_once_one_builds_and_all_succeed),
          CASE(a_full_disk_leaves_no_file_and_the_table_still_works),
          CASE(a_folder_that_cannot_be_made_is_no_bar_to_solving))
