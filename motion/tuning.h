// From a joint's units to raw steps.
#pragma once

#include "motion/action.h"
#include "motion/drivers/driver.h"

// Calibration fills it.
typedef struct {
    int32_t zero_steps[JOINT_COUNT];
    int32_t steps_per_unit[JOINT_COUNT]; // negative for a motor that runs backwards
} MotionTuning;

MotionTuning motion_tuning_nominal(const Rig *rig);
int32_t motion_tuning_steps(const MotionTuning *tuning, int joint, int position);
DriverGroup motion_tuning_apply(const MotionTuning *tuning, const Group *group);
