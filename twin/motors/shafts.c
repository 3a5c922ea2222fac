// Turns counts of steps into the positions of shafts, and those into quarter turns and layers.
#include "twin/motors/shafts.h"

#include <math.h>

static void note_swing(TwinMotors *motors, int joint)
{
    const bool is_behind = motors->drivetrain && motors->drivetrain->drives[joint].is_behind;
    if (stepper_is_at_rest(&motors->steppers[joint]) && !is_behind)
        motors->swinging_joints &= ~(1U << joint);
    else
        motors->swinging_joints |= 1U << joint;
}

void shafts_advance(TwinMotors *motors, const double steps[JOINT_COUNT])
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        Stepper *stepper = &motors->steppers[joint];
        if (stepper->stall_acceleration > 0) {
            if (motors->drivetrain)
                stepper->load_share =
                    drivetrain_load_share(motors->drivetrain, joint, !motors->mechanics.in_hand);
            stepper_advance(stepper, steps[joint] - motors->steps[joint], motors->played_ns);
            note_swing(motors, joint);
        }
        motors->steps[joint] = steps[joint];
    }
}

static double shaft_steps(const TwinMotors *motors, int joint)
{
    return motors->steps[joint] + motors->steppers[joint].slip_steps;
}

// Returns a position in quarter turns or layers, for a motor that is just as its rig file says.
static double units_at(const RigMotor *motor, double steps)
{
    if (!motor->layers)
        return steps == 0 ? 0 : 4 * steps / motor->steps_per_turn;
    const double whole = floor(steps);
    const double before = wiring_depth_at(motor, (int)whole);
    if (steps == whole)
        return before;
    return before + (steps - whole) * (wiring_depth_at(motor, (int)whole + 1) - before);
}

static void find_joints(TwinMotors *motors, double joint[JOINT_COUNT])
{
    double steps[JOINT_COUNT];
    for (int i = 0; i < JOINT_COUNT; i++)
        steps[i] = shaft_steps(motors, i);
    if (motors->drivetrain) {
        drivetrain_advance(motors->drivetrain, motors->rig, steps, motors->played_ns,
                           !motors->mechanics.in_hand, joint);
        for (int i = 0; i < JOINT_COUNT; i++)
            note_swing(motors, i);
        for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
            motors->mechanics.finger_lead[arm] =
                motors->drivetrain->drives[joint_of_wrist(arm)].fingers_at -
                joint[joint_of_wrist(arm)];
        return;
    }
    for (int i = 0; i < JOINT_COUNT; i++)
        joint[i] = units_at(&motors->rig->wiring.motors[i], steps[i]);
}

bool shafts_move_mechanics(TwinMotors *motors, Error *error)
{
    Mechanics *mechanics = &motors->mechanics;
    double joint[JOINT_COUNT];
    find_joints(motors, joint);
    for (int i = 0; i < JOINT_COUNT; i++)
        if (joint[i] != mechanics->joint[i])
            motors->moved_ns = motors->played_ns;
    if (!motors->hand_holds)
        return mechanics_move(mechanics, joint, error);
    mechanics_move_in_hand(mechanics, joint);
    return true;
}

void shafts_set_positions(TwinMotors *motors, const int32_t steps[JOINT_COUNT], bool zeroed_by_hand)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        motors->steps[joint] = motors->reported_steps[joint] = steps[joint];
        stepper_restart(&motors->steppers[joint], motors->played_ns);
        if (zeroed_by_hand || motors->drivetrain) // a drivetrain keeps its shafts' positions itself
            motors->steppers[joint].slip_steps = 0;
    }
    motors->swinging_joints = 0;
    if (motors->drivetrain) {
        drivetrain_set_positions(motors->drivetrain, steps,
                                 zeroed_by_hand && motors->positions_lost);
        return;
    }
    double joint[JOINT_COUNT];
    find_joints(motors, joint);
    mechanics_set_positions(&motors->mechanics, joint);
}

void shafts_cut_power(TwinMotors *motors)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        stepper_set_power(&motors->steppers[joint], false, motors->played_ns);
        note_swing(motors, joint);
    }
}
