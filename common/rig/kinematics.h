// A rig's geometry and times: which arms it has, what each can do, and how long that takes. It is
// all that planning needs.
#pragma once

#include "common/rig/joints.h"

enum {
    RIG_NAME_MAX = 48,
    DEPTH_COUNT = SIZE_LARGEST, // an arm grips from no layer to all but one
    DEVICES_MAX = 5, // GPIO and four boards
    DEVICE_MOVES = 4, // that one device can make at once
};

typedef enum {
    MECHANISM_GRIPPERS,
    MECHANISM_CLAWS,
    MECHANISM_TURNTABLE,
    MECHANISM_DIRECT,
    MECHANISM_COUNT
} MechanismKind;

typedef enum {
    PART_NONE,
    PART_GRIPPER,
    PART_HOLDER,
    PART_CLAW,
    PART_TRAY,
    PART_COVER,
    PART_FLIPPER,
    PART_SPINDLE
} ArmPart;

enum { CLASHES_ALWAYS = 15 };

typedef struct {
    ArmPart part;
    bool turns;
    int layers; // the deepest of its slide; 0 if it has none
    int tray_layers; // of a tray: the most that it can turn under the cover
    int start_depth;
    int layer_ms; // 0 if its slide takes the rig's times
    bool is_limited; // its wrist keeps to these quarters
    int least_quarters, most_quarters;
    // As bits: the quarters, modulo 4, at which its fork is in a neighbour's way. Two neighbours
    // that are both so must not both be in.
    unsigned clashes;
} RigArm;

typedef struct {
    char name[RIG_NAME_MAX]; // the rig's
    int size; // of its cube
    MechanismKind mechanism;
    RigArm arms[ARM_COUNT];
    int hold_depth; // from which a gripper holds the cube
    bool holds_alone; // a claw needs no opposite one for that
    bool flipper_on_cover; // one servo drives both, so one moves only while the other is at rest
    bool slides_overlap; // arms of different axes may slide at once
    int wiggle_degrees, wiggle_ms; // of a wrist whose fingers have just entered
    int square_every, square_ms; // turns of layers at most between squarings, or 0; their pause
    int slide_ms[DEPTH_COUNT][DEPTH_COUNT]; // from, to
    int slide_settle_ms;
    int handover_margin_ms;
    int turn_ms[SIZE_LARGEST + 1][3]; // layers, quarters
    int turn_settle_ms; // with the two that follow
    int take_up_ms[2]; // for the moves that bring a wrist back after it has taken up its slack
    // From the wiring, since it limits what can move at once.
    bool has_motors; // false for a rig that exists only on paper
    int device_of[JOINT_COUNT];
} Kinematics;

bool kinematics_has_joint(const Kinematics *kinematics, int joint);
// Loops over those that the rig has.
#define EACH_ARM(arm, kinematics)                                                                  \
    for (Arm arm = kinematics_next_arm(kinematics, -1); (arm) < ARM_COUNT;                         \
         (arm) = kinematics_next_arm(kinematics, (int)(arm)))
#define EACH_JOINT(joint, kinematics)                                                              \
    for (JointIndex joint = kinematics_next_joint(kinematics, -1); (joint) < JOINT_COUNT;          \
         (joint) = kinematics_next_joint(kinematics, joint))
Arm kinematics_next_arm(const Kinematics *kinematics, int arm);
int kinematics_next_joint(const Kinematics *kinematics, int joint);

int kinematics_slide_ms(const Kinematics *kinematics, Arm arm, int from, int to);
int kinematics_hold_depth(const Kinematics *kinematics, Arm arm);
// Whether it is one of the arms that square the cube when they are all in.
bool kinematics_arm_squares(const Kinematics *kinematics, Arm arm);
const char *part_name(ArmPart part);
