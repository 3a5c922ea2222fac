// The timing of actions whose steppers share a direction pin. common/rig/devices/shared_direction.h
// has the rule, which the interlock also keeps.
#pragma once

#include "motion/action.h"

// Returns whether the two actions need opposite levels on one pin, in their moves or while they
// take up slack.
bool dir_pins_clash(const Kinematics *kinematics, const Action *one, const Action *other);
// Returns whether the joint shares its direction pin.
bool dir_pins_is_shared(const Kinematics *kinematics, int joint);
// Makes a timed group's actions take turns, if any two of them need opposite levels. Returns false
// if they cannot, because wrists have the cube in their grip.
bool dir_pins_schedule(const Kinematics *kinematics, const Pose *from, Group *group);
