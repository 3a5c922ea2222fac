// The reading and writing of table files. A file is a header, then the table as it lies in memory.
#include "solver/tables/store.h"

#include "common/base/cancel.h"
#include "common/base/io/file.h"
#include "common/base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#define MAGIC "fourfold"

enum { LOCK_POLL_US = 20000 };

typedef struct {
    char magic[8];
    uint64_t version;
    uint64_t bytes;
    uint64_t checksum; // XXH3, seeded by the table's name
} TableHeader;

typedef struct {
    const TableStore *store;
    const TableSpec *spec;
    char path[PATH_MAX];
    void *table;
} TableLoading;

bool table_store_default_folder(char folder[PATH_MAX], Error *error)
{
    static const FolderChoice choices[] = {{"FOURFOLD_TABLES", ""},
                                           {"CACHE_DIRECTORY", ""},
                                           {"XDG_CACHE_HOME", "fourfold"},
                                           {"HOME", ".cache/fourfold"},
                                           {NULL, NULL}};
    return file_choose_folder(choices, folder, error);
}

static TableHeader header_for(const TableLoading *loading)
{
    const TableSpec *spec = loading->spec;
    TableHeader header = {.version = spec->version, .bytes = spec->bytes};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    header.checksum = XXH3_64bits_withSeed(loading->table, spec->bytes,
                                           XXH3_64bits(spec->name, strlen(spec->name)));
    return header;
}

// Returns NULL if the table was read, and else what is wrong with its file.
static const char *read_table(const TableLoading *loading)
{
    FILE *file = fopen(loading->path, "rbe");
    if (!file)
        return errno == ENOENT || errno == ENOTDIR ? "missing" : "unreadable";
    const char *fault = NULL;
    TableHeader header;
    const bool has_header = fread(&header, sizeof header, 1, file) == 1;
    if (has_header && memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        fault = "damaged";
    else if (has_header && header.version != loading->spec->version)
        fault = "from another version";
    else if (!has_header || fread(loading->table, loading->spec->bytes, 1, file) != 1)
        fault = "truncated";
    if (!fault) {
        const TableHeader expected = header_for(loading);
        fault =
            memcmp(&header, &expected, sizeof header) != 0 || fgetc(file) != EOF ? "damaged" : NULL;
    }
    fclose(file);
    return fault;
}

static void notify(const TableLoading *loading, const Error *notice)
{
    if (loading->store->on_notice)
        loading->store->on_notice(loading->store->context, notice->message);
}

// Returns a descriptor that holds the folder's lock, or -1 with the error set. The lock goes when
// the descriptor is closed or the process dies.
static int lock_folder(const TableLoading *loading, Error *error)
{
    char path[PATH_MAX];
    if (!file_make_folders(loading->store->folder, error) ||
        !file_join_path(path, loading->store->folder, "lock", error))
        return -1;
    const int lock = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        error_record(error, ERROR_FAILED, "cannot write %s: %s", path, strerror(errno));
        return -1;
    }
    if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        notify(loading, &(Error){.message = "waiting for another process that is building tables"});
        while (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && cancel_check(NULL))
            usleep(LOCK_POLL_US);
    }
    return lock;
}

static void report_progress(void *context, double fraction)
{
    const TableLoading *loading = context;
    if (loading->store->on_progress)
        loading->store->on_progress(loading->store->context, loading->spec->name, fraction);
}

static bool build_table(TableLoading *loading, const char *fault, Error *error)
{
    if (strcmp(fault, "missing") != 0) {
        Error notice;
        error_record(&notice, ERROR_NONE, "%s is %s; building it again", loading->path, fault);
        notify(loading, &notice);
    }
    memset(loading->table, 0, loading->spec->bytes);
    report_progress(loading, 0);
    const TableSpec *spec = loading->spec;
    const Progress progress = {report_progress, loading};
    if (!(spec->build ? spec->build(loading->table, &progress, error)
                      : spec->derive(loading->table, spec->source, &progress, error)))
        return false;
    report_progress(loading, 1);
    return true;
}

