// A new history is made as version 2 and then migrated, so that there is one way to the present
// schema.
#include "controller/history/storage/schema.h"

#include "controller/history/scrambled.h"
#include "controller/history/storage/machine_key.h"

enum { FIRST_RELEASED_VERSION = 2, SCHEMA_VERSION = 3, APPLICATION_ID = 0x34666f6c };

// `attempts` has few columns, so that a summary reads little.
#define ATTEMPTS_OF_VERSION_2                                                                      \
    "attempts (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, solved INTEGER NOT NULL,"               \
    " total_ms INTEGER, scan_ms INTEGER, think_ms INTEGER, move_ms INTEGER, turning_ms INTEGER,"   \
    " sliding_ms INTEGER, frame_bytes INTEGER NOT NULL DEFAULT 0,"                                 \
    " size INTEGER NOT NULL DEFAULT 4);"

static const char VERSION_2[] =
    "CREATE TABLE " ATTEMPTS_OF_VERSION_2
    "CREATE INDEX attempts_with_frames ON attempts (id) WHERE frame_bytes > 0;"
    "CREATE INDEX real_times ON attempts (total_ms) WHERE kind = 'real' AND solved;"
    "CREATE TABLE configurations (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);"
    "CREATE TABLE details (id INTEGER PRIMARY KEY REFERENCES attempts,"
    " armed_at TEXT NOT NULL, version TEXT NOT NULL, rig TEXT NOT NULL,"
    " configuration INTEGER NOT NULL REFERENCES configurations, speed INTEGER NOT NULL,"
    " time INTEGER NOT NULL, threads INTEGER NOT NULL, scramble TEXT, reason TEXT, state TEXT,"
    " solution TEXT, length INTEGER, confidence REAL, recoveries INTEGER, throttled TEXT,"
    " drift REAL, calibration INTEGER REFERENCES configurations, motion TEXT);"
    "CREATE TABLE frames (attempt INTEGER NOT NULL REFERENCES attempts,"
    " look INTEGER NOT NULL, camera INTEGER NOT NULL, at_ms REAL NOT NULL,"
    " stickers TEXT NOT NULL, jpeg BLOB NOT NULL);"
    "CREATE INDEX frames_of_attempt ON frames (attempt);";

// A temporary table hides the file's table of the same name. Version 3 changes no other table.
static const char COPY_ATTEMPTS[] =
    "PRAGMA temp_store = MEMORY; CREATE TEMP TABLE " ATTEMPTS_OF_VERSION_2
    "INSERT INTO temp.attempts SELECT * FROM main.attempts;";

// Each %s is "main" or "temp".
#define TABLES_OF_VERSION_3                                                                        \
    "CREATE TABLE %s.setups (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, size INTEGER NOT NULL,"   \
    " rig TEXT NOT NULL, machine INTEGER NOT NULL, speed INTEGER NOT NULL, time INTEGER NOT NULL," \
    " threads INTEGER NOT NULL, tolerance INTEGER NOT NULL, label TEXT NOT NULL,"                  \
    " UNIQUE (" SETUP_COLUMNS "));"                                                                \
    "CREATE TABLE %s.routes (id INTEGER PRIMARY KEY, state TEXT NOT NULL, moves TEXT NOT NULL,"    \
    " is_scramble INTEGER NOT NULL);"                                                              \
    "CREATE TABLE %s.solves (attempt INTEGER PRIMARY KEY REFERENCES attempts, text TEXT NOT "      \
    "NULL);"                                                                                       \
    "ALTER TABLE attempts ADD COLUMN setup INTEGER REFERENCES setups;"                             \
    "ALTER TABLE attempts ADD COLUMN started INTEGER NOT NULL DEFAULT 1;"                          \
    "ALTER TABLE attempts ADD COLUMN excluded INTEGER NOT NULL DEFAULT 0;"                         \
    "ALTER TABLE attempts ADD COLUMN unscrambled TEXT;"                                            \
    "ALTER TABLE attempts ADD COLUMN note TEXT;"                                                   \
    "ALTER TABLE attempts ADD COLUMN rests_on_upright INTEGER NOT NULL DEFAULT 0;"

