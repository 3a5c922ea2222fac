// A brute-force reference for the planner's tests.
//
// It finds shortest paths by the Bellman-Ford algorithm. A node is a pose of the twin with one of
// the cubes that lie on the way through the moves. An edge is a group that the twin survives.
#include "tests/support/twin_search/twin_search.h"

#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "tests/support/twin_search/group_trial.h"

enum {
    POSES_MAX = 1024,
    PERMUTATIONS_MAX = 256,
    CUBES_MAX = 16 * TWIN_SEARCH_TURNS * ROTATION_COUNT,
    UNREACHED_MS = 1 << 28
};

typedef struct {
    int to; // the pose that the group ends in
    int ms;
    int permutation; // what it does to the stickers
} TwinEdge;

struct TwinSearch {
    const Rig *rig;
    int pose_count, permutation_count, cube_count;
    TwinPose poses[POSES_MAX];
    uint8_t permutations[PERMUTATIONS_MAX][STICKERS_MAX];
    TwinEdge *edges;
    size_t edge_count, capacity, first_edge[POSES_MAX + 1];
    Cube cubes[CUBES_MAX];
    int after[CUBES_MAX]
             [PERMUTATIONS_MAX]; // what each permutation makes of a cube; -1 if off the way
    int ms[CUBES_MAX][POSES_MAX]; // the least time known to each node
};

// Returns an item's index in an array, after adding it if it is new.
static int find_or_add(void *items, int *count, int most, const void *item, size_t size)
{
    int index = 0;
    while (index < *count && memcmp((char *)items + (size_t)index * size, item, size) != 0)
        index++;
    assert_true(index < most);
    memcpy((char *)items + (size_t)index * size, item, size);
    *count += index == *count;
    return index;
}

// Returns after how many quarter turns a wrist acts the same again. The twin tells only whether a
// free wrist is upright or sideways, and often not even that.
static int period_quarters(const RigArm *arm)
{
    return arm->part.is_sideways_at_odd_quarters || (arm->clashes && arm->clashes != CLASHES_ALWAYS)
               ? 2
               : 1;
}

// Adds the edge from a pose to these positions, if the twin survives it.
static void try_target(TwinSearch *search, int from, const int *to)
{
    GroupTrialResult result;
    if (!group_trial_run(search->rig, &search->poses[from], to, &result))
        return;
    EACH_ARM (arm, &search->rig->kinematics)
        if (!search->rig->kinematics.arms[arm].is_limited)
            result.pose.at[joint_of_wrist(arm)] &=
                period_quarters(&search->rig->kinematics.arms[arm]) - 1;
    search->edges = memory_grow(search->edges, &search->capacity, search->edge_count + 1,
                                sizeof(TwinEdge), &error);
    assert_ok(search->edges);
    search->edges[search->edge_count++] =
        (TwinEdge){find_or_add(search->poses, &search->pose_count, POSES_MAX, &result.pose,
                               sizeof result.pose),
                   result.ms,
                   find_or_add(search->permutations, &search->permutation_count, PERMUTATIONS_MAX,
                               result.source, STICKERS_MAX)};
}

// Tries every position of the wrists from this arm on, with the slides as `to` has them. It leaves
// out only what is sure to be in vain: a wrist that turns in the cube while something slides, or
// out of it to no effect.
static void try_wrists(TwinSearch *search, int from, int *to, Arm arm, bool any_slides)
{
    if (arm == ARM_COUNT) {
        try_target(search, from, to);
        return;
    }
    const RigArm *rig_arm = &search->rig->kinematics.arms[arm];
    const int *start = search->poses[from].at;
    const int wrist = joint_of_wrist(arm);
    const int slide = joint_of_slide(arm);
    const bool stays_out = rig_arm->layers && !start[slide] && !to[slide];
    const bool may_turn = rig_arm->turns && (stays_out || !any_slides);
    int least = start[wrist];
    int most = start[wrist];
    if (may_turn && rig_arm->is_limited) {
        least = rig_arm->least_quarters;
        most = rig_arm->most_quarters;
    } else if (may_turn) {
        const int reach = stays_out ? period_quarters(rig_arm) - 1 : 2;
        least -= reach;
        most += reach;
    }
    for (to[wrist] = least; to[wrist] <= most; to[wrist]++)
        try_wrists(search, from, to, arm + 1, any_slides);
}

