// Sets up a series of attempts from a request, and tells of its progress in events.
#pragma once

#include "app/core/robot.h"
#include "controller/operations/series.h"

// Starts zeroed but for the application, and for timed attempts the scrambler and the sweep.
typedef struct {
    App *app;
    bool scrambles_twin; // the twin gets a random cube, if it holds a solved one on arming
    Cube for_twin; // that the twin gets on arming, unless its size is 0
    Cube loaded; // in the twin, on arming
    json_t **result; // where `run` wants it; NULL sends each record as an event

    // The rest is for timed attempts.
    Random scrambler;
    History *history;
    json_t *sweep; // where the series stands in a sweep, for its events; NULL if it is in none
    int count, pause_s;
    int done, dnfs; // so far
    int64_t first_id, setup; // of its attempts, once one is done
} SeriesEvents;

// Fills in a series of one attempt, with the rig's settings and the request's, and reads the
// tables. Fails if its cameras cannot scan. `events` is its listener's context, and must outlive
// it.
bool series_events_prepare(SeriesEvents *events, const json_t *parameters, Series *series,
                           Error *error);
// Announces a series of timed attempts that is about to run.
void series_events_begin(SeriesEvents *events, const Series *series);
