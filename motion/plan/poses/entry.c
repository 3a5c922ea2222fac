// Enters a pose graph by a greedy search. Each step moves the slides to a setting that the graph
// has, and then turns the wrists that are clear of the cube to their neutral positions.
#include "motion/plan/poses/entry.h"

#include "motion/mechanisms/timing/overlap.h"

#include <stdlib.h>

typedef struct {
    int count;
    Group groups[1 + ARM_COUNT];
    Pose pose; // after them
    int ms;
} EntryStep;

// Adds the motion to `to` to the step. Returns false if it is not allowed, or would move the cube.
static bool add_motion(const Kinematics *kinematics, const Pose *to, EntryStep *step)
{
    Group *group = &step->groups[step->count];
    Effect effect;
    if (!mechanism_time(kinematics, &step->pose, to, group, &effect))
        return false;
    if (effect.quarters[0] || effect_twists(&effect, kinematics->size))
        return false;
    mechanism_apply(kinematics, group, &step->pose);
    step->ms += group_ms(group);
    step->count += group->count > 0;
    return true;
}

// Extends an empty step to the slides of `slides`. Returns false if they cannot get there.
static bool make_step(const Kinematics *kinematics, const Pose *slides, EntryStep *step)
{
    Pose to = step->pose;
    EACH_ARM (arm, kinematics)
        to.at[joint_of_slide(arm)] = pose_depth(slides, arm);
    if (!add_motion(kinematics, &to, step))
        return false;
    EACH_ARM (arm, kinematics) {
        if (mechanism_wrist_is_loaded(kinematics, &to, arm))
            continue;
        to.at[joint_of_wrist(arm)] += selection_quarters_to_neutral(kinematics, &to, arm);
        if (!add_motion(kinematics, &to, step))
            return false;
    }
    return true;
}

// Returns 0 for a pose of the graph, and else more for wrists that are further from neutral.
static int distance_to(const PoseGraph *graph, const Pose *pose)
{
    if (graph_find(graph, pose) >= 0)
        return 0;
    int distance = 1;
    EACH_ARM (arm, graph->kinematics)
        distance += abs(selection_quarters_to_neutral(graph->kinematics, pose, arm));
    return distance;
}

// Returns the quickest of the steps that get nearest to the graph. It is empty if none gets nearer.
static EntryStep best_step(const PoseGraph *graph, const Pose *pose)
{
    EntryStep best = {.pose = *pose};
    int least = distance_to(graph, pose);
    for (int i = 0, setting = 0; i < graph->pose_count; i++) {
        if (graph->setting_of[i] != setting) // only the first pose of each setting is tried
            continue;
        setting++;
        EntryStep step = {.pose = *pose};
        if (!make_step(graph->kinematics, &graph->poses[i], &step))
            continue;
        const int distance = distance_to(graph, &step.pose);
        if (distance < least || (distance == least && step.ms < best.ms)) {
            best = step;
            least = distance;
        }
    }
    return best;
}

bool entry_plan(const PoseGraph *graph, Pose *pose, Plan *plan, Error *error)
{
    while (graph_find(graph, pose) < 0) {
        if (!mechanism_may_rest(graph->kinematics, pose, error))
            return FAIL_IN(error, "cannot plan");
        const EntryStep step = best_step(graph, pose);
        if (!step.count)
            return FAIL(error, ERROR_FAILED,
                        "cannot plan: the arms are in no pose that a plan starts from") ||
                   FAIL_SUGGESTING(error, "", "home");
        for (int i = 0; i < step.count; i++)
            if (!overlap_append(graph->kinematics, plan, &step.groups[i], error))
                return false;
        *pose = step.pose;
    }
    return true;
}
