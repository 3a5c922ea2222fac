// Staggers the segments of a batch whose steppers share a direction pin. It is for motion that no
// planner has timed: taking up backlash, wiggles and homing.
#pragma once

#include "common/rig/rig.h"
#include "motion/timeline/segment.h"

// Takes a batch whose segments all start at 0 and have their durations. Where two of them need
// opposite levels on one pin, it makes one start after the other has ended.
void stagger_batch(const Rig *rig, Batch *batch);
