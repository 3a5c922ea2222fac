// A twin that follows pins: it counts steps, measures servo pulses and works the sensors.
#pragma once

#include "twin/motors/stepper.h"
#include "twin/twin.h"

typedef struct {
    const Rig *rig;
    Clock *clock;
    Cube cube; // put in when all slides first stand at the starting depth
    Twin *_Atomic twin; // NULL until then
    int32_t position[JOINT_COUNT]; // steps from true zero, or a servo's pulse
    int32_t loaded_at[JOINT_COUNT];
    double at[JOINT_COUNT]; // in quarter turns and layers
    double holds_from[JOINT_COUNT]; // a slide's depth 1, less the rig's tolerance
    unsigned joints, slides, between_stops; // sets of joints, as bits
    int64_t steps_made[JOINT_COUNT];
    // With inertia, a stepper loses steps if its pulses end at speed, and coasts without power.
    // That needs the true time of each pin's change, from pin_robot_pass_time.
    bool has_inertia;
    int64_t now_ns, advanced_ns;
    Stepper steppers[JOINT_COUNT];
    int32_t slipped[JOINT_COUNT]; // steps by which `position` is ahead of the pulses
    unsigned moving_joints; // as bits
    int64_t moved_ns[JOINT_COUNT]; // when each last did
    // How often it was seen with the cube in it, a wrist out of square and a slide between depths.
    int overlaps;
    atomic_uint changes;
    bool level[DEVICES_MAX][80];
    bool emergency_stop_is_open, driver_fails, start_is_pressed, sensors_are_dead;
    bool is_kept_empty; // until the arms have opened
    bool has_let_go;
    Error fault; // the first drop or jam
} PinRobot;

// Starts the robot. With `gripping` it holds the cube in the starting pose; otherwise it is empty,
// with its joints anywhere. The rig and the clock must outlive it. The caller frees its `twin`.
void pin_robot_init(PinRobot *robot, const Rig *rig, Clock *clock, const Cube *cube, bool gripping);
// Sets an output pin's level. A step pin that becomes active moves its motor, if that has power.
void pin_robot_set_pin(PinRobot *robot, int device, int number, bool level);
// Sets the time of the pin changes that follow, and lets the steppers slip or coast until then.
// Joints that have not moved lately come to rest, which ends a turn or a squaring.
void pin_robot_pass_time(PinRobot *robot, int64_t now_ns);
// Moves a servo at once to where this pulse puts it.
void pin_robot_set_servo(PinRobot *robot, int joint, double pulse_us);
// Returns the level that the sensors and switches put on a pin. It is high if none is wired there.
bool pin_robot_input(const PinRobot *robot, int device, int number);
// Returns whether the joint's stepper driver is switched on. One without an enable pin always is.
bool pin_robot_is_enabled(const PinRobot *robot, int joint);
// Returns whether some pair of arms has gripped a layer at every instant, even after a jam.
bool pin_robot_holds(const PinRobot *robot);
// Returns whether any stepper is not where its pulses would have it.
bool pin_robot_has_slipped(const PinRobot *robot);
// Takes the cube out. It is put back when the arms have opened and closed again.
void pin_robot_take_cube_out(PinRobot *robot);
// Returns whether the robot holds a solved cube, and has never dropped or jammed it.
bool pin_robot_is_solved(PinRobot *robot);
