// Slow motion in the motors' own steps, through the interlock: what homing and calibration are
// made of. Each call waits until the motion is over.
#pragma once

#include "motion/drivers/driver.h"

enum { ALL_ARMS = (1 << ARM_COUNT) - 1, START_DEPTH = -1 };
enum { SERVO_TRAVEL_MS = 1000 }; // from wherever a servo was left to its first pulse's place

typedef struct {
    const Rig *rig;
    Driver *driver;
    int32_t steps[JOINT_COUNT];
    bool hand_holds; // see DriverGroup
    Error *error;
} Mover;

// With NULL for the steps the arms are taken to be open, and the wrists at 0.
Mover mover_at(const Rig *rig, Driver *driver, const int32_t *steps, Error *error);
bool mover_has_sensor(const Mover *mover, int joint);

// At the motor's homing speed, or at this one.
bool mover_move(Mover *mover, int joint, int32_t by);
bool mover_move_at(Mover *mover, int joint, int32_t by, int speed);
// The same, and takes up a wrist's slack.
bool mover_turn_to(Mover *mover, int joint, int32_t target);
// `arms` is a set of bits. Each goes no deeper than it can; START_DEPTH is each one's own.
bool mover_slide_to(Mover *mover, unsigned arms, int depth);
bool mover_square_wrists(Mover *mover);
// Says that a joint is at these steps.
bool mover_declare(Mover *mover, int joint, int32_t steps);

// Goes on to a wrist's sensor, within `reach`, and gives the steps at which it passed its middle.
bool mover_find_sensor(Mover *mover, int joint, int32_t reach, int32_t *middle);
// Goes to where the sensor says that the joint is home. `lost` is by how much the count was off.
bool mover_home(Mover *mover, int joint, int32_t *lost);
