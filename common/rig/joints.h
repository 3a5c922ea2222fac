// The numbering and naming of a robot's arms and joints, which is the same on every rig.
#pragma once

#include "common/puzzle/geometry.h"

// Named after the side of the cube that they face. Opposite arms differ in the lowest bit.
typedef enum { ARM_R, ARM_L, ARM_F, ARM_B, ARM_U, ARM_D, ARM_COUNT } Arm;
// An arm may have two joints: a wrist, in quarter turns clockwise, and a slide, in layers.
enum { JOINT_COUNT = 2 * ARM_COUNT };
typedef int JointIndex;

Face arm_face(Arm arm);
// ARM_COUNT for FACE_COUNT.
Arm arm_at(Face face);
char arm_letter(Arm arm);
bool arms_are_neighbours(Arm arm, Arm other);
Arm arm_opposite(Arm arm);
int joint_of_wrist(Arm arm);
int joint_of_slide(Arm arm);
Arm joint_arm(int joint);
bool joint_is_slide(int joint);

typedef struct {
    char text[8];
} JointName;

// As its section is called: "wrist R" or "slide R".
JointName joint_name(int joint);
