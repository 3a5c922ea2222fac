// Pieces of results. Each gives a new reference, or NULL if memory ran out.
#pragma once

#include "controller/history/record.h"

// Appends a group's actions in order of time. False if memory ran out.
bool reply_add_actions(const Kinematics *kinematics, json_t *actions, const Group *group,
                       int start_ms);
// Plans the moves from the rig's starting pose: `rig`, `ms` and `actions`. NULL with the error set.
json_t *reply_plan(const Planner *planner, const Turn *turns, int count, Error *error);
// `state`, `confidence` and `doubtful`.
json_t *reply_scan(const Scan *scan);
// Passes on whether there is a value, and sets the error if not.
bool reply_made(const json_t *value, Error *error);
