// Converts groups to motor steps, and adds backlash take-up, wiggles and delayed releases.
#include "motion/tuning.h"

#include "common/base/clock.h"

#include <string.h>

MotionTuning motion_tuning_nominal(const Rig *rig)
{
    MotionTuning tuning = {.speed_percent = 100};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        tuning.acceleration[joint] = rig->kinematics.profiles[joint].acceleration;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        tuning.quarter_steps[arm] = rig->kinematics.profiles[joint_of_wrist(arm)].quarter_steps;
        tuning.wiggle_steps[arm] =
            (tuning.quarter_steps[arm] * rig->kinematics.wiggle_degrees + 45) / 90;
        for (int depth = 0; depth < DEPTH_COUNT; depth++)
            tuning.depth_steps[arm][depth] =
                rig->kinematics.profiles[joint_of_slide(arm)].stops[depth];
    }
    return tuning;
}

MotionTuning motion_tuning_of_motors(const Rig *rig)
{
    MotionTuning tuning = {
        .take_up_ms = {rig->kinematics.take_up_ms[0], rig->kinematics.take_up_ms[1]},
        .speed_percent = 100};
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        tuning.acceleration[joint] = rig->wiring.motors[joint].acceleration;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        tuning.backlash_steps[arm] = rig->wiring.motors[joint_of_wrist(arm)].backlash;
        tuning.overshoot_steps[arm] = rig->wiring.motors[joint_of_wrist(arm)].overshoot;
        tuning.quarter_steps[arm] = rig->wiring.motors[joint_of_wrist(arm)].steps_per_turn / 4;
        tuning.wiggle_steps[arm] =
            (tuning.quarter_steps[arm] * rig->kinematics.wiggle_degrees + 45) / 90;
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

Batch motion_tuning_apply(const MotionTuning *tuning, const Group *group)
{
    Batch converted = {.count = group->count, .settle_ns = group->settle_ms * NS_PER_MS};
    for (int i = 0; i < group->count; i++) {
        const Action *action = &group->actions[i];
        converted.segments[i] =
            (Segment){.joint = action->joint,
                      .target_steps = motion_tuning_steps(tuning, action->joint, action->to),
                      .start_ns = motion_tuning_stretch_ns(tuning, action->delay_ms),
                      .duration_ns = motion_tuning_stretch_ns(tuning, action->duration_ms)};
    }
    return converted;
}

int motion_tuning_take_up(const MotionTuning *tuning, const Batch *group,
                          const int32_t from[JOINT_COUNT], unsigned grips,
                          Batch parts[TAKE_UP_PARTS])
{
    parts[0] = *group;
    parts[1] = parts[2] = (Batch){.hand_holds = group->hand_holds};
    for (Segment *move = parts[0].segments; move < parts[0].segments + group->count; move++) {
        const Arm arm = joint_arm(move->joint);
        if (joint_is_slide(move->joint))
            continue;
        const int sign = move->target_steps > from[move->joint] ? 1 : -1;
        const int32_t slack = tuning->backlash_steps[arm] / 2;
        const int32_t overshoot = grips >> arm & 1 ? tuning->overshoot_steps[arm] : 0;
        // Fingers that overshot have to be brought back through the slack.
        const int32_t offsets[] = {overshoot ? -slack : 0, 0};
        const int returns = (overshoot > 0) + (slack > 0);
        for (int i = 0; i < returns; i++) {
            Batch *part = &parts[i + 1];
            part->segments[part->count++] =
                (Segment){.joint = move->joint,
                          .target_steps = move->target_steps + sign * offsets[i],
                          .duration_ns = motion_tuning_stretch_ns(tuning, tuning->take_up_ms[i]),
                          .is_homing = move->is_homing};
        }
        move->target_steps += sign * (slack + overshoot);
    }
    const int count = 1 + (parts[1].count > 0) + (parts[2].count > 0);
    int64_t settle_ns = group->settle_ns;
    for (int part = 1; part < count; part++)
        settle_ns -= tuning->take_up_ms[part - 1] * NS_PER_MS;
    parts[0].settle_ns = 0;
    parts[count - 1].settle_ns = settle_ns > 0 ? settle_ns : 0;
    return count;
}

int motion_tuning_wiggle(const MotionTuning *tuning, const Kinematics *kinematics, unsigned arms,
                         const Pose *pose, Batch *parts, int count)
{
    if (!arms)
        return count;
    int added = 2; // out and back; with backlash, a third part centres the wrist in its slack
    for (unsigned left = arms; left; left &= left - 1)
        if (tuning->backlash_steps[__builtin_ctz(left)] > 1)
            added = WIGGLE_PARTS;
    const int64_t whole_ns = motion_tuning_stretch_ns(tuning, kinematics->wiggle_ms);
    Batch *last = &parts[count - 1];
    // The settling is never stretched, so it holds only the wiggle's time at full speed.
    const int64_t planned_ns = kinematics->wiggle_ms * NS_PER_MS;
    last->settle_ns = last->settle_ns > planned_ns ? last->settle_ns - planned_ns : 0;
    for (int part = 0; part < added; part++)
        parts[count + part] = (Batch){0};
    for (; arms; arms &= arms - 1) {
        const Arm arm = (Arm)__builtin_ctz(arms);
        const int joint = joint_of_wrist(arm);
        const int32_t rest = motion_tuning_steps(tuning, joint, pose->at[joint]);
        const int32_t slack = tuning->backlash_steps[arm] / 2;
        const int32_t offsets[WIGGLE_PARTS] = {tuning->wiggle_steps[arm] + slack, -slack, 0};
        const bool is_at_end = kinematics->arms[arm].is_limited &&
                               pose->at[joint] == kinematics->arms[arm].most_quarters;
        const int sign = is_at_end ? -1 : 1;
        for (int i = 0; i < (slack ? WIGGLE_PARTS : 2); i++) {
            Batch *part = &parts[count + i];
            part->segments[part->count++] = (Segment){.joint = joint,
                                                      .target_steps = rest + sign * offsets[i],
                                                      .duration_ns = whole_ns / added,
                                                      .is_homing = true};
        }
    }
    return count + added;
}

int motion_tuning_release_later(const Kinematics *kinematics, unsigned releasing, Batch *parts,
                                int count)
{
    if (!releasing)
        return count;
    const Batch whole = parts[0];
    memmove(parts + 1, parts, (size_t)count * sizeof *parts);
    Batch *grip = &parts[0];
    Batch *release = &parts[1];
    grip->count = release->count = 0;
    int64_t release_ns = INT64_MAX;
    for (const Segment *move = whole.segments; move < whole.segments + whole.count; move++) {
        Batch *part = releasing >> move->joint & 1 ? release : grip;
        part->segments[part->count++] = *move;
        if (part == release && move->start_ns < release_ns)
            release_ns = move->start_ns;
    }
    for (int i = 0; i < release->count; i++)
        release->segments[i].start_ns -= release_ns;
    const int64_t planned_ns = release_ns - batch_motion_ns(grip);
    const int64_t margin_ns = kinematics->handover_margin_ms * NS_PER_MS;
    grip->settle_ns = planned_ns > margin_ns ? planned_ns : margin_ns;
    return count + 1;
}
