// Pieces of results. Each gives a new reference, or NULL if memory ran out.
#pragma once

#include "common/puzzle/cube.h"
#include "motion/plan/planner.h"

#include <jansson.h>

json_t *reply_moves(const Turn *turns, int count, int size);
// Text that may hold a path, which need not be UTF-8.
json_t *reply_text(const char *text);
json_t *reply_state(const Cube *cube);
// Appends a group's actions in order of time. False if memory ran out.
bool reply_add_actions(json_t *actions, const Group *group, int start_ms);
// Plans the moves from the rig's starting pose: `rig`, `ms` and `actions`. NULL with the error set.
json_t *reply_plan(const Planner *planner, const Turn *turns, int count, Error *error);
// Passes on whether there is a value, and sets the error if not.
bool reply_made(const json_t *value, Error *error);
