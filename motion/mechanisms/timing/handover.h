// The timing of hand-overs: groups in which some arms take hold of the cube while others let go.
#pragma once

#include "motion/action.h"

// Sets the delays of the group's slides, so that the cube is held throughout and the group ends as
// soon as it can. Returns false if no timing is safe.
bool handover_schedule(const Kinematics *kinematics, const Pose *from, Group *group);
// Returns the joints, as bits, of the slides that let go in this group while slides on another
// device take hold. They must not start until that device has reported its grip.
unsigned handover_slides_awaiting_grip(const Kinematics *kinematics, const Pose *pose,
                                       const Group *group);
