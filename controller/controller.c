// Puts a robot together.
#include "controller/controller.h"

#include "common/base/memory.h"

Robot *robot_new(const RobotParts *parts, Error *error)
{
    Robot *robot = memory_new(1, sizeof *robot, error);
    if (!robot)
        return NULL;
    robot->parts = *parts;
    robot->vision = vision_tuning_default();
    robot->stance.pose = mechanism_start_pose(&parts->rig->kinematics);
    MotionTuning tuning = parts->motor_steps ? motion_tuning_of_motors(parts->rig)
                                             : motion_tuning_nominal(parts->rig);
    if (parts->speed_percent)
        tuning.speed_percent = parts->speed_percent;
    robot->motion = tuning;
    EACH_ARM (arm, &parts->rig->kinematics)
        if (parts->motor_steps && parts->rig->kinematics.arms[arm].turns)
            robot->stance.pose.at[joint_of_wrist(arm)] =
                parts->motor_steps[joint_of_wrist(arm)] / tuning.quarter_steps[arm];
    robot->planner = parts->planner
                         ? parts->planner
                         : (robot->own_planner = planner_new(&parts->rig->kinematics, error));
    if (robot->planner &&
        (robot->executor = executor_new(&parts->rig->kinematics, &tuning, parts->driver,
                                        &robot->stance.pose, error)))
        return robot;
    robot_free(robot);
    return NULL;
}

void robot_free(Robot *robot)
{
    if (!robot)
        return;
    executor_free(robot->executor);
    planner_free(robot->own_planner);
    free(robot);
}

bool controller_regrip(Robot *robot, Error *error)
{
    const Pose start = mechanism_start_pose(&robot->parts.rig->kinematics);
    Plan plan = {0};
    const bool ok = routes_reach(&robot->planner->routes, &start, robot->stance.orientation,
                                 &robot->stance, &plan, error) &&
                    executor_append(robot->executor, &plan, error) &&
                    executor_wait_all(robot->executor, error);
    plan_release(&plan);
    return ok;
}
