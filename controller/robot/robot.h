// The robot: one opaque object that owns the devices, the latch, the planner and the supervisor.
// Nothing in this header moves a motor; motion.h and bringup/motor_test.h have all that does.
//
// One thread, the control thread, uses a robot. The functions at the end are for any thread. A call
// that comes at the wrong time (with no rig, or during a motion) fails or does nothing.
#pragma once

#include "controller/robot/config.h"
#include "motion/plan/planner.h"

typedef struct Robot Robot;

// Returns a robot that has no rig yet, for robot_free, or NULL with the error set.
Robot *robot_new(Error *error);
// Closes the devices, unlocks the latch and frees the robot, which may be NULL.
void robot_free(Robot *robot);

// Gives up the present rig and takes this one: locks and reads its latch, but touches no pin. After
// a failure the robot has no rig.
bool robot_take_rig(Robot *robot, const RobotConfig *config, Error *error);
// Closes the devices and unlocks the latch. The robot then has no rig.
void robot_drop_rig(Robot *robot);
// Closes the devices and lets `edit` change the rig in place. Positions that were saved for other
// motors are then forgotten. Returns false if `edit` or any of that fails.
bool robot_edit_rig(Robot *robot, bool (*edit)(void *context, Error *error), void *context,
                    Error *error);

// Opens the cameras, unless they are open. Fails if the rig has none.
bool robot_open_cameras(Robot *robot, Error *error);
// Fills a new picture, which the caller releases, from the rig's camera of that index.
bool robot_take_picture(Robot *robot, int index, Picture *picture, Error *error);
// Opens the motors and any cameras, unless they are open. Returns false at the first that fails.
bool robot_open_devices(Robot *robot, Error *error);
// Opens the devices as robot_open_devices does, even though the running command was cancelled.
bool robot_restore_devices(Robot *robot, Error *error);
// Latches any stop that came while the robot was at rest. Returns the start button's state.
Button robot_poll(Robot *robot);

// Returns the latch, which stays the robot's. Its state is unknown while there is no rig.
const Latch *robot_latch(const Robot *robot);
// Returns the rig's planner, valid until the rig changes, or NULL while there is no rig.
const Planner *robot_planner(const Robot *robot);
// Tells the watchdog that the control thread will show life again within this time.
void robot_extend_watchdog(Robot *robot, int64_t ms);

// For any thread.

// Forgets the stop, and all else, that was said to the last command. Call it before the next one.
void robot_reset_requests(Robot *robot);
// Ends the running command. If it has begun to move, the motors brake.
void robot_stop(Robot *robot, const char *reason);
// Says that whoever gave the command has gone. It ends at the next point where the robot can rest.
void robot_abandon(Robot *robot);
// Says whether nobody attends to the command. If so, then at the next point where the robot can
// rest, it asks whether to go on. An answer to any question shows that somebody is there.
void robot_set_unattended(Robot *robot, bool is_unattended);
// Has a series end after the attempt that is under way.
void robot_finish(Robot *robot);
// Returns whether robot_finish was called during the running command.
bool robot_is_finishing(Robot *robot);
// Keeps a held jog going for a moment more.
void robot_hold(Robot *robot);
// Ends a held jog after the step that is under way.
void robot_end_hold(Robot *robot);
// Answers the open prompt. Returns false if there is none, or if `only` names another.
bool robot_answer(Robot *robot, Prompt only, Answer answer);
// Returns the open prompt, or PROMPT_NONE.
Prompt robot_prompt(Robot *robot);
// Returns whether the control thread and the driver's threads have run of late, for the watchdog.
bool robot_is_alive(Robot *robot);
