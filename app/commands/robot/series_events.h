// Tells of a series of attempts in events.
#pragma once

#include "app/core/robot.h"
#include "controller/operations/series.h"

typedef struct {
    Plant *plant;
    bool stocks_twin; // with a random cube, if it holds a solved one on arming
    Cube loaded; // in the twin, on arming
    json_t **result; // where `run` wants it; NULL sends each record as an event
    bool was_corrected; // its scan, by a person
} Follower;

// With the rig's settings and those of the request. The tables are read here.
bool follower_plan_series(Follower *follower, const json_t *parameters, Series *series,
                          Error *error);
