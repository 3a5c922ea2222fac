// A real robot for the length of one command: its latch, its motors and its cameras.
#pragma once

#include "controller/attempt.h"
#include "controller/real/latch.h"
#include "motion/drivers/machine.h"
#include "vision/cameras/cameras.h"

typedef struct {
    const Rig *rig;
    const atomic_int *signal;
    Clock clock;
    Latch latch;
    Machine *machine;
    Cameras *cameras;
    Robot *robot; // once an attempt has begun
} Station;

// Touches no pin. End it with station_release, also after a failure.
bool station_take(Station *station, const Rig *rig, const atomic_int *signal, Error *error);
void station_release(Station *station);
// Says what stands in the way of an attempt, and what to do.
bool station_check_ready(const Station *station, Error *error);

bool station_home(Station *station, bool empty, bool zeroed_by_hand, Error *error);
// Leaves the robot ready for the next, or latches why it is not.
bool station_attempt(Station *station, const AttemptOptions *options, Attempt *attempt,
                     Error *error);
