// Puts a controller together from its parts.
#include "controller/controller.h"

#include "common/base/memory.h"

Controller *controller_new(const ControllerParts *parts, Error *error)
{
    Controller *controller = memory_new(1, sizeof *controller, error);
    if (!controller)
        return NULL;
    controller->parts = *parts;
    controller->vision = vision_tuning_default();
    controller->state.pose = mechanism_start_pose(&parts->rig->kinematics);
    MotionTuning tuning = parts->motor_steps ? motion_tuning_of_motors(parts->rig)
                                             : motion_tuning_nominal(parts->rig);
    if (parts->speed_percent)
        tuning.speed_percent = parts->speed_percent;
    controller->motion = tuning;
    EACH_ARM (arm, &parts->rig->kinematics)
        if (parts->motor_steps && parts->rig->kinematics.arms[arm].turns)
            controller->state.pose.at[joint_of_wrist(arm)] =
                parts->motor_steps[joint_of_wrist(arm)] / tuning.quarter_steps[arm];
    if (!parts->planner)
        controller->own_planner = planner_new(&parts->rig->kinematics, error);
    controller->planner = parts->planner ? parts->planner : controller->own_planner;
    if (!controller->planner)
        goto fail;
    controller->executor = executor_new(&parts->rig->kinematics, &tuning, parts->driver,
                                        &controller->state.pose, error);
    if (!controller->executor)
        goto fail;
    return controller;

fail:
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

bool controller_follow(Controller *controller, const Plan *plan, Error *error)
{
    if (!executor_append(controller->executor, plan, error))
        return false;
    return executor_wait_all(controller->executor, error);
}

bool controller_regrip(Controller *controller, Error *error)
{
    const Pose start = mechanism_start_pose(&controller->parts.rig->kinematics);
    Plan plan = {0};
    bool ok = routes_reach(&controller->planner->routes, &start, controller->state.orientation,
                           &controller->state, &plan, error);
    if (ok)
        ok = controller_follow(controller, &plan, error);
    plan_release(&plan);
    return ok;
}
