// Turns step pulses and servo pulses into joint positions for the twin, and those into sensor
// levels.
#include "tests/support/pin_robot.h"

#include "tests/support/twin_joints.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// An Uno's other interrupts shift a pulse's edges by up to about 10 µs, which a servo rides out.
enum { SERVO_DEADBAND_US = 15 };
// A joint is at rest once it has not moved for so long, which is more than between a ramp's steps.
enum { REST_MS = 10 };

static bool is_open(const PinRobot *robot)
{
    EACH_JOINT (joint, &robot->rig->kinematics)
        if (joint_is_slide(joint) &&
            robot->position[joint] != robot->rig->wiring.motors[joint].depth[0])
            return false;
    return true;
}

static bool is_at_start(const PinRobot *robot)
{
    const Kinematics *kinematics = &robot->rig->kinematics;
    EACH_JOINT (joint, kinematics) {
        const RigMotor *motor = &robot->rig->wiring.motors[joint];
        const int start_depth = kinematics->arms[joint_arm(joint)].start_depth;
        if (joint_is_slide(joint) ? robot->position[joint] != motor->depth[start_depth]
                                  : robot->position[joint] % (motor->steps_per_turn / 4) != 0)
            return false;
    }
    return true;
}

static bool holds(const PinRobot *robot, Arm arm)
{
    const int slide = joint_of_slide(arm);
    return robot->slides >> slide & 1 && robot->at[slide] >= robot->holds_from[slide];
}

// Moves the twin's joints to where the motors are, of which only the `moved` (as bits) have
// changed. It puts the cube in when they first grip it.
static void update_twin(PinRobot *robot, unsigned moved)
{
    robot->is_kept_empty = robot->is_kept_empty && !is_open(robot);
    if (!robot->twin && !robot->is_kept_empty && is_at_start(robot)) {
        memcpy(robot->loaded_at, robot->position, sizeof robot->position);
        robot->twin = twin_new(robot->rig, robot->clock, &robot->cube, 1, &robot->fault);
        moved = robot->joints;
    }
    double *at = robot->at;
    for (; moved; moved &= moved - 1) {
        const int joint = __builtin_ctz(moved);
        const RigMotor *motor = &robot->rig->wiring.motors[joint];
        at[joint] =
            joint_is_slide(joint)
                ? wiring_depth_at(motor, robot->position[joint])
                : 4.0 * (robot->position[joint] - robot->loaded_at[joint]) / motor->steps_per_turn;
        robot->between_stops &= ~(1U << joint);
        robot->between_stops |= (unsigned)!mechanics_is_whole(at[joint]) << joint;
    }
    bool has_pair = false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2)
        has_pair |= holds(robot, arm) && holds(robot, arm_opposite(arm));
    robot->has_let_go |= robot->twin && !has_pair;
    robot->overlaps += robot->twin && robot->between_stops & robot->slides &&
                       robot->between_stops & ~robot->slides;
    if (robot->twin && robot->fault.kind == ERROR_NONE)
        twin_move_joints(robot->twin, at, &robot->fault);
    robot->changes++;
}

void pin_robot_init(PinRobot *robot, const Rig *rig, Clock *clock, const Cube *cube, bool gripping)
{
    *robot = (PinRobot){.rig = rig, .clock = clock, .cube = *cube};
    EACH_JOINT (joint, &robot->rig->kinematics) {
        const RigMotor *motor = &rig->wiring.motors[joint];
        robot->joints |= 1U << joint;
        robot->slides |= (unsigned)joint_is_slide(joint) << joint;
        if (joint_is_slide(joint))
            robot->holds_from[joint] = 1 - fabs((double)rig_tolerance_steps(rig, joint) /
                                                (motor->depth[1] - motor->depth[0]));
        const bool findable = motor->is_servo || motor->pins[PIN_HOME].line;
        const int start_depth = rig->kinematics.arms[joint_arm(joint)].start_depth;
        if (joint_is_slide(joint))
            robot->position[joint] =
                motor->depth[gripping ? start_depth : findable && start_depth > 1];
        else if (!gripping && findable && !motor->is_servo)
            robot->position[joint] = -motor->steps_per_turn * (joint + 1) / 9;
        robot->steppers[joint] = stepper_from_motor(motor, STEPPER_MARGIN, STEPPER_MARGIN);
        for (int pin = PIN_STEP; pin <= PIN_ENABLE; pin++) // pull resistors keep outputs inactive
            robot->level[motor->device][motor->pins[pin].number] = motor->pins[pin].inverted;
    }
    update_twin(robot, robot->joints);
}

static bool is_active(const PinRobot *robot, const RigMotor *motor, MotorPin pin)
{
    return robot->level[motor->device][motor->pins[pin].number] != motor->pins[pin].inverted;
}

bool pin_robot_is_enabled(const PinRobot *robot, int joint)
{
    const RigMotor *motor = &robot->rig->wiring.motors[joint];
    return !motor->pins[PIN_ENABLE].line || is_active(robot, motor, PIN_ENABLE);
}

// The emergency stop's other contact cuts the steppers' power.
static bool has_power(const PinRobot *robot, int joint)
{
    return pin_robot_is_enabled(robot, joint) && !robot->emergency_stop_is_open;
}

static void update_power(PinRobot *robot, int joint)
{
    if (robot->steppers[joint].is_unpowered == has_power(robot, joint))
        stepper_set_power(&robot->steppers[joint], has_power(robot, joint), robot->now_ns);
}

// Moves the joint by as much as its stepper has slipped since the last call. Returns whether it
// has.
static bool take_slip(PinRobot *robot, int joint)
{
    const int32_t by = (int32_t)lround(robot->steppers[joint].slip_steps) - robot->slipped[joint];
    robot->slipped[joint] += by;
    robot->position[joint] += by;
    return by != 0;
}

