// Table files: a header, then the table as it lies in memory.
#include "solver/tables/store.h"

#include "common/base/cancel.h"
#include "common/base/io/file.h"
#include "common/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#define MAGIC "fourfold"

enum { LOCK_POLL_US = 20000 };

typedef struct {
    char magic[8];
    uint64_t version;
    uint64_t bytes;
    uint64_t checksum; // XXH3, seeded by the table's name
} Header;

typedef struct {
    const TableStore *store;
    const TableSpec *spec;
    char path[PATH_MAX];
    void *table;
} Loading;

bool table_store_default_folder(char folder[PATH_MAX], Error *error)
{
    static const FolderChoice choices[] = {{"FOURFOLD_TABLES", ""},
                                           {"CACHE_DIRECTORY", ""},
                                           {"XDG_CACHE_HOME", "fourfold"},
                                           {"HOME", ".cache/fourfold"},
                                           {NULL, NULL}};
    return file_choose_folder(choices, folder, error);
}

static Header header_for(const Loading *loading)
{
    const TableSpec *spec = loading->spec;
    Header header = {.version = spec->version, .bytes = spec->bytes};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    header.checksum = XXH3_64bits_withSeed(loading->table, spec->bytes,
                                           XXH3_64bits(spec->name, strlen(spec->name)));
    return header;
}

// NULL if the table was read, else what is wrong with its file.
static const char *read_table(const Loading *loading)
{
    FILE *file = fopen(loading->path, "rbe");
    if (!file)
        return errno == ENOENT || errno == ENOTDIR ? "missing" : "unreadable";
    const char *fault = NULL;
    Header header;
    const bool has_header = fread(&header, sizeof header, 1, file) == 1;
    if (has_header && memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        fault = "damaged";
    else if (has_header && header.version != loading->spec->version)
        fault = "from another version";
    else if (!has_header || fread(loading->table, loading->spec->bytes, 1, file) != 1)
        fault = "truncated";
    if (!fault) {
        const Header expected = header_for(loading);
        fault =
            memcmp(&header, &expected, sizeof header) != 0 || fgetc(file) != EOF ? "damaged" : NULL;
    }
    fclose(file);
    return fault;
}

static void notify(const Loading *loading, const Error *notice)
{
    if (loading->store->on_notice)
        loading->store->on_notice(loading->store->context, notice->message);
}

// The lock goes when the descriptor is closed or the process dies. -1 with the error set.
static int lock_folder(const Loading *loading, Error *error)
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
    const Loading *loading = context;
    if (loading->store->on_progress)
        loading->store->on_progress(loading->store->context, loading->spec->name, fraction);
}

static bool build_table(Loading *loading, const char *fault, Error *error)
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

static bool save_table(const Loading *loading, Error *error)
{
    const Header header = header_for(loading);
    const FilePart parts[] = {{&header, sizeof header}, {loading->table, loading->spec->bytes}};
    unlink(loading->path); // a bad file must not take the room that its successor needs
    return file_replace(loading->path, parts, COUNT_OF(parts), error);
}

static bool make_table(Loading *loading, bool *built, Error *error)
{
    if (loading->store->only_read)
        return FAIL(error, ERROR_FAILED, "%s is %s", loading->path, read_table(loading));
    Error unsaved;
    const int lock = lock_folder(loading, &unsaved);
    const char *fault = read_table(loading); // another process may have made it meanwhile
    bool ok = true;
    if (!cancel_check(error)) {
        ok = false;
    } else if (fault && lock < 0 && loading->store->must_save) {
        *error = unsaved;
        ok = false;
    } else if (fault) {
        *built = ok = build_table(loading, fault, error);
        if (ok && (lock < 0 || !save_table(loading, &unsaved))) {
            *error = unsaved;
            ok = !loading->store->must_save;
            error_append(&unsaved, "; the table is used from memory, and built again next time");
            if (ok)
                notify(loading, &unsaved);
        }
    }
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

void *table_store_load(const TableStore *store, const TableSpec *spec, bool *built, Error *error)
{
    Loading loading = {.store = store, .spec = spec};
    if (!cancel_check(error) || !find_path(store, spec, loading.path, error))
        return NULL;
    loading.table = memory_new_huge(spec->bytes, error);
    if (loading.table && read_table(&loading) && !make_table(&loading, built, error)) {
        memory_free_huge(loading.table, spec->bytes);
        return NULL;
    }
    return loading.table;
}
