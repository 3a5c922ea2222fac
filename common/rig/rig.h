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

// Opposite arms differ in the lowest bit.
typedef enum { ARM_R, ARM_L, ARM_F, ARM_B, ARM_COUNT } Arm;
// Each arm has two joints: a wrist, in quarter turns clockwise, and a slide, in layers.
enum { JOINT_COUNT = 2 * ARM_COUNT };

typedef struct {
    char name[RIG_NAME_MAX];
    Face face; // that it looks at: U or D
    unsigned other_faces; // as bits: up to two more, for a camera at an edge or a corner
    int width, height;
    int rotation; // clockwise quarter turns that bring a frame into the net's layout
    int fps;
    int exposure_ms;
    int settle_ms; // from the end of a motion to a sharp frame
    // The row (arms R and L) or column (F and B) of the face in which a finger hides a sticker
    // for each layer that it grips.
    int finger_line[ARM_COUNT];
    // Part of a libcamera camera's id or model, or file:PATH. Empty for the first that is free.
    char device[RIG_TEXT_MAX];
    char format[8]; // nv12, yuyv, rgb or mjpeg; empty for the best on offer
    // In hundredths. RIG_AUTOMATIC lets the camera choose once at the start, then locks that.
    int gain, red_gain, blue_gain, focus_dioptres;
    // Once it is calibrated, these take the place of the faces, the rotation and the fingers'
    // lines. Stickers are numbered as in the rig's frame.
    bool is_located;
    bool sees[STICKERS_MAX];
    uint8_t hidden_from[STICKERS_MAX][ARM_COUNT]; // the depth from which an arm hides it, or 0
} RigCamera;

typedef struct {
    char name[RIG_NAME_MAX];
    int size; // of its cube
    int start_depth;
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
} Rig;

// A built-in rig's name, or a file's path.
bool rig_load(const char *name_or_path, Rig *rig, Error *error);
// Its text, for free(), and the name that it has unless the text gives one.
char *rig_read_text(const char *name_or_path, const char **name, Error *error);
// `name` is used unless the text gives one.
bool rig_parse(const char *text, const char *name, Rig *rig, Error *error);
// The same, with a say in the motors and cameras before the times are worked out from them.
typedef bool RigAdjust(void *context, Rig *rig, Error *error);
bool rig_parse_adjusted(const char *text, const char *name, RigAdjust *adjust, void *context,
                        Rig *rig, Error *error);

// Puts the twin's motors, which have no sensors, in the place of any that the file has.
void rig_fit_twin_motors(Rig *rig);

Face arm_face(Arm arm);
// ARM_COUNT for U and D.
Arm arm_at(Face face);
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
