// Puts a controller together from its parts.
#include "controller/controller.h"

#include "common/base/memory.h"
#include "motion/stops.h"

Controller *controller_new(const ControllerParts *parts, Error *error)
{
    Controller *controller = memory_new(1, sizeof *controller, error);
    if (!controller)
        return NULL;
    controller->parts = *parts;
    controller->vision = vision_tuning_default();
    controller->state.pose = mechanism_start_pose(&parts->rig->kinematics);
    if (!parts->speed_percent)
        controller->parts.speed_percent = 100;
    EACH_JOINT (joint, &parts->rig->kinematics)
        if (parts->motor_steps && !joint_is_slide(joint))
            controller->state.pose.at[joint] =
                stops_nearest(parts->rig, joint, parts->motor_steps[joint]);
    if (!parts->planner)
        controller->own_planner = planner_new(&parts->rig->kinematics, error);
    controller->planner = parts->planner ? parts->planner : controller->own_planner;
    if (!controller->planner)
        goto fail;
    controller->executor = executor_new(parts->rig, parts->driver, &controller->state.pose,
                                        controller->parts.speed_percent, error);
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
    observations_free(controller->last_look);
    observations_free(controller->scan_look);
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
