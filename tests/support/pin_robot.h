// A twin that follows pins: it counts steps, measures servo pulses and works the sensors.
#pragma once

#include "twin/twin.h"

typedef struct {
    const Rig *rig;
    Clock *clock;
    Cube cube; // put in when all slides first stand at the starting depth
    Twin *_Atomic twin; // NULL until then
    int32_t position[JOINT_COUNT]; // steps from true zero, or a servo's pulse
    int32_t loaded_at[JOINT_COUNT];
    int64_t steps_made[JOINT_COUNT];
    atomic_uint changes;
    bool level[DEVICES_MAX][64];
    bool emergency_stop_is_open, driver_fails, start_is_pressed, sensors_are_dead;
    bool is_kept_empty; // until the arms have opened
    bool has_let_go;
    Error fault; // the first drop or jam
} PinRobot;

// With `gripping` it holds the cube in the starting pose; else it is empty, with joints anywhere.
void pin_robot_init(PinRobot *robot, const Rig *rig, Clock *clock, const Cube *cube, bool gripping);
void pin_robot_set_pin(PinRobot *robot, int device, int number, bool level);
void pin_robot_set_servo(PinRobot *robot, int joint, double pulse_us);
// What the sensors and switches put on a pin; high if nothing does.
bool pin_robot_input(const PinRobot *robot, int device, int number);
bool pin_robot_is_enabled(const PinRobot *robot, int joint);
// Whether some pair of arms has gripped a layer at every instant, even after a jam.
bool pin_robot_holds(const PinRobot *robot);
// The cube is put back when the arms have opened and closed again.
void pin_robot_take_cube_out(PinRobot *robot);
bool pin_robot_is_solved(PinRobot *robot);
