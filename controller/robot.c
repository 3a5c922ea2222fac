// Puts a robot together.
#include "controller/robot.h"

#include "common/base/memory.h"

Robot *robot_new(const RobotParts *parts, Error *error)
{
    Robot *robot = memory_new(1, sizeof *robot, error);
    if (!robot)
        return NULL;
    robot->parts = *parts;
    robot->vision = vision_tuning_default();
    robot->stance.pose = grippers_start_pose(parts->rig);
    planner_init(&robot->planner, parts->rig);
    MotionTuning tuning = parts->motor_steps ? motion_tuning_of_motors(parts->rig)
                                             : motion_tuning_nominal(parts->rig);
    if (parts->speed_percent)
        tuning.speed_percent = parts->speed_percent;
    robot->motion = tuning;
    for (Arm arm = ARM_R; arm < ARM_COUNT && parts->motor_steps; arm++)
        robot->stance.pose.at[joint_of_wrist(arm)] =
            parts->motor_steps[joint_of_wrist(arm)] / tuning.quarter_steps[arm];
    robot->executor = executor_new(parts->rig, &tuning, parts->driver, &robot->stance.pose, error);
    if (robot->executor)
        return robot;
    free(robot);
    return NULL;
}

void robot_free(Robot *robot)
{
    if (robot)
        executor_free(robot->executor);
    free(robot);
}

bool robot_regrip(Robot *robot, Error *error)
{
    Group group = grippers_close(robot->parts.rig, &robot->stance.pose);
    group_apply(&group, &robot->stance.pose);
    return executor_append(robot->executor, &(Plan){&group, group.count > 0, 1}, error) &&
           executor_wait_all(robot->executor, error);
}
