// The history's SQLite connection, and the helpers that its reading and its writing share.
#pragma once

#include "controller/history/history.h"

#include <pthread.h>
#include <sqlite3.h>

// All that tells one set-up from another.
#define SETUP_COLUMNS "kind, size, rig, machine, speed, time, threads, tolerance, label"
// Conditions on a row of `attempts`: that it counts for the figures, that it has a query's set-up
// and label, and that a query selects it. They take database_query_values, and leave :after and
// :last to their statement.
#define COUNTS "(NOT excluded AND unscrambled IS NULL)"
#define OF_THE_SETUP                                                                               \
    "(:setup = 0 OR setup = :setup)"                                                               \
    " AND (:label IS NULL OR setup IN (SELECT id FROM setups WHERE label = :label))"
#define OF_THE_QUERY                                                                               \
    "started AND id != :live AND (:kind IS NULL OR kind = :kind) AND (:id = 0 OR id = :id)"        \
    " AND (:size = 0 OR size = :size) AND " OF_THE_SETUP

struct History {
    sqlite3 *database;
    char path[PATH_MAX];
    char reserve_path[PATH_MAX + 16];
    int live; // a file in which the byte at an attempt's id is locked while it is armed
    int64_t armed_id;
    pthread_t marker; // marks the armed attempt as started, and has the connection meanwhile
    bool is_marking;
};

// Records SQLite's last error, and returns false.
bool database_fail(const History *history, Error *error);
// Runs statements that take no values.
bool database_execute(History *history, const char *sql, Error *error);
// Returns a statement, which the caller ends with database_end, or NULL. Each :name is bound to
// that field of `values`, or to NULL. Objects and arrays go in as JSON text.
sqlite3_stmt *database_prepare(History *history, const char *sql, const json_t *values,
                               Error *error);
// Frees the statement. `status` is that of its last step; it fails if that was an error.
bool database_end(History *history, sqlite3_stmt *statement, int status, Error *error);
// Runs one statement, and discards its row if it has one. `values` is as for database_prepare.
bool database_run(History *history, const char *sql, const json_t *values, Error *error);
// Runs the statements, which end with NULL, in one transaction.
bool database_run_all(History *history, const char *const *statements, const json_t *values,
                      Error *error);
// Begins a transaction that writes.
bool database_begin(History *history, Error *error);
// Commits the transaction if `ok`, and else rolls it back. Returns whether it was committed.
bool database_commit(History *history, bool ok, Error *error);
// Returns a new reference to the current row as an object, without the columns that are NULL. A
// column that is named "json NAME" holds JSON text, and is parsed into NAME.
json_t *database_row(sqlite3_stmt *statement);
// Returns a new reference to a list of a statement's rows, each as database_row gives it, or NULL.
json_t *database_rows(History *history, const char *sql, const json_t *values, Error *error);
// Returns a new reference to a statement's first row, or JSON's null if it has none, or NULL.
json_t *database_first_row(History *history, const char *sql, const json_t *values, Error *error);
// Returns a new reference to a query's values, for a statement with OF_THE_QUERY.
json_t *database_query_values(const History *history, const HistoryQuery *query);

// Marks an attempt as armed for other processes, or takes the mark away. The mark is a file lock,
// so it also goes when the program dies.
void database_mark_live(History *history, int64_t id, bool live);
// Returns the id of the attempt that another connection has armed, or 0 if there is none.
int64_t database_live_id(const History *history);