static void note_moved(PinRobot *robot, int joint)
{
    robot->moving_joints |= 1U << joint;
    robot->moved_ns[joint] = robot->now_ns;
}

static void note_rests(PinRobot *robot)
{
    const unsigned were_moving = robot->moving_joints;
    for (unsigned joints = were_moving; joints; joints &= joints - 1) {
        const int joint = __builtin_ctz(joints);
        const int period_ms = robot->rig->wiring.motors[joint].is_servo ? SERVO_PERIOD_MS : 0;
        if (robot->now_ns >= robot->moved_ns[joint] + (period_ms + REST_MS) * NS_PER_MS)
            robot->moving_joints &= ~(1U << joint);
    }
    if (robot->twin && robot->moving_joints != were_moving)
        twin_rest_joints(robot->twin, robot->moving_joints);
}

void pin_robot_pass_time(PinRobot *robot, int64_t now_ns)
{
    if (now_ns > robot->now_ns)
        robot->now_ns = now_ns;
    if (now_ns < robot->advanced_ns + NS_PER_MS)
        return;
    robot->advanced_ns = now_ns;
    unsigned moved = 0;
    for (unsigned joints = robot->joints; joints; joints &= joints - 1) {
        const int joint = __builtin_ctz(joints);
        if (robot->rig->wiring.motors[joint].is_servo)
            continue;
        update_power(robot, joint);
        if (stepper_is_at_rest(&robot->steppers[joint]))
            continue;
        stepper_advance(&robot->steppers[joint], 0, now_ns);
        moved |= (unsigned)take_slip(robot, joint) << joint;
    }
    if (moved)
        update_twin(robot, moved);
    note_rests(robot);
}

static void step(PinRobot *robot, int joint, int direction)
{
    if (!robot->has_inertia && !has_power(robot, joint))
        return;
    robot->position[joint] += direction;
    robot->steps_made[joint]++;
    note_moved(robot, joint);
    if (robot->has_inertia) {
        update_power(robot, joint);
        stepper_pulse(&robot->steppers[joint], direction, robot->now_ns);
        take_slip(robot, joint);
    }
    update_twin(robot, 1U << joint);
}

void pin_robot_set_pin(PinRobot *robot, int device, int number, bool level)
{
    if (robot->level[device][number] == level)
        return;
    robot->level[device][number] = level;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &robot->rig->wiring.motors[joint];
        if (motor->device == device && !motor->is_servo && motor->pins[PIN_STEP].number == number &&
            is_active(robot, motor, PIN_STEP))
            step(robot, joint, is_active(robot, motor, PIN_DIR) ? 1 : -1);
    }
}

static int32_t position_at(const RigMotor *motor, double pulse_us)
{
    int32_t position = wiring_from_device(motor, (int32_t)lround(pulse_us));
    for (int depth = 0; depth < DEPTH_COUNT && motor->layers; depth++)
        position = abs(position - motor->depth[depth]) <= SERVO_DEADBAND_US ? motor->depth[depth]
                                                                            : position;
    return motor->is_shared && wiring_depth_at(motor, position) < 0 ? motor->depth[0] : position;
}

void pin_robot_set_servo(PinRobot *robot, int joint, double pulse_us)
{
    const RigMotor *motors = robot->rig->wiring.motors;
    unsigned moved = 0;
    EACH_JOINT (each, &robot->rig->kinematics)
        if (each == joint || (motors[each].is_shared && motors[joint].is_shared)) {
            const int32_t position = position_at(&motors[each], pulse_us);
            if (position == robot->position[each])
                continue;
            moved |= 1U << each;
            robot->position[each] = position;
            note_moved(robot, each);
        }
    if (moved)
        update_twin(robot, moved);
}

static bool is_home(const PinRobot *robot, int joint)
{
    const RigMotor *motor = &robot->rig->wiring.motors[joint];
    if (joint_is_slide(joint))
        return wiring_depth_at(motor, robot->position[joint] + motor->home_offset) <= 0;
    return fabs(remainder(robot->position[joint] + motor->home_offset, motor->steps_per_turn)) <=
           1 + motor->steps_per_turn / 100.0;
}

bool pin_robot_input(const PinRobot *robot, int device, int number)
{
    const Wiring *wiring = &robot->rig->wiring;
    for (int kind = 0; kind <= PIN_START; kind++) {
        const Pin *pin = &wiring->devices[device].pins[kind];
        if (pin->line && pin->number == number)
            return (kind == PIN_STOP ? robot->emergency_stop_is_open : robot->start_is_pressed) !=
                   pin->inverted;
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        for (int kind = PIN_HOME; kind <= PIN_FAULT && wiring->motors[joint].device == device;
             kind++) {
            const Pin *pin = &wiring->motors[joint].pins[kind];
            if (pin->line && pin->number == number)
                return (kind == PIN_FAULT
                            ? robot->driver_fails
                            : !robot->sensors_are_dead && is_home(robot, joint)) != pin->inverted;
        }
    return true;
}

bool pin_robot_holds(const PinRobot *robot)
{
    return !robot->has_let_go;
}

bool pin_robot_has_slipped(const PinRobot *robot)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (robot->slipped[joint])
            return true;
    return false;
}

void pin_robot_take_cube_out(PinRobot *robot)
{
    twin_free(robot->twin);
    robot->twin = NULL;
    robot->is_kept_empty = true;
}

bool pin_robot_is_solved(PinRobot *robot)
{
    if (!robot->twin || robot->fault.kind != ERROR_NONE)
        return false;
    const Cube cube = twin_cube(robot->twin);
    return cube_is_solved(&cube);
}
