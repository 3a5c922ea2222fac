// Every timed attempt, in an SQLite file. docs/guides/history.md describes it.
#pragma once

#include "controller/captured_frames.h"

#include <jansson.h>
#include <limits.h>

typedef struct History History;

// In the folder of the latch.
bool history_default_path(char path[PATH_MAX], Error *error);
// For writing it makes the file if need be. For reading, a missing file is an empty history.
History *history_open(const char *path, bool to_write, Error *error);
void history_free(History *history);

// Writes a row that reads as a DNF if the program dies, and sets room aside for the result.
bool history_arm(History *history, const json_t *arming, int64_t *id, Error *error);
// The armed attempt never started.
void history_disarm(History *history);
// Completes the armed row, and adds what is in it to `result`.
bool history_finish(History *history, json_t *result, Error *error);
// Then drops the oldest frames that are past the limit.
bool history_add_frames(History *history, int64_t id, const CapturedFrames *album, int64_t start_ns,
                        int limit_mb, Error *error);

// What to read. An attempt that is armed or under way is left out.
typedef struct {
    const char *kind; // real, practice or simulated; NULL for all
    int64_t id; // 0 for all
    int64_t last; // 0 for all
    bool in_full; // with `groups` and `configuration`
    int size; // of the cube; 0 for all
    int64_t after; // only those with a later id
    int most; // 0 for all
} HistoryQuery;

// Oldest first. The record is borrowed.
bool history_each(History *history, const HistoryQuery *query,
                  void (*found)(void *context, json_t *record), void *context, Error *error);
// Of one kind and one size. For one that is NULL or 0, that of the latest attempt which fits.
json_t *history_summary(History *history, const char *kind, int size, Error *error);
// Gives each of a list of records the averages that end with it, as far as the list reaches back.
void history_add_averages(json_t *records);
// In the order in which they were taken. `about` is borrowed.
typedef bool HistoryFrame(void *context, json_t *about, const void *jpeg, size_t size,
                          Error *error);
bool history_each_frame(History *history, int64_t id, HistoryFrame *found, void *context,
                        Error *error);
