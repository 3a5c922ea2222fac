// Opens the history's SQLite file, and passes JSON in and out of SQL.
#include "controller/history/database.h"

#include "common/base/cancel.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "controller/robot/latch/latch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SCHEMA_VERSION = 2, APPLICATION_ID = 0x34666f6c, BUSY_MS = 10000 };
// SQLite runs this many instructions between looks at whether a query is cancelled.
enum { CANCEL_STEPS = 1000 };

// The history's tables. `attempts` has few columns, so that a summary reads little.
static const char SCHEMA[] =
    "CREATE TABLE IF NOT EXISTS attempts (id INTEGER PRIMARY KEY, kind TEXT NOT NULL,"
    " solved INTEGER NOT NULL, total_ms INTEGER, scan_ms INTEGER, think_ms INTEGER,"
    " move_ms INTEGER, turning_ms INTEGER, sliding_ms INTEGER,"
    " frame_bytes INTEGER NOT NULL DEFAULT 0, size INTEGER NOT NULL DEFAULT 4);"
    "CREATE INDEX IF NOT EXISTS attempts_with_frames ON attempts (id) WHERE frame_bytes > 0;"
    "CREATE INDEX IF NOT EXISTS real_times ON attempts (total_ms) WHERE kind = 'real' AND solved;"
    "CREATE TABLE IF NOT EXISTS configurations (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);"
    "CREATE TABLE IF NOT EXISTS details (id INTEGER PRIMARY KEY REFERENCES attempts,"
    " armed_at TEXT NOT NULL, version TEXT NOT NULL, rig TEXT NOT NULL,"
    " configuration INTEGER NOT NULL REFERENCES configurations, speed INTEGER NOT NULL,"
    " time INTEGER NOT NULL, threads INTEGER NOT NULL, scramble TEXT, reason TEXT, state TEXT,"
    " solution TEXT, length INTEGER, confidence REAL, recoveries INTEGER, throttled TEXT,"
    " drift REAL, calibration INTEGER REFERENCES configurations, motion TEXT);"
    "CREATE TABLE IF NOT EXISTS frames (attempt INTEGER NOT NULL REFERENCES attempts,"
    " look INTEGER NOT NULL, camera INTEGER NOT NULL, at_ms REAL NOT NULL,"
    " stickers TEXT NOT NULL, jpeg BLOB NOT NULL);"
    "CREATE INDEX IF NOT EXISTS frames_of_attempt ON frames (attempt);";

bool history_default_path(char path[PATH_MAX], Error *error)
{
    char folder[PATH_MAX];
    return latch_folder(folder, error) && file_join_path(path, folder, "history.db", error);
}

bool database_fail(const History *history, Error *error)
{
    const int code = sqlite3_errcode(history->database);
    return FAIL(error, code == SQLITE_NOTADB ? ERROR_INPUT : ERROR_FAILED, "the history %s: %s",
                history->path, sqlite3_errmsg(history->database));
}

