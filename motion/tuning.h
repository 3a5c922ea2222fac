// From a joint's units to raw steps.
#pragma once

#include "motion/action.h"
#include "motion/drivers/driver.h"

// Calibration fills it.
typedef struct {
    int32_t quarter_steps[ARM_COUNT];
    int32_t depth_steps[ARM_COUNT][DEPTH_COUNT];
    int speed_percent; // stretches every motion and delay alike, which keeps a plan safe
} MotionTuning;

// For the twin's motors, and for those in the rig file.
MotionTuning motion_tuning_nominal(const Rig *rig);
MotionTuning motion_tuning_of_motors(const Rig *rig);
int32_t motion_tuning_steps(const MotionTuning *tuning, int joint, int position);
DriverGroup motion_tuning_apply(const MotionTuning *tuning, const Group *group);
int64_t motion_tuning_stretch_ns(const MotionTuning *tuning, int ms);
