// A robot as its rig file describes it, one struct for each concern. A function that needs only one
// of them takes that one. docs/reference/rig-file.md has the format.
#pragma once

#include "common/base/error.h"
#include "common/rig/cameras/camera_settings.h"
#include "common/rig/kinematics.h"
#include "common/rig/settings.h"
#include "common/rig/wiring.h"

enum { RIG_VERSION = 1, RIG_BYTES_MAX = 65536 };

typedef struct {
    Kinematics kinematics;
    Wiring wiring;
    RigCameras cameras;
    AttemptSettings attempt;
    ConsoleSettings console;
    TwinSettings twin;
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
bool wiring_check_motor(const RigMotor *motor, const RigArm *arm, Error *error);
// Puts the twin's motors, which have no sensors, in the place of any that the file has.
void rig_use_twin_motors(Rig *rig);

// Whether any motor is a stepper, whose position is only a count.
bool rig_has_steppers(const Rig *rig);
