// Applies the motors' calibration.
#include "motion/tuning.h"

#include "common/base/clock.h"

MotionTuning motion_tuning_nominal(const Rig *rig)
{
    MotionTuning tuning = {.speed_percent = 100};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        tuning.quarter_steps[arm] = rig->steps_per_unit[joint_of_wrist(arm)];
        for (int depth = 0; depth < DEPTH_COUNT; depth++)
            tuning.depth_steps[arm][depth] = depth * rig->steps_per_unit[joint_of_slide(arm)];
    }
    return tuning;
}

MotionTuning motion_tuning_of_motors(const Rig *rig)
{
    MotionTuning tuning = {.speed_percent = 100};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        tuning.quarter_steps[arm] = rig->wiring.motors[joint_of_wrist(arm)].steps_per_turn / 4;
        for (int depth = 0; depth < DEPTH_COUNT; depth++)
            tuning.depth_steps[arm][depth] = rig->wiring.motors[joint_of_slide(arm)].depth[depth];
    }
    return tuning;
}

int32_t motion_tuning_steps(const MotionTuning *tuning, int joint, int position)
{
    const Arm arm = joint_arm(joint);
    return joint_is_slide(joint) ? tuning->depth_steps[arm][position]
                                 : position * tuning->quarter_steps[arm];
}

int64_t motion_tuning_stretch_ns(const MotionTuning *tuning, int ms)
{
    return ms * NS_PER_MS * 100 / tuning->speed_percent;
}

DriverGroup motion_tuning_apply(const MotionTuning *tuning, const Group *group)
{
    DriverGroup raw = {.count = group->count, .settle_ns = group->settle_ms * NS_PER_MS};
    for (int i = 0; i < group->count; i++) {
        const Action *action = &group->actions[i];
        raw.moves[i] = (DriverMove){action->joint,
                                    motion_tuning_steps(tuning, action->joint, action->to),
                                    motion_tuning_stretch_ns(tuning, action->delay_ms),
                                    motion_tuning_stretch_ns(tuning, action->duration_ms),
                                    SEEK_NOTHING,
                                    false};
    }
    return raw;
}
