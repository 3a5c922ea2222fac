// The scan moves: a quick tour of stances in which the cameras together see every sticker.
#pragma once

#include "motion/plan/poses/routes.h"

enum { TOUR_STOPS_MAX = 32 };

typedef struct {
    Plan approach; // from the stop before; empty if the cameras can look at once
    Stance state;
} TourStop;

typedef struct {
    int count;
    TourStop stops[TOUR_STOPS_MAX];
} Tour;

// End it with tour_release, also after a failure.
bool tour_plan(const Routes *routes, const RigCameras *cameras, const Stance *start, Tour *tour,
               Error *error);
// The same for less: only the `wanted` stickers, if that is not NULL; and if it `infers`, it may
// leave out those that only one cube can have. Both do that where the cameras can see no more.
bool tour_plan_for(const Routes *routes, const RigCameras *cameras, const Stance *start,
                   const bool *wanted, bool infers, Tour *tour, Error *error);
void tour_release(Tour *tour);

// Which sticker of the cube a camera sees at a place in the rig's frame, or -1 if it sees none.
int tour_sticker_seen(const Kinematics *kinematics, const RigCamera *camera, const Stance *state,
                      int place);
