// From moves to the fastest timed motion. Pure functions, safe from any thread.
#pragma once

#include "common/puzzle/moves.h"
#include "motion/plan/routes.h"

// One way to turn a cut: which place it needs, and what the two arms do there.
typedef struct {
    Place place;
    Arm arm; // that grips the layers before the cut
    uint8_t after[4]; // the option that the cube is in once the opposite arm has turned so far
} CutOption;

enum { CUT_OPTIONS = 4 * ARM_COUNT };

// Plain data, made once for a rig, which must outlive it.
typedef struct {
    Routes routes;
    CutOption options[AXIS_COUNT][SIZE_LARGEST - 1][CUT_OPTIONS];
    int turn_ms[SIZE_LARGEST - 1][4][4]; // cut, its quarters, the opposite arm's part of them
} Planner;

void planner_init(Planner *planner, const Rig *rig);

// The stance must hold the cube, and the moves are in the cube's own frame.
// The time to the end of the last turn. It allocates nothing.
int planner_ms(const Planner *planner, const Stance *stance, const Turn *turns, int count);
// Adds the groups to a plan, and moves the stance along. The cube may end in any orientation;
// the stance follows the corner at its D, L and B faces.
bool planner_plan(const Planner *planner, Stance *stance, const Turn *turns, int count, Plan *plan,
                  Error *error);
// Adds only the start of that plan, for the turns about the first axis, and returns how many those
// are, or 0 on failure. The stance is then right for the rest. No turns may cancel.
int planner_plan_first(const Planner *planner, Stance *stance, const Turn *turns, int count,
                       Plan *plan, Error *error);
