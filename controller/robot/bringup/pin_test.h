// Tests of a robot's inputs and outputs. They move nothing, and need neither a homed robot nor a
// finished rig file. A board that is not plugged in is left out, with a notice.
#pragma once

#include "common/rig/names/wiring_names.h"
#include "controller/robot/robot.h"

typedef struct {
    bool is_active;
    int reading; // of an analogue input, from 0 to 1023; otherwise -1
} InputState;

typedef struct {
    int ms; // how long to watch; 0 reads each input once
    // Is called for each input at the start, and again whenever one changes.
    void (*on_input)(void *context, const RigInput *input, InputState state);
    void *context;
} InputWatch;

// Watches the inputs until the time is up or a stop comes; both count as success. Fails if the rig
// has no inputs, or a device cannot be reached.
bool pin_test_watch_inputs(Robot *robot, InputWatch watch, Error *error);
// Switches one output on for so long, with all others off. Fails if a stop comes first.
bool pin_test_switch_output(Robot *robot, Signal signal, int ms, Error *error);
