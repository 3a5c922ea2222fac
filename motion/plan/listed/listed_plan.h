// Plans for a robot that keeps its own sketch. A plan has only listed moves, and its time is the
// sum of theirs. The only choice is how the cube lies after each twist, and the best is found
// exactly.
#pragma once

#include "motion/plan/listed/twist_table.h"

// Returns the time of the quickest plan for the twists from this orientation, or AXIAL_NONE.
int listed_plan_ms(const TwistTable *table, Symmetry orientation, const Twist *twists, int count);
// Sets `ends[i]` to the cube's orientation after twist i of the quickest plan. Fails if the listed
// moves cannot make the twists.
bool listed_plan_choose(const TwistTable *table, Symmetry orientation, const Twist *twists,
                        int count, Symmetry *ends, Error *error);
// Appends a plan that makes the turns one by one, and moves the pose along. A turn that is listed
// is sent as it is. After any other the cube lies as the turn says, if the moves can rotate it so.
// The turns are named by the robot's sides.
bool listed_plan_literally(const TwistTable *table, const Turn *turns, int count, Pose *pose,
                           Plan *plan, Error *error);
