// A stretch of motion as JSON that a display can draw without knowing any rule. docs/reference/socket.md has
// the format. Each gives a new reference, or NULL if memory ran out.
#pragma once

#include "twin/physics/layer_motion.h"

#include <jansson.h>

// Plays a group on the mechanics. With no strokes it is a still. `ms` includes the settling.
json_t *keyframe_of_group(Mechanics *mechanics, bool knows_cube, const JointMotion *strokes, int count,
                          int ms);
// A puzzle with no arms. It takes over the state.
json_t *keyframe_of_turn(json_t *state, int size, Turn turn, int ms);
