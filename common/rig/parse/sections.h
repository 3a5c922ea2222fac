// The readers of the sections that rig_parse hands on.
#pragma once

#include "common/rig/parse/keys.h"
#include "common/rig/rig.h"

// The keys of [rig] and [arm], as written.
typedef struct {
    int layers, start_depth, layer_ms, least_degrees, most_degrees, clash;
    int line;
} ArmDraft;

typedef struct {
    int puzzle_size; // that the file is for
    int mechanism, arms, holders, flipper, start_depth, holds_alone, flipper_on_cover;
    int line; // of the last key that says which arms there are
    ArmDraft each[ARM_COUNT + 1]; // the last is [arm all]
} BodyDraft;

bool arm_section_set(BodyDraft *draft, const IniEntry *entry, Error *error);
// Fills in the arms, and checks them.
bool arm_section_complete(Kinematics *kinematics, BodyDraft *draft, Error *error);
// Says why the arms cannot turn every layer of the rig's cube, if that is plain to see.
bool reach_check(const Kinematics *kinematics, Error *error);

typedef struct {
    int line[ARM_COUNT];
    char kind[ARM_COUNT]; // r, c, or 0 for a bare number
} FingerDraft;

bool camera_section_set(RigCameras *cameras, FingerDraft *drafts, const IniEntry *entry,
                        Error *error);
bool camera_section_complete(const Kinematics *kinematics, int file_size, RigCamera *camera,
                             const FingerDraft *draft, Error *error);

// A motor as written. The last two are [wrist all] and [slide all].
typedef struct {
    RigMotor motor;
    char on[RIG_TEXT_MAX];
    int on_line;
    int depths_of[SIZE_LARGEST + 1][DEPTH_COUNT]; // for each size of cube
    int pulse_0, pulse_90; // of a servo wrist
} MotorDraft;

typedef struct {
    MotorDraft motors[JOINT_COUNT + 2];
} WiringDraft;

extern const char *const MOTOR_PIN_KEYS[MOTOR_PINS];

// Checks one motor, which has its device, and fills in what follows from its keys.
bool motor_complete(const Rig *rig, int joint, int file_size, MotorDraft *draft, Error *error);
// Gives a flipper, as its own section has it, the servo and the rest of its cover.
bool motor_share_servo(MotorDraft *flipper, const MotorDraft *cover, Error *error);
bool wiring_has_section(const char *section);
bool wiring_set(Wiring *wiring, WiringDraft *draft, const IniEntry *entry, Error *error);
// Fills in the motors, and checks them.
bool wiring_complete(Rig *rig, WiringDraft *draft, int file_size, Error *error);
// No pin or channel may be impossible, or serve two ends.
bool wiring_check_pins(const Wiring *wiring, Error *error);

// Makes each unset or quicker time what the motors need.
bool motor_times_raise(Rig *rig, Error *error);

typedef struct {
    int handover, slide_settle, turn_settle;
} MarginLines;

// Sets the settling times and the margin that are unset, and refuses those that are too short.
bool motor_margins_complete(Rig *rig, const MarginLines *lines, Error *error);
