// The mover: slow motion in the motors' own steps, which homing and calibration are made of. Each
// call waits until its motion is over, and returns false, with the mover's error set, if that
// fails.
#pragma once

#include "motion/timeline/timeline.h"

enum { ALL_ARMS = (1 << ARM_COUNT) - 1, START_DEPTH = -1 };
enum { SERVO_TRAVEL_MS = 1000 }; // from wherever a servo was left to its first pulse's place

typedef struct {
    const Rig *rig;
    Driver *driver;
    int32_t steps[JOINT_COUNT];
    bool hand_holds; // see Batch
    Error *error;
    Timeline timeline; // of the latest move
} Mover;

// Returns a mover whose joints are at these steps; for NULL, with the arms open and the wrists at
// 0. The rig, the driver and the error must outlive it.
Mover mover_at(const Rig *rig, Driver *driver, const int32_t *steps, Error *error);
// Returns whether the joint has a home sensor.
bool mover_has_sensor(const Mover *mover, int joint);

// Moves a joint by some steps, at its motor's homing speed.
bool mover_move(Mover *mover, int joint, int32_t by);
// Moves a joint by some steps, at this many steps a second.
bool mover_move_at(Mover *mover, int joint, int32_t by, int speed);
// Starts a move as mover_move_at makes it, but does not wait. Call mover_finish next.
bool mover_start_move(Mover *mover, int joint, int32_t by, int speed);
// Waits for the move that was started.
bool mover_finish(Mover *mover);
// Turns a wrist to a position at its homing speed, and takes up its backlash.
bool mover_turn_to(Mover *mover, int joint, int32_t target);
// Slides the arms whose bits are set to a depth, each no deeper than it can go. START_DEPTH is each
// one's own.
bool mover_slide_to(Mover *mover, unsigned arms, int depth);
// Turns each wrist to the nearest position at which it is square. Before that, any joint that is
// within its play of a stop goes there.
bool mover_square_wrists(Mover *mover);
// Tells the driver that a joint is at these steps.
bool mover_declare(Mover *mover, int joint, int32_t steps);

// Goes on to a wrist's sensor, within `reach`, and gives the steps at which it passed its middle.
bool mover_find_sensor(Mover *mover, int joint, int32_t reach, int32_t *middle);
// Goes to where the sensor says that the joint is home. `lost` is by how much the count was off.
bool mover_home(Mover *mover, int joint, int32_t *lost);
