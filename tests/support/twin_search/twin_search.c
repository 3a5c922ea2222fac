// Shortest paths over the twin's poses, and the cubes that lie on the way through the moves.
#include "tests/support/twin_search/twin_search.h"

#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "tests/support/twin_search/group_trial.h"

enum {
    POSES = 1024,
    SHUFFLES = 256,
    CUBES = 16 * TWIN_SEARCH_TURNS * ROTATION_COUNT,
    FAR = 1 << 28
};

typedef struct {
    int to, ms, shuffle;
} Way;

struct TwinSearch {
    const Rig *rig;
    int pose_count, shuffle_count, cube_count;
    TwinPose poses[POSES];
    uint8_t shuffles[SHUFFLES][STICKERS_MAX];
    Way *ways;
    size_t way_count, capacity, first_way[POSES + 1];
    Cube cubes[CUBES];
    int after[CUBES][SHUFFLES]; // -1 for a cube that is off the way
    int ms[CUBES][POSES];
};

// Adds it if it is new.
static int index_in(void *items, int *count, int most, const void *item, size_t size)
{
    int index = 0;
    while (index < *count && memcmp((char *)items + (size_t)index * size, item, size) != 0)
        index++;
    assert_true(index < most);
    memcpy((char *)items + (size_t)index * size, item, size);
    *count += index == *count;
    return index;
}

// The twin feels only whether a free wrist is upright or sideways, and often not even that.
static int period_of(const RigArm *arm)
{
    return arm->part == PART_CLAW || (arm->clashes && arm->clashes != CLASHES_ALWAYS) ? 2 : 1;
}

static void try_target(TwinSearch *search, int from, const int *to)
{
    TrialResult result;
    if (!trial_run(search->rig, &search->poses[from], to, &result))
        return;
    EACH_ARM (arm, &search->rig->kinematics)
        if (!search->rig->kinematics.arms[arm].is_limited)
            result.pose.at[joint_of_wrist(arm)] &=
                period_of(&search->rig->kinematics.arms[arm]) - 1;
    search->ways =
        memory_grow(search->ways, &search->capacity, search->way_count + 1, sizeof(Way), &error);
    assert_ok(search->ways);
    search->ways[search->way_count++] = (Way){
        index_in(search->poses, &search->pose_count, POSES, &result.pose, sizeof result.pose),
        result.ms,
        index_in(search->shuffles, &search->shuffle_count, SHUFFLES, result.source, STICKERS_MAX)};
}

// Sets the slides and then the wrists in every way. It leaves out only what is sure to be in vain:
// a wrist that turns in the cube while something slides, or out of it to no effect.
static void try_joints(TwinSearch *search, int from, int *to, int index, bool slides)
{
    if (index == JOINT_COUNT) {
        try_target(search, from, to);
        return;
    }
    const Arm arm = (Arm)(index % ARM_COUNT);
    const RigArm *own = &search->rig->kinematics.arms[arm];
    const int joint = index < ARM_COUNT ? joint_of_slide(arm) : joint_of_wrist(arm);
    const int at = search->poses[from].at[joint];
    const bool is_out =
        own->layers && !search->poses[from].at[joint + 1 - joint % 2] && !to[joint | 1];
    const int reach = !own->turns || (slides && !is_out) ? 0
                      : is_out && !own->is_limited       ? period_of(own) - 1
                                                         : 2;
    const int least = index < ARM_COUNT          ? 0
                      : own->is_limited && reach ? own->least_quarters
                                                 : at - reach;
    const int most = index < ARM_COUNT          ? own->layers
                     : own->is_limited && reach ? own->most_quarters
                                                : at + reach;
    for (to[joint] = least; to[joint] <= most; to[joint]++)
        try_joints(search, from, to, index + 1, slides || (index < ARM_COUNT && to[joint] != at));
}

TwinSearch *twin_search_new(const Rig *rig)
{
    TwinSearch *search = memory_new(1, sizeof *search, &error);
    assert_ok(search);
    search->rig = rig;
    search->pose_count = 1;
    EACH_ARM (arm, &rig->kinematics)
        search->poses[0].at[joint_of_slide(arm)] = rig->kinematics.arms[arm].start_depth;
    for (int pose = 0; pose < search->pose_count; search->first_way[++pose] = search->way_count)
        try_joints(search, pose, (int[JOINT_COUNT]){0}, 0, false);
    return search;
}

void twin_search_free(TwinSearch *search)
{
    free(search->ways);
    free(search);
}

// Held every way.
static void add_cube(TwinSearch *search, const Cube *cube)
{
    for (Symmetry held = 0; held < ROTATION_COUNT; held++) {
        Cube turned = *cube;
        cube_rotate(&turned, held);
        index_in(search->cubes, &search->cube_count, CUBES, &turned, sizeof turned);
    }
}

// Each turn may be made by any amounts, and together with the next if that is about the same axis.
static void list_cubes(TwinSearch *search, Cube *cube, const Turn *turns)
{
    search->cube_count = 0;
    for (int i = 0; i < TWIN_SEARCH_TURNS; cube_turn(cube, turns[i++])) {
        const bool joins =
            i + 1 < TWIN_SEARCH_TURNS && face_axis(turns[i].face) == face_axis(turns[i + 1].face);
        for (int amounts = 0; amounts < (joins ? 16 : 4); amounts++) {
            Cube partly = *cube;
            cube_turn(&partly, turn_make(turns[i].face, 1, turns[i].last, amounts % 4));
            if (joins)
                cube_turn(&partly, turn_make(turns[i + 1].face, 1, turns[i + 1].last, amounts / 4));
            add_cube(search, &partly);
        }
    }
    for (int i = 0; i < search->cube_count * search->shuffle_count; i++) {
        const Cube *before = &search->cubes[i / search->shuffle_count];
        Cube after = *before;
        for (int sticker = 0; sticker < sticker_count(after.size); sticker++)
            after.colour[sticker] =
                before->colour[search->shuffles[i % search->shuffle_count][sticker]];
        int found = search->cube_count - 1;
        while (found >= 0 && memcmp(search->cubes[found].colour, after.colour, STICKERS_MAX) != 0)
            found--;
        search->after[i / search->shuffle_count][i % search->shuffle_count] = found;
    }
}

static bool relax(TwinSearch *search, int cube, int pose)
{
    bool changed = false;
    for (const Way *way = &search->ways[search->first_way[pose]];
         search->ms[cube][pose] < FAR && way < &search->ways[search->first_way[pose + 1]]; way++) {
        const int next = search->after[cube][way->shuffle];
        if (next < 0 || search->ms[next][way->to] <= search->ms[cube][pose] + way->ms)
            continue;
        search->ms[next][way->to] = search->ms[cube][pose] + way->ms;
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
        search->ms[i / search->pose_count][i % search->pose_count] = i ? FAR : 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < states; i++)
            changed |= relax(search, i / search->pose_count, i % search->pose_count);
    }
    int least = FAR;
    for (Symmetry held = 0; held < ROTATION_COUNT; held++) {
        Cube end = cube;
        cube_rotate(&end, held);
        const int index = index_in(search->cubes, &search->cube_count, CUBES, &end, sizeof end);
        for (int pose = 0; pose < search->pose_count; pose++)
            least = search->ms[index][pose] < least ? search->ms[index][pose] : least;
    }
    return least - search->rig->kinematics.turn_settle_ms;
}
