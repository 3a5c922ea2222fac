// Writes attempts and frames to the history, and keeps the frames within their limit.
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/picture/picture_file.h"
#include "controller/history/record.h"
#include "controller/history/storage/database.h"
#include "controller/history/storage/machine_key.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Far more than a result and its journal need.
enum { RESERVE_BYTES = 1 << 20 };

#define SETUP_TO_ARM                                                                               \
    ":kind, :size, :rig, :machine, :speed, :time, :threads, ifnull(:tolerance, 100),"              \
    " ifnull(:label, '')"
#define SETUP_TO_AMEND                                                                             \
    "SELECT kind, size, rig, machine, speed, time, threads, tolerance, ifnull(:label, label)"      \
    " FROM setups WHERE id = (SELECT setup FROM attempts WHERE id = :id)"

static const char ARM_DETAILS[] =
    "INSERT INTO details (id, armed_at, version, rig, configuration, calibration, speed, time,"
    " threads, scramble, reason) VALUES (last_insert_rowid(),"
    " strftime('%Y-%m-%dT%H:%M:%SZ', 'now'), :version, :rig,"
    " (SELECT id FROM configurations WHERE text = :configuration),"
    " (SELECT id FROM configurations WHERE text = :calibration), :speed, :time, :threads,"
    " :scramble, 'interrupted: the program ended before the attempt did')";
static const char FINISH_ATTEMPT[] =
    "UPDATE attempts SET started = 1, solved = :solved, unscrambled = :unscrambled,"
    " rests_on_upright = ifnull(:rests_on_upright, 0),"
    " total_ms = :total, scan_ms = :scan, think_ms = :think,"
    " move_ms = :move, turning_ms = :turning_ms, sliding_ms = :sliding_ms WHERE id = :id";
static const char FINISH_DETAILS[] =
    "UPDATE details SET reason = :reason, state = :state, solution = :solution, length = :length,"
    " confidence = :confidence, recoveries = :recoveries, throttled = :throttled, drift = :drift,"
    " motion = :groups, scramble = ifnull(:scramble, scramble) WHERE id = :id";

