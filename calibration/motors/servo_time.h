// Times a servo with a camera, since a servo does not say where it is.
#pragma once

#include "calibration/motors/grip.h"

// Sets the speed of a slide with no cube, or of a wrist or a flipper that can move one. The speed
// stays as it is if no camera sees the joint move.
bool servo_time(Grip *grip, int joint);
