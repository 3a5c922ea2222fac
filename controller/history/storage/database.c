// Runs SQL on the history's connection, and passes JSON in and out of it.
#include "controller/history/storage/database.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

bool database_fail(const History *history, Error *error)
{
    const int code = sqlite3_errcode(history->database);
    return FAIL(error, code == SQLITE_NOTADB ? ERROR_INPUT : ERROR_FAILED, "the history %s: %s",
                history->path, sqlite3_errmsg(history->database));
}

bool database_execute(History *history, const char *sql, Error *error)
{
    return sqlite3_exec(history->database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(history, error);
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

bool database_run_all(History *history, const char *const *statements, const json_t *values,
                      Error *error)
{
    bool ok = database_begin(history, error);
    for (; ok && *statements; statements++)
        ok = database_run(history, *statements, values, error);
    return database_commit(history, ok, error);
}

bool database_begin(History *history, Error *error)
{
    return database_execute(history, "BEGIN IMMEDIATE", error);
}

bool database_commit(History *history, bool ok, Error *error)
{
    if (ok && database_execute(history, "COMMIT", error))
        return true;
    database_execute(history, "ROLLBACK", &(Error){0});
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

json_t *database_rows(History *history, const char *sql, const json_t *values, Error *error)
{
    sqlite3_stmt *statement = database_prepare(history, sql, values, error);
    if (!statement)
        return NULL;
    json_t *rows = json_array();
    int status = SQLITE_ROW;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW)
        json_array_append_new(rows, database_row(statement));
    if (database_end(history, statement, status, error))
        return rows;
    json_decref(rows);
    return NULL;
}

json_t *database_first_row(History *history, const char *sql, const json_t *values, Error *error)
{
    json_t *rows = database_rows(history, sql, values, error);
    if (!rows)
        return NULL;
    json_t *row = json_array_size(rows) ? json_incref(json_array_get(rows, 0)) : json_null();
    json_decref(rows);
    return row;
}

json_t *database_query_values(const History *history, const HistoryQuery *query)
{
    return json_pack(
        "{si ss* sI ss* sI sI sI sb sI}", "size", query->size, "kind", query->kind, "setup",
        (json_int_t)query->setup, "label", query->label, "id", (json_int_t)query->id, "after",
        (json_int_t)(query->id ? query->id - 1 : query->after), "last", (json_int_t)query->last,
        "full", query->in_full, "live", (json_int_t)database_live_id(history));
}
