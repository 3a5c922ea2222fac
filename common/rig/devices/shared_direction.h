// Steppers that share one direction pin. The pin has one level at a time, so two of them can move
// at once only if both need that level.
#pragma once

#include "common/rig/wiring.h"

// A move waits this long after one that needed the other level. A board may end a move that late.
enum { DIRECTION_GAP_MS = 3 };

// Sets each joint's `dir_line` in its profile. Fails if the cube could then never be rotated.
bool shared_direction_apply(Kinematics *kinematics, const Wiring *wiring, Error *error);

// Returns the level that a joint's move needs on a shared direction pin, as a number that is not 0.
// The other level of the same pin has the opposite number. Returns 0 if the joint shares no such
// pin, or if `change` is 0. `change` is in quarter turns, or in layers.
static inline int shared_direction_of(const Kinematics *kinematics, int joint, int change)
{
    return kinematics->profiles[joint].dir_line * ((change > 0) - (change < 0));
}
// Returns the same for a change in the motor's steps.
static inline int shared_direction_of_steps(const Kinematics *kinematics, const Wiring *wiring,
                                            int joint, int change)
{
    const RigMotor *motor = &wiring->motors[joint];
    const bool counts_down = motor->layers && motor->depth[1] < motor->depth[0];
    return shared_direction_of(kinematics, joint, counts_down ? -change : change);
}
// Returns whether two moves with these levels cannot be made at once.
static inline bool shared_direction_clashes(int one, int other)
{
    return one != 0 && one == -other;
}
