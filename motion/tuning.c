// Applies the motors' calibration.
#include "motion/tuning.h"

#include "common/base/clock.h"

MotionTuning motion_tuning_nominal(const Rig *rig)
{
    MotionTuning tuning = {0};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        tuning.steps_per_unit[joint] = rig->steps_per_unit[joint];
    return tuning;
}

int32_t motion_tuning_steps(const MotionTuning *tuning, int joint, int position)
{
    return tuning->zero_steps[joint] + position * tuning->steps_per_unit[joint];
}

DriverGroup motion_tuning_apply(const MotionTuning *tuning, const Group *group)
{
    DriverGroup raw = {.count = group->count, .settle_ns = group->settle_ms * NS_PER_MS};
    for (int i = 0; i < group->count; i++) {
        const Action *action = &group->actions[i];
        raw.moves[i] =
            (DriverMove){action->joint, motion_tuning_steps(tuning, action->joint, action->to),
                         action->delay_ms * NS_PER_MS, action->duration_ms * NS_PER_MS};
    }
    return raw;
}