// Tries every depth of the slides from this arm on, and with each the wrists.
static void try_slides(TwinSearch *search, int from, int *to, Arm arm, bool any_slides)
{
    if (arm == ARM_COUNT) {
        try_wrists(search, from, to, ARM_R, any_slides);
        return;
    }
    const int slide = joint_of_slide(arm);
    const int start = search->poses[from].at[slide];
    for (to[slide] = 0; to[slide] <= search->rig->kinematics.arms[arm].layers; to[slide]++)
        try_slides(search, from, to, arm + 1, any_slides || to[slide] != start);
}

TwinSearch *twin_search_new(const Rig *rig)
{
    TwinSearch *search = memory_new(1, sizeof *search, &error);
    assert_ok(search);
    search->rig = rig;
    search->pose_count = 1;
    EACH_ARM (arm, &rig->kinematics)
        search->poses[0].at[joint_of_slide(arm)] = rig->kinematics.arms[arm].start_depth;
    for (int pose = 0; pose < search->pose_count; pose++) { // the list grows meanwhile
        try_slides(search, pose, (int[JOINT_COUNT]){0}, ARM_R, false);
        search->first_edge[pose + 1] = search->edge_count;
    }
    return search;
}

void twin_search_free(TwinSearch *search)
{
    free(search->edges);
    free(search);
}

static void add_cube_in_every_rotation(TwinSearch *search, const Cube *cube)
{
    for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Cube turned = *cube;
        cube_rotate(&turned, rotation);
        find_or_add(search->cubes, &search->cube_count, CUBES_MAX, &turned, sizeof turned);
    }
}

// Lists the cubes on the way through the turns, and leaves `cube` at their end. Each turn may be
// made in part, and together with the next if that is about the same axis.
static void list_cubes(TwinSearch *search, Cube *cube, const Turn *turns)
{
    search->cube_count = 0;
    for (int i = 0; i < TWIN_SEARCH_TURNS; cube_turn(cube, turns[i++])) {
        const bool joins_next =
            i + 1 < TWIN_SEARCH_TURNS && face_axis(turns[i].face) == face_axis(turns[i + 1].face);
        for (int amounts = 0; amounts < (joins_next ? 16 : 4); amounts++) {
            Cube partly = *cube;
            cube_turn(&partly, turn_make(turns[i].face, 1, turns[i].last, amounts % 4));
            if (joins_next)
                cube_turn(&partly, turn_make(turns[i + 1].face, 1, turns[i + 1].last, amounts / 4));
            add_cube_in_every_rotation(search, &partly);
        }
    }
    for (int i = 0; i < search->cube_count * search->permutation_count; i++) {
        const Cube *before = &search->cubes[i / search->permutation_count];
        Cube after = *before;
        for (int sticker = 0; sticker < sticker_count(after.size); sticker++)
            after.colour[sticker] =
                before->colour[search->permutations[i % search->permutation_count][sticker]];
        int found = search->cube_count - 1;
        while (found >= 0 && memcmp(search->cubes[found].colour, after.colour, STICKERS_MAX) != 0)
            found--;
        search->after[i / search->permutation_count][i % search->permutation_count] = found;
    }
}

// Relaxes the edges out of one node, and returns whether any time became shorter.
static bool relax(TwinSearch *search, int cube, int pose)
{
    bool changed = false;
    for (const TwinEdge *edge = &search->edges[search->first_edge[pose]];
         search->ms[cube][pose] < UNREACHED_MS &&
         edge < &search->edges[search->first_edge[pose + 1]];
         edge++) {
        const int next = search->after[cube][edge->permutation];
        if (next < 0 || search->ms[next][edge->to] <= search->ms[cube][pose] + edge->ms)
            continue;
        search->ms[next][edge->to] = search->ms[cube][pose] + edge->ms;
        changed = true;
    }
    return changed;
}

int twin_search_ms(TwinSearch *search, const Turn turns[TWIN_SEARCH_TURNS])
{
    Cube cube = pieces_random_cube(search->rig->kinematics.size, &(Random){.state = 1});
    list_cubes(search, &cube, turns);
    const int states = search->cube_count * search->pose_count;
    for (int i = 0; i < states; i++)
        search->ms[i / search->pose_count][i % search->pose_count] = i ? UNREACHED_MS : 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < states; i++)
            changed |= relax(search, i / search->pose_count, i % search->pose_count);
    }
    int least = UNREACHED_MS;
    for (Symmetry rotation = 0; rotation < ROTATION_COUNT; rotation++) {
        Cube end = cube;
        cube_rotate(&end, rotation);
        const int index =
            find_or_add(search->cubes, &search->cube_count, CUBES_MAX, &end, sizeof end);
        for (int pose = 0; pose < search->pose_count; pose++)
            least = search->ms[index][pose] < least ? search->ms[index][pose] : least;
    }
    return least - search->rig->kinematics.turn_settle_ms;
}
