// The robot's set-up: what a command's options choose for the robot to work with. This header is
// private to app/core/.
#pragma once

#include "calibration/rig_calibration.h"
#include "common/base/maths/random.h"
#include "twin/twin.h"

typedef struct {
    RigCalibration *calibration; // with the rig
    Clock clock;
    bool has_display; // the rig's [display] is to be used
    Twin *twin; // NULL for a real robot
    unsigned flaws; // of the twin
    json_int_t seed;
    Random random; // of the twin's cubes
} RobotSetup;

// Reads the rig and its calibration, and makes the twin if there is to be one. The service gets a
// twin for any rig that has no motors. Returns a set-up for setup_free, or NULL with the error set.
RobotSetup *setup_new(const json_t *options, bool is_service, CalibrationNotice *on_notice,
                      void *context, Error *error);
// Frees the set-up, which may be NULL. No robot may have its rig any more.
void setup_free(RobotSetup *setup);
// Seeds the twin's random cubes from --seed, and returns a seed for the twin itself.
uint64_t setup_take_seed(RobotSetup *setup, const json_t *parameters);
// Fails if the robot is real and any of the named parameters is given. The list ends with NULL.
bool setup_check_twin_only(const RobotSetup *setup, const json_t *parameters,
                           const char *const *names, Error *error);
