// Builds the pose graph by enumeration: it tries every setting of the joints, and every motion
// between two settings, and keeps those that the mechanism allows.
#include "motion/plan/poses/graph.h"

#include "common/base/memory.h"
#include "motion/mechanisms/overlap.h"

#include <string.h>

// Counts through every combination of joint values, each from its least to its most.
typedef struct {
    int least[JOINT_COUNT], most[JOINT_COUNT];
    Pose now;
} PoseIterator;

static void iterator_start(PoseIterator *iterator)
{
    memcpy(iterator->now.at, iterator->least, sizeof iterator->least);
}

static bool iterator_next(PoseIterator *iterator)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int *at = &iterator->now.at[joint];
        if (++*at <= iterator->most[joint])
            return true;
        *at = iterator->least[joint];
    }
    return false;
}

// Returns whether it matters if this arm's wrist is at an even or an odd number of quarters.
static bool parity_matters(const RigArm *arm)
{
    return arm->part.is_sideways_at_odd_quarters ||
           (arm->clashes && arm->clashes != CLASHES_ALWAYS);
}

// Returns the pose as the graph has it: wrists without limits are reduced to 0, or to their parity.
static Pose canonical(const Kinematics *kinematics, Pose pose)
{
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        if (!kinematics->arms[arm].is_limited)
            pose.at[joint_of_wrist(arm)] &= parity_matters(&kinematics->arms[arm]);
    return pose;
}

static int compare_poses(const void *one, const void *other)
{
    return memcmp(one, other, sizeof(Pose));
}

int graph_find(const PoseGraph *graph, const Pose *pose)
{
    const Pose sought = canonical(graph->kinematics, *pose);
    const Pose *found =
        bsearch(&sought, graph->poses, (size_t)graph->pose_count, sizeof sought, compare_poses);
    return found ? (int)(found - graph->poses) : -1;
}

// Adds every pose that has these slides, and in which the rig may rest.
static bool add_poses_with(PoseGraph *graph, const Pose *slides, Error *error)
{
    const Kinematics *kinematics = graph->kinematics;
    PoseIterator wrists = {0};
    EACH_ARM (arm, kinematics) {
        const RigArm *own = &kinematics->arms[arm];
        wrists.least[joint_of_slide(arm)] = wrists.most[joint_of_slide(arm)] =
            pose_depth(slides, arm);
        wrists.least[joint_of_wrist(arm)] = own->least_quarters;
        wrists.most[joint_of_wrist(arm)] =
            own->is_limited ? own->most_quarters : parity_matters(own);
    }
    iterator_start(&wrists);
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
    } while (iterator_next(&wrists));
    return true;
}

static bool list_poses(PoseGraph *graph, Error *error)
{
    const Kinematics *kinematics = graph->kinematics;
    const Pose start = mechanism_start_pose(kinematics);
    PoseIterator slides = {0};
    EACH_ARM (arm, kinematics)
        slides.most[joint_of_slide(arm)] = kinematics->arms[arm].layers;
    if (!mechanism_may_rest(kinematics, &start, error)) {
        error->kind = ERROR_INPUT;
        return FAIL_IN(error, "rig %s cannot start at its start_depth", kinematics->name);
    }
    do {
        const bool is_start = compare_poses(&slides.now, &start) == 0;
        if (!is_start && !mechanism_is_useful(kinematics, &slides.now))
            continue;
        if (!add_poses_with(graph, &slides.now, error))
            return false;
    } while (iterator_next(&slides));
    qsort(graph->poses, (size_t)graph->pose_count, sizeof(Pose), compare_poses);
    return true;
}

static bool add_edge(PoseGraph *graph, const PoseEdge *edge, Error *error)
{
    PoseEdge *edges =
        memory_grow(graph->edges, &graph->capacity, graph->edge_count + 1, sizeof *edges, error);
    if (!edges)
        return false;
    graph->edges = edges;
    edges[graph->edge_count++] = *edge;
    return true;
}

// Adds the motion to this pose as an edge, if it is allowed. Fails only if memory is short.
static bool try_edge(PoseGraph *graph, int from, const Pose *to, Error *error)
{
    Pose pose = graph->poses[from];
    PoseEdge edge = {.from = (uint16_t)from};
    Group group;
    if (!mechanism_time(graph->kinematics, &pose, to, &group, &edge.effect))
        return true;
    if (group.count == 0)
        return true;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        edge.quarters[arm] = (int8_t)(to->at[joint_of_wrist(arm)] - pose.at[joint_of_wrist(arm)]);
    mechanism_apply(graph->kinematics, &group, &pose);
    const int reached = graph_find(graph, &pose);
    if (reached < 0)
        return true;
    edge.to = (uint16_t)reached;
    edge.ms = overlap_cost_ms(graph->kinematics, &group);
    return add_edge(graph, &edge, error);
}

