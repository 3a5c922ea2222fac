// The doctor's checks of a rig's cameras.
#pragma once

#include "controller/doctor/doctor.h"

// Opens the rig's cameras, reports each one's frames, crop and locks, and closes them.
void doctor_check_cameras(const Doctor *doctor, const Rig *rig);