// Version 2 has all that makes a set-up. Its attempts have a scramble only if the robot drew it,
// and the only routes that it knows are the solutions of its DNFs.
static const char FILL_VERSION_3[] =
    "CREATE TEMP TABLE old AS WITH machines AS MATERIALIZED (SELECT configuration, calibration,"
    " machine_key((SELECT text FROM configurations WHERE id = configuration),"
    " (SELECT text FROM configurations WHERE id = calibration)) AS machine"
    " FROM (SELECT DISTINCT configuration, calibration FROM details))"
    " SELECT id, kind, size, rig, machine, speed, time, threads, 100 AS tolerance, '' AS label,"
    " scramble_fault(state, iif(solved, length, 0), scramble IS NOT NULL,"
    " lag(iif(solved, NULL, state)) OVER same_robot, lag(solution) OVER same_robot) AS fault"
    " FROM attempts JOIN details USING (id) JOIN machines"
    " ON machines.configuration = details.configuration"
    " AND machines.calibration IS details.calibration"
    " WINDOW same_robot AS (PARTITION BY size, kind LIKE 'simulated%' ORDER BY id);"
    "INSERT OR IGNORE INTO setups (" SETUP_COLUMNS ") SELECT " SETUP_COLUMNS
    " FROM old ORDER BY id;"
    "UPDATE attempts SET setup = setups.id, unscrambled = fault"
    " FROM old JOIN setups USING (" SETUP_COLUMNS ") WHERE attempts.id = old.id;"
    "DROP TABLE old;";

static const char *text_of(sqlite3_value *value)
{
    return (const char *)sqlite3_value_text(value);
}

// The SQL function machine_key(rig file, calibration).
static void call_machine_key(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    json_t *calibration = json_loads(text_of(values[1]), 0, NULL);
    const char *rig_text = text_of(values[0]);
    sqlite3_result_int64(context, machine_key(rig_text ? rig_text : "", calibration));
    json_decref(calibration);
}

// The SQL function scramble_fault(state, moves that solved it, is drawn, a route's state and
// moves).
static void call_scramble_fault(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    ScrambleFacts facts = {.solved_in = sqlite3_value_int(values[1]),
                           .is_drawn = sqlite3_value_int(values[2])};
    if (!scrambled_read_cube(text_of(values[0]), &facts.cube))
        return;
    CubeRoute route;
    facts.is_part_way = scrambled_read_route(text_of(values[3]), text_of(values[4]), &route) &&
                        scrambled_is_part_way(&facts.cube, &route);
    const TextExcerpt fault = scrambled_find_fault(&facts);
    if (*fault.text)
        sqlite3_result_text(context, fault.text, -1, SQLITE_TRANSIENT);
}

bool schema_read_version(History *history, int *version, Error *error)
{
    json_t *row = database_first_row(
        history,
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) AS tables"
        " FROM pragma_application_id, pragma_user_version",
        NULL, error);
    if (!row)
        return false;
    const bool is_empty = json_integer_value(json_object_get(row, "tables")) == 0;
    const json_int_t application = json_integer_value(json_object_get(row, "application_id"));
    const int stamped = (int)json_integer_value(json_object_get(row, "user_version"));
    json_decref(row);
    *version = is_empty ? 0 : stamped;
    if (!is_empty && application != APPLICATION_ID)
        return FAIL(error, ERROR_INPUT, "%s is not a history of fourfold", history->path);
    if (stamped > SCHEMA_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "%s is a version %d history; update fourfold, which reads up to %d",
                    history->path, stamped, SCHEMA_VERSION);
    if (!is_empty && stamped < FIRST_RELEASED_VERSION)
        return FAIL(error, ERROR_INPUT,
                    "%s is a version %d history, from before fourfold's first release, and cannot "
                    "be read; move it to another folder to begin a new history",
                    history->path, stamped);
    return true;
}

static bool migrate_to_version_3(History *history, const char *schema, Error *error)
{
    sqlite3_create_function(history->database, "machine_key", 2, SQLITE_UTF8, NULL,
                            call_machine_key, NULL, NULL);
    sqlite3_create_function(history->database, "scramble_fault", 5, SQLITE_UTF8, NULL,
                            call_scramble_fault, NULL, NULL);
    char tables[2048] = "";
    text_append(tables, sizeof tables, TABLES_OF_VERSION_3, schema, schema, schema);
    return database_execute(history, tables, error) &&
           database_execute(history, FILL_VERSION_3, error);
}

// The version is read again within the transaction, since another process may have been quicker.
static bool upgrade_file(History *history, Error *error)
{
    int version = 0;
    if (!schema_read_version(history, &version, error))
        return false;
    if (version == SCHEMA_VERSION)
        return true;
    if (version == 0 && !database_execute(history, VERSION_2, error))
        return false;
    char stamp[96] = "";
    text_append(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                APPLICATION_ID, SCHEMA_VERSION);
    return migrate_to_version_3(history, "main", error) && database_execute(history, stamp, error);
}

bool schema_upgrade(History *history, int version, bool in_file, Error *error)
{
    if (version == SCHEMA_VERSION)
        return true;
    if (!in_file)
        return database_execute(history, COPY_ATTEMPTS, error) &&
               migrate_to_version_3(history, "temp", error);
    return database_commit(history, database_begin(history, error) && upgrade_file(history, error),
                           error);
}
