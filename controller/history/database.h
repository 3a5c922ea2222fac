// What the history's files share.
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

// Always false.
bool database_fail(const History *history, Error *error);
// Each :name is bound to that field of `values`, or to NULL. Objects and arrays go in as JSON text.
sqlite3_stmt *database_prepare(History *history, const char *sql, const json_t *values,
                               Error *error);
// Finalises the statement. `status` is that of its last step.
bool database_end(History *history, sqlite3_stmt *statement, int status, Error *error);
bool database_run(History *history, const char *sql, const json_t *values, Error *error);
bool database_begin(History *history, Error *error);
// Rolls back unless `ok`.
bool database_commit(History *history, bool ok, Error *error);
// Columns by name, without those that are NULL. A name that begins with "json " holds JSON text.
json_t *database_row(sqlite3_stmt *statement);

void database_mark_live(History *history, int64_t id, bool live);
// 0 if no attempt is armed.
int64_t database_live_id(const History *history);
