// Reads attempts and frames from the history. Attempts are read a page at a time, so that a slow
// reader never holds up a writer.
#include "controller/history/database.h"

#define OF_THE_QUERY                                                                               \
    "id != :live AND (:kind IS NULL OR kind = :kind) AND (:id = 0 OR id = :id) AND "               \
    "(:size = 0 OR size = :size)"

static const char PAGE[] =
    "SELECT id, armed_at, kind, size || 'x' || size || 'x' || size AS puzzle,"
    " iif(solved, 'true', 'false') AS \"json solved\","
    " iif(solved AND kind NOT LIKE '%unconfirmed', 'true', 'false') AS \"json confirmed\", reason,"
    " iif(total_ms IS NULL, NULL, json_object('scan', scan_ms, 'think', think_ms,"
    " 'move', move_ms, 'total', total_ms)) AS \"json ms\", turning_ms, sliding_ms, recoveries,"
    " length, solution, state, confidence, drift, scramble, rig, speed, time, threads, throttled,"
    " version, frame_bytes, iif(:full, motion, NULL) AS \"json groups\","
    " (SELECT text FROM configurations WHERE :full AND id = configuration) AS configuration,"
    " (SELECT text FROM configurations WHERE :full AND id = calibration) AS \"json calibration\""
    " FROM attempts JOIN details USING (id) WHERE id > :after AND " OF_THE_QUERY
    " ORDER BY id LIMIT :page";

static json_t *rows_of(History *history, const char *sql, const json_t *values, Error *error)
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

// Moves :after on to the last of the rows, and frees them.
static void go_past(json_t *values, json_t *rows)
{
    json_object_set(values, "after",
                    json_object_get(json_array_get(rows, json_array_size(rows) - 1), "id"));
    json_decref(rows);
}

bool history_each(History *history, const HistoryQuery *query,
                  void (*found)(void *context, json_t *record), void *context, Error *error)
{
    const int page = query->id ? 1 : query->most ? query->most : 50;
    json_t *values =
        json_pack("{si ss* sI sI sb sI sI si}", "size", query->size, "kind", query->kind, "id",
                  (json_int_t)query->id, "last", (json_int_t)query->last, "full", query->in_full,
                  "live", (json_int_t)database_live_id(history), "after",
                  (json_int_t)(query->id ? query->id - 1 : query->after), "page", page);
    json_t *rows = query->last ? rows_of(history,
                                         "SELECT id FROM attempts WHERE " OF_THE_QUERY
                                         " ORDER BY id DESC LIMIT 1 OFFSET :last",
                                         values, error)
                               : json_array();
    bool ok = rows != NULL;
    go_past(values, rows);
    for (bool more = ok; more;) {
        ok = (rows = rows_of(history, PAGE, values, error)) != NULL;
        for (size_t i = 0; i < json_array_size(rows); i++)
            found(context, json_array_get(rows, i));
        more = !query->id && !query->most && json_array_size(rows) == (size_t)page;
        go_past(values, rows);
    }
    json_decref(values);
    return ok;
}

bool history_each_frame(History *history, int64_t id, HistoryFrame *found, void *context,
                        Error *error)
{
    json_t *values = json_pack("{sI}", "id", (json_int_t)id);
    sqlite3_stmt *statement =
        database_prepare(history,
                         "SELECT jpeg, look, camera, at_ms AS at, stickers AS \"json stickers\" "
                         "FROM frames WHERE attempt = :id ORDER BY rowid",
                         values, error);
    json_decref(values);
    bool ok = statement != NULL;
    int status = SQLITE_DONE;
    while (ok && (status = sqlite3_step(statement)) == SQLITE_ROW) {
        json_t *about = database_row(statement);
        const void *jpeg = sqlite3_column_blob(statement, 0);
        ok = found(context, about, jpeg, (size_t)sqlite3_column_bytes(statement, 0), error);
        json_decref(about);
    }
    return statement && database_end(history, statement, status, error) && ok;
}
