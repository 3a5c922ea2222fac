// Tries every way of setting the joints, and keeps what the mechanism allows.
#include "motion/plan/poses/graph.h"

#include "common/base/memory.h"

#include <string.h>

// Every combination of values, each from its least to its most.
typedef struct {
    int least[JOINT_COUNT], most[JOINT_COUNT];
    Pose now;
} Odometer;

static void odometer_start(Odometer *odometer)
{
    memcpy(odometer->now.at, odometer->least, sizeof odometer->least);
}

static bool odometer_next(Odometer *odometer)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int *at = &odometer->now.at[joint];
        if (++*at <= odometer->most[joint])
            return true;
        *at = odometer->least[joint];
    }
    return false;
}

static bool minds_parity(const RigArm *arm)
{
    return arm->part == PART_CLAW || (arm->clashes && arm->clashes != CLASHES_ALWAYS);
}

static Pose canonical(const Kinematics *kinematics, Pose pose)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!kinematics->arms[arm].is_limited)
            pose.at[joint_of_wrist(arm)] &= minds_parity(&kinematics->arms[arm]);
    return pose;
}

static int by_bytes(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(Pose));
}

int graph_find(const PoseGraph *graph, const Pose *pose)
{
    const Pose sought = canonical(graph->kinematics, *pose);
    const Pose *found =
        bsearch(&sought, graph->poses, (size_t)graph->pose_count, sizeof sought, by_bytes);
    return found ? (int)(found - graph->poses) : -1;
}

static bool add_poses_with(PoseGraph *graph, const Pose *slides, Error *error)
{
    const Kinematics *kinematics = graph->kinematics;
    Odometer wrists = {0};
    EACH_ARM (arm, kinematics) {
        const RigArm *own = &kinematics->arms[arm];
        wrists.least[joint_of_slide(arm)] = wrists.most[joint_of_slide(arm)] =
            pose_depth(slides, arm);
        wrists.least[joint_of_wrist(arm)] = own->least_quarters;
        wrists.most[joint_of_wrist(arm)] = own->is_limited ? own->most_quarters : minds_parity(own);
    }
    odometer_start(&wrists);
    do {
        for (int turns = 0;
             turns <= kinematics->square_every && mechanism_may_rest(kinematics, &wrists.now, NULL);
             turns++) {
            if (graph->pose_count == POSES_MAX)
                return FAIL(error, ERROR_INPUT,
                            "rig %s has too many poses to plan with: the limit is %d. Narrow the "
                            "wrists' ranges, or square the cube more often",
                            kinematics->name, POSES_MAX);
            graph->poses[graph->pose_count] = wrists.now;
            graph->poses[graph->pose_count++].unsquared = turns;
        }
    } while (odometer_next(&wrists));
    return true;
}

static bool list_poses(PoseGraph *graph, Error *error)
{
    const Kinematics *kinematics = graph->kinematics;
    const Pose start = mechanism_start_pose(kinematics);
    Odometer slides = {0};
    EACH_ARM (arm, kinematics)
        slides.most[joint_of_slide(arm)] = kinematics->arms[arm].layers;
    if (!mechanism_may_rest(kinematics, &start, error)) {
        error->kind = ERROR_INPUT;
        return FAIL_IN(error, "rig %s cannot start at its start_depth", kinematics->name);
    }
    bool ok = true;
    do
        ok =
            (by_bytes(&slides.now, &start) != 0 && !mechanism_is_useful(kinematics, &slides.now)) ||
            add_poses_with(graph, &slides.now, error);
    while (ok && odometer_next(&slides));
    qsort(graph->poses, (size_t)graph->pose_count, sizeof(Pose), by_bytes);
    return ok;
}

static bool add_step(PoseGraph *graph, const PoseEdge *step, Error *error)
{
    PoseEdge *steps =
        memory_grow(graph->edges, &graph->capacity, graph->edge_count + 1, sizeof *steps, error);
    if (!steps)
        return false;
    graph->edges = steps;
    steps[graph->edge_count++] = *step;
    return true;
}

static bool try_step(PoseGraph *graph, int from, const Pose *to, Error *error)
{
    Pose pose = graph->poses[from];
    PoseEdge step = {.from = (uint16_t)from};
    Group group;
    if (!mechanism_time(graph->kinematics, &pose, to, &group, &step.effect) || group.count == 0)
        return true;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        step.quarters[arm] = (int8_t)(to->at[joint_of_wrist(arm)] - pose.at[joint_of_wrist(arm)]);
    mechanism_apply(graph->kinematics, &group, &pose);
    const int reached = graph_find(graph, &pose);
    step.to = (uint16_t)reached;
    step.ms = group_ms(&group);
    return reached < 0 || add_step(graph, &step, error);
}

