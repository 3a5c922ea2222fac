// The robot that commands work on: a real one, or the twin.
#pragma once

#include "app/methods/method.h"
#include "common/base/random.h"
#include "controller/station/station.h"
#include "twin/twin.h"

struct Plant {
    Host *host;
    Rig rig;
    char *rig_text;
    char rig_file[PATH_MAX]; // empty for a built-in rig
    Clock clock;
    Twin *twin; // NULL for a real robot
    json_int_t seed;
    Random random; // of the twin's cubes
    Station station;
};

extern const Parameter PARAMETER_TWIN, PARAMETER_SEED, PARAMETER_CLOCK, PARAMETER_SPEED;

// The host's. A command that works alone chooses it with --rig or --twin.
Plant *plant_of(Host *host, const json_t *parameters, Error *error);
void plant_free(Plant *plant);
// For the service: reads the rig file again, and opens its devices. If any of that fails, the old
// rig stays. Sets `changed` if there is a new one.
bool plant_reload(Host *host, bool *changed, Error *error);
// Opens the motors and the cameras, and says what it could not.
bool plant_connect(Plant *plant, Error *error);

// Refuses those of the named parameters that are given for a real robot. The list ends with NULL.
bool plant_check_twin_only(const Plant *plant, const json_t *parameters, const char *const *names,
                           Error *error);
// Gives the twin a random cube if it holds a solved one.
void plant_stock_twin(Plant *plant);
// The status, with the twin's cube.
bool plant_reply(Plant *plant, json_t **result, Error *error);
