// Turns one motor's keys, as they are written, into a RigMotor.
#pragma once

#include "common/rig/keys/drafts.h"

// Gives a flipper the device, the pin and the resting position of its cover's servo. Call it before
// the flipper inherits from [slide all]. Fails if its own section has any of those.
bool motor_draft_share_servo(MotorDraft *flipper, const MotorDraft *cover, Error *error);
// Fills in what follows from a motor's keys. `file_size` is the size of the cube that the file's
// numbers are for. Fails unless the keys fit each other, the device and the joint.
bool motor_draft_complete(MotorDraft *draft, const RigDevice *device, const Kinematics *kinematics,
                          int joint, int file_size, Error *error);
