// The only ways to move a whole robot: robot_home, and robot_run_motion with its handle,
// RobotMotion. Both save the latch as "unknown" before anything moves, in case the program dies,
// and afterwards save how the robot was left.
#pragma once

#include "controller/controller.h"
#include "controller/robot/robot.h"
#include "vision/cameras/report.h"

// The handle through which a procedure moves the robot. It, and all that is borrowed from it, is
// valid only until the procedure returns.
typedef struct RobotMotion RobotMotion;

// What a procedure needs, and what it may do to the positions. All false is a plain motion, which
// needs a homed robot.
typedef struct {
    bool needs_cube; // the arms must not be open
    bool needs_cameras;
    bool grips_cube; // it begins by closing the arms on a cube that a person holds in place
    bool may_lose_steps; // if it fails, the positions count as unknown
    bool finds_positions; // it starts from any state, and sets the positions itself
} MotionKind;

// Moves the robot. Returns false, with the error set, if it fails or is stopped.
typedef bool MotionProcedure(RobotMotion *motion, void *context, Error *error);

// Runs the procedure, unless the robot is not fit for that kind. Returns whether the procedure
// succeeded, no stop came, and the latch was saved.
bool robot_run_motion(Robot *robot, MotionKind kind, MotionProcedure *procedure, void *context,
                      Error *error);
// Brings the robot to a known pose, and clears a stop. An `empty` robot opens its arms and finds
// its home sensors; any other needs known positions, and grips the cube. Returns whether it is
// homed.
bool robot_home(Robot *robot, bool empty, bool zeroed_by_hand, Error *error);

// Returns what the robot was given: its rig, clock and so on.
const RobotConfig *motion_config(const RobotMotion *motion);
// Returns the driver, which refuses to move after a stop.
Driver *motion_driver(RobotMotion *motion);
// Returns the rig, the clock, the driver, the planner and the open cameras.
ControllerParts motion_parts(RobotMotion *motion);
// Brings the arms to the starting pose, and returns a new controller, or NULL with the error set.
// The handle owns the controller, and frees it at the next call of this function.
Controller *motion_new_controller(RobotMotion *motion, int speed_percent, Error *error);

// Waits for rest, and gives the joints' steps. Fails if they cannot be trusted.
bool motion_positions(RobotMotion *motion, int32_t steps[JOINT_COUNT], Error *error);
// Returns whether the arms are open at these steps, so that they hold no cube.
bool motion_is_open_at(const RobotMotion *motion, const int32_t steps[JOINT_COUNT]);

// Fails once the command has been stopped or abandoned. If it is unattended, and no motion is under
// way, this waits until a person says to go on.
bool motion_check_continue(RobotMotion *motion, Error *error);
// Returns whether a client still holds the key of a jog.
bool motion_is_held(RobotMotion *motion);
// Says that the motors are at rest, so that a stop need not halt them.
void motion_note_rest(RobotMotion *motion);
// Tells the watchdog that the procedure will show life again within this time.
void motion_extend_watchdog(RobotMotion *motion, int64_t ms);
// Shows a prompt, and waits for its answer or a stop. `answer` may be NULL.
bool motion_ask(RobotMotion *motion, PromptText text, Answer *answer, Error *error);
// Switches on the lamps and other signals whose bits are set, and the others off.
void motion_show_signals(RobotMotion *motion, unsigned signals);

// Makes the robot's planner again, after the rig's tolerances were changed. It frees the
// controller.
bool motion_renew_planner(RobotMotion *motion, Error *error);
// Opens real motors again, after their wiring was changed. The positions must then be set.
bool motion_reopen_motors(RobotMotion *motion, Error *error);
// Opens the cameras again, after their settings were changed. The controller gets the new ones.
bool motion_reopen_cameras(RobotMotion *motion, Error *error);
// Returns what a real camera can do, valid until it is reopened; NULL for a simulated one.
const CameraReport *motion_camera_report(const RobotMotion *motion, int camera);
