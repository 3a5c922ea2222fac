// The application's robot, real or simulated, which is opened on first use. All of this is for the
// thread that has the robot.
#pragma once

#include "app/core/app.h"
#include "calibration/rig_calibration.h"
#include "twin/twin.h"

// Returns the application's robot, opening it on first use, or NULL with the error set. A command
// that works alone chooses the rig with its parameters. The application keeps ownership.
Robot *app_open_robot(App *app, const json_t *parameters, Error *error);
// Opens the robot as app_open_robot does, but also takes a real one whose rig file is unfinished.
Robot *app_open_unfinished_robot(App *app, const json_t *parameters, Error *error);
// Opens the robot as app_open_robot does, for a command that is about to move it. It fails while
// the calibration is in doubt, and homes a flawed twin that lasts for one command.
Robot *app_open_robot_to_move(App *app, const json_t *parameters, Error *error);
// For the service: reads the rig file again, and opens its devices. If any of that fails, the old
// rig stays. Sets `changed` if there is a new one.
bool app_reload(App *app, bool *changed, Error *error);

// The rest needs an open robot. What it returns stays the application's, until the next reload.

// Returns the robot's rig, as calibrated.
const Rig *app_rig(App *app);
// Returns what the rig file still lacks, or NULL if it is finished.
const Error *app_rig_lack(App *app);
// Returns the rig with its calibration.
RigCalibration *app_calibration(App *app);
// Returns the twin, or NULL if the robot is real.
Twin *app_twin(App *app);
// Returns whether the robot is a twin with hidden flaws.
bool app_twin_has_flaws(const App *app);
// Returns the seed of the twin and its cubes.
json_int_t app_twin_seed(const App *app);
// Homes a flawed twin that lasts for one command, if it needs that. Leaves any other robot alone.
bool app_home_twin(App *app, Error *error);
// Gives the twin a random cube if it holds a solved one.
void app_scramble_twin_if_solved(App *app);
// Fails if the robot is real and any of the named parameters is given. The list ends with NULL.
bool app_check_twin_only(const App *app, const json_t *parameters, const char *const *names,
                         Error *error);
// Sets `result` to a new reference to the status, with the twin's cube: the reply to a motion.
bool app_reply_with_status(App *app, json_t **result, Error *error);
