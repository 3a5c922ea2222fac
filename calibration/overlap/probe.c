// Sends a plan one group at a time, and moves joints off their stops and back in between.
#include "calibration/overlap/probe.h"

#include "controller/robot/homing/mover.h"
#include "motion/timeline/compile.h"

enum { SPEED_PERCENT = 50 };

typedef struct {
    Mover mover;
    bool of_slides;
    Pose pose;
} Probe;

static bool moves_joint(const BatchList *list, int joint)
{
    for (int i = 0; i < list->count; i++)
        EACH_SEGMENT (segment, &list->batches[i])
            if (segment->joint == joint)
                return true;
    return false;
}

static int count_actions(const Group *group, bool of_slides)
{
    int count = 0;
    for (int i = 0; i < group->count; i++)
        count += joint_is_slide(group->actions[i].joint) == of_slides;
    return count;
}

// Returns by how many steps an action of the group `before` stays short while `group` runs.
static int32_t shortfall_of(const Probe *probe, const Group *before, const Action *action,
                            const Group *group)
{
    const Rig *rig = probe->mover.rig;
    const RigMotor *motor = &rig->wiring.motors[action->joint];
    if (joint_is_slide(action->joint) != probe->of_slides)
        return 0;
    if (!probe->of_slides && count_actions(before, false) > 1) // they may have to move as one
        return 0;
    if (motor->is_shared && count_actions(group, true))
        return 0;
    const int steps = kinematics_tolerance_steps(&rig->kinematics, action->joint);
    const bool counts_up = probe->of_slides ? motor->depth[action->to] > motor->depth[action->from]
                                            : action->to > action->from;
    return counts_up ? steps : -steps;
}

// A wrist takes up its slack, so that it is the layer that moves by so much.
static bool shift_joints(Mover *mover, const int32_t by[JOINT_COUNT], int sign)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const bool ok = joint_is_slide(joint)
                            ? mover_move(mover, joint, sign * by[joint])
                            : mover_turn_to(mover, joint, mover->steps[joint] + sign * by[joint]);
        if (!ok)
            return false;
    }
    return true;
}

static bool send(Mover *mover, const BatchList *list)
{
    timeline_init(&mover->timeline, mover->rig, mover->driver, mover->steps);
    if (!timeline_send(&mover->timeline, list, 0, mover->error))
        return false;
    return mover_finish(mover);
}

static bool run_group(Probe *probe, const Group *before, const Group *group)
{
    Mover *mover = &probe->mover;
    BatchList list;
    if (!compile_group(mover->rig, &probe->pose, group, SPEED_PERCENT, &list, mover->error))
        return false;
    int32_t shortfalls[JOINT_COUNT] = {0};
    for (const Action *action = before->actions; action < before->actions + before->count; action++)
        if (!moves_joint(&list, action->joint))
            shortfalls[action->joint] = shortfall_of(probe, before, action, group);
    if (!shift_joints(mover, shortfalls, -1))
        return false;
    if (!send(mover, &list))
        return false;
    group_apply(group, &probe->pose);
    return shift_joints(mover, shortfalls, 1);
}

static bool run_plan(CalibrationSequence *sequence, Probe *probe, const Plan *plan)
{
    RobotMotion *motion = sequence->calibrator->motion;
    if (!motion_positions(motion, probe->mover.steps, sequence->error))
        return false;
    for (size_t i = 0; i < plan->count; i++) {
        if (!motion_check_continue(motion, sequence->error))
            return false;
        if (!run_group(probe, i ? &plan->groups[i - 1] : &(Group){0}, &plan->groups[i]))
            return false;
    }
    return true;
}

bool probe_run(CalibrationSequence *sequence, bool of_slides, const Turn *turns, int count)
{
    const ControllerParts *parts = &sequence->controller->parts;
    const Planner *planner = sequence->controller->planner;
    RigState *state = &sequence->controller->state;
    const Pose start = mechanism_start_pose(&parts->rig->kinematics);
    Probe probe = {mover_at(parts->rig, parts->driver, NULL, sequence->error), of_slides,
                   state->pose};
    Plan plan = {0};
    bool ok = sequence_plan_turns(sequence, turns, count, &plan);
    if (ok)
        ok = routes_reach(&planner->routes, &start, state->orientation, state, &plan,
                          sequence->error);
    if (ok)
        ok = run_plan(sequence, &probe, &plan);
    plan_release(&plan);
    return ok;
}
