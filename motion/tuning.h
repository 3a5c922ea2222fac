// From a joint's units to raw steps.
#pragma once

#include "motion/action.h"
#include "motion/drivers/driver.h"

// Calibration fills it.
typedef struct {
    int32_t quarter_steps[ARM_COUNT];
    int32_t depth_steps[ARM_COUNT][DEPTH_COUNT];
    int32_t backlash_steps[ARM_COUNT], overshoot_steps[ARM_COUNT];
    int32_t wiggle_steps[ARM_COUNT];
    int take_up_ms[2];
    int speed_percent; // stretches every motion and delay alike, which keeps a plan safe
} MotionTuning;

// For the twin's motors, and for those in the rig file.
MotionTuning motion_tuning_nominal(const Rig *rig);
MotionTuning motion_tuning_of_motors(const Rig *rig);
int32_t motion_tuning_steps(const MotionTuning *tuning, int joint, int position);
DriverGroup motion_tuning_apply(const MotionTuning *tuning, const Group *group);
int64_t motion_tuning_stretch_ns(const MotionTuning *tuning, int ms);

enum { TAKE_UP_PARTS = 3, WIGGLE_PARTS = 3, RELEASE_PARTS = 1 };

// Makes the wrists of a group go past their targets and come back, so that fingers and layers end
// up square while the motors rest on whole positions. `grips` has a bit for each arm that carries a
// layer. Returns how many groups that takes; the later ones use up some of the settling.
int motion_tuning_take_up(const MotionTuning *tuning, const DriverGroup *group,
                          const int32_t from[JOINT_COUNT], unsigned grips,
                          DriverGroup parts[TAKE_UP_PARTS]);
// Adds a twitch of these arms' wrists, out and back through any slack, after the `count` parts of a
// group that ends at `pose`. It uses up some of the settling. Returns how many parts there then
// are.
int motion_tuning_wiggle(const MotionTuning *tuning, const Kinematics *kinematics, unsigned arms,
                         const Pose *pose, DriverGroup *parts, int count);
// Moves the `releasing` joints, given as bits, out of the first of a group's `count` parts and into
// a part of their own after it. That part starts once every device has reported the end of the
// first, and the hand-over margin has passed. Returns how many parts there then are.
int motion_tuning_release_later(const Kinematics *kinematics, unsigned releasing,
                                DriverGroup *parts, int count);
