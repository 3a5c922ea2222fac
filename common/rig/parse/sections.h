// The readers of the sections that rig_parse hands on.
#pragma once

#include "common/rig/parse/keys.h"
#include "common/rig/rig.h"

bool camera_section_set(Rig *rig, const IniEntry *entry, Error *error);
bool camera_section_complete(RigCamera *camera, Error *error);

// A motor as written. The last two are [wrist all] and [slide all].
typedef struct {
    RigMotor motor;
    char on[RIG_TEXT_MAX];
    int on_line;
} MotorDraft;

typedef struct {
    MotorDraft motors[JOINT_COUNT + 2];
} WiringDraft;

bool wiring_has_section(const char *section);
bool wiring_set(Rig *rig, WiringDraft *draft, const IniEntry *entry, Error *error);
// Fills in the motors, and checks them.
bool wiring_complete(Rig *rig, WiringDraft *draft, Error *error);
// No pin or channel may be impossible, or serve two ends.
bool wiring_check_pins(const Wiring *wiring, Error *error);

// Makes each unset or quicker time what the motors need.
bool motor_times_raise(Rig *rig, Error *error);

typedef struct {
    int handover, slide_settle, turn_settle;
} MarginLines;

// Sets the settling times and the margin that are unset, and refuses those that are too short.
bool motor_margins_complete(Rig *rig, const MarginLines *lines, Error *error);
