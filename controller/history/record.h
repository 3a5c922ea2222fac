// An attempt as the JSON that the history stores. docs/reference/records.md has the fields.
#pragma once

#include "controller/attempt.h"
#include "controller/history/kind.h"
#include "solver/scramble.h"

#include <jansson.h>

// Returns a new reference to what is known of an attempt when it is armed, or NULL if memory ran
// out. `calibration` and `scramble` may be NULL.
json_t *record_of_arming(const Kinematics *kinematics, const char *rig_text, json_t *calibration,
                         AttemptKind kind, int speed_percent, const ThinkOptions *thinking,
                         const Scramble *scramble);
// Returns a new reference to the rest of an attempt's record, or NULL if memory ran out. `reason`
// is NULL if the cube was solved. `throttled` is from power_monitor_stop.
json_t *record_of_result(const Controller *controller, const Attempt *attempt, const char *reason,
                         const char *throttled);

// Returns a new reference to the turns as a string, or NULL if memory ran out.
json_t *record_moves(const Turn *turns, int count, int size);
// Returns a new reference to an object with the `solution` and the `length` of a sketch's moves, or
// NULL if memory ran out. Each move has the name that the rig file lists it by.
json_t *record_sent_moves(const Kinematics *kinematics, const uint8_t *commands, int count);
// Returns a new reference to an object with the attempt's `solution` and `length`, or NULL if
// memory ran out.
json_t *record_solution(const Kinematics *kinematics, const Attempt *attempt);
// Returns a new reference to the text as a string, or NULL. The text need not be UTF-8, since it
// may hold a path.
json_t *record_text(const char *text);
// Returns a new reference to the cube's stickers as a string, or NULL if memory ran out.
json_t *record_state(const Cube *cube);
// Returns a new reference to the attempt's `scan`, `think`, `move` and `total` times, or NULL if
// memory ran out.
json_t *record_splits(const Attempt *attempt);
// Returns a new reference to how sure the attempt's scan was, or NULL if its cube was not scanned.
json_t *record_confidence(const Attempt *attempt);
// Returns a new reference to a frame's `look`, `camera`, `at` and `stickers`, or NULL if memory ran
// out. `start_ns` is the start signal.
json_t *record_frame(const CapturedFrame *frame, int64_t start_ns);
// Returns a new reference to an action: `arm`, `slide` or `turn`, and `part` unless it is a
// gripper. A sketch's has its `command` too. Returns NULL if memory ran out.
json_t *record_action(const Kinematics *kinematics, const Action *action);
// Reads one of a record's `groups`. `pose` must be the one before that group.
bool record_read_group(const Kinematics *kinematics, const json_t *item, const Pose *pose,
                       Group *group, Error *error);
