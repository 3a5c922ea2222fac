// The order of homing's moves.
#include "controller/robot/homing/homing.h"

#include "controller/robot/homing/mover.h"
#include "motion/mechanisms/mechanism.h"

#include <stddef.h>

bool homing_check_sensors(const Rig *rig, bool zeroed_by_hand, Error *error)
{
    EACH_JOINT (joint, &rig->kinematics)
        if (!zeroed_by_hand && !rig->wiring.motors[joint].is_servo &&
            !rig->wiring.motors[joint].pins[PIN_HOME].line)
            return FAIL(error, ERROR_FAILED,
                        "%s has no home sensor. Square such wrists and pull such slides right back "
                        "by hand, then add --by-hand",
                        joint_name(joint).text);
    return true;
}

static bool home_if_sensed(Mover *mover, int joint)
{
    return !mover_has_sensor(mover, joint) || mover_home(mover, joint, &(int32_t){0});
}

bool homing_without_cube(const Rig *rig, Driver *driver, Error *error)
{
    Mover mover = mover_at(rig, driver, NULL, error);
    mover.hand_holds = true;
    bool ok =
        driver->set_positions(driver, mover.steps, error) && driver->pause(driver, SERVO_TRAVEL_MS, error);
    for (Arm arm = ARM_R; ok && arm < ARM_COUNT; arm++)
        ok = home_if_sensed(&mover, joint_of_slide(arm));
    for (Arm arm = ARM_R; ok && arm < ARM_COUNT; arm++)
        ok = home_if_sensed(&mover, joint_of_wrist(arm));
    return ok;
}

bool homing_release_cube(const Rig *rig, Driver *driver, const int32_t steps[JOINT_COUNT], Error *error)
{
    Mover mover = mover_at(rig, driver, steps, error);
    const bool squared = mover_square_wrists(&mover);
    mover.hand_holds = true;
    return squared && mover_slide_to(&mover, ALL_ARMS, 0);
}

// Whether a pair can let go of the cube in the starting pose.
static bool can_be_spared(const Kinematics *kinematics, Arm arm)
{
    Pose without = mechanism_start_pose(kinematics);
    without.at[joint_of_slide(arm)] = without.at[joint_of_slide(arm_opposite(arm))] = 0;
    return !mechanism_holds(kinematics, &(Pose){0}) && mechanism_holds(kinematics, &without);
}

bool homing_with_cube(const Rig *rig, Driver *driver, const int32_t steps[JOINT_COUNT],
                      bool check_sensors, Error *error)
{
    Mover mover = mover_at(rig, driver, steps, error);
    bool ok = driver->set_positions(driver, steps, error) && mover_square_wrists(&mover) &&
              mover_slide_to(&mover, ALL_ARMS, START_DEPTH);
    for (Arm arm = ARM_R; ok && check_sensors && arm < ARM_COUNT; arm += 2) {
        const int wrists[] = {joint_of_wrist(arm), joint_of_wrist(arm_opposite(arm))};
        if ((mover_has_sensor(&mover, wrists[0]) || mover_has_sensor(&mover, wrists[1])) &&
            can_be_spared(&rig->kinematics, arm))
            ok = mover_slide_to(&mover, 3U << arm, 0) && home_if_sensed(&mover, wrists[0]) &&
                 home_if_sensed(&mover, wrists[1]) &&
                 mover_slide_to(&mover, 3U << arm, START_DEPTH);
    }
    return ok;
}
