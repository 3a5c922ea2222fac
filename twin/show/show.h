// Pictures and films of puzzles and rigs, for people to look at.
#pragma once

#include "twin/physics/layer_motion.h"

#include <stddef.h>

enum { SHOW_FRAME_MS = 40, SHOW_FRAMES_MAX = 6000 };

typedef struct {
    Cubelets cubelets;
    bool is_domino, has_pictures;
    uint8_t pips[DOMINO_SLOTS]; // of each of a Domino's pieces
} ShownPuzzle;

// With a rig it shows the strokes, and otherwise the puzzle being built up, or the turns.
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
    int speed_percent; // of the rig's, or of a turn in half a second; 0 for one that can be
                       // followed
} ShowSpec;

// The puzzle after the turns; the stages of building it side by side; or the rig at its start,
// beside all of its timeline.
bool show_write_png(const ShowSpec *show, const char *path, Error *error);
bool show_write_gif(const ShowSpec *show, const char *path, int *frames, Error *error);