// Every way of turning the wrists, with the slides going to these depths.
static bool try_wrists(PoseGraph *graph, int from, const Pose *depths, Error *error)
{
    const Pose *pose = &graph->poses[from];
    Odometer wrists = {0};
    const bool slides = !pose_has_same_depths(pose, depths);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const RigArm *own = &graph->kinematics->arms[arm];
        const int wrist = joint_of_wrist(arm);
        const bool is_idle = own->layers && !pose_depth(pose, arm) && !pose_depth(depths, arm);
        wrists.least[wrist + 1] = wrists.most[wrist + 1] = pose_depth(depths, arm);
        wrists.least[wrist] = wrists.most[wrist] = pose->at[wrist];
        if (!own->turns || (slides && !is_idle))
            continue;
        if (own->is_limited) {
            wrists.least[wrist] = own->least_quarters;
            wrists.most[wrist] = own->most_quarters;
        } else if (is_idle) {
            wrists.most[wrist] += minds_parity(own);
        } else { // a half turn goes the way that lets opposite arms make it together
            wrists.least[wrist] -= 1 + (int)arm % 2;
            wrists.most[wrist] += 2 - (int)arm % 2;
        }
    }
    odometer_start(&wrists);
    bool ok = true;
    do
        ok = try_step(graph, from, &wrists.now, error);
    while (ok && odometer_next(&wrists));
    return ok;
}

static bool take_turns(const Kinematics *kinematics, const Pose *to, const int quarters[ARM_COUNT],
                       Pose *pose, Group *group)
{
    Pose target = *to;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        target.at[joint_of_wrist(arm)] = pose->at[joint_of_wrist(arm)] + quarters[arm];
    const bool ok = mechanism_time(kinematics, pose, &target, group, &(Effect){0});
    mechanism_apply(kinematics, group, pose);
    return ok;
}

static bool add_detours(PoseGraph *graph, int from, Error *error)
{
    const Kinematics *kinematics = graph->kinematics;
    bool ok = true;
    for (int i = 0; ok && i < 3 * FACE_COUNT; i++) {
        const Face face = (Face)(i / 3);
        int turns[DETOUR_GROUPS_MAX][ARM_COUNT];
        const int count = mechanism_detour(kinematics, face, 1 + i % 3, turns);
        PoseEdge step = {(uint16_t)from, (uint16_t)from, 0, {.axis = face_axis(face)}, {0}, true};
        step.quarters[arm_at(face)] = (int8_t)(1 + i % 3);
        step.effect.quarters[face_side(face) > 0 ? 0 : kinematics->size - 1] =
            (uint8_t)(face_side(face) * (1 + i % 3) & 3);
        Pose pose = graph->poses[from];
        for (int k = 0; k < count; k++) {
            Group group;
            take_turns(kinematics, &graph->poses[from], turns[k], &pose, &group);
            step.ms += group_ms(&group);
        }
        ok = !count || add_step(graph, &step, error);
    }
    return ok;
}

bool graph_init(PoseGraph *graph, const Kinematics *kinematics, Error *error)
{
    graph->kinematics = kinematics;
    bool ok = list_poses(graph, error);
    const Pose *depths[POSES_MAX];
    int count = 0;
    for (const Pose *pose = graph->poses; pose < graph->poses + graph->pose_count; pose++) {
        int known = 0;
        while (known < count && !pose_has_same_depths(depths[known], pose))
            known++;
        depths[known] = pose;
        count += known == count;
    }
    for (int from = 0; ok && from < graph->pose_count; from++) {
        for (int i = 0; ok && i < count; i++)
            ok = try_wrists(graph, from, depths[i], error);
        ok = ok && add_detours(graph, from, error);
        graph->first_edge[from + 1] = graph->edge_count;
    }
    return ok;
}

void graph_release(PoseGraph *graph)
{
    free(graph->edges);
}

bool graph_take(const PoseGraph *graph, const PoseEdge *step, Pose *pose, Plan *plan, Error *error)
{
    int turns[DETOUR_GROUPS_MAX][ARM_COUNT];
    int count = 1;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        turns[0][arm] = (int)step->quarters[arm];
    for (Arm arm = ARM_R; arm < ARM_COUNT && step->is_detour; arm++)
        if (step->quarters[arm])
            count = mechanism_detour(graph->kinematics, arm_face(arm), step->quarters[arm], turns);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        Group group;
        ok = (take_turns(graph->kinematics, &graph->poses[step->to], turns[i], pose, &group) ||
              FAIL(error, ERROR_FAILED, "internal fault: a planned step cannot be taken")) &&
             plan_add(plan, &group, error);
    }
    return ok;
}
