// Opens and closes the history's SQLite file.
#include "common/base/cancel.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "controller/history/storage/schema.h"
#include "controller/robot/latch/latch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { BUSY_MS = 10000 };
// SQLite runs this many instructions between looks at whether a query is cancelled.
enum { CANCEL_STEPS = 1000 };

bool history_default_path(char path[PATH_MAX], Error *error)
{
    char folder[PATH_MAX];
    return latch_folder(folder, error) && file_join_path(path, folder, "history.db", error);
}

static bool connect_to(History *history, const char *name, int flags, Error *error)
{
    sqlite3_close(history->database);
    return (sqlite3_open_v2(name, &history->database, flags | SQLITE_OPEN_NOMUTEX, NULL) ==
                SQLITE_OK &&
            sqlite3_busy_timeout(history->database, BUSY_MS) == SQLITE_OK) ||
           database_fail(history, error);
}

static bool open_file(History *history, bool to_write, Error *error)
{
    const bool is_missing = access(history->path, F_OK) != 0 && errno == ENOENT;
    int version = 0;
    if (to_write || !is_missing) {
        // Even a reader opens it for writing where it may, to roll back what a killed writer left.
        const int flags = SQLITE_OPEN_READWRITE | (to_write ? SQLITE_OPEN_CREATE : 0);
        if (!connect_to(history, history->path, flags, error))
            return false;
        if (!schema_read_version(history, &version, error))
            return false;
    }
    // A reader must not make the file, so it reads empty tables in memory.
    if (!version && !to_write && !connect_to(history, ":memory:", SQLITE_OPEN_READWRITE, error))
        return false;
    return schema_upgrade(history, version, to_write || !version, error);
}

static bool make_parent(const char *path, Error *error)
{
    char folder[PATH_MAX] = "";
    const char *slash = strrchr(path, '/');
    text_append(folder, sizeof folder, "%.*s", slash ? (int)(slash - path) : 0, path);
    return !*folder || file_make_folders(folder, error);
}

static int is_cancelled(void *unused)
{
    (void)unused;
    return !cancel_check(NULL);
}

History *history_open(const char *path, bool to_write, Error *error)
{
    History *history = memory_new(1, sizeof *history, error);
    if (!history)
        return NULL;
    char live_path[PATH_MAX + 16] = "";
    // SQLite would take some relative names for a URI or for memory.
    text_append(history->path, sizeof history->path, "%s%s", *path == '/' ? "" : "./", path);
    text_append(history->reserve_path, sizeof history->reserve_path, "%s-reserve", path);
    text_append(live_path, sizeof live_path, "%s-live", path);
    history->live = -1;
    if ((!to_write || make_parent(path, error)) && open_file(history, to_write, error)) {
        history->live = open(live_path, O_CLOEXEC | (to_write ? O_RDWR | O_CREAT : O_RDONLY), 0666);
        if (!to_write) // a writer is never cancelled: an attempt that was stopped must be saved
            sqlite3_progress_handler(history->database, CANCEL_STEPS, is_cancelled, NULL);
        return history;
    }
    history_free(history);
    return NULL;
}

void history_free(History *history)
{
    if (!history)
        return;
    history_await_start_mark(history);
    sqlite3_close(history->database);
    if (history->live >= 0)
        close(history->live);
    free(history);
}
