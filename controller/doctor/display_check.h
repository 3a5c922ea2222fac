// The doctor's check of a rig's display.
#pragma once

#include "controller/doctor/doctor.h"

// Reports whether the screen can be opened, and its size. It reports nothing if the rig has none.
void doctor_check_display(const Doctor *doctor, const DisplaySettings *settings);
