// The conversion of a plan's groups into a driver's: from quarter turns and depths to motor steps,
// with the extra moves that real motors need.
#pragma once

#include "motion/action.h"
#include "motion/drivers/driver.h"

// What the conversion needs to know of each motor, from the rig file and its calibration.
typedef struct {
    int32_t quarter_steps[ARM_COUNT];
    int32_t depth_steps[ARM_COUNT][DEPTH_COUNT];
    int32_t backlash_steps[ARM_COUNT], overshoot_steps[ARM_COUNT];
    int32_t wiggle_steps[ARM_COUNT];
    int acceleration[JOINT_COUNT];
    int take_up_ms[2]; // of the two moves that may follow a turn; see motion_tuning_take_up
    int speed_percent; // stretches every motion and delay alike, which keeps a plan safe
} MotionTuning;

// Returns the tuning for the twin's ideal motors, at full speed.
MotionTuning motion_tuning_nominal(const Rig *rig);
// Returns the tuning for the motors that the rig file describes, at full speed.
MotionTuning motion_tuning_of_motors(const Rig *rig);
// Returns a joint's position, given as in a Pose, in motor steps.
int32_t motion_tuning_steps(const MotionTuning *tuning, int joint, int position);
// Returns the group in motor steps, with its moves stretched to the tuning's speed.
Batch motion_tuning_apply(const MotionTuning *tuning, const Group *group);
// Returns how long a motion that was planned to take `ms` takes at the tuning's speed.
int64_t motion_tuning_stretch_ns(const MotionTuning *tuning, int ms);

// The three functions below split one group into parts, which the driver runs as groups of their
// own. These are the most parts that each function makes or adds.
enum { TAKE_UP_PARTS = 3, WIGGLE_PARTS = 3, RELEASE_PARTS = 1 };

// Compensates for backlash. The group's wrists go past their targets and come back, so that fingers
// and layers end up square while the motors rest on whole positions. `from` is where the joints
// start, and `grips` has a bit for each arm that carries a layer. Fills `parts`, and returns how
// many there are. The later parts use up some of the settling time.
int motion_tuning_take_up(const MotionTuning *tuning, const Batch *group,
                          const int32_t from[JOINT_COUNT], unsigned grips,
                          Batch parts[TAKE_UP_PARTS]);
// Adds a wiggle after the `count` parts of a group that ends at `pose`: the wrists of `arms`, given
// as bits, turn a little and come back through any backlash. The wiggle uses up some of the
// settling time. Returns how many parts there then are.
int motion_tuning_wiggle(const MotionTuning *tuning, const Kinematics *kinematics, unsigned arms,
                         const Pose *pose, Batch *parts, int count);
// Moves the `releasing` joints, given as bits, out of the first of a group's `count` parts and into
// a part of their own after it. That part starts once every device has reported the end of the
// first, and the hand-over margin has passed. Returns how many parts there then are.
int motion_tuning_release_later(const Kinematics *kinematics, unsigned releasing, Batch *parts,
                                int count);
