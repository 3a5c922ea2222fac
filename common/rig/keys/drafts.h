// The structs that a rig file's sections are read into. Each holds a part of the Rig, and beside it
// the keys that are only used to work out that part.
#pragma once

#include "common/rig/keys/sketch_drafts.h"
#include "common/rig/rig.h"

typedef struct {
    bool is_given;
    char text[RIG_NAME_MAX];
} NameDraft;

// [arm R] or [arm all].
typedef struct {
    int layers, start_depth, layer_ms, least_degrees, most_degrees, clash;
    int line; // of its first key; 0 if the file has no such section
} ArmDraft;

// The keys of [rig] that say which arms there are, and the [arm] sections.
typedef struct {
    int mechanism, arms, holders, flipper, start_depth, holds_alone, flipper_on_cover;
    int line; // of the last key that says which arms there are
    ArmDraft each[ARM_COUNT + 1]; // the last is [arm all]
} ArmsDraft;

typedef struct {
    Face main; // U or D if it is among them, or else the first
    unsigned all; // one bit for each Face
    bool is_by_hand; // a person shows it each face, as if that were the main one
} FacesDraft;

typedef struct {
    int line; // in the rig file; 0 if the key is not given
    char kind; // 'r' for a row, 'c' for a column, or 0 for a bare number
    int index; // of that row or column, or FINGER_UNSEEN
} FingerDraft;

// [camera] or [camera NAME].
typedef struct {
    RigCamera camera; // comes first, so that a key's offset also holds in a RigCamera
    FacesDraft faces;
    FingerDraft fingers[ARM_COUNT];
} CameraDraft;

typedef struct {
    int count;
    CameraDraft at[RIG_CAMERAS_MAX];
} CamerasDraft;

// [wrist R], [slide R], [wrist all] or [slide all].
typedef struct {
    RigMotor motor; // comes first, so that a key's offset also holds in a RigMotor
    char on[RIG_TEXT_MAX]; // the name of its device
    int on_line;
    int socket, socket_line; // on a shield
    int reverse;
    int depths_of[SIZE_LARGEST + 1][DEPTH_COUNT]; // for each size of cube
    int pulse_0, pulse_90; // of a servo wrist
} MotorDraft;

typedef struct {
    MotorDraft at[JOINT_COUNT + 2]; // by joint; the last two are [wrist all] and [slide all]
} MotorsDraft;

// The keys of [slide] and [turn] that stand in for motors. One that is not given is 0.
typedef struct {
    int stops[DEPTH_COUNT], slide_acceleration;
    int quarter_steps, turn_acceleration;
    int line; // of the last of them
} IdealMotorsDraft;

// The line numbers of the waits that the motors set a lower limit on.
typedef struct {
    int handover, slide_settle, turn_settle;
} MarginLines;

// The whole file. The sections that a file has only once are read straight into it, and devices
// straight into `rig.wiring`.
typedef struct {
    Rig rig; // comes first, so that a key's offset also holds in a Rig
    NameDraft name;
    int version;
    int file_size; // of the cube that the file's numbers are for
    int layer_ms, overlap; // of [slide]
    int turn_ms[3]; // of [turn], by quarters, for any number of layers
    MarginLines margin_lines;
    int reverse_tolerance_line;
    int gpio_line; // of the heading [gpio]; 0 if there is none
    IdealMotorsDraft ideal_motors;
    ArmsDraft arms;
    CamerasDraft cameras;
    MotorsDraft motors;
    SketchDraft sketch;
} RigDraft;
