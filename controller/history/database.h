// The history's SQLite connection, and the helpers that its reading and its writing share.
#pragma once

#include "controller/history/history.h"

#include <sqlite3.h>

struct History {
    sqlite3 *database;
    char path[PATH_MAX];
    char reserve_path[PATH_MAX + 16];
    int live; // a file in which the byte at an attempt's id is locked while it is armed
    int64_t armed_id;
};

// Records SQLite's last error, and returns false.
bool database_fail(const History *history, Error *error);
// Returns a statement, which the caller ends with database_end, or NULL. Each :name is bound to
// that field of `values`, or to NULL. Objects and arrays go in as JSON text.
sqlite3_stmt *database_prepare(History *history, const char *sql, const json_t *values,
                               Error *error);
// Frees the statement. `status` is that of its last step; it fails if that was an error.
bool database_end(History *history, sqlite3_stmt *statement, int status, Error *error);
// Runs one statement, and discards its row if it has one. `values` is as for database_prepare.
bool database_run(History *history, const char *sql, const json_t *values, Error *error);
// Begins a transaction that writes.
bool database_begin(History *history, Error *error);
// Commits the transaction if `ok`, and else rolls it back. Returns whether it was committed.
bool database_commit(History *history, bool ok, Error *error);
// Returns a new reference to the current row as an object, without the columns that are NULL. A
// column that is named "json NAME" holds JSON text, and is parsed into NAME.
json_t *database_row(sqlite3_stmt *statement);

// Marks an attempt as armed for other processes, or takes the mark away. The mark is a file lock,
// so it also goes when the program dies.
void database_mark_live(History *history, int64_t id, bool live);
// Returns the id of the attempt that another connection has armed, or 0 if there is none.
int64_t database_live_id(const History *history);
