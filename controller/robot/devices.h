// The inside of a Robot, and the opening, closing and latching of its devices. This header is
// private to controller/robot/.
#pragma once

#include "controller/robot/bringup/partial_rig.h"
#include "controller/robot/config.h"
#include "motion/plan/planner.h"
#include "vision/cameras/cameras.h"

typedef struct Robot Robot;
struct Robot {
    Supervisor supervisor;
    atomic_bool is_in_motion; // a procedure has the RobotMotion
    RobotConfig config; // its rig is NULL while the robot has none
    Planner *planner;
    Latch latch;
    Hardware *hardware; // NULL while the motors are closed, and for a simulated robot
    PartialRig *partial; // what the hardware was opened for, if that is not the whole rig
    Cameras *cameras; // NULL while they are closed, and for a simulated robot
    unsigned signals; // that were last asked for, as bits
    bool is_lit; // the scan light is wanted, for the cameras
    bool driver_has_positions; // the driver has been told where the joints are
    bool is_sketch_set_up; // since its port was opened
};

// Fails unless the robot has a rig and no procedure is moving it.
bool devices_check_idle(const Robot *robot, Error *error);
// Opens the motors, unless they are open. Nothing moves.
bool devices_open_motors(Robot *robot, Error *error);
// Opens only a portion of a real rig, in place of any other motors that are open. Nothing moves.
bool devices_open_portion(Robot *robot, RigPortion portion, Error *error);
// Returns the rig that the motors are open for, which may be a partial one. The robot keeps it.
const Rig *devices_open_rig(const Robot *robot);
// Closes the motors, after latching any loss of their positions.
void devices_close_motors(Robot *robot);
// Opens the cameras, unless they are open, and lends them to the listener. Any scan light comes on
// first, which opens its device. It stays on until the cameras are closed.
bool devices_open_cameras(Robot *robot, Error *error);
// Takes the real cameras back from the listener, and closes them.
void devices_close_cameras(Robot *robot);
// Closes the cameras and any real motors.
void devices_close_all(Robot *robot);
// Fills in the open cameras, real or simulated, which stay the robot's.
void devices_list_cameras(const Robot *robot, Camera *cameras[RIG_CAMERAS_MAX]);
// Switches on the lamps and other signals whose bits are set, if the motors are open.
void devices_show_signals(Robot *robot, unsigned signals);

// Lights the fault lamp if the robot needs homing, and tells the listener of the latch.
void devices_announce_latch(Robot *robot);
// Saves and announces the latch. Drops whole turns from the wrists' `steps`, which may be NULL.
// Returns false if it cannot be saved.
bool devices_save_latch(Robot *robot, LatchState state, const char *reason, int32_t *steps,
                        Error *error);
// Latches an emergency stop, or any other loss of the motors' positions, that came while the robot
// was at rest. Returns whether there was one to latch.
bool devices_latch_lost_positions(Robot *robot);
// Returns the state that a homed robot has at these steps: open, ready or jogged.
LatchState devices_state_at(const Robot *robot, const int32_t steps[JOINT_COUNT]);
