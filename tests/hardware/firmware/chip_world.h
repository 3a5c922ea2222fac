// A simulated robot whose boards are emulated chips with the compiled firmware. The host's driver
// runs unchanged, on the virtual clock. A rig's [gpio] stays the portable firmware.
#pragma once

#include "tests/hardware/pins/chip.h"
#include "tests/support/sim_boards.h"

typedef struct {
    Chip chip;
    SimWorld *world;
    int device;
    int forced_mv[CHIP_PINS]; // what a test puts on an input, in place of the robot; else NOT_WIRED
    int64_t last_step_ns; // when a step pin last changed
} ChipBoard;

typedef struct {
    SimWorld *world;
    ChipBoard boards[DEVICES_MAX]; // by device
} ChipWorld;

// Returns a world for chip_world_free, as sim_world_new_unopened makes it. Each board is of its
// rig file's model, and has its id.
ChipWorld *chip_world_new(const char *rig_path, const Cube *cube, bool gripping);
// Frees the world, with its driver, its twin and its chips.
void chip_world_free(ChipWorld *chips);
