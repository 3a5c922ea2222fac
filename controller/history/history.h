// Every timed attempt, in an SQLite file. docs/guides/history.md describes it.
#pragma once

#include "controller/captured_frames.h"

#include <jansson.h>
#include <limits.h>

typedef struct History History;

// Gives the path of the history in the state folder.
bool history_default_path(char path[PATH_MAX], Error *error);
// Returns the history at the path, which the caller ends with history_free, or NULL. For writing it
// makes the file if need be. For reading, a missing file is an empty history.
History *history_open(const char *path, bool to_write, Error *error);
// Closes the history, which may be NULL.
void history_free(History *history);

// Adds an attempt, with the fields of record_of_arming, and sets `id`. Its row reads as a DNF if
// the program dies. Room on the disk is set aside for its result.
bool history_arm(History *history, const json_t *arming, int64_t *id, Error *error);
// Removes the armed attempt, which never started.
void history_disarm(History *history);
// Completes the armed attempt with the fields of record_of_result. Then adds the rest of its record
// to `result`.
bool history_finish(History *history, json_t *result, Error *error);
// Stores an attempt's frames as JPEG. Then drops the frames of the oldest attempts, until the rest
// fit in `limit_mb`.
bool history_add_frames(History *history, int64_t id, const CapturedFrames *captured,
                        int64_t start_ns, int limit_mb, Error *error);

// What to read. An attempt that is armed or under way is left out.
typedef struct {
    const char *kind; // the name of an AttemptKind; NULL for all
    int64_t id; // 0 for all
    int64_t last; // 0 for all
    bool in_full; // with `groups` and `configuration`
    int size; // of the cube; 0 for all
    int64_t after; // only those with a later id
    int most; // 0 for all
} HistoryQuery;

// Calls back with each record that the query selects, oldest first. The record is only lent.
bool history_each(History *history, const HistoryQuery *query,
                  void (*found)(void *context, json_t *record), void *context, Error *error);
// Returns a new reference to the figures for one kind of attempt and one size of cube, or NULL. A
// `kind` of NULL or a `size` of 0 stands for that of the latest attempt which fits. Unconfirmed
// attempts have no best time and no best average.
json_t *history_summary(History *history, const char *kind, int size, Error *error);
// Gives each of a list of records the averages that end with it, as far as the list reaches back.
void history_add_averages(json_t *records);
// Takes one frame of an attempt. `about` and `jpeg` are only lent. Returns false to stop with an
// error.
typedef bool HistoryFrame(void *context, json_t *about, const void *jpeg, size_t size,
                          Error *error);
// Calls back with each frame of an attempt, in the order in which they were taken.
bool history_each_frame(History *history, int64_t id, HistoryFrame *found, void *context,
                        Error *error);