static bool reserve_room(const History *history, Error *error)
{
    const int file = open(history->reserve_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const int failure = file < 0 ? errno : posix_fallocate(file, 0, RESERVE_BYTES);
    if (file >= 0)
        close(file);
    if (failure)
        unlink(history->reserve_path);
    return !failure || FAIL(error, ERROR_FAILED, "the history %s: no room for a result: %s",
                            history->path, strerror(failure));
}

static bool insert_attempt(History *history, const json_t *arming, Error *error)
{
    static const char configurations[] =
        "INSERT OR IGNORE INTO configurations (text) VALUES (:configuration), (:calibration)";
    static const char setup[] =
        "INSERT OR IGNORE INTO setups (" SETUP_COLUMNS ") VALUES (" SETUP_TO_ARM ")";
    static const char attempt[] = "INSERT INTO attempts (kind, size, solved, started, note, setup) "
                                  "VALUES (:kind, :size, 0, 0,"
                                  " nullif(:note, ''), (SELECT id FROM setups WHERE (" SETUP_COLUMNS
                                  ") = (" SETUP_TO_ARM ")))";
    json_t *values = json_copy((json_t *)arming);
    const char *rig_text = json_string_value(json_object_get(arming, "configuration"));
    json_object_set_new(values, "machine",
                        json_integer(machine_key(rig_text ? rig_text : "",
                                                 json_object_get(arming, "calibration"))));
    const bool ok = database_run(history, configurations, values, error) &&
                    database_run(history, setup, values, error) &&
                    database_run(history, attempt, values, error) &&
                    database_run(history, ARM_DETAILS, values, error);
    json_decref(values);
    return ok;
}

bool history_arm(History *history, const json_t *arming, int64_t *id, Error *error)
{
    *id = history->armed_id = 0;
    if (!reserve_room(history, error))
        return false;
    if (!database_begin(history, error))
        return false;
    const bool inserted = insert_attempt(history, arming, error);
    const int64_t row = sqlite3_last_insert_rowid(history->database);
    if (inserted)
        database_mark_live(history, row, true);
    if (!database_commit(history, inserted, error))
        return false;
    *id = history->armed_id = row;
    return true;
}

// If this fails, the result still marks the attempt.
static void *mark_started(void *context)
{
    History *history = context;
    json_t *values = json_pack("{sI}", "id", (json_int_t)history->armed_id);
    database_run(history, "UPDATE attempts SET started = 1 WHERE id = :id", values, &(Error){0});
    json_decref(values);
    return NULL;
}

void history_mark_start(History *history)
{
    history->is_marking = pthread_create(&history->marker, NULL, mark_started, history) == 0;
}

void history_await_start_mark(History *history)
{
    if (history->is_marking)
        pthread_join(history->marker, NULL);
    history->is_marking = false;
}

// Runs the statements on the armed attempt, in one transaction, and frees `values`. On a full disk
// it gives up the room that was set aside, and tries again.
static bool close_armed_row(History *history, const char *const *statements, json_t *values,
                            Error *error)
{
    history_await_start_mark(history);
    json_object_set_new(values, "id", json_integer(history->armed_id));
    bool ok = false;
    for (int tries = 0; !ok && tries < 2; tries++) {
        if (tries)
            unlink(history->reserve_path);
        ok = database_run_all(history, statements, values, error);
    }
    database_mark_live(history, history->armed_id, false);
    json_decref(values);
    return ok;
}

void history_disarm(History *history)
{
    static const char *const statements[] = {"DELETE FROM details WHERE id = :id",
                                             "DELETE FROM attempts WHERE id = :id", NULL};
    close_armed_row(history, statements, json_object(), &(Error){0});
}

static void fill_in(void *result, json_t *record)
{
    json_object_update_missing(result, record);
}

bool history_finish(History *history, json_t *result, Error *error)
{
    static const char *const statements[] = {FINISH_ATTEMPT, FINISH_DETAILS,
                                             "DELETE FROM routes WHERE :solved", NULL};
    json_t *values = json_copy(result);
    json_object_update(values, json_object_get(result, "ms"));
    return close_armed_row(history, statements, values, error) &&
           history_each(history, &(HistoryQuery){.id = history->armed_id}, fill_in, result, error);
}

bool history_amend(History *history, const json_t *changes, Error *error)
{
    static const char *const statements[] = {
        "INSERT OR IGNORE INTO setups (" SETUP_COLUMNS ") " SETUP_TO_AMEND,
        "UPDATE attempts SET excluded = ifnull(:excluded, excluded),"
        " note = nullif(ifnull(:note, note), ''),"
        " setup = (SELECT id FROM setups WHERE (" SETUP_COLUMNS ") = (" SETUP_TO_AMEND "))"
        " WHERE id = :id",
        NULL};
    return database_run_all(history, statements, changes, error);
}

static bool add_frame(History *history, int64_t id, const CapturedFrame *photo, int64_t start_ns,
                      Error *error)
{
    json_t *values = record_frame(photo, start_ns);
    json_object_set_new(values, "id", json_integer(id));
    size_t size = 0;
    uint8_t *jpeg = picture_encode_jpeg(&photo->picture, &size, error);
    sqlite3_stmt *statement =
        jpeg
            ? database_prepare(
                  history, "INSERT INTO frames VALUES (:id, :look, :camera, :at, :stickers, :jpeg)",
                  values, error)
            : NULL;
    if (statement)
        sqlite3_bind_blob64(statement, sqlite3_bind_parameter_index(statement, ":jpeg"), jpeg, size,
                            SQLITE_STATIC);
    const bool ok = statement && database_end(history, statement, sqlite3_step(statement), error);
    free(jpeg);
    json_decref(values);
    return ok;
}

// The attempts whose frames no longer fit, counting from the newest.
// The frames of each puzzle's best real attempt are the last to go: they are the evidence of a
// record.
#define BEST_REAL_ATTEMPTS                                                                         \
    "(SELECT id FROM (SELECT id, min(total_ms) FROM attempts"                                      \
    " WHERE kind = 'real' AND solved AND " COUNTS " GROUP BY size))"
#define PAST_THE_LIMIT                                                                             \
    "(SELECT id FROM (SELECT id, sum(frame_bytes"                                                  \
    " + (SELECT total(length(text)) FROM solves WHERE attempt = id))"                              \
    " OVER (ORDER BY id IN " BEST_REAL_ATTEMPTS " DESC, id DESC) AS kept"                          \
    " FROM attempts WHERE frame_bytes > 0) WHERE kept > :limit)"

static const char *const AFTER_ADDING_FRAMES[] = {
    "INSERT INTO solves SELECT :id, :solves WHERE :solves IS NOT NULL",
    "UPDATE attempts SET frame_bytes = (SELECT total(length(jpeg)) FROM frames"
    " WHERE attempt = :id) WHERE id = :id",
    "DELETE FROM frames WHERE attempt IN " PAST_THE_LIMIT,
    "UPDATE attempts SET frame_bytes = 0 WHERE id IN " PAST_THE_LIMIT,
    "DELETE FROM solves WHERE (SELECT frame_bytes FROM attempts WHERE id = attempt) = 0"};

bool history_add_frames(History *history, int64_t id, const CapturedFrames *captured,
                        json_t *solves, int64_t start_ns, int limit_mb, Error *error)
{
    json_t *values = json_pack("{sI sI sO*}", "id", (json_int_t)id, "limit",
                               (json_int_t)limit_mb * 1000000, "solves", solves);
    bool ok = database_begin(history, error);
    for (size_t i = 0; ok && i < captured->count; i++)
        ok = add_frame(history, id, &captured->items[i], start_ns, error);
    for (size_t i = 0; ok && i < COUNT_OF(AFTER_ADDING_FRAMES); i++)
        ok = database_run(history, AFTER_ADDING_FRAMES[i], values, error);
    ok = database_commit(history, ok, error);
    json_decref(values);
    return ok;
}
