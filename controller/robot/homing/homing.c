// The order of homing's moves.
#include "controller/robot/homing/homing.h"

#include "controller/robot/homing/mover.h"
#include "controller/robot/homing/sketch_routines.h"
#include "motion/mechanisms/mechanism.h"

#include <stddef.h>

bool homing_check_sensors(const Rig *rig, bool zeroed_by_hand, Error *error)
{
    if (zeroed_by_hand || kinematics_has_sketch(&rig->kinematics))
        return true;
    EACH_JOINT (joint, &rig->kinematics)
        if (!rig->wiring.motors[joint].is_servo && !rig->wiring.motors[joint].pins[PIN_HOME].line)
            return FAIL(error, ERROR_FAILED, "%s has no home sensor", joint_name(joint).text) ||
                   FAIL_SUGGESTING(error,
                                   "square such wrists and pull such slides right back by hand",
                                   "--by-hand");
    return true;
}

static bool home_if_sensed(Mover *mover, int joint)
{
    if (!mover_has_sensor(mover, joint))
        return true;
    return mover_home(mover, joint, &(int32_t){0});
}

bool homing_without_cube(const Rig *rig, Driver *driver, Error *error)
{
    Mover mover = mover_at(rig, driver, NULL, error);
    mover.hand_holds = true;
    if (!driver->set_positions(driver, mover.steps, error))
        return false;
    if (kinematics_has_sketch(&rig->kinematics))
        return sketch_routines_home(rig, driver, true, error);
    if (!driver->pause(driver, SERVO_TRAVEL_MS, error))
        return false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!home_if_sensed(&mover, joint_of_slide(arm)))
            return false;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!home_if_sensed(&mover, joint_of_wrist(arm)))
            return false;
    return true;
}

bool homing_release_cube(const Rig *rig, Driver *driver, const int32_t steps[JOINT_COUNT],
                         Error *error)
{
    if (kinematics_has_sketch(&rig->kinematics))
        return sketch_routines_send(rig, driver, ROUTINE_RELEASE, error);
    Mover mover = mover_at(rig, driver, steps, error);
    if (!mover_square_wrists(&mover))
        return false;
    mover.hand_holds = true;
    return mover_slide_to(&mover, ALL_ARMS, 0);
}

// Whether a pair can let go of the cube in the starting pose.
static bool can_be_spared(const Kinematics *kinematics, Arm arm)
{
    Pose without = mechanism_start_pose(kinematics);
    without.at[joint_of_slide(arm)] = without.at[joint_of_slide(arm_opposite(arm))] = 0;
    return !mechanism_holds(kinematics, &(Pose){0}) && mechanism_holds(kinematics, &without);
}

// Lets go with an arm and its opposite, homes their wrists, and grips again.
static bool home_pair(Mover *mover, Arm arm)
{
    const int wrists[] = {joint_of_wrist(arm), joint_of_wrist(arm_opposite(arm))};
    const unsigned pair = 3U << arm;
    if (!mover_has_sensor(mover, wrists[0]) && !mover_has_sensor(mover, wrists[1]))
        return true;
    if (!can_be_spared(&mover->rig->kinematics, arm))
        return true;
    if (!mover_slide_to(mover, pair, 0))
        return false;
    if (!home_if_sensed(mover, wrists[0]))
        return false;
    if (!home_if_sensed(mover, wrists[1]))
        return false;
    return mover_slide_to(mover, pair, START_DEPTH);
}

bool homing_with_cube(const Rig *rig, Driver *driver, const int32_t steps[JOINT_COUNT],
                      bool check_sensors, Error *error)
{
    Mover mover = mover_at(rig, driver, steps, error);
    if (!driver->set_positions(driver, steps, error))
        return false;
    if (kinematics_has_sketch(&rig->kinematics))
        return check_sensors ? sketch_routines_home(rig, driver, false, error)
                             : sketch_routines_send(rig, driver, ROUTINE_GRIP, error);
    if (!mover_square_wrists(&mover))
        return false;
    if (!mover_slide_to(&mover, ALL_ARMS, START_DEPTH))
        return false;
    if (!check_sensors)
        return true;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm += 2)
        if (!home_pair(&mover, arm))
            return false;
    return true;
}
