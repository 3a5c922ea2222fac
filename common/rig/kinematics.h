// A rig's geometry and times: which arms it has, what each can do, and how long that takes. It is
// all that planning needs.
#pragma once

#include "common/rig/joints.h"
#include "common/rig/part.h"
#include "common/rig/sketch/commands.h"

enum {
    RIG_NAME_MAX = 48,
    DEPTH_COUNT = SIZE_LARGEST, // an arm grips from no layer to all but one
    DEVICES_MAX = 5, // GPIO and four boards
};

enum { CLASHES_ALWAYS = 15 };

typedef struct {
    Part part;
    bool turns; // it has a wrist
    int layers; // the most that its slide grips; 0 if it has no slide
    int tray_layers; // of a tray: the most that it can turn under the cover
    int start_depth;
    int layer_ms; // 0 if its slide takes the rig's times
    bool is_limited; // its wrist stays between least_quarters and most_quarters
    int least_quarters, most_quarters;
    // As bits: the quarters, modulo 4, at which its fork is in a neighbour's way. Two neighbours
    // that are both so must not both be in.
    unsigned clashes;
} RigArm;

// Where a joint stops and how it speeds up, in its motor's steps. That says where the joint is
// during a move.
typedef struct {
    int stops[DEPTH_COUNT]; // of a slide: how far each depth is from depth 0
    int quarter_steps; // of a wrist
    int take_up_steps; // of a wrist: the most that it goes past its target, to take up slack
    int acceleration; // 0 for a steady speed
    int dir_line; // 0 unless it shares its direction pin; see shared_direction.h
} JointProfile;

typedef struct {
    char name[RIG_NAME_MAX]; // the rig's
    int size; // of its cube
    int mechanism; // its row in common/rig/kinds/table.h
    RigArm arms[ARM_COUNT];
    int hold_depth; // from which a gripper holds the cube
    bool holds_alone; // a claw holds the cube without an opposite one
    bool flipper_on_cover; // one servo drives both, so one moves only while the other is at rest
    bool slides_overlap; // arms of different axes may slide at once
    int wiggle_degrees, wiggle_ms; // of a wrist whose fingers have just entered
    int square_every; // the most turns of layers between two squarings; 0 if it never squares
    int square_ms; // the pause of a squaring
    int slide_ms[DEPTH_COUNT][DEPTH_COUNT]; // by the depths from and to
    int slide_settle_ms;
    int handover_margin_ms;
    int turn_ms[SIZE_LARGEST + 1][3]; // by the layers carried and the quarters turned
    int turn_settle_ms; // it includes both take_up_ms
    int take_up_ms[2]; // for the moves that bring a wrist back after it has taken up its slack
    // A joint that is within its tolerance of a stop counts as being there, so that the next move
    // may start. Both are in hundredths: of a degree, and of a percent of the slide's shortest
    // travel between two depths.
    int turn_tolerance_hundredths, slide_tolerance_hundredths;
    // Of a face that is cut in reverse. The lesser of this and the turn's tolerance holds.
    int reverse_tolerance_hundredths;
    bool describes_moves; // a file without motors gives the slides' stops, in steps
    SketchCommands sketch; // empty unless the robot keeps its own sketch
    // The rest is copied from the wiring.
    JointProfile profiles[JOINT_COUNT];
    bool has_motors; // false for a rig that is only planned for or simulated
    int device_of[JOINT_COUNT];
} Kinematics;

// Returns whether the robot keeps its own sketch, and so moves only by whole commands.
static inline bool kinematics_has_sketch(const Kinematics *kinematics)
{
    return kinematics->sketch.move_count > 0;
}

// Returns whether the rig has this joint.
bool kinematics_has_joint(const Kinematics *kinematics, int joint);
// Takes a joint out of the rig. Its arm keeps its part.
void kinematics_remove_joint(Kinematics *kinematics, int joint);
// Loops over the arms that the rig has.
#define EACH_ARM(arm, kinematics)                                                                  \
    for (Arm arm = kinematics_next_arm(kinematics, -1); (arm) < ARM_COUNT;                         \
         (arm) = kinematics_next_arm(kinematics, (int)(arm)))
// Loops over the joints that the rig has.
#define EACH_JOINT(joint, kinematics)                                                              \
    for (JointIndex joint = kinematics_next_joint(kinematics, -1); (joint) < JOINT_COUNT;          \
         (joint) = kinematics_next_joint(kinematics, joint))
// Returns the rig's next arm after `arm`, which may be -1, or ARM_COUNT if there is none.
Arm kinematics_next_arm(const Kinematics *kinematics, int arm);
// Returns the rig's next joint after `joint`, which may be -1, or JOINT_COUNT if there is none.
int kinematics_next_joint(const Kinematics *kinematics, int joint);

// Returns how long the arm takes to slide from one depth to another.
int kinematics_slide_ms(const Kinematics *kinematics, Arm arm, int from, int to);
// Returns how many steps from a stop the joint may be, and still count as being there.
int kinematics_tolerance_steps(const Kinematics *kinematics, int joint);
// Returns the same for a wrist in a reverse cut. That is when one face is still arriving while a
// neighbour starts to turn in the same sense, as in R U. The other case, R U', is a forward cut.
int kinematics_reverse_tolerance_steps(const Kinematics *kinematics, int joint);
// Returns a joint's position, in quarter turns or in layers, at so many steps from position 0.
double kinematics_position_at(const Kinematics *kinematics, int joint, double steps);
// Returns whether any kind of joint has a tolerance, so that moves may overlap.
bool kinematics_has_tolerances(const Kinematics *kinematics);
// Returns the least depth at which the arm holds the cube.
int kinematics_hold_depth(const Kinematics *kinematics, Arm arm);
// Returns whether the arm is one of those that square the cube when they are all in.
bool kinematics_arm_squares(const Kinematics *kinematics, Arm arm);
// Returns whether the cube lies in one of the arms, so that no slide is needed to hold it.
bool kinematics_carries_cube(const Kinematics *kinematics);
// Returns whether arms are fixed to the cube's centres, so that it never rotates as a whole.
bool kinematics_fixes_centres(const Kinematics *kinematics);
