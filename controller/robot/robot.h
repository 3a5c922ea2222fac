// A robot from one command to the next: its latch, its motors and its cameras. One thread uses it.
#pragma once

#include "controller/controller.h"
#include "controller/robot/latch/latch.h"
#include "controller/robot/supervisor.h"
#include "motion/drivers/hardware/hardware.h"
#include "vision/cameras/cameras.h"

// All of these must outlive the station.
typedef struct {
    // With a driver, it is a simulated robot that knows its pose. Without, the rig's devices are
    // opened.
    ControllerParts robot;
    const char *rig_text;
    Supervisor *supervisor;
    const atomic_int *signal; // set to a signal's number to stop real motors; may be NULL
    void (*on_latch)(void *context, const Latch *latch);
    void (*on_prompt)(void *context, Prompt prompt, const char *message); // which may be NULL
    // Gets NULL before they are closed or the rig changes. It may itself be NULL.
    void (*on_cameras)(void *context, Camera *const *cameras);
    void *context;
    // Opens the rig's devices; NULL stands for hardware_open.
    Hardware *(*open_machine)(const Rig *rig, Clock *clock, const atomic_int *signal, Error *error);
} StationParts;

typedef struct {
    StationParts parts;
    const Rig *rig;
    Driver *driver; // the supervisor's
    Planner *planner;
    Latch latch;
    Hardware *machine;
    Cameras *cameras;
    bool is_placed; // the driver has been told where the joints are
} Station;

// Touches no pin. End it with station_release, also after a failure.
bool station_take(Station *station, const StationParts *parts, Error *error);
void station_release(Station *station);
bool station_is_simulated(const Station *station);
// Each opens what is not open yet. Nothing moves.
bool station_connect_motors(Station *station, Error *error);
bool station_connect_cameras(Station *station, Error *error);
// Between procedures: latches a stop that came meanwhile, and reads the start button.
Button station_watch(Station *station);

bool station_home(Station *station, bool empty, bool zeroed_by_hand, Error *error);

// Any other motion lies between these two. The first refuses a robot that needs homing; after it
// has succeeded the second must follow, which latches how the robot is left and passes `ok` on.
bool station_begin(Station *station, Error *error);
bool station_end(Station *station, bool ok, Error *error);
// The first of these takes a robot in any state, for a procedure that finds the positions itself.
// The second is for one that may leave them in doubt: after a failure they count as unknown.
bool station_begin_afresh(Station *station, Error *error);
bool station_end_afresh(Station *station, bool ok, Error *error);

// For use between those.
ControllerParts station_parts(const Station *station);
bool station_positions(Station *station, int32_t steps[JOINT_COUNT], Error *error);
// LATCH_OPEN, LATCH_READY or LATCH_JOGGED.
LatchState station_pose_at(const Station *station, const int32_t steps[JOINT_COUNT]);
// Brings the arms to the starting pose if they are not there, and gives a robot, for controller_free.
Controller *station_robot(Station *station, int speed_percent, Error *error);
// Waits for a person. `message` and `answer` may be NULL.
bool station_ask(Station *station, Prompt prompt, const char *message, Answer *answer,
                 Error *error);
void station_show(Station *station, unsigned signals);
// Each opens the devices again, after the rig has changed. The joints must then be placed.
bool station_reopen_motors(Station *station, Error *error);
bool station_reopen_cameras(Station *station, Controller *robot, Error *error);

// At rest, before and after the rig changes. Positions that were saved for other motors are
// forgotten.
void station_close_devices(Station *station);
bool station_refit(Station *station, Error *error);
