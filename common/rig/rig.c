// What follows from a rig's data, and the naming of arms and joints.
#include "common/rig/rig.h"

bool rig_has_joint(const Rig *rig, int joint)
{
    const RigArm *arm = &rig->arms[joint_arm(joint)];
    return joint_is_slide(joint) ? arm->layers > 0 : arm->turns;
}

int rig_next_joint(const Rig *rig, int joint)
{
    do
        joint++;
    while (joint < JOINT_COUNT && !rig_has_joint(rig, joint));
    return joint;
}

Arm rig_next_arm(const Rig *rig, int arm)
{
    do
        arm++;
    while (arm < ARM_COUNT && rig->arms[arm].part == PART_NONE);
    return (Arm)arm;
}

int rig_slide_ms(const Rig *rig, Arm arm, int from, int to)
{
    const int layer_ms = rig->arms[arm].layer_ms;
    return layer_ms ? layer_ms * (to > from ? to - from : from - to) : rig->slide_ms[from][to];
}

int rig_hold_depth(const Rig *rig, Arm arm)
{
    return rig->arms[arm].part == PART_GRIPPER ? rig->hold_depth : 1;
}

bool rig_arm_squares(const Rig *rig, Arm arm)
{
    bool has_holders = false;
    EACH_ARM (other, rig)
        has_holders |= rig->arms[other].part == PART_HOLDER;
    const Part part = rig->arms[arm].part;
    return has_holders ? part == PART_HOLDER : rig->arms[arm].layers && part != PART_FLIPPER;
}

const char *part_name(Part part)
{
    static const char *const names[] = {"",     "gripper", "holder",  "claw",
                                        "tray", "cover",   "flipper", "spindle"};
    return names[part];
}

void rig_fit_twin_motors(Rig *rig)
{
    EACH_JOINT (joint, rig) {
        const int unit = rig->steps_per_unit[joint];
        const int unit_ms =
            joint_is_slide(joint) ? rig_slide_ms(rig, joint_arm(joint), 0, 1) : rig->turn_ms[1][1];
        RigMotor *motor = &rig->wiring.motors[joint];
        *motor = (RigMotor){.is_shared = rig->flipper_on_cover && joint_is_slide(joint),
                            .steps_per_turn = 4 * unit,
                            .layers = rig->arms[joint_arm(joint)].layers,
                            .speed = (1000 * unit + unit_ms - 1) / unit_ms};
        motor->homing_speed = (motor->speed + 3) / 4;
        for (int depth = 0; depth < DEPTH_COUNT; depth++)
            motor->depth[depth] = (depth < motor->layers ? depth : motor->layers) * unit;
    }
}

bool rig_has_steppers(const Rig *rig)
{
    EACH_JOINT (joint, rig)
        if (!rig->wiring.motors[joint].is_servo)
            return true;
    return false;
}

Face arm_face(Arm arm)
{
    static const Face faces[] = {FACE_R, FACE_L, FACE_F, FACE_B, FACE_U, FACE_D};
    return faces[arm];
}

Arm arm_at(Face face)
{
    static const Arm arms[] = {ARM_U, ARM_R, ARM_F, ARM_D, ARM_L, ARM_B, ARM_COUNT};
    return arms[face];
}

char arm_letter(Arm arm)
{
    return FACE_LETTERS[arm_face(arm)];
}

bool arms_are_neighbours(Arm arm, Arm other)
{
    return arm / 2 != other / 2;
}

Arm arm_opposite(Arm arm)
{
    return (Arm)(arm ^ 1);
}

int joint_of_wrist(Arm arm)
{
    return 2 * (int)arm;
}

int joint_of_slide(Arm arm)
{
    return 2 * (int)arm + 1;
}

Arm joint_arm(int joint)
{
    return (Arm)(joint / 2);
}

bool joint_is_slide(int joint)
{
    return joint % 2;
}

JointName joint_name(int joint)
{
    JointName name = joint_is_slide(joint) ? (JointName){"slide ?"} : (JointName){"wrist ?"};
    name.text[6] = arm_letter(joint_arm(joint));
    return name;
}
