// The names by which a builder knows a rig's pins, motors, inputs and outputs.
#pragma once

#include "common/rig/rig.h"

typedef struct {
    char text[128];
} WiringName;

typedef enum { INPUT_STOP, INPUT_START, INPUT_HOME, INPUT_FAULT } InputKind;

// A switch or a sensor. A device's fault inputs count as one, since it reports them together.
typedef struct {
    InputKind kind;
    int device;
    int joint; // of a home sensor
    WiringName name; // such as "home sensor of wrist R"
    WiringName place; // such as "D9 on board uno"
    bool is_analogue; // it is read against a threshold
} RigInput;

enum { RIG_INPUTS_MAX = 3 * DEVICES_MAX + JOINT_COUNT };

// Returns a device's name for a message, such as "board uno" or "GPIO".
WiringName wiring_name_device(const RigDevice *device);
// Returns where a motor is connected, such as "step D2, direction D5 on board uno".
WiringName wiring_name_motor_place(const Wiring *wiring, int joint);
// Returns the name of an output, which is its key without "_pin". The text is static.
const char *wiring_name_output(Signal signal);
// Returns where an output is connected. The text is empty if the rig has no such output.
WiringName wiring_name_output_place(const Wiring *wiring, Signal signal);
// Lists the rig's inputs, and returns how many there are.
int wiring_list_inputs(const Wiring *wiring, RigInput inputs[RIG_INPUTS_MAX]);
// Finds the rig's joint that a person has named, as in "wrist R", "r-slide" or "tray". A bare
// letter will do for an arm with one motor. Fails with a list of the rig's motors.
bool wiring_find_motor(const Kinematics *kinematics, const char *name, int *joint, Error *error);
// Finds the rig's output that a person has named. Fails with a list of the rig's outputs.
bool wiring_find_output(const Wiring *wiring, const char *name, Signal *signal, Error *error);
