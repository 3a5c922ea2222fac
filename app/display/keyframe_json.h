// Keyframes as JSON, which a display can draw without knowing any rule. docs/reference/socket.md
// has the format.
#pragma once

#include "twin/observers/keyframe.h"

#include <jansson.h>

// Returns a new reference to the keyframe of a rig's group, or NULL if memory ran out.
json_t *keyframe_json_of_group(const Keyframe *keyframe);
// Returns a new reference to the keyframe of one turn of a puzzle with no arms, or NULL. It takes
// over the state.
json_t *keyframe_json_of_turn(json_t *state, int size, Turn turn, int ms);
