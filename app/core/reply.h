// Pieces of the results that several commands share.
#pragma once

#include "controller/history/record.h"

// Adds a group's actions to a list, in order of time. Returns false if memory ran out.
bool reply_add_actions(const Kinematics *kinematics, json_t *actions, const Group *group,
                       int start_ms);
// Plans the moves from the rig's starting pose. Returns a new reference to `rig`, `ms` and
// `actions`, or NULL with the error set.
json_t *reply_plan(const Planner *planner, const Turn *turns, int count, Error *error);
// Returns a new reference to a scan's `state`, `confidence` and `doubtful`, or NULL.
json_t *reply_scan(const Scan *scan);
// Returns a new reference to an error as clients get it: its `kind`, and its `message` in a
// terminal's words. It has a `cause` and a `remedy`, and `stickers`, if the error has those.
json_t *reply_error(const Error *error);
// Returns the kind and the message of an error that reply_error has written.
Error reply_read_error(const json_t *object);
// Returns whether there is a value. If not, memory ran out, and it sets the error.
bool reply_made(const json_t *value, Error *error);