static bool execute(History *history, const char *sql, Error *error)
{
    return sqlite3_exec(history->database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(history, error);
}

static bool create_tables(History *history, Error *error)
{
    char stamp[96] = "";
    text_append(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                APPLICATION_ID, SCHEMA_VERSION);
    return execute(history, "BEGIN IMMEDIATE", error) && execute(history, SCHEMA, error) &&
           execute(history, stamp, error);
}

// Fails unless this program can read the file. Sets `is_new` if there is nothing in it yet.
static bool check_version(History *history, bool *is_new, Error *error)
{
    sqlite3_stmt *statement =
        database_prepare(history,
                         "SELECT application_id, user_version, (SELECT count(*) FROM "
                         "sqlite_master) FROM pragma_application_id, pragma_user_version",
                         NULL, error);
    if (!statement)
        return false;
    const int status = sqlite3_step(statement);
    const int application = sqlite3_column_int(statement, 0);
    const int version = sqlite3_column_int(statement, 1);
    *is_new = sqlite3_column_int(statement, 2) == 0;
    if (!database_end(history, statement, status, error))
        return false;
    if (!*is_new && application != APPLICATION_ID)
        return FAIL(error, ERROR_INPUT, "%s is not a history of fourfold", history->path);
    if (version > SCHEMA_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "%s is a version %d history; update fourfold, which reads up to %d",
                    history->path, version, SCHEMA_VERSION);
    if (!*is_new && version < SCHEMA_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "%s is a version %d history, from before fourfold's first release, and cannot "
                    "be read; move it to another folder to begin a new history",
                    history->path, version);
    return true;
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
    bool is_new = true;
    if (to_write || !is_missing) {
        // Even a reader opens it for writing where it may, to roll back what a killed writer left.
        const int flags = SQLITE_OPEN_READWRITE | (to_write ? SQLITE_OPEN_CREATE : 0);
        if (!connect_to(history, history->path, flags, error))
            return false;
        if (!check_version(history, &is_new, error))
            return false;
    }
    if (!is_new)
        return true;
    // A reader must not make the file, so it reads empty tables in memory.
    if (!to_write && !connect_to(history, ":memory:", SQLITE_OPEN_READWRITE, error))
        return false;
    return create_tables(history, error);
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
    sqlite3_close(history->database);
    if (history->live >= 0)
        close(history->live);
    free(history);
}

void database_mark_live(History *history, int64_t id, bool live)
{
    fcntl(history->live, F_OFD_SETLK,
          &(struct flock){.l_type = live ? F_WRLCK : F_UNLCK, .l_start = id, .l_len = 1});
}

int64_t database_live_id(const History *history)
{
    struct flock lock = {.l_type = F_RDLCK};
    return fcntl(history->live, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK ? lock.l_start
                                                                                   : 0;
}

static int bind_value(sqlite3_stmt *statement, int index, const json_t *value)
{
    if (!value || json_is_null(value))
        return SQLITE_OK;
    if (json_is_boolean(value) || json_is_integer(value))
        return sqlite3_bind_int64(statement, index,
                                  json_is_true(value) + json_integer_value(value));
    if (json_is_real(value))
        return sqlite3_bind_double(statement, index, json_real_value(value));
    char *text = json_is_string(value) ? strdup(json_string_value(value))
                                       : json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(12));
    return text ? sqlite3_bind_text(statement, index, text, -1, free) : SQLITE_NOMEM;
}

sqlite3_stmt *database_prepare(History *history, const char *sql, const json_t *values,
                               Error *error)
{
    sqlite3_stmt *statement = NULL;
    int status = sqlite3_prepare_v2(history->database, sql, -1, &statement, NULL);
    for (int i = 1; status == SQLITE_OK && i <= sqlite3_bind_parameter_count(statement); i++)
        status = bind_value(statement, i,
                            json_object_get(values, sqlite3_bind_parameter_name(statement, i) + 1));
    if (status == SQLITE_OK)
        return statement;
    database_end(history, statement, status, error);
    return NULL;
}

bool database_end(History *history, sqlite3_stmt *statement, int status, Error *error)
{
    const bool ok = status == SQLITE_DONE || status == SQLITE_ROW || database_fail(history, error);
    sqlite3_finalize(statement);
    return ok;
}

bool database_run(History *history, const char *sql, const json_t *values, Error *error)
{
    sqlite3_stmt *statement = database_prepare(history, sql, values, error);
    return statement && database_end(history, statement, sqlite3_step(statement), error);
}

bool database_begin(History *history, Error *error)
{
    return execute(history, "BEGIN IMMEDIATE", error);
}

bool database_commit(History *history, bool ok, Error *error)
{
    if (ok && execute(history, "COMMIT", error))
        return true;
    execute(history, "ROLLBACK", &(Error){0});
    return false;
}

json_t *database_row(sqlite3_stmt *statement)
{
    static const char marker[] = "json ";
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i);
        const int type = sqlite3_column_type(statement, i);
        const char *text =
            type == SQLITE_TEXT ? (const char *)sqlite3_column_text(statement, i) : NULL;
        if (text && strncmp(name, marker, strlen(marker)) == 0)
            json_object_set_new(row, name + strlen(marker),
                                json_loads(text, JSON_DECODE_ANY, NULL));
        else if (text)
            json_object_set_new(row, name, json_string(text));
        else if (type == SQLITE_INTEGER)
            json_object_set_new(row, name, json_integer(sqlite3_column_int64(statement, i)));
        else if (type == SQLITE_FLOAT)
            json_object_set_new(row, name, json_real(sqlite3_column_double(statement, i)));
    }
    return row;
}
