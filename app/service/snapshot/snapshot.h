// The snapshot: what the robot is doing and last did, worked out from its events. A client that has
// missed those events can show the same as one that saw them all. For the main thread.
#pragma once

#include "app/service/snapshot/attempt_progress.h"

typedef struct {
    int64_t serial; // the latest that a command or a question was given
    // Each is NULL while there is none.
    json_t *command; // that is running
    json_t *prompt; // that is open
    json_t *next_step; // the event `next`, for the prompt that follows it
    json_t *series; // of the running command
    json_t *ended; // the last command, until another begins
    AttemptProgress progress;
} Snapshot;

// Starts an empty snapshot. End it with snapshot_release.
void snapshot_init(Snapshot *snapshot);
// Frees what the snapshot holds.
void snapshot_release(Snapshot *snapshot);

// Notes that a command begins with these parameters, which may be NULL.
void snapshot_begin(Snapshot *snapshot, const char *method, const json_t *parameters);
// Takes in an event, which it only borrows. Returns whether a client may now see something else.
bool snapshot_take(Snapshot *snapshot, const json_t *event);
// Notes that the open question has been answered.
void snapshot_close_prompt(Snapshot *snapshot);
// Returns a new reference to the snapshot's fields. `owner` says whose the running command is.
json_t *snapshot_json(const Snapshot *snapshot, const char *owner);