// Tries every way of turning the wrists, with the slides going to these depths.
static bool try_wrists(PoseGraph *graph, int from, const Pose *depths, Error *error)
{
    const Pose *pose = &graph->poses[from];
    PoseIterator wrists = {0};
    const bool slides = !pose_has_same_depths(pose, depths);
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const RigArm *own = &graph->kinematics->arms[arm];
        const int wrist = joint_of_wrist(arm);
        const bool is_idle = own->layers && !pose_depth(pose, arm) && !pose_depth(depths, arm);
        wrists.least[wrist + 1] = wrists.most[wrist + 1] = pose_depth(depths, arm);
        wrists.least[wrist] = wrists.most[wrist] = pose->at[wrist];
        if (!own->turns)
            continue;
        if (slides && !is_idle) // while slides move, only wrists that are clear of the cube turn
            continue;
        if (own->is_limited) {
            wrists.least[wrist] = own->least_quarters;
            wrists.most[wrist] = own->most_quarters;
        } else if (is_idle) {
            wrists.most[wrist] += parity_matters(own);
        } else { // a half turn goes the way that lets opposite arms make it together
            wrists.least[wrist] -= 1 + (int)arm % 2;
            wrists.most[wrist] += 2 - (int)arm % 2;
        }
    }
    iterator_start(&wrists);
    do {
        if (!try_edge(graph, from, &wrists.now, error))
            return false;
    } while (iterator_next(&wrists));
    return true;
}

// Sets `group` to the motion in which the wrists turn by `quarters` and the slides go to those of
// `to`, and moves `pose` along. Returns false if that motion is not allowed.
static bool time_and_apply(const Kinematics *kinematics, const Pose *to,
                           const int quarters[ARM_COUNT], Pose *pose, Group *group)
{
    Pose target = *to;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        target.at[joint_of_wrist(arm)] = pose->at[joint_of_wrist(arm)] + quarters[arm];
    const bool ok = mechanism_time(kinematics, pose, &target, group, &(Effect){0});
    mechanism_apply(kinematics, group, pose);
    return ok;
}

// Adds an edge that turns `face` by way of other faces, if the face has no motor.
static bool try_detour(PoseGraph *graph, int from, Face face, int quarters, Error *error)
{
    const Kinematics *kinematics = graph->kinematics;
    int turns[DETOUR_GROUPS_MAX][ARM_COUNT];
    const int count = mechanism_detour(kinematics, face, quarters, turns);
    if (!count)
        return true;
    PoseEdge edge = {.from = (uint16_t)from,
                     .to = (uint16_t)from,
                     .effect.axis = face_axis(face),
                     .is_detour = true};
    edge.quarters[arm_at(face)] = (int8_t)quarters;
    edge.effect.quarters[face_side(face) > 0 ? 0 : kinematics->size - 1] =
        (uint8_t)(face_side(face) * quarters & 3);
    Pose pose = graph->poses[from];
    for (int i = 0; i < count; i++) {
        Group group;
        time_and_apply(kinematics, &graph->poses[from], turns[i], &pose, &group);
        edge.ms += overlap_cost_ms(kinematics, &group);
    }
    return add_edge(graph, &edge, error);
}

static bool add_detours(PoseGraph *graph, int from, Error *error)
{
    for (int face = 0; face < FACE_COUNT; face++)
        for (int quarters = 1; quarters <= 3; quarters++)
            if (!try_detour(graph, from, (Face)face, quarters, error))
                return false;
    return true;
}

// Lists one pose for each setting of the slides that the graph has. Returns how many there are.
static int list_depths(const PoseGraph *graph, const Pose *depths[POSES_MAX])
{
    int count = 0;
    for (const Pose *pose = graph->poses; pose < graph->poses + graph->pose_count; pose++) {
        int known = 0;
        while (known < count && !pose_has_same_depths(depths[known], pose))
            known++;
        depths[known] = pose;
        count += known == count;
    }
    return count;
}

bool graph_init(PoseGraph *graph, const Kinematics *kinematics, Error *error)
{
    graph->kinematics = kinematics;
    if (!list_poses(graph, error))
        return false;
    const Pose *depths[POSES_MAX];
    const int count = list_depths(graph, depths);
    for (int from = 0; from < graph->pose_count; from++) {
        for (int i = 0; i < count; i++)
            if (!try_wrists(graph, from, depths[i], error))
                return false;
        if (!add_detours(graph, from, error))
            return false;
        graph->first_edge[from + 1] = graph->edge_count;
    }
    return true;
}

void graph_release(PoseGraph *graph)
{
    free(graph->edges);
}

bool graph_take(const PoseGraph *graph, const PoseEdge *edge, Pose *pose, Plan *plan, Error *error)
{
    int turns[DETOUR_GROUPS_MAX][ARM_COUNT];
    int count = 1;
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++)
        turns[0][arm] = (int)edge->quarters[arm];
    for (Arm arm = ARM_R; arm < ARM_COUNT && edge->is_detour; arm++)
        if (edge->quarters[arm])
            count = mechanism_detour(graph->kinematics, arm_face(arm), edge->quarters[arm], turns);
    for (int i = 0; i < count; i++) {
        Group group;
        if (!time_and_apply(graph->kinematics, &graph->poses[edge->to], turns[i], pose, &group))
            return FAIL(error, ERROR_FAILED, "internal fault: a planned step cannot be taken");
        if (!overlap_append(graph->kinematics, plan, &group, error))
            return false;
    }
    return true;
}
