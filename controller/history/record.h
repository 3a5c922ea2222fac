// An attempt as the JSON that the history stores. docs/guides/history.md has the fields.
#pragma once

#include "controller/attempt.h"
#include "solver/scramble.h"

#include <jansson.h>

// Each gives a new reference, or NULL if memory ran out.
// What is known on arming. `scramble` may be NULL.
json_t *record_of_arming(const Kinematics *kinematics, const char *rig_text, json_t *calibration,
                         bool simulated, int speed_percent, const ThinkOptions *thinking,
                         const Scramble *scramble);
// The rest. `reason` is NULL if it was solved. `throttled` is from power_monitor_stop.
json_t *record_of_result(const Controller *robot, const Attempt *attempt, const char *reason,
                         const char *throttled);

// Pieces that other results share.
json_t *record_moves(const Turn *turns, int count, int size);
// Text that may hold a path, which need not be UTF-8.
json_t *record_text(const char *text);
json_t *record_state(const Cube *cube);
json_t *record_splits(const Attempt *attempt);
// `arm`, `slide` or `turn`, and `part` unless it is a gripper.
json_t *record_action(const Kinematics *kinematics, const Action *action);
// The other way, for a group of a record. The pose must be the one before it.
bool record_read_group(const json_t *item, const Pose *pose, Group *group, Error *error);
