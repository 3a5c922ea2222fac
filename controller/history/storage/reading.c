// Reads attempts and frames from the history. Attempts are read a page at a time, so that a slow
// reader never holds up a writer.
#include "controller/history/storage/database.h"

static const char PAGE[] =
    "SELECT id, armed_at, kind, size || 'x' || size || 'x' || size AS puzzle,"
    " iif(solved, 'true', 'false') AS \"json solved\","
    " iif(solved AND NOT rests_on_upright AND kind NOT LIKE '%unconfirmed', 'true', 'false')"
    " AS \"json confirmed\", iif(rests_on_upright, 'true', NULL) AS \"json rests_on_upright\","
    " reason,"
    " iif(total_ms IS NULL, NULL, json_object('scan', scan_ms, 'think', think_ms,"
    " 'move', move_ms, 'total', total_ms)) AS \"json ms\", turning_ms, sliding_ms, recoveries,"
    " length, solution, state, confidence, drift, scramble, rig, speed, time, threads, throttled,"
    " version, frame_bytes, setup, note, unscrambled,"
    " (SELECT nullif(label, '') FROM setups WHERE id = setup) AS label,"
    " (SELECT nullif(tolerance, 100) FROM setups WHERE id = setup) AS tolerance,"
    " iif(excluded, 'true', NULL) AS \"json excluded\","
    " iif(" COUNTS
    ", 'true', 'false') AS \"json counts\", iif(:full, motion, NULL) AS \"json groups\","
    " (SELECT text FROM configurations WHERE :full AND id = configuration) AS configuration,"
    " (SELECT text FROM configurations WHERE :full AND id = calibration) AS \"json calibration\""
    " FROM attempts JOIN details USING (id) WHERE id > :after AND " OF_THE_QUERY
    " ORDER BY id LIMIT :page";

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
    json_t *values = database_query_values(history, query);
    json_object_set_new(values, "page", json_integer(page));
    json_t *rows = query->last ? database_rows(history,
                                               "SELECT id FROM attempts WHERE " OF_THE_QUERY
                                               " ORDER BY id DESC LIMIT 1 OFFSET :last",
                                               values, error)
                               : json_array();
    bool ok = rows != NULL;
    go_past(values, rows);
    for (bool more = ok; more;) {
        ok = (rows = database_rows(history, PAGE, values, error)) != NULL;
        for (size_t i = 0; i < json_array_size(rows); i++)
            found(context, json_array_get(rows, i));
        more = !query->id && !query->most && json_array_size(rows) == (size_t)page;
        go_past(values, rows);
    }
    json_decref(values);
    return ok;
}

static void keep_record(void *kept, json_t *record)
{
    *(json_t **)kept = json_incref(record);
}

json_t *history_record(History *history, int64_t id, bool in_full, Error *error)
{
    json_t *record = NULL;
    const HistoryQuery query = {.id = id, .in_full = in_full};
    if (history_each(history, &query, keep_record, (void *)&record, error) && !record)
        error_record(error, ERROR_INPUT, "there is no attempt %lld", (long long)id);
    return record;
}

bool history_add_solves(History *history, json_t *record, Error *error)
{
    json_t *row = database_first_row(
        history, "SELECT text AS \"json solves\" FROM solves WHERE attempt = :id", record, error);
    if (!row)
        return false;
    json_object_update_new(record, row);
    return true;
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
