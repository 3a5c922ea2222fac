// The numbering and naming of a robot's arms and joints, which is the same on every rig.
#pragma once

#include "common/puzzle/geometry.h"

// An arm is named after the side of the cube that it faces. Opposite arms differ in the lowest bit.
typedef enum { ARM_R, ARM_L, ARM_F, ARM_B, ARM_U, ARM_D, ARM_COUNT } Arm;
// An arm may have two joints: a wrist, in quarter turns clockwise, and a slide, in layers.
enum { JOINT_COUNT = 2 * ARM_COUNT };
typedef int JointIndex;

// Returns the face of the cube that the arm faces.
Face arm_face(Arm arm);
// Returns the arm at that face, or ARM_COUNT for FACE_COUNT.
Arm arm_at(Face face);
// Returns the arm's letter, in upper case.
char arm_letter(Arm arm);
// Returns whether two arms are on different axes.
bool arms_are_neighbours(Arm arm, Arm other);
// Returns the arm on the other side of the cube.
Arm arm_opposite(Arm arm);
// Returns the joint that turns the arm.
int joint_of_wrist(Arm arm);
// Returns the joint that moves the arm in and out.
int joint_of_slide(Arm arm);
// Returns the arm that the joint belongs to.
Arm joint_arm(int joint);
// Returns whether the joint is a slide, and not a wrist.
bool joint_is_slide(int joint);

typedef struct {
    char text[8];
} JointName;

// Returns the joint's name, which is that of its section in a rig file: "wrist R" or "slide R".
JointName joint_name(int joint);
