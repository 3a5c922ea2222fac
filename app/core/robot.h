// The robot that commands work on: a real one, or the twin.
#pragma once

#include "twin/observers/pose_mirror.h"
#include "app/commands/command.h"
#include "calibration/storage/calibrated_rig.h"
#include "calibration/storage/store/store.h"
#include "common/base/io/text.h"
#include "common/base/maths/random.h"
#include "controller/robot/robot.h"
#include "twin/twin.h"

struct Plant {
    Host *host;
    CalibratedRig fitted;
    char *rig_text;
    TextExcerpt rig_name; // unless the text gives one
    int size; // of its cube; 0 for that of the text
    json_t *calibration; // NULL if there is none
    CalibrationStore store; // of the calibration; its path is empty for a twin that is new every time
    char rig_file[PATH_MAX]; // empty for a built-in rig
    Clock clock;
    Twin *twin; // NULL for a real robot
    unsigned flaws;
    json_int_t seed;
    Random random; // of the twin's cubes
    char plot_path[PATH_MAX]; // of its colours; empty if nobody could look at that
    Station station;
    Shadow shadow;
    json_t *about_prompt; // more fields for the next prompt's event, which takes them over
};

extern const Parameter PARAMETER_TWIN, PARAMETER_FLAWS, PARAMETER_SEED, PARAMETER_CLOCK,
    PARAMETER_SPEED;

// The host's. A command that works alone chooses it with --rig or --twin.
Plant *plant_of(Host *host, const json_t *parameters, Error *error);
// The same for a command that needs it homed. A flawed twin that lasts for one command is homed
// here. It includes plant_check_calibration.
Plant *plant_homed(Host *host, const json_t *parameters, Error *error);
bool plant_home_twin(Plant *plant, Error *error);
// Fails, and says what to do, while a calibration that is not used may be the rig's own.
bool plant_check_calibration(const Plant *plant, Error *error);
void plant_free(Plant *plant);
// For the service: reads the rig file again, and opens its devices. If any of that fails, the old
// rig stays. Sets `changed` if there is a new one.
bool plant_reload(Host *host, bool *changed, Error *error);
// After a step of calibration: saves what it found if it is `ok`, and otherwise takes it all back.
bool plant_keep_calibration(Plant *plant, bool ok, Error *error);
// Gives the rig a copy of the calibration in the state folder's file of that name.
bool plant_adopt_calibration(Plant *plant, const char *name, Error *error);
// Opens the motors and the cameras, and says what it could not.
bool plant_connect(Plant *plant, Error *error);

// For the plant's own files: the rig, as its text and a calibration, which may be NULL, describe
// it.
bool plant_fit(const Plant *plant, const json_t *calibration, CalibratedRig *fitted, Error *error);
// Reads the rig and its calibration, and makes the twin if there is to be one.
Plant *plant_read(Host *host, const json_t *options, Error *error);
// Returns the seed of the twin itself.
uint64_t plant_take_seed(Plant *plant, const json_t *parameters);

// Refuses those of the named parameters that are given for a real robot. The list ends with NULL.
bool plant_check_twin_only(const Plant *plant, const json_t *parameters, const char *const *names,
                           Error *error);
// Gives the twin a random cube if it holds a solved one.
void plant_stock_twin(Plant *plant);
// The status, with the twin's cube.
bool plant_reply(Plant *plant, json_t **result, Error *error);
