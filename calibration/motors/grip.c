// Finds, in the planner's graph, a pose in which one wrist turns a layer alone, and goes there.
#include "calibration/motors/grip.h"

#include <limits.h>
#include <stdlib.h>

static bool turns_alone(const PoseGraph *graph, const PoseEdge *edge, Arm arm)
{
    bool does = effect_twists(&edge->effect, graph->kinematics->size) && !edge->is_detour;
    EACH_ARM (other, graph->kinematics)
        does &= (edge->quarters[other] != 0) == (other == arm) &&
                graph->poses[edge->from].at[joint_of_wrist(other)] == 0;
    return does;
}

// Returns the pose, of those in which the arm turns alone, that is nearest to the start, or NULL.
static const Pose *pose_for(const PoseGraph *graph, Arm arm)
{
    const Pose *best = NULL;
    int least = INT_MAX;
    for (const PoseEdge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        const Pose *pose = &graph->poses[edge->from];
        int travel = 0;
        EACH_ARM (other, graph->kinematics)
            travel += abs(pose_depth(pose, other) - graph->kinematics->arms[other].start_depth);
        if (travel < least && turns_alone(graph, edge, arm)) {
            best = pose;
            least = travel;
        }
    }
    return best;
}

bool grip_for_turning(const Calibrator *calibrator, Mover *mover, Arm arm)
{
    const Pose *pose = pose_for(&motion_parts(calibrator->motion).planner->routes.graph, arm);
    if (!pose)
        return FAIL(mover->error, ERROR_FAILED, "arm %c cannot turn a layer by itself",
                    arm_letter(arm));
    unsigned arms_at[DEPTH_COUNT] = {0};
    bool is_there = true;
    EACH_JOINT (joint, &mover->rig->kinematics) {
        if (!joint_is_slide(joint))
            continue;
        arms_at[pose->at[joint]] |= 1U << joint_arm(joint);
        is_there &= mover->steps[joint] == mover->rig->wiring.motors[joint].depth[pose->at[joint]];
    }
    if (!is_there && !mover_slide_to(mover, ALL_ARMS, START_DEPTH))
        return false;
    for (int depth = DEPTH_COUNT - 1; depth >= 0; depth--)
        if (!mover_slide_to(mover, arms_at[depth], depth))
            return false;
    return true;
}
