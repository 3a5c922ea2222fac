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
    MotionTuning tuning = {.take_up_ms = {rig->take_up_ms[0], rig->take_up_ms[1]},
                           .speed_percent = 100};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        tuning.backlash_steps[arm] = rig->wiring.motors[joint_of_wrist(arm)].backlash;
        tuning.overshoot_steps[arm] = rig->wiring.motors[joint_of_wrist(arm)].overshoot;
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
    DriverGroup raw = {.count = group->count,
                       .settle_ns = group->settle_ms * NS_PER_MS,
                       .speed_percent = tuning->speed_percent};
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

int motion_tuning_take_up(const MotionTuning *tuning, const DriverGroup *group,
                          const int32_t from[JOINT_COUNT], unsigned grips,
                          DriverGroup parts[TAKE_UP_PARTS])
{
    parts[0] = *group;
    parts[1] = parts[2] =
        (DriverGroup){.hand_holds = group->hand_holds, .speed_percent = group->speed_percent};
    for (DriverMove *move = parts[0].moves; move < parts[0].moves + group->count; move++) {
        const Arm arm = joint_arm(move->joint);
        if (joint_is_slide(move->joint))
            continue;
        const int sign = move->target_steps > from[move->joint] ? 1 : -1;
        const int32_t slack = tuning->backlash_steps[arm] / 2;
        const int32_t lag = grips >> arm & 1 ? tuning->overshoot_steps[arm] : 0;
        // Fingers that went past have to be brought back through the slack.
        const int32_t stops[] = {lag ? -slack : 0, 0};
        for (int part = 0; part < (lag > 0) + (slack > 0); part++)
            parts[part + 1].moves[parts[part + 1].count++] =
                (DriverMove){move->joint,
                             move->target_steps + sign * stops[part],
                             0,
                             motion_tuning_stretch_ns(tuning, tuning->take_up_ms[part]),
                             SEEK_NOTHING,
                             move->is_homing};
        move->target_steps += sign * (slack + lag);
    }
    const int count = 1 + (parts[1].count > 0) + (parts[2].count > 0);
    int64_t settle_ns = group->settle_ns;
    for (int part = 1; part < count; part++)
        settle_ns -= tuning->take_up_ms[part - 1] * NS_PER_MS;
    parts[0].settle_ns = 0;
    parts[count - 1].settle_ns = settle_ns > 0 ? settle_ns : 0;
    return count;
}
