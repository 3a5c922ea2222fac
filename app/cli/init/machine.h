// A builder's machine, as far as `init` has been told of it, and the rig file that describes it.
#pragma once

#include "app/cli/init/controllers.h"
#include "app/cli/init/kinds/builds.h"
#include "common/rig/rig.h"

// A pin, a channel or a socket as the rig file will have it. It is empty if there is none.
typedef struct {
    char text[32];
} PinText;

// A motor with no socket and no first pin is left for later.
typedef struct {
    PinText socket;
    PinText pins[2]; // step and direction, or a servo's pin or channel
    PinText home;
} MachineMotor;

typedef struct {
    const char *answer; // the key's value
    char word[REPLY_BYTES];
    int baud, quarter_ms;
    bool takes_whole_solution;
    unsigned faces; // that it can turn, as bits
} MachineSketch;

typedef struct {
    char name[RIG_NAME_MAX];
    const MechanismOffer *mechanism;
    const Build *build;
    int size;
    Kinematics kinematics; // which arms and joints follow from the above
    const ControllerOffer *controller; // NULL until it is known, and for a sketch
    const PinLayout *layout;
    char port[REPLY_BYTES];
    bool has_servo_wrists, has_servo_slides, has_pca9685;
    int wrist_quarters; // that a servo wrist can turn
    int steps_per_turn;
    MachineMotor motors[JOINT_COUNT];
    PinText enable, stop;
    MachineSketch sketch;
    CameraPlace camera;
} Machine;

// Returns whether the joint's motor is a servo.
bool machine_is_servo(const Machine *machine, int joint);
// Returns whether the joint is moved by another joint's servo, and so has no pin.
bool machine_shares_servo(const Machine *machine, int joint);
// Returns the machine's commented rig file, which the caller frees, or NULL.
char *machine_rig_text(const Machine *machine, Error *error);
// Reads that rig file as rig_parse_unfinished does. Its errors name no lines.
bool machine_to_rig(const Machine *machine, Rig *rig, Error *lack, Error *error);
