// Follows which arms surely hold the cube. Sets of arms are bits.
#include "motion/drivers/hardware/grips.h"

#include "motion/mechanisms/mechanism.h"

// Returns the arms whose slides are deep enough to hold the cube.
static unsigned arms_in(const Rig *rig, const int32_t steps[JOINT_COUNT])
{
    unsigned arms = 0;
    EACH_JOINT (joint, &rig->kinematics) {
        if (!joint_is_slide(joint))
            continue;
        const int hold = kinematics_hold_depth(&rig->kinematics, joint_arm(joint));
        if (wiring_depth_at(&rig->wiring.motors[joint], steps[joint]) >= hold)
            arms |= 1U << joint_arm(joint);
    }
    return arms;
}

static unsigned arms_in_after(const Rig *rig, const int32_t before[JOINT_COUNT], const Batch *batch)
{
    int32_t steps[JOINT_COUNT];
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        steps[joint] = before[joint];
    EACH_SEGMENT (segment, batch)
        steps[segment->joint] = segment->target_steps;
    return arms_in(rig, steps);
}

static unsigned arms_on(const Hardware *hardware, int device)
{
    unsigned arms = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (hardware_device_of(hardware, joint_of_slide(arm)) == device)
            arms |= 1U << arm;
    return arms;
}

static bool hold(const Kinematics *kinematics, unsigned arms)
{
    Pose pose = {0};
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (arms >> arm & 1)
            pose.at[joint_of_slide(arm)] = kinematics_hold_depth(kinematics, arm);
    return mechanism_holds(kinematics, &pose);
}

// Returns whether some device that lets go, on the way from the arms `before` to those `after`,
// needs one of the `doubtful` arms of another device.
static bool counts_on(const Hardware *hardware, unsigned before, unsigned after, unsigned doubtful)
{
    EACH_DEVICE (device, hardware) {
        const unsigned own = arms_on(hardware, device);
        const unsigned unsure = after & doubtful & ~own;
        if (!(before & ~after & own))
            continue;
        if (unsure && !hold(&hardware->rig->kinematics, after & ~unsure))
            return true;
    }
    return false;
}

bool grips_cannot_be_confirmed(const Hardware *hardware, const Batch *batch)
{
    const unsigned before = arms_in(hardware->rig, hardware->queued_steps);
    const unsigned after = arms_in_after(hardware->rig, hardware->queued_steps, batch);
    if (batch->hand_holds)
        return false;
    if (!hold(&hardware->rig->kinematics, before))
        return false;
    return counts_on(hardware, before, after, ~before);
}

bool grips_are_awaited(const Hardware *hardware, const Batch *batch)
{
    unsigned unconfirmed = 0;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (hardware->grips[arm].is_unconfirmed)
            unconfirmed |= 1U << arm;
    if (!unconfirmed)
        return false;
    const unsigned before = arms_in(hardware->rig, hardware->sent_steps);
    const unsigned after = arms_in_after(hardware->rig, hardware->sent_steps, batch);
    return counts_on(hardware, before, after, unconfirmed | ~before);
}

void grips_note_sent(Hardware *hardware, const QueuedBatch *queued)
{
    if (hardware->has_one_mover)
        return;
    const unsigned before = arms_in(hardware->rig, hardware->sent_steps);
    const unsigned after = arms_in_after(hardware->rig, hardware->sent_steps, &queued->batch);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if ((after & ~before) >> arm & 1)
            hardware->grips[arm] = (SlideGrip){true, queued->number, INT64_MAX};
}

void grips_note_ended(Hardware *hardware, const QueuedBatch *queued, int device, int64_t end_ns)
{
    const Rig *rig = hardware->rig;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const RigMotor *motor = &rig->wiring.motors[joint_of_slide(arm)];
        if (hardware->grips[arm].batch_number != queued->number)
            continue;
        if (motor->device != device)
            continue;
        // A servo gets its last pulse up to a period later, and its device may fail before that.
        const int lag_ms = motor->is_servo ? rig->kinematics.slide_settle_ms : 0;
        hardware->grips[arm].rest_ns = end_ns + lag_ms * NS_PER_MS;
    }
}

void grips_confirm(Hardware *hardware, int64_t now_ns)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        SlideGrip *grip = &hardware->grips[arm];
        if (!grip->is_unconfirmed)
            continue;
        Device *device = hardware->devices[hardware_device_of(hardware, joint_of_slide(arm))];
        if (device->status.confirmed_ns >= grip->rest_ns)
            grip->is_unconfirmed = false;
        else if (now_ns >= grip->rest_ns)
            device->confirm(device);
    }
}
