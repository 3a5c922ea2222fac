// The numbering and naming of arms and joints.
#include "common/rig/joints.h"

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
