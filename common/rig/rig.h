// A robot as its rig file describes it. docs/rig-file.md has the format.
#pragma once

#include "common/base/error.h"
#include "common/puzzle/geometry.h"
#include "common/rig/wiring.h"

enum {
    RIG_VERSION = 1,
    RIG_BYTES_MAX = 65536,
    RIG_NAME_MAX = 48,
    RIG_TEXT_MAX = 192,
    RIG_AUTOMATIC = -1,
    RIG_CAMERAS_MAX = 4,
    COUNTDOWN_S_MAX = 60,
    DEPTH_COUNT = SIZE_LARGEST, // an arm grips from no layer to all but one
    FINGER_UNSEEN = -1,
};

// Named after the side of the cube that they face. Opposite arms differ in the lowest bit.
typedef enum { ARM_R, ARM_L, ARM_F, ARM_B, ARM_U, ARM_D, ARM_COUNT } Arm;
// An arm may have two joints: a wrist, in quarter turns clockwise, and a slide, in layers.
enum { JOINT_COUNT = 2 * ARM_COUNT };
typedef int JointIndex;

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
} Part;

enum { CLASHES_ALWAYS = 15 };

typedef struct {
    Part part;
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
    char name[RIG_NAME_MAX];
    Face face; // that it looks at
    unsigned other_faces; // as bits: up to two more, for a camera at an edge or a corner
    // With those: the share of the picture's shorter side that one of the cube's edges takes, in
    // percent. 0 if only calibration can say where the faces are.
    int span_percent;
    int width, height;
    int rotation; // clockwise quarter turns that bring a frame into the net's layout
    int fps;
    int exposure_ms;
    int settle_ms; // from the end of a motion to a sharp frame
    // The row or column of the face in which an arm beside it hides a sticker for each layer that
    // it grips.
    int finger_line[ARM_COUNT];
    // Part of a libcamera camera's id or model, or file:PATH. Empty for the first that is free.
    char device[RIG_TEXT_MAX];
    char format[8]; // nv12, yuyv, rgb or mjpeg; empty for the best on offer
    // In hundredths. RIG_AUTOMATIC lets the camera choose once at the start, then locks that.
    int gain, red_gain, blue_gain, focus_dioptres;
    // Once it is calibrated, these take the place of the faces, the rotation and the fingers'
    // lines. Stickers are numbered as in the rig's frame.
    bool is_located;
    // Release 0.1.0 located it, in the sensor mode that libcamera picks unasked. That mode is kept.
    bool has_legacy_view;
    bool sees[STICKERS_MAX];
    uint8_t hidden_from[STICKERS_MAX][ARM_COUNT]; // the depth from which an arm hides it, or 0
} RigCamera;

// As written; the service makes sense of them.
typedef struct {
    char listen[RIG_TEXT_MAX], names[RIG_TEXT_MAX];
    int always_token;
} RigConsole;

typedef struct {
    char name[RIG_NAME_MAX];
    int size; // of its cube
    MechanismKind mechanism;
    RigArm arms[ARM_COUNT];
    int hold_depth; // from which a gripper holds the cube
    bool holds_alone; // a claw needs no opposite one for that
    bool flipper_on_cover; // one servo drives both, so one moves only while the other is at rest
    bool slides_overlap; // arms of different axes may slide at once
    int wiggle_degrees, wiggle_ms; // of a wrist whose fingers have just entered
    int square_every, square_ms; // turns of layers at most between squarings, or 0; their pause
    int slip_hundredths, jam_hundredths; // of a degree: what the twin loses in a turn, and bears
    int slide_ms[DEPTH_COUNT][DEPTH_COUNT]; // from, to
    int slide_settle_ms;
    int handover_margin_ms;
    int turn_ms[SIZE_LARGEST + 1][3]; // layers, quarters
    int turn_settle_ms; // with the two that follow
    int take_up_ms[2]; // for the moves that bring a wrist back after it has taken up its slack
    int steps_per_unit[JOINT_COUNT]; // of the twin's motors
    int camera_count;
    RigCamera cameras[RIG_CAMERAS_MAX];
    Wiring wiring;
    int think_ms, countdown_s, recoveries; // of an attempt
    int frames_mb; // that the history keeps
    RigConsole console;
} Rig;

extern const char *const RIG_NAMES[]; // of those that are built in; it ends with NULL

bool rig_is_built_in(const char *name);
// A built-in rig's name, or a file's path. `size` is the cube's, or 0 for the file's own puzzle.
bool rig_load(const char *name_or_path, int size, Rig *rig, Error *error);
// Its text, for free(), and the name that it has unless the text gives one.
char *rig_read_text(const char *name_or_path, const char **name, Error *error);
// `name` is used unless the text gives one.
bool rig_parse(const char *text, const char *name, int size, Rig *rig, Error *error);
// The same, with a say in the motors and cameras before the times are worked out from them.
typedef bool RigAdjust(void *context, Rig *rig, Error *error);
bool rig_parse_adjusted(const char *text, const char *name, int size, RigAdjust *adjust,
                        void *context, Rig *rig, Error *error);

// Fails unless a motor's values fit together, and fit its arm.
bool wiring_check_values(const RigMotor *motor, const RigArm *arm, Error *error);
// Puts the twin's motors, which have no sensors, in the place of any that the file has.
void rig_fit_twin_motors(Rig *rig);

bool rig_has_joint(const Rig *rig, int joint);
// Whether any motor is a stepper, whose position is only a count.
bool rig_has_steppers(const Rig *rig);
// Loops over those that the rig has.
#define EACH_ARM(arm, rig)                                                                         \
    for (Arm arm = rig_next_arm(rig, -1); (arm) < ARM_COUNT; (arm) = rig_next_arm(rig, (int)(arm)))
#define EACH_JOINT(joint, rig)                                                                     \
    for (JointIndex joint = rig_next_joint(rig, -1); (joint) < JOINT_COUNT;                        \
         (joint) = rig_next_joint(rig, joint))
Arm rig_next_arm(const Rig *rig, int arm);
int rig_next_joint(const Rig *rig, int joint);

int rig_slide_ms(const Rig *rig, Arm arm, int from, int to);
int rig_hold_depth(const Rig *rig, Arm arm);
// Whether it is one of the arms that square the cube when they are all in.
bool rig_arm_squares(const Rig *rig, Arm arm);
const char *part_name(Part part);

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
