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
    DisplaySettings display;
    TwinSettings twin;
} Rig;

// The names of the built-in rigs. The list ends with NULL.
extern const char *const RIG_NAMES[];

// Returns whether a built-in rig has this name, in either case.
bool rig_is_built_in(const char *name);
// Reads the rig that has this built-in name or is in the file at this path. `size` is the cube's,
// or 0 for the file's own puzzle. Errors name the file and the line.
bool rig_load(const char *name_or_path, int size, Rig *rig, Error *error);
// Returns the text of a built-in rig or of a rig file, which the caller frees, or NULL. Sets `name`
// to the name that the rig has unless its text gives one. That may point into `name_or_path`.
char *rig_read_text(const char *name_or_path, const char **name, Error *error);
// Reads a rig file's text. `name` is used unless the text gives one, and `size` is as for rig_load.
// A failure leaves `rig` as it was.
bool rig_parse(const char *text, const char *name, int size, Rig *rig, Error *error);
// Changes a rig's motors and cameras, as a calibration does. Returns false to refuse the rig.
typedef bool RigAdjust(void *context, Rig *rig, Error *error);
// Reads a rig file's text as rig_parse does, but calls `adjust`, unless it is NULL, before the
// rig's times are worked out from its motors.
bool rig_parse_adjusted(const char *text, const char *name, int size, RigAdjust *adjust,
                        void *context, Rig *rig, Error *error);

// Reads a rig file's text that may be unfinished. A finished one gives what rig_parse does, and
// sets `lack` to ERROR_NONE. Otherwise `lack` says why rig_parse refuses the text, and `rig` is fit
// only for testing its wiring: it has no times, and only the joints that have a section.
bool rig_parse_unfinished(const char *text, const char *name, int size, Rig *rig, Error *lack,
                          Error *error);

// Replaces the rig's motors with ideal steppers on one device. They have the same travel, speeds
// and ramps, but count from 0 at depth 0, and have no sensors and no slack.
void rig_use_twin_motors(Rig *rig);

// Returns how many steps from a stop the joint may be, and still count as being there.
int rig_tolerance_steps(const Rig *rig, int joint);

// Returns whether any motor is a stepper, whose position is known only by counting its steps.
bool rig_has_steppers(const Rig *rig);
