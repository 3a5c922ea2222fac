// Puts a robot together.
#include "controller/controller.h"

#include "common/base/memory.h"

Controller *controller_new(const ControllerParts *parts, Error *error)
{
    Controller *controller = memory_new(1, sizeof *controller, error);
    if (!controller)
        return NULL;
    controller->parts = *parts;
    controller->vision = vision_tuning_default();
    controller->stance.pose = mechanism_start_pose(&parts->rig->kinematics);
    MotionTuning tuning = parts->motor_steps ? motion_tuning_of_motors(parts->rig)
                                             : motion_tuning_nominal(parts->rig);
    if (parts->speed_percent)
        tuning.speed_percent = parts->speed_percent;
    controller->motion = tuning;
    EACH_ARM (arm, &parts->rig->kinematics)
        if (parts->motor_steps && parts->rig->kinematics.arms[arm].turns)
            controller->stance.pose.at[joint_of_wrist(arm)] =
                parts->motor_steps[joint_of_wrist(arm)] / tuning.quarter_steps[arm];
    controller->planner = parts->planner
                         ? parts->planner
                         : (controller->own_planner = planner_new(&parts->rig->kinematics, error));
    if (controller->planner &&
        (controller->executor = executor_new(&parts->rig->kinematics, &tuning, parts->driver,
                                        &controller->stance.pose, error)))
        return controller;
    controller_free(controller);
    return NULL;
}

void controller_free(Controller *controller)
{
    if (!controller)
        return;
    executor_free(controller->executor);
    planner_free(controller->own_planner);
    free(controller);
}

bool controller_regrip(Controller *controller, Error *error)
{
    const Pose start = mechanism_start_pose(&controller->parts.rig->kinematics);
    Plan plan = {0};
    const bool ok = routes_reach(&controller->planner->routes, &start, controller->stance.orientation,
                                 &controller->stance, &plan, error) &&
                    executor_append(controller->executor, &plan, error) &&
                    executor_wait_all(controller->executor, error);
    plan_release(&plan);
    return ok;
}
