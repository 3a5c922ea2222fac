// What a picture or an animation of `fourfold show` is to show.
#pragma once

#include "twin/physics/layer_motion.h"

#include <stddef.h>

typedef struct {
    Cubelets cubelets;
    bool is_domino;
    bool has_pictures; // the way that the Domino's centres point matters
    uint8_t pips[DOMINO_SLOTS]; // how many each of the Domino's pieces has
} ShownPuzzle;

// With a rig, the subject is that rig making the joint motions. Otherwise it is the puzzle being
// built up from its core, or else making the turns.
typedef struct {
    ShownPuzzle puzzle; // at the start
    const Turn *turns;
    int turn_count;
    bool builds_up;
    const Rig *rig;
    const JointMotion *joint_motions; // in the order of their groups
    size_t joint_motion_count;
    bool from_behind; // the corner at D, L and B is nearest
    int height; // in pixels
    // A share of the rig's speed, or of a turn in half a second. 0 is a speed that the eye can
    // follow.
    int speed_percent;
} ShowSpec;