static bool save_table(const TableLoading *loading, Error *error)
{
    const TableHeader header = header_for(loading);
    const FilePart parts[] = {{&header, sizeof header}, {loading->table, loading->spec->bytes}};
    unlink(loading->path); // a bad file must not take the room that its successor needs
    return file_replace(loading->path, parts, COUNT_OF(parts), error);
}

// Builds and saves the table. `lock_failure` is why the folder could not be locked, or NULL.
static bool build_and_save(TableLoading *loading, const Error *lock_failure, bool *built,
                           Error *error)
{
    const char *fault = read_table(loading); // another process may have made it meanwhile
    if (!cancel_check(error))
        return false;
    if (!fault)
        return true;
    if (lock_failure && loading->store->must_save) {
        *error = *lock_failure;
        return false;
    }
    *built = build_table(loading, fault, error);
    if (!*built)
        return false;
    if (lock_failure)
        *error = *lock_failure;
    else if (save_table(loading, error))
        return true;
    if (loading->store->must_save)
        return false;
    Error notice = *error;
    error_append(&notice, "; the table is used from memory, and built again next time");
    notify(loading, &notice);
    return true;
}

// Makes a table whose file is missing or bad, while holding the folder's lock.
static bool make_table(TableLoading *loading, bool *built, Error *error)
{
    if (loading->store->only_read)
        return FAIL(error, ERROR_FAILED, "%s is %s", loading->path, read_table(loading));
    Error lock_failure;
    const int lock = lock_folder(loading, &lock_failure);
    const bool ok = build_and_save(loading, lock < 0 ? &lock_failure : NULL, built, error);
    if (lock >= 0)
        close(lock);
    return ok;
}

static bool find_path(const TableStore *store, const TableSpec *spec, char path[PATH_MAX],
                      Error *error)
{
    char name[NAME_MAX];
    snprintf(name, sizeof name, "%s.table", spec->name);
    return file_join_path(path, store->folder, name, error);
}

bool table_store_has(const TableStore *store, const TableSpec *spec)
{
    char path[PATH_MAX];
    return find_path(store, spec, path, &(Error){0}) && access(path, F_OK) == 0;
}

bool table_store_has_any(const TableStore *store, const char *prefix)
{
    DIR *folder = opendir(store->folder);
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *file; !found && (file = readdir(folder));)
        found = strncmp(file->d_name, prefix, strlen(prefix)) == 0;
    closedir(folder);
    return found;
}

// Returns the table's place in a mapping of its file, or NULL if the file is not this table.
static void *map_file(const TableLoading *loading)
{
    const TableHeader header = header_for(loading);
    const size_t bytes = sizeof header + loading->spec->bytes;
    const int file = open(loading->path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    char *start = lseek(file, 0, SEEK_END) == (off_t)bytes
                      ? mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
    close(file);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, bytes, MADV_RANDOM);
    if (memcmp(start, &header, sizeof header) == 0)
        return start + sizeof header;
    munmap(start, bytes);
    return NULL;
}

// A mapped table begins after its file's header, and any other at the start of a page.
static size_t bytes_before(const void *table)
{
    return (uintptr_t)table % (2 * sizeof(TableHeader));
}

void table_store_trim(const TableSpec *spec, void *table)
{
    const size_t before = bytes_before(table);
    if (before)
        madvise((char *)table - before, before + spec->bytes, MADV_DONTNEED);
}

void table_store_free(const TableSpec *spec, void *table)
{
    const size_t before = bytes_before(table);
    if (table)
        memory_free_huge((char *)table - before, before + spec->bytes);
}

void *table_store_load(const TableStore *store, const TableSpec *spec, bool *built, Error *error)
{
    TableLoading loading = {.store = store, .spec = spec};
    if (!cancel_check(error) || !find_path(store, spec, loading.path, error))
        return NULL;
    loading.table = memory_new_huge(spec->bytes, error);
    if (loading.table && read_table(&loading) && !make_table(&loading, built, error)) {
        memory_free_huge(loading.table, spec->bytes);
        return NULL;
    }
    void *mapped = loading.table && spec->is_mapped ? map_file(&loading) : NULL;
    if (!mapped)
        return loading.table;
    memory_free_huge(loading.table, spec->bytes);
    return mapped;
}
