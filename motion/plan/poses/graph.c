// Builds the pose graph by enumeration: it tries every motion between two of the selected poses,
// and keeps those that the mechanism allows.
#include "motion/plan/poses/graph.h"

#include "common/base/memory.h"
#include "common/rig/sketch/axial.h"
#include "motion/mechanisms/commands.h"
#include "motion/mechanisms/timing/dir_pins.h"
#include "motion/mechanisms/timing/overlap.h"

int graph_find(const PoseGraph *graph, const Pose *pose)
{
    return selection_find(&graph->selection, graph->kinematics, pose);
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
    pose.unsquared += graph->selection.omits_squaring; // to see whether the group clears it
    mechanism_apply(graph->kinematics, &group, &pose);
    edge.squares = graph->selection.omits_squaring && !pose.unsquared;
    const int reached = graph_find(graph, &pose);
    if (reached < 0)
        return true;
    edge.to = (uint16_t)reached;
    edge.ms = overlap_cost_ms(graph->kinematics, &group);
    return add_edge(graph, &edge, error);
}

// Returns whether the arm's wrist is clear of the cube in both poses, and so may turn at any time.
static bool is_idle(const Kinematics *kinematics, const Pose *from, const Pose *to, Arm arm)
{
    return !mechanism_wrist_is_loaded(kinematics, from, arm) &&
           !mechanism_wrist_is_loaded(kinematics, to, arm);
}

// Tries each way of getting to `to` with the wrists below `arms`. A wrist without a range has
// several, since its whole turns do not show in a pose.
static bool try_turns(PoseGraph *graph, int from, Pose to, int arms, Error *error)
{
    if (arms == 0)
        return try_edge(graph, from, &to, error);
    const Arm arm = (Arm)(arms - 1);
    const RigArm *own = &graph->kinematics->arms[arm];
    const Pose *pose = &graph->poses[from];
    if (!own->turns || own->is_limited || is_idle(graph->kinematics, pose, &to, arm))
        return try_turns(graph, from, to, arms - 1, error);
    const int wrist = joint_of_wrist(arm);
    const int parity = to.at[wrist];
    // A half turn goes the way that lets opposite arms make it together. On a shared direction
    // pin, either way may be the one that lets two wrists turn at once.
    const bool either_way = dir_pins_is_shared(graph->kinematics, wrist);
    const int least = arm % 2 || either_way ? -2 : -1;
    const int most = arm % 2 && !either_way ? 1 : 2;
    for (int quarters = least; quarters <= most; quarters++) {
        to.at[wrist] = pose->at[wrist] + quarters;
        if ((to.at[wrist] & selection_parity_matters(own)) != parity)
            continue;
        if (!try_turns(graph, from, to, arms - 1, error))
            return false;
    }
    return true;
}

// Tries every motion from one pose to another.
static bool try_motions(PoseGraph *graph, int from, int to, Error *error)
{
    const Pose *pose = &graph->poses[from];
    Pose target = graph->poses[to];
    const bool slides = graph->setting_of[from] != graph->setting_of[to];
    for (Arm arm = ARM_R; arm < ARM_COUNT; arm++) {
        const int wrist = joint_of_wrist(arm);
        if (target.at[wrist] == pose->at[wrist])
            continue;
        const bool is_clear = is_idle(graph->kinematics, pose, &target, arm);
        if (slides && !is_clear) // while slides move, only wrists that are clear of the cube turn
            return true;
        if (is_clear && !graph->kinematics->arms[arm].is_limited)
            target.at[wrist] = pose->at[wrist] + 1;
    }
    return try_turns(graph, from, target, slides ? 0 : ARM_COUNT, error);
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

// A sketch has one pose, and its edges are the rotations that its moves add up to.
static bool add_listed_rotations(PoseGraph *graph, Error *error)
{
    const int size = graph->kinematics->size;
    AxialTable table;
    axial_init(&table, &graph->kinematics->sketch, size);
    for (int i = 0; i < AXIS_COUNT * 3; i++) {
        const Turn turn = turn_make(face_on((Axis)(i / 3), 1), 1, size, 1 + i % 3);
        PoseEdge edge = {.ms = axial_ms(&table, turn, 0), .effect.axis = face_axis(turn.face)};
        for (int layer = 0; layer < size; layer++)
            edge.effect.quarters[layer] = turn.quarters;
        if (edge.ms < AXIAL_NONE && !add_edge(graph, &edge, error))
            return false;
    }
    graph->first_edge[1] = graph->edge_count;
    return true;
}

// Numbers the settings of the slides.
static void number_settings(PoseGraph *graph)
{
    for (int pose = 0; pose < graph->pose_count; pose++) {
        int like = 0;
        while (!pose_has_same_depths(&graph->poses[like], &graph->poses[pose]))
            like++;
        graph->setting_of[pose] =
            like < pose ? graph->setting_of[like] : (uint16_t)graph->setting_count++;
    }
}

// The order of a pose's edges, which decides between plans that are equally quick.
static int compare_targets(const void *one, const void *other, void *context)
{
    const PoseGraph *graph = context;
    const int a = *(const int *)one;
    const int b = *(const int *)other;
    int order = graph->setting_of[a] - graph->setting_of[b];
    for (int joint = JOINT_COUNT - 1; joint >= 0 && !order; joint--)
        order = graph->poses[a].at[joint] - graph->poses[b].at[joint];
    return order;
}

// Lists the poses that differ in their joints, and returns how many there are.
static int list_targets(PoseGraph *graph, int targets[POSES_MAX])
{
    int count = 0;
    for (int pose = 0; pose < graph->pose_count; pose++)
        if (!graph->poses[pose].unsquared)
            targets[count++] = pose;
    qsort_r(targets, (size_t)count, sizeof *targets, compare_targets, graph);
    return count;
}

bool graph_init(PoseGraph *graph, const Kinematics *kinematics, int most_poses, Error *error)
{
    graph->kinematics = kinematics;
    if (!selection_make(&graph->selection, kinematics, most_poses, error))
        return false;
    graph->poses = graph->selection.at;
    graph->pose_count = graph->selection.count;
    number_settings(graph);
    if (kinematics_has_sketch(kinematics))
        return add_listed_rotations(graph, error);
    int targets[POSES_MAX];
    const int count = list_targets(graph, targets);
    for (int from = 0; from < graph->pose_count; from++) {
        for (int i = 0; i < count; i++)
            if (!try_motions(graph, from, targets[i], error))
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
    if (kinematics_has_sketch(graph->kinematics))
        return commands_add_axial(graph->kinematics,
                                  turn_make(face_on(edge->effect.axis, 1), 1,
                                            graph->kinematics->size, edge->effect.quarters[0]),
                                  pose, plan, error);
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
