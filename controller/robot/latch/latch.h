// The latch: the state that a real robot was left in, kept on disk from one command to the next. A
// stop is latched here, and only homing clears it.
#pragma once

#include "common/rig/rig.h"

#include <limits.h>

typedef enum {
    LATCH_UNKNOWN, // the positions cannot be trusted
    LATCH_STOPPED, // in mid-motion, at known positions
    LATCH_JOGGED, // homed, and moved by hand to another pose
    LATCH_OPEN, // homed, with no cube
    LATCH_READY, // homed, in the starting pose
} LatchState;

typedef struct {
    LatchState state;
    // The least state that this robot can be in. A sketch finds its own positions, so its state is
    // never unknown. One that has no command for homing is never stopped either.
    LatchState floor;
    char reason[1024]; // why it is not homed, or why a sketch last stopped
    int32_t steps[JOINT_COUNT];
    int size; // of the cube that it is for
    uint64_t motors; // a hash of what gives the steps their meaning
    char boot[33]; // the kernel's id of this boot, in hexadecimal
    char folder[PATH_MAX]; // empty for a latch that is kept only in memory
    int lock;
} Latch;

// Returns a hash of all in the rig that gives the motors' steps their meaning.
uint64_t latch_hash_motors(const Rig *rig);
// Returns the rig's least state, for a latch's `floor`.
LatchState latch_floor_of(const Rig *rig);
// Returns the state that the latch takes when it is saved as this one. A stop does not close the
// open arms of a sketch that has no command for homing.
LatchState latch_state_for(const Latch *latch, LatchState state);
// Gives the state folder, where the latch, the history and the calibrations are kept.
bool latch_folder(char folder[PATH_MAX], Error *error);
// Returns the size of the cube that the real robot was last set up for, or 0.
int latch_last_size(void);
// Takes the robot for this process until latch_release, and reads its state. Steppers' positions
// that were saved before the computer last started count as unknown.
bool latch_take(Latch *latch, const Rig *rig, Error *error);
// Returns once the state is on the disk. `steps` may be NULL for LATCH_UNKNOWN. The latch changes
// in memory even if it cannot be saved.
bool latch_save(Latch *latch, LatchState state, const char *reason, const int32_t *steps,
                Error *error);
// Fails, and says what to do, if the robot may make no motion but homing.
bool latch_check_homed(const Latch *latch, Error *error);
// Fails, and says what to do, unless the robot is homed and holds a cube.
bool latch_check_ready(const Latch *latch, Error *error);
// Lets other processes take the robot.
void latch_release(Latch *latch);
// Returns "unknown", "stopped", "jogged", "open" or "ready".
const char *latch_state_name(LatchState state);
