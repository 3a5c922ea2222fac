// Every timed attempt, in an SQLite file. docs/guides/history.md describes it.
#pragma once

#include "controller/captured_frames.h"
#include "controller/history/scrambled.h"

#include <jansson.h>
#include <limits.h>

typedef struct History History;

// Gives the path of the history in the state folder.
bool history_default_path(char path[PATH_MAX], Error *error);
// Returns the history at the path, which the caller ends with history_free, or NULL. For writing it
// makes the file if need be, and migrates an older one. For reading, a missing file is an empty
// history, and no file is changed.
History *history_open(const char *path, bool to_write, Error *error);
// Closes the history, which may be NULL.
void history_free(History *history);

// Adds an attempt, with the fields of record_of_arming and perhaps a `label`, a `note` and a
// `tolerance`, and sets `id`. Room on the disk is set aside for its result.
bool history_arm(History *history, const json_t *arming, int64_t *id, Error *error);
// Marks the armed attempt as started: it then reads as a DNF if the program dies. A thread does the
// writing, so that this takes no time.
void history_mark_start(History *history);
// Waits until that mark is on the disk.
void history_await_start_mark(History *history);
// Removes the armed attempt, which never started.
void history_disarm(History *history);
// Completes the armed attempt with the fields of record_of_result, and perhaps `unscrambled` and
// `scramble`. Then adds the rest of its record to `result`.
bool history_finish(History *history, json_t *result, Error *error);
// Stores an attempt's frames as JPEG, with the `solves` that they were read by, which may be NULL
// (see teaching_to_json). Then drops both for the oldest attempts, until the rest fit in
// `limit_mb`.
bool history_add_frames(History *history, int64_t id, const CapturedFrames *captured,
                        json_t *solves, int64_t start_ns, int limit_mb, Error *error);
// Gives the attempt with the `id` in `changes` whichever of `excluded`, `label` and `note` are
// there. An empty text takes a label or a note away.
bool history_amend(History *history, const json_t *changes, Error *error);

// What the robot's latest routes say about a cube.
typedef enum { ORIGIN_UNKNOWN, ORIGIN_SCRAMBLE, ORIGIN_PART_WAY } CubeOrigin;

// Remembers a scramble that the robot is about to make, or a solution that it did not finish.
bool history_add_route(History *history, const CubeRoute *route, Error *error);
// Returns where a cube comes from. With ORIGIN_SCRAMBLE it gives the scramble.
CubeOrigin history_trace_cube(History *history, const Cube *cube, Scramble *scramble);

// What to read. An attempt that is under way, or never started, is left out.
typedef struct {
    const char *kind; // the name of an AttemptKind; NULL for all
    int64_t id; // 0 for all
    int64_t last; // 0 for all
    bool in_full; // with `groups` and `configuration`
    int size; // of the cube; 0 for all
    int64_t setup; // 0 for all
    const char *label; // NULL for all
    int64_t after; // only those with a later id
    int most; // 0 for all
} HistoryQuery;

// Calls back with each record that the query selects, oldest first. The record is only lent.
bool history_each(History *history, const HistoryQuery *query,
                  void (*found)(void *context, json_t *record), void *context, Error *error);
// Returns a new reference to one attempt's record, or NULL with the error set.
json_t *history_record(History *history, int64_t id, bool in_full, Error *error);
// Returns a new reference to the figures for the set-up of the latest attempt that the query
// selects, or NULL. With `of_all_setups` they are for all that it selects of that attempt's kind
// and puzzle. `last` lists as many of those attempts as the query's `last` says.
json_t *history_summary(History *history, const HistoryQuery *query, bool of_all_setups,
                        Error *error);
// Returns a new reference to a set-up's name and what it consists of, or NULL with the error set.
json_t *history_describe_setup(History *history, int64_t id, Error *error);
// Returns a new reference to a list of set-ups, or NULL. Each has the mean time and the failure
// rate of those of its attempts that the query selects.
json_t *history_setups(History *history, const HistoryQuery *query, Error *error);
// Returns a new reference to two `setups` and their `difference`, the second less the first, or
// NULL.
json_t *history_compare(History *history, const int64_t ids[2], Error *error);
// Gives an attempt's record the `solves` that were stored with its frames, if there are any.
bool history_add_solves(History *history, json_t *record, Error *error);
// Takes one frame of an attempt. `about` and `jpeg` are only lent. Returns false to stop with an
// error.
typedef bool HistoryFrame(void *context, json_t *about, const void *jpeg, size_t size,
                          Error *error);
// Calls back with each frame of an attempt, in the order in which they were taken.
bool history_each_frame(History *history, int64_t id, HistoryFrame *found, void *context,
                        Error *error);
